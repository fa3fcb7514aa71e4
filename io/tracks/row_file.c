#include "io/tracks/row_file.h"

#include "io/core.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void convert_times(const tt_column_choice *choice, const tt_array_buffer *chunk)
{
    double *const times[] = {chunk->time, chunk->time_end};
    for (int end = 0; end < 2; end++) {
        const int exponent = choice->exponent[TT_TIME_FIELD + end];
        for (int64_t index = 0; index < chunk->count && exponent != 0; index++) {
            times[end][index] = tt_shift_decimal(times[end][index], exponent);
        }
    }
    if (choice->column[TT_TIME_END_FIELD] < 0) {
        memcpy(chunk->time_end, chunk->time, chunk->count * sizeof *chunk->time);
    }
}

tt_status tt_row_file_read(tt_row_file *file, const int32_t *rows, tt_array_buffer *chunk,
                           tt_step_lengths *totals, tt_error *error)
{
    TT_TRY(file->read_rows(file, rows, chunk, error));
    if (chunk->fields & TT_TIME) {
        convert_times(&file->choice, chunk);
    }
    for (int64_t index = 0; index < chunk->count && (chunk->fields & TT_PARTICLE); index++) {
        chunk->particle[index] = file->kinds[rows[index]];
    }
    tt_error fault;
    if (tt_steps_convert(&file->choice, chunk, totals, &fault) != TT_OK) {
        return TT_ROW_FAIL(file, rows[fault.segment], error, "%s", fault.message);
    }
    return TT_OK;
}

void tt_row_file_describe(const tt_row_file *file, int32_t row, tt_error *error, const char *format,
                          ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tt_describe_error(error, TT_BAD_INPUT, "%s, %s %" PRId64 ": %s", file->name, file->place_word,
                      file->place_of(file, row), cause);
}
