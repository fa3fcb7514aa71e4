/* A track file with a row per segment: text, or our HDF5. A block's history numbers are read
 * apart from its segments, so that counting and skipping are cheap. */
#ifndef TT_IO_TRACKS_ROW_FILE_H
#define TT_IO_TRACKS_ROW_FILE_H

#include "io/tracks/converted.h"
#include "io/tracks/steps.h"

typedef struct tt_row_file tt_row_file;

/* A format's own struct starts with this one. */
struct tt_row_file {
    /* Moves to the next block, and sets `row_count` (0 at the end), `numbers`, `kinds` and
     * `bytes_read`. */
    tt_status (*next_block)(tt_row_file *file, tt_error *error);
    /* Fills the chunk, but for its histories and kinds, with the chosen columns of
     * `chunk->count` listed rows of the block. */
    tt_status (*read_rows)(tt_row_file *file, const int32_t *rows, tt_array_buffer *chunk,
                           tt_error *error);
    /* The line, or index, of a row of the block. */
    int64_t (*place_of)(const tt_row_file *file, int32_t row);
    void (*close)(tt_row_file *file);

    const char *name, *place_word;
    const tt_column_options *options;
    tt_column_choice choice;
    const char *like_particle; /* the name of that column of the choice, or NULL */
    const tt_unit *mentioned;  /* in a title, where ours is assumed in its place; or NULL */
    unsigned fields; /* without TT_HISTORY nothing groups the rows, and `numbers` counts them */
    int64_t first_history, histories; /* if the file states them; else 0 */
    int64_t bytes_read;
    int32_t row_count;
    int64_t numbers[TT_BLOCK_ROWS];
    int32_t kinds[TT_BLOCK_ROWS]; /* if there is a particle column */
};

/* The arguments must outlive the file. Close `*file` unless it is NULL, also after a
 * failure. */
tt_status tt_text_tracks_open(const char *path, const tt_column_options *options,
                              tt_row_file **file, tt_error *error);
tt_status tt_hdf5_tracks_open(const char *path, const tt_converted *converted,
                              const tt_column_options *options, tt_row_file **file,
                              tt_error *error);

/* Fills the chunk, but for its histories, with the segments of `chunk->count` listed rows. */
tt_status tt_row_file_read(tt_row_file *file, const int32_t *rows, tt_array_buffer *chunk,
                           tt_step_lengths *totals, tt_error *error);

/* Fails as bad input, with the file and the row's place before the message. */
#define TT_ROW_FAIL(file, row, error, ...)                                                         \
    (tt_row_file_describe((file), (row), (error), __VA_ARGS__), TT_BAD_INPUT)
void tt_row_file_describe(const tt_row_file *file, int32_t row, tt_error *error, const char *format,
                          ...) __attribute__((format(printf, 4, 5)));

#endif
