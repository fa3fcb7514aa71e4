/* What the environment tells of how this process was started, without loading MPI. */
#ifndef TT_CLI_RANKS_LAUNCH_H
#define TT_CLI_RANKS_LAUNCH_H

#include <stdbool.h>

typedef struct mpi_launch {
    long rank;
    long ranks; /* 1 for a plain start; 0 if only MPI can tell */
} mpi_launch;

mpi_launch launch_find(void);
/* Whether there are other ranks for certain. */
bool launch_has_others(mpi_launch launch);
/* For a rank that is alone: warns if srun started others too, but gave them no MPI. */
void launch_warn_of_lone_tasks(void);

#endif
