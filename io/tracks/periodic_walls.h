/* The geometry of a flight between two of OpenMC's states. At a periodic wall the second state is
 * already moved, so the flight ends where that state was before the wall's shift or turn. */
#ifndef TT_IO_TRACKS_PERIODIC_WALLS_H
#define TT_IO_TRACKS_PERIODIC_WALLS_H

#include "io/tracks/openmc_track.h"

/* In cm, and well above OpenMC's nudges of 1e-8. */
#define TT_SMALLEST_JUMP 1e-6
/* What a wall may change in a component of the direction that it keeps. */
#define TT_SAME_COSINE 1e-14

enum { TT_MAX_WALLS = 32, TT_UNEXPLAINED_FLIGHTS = 32 };

/* A particle that meets the wall is moved by `shift`, which is normal to it. */
typedef struct tt_wall {
    double shift[3];
    double entry[3]; /* a point of the wall where it comes back in */
} tt_wall;

/* Start from zeros. */
typedef struct tt_walls {
    int count;
    tt_wall walls[TT_MAX_WALLS];
    int64_t unexplained; /* flights so far that showed no wall; the latest are kept */
    tt_state flights[TT_UNEXPLAINED_FLIGHTS][2];
} tt_walls;

/* Each takes the flight that starts at `state`. Its length is NaN if it is not of that kind. */
double tt_length_if_straight(const tt_state *state);
double tt_length_if_turned(const tt_state *state);
double tt_length_if_shifted(const tt_walls *walls, const tt_state *state);
/* Whether the next state lies on the flight's line, but not ahead. */
bool tt_flight_falls_back(const tt_state *state);

/* Learns a wall from a flight that no known one explains, alone or with an earlier such flight. */
void tt_walls_learn(tt_walls *walls, const tt_state *state);
/* Learns a wall from such a flight of known length. */
void tt_walls_learn_with_length(tt_walls *walls, const tt_state *state, double length);

#endif
