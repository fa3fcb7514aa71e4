/* TT_PASS_FOLD on the CPU for the usual sums, a page at a time. Which places have scored is too
 * random to branch on, so it adds the zeros too. The bits are those of tt_pass_step. */
#ifndef TT_TALLY_STORE_PLAIN_FOLD_H
#define TT_TALLY_STORE_PLAIN_FOLD_H

#include "tally/store/passes.h"

/* Whether the pass is a fold of whole pages of doubles, with no weighted squares. */
bool tt_is_plain_fold(const tt_pass *pass);
/* For such a pass. False, with nothing changed, if a square of the page does not add plainly. */
bool tt_fold_page(const tt_pass *pass, int64_t first_place);

#endif
