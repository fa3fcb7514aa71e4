/* Our HDF5 tracks: a dataset per column. */
#include "io/core.h"
#include "io/hdf5.h"
#include "io/tracks/columns.h"
#include "io/tracks/particles.h"
#include "io/tracks/row_file.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_DATASETS = 1024 };

typedef struct hdf5_tracks {
    tt_row_file base;
    hid_t file, datasets[TT_STORED_FIELDS]; /* by field; 0 where there is none */
    int name_count;
    char *names[MAX_DATASETS], *units[MAX_DATASETS];
    int64_t rows, block_start;
    hsize_t bytes;
} hdf5_tracks;

static int column_of(const hdf5_tracks *tracks, int field)
{
    const tt_column_choice *choice = &tracks->base.choice;
    return field == TT_PARTICLE_FIELD ? choice->particle : choice->column[field];
}

static tt_status read_column(const hdf5_tracks *tracks, int field, int64_t first, int64_t count,
                             void *values, tt_error *error)
{
    TT_HDF5_GUARD;
    const hid_t type = tt_column_type(field);
    if (!tt_hdf5_read_rows(tracks->datasets[field], type, tracks->block_start + first, count,
                           values)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: dataset %.40s is damaged, or does not hold numbers", tracks->base.name,
                       tracks->names[column_of(tracks, field)]);
    }
    return TT_OK;
}

/* Kinds that can't be read matter only if one of them is wanted. */
static tt_status read_kinds(hdf5_tracks *tracks, tt_error *error)
{
    tt_row_file *file = &tracks->base;
    const tt_status status =
        read_column(tracks, TT_PARTICLE_FIELD, 0, file->row_count, file->kinds, error);
    for (int32_t row = 0; row < file->row_count; row++) {
        file->kinds[row] =
            status == TT_OK ? tt_particle_ground_state(file->kinds[row]) : TT_UNKNOWN_PARTICLE;
    }
    return file->options->needed & TT_PARTICLE ? status : TT_OK;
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
    return file->choice.particle >= 0 ? read_kinds(tracks, error) : TT_OK;
}

/* Reads from the first listed row to the last, then closes the gaps. */
static tt_status read_listed(const hdf5_tracks *tracks, int field, const int32_t *rows,
                             int64_t count, char *data, size_t size, tt_error *error)
{
    const int64_t span = rows[count - 1] - rows[0] + 1;
    TT_TRY(read_column(tracks, field, rows[0], span, data, error));
    for (int64_t index = 0; index < count && span > count; index++) {
        const char *from = data + (rows[index] - rows[0]) * size;
        if (size == sizeof(double)) { /* a constant size spares the call */
            memmove(data + index * size, from, sizeof(double));
        } else {
            memmove(data + index * size, from, sizeof(int32_t));
        }
    }
    return TT_OK;
}

