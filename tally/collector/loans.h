/* Sums that a team lends to one member at a time, who then adds to them directly: an exchange
 * costs nearly twice as much. They are the real sums, and as many spare copies as fit in a fixed
 * amount of memory. */
#ifndef TT_TALLY_COLLECTOR_LOANS_H
#define TT_TALLY_COLLECTOR_LOANS_H

#include "tally/kernels/openmp/copies.h"

/* Start from zeros. In the masks, bit 0 is the real sums and bit n is spare n. */
typedef struct tt_loans {
    _Atomic uint64_t free, used;
    tt_copies copies;
    tt_block block;
} tt_loans;

/* The number of spares that fit in `bytes`. */
int tt_spares_within(const tt_sums *real, int64_t bytes);
/* The number of segments whose scoring pays for merging one. */
int64_t tt_price_of_a_spare(const tt_sums *real);
tt_status tt_loans_open(tt_loans *loans, const tt_sums *real, bool lend_real, int spares,
                        tt_error *error);
/* Gives the number of free sums, for tt_copy_of, or -1. Takes the `wanted` ones if it can. */
int tt_borrow(tt_loans *loans, int wanted);
void tt_give_back(tt_loans *loans, int loan);
/* Moves the spares into the real sums. All must have been given back. */
void tt_loans_close(tt_loans *loans);

#endif
