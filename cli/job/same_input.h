/* Ranks add up parts of one job, so all must be given the same. Each rank reads its own copy of a
 * file, and a stale one would mix two runs. Every rank calls these; one that differs fails. */
#ifndef TT_CLI_JOB_SAME_INPUT_H
#define TT_CLI_JOB_SAME_INPUT_H

#include "cli/command.h"

/* The options that bear on the result. */
tt_status check_same_arguments(const command_line *line, tt_error *error);
tt_status check_same_responses(const command_line *line, const tt_tally *tally, tt_error *error);
tt_status check_same_mesh(const command_line *line, const tt_tally *tally, tt_error *error);
/* The walk, with what it took from a problem file. */
tt_status check_same_walk(const command_line *line, const tt_walk *walk, tt_error *error);
/* Every byte of regular files, which may have other names on other ranks. */
tt_status check_same_files(int count, const char *const *paths, tt_error *error);

#endif
