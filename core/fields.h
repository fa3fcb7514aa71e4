/* The arrays of a set of segments as a list, for code that treats them all alike. */
#ifndef TT_CORE_FIELDS_H
#define TT_CORE_FIELDS_H

#include "core/qualifiers.h"
#include "tracktally.h"

/* Those of tt_segments, and those of tt_arrays, which start with them. */
enum { TT_FIELD_COUNT = 11, TT_ARRAY_COUNT = 16 };

typedef struct tt_field_array {
    char *data;  /* NULL if absent */
    size_t size; /* of one element */
} tt_field_array;

typedef struct tt_fields {
    tt_field_array field[TT_ARRAY_COUNT];
} tt_fields;

TT_INLINE bool tt_has_required_fields(const tt_segments *segments)
{
    return segments->x && segments->y && segments->z && segments->u && segments->v && segments->w &&
           segments->length;
}

TT_BEGIN_C
tt_fields tt_fields_of(const tt_segments *segments);
/* The optional arrays that are present, as in tt_buffer.fields. */
unsigned tt_optional_fields(const tt_segments *segments);
/* Empties a buffer whose optional arrays differ from these. */
void tt_buffer_set_fields(tt_buffer *buffer, unsigned fields);
TT_END_C

#endif
