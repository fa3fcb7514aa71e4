/* Which kernel takes a job, and how its block divides shared memory: the cursor's table, each
 * warp's queue, each warp's list or waiting factors, other tables, and then the hot cache. */
#ifndef TT_TALLY_KERNELS_TRACK_BLOCK_SHAPE_CUH
#define TT_TALLY_KERNELS_TRACK_BLOCK_SHAPE_CUH

#include "core/invariant.h"
#include "tally/kernels/track/kernels.cuh"

#include <algorithm>

namespace tt
{

/* Shares of shared memory: the most for each table, and for all but the cache. */
constexpr double TABLE_SHARE = 0.4, RESPONSE_SHARE = 0.12, SIEVE_SHARE = 0.05,
                 UNCACHED_SHARE = 0.75;
/* A cursor without a table reads the mesh through L1, which gets what this share leaves. */
constexpr double UNTABLED_SHARE = 0.85;
/* With one column, a larger cache gains less than the L1 that it takes. */
constexpr int MOST_UNTABLED_CARRIED_BYTES = 130 * 1024;

/* Calls `use` with a value of the type of cursor that follows a curved or tetrahedral mesh. */
template <typename Bin, typename Use>
auto with_curved_cursor(const tt_grid &grid, Use use)
{
    decltype(use(mesh_cursor<rings_rules, Bin>{})) result = {};
#define TT_USE(NAME, KIND)                                                                         \
    if (grid.cursor == (KIND)) {                                                                   \
        result = use(mesh_cursor<NAME##_rules, Bin>{});                                            \
    }
    TT_CURVED_CURSORS(TT_USE)
#undef TT_USE
    if (grid.cursor == TT_CURSOR_TETRAHEDRA) {
        result = use(tet_cursor<Bin>{});
    }
    return result;
}

/* The same for any mesh. */
template <typename Use>
auto with_cursor(const tt_grid &grid, bool tabled, Use use)
{
    return grid.kind != TT_CARTESIAN ? with_curved_cursor<uint64_t>(grid, use)
           : tabled                  ? use(slab_cursor{})
                                     : use(mesh_cursor<cartesian_rules, uint64_t>{});
}

/* The shared memory of one warp, and the threads that a kernel's registers allow. */
struct warp_needs {
    int queue_bytes, own_bytes, most_threads;
};

struct block_shape {
    bool tabled, carried;
    int width; /* the columns of one launch */
    int threads, lists_start, cache_start, slots, bytes;
    shared_tables responses, sieve;

    warp_needs needs_on(const tt_grid &grid, int most_threads) const
    {
        if (carried && tabled) {
            return {QUEUE_BYTES<slab_cursor>,
                    int{sizeof(score_stage)} + waiting_factor_bytes(width), most_threads};
        }
        if (carried) {
            return with_curved_cursor<uint32_t>(grid, [](auto cursor) {
                using Cursor = decltype(cursor);
                return warp_needs{QUEUE_BYTES<Cursor>, 0, CURVED_THREADS<Cursor>};
            });
        }
        return with_cursor(grid, tabled, [&](auto cursor) {
            using Cursor = decltype(cursor);
            return warp_needs{QUEUE_BYTES<Cursor>, list_bytes(Cursor::STEPS, width),
                              std::min(LIST_THREADS<Cursor>, most_threads)};
        });
    }

    void fit_warps(int table_bytes, warp_needs needs)
    {
        const double room = (carried && tabled ? 1 : UNCACHED_SHARE) * bytes;
        const auto fitting = static_cast<int>(
            (room - table_bytes - responses.bytes - sieve.bytes - CHUNK_COUNTER_BYTES) /
            (needs.queue_bytes + needs.own_bytes));
        threads = WARP * std::max(std::min(fitting, needs.most_threads / WARP), 1);
        lists_start = table_bytes + CHUNK_COUNTER_BYTES + threads / WARP * needs.queue_bytes;
        responses.start =
            lists_start +
            threads / WARP * (carried ? waiting_factor_bytes(width) : needs.own_bytes);
        sieve.start = responses.start + responses.bytes;
        cache_start = sieve.start + sieve.bytes;
    }

    static block_shape of(const tt_call &call, unsigned carried, int most_threads, int shared_bytes)
    {
        const tt_job &job = call.job;
        const int columns = job.layout.columns;
        const int table_bytes = slab_table::of(job).bytes;
        block_shape shape = {};
        shape.tabled = job.grid.kind == TT_CARTESIAN && job.copies.batches == 0 &&
                       job.layout.words / columns <= INT32_MAX &&
                       table_bytes <= TABLE_SHARE * shared_bytes &&
                       !(call.disabled & TT_SLAB_TABLE);
        /* Such a kernel has filters and one more feature at most. */
        const unsigned features = tt_features_of(&job) & ~FILTERED;
        shape.carried = shape.tabled && columns <= MOST_CARRIED_COLUMNS &&
                        (features & ~carried) == 0 && __builtin_popcount(features) <= 1;
        if (features == TT_FOR_CURVED && carried & TT_FOR_CURVED) {
            shape.carried = job.layout.words <= INT32_MAX;
        }
        shape.width = static_cast<int>(tt_divide_up(columns, tt_divide_up(columns, MOST_WIDTH)));
        shape.bytes = static_cast<int>((shape.tabled ? 1 : UNTABLED_SHARE) * shared_bytes);
        const auto if_within = [&](double share, const tt_tables &tables) {
            return static_cast<double>(tables.bytes) <= share * shared_bytes
                       ? static_cast<int>(tables.bytes)
                       : 0;
        };
        shape.responses.bytes = if_within(RESPONSE_SHARE, job.responses.tables);
        /* Launches on pieces leave this room too, so that one survey serves both. */
        const bool may_sift = call.sieve != nullptr && shape.carried && (features & ~DENSE) == 0;
        shape.sieve.bytes = may_sift ? if_within(SIEVE_SHARE, call.sieve->tables) : 0;
        shape.fit_warps(shape.tabled ? table_bytes : 0, shape.needs_on(job.grid, most_threads));
        if (shape.carried && !shape.tabled) {
            shape.bytes = std::min(shape.bytes, MOST_UNTABLED_CARRIED_BYTES);
        }
        const int cache_bytes =
            shape.bytes - shape.cache_start - cache_shape::waste_bytes(shape.width);
        shape.slots = std::min(cache_bytes / cache_shape::slot_bytes(shape.width), MOST_SLOTS);
        TT_ASSERT(shape.slots > 0);
        return shape;
    }
};

} // namespace tt

#endif
