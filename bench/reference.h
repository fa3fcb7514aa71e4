/* What `sequential` scores, and the rule by which another kernel agrees with it. */
#ifndef TT_BENCH_REFERENCE_H
#define TT_BENCH_REFERENCE_H

#include "tracktally.h"

/* Start from zeros. */
typedef struct reference {
    tt_box window; /* the voxels that are checked */
    int32_t groups, columns;
    double *sums;           /* by column, group, k, j and i of the window */
    double *heaviest;       /* weight by voxel; NULL: `lightest` stands in, which is stricter */
    double lightest, width; /* the smallest weight and voxel width */
    int64_t crossings;      /* if the window is the whole mesh */
} reference;

/* Scores host segments on all cores, each running `sequential` on a share. A NULL window is the
 * whole mesh; any other needs a Cartesian mesh. */
tt_status reference_compute(reference *expected, const tt_tally_options *scoring,
                            const tt_segments *segments, const tt_box *window, tt_error *error);
void reference_free(reference *expected);

/* Compares the sums of a tally's ended batches, bin by bin. A bin agrees if
 * |got - reference| <= 1e-10 |reference| + 1e-12 * voxel width * the largest weight in it. */
tt_status reference_compare(const reference *expected, tt_tally *tally, tt_agreement *agreement,
                            tt_error *error);

/* The same for the sums of one group and column, by voxel of the window. */
tt_agreement reference_compare_values(const reference *expected, const double *values);

/* The position of a voxel in the window's arrays, or -1 if it is outside. */
static inline int64_t window_position(const tt_box *window, const int64_t index[3])
{
    int64_t position = 0;
    for (int a = 2; a >= 0; a--) {
        const int64_t offset = index[a] - window->first[a];
        if (offset < 0 || offset >= window->count[a]) {
            return -1;
        }
        position = position * window->count[a] + offset;
    }
    return position;
}

static inline int64_t window_voxels(const tt_box *window)
{
    return window->count[0] * window->count[1] * window->count[2];
}

/* Fills in `heaviest`, `lightest` and `width`. */
tt_status reference_find_floors(reference *expected, const tt_mesh *mesh,
                                const tt_segments *segments, tt_error *error);

#endif
