/* Scoring on the feeding threads: each runs the tuned CPU kernel's body on its own segments, and
 * adds to sums that it has borrowed. If there are too few to go round, it keeps a backlog, and what
 * overflows that goes through the kernel's exchange. */
#ifndef TT_TALLY_COLLECTOR_TEAM_H
#define TT_TALLY_COLLECTOR_TEAM_H

#include "core/arrays.h"

typedef struct tt_team tt_team;

/* Whether a team can score for this tally. */
bool tt_team_suits(const tt_tally *tally);
/* After `longest_round` segments, the team pauses so that exact sums can be carried. */
tt_status tt_team_create(tt_tally *tally, int64_t spare_bytes, int64_t longest_round,
                         tt_team **team, tt_error *error);
void tt_team_destroy(tt_team *team);
/* Makes room for members 0 to `members` - 1. Others may be scoring. */
void tt_team_resize(tt_team *team, int members);
/* Scores checked segments. Each member makes one call at a time. */
tt_status tt_team_score(tt_team *team, int member, const tt_arrays *segments, tt_error *error);
/* Brings the scores that are on their way, and the counts, into the tally. */
tt_status tt_team_finish(tt_team *team, tt_error *error);

#endif
