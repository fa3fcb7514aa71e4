/* The options for time and material bins. */
#ifndef TT_CLI_OPTIONS_FILTERS_H
#define TT_CLI_OPTIONS_FILTERS_H

#include "cli/command.h"

/* Sets those of `details` that are given. Free them whatever the outcome. */
tt_status filters_from_options(const command_line *line, tt_tally_details *details,
                               tt_error *error);
void filters_free(const tt_tally_details *details);

#endif
