/* Reads files of rows batch after batch, keeping to the positions and the kind wanted. The files
 * are taken a group at a time: one file, or all if they share a numbering. */
#include "io/core.h"
#include "io/tracks/converted_batches.h"
#include "io/tracks/row_sorter.h"
#include "io/tracks/survey.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A group that mixes batches is read once for each, which needs no disk. Past this many, one pass
 * and a sort are faster. */
enum { MAX_PASSES = 20 };

/* Scattering adds some 10% to a step. A track's length so far adds 50% with two equal steps. */
#define MOST_PATH_PER_CHORD 1.4

typedef struct row_origin {
    int64_t file, place;
} row_origin;

typedef struct rows_source {
    tt_numbering numbering;
    int32_t group, group_size; /* its first file, and its files */
    int64_t visit, visits;     /* passes times files; none before the group is entered */
    tt_numbered_file *file;    /* of the latest visit */
    tt_row_file *rows;         /* NULL between visits */
    int64_t first, end;        /* the positions that this visit takes */
    int64_t bytes_done;        /* of earlier groups */
    int64_t bytes_visited;     /* in this group's earlier visits */
    tt_row_sorter *sorter;     /* NULL unless the group is sorted */
    unsigned sorted_fields;    /* those that all its files have, and weights if any has them */
    tt_step_lengths lengths;   /* of all that has been read */
    int32_t picked[TT_BLOCK_ROWS];
    row_origin origins[TT_BLOCK_ROWS]; /* of a sorted chunk */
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
    TT_TRY(tt_narrow_to_stated_run(reader, options, error));
    return tt_survey(&source->numbering, options->batches, error);
}

static void end_visit(rows_source *source)
{
    if (source->rows != NULL) {
        source->bytes_visited += tt_max(source->file->input->bytes, source->rows->bytes_read);
        source->rows->close(source->rows);
        source->rows = NULL;
    }
}

static void close_rows(void *state)
{
    rows_source *source = state;
    end_visit(source);
    tt_numbered_file *files = source->numbering.files;
    for (int32_t index = 0; files != NULL && index < source->numbering.reader->input_count;
         index++) {
        tt_number_set_free(&files[index].census.set);
    }
    tt_row_sorter_destroy(source->sorter);
    free(files);
    free(source);
}

static int64_t batch_of(const tt_track_reader *reader, int64_t position)
{
    return tt_batch_of(reader->info.histories, reader->info.batches, position);
}

static tt_status enter_group(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    tt_numbered_file *file = &source->numbering.files[source->group];
    tt_numbering_enter(&source->numbering, file);
    source->visits = source->group_size = source->numbering.shared ? reader->input_count : 1;
    if (!file->scattered) {
        return TT_OK;
    }
    const int64_t first = tt_max(reader->first, file->start);
    const int64_t end = tt_min(reader->end, file->end);
    const int64_t passes =
        first < end ? batch_of(reader, end - 1) - batch_of(reader, first) + 1 : 1;
    if (passes <= MAX_PASSES && !reader->by_history) {
        source->visits *= passes;
        return TT_OK;
    }
    source->sorted_fields = (TT_ALL_FIELDS & ~TT_WEIGHT) | TT_TIME | TT_PARTICLE;
    return tt_row_sorter_create(&source->sorter, error);
}

/* Opens the group's next file, unless this pass over it has nothing that is wanted. */
static tt_status start_visit(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    const tt_track_info *info = &reader->info;
    const int64_t pass = source->visit / source->group_size;
    tt_numbered_file *file = source->file =
        &source->numbering.files[source->group + source->visit++ % source->group_size];
    source->first = reader->first;
    source->end = reader->end;
    if (source->visits > source->group_size) {
        const int64_t batch = batch_of(reader, tt_max(reader->first, file->start)) + pass;
        source->first =
            tt_max(source->first, tt_batch_start(info->histories, info->batches, batch));
        source->end =
            tt_min(source->end, tt_batch_start(info->histories, info->batches, batch + 1));
    }
    if (!reader->has_pipe && tt_max(source->first, file->start) >= tt_min(source->end, file->end)) {
        return TT_OK;
    }
    tt_row_file *rows;
    const tt_status status = tt_numbering_open(&source->numbering, file, &rows, error);
    source->rows = rows;
    TT_TRY(status);
    tt_numbering_narrow(file, source->first, source->end);
    if (!(rows->fields & TT_PARTICLE) && file->input->format != TT_PIPE) {
        rows->choice.particle = -1; /* the census has seen the kinds */
    }
    tt_array_buffer_set_fields(&reader->chunk, rows->fields | TT_HISTORY);
    return tt_array_buffer_reserve(&reader->chunk, TT_BLOCK_ROWS, error);
}

static tt_status move_to_sorter(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    const tt_arrays segments = tt_arrays_in(&reader->chunk);
    source->sorted_fields &= reader->chunk.fields | TT_WEIGHT;
    source->sorted_fields |= reader->chunk.fields & TT_WEIGHT;
    reader->chunk.count = 0;
    for (int64_t index = 0; index < segments.count; index++) {
        const tt_sorted_row row = {
            .segment = tt_timed_segment_in(&segments, index),
            .key = reader->by_history ? segments.history[index]
                                      : batch_of(reader, segments.history[index]),
            .file = source->file - source->numbering.files,
            .place = source->rows->place_of(source->rows, source->picked[index])};
        TT_TRY(tt_row_sorter_add(source->sorter, &row, error));
    }
    return TT_OK;
}

