/* Our HDF5 tracks: a dataset per column. */
#include "io/core.h"
#include "io/hdf5.h"
#include "io/tracks/columns.h"
#include "io/tracks/row_file.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct hdf5_tracks {
    tt_row_file base;
    hid_t file, datasets[TT_FIELD_COUNT];
    int64_t rows, block_start;
    hsize_t bytes;
} hdf5_tracks;

static tt_status read_column(const hdf5_tracks *tracks, int column, int64_t first, int64_t count,
                             void *values, tt_error *error)
{
    TT_HDF5_GUARD;
    if (!tt_hdf5_read_rows(tracks->datasets[column], tt_column_type(column),
                           tracks->block_start + first, count, values)) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: dataset %s is damaged, or does not hold numbers",
                       tracks->base.name, tt_column_names[column]);
    }
    return TT_OK;
}

static tt_status next_block(tt_row_file *file, tt_error *error)
{
    hdf5_tracks *tracks = (hdf5_tracks *)file;
    tracks->block_start += file->row_count;
    file->row_count = (int32_t)tt_min(TT_BLOCK_ROWS, tracks->rows - tracks->block_start);
    file->bytes_read = (int64_t)((double)tracks->bytes * (double)tracks->block_start /
                                 (double)tt_max(tracks->rows, 1));
    TT_TRY(read_column(tracks, TT_HISTORY_COLUMN, 0, file->row_count, file->numbers, error));
    const int64_t low = file->first_history;
    const int64_t high = low + (file->histories > 0 ? file->histories : TT_MAX_HISTORIES) - 1;
    for (int32_t row = 0; row < file->row_count; row++) {
        if (file->numbers[row] < low || file->numbers[row] > high) {
            return TT_ROW_FAIL(file, row, error,
                               "history %" PRId64 " is outside the file's %" PRId64 " to %" PRId64,
                               file->numbers[row], low, high);
        }
    }
    return TT_OK;
}

/* Reads from the first listed row to the last, then closes the gaps. */
static tt_status read_rows(tt_row_file *file, const int32_t *rows, tt_buffer *chunk,
                           tt_error *error)
{
    const int64_t span = rows[chunk->count - 1] - rows[0] + 1;
    const tt_segments segments = tt_buffer_segments(chunk);
    const tt_fields fields = tt_fields_of(&segments);
    for (int column = 0; column < TT_HISTORY_COLUMN; column++) {
        char *data = fields.field[column].data;
        const size_t size = fields.field[column].size;
        if (data == NULL) {
            continue;
        }
        TT_TRY(read_column((hdf5_tracks *)file, column, rows[0], span, data, error));
        for (int64_t index = 0; index < chunk->count && span > chunk->count; index++) {
            memmove(data + index * size, data + (rows[index] - rows[0]) * size, size);
        }
    }
    return TT_OK;
}

static int64_t index_of(const tt_row_file *file, int32_t row)
{
    return ((const hdf5_tracks *)file)->block_start + row;
}

static void close_hdf5(tt_row_file *file)
{
    tt_hdf5_close(((hdf5_tracks *)file)->file);
    free(file);
}

static tt_status read_attributes(hdf5_tracks *tracks, tt_error *error)
{
    tt_row_file *file = &tracks->base;
    int32_t version[2] = {0};
    tt_hdf5_get_numbers(tracks->file, "version", H5T_NATIVE_INT32, 2, version);
    if (version[0] != TT_TRACKS_MAJOR_VERSION) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: track format version %d.%d; this tracktally reads version %d",
                       file->name, version[0], version[1], TT_TRACKS_MAJOR_VERSION);
    }
    if (tt_hdf5_get_numbers(tracks->file, "histories", H5T_NATIVE_INT64, 1, &file->histories)) {
        tt_hdf5_get_numbers(tracks->file, "first_history", H5T_NATIVE_INT64, 1,
                            &file->first_history);
    }
    if (file->histories < 0 || file->histories > TT_MAX_HISTORIES || file->first_history < 0 ||
        file->first_history > INT64_MAX - 2 * TT_MAX_HISTORIES) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: attribute histories or first_history is out of range", file->name);
    }
    return TT_OK;
}

static tt_status open_columns(hdf5_tracks *tracks, tt_error *error)
{
    for (int column = 0; column < TT_FIELD_COUNT; column++) {
        const char *name = tt_column_names[column];
        const bool optional = tt_column_flag(column) != 0 && column != TT_HISTORY_COLUMN;
        if (optional && H5Lexists(tracks->file, name, H5P_DEFAULT) == 0) {
            continue;
        }
        tracks->base.fields |= tt_column_flag(column);
        tracks->datasets[column] = H5Dopen2(tracks->file, name, H5P_DEFAULT);
        const int64_t rows = tt_hdf5_rows(tracks->datasets[column], 1);
        tracks->rows = column == 0 ? rows : tracks->rows;
        if (rows < 0 || rows != tracks->rows) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s: dataset %s is missing, damaged, or not a list as long as x",
                           tracks->base.name, name);
        }
    }
    /* No compression packs a row into less than a bit; without this, damage could cost hours. */
    if (H5Fget_filesize(tracks->file, &tracks->bytes) < 0 ||
        (hsize_t)tracks->rows / 8 > tracks->bytes) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s is damaged: it is too small for its %" PRId64 " rows", tracks->base.name,
                       tracks->rows);
    }
    return TT_OK;
}

tt_status tt_hdf5_tracks_open(const char *path, tt_row_file **file, tt_error *error)
{
    TT_HDF5_GUARD;
    hdf5_tracks *tracks = calloc(1, sizeof *tracks);
    if (tracks == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    *file = &tracks->base;
    tracks->base.next_block = next_block;
    tracks->base.read_rows = read_rows;
    tracks->base.place_of = index_of;
    tracks->base.close = close_hdf5;
    tracks->base.name = path;
    tracks->base.place_word = "segment";
    TT_TRY(tt_hdf5_open(path, &tracks->file, error));
    TT_TRY(read_attributes(tracks, error));
    return open_columns(tracks, error);
}
