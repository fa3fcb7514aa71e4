/* The first stage: where segments come from, and which of their arrays a tally reads. */
#ifndef TT_TALLY_SOURCE_FEED_H
#define TT_TALLY_SOURCE_FEED_H

#include "tally/source/gather.h"
#include "tally/source/inbox.h"
#include "tally/source/upload.h"

/* Segments, or else `count` histories of a walk. */
typedef struct tt_feed {
    const tt_arrays *segments;
    const tt_walk *walk;
    int64_t first_history, count;
    /* The segments begin a pinned tt_array_buffer, which a GPU may go on reading until the next
     * lent feed is delivered, or deliveries are finished. */
    bool lent;
} tt_feed;

/* What a tally keeps from one feed to the next. */
typedef struct tt_intake {
    unsigned fields; /* the optional arrays that it reads */
    tt_upload *upload;
    tt_gather gather;
    tt_inbox inbox;
    tt_array_buffer converted; /* from slots on the host */
    tt_block run_answer;
    double segments_per_history; /* as last seen in a run */
} tt_intake;

tt_intake tt_intake_for(const tt_tally_options *options, const tt_tally_details *details);
void tt_intake_free(tt_intake *intake);
/* The caller's segments without the arrays that the tally does not use. */
tt_status tt_select_fields(const tt_intake *intake, const tt_extended_segments *given,
                           tt_arrays *selected, tt_error *error);
double tt_segments_per_history(const tt_intake *intake, const tt_walk *walk);
/* Of a walk, an estimate. */
double tt_feed_segments(const tt_intake *intake, const tt_feed *feed);

#endif
