/* Tallies and segments with more than tt_tally_options and tt_segments hold. Part of
 * <tracktally.h>.
 *
 * Set the `size` of each struct to its sizeof. Later versions add fields at the end. */
#ifndef TRACKTALLY_EXTENSIONS_H
#define TRACKTALLY_EXTENSIONS_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* ---- Further options of a tally ---- */

/* How the points of a response are joined, by OpenMC's names: the scale of the value comes first,
 * then that of the energy. Two points that have no such logarithm are joined linearly. */
typedef enum tt_interpolation {
    TT_LOG_LOG = 0,
    TT_LINEAR_LINEAR,
    TT_LINEAR_LOG,
    TT_LOG_LINEAR,
    TT_HISTOGRAM /* a point's value holds up to and at the next point */
} tt_interpolation;

/* A rule's name, such as "log-log"; NULL for a number that is none. */
TT_API const char *tt_interpolation_name(tt_interpolation rule);

#define TT_MAX_SOURCE_RATE 1e100

/* Zero is the default of every field but `size`. Everything is copied. */
typedef struct tt_tally_details {
    size_t size;
    tt_interpolation interpolation; /* of every response that has no `energy_high` */
    /* For each response, the PDG code of each of its rows; NULL, for one or all: every particle.
     * A segment's `particle` then picks its rows, and it scores 0 if there are none. */
    const int32_t *const *response_particles;
    /* Source particles a second. It multiplies every mean and deviation that is read or written,
     * but not the sums. 0: those are per source history. */
    double source_rate;
} tt_tally_details;

/* Like tt_tally_create, with details, which may be NULL. */
TT_API tt_status tt_tally_create_with(const tt_tally_options *options,
                                      const tt_tally_details *details, tt_tally **tally,
                                      tt_error *error);
/* The tally's own copy of its details, or the defaults. Valid as long as the tally. */
TT_API const tt_tally_details *tt_tally_describe_details(const tt_tally *tally);
/* Changes `source_rate`, at any time. */
TT_API tt_status tt_tally_set_source_rate(tt_tally *tally, double rate, tt_error *error);

/* ---- Further arrays of segments ---- */

/* They go with TT_ENERGY and the like. A tt_buffer has none of them. */
enum { TT_TIME = 16, TT_PARTICLE = 32 };

/* The further arrays lie in the same memory as the others, and follow the same rules. */
typedef struct tt_extended_segments {
    size_t size;
    tt_segments segments;
    /* In seconds, at the start and at the end, which is not earlier. Needed by time bins. */
    const double *time, *time_end;
    const int32_t *particle; /* PDG codes */
} tt_extended_segments;

/* Like tt_segments_slice. */
TT_API tt_extended_segments tt_extended_slice(const tt_extended_segments *segments, int64_t first,
                                              int64_t count);
/* Like tt_tally_score. */
TT_API tt_status tt_tally_score_extended(tt_tally *tally, const tt_extended_segments *segments,
                                         tt_error *error);
/* Like tt_tally_score_histories. */
TT_API tt_status tt_tally_score_histories_extended(tt_tally *tally,
                                                   const tt_extended_segments *segments,
                                                   tt_error *error);

#endif
