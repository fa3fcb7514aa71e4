! tracktally for Fortran 2018: the calls of <tracktally.h> that a transport code needs, under the
! same names. That header documents them. Indices count from 0, as they do there.
! Construct a type that starts with its own `size` by keyword.
module tracktally
    use, intrinsic :: iso_c_binding
    implicit none

    integer(c_int), parameter :: TT_OK = 0, TT_BAD_INPUT = 2, TT_NO_RESOURCE = 3
    integer(c_int), parameter :: TT_HOST = 0, TT_PINNED = 1, TT_DEVICE = 2
    integer(c_int), parameter :: TT_CARTESIAN = 0, TT_CYLINDRICAL = 1, TT_SPHERICAL = 2
    integer(c_int), parameter :: TT_LOG_LOG = 0, TT_LINEAR_LINEAR = 1, TT_LINEAR_LOG = 2
    integer(c_int), parameter :: TT_LOG_LINEAR = 3, TT_HISTOGRAM = 4
    integer(c_int), parameter :: TT_EDGE_UPPER = 0, TT_EDGE_LOWER = 1
    integer(c_int), parameter :: TT_STORAGE_AUTO = 0, TT_STORAGE_DENSE = 1, TT_STORAGE_SPARSE = 2
    integer(c_int), parameter :: TT_ENDED_BATCHES = 0, TT_OPEN_BATCH = 1
    integer(c_int), parameter :: TT_FLOAT64 = 1, TT_FLOAT32 = 2, TT_INT8 = 3, TT_INT16 = 4
    integer(c_int), parameter :: TT_INT32 = 5, TT_INT64 = 6

    type, bind(c) :: tt_error
        integer(c_int) :: status = TT_OK
        integer(c_int64_t) :: segment = -1
        character(kind=c_char) :: message(1024) = c_null_char
    end type

    type, bind(c) :: tt_segments
        integer(c_int64_t) :: count = 0
        type(c_ptr) :: x = c_null_ptr, y = c_null_ptr, z = c_null_ptr
        type(c_ptr) :: u = c_null_ptr, v = c_null_ptr, w = c_null_ptr, length = c_null_ptr
        type(c_ptr) :: energy = c_null_ptr, weight = c_null_ptr
        type(c_ptr) :: material = c_null_ptr, history = c_null_ptr
        integer(c_int) :: memory = TT_HOST
    end type

    type, bind(c) :: tt_axis
        integer(c_int64_t) :: count = 0
        real(c_double) :: low = 0, high = 0
        type(c_ptr) :: edges = c_null_ptr
    end type

    type, bind(c) :: tt_mesh_options
        integer(c_int) :: kind = TT_CARTESIAN
        type(tt_axis) :: axis(3)
        real(c_double) :: origin(3) = 0
    end type

    type, bind(c) :: tt_tetrahedra
        integer(c_size_t) :: size = 40
        integer(c_int64_t) :: vertex_count = 0, cell_count = 0
        type(c_ptr) :: vertices = c_null_ptr, cells = c_null_ptr
    end type

    type, bind(c) :: tt_response
        type(c_ptr) :: name = c_null_ptr
        integer(c_int64_t) :: rows = 0
        type(c_ptr) :: energy = c_null_ptr, energy_high = c_null_ptr, value = c_null_ptr
        type(c_ptr) :: material = c_null_ptr
    end type

    type, bind(c) :: tt_tally_options
        type(c_ptr) :: mesh = c_null_ptr, kernel = c_null_ptr
        integer(c_int32_t) :: groups = 0
        type(c_ptr) :: energy_edges = c_null_ptr
        integer(c_int32_t) :: response_count = 0
        type(c_ptr) :: responses = c_null_ptr
        integer(c_int) :: edge_rule = TT_EDGE_UPPER
        logical(c_bool) :: exact = .false.
        integer(c_int) :: storage = TT_STORAGE_AUTO
        type(c_ptr) :: stream = c_null_ptr
        logical(c_bool) :: profile = .false.
    end type

    type, bind(c) :: tt_tally_details
        integer(c_size_t) :: size = 72
        integer(c_int) :: interpolation = TT_LOG_LOG
        type(c_ptr) :: response_particles = c_null_ptr
        real(c_double) :: source_rate = 0
        integer(c_int32_t) :: time_bins = 0
        type(c_ptr) :: time_edges = c_null_ptr
        integer(c_int32_t) :: material_bins = 0
        type(c_ptr) :: materials = c_null_ptr
        logical(c_bool) :: diagnose = .false.
    end type

    type, bind(c) :: tt_diagnosis
        real(c_double) :: vov, top_share
        integer(c_int64_t) :: top_history
    end type

    type, bind(c) :: tt_extended_segments
        integer(c_size_t) :: size = 136
        type(tt_segments) :: segments
        type(c_ptr) :: time = c_null_ptr, time_end = c_null_ptr, particle = c_null_ptr
    end type

    type, bind(c) :: tt_box
        integer(c_int64_t) :: first(3) = 0, count(3) = 0
    end type

    type, bind(c) :: tt_counts
        integer(c_int64_t) :: histories = 0, batches = 0, segments = 0, crossings = 0
        integer(c_int64_t) :: segments_outside_energy = 0, segments_without_response = 0
        real(c_double) :: length = 0, length_outside_energy = 0
    end type

    type, bind(c) :: tt_summary
        type(tt_counts) :: counts
        real(c_double) :: length_inside = 0
        integer(c_int64_t) :: bins = 0, scored_bins = 0, converged_bins = 0
        real(c_double) :: mean_square_error = 0
        type(c_ptr) :: kernel = c_null_ptr
        integer(c_int) :: storage = TT_STORAGE_AUTO
        integer(c_int64_t) :: bytes = 0
    end type

    type, bind(c) :: tt_collector_options
        integer(c_size_t) :: size = 24
        integer(c_int64_t) :: queue_bytes = 0, spare_bytes = 0
    end type

    type, bind(c) :: tt_step
        integer(c_size_t) :: size = 104
        real(c_double) :: x = 0, y = 0, z = 0, u = 0, v = 0, w = 0, length = 0
        real(c_double) :: weight = 1, energy = 0
        integer(c_int32_t) :: material = 0, particle = 0
        real(c_double) :: time = 0, time_end = 0
    end type

    type, bind(c) :: tt_batch_arrays
        integer(c_size_t) :: size = 56
        type(c_ptr) :: columns = c_null_ptr
        integer(c_int64_t) :: stride(4) = 0
        type(c_ptr) :: group_offsets = c_null_ptr
    end type

    ! No defaults: a wrong type or stride would read other numbers without complaint.
    type, bind(c) :: tt_strided
        type(c_ptr) :: data
        integer(c_int) :: type
        integer(c_int64_t) :: stride
    end type

    type(tt_strided), parameter, private :: none = tt_strided(c_null_ptr, 0, 0)

    type, bind(c) :: tt_slots
        integer(c_size_t) :: size = 512
        integer(c_int) :: memory = TT_HOST
        integer(c_int64_t) :: capacity = 0
        type(tt_strided) :: count = none, live = none, x = none, y = none, z = none
        type(tt_strided) :: u = none, v = none, w = none, length = none
        type(tt_strided) :: x_end = none, y_end = none, z_end = none
        type(tt_strided) :: weight = none, energy = none, group = none, group_energies = none
        integer(c_int64_t) :: group_count = 0
        type(tt_strided) :: material = none, particle = none, time = none, time_end = none
    end type

    type, bind(c) :: tt_write_options
        logical(c_bool) :: nonzero = .false.
        type(c_ptr) :: provenance = c_null_ptr, checkpoint = c_null_ptr
    end type

    interface
        type(c_ptr) function tt_version() bind(c)
            import
        end function

        integer(c_int) function tt_mesh_create(options, mesh, error) bind(c)
            import
            type(tt_mesh_options), intent(in) :: options
            type(c_ptr), intent(out) :: mesh
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_mesh_create_cube(count, width, mesh, error) bind(c)
            import
            integer(c_int64_t), value :: count
            real(c_double), value :: width
            type(c_ptr), intent(out) :: mesh
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_mesh_create_tetrahedra(tetrahedra, mesh, error) bind(c)
            import
            type(tt_tetrahedra), intent(in) :: tetrahedra
            type(c_ptr), intent(out) :: mesh
            type(tt_error), intent(inout) :: error
        end function

        logical(c_bool) function tt_mesh_warning(mesh, text, size) bind(c)
            import
            type(c_ptr), value :: mesh
            character(kind=c_char), intent(inout) :: text(*)
            integer(c_size_t), value :: size
        end function

        subroutine tt_mesh_destroy(mesh) bind(c)
            import
            type(c_ptr), value :: mesh
        end subroutine

        real(c_double) function tt_mesh_volume(mesh, i, j, k) bind(c)
            import
            type(c_ptr), value :: mesh
            integer(c_int64_t), value :: i, j, k
        end function

        integer(c_int) function tt_device_count() bind(c)
            import
        end function

        integer(c_int) function tt_device_select(index, error) bind(c)
            import
            integer(c_int), value :: index
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_create(options, tally, error) bind(c)
            import
            type(tt_tally_options), intent(in) :: options
            type(c_ptr), intent(out) :: tally
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_create_with(options, details, tally, error) bind(c)
            import
            type(tt_tally_options), intent(in) :: options
            type(tt_tally_details), intent(in) :: details
            type(c_ptr), intent(out) :: tally
            type(tt_error), intent(inout) :: error
        end function

        subroutine tt_tally_destroy(tally) bind(c)
            import
            type(c_ptr), value :: tally
        end subroutine

        integer(c_int) function tt_tally_reset(tally, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_score(tally, segments, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_segments), intent(in) :: segments
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_score_extended(tally, segments, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_extended_segments), intent(in) :: segments
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_end_batch(tally, histories, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), value :: histories
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_score_slots(tally, slots, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_slots), intent(in) :: slots
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_queue_end_batch(tally, histories, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), value :: histories
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_queue_read(tally, box, group, column, stride, mean, &
                deviation, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_box), intent(in), optional :: box
            integer(c_int32_t), value :: group, column
            integer(c_int64_t), intent(in), optional :: stride(3)
            type(c_ptr), value :: mean, deviation
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_discard_batch(tally, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_wait(tally, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_plan(tally, histories, batches, start, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), value :: histories, batches, start
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_score_histories(tally, segments, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_segments), intent(in) :: segments
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_score_histories_extended(tally, segments, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_extended_segments), intent(in) :: segments
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_advance(tally, position, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), value :: position
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_read(tally, box, group, column, mean, deviation, error) &
                bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_box), intent(in), optional :: box
            integer(c_int32_t), value :: group, column
            real(c_double), intent(out) :: mean(*)
            real(c_double), intent(out), optional :: deviation(*)
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_read_diagnosis(tally, box, group, column, diagnoses, &
                error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_box), intent(in), optional :: box
            integer(c_int32_t), value :: group, column
            type(tt_diagnosis), intent(out) :: diagnoses(*)
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_scored_bins(tally, first_bin, capacity, bins, count, &
                error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), value :: first_bin, capacity
            integer(c_int64_t), intent(out) :: bins(*), count
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_read_bins(tally, count, bins, mean, deviation, error) &
                bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), value :: count
            integer(c_int64_t), intent(in) :: bins(*)
            real(c_double), intent(out) :: mean(*)
            real(c_double), intent(out), optional :: deviation(*)
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_counts(tally, counts, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_counts), intent(out) :: counts
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_summarize(tally, summary, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_summary), intent(out) :: summary
            type(tt_error), intent(inout) :: error
        end function

        type(c_ptr) function tt_tally_gpu_obstacle(tally) bind(c)
            import
            type(c_ptr), value :: tally
        end function

        integer(c_int) function tt_tally_extras(tally, part, extras, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int), value :: part
            integer(c_int), intent(out) :: extras
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int32_t) function tt_tally_state_width(tally, part, extras) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int), value :: part, extras
        end function

        integer(c_int) function tt_tally_export_state(tally, part, extras, first_bin, capacity, &
                bins, words, count, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int), value :: part, extras
            integer(c_int64_t), value :: first_bin, capacity
            integer(c_int64_t), intent(out) :: bins(*), words(*), count
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_import_state(tally, part, extras, counts, count, bins, &
                words, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int), value :: part, extras
            type(tt_counts), intent(in) :: counts
            integer(c_int64_t), value :: count
            integer(c_int64_t), intent(in) :: bins(*), words(*)
            type(tt_error), intent(inout) :: error
        end function

        subroutine tt_tally_add_counts(tally, counts) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_counts), intent(in) :: counts
        end subroutine

        integer(c_int) function tt_collector_create(tally, options, collector, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_collector_options), intent(in), optional :: options
            type(c_ptr), intent(out) :: collector
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_collector_flush(collector, error) bind(c)
            import
            type(c_ptr), value :: collector
            type(tt_error), intent(inout) :: error
        end function

        subroutine tt_collector_destroy(collector) bind(c)
            import
            type(c_ptr), value :: collector
        end subroutine

        integer(c_int) function tt_feeder_create(collector, feeder, error) bind(c)
            import
            type(c_ptr), value :: collector
            type(c_ptr), intent(out) :: feeder
            type(tt_error), intent(inout) :: error
        end function

        subroutine tt_feeder_destroy(feeder) bind(c)
            import
            type(c_ptr), value :: feeder
        end subroutine

        integer(c_int) function tt_feeder_add(feeder, step, error) bind(c)
            import
            type(c_ptr), value :: feeder
            type(tt_step), intent(in) :: step
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_feeder_add_segments(feeder, segments, error) bind(c)
            import
            type(c_ptr), value :: feeder
            type(tt_segments), intent(in) :: segments
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_feeder_add_extended(feeder, segments, error) bind(c)
            import
            type(c_ptr), value :: feeder
            type(tt_extended_segments), intent(in) :: segments
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_tally_take_batch(tally, arrays, error) bind(c)
            import
            type(c_ptr), value :: tally
            type(tt_batch_arrays), intent(in) :: arrays
            type(tt_error), intent(inout) :: error
        end function

        ! In libtracktally-io.
        integer(c_int) function tt_results_check(tally, count, paths, options, error) bind(c)
            import
            type(tt_tally_options), intent(in) :: tally
            integer(c_int), value :: count
            type(c_ptr), intent(in) :: paths(*)
            type(tt_write_options), intent(in) :: options
            type(tt_error), intent(inout) :: error
        end function

        integer(c_int) function tt_results_write(tally, count, paths, options, error) bind(c)
            import
            type(c_ptr), value :: tally
            integer(c_int), value :: count
            type(c_ptr), intent(in) :: paths(*)
            type(tt_write_options), intent(in) :: options
            type(tt_error), intent(inout) :: error
        end function
    end interface

