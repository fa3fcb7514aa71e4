/* Looks for a track whose energy is exactly an edge of a group or of a response's range, as a
 * source's often is. There the edge rule moves whole flights to another bin. */
#ifndef TT_CLI_JOB_EDGE_WATCH_H
#define TT_CLI_JOB_EDGE_WATCH_H

#include "cli/command.h"

enum { EDGE_FILTER_BITS = 14 };

/* One of zeros watches nothing. */
typedef struct edge_watch {
    double *edges; /* rising */
    size_t count;
    bool may_be_edge[1 << EDGE_FILTER_BITS]; /* by hash, which spares most energies the search */
    double lowest_met;                       /* infinite while there is none */
} edge_watch;

/* Free the watch whatever the outcome. */
tt_status edge_watch_start(edge_watch *watch, const tt_tally_options *options, tt_error *error);
void edge_watch_add(edge_watch *watch, const tt_segments *segments);
/* Adds what the other ranks met. Every rank calls it. */
tt_status edge_watch_gather(edge_watch *watch, tt_error *error);
void edge_watch_warn(const edge_watch *watch);
void edge_watch_free(edge_watch *watch);

#endif
