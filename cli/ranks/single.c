/* The one rank of a command that was started on its own. It never loads the MPI library. */
#include "cli/command.h"
#include "cli/ranks/launch.h"
#include "cli/ranks/ranks.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

tt_status ranks_start(char **argv, tt_error *error)
{
    const mpi_launch launch = launch_find();
    if (launch.ranks == 1) {
        return TT_OK;
    }
    char self[PATH_MAX] = "";
    char twin[PATH_MAX + sizeof "-mpi"] = "tracktally-mpi";
    if (realpath("/proc/self/exe", self) != NULL) {
        snprintf(twin, sizeof twin, "%s-mpi", self);
        execv(twin, argv);
    }
    if (!launch_has_others(launch)) {
        return TT_OK; /* if there are others after all, they fail and say why */
    }
    return FAIL(error, TT_BAD_INPUT,
                "started as one of several MPI ranks, but cannot run %s: %s; build with MPI=1",
                twin, strerror(errno));
}

void ranks_finish(void) {}

int rank_index(void)
{
    return 0;
}

int rank_count(void)
{
    return 1;
}

int rank_on_node(void)
{
    return 0;
}

tt_status ranks_agree(tt_status status, tt_error *error)
{
    (void)error;
    return status;
}

tt_status ranks_broadcast(int64_t *value, tt_error *error)
{
    (void)value, (void)error;
    return TT_OK;
}

tt_status ranks_minimum(double *values, int count, tt_error *error)
{
    (void)values, (void)count, (void)error;
    return TT_OK;
}

bool ranks_split_up(void)
{
    return true;
}

tt_status ranks_poll(tt_error *error)
{
    (void)error;
    return TT_OK;
}

/* There is nobody to exchange messages with. */

void ranks_send(int to, const void *data, size_t bytes)
{
    (void)to, (void)data, (void)bytes;
    abort();
}

size_t ranks_receive(int from, void *data, size_t capacity)
{
    (void)from, (void)data, (void)capacity;
    abort();
}
