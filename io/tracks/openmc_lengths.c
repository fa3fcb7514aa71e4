#include "io/tracks/openmc_lengths.h"

#include "io/core.h"

/* In cm: the doubt that a length from the time may have, and one that a wall is learnt from. */
#define LARGEST_DOUBT 1e-7
#define WALL_DOUBT 1e-11

/* A flight that ends as and where it began may have gone once through a periodic cell, if it took
 * time or its clock is too coarse to tell. */
static bool may_have_returned(const tt_state *state, double distance)
{
    const tt_state *next = &state[1];
    if (!(distance < TT_SMALLEST_JUMP) || next->energy != state->energy ||
        next->cell != state->cell || next->cell_instance != state->cell_instance) {
        return false;
    }
    bool turns = false;
    for (int axis = 0; axis < 3; axis++) {
        turns |= next->direction[axis] != state->direction[axis];
    }
    const double hidden = next->weight != 0 ? DBL_EPSILON * fabs(next->time) : 0;
    return !turns && (next->time - state->time + hidden) * TT_LIGHT_SPEED > TT_SMALLEST_JUMP;
}

static tt_status learn_flight(tt_lengths *lengths, tt_openmc_index *index, const tt_state *state,
                              int32_t kind, tt_error *error)
{
    if (!isnan(tt_length_if_straight(state)) ||
        !isnan(tt_length_if_shifted(&lengths->walls, state))) {
        return TT_OK;
    }
    if (!tt_flight_falls_back(state)) {
        tt_walls_learn(&lengths->walls, state);
        return TT_OK;
    }
    /* Positions alone never show how far a beam along the wall's normal has come. */
    tt_timed_length timed;
    TT_TRY(tt_length_by_time(&lengths->speeds, index, state, kind, &timed, error));
    if (timed.doubt <= WALL_DOUBT) {
        tt_walls_learn_with_length(&lengths->walls, state, timed.length);
    }
    return TT_OK;
}

static tt_status length_by_walls(tt_lengths *lengths, tt_openmc_index *index, const tt_state *state,
                                 double *length, tt_error *error)
{
    const tt_openmc_track *track = &lengths->track;
    while (isnan(*length = tt_length_if_shifted(&lengths->walls, state)) &&
           lengths->datasets_read < index->datasets) {
        TT_TRY(tt_openmc_read(index, lengths->datasets_read++, true, &lengths->track, error));
        for (int32_t particle = 0; particle < track->particles; particle++) {
            for (int32_t at = track->offsets[particle]; at + 1 < track->offsets[particle + 1];
                 at++) {
                TT_TRY(learn_flight(lengths, index, &track->states[at], track->kinds[particle],
                                    error));
            }
        }
    }
    return TT_OK;
}

tt_status tt_flight_length(tt_lengths *lengths, tt_openmc_index *index, const tt_state *state,
                           int32_t kind, double *length, tt_error *error)
{
    const double distance = *length = tt_length_if_straight(state);
    if (!isnan(distance) && !may_have_returned(state, distance)) {
        return TT_OK;
    }
    *length = tt_length_if_turned(state);
    if (isnan(*length)) {
        TT_TRY(length_by_walls(lengths, index, state, length, error));
    }
    if (!isnan(*length)) {
        return TT_OK;
    }
    tt_timed_length timed;
    TT_TRY(tt_length_by_time(&lengths->speeds, index, state, kind, &timed, error));
    const bool stayed = !isnan(distance) && (state[1].time == state->time ||
                                             timed.length - timed.doubt < TT_SMALLEST_JUMP);
    *length = stayed ? distance : timed.doubt <= LARGEST_DOUBT ? timed.length : NAN;
    return TT_OK;
}

void tt_lengths_free(tt_lengths *lengths)
{
    tt_speeds_free(&lengths->speeds);
    tt_openmc_track_free(&lengths->track);
}
