#include "tally/results/places.h"

#include "core/error.h"

#include <inttypes.h>

tt_box tt_box_or_whole(const tt_layout *layout, const tt_box *box)
{
    const tt_box whole = {{0, 0, 0}, {layout->count[0], layout->count[1], layout->count[2]}};
    return box != NULL ? *box : whole;
}

tt_status tt_check_box(const tt_layout *layout, const tt_box *box, int32_t group, int32_t column,
                       tt_error *error)
{
    for (int a = 0; a < 3; a++) {
        if (box->first[a] < 0 || box->count[a] < 0 ||
            box->count[a] > layout->count[a] - box->first[a]) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "the box leaves the mesh, whose axis %d has %d bins", a,
                           layout->count[a]);
        }
    }
    if (group < 0 || group >= layout->groups || column < 0 || column >= layout->columns) {
        return TT_FAIL(error, TT_BAD_INPUT, "no group %d, column %d: there are %d and %d, from 0",
                       group, column, layout->groups, layout->columns);
    }
    return TT_OK;
}

tt_status tt_check_bins(const tt_layout *layout, int64_t count, const int64_t *bins,
                        tt_error *error)
{
    if (count < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the number of bins is negative");
    }
    if (count > 0) {
        TT_NEED(bins, error);
    }
    const int64_t limit = tt_layout_bins(layout);
    for (int64_t n = 0; n < count; n++) {
        if (bins[n] < 0 || bins[n] >= limit) {
            return TT_FAIL(error, TT_BAD_INPUT, "no bin %" PRId64 ": the tally has %" PRId64,
                           bins[n], limit);
        }
    }
    return TT_OK;
}
