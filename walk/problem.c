/* Turns a problem into the tables that a flight reads. */
#include "core/error.h"
#include "walk/flight.h"
#include "walk/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Bounds the work of laying regions over each other. */
#define MAX_COVERED_CELLS (64 * TT_MAX_PROBLEM_CELLS)

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Lists the distinct faces of the regions on an axis, rising, and returns the cells between them.
 */
static int32_t list_planes(const tt_problem *problem, int axis, double *planes)
{
    const int32_t count = problem->region_count;
    for (int32_t index = 0; index < count; index++) {
        /* Adding 0 turns -0 into 0, whose order a sort would leave open. */
        planes[index] = problem->regions[index].low[axis] + 0.0;
        planes[count + index] = problem->regions[index].high[axis] + 0.0;
    }
    qsort(planes, 2 * (size_t)count, sizeof *planes, compare_doubles);
    int32_t last = 0;
    for (int32_t index = 1; index < 2 * count; index++) {
        if (planes[index] > planes[last]) {
            planes[++last] = planes[index];
        }
    }
    return last;
}

/* The number of planes after the first that are at or below `position`, up to `most`. */
static int32_t planes_passed(const tt_regions *regions, int axis, double position, int32_t most)
{
    return tt_first_above(regions->planes[axis] + 1, 0, most, 1, position);
}

static tt_status paint_cells(const tt_problem *problem, const tt_regions *regions,
                             uint16_t *cell_material, tt_error *error)
{
    int64_t covered = 0;
    for (int32_t index = 0; index < problem->region_count; index++) {
        const tt_region *region = &problem->regions[index];
        int32_t first[3];
        int32_t end[3];
        for (int axis = 0; axis < 3; axis++) {
            first[axis] = planes_passed(regions, axis, region->low[axis], regions->cells[axis]);
            end[axis] = planes_passed(regions, axis, region->high[axis], regions->cells[axis]);
        }
        covered += (int64_t)(end[0] - first[0]) * (end[1] - first[1]) * (end[2] - first[2]);
        if (covered > MAX_COVERED_CELLS) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "regions[%d]: the regions so far cover more than %" PRId64
                           " cells between them; leave out those that are hidden",
                           index, MAX_COVERED_CELLS);
        }
        const uint16_t material = (uint16_t)tt_problem_find_material(problem, region->material);
        for (int64_t k = first[2]; k < end[2]; k++) {
            for (int64_t j = first[1]; j < end[1]; j++) {
                uint16_t *row = cell_material + (k * regions->cells[1] + j) * regions->cells[0];
                for (int32_t i = first[0]; i < end[0]; i++) {
                    row[i] = material;
                }
            }
        }
    }
    return TT_OK;
}

/* Writes the cumulative shares of `amounts`, and the first and last group that has any.
 * With no amounts, everything is in the first group. */
static void accumulate(const double *amounts, int32_t groups, double *shares, int32_t *first,
                       int32_t *last)
{
    double sum = 0;
    *first = *last = 0;
    for (int32_t group = 0; group < groups; group++) {
        if (amounts != NULL && amounts[group] > 0) {
            *first = sum > 0 ? *first : group;
            *last = group;
            sum += amounts[group];
        }
        shares[group] = sum;
    }
    for (int32_t group = 0; group < groups; group++) {
        shares[group] = sum > 0 ? shares[group] / sum : 1;
    }
}

static void fill_media(const tt_problem *problem, tt_medium *media, double *transfer)
{
    const int32_t groups = problem->groups;
    for (int64_t index = 0; index < (int64_t)problem->material_count * groups; index++) {
        const tt_material *material = &problem->materials[index / groups];
        const int32_t group = (int32_t)(index % groups);
        const double total = material->total[group];
        tt_medium *medium = &media[index];
        medium->mean_free_path = total > 0 ? 1 / total : (double)INFINITY;
        medium->scatter_ratio =
            total > 0 ? tt_problem_scattering(problem, material, group) / total : 0;
        medium->energy = problem->energies[group];
        medium->material = material->id;
        accumulate(material->scatter ? material->scatter + (int64_t)group * groups : NULL, groups,
                   transfer + index * groups, &medium->first_group, &medium->last_group);
    }
}

