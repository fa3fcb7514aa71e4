/* Moving the sums of the open batch into the caller's arrays, in one pass that also clears them. */
#include "core/error.h"
#include "core/segment.h"
#include "tally/planned.h"
#include "tally/results/estimate.h"

#include <string.h>

enum { PARALLEL_PLACES = 1 << 18 };
/* Carrying a 64-bit word reaches this many digits above it. */
enum { CARRY_DIGITS = 2 };

/* What a pass may find. */
enum { OVERFLOWED = 1, UNDERFLOWED = 2 };

typedef struct handover {
    const tt_layout *layout;
    tt_sums sums;
    tt_pages pages;
    bool bits_dropped; /* by some exact sum */
    double *const *columns;
    int64_t stride[4];
    int64_t in_brick[1 << TT_BRICK_BITS]; /* the element of each voxel, less that of the first */
} handover;

/* Leaves a blank row alone, as host pages cost memory once written. Within a row it does not
 * branch, as scored and blank bins come in no order. */
static unsigned take_doubles(tt_word *row, const int64_t *offset, int count, double *to,
                             int64_t stride)
{
    int first = 0;
    while (first < count && row[offset[first]].bits == 0) {
        first++;
    }
    while (count > first && row[offset[count - 1]].bits == 0) {
        count--;
    }
    bool finite = true;
    for (int i = first; i < count; i++) {
        const double value = row[offset[i]].real;
        row[offset[i]].bits = 0;
        finite &= tt_is_finite(value);
        to[i * stride] += value;
    }
    return finite ? 0 : OVERFLOWED;
}

static unsigned take_row(const handover *from, int64_t j, int64_t k, int64_t group, int column)
{
    const tt_layout *layout = from->layout;
    const int64_t *stride = from->stride;
    const int64_t row = layout->offset[1][j] + layout->offset[2][k] + group * layout->group_stride +
                        column * layout->column_stride;
    double dropped = 0;
    double *to = from->columns[column];
    return take_doubles(from->sums.words + row, layout->offset[0], layout->count[0],
                        to != NULL ? to + j * stride[1] + k * stride[2] + group * stride[3]
                                   : &dropped,
                        to != NULL ? stride[0] : 0);
}

static unsigned take_rows(const handover *from)
{
    const tt_layout *layout = from->layout;
    const int64_t rows = (int64_t)layout->count[1] * layout->count[2] * layout->groups;
    unsigned found = 0;
#pragma omp parallel for reduction(| : found) if (layout->words >= PARALLEL_PLACES)
    for (int64_t row = 0; row < rows; row++) {
        const int64_t slab = row / layout->count[1];
        for (int column = 0; column < layout->columns; column++) {
            found |= take_row(from, row % layout->count[1], slab % layout->count[2],
                              slab / layout->count[2], column);
        }
    }
    return found;
}

/* The brick that a thread is in. Finding an address's bin takes many divisions, so it is done
 * once a brick. */
typedef struct brick {
    int64_t first, end; /* addresses */
    int64_t element;    /* of the first, in the caller's arrays */
} brick;

static brick brick_at(const handover *from, int64_t address)
{
    const tt_layout *layout = from->layout;
    const bool voxels_adjoin = layout->voxel_stride == layout->columns;
    const int64_t words = (int64_t)layout->columns << (voxels_adjoin ? layout->brick_bits : 0);
    brick found = {.first = address - address % words};
    found.end = found.first + words;
    int64_t bin = tt_bin_at(layout, found.first);
    for (int a = 0; a < 3; a++) {
        found.element += bin % layout->count[a] * from->stride[a];
        bin /= layout->count[a];
    }
    found.element += bin * from->stride[3];
    return found;
}

static void lay_out_brick(handover *from)
{
    const tt_layout *layout = from->layout;
    int64_t step[3] = {from->stride[0], from->stride[1], from->stride[2]};
    for (int bit = 0; bit < layout->brick_bits; bit++) {
        int64_t *own = &step[layout->axis_of_bit[bit]];
        for (int voxel = 0; voxel < 1 << bit; voxel++) {
            from->in_brick[(1 << bit) + voxel] = from->in_brick[voxel] + *own;
        }
        *own *= 2;
    }
}

/* NULL if its column is dropped. */
static double *element_at(const handover *from, brick *near, int64_t address)
{
    if (address < near->first || address >= near->end) {
        *near = brick_at(from, address);
    }
    const uint32_t word = (uint32_t)(address - near->first);
    const uint32_t columns = (uint32_t)from->layout->columns;
    const uint32_t voxel = columns > 1 ? word / columns : word;
    double *to = from->columns[word - voxel * columns];
    return to != NULL ? to + near->element + from->in_brick[voxel] : NULL;
}

/* The planes in which a frame has a word set. */
static tt_window planes_in_use(const tt_sums *sums, int64_t first_place)
{
    tt_window used = {0, 0};
    for (int plane = 0; plane < sums->planes; plane++) {
        const tt_word *words = tt_word_at(sums, plane, first_place);
        uint64_t any = 0;
        for (int n = 0; n < TT_PAGE_WORDS; n++) {
            any |= words[n].bits;
        }
        if (any != 0) {
            used.first = used.count > 0 ? used.first : plane;
            used.count = plane + 1 - used.first;
        }
    }
    return used;
}

