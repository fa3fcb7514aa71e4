/* Every public call with missing, empty, zero and negative arguments, and out of turn. */
#include "tests/support/command.h"
#include "tests/support/tallies.h"
#include "tests/support/walks.h"

#include <stdlib.h>
#include <string.h>

/* A row of a table. `call` takes `e` as its error, and is tried with and without one. */
#define REFUSED(call, cause)                                                                       \
    do {                                                                                           \
        tt_error error = {0};                                                                      \
        for (int with_error = 0; with_error < 2; with_error++) {                                   \
            tt_error *e = with_error ? &error : NULL;                                              \
            assert_int_equal(call, TT_BAD_INPUT);                                                  \
        }                                                                                          \
        assert_int_equal(error.status, TT_BAD_INPUT);                                              \
        expect_text(error.message, cause);                                                         \
    } while (0)

static const tt_segments none;
static const tt_segments negative = {.count = -1};
static const tt_segments no_arrays = {.count = 1};
static const char *const no_path[] = {NULL};

/* Sound objects. The two segments are histories 0 and 1, and score 2 and 6 in the one voxel. */
static tt_mesh *mesh;
static tt_walk *walk;
static tt_tally *tally;
static tt_buffer buffer;
static tt_segments two;

static int make_objects(void **state)
{
    const tt_walk_options options = tt_walk_defaults();
    mesh = make_cube(1, 4);
    walk = make_walk(&options);
    tally = make_tally(&(tt_tally_options){.mesh = mesh, .kernel = "openmp"});
    buffer = unit_segments((const double[]){2, 6}, 2);
    two = tt_buffer_segments(&buffer);
    return enter_scratch_folder(state);
}

static int free_objects(void **state)
{
    tt_buffer_free(&buffer);
    tt_tally_destroy(tally);
    tt_walk_destroy(walk);
    tt_mesh_destroy(mesh);
    return leave_scratch_folder(state);
}

static void expect_result(tt_tally *of, double mean, double deviation)
{
    expect_bins("mean", read_means(of), (bin_values){1, &mean}, 1e-15, 0);
    expect_bins("deviation", read_deviations(of), (bin_values){1, &deviation}, 1e-15, 0);
}

static void freeing_nothing(void **state)
{
    (void)state;
    tt_buffer_free(NULL);
    tt_mesh_destroy(NULL);
    tt_walk_destroy(NULL);
    tt_walk_stream_destroy(NULL);
    tt_tally_destroy(NULL);
    tt_collector_destroy(NULL);
    tt_feeder_destroy(NULL);
    tt_energy_watch_destroy(NULL);
    tt_provenance_destroy(NULL);
    tt_series_destroy(NULL);
    tt_result_close(NULL);
    tt_slice_free(NULL);
    tt_view_free(NULL);
    tt_track_reader_destroy(NULL);
    tt_track_writer_destroy(NULL);
    tt_response_list_free(NULL);
    tt_audit_free(NULL);
    tt_buffer_free(&buffer);
    tt_buffer_free(&buffer);
    assert_int_equal(tt_buffer_segments(&buffer).count, 0);
}

/* test_slots.c has the wrong descriptions. */
static void slots_and_queued_calls(void **state)
{
    (void)state;
    tt_appender appender = {.size = sizeof appender};
    double mean = 0;
    REFUSED(tt_tally_score_slots(NULL, &(tt_slots){0}, e), "`tally`");
    REFUSED(tt_tally_score_slots(tally, NULL, e), "`slots`");
    EXPECT_OK(tt_tally_score_slots(tally, &(tt_slots){.size = sizeof(tt_slots)}, &error));
    REFUSED(tt_tally_appender(NULL, 1, &appender, e), "`tally`");
    REFUSED(tt_tally_appender(tally, 1, NULL, e), "`appender`");
    REFUSED(tt_tally_appender(tally, 1, &(tt_appender){0}, e), "size");
    REFUSED(tt_tally_appender(tally, -1, &appender, e), "room");
    REFUSED(tt_tally_appender(tally, TT_MAX_APPENDER_ROOM + 1, &appender, e), "room");
    REFUSED(tt_tally_appender(tally, 1, &appender, e), "device memory");
    REFUSED(tt_tally_queue_end_batch(NULL, 1, e), "`tally`");
    REFUSED(tt_tally_queue_end_batch(tally, 0, e), "histories");
    REFUSED(tt_tally_queue_read(NULL, NULL, 0, 0, NULL, &mean, NULL, e), "`tally`");
    REFUSED(tt_tally_queue_read(tally, NULL, 0, 0, NULL, NULL, NULL, e), "`mean`");
    REFUSED(tt_tally_queue_read(tally, NULL, 1, 0, NULL, &mean, NULL, e), "no group");
    REFUSED(tt_tally_queue_read(tally, NULL, 0, 0, NULL, &mean, NULL, e), "device memory");
}

