#include "io/tracks/repeats.h"

#include "io/fingerprint.h"
#include "io/results/provenance.h"
#include "io/tracks/empty_file.h"

static tt_status take_fingerprint(tt_track_input *input, tt_error *error)
{
    return input->fingerprint != 0 ? TT_OK
                                   : tt_fingerprint_file(input->path, &input->fingerprint, error);
}

/* Separate files hold separate histories, so a repeat is legal, but it is seldom meant. */
static tt_status warn_of_repeats(tt_track_reader *reader, tt_error *error)
{
    for (tt_track_input *later = reader->inputs; later < reader->inputs + reader->input_count;
         later++) {
        for (tt_track_input *earlier = reader->inputs; earlier < later; earlier++) {
            if (earlier->bytes != later->bytes || earlier->format == TT_PIPE ||
                later->format == TT_PIPE) {
                continue;
            }
            TT_TRY(take_fingerprint(earlier, error));
            TT_TRY(take_fingerprint(later, error));
            if (earlier->fingerprint == later->fingerprint) {
                if (tt_track_file_is_empty(later->path)) {
                    break;
                }
                tt_track_reader_warn(
                    reader,
                    "%s and %s seem to hold the same tracks; they count as separate "
                    "histories, which makes the deviations too small",
                    earlier->path, later->path);
                return TT_OK;
            }
        }
    }
    return TT_OK;
}

/* Such as a file for each particle: as separate histories, these would be averaged, not added.
 * `sources` holds those of the earlier inputs, and takes in this one's. */
static tt_status add_sources(tt_track_reader *reader, int32_t index, const tt_provenance *own,
                             tt_provenance *sources, tt_error *error)
{
    tt_track_input *input = &reader->inputs[index];
    for (int64_t n = 0; n < own->count; n++) {
        tt_origin source = own->origins[n];
        source.input = index;
        for (int64_t at = 0; at < sources->count; at++) {
            if (sources->origins[at].key != source.key) {
                continue;
            }
            tt_track_input *earlier = &reader->inputs[sources->origins[at].input];
            TT_TRY(take_fingerprint(earlier, error));
            TT_TRY(take_fingerprint(input, error));
            if (earlier->fingerprint != input->fingerprint) {
                return TT_FAIL(error, TT_BAD_INPUT,
                               "%s and %s come from the same tracks, whose histories "
                               "would count twice; convert them once, with all their particles",
                               earlier->path, input->path);
            }
        }
        TT_TRY(tt_provenance_add(sources, &source, error));
    }
    return TT_OK;
}

static tt_status refuse_shared_sources(tt_track_reader *reader, tt_error *error)
{
    tt_provenance *sources = NULL;
    tt_status status = tt_provenance_of_files(0, NULL, &sources, error);
    for (int32_t index = 0; index < reader->input_count && status == TT_OK; index++) {
        const char *path = reader->inputs[index].path;
        tt_provenance *own = NULL;
        if (reader->inputs[index].format == TT_OUR_HDF5) {
            status = tt_provenance_of_files(1, &path, &own, error);
        }
        if (own != NULL) {
            status = add_sources(reader, index, own, sources, error);
        }
        tt_provenance_destroy(own);
    }
    tt_provenance_destroy(sources);
    return status;
}

tt_status tt_check_repeats(tt_track_reader *reader, tt_error *error)
{
    TT_TRY(reader->input_count > 1 ? refuse_shared_sources(reader, error) : TT_OK);
    return warn_of_repeats(reader, error);
}
