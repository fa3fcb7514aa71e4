#include "cli/job/origin.h"

#include "cli/job/outputs.h"
#include "cli/ranks/ranks.h"

#include <stdlib.h>

tt_status origin_open(job_tally *part, tt_error *error)
{
    int64_t is_wanted = outputs_include(part, ".h5") || outputs_include(part, ".hdf5");
    TRY(ranks_broadcast(&is_wanted, error));
    const int files = rank_index() == 0 ? part->line.operand_count : 0;
    return is_wanted ? tt_provenance_of_files(files, part->line.operands, &part->provenance, error)
                     : TT_OK;
}

tt_status origin_add(job_tally *part, const tt_segments *segments, tt_error *error)
{
    return part->provenance ? tt_provenance_add_segments(part->provenance, segments, error) : TT_OK;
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

tt_status origin_gather(job_tally *part, const tt_track_reader *reader, tt_error *error)
{
    if (part->provenance == NULL) {
        return TT_OK;
    }
    TRY(tt_provenance_add_particle(part->provenance,
                                   tt_track_reader_particle_of(reader, part->number - 1), error));
    const size_t size = tt_provenance_export(part->provenance, NULL, 0);
    void *bytes = malloc(size);
    const tt_status status = exchange(part->provenance, bytes, size, error);
    free(bytes);
    return status;
}
