#include "core/error.h"
#include "mesh/angle.h"
#include "mesh/approach.h"
#include "mesh/axis.h"
#include "mesh/grid.h"
#include "mesh/tetrahedra/tetrahedra.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct tt_mesh {
    tt_mesh_options options; /* whose edges are those of the tables */
    tt_axis_tables tables[3];
    tt_tet_mesh *tetrahedra; /* in place of the tables */
};

static const tt_axis_role roles[][3] = {
    [TT_CARTESIAN] = {TT_AXIS_X, TT_AXIS_Y, TT_AXIS_Z},
    [TT_CYLINDRICAL] = {TT_AXIS_RING, TT_AXIS_PHI, TT_AXIS_Z},
    [TT_SPHERICAL] = {TT_AXIS_SHELL, TT_AXIS_THETA, TT_AXIS_PHI}};

static tt_status check_origin(const tt_mesh_options *options, tt_error *error)
{
    for (int a = 0; a < 3; a++) {
        if (options->kind == TT_CARTESIAN && options->origin[a] != 0) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "a Cartesian mesh takes no origin; shift its edges instead");
        }
        if (!(fabs(options->origin[a]) <= TT_MAX_COORDINATE)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "origin %c is %g; it must be a finite number between -%g and %g",
                           "xyz"[a], options -> origin[a], TT_MAX_COORDINATE, TT_MAX_COORDINATE);
        }
    }
    return TT_OK;
}

static tt_status check_counts(const tt_mesh_options *options, tt_error *error)
{
    const tt_axis *axis = options->axis;
    for (int a = 0; a < 3; a++) {
        TT_TRY(tt_axis_check_count(&axis[a], roles[options->kind][a], error));
    }
    if (axis[0].count * axis[1].count > TT_MAX_BINS / axis[2].count) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a mesh of %" PRId64 " x %" PRId64 " x %" PRId64
                       " voxels has too many bins; use at most %" PRId64,
                       axis[0].count, axis[1].count, axis[2].count, TT_MAX_BINS);
    }
    return TT_OK;
}

static tt_status check_volumes(const tt_mesh *mesh, tt_error *error)
{
    int64_t least[3] = {0};
    double volume = 1;
    for (int a = 0; a < 3; a++) {
        const double *measures = mesh->tables[a].measures;
        for (int64_t n = 1; n < mesh->options.axis[a].count; n++) {
            least[a] = measures[n] < measures[least[a]] ? n : least[a];
        }
        volume = volume < DBL_MIN ? 0 : volume * measures[least[a]];
    }
    if (volume < DBL_MIN) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the volume of voxel %" PRId64 ",%" PRId64 ",%" PRId64
                       " is too small for a double; move its edges further apart",
                       least[0], least[1], least[2]);
    }
    return TT_OK;
}

static tt_status build(const tt_mesh_options *options, tt_mesh *mesh, tt_error *error)
{
    mesh->options.kind = options->kind;
    for (int a = 0; a < 3; a++) {
        const int64_t count = options->axis[a].count;
        TT_TRY(tt_axis_build(&options->axis[a], roles[options->kind][a], &mesh->tables[a], error));
        const double *edges = mesh->tables[a].edges;
        mesh->options.axis[a] = (tt_axis){count, edges[0], edges[count], edges};
        mesh->options.origin[a] = options->origin[a] + 0.0; /* never -0 */
    }
    return check_volumes(mesh, error);
}

tt_status tt_mesh_create(const tt_mesh_options *options, tt_mesh **mesh, tt_error *error)
{
    TT_NEED(mesh, error);
    *mesh = NULL;
    TT_NEED(options, error);
    if (options->kind == TT_TETRAHEDRAL) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "axes do not make a tetrahedral mesh; call tt_mesh_create_tetrahedra or "
                       "tt_mesh_copy");
    }
    if ((unsigned)options->kind >= sizeof roles / sizeof *roles) {
        return TT_FAIL(error, TT_BAD_INPUT, "mesh kind %d is not a tt_mesh_kind", options->kind);
    }
    TT_TRY(check_counts(options, error));
    TT_TRY(check_origin(options, error));
    tt_mesh *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const tt_status status = build(options, made, error);
    if (status != TT_OK) {
        tt_mesh_destroy(made);
        return status;
    }
    *mesh = made;
    return TT_OK;
}

