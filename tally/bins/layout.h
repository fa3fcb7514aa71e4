/* Where each sum lies in a tally's address space.
 *
 * Voxels lie in bricks of up to 64 whose address bits take turns among the axes: 2x2x1 voxels share
 * a 32-byte sector, 4x2x2 a 128-byte line and 4x4x4 a page of sparse storage. A track then stays
 * near its last address whichever way it goes. Tetrahedra lie in the order of their tables. */
#ifndef TT_TALLY_BINS_LAYOUT_H
#define TT_TALLY_BINS_LAYOUT_H

#include "core/invariant.h"
#include "tally/tuning.h"

enum { TT_BRICK_BITS = 6 };

typedef struct tt_layout {
    const int64_t *offset[3]; /* by axis and index; a voxel's address is the sum of its three */
    int64_t voxel_stride, group_stride, column_stride;
    int64_t words; /* the size of the address space, in whole pages and whole bins */
    int32_t count[3], groups, columns;
    int32_t bricks[3];
    int32_t brick_bits;
    int8_t axis_of_bit[TT_BRICK_BITS];
    int8_t bits_of_axis[3];
    const int32_t *given_cells; /* from tt_mesh_given_cells; on the host alone */
} tt_layout;

TT_INLINE bool tt_is_voxel(const tt_layout *layout, const int32_t index[3])
{
    return index[0] >= 0 && index[0] < layout->count[0] && index[1] >= 0 &&
           index[1] < layout->count[1] && index[2] >= 0 && index[2] < layout->count[2];
}

TT_INLINE int64_t tt_voxel_address(const tt_layout *layout, const int32_t index[3])
{
    TT_ASSERT(tt_is_voxel(layout, index));
    return layout->offset[0][index[0]] + layout->offset[1][index[1]] + layout->offset[2][index[2]];
}

/* The same, without tables, for a layout of one column and group that has no bricks. */
TT_INLINE int64_t tt_row_address(const tt_layout *layout, const int32_t index[3])
{
    TT_ASSERT(tt_is_voxel(layout, index));
    return ((int64_t)index[2] * layout->count[1] + index[1]) * layout->count[0] + index[0];
}

/* Of a tetrahedron, by the number that its cursor gives. */
TT_INLINE int64_t tt_cell_address(const tt_layout *layout, int32_t cell)
{
    TT_ASSERT(cell >= 0 && cell < layout->count[0]);
    return cell * layout->voxel_stride;
}

TT_BEGIN_C
/* Free the layout whether or not this succeeds. */
tt_status tt_layout_create(tt_layout *layout, const tt_mesh *mesh, int32_t groups, int32_t columns,
                           tt_tuning tuning, tt_error *error);
void tt_layout_free(tt_layout *layout);
int64_t tt_layout_bins(const tt_layout *layout);
/* The address of a bin's column 0. */
int64_t tt_bin_address(const tt_layout *layout, int64_t bin);
/* The bin of an address that is not padding. */
int64_t tt_bin_at(const tt_layout *layout, int64_t address);
TT_END_C

#endif
