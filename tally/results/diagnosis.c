/* Reading the diagnosis of the ended batches, and the verdict on it. */
#include "core/error.h"
#include "tally/diagnosed.h"
#include "tally/results/estimate.h"
#include "tally/results/moments.h"
#include "tally/results/places.h"

#include <stdlib.h>

enum { PARALLEL_BINS = 1 << 12 };
/* A top score has been rounded, so a share this near 1 is all of the total. */
#define WHOLE_SHARE_SLACK 0x1p-42

static tt_status fetch_diagnosis(tt_tally *tally, bool with_deviation, tt_estimator *estimator,
                                 tt_error *error)
{
    TT_TRY(tt_require_diagnosed(tally, error));
    TT_TRY(tt_require_closed_diagnosis(tally, error));
    TT_TRY(tt_tally_fetch(tally, error));
    return tt_estimator_of(&tally->batches, with_deviation, estimator, error);
}

/* NULL if nothing has scored. */
static const tt_diagnosis_record *record_at(const tt_estimator *estimator, int64_t place)
{
    const tt_sums *records = &estimator->view.sums[TT_DIAGNOSIS];
    const tt_diagnosis_record *record =
        records->words != NULL && place >= 0 ? tt_record_at(records, place) : NULL;
    return record != NULL && record->top != 0 ? record : NULL;
}

static double share_of(double top, double total)
{
    const double share = top / total;
    return !isfinite(share) ? 0 : fabs(share - 1) < WHOLE_SHARE_SLACK ? 1 : share;
}

static tt_diagnosis diagnosis_at(const tt_estimator *estimator, int64_t place)
{
    const tt_diagnosis_record *record = record_at(estimator, place);
    if (record == NULL) {
        return (tt_diagnosis){.top_history = -1};
    }
    const tt_sums *sums = estimator->view.sums;
    return (tt_diagnosis){
        .vov = tt_spread_at(sums, place, estimator->counts.histories).vov,
        .top_share = share_of(tt_score_of_key(record->top), tt_value_at(&sums[TT_TOTAL], place)),
        .top_history = (int64_t)~record->history};
}

tt_status tt_tally_read_diagnosis(tt_tally *tally, const tt_box *box, int32_t group, int32_t column,
                                  tt_diagnosis *diagnoses, tt_error *error)
{
    TT_NEED(tally, error);
    const tt_layout *layout = &tally->bins.layout;
    const tt_box voxels = tt_box_or_whole(layout, box);
    TT_TRY(tt_check_box(layout, &voxels, group, column, error));
    const int64_t rows = voxels.count[1] * voxels.count[2];
    if (rows * voxels.count[0] > 0) {
        TT_NEED(diagnoses, error);
    }
    tt_estimator estimator;
    TT_TRY(fetch_diagnosis(tally, false, &estimator, error));
#pragma omp parallel for if (rows * voxels.count[0] >= PARALLEL_BINS)
    for (int64_t row = 0; row < rows; row++) {
        const int64_t row_address = tt_address_of_box_row(layout, &voxels, group, row);
        for (int64_t i = 0; i < voxels.count[0]; i++) {
            const int64_t address = row_address + layout->offset[0][voxels.first[0] + i];
            diagnoses[row * voxels.count[0] + i] = diagnosis_at(
                &estimator, tt_place_of_bin(layout, &estimator.view.pages, address, column));
        }
    }
    return tt_check_range(&tally->batches, error);
}

tt_status tt_tally_diagnose_bins(tt_tally *tally, int64_t count, const int64_t *bins,
                                 tt_diagnosis *diagnoses, tt_error *error)
{
    TT_NEED(tally, error);
    if (count > 0) {
        TT_NEED(diagnoses, error);
    }
    const tt_layout *layout = &tally->bins.layout;
    TT_TRY(tt_check_bins(layout, count, bins, error));
    tt_estimator estimator;
    TT_TRY(fetch_diagnosis(tally, false, &estimator, error));
#pragma omp parallel for if (count >= PARALLEL_BINS)
    for (int64_t n = 0; n < count; n++) {
        const int64_t address = tt_bin_address(layout, bins[n]);
        for (int column = 0; column < layout->columns; column++) {
            diagnoses[n * layout->columns + column] = diagnosis_at(
                &estimator, tt_place_of_bin(layout, &estimator.view.pages, address, column));
        }
    }
    return tt_check_range(&tally->batches, error);
}

/* A hash table of the top histories of failing bins, at most half full. */
typedef struct lineup {
    struct suspect {
        tt_suspect facts; /* no `bins`: a free slot. Its `bin` is a place, until the end */
        double most;      /* its score there */
    } * slots;
    int64_t capacity, count;
} lineup;

static struct suspect *slot_of(const lineup *all, int64_t history)
{
    uint64_t slot = (uint64_t)history * UINT64_C(0x9E3779B97F4A7C15) >> 24;
    for (;; slot++) {
        struct suspect *at = &all->slots[slot & (uint64_t)(all->capacity - 1)];
        if (at->facts.bins == 0 || at->facts.history == history) {
            return at;
        }
    }
}