tt_status tt_mesh_create_cube(int64_t count, double width, tt_mesh **mesh, tt_error *error)
{
    TT_NEED(mesh, error);
    *mesh = NULL;
    if (count < 1 || !(width > 0 && width <= DBL_MAX)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a cube of %" PRId64 " voxels of width %g; both must be positive and finite",
                       count, width);
    }
    const double half = (double)count * width / 2;
    const tt_axis axis = {.count = count, .low = -half, .high = half};
    return tt_mesh_create(&(tt_mesh_options){.axis = {axis, axis, axis}}, mesh, error);
}

/* Takes over one owner's share of the tetrahedra. */
static tt_status wrap_tetrahedra(tt_tet_mesh *tetrahedra, tt_mesh **mesh, tt_error *error)
{
    *mesh = calloc(1, sizeof **mesh);
    if (*mesh == NULL) {
        tt_tet_mesh_release(tetrahedra);
        return TT_OUT_OF_MEMORY(error);
    }
    (*mesh)->tetrahedra = tetrahedra;
    (*mesh)->options.kind = TT_TETRAHEDRAL;
    for (int a = 0; a < 3; a++) {
        const int64_t count = a == 0 ? tetrahedra->given.cell_count : 1;
        (*mesh)->options.axis[a] = (tt_axis){count, 0, (double)count, tetrahedra->numbers};
    }
    return TT_OK;
}

tt_status tt_mesh_create_tetrahedra(const tt_tetrahedra *tetrahedra, tt_mesh **mesh,
                                    tt_error *error)
{
    TT_NEED(mesh, error);
    *mesh = NULL;
    TT_NEED(tetrahedra, error);
    tt_tet_mesh *made = NULL;
    TT_TRY(tt_tet_mesh_create(tetrahedra, &made, error));
    return wrap_tetrahedra(made, mesh, error);
}

tt_status tt_mesh_copy(const tt_mesh *mesh, tt_mesh **copy, tt_error *error)
{
    TT_NEED(copy, error);
    *copy = NULL;
    TT_NEED(mesh, error);
    return mesh->tetrahedra != NULL
               ? wrap_tetrahedra(tt_tet_mesh_share(mesh->tetrahedra), copy, error)
               : tt_mesh_create(&mesh->options, copy, error);
}

const tt_tetrahedra *tt_mesh_tetrahedra(const tt_mesh *mesh)
{
    return mesh != NULL && mesh->tetrahedra != NULL ? &mesh->tetrahedra->given : NULL;
}

const tt_cell_faults *tt_mesh_faults(const tt_mesh *mesh)
{
    return mesh != NULL && mesh->tetrahedra != NULL ? &mesh->tetrahedra->faults : NULL;
}

void tt_mesh_destroy(tt_mesh *mesh)
{
    tt_tet_mesh_release(mesh != NULL ? mesh->tetrahedra : NULL);
    for (int a = 0; mesh != NULL && a < 3; a++) {
        tt_axis_free(&mesh->tables[a]);
    }
    free(mesh);
}

const tt_mesh_options *tt_mesh_describe(const tt_mesh *mesh)
{
    return mesh != NULL ? &mesh->options : NULL;
}

double tt_mesh_volume(const tt_mesh *mesh, int64_t i, int64_t j, int64_t k)
{
    const int64_t index[3] = {i, j, k};
    for (int a = 0; a < 3; a++) {
        if (mesh == NULL || index[a] < 0 || index[a] >= mesh->options.axis[a].count) {
            return NAN;
        }
    }
    if (mesh->tetrahedra != NULL) {
        return fabs(mesh->tetrahedra->volumes[i]);
    }
    return mesh->tables[0].measures[i] * mesh->tables[1].measures[j] * mesh->tables[2].measures[k];
}

void tt_mesh_point(const tt_mesh *mesh, const double coordinates[3], double xyz[3])
{
    if (mesh == NULL || coordinates == NULL || xyz == NULL) {
        return;
    }
    double point[3] = {coordinates[0], coordinates[1], coordinates[2]};
    double trig[2];
    if (mesh->options.kind == TT_SPHERICAL) { /* to r, phi, z */
        tt_angle_trig(tt_angle_of(point[1]), trig);
        point[1] = point[2];
        point[2] = point[0] * trig[0];
        point[0] *= trig[1];
    }
    if (mesh->options.kind == TT_CYLINDRICAL || mesh->options.kind == TT_SPHERICAL) {
        tt_angle_trig(tt_angle_of(point[1]), trig);
        point[1] = point[0] * trig[1];
        point[0] *= trig[0];
    }
    for (int a = 0; a < 3; a++) {
        xyz[a] = mesh->options.origin[a] + point[a];
    }
}

