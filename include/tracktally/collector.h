/* Feeding one tally from the threads of a transport code. Part of <tracktally.h>.
 *
 *     once             tt_tally_create, tt_collector_create
 *     in each thread   tt_feeder_create once, then tt_feeder_add for every step
 *     after a batch    tt_collector_flush, then tt_tally_end_batch or tt_tally_take_batch
 *
 * Set the `size` of each struct to its sizeof. Later versions add fields at the end. */
#ifndef TRACKTALLY_COLLECTOR_H
#define TRACKTALLY_COLLECTOR_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* ---- Collectors ---- */

/* Zero is the default of every field but `size`. With kernel "auto" or "openmp" the feeding
 * threads score their own segments. For any other they queue them. */
typedef struct tt_collector_options {
    size_t size;
    int64_t queue_bytes; /* 1 MiB or more; the default is 32 MiB. Feeders wait while it is full */
    /* For spare sums, which are lent to threads that score at the same moment. The default is
     * 32 MiB, whatever the number of threads; negative: none. */
    int64_t spare_bytes;
} tt_collector_options;

typedef struct tt_collector tt_collector;

/* Collects for the open batch of a tally, which must outlive it and can have only one. From the
 * first segment that is fed until the next flush, the tally refuses to score, end a batch or be
 * read. `options` may be NULL. */
TT_API tt_status tt_collector_create(tt_tally *tally, const tt_collector_options *options,
                                     tt_collector **collector, tt_error *error);
/* Scores all that has been fed, waits, and gives the tally back. No feeder may be in a call. If
 * scoring has failed, as for want of memory, this says why, and the batch must be discarded. */
TT_API tt_status tt_collector_flush(tt_collector *collector, tt_error *error);
/* Flushes, and frees the collector with any feeders that it still has. */
TT_API void tt_collector_destroy(tt_collector *collector);

/* ---- Feeders ---- */

/* One segment, by the rules of tt_segments. */
typedef struct tt_step {
    size_t size;
    double x, y, z, u, v, w, length;
    double weight;         /* no default: 0 scores nothing */
    double energy;         /* read only for energy groups and responses */
    int32_t material;      /* read only for responses that list materials, and material bins */
    int32_t particle;      /* a PDG code; read only for responses that list particles */
    double time, time_end; /* read only for time bins */
} tt_step;

/* One thread's buffer. It takes one call at a time, and lasts from batch to batch. */
typedef struct tt_feeder tt_feeder;

/* Makes a feeder. Any thread may do so, also while others feed. */
TT_API tt_status tt_feeder_create(tt_collector *collector, tt_feeder **feeder, tt_error *error);
/* Passes on what the feeder holds, and frees it. Others may be feeding. */
TT_API void tt_feeder_destroy(tt_feeder *feeder);
/* Adds one segment. A bad one is left out and described, and the feeder goes on working.
 * TT_NO_RESOURCE means that the batch is lost: flush, and discard it. */
TT_API tt_status tt_feeder_add(tt_feeder *feeder, const tt_step *step, tt_error *error);
/* Adds any number of host segments. Bad ones are left out, and the error has the index of the
 * first. All the others are scored. */
TT_API tt_status tt_feeder_add_segments(tt_feeder *feeder, const tt_segments *segments,
                                        tt_error *error);
/* The same, with further arrays. */
TT_API tt_status tt_feeder_add_extended(tt_feeder *feeder, const tt_extended_segments *segments,
                                        tt_error *error);

/* ---- Handing a batch back, to a code that keeps its own statistics ---- */

/* The caller's host arrays. Voxel i, j, k of group g in column c is element
 * i * stride[0] + j * stride[1] + k * stride[2] + g * stride[3] of `columns[c]`. */
typedef struct tt_batch_arrays {
    size_t size;
    double *const *columns; /* 1 + the tally's responses; a NULL one is dropped */
    int64_t stride[4];      /* in doubles; no two bins may meet. All 0: the order of the bins */
    const int64_t *group_offsets; /* optional: one for each group, in place of g * stride[3] */
} tt_batch_arrays;

/* Waits, adds the sums of the open batch to the arrays, and then drops them as
 * tt_tally_discard_batch does. They are not divided by histories or volume. A sum out of range is
 * an error, as in tt_tally_read. */
TT_API tt_status tt_tally_take_batch(tt_tally *tally, const tt_batch_arrays *arrays,
                                     tt_error *error);

#endif
