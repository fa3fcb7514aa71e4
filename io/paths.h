/* Lists of paths that a caller hands over. */
#ifndef TT_IO_PATHS_H
#define TT_IO_PATHS_H

#include "io/core.h"

static inline tt_status tt_check_paths(int count, const char *const *paths, tt_error *error)
{
    if (count < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the number of paths is negative");
    }
    for (int n = 0; n < count; n++) {
        if (paths == NULL || paths[n] == NULL) {
            return TT_FAIL(error, TT_BAD_INPUT, "path %d of %d is NULL", n + 1, count);
        }
    }
    return TT_OK;
}

#endif
