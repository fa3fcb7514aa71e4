/* Sorts a bundle's segments by their number of crossings, so that the lanes of a pack finish
 * together. */
#ifndef TT_TALLY_KERNELS_OPENMP_ORDER_H
#define TT_TALLY_KERNELS_OPENMP_ORDER_H

#include "tally/kernels/openmp/lanes.h"
#include "tally/kernels/openmp/worker.h"

/* A rank is the number of crossings up to EXACT_RANKS, and then rises more slowly. */
enum { EXACT_RANKS = 32, CROSSINGS_PER_HIGH_RANK = 8, RANKS = 64 };

LANE_FUNCTION integers rank_of(reals crossings)
{
    const reals high_rank =
        EXACT_RANKS + (crossings - EXACT_RANKS) * (1.0 / CROSSINGS_PER_HIGH_RANK);
    return rounded(smaller(smaller(crossings, high_rank), all(RANKS - 1)));
}

/* A counting sort, by falling rank. Returns how many have a rank above 0, and fills their last
 * pack up with the first. */
LANE_FUNCTION int sort(const int64_t *rank, int count, int64_t *order)
{
    int place[RANKS] = {0};
    int within_rank[TT_BUNDLE_SEGMENTS];
    for (int n = 0; n < count; n++) {
        within_rank[n] = place[rank[n]]++;
    }
    int before = 0;
    for (int r = RANKS - 1; r >= 0; r--) {
        const int members = place[r];
        place[r] = before;
        before += members;
    }
    for (int n = 0; n < count; n++) {
        order[place[rank[n]] + within_rank[n]] = n;
    }
    for (int spare = place[0]; spare % LANES != 0; spare++) {
        order[spare] = order[0];
    }
    return place[0];
}

#endif
