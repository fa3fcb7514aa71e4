#include "io/tracks/openmc_splits.h"

#include "io/core.h"
#include "io/tracks/periodic_walls.h"

enum {
    LEARNT_COLLISIONS = 1 << 16,
    MOST_PARTS = 10, /* OpenMC's default, and the most that are looked for behind a capture */
    ROUNDING = 8     /* of a ratio, in units of its last place */
};

/* In how many components the direction changes: 3 in a collision, fewer at most mirrors. */
static int turns_of(const tt_state *state)
{
    int turns = 0;
    for (int axis = 0; axis < 3; axis++) {
        turns += state[1].direction[axis] != state->direction[axis];
    }
    return turns;
}

/* Near ratios of one material and energy get near keys. */
static int64_t key_of(const tt_state *state, double ratio)
{
    uint64_t hash = (tt_bits_of(state->energy) + (uint32_t)state->material);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return ROUNDING + (int64_t)((hash + tt_bits_of(ratio)) % (UINT64_C(1) << 62));
}

static tt_status learn_flight(tt_splits *splits, const tt_state *state, tt_error *error)
{
    const double ratio = state->weight / state[1].weight;
    if (turns_of(state) < 3 || !(ratio >= 1 && tt_is_finite(ratio))) {
        return TT_OK;
    }
    splits->keeps_weight |= ratio == 1;
    if (splits->collisions == LEARNT_COLLISIONS) {
        return TT_OK;
    }
    splits->collisions++;
    TT_TRY(tt_number_set_add(&splits->entries, key_of(state, 0), key_of(state, 0), error));
    const int64_t key = key_of(state, ratio);
    return tt_number_set_add(&splits->losses, key - ROUNDING, key + ROUNDING, error);
}

tt_status tt_splits_learn(tt_splits *splits, const tt_openmc_track *track, tt_error *error)
{
    for (int32_t particle = 0; particle < track->particles; particle++) {
        for (int32_t at = track->offsets[particle]; at + 1 < track->offsets[particle + 1]; at++) {
            TT_TRY(learn_flight(splits, &track->states[at], error));
        }
    }
    return TT_OK;
}

/* With groups, one that absorbs nothing keeps weights while another may just halve them. */
tt_status tt_splits_finish(tt_splits *splits, tt_error *error)
{
    int64_t count;
    TT_TRY(tt_number_set_count(&splits->losses, &count, error));
    TT_TRY(tt_number_set_count(&splits->entries, &count, error));
    splits->is_analog = splits->keeps_weight && 4 * count > splits->collisions;
    return TT_OK;
}

static int64_t parts_of(const tt_splits *splits, const tt_state *state)
{
    const double ratio = state->weight / state[1].weight;
    if (!(ratio > 1.5 && ratio < 1e6)) {
        return 1;
    }
    const int turns = turns_of(state);
    const bool is_whole = fabs(ratio - rint(ratio)) < 1e-12 * ratio;
    if (turns < 3) { /* a wall may have an albedo, but a plain surface takes no weight */
        return is_whole && turns == 0 && !isnan(tt_length_if_straight(state)) ? llrint(ratio) : 1;
    }
    if (is_whole && (splits->is_analog || tt_number_set_holds(&splits->losses, key_of(state, 1)))) {
        return llrint(ratio);
    }
    int parts = MOST_PARTS;
    while (parts > 1 && !tt_number_set_holds(&splits->losses, key_of(state, ratio / parts))) {
        parts--;
    }
    return parts;
}

int64_t tt_splits_count_copies(const tt_splits *splits, const tt_openmc_track *track)
{
    int64_t copies = 0;
    for (int32_t particle = 0; particle < track->particles; particle++) {
        for (int32_t at = track->offsets[particle]; at + 1 < track->offsets[particle + 1]; at++) {
            copies += parts_of(splits, &track->states[at]) - 1;
        }
    }
    return copies;
}

void tt_splits_free(tt_splits *splits)
{
    tt_number_set_free(&splits->losses);
    tt_number_set_free(&splits->entries);
}