contains

    ! tt_tally_score for arrays of one size. Sections with strides, such as bank%x, are copied.
    integer(c_int) function tt_tally_score_arrays(tally, x, y, z, u, v, w, length, error, energy, &
                                                  weight, material, time, time_end, particle) &
        result(status)
        type(c_ptr), intent(in) :: tally
        real(c_double), intent(in), contiguous, target :: x(:), y(:), z(:), u(:), v(:), w(:)
        real(c_double), intent(in), contiguous, target :: length(:)
        type(tt_error), intent(inout) :: error
        real(c_double), intent(in), contiguous, target, optional :: energy(:), weight(:)
        integer(c_int32_t), intent(in), contiguous, target, optional :: material(:), particle(:)
        real(c_double), intent(in), contiguous, target, optional :: time(:), time_end(:)
        type(tt_segments) :: segments
        type(tt_extended_segments) :: all

        status = TT_OK
        segments%count = size(x, kind=c_int64_t)
        segments%x = address_of(x, "x")
        segments%y = address_of(y, "y")
        segments%z = address_of(z, "z")
        segments%u = address_of(u, "u")
        segments%v = address_of(v, "v")
        segments%w = address_of(w, "w")
        segments%length = address_of(length, "length")
        if (present(energy)) segments%energy = address_of(energy, "energy")
        if (present(weight)) segments%weight = address_of(weight, "weight")
        if (present(material)) segments%material = address_of(material, "material")
        all%segments = segments
        if (present(time)) all%time = address_of(time, "time")
        if (present(time_end)) all%time_end = address_of(time_end, "time_end")
        if (present(particle)) all%particle = address_of(particle, "particle")
        if (status == TT_OK) status = tt_tally_score_extended(tally, all, error)
    contains
        type(c_ptr) function address_of(array, name)
            type(*), intent(in), target :: array(:)
            character(*), intent(in) :: name
            character(100) :: text

            address_of = c_null_ptr
            if (size(array, kind=c_int64_t) /= segments%count) then
                write (text, '(a, " has ", i0, " elements, but x has ", i0)') &
                    name, size(array, kind=c_int64_t), segments%count
                error = tt_error(TT_BAD_INPUT, -1, transfer(trim(text) // repeat(c_null_char, &
                                 size(error%message)), error%message, size(error%message)))
                status = TT_BAD_INPUT
            else if (segments%count > 0) then
                address_of = c_loc(array)
            end if
        end function
    end function

    function tt_message(error) result(text)
        type(tt_error), intent(in) :: error
        character(findloc(error%message, c_null_char, dim=1) - 1) :: text

        text = transfer(error%message, text)
    end function

    ! The text that a C string holds, such as tt_version(); empty for a null pointer.
    function tt_text(string) result(text)
        type(c_ptr), intent(in) :: string
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        integer :: length

        text = ""
        if (.not. c_associated(string)) return
        call c_f_pointer(string, letters, [huge(length)])
        length = 0
        do while (letters(length + 1) /= c_null_char)
            length = length + 1
        end do
        text = transfer(letters(:length), repeat(" ", length))
    end function
end module
