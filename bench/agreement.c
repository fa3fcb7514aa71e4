/* The allowance of each bin, and the comparison with the reference. */
#include "bench/reference.h"
#include "core/arrays.h"
#include "core/error.h"
#include "core/numbers.h"
#include "mesh/cartesian.h"

#include <stdlib.h>

#define RELATIVE_TOLERANCE 1e-10
#define FLOOR_PER_WIDTH 1e-12
/* Among weights within this ratio, finding each voxel's largest is not worth a pass. */
#define LIKE_WEIGHTS 8
enum { SLAB_VOXELS = 1 << 22 };

/* The side of a cube that is as large as the smallest cell. */
static double smallest_cell(const tt_mesh *mesh)
{
    double volume = HUGE_VAL;
    for (int64_t cell = 0; cell < tt_mesh_tetrahedra(mesh)->cell_count; cell++) {
        volume = fmin(volume, tt_mesh_volume(mesh, cell, 0, 0));
    }
    return cbrt(volume);
}

static double narrowest_bin(const tt_mesh_options *mesh)
{
    double width = HUGE_VAL;
    for (int a = 0; a < (mesh->kind == TT_CARTESIAN ? 3 : 1); a++) {
        for (int64_t n = 0; n < mesh->axis[a].count; n++) {
            width = fmin(width, mesh->axis[a].edges[n + 1] - mesh->axis[a].edges[n]);
        }
    }
    return width;
}

static void mark_weight(const reference *expected, const tt_grid *grid, const tt_segment *segment)
{
    tt_cartesian_cursor cursor;
    if (!tt_cartesian_start(&cursor, grid, segment)) {
        return;
    }
    double weight = fabs(segment->weight);
    for (tt_crossing crossing; tt_cartesian_next(&cursor, grid, &crossing);) {
        const int64_t index[3] = {crossing.index[0], crossing.index[1], crossing.index[2]};
        const int64_t position = window_position(&expected->window, index);
        if (position < 0 || !(crossing.length > 0)) {
            continue;
        }
        double *heaviest = &expected->heaviest[position];
        double seen = 0;
        __atomic_load(heaviest, &seen, __ATOMIC_RELAXED);
        while (seen < weight && !__atomic_compare_exchange(heaviest, &seen, &weight, true,
                                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
    }
}

tt_status reference_find_floors(reference *expected, const tt_mesh *mesh,
                                const tt_segments *segments, tt_error *error)
{
    double lightest = segments->weight ? HUGE_VAL : 1;
    double heaviest = 0;
    const int64_t weights = segments->weight ? segments->count : 0;
#pragma omp parallel for reduction(min : lightest) reduction(max : heaviest)
    for (int64_t n = 0; n < weights; n++) {
        const double weight = fabs(segments->weight[n]);
        lightest = weight < lightest ? weight : lightest;
        heaviest = weight > heaviest ? weight : heaviest;
    }
    expected->lightest = lightest;
    expected->width = tt_mesh_tetrahedra(mesh) != NULL ? smallest_cell(mesh)
                                                       : narrowest_bin(tt_mesh_describe(mesh));
    const tt_grid grid = tt_mesh_grid(mesh, TT_EDGE_UPPER);
    if (heaviest <= LIKE_WEIGHTS * lightest || grid.kind != TT_CARTESIAN || expected->groups > 1) {
        return TT_OK;
    }
    expected->heaviest = calloc(window_voxels(&expected->window), sizeof(double));
    if (expected->heaviest == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
#pragma omp parallel for schedule(dynamic, 4096)
    for (int64_t n = 0; n < segments->count; n++) {
        const tt_segment segment = tt_segment_at(segments, n);
        mark_weight(expected, &grid, &segment);
    }
    return TT_OK;
}

static void merge(tt_agreement *all, const tt_agreement *part)
{
    tt_agreement merged = part->worst_excess > all->worst_excess || all->bins == 0 ? *part : *all;
    merged.bins = all->bins + part->bins;
    merged.disagreeing = all->disagreeing + part->disagreeing;
    merged.max_relative_difference =
        fmax(all->max_relative_difference, part->max_relative_difference);
    merged.total = all->total + part->total;
    merged.reference_total = all->reference_total + part->reference_total;
    *all = merged;
}

/* `means` are `count` values from element `first` of the reference's sums, within one plane. */
static void compare_slab(const reference *expected, const double *means, double histories,
                         int64_t first, int64_t count, tt_agreement *agreement)
{
    const int64_t first_voxel = first % window_voxels(&expected->window);
#pragma omp parallel
    {
        tt_agreement part = {0};
#pragma omp for nowait
        for (int64_t n = 0; n < count; n++) {
            const double weight =
                expected->heaviest ? expected->heaviest[first_voxel + n] : expected->lightest;
            tt_agreement_add(&part, first + n, means[n] * histories, expected->sums[first + n],
                             RELATIVE_TOLERANCE, FLOOR_PER_WIDTH * expected->width * weight);
        }
#pragma omp critical
        merge(agreement, &part);
    }
}

tt_agreement reference_compare_values(const reference *expected, const double *values)
{
    tt_agreement agreement = {0};
    compare_slab(expected, values, 1, 0, window_voxels(&expected->window), &agreement);
    return agreement;
}

tt_status reference_compare(const reference *expected, tt_tally *tally, tt_agreement *agreement,
                            tt_error *error)
{
    tt_counts counts;
    TT_TRY(tt_tally_counts(tally, &counts, error));
    const tt_box *window = &expected->window;
    const int64_t layer = window->count[0] * window->count[1];
    const int64_t layers = tt_divide_up(SLAB_VOXELS, layer);
    double *means = malloc(tt_min(layers, window->count[2]) * layer * sizeof *means);
    tt_status status = means ? TT_OK : TT_OUT_OF_MEMORY(error);
    *agreement = (tt_agreement){0};
    for (int32_t plane = 0; plane < expected->groups * expected->columns; plane++) {
        for (int64_t k = 0; k < window->count[2] && status == TT_OK; k += layers) {
            tt_box slab = *window;
            slab.first[2] += k;
            slab.count[2] = tt_min(layers, window->count[2] - k);
            status = tt_tally_read(tally, &slab, plane % expected->groups, plane / expected->groups,
                                   means, NULL, error);
            if (status == TT_OK) {
                compare_slab(expected, means, (double)counts.histories,
                             plane * window_voxels(window) + k * layer, window_voxels(&slab),
                             agreement);
            }
        }
    }
    free(means);
    return status;
}
