/* A deviation job: the reference, and all that has been counted against it. */
#ifndef VN_QUERY_DEVIATION_H
#define VN_QUERY_DEVIATION_H

#include "query/surface.h"
#include "query/tally.h"

typedef struct {
    vn_vec3 position; /* about the surface's origin */
    float deviation;
    uint32_t lot; /* it stays while this is not above the job's `kept_lots` */
} vn_kept_point;

struct vn_deviation {
    vn_scene *scene;
    vn_deviation_options options;
    vn_surface surface;
    vn_tally tally;
    uint64_t unmatched, left_out, seen;
    VN_ARRAY(vn_kept_point) kept;
    uint32_t kept_lots;
    /* If set, one worker calls it during each round, so that writing overlaps measuring. */
    vn_status (*meanwhile)(void *context, vn_error *err);
    void *meanwhile_context;
    /* One round of points. */
    vn_vec3 *positions;
    vn_nearest *found;
    uint32_t *order;
};

/* vn_deviation_add_points for points of a model, which need not be in the scene. */
VN_SHARED vn_status vn_deviation_add_model_points(vn_deviation *deviation,
                                                  const vn_model_data *model, const vn_vec3 *points,
                                                  size_t count, double *deviations,
                                                  vn_object *objects, vn_error *err);

#endif
