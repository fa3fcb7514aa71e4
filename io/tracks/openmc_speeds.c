#include "io/tracks/openmc_speeds.h"

#include "io/core.h"
#include "io/tracks/particles.h"
#include "io/tracks/periodic_walls.h"

#include <stdlib.h>

#define NEUTRON_MASS 939.56542e6 /* eV */
/* How many times a speed magnifies the rounding of the two states that it comes from. */
#define GOOD_CONDITION 1e3
#define WORST_CONDITION 1e7

enum {
    TABLE_BITS = 17,
    MAX_ENTRIES = 1 << (TABLE_BITS - 1),
    /* Continuous energies never repeat. With this many that fit relativity, reading stops... */
    ENOUGH_ENTRIES = 4096,
    /* ...and at the end of a small run, this many will do. */
    FEWEST_ENTRIES = 8
};

typedef struct tt_speed {
    double energy;
    int32_t material, kind;
    double speed, condition; /* a condition of 0 marks a free entry */
} tt_speed;

static double physical_speed(int32_t kind, double energy, double neutron_mass)
{
    if (kind != TT_NEUTRON) {
        return kind == TT_PHOTON ? TT_LIGHT_SPEED : NAN;
    }
    return TT_LIGHT_SPEED * sqrt(energy * (energy + 2 * neutron_mass)) / (energy + neutron_mass);
}

/* Versions of OpenMC differ in the ninth digit of the mass, so it too comes from the file. */
static void check_physics(tt_speeds *speeds, int32_t kind, double energy, double speed)
{
    const double deviation = fabs(speed / physical_speed(kind, energy, NEUTRON_MASS) - 1);
    speeds->unphysical |= deviation > 1e-4;
    speeds->rounded |= deviation > 1e-8;
    if (kind == TT_NEUTRON && energy > speeds->mass_energy) {
        const double square = (speed / TT_LIGHT_SPEED) * (speed / TT_LIGHT_SPEED);
        const double root = sqrt(1 - square);
        speeds->neutron_mass = energy * root * (1 + root) / square;
        speeds->mass_energy = energy;
    }
}

static tt_speed *entry_for(const tt_speeds *speeds, const tt_state *state, int32_t kind)
{
    const uint64_t key = tt_bits_of(state->energy) + (uint32_t)state->material;
    for (uint64_t slot = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS);;
         slot++) {
        tt_speed *entry = &speeds->table[slot % (1U << TABLE_BITS)];
        if (entry->condition == 0 || (entry->energy == state->energy &&
                                      entry->material == state->material && entry->kind == kind)) {
            return entry;
        }
    }
}

static bool is_good(const tt_speed *entry)
{
    return entry->condition > 0 && entry->condition <= GOOD_CONDITION;
}

static void learn_flight(tt_speeds *speeds, const tt_state *state, int32_t kind)
{
    const double length = tt_length_if_straight(state);
    const double elapsed = state[1].time - state->time;
    const double condition =
        1 + sqrt(tt_square_norm(state->position)) / length + fabs(state->time) / elapsed;
    if (!(elapsed > 0 && length >= TT_SMALLEST_JUMP && condition <= WORST_CONDITION)) {
        return;
    }
    tt_speed *entry = entry_for(speeds, state, kind);
    const bool is_new = entry->condition == 0;
    if (is_new ? speeds->entries < MAX_ENTRIES : !is_good(entry) && condition < entry->condition) {
        speeds->entries += is_new;
        *entry = (tt_speed){state->energy, state->material, kind, length / elapsed, condition};
    }
    if (condition <= GOOD_CONDITION) {
        check_physics(speeds, kind, state->energy, length / elapsed);
    }
}

static bool obeys_physics(const tt_speeds *speeds, int64_t entries)
{
    return !speeds->unphysical && speeds->entries >= entries;
}

static tt_status find_speed(tt_speeds *speeds, tt_openmc_index *index, const tt_state *state,
                            int32_t kind, tt_speed *found, tt_error *error)
{
    if (speeds->table == NULL &&
        (speeds->table = calloc(1U << TABLE_BITS, sizeof *speeds->table)) == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const tt_openmc_track *track = &speeds->track;
    while (!is_good(entry_for(speeds, state, kind)) && speeds->datasets_read < index->datasets &&
           !obeys_physics(speeds, ENOUGH_ENTRIES)) {
        TT_TRY(tt_openmc_read(index, speeds->datasets_read++, true, &speeds->track, error));
        for (int32_t particle = 0; particle < track->particles; particle++) {
            for (int32_t at = track->offsets[particle]; at + 1 < track->offsets[particle + 1];
                 at++) {
                learn_flight(speeds, &track->states[at], track->kinds[particle]);
            }
        }
    }
    *found = *entry_for(speeds, state, kind);
    if (!is_good(found) && obeys_physics(speeds, FEWEST_ENTRIES)) {
        found->speed = physical_speed(
            kind, state->energy, speeds->mass_energy > 0 ? speeds->neutron_mass : NEUTRON_MASS);
        /* 1 - 1 / gamma^2, as OpenMC 0.14 has it, cancels for a slow neutron. */
        found->condition = GOOD_CONDITION + (speeds->rounded ? NEUTRON_MASS / state->energy : 0);
    }
    return TT_OK;
}

tt_status tt_length_by_time(tt_speeds *speeds, tt_openmc_index *index, const tt_state *state,
                            int32_t kind, tt_timed_length *timed, tt_error *error)
{
    *timed = (tt_timed_length){NAN, NAN};
    const double elapsed = state[1].time - state->time;
    tt_speed found = {0};
    if (elapsed > 0) {
        TT_TRY(find_speed(speeds, index, state, kind, &found, error));
    }
    if (found.condition > 0) {
        timed->length = found.speed * elapsed;
        timed->doubt =
            DBL_EPSILON * (found.speed * fabs(state[1].time) + timed->length * found.condition);
    }
    return TT_OK;
}

void tt_speeds_free(tt_speeds *speeds)
{
    free(speeds->table);
    tt_openmc_track_free(&speeds->track);
}
