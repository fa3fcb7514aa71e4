/* The processes that mpirun starts. tracktally has single.c behind this header, and hands over to
 * tracktally-mpi, which has mpi/ranks.c, only if it finds itself among several.
 *
 * A rank that fails simply returns its status up to main, which calls ranks_agree. The others
 * learn of it from their next call that returns a tt_status, so nobody is left waiting. */
#ifndef TT_CLI_RANKS_H
#define TT_CLI_RANKS_H

#include "tracktally.h"

/* Joins the other ranks, and shares the node's cores out unless OMP_NUM_THREADS is set. */
tt_status ranks_start(char **argv, tt_error *error);
void ranks_finish(void);

int rank_index(void);
int rank_count(void);
/* This rank's index among those on its node. */
int rank_on_node(void);

/* Every rank calls these, in the same order. */

/* Waits for all. If any failed, each gets the status and message of the first that did. */
tt_status ranks_agree(tt_status status, tt_error *error);
/* Gives every rank the first rank's value. */
tt_status ranks_broadcast(int64_t *value, tt_error *error);
/* Replaces each value by its minimum over the ranks. */
tt_status ranks_minimum(double *values, int count, tt_error *error);
/* From now on each rank is alone, with a rank_count of 1. Returns whether this was the first. */
bool ranks_split_up(void);

/* Fails if another rank has, and otherwise returns at once. Any rank may call it at any time. */
tt_status ranks_poll(tt_error *error);

/* Both sides must get here whatever fails, so call ranks_agree first. */
void ranks_send(int to, const void *data, size_t bytes);
/* Returns the number of bytes that came. */
size_t ranks_receive(int from, void *data, size_t capacity);

#endif
