/* Where the histories of a result came from. */
#ifndef TT_IO_RESULTS_PROVENANCE_H
#define TT_IO_RESULTS_PROVENANCE_H

#include "io/hdf5.h"
#include "io/results/overlap.h"

/* A run of a walk's histories, or a whole track file. */
typedef struct tt_origin {
    uint64_t key;        /* the walk's seed, or the fingerprint of the file */
    int64_t first, last; /* history numbers; both 0 for a file */
    char *file;          /* its name; NULL for a walk */
    int input;           /* in a merge, the result that holds it */
} tt_origin;

struct tt_provenance {
    char *problem; /* the walk less its seed; NULL for track files */
    bool streamed; /* some tracks came from a pipe, which leaves nothing to fingerprint */
    int64_t count, capacity;
    tt_origin *origins;
    char *particle;      /* NULL if it is not known */
    tt_sampler *sampler; /* of the segments being scored; NULL until there are any */
    int64_t sample_count, sample_capacity;
    tt_held_sample *samples; /* of earlier runs */
};

/* Copies the origin. */
tt_status tt_provenance_add(tt_provenance *provenance, const tt_origin *origin, tt_error *error);
/* Copies the sample. */
tt_status tt_provenance_add_sample(tt_provenance *provenance, const tt_sample *sample, int input,
                                   tt_error *error);
/* Into an order that does not depend on that of the inputs. */
void tt_provenance_sort_samples(tt_provenance *provenance);
/* Sorts the origins and joins those that touch. Fails if two inputs overlap. */
tt_status tt_provenance_join(tt_provenance *provenance, const char *const *inputs, tt_error *error);

/* Unsampled tracks from a pipe, or with no provenance (NULL), get a fingerprint from their tally.
 */
tt_status tt_provenance_write(const tt_provenance *provenance, tt_tally *tally, tt_hdf5 *file,
                              tt_error *error);
/* Fills a provenance of all zeros. False if the file is damaged. */
bool tt_provenance_read(tt_provenance *provenance, hid_t file);

#endif
