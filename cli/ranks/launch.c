#include "cli/ranks/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_set(const char *name)
{
    return getenv(name) != NULL;
}

static long number_in(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text != NULL ? strtol(text, NULL, 10) : otherwise;
}

static bool is_turned_off(void)
{
    const char *text = getenv("TRACKTALLY_MPI");
    return text != NULL && strcmp(text, "0") == 0;
}

/* PMIx tells no count. Slurm's does not hold for another launcher that runs inside its step. */
static long count_pmix_ranks(void)
{
    const char *space = getenv("PMIX_NAMESPACE");
    const bool is_slurms = space == NULL || strncmp(space, "slurm.", strlen("slurm.")) == 0;
    return is_slurms ? number_in("SLURM_STEP_NUM_TASKS", 0) : 0;
}

mpi_launch launch_find(void)
{
    const mpi_launch plain = {.ranks = 1};
    if (is_turned_off()) {
        return plain;
    }
    if (is_set("OMPI_COMM_WORLD_SIZE")) {
        return (mpi_launch){number_in("OMPI_COMM_WORLD_RANK", 0),
                            number_in("OMPI_COMM_WORLD_SIZE", 0)};
    }
    if (is_set("PMI_SIZE")) { /* MPICH and its kin, and srun --mpi=pmi2 */
        return (mpi_launch){number_in("PMI_RANK", 0), number_in("PMI_SIZE", 0)};
    }
    if (is_set("PMI_PORT") && is_set("PMI_ID")) { /* MPICH's mpiexec -pmi-port */
        return (mpi_launch){number_in("PMI_ID", 0), 0};
    }
    if (is_set("PMIX_RANK")) {
        return (mpi_launch){number_in("PMIX_RANK", 0), count_pmix_ranks()};
    }
    return plain;
}

bool launch_has_others(mpi_launch launch)
{
    return launch.ranks > 1 || (launch.ranks == 0 && launch.rank > 0);
}

void launch_warn_of_lone_tasks(void)
{
    const long tasks = number_in("SLURM_STEP_NUM_TASKS", 1);
    /* The second task says it: a shell from srun --pty is the first, and runs commands alone. */
    if (tasks > 1 && number_in("SLURM_PROCID", 0) == 1 && !is_turned_off()) {
        fprintf(stderr,
                "warning: srun started %ld tasks without MPI, so each does the whole job; give it "
                "--mpi=pmix or --mpi=pmi2, or set TRACKTALLY_MPI=0 if the jobs differ\n",
                tasks);
    }
}
