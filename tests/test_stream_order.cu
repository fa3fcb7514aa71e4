/* A GPU transport code's calls: they do not wait, and what its kernels append is all accounted for.
 */
#include "core/arrays.h"
#include "tests/support/gate.cuh"
#include "tests/support/random.h"
#include "tracktally/append.cuh"

TT_BEGIN_C
#include "tests/support/tallies.h"
#include "tests/support/times.h"
TT_END_C

#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <vector>

namespace
{

constexpr int SLOTS = 20000, THREADS = 128, BAD = 777;
constexpr double EDGES[] = {1, 1e3, 1e6, 1e7};

/* Thread n appends segment n % count. */
__global__ void append(tt_appender to, tt_arrays from, int threads, int bad)
{
    const int n = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (n < threads) {
        const int64_t at = n % from.count;
        tt_device_step step = {};
        step.x = from.x[at], step.y = from.y[at], step.z = from.z[at];
        step.u = from.u[at], step.v = from.v[at], step.w = from.w[at];
        step.length = n == bad ? -1 : from.length[at];
        step.weight = from.weight[at], step.energy = from.energy[at];
        step.time = from.time[at], step.time_end = from.time_end[at];
        step.material = from.material[at], step.particle = from.particle[at];
        tt_append(to, step, n);
    }
}

struct transport {
    cudaStream_t stream = nullptr;
    tt_buffer drawn = random_segments(1, SLOTS, 4, 3);
    tt_array_buffer host = with_random_times(&drawn, 2), device = copy_arrays(&host, TT_DEVICE);
    tt_mesh *mesh = nullptr;
    tt_tally *tally = nullptr;
    int64_t voxels = 0;
    double *results = nullptr;
    int32_t *half = nullptr;

    explicit transport(tt_tally_options options, tt_mesh_kind kind = TT_CARTESIAN, int side = 11,
                       const tt_tally_details &details = {})
    {
        EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        const tt_axis across = {side, -5, 5, nullptr}, out = {side, 0, 5, nullptr};
        const tt_axis round = {side, 0, 2 * M_PI, nullptr};
        const bool curved = kind != TT_CARTESIAN;
        const tt_mesh_options axes = {
            kind, {curved ? out : across, curved ? round : across, across}, {}};
        EXPECT_OK(kind == TT_TETRAHEDRAL ? tt_mesh_create_shaken_cube(
                                               side, 10.0 / side, TT_MAX_SHAKE, 1, &mesh, &error)
                                         : tt_mesh_create(&axes, &mesh, &error));
        voxels = voxel_count(mesh);
        options.mesh = mesh;
        options.stream = stream;
        tally = make_detailed_tally(&options, details);
        EXPECT_CUDA(cudaMalloc(&results, 2 * voxels * sizeof *results));
        EXPECT_CUDA(cudaMalloc(&half, sizeof *half));
        const int32_t count = SLOTS / 2;
        EXPECT_CUDA(cudaMemcpy(half, &count, sizeof count, cudaMemcpyDefault));
        EXPECT_CUDA(cudaDeviceSynchronize());
    }

    transport(const transport &) = delete;
    transport &operator=(const transport &) = delete;

    ~transport()
    {
        tt_tally_destroy(tally);
        tt_mesh_destroy(mesh);
        tt_buffer_free(&drawn);
        tt_array_buffer_free(&host);
        tt_array_buffer_free(&device);
        cudaFree(results);
        cudaFree(half);
        cudaStreamDestroy(stream);
    }

    tt_appender appender(int64_t room) const
    {
        tt_appender made = {};
        made.size = sizeof made;
        EXPECT_OK(tt_tally_appender(tally, room, &made, &error));
        return made;
    }

    void launch(const tt_appender &to, int threads, int bad = -1) const
    {
        append<<<threads / THREADS + 1, THREADS, 0, stream>>>(to, tt_arrays_in(&device), threads,
                                                              bad);
    }

    tt_slots first_half() const
    {
        const tt_extended_segments all = extended_in(&device);
        tt_slots slots = slots_over(&all);
        slots.count = {half, TT_INT32, 0};
        return slots;
    }

    void queue_batch(int steps) const
    {
        const tt_slots slots = first_half();
        for (int step = 0; step < steps; step++) {
            EXPECT_OK(tt_tally_score_slots(tally, &slots, &error));
            launch(appender(SLOTS), SLOTS);
        }
        EXPECT_OK(tt_tally_queue_end_batch(tally, SLOTS, &error));
        queue_read();
    }

    void queue_read() const
    {
        EXPECT_OK(
            tt_tally_queue_read(tally, nullptr, 0, 0, nullptr, results, results + voxels, &error));
    }

