#include "tally/delivery/inbox.h"

#include "core/error.h"
#include "tally/kernels/queued_sift.h"

/* Held segments should outweigh a launch and, where the sums are large, a pass over those. */
enum { USUAL_HELD = 1 << 22, MOST_HELD = 1 << 25, WORDS_PER_HELD_SEGMENT = 6 };
/* An inbox has room for this many calls, within those bounds. */
enum { CALLS_HELD = 64, SMALLEST_INBOX = 1 << 19 };
/* Room for the pieces that time bins cut a full inbox into. */
enum { PIECES_PER_SEGMENT = 2 };
_Static_assert(TT_MAX_APPENDER_ROOM <= TT_ADDITIONS_BETWEEN_CARRIES / 2, "an inbox is one piece");

int64_t tt_most_held(const tt_store *store)
{
    const int64_t words = store->frames * TT_PAGE_WORDS;
    return tt_min(tt_max(words / WORDS_PER_HELD_SEGMENT, USUAL_HELD), MOST_HELD);
}

/* Leaves the delivery with the pieces, and the device's count of them. */
static tt_status sift(tt_delivery *to, tt_arrays *segments, tt_error *error)
{
    tt_inbox *inbox = &to->tally->intake.inbox;
    void *stream = to->tally->options.stream;
    const tt_bins *bins = &to->workspace->bins;
    const bool cuts = bins->sieve.time_bins > 1;
    const int64_t room =
        tt_min(segments->count * (cuts ? PIECES_PER_SEGMENT : 1), TT_MAX_APPENDER_ROOM);
    tt_queued_sift work = {
        .sifting = {bins->sieve, bins->filters, bins->responses},
        .segments = *segments,
        .state = inbox->state.data,
        .pieces = {.memory = TT_DEVICE,
                   .fields = tt_fields_of_pieces(&bins->sieve, inbox->room.fields),
                   .count = room,
                   .capacity = room}};
    inbox->pieces.memory = inbox->leftovers.memory = TT_DEVICE;
    TT_TRY(tt_block_reserve(&inbox->pieces, tt_array_buffer_bytes(&work.pieces), stream, error));
    TT_TRY(tt_block_reserve(&inbox->leftovers, cuts ? segments->count * sizeof(tt_leftover) : 0,
                            stream, error));
    tt_array_buffer_lay_out(&work.pieces, inbox->pieces.data);
    work.leftovers = inbox->leftovers.data;
    TT_TRY(tt_store_prepare(to->store, TT_OPEN_SUM, error));
    TT_TRY(tt_make_headroom(&to->tally->batches, segments->count, error));
    const tt_job job = tt_job_for(to->workspace, to->store);
    to->workspace->unreported = true;
    TT_TRY(tt_queue_sift(&job, &work, stream, error));
    to->live_count = &work.state->pieces_written;
    *segments = tt_arrays_in(&work.pieces);
    return tt_profile_lap(&to->tally->profile, "sift", error);
}

/* A kernel that reads the count itself is always launched for a full inbox. So all that it will
 * ever allocate, it allocates the first time. */
static tt_status score_inbox(tt_tally *tally, tt_error *error)
{
    tt_inbox *inbox = &tally->intake.inbox;
    TT_TRY(tt_inbox_seal(inbox, tally->options.stream, error));
    tt_delivery to = {.tally = tally,
                      .kernel = tally->workspaces.gathering,
                      .workspace = &tally->workspaces.device,
                      .store = &tally->batches.store};
    const uint32_t *count = &((const tt_inbox_state *)inbox->state.data)->sealed_count;
    tt_arrays segments = tt_arrays_in(&inbox->room);
    tt_profile_start(&tally->profile);
    if (!to.kernel->prefers_large_calls || to.store->pool.sparse) {
        uint32_t copy = 0;
        TT_TRY(tt_memory_copy(TT_HOST, &copy, TT_DEVICE, count, sizeof copy, tally->options.stream,
                              error));
        segments.count = copy;
        return tt_deliver_labelled(&to, &segments, TT_MOVED_LABEL, error);
    }
    to.live_count = count;
    segments.count = inbox->room.capacity;
    tally->workspaces.paths |= TT_DEVICE_COUNT;
    if (tally->workspaces.sifted) {
        TT_TRY(sift(&to, &segments, error));
    }
    TT_TRY(tt_make_headroom(&tally->batches, segments.count, error));
    return tt_deliver_piece(&to, &(tt_piece){.segments = &segments, .first = TT_MOVED_LABEL},
                            error);
}

