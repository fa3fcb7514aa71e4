#include "tally/choose.h"

#include "core/device.h"
#include "core/error.h"
#include "tally/kernels/work.h"
#include "tally/tally.h"

#include <omp.h>

/* Typical costs in seconds. They need only be near enough to place the point where the two
 * processors tie, as little is lost on either side of it. */
#define CPU_CROSSING 7e-9 /* on one thread */
#define CPU_SEGMENT 20e-9
#define CPU_FLIGHT 50e-9
#define CPU_THREAD_EFFICIENCY 0.7
#define GPU_START 0.5
#define GPU_CALL 40e-6
#define GPU_SEGMENT_UPLOAD 1.5e-9
#define GPU_CROSSING 2e-11
#define STORE_BYTE_MOVE 1.1e-10

/* Up to this size, dense storage is never a burden. */
#define SMALL_DENSE_BYTES 1e9

/* Negative if the CPU would be done first. */
static double seconds_saved_by_gpu(const tt_tally *tally, const tt_feed *feed)
{
    const tt_bins *bins = &tally->bins;
    const double segments = tt_feed_segments(&tally->intake, feed);
    const double crossings =
        segments * tt_crossings_per_segment(&bins->grid, feed->segments) * bins->layout.columns *
        (bins->grid.kind != TT_CARTESIAN ? TT_CURVED_COST : 1) * (tally->options.exact ? 2 : 1);
    const double threads = fmax(1, omp_get_max_threads() * CPU_THREAD_EFFICIENCY);
    const double cpu =
        crossings * CPU_CROSSING + segments * (CPU_SEGMENT + (feed->walk != NULL ? CPU_FLIGHT : 0));
    const double gpu = GPU_CALL + crossings * GPU_CROSSING +
                       (feed->walk != NULL ? 0 : segments * GPU_SEGMENT_UPLOAD);
    return cpu / threads - gpu;
}

/* Sums that go to the device must come back to be read. */
static double seconds_to_move_store(const tt_tally *tally)
{
    const tt_store *store = &tally->batches.store;
    const bool holds_scores =
        tally->batches.counts.segments > 0 || tally->workspaces.host.unreported;
    const double bytes =
        (double)store->frames * TT_PAGE_WORDS * sizeof(tt_word) * (store->exact ? 3 : 1);
    return bytes * STORE_BYTE_MOVE * (holds_scores ? 2 : 1);
}

/* Work comes in calls of unknown number. Moving once the savings forgone have reached the price
 * of the move costs at most twice what knowing them all would. The sums then stay on the device. */
static bool gpu_pays(tt_tally *tally, const tt_feed *feed)
{
    if (tally->batches.store.pool.memory == TT_DEVICE) {
        return true;
    }
    if (!TT_CUDA_BUILD || tally->choice.gpu_ruled_out) {
        return false;
    }
    tally->choice.seconds_forgone += fmax(0, seconds_saved_by_gpu(tally, feed));
    const double move = seconds_to_move_store(tally);
    if (tally->choice.seconds_forgone <= move) {
        return false;
    }
    const bool started = tt_workspace_is_ready(&tally->workspaces.device) || tt_device_is_started();
    return started || tally->choice.seconds_forgone > move + GPU_START;
}

static tt_status bring_store(tt_tally *tally, const tt_kernel *kernel, tt_error *error)
{
    tt_profile_start(&tally->profile);
    const tt_memory memory = kernel->on_gpu ? TT_DEVICE : TT_HOST;
    const bool ready = tt_workspace_is_ready(tt_workspace_of(&tally->workspaces, kernel));
    if (ready && tally->batches.store.pool.memory == memory) {
        return TT_OK;
    }
    TT_TRY(tt_ready_workspace(&tally->workspaces, kernel, &tally->bins, error));
    TT_TRY(tt_store_move(&tally->batches.store, memory, error));
    return tt_profile_lap(&tally->profile, "set up", error);
}

static tt_status choose_gpu(tt_tally *tally, const tt_feed *feed, const tt_kernel **kernel,
                            tt_error *error)
{
    TT_TRY(tt_kernel_require(feed->walk != NULL ? "cuda-fused" : "cuda-track",
                             tally->bins.grid.kind, kernel, error));
    return bring_store(tally, *kernel, error);
}

