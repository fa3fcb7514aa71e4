#include "io/tracks/track_datasets.h"

void tt_track_datasets_create(tt_track_datasets *tracks, tt_output *output)
{
    *tracks = (tt_track_datasets){0};
    tt_hdf5_create(&tracks->file, output);
    tt_hdf5_put_text(&tracks->file, tracks->file.root, "filetype", TT_TRACKS_FILETYPE);
}

void tt_track_datasets_put_version(tt_track_datasets *tracks, bool misleads, bool adds)
{
    const int32_t version[] = {misleads ? TT_TRACKS_MAJOR_VERSION : 1, adds && !misleads};
    tt_hdf5_put_numbers(&tracks->file, tracks->file.root, "version", H5T_NATIVE_INT32, 2, version);
}

void tt_track_datasets_put_histories(tt_track_datasets *tracks, int64_t first, int64_t count)
{
    tt_hdf5 *file = &tracks->file;
    tt_hdf5_put_numbers(file, file->root, "first_history", H5T_NATIVE_INT64, 1, &first);
    tt_hdf5_put_numbers(file, file->root, "histories", H5T_NATIVE_INT64, 1, &count);
}

void tt_track_datasets_add(tt_track_datasets *tracks, int field)
{
    const tt_hdf5_shape shape = {.rank = 1, .chunk = {TT_TRACK_CHUNK_ROWS}};
    tracks->field[field] = tt_hdf5_dataset(&tracks->file, tracks->file.root, tt_field_name(field),
                                           tt_column_type(field), &shape);
}

void tt_track_datasets_remove(tt_track_datasets *tracks, int field)
{
    tracks->file.failed |= H5Dclose(tracks->field[field]) < 0 ||
                           H5Ldelete(tracks->file.root, tt_field_name(field), H5P_DEFAULT) < 0;
    tracks->field[field] = 0;
}

void tt_track_datasets_put_unit(tt_track_datasets *tracks, int field)
{
    static const char *const units[TT_STORED_FIELDS] = {
        "cm", "cm", "cm", [TT_LENGTH_COLUMN] = "cm", "eV", [TT_TIME_FIELD] = "s", "s"};
    if (units[field] != NULL) {
        tt_hdf5_put_text(&tracks->file, tracks->field[field], "units", units[field]);
    }
}

void tt_track_datasets_append(tt_track_datasets *tracks, const tt_arrays *rows)
{
    const tt_fields fields = tt_array_fields(rows);
    for (int field = 0; field < TT_STORED_FIELDS; field++) {
        if (tracks->field[field] > 0) {
            tt_hdf5_append(&tracks->file, tracks->field[field], tt_column_type(field), rows->count,
                           fields.field[field].data);
        }
    }
}