static void buffers_and_meshes(void **state)
{
    (void)state;
    REFUSED(tt_buffer_reserve(NULL, 1, e), "`buffer`");
    REFUSED(tt_buffer_reserve(&(tt_buffer){.memory = 7}, 1, e), "tt_memory");
    REFUSED(tt_buffer_append(NULL, &two, e), "`buffer`");
    REFUSED(tt_buffer_append(&buffer, NULL, e), "`segments`");
    REFUSED(tt_buffer_append(&buffer, &negative, e), "negative");
    REFUSED(tt_buffer_append(&buffer, &no_arrays, e), "lack");
    EXPECT_OK(tt_buffer_reserve(&buffer, -1, &error));
    EXPECT_OK(tt_buffer_append(&buffer, &none, &error));
    EXPECT_OK(tt_buffer_append(&(tt_buffer){0}, &none, &error));
    assert_int_equal(buffer.count, 2);
    assert_int_equal(tt_buffer_segments(NULL).count, 0);
    assert_int_equal(tt_segments_slice(&none, 0, 0).count, 0);
    assert_int_equal(tt_segments_slice(NULL, 0, 0).count, -1);
    assert_int_equal(tt_segments_slice(&two, -1, 1).count, -1);

    tt_mesh *made = mesh;
    const tt_axis falling = {.count = 1, .low = 1};
    REFUSED(tt_mesh_create(NULL, &made, e), "`options`");
    assert_null(made);
    REFUSED(tt_mesh_create(tt_mesh_describe(mesh), NULL, e), "`mesh`");
    REFUSED(tt_mesh_create(&(tt_mesh_options){0}, &made, e), "bins");
    REFUSED(tt_mesh_create(&(tt_mesh_options){.kind = -1}, &made, e), "kind");
    REFUSED(tt_mesh_create(&(tt_mesh_options){.axis = {falling, falling, falling}}, &made, e), "x");
    REFUSED(tt_mesh_create_cube(0, 1, &made, e), "positive");
    REFUSED(tt_mesh_create_cube(1, 0, &made, e), "positive");
    REFUSED(tt_mesh_create_cube(1, 1, NULL, e), "`mesh`");
    REFUSED(tt_mesh_read(NULL, NULL, &made, e), "`path`");
    REFUSED(tt_mesh_read("mesh.vtk", NULL, NULL, e), "`mesh`");
    REFUSED(tt_mesh_read("mesh.vtk", "ft", &made, e), "um, mm, cm or m");
    REFUSED(tt_mesh_read("missing.vtk", NULL, &made, e), "missing.vtk");
    tt_tetrahedra tetrahedra = {0};
    REFUSED(tt_mesh_create_tetrahedra(NULL, &made, e), "`tetrahedra`");
    REFUSED(tt_mesh_create_tetrahedra(&tetrahedra, NULL, e), "`mesh`");
    REFUSED(tt_mesh_create_tetrahedra(&tetrahedra, &made, e), "size");
    tetrahedra.size = sizeof tetrahedra;
    REFUSED(tt_mesh_create_tetrahedra(&tetrahedra, &made, e), "0 tetrahedra");
    tetrahedra.cell_count = tetrahedra.vertex_count = 1;
    REFUSED(tt_mesh_create_tetrahedra(&tetrahedra, &made, e), "vertices` is NULL");
    REFUSED(tt_mesh_create(&(tt_mesh_options){.kind = TT_TETRAHEDRAL}, &made, e), "tt_mesh_copy");
    REFUSED(tt_mesh_create_shaken_cube(0, 1, 0, 0, &made, e), "positive");
    REFUSED(tt_mesh_create_shaken_cube(1000, 1, 0, 0, &made, e), "6000000000 tetrahedra");
    REFUSED(tt_mesh_create_shaken_cube(1, 1, 0.5, 0, &made, e), "shake");
    REFUSED(tt_mesh_create_shaken_cube(1, 1, 0, 0, NULL, e), "`mesh`");
    REFUSED(tt_mesh_copy(NULL, &made, e), "`mesh`");
    REFUSED(tt_mesh_copy(mesh, NULL, e), "`copy`");
    assert_true(!tt_mesh_tetrahedra(NULL) && !tt_mesh_tetrahedra(mesh));
    assert_true(!tt_mesh_faults(NULL) && !tt_mesh_faults(mesh));
    assert_true(!tt_mesh_warning(NULL, NULL, 0) && !tt_mesh_warning(mesh, NULL, 0));
    assert_null(tt_mesh_describe(NULL));
    assert_true(isnan(tt_mesh_volume(NULL, 0, 0, 0)));
    assert_true(isnan(tt_mesh_volume(mesh, -1, 0, 0)) && isnan(tt_mesh_volume(mesh, 0, 0, 1)));
    double point[3] = {7, 7, 7};
    tt_mesh_point(NULL, point, point);
    tt_mesh_point(mesh, NULL, point);
    tt_mesh_bounds(NULL, point, point);
    tt_mesh_bounds(mesh, point, NULL);
    assert_true(point[0] == 7);
}

static void walks_and_kernels(void **state)
{
    (void)state;
    tt_walk *made = NULL;
    const tt_walk_options options = tt_walk_defaults();
    REFUSED(tt_walk_create(NULL, &made, e), "`options`");
    REFUSED(tt_walk_create(&options, NULL, e), "`walk`");
    REFUSED(tt_walk_create(&(tt_walk_options){0}, &made, e), "mean free path");
    REFUSED(tt_walk_create_problem(NULL, 0, &made, e), "`problem`");
    REFUSED(tt_walk_create_problem(&(tt_problem){0}, 0, NULL, e), "`walk`");
    REFUSED(tt_walk_create_problem(&(tt_problem){0}, 0, &made, e), "0");
    REFUSED(tt_walk_read_problem(NULL, 0, &made, e), "`path`");
    REFUSED(tt_walk_read_problem("", 0, &made, e), "No such file");
    REFUSED(tt_walk_read_problem("p.json", 0, NULL, e), "`walk`");
    assert_string_equal(tt_walk_describe(NULL), "");
    REFUSED(tt_walk_histories(NULL, 0, 1, &buffer, e), "`walk`");
    REFUSED(tt_walk_histories(walk, 0, 1, NULL, e), "`buffer`");
    REFUSED(tt_walk_histories(walk, -1, 1, &buffer, e), "negative");
    REFUSED(tt_walk_histories(walk, INT64_MAX, 1, &buffer, e), "2^63");
    EXPECT_OK(tt_walk_histories(walk, 0, 0, &buffer, &error));
    assert_int_equal(buffer.count, 0);

    tt_walk_stream *stream = NULL;
    REFUSED(tt_walk_stream_create(NULL, 0, 1, &stream, e), "`walk`");
    REFUSED(tt_walk_stream_create(walk, 0, 1, NULL, e), "`stream`");
    REFUSED(tt_walk_stream_create(walk, 0, -1, &stream, e), "negative");
    EXPECT_OK(tt_walk_stream_create(walk, 0, 0, &stream, &error));
    REFUSED(tt_walk_stream_next(NULL, 1, &buffer, e), "`stream`");
    REFUSED(tt_walk_stream_next(stream, 1, NULL, e), "`buffer`");
    REFUSED(tt_walk_stream_next(stream, 0, &buffer, e), "1 segment or more");
    for (int after_the_end = 0; after_the_end < 2; after_the_end++) {
        EXPECT_OK(tt_walk_stream_next(stream, 1, &buffer, &error));
        assert_int_equal(buffer.count, 0);
    }
    tt_walk_stream_destroy(stream);

    assert_string_equal(tt_version(), TT_VERSION);
    assert_non_null(tt_kernel_describe(-1).obstacle);
    assert_non_null(tt_kernel_describe(tt_kernel_count()).obstacle);
    assert_int_not_equal(tt_device_select(-1, NULL), TT_OK);
    assert_int_not_equal(tt_device_select(tt_device_count(), NULL), TT_OK);
}

