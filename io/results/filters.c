#include "io/results/filters.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const tt_filter_names *tt_filter_names_of(int axis)
{
    static const tt_filter_names names[] = {
        {"energy", "eV", "energy groups", "group", {"energy_low", "energy_high"}},
        {"material", "", "material bins", "material_bin", {"material", NULL}},
        {"time", "s", "time bins", "time_bin", {"time_low", "time_high"}}};
    return &names[axis - TT_GROUP];
}

void tt_split_group(const tt_binning *binning, int64_t index[TT_INDICES])
{
    int64_t rest = index[TT_GROUP];
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        index[a] = rest % binning->extent[a];
        rest /= binning->extent[a];
    }
}

void tt_filter_bounds(const tt_binning *binning, int axis, int64_t bin, double bounds[2])
{
    for (int side = 0; side < 2; side++) {
        bounds[side] = !binning->has[axis]   ? NAN
                       : axis == TT_GROUP    ? binning->options->energy_edges[bin + side]
                       : axis == TT_TIME_BIN ? binning->details->time_edges[bin + side]
                                             : binning->details->materials[bin];
    }
}

bool tt_is_filter_column(const tt_binning *binning, const char *name)
{
    bool found = false;
    for (int a = TT_GROUP; a < TT_INDICES; a++) {
        const tt_filter_names *names = tt_filter_names_of(a);
        const char *const columns[] = {names->index, names->bounds[0], names->bounds[1], NULL};
        for (int n = 0; binning->has[a] && columns[n]; n++) {
            found |= strcasecmp(name, columns[n]) == 0;
        }
    }
    return found;
}

bool tt_filters_fit(const tt_tally_options *options, const tt_tally_details *details)
{
    const double bins =
        fmax(options->groups, 1) * fmax(details->time_bins, 1) * fmax(details->material_bins, 1);
    return bins <= TT_MAX_FILTER_BINS &&
           bins * (double)tt_binning_of(options, NULL).voxels <= (double)TT_MAX_BINS;
}

const char *tt_filters_difference(const tt_tally_details *a, const tt_tally_details *b)
{
    if (a->time_bins != b->time_bins ||
        (a->time_bins > 0 && !tt_same_values(a->time_edges, b->time_edges, a->time_bins + 1))) {
        return "time bins";
    }
    const size_t bytes = a->material_bins * sizeof *a->materials;
    const bool same = a->material_bins == b->material_bins &&
                      (bytes == 0 || memcmp(a->materials, b->materials, bytes) == 0);
    return same ? NULL : "material bins";
}
