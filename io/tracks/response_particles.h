/* The `particle` column of a response file, which says whose table each row belongs to. */
#ifndef TT_IO_TRACKS_RESPONSE_PARTICLES_H
#define TT_IO_TRACKS_RESPONSE_PARTICLES_H

#include "io/text/table.h"

/* Start from zeros. */
typedef struct tt_particle_column {
    bool takes_all;
    int32_t wanted; /* TT_ALL_PARTICLES if no kind is chosen */
    int column;     /* -1 if the file has none */
    int32_t first;  /* the kind of the first cell that is not empty, and its text */
    char first_text[48];
    bool is_mixed, has_wanted;
    int64_t bad_line; /* the first that names no particle, or 0; and its text */
    char bad_text[48];
} tt_particle_column;

/* Finds the column, given the table's first rows. `particle` is the tally's choice, or NULL. */
tt_status tt_particle_column_find(tt_particle_column *particles, const tt_table *table,
                                  const char *particle, tt_error *error);
/* The kind of one row. */
int32_t tt_particle_column_read(tt_particle_column *particles, const tt_table *table,
                                const tt_line *row);
/* After the last row: whether the kinds suit the tally's choice. */
tt_status tt_particle_column_check(const tt_particle_column *particles, const tt_table *table,
                                   tt_error *error);
/* The one kind that the rows of the tally's choice name, or else TT_ALL_PARTICLES. */
int32_t tt_particle_column_only_kind(const tt_particle_column *particles);

#endif
