#include "tally/batches/histories.h"

#include "core/error.h"
#include "core/numbers.h"
#include "tally/batches/plan.h"

#include <stdlib.h>

enum { FIRST_STEPS = 16 };

void tt_histories_free(tt_histories *histories)
{
    tt_array_buffer_free(&histories->held);
    tt_block_free(&histories->device_steps);
    free(histories->steps);
}

void tt_histories_clear(tt_histories *histories)
{
    histories->next = 0;
    histories->pass_segments = TT_FIRST_PASS_SEGMENTS;
    histories->held.count = 0;
    histories->step_count = 0;
}

tt_status tt_renumber(tt_histories *histories, tt_renumbering step, tt_error *error)
{
    int64_t *count = &histories->step_count;
    while (*count > 0 && histories->steps[*count - 1].history >= step.history) {
        --*count;
    }
    const tt_renumbering last = *count > 0 ? histories->steps[*count - 1] : (tt_renumbering){0};
    if (step.number - step.history == last.number - last.history) {
        return TT_OK;
    }
    if (*count == histories->step_capacity) {
        const int64_t capacity = tt_max(2 * *count, FIRST_STEPS);
        tt_renumbering *grown = realloc(histories->steps, (size_t)capacity * sizeof *grown);
        if (grown == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        histories->steps = grown;
        histories->step_capacity = capacity;
    }
    histories->steps[(*count)++] = step;
    return TT_OK;
}

tt_status tt_numbers_for_pass(tt_histories *histories, int64_t first, int64_t count,
                              tt_memory memory, void *stream, tt_history_numbers *numbers,
                              tt_error *error)
{
    *numbers = (tt_history_numbers){.first = first};
    if (histories->step_count == 0) {
        return TT_OK;
    }
    tt_renumbering *steps = histories->steps;
    int64_t past = tt_max(tt_steps_up_to(steps, histories->step_count, first) - 1, 0);
    if (past > histories->step_count / 2) {
        histories->step_count -= past;
        memmove(steps, steps + past, (size_t)histories->step_count * sizeof *steps);
        past = 0;
    }
    numbers->steps = steps + past;
    numbers->count = tt_steps_up_to(steps, histories->step_count, first + count - 1) - past;
    if (memory != TT_DEVICE || numbers->count == 0) {
        return TT_OK;
    }
    const size_t bytes = (size_t)numbers->count * sizeof *steps;
    histories->device_steps.memory = TT_DEVICE;
    TT_TRY(tt_block_reserve(&histories->device_steps, bytes, stream, error));
    numbers->steps = histories->device_steps.data;
    return tt_memory_copy(TT_DEVICE, histories->device_steps.data, TT_HOST, steps + past, bytes,
                          stream, error);
}
