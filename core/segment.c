#include "core/arrays.h"

#include "core/error.h"

#include <inttypes.h>
#include <stdio.h>

/* Fewer segments than this are checked sooner than threads start. */
enum { PARALLEL_CHECK_SEGMENTS = 2048 };

void tt_segment_explain(const tt_segment *segment, char *text, size_t size)
{
    static const char *const names[] = {"x",      "y",      "z",      "u",    "v",       "w",
                                        "length", "energy", "weight", "time", "time_end"};
    const double values[] = {segment->position[0],  segment->position[1],  segment->position[2],
                             segment->direction[0], segment->direction[1], segment->direction[2],
                             segment->length,       segment->energy,       segment->weight,
                             segment->time,         segment->time_end};
    for (size_t field = 0; field < sizeof values / sizeof *values; field++) {
        if (!tt_is_finite(values[field])) {
            snprintf(text, size, "%s is %g; it must be a finite number", names[field],
                     values[field]);
            return;
        }
    }
    if (segment->length < 0) {
        snprintf(text, size, "length is negative (%g); reverse the direction instead",
                 segment->length);
        return;
    }
    if (tt_is_unit(segment->direction)) {
        snprintf(text, size, "time_end (%.17g) is %s time (%.17g)", segment->time_end,
                 segment->time_end < segment->time ? "earlier than" : "too far from",
                 segment->time);
        return;
    }
    snprintf(text, size, "direction u,v,w has length %g; it must be a unit vector, within %g",
             sqrt(tt_square_norm(segment->direction)), TT_DIRECTION_TOLERANCE);
}

tt_status tt_segment_refuse(const tt_segment *segment, int64_t index, tt_error *error)
{
    char cause[160];
    tt_segment_explain(segment, cause, sizeof cause);
    tt_describe_error(error, TT_BAD_INPUT, "segment %" PRId64 ": %s", index, cause);
    if (error != NULL) {
        error->segment = index;
    }
    return TT_BAD_INPUT;
}

tt_status tt_arrays_check(const tt_arrays *arrays, tt_error *error)
{
    const tt_arrays all = *arrays;
    int64_t first_bad = INT64_MAX;
#pragma omp parallel for reduction(min : first_bad) if (all.count >= PARALLEL_CHECK_SEGMENTS)
    for (int64_t index = 0; index < all.count; index++) {
        const tt_segment segment = tt_timed_segment_in(&all, index);
        const bool is_valid =
            all.time ? tt_timed_segment_is_valid(&segment) : tt_segment_is_valid(&segment);
        if (!is_valid && index < first_bad) {
            first_bad = index;
        }
    }
    if (first_bad == INT64_MAX) {
        return TT_OK;
    }
    const tt_segment segment = tt_timed_segment_in(arrays, first_bad);
    return tt_segment_refuse(&segment, first_bad, error);
}

tt_status tt_segments_check(const tt_segments *segments, tt_error *error)
{
    const tt_arrays arrays = tt_arrays_of(segments);
    return tt_arrays_check(&arrays, error);
}