void tt_mesh_bounds(const tt_mesh *mesh, double low[3], double high[3])
{
    if (mesh == NULL || low == NULL || high == NULL) {
        return;
    }
    if (mesh->tetrahedra != NULL) {
        memcpy(low, mesh->tetrahedra->low, sizeof(double[3]));
        memcpy(high, mesh->tetrahedra->high, sizeof(double[3]));
        return;
    }
    const tt_mesh_options *options = &mesh->options;
    const double radius = options->axis[0].high;
    for (int a = 0; a < 3; a++) {
        const bool straight = roles[options->kind][a] <= TT_AXIS_Z;
        low[a] = options->origin[a] + (straight ? options->axis[a].low : -radius);
        high[a] = options->origin[a] + (straight ? options->axis[a].high : radius);
    }
}

static bool is_undivided(const tt_axis *axis, tt_axis_role role)
{
    return axis->count == 1 && axis->low == 0 &&
           ((role == TT_AXIS_THETA && axis->high == M_PI) ||
            (role == TT_AXIS_PHI && axis->high == 2 * M_PI));
}

static tt_cursor_kind cursor_for(const tt_grid *grid)
{
    const tt_grid_axis *axis = grid->axis;
    if (grid->kind == TT_CYLINDRICAL) {
        return axis[1].undivided ? TT_CURSOR_RINGS : TT_CURSOR_CYLINDER;
    }
    if (grid->kind == TT_SPHERICAL) {
        return axis[1].undivided && axis[2].undivided ? TT_CURSOR_SHELLS : TT_CURSOR_SPHERE;
    }
    return grid->kind == TT_TETRAHEDRAL ? TT_CURSOR_TETRAHEDRA : TT_CURSOR_CARTESIAN;
}

/* Whether a rough coordinate of mesh/locate.h, measured in even bins, is within a quarter of a bin
 * of the true one. */
static bool is_even(const tt_grid_axis *axis)
{
    const double size = fmax(fabs(axis->low), fabs(axis->high));
    const double roughness = axis->trig != NULL ? 1e-3 : 1e-5 * size + 1e-100;
    for (int32_t n = 0; n <= axis->count; n++) {
        const double off = fabs((axis->edges[n] - axis->low) * axis->bins_per_unit - n);
        if (!(off + roughness * axis->bins_per_unit < 0.25)) {
            return false;
        }
    }
    return true;
}

static tt_grid_axis grid_axis(const tt_mesh *mesh, int a)
{
    const tt_axis *axis = &mesh->options.axis[a];
    tt_grid_axis made = {
        .count = (int32_t)axis->count,
        .undivided = is_undivided(axis, roles[mesh->options.kind][a]),
        .edges = axis->edges,
        .trig = mesh->tables[a].trig,
        .low = axis->low,
        .high = axis->high,
        .bins_per_unit = (double)axis->count / (axis->high - axis->low),
    };
    made.even = is_even(&made);
    return made;
}

const int32_t *tt_mesh_given_cells(const tt_mesh *mesh)
{
    return mesh->tetrahedra != NULL ? mesh->tetrahedra->given_cell : NULL;
}

tt_grid tt_mesh_grid(const tt_mesh *mesh, tt_edge_rule edge_rule)
{
    tt_grid grid = {.kind = mesh->options.kind, .edge_rule = edge_rule};
    double low[3];
    double high[3];
    tt_mesh_bounds(mesh, low, high);
    double square = 0;
    for (int a = 0; a < 3; a++) {
        grid.axis[a] = mesh->tetrahedra == NULL
                           ? grid_axis(mesh, a)
                           : (tt_grid_axis){.count = (int32_t)mesh->options.axis[a].count};
        grid.origin[a] = mesh->options.origin[a];
        grid.centre[a] = (low[a] + high[a]) / 2;
        square += (high[a] - low[a]) * (high[a] - low[a]) / 4;
    }
    grid.radius = sqrt(square);
    grid.diameter = 2 * grid.radius;
    grid.far_length = TT_FAR_RADII * grid.radius;
    if (mesh->tetrahedra != NULL) {
        grid.tetrahedra = mesh->tetrahedra->tables;
        grid.far_length = TT_FAR_RADII_OF_TETRAHEDRA * grid.radius;
    }
    grid.cursor = cursor_for(&grid);
    return grid;
}
