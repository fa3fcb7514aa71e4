#include "io/tracks/openmc_nudge.h"

#include "io/core.h"

#include <math.h>
#include <stdlib.h>

/* On either side of an end, which may lie in a face: twice the nudge, in cm. */
#define REACH 2e-8

tt_status tt_score_nudges(tt_tally *tally, const tt_segments *segments, tt_error *error)
{
    enum { X, Y, Z, LENGTH, WEIGHT, ARRAYS };
    const int64_t count = segments->count;
    double *values = malloc((ARRAYS * count + 1) * sizeof *values);
    if (values == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    tt_segments stubs = *segments;
    stubs.x = &values[X * count];
    stubs.y = &values[Y * count];
    stubs.z = &values[Z * count];
    stubs.length = &values[LENGTH * count];
    stubs.weight = &values[WEIGHT * count];
    tt_status status = TT_OK;
    for (int end = 0; end < 2 && status == TT_OK; end++) {
        for (int64_t n = 0; n < count; n++) {
            const double along = end * segments->length[n] - REACH;
            values[X * count + n] = segments->x[n] + along * segments->u[n];
            values[Y * count + n] = segments->y[n] + along * segments->v[n];
            values[Z * count + n] = segments->z[n] + along * segments->w[n];
            values[LENGTH * count + n] = 2 * REACH;
            values[WEIGHT * count + n] = segments->weight != NULL ? fabs(segments->weight[n]) : 1;
        }
        status = tt_tally_score(tally, &stubs, error);
    }
    free(values);
    return status;
}
