#include "tally/bins/spectrum.h"

#include "core/error.h"

#include <stdlib.h>

static tt_status check_groups(const tt_tally_options *options, tt_error *error)
{
    for (int32_t n = 0; options->groups > 0 && n <= options->groups; n++) {
        const double *edge = &options->energy_edges[n];
        if (!tt_is_finite(*edge)) {
            return TT_FAIL(error, TT_BAD_INPUT, "energy edge %d is %g; edges must be finite", n + 1,
                           *edge);
        }
        if (n > 0 && !(edge[0] > edge[-1])) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "energy edge %d (%g) is not above the one before it (%g); list the "
                           "edges in rising order",
                           n + 1, edge[0], edge[-1]);
        }
    }
    return TT_OK;
}

static int by_material_and_energy(const void *left, const void *right)
{
    const tt_piece *a = left;
    const tt_piece *b = right;
    if (a->material != b->material) {
        return a->material < b->material ? -1 : 1;
    }
    return (a->low > b->low) - (a->low < b->low);
}

/* A constant piece for each row, in order; a point is a piece of no width. */
static tt_status sort_rows(const tt_response *response, tt_piece *pieces, tt_error *error)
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
        pieces[row] = (tt_piece){low, high, value, value, 0, material, TT_CONSTANT};
    }
    qsort(pieces, (size_t)response->rows, sizeof *pieces, by_material_and_energy);
    for (const tt_piece *piece = pieces + 1; piece < pieces + response->rows; piece++) {
        if (piece->material == piece[-1].material &&
            (piece->low < piece[-1].high || piece->low == piece[-1].low)) {
            return TT_FAIL(error, TT_BAD_INPUT,
                           "response %s has two values at energy %g; keep one of the rows",
                           response->name, piece->low);
        }
    }
    return TT_OK;
}

/* Stretches each point's piece to the next point of its material. */
static void join_points(tt_piece *pieces, int64_t count)
{
    for (tt_piece *piece = pieces; piece + 1 < pieces + count; piece++) {
        const tt_piece *next = piece + 1;
        if (next->material != piece->material) {
            continue;
        }
        piece->high = next->low;
        piece->high_value = next->value;
        if (piece->low > 0 && piece->value > 0 && next->value > 0) {
            piece->law = TT_LOG_LOG;
            piece->slope = tt_log(next->value / piece->value) / tt_log(next->low / piece->low);
        }
        if (piece->law != TT_LOG_LOG || !tt_is_finite(piece->slope)) {
            piece->law = TT_LINEAR;
            piece->slope = (next->value - piece->value) / (next->low - piece->low);
        }
    }
}

tt_status tt_spectrum_create(tt_spectrum *spectrum, const tt_tally_options *options,
                             tt_error *error)
{
    *spectrum = (tt_spectrum){.edge_rule = options->edge_rule,
                              .groups = options->groups,
                              .edges = options->energy_edges,
                              .responses = options->response_count};
    TT_TRY(check_groups(options, error));
    for (int32_t n = 0; n < options->response_count; n++) {
        spectrum->piece_count += (int32_t)options->responses[n].rows;
    }
    if (spectrum->piece_count == 0) {
        return TT_OK;
    }
    tt_curve *curves = calloc((size_t)spectrum->responses, sizeof *curves);
    tt_piece *pieces = calloc((size_t)spectrum->piece_count, sizeof *pieces);
    spectrum->curves = curves;
    spectrum->pieces = pieces;
    if (curves == NULL || pieces == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    int32_t first = 0;
    for (int32_t n = 0; n < options->response_count; n++) {
        const tt_response *response = &options->responses[n];
        curves[n] = (tt_curve){first, (int32_t)response->rows, response->material != NULL,
                               response->energy_high == NULL};
        TT_TRY(sort_rows(response, pieces + first, error));
        if (curves[n].pointwise) {
            join_points(pieces + first, response->rows);
        }
        first += curves[n].count;
    }
    return TT_OK;
}

void tt_spectrum_free(tt_spectrum *spectrum)
{
    free((void *)spectrum->curves);
    free((void *)spectrum->pieces);
}
