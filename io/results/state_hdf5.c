#include "io/results/state_hdf5.h"

#include "io/core.h"
#include "io/results/binning.h"

#include <stdlib.h>
#include <string.h>

enum { WORDS_PER_CHUNK = 4096 };

/* Each extra has a dataset of its own, so that `words` stays as readers of version 1.0 know it. */
static const struct {
    const char *name;
    unsigned extra;
} tables[TT_STATE_TABLES] = {{"words", 0},
                             {"weighted_squares", TT_EXTRA_WEIGHTED_SQUARES},
                             {"losses", TT_EXTRA_LOSSES},
                             {"diagnosis", TT_EXTRA_DIAGNOSIS}};

/* Where the rows of each dataset lie in those of a chunk. One that is not there has no width. */
typedef struct row_layout {
    int64_t words, offset[TT_STATE_TABLES], width[TT_STATE_TABLES];
} row_layout;

static row_layout layout_of(const tt_tally *tally, unsigned extras)
{
    row_layout layout = {0};
    unsigned so_far = 0;
    for (int n = 0; n < TT_STATE_TABLES; n++) {
        so_far |= tables[n].extra & extras;
        layout.offset[n] = layout.words;
        layout.words = tt_tally_state_width(tally, TT_ENDED_BATCHES, so_far);
        layout.width[n] = layout.words - layout.offset[n];
    }
    return layout;
}

static void copy_rows(int64_t *to, int64_t to_stride, const int64_t *from, int64_t from_stride,
                      int64_t rows, int64_t width)
{
    for (int64_t row = 0; row < rows; row++) {
        memcpy(to + row * to_stride, from + row * from_stride, width * sizeof *to);
    }
}

tt_state_chunk *tt_state_chunk_create(const tt_tally *tally, unsigned extras)
{
    const row_layout layout = layout_of(tally, extras);
    int64_t widest = 0;
    for (int n = 0; n < TT_STATE_TABLES; n++) {
        widest = tt_max(widest, layout.width[n]);
    }
    const size_t words = TT_STATE_CHUNK_BINS * (layout.words + widest);
    tt_state_chunk *chunk = calloc(1, sizeof *chunk + words * sizeof(int64_t));
    if (chunk) {
        chunk->table = chunk->words + TT_STATE_CHUNK_BINS * layout.words;
    }
    return chunk;
}

static void create_datasets(const tt_binning *binning, const row_layout *layout, tt_hdf5 *file,
                            tt_saved_state *state)
{
    const hid_t group = tt_hdf5_group(file, file->root, "state");
    const tt_hdf5_shape bins_shape = {
        .rank = 1, .chunk = {tt_min(binning->bins, WORDS_PER_CHUNK)}, .checksum = true};
    state->bins = tt_hdf5_dataset(file, group, "bins", H5T_NATIVE_INT64, &bins_shape);
    for (int n = 0; n < TT_STATE_TABLES; n++) {
        const int64_t width = layout->width[n];
        if (width == 0) {
            continue;
        }
        const tt_hdf5_shape shape = {
            .rank = 2,
            .size = {0, width},
            .chunk = {tt_min(binning->bins, tt_divide_up(WORDS_PER_CHUNK, width)), width},
            .checksum = true,
            .compress = binning->options->exact /* most digits are 0 */};
        state->tables[n] = tt_hdf5_dataset(file, group, tables[n].name, H5T_NATIVE_INT64, &shape);
    }
}

static tt_status write_chunks(tt_tally *tally, unsigned extras, tt_hdf5 *file,
                              tt_state_chunk *chunk, int64_t *scored_bins, tt_error *error)
{
    const tt_binning binning =
        tt_binning_of(tt_tally_describe(tally), tt_tally_describe_details(tally));
    const row_layout layout = layout_of(tally, extras);
    tt_saved_state state = {0};
    create_datasets(&binning, &layout, file, &state);
    do {
        const int64_t first = chunk->count > 0 ? chunk->bins[chunk->count - 1] + 1 : 0;
        TT_TRY(tt_tally_export_state(tally, TT_ENDED_BATCHES, extras, first, TT_STATE_CHUNK_BINS,
                                     chunk->bins, chunk->words, &chunk->count, error));
        tt_hdf5_append(file, state.bins, H5T_NATIVE_INT64, chunk->count, chunk->bins);
        for (int n = 0; n < TT_STATE_TABLES; n++) {
            const int64_t width = layout.width[n];
            if (width > 0) {
                copy_rows(chunk->table, width, chunk->words + layout.offset[n], layout.words,
                          chunk->count, width);
                tt_hdf5_append(file, state.tables[n], H5T_NATIVE_INT64, chunk->count, chunk->table);
            }
        }
        TT_TRY(tt_hdf5_status(file, error));
        *scored_bins += chunk->count;
    } while (chunk->count == TT_STATE_CHUNK_BINS);
    return TT_OK;
}

tt_status tt_write_state(tt_tally *tally, tt_hdf5 *file, int64_t *scored_bins, tt_error *error)
{
    *scored_bins = 0;
    unsigned extras = 0;
    TT_TRY(tt_tally_extras(tally, TT_ENDED_BATCHES, &extras, error));
    tt_state_chunk *chunk = tt_state_chunk_create(tally, extras);
    const tt_status status = chunk ? write_chunks(tally, extras, file, chunk, scored_bins, error)
                                   : TT_OUT_OF_MEMORY(error);
    free(chunk);
    return status;
}

bool tt_open_state(hid_t file, bool exact, tt_saved_state *state)
{
    const hid_t group = H5Gopen2(file, "state", H5P_DEFAULT);
    *state = (tt_saved_state){.bins = H5Dopen2(group, "bins", H5P_DEFAULT)};
    for (int n = 0; n < TT_STATE_TABLES; n++) {
        if (n == 0 || H5Lexists(group, tables[n].name, H5P_DEFAULT) != 0) {
            state->extras |= tables[n].extra;
            state->tables[n] = H5Dopen2(group, tables[n].name, H5P_DEFAULT);
        }
    }
    return group >= 0 && (exact || !(state->extras & TT_EXTRA_LOSSES));
}

bool tt_read_state(const tt_saved_state *state, const tt_tally *tally, int64_t bins, int64_t *row,
                   tt_state_chunk *chunk)
{
    TT_HDF5_GUARD;
    int64_t last = chunk->count > 0 ? chunk->bins[chunk->count - 1] : -1;
    const int64_t rows = tt_hdf5_rows(state->bins, 1);
    const row_layout layout = layout_of(tally, state->extras);
    chunk->count = tt_min(TT_STATE_CHUNK_BINS, rows - *row);
    if (rows < 0 ||
        !tt_hdf5_read_rows(state->bins, H5T_NATIVE_INT64, *row, chunk->count, chunk->bins)) {
        return false;
    }
    for (int n = 0; n < TT_STATE_TABLES; n++) {
        const int64_t width = layout.width[n];
        if (width == 0) {
            continue;
        }
        if (tt_hdf5_rows(state->tables[n], width) != rows ||
            !tt_hdf5_read_rows(state->tables[n], H5T_NATIVE_INT64, *row, chunk->count,
                               chunk->table)) {
            return false;
        }
        copy_rows(chunk->words + layout.offset[n], layout.words, chunk->table, width, chunk->count,
                  width);
    }
    *row += chunk->count;
    for (int64_t n = 0; n < chunk->count; n++) {
        if (chunk->bins[n] <= last) {
            return false;
        }
        last = chunk->bins[n];
    }
    return last < bins;
}
