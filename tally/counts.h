/* Adding up counts. */
#ifndef TT_TALLY_COUNTS_H
#define TT_TALLY_COUNTS_H

#include "core/qualifiers.h"
#include "tracktally.h"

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

#endif
