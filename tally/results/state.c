/* Listing the bins that have scored, and moving their sums between tallies. */
#include "core/error.h"
#include "tally/tally.h"

#include <inttypes.h>
#include <stdlib.h>

/* The sums that make up a part. */
typedef struct kinds {
    int first, end;
} kinds;

static kinds kinds_of(tt_part part)
{
    return part == TT_OPEN_BATCH ? (kinds){TT_OPEN_SUM, TT_TOTAL} : (kinds){TT_TOTAL, TT_SUM_KINDS};
}

static bool holds_score(const tt_store_view *view, tt_part part, int64_t place)
{
    for (int kind = kinds_of(part).first; place >= 0 && kind < kinds_of(part).end; kind++) {
        if (tt_value_at(&view->sums[kind], place) != 0) {
            return true;
        }
    }
    return false;
}

static int64_t scan_dense(const tt_tally *tally, tt_part part, int64_t first_bin, int64_t capacity,
                          int64_t *bins)
{
    const tt_layout *layout = &tally->host.job.layout;
    const tt_store_view view = tt_store_view_of(&tally->store);
    const int64_t end = view.sums[kinds_of(part).first].words != NULL ? tt_layout_bins(layout) : 0;
    int64_t count = 0;
    for (int64_t bin = first_bin; bin < end && count < capacity;) {
        int64_t i = bin % layout->count[0];
        const int64_t row_address = tt_bin_address(layout, bin - i);
        for (; i < layout->count[0] && count < capacity; i++, bin++) {
            bool scored = false;
            for (int column = 0; column < layout->columns && !scored; column++) {
                scored = holds_score(&view, part,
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

static tt_status list_sparse(tt_tally *tally, tt_part part, tt_error *error)
{
    tt_bin_list *list = &tally->scored;
    if (list->valid && list->part == part) {
        return TT_OK;
    }
    const int64_t places = tally->store.frames * TT_PAGE_WORDS;
    TT_TRY(tt_block_reserve(&list->bins, (size_t)(places + 1) * sizeof(int64_t), NULL, error));
    const tt_store_view view = tt_store_view_of(&tally->store);
    int64_t *bins = list->bins.data;
    int64_t count = 0;
    for (int64_t place = 0; place < places; place++) {
        if (holds_score(&view, part, place)) {
            bins[count++] = tt_bin_at(&tally->host.job.layout, tt_address_at(&view.pages, place));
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
    list->valid = true;
    return TT_OK;
}

static tt_status list_bins(tt_tally *tally, tt_part part, int64_t first_bin, int64_t capacity,
                           int64_t *bins, int64_t *count, tt_error *error)
{
    *count = 0;
    if (first_bin < 0 || capacity < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the first bin and the capacity must not be negative");
    }
    if (part == TT_OPEN_BATCH) {
        TT_TRY(tt_release_held(tally, error));
        TT_TRY(tt_require_whole_batch(tally, error));
    }
    TT_TRY(tt_tally_fetch(tally, error));
    if (!tally->store.pool.sparse) {
        *count = scan_dense(tally, part, first_bin, capacity, bins);
        return TT_OK;
    }
    TT_TRY(list_sparse(tally, part, error));
    const int64_t *all = tally->scored.bins.data;
    int64_t first = 0;
    for (int64_t end = tally->scored.count; first < end;) {
        const int64_t middle = (first + end) / 2;
        if (all[middle] < first_bin) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    *count = tt_min(capacity, tally->scored.count - first);
    return tt_memory_copy(TT_HOST, bins, TT_HOST, all + first, (size_t)*count * sizeof *bins, NULL,
                          error);
}

tt_status tt_tally_scored_bins(tt_tally *tally, int64_t first_bin, int64_t capacity, int64_t *bins,
                               int64_t *count, tt_error *error)
{
    return list_bins(tally, TT_ENDED_BATCHES, first_bin, capacity, bins, count, error);
}

int32_t tt_tally_state_words(const tt_tally *tally, tt_part part)
{
    const tt_store_view view = tt_store_view_of(&tally->store);
    int32_t words = 0;
    for (int kind = kinds_of(part).first; kind < kinds_of(part).end; kind++) {
        words += view.sums[kind].planes;
    }
    return words * tally->host.job.layout.columns;
}

tt_status tt_tally_export(tt_tally *tally, tt_part part, int64_t first_bin, int64_t capacity,
                          int64_t *bins, int64_t *words, int64_t *count, tt_error *error)
{
    TT_TRY(list_bins(tally, part, first_bin, capacity, bins, count, error));
    TT_TRY(part == TT_ENDED_BATCHES ? tt_complete_squares(tally, error) : TT_OK);
    const tt_layout *layout = &tally->host.job.layout;
    const tt_store_view view = tt_store_view_of(&tally->store);
    for (int64_t n = 0; n < *count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            const int64_t place = tt_place_of_bin(tally, &view.pages, address, column);
            for (int kind = kinds_of(part).first; kind < kinds_of(part).end; kind++) {
                const tt_sums *sums = &view.sums[kind];
                if (place < 0) {
                    memset(words, 0, (size_t)sums->planes * sizeof *words);
                } else {
                    tt_load_state(sums, place, words);
                }
                words += sums->planes;
            }
        }
    }
    return tt_check_range(&tally->store, error);
}

static tt_status claim_frames(tt_tally *tally, int64_t count, const int64_t *bins, tt_error *error)
{
    const tt_layout *layout = &tally->host.job.layout;
    for (bool repeat = tally->store.pool.sparse; repeat;) {
        const tt_pages pages = tt_store_view_of(&tally->store).pages;
        for (int64_t n = 0; n < count; n++) {
            const int64_t address = tt_bin_address(layout, bins[n]);
            for (int column = 0; column < layout->columns; column++) {
                tt_place_of(&pages, address + column * layout->column_stride, true);
            }
        }
        TT_TRY(tt_store_settle(&tally->store, &repeat, error));
    }
    return TT_OK;
}

/* Whether these words could have come from an export. */
static bool is_state(const tt_sums *sums, tt_sum_kind kind, const int64_t *state)
{
    if (!tt_is_exact(sums)) {
        return tt_is_finite(tt_value_of_state(sums, state));
    }
    for (int n = 0; n + 1 < sums->planes; n++) {
        if (state[n] < INT32_MIN || state[n] > INT32_MAX) {
            return false;
        }
    }
    return tt_top_digit_fits(state[sums->planes - 1]) &&
           (kind != TT_SQUARES || tt_value_of_state(sums, state) >= 0);
}

static tt_status check_words(const tt_tally *tally, tt_part part, int64_t count,
                             const int64_t *bins, const int64_t *words, tt_error *error)
{
    const tt_store_view view = tt_store_view_of(&tally->store);
    const int columns = tally->host.job.layout.columns;
    for (int64_t n = 0; n < count * columns; n++) {
        for (int kind = kinds_of(part).first; kind < kinds_of(part).end; kind++) {
            if (!is_state(&view.sums[kind], kind, words)) {
                return TT_FAIL(error, TT_BAD_INPUT, "the saved sums of bin %" PRId64 " are damaged",
                               bins[n / columns]);
            }
            words += view.sums[kind].planes;
        }
    }
    return TT_OK;
}

static void add_state(const tt_sums *sums, tt_sum_kind kind, int64_t place, const int64_t *state)
{
    if (kind == TT_SQUARES && !tt_is_exact(sums)) {
        tt_add_squares(sums, place, tt_value_of_state(sums, state), false);
    } else {
        tt_add_state(sums, place, state, false);
    }
}

tt_status tt_tally_import(tt_tally *tally, tt_part part, int64_t count, const int64_t *bins,
                          const int64_t *words, tt_error *error)
{
    TT_TRY(tt_check_bins(tally, count, bins, error));
    TT_TRY(check_words(tally, part, count, bins, words, error));
    if (part == TT_OPEN_BATCH) {
        TT_TRY(tt_release_held(tally, error));
    }
    TT_TRY(tt_tally_fetch(tally, error));
    TT_TRY(tt_make_headroom(tally, 1, error));
    TT_TRY(claim_frames(tally, count, bins, error));
    TT_TRY(part == TT_OPEN_BATCH ? tt_store_prepare(&tally->store, TT_OPEN_SUM, error)
                                 : tt_prepare_statistics(tally, error));
    tally->scored.valid = false;
    const tt_layout *layout = &tally->host.job.layout;
    const tt_store_view view = tt_store_view_of(&tally->store);
    for (int64_t n = 0; n < count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            const int64_t place = tt_place_of_bin(tally, &view.pages, address, column);
            for (int kind = kinds_of(part).first; kind < kinds_of(part).end; kind++) {
                add_state(&view.sums[kind], kind, place, words);
                words += view.sums[kind].planes;
            }
        }
    }
    return tt_check_range(&tally->store, error);
}

tt_status tt_tally_counts(tt_tally *tally, tt_counts *counts, tt_error *error)
{
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_tally_wait(tally, error));
    *counts = tally->counts;
    return TT_OK;
}

void tt_tally_add_counts(tt_tally *tally, const tt_counts *counts)
{
    tt_counts *own = &tally->counts;
    own->histories += counts->histories;
    own->batches += counts->batches;
    own->segments += counts->segments;
    own->crossings += counts->crossings;
    own->segments_outside_energy += counts->segments_outside_energy;
    own->segments_without_response += counts->segments_without_response;
    own->length += counts->length;
    own->length_outside_energy += counts->length_outside_energy;
}
