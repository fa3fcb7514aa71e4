#include "tally/deliver.h"

#include "core/device.h"
#include "core/error.h"
#include "core/fields.h"
#include "core/invariant.h"
#include "walk/walk.h"

/* Segments in a piece of a walk. A fused piece's true number is known only afterwards. */
enum {
    HOST_WALK_PIECE = 1 << 19,
    DEVICE_WALK_PIECE = 1 << 24,
    EXACT_FUSED_PIECE = 1 << 25,
    FUSED_PIECE = 1 << 28,
    /* An overflow repeats a piece, so sparse pieces stay in proportion to the pool. */
    SPARSE_SEGMENTS_PER_FRAME = 64
};

/* The buffer of small calls grows as it fills. Its segments should outweigh a launch and, where the
 * sums are large, a pass over those. */
enum {
    FIRST_GATHERED = 1 << 19,
    USUAL_GATHERED = 1 << 22,
    MOST_GATHERED = 1 << 25,
    GATHER_GROWTH = 8,
    WORDS_PER_GATHERED_SEGMENT = 6
};

typedef struct delivery {
    tt_tally *tally;
    const tt_kernel *kernel;
    tt_workspace *workspace;
    tt_store *store;
    const tt_batch_map *copies;
} delivery;

/* One launch's worth: segments in the kernel's memory, or histories for it to walk. */
typedef struct launch_input {
    const tt_segments *segments;
    const tt_walk_model *model;
    int64_t first, count; /* the label of the first segment, or the histories */
} launch_input;

tt_job tt_job_for(const tt_workspace *workspace, const tt_store *store)
{
    const tt_store_view view = tt_store_view_of(store);
    const tt_bins *bins = &workspace->bins;
    return (tt_job){.grid = bins->grid,
                    .layout = bins->layout,
                    .filters = bins->filters,
                    .responses = bins->responses,
                    .sums = view.sums[TT_OPEN_SUM],
                    .pages = view.pages,
                    .report = workspace->reports.data};
}

static tt_status launch(const delivery *to, const launch_input *piece, int64_t first_frame,
                        tt_error *error)
{
    tt_tally *tally = to->tally;
    TT_TRY(tt_store_prepare(to->store, TT_OPEN_SUM, error));
    tt_call call = {tt_job_for(to->workspace, to->store),
                    tally->options.stream,
                    tally->tuning.disabled,
                    to->workspace->scratch,
                    &tally->profile,
                    &to->workspace->survey_age};
    /* The copies are cleared for each pass, so the main store keeps their range too. */
    call.job.sums.range = tt_store_view_of(&tally->batches.store).sums[TT_OPEN_SUM].range;
    call.job.pages.first_frame = first_frame;
    if (to->copies != NULL) {
        call.job.copies = *to->copies;
        call.job.word_table = tally->batches.small.table;
    }
    call.job.report += first_frame > 0;
    call.job.first_label = piece->first;
    to->workspace->unreported = true;
    TT_TRY(piece->model != NULL
               ? to->kernel->walk(&call, piece->model, piece->first, piece->count, error)
               : to->kernel->score(&call, piece->segments, error));
    return tt_profile_lap(&tally->profile, piece->model != NULL ? "walk and score" : "score",
                          error);
}

static tt_status deliver_piece(const delivery *to, const launch_input *piece, tt_error *error)
{
    int64_t first_frame = 0;
    for (bool repeat = true; repeat; first_frame = to->store->frames) {
        const tt_status status = launch(to, piece, first_frame, error);
        /* A launch that fails may have claimed frames too. */
        TT_TRY(tt_store_settle(to->store, &repeat, error));
        TT_TRY(status);
        if (repeat) {
            TT_TRY(tt_profile_lap(&to->tally->profile, "grow the pool", error));
        }
    }
    return TT_OK;
}

static int64_t piece_limit(const delivery *to, int64_t most)
{
    const tt_pool *pool = &to->store->pool;
    const bool may_overflow = pool->sparse && pool->capacity < to->store->pages;
    return may_overflow ? tt_min(most, pool->capacity * SPARSE_SEGMENTS_PER_FRAME) : most;
}

