/* tt_tally_take_batch, and its pass for dense doubles, which goes by the caller's rows. */
#include "core/error.h"
#include "core/segment.h"
#include "tally/diagnosed.h"
#include "tally/planned.h"
#include "tally/results/estimate.h"
#include "tally/results/handover.h"

#include <stdlib.h>

enum { LINE_DOUBLES = 8 };

/* Leaves a blank row alone, as host pages cost memory once written. Scored and blank bins come in
 * no order, so within a row a branch pays only where each bin is on a cache line of its own. */
static unsigned take_doubles(tt_word *row, const int64_t *offset, int count, double *to,
                             int64_t stride)
{
    int first = 0;
    while (first < count && row[offset[first]].bits == 0) {
        first++;
    }
    while (count > first && row[offset[count - 1]].bits == 0) {
        count--;
    }
    const bool far_apart = llabs(stride) >= LINE_DOUBLES;
    bool finite = true;
    for (int i = first; i < count; i++) {
        const double value = row[offset[i]].real;
        if (far_apart && row[offset[i]].bits == 0) {
            continue;
        }
        row[offset[i]].bits = 0;
        finite &= tt_is_finite(value);
        to[i * stride] += value;
    }
    return finite ? 0 : TT_FOUND_OVERFLOW;
}

static unsigned take_row(const tt_handover *from, int64_t j, int64_t k, int64_t group, int column)
{
    const tt_layout *layout = from->layout;
    const int64_t *stride = from->stride;
    const int64_t row = layout->offset[1][j] + layout->offset[2][k] + group * layout->group_stride +
                        column * layout->column_stride;
    double dropped = 0;
    double *to = from->columns[column];
    const int64_t element = j * stride[1] + k * stride[2] + tt_element_of_group(from, group);
    return take_doubles(from->sums.words + row, layout->offset[0], layout->count[0],
                        to != NULL ? to + element : &dropped, to != NULL ? stride[0] : 0);
}

static unsigned take_rows(const tt_handover *from)
{
    const tt_layout *layout = from->layout;
    const int64_t rows = (int64_t)layout->count[1] * layout->count[2] * layout->groups;
    unsigned found = 0;
#pragma omp parallel for reduction(| : found) if (layout->words >= TT_PARALLEL_HANDOVER_PLACES)
    for (int64_t row = 0; row < rows; row++) {
        const int64_t slab = row / layout->count[1];
        for (int column = 0; column < layout->columns; column++) {
            found |= take_row(from, row % layout->count[1], slab % layout->count[2],
                              slab / layout->count[2], column);
        }
    }
    return found;
}

static tt_status take_sums(tt_tally *tally, const tt_batch_arrays *arrays, const int64_t stride[4],
                           unsigned *found, tt_error *error)
{
    tt_store *store = &tally->batches.store;
    const tt_store_view view = tt_store_view_of(store);
    if (view.sums[TT_OPEN_SUM].words == NULL) {
        return TT_OK;
    }
    tt_range range = TT_IN_RANGE;
    TT_TRY(tt_store_range(store, &range, error));
    const tt_handover from = {.layout = &tally->bins.layout,
                              .sums = view.sums[TT_OPEN_SUM],
                              .pages = view.pages,
                              .bits_dropped = range == TT_BITS_DROPPED,
                              .columns = arrays->columns,
                              .stride = {stride[0], stride[1], stride[2], stride[3]},
                              .group_offsets = arrays->group_offsets};
    *found = store->pool.sparse || store->exact ? tt_hand_frames_over(&from, store->frames)
                                                : take_rows(&from);
    /* These are blank now, so discarding the batch need not pass over them. */
    store->pool.written[TT_OPEN_SUM] = false;
    store->pool.written[TT_OPEN_LOSSES] &= range != TT_IN_RANGE;
    if (*found & TT_FOUND_OVERFLOW) {
        tt_note_range(&from.sums, TT_OVERFLOWED);
    }
    return TT_OK;
}

static tt_status find_strides(const tt_layout *layout, const tt_batch_arrays *arrays,
                              int64_t stride[4], tt_error *error)
{
    const int64_t *given = arrays->stride;
    const bool in_order = (given[0] | given[1] | given[2] | given[3]) == 0;
    int64_t bins = 1;
    for (int a = 0; a < 4; a++) {
        const int64_t extent = a < 3 ? layout->count[a] : layout->groups;
        stride[a] = in_order ? bins : given[a];
        bins *= extent;
        if (stride[a] == 0 && extent > 1 && (a < 3 || arrays->group_offsets == NULL)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "stride[%d] is 0, so bins would meet; give all four strides or none", a);
        }
    }
    return TT_OK;
}

tt_status tt_tally_take_batch(tt_tally *tally, const tt_batch_arrays *arrays, tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(arrays, error);
    TT_NEED_SIZE(arrays, tt_batch_arrays, error);
    TT_NEED(arrays->columns, error);
    int64_t stride[4];
    TT_TRY(find_strides(&tally->bins.layout, arrays, stride, error));
    TT_TRY(tt_require_flushed(tally, error));
    TT_TRY(tt_require_lone_open_batch(tally, "taken", error));
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_tally_fetch(tally, error));
    TT_TRY(tt_require_whole_batch(&tally->batches, error));
    unsigned found = 0;
    TT_TRY(take_sums(tally, arrays, stride, &found, error));
    TT_TRY(tt_tally_discard_batch(tally, error));
    TT_TRY(tt_check_range(&tally->batches, error));
    return found & TT_FOUND_UNDERFLOW ? tt_refuse_underflow(error) : TT_OK;
}
