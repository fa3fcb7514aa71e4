/* A response is a function of energy and material. Each gives the factor of one column. */
#ifndef TT_TALLY_BINS_RESPONSES_H
#define TT_TALLY_BINS_RESPONSES_H

#include "core/portable_math.h"
#include "core/segment.h"
#include "tally/bins/search.h"

typedef enum tt_law { TT_CONSTANT, TT_LINEAR, TT_LOG_LOG } tt_law;

/* A response over one range of energy in one material. */
typedef struct __attribute__((aligned(16))) tt_interval {
    double low, high;
    double value, slope; /* at `low` */
    double high_value;
    int32_t material;
    tt_law law;
} tt_interval;

/* A response in one material. */
typedef struct tt_curve {
    tt_search ends;    /* counts the intervals below an energy */
    int64_t intervals; /* their offset; one more, after the last, holds no energy */
    int64_t material;
} tt_curve;

/* The tables begin with one of these for each response. */
typedef struct tt_response_table {
    /* The response itself or, if it is by material, what holds in a material that it lacks. */
    tt_curve curve;
    int64_t curves; /* the offset of those of its materials; 0: it is not by material */
    tt_search materials;
} tt_response_table;

typedef struct tt_responses {
    int32_t count;
    tt_tables tables;
} tt_responses;

/* The last ln(energy / low) of one segment, which responses on the same points share. Those on
 * other points cannot: ln(energy) - ln(low) cancels, and would lose digits. Starts as zeros. */
typedef struct tt_shared_log {
    double low, value;
} tt_shared_log;

/* The first interval that is not below the segment's energy. */
TT_INLINE const tt_interval *tt_interval_of(const tt_responses *responses, int response,
                                            const tt_segment *segment)
{
    const tt_tables *tables = &responses->tables;
    const tt_response_table *table = (const tt_response_table *)tables->data + response;
    const tt_curve *curve = &table->curve;
    if (table->curves != 0) {
        const int32_t reached = tt_search_count(&table->materials, tables, segment->material);
        const tt_curve *last = (const tt_curve *)(tables->data + table->curves) + reached - 1;
        curve = reached > 0 && last->material == segment->material ? last : curve;
    }
    return (const tt_interval *)(tables->data + curve->intervals) +
           tt_search_count(&curve->ends, tables, segment->energy);
}

TT_INLINE bool tt_interval_holds(const tt_interval *interval, double energy)
{
    return interval->low <= energy;
}

/* Whether the value at an energy takes a logarithm. If so it is tt_power_law's, and the tables keep
 * the arguments of both of these within the ranges that need no branch. */
TT_INLINE bool tt_needs_power_law(const tt_interval *interval, double energy)
{
    return tt_interval_holds(interval, energy) && interval->law == TT_LOG_LOG &&
           energy != interval->high;
}

TT_INLINE double tt_log_above(double low, double energy)
{
    return tt_log_normal(energy / low, 0);
}

TT_INLINE double tt_power_law(double value, double slope, double log_above)
{
    return value * tt_exp_bounded(slope * log_above);
}

/* The value everywhere else. Clears `covered` if there is none. */
TT_INLINE double tt_plain_value(const tt_interval *interval, double energy, bool *covered)
{
    if (!tt_interval_holds(interval, energy)) {
        *covered = false;
        return 0;
    }
    if (interval->law == TT_CONSTANT || energy == interval->high) {
        return interval->high_value;
    }
    return interval->value + interval->slope * (energy - interval->low);
}

/* Clears `covered` if the response has no value for the segment. */
TT_INLINE double tt_response_at(const tt_responses *responses, int response,
                                const tt_segment *segment, tt_shared_log *log, bool *covered)
{
    const double energy = segment->energy;
    const tt_interval interval = *tt_interval_of(responses, response, segment);
    if (!tt_needs_power_law(&interval, energy)) {
        return tt_plain_value(&interval, energy, covered);
    }
    if (log->low != interval.low) {
        log->low = interval.low;
        log->value = tt_log_above(interval.low, energy);
    }
    return tt_power_law(interval.value, interval.slope, log->value);
}

TT_BEGIN_C
/* Checks the options' responses. Free the tables whether or not this succeeds. */
tt_status tt_responses_create(tt_responses *responses, const tt_tally_options *options,
                              tt_error *error);
TT_END_C

#endif
