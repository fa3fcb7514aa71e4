#include "bench/tallies/series.h"

#include "bench/tallies/deviations.h"
#include "bench/tallies/event_order.h"
#include "bench/tallies/meshes.h"
#include "core/error.h"
#include "core/invariant.h"

#include <omp.h>

static void forget_samples(series *runs)
{
    while (runs->sample_count > 0) {
        reference_free(&runs->samples[--runs->sample_count].expected);
    }
}

void series_expect(series *runs, const tally_case *scored)
{
    if (scored->mesh != runs->scored.mesh || scored->groups != runs->scored.groups ||
        scored->time_bins != runs->scored.time_bins || scored->responses > runs->scored.responses) {
        forget_samples(runs);
        runs->scored = *scored;
    }
}

void series_free(series *runs)
{
    forget_samples(runs);
    reference_free(&runs->deviations);
    flight_times_free(&runs->times);
    tt_buffer_free(&runs->host_events);
    tt_buffer_free(&runs->device_events);
    case_mesh_forget();
}

static sample *sample_of(series *runs, int64_t histories)
{
    for (int n = 0; n < runs->sample_count; n++) {
        if (runs->samples[n].histories == histories) {
            return &runs->samples[n];
        }
    }
    const tt_segments all = tt_buffer_segments(&runs->bench->loaded.host);
    TT_ASSERT(runs->sample_count < MOST_SAMPLES);
    runs->samples[runs->sample_count] =
        (sample){.histories = histories, .segments = first_segment_of(&all, histories)};
    return &runs->samples[runs->sample_count++];
}

static tt_segments first_segments(const tt_buffer *buffer, const sample *part)
{
    const tt_segments all = tt_buffer_segments(buffer);
    return tt_segments_slice(&all, 0, part->segments);
}

static tt_status time_segments(series *runs, tt_segments segments, tt_extended_segments *timed,
                               tt_error *error)
{
    const tt_segments all = tt_buffer_segments(&runs->bench->loaded.host);
    *timed = (tt_extended_segments){.size = sizeof *timed, .segments = segments};
    return runs->scored.time_bins > 0 ? add_times(&runs->times, &all, timed, error) : TT_OK;
}

static tt_status find_segments(series *runs, const tt_kernel_info *kernel, const sample *part,
                               case_feed *feed, tt_error *error)
{
    const tracks *loaded = &runs->bench->loaded;
    const bool on_device = kernel->on_gpu;
    const tt_buffer *buffer = on_device ? &loaded->device : &loaded->host;
    if (feed->which->feed == EVENT_CALLS) {
        tt_buffer *events = on_device ? &runs->device_events : &runs->host_events;
        if (events->count != part->segments) {
            const tt_segments in_history_order = first_segments(&loaded->host, part);
            events->memory = on_device ? TT_DEVICE : TT_HOST;
            events->fields = TT_WEIGHT;
            TT_TRY(put_in_event_order(&in_history_order, events, error));
        }
        buffer = events;
    }
    feed->segments = first_segments(buffer, part);
    return time_segments(runs, feed->segments, &feed->timed, error);
}

static tt_status compute_reference(series *runs, sample *part, tt_error *error)
{
    const tt_segments segments = first_segments(&runs->bench->loaded.host, part);
    tt_extended_segments timed;
    TT_TRY(time_segments(runs, segments, &timed, error));
    case_options options;
    TT_TRY(case_options_create(&runs->scored, &options, error));
    const tt_status status =
        runs->scored.time_bins > 0
            ? reference_compute_in_time(&part->expected, &options.tally, &options.details, &timed,
                                        error)
            : reference_compute(&part->expected, &options.tally, &segments, NULL, error);
    tt_mesh_destroy(options.mesh);
    return status;
}

static tt_status check_deviations(series *runs, const case_feed *feed, const sample *part,
                                  tt_agreement *agreement, tt_error *error)
{
    if (runs->deviations.sums == NULL || runs->deviations_case != feed->which ||
        runs->deviations_histories != feed->histories) {
        reference_free(&runs->deviations);
        runs->deviations_case = feed->which;
        runs->deviations_histories = feed->histories;
        case_feed from_host = *feed;
        from_host.segments = first_segments(&runs->bench->loaded.host, part);
        TT_TRY(deviations_compute(&runs->deviations, &part->expected, &from_host, error));
    }
    return deviations_compare(&runs->deviations, feed->tally, agreement, error);
}

/* The tally still holds what the last timed run scored. */
static tt_status check(series *runs, const case_feed *feed, outcome *result,
                       tt_agreement *deviations, tt_error *error)
{
    const bool one_batch = feed_batches(feed) == 0;
    TT_TRY(one_batch ? tt_tally_end_batch(feed->tally, feed->histories, error) : TT_OK);
    tt_counts counts;
    TT_TRY(tt_tally_counts(feed->tally, &counts, error));
    result->crossings = counts.crossings;
    result->crossings_per_s = (double)counts.crossings / result->time.seconds;
    if (result->part->expected.sums == NULL) {
        TT_TRY(compute_reference(runs, result->part, error));
    }
    reference first_columns = result->part->expected;
    first_columns.columns = 1 + feed->which->responses;
    TT_TRY(reference_compare(&first_columns, feed->tally, &result->agreement, error));
    return one_batch ? TT_OK : check_deviations(runs, feed, result->part, deviations, error);
}

static tt_status time_feed(series *runs, const tt_kernel_info *kernel, case_feed *feed,
                           outcome *result, tt_error *error)
{
    TT_TRY(find_segments(runs, kernel, result->part, feed, error));
    TT_TRY(case_create_tally(feed->which, kernel->name, runs->one_thread, &feed->tally, error));
    const int all_threads = omp_get_max_threads();
    omp_set_num_threads(runs->one_thread ? 1 : all_threads);
    const task job = {feed_reset, feed_run, feed,
                      .seconds = runs->one_thread ? feed_scoring_seconds : NULL};
    const tt_status status = task_time(&job, NULL, 3, &result->time, error);
    omp_set_num_threads(all_threads);
    return status;
}

bool series_measure(series *runs, const tally_case *which, const tt_kernel_info *kernel,
                    int64_t histories, outcome *result)
{
    series_expect(runs, which);
    *result = (outcome){.part = sample_of(runs, histories)};
    case_feed feed = {.which = which, .histories = histories};
    tt_agreement deviations = {0};
    tt_error error;
    tt_status status = time_feed(runs, kernel, &feed, result, &error);
    status = status == TT_OK ? check(runs, &feed, result, &deviations, &error) : status;
    tt_tally_destroy(feed.tally);

    const bool only_deviations = result->agreement.disagreeing == 0 && deviations.disagreeing > 0;
    result->agreement = only_deviations ? deviations : result->agreement;
    char what[256];
    snprintf(what, sizeof what, "%s%s on %s (%s)", only_deviations ? "the deviation of " : "",
             kernel->name, runs->bench->loaded.input.name, which->name);
    if (!session_check(runs->bench, what, status, &error)) {
        return false;
    }
    session_judge(runs->bench, what, &result->agreement);
    return true;
}
