/* Adding up the tallies of several ranks along a binary tree. Only bins that scored travel, in
 * messages of bounded size, so dense and sparse tallies reduce alike. */
#ifndef TT_CLI_JOB_REDUCE_H
#define TT_CLI_JOB_REDUCE_H

#include "tracktally.h"

/* After a failure a rank still sends and receives, so that none hangs. `status` keeps the first. */
typedef struct tally_reducer {
    int64_t *bins, *words;
    tt_status status;
    tt_error *error;
} tally_reducer;

/* The ranks must agree on its status before they use it. */
tally_reducer reducer_create(tt_error *error);
void reducer_free(tally_reducer *reducer);
/* Leaves on rank `first` the sum over ranks `first` to `end` - 1, which all call it. */
void reduce_tally(tally_reducer *reducer, tt_tally *tally, tt_part part, int first, int end);

#endif
