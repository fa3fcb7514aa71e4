/* Segments as lines in a VTK XML file, for ParaView. */
#ifndef TT_IO_TRACKS_POLYLINES_H
#define TT_IO_TRACKS_POLYLINES_H

#include "io/core.h"

/* A line for each segment, which carries those optional arrays that `fields` names. */
tt_status tt_write_polylines(const tt_arrays *rows, unsigned fields, const char *path,
                             tt_error *error);

#endif
