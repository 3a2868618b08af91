/* A deviation job: the reference, and all that has been counted against it. */
#ifndef VN_QUERY_DEVIATION_H
#define VN_QUERY_DEVIATION_H

#include "query/deviation/coverage.h"
#include "query/deviation/tally.h"

enum { VN_QUERY_ROUND = 1 << 19 }; /* points or rays */

/* Of the round that starts at `first`, among `count`. */
static inline size_t vn_round_size(size_t first, size_t count)
{
    return count - first < VN_QUERY_ROUND ? count - first : VN_QUERY_ROUND;
}

typedef struct {
    vn_vec3 position; /* about the surface's origin */
    float deviation;
    uint32_t lot; /* it stays while this is not above the job's `kept_lots` */
} vn_kept_point;

/* What measuring a point found. */
typedef struct {
    double deviation; /* NaN if it is unmatched */
    uint32_t object;  /* VN_NONE if it is unmatched */
    uint32_t patch;   /* the one that it covers, VN_NONE, or VN_NO_EVIDENCE */
} vn_measured;
#define VN_NO_EVIDENCE (VN_NONE - 1) /* another object explains the point as well */

/* How the points were chosen and placed. Results merge only if they agree on each that both know.
 */
typedef enum {
    VN_CONDITION_CLASSES,      /* see vn_deviation_note_classes */
    VN_CONDITION_SYSTEM,       /* the name of the coordinate system that it measures in */
    VN_CONDITION_REPROJECTION, /* "on" or "off" */
    VN_CONDITION_COUNT
} vn_condition;

struct vn_deviation {
    vn_scene *scene;
    vn_deviation_options options;
    vn_surface surface;
    vn_tally tally;
    vn_coverage coverage;
    uint64_t unmatched, left_out, seen;
    VN_ARRAY(uint64_t) scans;             /* a hash of each file that was counted */
    uint64_t reference_key;               /* 0: not known yet */
    uint32_t first_model;                 /* the id from which a saved result numbers the models */
    char *conditions[VN_CONDITION_COUNT]; /* NULL: not known */
    VN_ARRAY(vn_kept_point) kept;
    uint32_t kept_lots;
    /* One round of points. */
    vn_vec3 *positions;
    vn_measured *measured;
    uint32_t *order;
};

/* The two steps of vn_deviation_create. Destroy the job on failure too. The second does not look at
   the scene, so it may run on another thread. */
vn_status vn_deviation_begin(vn_scene *scene, const vn_deviation_options *options,
                             vn_deviation **out, vn_error *err);
vn_status vn_deviation_prepare(vn_deviation *d, vn_error *err);

/* A hash of the reference's triangles. */
VN_SHARED uint64_t vn_reference_key(vn_deviation *deviation);

/* Records a condition under which a scan was counted. If scans differ in it, it becomes "mixed". */
VN_SHARED vn_status vn_deviation_note(vn_deviation *deviation, vn_condition which, const char *text,
                                      vn_error *err);
/* The same for a class filter, as "all", "2,6" or "all but 7,18". */
VN_SHARED vn_status vn_deviation_note_classes(vn_deviation *deviation, const bool wanted[256],
                                              vn_error *err);

static inline bool vn_has_scan(const vn_deviation *deviation, uint64_t key)
{
    for (size_t i = 0; i < deviation->scans.count; i++)
        if (deviation->scans.items[i] == key)
            return true;
    return false;
}

/* Checks a host's points, and gives a model without geometry that places them. */
vn_status vn_place_host_points(const vn_pos *origin, const double *xyz, size_t count,
                               vn_model_data *placement, vn_error *err);

/* The model's whole metres that are nearest to `origin`. About them, no digit is lost. */
static inline vn_vec3 vn_whole_metres_near(const vn_model_data *model, const vn_pos *origin)
{
    vn_vec3 about = vn_model_from_world(model, origin);
    for (int axis = 0; axis < 3; axis++)
        about.at[axis] = round(vn_clamp(about.at[axis], -VN_WORLD_LIMIT, VN_WORLD_LIMIT));
    return about;
}

/* vn_deviation_add_points for points of a model, which need not be in the scene. */
VN_SHARED vn_status vn_deviation_add_model_points(vn_deviation *deviation,
                                                  const vn_model_data *model, const vn_vec3 *points,
                                                  size_t count, double *deviations,
                                                  vn_object *objects, vn_error *err);

#endif
