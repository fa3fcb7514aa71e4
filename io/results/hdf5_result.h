/* The HDF5 result, which docs/results.md describes: what its writer and readers share. */
#ifndef TT_IO_RESULTS_HDF5_RESULT_H
#define TT_IO_RESULTS_HDF5_RESULT_H

#include "io/results/state_hdf5.h"
#include "io/results/writers.h"

#define TT_RESULT_FILETYPE "tracktally result"
/* The major version rises when earlier releases would misread the file. A result that holds nothing
 * new keeps the first, so that they go on reading it. */
enum { TT_RESULT_FIRST_MAJOR = 1, TT_RESULT_FIRST_MINOR = 1 };
enum { TT_RESULT_MAJOR = 2, TT_RESULT_MINOR = 0 };

/* A field of tt_counts and the attribute that holds it. */
typedef struct tt_count_attribute {
    const char *name; /* NULL ends the list */
    size_t offset;
    bool is_real;
    bool checkpoint_only; /* it could differ between two runs of equal exact results */
} tt_count_attribute;

extern const tt_count_attribute tt_count_attributes[];
/* Those of tt_filter_counts, in a result with time or material bins. */
extern const tt_count_attribute tt_filter_count_attributes[];

/* Writes the group /results. */
tt_status tt_write_hdf5_arrays(const tt_write_job *job, int64_t scored_bins, tt_hdf5 *file,
                               tt_error *error);

struct tt_result {
    char *path, *checkpoint;
    hid_t file;
    tt_saved_state state;
    tt_result_info info;
    tt_tally_details details;
    tt_filter_counts outside;
    tt_mesh *mesh;
    tt_response responses[TT_MAX_RESPONSES];
    const int32_t *particles[TT_MAX_RESPONSES];
};

/* tt_result_open, but quicker if the result has the tetrahedra of `likely`, which may be NULL. */
tt_status tt_result_open_on(const char *path, const tt_mesh *likely, tt_result **result,
                            tt_error *error);

/* Names the first difference that keeps the result's sums out of the tally, or gives NULL. */
const char *tt_result_difference(const tt_result *result, const tt_tally *tally);
/* Reads the next chunk of the state from `*row` on, and moves that on. None marks the end. */
tt_status tt_result_read_state(const tt_result *result, const tt_tally *tally, int64_t *row,
                               tt_state_chunk *chunk, tt_error *error);

#define TT_DAMAGED_RESULT(result, part, error)                                                     \
    TT_FAIL((error), TT_BAD_INPUT, "%s is damaged: cannot read its %s", (result)->path, (part))

#endif
