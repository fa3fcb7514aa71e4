#include "core/cuda_call.cuh"
#include "tally/results/readout.h"

static __global__ void read_out(tt_readout readout, bool lost, const uint64_t *newly_lost)
{
    const tt_sums *totals = &readout.estimator.view.sums[TT_TOTAL];
    const uint64_t range = tt_is_exact(totals) ? tt_atomic_load(totals->range) : 0;
    readout.estimator.bits_dropped = range == TT_BITS_DROPPED;
    const bool spoiled = lost || *newly_lost != 0 || range == TT_OVERFLOWED;
    const int64_t *count = readout.box.count;
    for (int64_t n = tt_thread_index(); n < count[0] * count[1] * count[2];
         n += tt_thread_count()) {
        const tt_box_row row = tt_row_of_box(&readout, n / count[0]);
        tt_estimate bin = tt_estimate_in_row(&readout, row, n % count[0]);
        if (spoiled || bin.underflowed || !tt_is_finite(bin.mean)) {
            bin.mean = bin.deviation = NAN;
        }
        tt_put_estimate(&readout, row, n % count[0], &bin);
    }
}

tt_status tt_queue_readout(const tt_readout *readout, bool lost, const uint64_t *newly_lost,
                           void *stream, tt_error *error)
{
    const int64_t *count = readout->box.count;
    return tt_launch(read_out, {count[0] * count[1] * count[2]}, stream, error, *readout, lost,
                     newly_lost);
}
