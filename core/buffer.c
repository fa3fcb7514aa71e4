/* The public calls on segments and buffers, in terms of the library's own arrays. */
#include "core/arrays.h"
#include "core/error.h"

tt_fields tt_fields_of(const tt_segments *segments)
{
    const tt_arrays arrays = tt_arrays_of(segments);
    return tt_array_fields(&arrays);
}

unsigned tt_optional_fields(const tt_segments *segments)
{
    const tt_arrays arrays = tt_arrays_of(segments);
    return tt_optional_arrays(&arrays);
}

tt_extended_segments tt_extended_slice(const tt_extended_segments *segments, int64_t first,
                                       int64_t count)
{
    tt_arrays slice = {.count = -1};
    if (segments != NULL && segments->size == sizeof *segments) {
        const tt_arrays arrays = tt_arrays_of_extended(segments);
        slice = tt_arrays_slice(&arrays, first, count);
    }
    return tt_extended_of(&slice);
}

tt_segments tt_segments_slice(const tt_segments *segments, int64_t first, int64_t count)
{
    if (segments == NULL) {
        return (tt_segments){.count = -1};
    }
    const tt_extended_segments extended = {.size = sizeof extended, .segments = *segments};
    return tt_extended_slice(&extended, first, count).segments;
}

tt_segments tt_buffer_segments(const tt_buffer *buffer)
{
    if (buffer == NULL) {
        return (tt_segments){0};
    }
    const tt_array_buffer wide = tt_array_buffer_of(buffer);
    const tt_arrays arrays = tt_arrays_in(&wide);
    return tt_extended_of(&arrays).segments;
}

void tt_buffer_take(tt_buffer *buffer, const tt_array_buffer *from)
{
    *buffer =
        (tt_buffer){from->memory, buffer->fields, from->count,  from->capacity, from->x,
                    from->y,      from->z,        from->u,      from->v,        from->w,
                    from->length, from->energy,   from->weight, from->material, from->history};
}

void tt_buffer_free(tt_buffer *buffer)
{
    if (buffer != NULL) {
        tt_array_buffer wide = tt_array_buffer_of(buffer);
        tt_array_buffer_free(&wide);
        tt_buffer_take(buffer, &wide);
    }
}

void tt_buffer_set_fields(tt_buffer *buffer, unsigned fields)
{
    if (buffer->fields != fields) {
        tt_buffer_free(buffer);
        buffer->fields = fields;
    }
}

tt_status tt_buffer_reserve(tt_buffer *buffer, int64_t capacity, tt_error *error)
{
    TT_NEED(buffer, error);
    tt_array_buffer wide = tt_array_buffer_of(buffer);
    const tt_status status = tt_array_buffer_reserve(&wide, capacity, error);
    tt_buffer_take(buffer, &wide);
    return status;
}

tt_status tt_buffer_append(tt_buffer *buffer, const tt_segments *segments, tt_error *error)
{
    TT_NEED(buffer, error);
    TT_NEED(segments, error);
    const tt_arrays arrays = tt_arrays_of(segments);
    tt_array_buffer wide = tt_array_buffer_of(buffer);
    const tt_status status = tt_array_buffer_append(&wide, &arrays, error);
    tt_buffer_take(buffer, &wide);
    return status;
}
