#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void tt_describe_error(tt_error *error, tt_status status, const char *format, ...)
{
    if (error == NULL) {
        return;
    }
    error->status = status;
    error->segment = -1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
