/* Scoring a caller's arrays of any layout, and what a caller's kernels append. */
#include "core/error.h"
#include "tally/delivery/inbox.h"
#include "tally/planned.h"

#include <inttypes.h>

static tt_status check_tally(const tt_tally *tally, tt_error *error)
{
    TT_NEED(tally, error);
    if (tally->details.diagnose) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a diagnosis needs whole histories in turn, which slots and appended "
                       "segments are not; use tt_tally_score");
    }
    return tt_require_flushed(tally, error);
}

static tt_status score_packed(tt_tally *tally, tt_arrays arrays, tt_error *error)
{
    const tt_extended_segments segments = tt_extended_of(&arrays);
    return tt_tally_score_extended(tally, &segments, error);
}

/* The slots past the first piece are checked first, so that a bad one leaves all unscored. */
static tt_status score_host_slots(tt_tally *tally, const tt_slot_reader *reader, tt_error *error)
{
    const int64_t count = tt_slots_in_use(&reader->slots);
    if (count < 0 || count > reader->slots.capacity) {
        return TT_FAIL(error, TT_BAD_INPUT, "the count is %" PRId64 ", of %" PRId64 " slots", count,
                       reader->slots.capacity);
    }
    const tt_filters *filters = &tally->bins.filters;
    tt_array_buffer *converted = &tally->intake.converted;
    converted->fields = tally->intake.fields;
    for (int64_t first = 0; first < count; first += TT_CONVERTED_SLOTS) {
        const int64_t end = tt_min(first + TT_CONVERTED_SLOTS, count);
        TT_TRY(tt_convert_slots(reader, filters, first, end, converted, error));
        if (first == 0) {
            TT_TRY(tt_check_slots(reader, filters, end, count, error));
        }
        const tt_status status = score_packed(tally, tt_arrays_in(converted), error);
        TT_TRY(first == 0 ? status : tt_lose_batch_on(status, &tally->batches));
    }
    return TT_OK;
}

static tt_status convert_device_slots(tt_tally *tally, const tt_kernel *kernel,
                                      const tt_slot_reader *reader, tt_error *error)
{
    const int64_t piece = tt_most_held(&tally->batches.store);
    for (int64_t first = 0; first < reader->slots.capacity; first += piece) {
        const int64_t count = tt_min(piece, reader->slots.capacity - first);
        tt_appender appender;
        TT_TRY(tt_promise_room(tally, kernel, count, &appender, error));
        tt_profile_start(&tally->profile);
        TT_TRY(tt_inbox_convert(&tally->intake.inbox, &appender, reader,
                                &tally->workspaces.device.bins.filters, first, count,
                                tally->options.stream, error));
        TT_TRY(tt_profile_lap(&tally->profile, "gather", error));
    }
    return TT_OK;
}

tt_status tt_tally_score_slots(tt_tally *tally, const tt_slots *slots, tt_error *error)
{
    TT_TRY(check_tally(tally, error));
    tt_slot_reader reader;
    TT_TRY(tt_select_slots(slots, &tally->options, tally->intake.fields, &reader, error));
    if (slots->capacity == 0) {
        return TT_OK;
    }
    /* Sifting in place may wait. */
    const bool in_place = slots->capacity > TT_LARGEST_GATHERED_CALL && !tally->workspaces.sifted;
    tt_arrays packed;
    if (tt_slots_are_segments(&reader, &packed) && (slots->memory != TT_DEVICE || in_place)) {
        return score_packed(tally, packed, error);
    }
    if (slots->memory != TT_DEVICE) {
        return score_host_slots(tally, &reader, error);
    }
    const tt_kernel *kernel = NULL;
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_choose_for_queue(tally, slots->capacity, &kernel, error));
    const tt_status status = convert_device_slots(tally, kernel, &reader, error);
    tt_count_device_call(&tally->workspaces);
    return tt_lose_batch_on(status, &tally->batches);
}

tt_status tt_tally_appender(tt_tally *tally, int64_t room, tt_appender *appender, tt_error *error)
{
    TT_TRY(check_tally(tally, error));
    TT_NEED(appender, error);
    TT_NEED_SIZE(appender, tt_appender, error);
    if (room < 0 || room > TT_MAX_APPENDER_ROOM) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "an appender has room for 0 to 2^27 segments, not %" PRId64, room);
    }
    const tt_kernel *kernel = NULL;
    room = tt_max(room, 1);
    TT_TRY(tt_release_held(tally, error));
    TT_TRY(tt_choose_for_queue(tally, room, &kernel, error));
    TT_TRY(tt_promise_room(tally, kernel, room, appender, error));
    tally->intake.inbox.was_lent = true;
    tt_count_device_call(&tally->workspaces);
    return TT_OK;
}