static tt_status deliver_labelled(const delivery *to, const tt_segments *segments,
                                  int64_t first_label, tt_error *error)
{
    for (int64_t first = 0; first < segments->count;) {
        const int64_t count =
            tt_min(segments->count - first, piece_limit(to, TT_ADDITIONS_BETWEEN_CARRIES / 2));
        const tt_segments slice = tt_segments_slice(segments, first, count);
        TT_TRY(tt_make_headroom(&to->tally->batches, count, error));
        TT_TRY(deliver_piece(to, &(launch_input){.segments = &slice, .first = first_label + first},
                             error));
        first += count;
    }
    return TT_OK;
}

static int64_t label_of(const delivery *to, int64_t index)
{
    return (to->tally->workspaces.device_calls << TT_INDEX_BITS) + index;
}

static tt_status deliver_in_place(void *context, const tt_segments *segments, int64_t first_index,
                                  tt_error *error)
{
    return deliver_labelled(context, segments, label_of(context, first_index), error);
}

tt_status tt_tally_flush(tt_tally *tally, tt_error *error)
{
    tt_buffer *held = &tally->intake.gather.held;
    if (held->count == 0) {
        return TT_OK;
    }
    const tt_segments segments = tt_buffer_segments(held);
    held->count = 0;
    const delivery to = {tally, tally->workspaces.gathering, &tally->workspaces.device,
                         &tally->batches.store, NULL};
    TT_ASSERT(to.store->pool.memory == TT_DEVICE);
    tt_profile_start(&tally->profile);
    return tt_lose_batch_on(deliver_labelled(&to, &segments, TT_MOVED_LABEL, error),
                            &tally->batches);
}

static tt_status gather(void *context, const tt_segments *segments, int64_t first_index,
                        tt_error *error)
{
    const delivery *to = context;
    tt_tally *tally = to->tally;
    tt_gather *buffer = &tally->intake.gather;
    if (buffer->held.count + segments->count > buffer->held.capacity) {
        TT_TRY(tt_tally_flush(tally, error));
        const int64_t words = to->store->frames * TT_PAGE_WORDS;
        const int64_t most =
            tt_min(tt_max(words / WORDS_PER_GATHERED_SEGMENT, USUAL_GATHERED), MOST_GATHERED);
        const int64_t capacity =
            tt_min(tt_max(buffer->held.capacity * GATHER_GROWTH, FIRST_GATHERED), most);
        if (tt_gather_reserve(buffer, capacity, tally->intake.fields, tally->options.stream,
                              NULL) != TT_OK) {
            return deliver_in_place(context, segments, first_index, error);
        }
    }
    TT_TRY(tt_store_prepare(to->store, TT_OPEN_SUM, error));
    tally->workspaces.gathering = to->kernel;
    tally->workspaces.paths |= TT_GATHER;
    to->workspace->unreported = true;
    tt_report *report = to->workspace->reports.data;
    const tt_labels labels = {&report->bad_segment, label_of(to, first_index)};
    TT_TRY(tt_gather_append(buffer, segments, labels, tally->options.stream, error));
    return tt_profile_lap(&tally->profile, "gather", error);
}

tt_status tt_finish_deliveries(tt_tally *tally, tt_error *error)
{
    TT_TRY(tt_tally_flush(tally, error));
    return tt_collect_reports(&tally->workspaces, &tally->batches.counts, error);
}

static bool is_gathered(const delivery *to, const tt_segments *segments)
{
    return to->kernel->prefers_large_calls && to->copies == NULL &&
           segments->count <= TT_LARGEST_GATHERED_CALL &&
           !(to->tally->tuning.disabled & TT_GATHER) && tt_can_gather_on(to->tally->options.stream);
}

static tt_status deliver_segments(delivery *to, const tt_segments *segments, tt_error *error)
{
    tt_tally *tally = to->tally;
    const tt_upload_target target = {is_gathered(to, segments) ? gather : deliver_in_place, to,
                                     tally->options.stream, &tally->profile};
    return to->kernel->on_gpu && segments->memory != TT_DEVICE
               ? tt_upload_segments(&tally->intake.upload, segments, &target, error)
               : target.consume(to, segments, 0, error);
}

static tt_status score_walked(delivery *to, int64_t *segments_walked, tt_error *error)
{
    TT_TRY(tt_profile_lap(&to->tally->profile, "walk", error));
    const tt_segments segments = tt_buffer_segments(&to->workspace->walked);
    *segments_walked += segments.count;
    return deliver_in_place(to, &segments, 0, error);
}

