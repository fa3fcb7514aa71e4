#include "io/tracks/row_file.h"

#include "io/core.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void tt_row_file_locate(const tt_row_file *file, int32_t row, char *text, size_t size)
{
    snprintf(text, size, "%s, %s %" PRId64, file->name, file->place_word,
             file->place_of(file, row));
}

void tt_row_file_describe(const tt_row_file *file, int32_t row, tt_error *error, const char *format,
                          ...)
{
    char place[512];
    tt_row_file_locate(file, row, place, sizeof place);
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tt_describe_error(error, TT_BAD_INPUT, "%s: %s", place, cause);
}
