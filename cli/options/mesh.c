#include "cli/options/mesh.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const option_row mesh_rows[] = {
    {"cube", "N,H", "N cubed voxels of width H, centred on the origin", false},
    {"x", "AXIS", "an axis is LO:HI:N or a list of edges E0,E1,...", false},
    {"y", "AXIS", "--x --y --z is Cartesian", false},
    {"z", "AXIS", "--r --phi --z is cylindrical", false},
    {"r", "AXIS", "--r --theta --phi is spherical", false},
    {"theta", "AXIS", "from +z, in radians, such as 0:pi/2:3 (default 0:pi:1)", false},
    {"phi", "AXIS", "from +x, in radians (default 0:2pi:1)", false},
    {"origin", "X,Y,Z", "of a curved mesh, whose edges are relative to it", false},
    {"mesh", "FILE", "tetrahedra from Gmsh, legacy VTK, MOAB .h5m or Exodus II", false},
    {"mesh-unit", "UNIT", "of that file's lengths: um, mm, cm (default) or m", false},
    {0},
};

static const struct {
    const char *name;
    const char *options[4]; /* the axes first */
} kinds[] = {
    [TT_CARTESIAN] = {"Cartesian mesh (--x --y --z)", {"x", "y", "z", ""}},
    [TT_CYLINDRICAL] = {"cylindrical mesh (--r --phi --z)", {"r", "phi", "z", "origin"}},
    [TT_SPHERICAL] = {"spherical mesh (--r --theta --phi)", {"r", "theta", "phi", "origin"}},
};

tt_status option_edges(const command_line *line, const char *name, double **edges, int64_t *count,
                       tt_error *error)
{
    const char *text = option_text(line, name);
    *count = 0;
    for (const char *letter = text; *letter != '\0'; letter++) {
        *count += *letter == ',';
    }
    *edges = calloc(*count + 1, sizeof **edges);
    if (*edges == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    if (*count == 0 || !parse_reals(text, ',', *count + 1, *edges)) {
        return FAIL(error, TT_BAD_INPUT,
                    "--%s needs two or more finite edges E0,E1,...%s, not '%.200s'", name,
                    strcmp(name, "energy") == 0 ? "" : " or LO:HI:N", text);
    }
    return TT_OK;
}

static bool is_bin_count(double count)
{
    return count >= 1 && count <= TT_MAX_AXIS_BINS && count == floor(count);
}

static tt_status read_axis(const command_line *line, tt_mesh_kind kind, const char *name,
                           tt_axis *axis, double **edges, tt_error *error)
{
    const char *text = option_text(line, name);
    if (text == NULL) {
        const bool is_theta = strcmp(name, "theta") == 0;
        if (!is_theta && strcmp(name, "phi") != 0) {
            return FAIL(error, TT_BAD_INPUT, "a %s needs --%s too", kinds[kind].name, name);
        }
        *axis = (tt_axis){.count = 1, .high = is_theta ? M_PI : 2 * M_PI};
        return TT_OK;
    }
    if (strchr(text, ':') == NULL) {
        TRY(option_edges(line, name, edges, &axis->count, error));
        axis->edges = *edges;
        return TT_OK;
    }
    double values[3];
    if (!parse_reals(text, ':', 3, values) || !is_bin_count(values[2])) {
        return FAIL(error, TT_BAD_INPUT,
                    "--%s needs LO:HI:N with finite bounds and 1 to %" PRId64 " bins, not '%s'",
                    name, TT_MAX_AXIS_BINS, text);
    }
    *axis = (tt_axis){.count = (int64_t)values[2], .low = values[0], .high = values[1]};
    return TT_OK;
}

/* The first mesh option that is given though it is not among the allowed ones, or NULL. */
static const char *find_stray_option(const command_line *line, const char *const *allowed,
                                     int count)
{
    for (const option_row *row = mesh_rows; row->name != NULL; row++) {
        bool is_stray = option_text(line, row->name) != NULL;
        for (int n = 0; n < count; n++) {
            is_stray &= strcmp(row->name, allowed[n]) != 0;
        }
        if (is_stray) {
            return row->name;
        }
    }
    return NULL;
}

static tt_status read_axes(const command_line *line, tt_mesh_options *options, double *edges[3],
                           tt_error *error)
{
    if (option_text(line, "x") || option_text(line, "y")) {
        options->kind = TT_CARTESIAN;
    } else if (option_text(line, "r")) {
        options->kind = option_text(line, "z") ? TT_CYLINDRICAL : TT_SPHERICAL;
    } else {
        return FAIL(error, TT_BAD_INPUT,
                    "give a mesh: --cube N,H, or --x --y --z, --r --phi --z or --r --theta --phi, "
                    "or --mesh FILE");
    }
    const char *const *names = kinds[options->kind].options;
    const char *stray = find_stray_option(line, names, 4);
    if (stray != NULL) {
        return FAIL(error, TT_BAD_INPUT, "--%s does not go with a %s", stray,
                    kinds[options->kind].name);
    }
    const char *origin = option_text(line, "origin");
    if (origin != NULL && !parse_reals(origin, ',', 3, options->origin)) {
        return FAIL(error, TT_BAD_INPUT, "--origin needs X,Y,Z, not '%s'", origin);
    }
    for (int a = 0; a < 3; a++) {
        TRY(read_axis(line, options->kind, names[a], &options->axis[a], &edges[a], error));
    }
    return TT_OK;
}

static tt_status read_cube(const command_line *line, const char *text, tt_mesh **mesh,
                           tt_error *error)
{
    const char *stray = find_stray_option(line, (const char *[]){"cube"}, 1);
    if (stray != NULL) {
        return FAIL(error, TT_BAD_INPUT, "--%s does not go with --cube, which is a whole mesh",
                    stray);
    }
    double values[2];
    if (!parse_reals(text, ',', 2, values) || !is_bin_count(values[0])) {
        return FAIL(error, TT_BAD_INPUT,
                    "--cube needs N,H: 1 to %" PRId64 " voxels a side and their width, not '%s'",
                    TT_MAX_AXIS_BINS, text);
    }
    return tt_mesh_create_cube((int64_t)values[0], values[1], mesh, error);
}

static tt_status read_file(const command_line *line, const char *path, tt_mesh **mesh,
                           tt_error *error)
{
    const char *stray = find_stray_option(line, (const char *[]){"mesh", "mesh-unit"}, 2);
    if (stray != NULL) {
        return FAIL(error, TT_BAD_INPUT, "--%s does not go with --mesh, which is a whole mesh",
                    stray);
    }
    return tt_mesh_read(path, option_text(line, "mesh-unit"), mesh, error);
}

tt_status mesh_from_options(const command_line *line, tt_mesh **mesh, tt_error *error)
{
    const char *path = option_text(line, "mesh");
    if (path != NULL) {
        return read_file(line, path, mesh, error);
    }
    const char *cube = option_text(line, "cube");
    if (cube != NULL) {
        return read_cube(line, cube, mesh, error);
    }
    tt_mesh_options options = {0};
    double *edges[3] = {NULL};
    tt_status status = read_axes(line, &options, edges, error);
    if (status == TT_OK) {
        status = tt_mesh_create(&options, mesh, error);
    }
    for (int a = 0; a < 3; a++) {
        free(edges[a]);
    }
    return status;
}
