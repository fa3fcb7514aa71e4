#include "tally/diagnosed.h"

#include "core/error.h"
#include "tally/copies.h"
#include "tally/deliver.h"
#include "tally/source/runs.h"

#include <inttypes.h>

tt_status tt_require_diagnosed(const tt_tally *tally, tt_error *error)
{
    return tally->details.diagnose
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "the tally has no diagnosis; set `diagnose` when it is made");
}

tt_status tt_require_closed_diagnosis(const tt_tally *tally, tt_error *error)
{
    return !tally->batches.diagnosis_is_open
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "the diagnosis holds histories of the open batch; end that batch first");
}

tt_status tt_require_lone_open_batch(const tt_tally *tally, const char *deed, tt_error *error)
{
    const tt_batches *batches = &tally->batches;
    if (batches->diagnosis_is_open &&
        (batches->counts.batches > 0 || batches->store.pool.written[TT_TOTAL])) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the open batch cannot be %s, as the diagnosis has mixed its histories with "
                       "those of ended batches; end it, or reset the tally",
                       deed);
    }
    return TT_OK;
}

tt_status tt_tally_number_histories(tt_tally *tally, int64_t history, int64_t number,
                                    tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_diagnosed(tally, error));
    if (tt_min(history, number) < 0 || tt_max(history, number) >= TT_MAX_HISTORIES) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "history %" PRId64 " and its number, %" PRId64 ", must be 0 to 2^53 - 1",
                       history, number);
    }
    return tt_renumber(&tally->histories, (tt_renumbering){history, number}, error);
}

/* A batch for each history, with `first` in copy 0. */
static tt_batch_map map_from(int64_t first, int64_t end)
{
    return (tt_batch_map){.histories = end, .batches = end, .first_batch = first};
}

static tt_run_finder finder_of(tt_tally *tally)
{
    return (tt_run_finder){&tally->intake.run_answer, tally->options.stream, true};
}

tt_status tt_check_histories(tt_tally *tally, const tt_arrays *segments, int64_t first, int64_t end,
                             tt_error *error)
{
    const tt_batch_map map = map_from(tt_max(first, tally->histories.next), end);
    return tt_check_runs(finder_of(tally), &map, segments, error);
}

/* Folds `count` copies of a history each, also as the batches of `map` unless that is NULL. */
static tt_status fold_histories(tt_tally *tally, const tt_feed *feed, int64_t first, int64_t count,
                                const tt_batch_map *map, tt_error *error)
{
    const tt_store *store = &tally->batches.store;
    tt_history_numbers numbers = {.first = feed->first_history};
    if (feed->walk == NULL) {
        TT_TRY(tt_numbers_for_pass(&tally->histories, first, count, store->pool.memory,
                                   store->stream, &numbers, error));
    }
    return tt_fold_copies(&tally->batches, map, &numbers, error);
}

bool tt_diagnoses_small_batches(const tt_tally *tally)
{
    const tt_batch_map *map = &tally->plan.map;
    return tally->details.diagnose && map->batches == map->histories &&
           !tally->batches.diagnosis_is_open;
}

tt_status tt_fold_with_diagnosis(tt_tally *tally, const tt_feed *feed, int64_t count,
                                 tt_error *error)
{
    const tt_batch_map *map = &tally->plan.map;
    const tt_status status = fold_histories(tally, feed, map->first_batch, count, map, error);
    tally->batches.diagnosis_is_open = status != TT_OK;
    return status;
}

/* Scores whole histories a second time: `count` of them, from a walk's first or from `first`. */
static tt_status score_again(tt_tally *tally, const tt_feed *feed, int64_t first, int64_t count,
                             tt_error *error)
{
    tt_batches *batches = &tally->batches;
    tt_batch_map map = map_from(first, TT_MAX_HISTORIES);
    map.first_history = feed->first_history;
    tt_small_pass pass = {.copies = count, .segments = tt_feed_segments(&tally->intake, feed)};
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_require_whole_batch(batches, error));
    TT_TRY(tt_choose(tally, feed, &kernel, error));
    TT_TRY(tt_finish_deliveries(tally, error));
    const tt_counts counts = batches->counts;
    const tt_filter_counts outside = batches->outside;
    const tt_status status = tt_score_copies(tally, kernel, feed, &map, &pass, error);
    batches->counts = counts;
    batches->outside = outside;
    TT_TRY(status);
    TT_TRY(fold_histories(tally, feed, first, count, NULL, error));
    tally->histories.pass_segments =
        tt_next_pass_segments(batches, tally->histories.pass_segments, pass.segments);
    return tt_check_range(batches, error);
}

