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
#define TT_MAX_TIME_BINS 100000
#define TT_MAX_MATERIAL_BINS 100000
/* Time bins times material bins times energy groups. */
#define TT_MAX_FILTER_BINS (1 << 24)

/* Zero is the default of every field but `size`. Everything is copied.
 *
 * Wherever a call takes or gives a group, time and material bins are part of its number:
 * (time bin * material bins + material bin) * groups + energy group. An absent filter has one bin.
 */
typedef struct tt_tally_details {
    size_t size;
    tt_interpolation interpolation; /* of every response that has no `energy_high` */
    /* For each response, the PDG code of each of its rows; NULL, for one or all: every particle.
     * A segment's `particle` then picks its rows, and it scores 0 if there are none. */
    const int32_t *const *response_particles;
    /* Source particles a second. It multiplies every mean and deviation that is read or written,
     * but not the sums. 0: those are per source history. */
    double source_rate;
    /* In seconds, and [low, high) under either edge rule. A segment moves evenly, and is shared
     * among the bins that it spans. One of no duration scores at its time. */
    int32_t time_bins;
    const double *time_edges; /* time_bins + 1, rising */
    int32_t material_bins;
    const int32_t *materials; /* the id of each bin, in any order */
    bool diagnose;            /* keep the scores of single histories: see diagnosis.h */
} tt_tally_details;

/* Like tt_tally_create, with details, which may be NULL. */
TT_API tt_status tt_tally_create_with(const tt_tally_options *options,
                                      const tt_tally_details *details, tt_tally **tally,
                                      tt_error *error);
/* The tally's own copy of its details, or the defaults. Valid as long as the tally. */
TT_API const tt_tally_details *tt_tally_describe_details(const tt_tally *tally);
/* Changes `source_rate`, at any time. */
TT_API tt_status tt_tally_set_source_rate(tt_tally *tally, double rate, tt_error *error);

/* What those bins leave out. A segment counts for the first filter that does so: the energy groups
 * of tt_counts, then materials, then time. Lengths are times weight. */
typedef struct tt_filter_counts {
    size_t size;
    int64_t segments_outside_materials, segments_outside_time; /* wholly outside */
    double length_outside_materials, length_outside_time;      /* with parts of segments */
} tt_filter_counts;

/* Like tt_tally_counts. */
TT_API tt_status tt_tally_filter_counts(tt_tally *tally, tt_filter_counts *counts, tt_error *error);
/* Like tt_tally_add_counts. */
TT_API tt_status tt_tally_add_filter_counts(tt_tally *tally, const tt_filter_counts *counts,
                                            tt_error *error);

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

/* ---- Walks in time ---- */

/* Gives a new walk's particles a speed, in cm/s, which time bins need. Histories start at time 0.
 */
TT_API tt_status tt_walk_set_speed(tt_walk *walk, double speed, tt_error *error);
/* Like tt_walk_stream_next, with every array of a tt_buffer and, given a speed, the times. They are
 * the stream's own, and valid until the next call. */
TT_API tt_status tt_walk_stream_next_extended(tt_walk_stream *stream, int64_t enough,
                                              tt_extended_segments *segments, tt_error *error);

#endif
