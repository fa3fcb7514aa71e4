/* Segments with times. Each function fails the test if it cannot work. */
#ifndef TT_TESTS_TIMES_H
#define TT_TESTS_TIMES_H

#include "tests/support/random.h"

/* A host copy with times, for the caller to free. They start from -1 to 5, and last up to 3. Many
 * are whole or half numbers, and some have no duration. Its particles are 0, 1 and 2 in turn. */
tt_array_buffer with_random_times(const tt_buffer *segments, uint64_t seed);
/* A copy in `memory`, for the caller to free. */
tt_array_buffer copy_arrays(const tt_array_buffer *buffer, tt_memory memory);
tt_extended_segments extended_in(const tt_array_buffer *buffer);
tt_slots slots_over(const tt_extended_segments *segments);
/* For the caller to destroy. The details' size is filled in. */
tt_tally *make_detailed_tally(const tt_tally_options *options, tt_tally_details details);
tt_filter_counts filter_counts_of(tt_tally *tally);

#endif
