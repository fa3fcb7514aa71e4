/* Track files, as CSV or as our HDF5. */
#include "io/core.h"
#include "io/digits.h"
#include "io/hdf5.h"
#include "io/tracks/columns.h"

#include <stdlib.h>

enum {
    HDF5_CHUNK_ROWS = 1 << 13,
    /* Threads write pieces of text side by side. */
    PIECES = 32,
    PIECE_ROWS = 512,
    PIECE_BYTES = PIECE_ROWS * TT_FIELD_COUNT * (TT_MAX_DIGITS + 1)
};

struct tt_track_writer {
    tt_output output;
    unsigned fields;
    bool finished;
    char *text; /* NULL for HDF5 */
    tt_hdf5 hdf5;
    bool hdf5_open;
    hid_t datasets[TT_FIELD_COUNT];
};

static bool writes(const tt_track_writer *writer, int column)
{
    return (tt_column_flag(column) & ~writer->fields) == 0;
}

static tt_status start_text(tt_track_writer *writer, tt_error *error)
{
    writer->text = malloc((size_t)PIECES * PIECE_BYTES);
    if (writer->text == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    tt_output_print(&writer->output, "%s", tt_column_names[TT_HISTORY_COLUMN]);
    for (int column = 0; column < TT_HISTORY_COLUMN; column++) {
        if (writes(writer, column)) {
            tt_output_print(&writer->output, ",%s", tt_column_names[column]);
        }
    }
    tt_output_print(&writer->output, "\n");
    return tt_output_status(&writer->output, error);
}

static char *put_rows(const tt_track_writer *writer, const tt_segments *segments, char *text)
{
    const tt_fields fields = tt_fields_of(segments);
    for (int64_t row = 0; row < segments->count; row++) {
        text = tt_put_integer(text, segments->history[row]);
        for (int column = 0; column < TT_HISTORY_COLUMN; column++) {
            if (writes(writer, column)) {
                *text++ = ',';
                text = column == TT_MATERIAL_COLUMN
                           ? tt_put_integer(text, segments->material[row])
                           : tt_put_double(text, ((const double *)fields.field[column].data)[row]);
            }
        }
        *text++ = '\n';
    }
    return text;
}

static void append_text(tt_track_writer *writer, const tt_segments *segments)
{
    for (int64_t first = 0; first < segments->count && writer->output.failure == 0;
         first += PIECES * PIECE_ROWS) {
        const int64_t pieces = tt_min(PIECES, tt_divide_up(segments->count - first, PIECE_ROWS));
        size_t sizes[PIECES];
#pragma omp parallel for if (pieces > 1)
        for (int64_t piece = 0; piece < pieces; piece++) {
            const int64_t start = first + piece * PIECE_ROWS;
            const tt_segments part =
                tt_segments_slice(segments, start, tt_min(PIECE_ROWS, segments->count - start));
            char *text = writer->text + piece * PIECE_BYTES;
            sizes[piece] = put_rows(writer, &part, text) - text;
        }
        for (int64_t piece = 0; piece < pieces; piece++) {
            tt_output_write(&writer->output, writer->text + piece * PIECE_BYTES, sizes[piece]);
        }
    }
}

static tt_status start_hdf5(tt_track_writer *writer, int64_t first_history, int64_t histories,
                            tt_error *error)
{
    TT_HDF5_GUARD;
    static const char *const units[TT_FIELD_COUNT] = {"cm", "cm", "cm", [6] = "cm", "eV"};
    static const int32_t version[] = {TT_TRACKS_MAJOR_VERSION, TT_TRACKS_MINOR_VERSION};
    tt_hdf5 *file = &writer->hdf5;
    tt_hdf5_create(file, &writer->output);
    writer->hdf5_open = true;
    tt_hdf5_put_text(file, file->root, "filetype", TT_TRACKS_FILETYPE);
    tt_hdf5_put_numbers(file, file->root, "version", H5T_NATIVE_INT32, 2, version);
    tt_hdf5_put_numbers(file, file->root, "first_history", H5T_NATIVE_INT64, 1, &first_history);
    tt_hdf5_put_numbers(file, file->root, "histories", H5T_NATIVE_INT64, 1, &histories);
    const tt_hdf5_shape shape = {.rank = 1, .chunk = {HDF5_CHUNK_ROWS}};
    for (int column = 0; column < TT_FIELD_COUNT; column++) {
        if (!writes(writer, column)) {
            continue;
        }
        writer->datasets[column] = tt_hdf5_dataset(file, file->root, tt_column_names[column],
                                                   tt_column_type(column), &shape);
        if (units[column] != NULL) {
            tt_hdf5_put_text(file, writer->datasets[column], "units", units[column]);
        }
    }
    return tt_hdf5_status(file, error);
}

tt_status tt_track_writer_create(const char *path, unsigned fields, int64_t first_history,
                                 int64_t histories, tt_track_writer **writer, tt_error *error)
{
    TT_NEED(writer, error);
    *writer = NULL;
    TT_NEED(path, error);
    const bool hdf5 = tt_has_extension(path, ".h5");
    if (!hdf5 && !tt_has_extension(path, ".csv")) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: the name of a track file ends in .csv or .h5",
                       path);
    }
    if (first_history < 0 || histories < 1 || histories > TT_MAX_HISTORIES - first_history) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: a track file holds at least one history, numbered from 0 to 2^53 - 1",
                       path);
    }
    tt_track_writer *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    made->fields = (fields & TT_ALL_FIELDS) | TT_HISTORY;
    tt_status status = tt_output_open(&made->output, path, error);
    if (status == TT_OK) {
        status = hdf5 ? start_hdf5(made, first_history, histories, error) : start_text(made, error);
    }
    if (status != TT_OK) {
        tt_track_writer_destroy(made);
        return status;
    }
    *writer = made;
    return TT_OK;
}

