/* Making, resetting and freeing a tally. */
#include "tally/tally.h"

#include "core/device.h"
#include "core/error.h"
#include "tally/delivery/inbox.h"
#include "tally/options.h"

#include <stdlib.h>

static tt_memory home_of(const tt_tally *tally)
{
    return tally->choice.fixed != NULL && tally->choice.fixed->on_gpu ? TT_DEVICE : TT_HOST;
}

static tt_status lay_out(tt_tally *tally, tt_error *error)
{
    const tt_tally_options *options = &tally->options;
    TT_TRY(tt_bins_create(&tally->bins, options, &tally->details, tally->tuning, error));
    tally->batches.store = (tt_store){.pages = tally->bins.layout.words / TT_PAGE_WORDS,
                                      .exact = options->exact,
                                      .diagnosed = tally->details.diagnose,
                                      .stream = options->stream};
    return TT_OK;
}

static tt_status build(tt_tally *tally, const tt_tally_options *given,
                       const tt_tally_details *details, tt_error *error)
{
    TT_TRY(tt_options_copy(&tally->options, given, error));
    TT_TRY(tt_details_copy(&tally->details, details, &tally->options, error));
    const tt_tally_options *options = &tally->options;
    tally->intake = tt_intake_for(options, &tally->details);
    tally->workspaces = (tt_workspaces){.stream = options->stream, .bad_label = -1};
    tally->batches = (tt_batches){.snapshot.memory = TT_DEVICE, .profile = &tally->profile};
    tt_histories_clear(&tally->histories);
    TT_TRY(lay_out(tally, error));
    tally->workspaces.sifted = tt_sifts(&tally->bins.sieve);
    if (strcmp(options->kernel, "auto") != 0) {
        TT_TRY(
            tt_kernel_require(options->kernel, tally->bins.grid.kind, &tally->choice.fixed, error));
    }
    const bool sparse = tt_starts_sparse(options->storage, &tally->batches.store, home_of(tally));
    if (!sparse && tally->choice.fixed != NULL && tally->choice.fixed->prefers_rows) {
        tt_bins_free(&tally->bins);
        tally->tuning.disabled |= TT_BRICKS;
        TT_TRY(lay_out(tally, error));
    }
    tally->profile = (tt_profile){.enabled = options->profile, .stream = options->stream};
    return tt_store_open(&tally->batches.store, home_of(tally), sparse, error);
}

static tt_status create(const tt_tally_options *options, const tt_tally_details *details,
                        tt_tuning tuning, tt_tally **tally, tt_error *error)
{
    TT_NEED(tally, error);
    *tally = calloc(1, sizeof **tally);
    if (*tally == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    (*tally)->tuning = tuning;
    const tt_status status = build(*tally, options, details, error);
    if (status != TT_OK) {
        tt_tally_destroy(*tally);
        *tally = NULL;
    }
    return status;
}

tt_status tt_tally_create_tuned(const tt_tally_options *options, tt_tuning tuning, tt_tally **tally,
                                tt_error *error)
{
    return create(options, NULL, tuning, tally, error);
}

tt_status tt_tally_create_with(const tt_tally_options *options, const tt_tally_details *details,
                               tt_tally **tally, tt_error *error)
{
    return create(options, details, (tt_tuning){0}, tally, error);
}

tt_status tt_tally_create(const tt_tally_options *options, tt_tally **tally, tt_error *error)
{
    return tt_tally_create_with(options, NULL, tally, error);
}

void tt_tally_destroy(tt_tally *tally)
{
    if (tally == NULL) {
        return;
    }
    tt_workspaces_free(&tally->workspaces);
    tt_intake_free(&tally->intake);
    tt_block_free(&tally->scored.bins);
    tt_array_buffer_free(&tally->plan.held);
    tt_histories_free(&tally->histories);
    tt_batches_free(&tally->batches);
    tt_bins_free(&tally->bins);
    tt_options_free(&tally->options);
    tt_details_free(&tally->details);
    free(tally);
}

const tt_tally_options *tt_tally_describe(const tt_tally *tally)
{
    return tally != NULL ? &tally->options : NULL;
}

const tt_tally_details *tt_tally_describe_details(const tt_tally *tally)
{
    return tally != NULL ? &tally->details : NULL;
}

tt_status tt_tally_set_source_rate(tt_tally *tally, double rate, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_check_source_rate(rate, error));
    tally->details.source_rate = rate;
    return TT_OK;
}

tt_status tt_tally_reset(tt_tally *tally, tt_error *error)
{
    TT_NEED(tally, error);
    TT_TRY(tt_require_flushed(tally, error));
    if (tally->intake.inbox.state.data != NULL) {
        TT_TRY(tt_inbox_seal(&tally->intake.inbox, tally->options.stream, error));
        tally->workspaces.device.unreported = true;
    }
    TT_TRY(tt_collect_reports(&tally->workspaces, &tally->batches.counts, &tally->batches.outside,
                              error));
    tt_workspaces_forget(&tally->workspaces);
    tally->intake.gather.held.count = 0;
    tally->choice.seconds_forgone = 0;
    tally->plan.map = (tt_batch_map){0};
    tally->plan.held.count = 0;
    tt_histories_clear(&tally->histories);
    tally->profile.count = 0;
    TT_TRY(tt_batches_clear(&tally->batches, error));
    TT_TRY(tt_store_move(&tally->batches.store, home_of(tally), error));
    const bool used_device = tt_workspace_is_ready(&tally->workspaces.device);
    return used_device ? tt_device_wait(tally->options.stream, error) : TT_OK;
}

int tt_tally_phases(const tt_tally *tally, const tt_phase **phases)
{
    if (phases != NULL) {
        *phases = tally != NULL ? tally->profile.phases : NULL;
    }
    return tally != NULL ? tally->profile.count : 0;
}