/* A few long histories can hold many times the segments expected, so they come in pieces. */
static tt_status score_stream(delivery *to, tt_walk_stream *stream, int64_t *segments_walked,
                              tt_error *error)
{
    const int64_t enough = 2 * (int64_t)HOST_WALK_PIECE;
    tt_buffer *buffer = &to->workspace->walked;
    do {
        TT_TRY(tt_walk_stream_next(stream, enough, buffer, error));
        TT_TRY(score_walked(to, segments_walked, error));
    } while (buffer->count >= enough);
    return TT_OK;
}

static tt_status walk_then_score(delivery *to, const tt_walk *walk, int64_t first, int64_t count,
                                 int64_t *segments_walked, tt_error *error)
{
    tt_buffer *buffer = &to->workspace->walked;
    const unsigned fields = to->tally->intake.fields | (to->copies != NULL ? TT_HISTORY : 0);
    if (to->kernel->on_gpu) {
        /* The walk has a stream of its own, and must not overwrite segments still being read. */
        TT_TRY(tt_device_wait(to->tally->options.stream, error));
    }
    tt_buffer_set_fields(buffer, fields);
    if (to->kernel->on_gpu) {
        TT_TRY(tt_walk_histories(walk, first, count, buffer, error));
        return score_walked(to, segments_walked, error);
    }
    tt_walk_stream *stream = NULL;
    TT_TRY(tt_walk_stream_create(walk, first, count, &stream, error));
    const tt_status status = score_stream(to, stream, segments_walked, error);
    tt_walk_stream_destroy(stream);
    return status;
}

static tt_status walk_fused(const delivery *to, const launch_input *piece, int64_t *segments_walked,
                            tt_error *error)
{
    tt_tally *tally = to->tally;
    TT_TRY(tt_finish_deliveries(tally, error));
    const int64_t before = tally->batches.counts.segments;
    TT_TRY(deliver_piece(to, piece, error));
    TT_TRY(tt_finish_deliveries(tally, error));
    *segments_walked = tally->batches.counts.segments - before;
    if (tally->options.exact && *segments_walked > TT_ADDITIONS_BETWEEN_CARRIES) {
        return TT_FAIL(error, TT_NO_RESOURCE,
                       "these histories are too long for a fused exact run; use kernel cuda-track");
    }
    return tt_make_headroom(&tally->batches, *segments_walked, error);
}

static tt_status deliver_histories(delivery *to, const tt_feed *feed, const tt_walk_model *model,
                                   tt_error *error)
{
    tt_tally *tally = to->tally;
    int64_t most = to->kernel->on_gpu ? DEVICE_WALK_PIECE : HOST_WALK_PIECE;
    if (model != NULL) {
        most = tally->options.exact ? EXACT_FUSED_PIECE : FUSED_PIECE;
    }
    for (int64_t done = 0; done < feed->count;) {
        const double fitting =
            (double)piece_limit(to, most) / tt_segments_per_history(&tally->intake, feed->walk);
        const int64_t count = tt_min(feed->count - done, tt_max((int64_t)fitting, 1));
        const int64_t first = feed->first_history + done;
        int64_t segments = 0;
        TT_TRY(model != NULL
                   ? walk_fused(to, &(launch_input){NULL, model, first, count}, &segments, error)
                   : walk_then_score(to, feed->walk, first, count, &segments, error));
        tally->intake.segments_per_history = (double)segments / (double)count;
        done += count;
    }
    return TT_OK;
}

static tt_status deliver_walk(delivery *to, const tt_feed *feed, tt_error *error)
{
    if (to->kernel->walk == NULL) {
        return deliver_histories(to, feed, NULL, error);
    }
    tt_walk_model model;
    void *tables = NULL;
    TT_TRY(tt_walk_upload(feed->walk, to->tally->options.stream, &model, &tables, error));
    const tt_status status = deliver_histories(to, feed, &model, error);
    tt_device_release(TT_DEVICE, tables);
    return status;
}

tt_status tt_deliver(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                     const tt_batch_map *copies, tt_error *error)
{
    delivery to = {tally, kernel, tt_workspace_of(&tally->workspaces, kernel),
                   copies != NULL ? &tally->batches.small.store : &tally->batches.store, copies};
    tally->batches.revision++;
    tt_profile_start(&tally->profile);
    return tt_lose_batch_on(feed->walk != NULL ? deliver_walk(&to, feed, error)
                                               : deliver_segments(&to, feed->segments, error),
                            &tally->batches);
}
