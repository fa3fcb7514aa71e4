/* --and cuts a command line into sections, one for each tally of a pass. */
#ifndef TT_CLI_OPTIONS_SECTIONS_H
#define TT_CLI_OPTIONS_SECTIONS_H

#include "cli/command.h"

enum { MAX_SECTIONS = 100 };

extern const option_row section_rows[];

int section_count(const command_line *line);
/* The line that would make tally `index`, from 0, alone. Free `section` whatever the outcome. */
tt_status section_line(const command_line *line, int index, command_line *section, tt_error *error);

#endif
