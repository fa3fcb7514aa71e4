/* What a segment's energy and material decide: its group and its responses. */
#ifndef TT_TALLY_BINS_SPECTRUM_H
#define TT_TALLY_BINS_SPECTRUM_H

#include "core/portable_math.h"
#include "core/segment.h"

typedef enum tt_law { TT_CONSTANT, TT_LINEAR, TT_LOG_LOG } tt_law;

/* A response over one range of energy in one material. */
typedef struct tt_piece {
    double low, high;
    double value, high_value; /* at `low` and at `high` */
    double slope;
    int32_t material;
    tt_law law;
} tt_piece;

/* A response's pieces, by rising material and then energy. */
typedef struct tt_curve {
    int32_t first, count;
    bool by_material;
    bool pointwise; /* both ends of a piece then belong to it */
} tt_curve;

typedef struct tt_spectrum {
    tt_edge_rule edge_rule;
    int32_t groups; /* 0: one that takes any energy */
    const double *edges;
    int32_t responses, piece_count;
    const tt_curve *curves;
    const tt_piece *pieces;
} tt_spectrum;

TT_INLINE bool tt_is_above_edge(const tt_spectrum *spectrum, double energy, double edge)
{
    return spectrum->edge_rule == TT_EDGE_UPPER ? energy >= edge : energy > edge;
}

/* -1 for an energy in no group. */
TT_INLINE int32_t tt_group_of(const tt_spectrum *spectrum, double energy)
{
    int32_t first = 0;
    int32_t last = spectrum->groups - 1;
    if (energy < spectrum->edges[0] ||
        tt_is_above_edge(spectrum, energy, spectrum->edges[last + 1])) {
        return -1;
    }
    while (first < last) {
        const int32_t middle = (first + last + 1) / 2;
        if (tt_is_above_edge(spectrum, energy, spectrum->edges[middle])) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    return first;
}

/* The piece that holds an energy in a material, or NULL. */
TT_INLINE const tt_piece *tt_piece_of(const tt_spectrum *spectrum, const tt_curve *curve,
                                      double energy, int32_t material)
{
    const tt_piece *pieces = spectrum->pieces + curve->first;
    const bool holds_top = curve->pointwise || spectrum->edge_rule == TT_EDGE_LOWER;
    int32_t first = 0;
    int32_t end = curve->count;
    while (first < end) {
        const int32_t middle = (first + end) / 2;
        const tt_piece *piece = &pieces[middle];
        const bool below = holds_top ? piece->high < energy : piece->high <= energy;
        if (piece->material < material || (piece->material == material && below)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    const tt_piece *piece = &pieces[first];
    return first < curve->count && piece->material == material && piece->low <= energy ? piece
                                                                                       : NULL;
}

/* Clears `covered` if the response has no value there. */
TT_INLINE double tt_response_at(const tt_spectrum *spectrum, int response, double energy,
                                int32_t material, bool *covered)
{
    const tt_curve *curve = &spectrum->curves[response];
    const tt_piece *piece = tt_piece_of(spectrum, curve, energy, curve->by_material ? material : 0);
    if (!piece) {
        *covered = false;
        return 0;
    }
    if (piece->law == TT_CONSTANT || energy == piece->high) {
        return piece->high_value;
    }
    if (piece->law == TT_LINEAR) {
        return piece->value + piece->slope * (energy - piece->low);
    }
    return piece->value * tt_exp(piece->slope * tt_log(energy / piece->low));
}

TT_BEGIN_C
/* Checks the groups and responses. The spectrum points into the options' energy edges.
 * Free it whether or not this succeeds. */
tt_status tt_spectrum_create(tt_spectrum *spectrum, const tt_tally_options *options,
                             tt_error *error);
void tt_spectrum_free(tt_spectrum *spectrum);
TT_END_C

#endif
