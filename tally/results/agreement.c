/* Comparing a result with a reference, bin by bin. */
#include "tracktally.h"

#include <math.h>

void tt_agreement_add(tt_agreement *agreement, int64_t bin, double value, double reference,
                      double relative_tolerance, double floor)
{
    if (agreement == NULL) {
        return;
    }
    if (agreement->bins++ == 0) {
        agreement->worst_bin = -1;
    }
    agreement->total += value;
    agreement->reference_total += reference;
    if (value == reference) {
        return;
    }
    const bool comparable = isfinite(value) && isfinite(reference);
    const double difference = comparable ? fabs(value - reference) : HUGE_VAL;
    const double allowance = comparable ? relative_tolerance * fabs(reference) + floor : 0;
    const double excess = difference / allowance;
    agreement->disagreeing += !(difference <= allowance);
    if (difference > floor) {
        const double relative =
            comparable ? difference / fmax(fabs(reference), fabs(value)) : HUGE_VAL;
        agreement->max_relative_difference = fmax(agreement->max_relative_difference, relative);
    }
    if (agreement->worst_bin < 0 || excess > agreement->worst_excess) {
        agreement->worst_bin = bin;
        agreement->worst_value = value;
        agreement->worst_reference = reference;
        agreement->worst_excess = excess;
    }
}
