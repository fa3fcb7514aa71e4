#include "tally/results/places.h"

#include "core/error.h"
#include "core/segment.h"

#include <inttypes.h>

int64_t tt_place_of_bin(const tt_layout *layout, const tt_pages *pages, int64_t address, int column)
{
    address += column * layout->column_stride;
    return pages->table != NULL ? tt_place_of(pages, address, false) : address;
}

double tt_value_at(const tt_sums *sums, int64_t place)
{
    if (sums->words == NULL || place < 0 || tt_is_blank(sums, place)) {
        return 0;
    }
    int64_t state[TT_MOST_DIGITS];
    tt_load_state(sums, place, state);
    const double value = tt_value_of_state(sums, state);
    if (!tt_is_finite(value)) {
        tt_note_range(sums, TT_OVERFLOWED);
    }
    return value;
}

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

int64_t tt_address_of_box_row(const tt_layout *layout, const tt_box *box, int32_t group,
                              int64_t row)
{
    return group * layout->group_stride + layout->offset[1][box->first[1] + row % box->count[1]] +
           layout->offset[2][box->first[2] + row / box->count[1]];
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
