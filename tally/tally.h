/* A tally's parts, and what its source files ask of each other.
 *
 * A feed (segments or a walk) goes to a kernel, which adds to a store's open sums. Ending a batch
 * folds those into the statistics, and results are read from there, on the host. */
#ifndef TT_TALLY_TALLY_H
#define TT_TALLY_TALLY_H

#include "tally/kernels/kernel.h"
#include "tally/source/upload.h"
#include "tally/store/store.h"

/* What a kernel needs in one of the two memories. */
typedef struct tt_side {
    tt_job job;
    tt_block tables;  /* the device's copy of what the host's job points to */
    tt_block reports; /* two: the second is for repeated launches, and is never read */
    tt_block scratch[TT_SCRATCH_BLOCKS];
    tt_buffer walked;
    bool unreported; /* a kernel has run since the report was last read */
} tt_side;

typedef struct tt_plan {
    tt_batch_map map;     /* `first_batch` is the open one; no `batches`, no plan */
    int64_t position;     /* of the next history that a run walks */
    tt_buffer held;       /* the open batch's segments, while it may yet turn out small */
    double pass_segments; /* how many to score in slots at once */
} tt_plan;

/* The rising list of a sparse store's bins that hold a score. */
typedef struct tt_bin_list {
    bool valid;
    tt_part part;
    int64_t count;
    tt_block bins;
} tt_bin_list;

struct tt_tally {
    tt_tally_options options;
    tt_tuning tuning;
    const tt_kernel *fixed_kernel; /* NULL: auto */
    const tt_kernel *last_kernel;
    double seconds_forgone; /* what auto has lost by not moving to the other processor */
    bool gpu_ruled_out;
    tt_side host, device;
    tt_upload *upload;
    tt_block snapshot;
    tt_store store, slots;
    int64_t segments_since_carry;
    double segments_per_history; /* as last seen in a run */
    int64_t device_calls;        /* since the last wait */
    int64_t bad_label;           /* of a device segment that is yet to be reported, or -1 */
    bool batch_lost;             /* a failure has left the open batch incomplete */
    int64_t unsquared_histories; /* of the one ended batch, while its squares are put off */
    tt_counts counts;
    tt_plan plan;
    tt_bin_list scored;
    tt_profile profile;
};

/* Segments, or else `count` histories of a walk. */
typedef struct tt_feed {
    const tt_segments *segments;
    const tt_walk *walk;
    int64_t first_history, count;
} tt_feed;

/* A bad device segment's label is its call's number above its index. */
enum { TT_INDEX_BITS = 44 };

/* options.c. Free the copy whether or not copying succeeds. */
tt_status tt_options_copy(tt_tally_options *copy, const tt_tally_options *options, tt_error *error);
void tt_options_free(tt_tally_options *copy);

/* side.c */
tt_side *tt_side_of(tt_tally *tally, const tt_kernel *kernel);
tt_status tt_side_ready(tt_tally *tally, const tt_kernel *kernel, tt_error *error);
void tt_side_free(tt_side *side);
/* Waits, and moves what the kernels have reported into the tally. */
tt_status tt_collect_reports(tt_tally *tally, tt_error *error);

/* choose.c. Picks the kernel and the storage for a feed, and brings the store to the kernel. */
tt_status tt_choose(tt_tally *tally, const tt_feed *feed, const tt_kernel **kernel,
                    tt_error *error);
bool tt_starts_sparse(const tt_tally *tally, tt_memory memory);

/* deliver.c. Has a kernel add a feed to a store's open sums; `slots` is NULL for the main store. */
tt_status tt_deliver(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                     const tt_batch_map *slots, tt_error *error);
double tt_feed_segments(const tt_tally *tally, const tt_feed *feed);
/* Carries exact sums if `additions` more to one of them could overflow a digit. */
tt_status tt_make_headroom(tt_tally *tally, int64_t additions, tt_error *error);

/* score.c */
/* The caller's segments without the arrays that the tally does not use. */
tt_status tt_select_fields(const tt_tally *tally, const tt_segments *segments,
                           tt_segments *selected, tt_error *error);
unsigned tt_fields_in_use(const tt_tally *tally);

/* batch.c */
tt_status tt_check_range(const tt_store *store, tt_error *error);
/* Passes on a status of scoring. After a failure the open batch can only be discarded. */
tt_status tt_lose_batch_on(tt_status status, tt_tally *tally);
tt_status tt_require_whole_batch(const tt_tally *tally, tt_error *error);
/* Works out any squares that were put off. To precede reading them. */
tt_status tt_complete_squares(tt_tally *tally, tt_error *error);
/* Readies the totals and squares to be added to. */
tt_status tt_prepare_statistics(tt_tally *tally, tt_error *error);
/* Folds the open sums into the statistics. */
tt_status tt_fold_open_batch(tt_tally *tally, int64_t histories, tt_error *error);

/* plan.c. Puts the segments that the plan holds back into the open sums. */
tt_status tt_release_held(tt_tally *tally, tt_error *error);

/* results.c. Where a bin's column lies in the host store, or -1 if it has never scored. */
int64_t tt_place_of_bin(const tt_tally *tally, const tt_pages *pages, int64_t address, int column);
/* The sum at a place of the host store. Notes an overflow if it is not finite. */
double tt_value_at(const tt_sums *sums, int64_t place);
tt_status tt_check_bins(const tt_tally *tally, int64_t count, const int64_t *bins, tt_error *error);

#endif
