/* Under --particle all: the kinds of particle for which a response has no table of their own. */
#ifndef TT_CLI_JOB_UNLISTED_H
#define TT_CLI_JOB_UNLISTED_H

#include "cli/command.h"

enum { MAX_SEEN_KINDS = 32 };

/* The lowest codes among the segments that have a length, in order. Start from zeros. */
typedef struct seen_kinds {
    int count;
    int32_t codes[MAX_SEEN_KINDS + 1];
} seen_kinds;

void seen_kinds_add(seen_kinds *seen, const tt_extended_segments *segments);
/* Widens them to those of all ranks. Every rank calls it. */
tt_status seen_kinds_gather(seen_kinds *seen, tt_error *error);
/* `choice` is the tally's --particle, or NULL. */
void warn_of_unlisted_kinds(const seen_kinds *seen, const tt_tally *tally, const char *choice);

#endif
