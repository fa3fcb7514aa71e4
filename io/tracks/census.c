#include "io/tracks/census.h"

#include "io/core.h"

/* Past this many gaps, numbers that have come in order are trusted to stay so. */
enum { TRUSTED_RANGES = 1 << 14 };

tt_status tt_census_add(tt_census *census, const tt_row_file *file, tt_error *error)
{
    for (int32_t row = 0; row < file->row_count && file->choice.particle >= 0; row++) {
        if (row == 0 || file->kinds[row] != file->kinds[row - 1]) {
            tt_kinds_add(&census->kinds, file->kinds[row]);
            census->named_kinds |= tt_named_bit(&file->options->wanted, file->kinds[row]);
        }
    }
    for (int32_t row = 0; row < file->row_count; row++) {
        const int64_t number = file->numbers[row];
        const bool first = census->rows++ == 0;
        if (!first && number == census->highest) {
            continue;
        }
        census->unordered |= !first && number < census->highest;
        census->lowest = first ? number : tt_min(census->lowest, number);
        census->highest = tt_max(census->highest, number);
        census->distinct++;
        if (!census->unordered && !census->remember && census->set.count >= TRUSTED_RANGES) {
            tt_number_set_free(&census->set);
            census->no_set = true;
        }
        if (!census->no_set) {
            TT_TRY(tt_number_set_add(&census->set, number, number, error));
        }
    }
    return TT_OK;
}

tt_status tt_census_finish(tt_census *census, tt_error *error)
{
    if (!census->unordered || census->no_set) {
        tt_number_set_free(&census->set);
        return TT_OK;
    }
    TT_TRY(tt_number_set_count(&census->set, &census->distinct, error));
    return tt_number_set_index(&census->set, error);
}
