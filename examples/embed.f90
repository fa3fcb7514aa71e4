! Scores a Fortran transport code's steps from all its threads, batch by batch.
!
!     gfortran -fopenmp "$(pkg-config --variable=fortran_module tracktally)" embed.f90 \
!         $(pkg-config --libs tracktally) -o embed && ./embed
program embed
    use tracktally
    implicit none
    integer(c_int64_t), parameter :: histories = 1000, slabs = 5
    type(tt_axis), parameter :: along = tt_axis(slabs, 0, slabs), across = tt_axis(1, -1, 1)
    type(c_ptr) :: mesh, tally, collector
    type(tt_error) :: error
    real(c_double) :: mean(slabs), deviation(slabs), volume
    integer(c_int64_t) :: batch, i

    call check(tt_mesh_create(tt_mesh_options(axis=[along, across, across]), mesh, error), error)
    call check(tt_tally_create(tt_tally_options(mesh=mesh), tally, error), error)
    call check(tt_collector_create(tally, tt_collector_options(), collector, error), error)

    do batch = 1, 4
        !$omp parallel
        call transport()
        !$omp end parallel
        call check(tt_collector_flush(collector, error), error)
        call check(tt_tally_end_batch(tally, histories, error), error)
    end do

    call check(tt_tally_read(tally, group=0, column=0, mean=mean, deviation=deviation, &
                             error=error), error)
    do i = 1, slabs
        volume = tt_mesh_volume(mesh, i - 1, 0_c_int64_t, 0_c_int64_t)
        print '("slab ", i0, ": flux ", f6.4, " +- ", f6.4)', i, [mean(i), deviation(i)] / volume
        if (.not. abs(mean(i) - (slabs - i + 0.5d0) / slabs) < 1d-12) error stop "WRONG"
    end do
    call tt_collector_destroy(collector)
    call tt_tally_destroy(tally)
    call tt_mesh_destroy(mesh)
    print '(a)', "right"

contains

    ! One thread's share of a beam along x, in which history n stops in slab 1 + mod(n, slabs).
    subroutine transport()
        type(c_ptr) :: feeder
        type(tt_error) :: own_error
        integer(c_int64_t) :: n

        call check(tt_feeder_create(collector, feeder, own_error), own_error)
        !$omp do
        do n = 1, histories
            call check(tt_feeder_add(feeder, tt_step(u=1, length=mod(n, slabs) + 0.5d0), &
                                     own_error), own_error)
        end do
        call tt_feeder_destroy(feeder)
    end subroutine

    subroutine check(status, details)
        integer(c_int), intent(in) :: status
        type(tt_error), intent(in) :: details

        if (status /= TT_OK) error stop tt_message(details)
    end subroutine
end program
