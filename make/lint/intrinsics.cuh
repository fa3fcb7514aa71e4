/* Built-ins of nvcc that clang 14 lacks, declared so that clang-tidy can read .cu files. */
#ifndef TT_LINT_INTRINSICS_CUH
#define TT_LINT_INTRINSICS_CUH

/* Empty, since the C++ library also writes it inside __attribute__(()). */
#define __noinline__

#define TT_DECLARE_LOAD(name)                                                                      \
    template <typename T>                                                                          \
    __device__ T name(const T *address)
TT_DECLARE_LOAD(__ldca);
TT_DECLARE_LOAD(__ldcg);
TT_DECLARE_LOAD(__ldcs);
TT_DECLARE_LOAD(__ldcv);
TT_DECLARE_LOAD(__ldlu);

#define TT_DECLARE_STORE(name)                                                                     \
    template <typename T, typename Value>                                                          \
    __device__ void name(T *address, Value value)
TT_DECLARE_STORE(__stcg);
TT_DECLARE_STORE(__stcs);

#define TT_DECLARE_REDUCTION(name)                                                                 \
    template <typename T>                                                                          \
    __device__ T name(unsigned mask, T value)
TT_DECLARE_REDUCTION(__reduce_add_sync);
TT_DECLARE_REDUCTION(__reduce_min_sync);
TT_DECLARE_REDUCTION(__reduce_max_sync);
TT_DECLARE_REDUCTION(__reduce_and_sync);
TT_DECLARE_REDUCTION(__reduce_or_sync);

#endif
