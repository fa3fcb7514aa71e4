/* Reading segments from a caller's arrays of any layout and type, on the CPU or the GPU. */
#ifndef TT_TALLY_SOURCE_SLOTS_H
#define TT_TALLY_SOURCE_SLOTS_H

#include "core/arrays.h"
#include "core/chord.h"
#include "core/numbers.h"
#include "tally/bins/filters.h"

typedef struct tt_slot_reader {
    tt_slots slots; /* checked, and without those that the tally does not use */
    tt_edge_rule edge_rule;
} tt_slot_reader;

typedef enum tt_slot_state {
    TT_SLOT_GOOD,
    TT_SLOT_BAD_SEGMENT,
    TT_SLOT_BAD_END,
    TT_SLOT_BAD_PATH,
    TT_SLOT_BAD_GROUP,
    TT_SLOT_BAD_CODE
} tt_slot_state;

TT_INLINE const void *tt_element(const tt_strided *array, int64_t slot)
{
    return (const char *)array->data + slot * array->stride;
}

/* A uint64_t above INT64_MAX comes out negative. */
TT_INLINE int64_t tt_integer_at(const tt_strided *array, int64_t slot)
{
    const void *at = tt_element(array, slot);
    switch (array->type) {
    case TT_INT8:
        return *(const int8_t *)at;
    case TT_UINT8:
        return *(const uint8_t *)at;
    case TT_INT16:
        return *(const int16_t *)at;
    case TT_UINT16:
        return *(const uint16_t *)at;
    case TT_INT32:
        return *(const int32_t *)at;
    case TT_UINT32:
        return *(const uint32_t *)at;
    default:
        return *(const int64_t *)at;
    }
}

TT_INLINE double tt_real_at(const tt_strided *array, int64_t slot, double if_absent)
{
    if (!array->data) {
        return if_absent;
    }
    const void *at = tt_element(array, slot);
    return array->type == TT_FLOAT32 ? (double)*(const float *)at : *(const double *)at;
}

/* It may be out of range. */
TT_INLINE int64_t tt_slots_in_use(const tt_slots *slots)
{
    return slots->count.data ? tt_integer_at(&slots->count, 0) : slots->capacity;
}

TT_INLINE bool tt_is_live(const tt_slots *slots, int64_t slot)
{
    return !slots->live.data || tt_integer_at(&slots->live, slot) != 0;
}

/* The segment's direction holds its end. */
TT_INLINE tt_slot_state tt_join_ends(const tt_slot_reader *reader, tt_segment *segment)
{
    for (int axis = 0; axis < 3; axis++) {
        segment->direction[axis] -= segment->position[axis];
    }
    const double chord = sqrt(tt_square_norm(segment->direction));
    if (!tt_is_finite(chord)) {
        return TT_SLOT_BAD_END;
    }
    const bool has_path = reader->slots.length.data;
    if (has_path && segment->length < 0.99 * chord) {
        /* Ends in single precision make a short chord longer than its path. */
        const double rounding = 1e-6 * sqrt(tt_square_norm(segment->position));
        if (segment->length < fmax(0.99 * chord - rounding, 0.0)) {
            return TT_SLOT_BAD_PATH;
        }
    }
    if (!tt_spread_over_chord(segment, chord, has_path)) {
        tt_head_along_z(segment, reader->edge_rule);
    }
    return TT_SLOT_GOOD;
}

/* For a live slot. The filters are the tally's, in the arrays' memory. */
TT_INLINE tt_slot_state tt_read_slot(const tt_slot_reader *reader, const tt_filters *filters,
                                     int64_t slot, tt_segment *segment)
{
    const tt_slots *from = &reader->slots;
    const bool has_ends = from->x_end.data;
    segment->position[0] = tt_real_at(&from->x, slot, 0);
    segment->position[1] = tt_real_at(&from->y, slot, 0);
    segment->position[2] = tt_real_at(&from->z, slot, 0);
    segment->direction[0] = tt_real_at(has_ends ? &from->x_end : &from->u, slot, 0);
    segment->direction[1] = tt_real_at(has_ends ? &from->y_end : &from->v, slot, 0);
    segment->direction[2] = tt_real_at(has_ends ? &from->z_end : &from->w, slot, 0);
    segment->length = tt_real_at(&from->length, slot, 0);
    segment->weight = tt_real_at(&from->weight, slot, 1);
    segment->energy = tt_real_at(&from->energy, slot, 0);
    segment->time = tt_real_at(&from->time, slot, 0);
    segment->time_end = tt_real_at(&from->time_end, slot, 0);
    segment->history = segment->outer_bin = 0;
    segment->lead = 0;
    const int64_t material = from->material.data ? tt_integer_at(&from->material, slot) : 0;
    const int64_t particle = from->particle.data ? tt_integer_at(&from->particle, slot) : 0;
    segment->material = (int32_t)material;
    segment->particle = (int32_t)particle;
    if (segment->material != material || segment->particle != particle) {
        return TT_SLOT_BAD_CODE;
    }
    if (from->group.data) {
        const int64_t group = tt_integer_at(&from->group, slot);
        if (group < 0 || group >= from->group_count) {
            return TT_SLOT_BAD_GROUP;
        }
        /* A group's threshold is the lowest energy in it, under either edge rule. */
        const int64_t thresholds = filters->filter[TT_FILTER_ENERGY].edges.thresholds;
        segment->energy = from->group_energies.data
                              ? tt_real_at(&from->group_energies, group, 0)
                              : ((const double *)(filters->tables.data + thresholds))[group];
    }
    if (has_ends) {
        const tt_slot_state state = tt_join_ends(reader, segment);
        if (state != TT_SLOT_GOOD) {
            return state;
        }
    }
    return tt_timed_segment_is_valid(segment) ? TT_SLOT_GOOD : TT_SLOT_BAD_SEGMENT;
}

TT_BEGIN_C
/* Checks the arrays' description, for a tally that reads those optional `fields`. */
tt_status tt_select_slots(const tt_slots *slots, const tt_tally_options *options, unsigned fields,
                          tt_slot_reader *reader, tt_error *error);
/* Whether the slots are packed doubles, all live, and if so those segments. */
bool tt_slots_are_segments(const tt_slot_reader *reader, tt_arrays *segments);

/* These two take host slots from `first` up to `end`, and fail with the first bad one. */
tt_status tt_check_slots(const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                         int64_t end, tt_error *error);
enum { TT_CONVERTED_SLOTS = 1 << 18 };
/* Replaces a host buffer's contents with the live ones of at most that many. */
tt_status tt_convert_slots(const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                           int64_t end, tt_array_buffer *buffer, tt_error *error);
TT_END_C

#endif
