/* Lets one C function serve the CPU and the GPU. */
#ifndef TT_CORE_QUALIFIERS_H
#define TT_CORE_QUALIFIERS_H

#ifdef __CUDACC__
#define TT_INLINE static __host__ __device__ __forceinline__
/* For large or rare code that would crowd a kernel's registers. */
#define TT_OUTLINE static __host__ __device__ __noinline__ __attribute__((unused))
#else
/* Inlined code is small only once its constant arguments are folded. Sanitizers and -O0 prevent
 * that, and a kernel would then take minutes to compile. */
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) ||                                     \
    defined(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
#define TT_INLINE static inline
#else
#define TT_INLINE static inline __attribute__((always_inline))
#endif
#define TT_OUTLINE static __attribute__((noinline, unused))
#endif

/* Arrays stay in a GPU's registers only if the loops over them are unrolled. */
#if defined(__CUDA_ARCH__)
#define TT_UNROLL _Pragma("unroll")
#define TT_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define TT_UNROLL
#define TT_NO_UNROLL
#else
#define TT_NO_UNROLL
#define TT_UNROLL _Pragma("GCC unroll 4")
#endif

/* Exported for libtracktally-io alone: see io/core.h. */
#define TT_PRIVATE_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define TT_BEGIN_C extern "C" {
#define TT_END_C }
#else
#define TT_BEGIN_C
#define TT_END_C
#endif

#endif
