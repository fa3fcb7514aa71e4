#include "tests/support/times.h"

#include "tests/support/kernels.h"

static double draw_time(random_stream *stream, int64_t low, int64_t high)
{
    return random_integer(stream, 0, 2) == 0
               ? 0.5 * (double)random_integer(stream, 2 * low, 2 * high)
               : random_uniform(stream, (double)low, (double)high);
}

tt_array_buffer with_random_times(const tt_buffer *segments, uint64_t seed)
{
    random_stream stream = {seed};
    const tt_segments all = tt_buffer_segments(segments);
    tt_array_buffer timed = {.fields = segments->fields | TT_TIME | TT_PARTICLE};
    EXPECT_OK(tt_array_buffer_reserve(&timed, all.count, &error));
    for (; timed.count < all.count; timed.count++) {
        tt_segment segment = tt_segment_at(&all, timed.count);
        segment.time = draw_time(&stream, -1, 5);
        segment.time_end = segment.time + draw_time(&stream, 0, 3);
        segment.particle = (int32_t)(timed.count % 3);
        tt_array_buffer_put(&timed, timed.count, &segment);
    }
    return timed;
}

tt_array_buffer copy_arrays(const tt_array_buffer *buffer, tt_memory memory)
{
    const tt_arrays arrays = tt_arrays_in(buffer);
    tt_array_buffer copy = {.memory = memory, .fields = buffer->fields};
    EXPECT_OK(tt_array_buffer_append(&copy, &arrays, &error));
    return copy;
}

tt_extended_segments extended_in(const tt_array_buffer *buffer)
{
    const tt_arrays arrays = tt_arrays_in(buffer);
    return tt_extended_of(&arrays);
}

#define PACKED(array, type) ((tt_strided){array, type, sizeof *(array)})

tt_slots slots_over(const tt_extended_segments *segments)
{
    const tt_segments *plain = &segments->segments;
    return (tt_slots){.size = sizeof(tt_slots),
                      .memory = plain->memory,
                      .capacity = plain->count,
                      .x = PACKED(plain->x, TT_FLOAT64),
                      .y = PACKED(plain->y, TT_FLOAT64),
                      .z = PACKED(plain->z, TT_FLOAT64),
                      .u = PACKED(plain->u, TT_FLOAT64),
                      .v = PACKED(plain->v, TT_FLOAT64),
                      .w = PACKED(plain->w, TT_FLOAT64),
                      .length = PACKED(plain->length, TT_FLOAT64),
                      .weight = PACKED(plain->weight, TT_FLOAT64),
                      .energy = PACKED(plain->energy, TT_FLOAT64),
                      .material = PACKED(plain->material, TT_INT32),
                      .particle = PACKED(segments->particle, TT_INT32),
                      .time = PACKED(segments->time, TT_FLOAT64),
                      .time_end = PACKED(segments->time_end, TT_FLOAT64)};
}

tt_tally *make_detailed_tally(const tt_tally_options *options, tt_tally_details details)
{
    tt_tally *tally = NULL;
    details.size = sizeof details;
    EXPECT_OK(tt_tally_create_with(options, &details, &tally, &error));
    return tally;
}

tt_filter_counts filter_counts_of(tt_tally *tally)
{
    tt_filter_counts counts = {.size = sizeof counts};
    EXPECT_OK(tt_tally_filter_counts(tally, &counts, &error));
    return counts;
}