static void refuse_filters(void)
{
    static const double edges[] = {0, 1, 1};
    static int32_t ids[TT_MAX_MATERIAL_BINS];
    static double many_edges[1001];
    for (int32_t n = 0; n < TT_MAX_MATERIAL_BINS; n++) {
        ids[n] = n;
        many_edges[n % 1001] = n % 1001;
    }
    const struct {
        tt_tally_details details;
        const char *cause;
    } cases[] = {{{.time_bins = -1}, "time bins"},
                 {{.time_bins = 1}, "not given"},
                 {{.time_bins = 2, .time_edges = edges}, "time edge 3"},
                 {{.material_bins = TT_MAX_MATERIAL_BINS + 1}, "limit"},
                 {{.material_bins = 2, .materials = (const int32_t[]){7, 7}}, "twice"},
                 {{.time_bins = 1000,
                   .time_edges = many_edges,
                   .material_bins = TT_MAX_MATERIAL_BINS,
                   .materials = ids},
                  "too many"}};
    tt_tally *made = NULL;
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        tt_tally_details details = cases[n].details;
        details.size = sizeof details;
        REFUSED(tt_tally_create_with(tt_tally_describe(tally), &details, &made, e), cases[n].cause);
    }
    const tt_tally_details timed = {.size = sizeof timed, .time_bins = 1, .time_edges = edges};
    EXPECT_OK(tt_tally_create_with(tt_tally_describe(tally), &timed, &made, &error));
    REFUSED(tt_tally_score(made, &two, e), "no time");
    tt_tally_destroy(made);
    REFUSED(tt_tally_filter_counts(NULL, &(tt_filter_counts){.size = sizeof(tt_filter_counts)}, e),
            "`tally`");
    REFUSED(tt_tally_filter_counts(tally, &(tt_filter_counts){0}, e), "size");
    REFUSED(tt_tally_add_filter_counts(tally, NULL, e), "`counts`");
    REFUSED(tt_walk_set_speed(NULL, 1, e), "`walk`");
    REFUSED(tt_walk_set_speed(walk, 0, e), "speed");
    REFUSED(tt_walk_stream_next_extended(NULL, 1, NULL, e), "`stream`");
    REFUSED(tt_feeder_add_extended(NULL, NULL, e), "`feeder`");
}

