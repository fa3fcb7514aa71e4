/* Writes our HDF5 tracks, by the rules of io/hdf5.h. */
#ifndef TT_IO_TRACKS_TRACK_DATASETS_H
#define TT_IO_TRACKS_TRACK_DATASETS_H

#include "io/hdf5.h"
#include "io/tracks/columns.h"

enum { TT_TRACK_CHUNK_ROWS = 1 << 13 };

typedef struct tt_track_datasets {
    tt_hdf5 file;
    hid_t field[TT_STORED_FIELDS]; /* 0 if absent */
} tt_track_datasets;

void tt_track_datasets_create(tt_track_datasets *tracks, tt_output *output);
/* Of a file that a reader of version 1.0 would misread, or that only holds more than it knows. */
void tt_track_datasets_put_version(tt_track_datasets *tracks, bool misleads, bool adds);
void tt_track_datasets_put_histories(tt_track_datasets *tracks, int64_t first, int64_t count);
void tt_track_datasets_add(tt_track_datasets *tracks, int field);
void tt_track_datasets_remove(tt_track_datasets *tracks, int field);
void tt_track_datasets_put_unit(tt_track_datasets *tracks, int field);
/* Appends to every dataset that has been added. */
void tt_track_datasets_append(tt_track_datasets *tracks, const tt_arrays *rows);

#endif
