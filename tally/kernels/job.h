/* What a kernel is asked to do, and the steps of doing it that all kernels share. */
#ifndef TT_TALLY_KERNELS_JOB_H
#define TT_TALLY_KERNELS_JOB_H

#include "mesh/approach.h"
#include "tally/accumulators/sums.h"
#include "tally/bins/batch_map.h"
#include "tally/bins/filters.h"
#include "tally/bins/layout.h"
#include "tally/bins/responses.h"
#include "tally/counts.h"
#include "tally/source/labels.h"
#include "tally/store/pages.h"
#include "tally/store/word_table.h"

/* Each thread keeps its own, and adds them to the job's when it is done. */
typedef struct tt_counters {
    uint64_t segments, crossings, outside_energy, without_response;
    double length, length_outside_energy;
} tt_counters;

typedef struct tt_report {
    tt_counters counters;
    uint64_t bad_segment;    /* see tt_labels */
    uint64_t paths;          /* the techniques of tally/tuning.h that have run */
    uint64_t lost;           /* segments that found no room in the inbox, and counts out of range */
    tt_sifted_counts sifted; /* by kernels that sift, and are not waited for */
} tt_report;

/* For a kernel that prefers large calls: only the first `*count - first` of its segments are there.
 * The arrays can be read to their ends. */
typedef struct tt_live_count {
    const uint32_t *count; /* NULL: all are */
    int64_t first;
} tt_live_count;

TT_INLINE int64_t tt_count_of(const tt_live_count *live, int64_t most)
{
    return live->count ? tt_min(tt_max(*live->count - live->first, 0), most) : most;
}

/* Plain data. It points into the memory of the processor that the kernel runs on. */
typedef struct tt_job {
    tt_grid grid;
    tt_layout layout;
    tt_filters filters;
    tt_responses responses;
    tt_batch_map copies;
    tt_sums sums;
    tt_pages pages;
    tt_word_table word_table; /* of the copies */
    tt_report *report;
    int64_t first_label; /* names segment 0 in a report of a bad one */
    tt_live_count live;
} tt_job;

/* What a piece of code is compiled for. Pass a constant, and the rest is compiled away. */
enum {
    /* Things that the job may have: */
    TT_FOR_EXACT = 1,
    TT_FOR_SPARSE = 2,
    TT_FOR_COPIES = 256, /* of small batches, which are sparse too */
    TT_FOR_RESPONSES = 4,
    TT_FOR_GROUPS = 8,
    TT_FOR_ANY_SUMS =
        TT_FOR_EXACT | TT_FOR_SPARSE | TT_FOR_COPIES | TT_FOR_RESPONSES | TT_FOR_GROUPS,
    /* Things that are so: */
    TT_FOR_SHARED = 16,       /* other threads add to the same sums */
    TT_FOR_CURVED = 32,       /* of any mesh but a Cartesian one */
    TT_FOR_TETRAHEDRA = 1024, /* which tt_features_of does not tell from curves */
    TT_FOR_ROWS = 64,         /* one column, and voxels in plain rows */
    TT_FOR_EXACT_ONLY = 128
};

/* Whether the place of a sum must be looked up. */
TT_INLINE bool tt_is_sparse(const tt_job *job)
{
    return job->pages.table || job->word_table.keys;
}

/* For a sparse job: the place of an address, or -1 if its score is not to be added. */
TT_INLINE int64_t tt_claim_place(const tt_job *job, int64_t address, unsigned features)
{
    return job->pages.table || !(features & TT_FOR_COPIES)
               ? tt_place_of(&job->pages, address, true)
               : tt_claim_word(&job->word_table, address);
}

/* The kind of mesh and of sums that a job has. */
TT_INLINE unsigned tt_features_of(const tt_job *job)
{
    return (job->grid.kind != TT_CARTESIAN ? TT_FOR_CURVED : 0) |
           (tt_is_exact(&job->sums) ? TT_FOR_EXACT : 0) | (tt_is_sparse(job) ? TT_FOR_SPARSE : 0) |
           (job->copies.batches > 0 ? TT_FOR_COPIES : 0) |
           (job->responses.count > 0 ? TT_FOR_RESPONSES : 0) |
           (job->filters.count > 0 ? TT_FOR_GROUPS : 0);
}

/* Host segments are checked before a kernel sees them; a GPU kernel checks each with this. */
TT_INLINE bool tt_check_segment(const tt_job *job, const tt_segment *segment, int64_t index)
{
    const tt_labels labels = {&job->report->bad_segment, job->first_label};
    return tt_check_labelled(segment, labels, index);
}

/* Says that these techniques have run. One thread's call is enough. */
TT_INLINE void tt_note_path(const tt_job *job, unsigned techniques)
{
    tt_atomic_or(&job->report->paths, techniques);
}

