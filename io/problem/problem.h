/* A problem file's contents, for callers that change them before they make a walk. */
#ifndef TT_IO_PROBLEM_PROBLEM_H
#define TT_IO_PROBLEM_PROBLEM_H

#include "tracktally.h"

/* `problem` points into the arrays. */
typedef struct tt_problem_file {
    tt_problem problem;
    double *energies, *spectrum, *totals, *scatters;
    tt_material *materials;
    tt_region *regions;
} tt_problem_file;

/* Checks the file's form; tt_walk_create_problem checks its values. Free it whatever the outcome.
 */
tt_status tt_problem_file_read(const char *path, tt_problem_file *file, tt_error *error);
void tt_problem_file_free(tt_problem_file *file);

#endif
