/* The batches of a tally of converted files. */
#ifndef TT_IO_TRACKS_CONVERTED_BATCHES_H
#define TT_IO_TRACKS_CONVERTED_BATCHES_H

#include "io/tracks/numbering.h"

/* Keeps to the batches that the options or the statepoint call active, if they say. */
tt_status tt_narrow_to_stated_run(tt_track_reader *reader, const tt_track_options *options,
                                  tt_error *error);
/* The files' own batches, if they all have some and those make a plan of `histories`; else 0. */
int64_t tt_converted_batches(const tt_numbering *numbering, int64_t histories);
/* Refuses a plan that would split a batch whose rows are not tied to histories. */
tt_status tt_check_tied_batches(const tt_numbering *numbering, tt_error *error);
/* OpenMC keeps a track of every source particle, so a file with too few has lost flux. */
tt_status tt_check_whole_runs(const tt_numbering *numbering, tt_error *error);

#endif
