/* From the history numbers in files of rows to positions, by the rules in docs/tracks.md. */
#ifndef TT_IO_TRACKS_NUMBERING_H
#define TT_IO_TRACKS_NUMBERING_H

#include "io/tracks/census.h"
#include "io/tracks/reader.h"

typedef enum tt_placement {
    TT_BY_RANK,   /* among the file's distinct numbers, after `start` */
    TT_BY_NUMBER, /* the number plus `shift` */
    TT_ANYWHERE   /* the rows can't be tied to histories, so there is one batch */
} tt_placement;

typedef struct tt_numbered_file {
    const tt_track_input *input;
    const char *place_word;
    tt_census census;
    bool grouped;                     /* its rows name their histories */
    int64_t first_history, histories; /* as the file states them */
    tt_placement placement;
    int64_t start, end, shift; /* its positions lie from start to end - 1 */
    bool less_one;             /* no history 0 has been seen, so 1 is the first */
    int64_t previous, rank;    /* of the last row, when ranking numbers that come in order */
    int64_t least, most;       /* of the numbers that this pass wants */
    bool scattered;            /* its rows, or those of the files it goes with, mix batches */
} tt_numbered_file;

typedef struct tt_numbering {
    tt_track_reader *reader;
    tt_numbered_file *files; /* in the order of their positions */
    int64_t given;           /* the histories option */
    bool shared; /* the files interleave in one numbering, and each has the positions of all */
    int64_t next_start;             /* after the files laid out so far */
    int64_t highest, shift;         /* of the last one of them that is placed by number */
    int64_t batch_start, batch_end; /* of the latest batch */
} tt_numbering;

/* Opens a file for one pass. Close `*rows` unless it is NULL, also after a failure. */
tt_status tt_numbering_open(const tt_numbering *numbering, tt_numbered_file *file,
                            tt_row_file **rows, tt_error *error);
/* Gives a file with these history numbers its positions, after those of the files before it. */
void tt_numbering_lay_out(tt_numbering *numbering, tt_numbered_file *file, int64_t lowest,
                          int64_t highest);
/* Whether the reader wants positions to rise, and the file's would not. */
bool tt_numbering_must_sort(const tt_numbering *numbering, const tt_numbered_file *file);
/* Tells an open file that this pass wants only the positions from `first` to `end` - 1. */
void tt_numbering_narrow(tt_numbered_file *file, int64_t first, int64_t end);
/* Replaces the numbers of the block just read with positions, or with -1 where none is wanted. */
tt_status tt_numbering_place(tt_numbering *numbering, tt_numbered_file *file, tt_row_file *rows,
                             tt_error *error);
/* Call these around the reading of each file: next to a pipe, it is only then laid out. */
void tt_numbering_enter(tt_numbering *numbering, tt_numbered_file *file);
tt_status tt_numbering_leave(tt_numbering *numbering, tt_numbered_file *file, tt_error *error);
void tt_numbering_warn_ungrouped(tt_numbering *numbering, const tt_numbered_file *file);

#endif
