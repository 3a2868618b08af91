/* Code for wider vectors, where the processor has them. */
#ifndef VN_BASE_WIDE_H
#define VN_BASE_WIDE_H

#include <stdint.h> /* which tells whether this is glibc */

/* The function and all that it calls are also compiled for AVX2, and the loader chooses. Nothing is
   fused or reordered, so both give the same bits. Sanitizer builds test the portable one. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(VN_PORTABLE)
#define VN_WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VN_WIDE
#endif

#endif
