/* Segment arrays in host, pinned or device memory. A buffer's arrays share one allocation. */
#include "core/arrays.h"
#include "core/device.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Arrays start on multiples of this many segments, so that a warp's loads are aligned. */
enum { ALIGNMENT = 32 };
enum { SEGMENTS_PER_TASK = 1 << 12 };
#define MAX_SEGMENTS (INT64_C(1) << 44)

#define FIELD(array)                                                                               \
    {                                                                                              \
        (char *)(array), sizeof *(array)                                                           \
    }

tt_fields tt_array_fields(const tt_arrays *segments)
{
    return (tt_fields){{FIELD(segments->x), FIELD(segments->y), FIELD(segments->z),
                        FIELD(segments->u), FIELD(segments->v), FIELD(segments->w),
                        FIELD(segments->length), FIELD(segments->energy), FIELD(segments->weight),
                        FIELD(segments->material), FIELD(segments->history), FIELD(segments->time),
                        FIELD(segments->time_end), FIELD(segments->particle),
                        FIELD(segments->outer_bin), FIELD(segments->lead)}};
}

static void copy_part(tt_field_array to, tt_field_array from, int64_t first, int64_t count)
{
    if (from.data != NULL) {
        memcpy(to.data + first * from.size, from.data + first * from.size, count * from.size);
    }
}

/* One thread copies at a fraction of the speed that a GPU's bus takes. */
void tt_arrays_copy(const tt_arrays *to, const tt_arrays *from)
{
    const tt_fields source = tt_array_fields(from);
    const tt_fields target = tt_array_fields(to);
    if (from->count <= SEGMENTS_PER_TASK) { /* even a team of one makes system calls */
        for (int n = 0; n < TT_ARRAY_COUNT; n++) {
            copy_part(target.field[n], source.field[n], 0, from->count);
        }
        return;
    }
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int n = 0; n < TT_ARRAY_COUNT; n++) {
        for (int64_t first = 0; first < from->count; first += SEGMENTS_PER_TASK) {
            copy_part(target.field[n], source.field[n], first,
                      tt_min(SEGMENTS_PER_TASK, from->count - first));
        }
    }
}

unsigned tt_optional_arrays(const tt_arrays *arrays)
{
    return (arrays->energy ? TT_ENERGY : 0) | (arrays->weight ? TT_WEIGHT : 0) |
           (arrays->material ? TT_MATERIAL : 0) | (arrays->history ? TT_HISTORY : 0) |
           (arrays->time && arrays->time_end ? TT_TIME : 0) | (arrays->particle ? TT_PARTICLE : 0) |
           (arrays->outer_bin ? TT_OUTER_BIN : 0) | (arrays->lead ? TT_LEAD : 0);
}

tt_arrays tt_arrays_slice(const tt_arrays *arrays, int64_t first, int64_t count)
{
    if (first < 0 || count < 0) {
        return (tt_arrays){.count = -1};
    }
    const tt_fields fields = tt_array_fields(arrays);
    const void *at[TT_ARRAY_COUNT];
    for (int n = 0; n < TT_ARRAY_COUNT; n++) {
        const char *data = fields.field[n].data;
        at[n] = data != NULL ? data + (size_t)first * fields.field[n].size : NULL;
    }
    return (tt_arrays){count,          at[0],  at[1],  at[2],  at[3],  at[4],
                       at[5],          at[6],  at[7],  at[8],  at[9],  at[10],
                       arrays->memory, at[11], at[12], at[13], at[14], at[15]};
}

void tt_array_buffer_free(tt_array_buffer *buffer)
{
    if (buffer->memory == TT_HOST) {
        free(buffer->x);
    } else {
        tt_device_release(buffer->memory, buffer->x);
    }
    *buffer = (tt_array_buffer){.memory = buffer->memory, .fields = buffer->fields};
}

void tt_array_buffer_set_fields(tt_array_buffer *buffer, unsigned fields)
{
    if (buffer->fields != fields) {
        tt_array_buffer_free(buffer);
        buffer->fields = fields;
    }
}

static void *carve(char **next, size_t bytes, bool wanted)
{
    char *start = *next;
    *next += wanted ? bytes : 0;
    return wanted ? start : NULL;
}

tt_array_buffer tt_array_buffer_like(const tt_arrays *arrays, tt_memory memory)
{
    return (tt_array_buffer){.memory = memory,
                             .fields = tt_optional_arrays(arrays),
                             .count = arrays->count,
                             .capacity = arrays->count};
}

static size_t column_bytes(const tt_array_buffer *buffer)
{
    return (size_t)tt_divide_up(buffer->capacity, ALIGNMENT) * ALIGNMENT * sizeof(double);
}

