#include "tally/profile.h"

#include "core/device.h"
#include "core/error.h"

#include <omp.h>
#include <string.h>

void tt_profile_start(tt_profile *profile)
{
    if (profile->enabled) {
        profile->mark = omp_get_wtime();
    }
}

tt_status tt_profile_lap(tt_profile *profile, const char *name, tt_error *error)
{
    if (!profile->enabled) {
        return TT_OK;
    }
    if (profile->on_device) {
        TT_TRY(tt_device_wait(profile->stream, error));
    }
    int index = 0;
    while (index < profile->count && strcmp(profile->phases[index].name, name) != 0) {
        index++;
    }
    if (index == profile->count && index < TT_MAX_PHASES) {
        profile->phases[profile->count++] = (tt_phase){name, 0};
    }
    if (index < profile->count) {
        profile->phases[index].seconds += omp_get_wtime() - profile->mark;
    }
    tt_profile_start(profile);
    return TT_OK;
}
