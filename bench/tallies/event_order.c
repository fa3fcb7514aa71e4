#include "bench/tallies/event_order.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numbers.h"

#include <stdlib.h>

/* A counting sort by the number of each flight within its history. */
static tt_status find_places(const tt_segments *tracks, int64_t *places, tt_error *error)
{
    int64_t flights = 0;
    for (int64_t n = 0; n < tracks->count; n++) {
        places[n] = n > 0 && tracks->history[n] == tracks->history[n - 1] ? places[n - 1] + 1 : 0;
        flights = tt_max(flights, places[n] + 1);
    }
    int64_t *next = calloc(flights + 1, sizeof *next);
    if (next == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (int64_t n = 0; n < tracks->count; n++) {
        next[places[n] + 1]++;
    }
    for (int64_t flight = 0; flight < flights; flight++) {
        next[flight + 1] += next[flight];
    }
    for (int64_t n = 0; n < tracks->count; n++) {
        places[n] = next[places[n]]++;
    }
    free(next);
    return TT_OK;
}

/* One array at a time, so that a device buffer needs no twin on the host. */
static tt_status reorder(const tt_segments *tracks, int64_t *places, double *array,
                         tt_buffer *events, tt_error *error)
{
    TT_TRY(find_places(tracks, places, error));
    const double *from[] = {tracks->x, tracks->y, tracks->z,      tracks->u,
                            tracks->v, tracks->w, tracks->length, tracks->weight};
    double *to[] = {events->x, events->y, events->z,      events->u,
                    events->v, events->w, events->length, events->weight};
    for (size_t field = 0; field < sizeof from / sizeof *from; field++) {
#pragma omp parallel for
        for (int64_t n = 0; n < tracks->count; n++) {
            array[places[n]] = from[field][n];
        }
        TT_TRY(tt_memory_copy(events->memory, to[field], TT_HOST, array,
                              (size_t)tracks->count * sizeof *array, NULL, error));
    }
    events->count = tracks->count;
    return TT_OK;
}

tt_status put_in_event_order(const tt_segments *tracks, tt_buffer *events, tt_error *error)
{
    events->count = 0;
    TT_TRY(tt_buffer_reserve(events, tracks->count, error));
    int64_t *places = malloc(tracks->count * sizeof *places);
    double *array = malloc(tracks->count * sizeof *array);
    const tt_status status =
        places && array ? reorder(tracks, places, array, events, error) : TT_OUT_OF_MEMORY(error);
    free(places);
    free(array);
    return status;
}
