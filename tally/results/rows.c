#include "tally/results/rows.h"

#include "core/error.h"
#include "core/segment.h"
#include "tally/results/places.h"
#include "tally/store/windows.h"

#include <inttypes.h>
#include <string.h>

/* Appends the accumulators that are saved under one flag: all of them for each column in turn. */
static void append_fields(tt_row_form *form, const tt_store_view *view, tt_part part,
                          unsigned extra)
{
    const int first = form->field_count;
    int32_t stride = 0;
    for (int kind = 0; kind < tt_end_of_diagnosis(tt_is_exact(&view->sums[TT_TOTAL])); kind++) {
        const tt_accumulator row = tt_accumulator_of(kind);
        if (row.extra == extra && (row.part == part || extra == TT_EXTRA_DIAGNOSIS)) {
            form->fields[form->field_count++] = (tt_row_field){kind, form->words + stride, 0};
            stride += view->sums[kind].digits * tt_width_of(kind);
        }
    }
    for (int n = first; n < form->field_count; n++) {
        form->fields[n].stride = stride;
    }
    form->words += stride * form->layout->columns;
}

tt_row_form tt_row_form_of(const tt_store *store, const tt_layout *layout, tt_part part,
                           unsigned extras)
{
    const tt_store_view view = tt_store_view_of(store);
    tt_row_form form = {.layout = layout};
    append_fields(&form, &view, part, 0);
    for (unsigned extra = 1; extra <= TT_ALL_EXTRAS; extra *= 2) {
        if (extras & extra) {
            append_fields(&form, &view, part, extra);
        }
    }
    return form;
}

static int64_t offset_of(const tt_row_form *form, int64_t row, int column, int field)
{
    return row * form->words + form->fields[field].offset + column * form->fields[field].stride;
}

static void read_state(const tt_sums *sums, int width, int64_t place, int64_t *state)
{
    if (place < 0 || sums->words == NULL) {
        memset(state, 0, (size_t)(width * sums->digits) * sizeof *state);
    } else if (width > 1) {
        memcpy(state, tt_word_at(sums, 0, place * width), (size_t)width * sizeof *state);
    } else {
        tt_load_state(sums, place, state);
    }
}

void tt_read_rows(const tt_store *store, const tt_row_form *form, int64_t count,
                  const int64_t *bins, int64_t *words)
{
    const tt_store_view view = tt_store_view_of(store);
    int64_t line_start = -form->layout->count[0]; /* bins along i share most of an address */
    int64_t line_address = 0;
    for (int64_t row = 0; row < count; row++) {
        if (bins[row] < line_start || bins[row] - line_start >= form->layout->count[0]) {
            line_start = bins[row] - bins[row] % form->layout->count[0];
            line_address = tt_bin_address(form->layout, line_start) - form->layout->offset[0][0];
        }
        const int64_t address = line_address + form->layout->offset[0][bins[row] - line_start];
        for (int column = 0; column < form->layout->columns; column++) {
            const int64_t place = tt_place_of_bin(form->layout, &view.pages, address, column);
            for (int field = 0; field < form->field_count; field++) {
                const tt_sums *sums = &view.sums[form->fields[field].kind];
                read_state(sums, tt_width_of(form->fields[field].kind), place,
                           words + offset_of(form, row, column, field));
            }
        }
    }
}

static bool is_record(bool exact, const int64_t *state)
{
    tt_diagnosis_record record;
    memcpy(&record, state, sizeof record);
    const bool scored = record.top != 0;
    bool sound = scored ? tt_is_finite(tt_score_of_key(record.top)) && record.history >> 63 != 0
                        : record.history == 0;
    const bool has_sums = scored && !exact;
    const double pivot = tt_double_of(record.pivot);
    sound &=
        has_sums ? tt_is_finite(pivot) && pivot != 0 && record.sums[0] >= 1 : record.pivot == 0;
    for (int power = 0; power <= TT_POWERS; power++) {
        sound &= has_sums ? tt_is_finite(record.sums[power]) : record.sums[power] == 0;
    }
    return sound;
}

