#include "tally/bins/responses.h"

#include "core/error.h"

#include <stdlib.h>

/* A point is a range of no width. */
typedef struct response_row {
    int32_t particle, material;
    double low, high, value;
} response_row;

/* The response that is being built, and room for each of its rows. */
typedef struct response_draft {
    const tt_response *response;
    const int32_t *particle;
    tt_edge_rule edge_rule;
    tt_law law;
    response_row *rows;
    tt_interval *intervals;
    tt_curve *curves;
    double *thresholds;
} response_draft;

static const tt_interval no_interval = {.low = HUGE_VAL};

static bool share_a_curve(const response_row *a, const response_row *b)
{
    return a->particle == b->particle && a->material == b->material;
}

static int by_curve_and_energy(const void *left, const void *right)
{
    const response_row *a = left;
    const response_row *b = right;
    if (a->particle != b->particle) {
        return a->particle < b->particle ? -1 : 1;
    }
    if (a->material != b->material) {
        return a->material < b->material ? -1 : 1;
    }
    return (a->low > b->low) - (a->low < b->low);
}

static tt_status sort_rows(const response_draft *draft, tt_error *error)
{
    const tt_response *response = draft->response;
    for (int64_t row = 0; row < response->rows; row++) {
        const double low = response->energy[row];
        const double high = response->energy_high ? response->energy_high[row] : low;
        const double value = response->value[row];
        if (!tt_is_finite(low) || !tt_is_finite(high) || !tt_is_finite(value) ||
            (response->energy_high && !(low < high))) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "response %s, row %d: numbers must be finite, and a range must rise",
                           response->name, (int)row + 1);
        }
        draft->rows[row] =
            (response_row){draft->particle ? draft->particle[row] : 0,
                           response->material ? response->material[row] : 0, low, high, value};
    }
    qsort(draft->rows, (size_t)response->rows, sizeof *draft->rows, by_curve_and_energy);
    for (const response_row *row = draft->rows + 1; row < draft->rows + response->rows; row++) {
        if (share_a_curve(row, row - 1) && (row->low < row[-1].high || row->low == row[-1].low)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "response %s has two values at energy %g; keep one of the rows",
                           response->name, row->low);
        }
    }
    return TT_OK;
}

/* An interval for each row. That of a point reaches to the next point of its curve. */
static void join_rows(const response_draft *draft)
{
    const int64_t count = draft->response->rows;
    for (int64_t n = 0; n < count; n++) {
        const response_row *row = &draft->rows[n];
        const bool joins =
            draft->response->energy_high == NULL && n + 1 < count && share_a_curve(row, row + 1);
        draft->intervals[n] =
            joins ? tt_interval_between(draft->law, row->low, row->value, row[1].low, row[1].value)
                  : tt_interval_between(TT_CONSTANT, row->low, row->value, row->high, row->value);
    }
}

/* `holds_top`: an interval's high end belongs to it. */
static tt_status add_curve(tt_curve *curve, tt_tables *tables, const tt_interval *intervals,
                           int32_t count, bool holds_top, double *thresholds, tt_error *error)
{
    for (int32_t n = 0; n < count; n++) {
        thresholds[n] = tt_threshold_of(intervals[n].high, !holds_top);
    }
    /* The last point is the end of the interval before it too, which answers for both. */
    const int32_t kept = count - (count > 1 && thresholds[count - 1] == thresholds[count - 2]);
    TT_TRY(tt_search_create(&curve->ends, tables, thresholds, kept, error));
    TT_TRY(tt_tables_add(tables, intervals, (size_t)kept * sizeof *intervals, &curve->intervals,
                         error));
    int64_t after_last = 0;
    return tt_tables_add(tables, &no_interval, sizeof no_interval, &after_last, error);
}

