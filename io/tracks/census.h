/* What a pass over a file's history numbers and kinds of particle has seen. */
#ifndef TT_IO_TRACKS_CENSUS_H
#define TT_IO_TRACKS_CENSUS_H

#include "io/tracks/number_set.h"
#include "io/tracks/particles.h"
#include "io/tracks/row_file.h"

/* Start from zeros. Numbers that come in order are counted with no memory; others need the set. */
typedef struct tt_census {
    int64_t rows, lowest, highest, distinct;
    bool unordered;
    tt_kinds kinds;
    uint64_t named_kinds; /* those of the wanted ones that occur, as bits */
    tt_number_set set;
    bool remember; /* keep the set even if it grows while the numbers are in order */
    bool no_set;   /* it was not wanted, or was dropped; `distinct` is then right only in order */
} tt_census;

/* Takes in the block just read. */
tt_status tt_census_add(tt_census *census, const tt_row_file *file, tt_error *error);
/* Settles `distinct`, and frees the set unless ranks need it. */
tt_status tt_census_finish(tt_census *census, tt_error *error);

#endif
