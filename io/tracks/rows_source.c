/* Reads files of rows one after another, keeping to the positions wanted. */
#include "io/core.h"
#include "io/tracks/survey.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct rows_source {
    tt_numbering numbering;
    int32_t current;      /* index of the file being read */
    tt_row_file *rows;    /* NULL between passes */
    int64_t first, end;   /* the positions that this pass takes */
    int64_t pass, passes; /* over the current file; none before it is entered */
    int64_t bytes_done;   /* of earlier files */
    int32_t picked[TT_BLOCK_ROWS];
} rows_source;

static tt_status open_rows(tt_track_reader *reader, const tt_track_options *options,
                           tt_error *error)
{
    rows_source *source = reader->state = calloc(1, sizeof *source);
    if (source == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    source->numbering = (tt_numbering){.reader = reader, .given = options->histories};
    source->numbering.files = calloc(reader->input_count, sizeof *source->numbering.files);
    if (source->numbering.files == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    return tt_survey(&source->numbering, options->batches, error);
}

static void close_pass(rows_source *source)
{
    if (source->rows != NULL) {
        source->rows->close(source->rows);
        source->rows = NULL;
    }
}

static void close_rows(void *state)
{
    rows_source *source = state;
    close_pass(source);
    tt_numbered_file *files = source->numbering.files;
    for (int32_t index = 0; files != NULL && index < source->numbering.reader->input_count;
         index++) {
        tt_runs_free(&files[index].census.set);
    }
    free(files);
    free(source);
}

/* Opens the current file for its next pass, unless that pass has nothing that is wanted. */
static tt_status start_pass(tt_track_reader *reader, tt_numbered_file *file, tt_error *error)
{
    rows_source *source = reader->state;
    const tt_track_info *info = &reader->info;
    source->first = reader->first;
    source->end = reader->end;
    if (file->scattered) {
        const int64_t batch =
            tt_batch_of(info->histories, info->batches, file->start) + source->pass;
        source->first =
            tt_max(source->first, tt_batch_start(info->histories, info->batches, batch));
        source->end =
            tt_min(source->end, tt_batch_start(info->histories, info->batches, batch + 1));
    }
    source->pass++;
    if (!reader->has_pipe && tt_max(source->first, file->start) >= tt_min(source->end, file->end)) {
        return TT_OK;
    }
    TT_TRY(tt_numbering_open(file, &source->rows, error));
    const unsigned fields = source->rows->fields | TT_HISTORY;
    tt_buffer_set_fields(&reader->chunk, fields);
    return tt_buffer_reserve(&reader->chunk, TT_BLOCK_ROWS, error);
}

static tt_status read_block(tt_track_reader *reader, tt_numbered_file *file, tt_error *error)
{
    rows_source *source = reader->state;
    tt_row_file *rows = source->rows;
    TT_TRY(rows->next_block(rows, error));
    TT_TRY(tt_numbering_place(&source->numbering, file, rows, error));
    reader->info.bytes_read =
        source->bytes_done +
        ((source->pass - 1) * file->input->bytes + rows->bytes_read) / source->passes;
    tt_buffer *chunk = &reader->chunk;
    for (int32_t row = 0; row < rows->row_count; row++) {
        if (rows->numbers[row] >= source->first && rows->numbers[row] < source->end) {
            source->picked[chunk->count] = row;
            chunk->history[chunk->count++] = rows->numbers[row];
        }
    }
    if (chunk->count > 0) {
        return rows->read_rows(rows, source->picked, chunk, error);
    }
    const bool in_order = !file->census.unordered && file->placement != TT_ANYWHERE;
    if (rows->row_count == 0 || (in_order && rows->numbers[0] >= source->end)) {
        close_pass(source);
    }
    return TT_OK;
}

static tt_status next_rows(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    while (reader->chunk.count == 0 && source->current < reader->input_count) {
        tt_numbered_file *file = &source->numbering.files[source->current];
        if (source->passes == 0) {
            tt_numbering_enter(&source->numbering, file);
            source->passes = file->scattered ? tt_batches_touched(&reader->info, file) : 1;
        } else if (source->rows != NULL) {
            TT_TRY(read_block(reader, file, error));
        } else if (source->pass < source->passes) {
            TT_TRY(start_pass(reader, file, error));
        } else {
            source->current++;
            source->pass = source->passes = 0;
            source->bytes_done =
                tt_max(reader->info.bytes_read, source->bytes_done + file->input->bytes);
            reader->info.bytes_read = source->bytes_done;
            TT_TRY(tt_numbering_leave(&source->numbering, file, error));
        }
    }
    return TT_OK;
}

static void locate_row(const tt_track_reader *reader, int64_t index, char *text, size_t size)
{
    const rows_source *source = reader->state;
    if (index < 0) {
        snprintf(text, size, "%s", source->rows->name);
    } else {
        tt_row_file_locate(source->rows, source->picked[index], text, size);
    }
}

const tt_track_source tt_rows_source = {open_rows, next_rows, locate_row, close_rows};