tt_status tt_finish_history(tt_tally *tally, tt_error *error)
{
    tt_histories *histories = &tally->histories;
    if (histories->held.count == 0) {
        return TT_OK;
    }
    const tt_arrays held = tt_arrays_in(&histories->held);
    histories->held.count = 0;
    tt_small_batches *small = &tally->batches.small;
    const tt_small_batches before = *small;
    const tt_status status =
        score_again(tally, &(tt_feed){.segments = &held}, histories->next++, 1, error);
    /* One history is a poor guide to the next pass. */
    small->scores_per_segment = before.scores_per_segment;
    small->uneven = before.uneven;
    return tt_lose_batch_on(status, &tally->batches);
}

static tt_status hold(tt_array_buffer *held, const tt_arrays *segments, tt_error *error)
{
    const unsigned fields = tt_optional_arrays(segments);
    if (held->count == 0) {
        tt_array_buffer_set_fields(held, fields);
    } else if (held->fields != fields) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "a history that goes on over several calls must have weights in all or none");
    }
    return tt_array_buffer_append(held, segments, error);
}

/* Takes a pass of whole histories from `first`, or else a part of one, and moves past them. */
static tt_status diagnose_run(tt_tally *tally, const tt_arrays *segments, bool complete,
                              int64_t *first, tt_error *error)
{
    tt_histories *histories = &tally->histories;
    const tt_run_query query = {map_from(0, TT_MAX_HISTORIES), *segments, *first,
                                (int64_t)histories->pass_segments, tt_most_copies(&tally->batches)};
    tt_run run;
    TT_TRY(tt_find_run(finder_of(tally), &query, &run, error));
    if (run.batch != histories->next) {
        TT_TRY(tt_finish_history(tally, error));
    }
    const bool leaves_last_history = run.end < segments->count &&
                                     *first + query.pass_segments >= segments->count &&
                                     run.batch_after_pass - run.batch < query.pass_batches;
    if (complete && leaves_last_history) {
        run.batch_after_pass++;
        run.pass_end = segments->count;
    }
    const bool whole = histories->held.count == 0 && run.end < segments->count;
    const tt_arrays slice =
        tt_arrays_slice(segments, *first, (whole ? run.pass_end : run.end) - *first);
    *first += slice.count;
    histories->next = whole ? run.batch_after_pass : run.batch;
    return whole ? score_again(tally, &(tt_feed){.segments = &slice}, run.batch,
                               run.batch_after_pass - run.batch, error)
                 : hold(&histories->held, &slice, error);
}

tt_status tt_diagnose_segments(tt_tally *tally, const tt_arrays *segments, bool complete,
                               tt_error *error)
{
    for (int64_t first = 0; tally->details.diagnose && first < segments->count;) {
        tally->batches.diagnosis_is_open = true;
        TT_TRY(tt_lose_batch_on(diagnose_run(tally, segments, complete, &first, error),
                                &tally->batches));
    }
    return complete ? tt_finish_history(tally, error) : TT_OK;
}

tt_status tt_diagnose_walk(tt_tally *tally, const tt_feed *feed, tt_error *error)
{
    TT_TRY(tt_finish_history(tally, error));
    for (int64_t done = 0; tally->details.diagnose && done < feed->count;) {
        const double fitting =
            tally->histories.pass_segments / tt_segments_per_history(&tally->intake, feed->walk);
        const int64_t most = tt_min(feed->count - done, tt_most_copies(&tally->batches));
        const tt_feed step = {.walk = feed->walk,
                              .first_history = feed->first_history + done,
                              .count = tt_min(tt_max((int64_t)fitting, 1), most)};
        tally->batches.diagnosis_is_open = true;
        TT_TRY(tt_lose_batch_on(score_again(tally, &step, 0, step.count, error), &tally->batches));
        done += step.count;
    }
    return TT_OK;
}

void tt_close_diagnosis(tt_tally *tally)
{
    TT_ASSERT(tally->histories.held.count == 0);
    tally->histories.next = 0;
    tally->batches.diagnosis_is_open = false;
}

tt_status tt_discard_diagnosis(tt_tally *tally, tt_error *error)
{
    if (!tally->batches.diagnosis_is_open) {
        return TT_OK;
    }
    TT_TRY(tt_require_lone_open_batch(tally, "discarded", error));
    for (int kind = TT_DIAGNOSIS; kind < TT_SUM_KINDS; kind++) {
        TT_TRY(tt_store_erase(&tally->batches.store, kind, error));
    }
    tally->histories.held.count = 0;
    tt_close_diagnosis(tally);
    return TT_OK;
}
