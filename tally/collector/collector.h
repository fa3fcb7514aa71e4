/* A collector and its feeders. Full buffers go to a team or to a queue. */
#ifndef TT_TALLY_COLLECTOR_COLLECTOR_H
#define TT_TALLY_COLLECTOR_COLLECTOR_H

#include "tally/collector/queue.h"
#include "tally/collector/team.h"
#include "tally/counts.h"

#include <pthread.h>

enum { TT_FEEDER_SEGMENTS = 1024 };

/* On cache lines of its own, as it is written for every segment. */
struct tt_feeder {
    _Alignas(128) tt_array_buffer held; /* checked segments */
    tt_array_buffer pieces;             /* of those, if a team scores for a tally with a sieve */
    tt_collector *collector;
    int member;
};

struct tt_collector {
    tt_tally *tally;
    tt_team *team; /* one of these two is NULL */
    tt_queue *queue;
    _Atomic bool has_failed; /* since the last flush; `failure` may then be read without the lock */
    pthread_mutex_t lock;    /* of all below */
    tt_feeder **feeders;     /* by member; NULL where one has left */
    int members;
    tt_sifted_counts sifted; /* by the feeders, since the last flush */
    tt_error failure;        /* the first */
};

/* As tt_collector_create, with the length of a team's rounds. */
tt_status tt_collector_create_tuned(tt_tally *tally, const tt_collector_options *options,
                                    int64_t longest_round, tt_collector **collector,
                                    tt_error *error);
/* Scores or queues what a feeder holds, and empties it even if that fails. */
tt_status tt_pass_segments_on(tt_feeder *feeder, tt_error *error);

#endif
