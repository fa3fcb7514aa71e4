/* Giving the statistics of a sparse, exact store only the digit planes that they reach.
 *
 * A host pays only for pages that are written, but a device pays for all that it allocates. So
 * whatever adds to such statistics runs dry first, and their windows widen to what it reached. Open
 * sums cannot do the same: a kernel groups scores differently each time that it runs. */
#ifndef TT_TALLY_STORE_WINDOWS_H
#define TT_TALLY_STORE_WINDOWS_H

#include "tally/store/store.h"

/* Whether the statistics have windows. */
bool tt_store_has_windows(const tt_store *store);
/* A view through which additions to the statistics only note their digits. */
tt_store_view tt_store_dry_view(const tt_store *store);
/* To follow work on a dry view. Earlier views are no longer valid. Waits. */
tt_status tt_store_widen(tt_store *store, tt_error *error);
/* Sets the target of a pass over `source` that writes to the statistics of `target`, and gives
 * them the planes that it needs. */
tt_status tt_store_aim(tt_store *source, tt_pass *pass, tt_store *target, tt_error *error);
/* Aims a pass at the store that it visits, and runs it. */
tt_status tt_store_update(tt_store *store, tt_pass pass, tt_error *error);

#endif