static tt_status add_particles(tt_response_table *table, tt_tables *tables,
                               const response_draft *draft, tt_error *error)
{
    int32_t kinds = 0;
    for (int64_t n = 0; n < draft->response->rows; n++) {
        if (n == 0 || draft->rows[n].particle != draft->rows[n - 1].particle) {
            draft->thresholds[kinds++] = draft->rows[n].particle;
        }
    }
    return tt_search_create(&table->particles, tables, draft->thresholds, kinds, error);
}

static tt_status add_response(tt_response_table *table, tt_tables *tables,
                              const response_draft *draft, tt_error *error)
{
    const tt_response *response = draft->response;
    TT_TRY(sort_rows(draft, error));
    join_rows(draft);
    table->by_material = response->material != NULL;
    table->by_particle = draft->particle != NULL;
    if (table->by_particle) {
        TT_TRY(add_particles(table, tables, draft, error));
    }
    const bool holds_top = response->energy_high == NULL || draft->edge_rule == TT_EDGE_LOWER;
    int32_t count = 0;
    for (int32_t first = 0, end = 1; end <= response->rows; end++) {
        const response_row *row = &draft->rows[first];
        if (end == response->rows || !share_a_curve(row, &draft->rows[end])) {
            tt_curve *curve = &draft->curves[count++];
            curve->key = tt_curve_key(
                table->by_particle ? tt_particle_kind(&table->particles, tables, row->particle) : 0,
                row->material);
            TT_TRY(add_curve(curve, tables, draft->intervals + first, end - first, holds_top,
                             draft->thresholds, error));
            first = end;
        }
    }
    if (!table->by_material && !table->by_particle) {
        table->curve = draft->curves[0];
        return TT_OK;
    }
    TT_TRY(add_curve(&table->curve, tables, &no_interval, 1, false, draft->thresholds, error));
    for (int32_t n = 0; n < count; n++) {
        draft->thresholds[n] = (double)draft->curves[n].key;
    }
    TT_TRY(tt_search_create(&table->keys, tables, draft->thresholds, count, error));
    return tt_tables_add(tables, draft->curves, (size_t)count * sizeof(tt_curve), &table->curves,
                         error);
}

static tt_status add_responses(tt_tables *tables, const tt_tally_options *options,
                               const tt_tally_details *details, response_draft *draft,
                               tt_error *error)
{
    tt_response_table heads[TT_MAX_RESPONSES] = {0};
    const size_t bytes = (size_t)options->response_count * sizeof *heads;
    int64_t start = 0;
    TT_TRY(tt_tables_add(tables, heads, bytes, &start, error));
    for (int32_t n = 0; n < options->response_count; n++) {
        draft->response = &options->responses[n];
        draft->particle = details->response_particles ? details->response_particles[n] : NULL;
        TT_TRY(add_response(&heads[n], tables, draft, error));
    }
    memcpy((char *)tables->data + start, heads, bytes);
    return TT_OK;
}

tt_status tt_responses_create(tt_responses *responses, const tt_tally_options *options,
                              const tt_tally_details *details, tt_error *error)
{
    *responses = (tt_responses){.count = options->response_count};
    if (responses->count == 0) {
        return TT_OK;
    }
    int64_t rows = 1;
    for (int32_t n = 0; n < responses->count; n++) {
        rows = tt_max(rows, options->responses[n].rows);
    }
    response_draft draft = {.edge_rule = options->edge_rule,
                            .law = tt_law_of(details->interpolation),
                            .rows = calloc((size_t)rows, sizeof(response_row)),
                            .intervals = calloc((size_t)rows, sizeof(tt_interval)),
                            .curves = calloc((size_t)rows, sizeof(tt_curve)),
                            .thresholds = calloc((size_t)rows, sizeof(double))};
    const tt_status status =
        draft.rows && draft.intervals && draft.curves && draft.thresholds
            ? add_responses(&responses->tables, options, details, &draft, error)
            : TT_OUT_OF_MEMORY(error);
    free(draft.rows);
    free(draft.intervals);
    free(draft.curves);
    free(draft.thresholds);
    return status;
}