/* As tt_value_at, but NaN if it is out of range, and without the digits that are known to be 0. */
static double exact_value(const tt_sums *sums, tt_window used, int64_t place)
{
    int64_t digit[TT_SUM_DIGITS] = {0};
    for (int n = 0; n < used.count; n++) {
        digit[n] = (int64_t)tt_word_at(sums, used.first + n, place)->bits;
    }
    const int count = (int)tt_min(used.count + CARRY_DIGITS, TT_SUM_DIGITS - used.first);
    return tt_carry(digit, count)
               ? tt_value_of_digits(digit, count, sums->lowest_bit + used.first * TT_DIGIT_BITS)
               : NAN;
}

static unsigned take_frame(const handover *from, int64_t frame, brick *near)
{
    const tt_sums *sums = &from->sums;
    const int64_t first = frame * TT_PAGE_WORDS;
    const tt_window used = planes_in_use(sums, first);
    if (used.count == 0 && !from->bits_dropped) {
        return 0;
    }
    const int64_t address = tt_address_at(&from->pages, first);
    unsigned found = 0;
    for (int n = 0; n < TT_PAGE_WORDS; n++) {
        const double value =
            tt_is_exact(sums) ? exact_value(sums, used, first + n) : sums->words[first + n].real;
        const double losses = from->bits_dropped ? sums->losses[first + n].real : 0;
        double *to = value != 0 || losses != 0 ? element_at(from, near, address + n) : NULL;
        if (to != NULL) {
            *to += value;
            found |= (tt_is_finite(value) ? 0 : OVERFLOWED) |
                     (losses != 0 && tt_losses_matter(losses, value) ? UNDERFLOWED : 0);
        }
    }
    for (int plane = used.first; plane < used.first + used.count; plane++) {
        memset(tt_word_at(sums, plane, first), 0, TT_PAGE_WORDS * sizeof(tt_word));
    }
    return found;
}

static unsigned take_frames(const handover *from, int64_t frames)
{
    unsigned found = 0;
    brick near = {0};
#pragma omp parallel for firstprivate(near)                                                        \
    reduction(|                                                                                    \
              : found) if (frames * TT_PAGE_WORDS >= PARALLEL_PLACES)
    for (int64_t frame = 0; frame < frames; frame++) {
        found |= take_frame(from, frame, &near);
    }
    return found;
}

static tt_status take_sums(tt_tally *tally, const int64_t stride[4], double *const *columns,
                           unsigned *found, tt_error *error)
{
    tt_store *store = &tally->batches.store;
    const tt_store_view view = tt_store_view_of(store);
    if (view.sums[TT_OPEN_SUM].words == NULL) {
        return TT_OK;
    }
    tt_range range = TT_IN_RANGE;
    TT_TRY(tt_store_range(store, &range, error));
    handover from = {.layout = &tally->bins.layout,
                     .sums = view.sums[TT_OPEN_SUM],
                     .pages = view.pages,
                     .bits_dropped = range == TT_BITS_DROPPED,
                     .columns = columns,
                     .stride = {stride[0], stride[1], stride[2], stride[3]}};
    lay_out_brick(&from);
    *found =
        store->pool.sparse || store->exact ? take_frames(&from, store->frames) : take_rows(&from);
    store->pool.written[TT_OPEN_SUM] = false;
    if (*found & OVERFLOWED) {
        tt_note_range(&from.sums, TT_OVERFLOWED);
    }
    return TT_OK;
}

static tt_status find_strides(const tt_layout *layout, const tt_batch_arrays *arrays,
                              int64_t stride[4], tt_error *error)
{
    const int64_t *given = arrays->stride;
    const bool in_order = (given[0] | given[1] | given[2] | given[3]) == 0;
    int64_t bins = 1;
    for (int a = 0; a < 4; a++) {
        const int64_t extent = a < 3 ? layout->count[a] : layout->groups;
        stride[a] = in_order ? bins : given[a];
        bins *= extent;
        if (stride[a] == 0 && extent > 1) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "stride[%d] is 0, so bins would meet; give all four strides or none", a);
        }
    }
    return TT_OK;
}

tt_status tt_tally_take_batch(tt_tally *tally, const tt_batch_arrays *arrays, tt_error *error)
{
    TT_NEED(tally, error);
    TT_NEED(arrays, error);
    TT_NEED_SIZE(arrays, tt_batch_arrays, error);
    TT_NEED(arrays->columns, error);
    int64_t stride[4];
    TT_TRY(find_strides(&tally->bins.layout, arrays, stride, error));
    TT_TRY(tt_require_flushed(tally, error));
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_tally_fetch(tally, error));
    TT_TRY(tt_require_whole_batch(&tally->batches, error));
    unsigned found = 0;
    TT_TRY(take_sums(tally, stride, arrays->columns, &found, error));
    TT_TRY(tt_tally_discard_batch(tally, error));
    TT_TRY(tt_check_range(&tally->batches, error));
    return found & UNDERFLOWED ? tt_refuse_underflow(error) : TT_OK;
}