tt_status tt_track_writer_append(tt_track_writer *writer, const tt_segments *segments,
                                 tt_error *error)
{
    TT_NEED(writer, error);
    TT_NEED(segments, error);
    if (writer->finished) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is finished", writer->output.path);
    }
    if (segments->count < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the segment count is negative");
    }
    if (segments->count > 0 &&
        (segments->memory == TT_DEVICE || !tt_has_required_fields(segments) ||
         (writer->fields & ~tt_optional_fields(segments)) != 0)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s: the segments must be in host memory, with every array of the file",
                       writer->output.path);
    }
    if (!writer->hdf5_open) {
        append_text(writer, segments);
        return tt_output_status(&writer->output, error);
    }
    TT_HDF5_GUARD;
    const tt_fields fields = tt_fields_of(segments);
    for (int column = 0; column < TT_FIELD_COUNT && segments->count > 0; column++) {
        if (writes(writer, column)) {
            tt_hdf5_append(&writer->hdf5, writer->datasets[column], tt_column_type(column),
                           segments->count, fields.field[column].data);
        }
    }
    return tt_hdf5_status(&writer->hdf5, error);
}

tt_status tt_track_writer_finish(tt_track_writer *writer, tt_error *error)
{
    TT_NEED(writer, error);
    if (writer->finished) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is finished", writer->output.path);
    }
    writer->finished = true;
    if (writer->hdf5_open) {
        writer->hdf5_open = false;
        TT_TRY(tt_hdf5_finish(&writer->hdf5, error));
    }
    return tt_output_commit(&writer->output, error);
}

void tt_track_writer_destroy(tt_track_writer *writer)
{
    if (writer == NULL) {
        return;
    }
    if (writer->hdf5_open) {
        tt_hdf5_finish(&writer->hdf5, NULL);
    }
    tt_output_close(&writer->output);
    free(writer->text);
    free(writer);
}
