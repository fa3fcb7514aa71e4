#include "tally/bins/layout.h"

#include "core/error.h"
#include "core/numbers.h"
#include "mesh/grid.h"
#include "tally/store/pages.h"

#include <stdlib.h>

/* Deals the brick's bits out in turn, passing over axes that are too short to fill them. */
static void shape_bricks(tt_layout *layout, int most_bits)
{
    for (int turn = 0; turn < 3 * most_bits && layout->brick_bits < most_bits; turn++) {
        const int8_t a = (int8_t)(turn % 3);
        if (layout->count[a] > 1 << layout->bits_of_axis[a]) {
            layout->axis_of_bit[layout->brick_bits++] = a;
            layout->bits_of_axis[a]++;
        }
    }
    for (int a = 0; a < 3; a++) {
        layout->bricks[a] = (int32_t)tt_divide_up(layout->count[a], 1 << layout->bits_of_axis[a]);
    }
}

static int64_t padded_voxels(const tt_layout *layout)
{
    return ((int64_t)layout->bricks[0] * layout->bricks[1] * layout->bricks[2])
           << layout->brick_bits;
}

static int64_t take_stride(int64_t *size, int64_t extent)
{
    const int64_t stride = *size;
    *size *= extent;
    return stride;
}

static void set_strides(tt_layout *layout, tt_tuning tuning)
{
    int64_t size = 1;
    layout->column_stride = take_stride(&size, layout->columns);
    if (tuning.groups_inside) {
        layout->group_stride = take_stride(&size, layout->groups);
    }
    layout->voxel_stride = take_stride(&size, padded_voxels(layout));
    if (!tuning.groups_inside) {
        layout->group_stride = take_stride(&size, layout->groups);
    }
    const int64_t whole = (int64_t)TT_PAGE_WORDS * layout->columns;
    layout->words = tt_divide_up(size, whole) * whole;
}

static int64_t offset_of(const tt_layout *layout, int a, int32_t index)
{
    int64_t inside = 0;
    int64_t brick = index;
    for (int bit = 0; bit < layout->brick_bits; bit++) {
        if (layout->axis_of_bit[bit] == a) {
            inside |= (brick & 1) << bit;
            brick >>= 1;
        }
    }
    for (int faster = 0; faster < a; faster++) {
        brick *= layout->bricks[faster];
    }
    return ((brick << layout->brick_bits) + inside) * layout->voxel_stride;
}

tt_status tt_layout_create(tt_layout *layout, const tt_mesh *mesh, int32_t groups, int32_t columns,
                           tt_tuning tuning, tt_error *error)
{
    *layout = (tt_layout){.groups = groups, .columns = columns};
    layout->given_cells = tt_mesh_given_cells(mesh);
    double sums = (double)groups * columns;
    for (int a = 0; a < 3; a++) {
        layout->count[a] = (int32_t)tt_mesh_describe(mesh)->axis[a].count;
        sums *= layout->count[a];
    }
    if (sums > (double)TT_MAX_BINS) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "too many bins: voxels times groups, time and material bins times (1 + responses) is "
            "%.3g and the limit is %.3g; use a coarser mesh or fewer groups or bins",
            sums, (double)TT_MAX_BINS);
    }
    shape_bricks(layout,
                 tuning.disabled & TT_BRICKS || layout->given_cells != NULL ? 0 : TT_BRICK_BITS);
    set_strides(layout, tuning);
    for (int a = 0; a < 3; a++) {
        int64_t *offset = malloc((size_t)layout->count[a] * sizeof *offset);
        if (offset == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        for (int32_t index = 0; index < layout->count[a]; index++) {
            const bool renumbered = a == 0 && layout->given_cells != NULL;
            offset[renumbered ? layout->given_cells[index] : index] = offset_of(layout, a, index);
        }
        layout->offset[a] = offset;
    }
    return TT_OK;
}

void tt_layout_free(tt_layout *layout)
{
    for (int a = 0; a < 3; a++) {
        free((void *)layout->offset[a]);
    }
}

int64_t tt_layout_bins(const tt_layout *layout)
{
    return (int64_t)layout->count[0] * layout->count[1] * layout->count[2] * layout->groups;
}

int64_t tt_bin_address(const tt_layout *layout, int64_t bin)
{
    int32_t index[3];
    for (int a = 0; a < 3; a++) {
        index[a] = (int32_t)(bin % layout->count[a]);
        bin /= layout->count[a];
    }
    return bin * layout->group_stride + tt_voxel_address(layout, index);
}

int64_t tt_bin_at(const tt_layout *layout, int64_t address)
{
    const int64_t voxel = address / layout->voxel_stride % padded_voxels(layout);
    int64_t brick = voxel >> layout->brick_bits;
    int64_t index[3];
    for (int a = 0; a < 3; a++) {
        index[a] = brick % layout->bricks[a];
        brick /= layout->bricks[a];
    }
    for (int bit = layout->brick_bits - 1; bit >= 0; bit--) {
        int64_t *owner = &index[layout->axis_of_bit[bit]];
        *owner = *owner << 1 | (voxel >> bit & 1);
    }
    index[0] = layout->given_cells != NULL ? layout->given_cells[index[0]] : index[0];
    int64_t bin = address / layout->group_stride % layout->groups;
    for (int a = 2; a >= 0; a--) {
        bin = bin * layout->count[a] + index[a];
    }
    return bin;
}
