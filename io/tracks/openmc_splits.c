#include "io/tracks/openmc_splits.h"

#include "io/core.h"
#include "io/tracks/periodic_walls.h"

#include <stdlib.h>

enum {
    LEARNT_COLLISIONS = 1 << 16,
    /* Implicit capture can't divide weights by whole numbers at so many energies. */
    MANY_ENERGIES = 8,
    MOST_PARTS = 10, /* OpenMC's default, and the most that are looked for behind a capture */
    ROUNDING = 8     /* of a ratio, in units of its last place */
};

/* In how many components the direction changes: 3 in a collision, fewer at most mirrors. */
static int turns_of(const tt_state *state)
{
    int turns = 0;
    for (int axis = 0; axis < 3; axis++) {
        turns += fabs(state[1].direction[axis] - state->direction[axis]) > TT_SAME_COSINE;
    }
    return turns;
}

static bool is_whole(double ratio)
{
    return fabs(ratio - rint(ratio)) < 1e-12 * ratio;
}

static int64_t entry_of(const tt_state *state)
{
    return tt_hash_on(state->material, 1, &state->energy);
}

/* Near ratios get near keys. */
static int64_t with_ratio(int64_t hash, double ratio)
{
    return ROUNDING + (int64_t)(((uint64_t)hash + tt_bits_of(ratio)) % (UINT64_C(1) << 62));
}

static int64_t birth_of(const tt_state *state)
{
    return tt_hash_on(tt_hash_on(0, 3, state->position), 3, state->direction);
}

static tt_status add(tt_number_set *set, int64_t key, int64_t margin, tt_error *error)
{
    return tt_number_set_add(set, key - margin, key + margin, error);
}

