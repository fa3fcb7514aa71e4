#include "io/tracks/particles.h"

#include "io/core.h"
#include "io/text/number.h"

#include <stdlib.h>

/* The first four are in the order of OpenMC's old enum. A code's first name is the one we write.
 * "p" is no name, as it is a photon to MCNP and a proton to others. */
static const struct {
    const char *name;
    int32_t code;
} kinds[] = {{"neutron", TT_NEUTRON},
             {"photon", TT_PHOTON},
             {"electron", 11},
             {"positron", -11},
             {"proton", 2212},
             {"gamma", TT_PHOTON},
             {"e-", 11},
             {"e+", -11},
             {"n", TT_NEUTRON},
             {"deuteron", 1000010020},
             {"triton", 1000010030},
             {"alpha", 1000020040},
             {"opticalphoton", -22},
             {"mu-", 13},
             {"mu+", -13},
             {"tau-", 15},
             {"tau+", -15},
             {"nu_e", 12},
             {"anti_nu_e", -12},
             {"nu_mu", 14},
             {"anti_nu_mu", -14},
             {"nu_tau", 16},
             {"anti_nu_tau", -16},
             {"pi0", 111},
             {"pi+", 211},
             {"pi-", -211},
             {"eta", 221},
             {"eta_prime", 331},
             {"kaon0L", 130},
             {"kaon0S", 310},
             {"kaon+", 321},
             {"kaon-", -321},
             {"lambda", 3122},
             {"sigma+", 3222},
             {"sigma0", 3212},
             {"sigma-", 3112},
             {"kaon0", 311},
             {"xi0", 3322},
             {"xi-", 3312},
             {"omega-", 3334},
             {"D+", 411},
             {"D-", -411},
             {"D0", 421},
             {"Ds+", 431},
             {"Ds-", -431},
             {"B+", 521},
             {"B-", -521},
             {"B0", 511},
             {"Bs0", 531},
             {"J/psi", 443},
             {"lambda_c+", 4122},
             {"lambda_b", 5122},
             {"hypertriton", 1010010030},
             {"geantino", 999}, /* Geant4 gives both 0, which here stands for any kind */
             {"chargedgeantino", 998},
             {"anti_proton", -2212},
             {"anti_neutron", -TT_NEUTRON}};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds, OLD_ENUM_KINDS = 4 };

/* Two bytes an element. */
static const char symbols[] = "H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZn"
                              "GaGeAsSeBrKrRbSrY ZrNbMoTcRuRhPdAgCdInSnSbTeI XeCsBaLaCePrNd"
                              "PmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcTh"
                              "PaU NpPuAmCmBkCfEsFm";

/* A nucleus is 10LZZZAAAI, where I is its level. */
int32_t tt_particle_ground_state(int32_t code)
{
    const bool is_nucleus = code / 100000000 == 10 || code / 100000000 == -10;
    code -= is_nucleus ? code % 10 : 0;
    return code == 1000010010 ? 2212 : code;
}

int32_t tt_particle_stored(int32_t stored)
{
    return stored >= 0 && stored < OLD_ENUM_KINDS ? kinds[stored].code
                                                  : tt_particle_ground_state(stored);
}

/* A nucleus such as C12, or Fe56[846.778] with its excitation, which does not count. */
static int32_t read_nucleus(tt_span text)
{
    const char *digits = text.start;
    while (digits < text.end && (*digits < '0' || *digits > '9')) {
        digits++;
    }
    const char *bracket = memchr(digits, '[', text.end - digits);
    double nucleons;
    if (!tt_number_read(digits, bracket != NULL ? bracket : text.end, '.', &nucleons)) {
        return TT_UNKNOWN_PARTICLE;
    }
    for (int protons = 1; protons <= (int)sizeof symbols / 2; protons++) {
        const char *letters = &symbols[2 * protons - 2];
        const char symbol[] = {letters[0], (char)(letters[1] == ' ' ? '\0' : letters[1]), '\0'};
        if (tt_cell_is((tt_span){text.start, digits}, symbol) &&
            tt_is_whole(nucleons, protons, 999)) {
            return nucleons == 1 ? 2212 : 1000000000 + 10000 * protons + 10 * (int32_t)nucleons;
        }
    }
    return TT_UNKNOWN_PARTICLE;
}

static int32_t read_name(tt_span text)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (tt_cell_is(text, kinds[kind].name)) {
            return kinds[kind].code;
        }
    }
    return read_nucleus(text);
}

int32_t tt_particle_read(tt_span text, char decimal_mark)
{
    double number;
    if (tt_number_read(text.start, text.end, decimal_mark, &number)) {
        return tt_is_whole(number, INT32_MIN, INT32_MAX) ? tt_particle_ground_state((int32_t)number)
                                                         : TT_UNKNOWN_PARTICLE;
    }
    static const char anti[] = "anti_";
    const tt_span prefix = {text.start,
                            text.start + tt_min(text.end - text.start, sizeof anti - 1)};
    if (!tt_cell_is(prefix, anti)) {
        return read_name(text);
    }
    const int32_t code = read_name((tt_span){prefix.end, text.end});
    return code == TT_UNKNOWN_PARTICLE || code == TT_PHOTON ? code : -code;
}

int32_t tt_particle_code(const char *text)
{
    const int32_t code = tt_particle_read(tt_span_of(text), '.');
    return code == TT_UNKNOWN_PARTICLE ? TT_ALL_PARTICLES : code;
}

const char *tt_particle_name(int32_t code, char text[16])
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (kinds[kind].code == code) {
            return kinds[kind].name;
        }
    }
    snprintf(text, text != NULL ? 16 : 0, "%d", code);
    return code == TT_UNKNOWN_PARTICLE || text == NULL ? "unknown" : text;
}

void tt_kinds_add(tt_kinds *set, int32_t code)
{
    int at = 0;
    while (at < set->count && set->codes[at] < code) {
        at++;
    }
    if (at <= TT_LISTED_KINDS && (at == set->count || set->codes[at] != code)) {
        set->count += set->count <= TT_LISTED_KINDS;
        memmove(&set->codes[at + 1], &set->codes[at], (set->count - 1 - at) * sizeof code);
        set->codes[at] = code;
    }
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void tt_kinds_name(const tt_kinds *set, char *text, size_t size)
{
    char numbers[TT_LISTED_KINDS][16];
    const char *names[TT_LISTED_KINDS + 1] = {[TT_LISTED_KINDS] = "more"};
    const int listed = (int)tt_min(set->count, TT_LISTED_KINDS);
    for (int at = 0; at < listed; at++) {
        names[at] = tt_particle_name(set->codes[at], numbers[at]);
    }
    qsort(names, listed, sizeof *names, by_name);
    *text = '\0';
    size_t used = 0;
    for (int at = 0; at < set->count && used < size; at++) {
        used += snprintf(text + used, size - used, "%s%s", at > 0 ? "+" : "", names[at]);
    }
}
