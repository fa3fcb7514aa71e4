#include "io/results/binning.h"

#include "io/core.h"
#include "io/results/tetrahedra.h"

#include <math.h>
#include <string.h>

tt_binning tt_binning_of(const tt_tally_options *options, const tt_tally_details *details)
{
    static const tt_tally_details defaults = {.size = sizeof defaults};
    details = details ? details : &defaults;
    const tt_mesh_options *mesh = tt_mesh_describe(options->mesh);
    const tt_axis *axis = mesh->axis;
    tt_binning binning = {.options = options,
                          .details = details,
                          .mesh = mesh,
                          .tetrahedra = tt_mesh_tetrahedra(options->mesh),
                          .size = {axis[0].count, axis[1].count, axis[2].count, 1},
                          .voxels = axis[0].count * axis[1].count * axis[2].count,
                          .columns = 1 + options->response_count};
    const int64_t counts[TT_INDICES] = {axis[0].count,          axis[1].count,
                                        axis[2].count,          options->groups,
                                        details->material_bins, details->time_bins};
    for (int a = 0; a < TT_INDICES; a++) {
        binning.has[a] = counts[a] > 0;
        binning.extent[a] = tt_max(counts[a], 1);
        binning.size[TT_GROUP] *= a >= TT_GROUP ? binning.extent[a] : 1;
    }
    binning.bins = binning.voxels * binning.size[TT_GROUP];
    return binning;
}

void tt_binning_index(const tt_binning *binning, int64_t bin, int64_t index[4])
{
    for (int a = 0; a < TT_GROUP; a++) {
        index[a] = bin % binning->size[a];
        bin /= binning->size[a];
    }
    index[TT_GROUP] = bin;
}

int64_t tt_box_voxels(const tt_box *box)
{
    return box->count[0] * box->count[1] * box->count[2];
}

bool tt_binning_next_slab(const tt_binning *binning, tt_box *box)
{
    const int64_t *size = binning->size;
    const int64_t done =
        (box->first[2] * size[1] + box->first[1]) * size[0] + box->first[0] + tt_box_voxels(box);
    int64_t index[4];
    tt_binning_index(binning, done, index);
    int64_t room = TT_SLAB_VOXELS;
    for (int a = 0; a < 3; a++) {
        box->first[a] = index[a];
        box->count[a] = tt_min(room, size[a] - index[a]);
        room = box->count[a] == size[a] ? room / size[a] : 1;
    }
    return done < binning->voxels;
}

void tt_divide_by_volume(const tt_binning *binning, const tt_box *box, double *values)
{
    for (int64_t k = box->first[2]; k < box->first[2] + box->count[2]; k++) {
        for (int64_t j = box->first[1]; j < box->first[1] + box->count[1]; j++) {
            for (int64_t i = box->first[0]; i < box->first[0] + box->count[0]; i++, values++) {
                *values = tt_per_volume(*values, tt_mesh_volume(binning->options->mesh, i, j, k));
            }
        }
    }
}

const char *tt_column_name(const tt_tally_options *options, int32_t column)
{
    return column == 0 ? "flux" : options->responses[column - 1].name;
}

const char *tt_mesh_kind_name(tt_mesh_kind kind)
{
    static const char *const names[] = {"cartesian", "cylindrical", "spherical", "tetrahedral"};
    return names[kind];
}

const char *tt_edge_rule_name(tt_edge_rule rule)
{
    return rule == TT_EDGE_UPPER ? "upper" : "lower";
}

const char *tt_coordinate_name(tt_mesh_kind kind, int axis)
{
    static const char *const names[][3] = {
        {"x", "y", "z"}, {"r", "phi", "z"}, {"r", "theta", "phi"}, {"x", "y", "z"}};
    return names[kind][axis];
}

const char *tt_coordinate_unit(tt_mesh_kind kind, int axis)
{
    static const char *const units[][3] = {
        {"cm", "cm", "cm"}, {"cm", "rad", "cm"}, {"cm", "rad", "rad"}, {"cm", "cm", "cm"}};
    return units[kind][axis];
}

double tt_axis_middle(const tt_axis *axis, int64_t bin)
{
    return (axis->edges[bin] + axis->edges[bin + 1]) / 2;
}

double tt_relative_error(double mean, double deviation)
{
    return mean == 0 ? 0 : deviation / fabs(mean);
}

bool tt_same_values(const double *a, const double *b, int64_t count)
{
    if (!a || !b) {
        return a == b;
    }
    int64_t n = 0;
    while (n < count && a[n] == b[n]) {
        n++;
    }
    return n == count;
}

static bool same_mesh(const tt_mesh *one, const tt_mesh *other)
{
    const tt_mesh_options *a = tt_mesh_describe(one);
    const tt_mesh_options *b = tt_mesh_describe(other);
    if (a->kind == TT_TETRAHEDRAL && b->kind == TT_TETRAHEDRAL) {
        return tt_same_tetrahedra(tt_mesh_tetrahedra(one), tt_mesh_tetrahedra(other));
    }
    bool same = a->kind == b->kind && tt_same_values(a->origin, b->origin, 3);
    for (int n = 0; n < 3; n++) {
        same = same && a->axis[n].count == b->axis[n].count &&
               tt_same_values(a->axis[n].edges, b->axis[n].edges, a->axis[n].count + 1);
    }
    return same;
}

static bool same_response(const tt_response *a, const tt_response *b)
{
    return strcmp(a->name, b->name) == 0 && a->rows == b->rows &&
           tt_same_values(a->energy, b->energy, a->rows) &&
           tt_same_values(a->energy_high, b->energy_high, a->rows) &&
           tt_same_values(a->value, b->value, a->rows) &&
           (a->material && b->material
                ? memcmp(a->material, b->material, a->rows * sizeof *a->material) == 0
                : a->material == b->material);
}

const char *tt_options_difference(const tt_tally_options *a, const tt_tally_options *b)
{
    if (!same_mesh(a->mesh, b->mesh)) {
        return "meshes";
    }
    if (a->groups != b->groups ||
        (a->groups > 0 && !tt_same_values(a->energy_edges, b->energy_edges, a->groups + 1))) {
        return "energy groups";
    }
    bool same = a->response_count == b->response_count;
    for (int32_t n = 0; same && n < a->response_count; n++) {
        same = same_response(&a->responses[n], &b->responses[n]);
    }
    if (!same) {
        return "responses";
    }
    if (a->edge_rule != b->edge_rule) {
        return "edge rules (--on-edge)";
    }
    return a->exact != b->exact ? "kinds of sum (--exact)" : NULL;
}