/* There is none, it cannot run this build, or the sums do not fit in it. */
static void rule_out_gpu(tt_choice *choice, const tt_error *failure)
{
    choice->gpu_ruled_out = true;
    if (tt_device_is_present()) {
        const char *obstacle = tt_device_obstacle();
        tt_describe_error(&choice->gpu_obstacle, failure->status, "%s",
                          obstacle != NULL ? obstacle : failure->message);
    }
}

const char *tt_tally_gpu_obstacle(const tt_tally *tally)
{
    const bool has_one = tally != NULL && tally->choice.gpu_obstacle.status != TT_OK;
    return has_one ? tally->choice.gpu_obstacle.message : NULL;
}

tt_status tt_require_readable(const tt_choice *choice, const tt_arrays *segments, tt_error *error)
{
    if (segments->count > 0 && segments->memory == TT_DEVICE && choice->fixed != NULL &&
        !choice->fixed->on_gpu) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "kernel %s cannot read device memory; use kernel auto or host arrays",
                       choice->fixed->name);
    }
    return TT_OK;
}

static tt_status choose_kernel(tt_tally *tally, const tt_feed *feed, const tt_kernel **kernel,
                               tt_error *error)
{
    const bool on_device = feed->walk == NULL && feed->segments->memory == TT_DEVICE;
    *kernel = tally->choice.fixed;
    if (on_device) {
        TT_TRY(tt_require_readable(&tally->choice, feed->segments, error));
    }
    if (*kernel == NULL && on_device) {
        return choose_gpu(tally, feed, kernel, error);
    }
    if (*kernel == NULL && gpu_pays(tally, feed)) {
        tt_error failure;
        if (choose_gpu(tally, feed, kernel, &failure) == TT_OK) {
            return TT_OK;
        }
        rule_out_gpu(&tally->choice, &failure);
        *kernel = NULL;
    }
    *kernel = *kernel != NULL ? *kernel : tt_kernel_named("openmp");
    return bring_store(tally, *kernel, error);
}

bool tt_starts_sparse(tt_storage storage, const tt_store *store, tt_memory memory)
{
    if (storage != TT_STORAGE_AUTO) {
        return storage == TT_STORAGE_SPARSE;
    }
    return tt_store_dense_bytes(store, memory) > SMALL_DENSE_BYTES ||
           tt_store_dense_bytes(store, TT_HOST) > (double)tt_host_memory() / 2;
}

/* Dense storage is faster, once there are segments enough to pay for passes over all of it, and
 * unless those so far have kept to a small part of the mesh. */
tt_status tt_choose_storage(tt_tally *tally, double segments, tt_error *error)
{
    tt_store *store = &tally->batches.store;
    if (tally->options.storage != TT_STORAGE_AUTO || !store->pool.sparse) {
        return TT_OK;
    }
    const bool spreads =
        store->frames > 0 ? store->frames >= store->pages / 4 : segments >= (double)store->pages;
    if (!spreads) {
        return TT_OK;
    }
    size_t available = 0;
    TT_TRY(tt_memory_available(store->pool.memory, &available, error));
    if (tt_store_dense_bytes(store, store->pool.memory) <= (double)available / 2) {
        tt_store_make_dense(store, NULL); /* if it fails, sparse storage goes on serving */
    }
    return TT_OK;
}

tt_status tt_choose(tt_tally *tally, const tt_feed *feed, const tt_kernel **kernel, tt_error *error)
{
    TT_TRY(choose_kernel(tally, feed, kernel, error));
    tally->choice.last = *kernel;
    tally->profile.on_device = (*kernel)->on_gpu;
    return tt_choose_storage(tally, tt_feed_segments(&tally->intake, feed), error);
}

tt_status tt_choose_for_queue(tt_tally *tally, int64_t segments, const tt_kernel **kernel,
                              tt_error *error)
{
    const tt_arrays coming = {.count = tt_max(segments, 1), .memory = TT_DEVICE};
    const tt_feed feed = {.segments = &coming};
    TT_TRY(segments > 0 ? tt_choose(tally, &feed, kernel, error)
                        : choose_kernel(tally, &feed, kernel, error));
    return tt_can_gather_on(tally->options.stream)
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "this call cannot be captured in a CUDA graph, and the tally's stream is "
                         "being captured or is not valid");
}
