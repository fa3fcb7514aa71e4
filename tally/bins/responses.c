#include "tally/bins/responses.h"

#include "core/error.h"

#include <stdlib.h>

/* Room for each row of the response that is being built. */
typedef struct response_draft {
    tt_interval *intervals;
    tt_curve *curves;
    double *thresholds;
} response_draft;

static const tt_interval no_interval = {.low = HUGE_VAL};

static int by_material_and_energy(const void *left, const void *right)
{
    const tt_interval *a = left;
    const tt_interval *b = right;
    if (a->material != b->material) {
        return a->material < b->material ? -1 : 1;
    }
    return (a->low > b->low) - (a->low < b->low);
}

/* A constant interval for each row, in order; a point is an interval of no width. */
static tt_status sort_rows(const tt_response *response, tt_interval *intervals, tt_error *error)
{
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
        const int32_t material = response->material ? response->material[row] : 0;
        intervals[row] = (tt_interval){low, high, value, 0, value, material, TT_CONSTANT};
    }
    qsort(intervals, (size_t)response->rows, sizeof *intervals, by_material_and_energy);
    for (const tt_interval *interval = intervals + 1; interval < intervals + response->rows;
         interval++) {
        if (interval->material == interval[-1].material &&
            (interval->low < interval[-1].high || interval->low == interval[-1].low)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "response %s has two values at energy %g; keep one of the rows",
                           response->name, interval->low);
        }
    }
    return TT_OK;
}

/* Stretches each point's interval to the next point of its material. */
static void join_points(tt_interval *intervals, int64_t count)
{
    for (tt_interval *interval = intervals; interval + 1 < intervals + count; interval++) {
        const tt_interval *next = interval + 1;
        if (next->material != interval->material) {
            continue;
        }
        interval->high = next->low;
        interval->high_value = next->value;
        if (interval->low > 0 && interval->value > 0 && next->value > 0) {
            interval->law = TT_LOG_LOG;
            interval->slope =
                tt_log(next->value / interval->value) / tt_log(next->low / interval->low);
        }
        if (interval->law != TT_LOG_LOG || !tt_is_finite(interval->slope)) {
            interval->law = TT_LINEAR;
            interval->slope = (next->value - interval->value) / (next->low - interval->low);
        }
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
    curve->material = intervals->material;
    TT_TRY(tt_search_create(&curve->ends, tables, thresholds, kept, error));
    TT_TRY(tt_tables_add(tables, intervals, (size_t)kept * sizeof *intervals, &curve->intervals,
                         error));
    int64_t after_last = 0;
    return tt_tables_add(tables, &no_interval, sizeof no_interval, &after_last, error);
}

static tt_status add_response(tt_response_table *table, tt_tables *tables,
                              const tt_response *response, tt_edge_rule rule,
                              const response_draft *draft, tt_error *error)
{
    tt_interval *intervals = draft->intervals;
    TT_TRY(sort_rows(response, intervals, error));
    const bool pointwise = response->energy_high == NULL;
    if (pointwise) {
        join_points(intervals, response->rows);
    }
    int32_t materials = 0;
    for (int32_t first = 0, end = 1; end <= response->rows; end++) {
        if (end == response->rows || intervals[end].material != intervals[first].material) {
            TT_TRY(add_curve(&draft->curves[materials++], tables, intervals + first, end - first,
                             pointwise || rule == TT_EDGE_LOWER, draft->thresholds, error));
            first = end;
        }
    }
    if (response->material == NULL) {
        table->curve = draft->curves[0];
        return TT_OK;
    }
    TT_TRY(add_curve(&table->curve, tables, &no_interval, 1, false, draft->thresholds, error));
    for (int32_t n = 0; n < materials; n++) {
        draft->thresholds[n] = (double)draft->curves[n].material;
    }
    TT_TRY(tt_search_create(&table->materials, tables, draft->thresholds, materials, error));
    return tt_tables_add(tables, draft->curves, (size_t)materials * sizeof(tt_curve),
                         &table->curves, error);
}

static tt_status add_responses(tt_tables *tables, const tt_tally_options *options,
                               const response_draft *draft, tt_error *error)
{
    tt_response_table heads[TT_MAX_RESPONSES] = {0};
    const size_t bytes = (size_t)options->response_count * sizeof *heads;
    int64_t start = 0;
    TT_TRY(tt_tables_add(tables, heads, bytes, &start, error));
    for (int32_t n = 0; n < options->response_count; n++) {
        TT_TRY(add_response(&heads[n], tables, &options->responses[n], options->edge_rule, draft,
                            error));
    }
    memcpy((char *)tables->data + start, heads, bytes);
    return TT_OK;
}

tt_status tt_responses_create(tt_responses *responses, const tt_tally_options *options,
                              tt_error *error)
{
    *responses = (tt_responses){.count = options->response_count};
    if (responses->count == 0) {
        return TT_OK;
    }
    int64_t rows = 1;
    for (int32_t n = 0; n < responses->count; n++) {
        rows = tt_max(rows, options->responses[n].rows);
    }
    const response_draft draft = {calloc((size_t)rows, sizeof(tt_interval)),
                                  calloc((size_t)rows, sizeof(tt_curve)),
                                  calloc((size_t)rows, sizeof(double))};
    const tt_status status = draft.intervals && draft.curves && draft.thresholds
                                 ? add_responses(&responses->tables, options, &draft, error)
                                 : TT_OUT_OF_MEMORY(error);
    free(draft.intervals);
    free(draft.curves);
    free(draft.thresholds);
    return status;
}
