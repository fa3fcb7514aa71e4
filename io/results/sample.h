/* Samples of a run's segments, which show whether two results hold the same ones.
 *
 * A sample is a bottom-k sketch: the distinct segments with the lowest hashes. Any two runs
 * therefore pick the same of those that they share, in any order and from any kind of file. */
#ifndef TT_IO_RESULTS_SAMPLE_H
#define TT_IO_RESULTS_SAMPLE_H

#include "tracktally.h"

enum { TT_SAMPLE_SIZE = 1024 };

/* The hashes are part of the result format. */
typedef struct tt_sampled {
    uint64_t hash;
    uint32_t direction; /* a hash of that alone; 0 along an axis */
    uint32_t times;     /* 1, or 2 for more than once */
} tt_sampled;

typedef struct tt_sample {
    uint64_t digest; /* of all the run's segments with their histories; 0 if it covers a part */
    int64_t count;
    tt_sampled segments[TT_SAMPLE_SIZE]; /* by rising hash */
} tt_sample;

/* Start from zeros. The first histories have a sample of their own, since a short run with the
 * seed of a long one is too small a part of it to show in the other. */
typedef struct tt_sampler {
    tt_sample whole, start;
} tt_sampler;

void tt_sampler_add(tt_sampler *sampler, const tt_segments *segments);
/* Adds what another sampler saw of the same run. */
void tt_sampler_join(tt_sampler *sampler, const tt_sampler *other);
bool tt_sample_is_sound(const tt_sample *sample);

#endif
