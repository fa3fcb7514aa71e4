/* The options that say what is scored, and how. */
#ifndef TT_CLI_OPTIONS_SCORING_H
#define TT_CLI_OPTIONS_SCORING_H

#include "cli/command.h"

extern const option_row scoring_rows[];

/* Makes an empty tally from the mesh and scoring options. `kinds` gets the one kind of particle
 * that each response is for, or TT_ALL_PARTICLES. */
tt_status tally_from_options(const command_line *line, tt_tally **tally,
                             int32_t kinds[TT_MAX_RESPONSES], tt_error *error);
/* Leaves `rate` alone if --source-rate is absent. */
tt_status option_source_rate(const command_line *line, double *rate, tt_error *error);

#endif
