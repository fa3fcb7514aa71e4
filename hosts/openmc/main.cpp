// openmc-tracktally: OpenMC's command, with its mesh tallies scored by tracktally.
#include <dlfcn.h>

#include <cstdio>
#include <filesystem>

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

// Another build of libopenmc may lay its classes out otherwise. None tells its version or options.
static bool has_own_library()
{
    Dl_info library;
    std::error_code unreadable;
    if (dladdr(reinterpret_cast<void *>(openmc_init), &library) == 0 ||
        std::filesystem::file_size(library.dli_fname, unreadable) == TT_OPENMC_BYTES) {
        return true;
    }
    std::fprintf(stderr,
                 "tracktally: %s is not the library that this program was built for. "
                 "Run make openmc again, or look at LD_LIBRARY_PATH.\n",
                 library.dli_fname);
    return false;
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
    if (!has_own_library()) {
        return 1;
    }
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