static tt_status read_block(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    tt_row_file *rows = source->rows;
    TT_TRY(rows->next_block(rows, error));
    TT_TRY(tt_numbering_place(&source->numbering, source->file, rows, error));
    reader->info.bytes_read = source->bytes_done + (source->bytes_visited + rows->bytes_read) /
                                                       (source->visits / source->group_size);
    tt_array_buffer *chunk = &reader->chunk;
    const tt_wanted_kinds *wanted = &reader->columns.wanted;
    const bool wants_all = tt_wants_every_kind(wanted);
    for (int32_t row = 0; row < rows->row_count; row++) {
        if (rows->numbers[row] >= source->first && rows->numbers[row] < source->end &&
            (wants_all || tt_named_bit(wanted, rows->kinds[row]) != 0)) {
            source->picked[chunk->count] = row;
            chunk->history[chunk->count++] = rows->numbers[row];
        }
    }
    if (chunk->count > 0) {
        TT_TRY(tt_row_file_read(rows, source->picked, chunk, &source->lengths, error));
        return source->sorter != NULL ? move_to_sorter(reader, error) : TT_OK;
    }
    const bool in_order = !source->file->census.unordered && source->file->placement != TT_ANYWHERE;
    if (rows->row_count == 0 || (in_order && rows->numbers[0] >= source->end)) {
        end_visit(source);
    }
    return TT_OK;
}

static tt_status take_sorted(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    tt_array_buffer *chunk = &reader->chunk;
    if (source->file != NULL) {
        source->file = NULL;
        TT_TRY(tt_row_sorter_finish(source->sorter, error));
        tt_array_buffer_set_fields(chunk, source->sorted_fields);
        TT_TRY(tt_array_buffer_reserve(chunk, TT_BLOCK_ROWS, error));
    }
    while (chunk->count < TT_BLOCK_ROWS && !tt_row_sorter_is_empty(source->sorter)) {
        tt_sorted_row row;
        TT_TRY(tt_row_sorter_take(source->sorter, &row, error));
        source->origins[chunk->count] = (row_origin){row.file, row.place};
        tt_array_buffer_put(chunk, chunk->count++, &row.segment);
    }
    return TT_OK;
}

static void warn_of_long_paths(tt_track_reader *reader, tt_step_lengths totals)
{
    if (totals.path > MOST_PATH_PER_CHORD * totals.chord) {
        tt_track_reader_warn(reader,
                             "the lengths add up to %.4g cm, but the steps' ends are only %.4g cm "
                             "apart in all; the length must be the step's own, not its track's so "
                             "far, and in the unit of the ends",
                             totals.path, totals.chord);
    }
}

static tt_status leave_group(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    tt_numbered_file *files = &source->numbering.files[source->group];
    for (int32_t index = 0; index < source->group_size; index++) {
        source->bytes_done += files[index].input->bytes;
    }
    source->bytes_done = tt_max(source->bytes_done, reader->info.bytes_read);
    reader->info.bytes_read = source->bytes_done;
    source->group += source->group_size;
    source->visit = source->visits = source->bytes_visited = 0;
    tt_row_sorter_destroy(source->sorter);
    source->sorter = NULL;
    TT_TRY(tt_numbering_leave(&source->numbering, files, error));
    const bool was_last = source->group == reader->input_count;
    if (was_last) {
        warn_of_long_paths(reader, source->lengths);
    }
    return reader->has_pipe && was_last ? tt_survey_report(&source->numbering, error) : TT_OK;
}

static tt_status next_rows(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    while (reader->chunk.count == 0 && source->group < reader->input_count) {
        if (source->visits == 0) {
            TT_TRY(enter_group(reader, error));
        } else if (source->rows != NULL) {
            TT_TRY(read_block(reader, error));
        } else if (source->visit < source->visits) {
            TT_TRY(start_visit(reader, error));
        } else if (source->sorter != NULL && !tt_row_sorter_is_empty(source->sorter)) {
            TT_TRY(take_sorted(reader, error));
        } else {
            TT_TRY(leave_group(reader, error));
        }
    }
    return TT_OK;
}

static void locate_row(const tt_track_reader *reader, int64_t index, char *text, size_t size)
{
    const rows_source *source = reader->state;
    const row_origin origin =
        source->sorter != NULL
            ? source->origins[tt_max(index, 0)]
            : (row_origin){source->file - source->numbering.files,
                           source->rows->place_of(source->rows, source->picked[tt_max(index, 0)])};
    const tt_numbered_file *file = &source->numbering.files[origin.file];
    const char *name = tt_input_name(file->input->path);
    if (index < 0) {
        snprintf(text, size, "%s", name);
    } else {
        snprintf(text, size, "%s, %s %" PRId64, name, file->place_word, origin.place);
    }
}

static tt_status name_histories(tt_track_reader *reader, tt_error *error)
{
    rows_source *source = reader->state;
    return tt_survey_name_histories(&source->numbering, &reader->names, error);
}

const tt_track_source tt_rows_source = {open_rows, next_rows, locate_row, name_histories,
                                        close_rows};
