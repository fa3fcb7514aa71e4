/* The hot path: checking a segment and putting it in a feeder's own buffer. */
#include "core/arrays.h"
#include "core/error.h"
#include "tally/collector/collector.h"
#include "tally/tally.h"

/* Takes a valid segment. `usual` is a constant: the feeder has only TT_USUAL_FIELDS. */
TT_INLINE tt_status hold(tt_feeder *feeder, const tt_segment *segment, bool usual, tt_error *error)
{
    const int64_t index = feeder->held.count++;
    if (usual) {
        tt_array_buffer_put_usual(&feeder->held, index, segment);
    } else {
        tt_array_buffer_put(&feeder->held, index, segment);
    }
    if (index == 0 && tt_atomic_load(&feeder->collector->tally->collecting) == 0) {
        tt_atomic_store(&feeder->collector->tally->collecting, 1);
    }
    return index + 1 == TT_FEEDER_SEGMENTS ? tt_pass_segments_on(feeder, error) : TT_OK;
}

/* Volatile, so that no load spans two members: it would wait for the caller's stores to end. */
TT_INLINE tt_segment segment_of(const tt_feeder *feeder, const volatile tt_step *step, bool usual)
{
    const bool timed = !usual && feeder->held.time != NULL;
    return (tt_segment){.position = {step->x, step->y, step->z},
                        .direction = {step->u, step->v, step->w},
                        .length = step->length,
                        .energy = feeder->held.energy != NULL ? step->energy : 0,
                        .weight = step->weight,
                        .material = usual ? 0 : step->material,
                        .particle = usual ? 0 : step->particle,
                        .time = timed ? step->time : 0,
                        .time_end = timed ? step->time_end : 0};
}

TT_OUTLINE tt_status refuse_step(const tt_feeder *feeder, const tt_step *step, tt_error *error)
{
    const tt_segment segment = segment_of(feeder, step, false);
    char cause[160];
    tt_segment_explain(&segment, cause, sizeof cause);
    tt_describe_error(error, TT_BAD_INPUT, "the segment from (%g, %g, %g) was left out: %s",
                      step->x, step->y, step->z, cause);
    if (error != NULL) {
        error->segment = 0;
    }
    return TT_BAD_INPUT;
}

TT_INLINE tt_status add_step(tt_feeder *feeder, const tt_step *step, bool usual, tt_error *error)
{
    const tt_segment segment = segment_of(feeder, step, usual);
    return tt_timed_segment_is_valid(&segment) ? hold(feeder, &segment, usual, error)
                                               : refuse_step(feeder, step, error);
}

TT_OUTLINE tt_status add_any_step(tt_feeder *feeder, const tt_step *step, tt_error *error)
{
    return add_step(feeder, step, false, error);
}

tt_status tt_feeder_add(tt_feeder *feeder, const tt_step *step, tt_error *error)
{
    TT_NEED(feeder, error);
    TT_NEED(step, error);
    TT_NEED_SIZE(step, tt_step, error);
    /* Asking after each of the other arrays would take a third of the call. */
    return feeder->held.fields & ~TT_USUAL_FIELDS ? add_any_step(feeder, step, error)
                                                  : add_step(feeder, step, true, error);
}

tt_status tt_feeder_add_extended(tt_feeder *feeder, const tt_extended_segments *segments,
                                 tt_error *error)
{
    TT_NEED(feeder, error);
    TT_NEED(segments, error);
    tt_arrays selected;
    TT_TRY(tt_select_fields(&feeder->collector->tally->intake, segments, &selected, error));
    if (selected.memory == TT_DEVICE) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "a feeder takes host segments; give device arrays to tt_tally_score");
    }
    int64_t first_bad = -1;
    for (int64_t index = 0; index < selected.count; index++) {
        const tt_segment segment = tt_timed_segment_in(&selected, index);
        if (tt_timed_segment_is_valid(&segment)) {
            TT_TRY(hold(feeder, &segment, false, error));
        } else if (first_bad < 0) {
            first_bad = index;
        }
    }
    if (first_bad < 0) {
        return TT_OK;
    }
    const tt_segment bad = tt_timed_segment_in(&selected, first_bad);
    return tt_segment_refuse(&bad, first_bad, error);
}

tt_status tt_feeder_add_segments(tt_feeder *feeder, const tt_segments *segments, tt_error *error)
{
    TT_NEED(feeder, error);
    TT_NEED(segments, error);
    const tt_extended_segments extended = {.size = sizeof extended, .segments = *segments};
    return tt_feeder_add_extended(feeder, &extended, error);
}
