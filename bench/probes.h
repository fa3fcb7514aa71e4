/* The bare operations whose speed limits a tally. */
#ifndef TT_BENCH_PROBES_H
#define TT_BENCH_PROBES_H

#include "core/qualifiers.h"
#include "tracktally.h"

typedef struct probe {
    double *values; /* zeros at first */
    int64_t size;   /* a power of two */
    int64_t count;  /* of atomic adds */
    const void *source;
} probe;

/* The next of a thread's random places: one multiply-add, so that the atomic adds set the pace. */
TT_INLINE int64_t probe_place(const probe *work, uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (int64_t)(*state >> 32) & (work->size - 1);
}

/* Tasks whose context is a probe. */
TT_BEGIN_C
tt_status probe_gpu_atomics(void *context, tt_error *error);
tt_status probe_gpu_reading(void *context, tt_error *error);
TT_END_C

#endif
