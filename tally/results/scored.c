#include "tally/results/scored.h"

#include "core/error.h"
#include "tally/results/places.h"

#include <stdlib.h>

static bool holds_score(const tt_batches *batches, const tt_store_view *view, tt_part part,
                        int64_t place)
{
    for (int kind = 0; place >= 0 && kind < TT_DIAGNOSIS; kind++) {
        if (view->sums[kind].words != NULL && tt_accumulator_of(kind).part == part &&
            tt_value_at(&view->sums[kind], place) != 0) {
            return true;
        }
    }
    /* The scores of a batch's histories may cancel. */
    const tt_sums *records = &view->sums[TT_DIAGNOSIS];
    return records->words != NULL && place >= 0 &&
           batches->diagnosis_is_open == (part == TT_OPEN_BATCH) &&
           tt_record_at(records, place)->top != 0;
}

static int64_t scan_dense(const tt_batches *batches, const tt_layout *layout, tt_part part,
                          int64_t first_bin, int64_t capacity, int64_t *bins)
{
    const tt_store_view view = tt_store_view_of(&batches->store);
    const bool written =
        batches->store.pool.written[part == TT_OPEN_BATCH ? TT_OPEN_SUM : TT_TOTAL];
    const int64_t end = written ? tt_layout_bins(layout) : 0;
    int64_t count = 0;
    for (int64_t bin = first_bin; bin < end && count < capacity;) {
        int64_t i = bin % layout->count[0];
        const int64_t row_address = tt_bin_address(layout, bin) - layout->offset[0][i];
        for (; i < layout->count[0] && count < capacity; i++, bin++) {
            bool scored = false;
            for (int column = 0; column < layout->columns && !scored; column++) {
                scored = holds_score(batches, &view, part,
                                     row_address + layout->offset[0][i] +
                                         column * layout->column_stride);
            }
            bins[count] = bin;
            count += scored;
        }
    }
    return count;
}

static int rising(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static tt_status list_sparse(tt_scored_bins *list, const tt_batches *batches,
                             const tt_layout *layout, tt_part part, tt_error *error)
{
    if (list->bins.data != NULL && list->revision == batches->revision && list->part == part) {
        return TT_OK;
    }
    const int64_t places = batches->store.frames * TT_PAGE_WORDS;
    TT_TRY(tt_block_reserve(&list->bins, (size_t)(places + 1) * sizeof(int64_t), NULL, error));
    const tt_store_view view = tt_store_view_of(&batches->store);
    int64_t *bins = list->bins.data;
    int64_t count = 0;
    for (int64_t place = 0; place < places; place++) {
        if (holds_score(batches, &view, part, place)) {
            bins[count++] = tt_bin_at(layout, tt_address_at(&view.pages, place));
        }
    }
    qsort(bins, (size_t)count, sizeof *bins, rising);
    list->count = 0;
    for (int64_t n = 0; n < count; n++) {
        if (n == 0 || bins[n] != bins[n - 1]) { /* a bin comes once for each column */
            bins[list->count++] = bins[n];
        }
    }
    list->part = part;
    list->revision = batches->revision;
    return TT_OK;
}

tt_status tt_list_scored(tt_scored_bins *list, const tt_batches *batches, const tt_layout *layout,
                         tt_part part, int64_t first_bin, int64_t capacity, int64_t *bins,
                         int64_t *count, tt_error *error)
{
    if (!batches->store.pool.sparse) {
        *count = scan_dense(batches, layout, part, first_bin, capacity, bins);
        return TT_OK;
    }
    TT_TRY(list_sparse(list, batches, layout, part, error));
    const int64_t *all = list->bins.data;
    int64_t first = 0;
    for (int64_t end = list->count; first < end;) {
        const int64_t middle = (first + end) / 2;
        if (all[middle] < first_bin) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    *count = tt_min(capacity, list->count - first);
    return tt_memory_copy(TT_HOST, bins, TT_HOST, all + first, (size_t)*count * sizeof *bins, NULL,
                          error);
}
