/* tracktally walk */
#include "cli/options/walk.h"
#include "cli/progress.h"

#include <inttypes.h>

enum { CHUNK_SEGMENTS = 1 << 17 };

static tt_status write_tracks(const command_line *line, walk_request *request,
                              tt_track_writer **writer, tt_error *error)
{
    const double start = clock_seconds();
    TRY(walk_from_options(line, request, error));
    const char *path = option_text(line, "output");
    if (path == NULL) {
        return FAIL(error, TT_BAD_INPUT, "name the track file to write: -o FILE.csv or -o FILE.h5");
    }
    TRY(check_output_path(line, path, error));
    TRY(tt_track_writer_create(path, request->fields, request->first_history, request->histories,
                               writer, error));
    int64_t segment_count = 0;
    do {
        progress_show((double)request->walked, (double)request->histories, "histories");
        TRY(walk_next_chunk(request, CHUNK_SEGMENTS, error));
        TRY(tt_track_writer_append_extended(*writer, &request->chunk, error));
        segment_count += request->chunk.segments.count;
    } while (request->chunk.segments.count > 0);
    TRY(tt_track_writer_finish(*writer, error));
    progress_clear();
    fprintf(stderr, "Wrote %" PRId64 " segments of %" PRId64 " histories to %s in %.3g s\n",
            segment_count, request->histories, path, clock_seconds() - start);
    return TT_OK;
}

static int walk(const command_line *line, tt_error *error)
{
    walk_request request;
    tt_track_writer *writer = NULL;
    const tt_status status = write_tracks(line, &request, &writer, error);
    tt_track_writer_destroy(writer);
    walk_request_free(&request);
    return status;
}

static const option_row track_output_rows[] = {
    {"output", "TRACKS", "the track file to write: .csv or .h5", false},
    {0},
};

const command walk_command = {
    .name = "walk",
    .usage = "--histories N [WALK] -o TRACKS",
    .summary = "Walk particles at random and write their tracks.",
    .details = "Example:\n  tracktally walk --histories 1e5 --mfp 2 --radius 20 -o tracks.h5",
    .groups = {{"Walk", walk_rows}, {"Output", track_output_rows}},
    .run = walk,
};