    std::vector<double> fetch() const
    {
        std::vector<double> copy(2 * voxels);
        EXPECT_CUDA(cudaStreamSynchronize(stream));
        EXPECT_CUDA(
            cudaMemcpy(copy.data(), results, copy.size() * sizeof(double), cudaMemcpyDefault));
        return copy;
    }

    /* The same batches, from the host to the reference kernel. */
    void expect_results(std::initializer_list<int> batches) const
    {
        tt_tally_options options = *tt_tally_describe(tally);
        options.kernel = "sequential";
        options.stream = nullptr;
        tt_tally *reference = make_detailed_tally(&options, *tt_tally_describe_details(tally));
        const tt_extended_segments all = extended_in(&host);
        const tt_extended_segments front = tt_extended_slice(&all, 0, SLOTS / 2);
        for (const int steps : batches) {
            for (int step = 0; step < steps; step++) {
                EXPECT_OK(tt_tally_score_extended(reference, &front, &error));
                EXPECT_OK(tt_tally_score_extended(reference, &all, &error));
            }
            EXPECT_OK(tt_tally_end_batch(reference, SLOTS, &error));
        }
        std::vector<double> expected(2 * voxels);
        EXPECT_OK(
            tt_tally_read(reference, nullptr, 0, 0, expected.data(), &expected[voxels], &error));
        const bin_values got = zero_bins(2 * voxels);
        memcpy(got.value, fetch().data(), got.count * sizeof(double));
        expect_bins("means and deviations", got, {2 * voxels, expected.data()},
                    options.exact ? 0 : 1e-9, 0);
        tt_counts counts[2];
        EXPECT_OK(tt_tally_counts(tally, &counts[0], &error));
        EXPECT_OK(tt_tally_counts(reference, &counts[1], &error));
        assert_int_equal(counts[0].segments, counts[1].segments);
        assert_int_equal(counts[0].crossings, counts[1].crossings);
        assert_int_equal(filter_counts_of(tally).segments_outside_time,
                         filter_counts_of(reference).segments_outside_time);
        if (options.exact) {
            assert_int_equal(digest_of(tally), digest_of(reference));
        }
        tt_tally_destroy(reference);
    }

