#include "bench/tallies/times.h"

#include "core/error.h"

#include <stdlib.h>

#define SPEED 1.383e9 /* cm/s */

static tt_status time_flights(flight_times *times, const tt_segments *all, tt_error *error)
{
    TT_TRY(tt_block_reserve(&times->host, 2 * all->count * sizeof(double), NULL, error));
    times->count = all->count;
    double *start = times->host.data;
    double *end = start + all->count;
    for (int64_t n = 0; n < all->count; n++) {
        start[n] = n > 0 && all->history[n] == all->history[n - 1] ? end[n - 1] : 0;
        end[n] = start[n] + all->length[n] / SPEED;
    }
    return TT_OK;
}

tt_status add_times(flight_times *times, const tt_segments *all, tt_extended_segments *segments,
                    tt_error *error)
{
    if (times->host.data == NULL) {
        TT_TRY(time_flights(times, all, error));
    }
    const bool on_device = segments->segments.memory == TT_DEVICE;
    if (on_device && times->device.data == NULL) {
        const size_t bytes = 2 * times->count * sizeof(double);
        times->device.memory = TT_DEVICE;
        TT_TRY(tt_block_reserve(&times->device, bytes, NULL, error));
        TT_TRY(tt_memory_copy(TT_DEVICE, times->device.data, TT_HOST, times->host.data, bytes, NULL,
                              error));
    }
    segments->time = on_device ? times->device.data : times->host.data;
    segments->time_end = segments->time + times->count;
    return TT_OK;
}

void flight_times_free(flight_times *times)
{
    tt_block_free(&times->host);
    tt_block_free(&times->device);
}

static tt_status compute_bin(const reference *expected, const tt_tally_options *options,
                             const double *edges, const tt_extended_segments *segments,
                             double *sums, tt_error *error)
{
    const tt_tally_details one_bin = {.size = sizeof one_bin, .time_bins = 1, .time_edges = edges};
    tt_tally *tally = NULL;
    TT_TRY(tt_tally_create_with(options, &one_bin, &tally, error));
    tt_status status = tt_tally_score_extended(tally, segments, error);
    status = status == TT_OK ? tt_tally_end_batch(tally, 1, error) : status;
    status =
        status == TT_OK ? tt_tally_read(tally, &expected->window, 0, 0, sums, NULL, error) : status;
    tt_tally_destroy(tally);
    return status;
}

tt_status reference_compute_in_time(reference *expected, const tt_tally_options *scoring,
                                    const tt_tally_details *details,
                                    const tt_extended_segments *segments, tt_error *error)
{
    const tt_axis *axis = tt_mesh_describe(scoring->mesh)->axis;
    *expected = (reference){.window.count = {axis[0].count, axis[1].count, axis[2].count},
                            .groups = details->time_bins,
                            .columns = 1};
    const int64_t voxels = window_voxels(&expected->window);
    tt_tally_options options = *scoring;
    options.kernel = "sequential";
    TT_TRY(reference_find_floors(expected, scoring->mesh, &segments->segments, error));
    expected->sums = calloc(details->time_bins * voxels, sizeof(double));
    if (expected->sums == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    tt_status status = TT_OK;
#pragma omp parallel for schedule(dynamic)
    for (int32_t bin = 0; bin < details->time_bins; bin++) {
        tt_error own;
        if (compute_bin(expected, &options, details->time_edges + bin, segments,
                        expected->sums + bin * voxels, &own) != TT_OK) {
#pragma omp critical
            status = TT_FAIL(error, own.status, "%s", own.message);
        }
    }
    if (status != TT_OK) {
        reference_free(expected);
    }
    return status;
}
