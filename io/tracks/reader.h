/* What the two kinds of input share: files of rows, and an OpenMC run. */
#ifndef TT_IO_TRACKS_READER_H
#define TT_IO_TRACKS_READER_H

#include "io/tracks/column_options.h"
#include "io/tracks/converted.h"

enum { TT_MAX_WARNINGS = 12 };

typedef enum tt_track_format { TT_TEXT, TT_PIPE, TT_OUR_HDF5, TT_OPENMC } tt_track_format;

typedef struct tt_track_input {
    char *path;
    tt_track_format format;
    int64_t bytes;
    uint64_t fingerprint; /* 0 until it is needed */
    tt_converted converted;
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
    void (*progress)(void *context, double done, double total, const char *unit);
    void *progress_context;

    const tt_track_source *source;
    void *state;
    tt_track_info info;
    char unchosen_kinds[128]; /* those that a tally gets which chose none */
    bool refuses_mix;         /* to such a tally, as OpenMC's tracks do */
    bool has_own_batches;     /* and not the default ones */
    int64_t tied_batches;     /* if not 0, a position tells only which of so many a segment is in */
    int64_t inactive;         /* batches of an OpenMC run that are left out */
    tt_history_names names;   /* empty until they are asked for */
    bool assumes_ev, is_energy_optional;
    /* For a conversion: why a dimension's columns can't be kept, and whether a lone pipe, which has
     * no positions, gives its history numbers in their place. */
    char left_out[TT_DIMENSIONS][512];
    bool keeps_numbers;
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
/* tt_track_reader_create_with for a conversion, which keeps all that the files hold. */
tt_status tt_track_reader_create_to_convert(const tt_track_options *options,
                                            const tt_track_details *details,
                                            tt_track_reader **reader, tt_error *error);
/* Refuses an output that is one of the track files, or the statepoint. */
tt_status tt_check_not_an_input(const tt_track_options *options, const tt_track_details *details,
                                const char *path, tt_error *error);
/* Fills `names`, unless that has been done. */
tt_status tt_track_reader_name_histories(tt_track_reader *reader, tt_error *error);
/* Tells the caller of progress, if it wants to know. */
void tt_track_reader_show(const tt_track_reader *reader, double done, double total,
                          const char *unit);
/* Sets the histories and batches: those asked for, else `natural` ones, else the default. */
tt_status tt_track_reader_plan(tt_track_reader *reader, int64_t histories, int64_t asked,
                               int64_t natural, tt_error *error);
/* Refuses tracks that are tied only to batches. */
tt_status tt_track_reader_require_histories(const tt_track_reader *reader, tt_error *error);
/* Adds to the warning, once for each format. */
void tt_track_reader_warn(tt_track_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
