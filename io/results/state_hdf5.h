/* The group /state of an HDF5 result: the sums that a merge or a resumed run needs. */
#ifndef TT_IO_RESULTS_STATE_HDF5_H
#define TT_IO_RESULTS_STATE_HDF5_H

#include "io/hdf5.h"

/* The words that every state has, and then each extra. */
enum { TT_STATE_TABLES = 4, TT_STATE_CHUNK_BINS = 4096 };

/* The datasets of a file that is being read. */
typedef struct tt_saved_state {
    unsigned extras;
    hid_t bins, tables[TT_STATE_TABLES];
} tt_saved_state;

/* The state of some bins, in the form of tt_tally_export_state. */
typedef struct tt_state_chunk {
    int64_t count;
    int64_t bins[TT_STATE_CHUNK_BINS];
    int64_t *table; /* room for the rows of one dataset */
    int64_t words[];
} tt_state_chunk;

/* Makes an empty chunk for the tally's ended batches, to free. */
tt_state_chunk *tt_state_chunk_create(const tt_tally *tally, unsigned extras);

/* Writes the group, and counts its rows. */
tt_status tt_write_state(tt_tally *tally, tt_hdf5 *file, int64_t *scored_bins, tt_error *error);

/* False if the group is damaged. Closing the file closes the datasets. */
bool tt_open_state(hid_t file, bool exact, tt_saved_state *state);
/* Reads the next chunk from `*row` on, and moves that on. An empty one marks the end. False if the
 * rows are damaged, or are not those of such a tally with that many bins. */
bool tt_read_state(const tt_saved_state *state, const tt_tally *tally, int64_t bins, int64_t *row,
                   tt_state_chunk *chunk);

#endif