static bool is_state(const tt_store_view *view, tt_sum_kind kind, const int64_t *state)
{
    if (kind == TT_DIAGNOSIS) {
        return is_record(tt_is_exact(&view->sums[TT_TOTAL]), state);
    }
    const tt_sums *sums = &view->sums[kind];
    const tt_accumulator row = tt_accumulator_of(kind);
    if (!tt_is_exact(sums)) {
        const double value = tt_value_of_state(sums, state);
        return tt_is_finite(value) && (row.extra != TT_EXTRA_LOSSES || value >= 0);
    }
    for (int n = 0; n + 1 < sums->digits; n++) {
        if (state[n] < INT32_MIN || state[n] > INT32_MAX) {
            return false;
        }
    }
    return tt_top_digit_fits(state[sums->digits - 1]) &&
           (!row.of_squares || tt_value_of_state(sums, state) >= 0);
}

tt_status tt_check_rows(const tt_store *store, const tt_row_form *form, int64_t count,
                        const int64_t *bins, const int64_t *words, tt_error *error)
{
    TT_TRY(tt_check_bins(form->layout, count, bins, error));
    const tt_store_view view = tt_store_view_of(store);
    for (int64_t row = 0; row < count; row++) {
        for (int column = 0; column < form->layout->columns; column++) {
            for (int field = 0; field < form->field_count; field++) {
                const tt_sum_kind kind = form->fields[field].kind;
                if (!is_state(&view, kind, words + offset_of(form, row, column, field))) {
                    return TT_FAIL(error, TT_BAD_INPUT,
                                   "the saved sums of bin %" PRId64 " are damaged", bins[row]);
                }
            }
        }
    }
    return TT_OK;
}

static tt_status claim_frames(tt_store *store, const tt_layout *layout, int64_t count,
                              const int64_t *bins, tt_error *error)
{
    for (bool repeat = store->pool.sparse; repeat;) {
        const tt_pages pages = tt_store_view_of(store).pages;
        for (int64_t n = 0; n < count; n++) {
            const int64_t address = tt_bin_address(layout, bins[n]);
            for (int column = 0; column < layout->columns; column++) {
                tt_place_of(&pages, address + column * layout->column_stride, true);
            }
        }
        TT_TRY(tt_store_settle(store, &repeat, error));
    }
    return TT_OK;
}

static void add_to_view(tt_store_view view, const tt_row_form *form, int64_t count,
                        const int64_t *bins, const int64_t *words)
{
    for (int64_t row = 0; row < count; row++) {
        const int64_t address = tt_bin_address(form->layout, bins[row]);
        for (int column = 0; column < form->layout->columns; column++) {
            const int64_t place = tt_place_of_bin(form->layout, &view.pages, address, column);
            for (int field = 0; field < form->field_count; field++) {
                const tt_sum_kind kind = form->fields[field].kind;
                const int64_t *state = words + offset_of(form, row, column, field);
                tt_merge_state(&view.sums[kind], kind, place, state);
                if (kind == TT_SQUARES && form->weigh_by.batches > 0) {
                    tt_weigh_state(&view.sums[TT_WEIGHTED_SQUARES], place, state, form->weigh_by);
                }
            }
        }
    }
}

tt_status tt_add_rows(tt_store *store, const tt_row_form *form, int64_t count, const int64_t *bins,
                      const int64_t *words, tt_error *error)
{
    TT_ASSERT(store->pool.memory == TT_HOST);
    TT_TRY(claim_frames(store, form->layout, count, bins, error));
    for (int field = 0; field < form->field_count; field++) {
        TT_TRY(tt_store_prepare(store, form->fields[field].kind, error));
    }
    if (tt_store_has_windows(store)) {
        add_to_view(tt_store_dry_view(store), form, count, bins, words);
        TT_TRY(tt_store_widen(store, error));
    }
    add_to_view(tt_store_view_of(store), form, count, bins, words);
    return TT_OK;
}
