/* The writers of each result format, and the checks that they need first. */
#ifndef TT_IO_RESULTS_WRITERS_H
#define TT_IO_RESULTS_WRITERS_H

#include "io/output.h"
#include "io/results/binning.h"

/* The most bins of a format that lists them all, scored or not. */
#define TT_MAX_DENSE_BINS (INT64_C(1) << 30)

typedef struct tt_write_job {
    tt_tally *tally;
    tt_binning binning;
    double source_rate; /* 0: none */
    tt_counts counts;
    tt_filter_counts outside;
    bool has_errors; /* there are none with one batch */
    bool has_diagnosis;
    tt_write_options options;
} tt_write_job;

tt_status tt_write_csv(const tt_write_job *job, tt_output *output, tt_error *error);
/* Whether every CSV result on this kind of mesh may have such a column, in any letter case. */
bool tt_is_fixed_column(tt_mesh_kind kind, const char *name);
/* Whether a spreadsheet would run a cell that holds `text`. CSV puts an apostrophe before it. */
bool tt_is_formula(const char *text);

tt_status tt_write_vtk(const tt_write_job *job, tt_output *output, tt_error *error);
/* The same for one time bin, or for all if it is -1. */
tt_status tt_write_vtk_of_time(const tt_write_job *job, int32_t time_bin, tt_output *output,
                               tt_error *error);
/* That of the file with one cell a voxel. */
const char *tt_vtk_extension(tt_mesh_kind kind);
bool tt_is_vtk(const char *path);

tt_status tt_write_hdf5(const tt_write_job *job, tt_output *output, tt_error *error);

#endif
