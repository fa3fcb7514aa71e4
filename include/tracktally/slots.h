/* Scoring a transport code's own state, without waiting for its GPU. Part of <tracktally.h>.
 *
 *     after each step    tt_tally_score_slots, or tt_tally_appender and your kernel's tt_append
 *     after a batch      tt_tally_queue_end_batch
 *     for results        tt_tally_queue_read
 *
 * With device memory these calls queue work on the tally's stream and return. They wait only
 *   - to set up: in the first batch, in a call with more slots than any before, in the first batch
 *     of another size, and in the first call after results were read on the host;
 *   - whenever they score, if storage is sparse, the kernel is not "auto", "cuda-track" or
 *     "cuda-fused", or the tally is profiled.
 * What goes wrong on the device is reported by the next call that waits, such as tt_tally_wait.
 * They cannot be captured in a CUDA graph. Set the `size` of each struct to its sizeof. */
#ifndef TRACKTALLY_SLOTS_H
#define TRACKTALLY_SLOTS_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* ---- Arrays as they are ---- */

typedef enum tt_type {
    TT_FLOAT64 = 1,
    TT_FLOAT32,
    TT_INT8,
    TT_INT16,
    TT_INT32,
    TT_INT64,
    TT_UINT8, /* bool too */
    TT_UINT16,
    TT_UINT32,
    TT_UINT64
} tt_type;

/* Slot n has its value `n * stride` bytes from `data`, at a multiple of the type's size. */
typedef struct tt_strided {
    const void *data; /* NULL: there is no such array */
    tt_type type;
    int64_t stride; /* may be negative; 0 gives all slots one value */
} tt_strided;

/* Slots that may each hold a segment, by the rules of tt_extended_segments. `count`, `live`,
 * `group`, `material` and `particle` are integers, and the others floating point. A slot that is
 * dead, or past the count, may hold anything. */
typedef struct tt_slots {
    size_t size;
    tt_memory memory; /* of all the arrays */
    int64_t capacity; /* the number of slots */
    tt_strided count; /* optional: one value, from 0 to `capacity`. Only that many are in use */
    tt_strided live;  /* optional: 0 in a dead slot */
    tt_strided x, y, z;
    /* Either a direction and a length, or an end point. A length beside an end point is the true
     * path, which is spread evenly over the chord. */
    tt_strided u, v, w, length;
    tt_strided x_end, y_end, z_end;
    tt_strided weight; /* optional */
    /* For groups and responses, one of these two. Group g stands for element g of the
     * `group_count` `group_energies`. Without those it is the tally's own group g, from 0 at the
     * lowest energy, which responses cannot use. Any other number makes a bad segment. */
    tt_strided energy, group;
    tt_strided group_energies;
    int64_t group_count;
    tt_strided material, particle;
    tt_strided time, time_end;
} tt_slots;

/* Adds the live slots to the open batch, as tt_tally_score would. A bad segment is named by its
 * slot. Later work on the tally's stream may overwrite device arrays, the count too. */
TT_API tt_status tt_tally_score_slots(tt_tally *tally, const tt_slots *slots, tt_error *error);

/* ---- Appending from a kernel: see tracktally/append.cuh ---- */

#define TT_MAX_APPENDER_ROOM (INT64_C(1) << 27)

/* Pass it to your kernel by value. All but `size` is for tt_append alone. */
typedef struct tt_appender {
    size_t size;
    double *x, *y, *z, *u, *v, *w, *length, *weight, *energy, *time, *time_end;
    int32_t *material, *particle;
    uint64_t *tickets, *lost, *lowest_bad;
    uint64_t first_ticket, capacity, first_label;
} tt_appender;

/* Makes room in the open batch for `room` segments, from kernels that are queued on the tally's
 * stream before the next call on the tally. If more come than fit, every call that waits then
 * fails, and results on the device are NaN, until tt_tally_reset. */
TT_API tt_status tt_tally_appender(tt_tally *tally, int64_t room, tt_appender *appender,
                                   tt_error *error);

/* ---- Batches and results in stream order ---- */

/* Like tt_tally_end_batch, without the wait: so the batch ends even if it had a bad segment. */
TT_API tt_status tt_tally_queue_end_batch(tt_tally *tally, int64_t histories, tt_error *error);
/* Like tt_tally_read, into device arrays and without the wait. Voxel i, j, k of the box is element
 * i * stride[0] + j * stride[1] + k * stride[2]; without `stride`, i varies fastest. A bin that is
 * out of range is NaN. */
TT_API tt_status tt_tally_queue_read(tt_tally *tally, const tt_box *box, int32_t group,
                                     int32_t column, const int64_t stride[3], double *mean,
                                     double *deviation, tt_error *error);

#endif
