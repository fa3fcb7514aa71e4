#include "io/tracks/wanted_kinds.h"

#include "io/core.h"
#include "io/text/cells.h"

#include <stdlib.h>

tt_status tt_particle_parse(const char *text, int32_t *code, tt_error *error)
{
    TT_NEED(text, error);
    TT_NEED(code, error);
    *code = tt_particle_code(text);
    if (*code == TT_ALL_PARTICLES && !tt_cell_is(tt_span_of(text), "all")) {
        return TT_FAIL(error, TT_BAD_INPUT, "--particle %.40s: expected all, " TT_PARTICLE_CHOICES,
                       text);
    }
    return TT_OK;
}

static tt_status add_choice(tt_wanted_kinds *wanted, const char *choice, char spelling[16],
                            tt_error *error)
{
    int32_t code;
    char number[16];
    TT_TRY(tt_particle_parse(choice, &code, error));
    snprintf(spelling, 16, "%s", code == TT_ALL_PARTICLES ? "all" : tt_particle_name(code, number));
    wanted->has_all |= code == TT_ALL_PARTICLES;
    if (code == TT_ALL_PARTICLES || tt_named_bit(wanted, code) != 0) {
        return TT_OK;
    }
    if (wanted->named_count == TT_MAX_NAMED_KINDS) {
        return TT_FAIL(error, TT_BAD_INPUT, "one pass can name %d kinds of particle, the limit",
                       TT_MAX_NAMED_KINDS);
    }
    wanted->named[wanted->named_count++] = code;
    return TT_OK;
}

tt_status tt_wanted_kinds_parse(tt_wanted_kinds *wanted, int32_t count, const char *const *choices,
                                tt_error *error)
{
    *wanted = (tt_wanted_kinds){.choices = calloc(count, sizeof *wanted->choices)};
    if (wanted->choices == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    wanted->choice_count = count;
    for (int32_t at = 0; at < count; at++) {
        wanted->has_unchosen |= choices[at] == NULL;
        if (choices[at] != NULL) {
            TT_TRY(add_choice(wanted, choices[at], wanted->choices[at], error));
        }
    }
    return TT_OK;
}

void tt_wanted_kinds_free(tt_wanted_kinds *wanted)
{
    free(wanted->choices);
}

int32_t tt_missing_kind(const tt_wanted_kinds *wanted, uint64_t seen)
{
    for (int at = 0; at < wanted->named_count; at++) {
        if ((seen >> at & 1) == 0) {
            return wanted->named[at];
        }
    }
    return TT_ALL_PARTICLES;
}
