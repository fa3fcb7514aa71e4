/* Driving a tally. Each function fails the test if it cannot work. */
#ifndef TT_TESTS_TALLIES_H
#define TT_TESTS_TALLIES_H

#include "tally/tuning.h"
#include "tests/support/bins.h"

/* For the caller to destroy. */
tt_mesh *make_cube(int64_t count, double width);
tt_tally *make_tally(const tt_tally_options *options);
tt_tally *make_exact_tally(const tt_mesh *mesh, const char *kernel, void *stream);
tt_tally *make_tuned_tally(const tt_tally_options *options, tt_tuning tuning);

void score_buffer(tt_tally *tally, const tt_buffer *segments);
/* Scores the segments and ends the batch. */
void score_batch(tt_tally *tally, const tt_buffer *segments, int64_t histories);
/* Plans the batches, scores the segments `chunk` at a time, and ends them all. */
void score_planned(tt_tally *tally, const tt_buffer *segments, int64_t histories, int64_t batches,
                   int64_t chunk);
/* Plans the batches and runs histories from 0. */
void run_planned(tt_tally *tally, const tt_walk *walk, int64_t histories, int64_t batches);
tt_summary summary_of(tt_tally *tally);
/* A hash of the bins and exported state of the ended batches, which must hold a score. */
uint64_t digest_of(tt_tally *tally);
/* The same, and destroys the tally. */
uint64_t final_digest(tt_tally *tally);

/* A host buffer with one segment for each weight, along x from 0 to 1. Segment n is history n. */
tt_buffer unit_segments(const double *weights, int64_t count);

#endif
