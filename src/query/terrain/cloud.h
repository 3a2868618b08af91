/* Points gathered from objects and files for work on the whole of them. */
#ifndef VN_QUERY_TERRAIN_CLOUD_H
#define VN_QUERY_TERRAIN_CLOUD_H

#include "query/terrain/lines.h"

#include <vernier/terrain.h>

struct vn_cloud {
    vn_scene *scene;
    bool wanted[256]; /* by class */
    bool needs_classes;
    size_t most_points; /* 0: no limit */
    vn_cloud_info info;

    /* The placement of the first model, whose points thus keep their source's numbers. */
    vn_pos origin;
    bool has_origin;
    vn_points points;
    VN_ARRAY(uint8_t) classes; /* one for each point */

    /* Once it has been too large: */
    VN_ARRAY(vn_box) surroundings; /* of the boundaries, in world coordinates */
    vn_bvh tree;                   /* of those */
    bool is_cropped;
    uint32_t *slots; /* open addressing over the cells, each one more than its point's place */
    size_t mask;
    double cells_a_metre[2];
};

/* Points of a model, which need not be in the scene. `classes` may be NULL. */
VN_SHARED vn_status vn_cloud_add_points(vn_cloud *cloud, const vn_model_data *model,
                                        const vn_vec3 *points, const uint8_t *classes, size_t count,
                                        vn_error *err);
/* Gives back what thinning needs, and more can then be added only by starting it again. */
void vn_cloud_stop_thinning(vn_cloud *cloud);

/* order.c: along a curve that fills the plan. Points with the same X and Y end as neighbours, from
   the lowest up. The result does not depend on the order that they came in. False without memory.
 */
bool vn_order_in_plan(const vn_allocator *mem, vn_vec3 *points, size_t count);

#endif
