/* Moving the sums of scored bins between tallies. */
#include "core/error.h"
#include "tally/counts.h"
#include "tally/diagnosed.h"
#include "tally/planned.h"
#include "tally/results/estimate.h"
#include "tally/results/places.h"
#include "tally/results/rows.h"

static tt_row_form form_of(const tt_tally *tally, tt_part part, unsigned extras)
{
    return tt_row_form_of(&tally->batches.store, &tally->bins.layout, part, extras);
}

static tt_status check_part(const tt_tally *tally, tt_part part, unsigned extras, tt_error *error)
{
    TT_NEED(tally, error);
    if (part != TT_ENDED_BATCHES && part != TT_OPEN_BATCH) {
        return TT_FAIL(error, TT_BAD_INPUT, "part %d is neither the ended batches nor the open one",
                       (int)part);
    }
    const unsigned possible = (part == TT_ENDED_BATCHES ? TT_EXTRA_WEIGHTED_SQUARES : 0) |
                              (tally->options.exact ? TT_EXTRA_LOSSES : 0) |
                              (tally->details.diagnose ? TT_EXTRA_DIAGNOSIS : 0);
    if (extras & ~possible) {
        return TT_FAIL(error, TT_BAD_INPUT, "this part of this tally cannot have the extras %u",
                       extras);
    }
    return TT_OK;
}

/* Brings all the sums of a part to the host. */
static tt_status fetch_part(tt_tally *tally, tt_part part, tt_error *error)
{
    if (part == TT_OPEN_BATCH) {
        TT_TRY(tt_release_held(tally, error));
    }
    return tt_tally_fetch(tally, error);
}

static tt_status list_bins(tt_tally *tally, tt_part part, int64_t first_bin, int64_t capacity,
                           int64_t *bins, int64_t *count, tt_error *error)
{
    TT_NEED(count, error);
    *count = 0;
    TT_TRY(check_part(tally, part, 0, error));
    if (first_bin < 0 || capacity < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the first bin and the capacity must not be negative");
    }
    if (capacity > 0) {
        TT_NEED(bins, error);
    }
    TT_TRY(fetch_part(tally, part, error));
    if (part == TT_OPEN_BATCH) {
        TT_TRY(tt_require_whole_batch(&tally->batches, error));
    }
    return tt_list_scored(&tally->scored, &tally->batches, &tally->bins.layout, part, first_bin,
                          capacity, bins, count, error);
}

tt_status tt_tally_scored_bins(tt_tally *tally, int64_t first_bin, int64_t capacity, int64_t *bins,
                               int64_t *count, tt_error *error)
{
    return list_bins(tally, TT_ENDED_BATCHES, first_bin, capacity, bins, count, error);
}

int32_t tt_tally_state_width(const tt_tally *tally, tt_part part, unsigned extras)
{
    return check_part(tally, part, extras, NULL) == TT_OK ? form_of(tally, part, extras).words : 0;
}

int32_t tt_tally_state_words(const tt_tally *tally, tt_part part)
{
    return tt_tally_state_width(tally, part, 0);
}

/* The diagnosis is one whole, and goes with the part that all its histories are in. */
static tt_status find_diagnosis(tt_tally *tally, tt_part part, unsigned *extras, tt_error *error)
{
    if (!tally->details.diagnose || (part == TT_OPEN_BATCH && !tally->batches.diagnosis_is_open)) {
        return TT_OK;
    }
    if (part == TT_ENDED_BATCHES) {
        TT_TRY(tt_require_closed_diagnosis(tally, error));
    } else {
        TT_TRY(tt_require_lone_open_batch(tally, "exported", error));
        TT_TRY(tt_finish_history(tally, error));
    }
    *extras |= TT_EXTRA_DIAGNOSIS;
    return TT_OK;
}

tt_status tt_tally_extras(tt_tally *tally, tt_part part, unsigned *extras, tt_error *error)
{
    TT_NEED(extras, error);
    *extras = 0;
    TT_TRY(check_part(tally, part, 0, error));
    TT_TRY(find_diagnosis(tally, part, extras, error));
    TT_TRY(fetch_part(tally, part, error));
    if (part == TT_ENDED_BATCHES) {
        TT_TRY(tt_complete_squares(&tally->batches, error));
        *extras |= tt_is_weighing(&tally->batches.store) ? TT_EXTRA_WEIGHTED_SQUARES : 0;
    }
    tt_range range = TT_IN_RANGE;
    TT_TRY(tt_store_range(&tally->batches.store, &range, error));
    *extras |= range == TT_BITS_DROPPED ? TT_EXTRA_LOSSES : 0;
    return TT_OK;
}

