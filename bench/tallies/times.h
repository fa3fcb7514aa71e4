/* Times for a case with time bins: every history flies at the speed of a 1 MeV neutron. */
#ifndef TT_BENCH_TALLIES_TIMES_H
#define TT_BENCH_TALLIES_TIMES_H

#include "bench/reference.h"
#include "core/memory.h"

/* Start from zeros. */
typedef struct flight_times {
    tt_block host, device; /* the starts, and then the ends */
    int64_t count;
} flight_times;

/* Gives times to the first of the loaded segments, in either memory. `all` are those on the host,
 * in the order of their histories. */
tt_status add_times(flight_times *times, const tt_segments *all, tt_extended_segments *segments,
                    tt_error *error);
void flight_times_free(flight_times *times);
/* As reference_compute, for the whole mesh, with time bins and neither groups nor responses. */
tt_status reference_compute_in_time(reference *expected, const tt_tally_options *scoring,
                                    const tt_tally_details *details,
                                    const tt_extended_segments *segments, tt_error *error);

#endif
