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

/* Zero is the default of every field but `size`. Everything is copied. */
typedef struct tt_tally_details {
    size_t size;
} tt_tally_details;

/* Like tt_tally_create, with details, which may be NULL. */
TT_API tt_status tt_tally_create_with(const tt_tally_options *options,
                                      const tt_tally_details *details, tt_tally **tally,
                                      tt_error *error);
/* The tally's own copy of its details, or the defaults. Valid as long as the tally. */
TT_API const tt_tally_details *tt_tally_describe_details(const tt_tally *tally);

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
