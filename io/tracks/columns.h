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

/* What a row stores: the fields of a segment, its two times, and then its kind, in the order
 * of tt_array_fields. */
enum {
    TT_TIME_FIELD = TT_FIELD_COUNT,
    TT_TIME_END_FIELD,
    TT_PARTICLE_FIELD,
    TT_ROW_FIELDS = TT_PARTICLE_FIELD, /* those that are read as numbers */
    TT_STORED_FIELDS
};

static const char *const tt_column_names[TT_ROLE_COUNT] = {
    "x",       "y",  "z",  "u",  "v",  "w",  "length", "energy",   "weight", "material",
    "history", "x0", "y0", "z0", "x1", "y1", "z1",     "particle", "time",   "time_end"};

static inline const char *tt_field_name(int field)
{
    return tt_column_names[field == TT_PARTICLE_FIELD ? TT_PARTICLE_COLUMN
                           : field >= TT_TIME_FIELD   ? TT_TIME_COLUMN + field - TT_TIME_FIELD
                                                      : field];
}

/* A field's flag, as in tt_buffer.fields; 0 for those that every file has. */
static inline unsigned tt_column_flag(int field)
{
    if (field >= TT_TIME_FIELD) {
        return field == TT_PARTICLE_FIELD ? TT_PARTICLE : TT_TIME;
    }
    return field < TT_ENERGY_COLUMN ? 0 : 1U << (field - TT_ENERGY_COLUMN);
}

static inline bool tt_is_int32_field(int field)
{
    return field == TT_MATERIAL_COLUMN || field == TT_PARTICLE_FIELD;
}

static inline hid_t tt_column_type(int field)
{
    if (tt_is_int32_field(field)) {
        return H5T_NATIVE_INT32;
    }
    return field == TT_HISTORY_COLUMN ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
}

/* Our HDF5 tracks. A later minor version may add things; a later major one is refused. */
#define TT_TRACKS_FILETYPE "tracktally_tracks"
enum { TT_TRACKS_MAJOR_VERSION = 2 };

#endif
