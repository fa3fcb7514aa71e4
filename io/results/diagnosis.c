#include "io/results/diagnosis.h"

#include "io/core.h"

#include <string.h>
#include <strings.h>

const char *tt_figure_suffix(tt_figure figure)
{
    static const char *const suffixes[TT_FIGURES] = {"_vov", "_top_share", "_top_history"};
    return suffixes[figure];
}

static bool names_a_figure(const char *name, const tt_binning *binning, int32_t column)
{
    const char *stem = column > 0 ? tt_column_name(binning->options, column) : "";
    const size_t length = strlen(stem);
    bool found = false;
    for (tt_figure figure = 0; figure < TT_FIGURES && strncasecmp(name, stem, length) == 0;
         figure++) {
        found |= strcasecmp(name + length, tt_figure_suffix(figure) + (column == 0)) == 0;
    }
    return found;
}

tt_status tt_check_figure_names(const tt_binning *binning, tt_error *error)
{
    for (int32_t column = 1; column < binning->columns; column++) {
        const char *name = tt_column_name(binning->options, column);
        for (int32_t other = 0; other < binning->columns; other++) {
            if (names_a_figure(name, binning, other)) {
                return TT_FAIL(error, TT_BAD_INPUT,
                               "the response '%s' has the name of a column of the diagnosis; "
                               "rename it",
                               name);
            }
        }
    }
    return TT_OK;
}

void tt_pick_figure(tt_diagnosed_slab *slab, int64_t count, tt_figure figure)
{
    for (int64_t n = 0; n < count; n++) {
        const tt_diagnosis *bin = &slab->diagnoses[n];
        if (figure == TT_TOP_HISTORY) {
            slab->values[n].whole = bin->top_history;
        } else {
            slab->values[n].real = figure == TT_VOV ? bin->vov : bin->top_share;
        }
    }
}