static tt_status export_rows(tt_tally *tally, tt_part part, unsigned extras, int64_t first_bin,
                             int64_t capacity, int64_t *bins, int64_t *words, int64_t *count,
                             tt_error *error)
{
    TT_TRY(list_bins(tally, part, first_bin, capacity, bins, count, error));
    if (capacity > 0) {
        TT_NEED(words, error);
    }
    const tt_row_form form = form_of(tally, part, extras);
    tt_read_rows(&tally->batches.store, &form, *count, bins, words);
    return tt_check_range(&tally->batches, error);
}

tt_status tt_tally_export_state(tt_tally *tally, tt_part part, unsigned extras, int64_t first_bin,
                                int64_t capacity, int64_t *bins, int64_t *words, int64_t *count,
                                tt_error *error)
{
    TT_NEED(count, error);
    *count = 0;
    unsigned own = 0;
    TT_TRY(tt_tally_extras(tally, part, &own, error));
    if (extras != own) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the tally has the extras %u, not %u; ask tt_tally_extras", own, extras);
    }
    return export_rows(tally, part, extras, first_bin, capacity, bins, words, count, error);
}

/* Words without their losses must be right as they stand. */
static tt_status check_losses(tt_tally *tally, tt_part part, int64_t count, const int64_t *bins,
                              tt_error *error)
{
    const tt_layout *layout = &tally->bins.layout;
    tt_estimator estimator;
    TT_TRY(tt_estimator_of(&tally->batches, part == TT_ENDED_BATCHES, &estimator, error));
    const tt_store_view *view = &estimator.view;
    for (int64_t n = 0; n < count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            const int64_t place = tt_place_of_bin(layout, &view->pages, address, column);
            if (part == TT_ENDED_BATCHES
                    ? tt_estimate_at(&estimator, place).underflowed
                    : tt_losses_matter(tt_value_at(&view->sums[TT_OPEN_LOSSES], place),
                                       tt_value_at(&view->sums[TT_OPEN_SUM], place))) {
                return tt_refuse_underflow(error);
            }
        }
    }
    return TT_OK;
}

tt_status tt_tally_export(tt_tally *tally, tt_part part, int64_t first_bin, int64_t capacity,
                          int64_t *bins, int64_t *words, int64_t *count, tt_error *error)
{
    TT_NEED(count, error);
    *count = 0;
    unsigned extras = 0;
    TT_TRY(tt_tally_extras(tally, part, &extras, error));
    TT_TRY(export_rows(tally, part, 0, first_bin, capacity, bins, words, count, error));
    return extras & TT_EXTRA_LOSSES ? check_losses(tally, part, *count, bins, error) : TT_OK;
}

static tt_status begin_import(tt_tally *tally, tt_part part, unsigned extras,
                              const tt_row_form *form, int64_t count, const int64_t *bins,
                              const int64_t *words, tt_error *error)
{
    if (count > 0) {
        TT_NEED(words, error);
    }
    if (count > 0 && tally->details.diagnose && !(extras & TT_EXTRA_DIAGNOSIS)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "these sums come without a diagnosis, which this tally has");
    }
    TT_TRY(tt_check_rows(&tally->batches.store, form, count, bins, words, error));
    TT_TRY(fetch_part(tally, part, error));
    tally->batches.revision++;
    tally->batches.diagnosis_is_open |= part == TT_OPEN_BATCH && (extras & TT_EXTRA_DIAGNOSIS);
    return tt_make_headroom(&tally->batches, 1, error);
}

/* Readies the statistics for the squares of another tally, and says how those are to be weighed. */
static tt_status admit_squares(tt_batches *batches, unsigned extras, tt_batch_size size,
                               tt_row_form *form, tt_error *error)
{
    tt_store *store = &batches->store;
    TT_TRY(tt_size_imported_squares(&batches->sizes, store, &batches->counts, error));
    TT_TRY(tt_open_statistics(batches, error));
    TT_TRY(tt_admit_size(&batches->sizes, store, &batches->counts, size, error));
    if (extras & TT_EXTRA_WEIGHTED_SQUARES) {
        return tt_start_weighing(&batches->sizes, store, error);
    }
    form->weigh_by = tt_is_weighing(store) ? size : (tt_batch_size){0};
    return TT_OK;
}

