/* What the user says about the columns of files of rows, checked and parsed. */
#ifndef TT_IO_TRACKS_COLUMN_OPTIONS_H
#define TT_IO_TRACKS_COLUMN_OPTIONS_H

#include "io/text/units.h"
#include "io/tracks/columns.h"
#include "io/tracks/wanted_kinds.h"

typedef struct tt_column_options {
    char *text;                       /* holds the names */
    const char *named[TT_ROLE_COUNT]; /* the column of a role; NULL: the usual one; "": none */
    const char *header_words[2 * TT_ROLE_COUNT + 1]; /* what marks a header; ends with NULL */
    const tt_unit *units[TT_DIMENSIONS];             /* NULL where none is given */
    unsigned needed;                                 /* with TT_PARTICLE if a kind is named */
    bool keeps_all; /* reads energies, times and kinds that are not needed, and may be bad */
    tt_edge_rule edge_rule;
    tt_wanted_kinds wanted;
} tt_column_options;

/* "--length-unit" and the like. */
const char *tt_unit_option(tt_dimension dimension);
/* Free the options whatever the outcome. `particle` may be NULL. */
tt_status tt_column_options_parse(tt_column_options *options, const tt_track_details *details,
                                  const char *particle, tt_error *error);
void tt_column_options_free(tt_column_options *options);

#endif
