/* A bin's state as a row of words, and copying rows from and into a store on the host. */
#ifndef TT_TALLY_RESULTS_ROWS_H
#define TT_TALLY_RESULTS_ROWS_H

#include "tally/bins/layout.h"
#include "tally/store/store.h"

/* Where the words of one accumulator lie in a row: at `offset + column * stride`. */
typedef struct tt_row_field {
    tt_sum_kind kind;
    int32_t offset, stride;
} tt_row_field;

typedef struct tt_row_form {
    const tt_layout *layout;
    int32_t words, field_count;
    tt_row_field fields[TT_SUM_KINDS];
    /* Of the batches whose plain squares must also go into weighted ones. Unknown: none must. */
    tt_batch_size weigh_by;
} tt_row_form;

/* The form that tracktally.h describes. */
tt_row_form tt_row_form_of(const tt_store *store, const tt_layout *layout, tt_part part,
                           unsigned extras);
void tt_read_rows(const tt_store *store, const tt_row_form *form, int64_t count,
                  const int64_t *bins, int64_t *words);
/* Refuses words that could not have been read. */
tt_status tt_check_rows(const tt_store *store, const tt_row_form *form, int64_t count,
                        const int64_t *bins, const int64_t *words, tt_error *error);
/* Adds rows that have been checked. If this fails, none has been added. */
tt_status tt_add_rows(tt_store *store, const tt_row_form *form, int64_t count, const int64_t *bins,
                      const int64_t *words, tt_error *error);

#endif