tt_status tt_flush_inbox(tt_tally *tally, tt_error *error)
{
    tally->workspaces.device.unreported |= tally->intake.inbox.was_lent;
    return tally->intake.inbox.room.count == 0
               ? TT_OK
               : tt_lose_batch_on(score_inbox(tally, error), &tally->batches);
}

/* For an inbox that is empty. */
static tt_status reserve(tt_tally *tally, int64_t capacity, tt_error *error)
{
    tt_inbox *inbox = &tally->intake.inbox;
    void *stream = tally->options.stream;
    tt_array_buffer room = {
        .memory = TT_DEVICE, .fields = tally->intake.fields, .capacity = capacity};
    inbox->room = (tt_array_buffer){0};
    inbox->block.memory = inbox->state.memory = TT_DEVICE;
    TT_TRY(tt_block_reserve(&inbox->state, sizeof(tt_inbox_state), stream, error));
    TT_TRY(tt_block_reserve(&inbox->block, tt_array_buffer_bytes(&room), stream, error));
    tt_array_buffer_lay_out(&room, inbox->block.data);
    inbox->room = room;
    return TT_OK;
}

static tt_status make_room(tt_tally *tally, int64_t room, tt_error *error)
{
    tt_inbox *inbox = &tally->intake.inbox;
    const int64_t most = tt_most_held(&tally->batches.store);
    const int64_t wanted = tt_max(tt_min(tt_max(room * CALLS_HELD, SMALLEST_INBOX), most), room);
    const bool grows = room > inbox->room.capacity ||
                       (room > inbox->largest_call && wanted >= 2 * inbox->room.capacity);
    inbox->largest_call = tt_max(inbox->largest_call, room);
    if (grows || inbox->room.count + room > inbox->room.capacity) {
        TT_TRY(tt_flush_inbox(tally, error));
    }
    if (!grows || reserve(tally, wanted, NULL) == TT_OK) {
        return TT_OK;
    }
    return reserve(tally, room, error);
}

tt_status tt_promise_room(tt_tally *tally, const tt_kernel *kernel, int64_t room,
                          tt_appender *appender, tt_error *error)
{
    tt_inbox *inbox = &tally->intake.inbox;
    tt_workspaces *workspaces = &tally->workspaces;
    TT_TRY(make_room(tally, room, error));
    TT_TRY(tt_store_prepare(&tally->batches.store, TT_OPEN_SUM, error));
    tally->batches.revision++;
    workspaces->gathering = kernel;
    workspaces->device.unreported = true;
    inbox->room.count += room;
    const tt_array_buffer *arrays = &inbox->room;
    tt_report *report = workspaces->device.reports.data;
    *appender = (tt_appender){.size = sizeof *appender,
                              .x = arrays->x,
                              .y = arrays->y,
                              .z = arrays->z,
                              .u = arrays->u,
                              .v = arrays->v,
                              .w = arrays->w,
                              .length = arrays->length,
                              .weight = arrays->weight,
                              .energy = arrays->energy,
                              .time = arrays->time,
                              .time_end = arrays->time_end,
                              .material = arrays->material,
                              .particle = arrays->particle,
                              .tickets = &((tt_inbox_state *)inbox->state.data)->tickets,
                              .lost = &report->lost,
                              .lowest_bad = &report->bad_segment,
                              .first_ticket = inbox->first_ticket,
                              .capacity = (uint64_t)arrays->capacity,
                              .first_label = (uint64_t)workspaces->device_calls << TT_INDEX_BITS};
    return TT_OK;
}
