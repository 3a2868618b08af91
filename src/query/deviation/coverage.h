/* What evidence the points give of each object, and how much of its surface they cover.
   docs/deviation.md states the rule.

   An object's surface is divided into patches: cubes of a grid over it, each split by the way that
   faces look. Samples are spread evenly over it, to weigh the patches and to find what other solids
   hide. Both follow from the reference alone, so memory does not grow with the points, and results
   merge by adding counts and joining marks. */
#ifndef VN_QUERY_COVERAGE_H
#define VN_QUERY_COVERAGE_H

#include "query/trees/surface.h"

#define VN_DEFAULT_TOLERANCE 0.02 /* metres; of a deviation, a verification and a change */

/* In this order, so that the greater of two is their merger. */
typedef enum { VN_SAMPLE_HIDDEN, VN_SAMPLE_EXPOSED, VN_SAMPLE_SEEN } vn_sample_state;

enum { VN_MOST_SAMPLES = 1 << 14 }; /* of an object */

typedef struct {
    /* Points that no other object explains as well, within the tolerance and beyond it. */
    uint64_t own_within, own_beyond;
    uint64_t unweighed; /* points from a result that did not tell them apart */
    /* A vn_sample_state for each sample. NULL until it is brought up to date with an own point. */
    uint8_t *states;
    uint32_t sample_count, first_sample;
    vn_vec3 corner, patches_per_metre, last_patch; /* of its grid */
} vn_evidence;

typedef struct {
    uint32_t face, patch;
    float weights[2]; /* of the face's second and third corners */
} vn_sample;

/* One that was read from a file has only `objects`. */
typedef struct {
    bool vertical;
    double tolerance;
    size_t object_count;
    vn_evidence *objects;
    vn_sample *samples;
    uint8_t *facings; /* by face: which of the six directions it looks in most */
    vn_map patches;   /* see vn_patch_key */
    bool *seen;       /* by patch */
    bool outdated;    /* points have come since the states were last brought up to date */
} vn_coverage;

/* Free it on failure too. */
vn_status vn_coverage_create(const vn_surface *surface, bool vertical, double tolerance,
                             vn_coverage *out, vn_error *err);
void vn_coverage_free(const vn_allocator *mem, vn_coverage *coverage);

/* Fills in the face's corners too. */
static inline vn_vec3 vn_sample_position(const vn_surface *surface, const vn_sample *sample,
                                         vn_vec3 corners[3])
{
    vn_face_corners(surface, sample->face, vn_splat(0), corners);
    vn_vec3 at = vn_lerp(corners[0], corners[1], sample->weights[0]);
    return vn_along(at, vn_sub(corners[2], corners[0]), sample->weights[1]);
}

/* Names the patch at a point of a face. The map has only those with a sample. */
static inline uint64_t vn_patch_key(const vn_coverage *coverage, uint32_t object, uint32_t face,
                                    vn_vec3 point)
{
    const vn_evidence *grid = &coverage->objects[object];
    uint64_t key = coverage->facings[face];
    for (int axis = 0; axis < 3; axis++) {
        double at = (point.at[axis] - grid->corner.at[axis]) * grid->patches_per_metre.at[axis];
        key = key << 20 | (uint32_t)vn_clamp(at, 0, grid->last_patch.at[axis]);
    }
    return key + object * 0x9e3779b97f4a7c15U;
}

/* Metres from a surface within which a point covers it. */
static inline double vn_covering_distance(const vn_coverage *coverage)
{
    return vn_max(coverage->tolerance, 0.25);
}

/* Counts an own point. `patch` may be VN_NONE. */
static inline void vn_coverage_add(vn_coverage *coverage, uint32_t object, uint32_t patch,
                                   bool within)
{
    coverage->objects[object].own_within += within;
    coverage->objects[object].own_beyond += !within;
    if (patch != VN_NONE)
        coverage->seen[patch] = true;
    coverage->outdated = true;
}

/* Brings the states up to date. */
VN_SHARED vn_status vn_coverage_update(const vn_surface *surface, vn_coverage *coverage,
                                       vn_error *err);
/* Whether two results of the same objects have the same samples. */
VN_SHARED bool vn_coverage_matches(const vn_coverage *coverage, const vn_coverage *other);
/* They match. It may take states from `other`. */
VN_SHARED void vn_coverage_join(vn_coverage *coverage, vn_coverage *other);

/* `within` counts all of the object's points that are within the tolerance. */
bool vn_is_covered(const vn_evidence *evidence, uint64_t within);
/* Of its exposed samples, those that are seen. NaN if that is not known. */
double vn_covered_share(const vn_evidence *evidence);

#endif
