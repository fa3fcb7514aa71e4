/* A track depends on the seed and the history's number alone: not on threads, chunks or device. */
#include "core/fields.h"
#include "tests/support/kernels.h"
#include "tests/support/walks.h"
#include "walk/flight.h"
#include "walk/walk.h"

#include <omp.h>

enum { WALK_COUNT = 5, HISTORIES = 3000 };
/* Crosses into the high word of the counter. */
#define FIRST_HISTORY ((INT64_C(1) << 32) - 1000)

static int make_walks(void **state)
{
    static tt_walk *walks[WALK_COUNT];
    tt_walk_options options = tt_walk_defaults();
    walks[0] = make_walk(&options);
    options.seed = UINT64_C(0xfedcba9876543210);
    options.radius = 9;
    options.source = (tt_source){TT_SOURCE_BOX, {-1, -2, -3}, {3, 2, 1}, {0}};
    walks[1] = make_walk(&options);
    options.source = (tt_source){TT_SOURCE_BEAM, {1, 2, 3}, {0}, {-1, 1, 0}};
    walks[2] = make_walk(&options);
    walks[3] = read_walk("examples/kobayashi3.json");
    walks[4] = read_walk("examples/shield.json");
    *state = walks;
    return 0;
}

static int destroy_walks(void **state)
{
    tt_walk **walks = *state;
    for (int index = 0; index < WALK_COUNT; index++) {
        tt_walk_destroy(walks[index]);
    }
    return 0;
}

