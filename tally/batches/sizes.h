/* Keeping account of the sizes of the ended batches, which weigh by their histories.
 *
 * While all have one size, their weighted squares are a multiple of the plain ones and are not
 * kept. The first batch of another size has them worked out, and from then on both are added to. */
#ifndef TT_TALLY_BATCHES_SIZES_H
#define TT_TALLY_BATCHES_SIZES_H

#include "tally/store/store.h"

typedef struct tt_sizes {
    tt_batch_size common;   /* of the batches in the plain squares, while those are all there is */
    tt_batch_size imported; /* the counts that have been added since squares were last imported */
    /* A plan has batches of two sizes. Weighing from its start gives the same state whichever of
     * them are folded together. */
    bool uneven_plan;
} tt_sizes;

bool tt_is_weighing(const tt_store *store);
tt_status tt_start_weighing(tt_sizes *sizes, tt_store *store, tt_error *error);
/* To precede adding squares of that size to those of `counts`. Starts weighing if it must. */
tt_status tt_admit_size(tt_sizes *sizes, tt_store *store, const tt_counts *counts,
                        tt_batch_size size, tt_error *error);
/* Gives imported squares the size of the counts that followed them or, failing that, of all. */
tt_status tt_size_imported_squares(tt_sizes *sizes, tt_store *store, const tt_counts *counts,
                                   tt_error *error);
/* Starts weighing if batches that scored nothing had another size than the rest. */
tt_status tt_admit_blank_batches(tt_sizes *sizes, tt_store *store, const tt_counts *counts,
                                 tt_error *error);
/* The mean size of the counted batches. */
tt_batch_size tt_size_of(const tt_counts *counts);

#endif
