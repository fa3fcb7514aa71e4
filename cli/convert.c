/* tracktally convert */
#include "cli/options/tracks.h"
#include "cli/progress.h"

#include <inttypes.h>

static void print_columns(const tt_conversion *conversion)
{
    static const struct {
        unsigned flag;
        const char *name;
    } columns[] = {{TT_ENERGY, "energy"},
                   {TT_WEIGHT, "weight"},
                   {TT_MATERIAL, "material"},
                   {TT_TIME, "time"},
                   {TT_PARTICLE, "particle"}};
    fputs("  with history", stderr);
    for (size_t n = 0; n < sizeof columns / sizeof *columns; n++) {
        if (conversion->fields & columns[n].flag) {
            fprintf(stderr, ", %s", columns[n].name);
        }
    }
    if (conversion->particle[0] != '\0') {
        fprintf(stderr, " (%s)", conversion->particle);
    }
    fputc('\n', stderr);
}

static int convert(const command_line *line, tt_error *error)
{
    const double start = clock_seconds();
    tt_track_options options;
    tt_track_details details;
    TRY(track_options_from(line, &options, &details, error));
    const char *path = option_text(line, "output");
    if (path == NULL) {
        return FAIL(error, TT_BAD_INPUT, "name the track file to write: -o FILE.h5");
    }
    TRY(check_output_path(line, path, error));
    tt_conversion conversion;
    TRY(tt_tracks_convert(&options, &details, path, &conversion, error));
    progress_clear();
    fprintf(stderr, "Wrote %" PRId64 " segments of %" PRId64 " histories to %s in %.3g s\n",
            conversion.segments, conversion.histories, path, clock_seconds() - start);
    print_columns(&conversion);
    if (conversion.warning[0] != '\0') {
        fprintf(stderr, "warning: %s\n", conversion.warning);
    }
    return TT_OK;
}

static const option_row convert_rows[] = {
    {"batches", "B", "the batches that a tally of the file has unless it asks for others", false},
    {"output", "OUT", "the track file to write: .h5", false},
    {0},
};

const command convert_command = {
    .name = "convert",
    .usage = "TRACKS... -o OUT.h5",
    .summary = "Rewrite track files as one that is fast to tally.",
    .details =
        "A tally of OUT.h5 gives what one of TRACKS with these options does. The file keeps\n"
        "energies, times and every kind of particle, unless --particle chooses one.\n\n"
        "Example:\n"
        "  tracktally convert tracks.h5 --statepoint statepoint.10.h5 -o fast.h5",
    .groups = {{"Tracks", track_rows}, {"Output", convert_rows}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = convert,
};