static tt_status grow(lineup *all, tt_error *error)
{
    lineup grown = {.capacity = tt_max(2 * all->capacity, 2), .count = all->count};
    grown.slots = calloc((size_t)grown.capacity, sizeof *grown.slots);
    if (grown.slots == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int64_t n = 0; n < all->capacity; n++) {
        if (all->slots[n].facts.bins > 0) {
            *slot_of(&grown, all->slots[n].facts.history) = all->slots[n];
        }
    }
    free(all->slots);
    *all = grown;
    return TT_OK;
}

static tt_status accuse(lineup *all, const tt_diagnosis_record *record, int64_t place,
                        tt_error *error)
{
    TT_TRY(2 * all->count < all->capacity ? TT_OK : grow(all, error));
    const int64_t history = (int64_t)~record->history;
    struct suspect *suspect = slot_of(all, history);
    const double score = fabs(tt_score_of_key(record->top));
    all->count += suspect->facts.bins == 0;
    if (suspect->facts.bins++ == 0 || score > suspect->most) {
        suspect->facts.bin = place;
        suspect->most = score;
    }
    suspect->facts.history = history;
    suspect->facts.score += score;
    return TT_OK;
}

static bool is_worse(const tt_suspect *a, const tt_suspect *b)
{
    return a->score != b->score ? a->score > b->score : a->history < b->history;
}

static void keep_if_among_worst(tt_verdict *verdict, const tt_suspect *suspect)
{
    int64_t rank = verdict->suspect_count;
    for (; rank > 0 && is_worse(suspect, &verdict->suspects[rank - 1]); rank--) {
        if (rank < TT_MAX_SUSPECTS) {
            verdict->suspects[rank] = verdict->suspects[rank - 1];
        }
    }
    if (rank < TT_MAX_SUSPECTS) {
        verdict->suspects[rank] = *suspect;
        verdict->suspect_count = tt_min(verdict->suspect_count + 1, TT_MAX_SUSPECTS);
    }
}

static tt_status find_suspects(const tt_estimator *estimator, const tt_layout *layout,
                               int64_t places, const bool *fails, tt_verdict *verdict,
                               tt_error *error)
{
    lineup all = {0};
    tt_status status = TT_OK;
    for (int64_t place = 0; place < places && status == TT_OK; place++) {
        if (fails[place]) {
            status = accuse(&all, tt_record_at(&estimator->view.sums[TT_DIAGNOSIS], place), place,
                            error);
        }
    }
    for (int64_t n = 0; n < all.capacity; n++) {
        if (all.slots[n].facts.bins > 0) {
            keep_if_among_worst(verdict, &all.slots[n].facts);
        }
    }
    free(all.slots);
    for (int64_t n = 0; n < verdict->suspect_count; n++) {
        tt_suspect *suspect = &verdict->suspects[n];
        suspect->top_share = diagnosis_at(estimator, suspect->bin).top_share;
        suspect->bin = tt_bin_at(layout, tt_address_at(&estimator->view.pages, suspect->bin));
    }
    return status;
}

static void test_places(const tt_estimator *estimator, const tt_layout *layout, int32_t column,
                        int64_t places, bool *fails, tt_verdict *verdict)
{
    int64_t scored = 0;
    int64_t high_errors = 0;
    int64_t high_vovs = 0;
    int64_t failing = 0;
#pragma omp parallel for reduction(+ : scored, high_errors, high_vovs, failing) if (places >= PARALLEL_BINS)
    for (int64_t place = 0; place < places; place++) {
        const int64_t address = tt_address_at(&estimator->view.pages, place);
        if (record_at(estimator, place) == NULL ||
            (layout->columns > 1 && address / layout->column_stride % layout->columns != column)) {
            continue;
        }
        const tt_spread spread =
            tt_spread_at(estimator->view.sums, place, estimator->counts.histories);
        const tt_estimate bin = tt_estimate_at(estimator, place);
        const bool high_error = estimator->with_deviation
                                    ? bin.deviation > TT_FAILING_LEVEL * fabs(bin.mean)
                                    : spread.relative_error > TT_FAILING_LEVEL;
        fails[place] = high_error || spread.vov > TT_FAILING_LEVEL;
        scored++;
        high_errors += high_error;
        high_vovs += spread.vov > TT_FAILING_LEVEL;
        failing += fails[place];
    }
    *verdict = (tt_verdict){.size = sizeof *verdict,
                            .scored_bins = scored,
                            .high_error_bins = high_errors,
                            .high_vov_bins = high_vovs,
                            .failing_bins = failing};
}

tt_status tt_tally_verdict(tt_tally *tally, int32_t column, tt_verdict *verdict, tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(verdict, error);
    TT_NEED_SIZE(verdict, tt_verdict, error);
    const tt_layout *layout = &tally->bins.layout;
    TT_TRY(tt_check_box(layout, &(tt_box){0}, 0, column, error));
    tt_estimator estimator;
    TT_TRY(fetch_diagnosis(tally, true, &estimator, error));
    const int64_t places = tally->batches.store.frames * TT_PAGE_WORDS;
    bool *fails = calloc((size_t)places + 1, sizeof *fails);
    if (fails == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    test_places(&estimator, layout, column, places, fails, verdict);
    const tt_status status = find_suspects(&estimator, layout, places, fails, verdict, error);
    free(fails);
    return status == TT_OK ? tt_check_range(&tally->batches, error) : status;
}
