/* Making, resetting and freeing a tally. */
#include "tally/tally.h"

#include "core/device.h"
#include "core/error.h"

#include <stdlib.h>

static tt_memory home_of(const tt_tally *tally)
{
    return tally->fixed_kernel != NULL && tally->fixed_kernel->on_gpu ? TT_DEVICE : TT_HOST;
}

static tt_status lay_out(tt_tally *tally, tt_error *error)
{
    const tt_tally_options *options = &tally->options;
    tt_layout *layout = &tally->host.job.layout;
    TT_TRY(tt_layout_create(layout, options->mesh, (int32_t)tt_max(options->groups, 1),
                            1 + options->response_count, tally->tuning, error));
    tally->store = (tt_store){
        .pages = layout->words / TT_PAGE_WORDS, .exact = options->exact, .stream = options->stream};
    return TT_OK;
}

static tt_status build(tt_tally *tally, const tt_tally_options *given, tt_error *error)
{
    TT_TRY(tt_options_copy(&tally->options, given, error));
    const tt_tally_options *options = &tally->options;
    tt_job *job = &tally->host.job;
    job->grid = tt_mesh_grid(options->mesh, options->edge_rule);
    TT_TRY(tt_spectrum_create(&job->spectrum, options, error));
    if (strcmp(options->kernel, "auto") != 0) {
        TT_TRY(tt_kernel_require(options->kernel, job->grid.kind, &tally->fixed_kernel, error));
    }
    TT_TRY(lay_out(tally, error));
    const bool sparse = tt_starts_sparse(tally, home_of(tally));
    if (!sparse && tally->fixed_kernel != NULL && tally->fixed_kernel->prefers_rows) {
        tt_layout_free(&job->layout);
        tally->tuning.disabled |= TT_BRICKS;
        TT_TRY(lay_out(tally, error));
    }
    tally->profile = (tt_profile){.enabled = options->profile, .stream = options->stream};
    return tt_store_open(&tally->store, home_of(tally), sparse, error);
}

tt_status tt_tally_create_tuned(const tt_tally_options *options, tt_tuning tuning, tt_tally **tally,
                                tt_error *error)
{
    *tally = calloc(1, sizeof **tally);
    if (*tally == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    (*tally)->tuning = tuning;
    (*tally)->bad_label = -1;
    (*tally)->snapshot.memory = TT_DEVICE;
    const tt_status status = build(*tally, options, error);
    if (status != TT_OK) {
        tt_tally_destroy(*tally);
        *tally = NULL;
    }
    return status;
}

tt_status tt_tally_create(const tt_tally_options *options, tt_tally **tally, tt_error *error)
{
    return tt_tally_create_tuned(options, (tt_tuning){0}, tally, error);
}

void tt_tally_destroy(tt_tally *tally)
{
    if (tally == NULL) {
        return;
    }
    if (tally->device.unreported) {
        tt_device_wait(tally->options.stream, NULL);
    }
    tt_upload_destroy(tally->upload);
    tt_block_free(&tally->snapshot);
    tt_block_free(&tally->scored.bins);
    tt_buffer_free(&tally->plan.held);
    tt_store_free(&tally->store);
    tt_store_free(&tally->slots);
    tt_side_free(&tally->device);
    tt_side_free(&tally->host);
    tt_layout_free(&tally->host.job.layout);
    tt_spectrum_free(&tally->host.job.spectrum);
    tt_options_free(&tally->options);
    free(tally);
}

const tt_tally_options *tt_tally_describe(const tt_tally *tally)
{
    return &tally->options;
}

tt_status tt_tally_reset(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_collect_reports(tally, error));
    tally->counts = (tt_counts){0};
    tally->bad_label = -1;
    tally->device_calls = 0;
    tally->batch_lost = false;
    tally->unsquared_histories = 0;
    tally->segments_since_carry = 0;
    tally->seconds_forgone = 0;
    tally->plan.map = (tt_batch_map){0};
    tally->plan.held.count = 0;
    tally->scored.valid = false;
    tally->profile.count = 0;
    TT_TRY(tt_store_clear(&tally->store, error));
    TT_TRY(tt_store_move(&tally->store, home_of(tally), error));
    const bool used_device = tally->device.reports.data != NULL;
    return used_device ? tt_device_wait(tally->options.stream, error) : TT_OK;
}

int tt_tally_phases(const tt_tally *tally, const tt_phase **phases)
{
    *phases = tally->profile.phases;
    return tally->profile.count;
}
