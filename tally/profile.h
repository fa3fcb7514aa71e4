/* Wall time by named phase. */
#ifndef TT_TALLY_PROFILE_H
#define TT_TALLY_PROFILE_H

#include "core/qualifiers.h"
#include "tracktally.h"

enum { TT_MAX_PHASES = 24 };

typedef struct tt_profile {
    bool enabled;
    bool on_device; /* a phase ends only when the stream has drained */
    void *stream;
    double mark;
    int count;
    tt_phase phases[TT_MAX_PHASES];
} tt_profile;

TT_BEGIN_C
/* Starts the clock. */
void tt_profile_start(tt_profile *profile);
/* Gives a phase, named by a literal, the time since the clock started, and starts it again. */
tt_status tt_profile_lap(tt_profile *profile, const char *name, tt_error *error);
TT_END_C

#endif
