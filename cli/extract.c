/* tracktally extract */
#include "cli/options/tracks.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* `numbers` has room for one more than the commas of `list`, which is cut up. */
static tt_status extract_listed(const command_line *line, char *list, int64_t *numbers,
                                tt_error *error)
{
    int64_t count = 0;
    for (const char *item; (item = strsep(&list, ",")) != NULL;) {
        uint64_t number = 0;
        if (!parse_whole(item, &number) || number >= TT_MAX_HISTORIES) {
            return FAIL(error, TT_BAD_INPUT,
                        "--only needs history numbers such as 12,28, and '%.200s' is not one",
                        item);
        }
        numbers[count++] = (int64_t)number;
    }
    tt_track_options options;
    tt_track_details details;
    TRY(track_options_from(line, &options, &details, error));
    const char *path = option_text(line, "output");
    TRY(check_output_path(line, path, error));
    int64_t segments = 0;
    TRY(tt_tracks_extract(&options, &details, count, numbers, path, &segments, error));
    progress_clear();
    fprintf(stderr, "Wrote %" PRId64 " segments to %s\n", segments, path);
    return TT_OK;
}

static int extract(const command_line *line, tt_error *error)
{
    const char *only = option_text(line, "only");
    if (only == NULL || option_text(line, "output") == NULL) {
        return FAIL(error, TT_BAD_INPUT,
                    "extract needs histories and a file to write: --only 12,28 -o worst.csv");
    }
    char *list = strdup(only);
    int64_t *numbers = calloc(strlen(only) + 1, sizeof *numbers);
    const tt_status status = list != NULL && numbers != NULL
                                 ? extract_listed(line, list, numbers, error)
                                 : FAIL(error, TT_NO_RESOURCE, "out of memory");
    free(list);
    free(numbers);
    return status;
}

static const option_row extract_rows[] = {
    {"only", "N,N,...", "the histories, by the numbers that --diagnose gives them", false},
    {"output", "OUT", "a .csv track file, or .vtp lines for ParaView", false},
    {0},
};

const command extract_command = {
    .name = "extract",
    .usage = "TRACKS... --only N,N,... -o OUT",
    .summary = "Write the tracks of a few histories, to look at.",
    .details = "Give the track options of the tally that named the histories.\n\n"
               "Example:\n  tracktally extract tracks.h5 --only 12,28 -o worst.vtp",
    .groups = {{"Tracks", track_rows}, {"Output", extract_rows}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = extract,
};
