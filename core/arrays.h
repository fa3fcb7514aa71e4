/* Segments as they travel inside the library: the arrays of tt_segments and of
 * tt_extended_segments side by side. The public structs are converted at the door. */
#ifndef TT_CORE_ARRAYS_H
#define TT_CORE_ARRAYS_H

#include "core/fields.h"
#include "core/segment.h"

/* Optional arrays that no caller has. See tt_segment. */
enum { TT_OUTER_BIN = 64, TT_LEAD = 128 };

typedef struct tt_arrays {
    int64_t count;
    const double *x, *y, *z, *u, *v, *w, *length, *energy, *weight;
    const int32_t *material;
    const int64_t *history;
    tt_memory memory;
    const double *time, *time_end;
    const int32_t *particle, *outer_bin;
    const double *lead;
} tt_arrays;

/* To tt_arrays what tt_buffer is to tt_segments. */
typedef struct tt_array_buffer {
    tt_memory memory;
    unsigned fields;
    int64_t count, capacity;
    double *x, *y, *z, *u, *v, *w, *length, *energy, *weight;
    int32_t *material;
    int64_t *history;
    double *time, *time_end;
    int32_t *particle, *outer_bin;
    double *lead;
} tt_array_buffer;

/* ---- To and from the public structs ---- */

TT_INLINE tt_arrays tt_arrays_of(const tt_segments *from)
{
    const tt_arrays arrays = {
        from->count,  from->x,      from->y,      from->z,      from->u,        from->v,
        from->w,      from->length, from->energy, from->weight, from->material, from->history,
        from->memory, NULL,         NULL,         NULL,         NULL,           NULL};
    return arrays;
}

TT_INLINE tt_arrays tt_arrays_of_extended(const tt_extended_segments *from)
{
    tt_arrays arrays = tt_arrays_of(&from->segments);
    arrays.time = from->time;
    arrays.time_end = from->time_end;
    arrays.particle = from->particle;
    return arrays;
}

TT_INLINE tt_extended_segments tt_extended_of(const tt_arrays *from)
{
    const tt_extended_segments extended = {
        sizeof extended,
        {from->count, from->x, from->y, from->z, from->u, from->v, from->w, from->length,
         from->energy, from->weight, from->material, from->history, from->memory},
        from->time,
        from->time_end,
        from->particle};
    return extended;
}

TT_INLINE tt_arrays tt_arrays_in(const tt_array_buffer *from)
{
    const tt_arrays arrays = {
        from->count,  from->x,      from->y,        from->z,        from->u,         from->v,
        from->w,      from->length, from->energy,   from->weight,   from->material,  from->history,
        from->memory, from->time,   from->time_end, from->particle, from->outer_bin, from->lead};
    return arrays;
}

/* ---- One segment ---- */

/* Fills in what filters and responses may look at. `once`: a GPU need not keep it in its cache. */
TT_INLINE void tt_read_attributes(tt_segment *segment, const tt_arrays *arrays, int64_t index,
                                  bool once)
{
    segment->energy = arrays->energy ? tt_read_real(arrays->energy + index, once) : 0.0;
    segment->material = arrays->material ? arrays->material[index] : 0;
    segment->particle = arrays->particle ? arrays->particle[index] : 0;
    segment->outer_bin = arrays->outer_bin ? arrays->outer_bin[index] : 0;
    segment->lead = arrays->lead ? arrays->lead[index] : 0;
}

/* Without its times, which only a sieve reads. */
TT_INLINE tt_segment tt_segment_in(const tt_arrays *arrays, int64_t index)
{
    tt_segment segment;
    segment.position[0] = arrays->x[index];
    segment.position[1] = arrays->y[index];
    segment.position[2] = arrays->z[index];
    segment.direction[0] = arrays->u[index];
    segment.direction[1] = arrays->v[index];
    segment.direction[2] = arrays->w[index];
    segment.length = arrays->length[index];
    segment.weight = arrays->weight ? arrays->weight[index] : 1.0;
    tt_read_attributes(&segment, arrays, index, false);
    segment.history = arrays->history ? arrays->history[index] : 0;
    segment.time = segment.time_end = 0;
    return segment;
}

TT_INLINE tt_segment tt_timed_segment_in(const tt_arrays *arrays, int64_t index)
{
    tt_segment segment = tt_segment_in(arrays, index);
    if (arrays->time) {
        segment.time = arrays->time[index];
        segment.time_end = arrays->time_end[index];
    }
    return segment;
}

