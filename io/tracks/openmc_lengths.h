/* The length of a flight between two of OpenMC's states. After a periodic wall the second state
 * is already moved, so the length is the elapsed time by a speed learnt from unbroken flights. */
#ifndef TT_IO_TRACKS_OPENMC_LENGTHS_H
#define TT_IO_TRACKS_OPENMC_LENGTHS_H

#include "io/tracks/openmc_index.h"

/* Start from zeros. Speeds are learnt when first needed, always from the start of the run, so
 * that a length does not depend on which histories a reader takes. */
typedef struct tt_speeds {
    struct tt_speed *table;
    int64_t entries, datasets_read;
    tt_openmc_track track;
    bool unphysical;                  /* some speed is not that of the energy: a multigroup run */
    double neutron_mass, mass_energy; /* in eV, as this OpenMC has it, and where it was seen */
} tt_speeds;

/* Of the flight that starts at `state`, a particle of this kind. NaN if it can't be known. */
tt_status tt_flight_length(tt_speeds *speeds, tt_openmc_index *index, const tt_state *state,
                           int32_t kind, double *length, tt_error *error);
void tt_speeds_free(tt_speeds *speeds);

#endif
