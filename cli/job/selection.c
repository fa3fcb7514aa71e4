#include "cli/job/selection.h"

#include <stdlib.h>
#include <string.h>

/* Rows of `capacity` words: the indices, and each array of tt_extended_segments. */
enum { ROWS = 1 + 14 };

/* Copies the chosen elements of an array, if there is one, to the next row. */
static inline const void *gather(const particle_selection *selection, int64_t **row,
                                 const void *array, size_t size)
{
    *row += selection->capacity;
    char *copy = (char *)*row;
    const int64_t count = array != NULL ? selection->chosen.segments.count : 0;
    for (int64_t n = 0; n < count; n++) {
        memcpy(copy + n * size, (const char *)array + selection->index[n] * size, size);
    }
    return array != NULL ? copy : NULL;
}

tt_status select_particle(particle_selection *selection, const tt_extended_segments *given,
                          int32_t particle, tt_error *error)
{
    if (given->segments.count > selection->capacity) {
        free(selection->index);
        selection->capacity = 2 * given->segments.count;
        selection->index = calloc(selection->capacity, ROWS * sizeof(int64_t));
    }
    if (selection->index == NULL) {
        selection->capacity = 0;
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    selection->chosen = *given;
    tt_extended_segments *chosen = &selection->chosen;
    tt_segments *plain = &chosen->segments;
    plain->count = 0;
    for (int64_t n = 0; n < given->segments.count; n++) {
        selection->index[plain->count] = n;
        plain->count += given->particle[n] == particle;
    }
    int64_t *row = selection->index;
    const double **const reals[] = {&plain->x,      &plain->y,     &plain->z,        &plain->u,
                                    &plain->v,      &plain->w,     &plain->length,   &plain->energy,
                                    &plain->weight, &chosen->time, &chosen->time_end};
    for (size_t n = 0; n < sizeof reals / sizeof *reals; n++) {
        *reals[n] = gather(selection, &row, *reals[n], sizeof(double));
    }
    plain->history = gather(selection, &row, plain->history, sizeof(int64_t));
    plain->material = gather(selection, &row, plain->material, sizeof(int32_t));
    chosen->particle = gather(selection, &row, chosen->particle, sizeof(int32_t));
    return TT_OK;
}

void selection_free(particle_selection *selection)
{
    free(selection->index);
}
