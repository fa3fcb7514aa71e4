/* The kinds of particle that the tallies of a pass ask for. */
#ifndef TT_IO_TRACKS_WANTED_KINDS_H
#define TT_IO_TRACKS_WANTED_KINDS_H

#include "io/tracks/particles.h"

enum { TT_MAX_NAMED_KINDS = 64 };

typedef struct tt_wanted_kinds {
    int32_t choice_count;
    char (*choices)[16]; /* by tally: a kind in our spelling, "all", or "" if it made no choice */
    bool has_all, has_unchosen;
    int named_count;
    int32_t named[TT_MAX_NAMED_KINDS]; /* each once */
} tt_wanted_kinds;

/* Each choice is a name, a code, "all" or NULL. Free the set whatever the outcome. */
tt_status tt_wanted_kinds_parse(tt_wanted_kinds *wanted, int32_t count, const char *const *choices,
                                tt_error *error);
void tt_wanted_kinds_free(tt_wanted_kinds *wanted);

/* The bit of a kind's place among the named ones; 0 if it is none of them. */
static inline uint64_t tt_named_bit(const tt_wanted_kinds *wanted, int32_t kind)
{
    for (int at = 0; at < wanted->named_count; at++) {
        if (wanted->named[at] == kind) {
            return UINT64_C(1) << at;
        }
    }
    return 0;
}

static inline bool tt_wants_every_kind(const tt_wanted_kinds *wanted)
{
    return wanted->has_all || wanted->has_unchosen;
}

/* The first named kind that is not among the bits that were seen, or else TT_ALL_PARTICLES. */
int32_t tt_missing_kind(const tt_wanted_kinds *wanted, uint64_t seen);

#endif
