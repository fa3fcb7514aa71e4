/* The CPU's passes from the copies into the target. Each thread owns some of the target's places,
 * so that it adds without atomics, and can have many of them on their way from memory. */
#ifndef TT_TALLY_STORE_OWNERS_H
#define TT_TALLY_STORE_OWNERS_H

#include "tally/store/passes.h"

/* Does a TT_PASS_FOLD_COPIES, which leaves no rest, or a TT_PASS_DIAGNOSE, which ranks too. */
tt_status tt_run_by_owners(const tt_pass *given, bool in_parallel, tt_error *error);

#endif
