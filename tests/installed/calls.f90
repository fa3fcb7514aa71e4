! What the Fortran module adds to the C calls, and the calls that the example leaves out.
program calls
    use tracktally
    implicit none
    type :: particle
        real(c_double) :: x, zero = 0, one = 1, length, energy, weight
        integer(c_int32_t) :: material
    end type
    type(particle), target :: bank(3)
    real(c_double), target :: edges(3) = [0, 10, 20], factor = 100
    integer(c_int32_t), target :: steel = 7
    character(:, c_char), allocatable, target :: name, kernel, path
    type(tt_response), target :: response
    type(c_ptr) :: mesh, tally
    type(tt_error) :: error
    type(tt_summary) :: summary
    type(tt_step) :: step
    type(tt_collector_options) :: collector_options
    type(tt_batch_arrays) :: arrays
    type(tt_tally_details) :: details
    type(tt_extended_segments) :: extended
    type(tt_slots) :: slots
    type(tt_tetrahedra) :: tetrahedra
    real(c_double), target :: vertices(3, 4) = reshape([0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4], [3, 4])
    integer(c_int64_t), target :: cells(4, 1) = reshape([0, 1, 2, 3], [4, 1])
    character(1024, c_char) :: warning
    real(c_double) :: mean(2, 2, 2)
    logical :: written

    call expect(step%size == c_sizeof(step) .and. arrays%size == c_sizeof(arrays) .and. &
                collector_options%size == c_sizeof(collector_options), "structs know their sizes")
    call expect(details%size == c_sizeof(details) .and. extended%size == c_sizeof(extended), &
                "so do the extensions")
    call expect(index(tt_text(tt_version()), ".") > 1 .and. len(tt_text(c_null_ptr)) == 0, "text")
    call expect(len(tt_message(error)) == 0, "no message yet")

    name = "dose" // c_null_char
    kernel = "sequential" // c_null_char
    response = tt_response(c_loc(name), 1, c_loc(edges(1)), c_loc(edges(3)), c_loc(factor), &
                           c_loc(steel))
    call check(tt_mesh_create_cube(2_c_int64_t, 4d0, mesh, error))
    call check(tt_tally_create(tt_tally_options(mesh, c_loc(kernel), 2, c_loc(edges), 1, &
                                                c_loc(response), exact=.true.), tally, error))

    bank = [particle(x=-1, length=3, energy=15, weight=2, material=7), &
            particle(x=1, length=1, energy=15, weight=5, material=1), &
            particle(x=1, length=-1, energy=5, weight=1, material=7)]
    call expect(score(3, 3) == TT_BAD_INPUT, "a bad segment")
    call expect(error%segment == 2, "its index")
    call expect(index(tt_message(error), "length") > 0, "the library's message")
    call expect(score(2, 1) == TT_BAD_INPUT, "a short array")
    call expect(tt_message(error) == "weight has 1 elements, but x has 2", "the module's message")
    call check(score(0, 0))
    call check(score(2, 2))
    call check(tt_tally_end_batch(tally, 1_c_int64_t, error))

    call check(tt_tally_read(tally, group=1, column=0, mean=mean, error=error))
    call expect(all(abs(mean(:, 2, 2) - [2, 9]) < 1d-12) .and. count(mean > 0) == 2, "lengths")
    call check(tt_tally_read(tally, tt_box([1, 1, 1], [1, 1, 1]), 1, 1, mean, error=error))
    call expect(abs(mean(1, 1, 1) - 400) < 1d-12, "the response in a box")
    call check(tt_tally_summarize(tally, summary, error))
    call expect(tt_text(summary%kernel) == "sequential" .and. summary%counts%segments == 2, "summary")

    call expect(slots%size == c_sizeof(slots), "slots know their size")
    slots = tt_slots(capacity=2, x=member(bank(1)%x), y=member(bank(1)%zero), &
                     z=member(bank(1)%zero), u=member(bank(1)%one), v=member(bank(1)%zero), &
                     w=member(bank(1)%zero), length=member(bank(1)%length), &
                     energy=member(bank(1)%energy), material=tt_strided(c_loc(steel), TT_INT32, 0))
    call check(tt_tally_reset(tally, error))
    call check(tt_tally_score_slots(tally, slots, error))
    call check(tt_tally_queue_end_batch(tally, 1_c_int64_t, error))
    call check(tt_tally_read(tally, group=1, column=1, mean=mean, error=error))
    call expect(all(abs(mean(:, 2, 2) - [100, 300]) < 1d-12), "a bank in place")

    path = "calls.h5" // c_null_char
    call check(tt_results_write(tally, 1, [c_loc(path)], tt_write_options(), error))
    inquire (file="calls.h5", exist=written)
    call expect(written, "the result file")
    call tt_tally_destroy(tally)

    details = tt_tally_details(time_bins=2, time_edges=c_loc(edges))
    call check(tt_tally_create_with(tt_tally_options(mesh, c_loc(kernel)), details, tally, error))
    call check(tt_tally_score_arrays(tally, [-1d0], [0d0], [0d0], [1d0], [0d0], [0d0], [4d0], &
                                     error, time=[5d0], time_end=[15d0]))
    call check(tt_tally_end_batch(tally, 1_c_int64_t, error))
    call check(tt_tally_read(tally, group=1, column=0, mean=mean, error=error))
    call expect(all(abs(mean(:, 2, 2) - [0, 2]) < 1d-12), "the second time bin")
    call tt_tally_destroy(tally)
    call tt_mesh_destroy(mesh)

    tetrahedra = tt_tetrahedra(vertex_count=4, cell_count=1, vertices=c_loc(vertices), &
                               cells=c_loc(cells))
    call expect(tetrahedra%size == c_sizeof(tetrahedra), "tetrahedra know their size")
    call check(tt_mesh_create_tetrahedra(tetrahedra, mesh, error))
    call expect(.not. logical(tt_mesh_warning(mesh, warning, len(warning, c_size_t))), "sound cells")
    call check(tt_tally_create(tt_tally_options(mesh, c_loc(kernel)), tally, error))
    call check(tt_tally_score_arrays(tally, [-1d0], [1d0], [1d0], [1d0], [0d0], [0d0], [9d0], error))
    call check(tt_tally_end_batch(tally, 1_c_int64_t, error))
    call check(tt_tally_read(tally, group=0, column=0, mean=mean, error=error))
    call expect(abs(mean(1, 1, 1) - 2) < 1d-12, "the chord of a tetrahedron")
    call tt_tally_destroy(tally)
    call tt_mesh_destroy(mesh)

contains

    integer(c_int) function score(n, weights)
        integer, intent(in) :: n, weights

        score = tt_tally_score_arrays(tally, bank(:n)%x, bank(:n)%zero, bank(:n)%zero, &
                                      bank(:n)%one, bank(:n)%zero, bank(:n)%zero, bank(:n)%length, &
                                      error, energy=bank(:n)%energy, weight=bank(:weights)%weight, &
                                      material=bank(:n)%material)
    end function

    type(tt_strided) function member(first)
        real(c_double), intent(in), target :: first

        member = tt_strided(c_loc(first), TT_FLOAT64, storage_size(bank) / 8)
    end function

    subroutine check(status)
        integer(c_int), intent(in) :: status

        if (status /= TT_OK) error stop tt_message(error)
    end subroutine

    subroutine expect(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what

        if (.not. holds) error stop what
    end subroutine
end program
