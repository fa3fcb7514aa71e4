/* Which of a file's columns holds what, and in which unit. Nothing is guessed. */
#ifndef TT_IO_TRACKS_COLUMN_CHOICE_H
#define TT_IO_TRACKS_COLUMN_CHOICE_H

#include "io/tracks/column_options.h"

/* The columns that a file has. */
typedef struct tt_headings {
    int count;
    const char *const *names;
    const char *const *units; /* stated apart from the names; it, or any of them, may be NULL */
    const char *unit_doubt;   /* why cm and eV can't be assumed; NULL if they can */
    bool is_energy_optional;  /* as in a choice, whatever the column is named */
} tt_headings;

typedef struct tt_column_choice {
    /* By field, the column that is read into it, or -1. With `ends`, u, v and w take x1, y1, z1. */
    int column[TT_ROW_FIELDS];
    int exponent[TT_ROW_FIELDS]; /* of its unit */
    int particle;                /* the column, or -1 */
    int like_particle;           /* without that, one that may hold the same, or -1 */
    bool ends;
    bool assumes[TT_DIMENSIONS]; /* a column of this dimension has no stated unit */
    unsigned fields;             /* of the segments */
    bool is_energy_optional;     /* a tally that does not need this column leaves it out */
    /* Why the file's energies or times are left out although all is to be kept; or empty. */
    char left_out[TT_DIMENSIONS][320];
    tt_edge_rule edge_rule;
    bool marks_points; /* for a conversion, which does not know the edge rule */
} tt_column_choice;

/* The message of a failure lacks the file's name. */
tt_status tt_columns_choose(const tt_column_options *options, const tt_headings *headings,
                            tt_column_choice *choice, tt_error *error);

#endif
