/* The particles of results, as tt_track_reader_particle spells them. NULL: not known. */
#ifndef TT_IO_RESULTS_PARTICLE_LISTS_H
#define TT_IO_RESULTS_PARTICLE_LISTS_H

#include "tracktally.h"

/* One kind goes with itself alone. Sums of several go together if they have a kind in common, as a
 * rare one shows in some runs only. */
bool tt_particle_lists_match(const char *list, const char *other);
/* Adds the other's kinds, in alphabetical order, to a list that the caller frees. */
tt_status tt_particle_list_join(char **list, const char *other, tt_error *error);

#endif
