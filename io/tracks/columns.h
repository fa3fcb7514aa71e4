/* The columns of a track file, in the order of tt_fields. */
#ifndef TT_IO_TRACKS_COLUMNS_H
#define TT_IO_TRACKS_COLUMNS_H

#include "io/core.h"

#include <hdf5.h>

enum {
    TT_U_COLUMN = 3,
    TT_LENGTH_COLUMN = 6,
    TT_ENERGY_COLUMN,
    TT_WEIGHT_COLUMN,
    TT_MATERIAL_COLUMN,
    TT_HISTORY_COLUMN,
    /* The roles that a column can have besides those of the fields. */
    TT_X0_COLUMN = TT_FIELD_COUNT,
    TT_X1_COLUMN = TT_X0_COLUMN + 3,
    TT_PARTICLE_COLUMN = TT_X1_COLUMN + 3,
    TT_TIME_COLUMN,
    TT_TIME_END_COLUMN,
    TT_ROLE_COUNT
};

static const char *const tt_column_names[TT_ROLE_COUNT] = {
    "x",       "y",  "z",  "u",  "v",  "w",  "length", "energy",   "weight", "material",
    "history", "x0", "y0", "z0", "x1", "y1", "z1",     "particle", "time",   "time_end"};

/* A column's bit in tt_buffer.fields; 0 for those that every file has. */
static inline unsigned tt_column_flag(int column)
{
    return column < TT_ENERGY_COLUMN ? 0 : 1U << (column - TT_ENERGY_COLUMN);
}

static inline hid_t tt_column_type(int column)
{
    if (column == TT_MATERIAL_COLUMN) {
        return H5T_NATIVE_INT32;
    }
    return column == TT_HISTORY_COLUMN ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
}

/* Our HDF5 tracks. A later minor version may add things; a later major one is refused. */
#define TT_TRACKS_FILETYPE "tracktally_tracks"
enum { TT_TRACKS_MAJOR_VERSION = 1, TT_TRACKS_MINOR_VERSION = 0 };

#endif
