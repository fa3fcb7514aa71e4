#include "io/tracks/openmc_nudge.h"

#include "io/core.h"

#include <stdlib.h>

#define NUDGE 1e-8

tt_status tt_score_nudged(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    enum { X, Y, Z, LENGTH, WEIGHT, ARRAYS };
    const int64_t count = segments->count;
    double *values = malloc((ARRAYS * count + 1) * sizeof *values);
    if (values == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int64_t n = 0; n < count; n++) {
        const double length = segments->length[n];
        const double weight = segments->weight != NULL ? segments->weight[n] : 1;
        values[X * count + n] = segments->x[n] - NUDGE * segments->u[n];
        values[Y * count + n] = segments->y[n] - NUDGE * segments->v[n];
        values[Z * count + n] = segments->z[n] - NUDGE * segments->w[n];
        values[LENGTH * count + n] = length + 2 * NUDGE;
        values[WEIGHT * count + n] = weight * (length / (length + 2 * NUDGE));
    }
    tt_segments nudged = *segments;
    nudged.x = &values[X * count];
    nudged.y = &values[Y * count];
    nudged.z = &values[Z * count];
    nudged.length = &values[LENGTH * count];
    nudged.weight = &values[WEIGHT * count];
    const tt_status status = tt_tally_score(tally, &nudged, error);
    free(values);
    return status;
}
