/* What a diagnosis says of a tally, as part of a summary on standard error. */
#ifndef TT_CLI_VERDICT_H
#define TT_CLI_VERDICT_H

#include "cli/command.h"

/* The histories that a verdict has named, the worst of each column first. */
typedef struct named_histories {
    int count;
    int64_t numbers[TT_MAX_SUSPECTS * (1 + TT_MAX_RESPONSES)];
} named_histories;

/* Says nothing of a tally without a diagnosis. `reader`, if not NULL, gave the tally its tracks. */
void print_verdict(tt_tally *tally, tt_track_reader *reader, named_histories *named);
/* The command that writes the tracks of those histories, given the line of `tally` or of `run`. */
void print_way_to_tracks(const command_line *line, const named_histories *named);

#endif
