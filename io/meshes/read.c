/* Reading a mesh file, whose format is told by its contents. */
#include "io/meshes/hdf5_tables.h"
#include "io/meshes/netcdf_header.h"
#include "io/results/hdf5_result.h"
#include "io/signature.h"
#include "io/text/units.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* As one word of a shell, and not as an option. */
static void quote_path(const char *path, const char *ending, size_t length, char *text, size_t size)
{
    const char *const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const char *quote = path[strspn(path, plain)] == '\0' ? "" : "'";
    size_t used = snprintf(text, size, "%s%s", quote, *path == '-' ? "./" : "");
    for (size_t n = 0; n < length && used < size; n++) {
        used += path[n] == '\'' ? snprintf(text + used, size - used, "'\\''")
                                : snprintf(text + used, size - used, "%c", path[n]);
    }
    if (used < size) {
        snprintf(text + used, size - used, "%s%s", ending, quote);
    }
}

/* The remedy is a command, which takes the file's name and then, after `between`, a new one. */
static tt_status refuse_with(const char *path, const char *what, const char *remedy,
                             const char *between, tt_error *error)
{
    const char *dot = strrchr(basename(path), '.');
    const size_t stem = dot != NULL ? (size_t)(dot - path) : strlen(path);
    char from[PATH_MAX];
    char to[PATH_MAX];
    snprintf(to, sizeof to, "%.*s.vtk", (int)stem, path);
    const bool is_taken = access(to, F_OK) == 0; /* the command would write over it */
    quote_path(path, "", strlen(path), from, sizeof from);
    quote_path(path, is_taken ? "_converted.vtk" : ".vtk", stem, to, sizeof to);
    return TT_FAIL(error, TT_BAD_INPUT, "%s %s; %s %s%s%s", path, what, remedy, from, between, to);
}

tt_status tt_refuse_mesh_format(const char *path, const char *what, tt_error *error)
{
    return refuse_with(path, what, "convert it with: meshio convert", " ", error);
}

static tt_status refuse_other(const char *path, tt_error *error)
{
    static const char *const geometries[] = {".step", ".stp", ".iges", ".igs", ".brep", ".geo"};
    for (size_t n = 0; n < sizeof geometries / sizeof *geometries; n++) {
        if (tt_has_extension(path, geometries[n])) {
            return refuse_with(path, "is CAD geometry, not a mesh", "mesh it with: gmsh", " -3 -o ",
                               error);
        }
    }
    const char *const what = "is not a Gmsh, legacy VTK, MOAB or Exodus II mesh";
    return tt_has_extension(path, ".unv") /* SALOME's, which meshio does not read */
               ? refuse_with(path, what, "convert it with: gmsh", " -save -o ", error)
               : tt_refuse_mesh_format(path, what, error);
}

static bool has_member(hid_t parent, const char *name)
{
    return H5Lexists(parent, name, H5P_DEFAULT) > 0;
}

static tt_status read_hdf5(tt_scanner *file, tt_mesh_draft *draft, tt_error *error)
{
    TT_HDF5_GUARD;
    hid_t root;
    TT_TRY(tt_hdf5_open(file->path, &root, error));
    char *filetype = tt_hdf5_get_text(root, "filetype");
    const bool is_result = filetype != NULL && strcmp(filetype, TT_RESULT_FILETYPE) == 0;
    free(filetype);
    tt_status status;
    if (has_member(root, "tstt")) {
        status = tt_read_moab(H5Gopen2(root, "tstt", H5P_DEFAULT), draft, error);
    } else if (has_member(root, "num_dim")) {
        status = tt_read_exodus(file, draft, error);
    } else if (is_result && draft->unit_exponent != 0) {
        status = TT_FAIL(error, TT_BAD_INPUT, "%s is a result, and so in cm; give it no other unit",
                         file->path);
    } else if (is_result && has_member(root, "mesh/connectivity")) {
        status = tt_draft_read_group(draft, H5Gopen2(root, "mesh", H5P_DEFAULT), error);
    } else if (is_result) {
        status = TT_FAIL(error, TT_BAD_INPUT, "%s is a result on a mesh that is not tetrahedral",
                         file->path);
    } else {
        status = refuse_other(file->path, error);
    }
    tt_hdf5_close(root);
    return status;
}

static bool starts_with(const tt_scanner *file, const char *text)
{
    return strncasecmp(file->at, text, strlen(text)) == 0;
}

static tt_status read_any(tt_scanner *file, tt_mesh_draft *draft, tt_error *error)
{
    if (starts_with(file, "\x89HDF")) {
        return read_hdf5(file, draft, error);
    }
    if (memcmp(file->start, "CDF", 3) == 0 && file->start[3] < '\t') {
        TT_TRY(tt_check_netcdf_header(file, error));
        return tt_read_exodus(file, draft, error);
    }
    const tt_signature *foreign = tt_signature_of(file->start, file->end - file->start);
    if (foreign != NULL && (foreign->cat != NULL || strstr(foreign->complaint, "UTF-16") != NULL)) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s %s", file->path, foreign->complaint);
    }
    file->at = tt_scan_word(file).start;
    if (starts_with(file, "# vtk DataFile")) {
        return tt_read_legacy_vtk(file, draft, error);
    }
    if (starts_with(file, "$MeshFormat") || starts_with(file, "$Comments")) {
        return tt_read_gmsh(file, draft, error);
    }
    return refuse_other(file->path, error);
}

tt_status tt_mesh_read(const char *path, const char *unit, tt_mesh **mesh, tt_error *error)
{
    TT_NEED(mesh, error);
    *mesh = NULL;
    TT_NEED(path, error);
    unit = unit != NULL ? unit : "cm";
    const tt_unit *length = tt_unit_of((tt_span){unit, unit + strlen(unit)}, TT_OF_LENGTH);
    if (length == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "the unit of a mesh is '%s'; expected %s", unit,
                       tt_unit_choices(TT_OF_LENGTH));
    }
    tt_scanner file;
    tt_mesh_draft draft = {.path = path, .unit_exponent = length->exponent};
    tt_status status = tt_scanner_open(&file, path, error);
    if (status == TT_OK) {
        status = read_any(&file, &draft, error);
    }
    tt_scanner_close(&file);
    if (status == TT_OK) {
        status = tt_draft_finish(&draft, mesh, error);
    }
    tt_draft_free(&draft);
    return status;
}
