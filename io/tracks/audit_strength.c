#include "io/tracks/audit_strength.h"

#include <math.h>
#include <stdlib.h>

/* Ratios of OpenMC's bins to ours that are this close stand for one source strength. */
#define SAME_RATIO 1e-9
enum { MAX_RATIOS = 1 << 16 };

static int by_value(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Where the most ranges meet: at 1 if it can be, or else their median. Sorts both arrays. */
static double shared_ratio(double *lows, double *highs, int64_t count)
{
    qsort(lows, count, sizeof *lows, by_value);
    qsort(highs, count, sizeof *highs, by_value);
    int64_t most = 1;
    double ratio = 1;
    for (int64_t last = 0, first = 0; last < count; last++) {
        while (highs[first] < lows[last]) {
            first++;
        }
        if (last - first + 1 > most) {
            most = last - first + 1;
            const double low = lows[last] * (1 - SAME_RATIO / 2);
            const double high = highs[first] * (1 + SAME_RATIO / 2);
            const double median = (lows[(first + last) / 2] + highs[(first + last) / 2]) / 2;
            ratio = low <= 1 && high >= 1             ? 1
                    : low <= median && high >= median ? median
                                                      : (low + high) / 2;
        }
    }
    return ratio;
}

/* OpenMC multiplies a fixed source's tallies by its strength, which it does not store. That is
 * the ratio that most bins share; a fault in a tally moves each bin by a ratio of its own. */
tt_status tt_infer_strength(const tt_check *checks, int32_t check_count, double *strength,
                            tt_error *error)
{
    double *lows = malloc(sizeof *lows * 2 * MAX_RATIOS);
    if (lows == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    double *highs = lows + MAX_RATIOS;
    int64_t count = 0;
    for (int32_t at = 0; at < check_count; at++) {
        const tt_check *task = &checks[at];
        const int64_t most = tt_min(MAX_RATIOS, count + MAX_RATIOS / 16);
        for (int64_t bin = 0; bin < task->bins && count < most; bin++) {
            const double ratio = task->reported[bin] / task->recomputed[bin];
            const double doubt =
                SAME_RATIO / 2 + tt_check_nudge(task, bin) / fabs(task->recomputed[bin]);
            lows[count] = ratio * (1 - doubt);
            highs[count] = ratio * (1 + doubt);
            count += ratio > 0 && doubt < 1 && isfinite(highs[count]);
        }
    }
    *strength = shared_ratio(lows, highs, count);
    free(lows);
    return TT_OK;
}
