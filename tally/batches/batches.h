/* The accumulators of all bins, through the life of a batch: open, then folded or given up. */
#ifndef TT_TALLY_BATCHES_BATCHES_H
#define TT_TALLY_BATCHES_BATCHES_H

#include "tally/batches/sizes.h"
#include "tally/profile.h"

/* A segment adds to one sum a few times at most, and a digit takes 2^31 additions. */
#define TT_ADDITIONS_BETWEEN_CARRIES (INT64_C(1) << 28)

/* The open sums of small batches: see small_batches.h. */
typedef struct tt_small_batches {
    tt_store store; /* dense, with a word for each place of the table */
    tt_block keys;
    tt_word_table table;
    double scores_per_segment; /* in the last pass; 0: unknown */
    bool uneven;               /* batches differ too much in size for the table's usual window */
} tt_small_batches;

typedef struct tt_batches {
    tt_store store;
    tt_small_batches small;
    tt_block snapshot; /* of the open sums on a device, while a call may yet be undone */
    tt_counts counts;
    tt_filter_counts outside;
    tt_sizes sizes;
    tt_profile *profile;
    int64_t additions;           /* to one exact sum at most, since the last carry */
    int64_t unsquared_histories; /* of the one ended batch, while its squares are put off */
    int64_t revision;            /* rises when a sum changes */
    bool lost;                   /* a failure has left the open batch incomplete */
    bool diagnosis_is_open;      /* it holds histories of the open batch, or is about to */
} tt_batches;

void tt_batches_free(tt_batches *batches);
/* Forgets all sums and counts. */
tt_status tt_batches_clear(tt_batches *batches, tt_error *error);
/* Carries exact sums if `additions` more to one of them could overflow a digit. */
tt_status tt_make_headroom(tt_batches *batches, int64_t additions, tt_error *error);
tt_status tt_check_more_histories(const tt_batches *batches, int64_t histories, tt_error *error);
tt_status tt_check_range(const tt_batches *batches, tt_error *error);
/* Passes on a status of scoring. After a failure the open batch can only be discarded. */
tt_status tt_lose_batch_on(tt_status status, tt_batches *batches);
tt_status tt_require_whole_batch(const tt_batches *batches, tt_error *error);
/* Works out any squares that were put off. To precede reading them. */
tt_status tt_complete_squares(tt_batches *batches, tt_error *error);
/* Readies the totals and squares to be added to by an import. */
tt_status tt_open_statistics(tt_batches *batches, tt_error *error);
/* Readies all statistics for tt_fold_batch, with batches of `histories` each or, under a plan,
 * about that many. A store with windows must also be aimed at: see store/windows.h. Waits only if
 * the sums are exact. */
tt_status tt_prepare_statistics(tt_batches *batches, int64_t histories, tt_error *error);
/* Readies the diagnosis to be added to. */
tt_status tt_prepare_diagnosis(tt_batches *batches, tt_error *error);
/* Folds the open sums into the statistics. */
tt_status tt_fold_open_batch(tt_batches *batches, int64_t histories, tt_error *error);
/* The same without asking the device what its sums need: the first batch readies it all. */
tt_status tt_queue_fold(tt_batches *batches, int64_t histories, tt_error *error);
tt_status tt_discard_open_batch(tt_batches *batches, tt_error *error);

#endif