static tt_status learn_flight(tt_splits *splits, const tt_state *state, tt_error *error)
{
    const double ratio = state->weight / state[1].weight;
    if (turns_of(state) < 3 || !(ratio >= 1)) {
        return TT_OK;
    }
    splits->loses_fraction |= tt_is_finite(ratio) && !is_whole(ratio);
    if (splits->collisions == LEARNT_COLLISIONS) {
        return TT_OK;
    }
    const int64_t entry = entry_of(state);
    if (!tt_is_finite(ratio)) {
        return add(&splits->killed, tt_hash_on(entry, 1, &state->weight), 0, error);
    }
    if (splits->learnt == NULL &&
        (splits->learnt = malloc(LEARNT_COLLISIONS * sizeof *splits->learnt)) == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    splits->learnt[splits->collisions++] = (tt_loss){entry, state->weight, ratio};
    if (!is_whole(ratio)) {
        TT_TRY(add(&splits->captures, entry, 0, error));
    }
    return add(&splits->energies, tt_hash_on(0, 1, &state[1].energy), 0, error);
}

tt_status tt_splits_learn(tt_splits *splits, const tt_openmc_track *track, tt_error *error)
{
    for (int32_t particle = 0; particle < track->particles; particle++) {
        const int32_t first = track->offsets[particle];
        const int32_t end = track->offsets[particle + 1];
        if (particle > 0 && first < end) {
            TT_TRY(add(&splits->births, birth_of(&track->states[first]), 0, error));
        }
        for (int32_t at = first; at + 1 < end; at++) {
            TT_TRY(learn_flight(splits, &track->states[at], error));
        }
    }
    return TT_OK;
}

/* A particle that wins roulette shows too small a loss, or none, beside which the true one looks
 * like a split. Like particles that were killed give it away, and so do like captures. */
static bool may_have_won_roulette(const tt_splits *splits, const tt_loss *loss)
{
    return tt_number_set_holds(&splits->killed, tt_hash_on(loss->entry, 1, &loss->weight)) ||
           (loss->ratio == 1 && tt_number_set_holds(&splits->captures, loss->entry));
}

tt_status tt_splits_finish(tt_splits *splits, tt_error *error)
{
    int64_t count;
    TT_TRY(tt_number_set_count(&splits->killed, &count, error));
    TT_TRY(tt_number_set_count(&splits->captures, &count, error));
    for (int64_t at = 0; at < splits->collisions; at++) {
        const tt_loss *loss = &splits->learnt[at];
        if (!may_have_won_roulette(splits, loss)) {
            splits->keeps_weight |= loss->ratio == 1;
            TT_TRY(add(&splits->losses, with_ratio(loss->entry, loss->ratio), ROUNDING, error));
        }
    }
    TT_TRY(tt_number_set_count(&splits->energies, &count, error));
    TT_TRY(tt_number_set_count(&splits->losses, &count, error));
    return tt_number_set_count(&splits->births, &count, error);
}

static bool seems_analog(const tt_splits *splits)
{
    return splits->keeps_weight && !splits->loses_fraction;
}

/* The parts that are left once the loss of some like collision is taken out. */
static int64_t likely_parts(const tt_splits *splits, const tt_state *state, double ratio)
{
    const int64_t entry = entry_of(state);
    if (is_whole(ratio) && tt_number_set_holds(&splits->losses, with_ratio(entry, 1))) {
        return llrint(ratio);
    }
    int parts = MOST_PARTS;
    while (parts > 1 && !tt_number_set_holds(&splits->losses, with_ratio(entry, ratio / parts))) {
        parts--;
    }
    return parts;
}

static tt_status examine_flight(tt_splits *splits, const tt_state *state, bool in_doubt,
                                tt_error *error)
{
    const double ratio = state->weight / state[1].weight;
    if (!(ratio > 1.5 && ratio < 1e6)) {
        return TT_OK;
    }
    const int turns = turns_of(state);
    const bool is_copied = tt_number_set_holds(&splits->births, birth_of(&state[1]));
    /* A wall may have an albedo, but a plain surface takes no weight. */
    const bool only_splits = turns == 3
                                 ? seems_analog(splits) && splits->energies.count >= MANY_ENERGIES
                                 : turns == 0 && !isnan(tt_length_if_straight(state));
    if (in_doubt && only_splits && is_whole(ratio)) {
        splits->sure_copies += llrint(ratio) - 1;
    } else if (in_doubt && turns == 3) {
        splits->likely_copies += likely_parts(splits, state, ratio) - 1;
    } else if (in_doubt && is_copied && is_whole(ratio)) {
        splits->likely_copies += llrint(ratio) - 1;
    }
    if (turns < 3) {
        return TT_OK;
    }
    /* An (n,2n) reaction makes a copy too, but never twice at one energy. */
    const int64_t kind = with_ratio(tt_hash_on(entry_of(state), 1, &state[1].energy), ratio);
    if (is_copied) {
        return add(&splits->copied, kind, ROUNDING, error);
    }
    return in_doubt ? add(&splits->uncopied, kind, 0, error) : TT_OK;
}

tt_status tt_splits_examine(tt_splits *splits, const tt_openmc_track *track, bool in_doubt,
                            tt_error *error)
{
    for (int32_t particle = 0; particle < track->particles; particle++) {
        for (int32_t at = track->offsets[particle]; at + 1 < track->offsets[particle + 1]; at++) {
            TT_TRY(examine_flight(splits, &track->states[at], in_doubt, error));
        }
    }
    return TT_OK;
}

tt_status tt_splits_judge(tt_splits *splits, int64_t secondaries, tt_copies *copies,
                          tt_error *error)
{
    int64_t count;
    TT_TRY(tt_number_set_count(&splits->copied, &count, error));
    bool are_missing = splits->sure_copies > secondaries;
    for (int64_t at = 0; at < splits->uncopied.count; at++) {
        are_missing |= tt_number_set_holds(&splits->copied, splits->uncopied.ranges[at].key);
    }
    are_missing |= splits->births.count == 0 && splits->likely_copies > 0 && seems_analog(splits);
    const int64_t expected = splits->sure_copies + splits->likely_copies;
    *copies = are_missing                               ? TT_COPIES_ARE_MISSING
              : expected > secondaries                  ? TT_COPIES_SEEM_MISSING
              : expected == secondaries && expected > 0 ? TT_COPIES_ARE_THERE
                                                        : TT_COPIES_UNKNOWN;
    return TT_OK;
}

void tt_splits_free(tt_splits *splits)
{
    free(splits->learnt);
    tt_number_set_free(&splits->killed);
    tt_number_set_free(&splits->captures);
    tt_number_set_free(&splits->energies);
    tt_number_set_free(&splits->losses);
    tt_number_set_free(&splits->births);
    tt_number_set_free(&splits->copied);
    tt_number_set_free(&splits->uncopied);
}
