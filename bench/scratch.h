/* A temporary folder for the studies that need files. */
#ifndef TT_BENCH_SCRATCH_H
#define TT_BENCH_SCRATCH_H

#include "tracktally.h"

#include <limits.h>

typedef struct scratch_path {
    char text[PATH_MAX];
} scratch_path;

/* Makes a new folder in $TMPDIR, else in /tmp. */
tt_status scratch_create(scratch_path *folder, tt_error *error);
scratch_path scratch_file(const scratch_path *folder, const char *name);
/* Removes the folder with all that it holds. */
void scratch_remove(const scratch_path *folder);

#endif
