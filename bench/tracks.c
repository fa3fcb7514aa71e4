#include "bench/tracks.h"

#include "core/error.h"
#include "core/numbers.h"

enum { SAMPLE_RATIO = 10, FEWEST_HISTORIES = 10, SEGMENTS_PER_HISTORY = 12, WINDOW_SIDE = 128 };

void tracks_set_scoring(tracks *loaded, const tt_tally_options *scoring)
{
    for (int n = 0; n < loaded->sample_count; n++) {
        reference_free(&loaded->samples[n].expected);
    }
    loaded->scoring = *scoring;
    loaded->scoring.mesh = loaded->mesh;
}

static void unload(tracks *loaded)
{
    tracks_set_scoring(loaded, &(tt_tally_options){0});
    tt_mesh_destroy(loaded->mesh);
    tt_walk_destroy(loaded->walk);
    loaded->mesh = NULL;
    loaded->walk = NULL;
    loaded->sample_count = 0;
}

void tracks_free(tracks *loaded)
{
    unload(loaded);
    tt_buffer_free(&loaded->host);
    tt_buffer_free(&loaded->device);
    tt_buffer_free(&loaded->pageable);
}

sample *tracks_largest(tracks *loaded)
{
    return &loaded->samples[loaded->sample_count - 1];
}

static void empty(tt_buffer *buffer, tt_memory memory, unsigned fields)
{
    if (buffer->fields != fields) {
        tt_buffer_free(buffer);
        *buffer = (tt_buffer){.memory = memory, .fields = fields};
    }
    buffer->count = 0;
}

/* Empties a buffer for `count` segments. If it must grow, it leaves room for the next workload. */
static tt_status make_room(tt_buffer *buffer, int64_t count, tt_error *error)
{
    buffer->count = 0;
    if (count <= buffer->capacity) {
        return TT_OK;
    }
    tt_buffer_free(buffer);
    return tt_buffer_reserve(buffer, count + count / 50, error);
}

static tt_status copy(tt_buffer *to, const tt_buffer *from, int64_t count, tt_error *error)
{
    const tt_segments all = tt_buffer_segments(from);
    const tt_segments first = tt_segments_slice(&all, 0, count);
    TT_TRY(make_room(to, count, error));
    return tt_buffer_append(to, &first, error);
}

/* Walks each sample in turn to learn its length. The last stays in the buffer. */
static tt_status walk_samples(tracks *loaded, int64_t histories, tt_buffer *buffer, tt_error *error)
{
    const int64_t most_segments = tt_max(histories * SEGMENTS_PER_HISTORY, 1 << 20);
    int64_t divisor = 1;
    while (histories / divisor >= FEWEST_HISTORIES * SAMPLE_RATIO) {
        divisor *= SAMPLE_RATIO;
    }
    for (int64_t expected = 0; divisor > 0 && expected <= most_segments; divisor /= SAMPLE_RATIO) {
        TT_TRY(make_room(buffer, expected, error));
        TT_TRY(tt_walk_histories(loaded->walk, 0, histories / divisor, buffer, error));
        loaded->samples[loaded->sample_count++] =
            (sample){.histories = histories / divisor, .segments = buffer->count};
        expected = buffer->count * SAMPLE_RATIO;
    }
    return TT_OK;
}

tt_status tracks_load(tracks *loaded, const workload *input, int64_t histories, tt_error *error)
{
    unload(loaded);
    loaded->input = *input;
    TT_TRY(tt_mesh_create(&input->mesh, &loaded->mesh, error));
    loaded->scoring.mesh = loaded->mesh;
    TT_TRY(workload_walk(input, &loaded->walk, error));

    const unsigned fields = TT_WEIGHT | input->fields;
    empty(&loaded->host, loaded->use_gpu ? TT_PINNED : TT_HOST, fields);
    empty(&loaded->device, TT_DEVICE, fields);
    empty(&loaded->pageable, TT_HOST, fields);
    TT_TRY(
        walk_samples(loaded, histories, loaded->use_gpu ? &loaded->device : &loaded->host, error));
    if (loaded->use_gpu) {
        TT_TRY(copy(&loaded->host, &loaded->device, loaded->device.count, error));
    }
    if (input->edit == NULL) {
        return TT_OK;
    }
    TT_TRY(input->edit(&loaded->host, error));
    return loaded->use_gpu ? copy(&loaded->device, &loaded->host, loaded->host.count, error)
                           : TT_OK;
}

tt_status tracks_segments(tracks *loaded, int64_t count, tt_memory memory, tt_segments *segments,
                          tt_error *error)
{
    const tt_buffer *buffer = memory == TT_DEVICE ? &loaded->device : &loaded->host;
    if (memory == TT_HOST && loaded->use_gpu) {
        buffer = &loaded->pageable;
        if (buffer->count < count) {
            TT_TRY(copy(&loaded->pageable, &loaded->host, count, error));
        }
    }
    const tt_segments all = tt_buffer_segments(buffer);
    *segments = tt_segments_slice(&all, 0, count);
    return TT_OK;
}

static tt_box window_around_first_track(const tracks *loaded)
{
    const double start[3] = {loaded->host.x[0], loaded->host.y[0], loaded->host.z[0]};
    tt_box window;
    for (int a = 0; a < 3; a++) {
        const tt_axis *axis = &loaded->input.mesh.axis[a];
        const double middle =
            (start[a] - axis->low) / (axis->high - axis->low) * (double)axis->count;
        window.count[a] = tt_min(WINDOW_SIDE, axis->count);
        window.first[a] =
            tt_max(0, tt_min((int64_t)middle - WINDOW_SIDE / 2, axis->count - window.count[a]));
    }
    return window;
}

tt_status tracks_expect(tracks *loaded, sample *part, tt_error *error)
{
    if (part->expected.sums != NULL) {
        return TT_OK;
    }
    const tt_box window = loaded->input.windowed ? window_around_first_track(loaded) : (tt_box){0};
    tt_segments segments;
    TT_TRY(tracks_segments(loaded, part->segments, loaded->host.memory, &segments, error));
    return reference_compute(&part->expected, &loaded->scoring, &segments,
                             loaded->input.windowed ? &window : NULL, error);
}
