/* Statistics of deviations, kept in integers so that order and grouping cannot change them. */
#ifndef VN_QUERY_TALLY_H
#define VN_QUERY_TALLY_H

#include "base/error.h"
#include "base/map.h"
#include "space/fixed.h"

#include <vernier/query.h>

/* Sizes fall into bins of 2^-20 m up to 2^-11 m, and from there into 512 bins an octave. */
enum { VN_SIZE_BINS = 512 * 44 };

typedef struct {
    uint64_t count, within;
    double min, max;
    vn_i128 sum;                          /* in 2^-32 m */
    vn_u128 fine_squares, coarse_squares; /* in 2^-64 m2 below 1024 m, and in 2^-16 m2 from there */
} vn_sums;

typedef struct {
    uint32_t object, bin; /* the bin's lowest bit is the sign */
    uint64_t count;
} vn_bin;

typedef struct {
    double tolerance;
    size_t object_count;
    vn_sums *sums;         /* one an object */
    VN_ARRAY(vn_bin) bins; /* those in use */
    vn_map places;         /* object and bin to its place among them */
    bool sorted;
    uint32_t *recent; /* guesses of places, which save most look-ups in the map */
} vn_tally;

/* A point that the files put exactly at the tolerance may be a few roundings past it. */
static inline bool vn_is_within(double deviation, double tolerance)
{
    return fabs(deviation) <= tolerance + 1e-8;
}

/* These are false without memory. Free it either way. */
VN_SHARED bool vn_tally_init(const vn_allocator *mem, vn_tally *tally, size_t object_count,
                             double tolerance);
bool vn_tally_add(const vn_allocator *mem, vn_tally *tally, uint32_t object, double deviation);
/* It leaves the sums alone. */
VN_SHARED bool vn_tally_add_bin(const vn_allocator *mem, vn_tally *tally, vn_bin bin);
/* Both have the same objects. */
VN_SHARED bool vn_tally_join(const vn_allocator *mem, vn_tally *tally, const vn_tally *other);
void vn_tally_free(const vn_allocator *mem, vn_tally *tally);

/* The place of the object's first bin, with all of them put in order. */
VN_SHARED size_t vn_tally_first_bin(vn_tally *tally, uint32_t object);
/* Of one object, or of all for VN_NONE. Leaves the handle and the unmatched counts at zero. */
vn_status vn_tally_statistics(const vn_allocator *mem, vn_tally *tally, uint32_t object,
                              vn_deviation_statistics *out, vn_error *err);
/* The signed middle of a bin. */
double vn_bin_value(uint32_t bin);

#endif