size_t tt_array_buffer_bytes(const tt_array_buffer *buffer)
{
    const size_t column = column_bytes(buffer);
    const unsigned fields = buffer->fields;
    const int wide = 7 +
                     __builtin_popcount(fields & (TT_ENERGY | TT_WEIGHT | TT_HISTORY | TT_LEAD)) +
                     (fields & TT_TIME ? 2 : 0);
    const int narrow = __builtin_popcount(fields & (TT_MATERIAL | TT_PARTICLE | TT_OUTER_BIN));
    return (size_t)wide * column + (size_t)narrow * (column / 2);
}

void tt_array_buffer_lay_out(tt_array_buffer *buffer, void *block)
{
    const size_t column = column_bytes(buffer);
    char *next = block;
    double **required[] = {&buffer->x, &buffer->y, &buffer->z,     &buffer->u,
                           &buffer->v, &buffer->w, &buffer->length};
    for (size_t field = 0; field < sizeof required / sizeof *required; field++) {
        *required[field] = carve(&next, column, true);
    }
    buffer->energy = carve(&next, column, buffer->fields & TT_ENERGY);
    buffer->weight = carve(&next, column, buffer->fields & TT_WEIGHT);
    buffer->history = carve(&next, column, buffer->fields & TT_HISTORY);
    buffer->time = carve(&next, column, buffer->fields & TT_TIME);
    buffer->time_end = carve(&next, column, buffer->fields & TT_TIME);
    buffer->lead = carve(&next, column, buffer->fields & TT_LEAD);
    buffer->material = carve(&next, column / 2, buffer->fields & TT_MATERIAL);
    buffer->particle = carve(&next, column / 2, buffer->fields & TT_PARTICLE);
    buffer->outer_bin = carve(&next, column / 2, buffer->fields & TT_OUTER_BIN);
}

static tt_status allocate(tt_array_buffer *buffer, tt_error *error)
{
    const size_t bytes = tt_array_buffer_bytes(buffer);
    void *block = NULL;
    if (buffer->memory != TT_HOST) {
        TT_TRY(tt_device_allocate(buffer->memory, bytes, &block, error));
    } else if (bytes > tt_host_memory() || (block = aligned_alloc(64, bytes)) == NULL) {
        return TT_FAIL(error, TT_NO_RESOURCE, "out of memory: the segments need %.3g GB",
                       (double)bytes * 1e-9);
    }
    tt_array_buffer_lay_out(buffer, block);
    return TT_OK;
}

static tt_status copy_to_end(tt_array_buffer *buffer, const tt_arrays *segments, tt_error *error)
{
    const tt_arrays own = tt_arrays_in(buffer);
    const tt_fields to = tt_array_fields(&own);
    const tt_fields from = tt_array_fields(segments);
    for (int field = 0; field < TT_ARRAY_COUNT && segments->count > 0; field++) {
        if (to.field[field].data == NULL) {
            continue;
        }
        if (from.field[field].data == NULL) {
            return TT_FAIL(error, TT_BAD_INPUT, "the segments lack an array that the buffer has");
        }
        char *end = to.field[field].data + (size_t)buffer->count * to.field[field].size;
        const size_t bytes = (size_t)segments->count * to.field[field].size;
        TT_TRY(tt_memory_copy(buffer->memory, end, segments->memory, from.field[field].data, bytes,
                              NULL, error));
    }
    buffer->count += segments->count;
    return TT_OK;
}

tt_status tt_array_buffer_reserve(tt_array_buffer *buffer, int64_t capacity, tt_error *error)
{
    if ((unsigned)buffer->memory > TT_DEVICE) {
        return TT_FAIL(error, TT_BAD_INPUT, "the buffer's memory is not a tt_memory");
    }
    if (capacity <= buffer->capacity) {
        return TT_OK;
    }
    if (capacity > MAX_SEGMENTS) {
        return TT_OUT_OF_MEMORY(error);
    }
    tt_array_buffer grown = {
        .memory = buffer->memory, .fields = buffer->fields, .capacity = capacity};
    TT_TRY(allocate(&grown, error));
    const tt_arrays kept = tt_arrays_in(buffer);
    const tt_status status = copy_to_end(&grown, &kept, error);
    if (status != TT_OK) {
        tt_array_buffer_free(&grown);
        return status;
    }
    tt_array_buffer_free(buffer);
    *buffer = grown;
    return TT_OK;
}

tt_status tt_array_buffer_append(tt_array_buffer *buffer, const tt_arrays *arrays, tt_error *error)
{
    if (arrays->count < 0 || arrays->count > MAX_SEGMENTS) {
        return TT_FAIL(error, TT_BAD_INPUT, "the segment count is negative or past any memory");
    }
    const int64_t needed = buffer->count + arrays->count;
    if (needed > buffer->capacity) {
        TT_TRY(tt_array_buffer_reserve(buffer, tt_max(needed, buffer->capacity / 2 * 3), error));
    }
    return copy_to_end(buffer, arrays, error);
}
