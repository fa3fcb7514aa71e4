/* Angles, in arithmetic that gives the same bits on every machine, as libm does not. */
#ifndef TT_MESH_ANGLE_H
#define TT_MESH_ANGLE_H

#include "mesh/wide.h"

/* The angle that a double stands for: within 1e-15 of a multiple of pi/2, that multiple. */
tt_wide tt_angle_of(double radians);
/* The cosine and the sine, each within 0.501 units in the last place for a few turns. */
void tt_angle_trig(tt_wide angle, double trig[2]);

#endif
