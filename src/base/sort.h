/* Ordering numbers. */
#ifndef VN_BASE_SORT_H
#define VN_BASE_SORT_H

#include <stdlib.h>

/* -1, 0 or 1, as qsort and bsearch want it. */
#define VN_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int vn_compare_doubles(const void *a, const void *b)
{
    return VN_COMPARE(*(const double *)a, *(const double *)b);
}

static inline void vn_sort_doubles(double *values, size_t count)
{
    if (count)
        qsort(values, count, sizeof *values, vn_compare_doubles);
}

#endif