/* Counts a valid segment and readies it for traversal. Returns the address that its voxels'
 * addresses are relative to, or -1 if it scores nothing. */
TT_INLINE int64_t tt_admit(const tt_job *job, tt_segment *segment, tt_counters *counters,
                           unsigned features)
{
    const double length = segment->weight * segment->length;
    int64_t base = 0;
    counters->segments++;
    counters->length += length;
    if ((features & TT_FOR_GROUPS) && job->filters.count > 0) {
        const int32_t bin = tt_filter_bin(&job->filters, segment);
        if (bin < 0) {
            counters->outside_energy++;
            counters->length_outside_energy += length;
            return -1;
        }
        base = bin * job->layout.group_stride;
    }
    if ((features & TT_FOR_COPIES) && job->copies.batches > 0) {
        base += tt_copy_of_history(&job->copies, segment->history) * job->layout.words;
    }
    tt_approach(&job->grid, segment);
    return segment->weight != 0 ? base : -1;
}

/* What the factors of one segment share. Starts as zeros. */
typedef struct tt_factor_memo {
    tt_shared_log log;
    bool uncovered;
} tt_factor_memo;

/* A crossing scores its length times a factor in each column: the weight in column 0, and the
 * weight times response n in column 1 + n. */
TT_INLINE double tt_column_factor(const tt_responses *responses, const tt_segment *segment,
                                  int column, tt_factor_memo *memo)
{
    if (column == 0) {
        return segment->weight;
    }
    bool covered = true;
    const double response = tt_response_at(responses, column - 1, segment, &memo->log, &covered);
    memo->uncovered |= !covered;
    return segment->weight * response;
}

/* Call after the factors of columns `first` to `end` - 1. The range that holds column 1 counts the
 * segment if any response at all has no value for it. */
TT_INLINE void tt_count_uncovered(const tt_job *job, const tt_segment *segment, int first, int end,
                                  const tt_factor_memo *memo, tt_counters *counters)
{
    const tt_responses *responses = &job->responses;
    if (first <= 1 && end > 1) {
        bool covered = !memo->uncovered;
        for (int n = end - 1; n < responses->count; n++) {
            covered &= tt_interval_holds(tt_interval_of(responses, n, segment), segment->energy);
        }
        counters->without_response += !covered;
    }
}

/* Gives the factors of columns `first` to `end` - 1, `stride` apart. */
TT_INLINE void tt_column_factors(const tt_job *job, const tt_segment *segment, int first, int end,
                                 double *factors, int stride, tt_counters *counters)
{
    tt_factor_memo memo = {{0, 0}, false};
    for (int column = first; column < end; column++, factors += stride) {
        *factors = tt_column_factor(&job->responses, segment, column, &memo);
    }
    tt_count_uncovered(job, segment, first, end, &memo, counters);
}

TT_INLINE bool tt_sums_exactly(const tt_job *job, unsigned features)
{
    return (features & TT_FOR_EXACT_ONLY) || ((features & TT_FOR_EXACT) && tt_is_exact(&job->sums));
}

/* The score that is summed for a product of length and factor. */
TT_INLINE double tt_score_of(const tt_job *job, double product, unsigned features)
{
    return tt_sums_exactly(job, features) ? tt_round_score(product) : product;
}

TT_INLINE void tt_add_at_place(const tt_job *job, int64_t place, double score, unsigned features)
{
    if (tt_sums_exactly(job, features)) {
        tt_add_exactly(&job->sums, place, score, features & TT_FOR_SHARED);
    } else {
        tt_add_real(&job->sums, place, score, features & TT_FOR_SHARED);
    }
}

/* Adds a score, or a sum of scores that was formed without rounding if the job is exact. */
TT_INLINE void tt_deposit(const tt_job *job, int64_t address, double score, unsigned features)
{
    int64_t place = address;
    if ((features & TT_FOR_SPARSE) && tt_is_sparse(job)) {
        place = score != 0 ? tt_claim_place(job, address, features) : -1;
        if (place < 0) {
            return;
        }
    }
    tt_add_at_place(job, place, score, features);
}

TT_INLINE void tt_report_counters(const tt_job *job, const tt_counters *counters)
{
    tt_counters *total = &job->report->counters;
    tt_atomic_add(&total->segments, counters->segments);
    tt_atomic_add(&total->crossings, counters->crossings);
    tt_atomic_add_real(&total->length, counters->length);
    if (counters->outside_energy > 0) {
        tt_atomic_add(&total->outside_energy, counters->outside_energy);
        tt_atomic_add_real(&total->length_outside_energy, counters->length_outside_energy);
    }
    if (counters->without_response > 0) {
        tt_atomic_add(&total->without_response, counters->without_response);
    }
}

#endif
