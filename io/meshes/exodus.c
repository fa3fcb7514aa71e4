/* Exodus II, through netCDF. That library brings some forty others with it, so it is loaded only
 * when a file needs it. */
#include "io/meshes/draft.h"

#ifndef TT_NETCDF_LIBRARY

tt_status tt_read_exodus(tt_scanner *file, tt_mesh_draft *draft, tt_error *error)
{
    (void)draft;
    return tt_refuse_mesh_format(file->path,
                                 "is Exodus II, which this build cannot read for want of netCDF "
                                 "(install libnetcdf-dev and build again)",
                                 error);
}

#else

#include "io/hdf5_guard.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <strings.h>

#define CALL(name) __typeof__ (&nc_##name)(name)
#define LOAD(name) ((reader->name = dlsym(library, "nc_" #name)) != NULL)

enum { SLAB_ROWS = 1024, NAME_BYTES = 64 };

typedef struct exodus_reader {
    CALL(open_mem);
    CALL(close);
    CALL(strerror);
    CALL(inq_dimid);
    CALL(inq_dimlen);
    CALL(inq_varid);
    CALL(inq_varndims);
    CALL(inq_vardimid);
    CALL(inq_attlen);
    CALL(get_att_text);
    CALL(get_vara_double);
    CALL(get_vara_longlong);
    tt_scanner *file;
    tt_mesh_draft *draft;
    int id;
} exodus_reader;

typedef struct variable {
    char name[NAME_BYTES];
    int id, rank;
    size_t size[2];
} variable;

/* The library stays loaded, as it leaves handlers with HDF5. */
static bool load_netcdf(exodus_reader *reader)
{
    void *library = dlopen(TT_NETCDF_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    return library != NULL && LOAD(open_mem) && LOAD(close) && LOAD(strerror) && LOAD(inq_dimid) &&
           LOAD(inq_dimlen) && LOAD(inq_varid) && LOAD(inq_varndims) && LOAD(inq_vardimid) &&
           LOAD(inq_attlen) && LOAD(get_att_text) && LOAD(get_vara_double) &&
           LOAD(get_vara_longlong);
}

static tt_status fail_part(const exodus_reader *reader, const char *name, tt_error *error)
{
    return TT_FAIL(error, TT_BAD_INPUT, "%s is cut short or damaged: cannot read its %s",
                   reader->file->path, name);
}

/* 0 if there is no such dimension. */
static int64_t dimension(const exodus_reader *reader, const char *name)
{
    int id;
    size_t length = 0;
    if (reader->inq_dimid(reader->id, name, &id) == NC_NOERR) {
        reader->inq_dimlen(reader->id, id, &length);
    }
    return (int64_t)length;
}

/* False unless a variable has the name and the rank. */
static bool find(const exodus_reader *reader, variable *found)
{
    int rank = 0;
    int ids[2];
    bool sound = reader->inq_varid(reader->id, found->name, &found->id) == NC_NOERR &&
                 reader->inq_varndims(reader->id, found->id, &rank) == NC_NOERR &&
                 rank == found->rank &&
                 reader->inq_vardimid(reader->id, found->id, ids) == NC_NOERR;
    for (int n = 0; sound && n < found->rank; n++) {
        sound = reader->inq_dimlen(reader->id, ids[n], &found->size[n]) == NC_NOERR;
    }
    return sound;
}

/* netCDF reads a classic header in blocks, and so is given the padding after the file too. A last
 * value that changes with that padding lies beyond the end. */
static bool is_whole(const exodus_reader *reader, const variable *table)
{
    const size_t last[2] = {table->size[0] - 1, table->size[1] - 1};
    double values[2] = {0};
    bool is_read = true;
    for (int n = 0; n < 2; n++) {
        memset(reader->file->end, n == 0 ? UINT8_MAX : 0, TT_SCANNER_PADDING);
        is_read &= reader->get_vara_double(reader->id, table->id, last, (size_t[]){1, 1},
                                           &values[n]) == NC_NOERR;
    }
    return is_read && tt_bits_of(values[0]) == tt_bits_of(values[1]);
}

/* There is a variable for each axis or, in older files, one with a row for each. */
static tt_status read_axis(const exodus_reader *reader, int axis, tt_error *error)
{
    const int64_t count = reader->draft->vertex_count;
    variable table = {.name = "coord", .rank = 2};
    if (!find(reader, &table)) {
        table = (variable){.name = {'c', 'o', 'o', 'r', 'd', "xyz"[axis]}, .rank = 1};
    }
    const int along = table.rank - 1;
    bool sound =
        find(reader, &table) && table.size[along] == (size_t)count && is_whole(reader, &table);
    for (int64_t first = 0; sound && first < count; first += SLAB_ROWS) {
        size_t start[2] = {axis};
        size_t size[2] = {1};
        start[along] = first;
        size[along] = tt_min(SLAB_ROWS, count - first);
        double slab[SLAB_ROWS];
        sound = reader->get_vara_double(reader->id, table.id, start, size, slab) == NC_NOERR;
        for (size_t n = 0; sound && n < size[along]; n++) {
            reader->draft->vertices[3 * (first + n) + axis] = slab[n];
            sound = slab[n] != NC_FILL_DOUBLE; /* it was never written */
        }
    }
    return sound ? TT_OK : fail_part(reader, table.name, error);
}

/* Exodus knows a type by its first three letters. NULL for one that has no volume. */
static const char *name_volume(const char *type)
{
    static const char *const names[][2] = {
        {"SPH", NULL}, {"CIR", NULL},        {"BAR", NULL},     {"BEA", NULL},
        {"TRU", NULL}, {"EDG", NULL},        {"LIN", NULL},     {"ROD", NULL},
        {"TRI", NULL}, {"QUA", NULL},        {"SHE", NULL},     {"NSI", NULL},
        {"NOD", NULL}, {"HEX", "hexahedra"}, {"WED", "wedges"}, {"PYR", "pyramids"}};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        if (strncasecmp(type, names[n][0], 3) == 0) {
            return names[n][1];
        }
    }
    return "cells of another shape";
}

