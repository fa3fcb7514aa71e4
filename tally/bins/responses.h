/* A response is a function of energy, material and particle. Each gives the factor of one column.
 */
#ifndef TT_TALLY_BINS_RESPONSES_H
#define TT_TALLY_BINS_RESPONSES_H

#include "core/interpolation.h"
#include "core/segment.h"
#include "tally/bins/search.h"

/* A response in one material, for one particle. */
typedef struct tt_curve {
    tt_search ends;    /* counts the intervals below an energy */
    int64_t intervals; /* their offset; one more, after the last, holds no energy */
    int64_t key;
} tt_curve;

/* The tables begin with one of these for each response. */
typedef struct tt_response_table {
    /* The response itself or, if it has several curves, what holds where none of them does. */
    tt_curve curve;
    int64_t curves; /* their offset; 0: it is neither by material nor by particle */
    tt_search keys, particles;
    bool by_material, by_particle;
} tt_response_table;

typedef struct tt_responses {
    int32_t count;
    tt_tables tables;
} tt_responses;

/* `kind` counts a response's particles from 1. Unlike their codes, that leaves a key exact as a
 * double. */
TT_INLINE int64_t tt_curve_key(int32_t kind, int32_t material)
{
    return kind * (INT64_C(1) << 32) + material;
}

/* 0 for a particle that the response lacks. */
TT_INLINE int32_t tt_particle_kind(const tt_search *particles, const tt_tables *tables,
                                   int32_t code)
{
    const double *codes = (const double *)(tables->data + particles->thresholds);
    const int32_t reached = tt_search_count(particles, tables, code);
    return reached > 0 && codes[reached - 1] == code ? reached : 0;
}

/* The first interval that is not below the segment's energy. */
TT_INLINE const tt_interval *tt_interval_of(const tt_responses *responses, int response,
                                            const tt_segment *segment)
{
    const tt_tables *tables = &responses->tables;
    const tt_response_table *table = (const tt_response_table *)tables->data + response;
    const tt_curve *curve = &table->curve;
    if (table->curves != 0) {
        const int64_t key = tt_curve_key(
            table->by_particle ? tt_particle_kind(&table->particles, tables, segment->particle) : 0,
            table->by_material ? segment->material : 0);
        const int32_t reached = tt_search_count(&table->keys, tables, (double)key);
        const tt_curve *last = (const tt_curve *)(tables->data + table->curves) + reached - 1;
        curve = reached > 0 && last->key == key ? last : curve;
    }
    return (const tt_interval *)(tables->data + curve->intervals) +
           tt_search_count(&curve->ends, tables, segment->energy);
}

TT_INLINE bool tt_interval_holds(const tt_interval *interval, double energy)
{
    return interval->low <= energy;
}

/* Whether the value at an energy is the tt_exponential of a tt_log_above. */
TT_INLINE bool tt_needs_power_law(const tt_interval *interval, double energy)
{
    return tt_interval_holds(interval, energy) && interval->law == TT_POWER_LAW &&
           energy != interval->high;
}

/* Clears `covered` if the interval has no value for the energy. */
TT_INLINE double tt_covered_value(const tt_interval *interval, double energy, tt_shared_log *log,
                                  bool *covered)
{
    if (!tt_interval_holds(interval, energy)) {
        *covered = false;
        return 0;
    }
    return tt_interval_value(interval, energy, log);
}

TT_INLINE double tt_response_at(const tt_responses *responses, int response,
                                const tt_segment *segment, tt_shared_log *log, bool *covered)
{
    const tt_interval interval = *tt_interval_of(responses, response, segment);
    return tt_covered_value(&interval, segment->energy, log, covered);
}

TT_BEGIN_C
/* Checks the options' responses. Free the tables whether or not this succeeds. */
tt_status tt_responses_create(tt_responses *responses, const tt_tally_options *options,
                              const tt_tally_details *details, tt_error *error);
TT_END_C

#endif
