/* Making walks and measuring their tracks. Each function fails the test if it cannot work. */
#ifndef TT_TESTS_WALKS_H
#define TT_TESTS_WALKS_H

#include "core/arrays.h"

/* For the caller to destroy. */
tt_walk *make_walk(const tt_walk_options *options);
tt_walk *make_problem_walk(const tt_problem *problem);
tt_walk *read_walk(const char *path);

/* A host buffer with every field, whichever memory was walked into, for the caller to free. */
tt_buffer walk_into(tt_memory memory, const tt_walk *walk, int64_t first_history, int64_t count);
/* The same for histories from 0 on the host, and destroys the walk. */
tt_buffer use_up_walk(tt_walk *walk, int64_t histories);
void segment_end(const tt_segment *segment, double end[3]);

typedef double segment_score(const tt_segment *segment, double parameter);
/* Fails unless the score per history, of histories from 0, is `expected` within 4.5 deviations,
 * and those within 15% of it, so that agreement means something. */
void expect_mean(const tt_buffer *tracks, segment_score *score, double parameter, double expected);
/* Weight times length; `unused` makes it a segment_score. */
double path_length(const tt_segment *segment, double unused);

/* Fails unless a call gave this status for bad input, and a message with `part` in it. */
void expect_bad_input(tt_status status, const tt_error *error, const char *part);

#endif
