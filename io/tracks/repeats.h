/* Track files of one pass that hold the same histories. */
#ifndef TT_IO_TRACKS_REPEATS_H
#define TT_IO_TRACKS_REPEATS_H

#include "io/tracks/reader.h"

/* Warns of equal files, and refuses different conversions of one source. */
tt_status tt_check_repeats(tt_track_reader *reader, tt_error *error);

#endif
