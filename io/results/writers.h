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
    bool has_errors; /* there are none with one batch */
    tt_write_options options;
} tt_write_job;

tt_status tt_write_csv(const tt_write_job *job, tt_output *output, tt_error *error);
/* Whether every CSV result on this kind of mesh may have such a column, in any letter case. */
bool tt_is_fixed_column(tt_mesh_kind kind, const char *name);
/* Whether a spreadsheet would run a cell that holds `text`. CSV puts an apostrophe before it. */
bool tt_is_formula(const char *text);

tt_status tt_write_vtk(const tt_write_job *job, tt_output *output, tt_error *error);
/* That of the file with one cell a voxel. */
const char *tt_vtk_extension(tt_mesh_kind kind);
bool tt_is_vtk(const char *path);
/* Whether it is NAME.vtu.pvd, the index of NAME_1.vtu and so on. */
bool tt_is_faceted_series(const char *path);

tt_status tt_write_hdf5(const tt_write_job *job, tt_output *output, tt_error *error);

#endif
