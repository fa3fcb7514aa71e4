/* Checking the description of a caller's arrays, without reading them. */
#include "core/error.h"
#include "tally/source/labels.h"
#include "tally/source/slots.h"

static int64_t bytes_of(tt_type type)
{
    static const int64_t bytes[] = {
        [TT_FLOAT64] = 8, [TT_FLOAT32] = 4, [TT_INT8] = 1,   [TT_INT16] = 2,  [TT_INT32] = 4,
        [TT_INT64] = 8,   [TT_UINT8] = 1,   [TT_UINT16] = 2, [TT_UINT32] = 4, [TT_UINT64] = 8};
    return (unsigned)type <= TT_UINT64 ? bytes[type] : 0;
}

static tt_status check_array(const char *name, const tt_strided *array, bool real, tt_error *error)
{
    if (array->data == NULL) {
        return TT_OK;
    }
    const int64_t bytes = bytes_of(array->type);
    if (bytes == 0 || real != (array->type <= TT_FLOAT32)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the array `%s` must have %s", name,
                       real ? "the type float64 or float32" : "an integer type");
    }
    if ((uintptr_t)array->data % bytes != 0 || array->stride % bytes != 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the array `%s` is not aligned: its address and its stride, in bytes, must "
                       "be multiples of %d",
                       name, (int)bytes);
    }
    return TT_OK;
}

static tt_status check_types(const tt_slots *slots, tt_error *error)
{
#define NAMED(field) #field, &slots->field
    const struct {
        const char *name;
        const tt_strided *array;
        bool real;
    } list[] = {{NAMED(x), true},
                {NAMED(y), true},
                {NAMED(z), true},
                {NAMED(u), true},
                {NAMED(v), true},
                {NAMED(w), true},
                {NAMED(x_end), true},
                {NAMED(y_end), true},
                {NAMED(z_end), true},
                {NAMED(length), true},
                {NAMED(weight), true},
                {NAMED(energy), true},
                {NAMED(group_energies), true},
                {NAMED(time), true},
                {NAMED(time_end), true},
                {NAMED(particle), false},
                {NAMED(group), false},
                {NAMED(material), false},
                {NAMED(live), false},
                {NAMED(count), false}};
#undef NAMED
    for (size_t n = 0; n < sizeof list / sizeof *list; n++) {
        TT_TRY(check_array(list[n].name, list[n].array, list[n].real, error));
    }
    return TT_OK;
}

static int present(const tt_strided *a, const tt_strided *b, const tt_strided *c)
{
    return (a->data != NULL) + (b->data != NULL) + (c->data != NULL);
}

static tt_status check_geometry(const tt_slots *slots, tt_error *error)
{
    const int directions = present(&slots->u, &slots->v, &slots->w);
    const int ends = present(&slots->x_end, &slots->y_end, &slots->z_end);
    const bool by_direction = directions == 3 && ends == 0 && slots->length.data != NULL;
    if (present(&slots->x, &slots->y, &slots->z) < 3 ||
        !(by_direction || (ends == 3 && directions == 0))) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the arrays must be x, y, z and either u, v, w and length, or x_end, y_end "
                       "and z_end");
    }
    return TT_OK;
}

static tt_status select_energies(tt_slots *slots, const tt_tally_options *options, tt_error *error)
{
    if ((slots->energy.data != NULL) == (slots->group.data != NULL)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "groups and responses need an energy or a group, and only one of the two");
    }
    if (slots->group.data == NULL) {
        return TT_OK;
    }
    if (slots->group_energies.data != NULL) {
        return slots->group_count > 0
                   ? TT_OK
                   : TT_FAIL(error, TT_BAD_INPUT, "group_energies need their group_count");
    }
    slots->group_count = options->groups;
    return options->response_count == 0
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT,
                         "responses need the energy that each group stands for; give "
                         "group_energies");
}

static tt_status select_array(tt_strided *array, bool needed, const char *name, tt_error *error)
{
    if (needed && array->data == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "the slots or arrays have no %s, which the tally's bins or responses need",
                       name);
    }
    array->data = needed ? array->data : NULL;
    return TT_OK;
}

tt_status tt_select_slots(const tt_slots *slots, const tt_tally_options *options, unsigned fields,
                          tt_slot_reader *reader, tt_error *error)
{
    TT_NEED(slots, error);
    TT_NEED_SIZE(slots, tt_slots, error);
    if ((unsigned)slots->memory > TT_DEVICE) {
        return TT_FAIL(error, TT_BAD_INPUT, "the arrays' memory is not a tt_memory");
    }
    if (slots->capacity < 0 || slots->capacity >> TT_INDEX_BITS != 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "the number of slots is negative or past any memory");
    }
    *reader = (tt_slot_reader){*slots, options->edge_rule};
    tt_slots *own = &reader->slots;
    if (own->capacity == 0) {
        return TT_OK;
    }
    TT_TRY(check_geometry(own, error));
    if (fields & TT_ENERGY) {
        TT_TRY(select_energies(own, options, error));
    } else {
        own->energy = own->group = own->group_energies = (tt_strided){0};
    }
    TT_TRY(select_array(&own->material, fields & TT_MATERIAL, "material", error));
    TT_TRY(select_array(&own->particle, fields & TT_PARTICLE, "particle", error));
    TT_TRY(select_array(&own->time, fields & TT_TIME, "time", error));
    TT_TRY(select_array(&own->time_end, fields & TT_TIME, "time_end", error));
    return check_types(own, error);
}

static const void *packed(const tt_strided *array, tt_type type, bool *all_packed)
{
    *all_packed &= array->data == NULL || (array->type == type && array->stride == bytes_of(type));
    return array->data;
}

bool tt_slots_are_segments(const tt_slot_reader *reader, tt_arrays *segments)
{
    const tt_slots *from = &reader->slots;
    bool plain = !from->count.data && !from->live.data && !from->x_end.data && !from->group.data;
    *segments = (tt_arrays){.count = from->capacity, .memory = from->memory};
    segments->x = packed(&from->x, TT_FLOAT64, &plain);
    segments->y = packed(&from->y, TT_FLOAT64, &plain);
    segments->z = packed(&from->z, TT_FLOAT64, &plain);
    segments->u = packed(&from->u, TT_FLOAT64, &plain);
    segments->v = packed(&from->v, TT_FLOAT64, &plain);
    segments->w = packed(&from->w, TT_FLOAT64, &plain);
    segments->length = packed(&from->length, TT_FLOAT64, &plain);
    segments->energy = packed(&from->energy, TT_FLOAT64, &plain);
    segments->weight = packed(&from->weight, TT_FLOAT64, &plain);
    segments->material = packed(&from->material, TT_INT32, &plain);
    segments->particle = packed(&from->particle, TT_INT32, &plain);
    segments->time = packed(&from->time, TT_FLOAT64, &plain);
    segments->time_end = packed(&from->time_end, TT_FLOAT64, &plain);
    return plain;
}