/* For a buffer with no optional arrays but these. */
enum { TT_USUAL_FIELDS = TT_ENERGY | TT_WEIGHT };
TT_INLINE void tt_array_buffer_put_usual(const tt_array_buffer *buffer, int64_t index,
                                         const tt_segment *segment)
{
    buffer->x[index] = segment->position[0];
    buffer->y[index] = segment->position[1];
    buffer->z[index] = segment->position[2];
    buffer->u[index] = segment->direction[0];
    buffer->v[index] = segment->direction[1];
    buffer->w[index] = segment->direction[2];
    buffer->length[index] = segment->length;
    if (buffer->energy) {
        buffer->energy[index] = segment->energy;
    }
    if (buffer->weight) {
        buffer->weight[index] = segment->weight;
    }
}

TT_INLINE void tt_array_buffer_put(const tt_array_buffer *buffer, int64_t index,
                                   const tt_segment *segment)
{
    tt_array_buffer_put_usual(buffer, index, segment);
    if (buffer->material) {
        buffer->material[index] = segment->material;
    }
    if (buffer->history) {
        buffer->history[index] = segment->history;
    }
    if (buffer->time) {
        buffer->time[index] = segment->time;
        buffer->time_end[index] = segment->time_end;
    }
    if (buffer->particle) {
        buffer->particle[index] = segment->particle;
    }
    if (buffer->outer_bin) {
        buffer->outer_bin[index] = segment->outer_bin;
    }
    if (buffer->lead) {
        buffer->lead[index] = segment->lead;
    }
}

/* ---- The public structs, for the same two steps ---- */

TT_INLINE tt_segment tt_segment_at(const tt_segments *segments, int64_t index)
{
    const tt_arrays arrays = tt_arrays_of(segments);
    return tt_segment_in(&arrays, index);
}

TT_INLINE tt_array_buffer tt_array_buffer_of(const tt_buffer *from)
{
    const tt_array_buffer buffer = {from->memory,  from->fields & TT_ALL_FIELDS,
                                    from->count,   from->capacity,
                                    from->x,       from->y,
                                    from->z,       from->u,
                                    from->v,       from->w,
                                    from->length,  from->energy,
                                    from->weight,  from->material,
                                    from->history, NULL,
                                    NULL,          NULL,
                                    NULL,          NULL};
    return buffer;
}

TT_INLINE void tt_buffer_put(const tt_buffer *buffer, int64_t index, const tt_segment *segment)
{
    const tt_array_buffer wide = tt_array_buffer_of(buffer);
    tt_array_buffer_put(&wide, index, segment);
}

TT_BEGIN_C
/* Gives a public buffer the arrays of one that tt_array_buffer_of made of it. */
void tt_buffer_take(tt_buffer *buffer, const tt_array_buffer *from);

/* ---- As the functions of like names for tt_segments and tt_buffer ---- */

TT_PRIVATE_API tt_fields tt_array_fields(const tt_arrays *arrays);
unsigned tt_optional_arrays(const tt_arrays *arrays);
tt_arrays tt_arrays_slice(const tt_arrays *arrays, int64_t first, int64_t count);
/* Checks the times too. */
TT_PRIVATE_API tt_status tt_arrays_check(const tt_arrays *arrays, tt_error *error);
TT_PRIVATE_API tt_status tt_array_buffer_reserve(tt_array_buffer *buffer, int64_t capacity,
                                                 tt_error *error);
tt_status tt_array_buffer_append(tt_array_buffer *buffer, const tt_arrays *arrays, tt_error *error);
TT_PRIVATE_API void tt_array_buffer_free(tt_array_buffer *buffer);
TT_PRIVATE_API void tt_array_buffer_set_fields(tt_array_buffer *buffer, unsigned fields);

/* Copies the arrays that `from` has, within the host. */
void tt_arrays_copy(const tt_arrays *to, const tt_arrays *from);
/* A full buffer with the count and fields of these arrays, and as yet none of its own. */
tt_array_buffer tt_array_buffer_like(const tt_arrays *arrays, tt_memory memory);
/* The size of the one block that holds a buffer's arrays, by its capacity and fields. */
size_t tt_array_buffer_bytes(const tt_array_buffer *buffer);
/* Points a buffer's arrays into such a block. */
void tt_array_buffer_lay_out(tt_array_buffer *buffer, void *block);
TT_END_C

#endif
