/* Turning slots in host memory into segments. */
#include "core/error.h"
#include "tally/source/slots.h"

#include <inttypes.h>
#include <stdio.h>

enum { RUN_SLOTS = 2048, MOST_RUNS = TT_CONVERTED_SLOTS / RUN_SLOTS };

static tt_status refuse(const tt_slot_reader *reader, const tt_filters *filters, int64_t slot,
                        tt_error *error)
{
    const tt_slots *from = &reader->slots;
    tt_segment segment;
    char cause[160];
    switch (tt_read_slot(reader, filters, slot, &segment)) {
    case TT_SLOT_BAD_END:
        snprintf(cause, sizeof cause, "the start and the end must be finite");
        break;
    case TT_SLOT_BAD_PATH:
        snprintf(cause, sizeof cause,
                 "length is %g, but the ends are %g apart, and no path is shorter", segment.length,
                 sqrt(tt_square_norm(segment.direction)));
        break;
    case TT_SLOT_BAD_GROUP:
        snprintf(cause, sizeof cause, "group is %" PRId64 "; it must be from 0 to %" PRId64,
                 tt_integer_at(&from->group, slot), from->group_count - 1);
        break;
    case TT_SLOT_BAD_CODE:
        snprintf(cause, sizeof cause, "a material or a particle must fit in an int32_t");
        break;
    default:
        tt_segment_explain(&segment, cause, sizeof cause);
    }
    tt_describe_error(error, TT_BAD_INPUT, "slot %" PRId64 ": %s", slot, cause);
    if (error != NULL) {
        error->segment = slot;
    }
    return TT_BAD_INPUT;
}

/* Gives the first bad slot, or INT64_MAX. Without a buffer it only checks. */
static int64_t convert_run(const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                           int64_t end, const tt_array_buffer *buffer, int64_t place)
{
    for (int64_t slot = first; slot < tt_min(first + RUN_SLOTS, end); slot++) {
        tt_segment segment;
        if (!tt_is_live(&reader->slots, slot)) {
            continue;
        }
        if (tt_read_slot(reader, filters, slot, &segment) != TT_SLOT_GOOD) {
            return slot;
        }
        if (buffer != NULL) {
            tt_array_buffer_put(buffer, place++, &segment);
        }
    }
    return INT64_MAX;
}

tt_status tt_check_slots(const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                         int64_t end, tt_error *error)
{
    int64_t bad = INT64_MAX;
#pragma omp parallel for reduction(min : bad) if (end - first > RUN_SLOTS)
    for (int64_t start = first; start < end; start += RUN_SLOTS) {
        bad = tt_min(bad, convert_run(reader, filters, start, end, NULL, 0));
    }
    return bad == INT64_MAX ? TT_OK : refuse(reader, filters, bad, error);
}

tt_status tt_convert_slots(const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                           int64_t end, tt_array_buffer *buffer, tt_error *error)
{
    buffer->count = 0;
    TT_TRY(tt_array_buffer_reserve(buffer, end - first, error));
    const int64_t runs = tt_divide_up(end - first, RUN_SLOTS);
    int64_t places[MOST_RUNS];
    int64_t live = 0;
    for (int64_t run = 0, slot = first; run < runs; run++) {
        places[run] = live;
        for (const int64_t stop = tt_min(slot + RUN_SLOTS, end); slot < stop; slot++) {
            live += tt_is_live(&reader->slots, slot);
        }
    }
    int64_t bad = INT64_MAX;
#pragma omp parallel for reduction(min : bad) if (runs > 1)
    for (int64_t run = 0; run < runs; run++) {
        bad = tt_min(
            bad, convert_run(reader, filters, first + run * RUN_SLOTS, end, buffer, places[run]));
    }
    if (bad != INT64_MAX) {
        return refuse(reader, filters, bad, error);
    }
    buffer->count = live;
    return TT_OK;
}
