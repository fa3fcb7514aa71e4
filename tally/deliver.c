#include "tally/deliver.h"

#include "tally/delivery/walks.h"

static tt_status deliver_segments(tt_delivery *to, const tt_feed *feed, tt_error *error)
{
    tt_tally *tally = to->tally;
    const tt_arrays *segments = feed->segments;
    const tt_upload_target target = {tt_is_gathered(to, segments) ? tt_deliver_gathered
                                                                  : tt_deliver_in_place,
                                     to, tally->options.stream, &tally->profile};
    tally->workspaces.paths |= feed->lent ? TT_LENT_FEED : 0;
    return to->kernel->on_gpu && segments->memory != TT_DEVICE
               ? tt_upload_segments(&tally->intake.upload, segments, feed->lent, &target, error)
               : target.consume(to, segments, 0, error);
}

tt_status tt_deliver(tt_tally *tally, const tt_kernel *kernel, const tt_feed *feed,
                     const tt_batch_map *copies, tt_error *error)
{
    tt_delivery to = {tally,
                      kernel,
                      tt_workspace_of(&tally->workspaces, kernel),
                      copies != NULL ? &tally->batches.small.store : &tally->batches.store,
                      copies,
                      NULL};
    tally->batches.revision++;
    tt_profile_start(&tally->profile);
    return tt_lose_batch_on(feed->walk != NULL ? tt_deliver_walk(&to, feed, error)
                                               : deliver_segments(&to, feed, error),
                            &tally->batches);
}
