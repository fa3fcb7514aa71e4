/* What a converted track file says of its source, beside the rows. See docs/tracks.md. */
#ifndef TT_IO_TRACKS_CONVERTED_H
#define TT_IO_TRACKS_CONVERTED_H

#include "io/hdf5.h"
#include "io/tracks/history_names.h"

/* All zeros for any other file. */
typedef struct tt_converted {
    int64_t batches;      /* 0: the default */
    int64_t tied_batches; /* if rows are tied only to so many batches, and not to histories */
    bool needs_particle, is_energy_optional;
    bool is_openmc;   /* the names of the histories give the batches of one run */
    int64_t inactive; /* the batches of that run that were left out */
    bool has_names;
    char *warning; /* of the conversion, or NULL */
    /* The histories and rows to read, if `histories` is not 0. */
    struct {
        int64_t skipped, histories, first_row, end_row;
    } window;
} tt_converted;

/* Adds to a file that has its provenance. The names are written if there are any. */
void tt_converted_write(const tt_converted *converted, const tt_history_names *names,
                        tt_hdf5 *file);
/* Free the warning whatever the outcome. */
tt_status tt_converted_read(tt_converted *converted, hid_t file, const char *path, tt_error *error);
/* Narrows the window to OpenMC's batches after `inactive` and up to `last_batch`. */
tt_status tt_converted_narrow(tt_converted *converted, const char *path, int64_t inactive,
                              int64_t last_batch, tt_error *error);
/* Adds the names of the window's histories, of which the first has the position `start`. */
tt_status tt_converted_name_histories(const tt_converted *converted, const char *path,
                                      int64_t start, tt_history_names *names, tt_error *error);

#endif
