/* Checks and describes the source of a walk. */
#include "core/error.h"
#include "core/segment.h"
#include "walk/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

tt_status tt_check_point(const double point[3], const char *name, tt_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabs(point[axis]) <= TT_LONGEST)) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s: %c is %g; it must be finite and within %g",
                           name, "xyz"[axis], point[axis], TT_LONGEST);
        }
    }
    return TT_OK;
}

static tt_status prepare_box(const tt_source *source, tt_source *prepared, tt_error *error)
{
    TT_TRY(tt_check_point(source->corner, "source", error));
    for (int axis = 0; axis < 3; axis++) {
        if (source->corner[axis] < source->position[axis]) {
            return TT_FAIL(
                error, TT_BAD_INPUT,
                "source: the box runs from %g down to %g in %c; give the low corner first",
                source->position[axis], source->corner[axis], "xyz"[axis]);
        }
        prepared->corner[axis] = source->corner[axis];
    }
    return TT_OK;
}

static tt_status prepare_beam(const tt_source *source, tt_source *prepared, tt_error *error)
{
    const double norm = sqrt(tt_square_norm(source->direction));
    if (!(norm >= TT_SHORTEST && norm <= TT_LONGEST)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "source.direction: its length is %g; a beam needs a finite direction other "
                       "than zero",
                       norm);
    }
    for (int axis = 0; axis < 3; axis++) {
        prepared->direction[axis] = source->direction[axis] / norm;
    }
    return TT_OK;
}

tt_status tt_source_prepare(const tt_source *source, tt_source *prepared, tt_error *error)
{
    TT_TRY(tt_check_point(source->position, "source", error));
    *prepared = (tt_source){.kind = source->kind};
    memcpy(prepared->position, source->position, sizeof source->position);
    memcpy(prepared->corner, source->position, sizeof source->position);
    switch (source->kind) {
    case TT_SOURCE_POINT:
        return TT_OK;
    case TT_SOURCE_BOX:
        return prepare_box(source, prepared, error);
    case TT_SOURCE_BEAM:
        return prepare_beam(source, prepared, error);
    }
    return TT_FAIL(error, TT_BAD_INPUT, "source.kind: %d is not a point, box or beam",
                   (int)source->kind);
}

void tt_walk_set_description(tt_walk *walk, const char *rest)
{
    static const char *const kinds[] = {"point", "box", "beam"};
    const tt_source *source = &walk->model.source;
    const double *first = source->position;
    const double *second = source->kind == TT_SOURCE_BOX ? source->corner : source->direction;
    char more[96] = "";
    if (source->kind != TT_SOURCE_POINT) {
        snprintf(more, sizeof more, ",%.17g,%.17g,%.17g", second[0], second[1], second[2]);
    }
    walk->physics_start = snprintf(walk->description, sizeof walk->description,
                                   "seed %" PRIu64 ", ", walk->model.seed);
    snprintf(walk->description + walk->physics_start,
             sizeof walk->description - (size_t)walk->physics_start,
             "source %s:%.17g,%.17g,%.17g%s, %s", kinds[source->kind], first[0], first[1], first[2],
             more, rest);
}
