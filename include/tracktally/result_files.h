/* Writing, merging and comparing results. Part of <tracktally.h>.
 * These functions are in libtracktally-io, which needs HDF5. */
#ifndef TRACKTALLY_RESULT_FILES_H
#define TRACKTALLY_RESULT_FILES_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* ---- Result files: .csv, .vtr (Cartesian), .vts (curved), .vtu or .h5, in any letter case ---- */

/* Which histories a result holds, so that a merge can refuse to count any of them twice. */
typedef struct tt_provenance tt_provenance;

/* The provenance of `count` histories of a walk, numbered from `first_history`. */
TT_API tt_status tt_provenance_of_walk(const tt_walk *walk, int64_t first_history, int64_t count,
                                       tt_provenance **provenance, tt_error *error);
/* The provenance of track files, which are known by their contents. "-" is standard input. */
TT_API tt_status tt_provenance_of_files(int count, const char *const *paths,
                                        tt_provenance **provenance, tt_error *error);
/* Notes the segments that are scored, on the host and in any order, with positions as their
 * `history` if they have any. A merge then knows them from whatever file they came. */
TT_API tt_status tt_provenance_add_segments(tt_provenance *provenance, const tt_segments *segments,
                                            tt_error *error);
/* Notes their kind, as tt_track_reader_particle spells it, so that a merge can refuse another. */
TT_API tt_status tt_provenance_add_particle(tt_provenance *provenance, const char *particle,
                                            tt_error *error);
/* Returns the size of what has been noted of segments, and writes it to `bytes` if it fits. */
TT_API size_t tt_provenance_export(const tt_provenance *provenance, void *bytes, size_t capacity);
/* Adds that from another thread or process, which scored another part of the same run. */
TT_API tt_status tt_provenance_import(tt_provenance *provenance, const void *bytes, size_t size,
                                      tt_error *error);
/* Frees a provenance. */
TT_API void tt_provenance_destroy(tt_provenance *provenance);

/* Zero is the default of every field. */
typedef struct tt_write_options {
    bool nonzero; /* a CSV file lists only the bins that scored */
    const tt_provenance *provenance;
    /* Makes a checkpoint: an HDF5 result, whatever its name, that holds this text to tell which
     * run it belongs to, and all the counts, but no arrays of means. */
    const char *checkpoint;
} tt_write_options;

/* Finds out, before a long run, whether tt_results_write would refuse: an unknown extension, a
 * format that does not suit the mesh, a response's name, or a place that cannot be written. */
TT_API tt_status tt_results_check(const tt_tally_options *tally, int count,
                                  const char *const *paths, const tt_write_options *options,
                                  tt_error *error);
/* The same, for a tally with details, which may be NULL. */
TT_API tt_status tt_results_check_with(const tt_tally_options *tally,
                                       const tt_tally_details *details, int count,
                                       const char *const *paths, const tt_write_options *options,
                                       tt_error *error);
/* Whether this result or series would mislead, as a .vts file does whose bins span wide angles. If
 * so, writes why and the remedy to `text`. */
TT_API bool tt_results_warning(const tt_tally_options *tally, const char *path, char *text,
                               size_t size);
/* Writes the ended batches to each path. No file is replaced until all are written in full.
 * With time bins, NAME.pvd gives a series in time: NAME_0.vtr for the first bin, and so on. */
TT_API tt_status tt_results_write(tt_tally *tally, int count, const char *const *paths,
                                  const tt_write_options *options, tt_error *error);

/* A VTK file per batch and their index, for ParaView: NAME.pvd lists NAME_1.vtr, NAME_2.vtr...
 * NAME.vtu.pvd lists NAME_1.vtu and so on. */
typedef struct tt_series tt_series;

#define TT_MAX_SERIES_FILES 10000

/* Checks a path that ends in .pvd, and starts a series. A run that goes on from a checkpoint keeps
 * the files of the batches that the tally has already ended. */
TT_API tt_status tt_series_create(tt_tally *tally, const char *path, tt_series **series,
                                  tt_error *error);
/* Writes the tally as it stands, numbered by its ended batches, and renews the index. */
TT_API tt_status tt_series_add(tt_series *series, tt_error *error);
/* Frees a series. Its files stay. */
TT_API void tt_series_destroy(tt_series *series);

/* An open HDF5 result or checkpoint. */
typedef struct tt_result tt_result;

typedef struct tt_result_info {
    tt_tally_options options; /* mesh, groups, responses, edge rule and `exact` */
    tt_counts counts;         /* histories, batches and segments; the rest in a checkpoint only */
    const char *checkpoint;   /* as in tt_write_options; NULL in a plain result */
} tt_result_info;

/* Opens a result and reads its description. */
TT_API tt_status tt_result_open(const char *path, tt_result **result, tt_error *error);
/* Closes a result. */
TT_API void tt_result_close(tt_result *result);
/* The description, valid while the result is open. */
TT_API const tt_result_info *tt_result_describe(const tt_result *result);
/* The details that go with its options, likewise. */
TT_API const tt_tally_details *tt_result_describe_details(const tt_result *result);
/* Adds the result's batches and counts to a tally. Refuses one with other options, naming them. */
TT_API tt_status tt_result_add_to(tt_result *result, tt_tally *tally, tt_error *error);

/* Adds up HDF5 results in a new tally. Refuses different options, problems or particles, and
 * histories that occur twice. Both objects are the caller's to destroy. */
TT_API tt_status tt_results_merge(int count, const char *const *paths, tt_tally **tally,
                                  tt_provenance **provenance, tt_error *error);

