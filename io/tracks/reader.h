/* What the two kinds of input share: files of rows, and an OpenMC run. */
#ifndef TT_IO_TRACKS_READER_H
#define TT_IO_TRACKS_READER_H

#include "io/tracks/column_options.h"
#include "io/tracks/history_names.h"

enum { TT_MAX_WARNINGS = 10 };

typedef enum tt_track_format { TT_TEXT, TT_PIPE, TT_OUR_HDF5, TT_OPENMC } tt_track_format;

typedef struct tt_track_input {
    char *path;
    tt_track_format format;
    int64_t bytes;
    uint64_t fingerprint; /* 0 until it is needed */
} tt_track_input;

/* How to read a kind of input. `next` sets the chunk, empty at the end, and `info.bytes_read`. */
typedef struct tt_track_source {
    tt_status (*open)(tt_track_reader *reader, const tt_track_options *options, tt_error *error);
    tt_status (*next)(tt_track_reader *reader, tt_error *error);
    void (*locate)(const tt_track_reader *reader, int64_t index, char *text, size_t size);
    tt_status (*name_histories)(tt_track_reader *reader, tt_error *error);
    void (*close)(void *state);
} tt_track_source;

extern const tt_track_source tt_rows_source, tt_openmc_source;

struct tt_track_reader {
    tt_track_input *inputs;
    int32_t input_count;
    bool has_pipe, by_history;
    tt_column_options columns;
    const char *statepoint; /* a path or NULL, valid while the source opens */
    bool audits;            /* a named kind of particle may then be absent */

    const tt_track_source *source;
    void *state;
    tt_track_info info;
    char unchosen_kinds[128]; /* those that a tally gets which chose none */
    bool is_untied;           /* a position tells a segment's batch, but not its history */
    tt_history_names names;   /* empty until they are asked for */
    bool assumes_ev;
    char warning[2048];
    const char *warned[TT_MAX_WARNINGS]; /* the formats of its parts */
    int64_t first, end;                  /* the positions wanted */
    tt_array_buffer chunk;
    bool has_begun;
    tt_error failure; /* which every later call repeats */
};

/* tt_track_reader_create for the audit, which needs these further arrays. */
tt_status tt_track_reader_create_for_audit(const tt_track_options *options, const char *statepoint,
                                           unsigned needed, tt_track_reader **reader,
                                           tt_error *error);
/* Sets the histories and batches: those asked for, else `natural` ones, else the default. */
tt_status tt_track_reader_plan(tt_track_reader *reader, int64_t histories, int64_t asked,
                               int64_t natural, tt_error *error);
/* Adds to the warning, once for each format. */
void tt_track_reader_warn(tt_track_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
