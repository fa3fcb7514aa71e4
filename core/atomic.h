/* Atomic operations on plain memory, the same for OpenMP threads and CUDA threads. */
#ifndef TT_CORE_ATOMIC_H
#define TT_CORE_ATOMIC_H

#include "core/qualifiers.h"

#include <stdbool.h>
#include <stdint.h>

/* Wraps around, so it serves signed sums too. Returns the old value. */
TT_INLINE uint64_t tt_atomic_add(uint64_t *target, uint64_t value)
{
#ifdef __CUDA_ARCH__
    return atomicAdd((unsigned long long *)target, value);
#else
    return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
#endif
}

/* Takes the next number from a counter, after this thread's earlier writes. The lanes of a warp
 * that come together, all for one counter, make one request. A fence would empty a GPU's L1. */
TT_INLINE uint64_t tt_take_number(uint64_t *counter)
{
#ifdef __CUDA_ARCH__
    const unsigned lanes = __activemask();
    const int rank = __popc(lanes & ((1U << threadIdx.x % 32) - 1));
    uint64_t first = 0;
    __syncwarp(lanes);
    if (rank == 0) {
        asm volatile("atom.release.gpu.add.u64 %0, [%1], %2;"
                     : "=l"(first)
                     : "l"(counter), "l"((uint64_t)__popc(lanes))
                     : "memory");
    }
    return __shfl_sync(lanes, first, __ffs((int)lanes) - 1) + rank;
#else
    return __atomic_fetch_add(counter, 1, __ATOMIC_RELEASE);
#endif
}

TT_INLINE void tt_atomic_or(uint64_t *target, uint64_t bits)
{
#ifdef __CUDA_ARCH__
    atomicOr((unsigned long long *)target, bits);
#else
    __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
#endif
}

/* These two give nothing back, so a GPU does not wait for them. It would for an atomicAdd whose
 * value is not used, in any kernel that has a fence. They take no shared memory. */
TT_INLINE void tt_atomic_add_blindly(uint64_t *target, uint64_t value)
{
#ifdef __CUDA_ARCH__
    asm volatile("red.global.add.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(target)),
                 "l"(value));
#else
    tt_atomic_add(target, value);
#endif
}

TT_INLINE void tt_atomic_add_real(double *target, double value)
{
#ifdef __CUDA_ARCH__
    asm volatile("red.global.add.f64 [%0], %1;" ::"l"(__cvta_generic_to_global(target)),
                 "d"(value));
#else
#pragma omp atomic
    *target += value;
#endif
}

/* Stores `value` if the target holds `expected`. Returns the old value. */
TT_INLINE uint64_t tt_atomic_swap_if(uint64_t *target, uint64_t expected, uint64_t value)
{
#ifdef __CUDA_ARCH__
    return atomicCAS((unsigned long long *)target, expected, value);
#else
    return __sync_val_compare_and_swap(target, expected, value);
#endif
}

TT_INLINE uint64_t tt_atomic_load(const uint64_t *source)
{
#ifdef __CUDA_ARCH__
    return *(const volatile uint64_t *)source;
#else
    return __atomic_load_n(source, __ATOMIC_RELAXED);
#endif
}

/* The same from a GPU's own cache, so it may miss what others have done since the launch began. */
TT_INLINE uint64_t tt_cached_load(const uint64_t *source)
{
#ifdef __CUDA_ARCH__
    return __ldca((const unsigned long long *)source);
#else
    return tt_atomic_load(source);
#endif
}

TT_INLINE void tt_atomic_store(uint64_t *target, uint64_t value)
{
#ifdef __CUDA_ARCH__
    *(volatile uint64_t *)target = value;
#else
    __atomic_store_n(target, value, __ATOMIC_RELAXED);
#endif
}

/* Returns whether the target held less when it was first read. */
TT_INLINE bool tt_atomic_max(uint64_t *target, uint64_t value)
{
    uint64_t seen = tt_atomic_load(target);
    const bool was_less = seen < value;
    while (seen < value) {
        seen = tt_atomic_swap_if(target, seen, value);
    }
    return was_less;
}

/* Other threads see this thread's earlier accesses before its later ones. */
TT_INLINE void tt_fence(void)
{
#ifdef __CUDA_ARCH__
    __threadfence();
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

#endif
