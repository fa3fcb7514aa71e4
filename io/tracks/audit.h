/* The audit as a test of whether tracks are missing. */
#ifndef TT_IO_TRACKS_AUDIT_H
#define TT_IO_TRACKS_AUDIT_H

#include "tracktally.h"

/* Whether a tally of the statepoint holds other flux than the tracks give, whatever the source's
 * strength; `id` then names it. A tally that can't be checked, for any reason, shows nothing. */
bool tt_audit_shows_lack(const tt_track_options *tracks, const char *statepoint, int32_t *id);

#endif
