#include "tally/delivery/pieces.h"

#include "core/error.h"
#include "tally/source/gather.h"

/* An overflow repeats a piece, so sparse pieces stay in proportion to the pool. */
enum { SPARSE_SEGMENTS_PER_FRAME = 64 };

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

/* For a store whose open sums have been readied. */
static tt_call call_for(const tt_delivery *to, const tt_piece *piece, int64_t first_frame)
{
    tt_tally *tally = to->tally;
    tt_call call = {tt_job_for(to->workspace, to->store),
                    tally->options.stream,
                    tally->tuning.disabled | (piece->in_buckets ? TT_BUCKET_SORT : 0),
                    to->workspace->scratch,
                    &tally->profile,
                    &to->workspace->survey_age,
                    tt_store_promised_bytes(&tally->batches.store),
                    tally->batches.counts.batches + 1,
                    tally->workspaces.sifted ? &to->workspace->bins.sieve : NULL};
    /* The copies are cleared for each pass, so the main store keeps their range too. */
    call.job.sums.range = tt_store_view_of(&tally->batches.store).sums[TT_OPEN_SUM].range;
    call.job.pages.first_frame = first_frame;
    if (to->copies != NULL) {
        call.job.copies = *to->copies;
        call.job.word_table = tally->batches.small.table;
    }
    call.job.report += first_frame > 0;
    call.job.live.count = to->live_count;
    call.job.first_label = piece->first;
    return call;
}

static tt_status launch(const tt_delivery *to, const tt_piece *piece, int64_t first_frame,
                        tt_error *error)
{
    TT_TRY(tt_store_prepare(to->store, TT_OPEN_SUM, error));
    const tt_call call = call_for(to, piece, first_frame);
    to->workspace->unreported = true;
    TT_TRY(piece->model != NULL
               ? to->kernel->walk(&call, piece->model, piece->first, piece->count, error)
               : to->kernel->score(&call, piece->segments, error));
    return tt_profile_lap(&to->tally->profile, piece->model != NULL ? "walk and score" : "score",
                          error);
}

tt_status tt_deliver_piece(const tt_delivery *to, const tt_piece *piece, tt_error *error)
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

int64_t tt_piece_limit(const tt_delivery *to, int64_t most)
{
    const tt_pool *pool = &to->store->pool;
    const bool may_overflow = pool->sparse && pool->capacity < to->store->pages;
    return may_overflow ? tt_min(most, pool->capacity * SPARSE_SEGMENTS_PER_FRAME) : most;
}

static tt_status deliver_whole(const tt_delivery *to, const tt_arrays *segments,
                               int64_t first_label, bool in_buckets, tt_error *error)
{
    for (int64_t first = 0; first < segments->count;) {
        const int64_t count =
            tt_min(segments->count - first, tt_piece_limit(to, TT_ADDITIONS_BETWEEN_CARRIES / 2));
        const tt_arrays slice = tt_arrays_slice(segments, first, count);
        TT_TRY(tt_make_headroom(&to->tally->batches, count, error));
        TT_TRY(tt_deliver_piece(
            to,
            &(tt_piece){.segments = &slice, .first = first_label + first, .in_buckets = in_buckets},
            error));
        first += count;
    }
    return TT_OK;
}

static tt_status deliver_cut(const void *context, const tt_arrays *pieces, bool in_buckets,
                             tt_error *error)
{
    const tt_delivery *to = context;
    to->tally->workspaces.paths |= in_buckets ? TT_BUCKET_SORT : 0;
    TT_TRY(tt_profile_lap(&to->tally->profile, "sift", error));
    return deliver_whole(to, pieces, TT_MOVED_LABEL, in_buckets, error);
}

/* Scores of like size reach two planes of exact sums. Small batches keep their order. */
static double bytes_to_order_for(const tt_delivery *to)
{
    const bool orders = to->copies == NULL && !(to->tally->tuning.disabled & TT_BUCKET_SORT);
    const double words = (double)to->workspace->bins.layout.words * (to->store->exact ? 2 : 1);
    return orders ? words * sizeof(tt_word) : 0;
}

/* A kernel that sifts as it reads takes plain sums alone, which need no pieces or repeats. */
static tt_status offer_unsifted(const tt_delivery *to, const tt_piece *piece, bool *taken,
                                tt_error *error)
{
    tt_tally *tally = to->tally;
    if (to->kernel->sift == NULL || piece->segments->count > TT_ADDITIONS_BETWEEN_CARRIES / 2 ||
        !tt_can_gather_on(tally->options.stream)) {
        return TT_OK;
    }
    const tt_call call = call_for(to, piece, 0);
    TT_TRY(to->kernel->sift(&call, piece->segments, taken, error));
    return *taken ? tt_profile_lap(&tally->profile, "score", error) : TT_OK;
}

tt_status tt_deliver_labelled(const tt_delivery *to, const tt_arrays *segments, int64_t first_label,
                              tt_error *error)
{
    tt_workspace *workspace = to->workspace;
    const tt_bins *bins = &workspace->bins;
    if (!tt_sifts(&bins->sieve)) {
        return deliver_whole(to, segments, first_label, false, error);
    }
    tt_batches *batches = &to->tally->batches;
    TT_TRY(tt_store_prepare(to->store, TT_OPEN_SUM, error));
    workspace->unreported = true;
    bool taken = false;
    TT_TRY(
        offer_unsifted(to, &(tt_piece){.segments = segments, .first = first_label}, &taken, error));
    if (taken) {
        return TT_OK;
    }
    tt_report *report = workspace->reports.data;
    tt_sifted_counts counted = {0};
    const tt_sifting sifting = {bins->sieve, bins->filters, bins->responses};
    const tt_sift_target target = {deliver_cut,
                                   to,
                                   &counted,
                                   {&report->bad_segment, first_label},
                                   to->tally->options.stream,
                                   tt_store_promised_bytes(&batches->store),
                                   bytes_to_order_for(to)};
    const tt_status status =
        tt_sift_segments(&workspace->sifter, &sifting, segments, &target, error);
    tt_add_counts(&batches->counts, &counted.counts);
    tt_add_filter_counts(&batches->outside, &counted.outside);
    return status;
}

int64_t tt_label_of(const tt_delivery *to, int64_t index)
{
    return (to->tally->workspaces.device_calls << TT_INDEX_BITS) + index;
}

tt_status tt_deliver_in_place(void *context, const tt_arrays *segments, int64_t first_index,
                              tt_error *error)
{
    return tt_deliver_labelled(context, segments, tt_label_of(context, first_index), error);
}
