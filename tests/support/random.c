#include "tests/support/random.h"

#include "tests/support/kernels.h"

/* SplitMix64. */
uint64_t random_bits(random_stream *stream)
{
    uint64_t bits = stream->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

double random_uniform(random_stream *stream, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(stream) >> 11) * 0x1p-53);
}

int64_t random_integer(random_stream *stream, int64_t low, int64_t high)
{
    return low + (int64_t)(random_bits(stream) % (uint64_t)(high - low + 1));
}

void append_segment(tt_buffer *buffer, const tt_segment *segment)
{
    if (buffer->count == buffer->capacity) {
        EXPECT_OK(tt_buffer_reserve(buffer, 2 * buffer->count + 1, &error));
    }
    tt_buffer_put(buffer, buffer->count++, segment);
}

/* Normalises the direction and draws the optional fields. */
static void complete_and_append(tt_buffer *buffer, tt_segment segment, random_stream *stream)
{
    const double norm = sqrt(tt_square_norm(segment.direction));
    for (int a = 0; a < 3; a++) {
        segment.direction[a] /= norm;
    }
    segment.weight = random_uniform(stream, 0.5, 2);
    segment.energy = pow(10, random_uniform(stream, 0, 7));
    segment.material = (int32_t)random_integer(stream, 0, 2);
    segment.history = buffer->count;
    append_segment(buffer, &segment);
}

tt_buffer random_segments(uint64_t seed, int64_t count, double reach, double longest)
{
    random_stream stream = {seed};
    tt_buffer buffer = {.fields = TT_ALL_FIELDS};
    while (buffer.count < count) {
        tt_segment segment = {.length = random_uniform(&stream, 0, longest)};
        for (int a = 0; a < 3; a++) {
            segment.position[a] = random_uniform(&stream, -reach, reach);
            segment.direction[a] = random_uniform(&stream, -1, 1);
        }
        if (tt_square_norm(segment.direction) <= 1) {
            complete_and_append(&buffer, segment, &stream);
        }
    }
    return buffer;
}

/* A multiple of `unit`, up to `most` of them, and zero at least one time in three. */
static double lattice_number(random_stream *stream, int most, double unit)
{
    static const double near_zeros[] = {-0.0,   -0.0,    1e-20,  -1e-20,
                                        1e-170, -1e-300, 5e-324, -5e-324};
    const int64_t whole = random_integer(stream, 0, 2) ? random_integer(stream, -most, most) : 0;
    const int64_t pick = random_integer(stream, 0, 39);
    return whole == 0 && pick < 8 ? near_zeros[pick] : (double)whole * unit;
}

tt_buffer lattice_segments(uint64_t seed, int64_t count)
{
    static const double lengths[] = {0, 1e-300, 1e-12, 0.5, 1, 1, 2, 3, 5, 5, 20, 20, 20, 1e12};
    random_stream stream = {seed};
    tt_buffer buffer = {.fields = TT_ALL_FIELDS};
    while (buffer.count < count) {
        tt_segment segment = {
            .length = lengths[random_bits(&stream) % (sizeof lengths / sizeof *lengths)]};
        for (int a = 0; a < 3; a++) {
            segment.position[a] = lattice_number(&stream, 10, 0.5);
            segment.direction[a] = lattice_number(&stream, 4, 1);
        }
        if (tt_square_norm(segment.direction) >= 1) {
            complete_and_append(&buffer, segment, &stream);
        }
    }
    return buffer;
}
