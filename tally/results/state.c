/* Moving the sums of scored bins between tallies. */
#include "core/error.h"
#include "tally/counts.h"
#include "tally/planned.h"
#include "tally/results/places.h"

#include <inttypes.h>

/* The sums that make up a part. */
typedef struct kinds {
    int first, end;
} kinds;

static kinds kinds_of(tt_part part)
{
    return part == TT_OPEN_BATCH ? (kinds){TT_OPEN_SUM, TT_TOTAL} : (kinds){TT_TOTAL, TT_SUM_KINDS};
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
        TT_TRY(tt_require_whole_batch(&tally->batches, error));
    }
    TT_TRY(tt_tally_fetch(tally, error));
    return tt_list_scored(&tally->scored, &tally->batches, &tally->bins.layout, part, first_bin,
                          capacity, bins, count, error);
}

tt_status tt_tally_scored_bins(tt_tally *tally, int64_t first_bin, int64_t capacity, int64_t *bins,
                               int64_t *count, tt_error *error)
{
    return list_bins(tally, TT_ENDED_BATCHES, first_bin, capacity, bins, count, error);
}

int32_t tt_tally_state_words(const tt_tally *tally, tt_part part)
{
    const tt_store_view view = tt_store_view_of(&tally->batches.store);
    int32_t words = 0;
    for (int kind = kinds_of(part).first; kind < kinds_of(part).end; kind++) {
        words += view.sums[kind].planes;
    }
    return words * tally->bins.layout.columns;
}

tt_status tt_tally_export(tt_tally *tally, tt_part part, int64_t first_bin, int64_t capacity,
                          int64_t *bins, int64_t *words, int64_t *count, tt_error *error)
{
    TT_TRY(list_bins(tally, part, first_bin, capacity, bins, count, error));
    TT_TRY(part == TT_ENDED_BATCHES ? tt_complete_squares(&tally->batches, error) : TT_OK);
    const tt_layout *layout = &tally->bins.layout;
    const tt_store_view view = tt_store_view_of(&tally->batches.store);
    for (int64_t n = 0; n < *count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            const int64_t place = tt_place_of_bin(layout, &view.pages, address, column);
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
    return tt_check_range(&tally->batches, error);
}

static tt_status claim_frames(tt_tally *tally, int64_t count, const int64_t *bins, tt_error *error)
{
    const tt_layout *layout = &tally->bins.layout;
    for (bool repeat = tally->batches.store.pool.sparse; repeat;) {
        const tt_pages pages = tt_store_view_of(&tally->batches.store).pages;
        for (int64_t n = 0; n < count; n++) {
            const int64_t address = tt_bin_address(layout, bins[n]);
            for (int column = 0; column < layout->columns; column++) {
                tt_place_of(&pages, address + column * layout->column_stride, true);
            }
        }
        TT_TRY(tt_store_settle(&tally->batches.store, &repeat, error));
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
           (!tt_accumulator_of(kind).of_squares || tt_value_of_state(sums, state) >= 0);
}

static tt_status check_words(const tt_tally *tally, tt_part part, int64_t count,
                             const int64_t *bins, const int64_t *words, tt_error *error)
{
    const tt_store_view view = tt_store_view_of(&tally->batches.store);
    const int columns = tally->bins.layout.columns;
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

tt_status tt_tally_import(tt_tally *tally, tt_part part, int64_t count, const int64_t *bins,
                          const int64_t *words, tt_error *error)
{
    TT_TRY(tt_check_bins(&tally->bins.layout, count, bins, error));
    TT_TRY(check_words(tally, part, count, bins, words, error));
    if (part == TT_OPEN_BATCH) {
        TT_TRY(tt_release_held(tally, error));
    }
    TT_TRY(tt_tally_fetch(tally, error));
    TT_TRY(tt_make_headroom(&tally->batches, 1, error));
    TT_TRY(claim_frames(tally, count, bins, error));
    TT_TRY(part == TT_OPEN_BATCH ? tt_store_prepare(&tally->batches.store, TT_OPEN_SUM, error)
                                 : tt_prepare_statistics(&tally->batches, error));
    tally->batches.revision++;
    const tt_layout *layout = &tally->bins.layout;
    const tt_store_view view = tt_store_view_of(&tally->batches.store);
    for (int64_t n = 0; n < count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            const int64_t place = tt_place_of_bin(layout, &view.pages, address, column);
            for (int kind = kinds_of(part).first; kind < kinds_of(part).end; kind++) {
                tt_merge_state(&view.sums[kind], kind, place, words);
                words += view.sums[kind].planes;
            }
        }
    }
    return tt_check_range(&tally->batches, error);
}

tt_status tt_tally_counts(tt_tally *tally, tt_counts *counts, tt_error *error)
{
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_tally_wait(tally, error));
    *counts = tally->batches.counts;
    return TT_OK;
}

void tt_tally_add_counts(tt_tally *tally, const tt_counts *counts)
{
    tt_add_counts(&tally->batches.counts, counts);
}
