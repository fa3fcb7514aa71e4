/* Kinds of particle, by their PDG codes. */
#ifndef TT_IO_TRACKS_PARTICLES_H
#define TT_IO_TRACKS_PARTICLES_H

#include "io/text/lines.h"
#include "tracktally.h"

enum { TT_NEUTRON = 2112, TT_PHOTON = 22, TT_UNKNOWN_PARTICLE = INT32_MAX };

#define TT_PARTICLE_CHOICES                                                                        \
    "neutron, photon, electron, positron, proton, a name of Geant4's such as mu- or C12, or a "    \
    "PDG code"

/* The code less a nucleus's excitation, which makes no other kind. */
int32_t tt_particle_ground_state(int32_t code);
/* The code of what OpenMC's track file stores, which in older files is a small enum. */
int32_t tt_particle_stored(int32_t stored);
/* The PDG code of a name or of a code as text; TT_UNKNOWN_PARTICLE if it is neither. */
int32_t tt_particle_read(tt_span text, char decimal_mark);
/* The same for an option, but TT_ALL_PARTICLES if it is neither. */
int32_t tt_particle_code(const char *text);

/* The lowest codes that have been seen, in order. Start from zeros. */
enum { TT_LISTED_KINDS = 7 };
typedef struct tt_kinds {
    int count; /* past TT_LISTED_KINDS if there were more */
    int32_t codes[TT_LISTED_KINDS + 1];
} tt_kinds;

void tt_kinds_add(tt_kinds *set, int32_t code);
/* Writes "neutron+photon". */
void tt_kinds_name(const tt_kinds *set, char *text, size_t size);

#endif
