#include "io/results/overlap.h"

#include "io/core.h"

#include <stdlib.h>

/* Each hash leads to a comparison with so many other samples that hold it: two runs have four. */
enum { NEIGHBOURS = 3 };

typedef struct pair {
    uint64_t first, second;
} pair;

static int order_pairs(const void *left, const void *right)
{
    const pair *a = left;
    const pair *b = right;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->second > b->second) - (a->second < b->second);
}

/* Up to this hash a sample lists every segment of its run. */
static uint64_t reach_of(const tt_sample *sample)
{
    return sample->count == TT_SAMPLE_SIZE ? sample->segments[TT_SAMPLE_SIZE - 1].hash : UINT64_MAX;
}

static int64_t count_within(const tt_sample *sample, uint64_t reach)
{
    int64_t count = sample->count;
    while (count > 0 && sample->segments[count - 1].hash > reach) {
        count--;
    }
    return count;
}

/* The directions, other than the axes, that only shared segments have. */
static int64_t count_shared_directions(pair *directions, int64_t count)
{
    qsort(directions, count, sizeof *directions, order_pairs);
    int64_t found = 0;
    for (int64_t n = 0; n < count; n++) {
        const bool leads = n == 0 || directions[n].first != directions[n - 1].first;
        found += leads && directions[n].first != 0 && directions[n].second;
    }
    return found;
}

/* Independent runs do have segments in common: those of a beam, up to its first collision. Such a
 * segment comes again within a run, or has the direction of others that differ. So a segment counts
 * as shared only if each run has it once, and it takes two directions that only shared segments
 * have. Where nothing scatters, it takes many segments, and far more than come again. */
static bool share_segments(const tt_sample *a, const tt_sample *b)
{
    const int64_t a_count = count_within(a, reach_of(b));
    const int64_t b_count = count_within(b, reach_of(a));
    pair directions[2 * TT_SAMPLE_SIZE]; /* and whether the segment is shared */
    int64_t count = 0;
    int64_t shared = 0;
    int64_t repeated = 0;
    for (int64_t i = 0, j = 0; i < a_count || j < b_count;) {
        const bool in_a =
            j == b_count || (i < a_count && a->segments[i].hash <= b->segments[j].hash);
        const bool in_b =
            i == a_count || (j < b_count && b->segments[j].hash <= a->segments[i].hash);
        const bool repeats =
            (in_a && a->segments[i].times > 1) || (in_b && b->segments[j].times > 1);
        const bool is_shared = in_a && in_b && !repeats;
        directions[count++] =
            (pair){in_a ? a->segments[i].direction : b->segments[j].direction, is_shared};
        shared += is_shared;
        repeated += repeats;
        i += in_a;
        j += in_b;
    }
    return count_shared_directions(directions, count) >= 2 ||
           (shared >= 8 && shared > 4 * repeated && 10 * shared >= tt_min(a_count, b_count));
}

/* Lists the digests, and the hashes of segments that occur once, each with its sample. */
static int64_t list_keys(int64_t count, const tt_held_sample *samples, pair *keys)
{
    int64_t listed = 0;
    for (int64_t s = 0; s < count; s++) {
        const tt_sample *sample = samples[s].sample;
        if (sample->digest != 0) {
            keys[listed++] = (pair){sample->digest, s};
        }
        for (int64_t n = 0; n < sample->count; n++) {
            if (sample->segments[n].times == 1) {
                keys[listed++] = (pair){sample->segments[n].hash, s};
            }
        }
    }
    qsort(keys, listed, sizeof *keys, order_pairs);
    return listed;
}

/* Only samples with a key in common are compared, as all pairs would take quadratic time. */
static int64_t list_suspects(const tt_held_sample *samples, int64_t key_count, const pair *keys,
                             pair *suspects)
{
    int64_t listed = 0;
    for (int64_t n = 1; n < key_count; n++) {
        for (int64_t m = tt_max(n - NEIGHBOURS, 0); m < n; m++) {
            if (keys[m].first == keys[n].first &&
                samples[keys[m].second].input != samples[keys[n].second].input) {
                suspects[listed++] = (pair){keys[m].second, keys[n].second};
            }
        }
    }
    qsort(suspects, listed, sizeof *suspects, order_pairs);
    return listed;
}

static tt_status check_pair(const tt_held_sample *a, const tt_held_sample *b,
                            const char *const *inputs, tt_error *error)
{
    if (a->sample->digest != 0 && a->sample->digest == b->sample->digest) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s and %s overlap: they hold the very same tracks, as runs with one seed "
                       "do; leave one out, and give each run its own seed",
                       inputs[a->input], inputs[b->input]);
    }
    if (share_segments(a->sample, b->sample)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "%s and %s overlap: some segments are in both, as from one track file or "
                       "from runs with one seed; leave one out, and give each run its own seed",
                       inputs[a->input], inputs[b->input]);
    }
    return TT_OK;
}

tt_status tt_refuse_overlap(int64_t count, const tt_held_sample *samples, const char *const *inputs,
                            tt_error *error)
{
    const int64_t most_keys = count * (TT_SAMPLE_SIZE + 1) + 1;
    pair *keys = calloc(most_keys * (1 + NEIGHBOURS), sizeof *keys);
    if (!keys) {
        return TT_OUT_OF_MEMORY(error);
    }
    pair *suspects = keys + most_keys;
    const int64_t listed = list_suspects(samples, list_keys(count, samples, keys), keys, suspects);
    tt_status status = TT_OK;
    for (int64_t n = 0; n < listed && status == TT_OK; n++) {
        if (n == 0 || order_pairs(&suspects[n - 1], &suspects[n]) != 0) {
            status = check_pair(&samples[suspects[n].first], &samples[suspects[n].second], inputs,
                                error);
        }
    }
    free(keys);
    return status;
}
