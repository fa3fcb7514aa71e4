/* Every kind of job fits the shared memory of every GPU that we build for. It needs no GPU. */
#include "tally/kernels/track/block_shape.cuh"
#include "tests/support/kernels.h"

namespace
{

void expect_to_fit(const tt_call &call, int shared_bytes)
{
    const unsigned carried = tt::EXACT | tt::SPARSE | tt::DENSE | TT_FOR_CURVED;
    for (const unsigned kernels : {carried, tt::EXACT}) {
        const auto shape = tt::block_shape::of(call, kernels, tt::MOST_BLOCK_THREADS, shared_bytes);
        assert_in_range(shape.threads, tt::WARP, tt::MOST_BLOCK_THREADS);
        assert_in_range(shape.slots, 1, tt::MOST_SLOTS);
        assert_in_range(shape.cache_start + tt::cache_shape::waste_bytes(shape.width) +
                            shape.slots * tt::cache_shape::slot_bytes(shape.width),
                        1, shared_bytes);
        assert_int_equal(shape.responses.bytes, call.job.responses.tables.bytes);
        assert_int_equal((shape.responses.start | shape.sieve.start) % sizeof(uint4), 0);
        if (shape.carried && shape.tabled) {
            assert_int_equal(shape.sieve.bytes, call.sieve->tables.bytes);
            assert_in_range(shape.cache_start + shape.threads / tt::WARP * sizeof(tt::score_stage),
                            1, shape.bytes);
        }
    }
}

void jobs_fit_in_shared_memory(void ** /*state*/)
{
    for (const tt_cursor_kind cursor : {TT_CURSOR_CARTESIAN, TT_CURSOR_RINGS, TT_CURSOR_CYLINDER,
                                        TT_CURSOR_SHELLS, TT_CURSOR_SPHERE, TT_CURSOR_TETRAHEDRA}) {
        for (int columns = 1; columns <= 1 + TT_MAX_RESPONSES; columns++) {
            for (int32_t slabs = 1; slabs < 20000; slabs += slabs / 4 + 1) {
                tt_call call = {};
                tt_job &job = call.job;
                job.grid.cursor = cursor;
                job.grid.kind = cursor == TT_CURSOR_CARTESIAN ? TT_CARTESIAN : TT_SPHERICAL;
                for (int a = 0; a < 3; a++) {
                    job.grid.axis[a].count = job.layout.count[a] = a == 0 ? slabs : 2;
                }
                job.layout.columns = columns;
                job.layout.words = int64_t{4} * slabs * columns;
                job.responses.count = columns - 1;
                tt_sieve sieve = {};
                call.sieve = &sieve;
                for (const int kilobytes : {64, 96, 99, 163, 227}) {
                    expect_to_fit(call, 1024 * kilobytes);
                }
                for (const int kilobytes : {64, 96, 99, 163, 227}) {
                    const auto most = [&](double share) {
                        return static_cast<size_t>(share * 64 * kilobytes) * 16;
                    };
                    job.responses.tables.bytes = columns > 1 ? most(tt::RESPONSE_SHARE) : 0;
                    sieve.tables.bytes = most(tt::SIEVE_SHARE);
                    expect_to_fit(call, 1024 * kilobytes);
                }
            }
        }
    }
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(jobs_fit_in_shared_memory)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
