/* All the bins of a tally in one array, to set against others. */
#ifndef TT_TESTS_BINS_H
#define TT_TESTS_BINS_H

#include "tests/support/kernels.h"

/* Column after column, each in the order of the tally's bins. The caller frees `value`. */
typedef struct bin_values {
    int64_t count;
    double *value;
} bin_values;

int64_t voxel_count(const tt_mesh *mesh);
int64_t voxel_number(const tt_mesh *mesh, const int64_t index[3]);
bin_values zero_bins(int64_t count);
bin_values read_means(tt_tally *tally);
/* The same, also of bins whose exact sums underflowed, as the slivers of lattice_segments do. */
bin_values read_cut_means(tt_tally *tally);
bin_values read_deviations(tt_tally *tally);
bin_values read_cut_deviations(tt_tally *tally);
/* The cut means of a new tally whose one batch is these segments. */
bin_values tally_once(const tt_tally_options *options, const tt_buffer *segments,
                      int64_t histories);
/* Fails the test, naming `what` and the worst bin, unless all bins agree. Frees `got`. */
void expect_bins(const char *what, bin_values got, bin_values expected, double relative_tolerance,
                 double floor);

#endif
