#include "bench/reference.h"

#include "core/arrays.h"
#include "core/error.h"
#include "core/numbers.h"

#include <omp.h>
#include <stdlib.h>

enum { CHUNK = 1 << 14 };
/* Beyond this many sums, a dense mesh for each core would take too much memory. */
#define MOST_DENSE_SUMS 0x1p23

/* One core's part of the work. */
typedef struct share {
    reference *expected;
    const tt_mesh_options *mesh;
    const tt_segments *segments;
    tt_tally *tally;
    int index, count;
} share;

static tt_segments chunk_at(const tt_segments *segments, int64_t first)
{
    return tt_segments_slice(segments, first, tt_min(CHUNK, segments->count - first));
}

static tt_status score_chunks_in_turn(const share *part, tt_error *error)
{
    for (int64_t first = (int64_t)part->index * CHUNK; first < part->segments->count;
         first += (int64_t)part->count * CHUNK) {
        const tt_segments chunk = chunk_at(part->segments, first);
        TT_TRY(tt_tally_score(part->tally, &chunk, error));
    }
    return TT_OK;
}

/* False only if the segment is sure to miss the box. */
static bool may_reach(const tt_segment *segment, const double low[3], const double high[3])
{
    const double reach = segment->length * (1 + 2 * TT_DIRECTION_TOLERANCE);
    bool near = true;
    for (int a = 0; a < 3; a++) {
        const double start = segment->position[a];
        const double end = start + reach * segment->direction[a];
        near &= (start >= low[a] || end >= low[a]) && (start <= high[a] || end <= high[a]);
    }
    return near;
}

/* Takes the segments that start in one slab along z, so that each core's sparse tally is small. */
static tt_status score_slab(const share *part, tt_buffer *picked, tt_error *error)
{
    const tt_box *window = &part->expected->window;
    double low[3];
    double high[3];
    for (int a = 0; a < 3; a++) {
        low[a] = part->mesh->axis[a].edges[window->first[a]];
        high[a] = part->mesh->axis[a].edges[window->first[a] + window->count[a]];
    }
    const double thickness = (high[2] - low[2]) / part->count;
    const double bottom = part->index > 0 ? low[2] + part->index * thickness : -HUGE_VAL;
    const double top =
        part->index + 1 < part->count ? low[2] + (part->index + 1) * thickness : HUGE_VAL;
    TT_TRY(tt_buffer_reserve(picked, CHUNK, error));
    for (int64_t first = 0; first < part->segments->count; first += CHUNK) {
        const tt_segments chunk = chunk_at(part->segments, first);
        picked->count = 0;
        for (int64_t n = 0; n < chunk.count; n++) {
            if (chunk.z[n] >= bottom && chunk.z[n] < top) {
                const tt_segment segment = tt_segment_at(&chunk, n);
                tt_buffer_put(picked, picked->count, &segment);
                picked->count += may_reach(&segment, low, high);
            }
        }
        const tt_segments own = tt_buffer_segments(picked);
        TT_TRY(tt_tally_score(part->tally, &own, error));
    }
    return TT_OK;
}

static void add_bin(const share *part, int64_t bin, const int64_t *words)
{
    const reference *expected = part->expected;
    int64_t index[3];
    int64_t group = bin;
    for (int a = 0; a < 3; a++) {
        index[a] = group % part->mesh->axis[a].count;
        group /= part->mesh->axis[a].count;
    }
    const int64_t position = window_position(&expected->window, index);
    for (int64_t column = 0; column < expected->columns && position >= 0; column++) {
        const int64_t plane = column * expected->groups + group;
#pragma omp atomic
        expected->sums[plane * window_voxels(&expected->window) + position] +=
            tt_double_of(words[column]);
    }
}