tt_status tt_tally_import_state(tt_tally *tally, tt_part part, unsigned extras,
                                const tt_counts *counts, int64_t count, const int64_t *bins,
                                const int64_t *words, tt_error *error)
{
    TT_TRY(check_part(tally, part, extras, error));
    tt_batch_size size = {0};
    if (part == TT_ENDED_BATCHES) {
        TT_NEED(counts, error);
        TT_TRY(tt_check_more_histories(&tally->batches, counts->histories, error));
        size = tt_size_of(counts);
        if (size.batches == 0 && count > 0) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "there are sums of ended batches, but none is counted");
        }
    }
    tt_store *store = &tally->batches.store;
    tt_row_form form = form_of(tally, part, extras);
    TT_TRY(begin_import(tally, part, extras, &form, count, bins, words, error));
    if (size.batches > 0) {
        TT_TRY(admit_squares(&tally->batches, extras, size, &form, error));
    }
    if (count > 0) {
        TT_TRY(tt_add_rows(store, &form, count, bins, words, error));
    }
    if (extras & TT_EXTRA_LOSSES) {
        const tt_sums totals = tt_store_view_of(store).sums[TT_TOTAL];
        tt_note_range(&totals, TT_BITS_DROPPED);
    }
    return tt_check_range(&tally->batches, error);
}

/* The size of these batches comes later, with their counts, so their squares wait apart from any
 * whose size is known. */
static tt_status admit_unsized_squares(tt_batches *batches, tt_row_form *form, tt_error *error)
{
    tt_sizes *sizes = &batches->sizes;
    if (sizes->imported.batches > 0) {
        TT_TRY(tt_size_imported_squares(sizes, &batches->store, &batches->counts, error));
    }
    for (int n = 0; n < form->field_count && sizes->common.batches > 0; n++) {
        if (form->fields[n].kind == TT_SQUARES) {
            form->fields[n].kind = TT_UNSIZED_SQUARES;
        }
    }
    return tt_open_statistics(batches, error);
}

tt_status tt_tally_import(tt_tally *tally, tt_part part, int64_t count, const int64_t *bins,
                          const int64_t *words, tt_error *error)
{
    TT_TRY(check_part(tally, part, 0, error));
    tt_row_form form = form_of(tally, part, 0);
    TT_TRY(begin_import(tally, part, 0, &form, count, bins, words, error));
    if (part == TT_ENDED_BATCHES) {
        TT_TRY(admit_unsized_squares(&tally->batches, &form, error));
    }
    TT_TRY(tt_add_rows(&tally->batches.store, &form, count, bins, words, error));
    return tt_check_range(&tally->batches, error);
}

tt_status tt_tally_counts(tt_tally *tally, tt_counts *counts, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    TT_NEED(counts, error);
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_tally_wait(tally, error));
    *counts = tally->batches.counts;
    return TT_OK;
}

void tt_tally_add_counts(tt_tally *tally, const tt_counts *counts)
{
    if (tally == NULL || counts == NULL) {
        return;
    }
    const tt_batch_size size = tt_size_of(counts);
    tally->batches.sizes.imported.histories += size.histories;
    tally->batches.sizes.imported.batches += size.batches;
    tt_add_counts(&tally->batches.counts, counts);
}

tt_status tt_tally_filter_counts(tt_tally *tally, tt_filter_counts *counts, tt_error *error)
{
    TT_NEED(counts, error);
    TT_NEED_SIZE(counts, tt_filter_counts, error);
    TT_TRY(tt_tally_counts(tally, &(tt_counts){0}, error));
    *counts = tally->batches.outside;
    counts->size = sizeof *counts;
    return TT_OK;
}

tt_status tt_tally_add_filter_counts(tt_tally *tally, const tt_filter_counts *counts,
                                     tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(counts, error);
    TT_NEED_SIZE(counts, tt_filter_counts, error);
    TT_TRY(tt_require_flushed(tally, error));
    tt_add_filter_counts(&tally->batches.outside, counts);
    return TT_OK;
}
