/* The passes over the history numbers that come before any segment is read. */
#ifndef TT_IO_TRACKS_SURVEY_H
#define TT_IO_TRACKS_SURVEY_H

#include "io/tracks/numbering.h"

/* Counts and lays out every file but pipes, and sets the reader's histories and batches. */
tt_status tt_survey(tt_numbering *numbering, int64_t asked_batches, tt_error *error);
/* Reports missing histories and the kinds of particle. The survey does so itself, unless it must
 * wait for a pipe. */
tt_status tt_survey_report(tt_numbering *numbering, tt_error *error);
/* Lists the number in the files of the history at each position. */
tt_status tt_survey_name_histories(tt_numbering *numbering, tt_history_names *names,
                                   tt_error *error);

#endif