static tt_status read_rows(tt_row_file *file, const int32_t *rows, tt_array_buffer *chunk,
                           tt_error *error)
{
    const hdf5_tracks *tracks = (hdf5_tracks *)file;
    const tt_arrays segments = tt_arrays_in(chunk);
    const tt_fields fields = tt_array_fields(&segments);
    for (int field = 0; field < TT_ROW_FIELDS; field++) {
        char *data = fields.field[field].data;
        if (field == TT_HISTORY_COLUMN || data == NULL) {
            continue;
        }
        if (file->choice.column[field] >= 0) {
            TT_TRY(read_listed(tracks, field, rows, chunk->count, data, fields.field[field].size,
                               error));
            continue;
        }
        /* A length or a weight that the ends will give, or a time_end that the time will. */
        for (int64_t index = 0; index < chunk->count; index++) {
            ((double *)data)[index] = 1;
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
    hdf5_tracks *tracks = (hdf5_tracks *)file;
    for (int column = 0; column < tracks->name_count; column++) {
        free(tracks->names[column]);
        free(tracks->units[column]);
    }
    tt_hdf5_close(tracks->file);
    free(file);
}

static tt_status read_attributes(hdf5_tracks *tracks, tt_error *error)
{
    tt_row_file *file = &tracks->base;
    int32_t version[2] = {0};
    tt_hdf5_get_numbers(tracks->file, "version", H5T_NATIVE_INT32, 2, version);
    if (version[0] < 1 || version[0] > TT_TRACKS_MAJOR_VERSION) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: track format version %d.%d; this tracktally reads versions 1 to %d",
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

static herr_t list_dataset(hid_t root, const char *name, const H5L_info_t *link, void *data)
{
    (void)link;
    hdf5_tracks *tracks = data;
    const hid_t dataset = H5Dopen2(root, name, H5P_DEFAULT);
    if (tracks->name_count == MAX_DATASETS) {
        H5Dclose(dataset);
        return -1;
    }
    /* One that is damaged is listed too, lest it pass for missing. */
    tracks->units[tracks->name_count] = tt_hdf5_get_text(dataset, "units");
    H5Dclose(dataset);
    return (tracks->names[tracks->name_count++] = strdup(name)) != NULL ? 0 : -1;
}

static tt_status choose_columns(hdf5_tracks *tracks, const tt_converted *converted, tt_error *error)
{
    tt_row_file *file = &tracks->base;
    if (H5Literate(tracks->file, H5_INDEX_NAME, H5_ITER_INC, NULL, list_dataset, tracks) < 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: the list of datasets is damaged, or past the limit of %d", file->name,
                       MAX_DATASETS);
    }
    const tt_headings headings = {.count = tracks->name_count,
                                  .names = (const char *const *)tracks->names,
                                  .units = (const char *const *)tracks->units,
                                  .is_energy_optional = converted->is_energy_optional};
    tt_column_options options = *file->options;
    options.needed |= TT_HISTORY;
    tt_error fault;
    if (tt_columns_choose(&options, &headings, &file->choice, &fault) != TT_OK) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: %s", file->name, fault.message);
    }
    file->fields = file->choice.fields;
    const int like_particle = file->choice.like_particle;
    file->like_particle = like_particle >= 0 ? headings.names[like_particle] : NULL;
    return TT_OK;
}

/* Rows are read once, so HDF5's cache of chunks is only a further copy, unless it unpacks them. */
static hid_t open_uncached(hid_t file, const char *name)
{
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t creation = H5Dget_create_plist(dataset);
    const bool is_plain = H5Pget_nfilters(creation) == 0;
    H5Pclose(creation);
    if (!is_plain) {
        return dataset;
    }
    H5Dclose(dataset);
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT);
    const hid_t uncached = H5Dopen2(file, name, access);
    H5Pclose(access);
    return uncached;
}

static tt_status open_columns(hdf5_tracks *tracks, tt_error *error)
{
    for (int field = 0; field <= TT_PARTICLE_FIELD; field++) {
        if (column_of(tracks, field) < 0) {
            continue;
        }
        const char *name = tracks->names[column_of(tracks, field)];
        tracks->datasets[field] = open_uncached(tracks->file, name);
        const int64_t rows = tt_hdf5_rows(tracks->datasets[field], 1);
        tracks->rows = field == 0 ? rows : tracks->rows;
        if (rows >= 0 && rows == tracks->rows) {
            continue;
        }
        if (field != TT_PARTICLE_FIELD || (tracks->base.options->needed & TT_PARTICLE)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s: dataset %.40s is damaged, or not a list as long as the others",
                           tracks->base.name, name);
        }
        tracks->base.choice.particle = -1;
        tracks->base.fields &= ~TT_PARTICLE;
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

tt_status tt_hdf5_tracks_open(const char *path, const tt_converted *converted,
                              const tt_column_options *options, tt_row_file **file, tt_error *error)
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
    tracks->base.options = options;
    TT_TRY(tt_hdf5_open(path, &tracks->file, error));
    TT_TRY(read_attributes(tracks, error));
    TT_TRY(choose_columns(tracks, converted, error));
    TT_TRY(open_columns(tracks, error));
    if (converted->window.histories > 0) {
        tracks->base.first_history += converted->window.skipped;
        tracks->base.histories = converted->window.histories;
        tracks->block_start = converted->window.first_row;
        tracks->rows = converted->window.end_row;
    }
    return TT_OK;
}
