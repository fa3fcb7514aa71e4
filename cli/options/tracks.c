#include "cli/options/tracks.h"

#include "cli/progress.h"

const option_row track_rows[] = {
    {"histories", "N", "source histories, with those that left no segment (default: count)", false},
    {"particle", "NAME", "the kind to take from files that have several, or all", false},
    {"columns", "NAME=COLUMN,...", "the files' own names for our columns, such as x0=preX", false},
    {"length-unit", "UNIT", "of the files: um, mm, cm (default) or m", false},
    {"energy-unit", "UNIT", "of the files: eV (default), keV, MeV or GeV", false},
    {"time-unit", "UNIT", "of the files: ns, us, ms or s (default)", false},
    {"statepoint", "FILE", "of the OpenMC run: gives its batches, and checks the tracks", false},
    {"inactive", "K", "leave out the first K batches of an OpenMC run", false},
    {0},
};

static void show_progress(void *context, double done, double total, const char *unit)
{
    (void)context;
    progress_show(done, total, unit);
}

tt_status track_options_from(const command_line *line, tt_track_options *options,
                             tt_track_details *details, tt_error *error)
{
    *options = (tt_track_options){.paths = line->operands,
                                  .path_count = line->operand_count,
                                  .particle = option_text(line, "particle")};
    *details = (tt_track_details){.size = sizeof *details,
                                  .columns = option_text(line, "columns"),
                                  .length_unit = option_text(line, "length-unit"),
                                  .energy_unit = option_text(line, "energy-unit"),
                                  .time_unit = option_text(line, "time-unit"),
                                  .statepoint = option_text(line, "statepoint"),
                                  .progress = show_progress};
    TRY(option_count(line, "histories", 1, TT_MAX_HISTORIES, &options->histories, error));
    TRY(option_count(line, "batches", 1, TT_MAX_HISTORIES, &options->batches, error));
    return option_count(line, "inactive", 0, TT_MAX_HISTORIES, &options->inactive, error);
}
