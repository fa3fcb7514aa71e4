/* Passes segments through a tally's sieve, into a buffer of pieces in the same memory. */
#ifndef TT_TALLY_SOURCE_SIFT_H
#define TT_TALLY_SOURCE_SIFT_H

#include "core/memory.h"
#include "tally/bins/sieve.h"
#include "tally/source/labels.h"

/* What is kept from call to call, in one memory. Start from zeros. */
typedef struct tt_sifter {
    tt_block pieces, scratch;
    double yield; /* pieces for each segment, as last seen on a device */
} tt_sifter;

typedef struct tt_sift_target {
    /* Scores pieces, or queues that on `stream`. Their buffer is then filled again. */
    tt_status (*consume)(const void *context, const tt_arrays *pieces, bool in_buckets,
                         tt_error *error);
    const void *context;
    tt_sifted_counts *counted; /* is added to */
    /* Device segments need these too: */
    tt_labels labels;
    void *stream;
    double promised_bytes; /* of free memory, which the pieces must leave to the sums */
    double sum_bytes;      /* that pieces in any order would range over; 0: leave them unordered */
} tt_sift_target;

enum { TT_SIFT_BUCKETS = 32 };

/* What a device hands back. */
typedef struct tt_sift_answer {
    uint64_t pieces; /* they were all written only if the buffer has room for them */
    tt_sifted_counts counted;
    uint64_t next[TT_SIFT_BUCKETS], end[TT_SIFT_BUCKETS]; /* places; zeros without buckets */
} tt_sift_answer;

/* The optional arrays of the pieces of segments that have these. */
TT_INLINE unsigned tt_fields_of_pieces(const tt_sieve *sieve, unsigned fields)
{
    return (fields & ~(unsigned)TT_TIME) | TT_OUTER_BIN | (sieve->keeps_starts ? TT_LEAD : 0);
}

TT_BEGIN_C
/* Host segments must be valid. Device segments are checked here, and waited for. */
tt_status tt_sift_segments(tt_sifter *sifter, const tt_sifting *sifting, const tt_arrays *segments,
                           const tt_sift_target *target, tt_error *error);
void tt_sifter_free(tt_sifter *sifter);

/* Its device half. The answer starts as zeros. */
tt_status tt_queue_sifting(const tt_sifting *sifting, const tt_arrays *segments,
                           const tt_sift_target *target, const tt_array_buffer *pieces,
                           tt_sift_answer *answer, tt_error *error);
TT_END_C

#endif
