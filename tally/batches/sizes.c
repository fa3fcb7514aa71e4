#include "tally/batches/sizes.h"

#include "core/error.h"
#include "tally/store/windows.h"

static bool are_equal(tt_batch_size a, tt_batch_size b)
{
    return (__int128_t)a.histories * b.batches == (__int128_t)b.histories * a.batches;
}

tt_batch_size tt_size_of(const tt_counts *counts)
{
    const bool known = counts->histories > 0 && counts->batches > 0;
    return known ? (tt_batch_size){counts->histories, counts->batches} : (tt_batch_size){0};
}

bool tt_is_weighing(const tt_store *store)
{
    return store->pool.written[TT_WEIGHTED_SQUARES];
}

tt_status tt_start_weighing(tt_sizes *sizes, tt_store *store, tt_error *error)
{
    if (tt_is_weighing(store)) {
        return TT_OK;
    }
    TT_ASSERT(sizes->common.batches > 0);
    TT_TRY(tt_store_prepare(store, TT_WEIGHTED_SQUARES, error));
    tt_status status = tt_store_check_room(store, error);
    if (status == TT_OK) {
        status =
            tt_store_update(store, (tt_pass){.kind = TT_PASS_WEIGH, .size = sizes->common}, error);
    }
    if (status != TT_OK) {
        tt_store_erase(store, TT_WEIGHTED_SQUARES, NULL);
    }
    return status;
}

tt_status tt_admit_size(tt_sizes *sizes, tt_store *store, const tt_counts *counts,
                        tt_batch_size size, tt_error *error)
{
    TT_ASSERT(size.batches > 0);
    if (sizes->common.batches == 0) {
        sizes->common = size;
        return TT_OK;
    }
    /* Weighing by a size that is not whole rounds. So that the order of a merge does not show,
     * each tally of such batches is weighed alone. Until it has been counted it is still coming. */
    const bool may_join = size.histories % size.batches == 0 || counts->batches == 0;
    return may_join && are_equal(sizes->common, size) ? TT_OK
                                                      : tt_start_weighing(sizes, store, error);
}

tt_status tt_size_imported_squares(tt_sizes *sizes, tt_store *store, const tt_counts *counts,
                                   tt_error *error)
{
    tt_batch_size size = sizes->imported.batches > 0 ? sizes->imported : tt_size_of(counts);
    if (sizes->common.batches == 0 && store->pool.written[TT_SQUARES]) {
        sizes->common = size; /* the first to come went straight to the plain squares */
    }
    if (store->pool.written[TT_UNSIZED_SQUARES]) {
        size = size.batches > 0 ? size : sizes->common;
        TT_TRY(tt_admit_size(sizes, store, counts, size, error));
        TT_TRY(tt_store_update(store, (tt_pass){.kind = TT_PASS_SIZE, .size = size}, error));
        TT_TRY(tt_store_erase(store, TT_UNSIZED_SQUARES, error));
    }
    sizes->imported = (tt_batch_size){0};
    return TT_OK;
}

tt_status tt_admit_blank_batches(tt_sizes *sizes, tt_store *store, const tt_counts *counts,
                                 tt_error *error)
{
    /* An unknown size is 0 / 0, which equals any. */
    return are_equal(sizes->common, tt_size_of(counts)) ? TT_OK
                                                        : tt_start_weighing(sizes, store, error);
}
