/* The tally's GPU steps in a build without CUDA, where no sums are ever on a device. */
#include "core/device.h"
#include "core/error.h"
#include "tally/kernels/queued_sift.h"
#include "tally/results/readout.h"
#include "tally/source/gather.h"
#include "tally/source/inbox.h"
#include "tally/source/runs.h"
#include "tally/source/sift.h"
#include "tally/source/upload.h"
#include "tally/store/passes.h"

tt_status tt_queue_pass(const tt_pass *pass, void *stream, tt_error *error)
{
    (void)pass, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_upload_segments(tt_upload **upload, const tt_arrays *segments, bool lent,
                             const tt_upload_target *target, tt_error *error)
{
    (void)upload, (void)segments, (void)lent, (void)target;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

void tt_upload_destroy(tt_upload *upload)
{
    (void)upload;
}

bool tt_can_gather_on(void *stream)
{
    (void)stream;
    return false;
}

tt_status tt_gather_reserve(tt_gather *gather, int64_t capacity, unsigned fields, void *stream,
                            tt_error *error)
{
    (void)gather, (void)capacity, (void)fields, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_gather_append(tt_gather *gather, const tt_arrays *segments, tt_labels labels,
                           void *stream, tt_error *error)
{
    (void)gather, (void)segments, (void)labels, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_inbox_seal(tt_inbox *inbox, void *stream, tt_error *error)
{
    (void)inbox, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_inbox_convert(const tt_inbox *inbox, const tt_appender *to,
                           const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                           int64_t count, void *stream, tt_error *error)
{
    (void)inbox, (void)to, (void)reader, (void)filters, (void)first, (void)count, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_queue_sift(const tt_job *job, const tt_queued_sift *sift, void *stream,
                        tt_error *error)
{
    (void)job, (void)sift, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_queue_readout(const tt_readout *readout, bool lost, const uint64_t *newly_lost,
                           void *stream, tt_error *error)
{
    (void)readout, (void)lost, (void)newly_lost, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_queue_run_check(const tt_batch_map *map, const tt_arrays *segments,
                             uint64_t *lowest_bad, void *stream, tt_error *error)
{
    (void)map, (void)segments, (void)lowest_bad, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_queue_run_search(const tt_run_query *query, tt_run *run, void *stream, tt_error *error)
{
    (void)query, (void)run, (void)stream;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}

tt_status tt_queue_sifting(const tt_sifting *sifting, const tt_arrays *segments,
                           const tt_sift_target *target, const tt_array_buffer *pieces,
                           tt_sift_answer *answer, tt_error *error)
{
    (void)sifting, (void)segments, (void)target, (void)pieces, (void)answer;
    return TT_FAIL(error, TT_NO_RESOURCE, "%s", tt_device_obstacle());
}
