/* The options that say how track files are read. */
#ifndef TT_CLI_OPTIONS_TRACKS_H
#define TT_CLI_OPTIONS_TRACKS_H

#include "cli/command.h"

extern const option_row track_rows[];

/* Fills both structs, but for what the details say of the tallies. They point into the line. */
tt_status track_options_from(const command_line *line, tt_track_options *options,
                             tt_track_details *details, tt_error *error);

#endif
