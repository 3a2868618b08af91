/* Four floats at a time: SSE where every processor has it, and the compiler's vectors elsewhere. */
#ifndef VN_QUERY_LANES_H
#define VN_QUERY_LANES_H

#include "base/wide.h"
#include "query/trees/bvh.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

static inline vn_f4 vn_all4(float value)
{
    return (vn_f4){value, value, value, value};
}

static inline vn_f4 vn_load4(const float *values)
{
    vn_f4 loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

#ifdef __SSE2__
static inline vn_f4 vn_min4(vn_f4 a, vn_f4 b)
{
    return _mm_min_ps(a, b);
}
static inline vn_f4 vn_max4(vn_f4 a, vn_f4 b)
{
    return _mm_max_ps(a, b);
}
/* A bit for each lane in which a <= b. */
static inline unsigned vn_at_most4(vn_f4 a, vn_f4 b)
{
    return (unsigned)_mm_movemask_ps(_mm_cmple_ps(a, b));
}
#else
static inline vn_f4 vn_min4(vn_f4 a, vn_f4 b)
{
    return (vn_f4)(((vn_i4)a & (a < b)) | ((vn_i4)b & ~(a < b)));
}
static inline vn_f4 vn_max4(vn_f4 a, vn_f4 b)
{
    return (vn_f4)(((vn_i4)a & (a > b)) | ((vn_i4)b & ~(a > b)));
}
static inline unsigned vn_at_most4(vn_f4 a, vn_f4 b)
{
    vn_i4 bits = (a <= b) & (vn_i4){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}
#endif

#endif
