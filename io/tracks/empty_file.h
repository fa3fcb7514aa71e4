/* Track files with no rows, as idle threads leave. All are alike, whichever run wrote them. */
#ifndef TT_IO_TRACKS_EMPTY_FILE_H
#define TT_IO_TRACKS_EMPTY_FILE_H

#include <stdbool.h>

/* For a regular file, whatever its columns are named. False if it can't be read. */
bool tt_track_file_is_empty(const char *path);

#endif