static void making_and_scoring(void **state)
{
    (void)state;
    tt_tally *made = NULL;
    REFUSED(tt_tally_create(NULL, &made, e), "mesh");
    REFUSED(tt_tally_create(&(tt_tally_options){0}, &made, e), "mesh");
    REFUSED(tt_tally_create(tt_tally_describe(tally), NULL, e), "`tally`");
    REFUSED(tt_tally_create(&(tt_tally_options){.mesh = mesh, .kernel = ""}, &made, e), "kernel");
    REFUSED(tt_tally_create(&(tt_tally_options){.mesh = mesh, .groups = 1}, &made, e), "not given");
    REFUSED(tt_tally_create(&(tt_tally_options){.mesh = mesh, .groups = -1}, &made, e), "groups");
    const tt_tally_options blank_response = {
        .mesh = mesh, .response_count = 1, .responses = &(tt_response){0}};
    REFUSED(tt_tally_create(&blank_response, &made, e), "needs a name");
    assert_null(tt_tally_describe(NULL));
    assert_null(tt_tally_gpu_obstacle(NULL));
    REFUSED(tt_tally_reset(NULL, e), "`tally`");
    REFUSED(tt_tally_score(NULL, &two, e), "`tally`");
    REFUSED(tt_tally_score(tally, NULL, e), "`segments`");
    REFUSED(tt_tally_score(tally, &negative, e), "negative");
    REFUSED(tt_tally_score(tally, &no_arrays, e), "arrays");
    REFUSED(tt_tally_score(tally, &(tt_segments){.memory = 7}, e), "tt_memory");
    REFUSED(tt_tally_create_with(tt_tally_describe(tally), &(tt_tally_details){0}, &made, e),
            "size");
    tt_tally_details details = {.size = sizeof details, .interpolation = TT_HISTOGRAM + 1};
    REFUSED(tt_tally_create_with(tt_tally_describe(tally), &details, &made, e), "interpolation");
    assert_null(tt_interpolation_name(details.interpolation));
    details = (tt_tally_details){.size = sizeof details, .source_rate = -1};
    REFUSED(tt_tally_create_with(tt_tally_describe(tally), &details, &made, e), "source rate");
    REFUSED(tt_tally_set_source_rate(NULL, 1, e), "`tally`");
    REFUSED(tt_tally_set_source_rate(tally, 2 * TT_MAX_SOURCE_RATE, e), "source rate");
    assert_null(tt_tally_describe_details(NULL));
    refuse_filters();
    assert_int_equal(tt_tally_describe_details(tally)->size, sizeof(tt_tally_details));
    REFUSED(tt_tally_score_extended(tally, NULL, e), "`segments`");
    REFUSED(tt_tally_score_extended(tally, &(tt_extended_segments){0}, e), "size");
    REFUSED(tt_tally_score_histories_extended(tally, NULL, e), "`segments`");
    assert_int_equal(tt_extended_slice(NULL, 0, 0).segments.count, -1);
    REFUSED(tt_tally_end_batch(NULL, 1, e), "`tally`");
    REFUSED(tt_tally_end_batch(tally, 0, e), "not 0");
    REFUSED(tt_tally_discard_batch(NULL, e), "`tally`");
    REFUSED(tt_tally_wait(NULL, e), "`tally`");
    REFUSED(tt_tally_run(NULL, walk, 0, 1, e), "`tally`");
    REFUSED(tt_tally_run(tally, NULL, 0, 1, e), "`walk`");
    REFUSED(tt_tally_run(tally, walk, 0, -1, e), "negative");

    EXPECT_OK(tt_tally_discard_batch(tally, &error));
    EXPECT_OK(tt_tally_reset(tally, &error));
    EXPECT_OK(tt_tally_score(tally, &none, &error));
    EXPECT_OK(tt_tally_run(tally, walk, 0, 0, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    score_batch(tally, &buffer, 1);
    REFUSED(tt_tally_end_batch(tally, TT_MAX_HISTORIES - 1, e), "2^53 histories in all");
    REFUSED(tt_tally_plan(tally, TT_MAX_HISTORIES, 1, 0, e), "2^53 histories in all");
    expect_result(tally, 4, 4);
}

static void collecting(void **state)
{
    (void)state;
    tt_collector *collector = NULL;
    tt_collector *second = NULL;
    tt_feeder *feeder = NULL;
    const size_t size = sizeof(tt_collector_options);
    REFUSED(tt_collector_create(NULL, NULL, &collector, e), "`tally`");
    REFUSED(tt_collector_create(tally, NULL, NULL, e), "`collector`");
    REFUSED(tt_collector_create(tally, &(tt_collector_options){0}, &collector, e), "size");
    REFUSED(
        tt_collector_create(tally, &(tt_collector_options){size, .queue_bytes = 9}, &collector, e),
        "queue");
    REFUSED(tt_collector_flush(NULL, e), "`collector`");
    REFUSED(tt_feeder_create(NULL, &feeder, e), "`collector`");
    EXPECT_OK(tt_collector_create(tally, NULL, &collector, &error));
    REFUSED(tt_collector_create(tally, NULL, &second, e), "already");
    EXPECT_OK(tt_collector_flush(collector, &error));
    REFUSED(tt_feeder_create(collector, NULL, e), "`feeder`");
    EXPECT_OK(tt_feeder_create(collector, &feeder, &error));
    REFUSED(tt_feeder_add(NULL, &(tt_step){0}, e), "`feeder`");
    REFUSED(tt_feeder_add(feeder, NULL, e), "`step`");
    REFUSED(tt_feeder_add(feeder, &(tt_step){0}, e), "size");
    REFUSED(tt_feeder_add(feeder, &(tt_step){.size = sizeof(tt_step)}, e), "unit vector");
    REFUSED(tt_feeder_add_segments(NULL, &two, e), "`feeder`");
    REFUSED(tt_feeder_add_segments(feeder, NULL, e), "`segments`");
    REFUSED(tt_feeder_add_segments(feeder, &negative, e), "negative");
    REFUSED(tt_feeder_add_segments(feeder, &no_arrays, e), "arrays");
    REFUSED(tt_feeder_add_segments(feeder, &(tt_segments){.memory = TT_DEVICE}, e), "host");
    EXPECT_OK(tt_feeder_add_segments(feeder, &none, &error));
    EXPECT_OK(tt_feeder_add_segments(feeder, &two, &error));

    double sum = 1;
    const tt_batch_arrays arrays = {.size = sizeof arrays, .columns = (double *[]){&sum}};
    REFUSED(tt_tally_take_batch(tally, &arrays, e), "tt_collector_flush");
    REFUSED(tt_tally_end_batch(tally, 1, e), "tt_collector_flush");
    REFUSED(tt_tally_discard_batch(tally, e), "tt_collector_flush");
    REFUSED(tt_tally_score(tally, &two, e), "tt_collector_flush");
    REFUSED(tt_tally_score_histories(tally, &two, e), "tt_collector_flush");
    REFUSED(tt_tally_run(tally, walk, 0, 1, e), "tt_collector_flush");
    REFUSED(tt_tally_plan(tally, 2, 2, 0, e), "tt_collector_flush");
    REFUSED(tt_tally_advance(tally, 1, e), "tt_collector_flush");
    REFUSED(tt_tally_reset(tally, e), "tt_collector_flush");
    REFUSED(tt_tally_read(tally, NULL, 0, 0, &sum, NULL, e), "tt_collector_flush");
    REFUSED(tt_tally_summarize(tally, &(tt_summary){0}, e), "tt_collector_flush");
    REFUSED(tt_tally_counts(tally, &(tt_counts){0}, e), "tt_collector_flush");
    tt_collector_destroy(collector);

    REFUSED(tt_tally_take_batch(NULL, &arrays, e), "`tally`");
    REFUSED(tt_tally_take_batch(tally, NULL, e), "`arrays`");
    REFUSED(tt_tally_take_batch(tally, &(tt_batch_arrays){0}, e), "size");
    REFUSED(tt_tally_take_batch(tally, &(tt_batch_arrays){.size = sizeof arrays}, e), "columns");
    for (int n = 0; n < 2; n++) {
        EXPECT_OK(tt_tally_take_batch(tally, &arrays, &error));
        assert_true(sum == 1 + 2 + 6);
    }
}

static void plans(void **state)
{
    (void)state;
    static const int64_t rows[][5] = {/* histories, batches, argument; batch of it, start of it */
                                      {0, 1, 0, -1, 0},   {0, 0, 0, -1, -1},  {1, 0, 0, -1, -1},
                                      {-4, 2, 1, -1, -1}, {4, -2, 1, -1, -1}, {4, 2, -1, -1, -1},
                                      {1, 1, 0, 0, 0},    {7, 3, 3, 1, 7}};
    for (size_t n = 0; n < sizeof rows / sizeof *rows; n++) {
        assert_int_equal(tt_batch_of(rows[n][0], rows[n][1], rows[n][2]), rows[n][3]);
        assert_int_equal(tt_batch_start(rows[n][0], rows[n][1], rows[n][2]), rows[n][4]);
    }
    REFUSED(tt_tally_score_histories(tally, &two, e), "tt_tally_plan first");
    REFUSED(tt_tally_advance(tally, 0, e), "tt_tally_plan first");
    REFUSED(tt_tally_plan(NULL, 2, 2, 0, e), "`tally`");
    REFUSED(tt_tally_plan(tally, 0, 0, 0, e), "histories");
    REFUSED(tt_tally_plan(tally, 2, 0, 0, e), "batches");
    REFUSED(tt_tally_plan(tally, 2, 3, 0, e), "batches");
    REFUSED(tt_tally_plan(tally, 2, 2, -1, e), "does not start");
    REFUSED(tt_tally_plan(tally, 4, 2, 1, e), "does not start");

    EXPECT_OK(tt_tally_plan(tally, 2, 2, 0, &error));
    REFUSED(tt_tally_score_histories(NULL, &two, e), "`tally`");
    REFUSED(tt_tally_score_histories(tally, NULL, e), "`segments`");
    REFUSED(tt_tally_advance(NULL, 0, e), "`tally`");
    REFUSED(tt_tally_advance(tally, -1, e), "outside the plan");
    REFUSED(tt_tally_advance(tally, 3, e), "outside the plan");
    REFUSED(tt_tally_end_batch(tally, 1, e), "planned");
    REFUSED(tt_tally_run(tally, walk, 0, 3, e), "only 2");
    EXPECT_OK(tt_tally_score_histories(tally, &none, &error));
    EXPECT_OK(tt_tally_score_histories(tally, &two, &error));
    REFUSED(tt_tally_plan(tally, 2, 2, 0, e), "batch 1 of the earlier plan is still open");
    assert_int_equal(summary_of(tally).counts.segments, 2); /* the plan was holding the last */
    REFUSED(tt_tally_plan(tally, 2, 2, 0, e), "still open");
    EXPECT_OK(tt_tally_plan(tally, 2, 2, 1, &error));
    EXPECT_OK(tt_tally_advance(tally, 0, &error));
    EXPECT_OK(tt_tally_advance(tally, 2, &error));
    EXPECT_OK(tt_tally_advance(tally, 2, &error));
    EXPECT_OK(tt_tally_discard_batch(tally, &error));
    REFUSED(tt_tally_score_histories(tally, &two, e), "has ended");
    REFUSED(tt_tally_run(tally, walk, 0, 1, e), "only 0");
    expect_result(tally, 4, 2);
}

static void reading(void **state)
{
    (void)state;
    double value = 0;
    int64_t bin = 0;
    int64_t count = 0;
    tt_counts counts;
    tt_summary summary;
    REFUSED(tt_tally_read(NULL, NULL, 0, 0, &value, NULL, e), "`tally`");
    REFUSED(tt_tally_read(tally, NULL, 0, 0, NULL, &value, e), "`mean`");
    REFUSED(tt_tally_read(tally, NULL, -1, 0, &value, NULL, e), "no group");
    REFUSED(tt_tally_read(tally, &(tt_box){.count = {-1}}, 0, 0, &value, NULL, e), "leaves");
    EXPECT_OK(tt_tally_read(tally, &(tt_box){0}, 0, 0, NULL, NULL, &error));
    REFUSED(tt_tally_scored_bins(NULL, 0, 1, &bin, &count, e), "`tally`");
    REFUSED(tt_tally_scored_bins(tally, 0, 1, NULL, &count, e), "`bins`");
    REFUSED(tt_tally_scored_bins(tally, 0, 1, &bin, NULL, e), "`count`");
    REFUSED(tt_tally_scored_bins(tally, -1, 1, &bin, &count, e), "negative");
    EXPECT_OK(tt_tally_scored_bins(tally, 0, 0, NULL, &count, &error));
    EXPECT_OK(tt_tally_scored_bins(tally, INT64_MAX, 1, &bin, &count, &error));
    REFUSED(tt_tally_read_bins(NULL, 1, &bin, &value, NULL, e), "`tally`");
    REFUSED(tt_tally_read_bins(tally, 1, NULL, &value, NULL, e), "`bins`");
    REFUSED(tt_tally_read_bins(tally, 1, &bin, NULL, NULL, e), "`mean`");
    REFUSED(tt_tally_read_bins(tally, -1, &bin, &value, NULL, e), "negative");
    REFUSED(tt_tally_read_bins(tally, 1, &(int64_t){1}, &value, NULL, e), "no bin 1");
    EXPECT_OK(tt_tally_read_bins(tally, 0, NULL, NULL, NULL, &error));
    REFUSED(tt_tally_counts(NULL, &counts, e), "`tally`");
    REFUSED(tt_tally_counts(tally, NULL, e), "`counts`");
    REFUSED(tt_tally_summarize(NULL, &summary, e), "`tally`");
    REFUSED(tt_tally_summarize(tally, NULL, e), "`summary`");
    assert_int_equal(tt_tally_phases(NULL, NULL) + tt_tally_phases(tally, NULL), 0);
    tt_agreement_add(NULL, 0, 0, 0, 0, 0);

    score_buffer(tally, &buffer); /* and no batch has ended */
    expect_result(tally, 0, 0);
    assert_true(summary_of(tally).mean_square_error == 0);
}

static void diagnosing(void **state)
{
    (void)state;
    tt_diagnosis diagnosis;
    tt_verdict verdict = {.size = sizeof verdict};
    const int64_t bin = 0;
    REFUSED(tt_tally_number_histories(NULL, 0, 0, e), "`tally`");
    REFUSED(tt_tally_read_diagnosis(NULL, NULL, 0, 0, &diagnosis, e), "`tally`");
    REFUSED(tt_tally_diagnose_bins(NULL, 1, &bin, &diagnosis, e), "`tally`");
    REFUSED(tt_tally_verdict(NULL, 0, &verdict, e), "`tally`");
    REFUSED(tt_tally_number_histories(tally, 0, 0, e), "no diagnosis");
    REFUSED(tt_tally_verdict(tally, 0, &verdict, e), "no diagnosis");

    const tt_tally_details details = {.size = sizeof details, .diagnose = true};
    tt_tally *empty = NULL;
    EXPECT_OK(tt_tally_create_with(tt_tally_describe(tally), &details, &empty, &error));
    REFUSED(tt_tally_number_histories(empty, -1, 0, e), "2^53");
    REFUSED(tt_tally_number_histories(empty, 0, INT64_MAX, e), "2^53");
    REFUSED(tt_tally_read_diagnosis(empty, NULL, 0, 0, NULL, e), "`diagnoses`");
    REFUSED(tt_tally_read_diagnosis(empty, NULL, 1, 0, &diagnosis, e), "no group");
    REFUSED(tt_tally_diagnose_bins(empty, 1, &bin, NULL, e), "`diagnoses`");
    REFUSED(tt_tally_diagnose_bins(empty, 1, &(int64_t){1}, &diagnosis, e), "no bin");
    REFUSED(tt_tally_verdict(empty, 0, NULL, e), "`verdict`");
    REFUSED(tt_tally_verdict(empty, 0, &(tt_verdict){0}, e), "size");
    REFUSED(tt_tally_verdict(empty, -1, &verdict, e), "column");
    EXPECT_OK(tt_tally_diagnose_bins(empty, 1, &bin, &diagnosis, &error));
    assert_int_equal(diagnosis.top_history, -1);
    EXPECT_OK(tt_tally_verdict(empty, 0, &verdict, &error));
    assert_int_equal(verdict.scored_bins + verdict.suspect_count, 0);
    tt_tally_destroy(empty);
}

static void watching_energies(void **state)
{
    (void)state;
    tt_tally *grouped = make_tally(&(tt_tally_options){
        .mesh = mesh, .groups = 2, .energy_edges = (const double[]){0, 2, 2e7}});
    tt_energy_watch *watch = NULL;
    tt_energy_watch *other = NULL;
    const double energy = 2;
    REFUSED(tt_energy_watch_create(NULL, &watch, e), "`tally`");
    REFUSED(tt_energy_watch_create(grouped, NULL, e), "`watch`");
    EXPECT_OK(tt_energy_watch_create(grouped, &watch, &error));
    EXPECT_OK(tt_energy_watch_create(grouped, &other, &error));
    REFUSED(tt_energy_watch_add(NULL, &two, e), "`watch`");
    REFUSED(tt_energy_watch_add(watch, NULL, e), "`segments`");
    REFUSED(tt_energy_watch_add(watch, &negative, e), "negative");
    REFUSED(tt_energy_watch_add(watch, &(tt_segments){.memory = TT_DEVICE}, e), "host");
    tt_segments on_edge = {.count = 1, .energy = &energy};
    REFUSED(tt_energy_watch_add(watch, &on_edge, e), "length");
    EXPECT_OK(tt_energy_watch_add(watch, &none, &error));
    const tt_counts counts = {.segments = 1};
    assert_true(isnan(tt_energy_watch_edge(NULL)) && isnan(tt_energy_watch_edge(watch)));
    assert_false(tt_energy_watch_warning(NULL, &counts, "", NULL, 0));
    assert_false(tt_energy_watch_warning(watch, NULL, "", NULL, 0));
    assert_false(tt_energy_watch_warning(watch, &counts, "", NULL, 0));

    double seen[TT_ENERGY_WATCH_VALUES];
    on_edge.length = two.length;
    EXPECT_OK(tt_energy_watch_add(other, &on_edge, &error));
    tt_energy_watch_export(other, seen);
    tt_energy_watch_export(NULL, seen);
    tt_energy_watch_export(other, NULL);
    tt_energy_watch_import(NULL, seen);
    tt_energy_watch_import(watch, NULL);
    tt_energy_watch_import(watch, seen);
    char text[256];
    assert_true(tt_energy_watch_edge(watch) == 2);
    assert_false(tt_energy_watch_warning(watch, &counts, NULL, text, sizeof text));
    assert_true(tt_energy_watch_warning(watch, &counts, "", NULL, sizeof text));
    assert_true(tt_energy_watch_warning(watch, &counts, "", text, sizeof text));
    expect_text(text, "tracks  2 to 2 eV");
    tt_energy_watch_destroy(watch);
    tt_energy_watch_destroy(other);
    tt_tally_destroy(grouped);
}

static void saved_state(void **state)
{
    (void)state;
    const tt_part ended = TT_ENDED_BATCHES;
    const tt_counts one = {.histories = 1, .batches = 1};
    int64_t bin = 0;
    int64_t words[2] = {0};
    int64_t count = 0;
    unsigned extras = 0;
    assert_int_equal(tt_tally_state_words(NULL, ended) + tt_tally_state_words(tally, 7), 0);
    assert_int_equal(tt_tally_state_width(tally, ended, TT_EXTRA_LOSSES), 0);
    REFUSED(tt_tally_extras(NULL, ended, &extras, e), "`tally`");
    REFUSED(tt_tally_extras(tally, ended, NULL, e), "`extras`");
    REFUSED(tt_tally_export(NULL, ended, 0, 1, &bin, words, &count, e), "`tally`");
    REFUSED(tt_tally_export(tally, 7, 0, 1, &bin, words, &count, e), "part 7");
    REFUSED(tt_tally_export(tally, ended, 0, 1, &bin, NULL, &count, e), "`words`");
    REFUSED(tt_tally_export(tally, ended, 0, -1, &bin, words, &count, e), "negative");
    REFUSED(tt_tally_export_state(NULL, ended, 0, 0, 1, &bin, words, &count, e), "`tally`");
    REFUSED(tt_tally_export_state(tally, ended, 1, 0, 1, &bin, words, &count, e), "extras");
    REFUSED(tt_tally_export_state(tally, ended, 0, 0, 1, &bin, words, NULL, e), "`count`");
    REFUSED(tt_tally_import(NULL, ended, 1, &bin, words, e), "`tally`");
    REFUSED(tt_tally_import(tally, ended, 1, NULL, words, e), "`bins`");
    REFUSED(tt_tally_import(tally, ended, 1, &bin, NULL, e), "`words`");
    REFUSED(tt_tally_import(tally, ended, -1, &bin, words, e), "negative");
    REFUSED(tt_tally_import_state(NULL, ended, 0, &one, 1, &bin, words, e), "`tally`");
    REFUSED(tt_tally_import_state(tally, ended, 0, NULL, 1, &bin, words, e), "`counts`");
    REFUSED(tt_tally_import_state(tally, ended, 0, &(tt_counts){0}, 1, &bin, words, e), "counted");
    for (tt_part part = ended; part <= TT_OPEN_BATCH; part++) {
        EXPECT_OK(tt_tally_export(tally, part, 0, 0, NULL, NULL, &count, &error));
        EXPECT_OK(tt_tally_import(tally, part, 0, NULL, NULL, &error));
        EXPECT_OK(tt_tally_import_state(tally, part, 0, &(tt_counts){0}, 0, NULL, NULL, &error));
    }
    tt_tally_add_counts(NULL, &one);
    tt_tally_add_counts(tally, NULL);
    tt_tally_add_counts(tally, &(tt_counts){0});
    score_planned(tally, &buffer, 2, 2, 1);
    expect_result(tally, 4, 2);
}

static void provenances(void **state)
{
    (void)state;
    tt_provenance *made = NULL;
    REFUSED(tt_provenance_of_walk(NULL, 0, 1, &made, e), "`walk`");
    REFUSED(tt_provenance_of_walk(walk, 0, 1, NULL, e), "`provenance`");
    REFUSED(tt_provenance_of_walk(walk, 0, -1, &made, e), "negative");
    EXPECT_OK(tt_provenance_of_walk(walk, 0, 0, &made, &error));
    REFUSED(tt_provenance_add_segments(made, &two, e), "seed");
    tt_provenance_destroy(made);
    REFUSED(tt_provenance_of_files(1, NULL, &made, e), "NULL");
    REFUSED(tt_provenance_of_files(1, no_path, &made, e), "NULL");
    REFUSED(tt_provenance_of_files(-1, no_path, &made, e), "negative");
    REFUSED(tt_provenance_of_files(0, NULL, NULL, e), "`provenance`");
    EXPECT_OK(tt_provenance_of_files(0, NULL, &made, &error));
    REFUSED(tt_provenance_add_segments(NULL, &two, e), "`provenance`");
    REFUSED(tt_provenance_add_segments(made, NULL, e), "`segments`");
    REFUSED(tt_provenance_add_segments(made, &negative, e), "host segments");
    REFUSED(tt_provenance_add_segments(made, &no_arrays, e), "host segments");
    REFUSED(tt_provenance_add_particle(NULL, "", e), "`provenance`");
    REFUSED(tt_provenance_add_particle(made, NULL, e), "`particle`");
    EXPECT_OK(tt_provenance_add_segments(made, &none, &error));
    EXPECT_OK(tt_provenance_add_particle(made, "", &error));

    const size_t size = tt_provenance_export(NULL, NULL, 0);
    char *bytes = test_malloc(size);
    memset(bytes, 1, size);
    assert_int_equal(tt_provenance_export(made, bytes, size - 1), size);
    REFUSED(tt_provenance_import(made, bytes, size, e), "not from");
    REFUSED(tt_provenance_import(made, bytes, 0, e), "not from");
    REFUSED(tt_provenance_import(made, NULL, size, e), "`bytes`");
    tt_provenance_export(made, bytes, size);
    REFUSED(tt_provenance_import(NULL, bytes, size, e), "`provenance`");
    EXPECT_OK(tt_provenance_import(made, bytes, size, &error));
    test_free(bytes);
    tt_provenance_destroy(made);
}

static void writing_results(void **state)
{
    (void)state;
    const tt_tally_options *options = tt_tally_describe(tally);
    const char *path = "r.csv";
    REFUSED(tt_results_check(NULL, 1, &path, NULL, e), "mesh");
    REFUSED(tt_results_check(&(tt_tally_options){0}, 1, &path, NULL, e), "mesh");
    REFUSED(tt_results_check_with(options, &(tt_tally_details){0}, 1, &path, NULL, e), "size");
    REFUSED(tt_results_check(options, 1, no_path, NULL, e), "NULL");
    assert_false(tt_results_warning(NULL, "r.vts", NULL, 0));
    assert_false(tt_results_warning(options, NULL, NULL, 0));
    assert_false(tt_results_warning(options, "", NULL, 0));
    REFUSED(tt_results_write(NULL, 1, &path, NULL, e), "`tally`");
    REFUSED(tt_results_write(tally, 1, NULL, NULL, e), "NULL");
    REFUSED(tt_results_write(tally, -1, &path, NULL, e), "negative");
    REFUSED(tt_results_write(tally, 1, &(const char *){""}, NULL, e), "extension");
    EXPECT_OK(tt_results_write(tally, 0, NULL, NULL, &error));

    tt_series *series = NULL;
    REFUSED(tt_series_create(NULL, "s.pvd", &series, e), "`tally`");
    REFUSED(tt_series_create(tally, NULL, &series, e), "`path`");
    REFUSED(tt_series_create(tally, "", &series, e), ".pvd");
    REFUSED(tt_series_create(tally, "s.pvd", NULL, e), "`series`");
    REFUSED(tt_series_add(NULL, e), "`series`");
    EXPECT_OK(tt_series_create(tally, "s.pvd", &series, &error));
    EXPECT_OK(tt_series_add(series, &error));
    EXPECT_OK(tt_series_add(series, &error));
    tt_series_destroy(series);
    assert_string_equal(run_shell("grep -c s_0.vtr s.pvd")->out, "1\n");

    REFUSED(tt_file_write(NULL, "", 0, e), "`path`");
    REFUSED(tt_file_write("", "", 0, e), "");
    REFUSED(tt_file_write("f", NULL, 1, e), "`bytes`");
    EXPECT_OK(tt_file_write("f", NULL, 0, &error));
    expect_status(0, "test -f f && ! test -s f");
}

static void reading_results(void **state)
{
    (void)state;
    const char *paths[] = {"empty.h5", "empty.csv", "r.h5"};
    EXPECT_OK(tt_results_write(tally, 2, paths, NULL, &error));
    expect_status(1, "grep -i nan empty.csv");
    score_planned(tally, &buffer, 2, 2, 1);
    EXPECT_OK(tt_results_write(tally, 1, &paths[2], NULL, &error));

    tt_result *result = NULL;
    REFUSED(tt_result_open(NULL, &result, e), "`path`");
    REFUSED(tt_result_open("", &result, e), "No such file");
    REFUSED(tt_result_open("r.h5", NULL, e), "`result`");
    assert_null(tt_result_describe(NULL));
    assert_null(tt_result_describe_details(NULL));
    EXPECT_OK(tt_result_open("empty.h5", &result, &error));
    REFUSED(tt_result_add_to(NULL, tally, e), "`result`");
    REFUSED(tt_result_add_to(result, NULL, e), "`tally`");
    EXPECT_OK(tt_result_add_to(result, tally, &error));
    tt_result_close(result);
    expect_result(tally, 4, 2);

    tt_tally *merged = NULL;
    tt_provenance *provenance = NULL;
    REFUSED(tt_results_merge(0, NULL, &merged, &provenance, e), "no results");
    REFUSED(tt_results_merge(1, no_path, &merged, &provenance, e), "NULL");
    REFUSED(tt_results_merge(1, paths, NULL, &provenance, e), "`tally`");
    REFUSED(tt_results_merge(1, paths, &merged, NULL, e), "`provenance`");
    paths[1] = "r.h5";
    EXPECT_OK(tt_results_merge(2, paths, &merged, &provenance, &error));
    expect_result(merged, 4, 2);
    tt_tally_destroy(merged);
    tt_provenance_destroy(provenance);

    static tt_comparison comparison;
    REFUSED(tt_results_compare(NULL, "r.h5", 0, &comparison, e), "`path`");
    REFUSED(tt_results_compare("r.h5", NULL, 0, &comparison, e), "`reference_path`");
    REFUSED(tt_results_compare("r.h5", "r.h5", 0, NULL, e), "`comparison`");
    REFUSED(tt_results_compare("r.h5", "r.h5", -1, &comparison, e), "tolerance");
    REFUSED(tt_results_compare_with("r.h5", "r.h5", 0, &comparison, &(tt_comparison_details){0}, e),
            "size");
    EXPECT_OK(tt_results_compare("empty.h5", "r.h5", 0, &comparison, &error));
    assert_int_equal(comparison.quantities[0].agreement.disagreeing, 1);

    tt_slice slice;
    const tt_slice_options first = {0};
    REFUSED(tt_slice_read(NULL, &first, &slice, e), "`path`");
    REFUSED(tt_slice_read("r.h5", NULL, &slice, e), "`options`");
    REFUSED(tt_slice_read("r.h5", &first, NULL, e), "`slice`");
    REFUSED(tt_slice_read("r.h5", &(tt_slice_options){.axis = ""}, &slice, e), "axis");
    REFUSED(tt_slice_read("empty.h5", &first, &slice, e), "scored");

    tt_view view;
    const tt_view_options map = {.size = sizeof map};
    const tt_view_options line = {.size = sizeof line, .kind = TT_VIEW_LINE, .index = -1};
    const tt_view_options unknown = {.size = sizeof unknown, .kind = (tt_view_kind)4};
    REFUSED(tt_view_read(NULL, &map, &view, e), "`path`");
    REFUSED(tt_view_read("r.h5", NULL, &view, e), "`options`");
    REFUSED(tt_view_read("r.h5", &map, NULL, e), "`view`");
    REFUSED(tt_view_read("r.h5", &(tt_view_options){0}, &view, e), "size");
    REFUSED(tt_view_read("r.h5", &line, &view, e), "axis");
    REFUSED(tt_view_read("r.h5", &unknown, &view, e), "kind");
    REFUSED(tt_view_read("empty.h5", &map, &view, e), "scored");
}

static void writing_tracks(void **state)
{
    (void)state;
    tt_track_writer *writer = NULL;
    REFUSED(tt_track_writer_create(NULL, 0, 0, 2, &writer, e), "`path`");
    REFUSED(tt_track_writer_create("", 0, 0, 2, &writer, e), ".csv or .h5");
    REFUSED(tt_track_writer_create("t.csv", 0, 0, 0, &writer, e), "at least one");
    REFUSED(tt_track_writer_create("t.csv", 0, 0, 2, NULL, e), "`writer`");
    REFUSED(tt_track_writer_append(NULL, &two, e), "`writer`");
    REFUSED(tt_track_writer_finish(NULL, e), "`writer`");
    for (int n = 0; n < 2; n++) {
        const char *path = n ? "t.h5" : "t.csv";
        const tt_segments only_histories = {.count = 2, .history = two.history};
        EXPECT_OK(tt_track_writer_create(path, 0, 0, 2, &writer, &error));
        REFUSED(tt_track_writer_append(writer, NULL, e), "`segments`");
        REFUSED(tt_track_writer_append(writer, &negative, e), "negative");
        REFUSED(tt_track_writer_append(writer, &only_histories, e), "every array");
        EXPECT_OK(tt_track_writer_append(writer, &none, &error));
        EXPECT_OK(tt_track_writer_append(writer, &two, &error));
        EXPECT_OK(tt_track_writer_finish(writer, &error));
        REFUSED(tt_track_writer_append(writer, &two, e), "finished");
        REFUSED(tt_track_writer_finish(writer, e), "finished");
        tt_track_writer_destroy(writer);
        expect_text(expect_status(0, "tracktally tally %s --cube 1,4 -o r.csv", path)->err,
                    " 2, with 2 crossings");
    }
}

static void reading_tracks(void **state)
{
    (void)state;
    write_text_file("t.csv", "x,y,z,u,v,w,length\n0,0,0,1,0,0,1\n");
    const tt_track_options options = {.paths = &(const char *){"t.csv"}, .path_count = 1};
    tt_track_reader *reader = NULL;
    tt_segments chunk;
    char text[32];
    REFUSED(tt_track_reader_create(NULL, &reader, e), "no track file");
    REFUSED(tt_track_reader_create(&(tt_track_options){0}, &reader, e), "no track file");
    REFUSED(
        tt_track_reader_create(&(tt_track_options){.paths = no_path, .path_count = 1}, &reader, e),
        "NULL");
    REFUSED(tt_track_reader_create(&options, NULL, e), "NULL");
    REFUSED(tt_track_reader_create_with(&options, &(tt_track_details){0}, &reader, e), "size");
    assert_int_equal(tt_track_reader_info(NULL).histories, 0);
    assert_string_equal(tt_track_reader_particle(NULL), "");
    assert_int_equal(tt_track_reader_states_energy_unit(NULL), 0);
    REFUSED(tt_track_reader_select(NULL, 0, 1, e), "reader");
    REFUSED(tt_track_reader_next(NULL, &chunk, e), "NULL");
    tt_track_reader_locate(NULL, 0, NULL, 0);
    assert_string_equal(tt_track_reader_particle_of(NULL, 0), "");
    assert_int_equal(tt_track_reader_ties_histories(NULL), 0);
    REFUSED(tt_track_reader_identify(NULL, 0, &(tt_history_identity){0}, e), "`reader`");
    REFUSED(tt_track_reader_number_histories(NULL, &chunk, tally, e), "`reader`");
    REFUSED(tt_track_reader_next_extended(NULL, NULL, e), "NULL");
    REFUSED(tt_track_writer_append_extended(NULL, NULL, e), "`writer`");
    REFUSED(tt_particle_parse(NULL, &(int32_t){0}, e), "`text`");
    REFUSED(tt_particle_parse("quark", &(int32_t){0}, e), "expected all, neutron");
    assert_string_equal(tt_particle_name(12345, NULL), "unknown");

    EXPECT_OK(tt_track_reader_create(&options, &reader, &error));
    tt_track_reader_locate(reader, 0, text, sizeof text);
    assert_string_equal(text, "t.csv");
    REFUSED(tt_track_reader_select(reader, 1, 0, e), "rise");
    REFUSED(tt_track_reader_next(reader, NULL, e), "NULL");
    REFUSED(tt_track_reader_next_extended(reader, &(tt_extended_segments){0}, e), "size");
    REFUSED(tt_track_reader_identify(reader, 0, NULL, e), "`identity`");
    REFUSED(tt_track_reader_number_histories(reader, NULL, tally, e), "`segments`");
    REFUSED(tt_track_reader_number_histories(reader, &chunk, NULL, e), "`tally`");
    assert_string_equal(tt_track_reader_particle_of(reader, 1), "");
    for (int n = 0; n < 3; n++) {
        EXPECT_OK(tt_track_reader_next(reader, &chunk, &error));
        assert_int_equal(chunk.count, n == 0);
        tt_track_reader_locate(reader, 9, text, sizeof text);
        assert_string_equal(text, "t.csv");
    }
    REFUSED(tt_track_reader_select(reader, 0, 1, e), "before the first chunk");
    tt_track_reader_destroy(reader);

    const int64_t numbers[] = {0, -1};
    REFUSED(tt_tracks_extract(NULL, NULL, 1, numbers, "c.csv", NULL, e), "no track file");
    REFUSED(tt_tracks_extract(&options, NULL, 1, NULL, "c.csv", NULL, e), "`numbers`");
    REFUSED(tt_tracks_extract(&options, NULL, 1, numbers, NULL, NULL, e), "`path`");
    REFUSED(tt_tracks_extract(&options, NULL, 0, numbers, "c.csv", NULL, e), "one history");
    REFUSED(tt_tracks_extract(&options, NULL, 2, numbers, "c.csv", NULL, e), "2^53");
    REFUSED(tt_tracks_extract(&options, NULL, 1, numbers, "t.csv", NULL, e), "is an input");
    REFUSED(tt_tracks_convert(NULL, NULL, "c.h5", NULL, e), "no track file");
    REFUSED(tt_tracks_convert(&options, NULL, NULL, NULL, e), "`path`");
    REFUSED(tt_tracks_convert(&options, &(tt_track_details){0}, "c.h5", NULL, e), "size");

    static tt_response_list list;
    REFUSED(tt_response_list_read(NULL, "t.csv", e), "`list`");
    REFUSED(tt_response_list_read(&list, NULL, e), "`path`");
    REFUSED(tt_response_list_read_for(&list, "t.csv", "all", NULL, NULL, NULL, 0, e),
            "`particles`");
    REFUSED(tt_response_list_read_and_warn(NULL, "t.csv", NULL, 0, e), "`list`");
    REFUSED(tt_response_list_read_and_warn(&list, NULL, NULL, 9, e), "`path`");
    REFUSED(tt_response_list_read(&list, "", e), "No such file");
    tt_audit audit;
    REFUSED(tt_audit_run(NULL, &audit, e), "options");
    REFUSED(tt_audit_run(&(tt_audit_options){0}, &audit, e), "statepoint");
    REFUSED(tt_audit_run(&(tt_audit_options){.statepoint_path = ""}, NULL, e), "findings");
    assert_string_equal(tt_audit_worst_filters(NULL, 0), "");
    assert_string_equal(tt_audit_worst_filters(&audit, 0), "");
    assert_string_equal(tt_audit_worst_filters(&audit, -1), "");
}

static void no_public_call_is_left_out(void **state)
{
    (void)state;
    const char *script =
        "cd \"$TT_ROOT\" && calls=$(cat include/*.h include/*/*.h | "
        "sed -n 's/^TT_API [^(]*\\(tt_[a-z0-9_]*(\\).*/\\1/p') && test -n \"$calls\" && "
        "for call in $calls; do grep -qF $call " __FILE__ " || echo $call; done";
    assert_string_equal(expect_status(0, "%s", script)->out, "");
}

#define TABLE(test) cmocka_unit_test_setup_teardown(test, make_objects, free_objects)

int main(void)
{
    const struct CMUnitTest tests[] = {TABLE(freeing_nothing),
                                       TABLE(buffers_and_meshes),
                                       TABLE(slots_and_queued_calls),
                                       TABLE(walks_and_kernels),
                                       TABLE(making_and_scoring),
                                       TABLE(collecting),
                                       TABLE(plans),
                                       TABLE(reading),
                                       TABLE(diagnosing),
                                       TABLE(watching_energies),
                                       TABLE(saved_state),
                                       TABLE(provenances),
                                       TABLE(writing_results),
                                       TABLE(reading_results),
                                       TABLE(writing_tracks),
                                       TABLE(reading_tracks),
                                       TABLE(no_public_call_is_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