    void expect_spoiled() const
    {
        EXPECT_OK(tt_tally_queue_end_batch(tally, 1, &error));
        for (int attempt = 0; attempt < 2; attempt++) {
            queue_read();
            assert_true(std::isnan(fetch()[0]));
            tt_error refusal;
            assert_int_equal(tt_tally_wait(tally, &refusal), TT_BAD_INPUT);
            assert_non_null(strstr(refusal.message, "were lost"));
        }
        EXPECT_OK(tt_tally_reset(tally, &error));
        queue_batch(1);
        expect_results({1});
    }
};

tt_tally_options options_with(bool exact, bool groups)
{
    tt_tally_options options = {};
    options.exact = exact;
    options.groups = groups ? 3 : 0;
    options.energy_edges = groups ? EDGES : nullptr;
    return options;
}

/* The longest batch overfills the inbox, and is longer than the one that set the tally up. */
void expect_no_wait(const transport &code)
{
    code.queue_batch(1);
    EXPECT_CUDA(cudaStreamSynchronize(code.stream));
    gate closed(code.stream);
    for (const int steps : {2, 35, 0, 1}) {
        code.queue_batch(steps);
    }
    const cudaError_t progress = cudaStreamQuery(code.stream);
    closed.opened.set_value();
    code.expect_results({1, 2, 35, 0, 1});
    assert_int_equal(progress, cudaErrorNotReady);
    assert_true(tt_tally_paths(code.tally) & TT_DEVICE_COUNT);
}

void a_dense_tally_does_not_wait(void ** /*state*/)
{
    need_gpu();
    expect_no_wait(transport(options_with(false, false)));
}

void an_exact_tally_does_not_wait(void ** /*state*/)
{
    need_gpu();
    expect_no_wait(transport(options_with(true, false)));
}

void a_grouped_tally_does_not_wait(void ** /*state*/)
{
    need_gpu();
    expect_no_wait(transport(options_with(false, true)));
}

void a_curved_tally_does_not_wait(void ** /*state*/)
{
    need_gpu();
    expect_no_wait(transport(options_with(false, false), TT_CYLINDRICAL));
}

void a_tetrahedral_tally_does_not_wait(void ** /*state*/)
{
    need_gpu();
    expect_no_wait(transport(options_with(false, false), TT_TETRAHEDRAL, 5));
}

/* The pieces of the longest batch overfill their buffer. */
void a_sifted_tally_does_not_wait(void ** /*state*/)
{
    need_gpu();
    constexpr double TIMES[] = {0,   0.3, 0.6, 0.9, 1.2, 1.5, 1.8, 2.1,
                                2.4, 2.7, 3,   3.3, 3.6, 3.9, 4.2, 4.5};
    constexpr double FACTORS[] = {2, 3, 5};
    constexpr int32_t MATERIALS[] = {2, 0, 1}, KINDS[] = {1, 2, 2};
    const int32_t *const particles = KINDS;
    const tt_response dose = {"dose", 3, EDGES, EDGES + 1, FACTORS, nullptr};
    tt_tally_options options = options_with(true, false);
    options.response_count = 1, options.responses = &dose;
    tt_tally_details details = {};
    details.time_bins = std::size(TIMES) - 1, details.time_edges = TIMES;
    details.material_bins = 3, details.materials = MATERIALS;
    details.response_particles = &particles;
    details.source_rate = 3;
    for (const tt_mesh_kind kind : {TT_CARTESIAN, TT_CYLINDRICAL, TT_TETRAHEDRAL}) {
        const transport code(options, kind, 5, details);
        expect_no_wait(code);
        assert_true(tt_tally_paths(code.tally) & TT_LEFTOVER_PIECES);
    }
}

/* Sums that are several times L2 have their segments sorted: listed or, with filters, moved. */
void a_sorted_inbox_holds_only_what_came(void ** /*state*/)
{
    need_gpu();
    enum filter { NONE, ENERGY, TIME };
    constexpr double TIMES[] = {0, 1, 3, 9};
    for (const filter by : {NONE, ENERGY, TIME}) {
        tt_tally_options options = options_with(false, by == ENERGY);
        options.storage = TT_STORAGE_DENSE;
        tt_tally_details details = {};
        details.time_bins = by == TIME ? 3 : 0, details.time_edges = TIMES;
        const transport code(options, TT_CARTESIAN, by == NONE ? 280 : 200, details);
        code.appender(1 << 22);
        code.queue_batch(3);
        code.queue_batch(1);
        code.expect_results({3, 1});
        assert_true(tt_tally_paths(code.tally) & TT_BUCKET_SORT);
    }
}

void tallies_that_wait_give_the_same(void ** /*state*/)
{
    need_gpu();
    for (const char *kernel : {"cuda-track", "cuda-track-naive", "cuda-voxel"}) {
        tt_tally_options options = options_with(true, true);
        options.kernel = kernel;
        options.storage = strcmp(kernel, "cuda-track") == 0 ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE;
        const transport code(options);
        code.queue_batch(2);
        code.queue_batch(1);
        code.expect_results({2, 1});
    }
}

/* A kernel that is named has its sums on the device before anything else is. */
void the_first_batch_may_be_empty(void ** /*state*/)
{
    need_gpu();
    tt_tally_options options = options_with(false, false);
    options.kernel = "cuda-track";
    const transport code(options);
    EXPECT_OK(tt_tally_queue_end_batch(code.tally, SLOTS, &error));
    EXPECT_OK(tt_tally_wait(code.tally, &error));
    code.queue_batch(1);
    code.expect_results({0, 1});
}

void results_go_on_after_a_read_on_the_host(void ** /*state*/)
{
    need_gpu();
    const transport code(options_with(true, false));
    code.queue_batch(2);
    summary_of(code.tally);
    code.queue_read();
    code.expect_results({2});
    code.launch(code.appender(SLOTS), SLOTS);
    EXPECT_OK(tt_tally_discard_batch(code.tally, &error));
    EXPECT_OK(tt_tally_reset(code.tally, &error));
    code.launch(code.appender(SLOTS), SLOTS);
    EXPECT_OK(tt_tally_reset(code.tally, &error));
    code.queue_batch(1);
    code.expect_results({1});
}

/* Nothing but the tally's own wait comes between the read and the copy of its results. */
void a_wait_covers_the_queued_read_of_any_box(void ** /*state*/)
{
    need_gpu();
    const tt_response dose = {"dose", 4, EDGES, nullptr, EDGES, nullptr};
    for (const tt_mesh_kind kind : {TT_CARTESIAN, TT_TETRAHEDRAL}) {
        tt_tally_options options = options_with(false, true);
        options.response_count = 1, options.responses = &dose;
        const transport code(options, kind, 7);
        const tt_slots slots = code.first_half();
        for (const int64_t histories : {3, 5}) {
            EXPECT_OK(tt_tally_score_slots(code.tally, &slots, &error));
            EXPECT_OK(tt_tally_end_batch(code.tally, histories, &error));
        }
        constexpr int64_t COUNT = 24;
        const tt_box box =
            kind == TT_CARTESIAN ? tt_box{{1, 2, 3}, {4, 3, 2}} : tt_box{{9, 0, 0}, {COUNT, 1, 1}};
        const int64_t interleaved[3] = {2, 2 * box.count[0], 2 * box.count[0] * box.count[1]};
        EXPECT_OK(tt_tally_queue_read(code.tally, &box, 2, 1, interleaved, code.results,
                                      code.results + 1, &error));
        EXPECT_OK(tt_tally_wait(code.tally, &error));
        EXPECT_CUDA(cudaStreamQuery(code.stream));
        double got[COUNT][2];
        double mean[COUNT];
        double deviation[COUNT];
        EXPECT_CUDA(cudaMemcpy(got, code.results, sizeof got, cudaMemcpyDefault));
        EXPECT_OK(tt_tally_read(code.tally, &box, 2, 1, mean, deviation, &error));
        assert_true(*std::max_element(deviation, deviation + COUNT) > 0);
        for (int n = 0; n < COUNT; n++) {
            assert_true(got[n][0] == mean[n] && got[n][1] == deviation[n]);
        }
    }
}

void a_bad_append_is_named_by_its_slot(void ** /*state*/)
{
    need_gpu();
    const transport code(options_with(false, false));
    code.launch(code.appender(SLOTS), SLOTS);
    code.launch(code.appender(SLOTS), SLOTS, BAD);
    EXPECT_OK(tt_tally_queue_end_batch(code.tally, 1, &error));
    tt_error refusal;
    assert_int_equal(tt_tally_wait(code.tally, &refusal), TT_BAD_INPUT);
    assert_int_equal(refusal.segment, BAD);
    assert_non_null(strstr(refusal.message, "call 2"));
    assert_int_equal(summary_of(code.tally).counts.segments, 2 * SLOTS - 1);
}

void an_overflow_is_never_silent(void ** /*state*/)
{
    need_gpu();
    const transport code(options_with(false, false));
    const tt_appender small = code.appender(10);
    code.launch(small, static_cast<int>(small.capacity) + 1);
    code.expect_spoiled();

    const tt_appender stale = code.appender(SLOTS);
    EXPECT_OK(tt_tally_wait(code.tally, &error));
    code.launch(stale, 1);
    code.expect_spoiled();

    tt_slots fewer = code.first_half();
    fewer.capacity = SLOTS / 2 - 1;
    EXPECT_OK(tt_tally_score_slots(code.tally, &fewer, &error));
    code.expect_spoiled();
}

void a_capture_is_refused(void ** /*state*/)
{
    need_gpu();
    const transport code(options_with(false, false));
    code.queue_batch(1);
    const tt_slots slots = code.first_half();
    cudaGraph_t graph = nullptr;
    EXPECT_CUDA(cudaStreamBeginCapture(code.stream, cudaStreamCaptureModeRelaxed));
    assert_int_equal(tt_tally_score_slots(code.tally, &slots, nullptr), TT_BAD_INPUT);
    assert_int_equal(tt_tally_queue_end_batch(code.tally, 1, nullptr), TT_BAD_INPUT);
    EXPECT_CUDA(cudaStreamEndCapture(code.stream, &graph));
    cudaGraphDestroy(graph);
    code.expect_results({1});
}

} // namespace

int main(int count, char **words)
{
    const CMUnitTest tests[] = {cmocka_unit_test(a_dense_tally_does_not_wait),
                                cmocka_unit_test(an_exact_tally_does_not_wait),
                                cmocka_unit_test(a_grouped_tally_does_not_wait),
                                cmocka_unit_test(a_curved_tally_does_not_wait),
                                cmocka_unit_test(a_tetrahedral_tally_does_not_wait),
                                cmocka_unit_test(a_sifted_tally_does_not_wait),
                                cmocka_unit_test(a_sorted_inbox_holds_only_what_came),
                                cmocka_unit_test(tallies_that_wait_give_the_same),
                                cmocka_unit_test(the_first_batch_may_be_empty),
                                cmocka_unit_test(results_go_on_after_a_read_on_the_host),
                                cmocka_unit_test(a_wait_covers_the_queued_read_of_any_box),
                                cmocka_unit_test(a_bad_append_is_named_by_its_slot),
                                cmocka_unit_test(an_overflow_is_never_silent),
                                cmocka_unit_test(a_capture_is_refused)};
    if (count > 1) {
        cmocka_set_test_filter(words[1]);
    }
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