/* One block holds all tables, widest type first. `planes` has `stride` elements for each axis. */
static tt_status build_tables(const tt_problem *problem, const double *planes, size_t stride,
                              tt_walk *walk, tt_error *error)
{
    tt_regions *regions = &walk->model.regions;
    const int32_t *cells = regions->cells;
    const int64_t cell_count = (int64_t)cells[0] * cells[1] * cells[2];
    if (cell_count > TT_MAX_PROBLEM_CELLS) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "regions: their faces cut the problem into %d by %d by %d cells, and the "
                       "limit is %" PRId64 "; let more of them share planes",
                       cells[0], cells[1], cells[2], TT_MAX_PROBLEM_CELLS);
    }
    const size_t groups = (size_t)problem->groups;
    const size_t medium_count = (size_t)problem->material_count * groups;
    const size_t doubles =
        (medium_count + 1) * groups + (size_t)(cells[0] + cells[1] + cells[2] + 3);
    walk->table_bytes = medium_count * sizeof(tt_medium) + doubles * sizeof(double) +
                        (size_t)cell_count * sizeof(uint16_t);
    tt_medium *media = calloc(1, walk->table_bytes);
    if (media == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    walk->tables = (char *)media;
    double *transfer = (double *)(media + medium_count);
    double *spectrum = transfer + medium_count * groups;
    double *next = spectrum + groups;
    for (int axis = 0; axis < 3; axis++) {
        regions->planes[axis] =
            memcpy(next, planes + axis * stride, (size_t)(cells[axis] + 1) * sizeof *next);
        next += cells[axis] + 1;
    }
    regions->media = media;
    regions->transfer = transfer;
    regions->spectrum = spectrum;
    regions->cell_material = (uint16_t *)next;
    fill_media(problem, media, transfer);
    accumulate(problem->spectrum, problem->groups, spectrum, &regions->first_source_group,
               &regions->last_source_group);
    return paint_cells(problem, regions, (uint16_t *)next, error);
}

static tt_status build_regions(const tt_problem *problem, tt_walk *walk, tt_error *error)
{
    tt_regions *regions = &walk->model.regions;
    const size_t stride = 2 * (size_t)problem->region_count;
    double *planes = malloc(3 * stride * sizeof *planes);
    if (planes == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int axis = 0; axis < 3; axis++) {
        regions->cells[axis] = list_planes(problem, axis, planes + axis * stride);
    }
    const tt_status status = build_tables(problem, planes, stride, walk, error);
    free(planes);
    TT_TRY(status);
    const tt_source *source = &walk->model.source;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t last = regions->cells[axis] - 1;
        regions->first_source_cell[axis] =
            planes_passed(regions, axis, source->position[axis], last);
        regions->last_source_cell[axis] = planes_passed(regions, axis, source->corner[axis], last);
        regions->reflecting |=
            (uint32_t)(problem->reflecting[axis][0] | problem->reflecting[axis][1] << 1)
            << (2 * axis);
    }
    const bool analog = problem->weight_cutoff == 0;
    regions->groups = problem->groups;
    regions->weight_cutoff = analog ? (double)INFINITY : problem->weight_cutoff;
    regions->survivor_weight = analog ? 1 : problem->survivor_weight;
    return TT_OK;
}

static void describe(tt_walk *walk)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
    for (size_t byte = 0; byte < walk->table_bytes; byte++) {
        hash = (hash ^ (unsigned char)walk->tables[byte]) * UINT64_C(0x100000001b3);
    }
    const tt_regions *regions = &walk->model.regions;
    char text[256];
    snprintf(text, sizeof text,
             "problem %016" PRIx64
             ", cells %dx%dx%d, groups %d, reflecting %#x, roulette %.17g:%.17g",
             hash, regions->cells[0], regions->cells[1], regions->cells[2], regions->groups,
             regions->reflecting, regions->weight_cutoff, regions->survivor_weight);
    tt_walk_set_description(walk, text);
}

static tt_status build_walk(const tt_problem *problem, tt_walk *walk, tt_error *error)
{
    TT_TRY(tt_source_prepare(&problem->source, &walk->model.source, error));
    TT_TRY(build_regions(problem, walk, error));
    describe(walk);
    return tt_problem_check_ending(&walk->model, problem->material_count, &walk->expected_segments,
                                   error);
}

tt_status tt_walk_create_problem(const tt_problem *problem, uint64_t seed, tt_walk **walk,
                                 tt_error *error)
{
    TT_NEED(walk, error);
    *walk = NULL;
    TT_NEED(problem, error);
    TT_TRY(tt_problem_check(problem, error));
    tt_walk *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    made->model.seed = seed;
    made->model.has_regions = true;
    const tt_status status = build_walk(problem, made, error);
    if (status != TT_OK) {
        tt_walk_destroy(made);
        return status;
    }
    *walk = made;
    return TT_OK;
}
