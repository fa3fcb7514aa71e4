/* Writes files in OpenMC's formats. Close them with H5Fclose. */
#ifndef TT_TESTS_OPENMC_H
#define TT_TESTS_OPENMC_H

#include "io/tracks/openmc_track.h"

/* `filetype` is "track" or "statepoint". */
hid_t create_openmc_file(const char *path, const char *filetype);
void put_attribute(hid_t object, const char *name, int count, const int32_t *values);
/* Creates the groups on the way too. */
void put_dataset(hid_t file, const char *name, hid_t type, int rank, const hsize_t *size,
                 const void *values);

typedef struct openmc_history {
    int batch, id;
    int32_t particles, states;
    const int32_t *offsets, *kinds;
    const tt_state *state;
} openmc_history;

void put_history(hid_t file, const openmc_history *history);
/* A state of weight 1 in material 1, heading along x. */
tt_state state_at(double x, double energy, double time);
/* A history of one neutron of 1 MeV that flies from the origin along x. */
void put_flight(hid_t file, int batch, int id, double length);

#endif
