/* The part of a provenance that comes from the segments themselves. */
#include "io/core.h"
#include "io/results/particle_lists.h"
#include "io/results/provenance.h"

#include <stdlib.h>
#include <string.h>

static tt_status require_tracks(const tt_provenance *provenance, tt_error *error)
{
    TT_NEED(provenance, error);
    return provenance->problem
               ? TT_FAIL(error, TT_BAD_INPUT,
                         "the provenance of a walk takes no segments: it is known by its seed")
               : TT_OK;
}

static tt_status ready_sampler(tt_provenance *provenance, tt_error *error)
{
    TT_TRY(require_tracks(provenance, error));
    if (!provenance->sampler) {
        provenance->sampler = calloc(1, sizeof *provenance->sampler);
    }
    return provenance->sampler ? TT_OK : TT_OUT_OF_MEMORY(error);
}

tt_status tt_provenance_add_particle(tt_provenance *provenance, const char *particle,
                                     tt_error *error)
{
    TT_NEED(provenance, error);
    TT_NEED(particle, error);
    return tt_particle_list_join(&provenance->particle, particle, error);
}

tt_status tt_provenance_add_segments(tt_provenance *provenance, const tt_segments *segments,
                                     tt_error *error)
{
    TT_NEED(segments, error);
    if (segments->count < 0 || (segments->count > 0 && (!tt_has_required_fields(segments) ||
                                                        segments->memory == TT_DEVICE))) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a provenance needs host segments with x, y, z, u, v, w and length");
    }
    TT_TRY(ready_sampler(provenance, error));
    tt_sampler_add(provenance->sampler, segments);
    return TT_OK;
}

size_t tt_provenance_export(const tt_provenance *provenance, void *bytes, size_t capacity)
{
    const size_t size = sizeof(tt_sampler);
    if (bytes && capacity >= size) {
        memset(bytes, 0, size);
        if (provenance && provenance->sampler) {
            memcpy(bytes, provenance->sampler, size);
        }
    }
    return size;
}

tt_status tt_provenance_import(tt_provenance *provenance, const void *bytes, size_t size,
                               tt_error *error)
{
    TT_NEED(bytes, error);
    tt_sampler other;
    if (size == sizeof other) {
        memcpy(&other, bytes, size);
    }
    if (size != sizeof other || !tt_sample_is_sound(&other.whole) ||
        !tt_sample_is_sound(&other.start)) {
        return TT_FAIL(error, TT_BAD_INPUT, "these bytes are not from tt_provenance_export");
    }
    TT_TRY(ready_sampler(provenance, error));
    tt_sampler_join(provenance->sampler, &other);
    return TT_OK;
}

tt_status tt_provenance_add_sample(tt_provenance *provenance, const tt_sample *sample, int input,
                                   tt_error *error)
{
    if (provenance->sample_count == provenance->sample_capacity) {
        const int64_t capacity = 2 * provenance->sample_capacity + 2;
        tt_held_sample *samples = realloc(provenance->samples, capacity * sizeof *samples);
        if (!samples) {
            return TT_OUT_OF_MEMORY(error);
        }
        provenance->samples = samples;
        provenance->sample_capacity = capacity;
    }
    tt_sample *copy = malloc(sizeof *copy);
    if (!copy) {
        return TT_OUT_OF_MEMORY(error);
    }
    *copy = *sample;
    provenance->samples[provenance->sample_count++] = (tt_held_sample){copy, input};
    return TT_OK;
}

/* By contents, with a run's start before its whole, as tt_provenance_write puts them. */
static int order_samples(const void *left, const void *right)
{
    const tt_sample *a = ((const tt_held_sample *)left)->sample;
    const tt_sample *b = ((const tt_held_sample *)right)->sample;
    if (a->digest != b->digest) {
        return a->digest < b->digest ? -1 : 1;
    }
    return a->count != b->count ? (int)(a->count - b->count)
                                : memcmp(a->segments, b->segments, a->count * sizeof *a->segments);
}

void tt_provenance_sort_samples(tt_provenance *provenance)
{
    if (provenance->sample_count > 1) {
        qsort(provenance->samples, provenance->sample_count, sizeof(tt_held_sample), order_samples);
    }
}
