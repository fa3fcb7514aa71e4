#include "io/core.h"
#include "io/meshes/hdf5_tables.h"
#include "io/text/number.h"
#include "io/tracks/statepoint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Stands for the extent of an axis that a mesh of one or two dimensions lacks. */
#define UNBOUNDED 1e30

/* Reads up to three numbers, and returns how many there were. */
static int64_t read_vector(hid_t parent, const char *name, double vector[3])
{
    int64_t count;
    double *values = tt_dataset_numbers(parent, name, &count);
    if (count > 0 && count <= 3) {
        memcpy(vector, values, count * sizeof *values);
    }
    free(values);
    return count;
}

/* The edges are worked out as OpenMC does, so that a track in a plane falls on the same side. */
static tt_status read_regular(hid_t group, double *edges[3], tt_axis axes[3], tt_error *error)
{
    double counts[3] = {1, 1, 1};
    double lows[3] = {-UNBOUNDED, -UNBOUNDED, -UNBOUNDED};
    double widths[3] = {2 * UNBOUNDED, 2 * UNBOUNDED, 2 * UNBOUNDED};
    const int64_t rank = read_vector(group, "dimension", counts);
    const bool whole = rank >= 1 && rank <= 3 && read_vector(group, "lower_left", lows) == rank &&
                       read_vector(group, "width", widths) == rank;
    for (int axis = 0; axis < 3; axis++) {
        if (!whole || !tt_is_whole(counts[axis], 1, TT_MAX_AXIS_BINS)) {
            return TT_FAIL(error, TT_BAD_INPUT, "its mesh is damaged");
        }
        axes[axis].count = (int64_t)counts[axis];
        edges[axis] = malloc((axes[axis].count + 1) * sizeof(double));
        if (edges[axis] == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        for (int64_t edge = 0; edge <= axes[axis].count; edge++) {
            edges[axis][edge] = lows[axis] + (double)edge * widths[axis];
        }
    }
    return TT_OK;
}

static tt_status read_axes(hid_t group, double *edges[3], tt_mesh_options *options, tt_error *error)
{
    static const struct {
        const char *type, *grids[3];
    } kinds[] = {[TT_CARTESIAN] = {"rectilinear", {"x_grid", "y_grid", "z_grid"}},
                 [TT_CYLINDRICAL] = {"cylindrical", {"r_grid", "phi_grid", "z_grid"}},
                 [TT_SPHERICAL] = {"spherical", {"r_grid", "theta_grid", "phi_grid"}}};
    tt_word type;
    tt_dataset_word(group, "type", type);
    if (strcmp(type, "regular") == 0) {
        return read_regular(group, edges, options->axis, error);
    }
    for (int kind = TT_CARTESIAN; kind <= TT_SPHERICAL; kind++) {
        if (strcmp(type, kinds[kind].type) != 0) {
            continue;
        }
        options->kind = kind;
        for (int axis = 0; axis < 3; axis++) {
            edges[axis] =
                tt_dataset_numbers(group, kinds[kind].grids[axis], &options->axis[axis].count);
            options->axis[axis].count--;
        }
        read_vector(group, "origin", options->origin);
        return TT_OK;
    }
    return TT_FAIL(error, TT_BAD_INPUT, "its mesh is of the type \"%s\"", type);
}

static tt_status read_unstructured(hid_t group, const double translation[3], tt_mesh **mesh,
                                   tt_error *error)
{
    enum { LINEAR_TETRAHEDRON = 0 };
    if (H5Lexists(group, "connectivity", H5P_DEFAULT) <= 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the statepoint does not hold its unstructured mesh");
    }
    int64_t count;
    double *types = tt_dataset_numbers(group, "element_types", &count);
    int64_t cell = 0;
    while (cell < count && types[cell] == LINEAR_TETRAHEDRON) {
        cell++;
    }
    free(types);
    if (cell < count || count == 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "element %" PRId64 " of its mesh is no linear tetrahedron", cell);
    }
    tt_mesh_draft draft = {.path = "its mesh"};
    tt_status status = tt_draft_read_group(&draft, group, error);
    for (int64_t n = 0; status == TT_OK && n < 3 * draft.vertex_count; n++) {
        draft.vertices[n] += translation[n % 3];
    }
    if (status == TT_OK) {
        status = tt_draft_finish(&draft, mesh, error);
    }
    tt_draft_free(&draft);
    const tt_cell_faults *faults = status == TT_OK ? tt_mesh_faults(*mesh) : NULL;
    if (faults != NULL && faults->overlapping > 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "cells %" PRId64 " and %" PRId64
                       " of its mesh overlap, so a track may score in either",
                       faults->first_overlap[0], faults->first_overlap[1]);
    }
    return status;
}

tt_status tt_statepoint_mesh(const tt_statepoint *statepoint, hid_t filter, tt_flux_tally *tally,
                             tt_error *error)
{
    const bool rotated = H5Lexists(filter, "rotation", H5P_DEFAULT) > 0;
    TT_TRY(rotated ? tt_filters_read_rotation(&tally->filters, filter, error) : TT_OK);
    /* A translation moves the mesh, unless the segments have to be moved anyway. */
    double translation[3] = {0};
    read_vector(filter, "translation", rotated ? tally->filters.translation : translation);
    const hid_t group = tt_statepoint_group(statepoint, "meshes/mesh",
                                            (double)tt_dataset_count(filter, "bins", -1));
    tt_word type;
    tt_dataset_word(group, "type", type);
    if (strcmp(type, "unstructured") == 0) {
        const tt_status read = read_unstructured(group, translation, &tally->mesh, error);
        H5Gclose(group);
        return read;
    }
    tt_mesh_options options = {0};
    double *edges[3] = {0};
    tt_status status = read_axes(group, edges, &options, error);
    H5Gclose(group);
    for (int axis = 0; axis < 3 && status == TT_OK; axis++) {
        options.axis[axis].edges = edges[axis];
        if (options.kind != TT_CARTESIAN) {
            options.origin[axis] += translation[axis];
            continue;
        }
        for (int64_t edge = 0; edges[axis] != NULL && edge <= options.axis[axis].count; edge++) {
            edges[axis][edge] += translation[axis];
        }
    }
    if (status == TT_OK) {
        status = tt_mesh_create(&options, &tally->mesh, error);
    }
    for (int axis = 0; axis < 3; axis++) {
        free(edges[axis]);
    }
    return status;
}
