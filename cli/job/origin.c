#include "cli/job/origin.h"

#include "cli/ranks/ranks.h"

#include <stdlib.h>

tt_status origin_open(tally_job *job, tt_error *error)
{
    int64_t is_wanted = job_writes(job, ".h5") || job_writes(job, ".hdf5");
    TRY(ranks_broadcast(&is_wanted, error));
    const int files = rank_index() == 0 ? job->line->operand_count : 0;
    return is_wanted ? tt_provenance_of_files(files, job->line->operands, &job->provenance, error)
                     : TT_OK;
}

tt_status origin_add(tally_job *job, const tt_segments *segments, tt_error *error)
{
    return job->provenance ? tt_provenance_add_segments(job->provenance, segments, error) : TT_OK;
}

static tt_status exchange(tt_provenance *provenance, void *bytes, size_t size, tt_error *error)
{
    TRY(ranks_agree(bytes ? TT_OK : FAIL(error, TT_NO_RESOURCE, "out of memory"), error));
    if (rank_index() > 0) {
        ranks_send(0, bytes, tt_provenance_export(provenance, bytes, size));
        return TT_OK;
    }
    tt_status status = TT_OK;
    for (int rank = 1; rank < rank_count(); rank++) {
        const size_t received = ranks_receive(rank, bytes, size);
        if (status == TT_OK) {
            status = tt_provenance_import(provenance, bytes, received, error);
        }
    }
    return status;
}

tt_status origin_gather(tally_job *job, const tt_track_reader *reader, tt_error *error)
{
    if (job->provenance == NULL) {
        return TT_OK;
    }
    TRY(tt_provenance_add_particle(job->provenance, tt_track_reader_particle(reader), error));
    const size_t size = tt_provenance_export(job->provenance, NULL, 0);
    void *bytes = malloc(size);
    const tt_status status = exchange(job->provenance, bytes, size, error);
    free(bytes);
    return status;
}
