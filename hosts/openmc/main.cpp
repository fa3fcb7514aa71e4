// openmc-tracktally: OpenMC's command, with its mesh tallies scored by tracktally.
#include "hooks.h"
#include "openmc/capi.h"
#include "openmc/error.h"
#include "openmc/message_passing.h"
#include "openmc/particle_restart.h"
#include "openmc/random_ray/random_ray_simulation.h"
#include "openmc/settings.h"

static void check(int status)
{
    if (status != 0) {
        openmc::fatal_error(openmc_err_msg);
    }
}

static void transport()
{
    tracktally::take_tallies();
    if (openmc::settings::solver_type == openmc::SolverType::RANDOM_RAY) {
        using namespace openmc; // 0.15.3 declares it there, and 0.16 outside
        openmc_run_random_ray();
    } else {
        check(openmc_run());
    }
    tracktally::release_tallies();
}

int main(int argc, char **argv)
{
#ifdef OPENMC_MPI
    MPI_Comm world = MPI_COMM_WORLD;
    int status = openmc_init(argc, argv, &world);
#else
    int status = openmc_init(argc, argv, nullptr);
#endif
    if (status == -1) { // it has printed its help or its version
        return 0;
    }
    check(status);

    using Mode = openmc::RunMode;
    Mode mode = openmc::settings::run_mode;
    if (mode == Mode::FIXED_SOURCE || mode == Mode::EIGENVALUE) {
        transport();
    } else if (mode == Mode::PLOTTING) {
        check(openmc_plot_geometry());
    } else if (mode == Mode::VOLUME) {
        check(openmc_calculate_volumes());
    } else if (mode == Mode::PARTICLE && openmc::mpi::master) {
        openmc::run_particle_restart();
    }
    check(openmc_finalize());
#ifdef OPENMC_MPI
    MPI_Finalize();
#endif
}