/* Of every bit of every field. Frees the tracks. */
static uint64_t digest(tt_buffer tracks)
{
    const tt_segments segments = tt_buffer_segments(&tracks);
    const tt_fields fields = tt_fields_of(&segments);
    uint64_t hash = 0;
    for (int field = 0; field < TT_FIELD_COUNT; field++) {
        const size_t size = fields.field[field].size;
        for (int64_t index = 0; index < segments.count; index++) {
            uint64_t word = 0;
            memcpy(&word, fields.field[field].data + (size_t)index * size, size);
            hash = (hash ^ word ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    tt_buffer_free(&tracks);
    return hash;
}

/* The all-zero vector that Random123 publishes in its file kat_vectors. */
static void generator_is_philox(void **state)
{
    (void)state;
    const uint32_t expected[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    const tt_random_bits bits = tt_draw(0, 0, 0, TT_DRAW_FLIGHT);
    assert_memory_equal(bits.word, expected, sizeof expected);
    assert_true(tt_uniform(0, 0) == 0x1p-53 && tt_uniform(UINT32_MAX, UINT32_MAX) == 1 - 0x1p-53);
}

/* These change only with the physics or the use of random numbers, and then so do users' results.
 */
static void expect_recorded_bits(tt_walk **walks, tt_memory memory)
{
    const uint64_t recorded[WALK_COUNT] = {0x6bfbf53316de7663, 0x9b22bf72f5cf046,
                                           0xcec26f88f2f5313a, 0x75977c335f05b16,
                                           0x7dd68b20dd0c6080};
    for (int index = 0; index < WALK_COUNT; index++) {
        assert_int_equal(digest(walk_into(memory, walks[index], FIRST_HISTORY, HISTORIES)),
                         recorded[index]);
    }
}

static void any_thread_count_gives_the_recorded_bits(void **state)
{
    const int usual = omp_get_max_threads();
    for (int threads = 1; threads <= 7; threads = 2 * threads + 1) {
        omp_set_num_threads(threads);
        expect_recorded_bits(*state, TT_HOST);
    }
    omp_set_num_threads(usual);
}

/* Reuses one buffer for chunks that grow. */
static void expect_chunks_to_match_host(tt_walk **walks, tt_memory memory, int64_t histories)
{
    for (int index = 0; index < WALK_COUNT; index++) {
        tt_buffer chunk = {.memory = memory, .fields = TT_ALL_FIELDS};
        tt_buffer joined = {.fields = TT_ALL_FIELDS};
        for (int64_t done = 0, size = 1; done < histories; done += size, size *= 7) {
            EXPECT_OK(tt_walk_histories(walks[index], done, tt_min(size, histories - done), &chunk,
                                        &error));
            const tt_segments segments = tt_buffer_segments(&chunk);
            EXPECT_OK(tt_buffer_append(&joined, &segments, &error));
        }
        tt_buffer_free(&chunk);
        assert_int_equal(digest(joined), digest(walk_into(TT_HOST, walks[index], 0, histories)));
    }
}

static void chunks_change_nothing(void **state)
{
    expect_chunks_to_match_host(*state, TT_HOST, HISTORIES);
}

/* Histories of some 100,000 segments, so that threads pause inside them and wait for each other. */
static void a_stream_cuts_long_histories_and_changes_nothing(void **state)
{
    (void)state;
    enum { LONG_HISTORIES = 12, MOST_PER_THREAD = 1 << 17, THREADS = 3 };
    tt_walk_options options = tt_walk_defaults();
    options.scatter_ratio = 1 - 1e-5;
    tt_walk *walk = make_walk(&options);
    const int usual = omp_get_max_threads();
    omp_set_num_threads(THREADS);
    tt_walk_stream *stream = NULL;
    EXPECT_OK(tt_walk_stream_create(walk, 0, LONG_HISTORIES, &stream, &error));
    tt_buffer piece = {.fields = TT_ALL_FIELDS};
    tt_walker walker;
    int64_t ended = 0;
    int cuts = 0;
    bool flying = false;
    do {
        EXPECT_OK(tt_walk_stream_next(stream, 1, &piece, &error));
        assert_true(piece.count <= THREADS * MOST_PER_THREAD);
        for (int64_t index = 0; index < piece.count; index++) {
            if (!flying) {
                tt_walker_start(&walker, tt_walk_host_model(walk), false, ended);
            }
            tt_segment expected;
            flying = tt_walker_fly(&walker, tt_walk_host_model(walk), false, &expected);
            assert_true(piece.history[index] == ended && piece.x[index] == expected.position[0] &&
                        piece.length[index] == expected.length);
            ended += !flying;
        }
        cuts += flying;
    } while (piece.count > 0);
    assert_int_equal(ended, LONG_HISTORIES);
    assert_true(cuts > 0);
    omp_set_num_threads(usual);
    tt_buffer_free(&piece);
    tt_walk_stream_destroy(stream);
    tt_walk_destroy(walk);
}

static void gpu_gives_the_same_bits(void **state)
{
    need_gpu();
    expect_recorded_bits(*state, TT_DEVICE);
    expect_chunks_to_match_host(*state, TT_DEVICE, 30000);
}

/* More histories than a GPU has threads, so that each thread walks several. */
static void gpu_threads_take_many_histories(void **state)
{
    need_gpu();
    const tt_walk *walk = ((tt_walk **)*state)[3];
    assert_int_equal(digest(walk_into(TT_DEVICE, walk, 0, 700000)),
                     digest(walk_into(TT_HOST, walk, 0, 700000)));
}

static void descriptions_tell_walks_apart(void **state)
{
    tt_walk **walks = *state;
    for (int index = 1; index < WALK_COUNT; index++) {
        assert_string_not_equal(tt_walk_describe(walks[index]), tt_walk_describe(walks[index - 1]));
    }
    assert_string_equal(tt_walk_describe(walks[0]),
                        "seed 123, source point:0,0,0, mfp 3, scatter ratio 0.90000000000000002, "
                        "radius 0, energy 1000000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generator_is_philox),
        cmocka_unit_test(any_thread_count_gives_the_recorded_bits),
        cmocka_unit_test(chunks_change_nothing),
        cmocka_unit_test(a_stream_cuts_long_histories_and_changes_nothing),
        cmocka_unit_test(gpu_gives_the_same_bits),
        cmocka_unit_test(gpu_threads_take_many_histories),
        cmocka_unit_test(descriptions_tell_walks_apart),
    };
    return cmocka_run_group_tests(tests, make_walks, destroy_walks);
}
