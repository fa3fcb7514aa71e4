/* The columns of a track file, in the order of tt_fields. */
#ifndef TT_IO_TRACKS_COLUMNS_H
#define TT_IO_TRACKS_COLUMNS_H

#include "io/core.h"

#include <hdf5.h>

enum { TT_ENERGY_COLUMN = 7, TT_WEIGHT_COLUMN, TT_MATERIAL_COLUMN, TT_HISTORY_COLUMN };

static const char *const tt_column_names[TT_FIELD_COUNT + 1] = {
    "x", "y", "z", "u", "v", "w", "length", "energy", "weight", "material", "history", NULL};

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
