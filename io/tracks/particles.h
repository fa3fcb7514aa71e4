/* Kinds of particle, by their PDG codes. */
#ifndef TT_IO_TRACKS_PARTICLES_H
#define TT_IO_TRACKS_PARTICLES_H

#include <stdint.h>

enum { TT_NEUTRON = 2112, TT_PHOTON = 22, TT_ANY_PARTICLE = 0 };

/* The code of what a track file stores, which in older files is a small enum. */
int32_t tt_particle_stored(int32_t stored);
/* The PDG code of a name or of a code as text; TT_ANY_PARTICLE if it is neither. */
int32_t tt_particle_code(const char *text);
/* A code's name, or else its number, written into `text`. */
const char *tt_particle_name(int32_t code, char text[16]);

#endif
