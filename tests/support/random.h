/* Seeded random numbers and segments for property tests. */
#ifndef TT_TESTS_RANDOM_H
#define TT_TESTS_RANDOM_H

#include "core/arrays.h"

/* Any state is a good seed. */
typedef struct random_stream {
    uint64_t state;
} random_stream;

TT_BEGIN_C
uint64_t random_bits(random_stream *stream);
/* From low up to, but without, high. */
double random_uniform(random_stream *stream, double low, double high);
/* From low to high, both included. */
int64_t random_integer(random_stream *stream, int64_t low, int64_t high);

/* Adds one segment to a host buffer. */
void append_segment(tt_buffer *buffer, const tt_segment *segment);

/* The next two give host buffers with every field, for the caller to free. Weights are from 0.5 to
 * 2, energies from 1 to 1e7, materials from 0 to 2, and segment n is history n. */

/* Isotropic segments that start within `reach` of 0 in x, y and z. */
tt_buffer random_segments(uint64_t seed, int64_t count, double reach, double longest);
/* Segments from whole and half numbers up to 5, along small whole vectors. They start on, lie in
 * and touch mesh surfaces, and pass through edges, corners, the axis and the centre. Some have
 * negative zeros or tiny numbers for zeros, and some are very short or very long. */
tt_buffer lattice_segments(uint64_t seed, int64_t count);
TT_END_C

#endif
