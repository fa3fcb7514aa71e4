/* What all result formats share: the order of bins, the names of things, and derived values. */
#ifndef TT_IO_RESULTS_BINNING_H
#define TT_IO_RESULTS_BINNING_H

#include "tracktally.h"

/* Places in an index, after i, j and k. An index of four has the library's group, which counts the
 * bins of all filters. */
enum { TT_GROUP = 3, TT_MATERIAL_BIN, TT_TIME_BIN, TT_INDICES };

typedef struct tt_binning {
    const tt_tally_options *options;
    const tt_tally_details *details;
    const tt_mesh_options *mesh;
    const tt_tetrahedra *tetrahedra; /* NULL on another kind of mesh */
    int64_t size[4];                 /* ni, nj, nk, groups */
    int64_t extent[TT_INDICES];      /* the same, with each filter apart */
    bool has[TT_INDICES];            /* a filter that it has not has one bin */
    int64_t voxels, bins;
    int32_t columns;
} tt_binning;

/* The details may be NULL. */
tt_binning tt_binning_of(const tt_tally_options *options, const tt_tally_details *details);
void tt_binning_index(const tt_binning *binning, int64_t bin, int64_t index[4]);
/* Steps `box`, from all zeros, through the mesh in order of bins. False after the last slab. */
bool tt_binning_next_slab(const tt_binning *binning, tt_box *box);
enum { TT_SLAB_VOXELS = 1 << 17 };
int64_t tt_box_voxels(const tt_box *box);
/* A flat cell has no volume, and no score. */
static inline double tt_per_volume(double value, double volume)
{
    return value == 0 ? 0 : value / volume;
}

/* Divides a value per voxel of the box by that voxel's volume. */
void tt_divide_by_volume(const tt_binning *binning, const tt_box *box, double *values);

/* "flux", or the name of a response. */
const char *tt_column_name(const tt_tally_options *options, int32_t column);
const char *tt_mesh_kind_name(tt_mesh_kind kind);
const char *tt_edge_rule_name(tt_edge_rule rule);
const char *tt_coordinate_name(tt_mesh_kind kind, int axis);
const char *tt_coordinate_unit(tt_mesh_kind kind, int axis);

/* The middle of a bin on one axis, in that axis's coordinate. */
double tt_axis_middle(const tt_axis *axis, int64_t bin);
/* 0 where the mean is. */
double tt_relative_error(double mean, double deviation);

bool tt_same_values(const double *a, const double *b, int64_t count);
/* Names the first difference that makes the sums of two tallies unlike, or gives NULL. */
const char *tt_options_difference(const tt_tally_options *a, const tt_tally_options *b);

#endif
