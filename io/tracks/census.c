#include "io/tracks/census.h"

#include "io/core.h"

/* Past this many gaps, numbers that have come in order are trusted to stay so. */
enum { TRUSTED_RUNS = 1 << 14 };

tt_status tt_census_add(tt_census *census, const tt_row_file *file, tt_error *error)
{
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
        if (!census->unordered && !census->remember && census->set.count >= TRUSTED_RUNS) {
            tt_runs_free(&census->set);
            census->no_set = true;
        }
        if (!census->no_set) {
            TT_TRY(tt_runs_add(&census->set, 0, 0, number, error));
        }
    }
    return TT_OK;
}

void tt_census_finish(tt_census *census)
{
    if (census->unordered && !census->no_set) {
        census->distinct = tt_runs_finish(&census->set);
    } else {
        tt_runs_free(&census->set);
    }
}
