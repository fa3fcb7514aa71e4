/* Which history is in which batch. */
#ifndef TT_TALLY_BINS_BATCH_MAP_H
#define TT_TALLY_BINS_BATCH_MAP_H

#include "core/invariant.h"
#include "core/qualifiers.h"

#include <stdint.h>

/* Small batches are scored many at a time, each in its own copy of the address space. */
typedef struct tt_batch_map {
    int64_t histories, batches; /* of the plan; 0 when scoring the open batch alone */
    int64_t first_batch;        /* the one in copy 0 */
    int64_t first_history;      /* the number of the history at position 0 */
} tt_batch_map;

/* (a * b + addend) / divisor, for a product that may pass 64 bits. */
TT_OUTLINE int64_t tt_scale(int64_t a, int64_t b, int64_t addend, int64_t divisor)
{
    TT_ASSERT(a >= 0 && b >= 0 && divisor > 0);
    if (b == divisor) {
        return a;
    }
    return (int64_t)(((__uint128_t)a * (uint64_t)b + (uint64_t)addend) / (uint64_t)divisor);
}

TT_INLINE int64_t tt_map_batch(const tt_batch_map *map, int64_t position)
{
    return tt_scale(position, map->batches, 0, map->histories);
}

TT_INLINE int64_t tt_map_start(const tt_batch_map *map, int64_t batch)
{
    return tt_scale(batch, map->histories, map->batches - 1, map->batches);
}

TT_INLINE int64_t tt_copy_of_history(const tt_batch_map *map, int64_t history)
{
    return tt_map_batch(map, history - map->first_history) - map->first_batch;
}

TT_INLINE int64_t tt_histories_in_copy(const tt_batch_map *map, int64_t copy)
{
    const int64_t batch = map->first_batch + copy;
    TT_ASSERT(copy >= 0 && batch < map->batches);
    return tt_map_start(map, batch + 1) - tt_map_start(map, batch);
}

#endif
