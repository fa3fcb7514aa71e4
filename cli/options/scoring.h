/* The options that say what is scored, and how. */
#ifndef TT_CLI_OPTIONS_SCORING_H
#define TT_CLI_OPTIONS_SCORING_H

#include "cli/command.h"

extern const option_row scoring_rows[];

/* Makes an empty tally from the mesh and scoring options. */
tt_status tally_from_options(const command_line *line, tt_tally **tally, tt_error *error);
/* Leaves `rate` alone if --source-rate is absent. */
tt_status option_source_rate(const command_line *line, double *rate, tt_error *error);

#endif