static tt_status add_to_reference(const share *part, tt_error *error)
{
    const int64_t columns = part->expected->columns;
    int64_t *bins = malloc(CHUNK * (1 + columns) * sizeof *bins);
    if (bins == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    int64_t *words = bins + CHUNK;
    tt_status status = TT_OK;
    for (int64_t next = 0, count = CHUNK; count == CHUNK && status == TT_OK;) {
        status =
            tt_tally_export(part->tally, TT_OPEN_BATCH, next, CHUNK, bins, words, &count, error);
        for (int64_t n = 0; n < count && status == TT_OK; n++) {
            add_bin(part, bins[n], words + n * columns);
            next = bins[n] + 1;
        }
    }
    free(bins);
    return status;
}

static tt_status finish_share(const share *part, tt_status status, tt_error *error)
{
    tt_counts counts = {0};
    status = status == TT_OK ? tt_tally_counts(part->tally, &counts, error) : status;
#pragma omp atomic
    part->expected->crossings += counts.crossings;
    tt_tally_destroy(part->tally);
    return status;
}

/* Takes the segments whose energies lie in the tally's groups. */
static tt_status score_groups(const share *part, tt_buffer *picked, tt_error *error)
{
    const tt_tally_options *options = tt_tally_describe(part->tally);
    const double low = options->energy_edges[0];
    const double high = options->energy_edges[options->groups];
    TT_TRY(tt_buffer_reserve(picked, CHUNK, error));
    for (int64_t first = 0; first < part->segments->count; first += CHUNK) {
        const tt_segments chunk = chunk_at(part->segments, first);
        int32_t chosen[CHUNK] = {0};
        int32_t count = 0;
        for (int32_t n = 0; n < chunk.count; n++) {
            chosen[count] = n;
            count += (chunk.energy[n] >= low) & (chunk.energy[n] < high);
        }
        for (picked->count = 0; picked->count < count; picked->count++) {
            const tt_segment segment = tt_segment_at(&chunk, chosen[picked->count]);
            tt_buffer_put(picked, picked->count, &segment);
        }
        const tt_segments own = tt_buffer_segments(picked);
        TT_TRY(tt_tally_score(part->tally, &own, error));
    }
    return tt_tally_end_batch(part->tally, 1, error);
}

/* Each core has a dense tally of a few of the groups, whose sums no other adds to. */
static tt_status compute_groups(share *part, const tt_tally_options *all, tt_error *error)
{
    const reference *expected = part->expected;
    const int32_t first = all->groups * part->index / part->count;
    tt_tally_options options = *all;
    options.groups = all->groups * (part->index + 1) / part->count - first;
    options.energy_edges += first;
    if (options.groups == 0) {
        return TT_OK;
    }
    tt_buffer picked = {.fields = TT_ENERGY | TT_WEIGHT | TT_MATERIAL};
    TT_TRY(tt_tally_create(&options, &part->tally, error));
    tt_status status = score_groups(part, &picked, error);
    for (int32_t n = 0; n < options.groups * expected->columns && status == TT_OK; n++) {
        const int32_t group = n % options.groups;
        const int32_t column = n / options.groups;
        const int64_t plane = (int64_t)column * expected->groups + first + group;
        status =
            tt_tally_read(part->tally, &expected->window, group, column,
                          expected->sums + plane * window_voxels(&expected->window), NULL, error);
    }
    tt_buffer_free(&picked);
    return finish_share(part, status, error);
}

static tt_status compute_share(share *part, const tt_tally_options *options, tt_error *error)
{
    if (options->groups > 1) {
        return compute_groups(part, options, error);
    }
    tt_buffer picked = {.fields = TT_ENERGY | TT_WEIGHT | TT_MATERIAL};
    TT_TRY(tt_tally_create(options, &part->tally, error));
    tt_status status = options->storage == TT_STORAGE_DENSE ? score_chunks_in_turn(part, error)
                                                            : score_slab(part, &picked, error);
    status = status == TT_OK ? add_to_reference(part, error) : status;
    tt_buffer_free(&picked);
    return finish_share(part, status, error);
}

tt_status reference_compute(reference *expected, const tt_tally_options *scoring,
                            const tt_segments *segments, const tt_box *window, tt_error *error)
{
    const tt_mesh_options *mesh = tt_mesh_describe(scoring->mesh);
    const tt_box whole = {.count = {mesh->axis[0].count, mesh->axis[1].count, mesh->axis[2].count}};
    *expected = (reference){.window = window ? *window : whole,
                            .groups = scoring->groups > 0 ? scoring->groups : 1,
                            .columns = 1 + scoring->response_count};
    const int64_t planes = (int64_t)expected->groups * expected->columns;
    const bool sparse = expected->groups == 1 && mesh->kind == TT_CARTESIAN &&
                        (double)(planes * window_voxels(&whole)) > MOST_DENSE_SUMS;
    tt_tally_options options = *scoring;
    options.kernel = "sequential";
    options.storage = sparse ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE;

    expected->sums = calloc(planes * window_voxels(&expected->window), sizeof(double));
    tt_status status = expected->sums
                           ? reference_find_floors(expected, scoring->mesh, segments, error)
                           : TT_OUT_OF_MEMORY(error);
    if (status == TT_OK) {
#pragma omp parallel if (segments->count > CHUNK)
        {
            share part = {
                expected, mesh, segments, NULL, omp_get_thread_num(), omp_get_num_threads()};
            tt_error own;
            if (compute_share(&part, &options, &own) != TT_OK) {
#pragma omp critical
                status = TT_FAIL(error, own.status, "%s", own.message);
            }
        }
    }
    if (status != TT_OK) {
        reference_free(expected);
    }
    return status;
}

void reference_free(reference *expected)
{
    free(expected->sums);
    free(expected->heaviest);
    *expected = (reference){0};
}
