/* The arrays of a set of segments as a list, for code that treats them all alike. */
#ifndef TT_CORE_FIELDS_H
#define TT_CORE_FIELDS_H

#include "core/qualifiers.h"
#include "tracktally.h"

enum { TT_FIELD_COUNT = 11 };

typedef struct tt_fields {
    struct {
        char *data;  /* NULL if absent */
        size_t size; /* of one element */
    } field[TT_FIELD_COUNT];
} tt_fields;

TT_INLINE bool tt_has_required_fields(const tt_segments *segments)
{
    return segments->x && segments->y && segments->z && segments->u && segments->v && segments->w &&
           segments->length;
}

TT_BEGIN_C
TT_PRIVATE_API tt_fields tt_fields_of(const tt_segments *segments);
/* The optional arrays that are present, as in tt_buffer.fields. */
TT_PRIVATE_API unsigned tt_optional_fields(const tt_segments *segments);
/* Empties a buffer whose optional arrays differ from these. */
TT_PRIVATE_API void tt_buffer_set_fields(tt_buffer *buffer, unsigned fields);
/* A full buffer with the count and fields of these segments, and as yet no arrays. */
tt_buffer tt_buffer_like(const tt_segments *segments, tt_memory memory);
/* The size of the one block that holds a buffer's arrays, by its capacity and fields. */
size_t tt_buffer_bytes(const tt_buffer *buffer);
/* Points a buffer's arrays into such a block. */
void tt_buffer_lay_out(tt_buffer *buffer, void *block);
TT_END_C

#endif