static tt_status read_tetrahedra(const exodus_reader *reader, variable *table, tt_error *error)
{
    if (!find(reader, table) || table->size[1] < TT_TET_CORNERS || !is_whole(reader, table)) {
        return fail_part(reader, table->name, error);
    }
    tt_mesh_draft *draft = reader->draft;
    const int64_t first = draft->cell_count;
    const int64_t count = (int64_t)table->size[0];
    TT_TRY(tt_check_stored_count(reader->file, count, TT_TET_CORNERS, "tetrahedra", error));
    TT_TRY(tt_draft_add_cells(draft, count, error));
    const int status = reader->get_vara_longlong(
        reader->id, table->id, (size_t[]){0, 0}, (size_t[]){count, TT_TET_CORNERS},
        (long long *)&draft->corners[TT_TET_CORNERS * first]);
    return status == NC_NOERR ? TT_OK : fail_part(reader, table->name, error);
}

static tt_status read_block(const exodus_reader *reader, int64_t block, tt_error *error)
{
    variable table = {.rank = 2};
    snprintf(table.name, sizeof table.name, "num_el_in_blk%" PRId64, block);
    if (dimension(reader, table.name) == 0) {
        return TT_OK;
    }
    snprintf(table.name, sizeof table.name, "connect%" PRId64, block);
    char type[NAME_BYTES] = "";
    size_t length = 0;
    if (reader->inq_varid(reader->id, table.name, &table.id) != NC_NOERR ||
        reader->inq_attlen(reader->id, table.id, "elem_type", &length) != NC_NOERR ||
        length >= sizeof type ||
        reader->get_att_text(reader->id, table.id, "elem_type", type) != NC_NOERR) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: block %" PRId64
                       " is of polyhedra, or states no type of element; " TT_ONLY_TETRAHEDRA,
                       reader->file->path, block);
    }
    if (strncasecmp(type, "TET", 3) == 0) {
        return read_tetrahedra(reader, &table, error);
    }
    if (name_volume(type) != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: block %" PRId64 " has %s (%s); " TT_ONLY_TETRAHEDRA, reader->file->path,
                       block, name_volume(type), type);
    }
    return TT_OK;
}

static tt_status read_mesh(const exodus_reader *reader, tt_error *error)
{
    const int64_t nodes = dimension(reader, "num_nodes");
    const int64_t blocks = dimension(reader, "num_el_blk");
    if (dimension(reader, "num_dim") == 0) {
        return tt_refuse_mesh_format(reader->file->path,
                                     "is netCDF or HDF5, but not a whole Exodus II file", error);
    }
    TT_TRY(tt_scan_check_count(reader->file, blocks, 2, "blocks", error));
    for (int64_t block = 1; block <= blocks; block++) {
        TT_TRY(read_block(reader, block, error));
    }
    if (reader->draft->cell_count == 0) {
        return TT_OK;
    }
    TT_TRY(tt_check_stored_count(reader->file, nodes, 3, "nodes", error));
    TT_TRY(tt_draft_add_vertices(reader->draft, nodes, error));
    for (int axis = 0; axis < 3; axis++) {
        TT_TRY(read_axis(reader, axis, error));
    }
    return tt_draft_renumber(reader->draft, 1, error);
}

tt_status tt_read_exodus(tt_scanner *file, tt_mesh_draft *draft, tt_error *error)
{
    TT_HDF5_GUARD; /* netCDF is no safer on threads than the HDF5 that it calls */
    exodus_reader reader = {.file = file, .draft = draft};
    if (!load_netcdf(&reader)) {
        return tt_refuse_mesh_format(file->path,
                                     "is Exodus II, and netCDF cannot be loaded to read it "
                                     "(install " TT_NETCDF_LIBRARY ")",
                                     error);
    }
    file->is_binary = true;
    const bool is_classic = *file->start == 'C';
    const size_t size = file->end - file->start + (is_classic ? TT_SCANNER_PADDING : 0);
    /* From memory and under a plain name, as netCDF would fetch a path that looks like a URL. */
    const int opened = reader.open_mem("mesh", NC_NOWRITE, size, file->start, &reader.id);
    if (opened != NC_NOERR) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is cut short or damaged (%s)", file->path,
                       reader.strerror(opened));
    }
    const tt_status status = read_mesh(&reader, error);
    reader.close(reader.id);
    return status;
}

#endif
