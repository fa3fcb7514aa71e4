#include "io/tracks/particles.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* The first four are in the order of the old enum. */
static const struct {
    const char *name;
    int32_t code;
} kinds[] = {{"neutron", TT_NEUTRON}, {"photon", TT_PHOTON}, {"electron", 11},
             {"positron", -11},       {"proton", 2212},      {"gamma", TT_PHOTON}};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds, OLD_ENUM_KINDS = 4 };

int32_t tt_particle_stored(int32_t stored)
{
    return stored >= 0 && stored < OLD_ENUM_KINDS ? kinds[stored].code : stored;
}

int32_t tt_particle_code(const char *text)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (strcasecmp(text, kinds[kind].name) == 0) {
            return kinds[kind].code;
        }
    }
    char *end;
    const long long code = strtoll(text, &end, 10);
    return *end == '\0' && code >= INT32_MIN && code <= INT32_MAX ? (int32_t)code : TT_ANY_PARTICLE;
}

const char *tt_particle_name(int32_t code, char text[16])
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (kinds[kind].code == code) {
            return kinds[kind].name;
        }
    }
    snprintf(text, 16, "%d", code);
    return text;
}
