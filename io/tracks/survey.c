#include "io/tracks/survey.h"

#include "io/core.h"

#include <inttypes.h>
#include <stdlib.h>

/* A file whose batches are mixed is read once a batch, up to this many times. */
enum { MAX_PASSES = 100 };

/* One pass that takes the census or, given the numbering, rehearses placing the rows. */
static tt_status scan(tt_numbered_file *file, tt_numbering *numbering, tt_error *error)
{
    tt_row_file *rows;
    tt_status status = tt_numbering_open(file, &rows, error);
    while (status == TT_OK && (status = rows->next_block(rows, error)) == TT_OK &&
           rows->row_count > 0) {
        status = numbering != NULL ? tt_numbering_place(numbering, file, rows, error)
                                   : tt_census_add(&file->census, rows, error);
    }
    if (rows != NULL) {
        rows->close(rows);
    }
    return status;
}

static tt_status count(tt_numbered_file *file, bool ranked, tt_error *error)
{
    TT_TRY(scan(file, NULL, error));
    if (file->histories > 0) {
        file->census.lowest = file->first_history;
        file->census.highest = file->first_history + file->histories - 1;
    } else if (ranked && file->census.unordered) {
        file->census = (tt_census){.remember = true};
        TT_TRY(scan(file, NULL, error));
        tt_census_finish(&file->census);
    }
    return TT_OK;
}

static int as_given(const void *left, const void *right)
{
    const tt_track_input *a = ((const tt_numbered_file *)left)->input;
    const tt_track_input *b = ((const tt_numbered_file *)right)->input;
    return (a > b) - (a < b);
}

static int by_lowest(const void *left, const void *right)
{
    const int64_t a = ((const tt_numbered_file *)left)->census.lowest;
    const int64_t b = ((const tt_numbered_file *)right)->census.lowest;
    return a != b ? (a > b) - (a < b) : as_given(left, right);
}

/* Parts of one numbering may be listed in any order, as a shell puts part10 before part2. */
static void sort_if_disjoint(tt_numbered_file *files, int32_t file_count)
{
    qsort(files, file_count, sizeof *files, by_lowest);
    int64_t highest = -1;
    for (int32_t index = 0; index < file_count; index++) {
        if (files[index].census.rows > 0 && files[index].census.lowest <= highest) {
            qsort(files, file_count, sizeof *files, as_given);
            return;
        }
        highest = files[index].census.rows > 0 ? files[index].census.highest : highest;
    }
}

int64_t tt_batches_touched(const tt_track_info *info, const tt_numbered_file *file)
{
    return tt_batch_of(info->histories, info->batches, file->end - 1) -
           tt_batch_of(info->histories, info->batches, file->start) + 1;
}

/* Finds the row at fault now, and not after the scoring of all before it. */
static tt_status check_order(tt_numbering *numbering, tt_numbered_file *file, tt_error *error)
{
    const tt_track_info *info = &numbering->reader->info;
    const bool overflows = file->end > info->histories;
    if (overflows && file->histories > 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s stands for %" PRId64 " histories, which do not fit among %" PRId64
                       "; leave out --histories",
                       file->input->path, file->histories, info->histories);
    }
    if (!overflows && (!file->census.unordered || info->batches == 1)) {
        return TT_OK;
    }
    file->scattered = overflows;
    const tt_status status = scan(file, numbering, error);
    numbering->batch_start = numbering->batch_end = 0;
    file->scattered =
        status == TT_BAD_INPUT && !overflows && tt_batches_touched(info, file) <= MAX_PASSES;
    return file->scattered ? TT_OK : status;
}

static tt_status lay_out_all(tt_numbering *numbering, int64_t asked_batches, tt_error *error)
{
    tt_track_reader *reader = numbering->reader;
    tt_numbered_file *const end = numbering->files + reader->input_count;
    if (numbering->given > 0) {
        sort_if_disjoint(numbering->files, reader->input_count);
    }
    bool grouped = true;
    for (tt_numbered_file *file = numbering->files; file < end; file++) {
        tt_numbering_lay_out(numbering, file, file->census.lowest, file->census.highest);
        grouped = grouped && file->grouped;
    }
    const int64_t histories =
        numbering->given > 0 ? numbering->given : tt_min(numbering->next_start, TT_MAX_HISTORIES);
    const bool loose = !grouped && numbering->next_start > histories && asked_batches <= 1;
    TT_TRY(tt_track_reader_plan(reader, histories, asked_batches, loose ? 1 : 0, error));
    for (tt_numbered_file *file = numbering->files; file < end; file++) {
        if (loose) {
            file->placement = TT_ANYWHERE;
            file->start = 0;
            file->end = histories;
        }
        TT_TRY(check_order(numbering, file, error));
        tt_numbering_warn_ungrouped(numbering, file);
    }
    return TT_OK;
}

tt_status tt_survey(tt_numbering *numbering, int64_t asked_batches, tt_error *error)
{
    tt_track_reader *reader = numbering->reader;
    if (reader->has_pipe && numbering->given == 0 && asked_batches > 1) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a pipe can't be counted ahead, so --batches needs --histories");
    }
    for (int32_t index = 0; index < reader->input_count; index++) {
        tt_numbered_file *file = &numbering->files[index];
        file->input = &reader->inputs[index];
        file->census.no_set = file->input->format != TT_PIPE || numbering->given > 0;
        if (file->input->format != TT_PIPE) {
            TT_TRY(count(file, numbering->given == 0, error));
        }
    }
    if (!reader->has_pipe) {
        return lay_out_all(numbering, asked_batches, error);
    }
    reader->info.batches = 1;
    return numbering->given == 0
               ? TT_OK
               : tt_track_reader_plan(reader, numbering->given, asked_batches, 0, error);
}
