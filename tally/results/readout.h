/* Writing the means and deviations of a box to arrays, on the processor that holds the sums. */
#ifndef TT_TALLY_RESULTS_READOUT_H
#define TT_TALLY_RESULTS_READOUT_H

#include "tally/results/estimate.h"

typedef struct tt_readout {
    tt_estimator estimator;
    tt_layout layout;
    tt_box box;
    int32_t group, column;
    double scale; /* of all that is written */
    int64_t stride[3];
    double *mean, *deviation;
} tt_readout;

/* The rows of the box run along its first axis. */
typedef struct tt_box_row {
    int64_t address; /* less that of the first axis */
    int64_t element;
} tt_box_row;

TT_INLINE tt_box_row tt_row_of_box(const tt_readout *readout, int64_t number)
{
    const tt_box *box = &readout->box;
    const int64_t j = number % box->count[1];
    const int64_t k = number / box->count[1];
    const tt_box_row row = {tt_address_of_box_row(&readout->layout, box, readout->group, number),
                            j * readout->stride[1] + k * readout->stride[2]};
    return row;
}

TT_INLINE tt_estimate tt_estimate_in_row(const tt_readout *readout, tt_box_row row, int64_t i)
{
    const tt_layout *layout = &readout->layout;
    const int64_t address = row.address + layout->offset[0][readout->box.first[0] + i];
    const tt_pages *pages = &readout->estimator.view.pages;
    return tt_estimate_at(&readout->estimator,
                          tt_place_of_bin(layout, pages, address, readout->column));
}

TT_INLINE void tt_put_estimate(const tt_readout *readout, tt_box_row row, int64_t i,
                               const tt_estimate *bin)
{
    const int64_t element = row.element + i * readout->stride[0];
    readout->mean[element] = bin->mean * readout->scale;
    if (readout->deviation) {
        readout->deviation[element] = bin->deviation * readout->scale;
    }
}

TT_BEGIN_C
/* For sums and arrays on the device. All is NaN if segments are known to be `lost`, or the device
 * has counted some at `newly_lost`. */
tt_status tt_queue_readout(const tt_readout *readout, bool lost, const uint64_t *newly_lost,
                           void *stream, tt_error *error);
TT_END_C

#endif
