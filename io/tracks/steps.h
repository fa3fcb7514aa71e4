/* From steps as a file has them to segments: units, end points, true lengths and steps at rest. */
#ifndef TT_IO_TRACKS_STEPS_H
#define TT_IO_TRACKS_STEPS_H

#include "io/tracks/column_choice.h"

/* Of steps that are given by their ends, in cm. */
typedef struct tt_step_lengths {
    double path, chord;
} tt_step_lengths;

/* Converts a chunk that holds the chosen columns, with weights of 1 if they are not among them.
 * Adds to `totals`. A failure gives the step's index, and a message that lacks its place. */
tt_status tt_steps_convert(const tt_column_choice *choice, const tt_array_buffer *chunk,
                           tt_step_lengths *totals, tt_error *error);

#endif