/* One quantity of two results: the track length, the flux or a response. */
typedef struct tt_compared {
    char name[128];
    bool found[2];          /* in each result; only what both have is compared */
    tt_agreement agreement; /* over the bins that scored in either; the second is the reference */
    int64_t worst_index[4]; /* i, j, k and group */
    bool has_deviations;    /* in both results; if so, the same again for them: */
    tt_agreement deviation_agreement;
    int64_t worst_deviation_index[4];
} tt_compared;

typedef struct tt_comparison {
    int32_t count;
    tt_compared quantities[2 * (2 + TT_MAX_RESPONSES)];
} tt_comparison;

/* Compares the means and deviations of two results, CSV or HDF5, beyond a floor of rounding size.
 * A disagreement is a finding; different meshes or groups are a failure. */
TT_API tt_status tt_results_compare(const char *path, const char *reference_path,
                                    double relative_tolerance, tt_comparison *comparison,
                                    tt_error *error);

/* The rest of a worst bin's index. Each is -1 if the results have no such bins. */
typedef struct tt_further_index {
    int64_t material_bin, time_bin;
} tt_further_index;

/* By quantity, for those that both results have. Set `size` to its sizeof. */
typedef struct tt_comparison_details {
    size_t size;
    tt_further_index worst[2 + TT_MAX_RESPONSES], worst_deviation[2 + TT_MAX_RESPONSES];
} tt_comparison_details;

/* The same comparison, which also fills in details, if they are not NULL. */
TT_API tt_status tt_results_compare_with(const char *path, const char *reference_path,
                                         double relative_tolerance, tt_comparison *comparison,
                                         tt_comparison_details *details, tt_error *error);

typedef struct tt_slice_options {
    const char *axis;     /* the coordinate that is held fixed; NULL: z or phi, or a flat one */
    int64_t index, group; /* -1: those of the highest value */
    const char *response; /* NULL: the flux */
} tt_slice_options;

typedef struct tt_slice_cell {
    double middle[2], width[2];
    double value, relative_error; /* per source history and volume */
} tt_slice_cell;

/* The scored voxels of one layer and group, in the mesh's own coordinates. */
typedef struct tt_slice {
    const char *coordinate[3], *unit[3]; /* the two of the cells, then the fixed one */
    int64_t index, group;
    double low, high;               /* of the layer */
    double energy_low, energy_high; /* of the group; NaN without groups */
    bool has_errors;
    int64_t count;
    tt_slice_cell *cells;
} tt_slice;

/* Reads a slice of a CSV or HDF5 result, and refuses one in which nothing scored, or of tetrahedra.
 */
TT_API tt_status tt_slice_read(const char *path, const tt_slice_options *options, tt_slice *slice,
                               tt_error *error);
/* Frees the cells. */
TT_API void tt_slice_free(tt_slice *slice);

typedef enum tt_view_kind {
    TT_VIEW_MAP = 0,  /* a layer of the mesh */
    TT_VIEW_LINE,     /* a row of voxels */
    TT_VIEW_SPECTRUM, /* the groups of one voxel */
    TT_VIEW_TIME      /* its time bins */
} tt_view_kind;

#define TT_ALL_GROUPS (-2)

/* Set `size` to sizeof(tt_view_options). What is left open passes through the highest bin. */
typedef struct tt_view_options {
    size_t size;
    tt_view_kind kind;
    const char *axis;               /* held fixed in a map, as in a slice; a line runs along it */
    int64_t index;                  /* of a map's layer, or -1 */
    int64_t group;                  /* of a map or line, or -1; TT_ALL_GROUPS: their sum */
    const double *at;               /* x, y, z of a point to pass through, or NULL */
    const char *response;           /* NULL: the flux */
    int64_t material_bin, time_bin; /* like `group` */
} tt_view_options;

typedef struct tt_view_axis {
    const char *name, *unit; /* a coordinate of the mesh, "energy", "material" or "time" */
    int64_t index;           /* of its bin, if it is held; TT_ALL_GROUPS for a sum */
    double low, high;        /* of the view's bins */
} tt_view_axis;

typedef struct tt_view_bin {
    int64_t index[2]; /* these three are on the axes that vary */
    double middle[2], width[2];
    double value;         /* per source history and volume */
    double deviation;     /* NaN with one batch, and for a sum of groups, which are correlated */
    double outline[4][2]; /* in a map of tetrahedra; a triangle repeats its last corner */
} tt_view_bin;

/* The scored bins of a map, line or spectrum, in order, in the mesh's own coordinates.
 * Tetrahedra are cut at a point: a held axis has that coordinate as `low` and `high`, and a bin of
 * a map or line has its cell as index[0], and the middle and width of its part of the cut. */
typedef struct tt_view {
    tt_mesh_kind mesh_kind;
    double origin[3];             /* of r; a cylinder's z counts from 0, so its third is 0 */
    int32_t varying, axis_count;  /* the first `varying` axes vary, and the others are held */
    tt_view_axis *axes;           /* with those of the filters that the result has */
    bool has_errors, sums_groups; /* every bin has a deviation; some bin adds up several */
    int64_t count;
    tt_view_bin *bins;
    double source_rate; /* if not 0, values are per second of it, not per source history */
} tt_view;

/* Reads a view of a CSV or HDF5 result, and refuses one in which nothing scored. */
TT_API tt_status tt_view_read(const char *path, const tt_view_options *options, tt_view *view,
                              tt_error *error);
/* Frees the axes and bins. */
TT_API void tt_view_free(tt_view *view);

/* Writes any other file, such as a picture, as results are written: whole or not at all. */
TT_API tt_status tt_file_write(const char *path, const void *bytes, size_t size, tt_error *error);

#endif
