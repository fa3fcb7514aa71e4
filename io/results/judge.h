/* Decides whether the bins of two results agree.
 *
 * Rounding moves a sliver of a track into the next voxel, so the size of a bin's rounding follows
 * the scores around it. A floor from the largest score of all would hide errors in faint regions.
 * The judge therefore keeps three planes of scored bins, and rules on the middle one. */
#ifndef TT_IO_RESULTS_JUDGE_H
#define TT_IO_RESULTS_JUDGE_H

#include "io/results/rows.h"

/* An entry is a row's indices, and then these for each quantity. */
enum {
    TT_ENTRY_VALUE, /* a mean and its deviation */
    TT_ENTRY_REFERENCE = 2,
    TT_ENTRY_SIZE = 4,
    TT_ENTRY_PARTS
};

/* Start from zeros and set the first three. Free `window.values` at the end. */
typedef struct tt_judge {
    double relative_tolerance;
    bool lacks_neighbours; /* the numbers of tetrahedra do not tell which touch */
    int count;
    tt_compared *quantities;
    tt_comparison_details details;
    tt_row_list window;
    int64_t judged; /* entries of the window */
    double largest_size;
} tt_judge;

/* Entries come in order of bins. */
tt_status tt_judge_add(tt_judge *judge, const double *entry, tt_error *error);
void tt_judge_finish(tt_judge *judge);

#endif
