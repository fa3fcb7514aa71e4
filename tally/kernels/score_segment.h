/* The track-length estimator in its plainest form: one segment, voxel after voxel. */
#ifndef TT_TALLY_KERNELS_SCORE_SEGMENT_H
#define TT_TALLY_KERNELS_SCORE_SEGMENT_H

#include "mesh/cursor.h"
#include "tally/kernels/job.h"

TT_INLINE void tt_score_segment(const tt_job *job, tt_segment segment, tt_counters *counters,
                                unsigned features)
{
    const int64_t base = tt_admit(job, &segment, counters, features);
    if (base < 0) {
        return;
    }
    const int columns = features & TT_FOR_RESPONSES ? 1 + job->responses.count : 1;
    double factors[TT_MAX_RESPONSES];
    if (columns > 1) {
        tt_column_factors(job, &segment, 1, columns, factors, 1, counters);
    }
    const tt_mesh_family family = features & TT_FOR_TETRAHEDRA ? TT_OF_TETRAHEDRA
                                  : features & TT_FOR_CURVED   ? TT_OF_CURVES
                                                               : TT_OF_BOXES;
    tt_cursor cursor;
    if (!tt_cursor_start(&cursor, family, &job->grid, &segment)) {
        return;
    }
    tt_crossing crossing;
    while (tt_cursor_next(&cursor, family, &job->grid, &crossing)) {
        if (!(crossing.length > 0)) {
            continue;
        }
        counters->crossings++;
        int64_t address =
            base + (family == TT_OF_TETRAHEDRA ? tt_cell_address(&job->layout, crossing.index[0])
                    : features & TT_FOR_ROWS   ? tt_row_address(&job->layout, crossing.index)
                                               : tt_voxel_address(&job->layout, crossing.index));
        tt_deposit(job, address, tt_score_of(job, crossing.length * segment.weight, features),
                   features);
        for (int n = 1; n < columns; n++) {
            address += job->layout.column_stride;
            tt_deposit(job, address, tt_score_of(job, crossing.length * factors[n - 1], features),
                       features);
        }
    }
}

#endif
