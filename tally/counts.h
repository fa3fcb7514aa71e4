/* Adding up counts. */
#ifndef TT_TALLY_COUNTS_H
#define TT_TALLY_COUNTS_H

#include "core/qualifiers.h"
#include "tracktally.h"

/* All that a sieve counts. */
typedef struct tt_sifted_counts {
    tt_counts counts;
    tt_filter_counts outside;
} tt_sifted_counts;

TT_INLINE void tt_add_counts(tt_counts *own, const tt_counts *counts)
{
    own->histories += counts->histories;
    own->batches += counts->batches;
    own->segments += counts->segments;
    own->crossings += counts->crossings;
    own->segments_outside_energy += counts->segments_outside_energy;
    own->segments_without_response += counts->segments_without_response;
    own->length += counts->length;
    own->length_outside_energy += counts->length_outside_energy;
}

TT_INLINE void tt_add_filter_counts(tt_filter_counts *own, const tt_filter_counts *counts)
{
    own->segments_outside_materials += counts->segments_outside_materials;
    own->segments_outside_time += counts->segments_outside_time;
    own->length_outside_materials += counts->length_outside_materials;
    own->length_outside_time += counts->length_outside_time;
}

TT_INLINE void tt_add_sifted_counts(tt_sifted_counts *own, const tt_sifted_counts *counts)
{
    tt_add_counts(&own->counts, &counts->counts);
    tt_add_filter_counts(&own->outside, &counts->outside);
}

#endif
