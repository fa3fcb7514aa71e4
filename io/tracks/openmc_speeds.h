/* The speeds of an OpenMC run's particles, learnt from its unbroken flights. */
#ifndef TT_IO_TRACKS_OPENMC_SPEEDS_H
#define TT_IO_TRACKS_OPENMC_SPEEDS_H

#include "io/tracks/openmc_index.h"

#define TT_LIGHT_SPEED 2.99792458e10 /* cm/s */

/* Start from zeros. */
typedef struct tt_speeds {
    struct tt_speed *table;
    int64_t entries, datasets_read;
    tt_openmc_track track;
    bool unphysical;                  /* some speed is not that of the energy: a multigroup run */
    bool rounded;                     /* some is so only roughly, as in OpenMC 0.14 */
    double neutron_mass, mass_energy; /* in eV, as this OpenMC has it, and where it was seen */
} tt_speeds;

typedef struct tt_timed_length {
    double length, doubt; /* in cm; NaN if the speed is unknown */
} tt_timed_length;

/* The elapsed time by the speed, of the flight that starts at `state`. */
tt_status tt_length_by_time(tt_speeds *speeds, tt_openmc_index *index, const tt_state *state,
                            int32_t kind, tt_timed_length *timed, tt_error *error);
void tt_speeds_free(tt_speeds *speeds);

#endif
