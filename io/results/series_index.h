/* The .pvd index of a series of VTK files, which ParaView plays as an animation. */
#ifndef TT_IO_RESULTS_SERIES_INDEX_H
#define TT_IO_RESULTS_SERIES_INDEX_H

#include "io/results/writers.h"

#include <limits.h>

#define TT_INDEX_START                                                                             \
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n"
#define TT_INDEX_END "</Collection>\n</VTKFile>\n"

/* Whether it is NAME.vtu.pvd, the index of NAME_1.vtu and so on. */
bool tt_is_faceted_series(const char *index);
tt_status tt_check_index(const char *index, tt_error *error);
/* The path of the series' file with this number. */
const char *tt_series_file(const char *index, tt_mesh_kind kind, int64_t number,
                           char path[PATH_MAX]);
void tt_list_in_index(tt_output *index, double time, const char *path);

/* Writes a file for each time bin and then their index, each to one of `outputs`, and leaves them
 * to be committed. */
tt_status tt_write_time_series(const tt_write_job *job, const char *index, tt_output *outputs,
                               tt_error *error);

#endif
