#include "io/tracks/row_file.h"

#include "io/core.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

tt_status tt_row_file_read(tt_row_file *file, const int32_t *rows, tt_buffer *chunk,
                           tt_step_lengths *totals, tt_error *error)
{
    TT_TRY(file->read_rows(file, rows, chunk, error));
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
