/* A function between two points of a table, by ENDF's laws. */
#ifndef TT_CORE_INTERPOLATION_H
#define TT_CORE_INTERPOLATION_H

#include "core/portable_math.h"
#include "core/segment.h"

/* A straight line, after the logarithm has been taken of what the bits name. */
typedef enum tt_law {
    TT_LINEAR = 0,
    TT_LOG_OF_ENERGY = 1,
    TT_LOG_OF_VALUE = 2,
    TT_POWER_LAW = TT_LOG_OF_ENERGY | TT_LOG_OF_VALUE,
    TT_CONSTANT = 4
} tt_law;

typedef struct __attribute__((aligned(16))) tt_interval {
    double low, high;
    double value, slope; /* at `low` */
    double high_value;
    tt_law law;
} tt_interval;

static inline tt_law tt_law_of(tt_interpolation rule)
{
    switch (rule) {
    case TT_LOG_LOG:
        return TT_POWER_LAW;
    case TT_LINEAR_LOG:
        return TT_LOG_OF_ENERGY;
    case TT_LOG_LINEAR:
        return TT_LOG_OF_VALUE;
    default:
        return rule == TT_HISTOGRAM ? TT_CONSTANT : TT_LINEAR;
    }
}

/* Whether a law can pass through a point. */
static inline bool tt_law_admits(tt_law law, double energy, double value)
{
    return (!(law & TT_LOG_OF_ENERGY) || energy > 0) && (!(law & TT_LOG_OF_VALUE) || value > 0);
}

/* Joins two points of rising energy: linearly, if the law has no logarithm of them. */
static inline tt_interval tt_interval_between(tt_law law, double low, double value, double high,
                                              double high_value)
{
    tt_interval interval = {low, high, value, 0, law == TT_CONSTANT ? value : high_value, law};
    if (law == TT_CONSTANT) {
        return interval;
    }
    const double run = law & TT_LOG_OF_ENERGY ? tt_log(high / low) : high - low;
    interval.slope =
        (law & TT_LOG_OF_VALUE ? tt_log(high_value / value) : high_value - value) / run;
    if (!tt_law_admits(law, low, value) || !tt_law_admits(law, high, high_value) ||
        !tt_is_finite(interval.slope) || !tt_is_finite(run)) {
        interval.law = TT_LINEAR;
        interval.slope = (high_value - value) / (high - low);
    }
    return interval;
}

/* The last ln(energy / low) of one energy, which tables on the same points share. Those on other
 * points cannot: ln(energy) - ln(low) cancels, and would lose digits. Starts as zeros. */
typedef struct tt_shared_log {
    double low, value;
} tt_shared_log;

/* An interval keeps the arguments of these two within the ranges that need no branch. */
TT_INLINE double tt_log_above(double low, double energy)
{
    return tt_log_normal(energy / low, 0);
}

TT_INLINE double tt_exponential(double value, double slope, double run)
{
    return value * tt_exp_bounded(slope * run);
}

/* For an energy from `low` to `high`. */
TT_INLINE double tt_interval_value(const tt_interval *interval, double energy, tt_shared_log *log)
{
    if (interval->law == TT_CONSTANT || energy == interval->high) {
        return interval->high_value;
    }
    double run;
    if (interval->law & TT_LOG_OF_ENERGY) {
        if (log->low != interval->low) {
            log->low = interval->low;
            log->value = tt_log_above(interval->low, energy);
        }
        run = log->value;
    } else {
        run = energy - interval->low;
    }
    return interval->law & TT_LOG_OF_VALUE ? tt_exponential(interval->value, interval->slope, run)
                                           : interval->value + interval->slope * run;
}

#endif
