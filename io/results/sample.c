#include "io/results/sample.h"

#include "io/core.h"

#include <pthread.h>
#include <string.h>

enum { START_HISTORIES = 64, IGNORED_BITS = 16, SEGMENTS_WORTH_THREADS = 1 << 13 };

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

/* Keeps 11 digits, as a spreadsheet or a change of unit rounds the last ones. */
static uint64_t mix_number(uint64_t hash, double number)
{
    number += 0.0; /* never -0 */
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return mix(hash, (bits + (1U << (IGNORED_BITS - 1))) >> IGNORED_BITS);
}

/* Without the energy, which a tally reads only if it has a use for it. */
static inline tt_sampled hash_segment(const tt_segments *segments, int64_t n)
{
    const double u = segments->u[n];
    const double v = segments->v[n];
    const double w = segments->w[n];
    const uint64_t direction = mix_number(mix_number(mix_number(1, u), v), w);
    const uint64_t start =
        mix_number(mix_number(mix_number(2, segments->x[n]), segments->y[n]), segments->z[n]);
    uint64_t rest = mix_number(3, segments->length[n]);
    rest = mix_number(rest, segments->weight ? segments->weight[n] : 1);
    const bool is_oblique = (u != 0) + (v != 0) + (w != 0) > 1;
    return (tt_sampled){.hash = mix(mix(mix(0, direction), start), rest),
                        .direction = is_oblique ? (uint32_t)direction : 0,
                        .times = 1};
}

static void offer(tt_sample *sample, tt_sampled segment)
{
    tt_sampled *kept = sample->segments;
    if (sample->count == TT_SAMPLE_SIZE && segment.hash > kept[TT_SAMPLE_SIZE - 1].hash) {
        return;
    }
    int64_t at = 0;
    for (int64_t end = sample->count; at < end;) {
        const int64_t middle = (at + end) / 2;
        if (kept[middle].hash < segment.hash) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    if (at < sample->count && kept[at].hash == segment.hash) {
        kept[at].times = 2;
        return;
    }
    sample->count = tt_min(sample->count + 1, TT_SAMPLE_SIZE);
    memmove(kept + at + 1, kept + at, (sample->count - 1 - at) * sizeof *kept);
    kept[at] = segment;
}

static void offer_both(tt_sampler *sampler, tt_sampled segment, int64_t position)
{
    offer(&sampler->whole, segment);
    if (position < START_HISTORIES) {
        offer(&sampler->start, segment);
    }
}

/* Neither a sample nor a digest depends on the order, and a full sample wants few segments. */
void tt_sampler_add(tt_sampler *sampler, const tt_segments *segments)
{
    const tt_sample *whole = &sampler->whole;
    const bool is_full = whole->count == TT_SAMPLE_SIZE;
    const uint64_t highest = is_full ? whole->segments[TT_SAMPLE_SIZE - 1].hash : UINT64_MAX;
    const bool threaded = is_full && segments->count >= SEGMENTS_WORTH_THREADS;
    uint64_t digest = 0;
    /* A critical section would share the host's lock, or export its own. */
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
#pragma omp parallel for reduction(+ : digest) if (threaded)
    for (int64_t n = 0; n < segments->count; n++) {
        const tt_sampled segment = hash_segment(segments, n);
        const int64_t position = segments->history ? segments->history[n] : INT64_MAX;
        /* Independent runs of a beam in a void differ in their energies alone. */
        const double energy = segments->energy ? segments->energy[n] : 0;
        digest += mix(mix_number(segment.hash, energy), position);
        if (segment.hash <= highest || position < START_HISTORIES) {
            pthread_mutex_lock(&lock);
            offer_both(sampler, segment, position);
            pthread_mutex_unlock(&lock);
        }
    }
    sampler->whole.digest += digest;
}

static void join(tt_sample *sample, const tt_sample *other)
{
    sample->digest += other->digest;
    for (int64_t n = 0; n < other->count; n++) {
        offer(sample, other->segments[n]);
    }
}

void tt_sampler_join(tt_sampler *sampler, const tt_sampler *other)
{
    join(&sampler->whole, &other->whole);
    join(&sampler->start, &other->start);
}

bool tt_sample_is_sound(const tt_sample *sample)
{
    bool sound = sample->count >= 0 && sample->count <= TT_SAMPLE_SIZE;
    for (int64_t n = 1; sound && n < sample->count; n++) {
        sound = sample->segments[n - 1].hash < sample->segments[n].hash;
    }
    return sound;
}
