#include "io/tracks/empty_file.h"

#include "io/core.h"
#include "io/hdf5.h"
#include "io/text/layout.h"

/* Those of a step at rest: a place and a length. A line with fewer is a header or a title. */
enum { FEWEST_NUMBERS = 4 };

static bool hdf5_is_empty(const char *path)
{
    TT_HDF5_GUARD;
    hid_t file;
    if (tt_hdf5_open(path, &file, NULL) != TT_OK) {
        return false;
    }
    const bool empty = tt_hdf5_rows(H5Dopen2(file, "history", H5P_DEFAULT), 1) == 0;
    tt_hdf5_close(file);
    return empty;
}

static bool text_is_empty(const char *path)
{
    tt_table *table;
    if (tt_table_open(path, (const char *[]){NULL}, &table, NULL) != TT_OK) {
        return false;
    }
    bool empty = tt_table_read_rows(table, NULL) == TT_OK;
    for (int row = 0; row < table->row_count && empty; row++) {
        empty = !table->is_ntuple && tt_count_numbers(table->rows[row].text) < FEWEST_NUMBERS;
    }
    empty = empty && tt_table_read_rows(table, NULL) == TT_OK && table->row_count == 0;
    tt_table_close(table);
    return empty;
}

bool tt_track_file_is_empty(const char *path)
{
    return tt_has_extension(path, ".h5") || tt_has_extension(path, ".hdf5") ? hdf5_is_empty(path)
                                                                            : text_is_empty(path);
}
