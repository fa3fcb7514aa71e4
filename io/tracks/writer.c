/* Track files, as CSV or as our HDF5. */
#include "io/core.h"
#include "io/digits.h"
#include "io/tracks/track_datasets.h"

#include <stdlib.h>

enum {
    /* Threads write pieces of text side by side. */
    PIECES = 32,
    PIECE_ROWS = 512,
    PIECE_BYTES = PIECE_ROWS * TT_STORED_FIELDS * (TT_MAX_DIGITS + 1)
};

struct tt_track_writer {
    tt_output output;
    unsigned fields;
    bool finished;
    char *text; /* NULL for HDF5 */
    tt_track_datasets hdf5;
    bool hdf5_open;
};

static bool writes(const tt_track_writer *writer, int field)
{
    return (tt_column_flag(field) & ~writer->fields) == 0;
}

static tt_status start_text(tt_track_writer *writer, tt_error *error)
{
    writer->text = malloc((size_t)PIECES * PIECE_BYTES);
    if (writer->text == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    tt_output_print(&writer->output, "%s", tt_column_names[TT_HISTORY_COLUMN]);
    for (int field = 0; field < TT_STORED_FIELDS; field++) {
        if (field != TT_HISTORY_COLUMN && writes(writer, field)) {
            tt_output_print(&writer->output, ",%s", tt_field_name(field));
        }
    }
    tt_output_print(&writer->output, "\n");
    return tt_output_status(&writer->output, error);
}

static char *put_rows(const tt_track_writer *writer, const tt_arrays *rows, int64_t first,
                      char *text)
{
    const tt_fields fields = tt_array_fields(rows);
    for (int64_t row = first; row < tt_min(first + PIECE_ROWS, rows->count); row++) {
        text = tt_put_integer(text, rows->history[row]);
        for (int field = 0; field < TT_STORED_FIELDS; field++) {
            if (field != TT_HISTORY_COLUMN && writes(writer, field)) {
                *text++ = ',';
                text = tt_is_int32_field(field)
                           ? tt_put_integer(text, ((const int32_t *)fields.field[field].data)[row])
                           : tt_put_double(text, ((const double *)fields.field[field].data)[row]);
            }
        }
        *text++ = '\n';
    }
    return text;
}

static void append_text(tt_track_writer *writer, const tt_arrays *rows)
{
    for (int64_t first = 0; first < rows->count && writer->output.failure == 0;
         first += PIECES * PIECE_ROWS) {
        const int64_t pieces = tt_min(PIECES, tt_divide_up(rows->count - first, PIECE_ROWS));
        size_t sizes[PIECES];
#pragma omp parallel for if (pieces > 1)
        for (int64_t piece = 0; piece < pieces; piece++) {
            char *text = writer->text + piece * PIECE_BYTES;
            sizes[piece] = put_rows(writer, rows, first + piece * PIECE_ROWS, text) - text;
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
    tt_track_datasets_create(&writer->hdf5, &writer->output);
    writer->hdf5_open = true;
    tt_track_datasets_put_version(&writer->hdf5, writer->fields & TT_PARTICLE,
                                  writer->fields & TT_TIME);
    tt_track_datasets_put_histories(&writer->hdf5, first_history, histories);
    for (int field = 0; field < TT_STORED_FIELDS; field++) {
        if (writes(writer, field)) {
            tt_track_datasets_add(&writer->hdf5, field);
            tt_track_datasets_put_unit(&writer->hdf5, field);
        }
    }
    return tt_hdf5_status(&writer->hdf5.file, error);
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
    made->fields = (fields & (TT_ALL_FIELDS | TT_TIME | TT_PARTICLE)) | TT_HISTORY;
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

static tt_status append(tt_track_writer *writer, const tt_arrays *rows, tt_error *error)
{
    if (writer->finished) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is finished", writer->output.path);
    }
    if (rows->count < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the segment count is negative");
    }
    const tt_fields fields = tt_array_fields(rows);
    for (int field = 0; field < TT_STORED_FIELDS && rows->count > 0; field++) {
        if (rows->memory == TT_DEVICE ||
            (writes(writer, field) && fields.field[field].data == NULL)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "%s: the segments must be in host memory, with every array of the file",
                           writer->output.path);
        }
    }
    if (!writer->hdf5_open) {
        append_text(writer, rows);
        return tt_output_status(&writer->output, error);
    }
    TT_HDF5_GUARD;
    tt_track_datasets_append(&writer->hdf5, rows);
    return tt_hdf5_status(&writer->hdf5.file, error);
}

tt_status tt_track_writer_append(tt_track_writer *writer, const tt_segments *segments,
                                 tt_error *error)
{
    TT_NEED(writer, error);
    TT_NEED(segments, error);
    const tt_arrays rows = tt_arrays_of(segments);
    return append(writer, &rows, error);
}

tt_status tt_track_writer_append_extended(tt_track_writer *writer,
                                          const tt_extended_segments *segments, tt_error *error)
{
    TT_NEED(writer, error);
    TT_NEED(segments, error);
    TT_NEED_SIZE(segments, tt_extended_segments, error);
    const tt_arrays rows = tt_arrays_of_extended(segments);
    return append(writer, &rows, error);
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
        TT_TRY(tt_hdf5_finish(&writer->hdf5.file, error));
    }
    return tt_output_commit(&writer->output, error);
}

void tt_track_writer_destroy(tt_track_writer *writer)
{
    if (writer == NULL) {
        return;
    }
    if (writer->hdf5_open) {
        tt_hdf5_finish(&writer->hdf5.file, NULL);
    }
    tt_output_close(&writer->output);
    free(writer->text);
    free(writer);
}
