/* A slice is a map of one group. */
#include "io/core.h"
#include "io/results/binning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tt_status copy_map(const tt_view *map, tt_slice *slice, tt_error *error)
{
    if (map->axis_count > TT_GROUP && strcmp(map->axes[map->axis_count - 1].name, "energy") != 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a slice cannot name a time or material bin; use tt_view_read");
    }
    tt_slice_cell *cells = malloc(map->count * sizeof *cells);
    if (!cells) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int64_t n = 0; n < map->count; n++) {
        const tt_view_bin *bin = &map->bins[n];
        cells[n] =
            (tt_slice_cell){{bin->middle[0], bin->middle[1]},
                            {bin->width[0], bin->width[1]},
                            bin->value,
                            map->has_errors ? tt_relative_error(bin->value, bin->deviation) : 0};
    }
    const tt_view_axis *axes = map->axes;
    const tt_view_axis energy =
        map->axis_count > TT_GROUP ? axes[TT_GROUP] : (tt_view_axis){.low = NAN, .high = NAN};
    *slice = (tt_slice){.coordinate = {axes[0].name, axes[1].name, axes[2].name},
                        .unit = {axes[0].unit, axes[1].unit, axes[2].unit},
                        .index = axes[2].index,
                        .group = energy.index,
                        .low = axes[2].low,
                        .high = axes[2].high,
                        .energy_low = energy.low,
                        .energy_high = energy.high,
                        .has_errors = map->has_errors,
                        .count = map->count,
                        .cells = cells};
    return TT_OK;
}

tt_status tt_slice_read(const char *path, const tt_slice_options *options, tt_slice *slice,
                        tt_error *error)
{
    TT_NEED(slice, error);
    *slice = (tt_slice){0};
    TT_NEED(path, error);
    TT_NEED(options, error);
    const tt_view_options layer = {.size = sizeof layer,
                                   .axis = options->axis,
                                   .index = options->index,
                                   .group = tt_max(options->group, -1),
                                   .response = options->response,
                                   .material_bin = -1,
                                   .time_bin = -1};
    tt_view map;
    TT_TRY(tt_view_read(path, &layer, &map, error));
    const tt_status status =
        map.mesh_kind == TT_TETRAHEDRAL
            ? TT_FAIL(error, TT_BAD_INPUT,
                      "%s is a result on tetrahedra, whose slices tt_view_read gives", path)
            : copy_map(&map, slice, error);
    tt_view_free(&map);
    return status;
}

void tt_slice_free(tt_slice *slice)
{
    if (slice) {
        free(slice->cells);
        *slice = (tt_slice){0};
    }
}
