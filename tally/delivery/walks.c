#include "tally/delivery/walks.h"

#include "core/device.h"
#include "core/error.h"
#include "tally/delivery/gathering.h"
#include "walk/walk.h"

/* Segments in a piece of a walk. A fused piece's true number is known only afterwards. */
enum {
    HOST_WALK_PIECE = 1 << 19,
    DEVICE_WALK_PIECE = 1 << 24,
    EXACT_FUSED_PIECE = 1 << 25,
    FUSED_PIECE = 1 << 28
};

static tt_status score_walked(tt_delivery *to, int64_t *segments_walked, tt_error *error)
{
    TT_TRY(tt_profile_lap(&to->tally->profile, "walk", error));
    const tt_arrays segments = tt_arrays_in(&to->workspace->walked);
    *segments_walked += segments.count;
    return tt_deliver_in_place(to, &segments, 0, error);
}

/* A few long histories can hold many times the segments expected, so they come in pieces. */
static tt_status score_stream(tt_delivery *to, tt_walk_stream *stream, int64_t *segments_walked,
                              tt_error *error)
{
    const int64_t enough = 2 * (int64_t)HOST_WALK_PIECE;
    tt_array_buffer *buffer = &to->workspace->walked;
    do {
        TT_TRY(tt_walk_stream_fill(stream, enough, buffer, error));
        TT_TRY(score_walked(to, segments_walked, error));
    } while (buffer->count >= enough);
    return TT_OK;
}

static tt_status walk_then_score(tt_delivery *to, const tt_walk *walk, int64_t first, int64_t count,
                                 int64_t *segments_walked, tt_error *error)
{
    tt_array_buffer *buffer = &to->workspace->walked;
    const unsigned fields = to->tally->intake.fields | (to->copies != NULL ? TT_HISTORY : 0);
    if (to->kernel->on_gpu) {
        /* The walk has a stream of its own, and must not overwrite segments still being read. */
        TT_TRY(tt_device_wait(to->tally->options.stream, error));
    }
    tt_array_buffer_set_fields(buffer, fields);
    if (to->kernel->on_gpu) {
        TT_TRY(tt_walk_fill(walk, first, count, buffer, error));
        return score_walked(to, segments_walked, error);
    }
    tt_walk_stream *stream = NULL;
    TT_TRY(tt_walk_stream_create(walk, first, count, &stream, error));
    const tt_status status = score_stream(to, stream, segments_walked, error);
    tt_walk_stream_destroy(stream);
    return status;
}

static tt_status walk_fused(const tt_delivery *to, const tt_piece *piece, int64_t *segments_walked,
                            tt_error *error)
{
    tt_tally *tally = to->tally;
    TT_TRY(tt_finish_deliveries(tally, error));
    const int64_t before = tally->batches.counts.segments;
    TT_TRY(tt_deliver_piece(to, piece, error));
    TT_TRY(tt_finish_deliveries(tally, error));
    *segments_walked = tally->batches.counts.segments - before;
    if (tally->options.exact && *segments_walked > TT_ADDITIONS_BETWEEN_CARRIES) {
        return TT_FAIL(error, TT_NO_RESOURCE,
                       "these histories are too long for a fused exact run; use kernel cuda-track");
    }
    return tt_make_headroom(&tally->batches, *segments_walked, error);
}

static tt_status deliver_histories(tt_delivery *to, const tt_feed *feed, const tt_walk_model *model,
                                   tt_error *error)
{
    tt_tally *tally = to->tally;
    int64_t most = to->kernel->on_gpu ? DEVICE_WALK_PIECE : HOST_WALK_PIECE;
    if (model != NULL) {
        most = tally->options.exact ? EXACT_FUSED_PIECE : FUSED_PIECE;
    }
    for (int64_t done = 0; done < feed->count;) {
        const double fitting =
            (double)tt_piece_limit(to, most) / tt_segments_per_history(&tally->intake, feed->walk);
        const int64_t count = tt_min(feed->count - done, tt_max((int64_t)fitting, 1));
        const int64_t first = feed->first_history + done;
        int64_t segments = 0;
        TT_TRY(model != NULL
                   ? walk_fused(to, &(tt_piece){.model = model, .first = first, .count = count},
                                &segments, error)
                   : walk_then_score(to, feed->walk, first, count, &segments, error));
        tally->intake.segments_per_history = (double)segments / (double)count;
        done += count;
    }
    return TT_OK;
}

tt_status tt_deliver_walk(tt_delivery *to, const tt_feed *feed, tt_error *error)
{
    if (to->kernel->walk == NULL || to->tally->workspaces.sifted) {
        return deliver_histories(to, feed, NULL, error);
    }
    tt_walk_model model;
    void *tables = NULL;
    TT_TRY(tt_walk_upload(feed->walk, to->tally->options.stream, &model, &tables, error));
    const tt_status status = deliver_histories(to, feed, &model, error);
    tt_device_release(TT_DEVICE, tables);
    return status;
}
