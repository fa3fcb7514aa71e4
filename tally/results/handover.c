/* Handing sums over a frame at a time: all of its values are formed in loops that vectorise, and
 * then spread over the caller's arrays by a table of a brick's voxels. */
#include "tally/results/handover.h"

#include "core/segment.h"
#include "tally/results/estimate.h"

#include <omp.h>
#include <stdlib.h>

enum {
    LANES = 4,
    LINE_WORDS = 8,
    /* A brick lies in more of the caller's rows than a processor follows by itself. */
    VOXELS_AHEAD = 16,
    FRAMES_AHEAD = 4,
    FRAMES_AT_A_GLANCE = 32,
    /* Passing over this many pages costs less than taking one frame out of turn. */
    PAGES_PER_FRAME = 16
};

typedef uint64_t integers
    __attribute__((vector_size(LANES * sizeof(uint64_t)), may_alias, aligned(8)));
typedef double reals __attribute__((vector_size(LANES * sizeof(double)), may_alias, aligned(8)));

typedef struct planes {
    int first, end;
} planes;

/* One thread's way through the frames. */
typedef struct route {
    const int32_t *frame_of_page; /* plus 1. If not NULL, a turn is a page; otherwise a frame */
    int64_t first_turn, end_turn;
    int64_t first_frame, end_frame; /* its share of the search for planes in use */
    unsigned *in_use;               /* all threads' findings */
} route;

typedef struct brick {
    int64_t first, end; /* addresses */
    int64_t element;    /* of the first, in the caller's arrays */
    bool whole;         /* it has no padding */
} brick;

/* The element of each voxel of a brick, less that of the first. */
static void lay_out_brick(const tt_handover *from, int64_t *in_brick)
{
    const tt_layout *layout = from->layout;
    int64_t step[3] = {from->stride[0], from->stride[1], from->stride[2]};
    in_brick[0] = 0;
    for (int bit = 0; bit < layout->brick_bits; bit++) {
        int64_t *own = &step[layout->axis_of_bit[bit]];
        for (int voxel = 0; voxel < 1 << bit; voxel++) {
            in_brick[(1 << bit) + voxel] = in_brick[voxel] + *own;
        }
        *own *= 2;
    }
}

/* Where groups lie between a brick's voxels, or voxels are renumbered, each bin counts as a brick.
 */
static brick lone_bin_at(const tt_handover *from, int64_t address)
{
    const tt_layout *layout = from->layout;
    brick found = {.first = address - address % layout->columns};
    found.end = found.first + layout->columns;
    int64_t bin = tt_bin_at(layout, found.first);
    for (int a = 0; a < 3; a++) {
        found.element += bin % layout->count[a] * from->stride[a];
        bin /= layout->count[a];
    }
    found.element += tt_element_of_group(from, bin);
    return found;
}

TT_INLINE brick brick_at(const tt_handover *from, int64_t address)
{
    const tt_layout *layout = from->layout;
    if (layout->voxel_stride != layout->columns || layout->given_cells != NULL) {
        return lone_bin_at(from, address);
    }
    const int64_t words = (int64_t)layout->columns << layout->brick_bits;
    int64_t number = address / words;
    brick found = {.first = number * words, .end = (number + 1) * words, .whole = true};
    for (int a = 0; a < 3; a++) {
        const int64_t corner = number % layout->bricks[a] << layout->bits_of_axis[a];
        number /= layout->bricks[a];
        found.element += corner * from->stride[a];
        found.whole &= corner + (1 << layout->bits_of_axis[a]) <= layout->count[a];
    }
    found.element += tt_element_of_group(from, number);
    found.whole &= number < layout->groups;
    return found;
}

TT_INLINE bool is_blank(const tt_word *frame)
{
    uint64_t any = 0;
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        any |= frame[n].bits;
    }
    return any == 0;
}

/* Most planes are blank throughout, so this must go as fast as memory does. */
TT_INLINE bool are_blank(const tt_word *words, int64_t frames)
{
    for (int64_t first = 0; first < frames; first += FRAMES_AT_A_GLANCE) {
        const int64_t end = tt_min(first + FRAMES_AT_A_GLANCE, frames) * TT_PAGE_WORDS;
        integers even = {0};
        integers odd = {0};
#pragma GCC unroll 4
        for (int64_t n = first * TT_PAGE_WORDS; n < end; n += 2 * LANES) {
            even |= *(const integers *)&words[n];
            odd |= *(const integers *)&words[n + LANES];
        }
        even |= odd;
        if ((even[0] | even[1] | even[2] | even[3]) != 0) {
            return false;
        }
    }
    return true;
}

