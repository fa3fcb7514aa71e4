#include "tests/support/tallies.h"

#include "core/numbers.h"
#include "tests/support/random.h"

#include <stdlib.h>

tt_mesh *make_cube(int64_t count, double width)
{
    tt_mesh *mesh = NULL;
    EXPECT_OK(tt_mesh_create_cube(count, width, &mesh, &error));
    return mesh;
}

tt_tally *make_tally(const tt_tally_options *options)
{
    return make_tuned_tally(options, (tt_tuning){0});
}

tt_tally *make_exact_tally(const tt_mesh *mesh, const char *kernel, void *stream)
{
    return make_tally(
        &(tt_tally_options){.mesh = mesh, .kernel = kernel, .exact = true, .stream = stream});
}

tt_tally *make_tuned_tally(const tt_tally_options *options, tt_tuning tuning)
{
    tt_tally *tally = NULL;
    EXPECT_OK(tt_tally_create_tuned(options, tuning, &tally, &error));
    return tally;
}

void score_buffer(tt_tally *tally, const tt_buffer *segments)
{
    const tt_segments all = tt_buffer_segments(segments);
    EXPECT_OK(tt_tally_score(tally, &all, &error));
}

void score_batch(tt_tally *tally, const tt_buffer *segments, int64_t histories)
{
    score_buffer(tally, segments);
    EXPECT_OK(tt_tally_end_batch(tally, histories, &error));
}

void score_planned(tt_tally *tally, const tt_buffer *segments, int64_t histories, int64_t batches,
                   int64_t chunk)
{
    const tt_segments all = tt_buffer_segments(segments);
    EXPECT_OK(tt_tally_plan(tally, histories, batches, 0, &error));
    for (int64_t first = 0; first < all.count; first += chunk) {
        const tt_segments slice = tt_segments_slice(&all, first, tt_min(chunk, all.count - first));
        EXPECT_OK(tt_tally_score_histories(tally, &slice, &error));
    }
    EXPECT_OK(tt_tally_advance(tally, histories, &error));
}

void run_planned(tt_tally *tally, const tt_walk *walk, int64_t histories, int64_t batches)
{
    EXPECT_OK(tt_tally_plan(tally, histories, batches, 0, &error));
    EXPECT_OK(tt_tally_run(tally, walk, 0, histories, &error));
}

tt_summary summary_of(tt_tally *tally)
{
    tt_summary summary;
    EXPECT_OK(tt_tally_summarize(tally, &summary, &error));
    return summary;
}

static uint64_t mix(uint64_t hash, int64_t word)
{
    hash = (hash ^ (uint64_t)word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

uint64_t digest_of(tt_tally *tally)
{
    enum { CHUNK = 256 };
    const int32_t width = tt_tally_state_words(tally, TT_ENDED_BATCHES);
    int64_t *words = calloc((size_t)width * CHUNK, sizeof *words);
    assert_non_null(words);
    int64_t bins[CHUNK];
    uint64_t hash = 0;
    int64_t next = 0;
    for (int64_t count = CHUNK; count == CHUNK;) {
        EXPECT_OK(
            tt_tally_export(tally, TT_ENDED_BATCHES, next, CHUNK, bins, words, &count, &error));
        for (int64_t n = 0; n < count; n++) {
            next = bins[n] + 1;
            hash = mix(hash, next);
            for (int32_t word = 0; word < width; word++) {
                hash = mix(hash, words[n * width + word]);
            }
        }
    }
    free(words);
    assert_true(next > 0);
    return hash;
}

uint64_t final_digest(tt_tally *tally)
{
    const uint64_t digest = digest_of(tally);
    tt_tally_destroy(tally);
    return digest;
}

tt_buffer unit_segments(const double *weights, int64_t count)
{
    tt_buffer buffer = {.fields = TT_WEIGHT | TT_HISTORY};
    for (int64_t n = 0; n < count; n++) {
        append_segment(
            &buffer,
            &(tt_segment){.direction = {1, 0, 0}, .length = 1, .weight = weights[n], .history = n});
    }
    return buffer;
}
