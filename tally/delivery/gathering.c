#include "tally/delivery/gathering.h"

#include "core/arrays.h"
#include "core/device.h"
#include "core/error.h"
#include "core/invariant.h"
#include "tally/delivery/inbox.h"

/* The buffer of small calls grows as it fills. */
enum { FIRST_GATHERED = 1 << 19, GATHER_GROWTH = 8 };
#define SHARE_OF_SPARE_MEMORY 0.1

static tt_status flush_gathered(tt_tally *tally, tt_error *error)
{
    tt_array_buffer *held = &tally->intake.gather.held;
    if (held->count == 0) {
        return TT_OK;
    }
    const tt_arrays segments = tt_arrays_in(held);
    held->count = 0;
    const tt_delivery to = {
        tally, tally->workspaces.gathering, &tally->workspaces.device, &tally->batches.store, NULL,
        NULL};
    TT_ASSERT(to.store->pool.memory == TT_DEVICE);
    tt_profile_start(&tally->profile);
    return tt_lose_batch_on(tt_deliver_labelled(&to, &segments, TT_MOVED_LABEL, error),
                            &tally->batches);
}

tt_status tt_tally_flush(tt_tally *tally, tt_error *error)
{
    const tt_status status = tt_flush_inbox(tally, error);
    const tt_status next = flush_gathered(tally, status == TT_OK ? error : NULL);
    return status != TT_OK ? status : next;
}

static int64_t next_capacity(const tt_delivery *to)
{
    const tt_intake *intake = &to->tally->intake;
    const int64_t present = intake->gather.held.capacity;
    const int64_t most = tt_most_held(to->store);
    const tt_array_buffer wanted = {
        .capacity = tt_min(tt_max(present * GATHER_GROWTH, FIRST_GATHERED), most),
        .fields = intake->fields};
    size_t free_bytes = 0;
    if (wanted.capacity <= present || tt_device_free_bytes(&free_bytes, NULL) != TT_OK) {
        return present;
    }
    const double spare = fmax((double)free_bytes - tt_store_promised_bytes(to->store), 0);
    const double affordable =
        fmin(SHARE_OF_SPARE_MEMORY * spare / (double)tt_array_buffer_bytes(&wanted), 1);
    const int64_t capacity = (int64_t)(affordable * (double)wanted.capacity);
    /* Growing waits for the stream, so it is not done for a little. */
    return capacity >= 2 * present || affordable == 1 ? capacity : present;
}

tt_status tt_deliver_gathered(void *context, const tt_arrays *segments, int64_t first_index,
                              tt_error *error)
{
    const tt_delivery *to = context;
    tt_tally *tally = to->tally;
    tt_gather *buffer = &tally->intake.gather;
    if (buffer->held.count + segments->count > buffer->held.capacity) {
        TT_TRY(flush_gathered(tally, error));
        const int64_t capacity = next_capacity(to);
        if (capacity < segments->count || tt_gather_reserve(buffer, capacity, tally->intake.fields,
                                                            tally->options.stream, NULL) != TT_OK) {
            return tt_deliver_in_place(context, segments, first_index, error);
        }
    }
    TT_TRY(tt_store_prepare(to->store, TT_OPEN_SUM, error));
    tally->workspaces.gathering = to->kernel;
    tally->workspaces.paths |= TT_GATHER;
    to->workspace->unreported = true;
    tt_report *report = to->workspace->reports.data;
    const tt_labels labels = {&report->bad_segment, tt_label_of(to, first_index)};
    TT_TRY(tt_gather_append(buffer, segments, labels, tally->options.stream, error));
    return tt_profile_lap(&tally->profile, "gather", error);
}

tt_status tt_finish_deliveries(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_tally_flush(tally, error));
    return tt_collect_reports(&tally->workspaces, &tally->batches.counts, &tally->batches.outside,
                              error);
}

bool tt_is_gathered(const tt_delivery *to, const tt_arrays *segments)
{
    /* Sifting may wait for the stream, which would hold up the upload at each of its pieces. */
    const bool uploaded_to_sieve = segments->memory != TT_DEVICE && to->tally->workspaces.sifted;
    return to->kernel->prefers_large_calls && to->copies == NULL &&
           (segments->count <= TT_LARGEST_GATHERED_CALL || uploaded_to_sieve) &&
           !(to->tally->tuning.disabled & TT_GATHER) && tt_can_gather_on(to->tally->options.stream);
}
