/* Cases measured in turn on the loaded tracks, sharing what they can. */
#ifndef TT_BENCH_TALLIES_SERIES_H
#define TT_BENCH_TALLIES_SERIES_H

#include "bench/session.h"
#include "bench/tallies/cases.h"
#include "bench/tallies/times.h"

/* Start from zeros and set `bench`, whose tracks come from workload_for_cases. */
typedef struct series {
    session *bench;
    bool one_thread; /* and time the profile's `score` phase alone */
    /* What the samples' references score. They serve any case with the same mesh and groups and no
     * more responses. */
    tally_case scored;
    sample samples[MOST_SAMPLES];
    int sample_count;
    tt_buffer host_events, device_events; /* the last sample that was put in event order */
    flight_times times;
    reference deviations; /* of the last case and sample that ended batches: */
    const tally_case *deviations_case;
    int64_t deviations_histories;
} series;

/* Makes the references of the next cases score this mesh, these groups and responses. */
void series_expect(series *runs, const tally_case *scored);
/* Times a case on the first `histories`, and checks it. A disagreement gives a result, and fails
 * the run. */
bool series_measure(series *runs, const tally_case *which, const tt_kernel_info *kernel,
                    int64_t histories, outcome *result);
void series_free(series *runs);

#endif
