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

TT_BEGIN_C
tt_fields tt_fields_of(const tt_segments *segments);
/* Segments whose arrays are given in the order of that list. */
tt_segments tt_segments_of_fields(const void *const at[TT_FIELD_COUNT], int64_t count,
                                  tt_memory memory);
/* The optional arrays that are present, as in tt_buffer.fields. */
unsigned tt_optional_fields(const tt_segments *segments);
TT_END_C

#endif
