/* What tells one walk's histories from another's. */
#ifndef TT_WALK_IDENTITY_H
#define TT_WALK_IDENTITY_H

#include "core/qualifiers.h"
#include "tracktally.h"

TT_BEGIN_C
/* tt_walk_describe less the seed: equal for walks whose results may be added. */
TT_PRIVATE_API const char *tt_walk_describe_physics(const tt_walk *walk);
TT_PRIVATE_API uint64_t tt_walk_seed(const tt_walk *walk);
/* Refuses a range of history numbers that is negative or runs past 2^63 - 1. */
TT_PRIVATE_API tt_status tt_walk_check_range(int64_t first_history, int64_t count, tt_error *error);
TT_END_C

#endif
