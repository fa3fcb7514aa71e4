/* One segment, and what makes it valid. */
#ifndef TT_CORE_SEGMENT_H
#define TT_CORE_SEGMENT_H

#include "core/qualifiers.h"
#include "tracktally.h"

#include <float.h>
#include <math.h>

#define TT_DIRECTION_TOLERANCE 1e-3

typedef struct tt_segment {
    double position[3], direction[3];
    double length, energy, weight;
    int32_t material;
    int32_t particle;
    int64_t history;
    double time, time_end;
    int32_t outer_bin; /* among those of the sieve: see tally/bins/sieve.h */
    double lead;       /* the first part of the length, which scores nothing; only in tetrahedra */
} tt_segment;

TT_INLINE double tt_read_real(const double *from, bool once)
{
#ifdef __CUDA_ARCH__
    return once ? __ldcs(from) : *from;
#else
    (void)once;
    return *from;
#endif
}

TT_INLINE double tt_square_norm(const double vector[3])
{
    return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

TT_INLINE bool tt_is_finite(double value)
{
    return fabs(value) <= DBL_MAX;
}

TT_INLINE bool tt_is_unit(const double direction[3])
{
    const double shortest = 1 - TT_DIRECTION_TOLERANCE;
    const double longest = 1 + TT_DIRECTION_TOLERANCE;
    const double square = tt_square_norm(direction);
    return (square >= shortest * shortest) & (square <= longest * longest);
}

TT_INLINE bool tt_segment_is_valid(const tt_segment *segment)
{
    /* A product with 0 is 0 unless the other factor is infinite or NaN. No branches, for speed. */
    const double *position = segment->position;
    const double zero = 0 * position[0] * position[1] * position[2] * segment->length *
                        segment->energy * segment->weight;
    return tt_is_unit(segment->direction) & (segment->length >= zero);
}

TT_INLINE bool tt_timed_segment_is_valid(const tt_segment *segment)
{
    /* The duration of infinite times is infinite or NaN. */
    const double duration = segment->time_end - segment->time;
    return tt_segment_is_valid(segment) & (duration >= 0) & (duration <= DBL_MAX);
}

TT_BEGIN_C
/* Writes the field at fault in an invalid segment, its value and the remedy. */
TT_PRIVATE_API void tt_segment_explain(const tt_segment *segment, char *text, size_t size);
/* Fails with the index and cause of an invalid segment. */
tt_status tt_segment_refuse(const tt_segment *segment, int64_t index, tt_error *error);
/* Fails with the index and cause of the first invalid one among host segments. */
tt_status tt_segments_check(const tt_segments *segments, tt_error *error);
TT_END_C

#endif
