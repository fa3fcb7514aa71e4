/* Switches for the benchmark's studies and the tests. They change speed, never results. */
#ifndef TT_TALLY_TUNING_H
#define TT_TALLY_TUNING_H

#include "core/qualifiers.h"
#include "tracktally.h"

enum {
    TT_BRICKS = 1,
    TT_HOT_CACHE = 2,
    TT_SECTOR_MERGE = 8,
    TT_BUCKET_SORT = 16,
    TT_VECTORS = 32,
    TT_PRIVATE_SUMS = 64,
    TT_PREFETCH = 128,
    TT_SLAB_TABLE = 256,
    TT_GATHER = 512,
    /* These are reported, and cannot be switched off. */
    TT_TRACK_QUEUE = 1 << 12,
    TT_CROSSING_LIST = 1 << 13,
    TT_CACHED_DOUBLES = 1 << 14,
    TT_SIFTING_SOURCE = 1 << 15,
    TT_DEVICE_COUNT = 1 << 24, /* a kernel read the number of its segments itself */
    TT_LEFTOVER_PIECES = 1 << 25,
    TT_LENT_FEED = 1 << 26,
    TT_SHARED_CLAIMS = 1 << 27, /* the warps of all blocks claimed their work from counters */
    TT_SMALL_BATCHES = 1 << 10,
    TT_REPEATED_PASS = 1 << 11, /* of small batches, or of a feeder's segments */
    /* Without one of these, the CPU kernel takes the next narrower vectors. */
    TT_AVX512 = 1 << 16,
    TT_AVX2 = 1 << 17,
    /* These are reported, and cannot be switched off. */
    TT_EXCHANGE = 1 << 18,
    TT_BACKLOG = 1 << 19
};

/* Zeros are what tt_tally_create uses. */
typedef struct tt_tuning {
    unsigned disabled;  /* techniques */
    bool groups_inside; /* a voxel's groups lie together, not a group's voxels */
} tt_tuning;

typedef struct tt_technique {
    unsigned flag;
    const char *name;
    const char *kernel; /* that uses it */
} tt_technique;

TT_BEGIN_C
extern const tt_technique tt_techniques[];
extern const int tt_technique_count;

tt_status tt_tally_create_tuned(const tt_tally_options *options, tt_tuning tuning, tt_tally **tally,
                                tt_error *error);
/* Queues the scoring of the small calls that have been gathered. Every call that waits does so. */
tt_status tt_tally_flush(tt_tally *tally, tt_error *error);
/* Waits, and gives the techniques that have run since the tally was made or reset. */
unsigned tt_tally_paths(tt_tally *tally);
/* Waits, and brings the sums to host memory as reading them would. */
tt_status tt_tally_fetch(tt_tally *tally, tt_error *error);
TT_END_C

#endif