/* All other planes are blank. Every thread of the team calls it. */
TT_INLINE planes planes_in_use(const tt_sums *sums, const route *way)
{
    for (int plane = 0; plane < sums->planes && way->first_frame < way->end_frame; plane++) {
        if (!are_blank(tt_word_at(sums, plane, way->first_frame * TT_PAGE_WORDS),
                       way->end_frame - way->first_frame)) {
#pragma omp atomic
            *way->in_use |= 1U << plane;
        }
    }
#pragma omp barrier
    const unsigned used = *way->in_use;
    return used != 0 ? (planes){__builtin_ctz(used), 32 - __builtin_clz(used)} : (planes){0, 0};
}

/* The steps of tt_carry and tt_value_of_digits, below the top digit. Digits and carries are held
 * 2^31 too high, so they need neither a signed shift nor a conversion, which AVX2 lacks. */
TT_INLINE void take_digits(const tt_sums *sums, planes used, int64_t place, double *value)
{
    const uint64_t bias = UINT64_C(1) << 31;
    const uint64_t exponent = tt_bits_of(0x1p52);
    const double lowest_unit = tt_power_of_two(sums->lowest_bit + used.first * TT_DIGIT_BITS);
    tt_word *const lowest = tt_word_at(sums, used.first, place);
    const int64_t plane_words = sums->plane_words;
    for (int n = 0; n < TT_PAGE_WORDS; n += LANES) {
        integers carry = (integers){0} + bias;
        reals total = {0};
        double unit = lowest_unit;
        for (int plane = 0; plane < used.end - used.first; plane++) {
            integers *digits = (integers *)&lowest[plane * plane_words + n];
            const integers sum = *digits + carry + (bias << TT_DIGIT_BITS);
            *digits = (integers){0};
            carry = sum >> TT_DIGIT_BITS;
            total += ((reals)((sum & UINT32_MAX) | exponent) - (0x1p52 + 0x1p31)) * unit;
            unit *= 0x1p32;
        }
        *(reals *)&value[n] = total + ((reals)(carry | exponent) - (0x1p52 + 0x1p31)) * unit;
    }
}

/* For the rare frame that reaches the top digit. A sum out of range becomes NaN. */
static void take_huge_digits(const tt_sums *sums, int64_t place, double *value)
{
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        int64_t digit[TT_SUM_DIGITS];
        for (int plane = 0; plane < TT_SUM_DIGITS; plane++) {
            digit[plane] = (int64_t)tt_word_at(sums, plane, place + n)->bits;
        }
        tt_erase(sums, place + n);
        value[n] = tt_carry(digit, TT_SUM_DIGITS)
                       ? tt_value_of_digits(digit, TT_SUM_DIGITS, sums->lowest_bit)
                       : NAN;
    }
}

TT_INLINE void take_reals(tt_word *frame, double *value)
{
#pragma GCC unroll 16 /* or it becomes two calls, which take longer */
    for (int n = 0; n < TT_PAGE_WORDS; n += LANES) {
        *(reals *)&value[n] = *(reals *)&frame[n];
        *(reals *)&frame[n] = (reals){0};
    }
}

/* Gives a frame's values and clears it, or says that it is blank. */
TT_INLINE bool take_values(const tt_sums *sums, planes used, int64_t place, double *value)
{
    while (used.first < used.end && is_blank(tt_word_at(sums, used.first, place))) {
        used.first++;
    }
    if (used.first >= used.end) {
        return false;
    }
    while (used.end - 1 > used.first && is_blank(tt_word_at(sums, used.end - 1, place))) {
        used.end--;
    }
    if (!tt_is_exact(sums)) {
        take_reals(tt_word_at(sums, 0, place), value);
    } else if (used.end < TT_SUM_DIGITS) {
        take_digits(sums, used, place, value);
    } else {
        take_huge_digits(sums, place, value);
    }
    return true;
}

TT_INLINE bool are_finite(const double *value)
{
    /* Only an exponent of all ones carries into the sign's bit. */
    uint64_t carried = 0;
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        carried |= (tt_bits_of(value[n]) & INT64_MAX) + (UINT64_C(1) << 52);
    }
    return carried >> 63 == 0;
}

static bool losses_matter(const tt_handover *from, int64_t place, const double *value)
{
    const int64_t address = tt_address_at(&from->pages, place);
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        const double losses = from->sums.losses[place + n].real;
        if (losses != 0 && from->columns[(address + n) % from->layout->columns] != NULL &&
            tt_losses_matter(losses, value != NULL ? value[n] : 0)) {
            return true;
        }
    }
    return false;
}

