/* Filters of an OpenMC tally that our tallies lack. The audit applies them to the segments. */
#ifndef TT_IO_TRACKS_OPENMC_FILTERS_H
#define TT_IO_TRACKS_OPENMC_FILTERS_H

#include "io/core.h"
#include "io/tracks/datasets.h"

typedef struct tt_material_bin {
    double id;
    int64_t bin;
} tt_material_bin;

/* Start from zeros. A count of 0 means no such filter. */
typedef struct tt_segment_filters {
    bool rotated;
    double rotation[3][3], translation[3]; /* the mesh sees rotation (r - translation) */
    int64_t points;                        /* of an energy function */
    double *energy, *value;
    tt_interpolation interpolation;
    int32_t degree; /* of a polynomial through the nearest points, in its place; or 0 */
    int64_t material_count;
    tt_material_bin *materials; /* by rising id */
} tt_segment_filters;

/* Each reads an open filter. Bad input means that the audit can't follow it. */
tt_status tt_filters_read_rotation(tt_segment_filters *filters, hid_t filter, tt_error *error);
tt_status tt_filters_read_function(tt_segment_filters *filters, hid_t filter, tt_error *error);
tt_status tt_filters_read_materials(tt_segment_filters *filters, hid_t filter, tt_error *error);
void tt_filters_free(tt_segment_filters *filters);
bool tt_filters_exist(const tt_segment_filters *filters);

/* Replaces `kept` with the segments that pass, as the mesh sees them and weighted by the function.
 * Each one's energy becomes the middle of a unit bin: number material bin * groups + group.
 * `edges` is NULL for one group that takes any energy. */
tt_status tt_filters_apply(const tt_segment_filters *filters, int64_t groups, const double *edges,
                           const tt_arrays *segments, tt_array_buffer *kept, tt_error *error);

#endif
