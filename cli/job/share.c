#include "cli/job/share.h"

#include "cli/job/reduce.h"
#include "cli/ranks/ranks.h"

/* With so many batches a rank, whole ones balance the work to 2%. */
enum { MANY_BATCHES = 50 };

static int64_t batch_start(const tally_job *job, int64_t batch)
{
    return tt_batch_start(job->histories, job->batches, batch);
}

static int64_t batch_of(const tally_job *job, int64_t position)
{
    return tt_batch_of(job->histories, job->batches, position);
}

static bool splits_a_batch(const tally_job *job, int64_t position)
{
    return position < job->histories && position > batch_start(job, batch_of(job, position));
}

/* Where a rank's part of `count` things starts. The first parts are the larger ones. */
static int64_t part_start(int64_t count, int rank)
{
    const int64_t extra = count % rank_count();
    return count / rank_count() * rank + (rank < extra ? rank : extra);
}

static int64_t first_position(const rank_share *share, int rank)
{
    const int64_t batches = share->end_batch - share->first_batch;
    if (batches % rank_count() == 0 || batches / rank_count() >= MANY_BATCHES) {
        return batch_start(share->job, share->first_batch + part_start(batches, rank));
    }
    const int64_t first = batch_start(share->job, share->first_batch);
    return first + part_start(batch_start(share->job, share->end_batch) - first, rank);
}

bool share_includes(const rank_share *share, const job_tally *part)
{
    return part->ended_batches <= share->first_batch;
}

static tt_status prepare_head(const rank_share *share, job_tally *part, tt_error *error)
{
    part->head = part->tally;
    if (share->first == share->own || share->own == share->end) {
        return TT_OK;
    }
    if (part->spare == NULL) {
        TRY(tt_tally_create_with(tt_tally_describe(part->tally),
                                 tt_tally_describe_details(part->tally), &part->spare, error));
    } else {
        TRY(tt_tally_reset(part->spare, error));
    }
    part->head = part->spare;
    return TT_OK;
}

static tt_status begin_tally(const rank_share *share, job_tally *part, tt_error *error)
{
    if (rank_index() > 0 && part->head != NULL) {
        TRY(tt_tally_reset(part->tally, error)); /* the first rank has the last round's scores */
    }
    TRY(prepare_head(share, part, error));
    if (share->own == share->end) {
        return TT_OK;
    }
    return tt_tally_plan(part->tally, share->job->histories, share->job->batches, share->own,
                         error);
}

tt_status share_begin(rank_share *share, int64_t first_batch, int64_t end_batch, tt_error *error)
{
    tally_job *job = share->job;
    job_enter(job, STAGE_SCORE);
    share->first_batch = first_batch;
    share->end_batch = end_batch;
    share->first = share->own = first_position(share, rank_index());
    share->end = first_position(share, rank_index() + 1);
    if (splits_a_batch(job, share->first)) {
        const int64_t next = batch_start(job, batch_of(job, share->first) + 1);
        share->own = next < share->end ? next : share->end;
    }
    FOR_EACH_TALLY (part, job) {
        if (share_includes(share, part)) {
            TRY(job_blame(job, part, begin_tally(share, part, error), error));
        }
    }
    return TT_OK;
}

/* Adds up the open batch that holds `position` on the first of the ranks that share it. */
static void reduce_batch(const rank_share *share, int64_t position, tt_tally *tally,
                         tally_reducer *reducer)
{
    const int64_t batch = batch_of(share->job, position);
    int first = rank_index();
    while (first_position(share, first) > batch_start(share->job, batch)) {
        first--;
    }
    int end = rank_index() + 1;
    while (first_position(share, end) < batch_start(share->job, batch + 1)) {
        end++;
    }
    reduce_tally(reducer, tally, TT_OPEN_BATCH, first, end);
}

static tt_status end_shared_batches(rank_share *share, job_tally *part, tally_reducer *reducer,
                                    tt_error *error)
{
    tally_job *job = share->job;
    const bool has_head = share->first < share->own;
    const bool has_tail = share->own < share->end && splits_a_batch(job, share->end);
    /* Neighbours take their two ends in opposite order, or all would queue behind the first. */
    const bool head_first = rank_index() % 2 == 1;
    if (has_head && head_first) {
        reduce_batch(share, share->first, part->head, reducer);
    }
    if (has_tail) {
        reduce_batch(share, share->end, part->tally, reducer);
    }
    if (has_head && !head_first) {
        reduce_batch(share, share->first, part->head, reducer);
    }
    TRY(reducer->status);
    if (has_tail) {
        TRY(tt_tally_advance(part->tally, batch_start(job, batch_of(job, share->end) + 1), error));
    }
    if (part->head != part->tally) {
        tt_counts counts;
        TRY(tt_tally_counts(part->head, &counts, error));
        tt_tally_add_counts(part->tally, &counts);
        tt_filter_counts outside = {.size = sizeof outside};
        TRY(tt_tally_filter_counts(part->head, &outside, error));
        TRY(tt_tally_add_filter_counts(part->tally, &outside, error));
    } else if (has_head) {
        TRY(tt_tally_discard_batch(part->tally, error));
    }
    return TT_OK;
}

static tt_status reduce_round(rank_share *share, tally_reducer *reducer, tt_error *error)
{
    job_enter(share->job, STAGE_WAIT);
    TRY(ranks_agree(reducer->status, error));
    job_enter(share->job, STAGE_REDUCE);
    FOR_EACH_TALLY (part, share->job) {
        if (share_includes(share, part)) {
            TRY(ranks_agree(end_shared_batches(share, part, reducer, error), error));
            reduce_tally(reducer, part->tally, TT_ENDED_BATCHES, 0, rank_count());
            TRY(ranks_agree(reducer->status, error));
        }
    }
    return TT_OK;
}

tt_status share_end(rank_share *share, tt_error *error)
{
    tally_job *job = share->job;
    job_enter(job, STAGE_SCORE);
    FOR_EACH_TALLY (part, job) {
        if (share_includes(share, part) && share->own < share->end) {
            TRY(job_blame(job, part, tt_tally_advance(part->tally, share->end, error), error));
        }
    }
    if (rank_count() == 1) {
        return TT_OK;
    }
    tally_reducer reducer = reducer_create(error);
    const tt_status status = reduce_round(share, &reducer, error);
    reducer_free(&reducer);
    return status;
}