/* Adds the values of a brick's words `first` to `end` - 1. */
TT_INLINE void spread(const tt_handover *from, const int64_t *in_brick, brick part, int first,
                      int end, const double *value)
{
    const int columns = from->layout->columns;
    const int64_t ahead = VOXELS_AHEAD * from->stride[0];
    for (int column = 0; column < columns; column++) {
        double *to = from->columns[column];
        if (to == NULL) {
            continue;
        }
        int voxel = (first + columns - 1 - column) / columns;
        int word = voxel * columns + column;
        /* Scored and blank bins come in no order, so a branch is only for padding. */
        for (; part.whole && word < end; word += columns) {
            double *sum = &to[part.element + in_brick[voxel++]];
            __builtin_prefetch(sum + ahead, 1);
            *sum += value[word - first];
        }
        for (; word < end; word += columns, voxel++) {
            if (value[word - first] != 0) {
                to[part.element + in_brick[voxel]] += value[word - first];
            }
        }
    }
}

/* The frame that is taken at this turn, or -1. */
TT_INLINE int64_t frame_at(const route *way, int64_t turn)
{
    return way->frame_of_page != NULL ? way->frame_of_page[turn] - 1 : turn;
}

TT_INLINE void prefetch_frame(const tt_sums *sums, planes used, int64_t frame)
{
    for (int plane = used.first; frame >= 0 && plane < used.end; plane++) {
        for (int n = 0; n < TT_PAGE_WORDS; n += LINE_WORDS) {
            __builtin_prefetch(tt_word_at(sums, plane, frame * TT_PAGE_WORDS + n));
        }
    }
}

TT_INLINE unsigned take_frames(const tt_handover *from, const route *way)
{
    const tt_sums *sums = &from->sums;
    int64_t in_brick[1 << TT_BRICK_BITS];
    lay_out_brick(from, in_brick);
    const planes used = planes_in_use(sums, way);
    unsigned found = 0;
    for (int64_t turn = way->first_turn; turn < way->end_turn; turn++) {
        if (turn + FRAMES_AHEAD < way->end_turn) {
            prefetch_frame(sums, used, frame_at(way, turn + FRAMES_AHEAD));
        }
        const int64_t place = frame_at(way, turn) * TT_PAGE_WORDS;
        if (place < 0) {
            continue;
        }
        const int64_t address =
            way->frame_of_page != NULL ? turn * TT_PAGE_WORDS : tt_address_at(&from->pages, place);
        _Alignas(64) double value[TT_PAGE_WORDS];
        const bool scored = take_values(sums, used, place, value);
        if (from->bits_dropped && losses_matter(from, place, scored ? value : NULL)) {
            found |= TT_FOUND_UNDERFLOW;
        }
        found |= scored && !are_finite(value) ? TT_FOUND_OVERFLOW : 0;
        for (int done = 0; scored && done < TT_PAGE_WORDS;) {
            const brick part = brick_at(from, address + done);
            const int first = (int)(address + done - part.first);
            const int count = (int)tt_min(part.end - address, TT_PAGE_WORDS) - done;
            spread(from, in_brick, part, first, first + count, value + done);
            done += count;
        }
    }
    return found;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static unsigned take_frames_with_avx2(const tt_handover *from,
                                                                      const route *way)
{
    return take_frames(from, way);
}
#endif

static unsigned take_share(const tt_handover *from, const route *way)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return take_frames_with_avx2(from, way);
    }
#endif
    return take_frames(from, way);
}

/* A sparse pool's frames lie in no order, and the caller's arrays are best written in their own.
 * NULL if that is not worth the memory, or there is none. */
static int32_t *index_frames(const tt_handover *from, int64_t frames, int64_t pages)
{
    const bool pays = from->pages.table != NULL && pages <= frames * PAGES_PER_FRAME;
    int32_t *frame_of_page = pays ? calloc(pages, sizeof *frame_of_page) : NULL;
    for (int32_t frame = 0; frame_of_page != NULL && frame < frames; frame++) {
        frame_of_page[from->pages.page_in_frame[frame]] = frame + 1;
    }
    return frame_of_page;
}

/* Of this thread, or of the one so many after it. */
static int64_t start_of_share(int64_t count, int later)
{
    return count * (omp_get_thread_num() + later) / omp_get_num_threads();
}

unsigned tt_hand_frames_over(const tt_handover *from, int64_t frames)
{
    const int64_t pages = from->layout->words / TT_PAGE_WORDS;
    int32_t *frame_of_page = index_frames(from, frames, pages);
    const int64_t turns = frame_of_page != NULL ? pages : frames;
    const bool large = frames * TT_PAGE_WORDS >= TT_PARALLEL_HANDOVER_PLACES;
    unsigned in_use = 0;
    unsigned found = 0;
#pragma omp parallel reduction(| : found) if (large)
    found =
        take_share(from, &(route){frame_of_page, start_of_share(turns, 0), start_of_share(turns, 1),
                                  start_of_share(frames, 0), start_of_share(frames, 1), &in_use});
    free(frame_of_page);
    return found;
}
