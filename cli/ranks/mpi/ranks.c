/* Ranks on MPI 3. MPI's default handler ends the job if MPI itself fails.
 *
 * Failures spread by ballots, which are non-blocking reductions. A busy rank casts one whenever its
 * last is counted; a rank that has finished or failed keeps casting until no rank is busy. */
#include "cli/ranks/ranks.h"

#include "cli/command.h"
#include "cli/ranks/launch.h"

#include <mpi.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NAP_NANOSECONDS = 50000 };

/* The count keeps the minimum of each field. */
typedef struct ballot {
    int first_failed; /* the rank count if none has */
    int is_idle;
} ballot;

static struct {
    MPI_Comm all;
    int index, count, on_node;
    MPI_Request counting;
    ballot ballot;
    tt_error failure; /* the one that all have agreed on */
} ranks;

static void share_cores(MPI_Comm node)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
    int neighbours = 1;
    MPI_Comm_size(node, &neighbours);
    const int share = CPU_COUNT(&cores) / neighbours;
    if (getenv("OMP_NUM_THREADS") == NULL && share < omp_get_max_threads()) {
        omp_set_num_threads(share > 0 ? share : 1);
    }
}

static void join(MPI_Comm all)
{
    ranks.all = all;
    MPI_Comm_rank(all, &ranks.index);
    MPI_Comm_size(all, &ranks.count);
}

/* Under the launcher of another MPI, each process takes itself for the whole world. */
static tt_status refuse_foreign_launcher(tt_error *error)
{
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(library, &length);
    return FAIL(error, TT_BAD_INPUT,
                "started as one of several ranks, but the MPI of this build (%.*s) finds no "
                "others, so each would do the whole job; use its own launcher, build with the "
                "MPICC of this one, or set TRACKTALLY_MPI=0 if the jobs differ",
                (int)strcspn(library, ",\n"), library);
}

tt_status ranks_start(char **argv, tt_error *error)
{
    (void)argv;
    const mpi_launch launch = launch_find(); /* MPI_Init adds to the environment */
    int threading = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    join(MPI_COMM_WORLD);
    ranks.counting = MPI_REQUEST_NULL;
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(ranks.all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &ranks.on_node);
    share_cores(node);
    MPI_Comm_free(&node);
    return ranks.count == 1 && launch_has_others(launch) ? refuse_foreign_launcher(error) : TT_OK;
}

void ranks_finish(void)
{
    MPI_Finalize();
}

int rank_index(void)
{
    return ranks.index;
}

int rank_count(void)
{
    return ranks.count;
}

int rank_on_node(void)
{
    return ranks.on_node;
}

static void cast_ballot(bool has_failed, bool is_idle)
{
    ranks.ballot = (ballot){has_failed ? ranks.index : ranks.count, is_idle};
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Test */
    MPI_Iallreduce(MPI_IN_PLACE, &ranks.ballot, 2, MPI_INT, MPI_MIN, ranks.all, &ranks.counting);
}

static bool is_counted(void)
{
    int done = 0;
    MPI_Test(&ranks.counting, &done, MPI_STATUS_IGNORE);
    return done;
}

/* MPI_Wait would spin, on a core that a busy rank could use. */
static void await_count(void)
{
    while (!is_counted()) {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

tt_status ranks_agree(tt_status status, tt_error *error)
{
    if (ranks.failure.status == TT_OK) {
        await_count();
        do {
            cast_ballot(status != TT_OK, true);
            await_count();
        } while (!ranks.ballot.is_idle);
        if (ranks.ballot.first_failed == ranks.count) {
            return TT_OK;
        }
        ranks.failure = *error;
        ranks.failure.status = status;
        MPI_Bcast(&ranks.failure, sizeof ranks.failure, MPI_BYTE, ranks.ballot.first_failed,
                  ranks.all);
    }
    *error = ranks.failure;
    return ranks.failure.status;
}

tt_status ranks_poll(tt_error *error)
{
    if (ranks.counting != MPI_REQUEST_NULL) {
        if (!is_counted()) {
            return TT_OK;
        }
        if (ranks.ballot.first_failed < ranks.count) {
            return ranks_agree(TT_OK, error);
        }
    }
    cast_ballot(false, false);
    return TT_OK;
}

tt_status ranks_broadcast(int64_t *value, tt_error *error)
{
    const tt_status status = ranks_agree(TT_OK, error);
    if (status == TT_OK) {
        MPI_Bcast(value, 1, MPI_INT64_T, 0, ranks.all);
    }
    return status;
}

tt_status ranks_minimum(double *values, int count, tt_error *error)
{
    const tt_status status = ranks_agree(TT_OK, error);
    if (status == TT_OK) {
        MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MIN, ranks.all);
    }
    return status;
}

bool ranks_split_up(void)
{
    const bool was_first = ranks.index == 0;
    join(MPI_COMM_SELF);
    return was_first;
}

void ranks_send(int to, const void *data, size_t bytes)
{
    MPI_Send(data, (int)bytes, MPI_BYTE, to, 0, ranks.all);
}

size_t ranks_receive(int from, void *data, size_t capacity)
{
    MPI_Status status;
    MPI_Recv(data, (int)capacity, MPI_BYTE, from, 0, ranks.all, &status);
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    return (size_t)bytes;
}
