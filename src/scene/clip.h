/* Section planes and crop faces, converted from source numbers into a relative frame. */
#ifndef VN_SCENE_CLIP_H
#define VN_SCENE_CLIP_H

#include "scene/scene.h"

/* Removes points where vn_plane_distance is above 0. */
typedef struct {
    vn_vec3 normal;
    double offset;
} vn_plane;

typedef struct {
    vn_plane at[VN_MAX_PLANES]; /* sections first */
    size_t count;
} vn_planes;

/* Room for a quadrilateral after every plane has cut it. */
typedef struct {
    vn_vec3 at[4 + VN_MAX_PLANES];
    size_t count;
} vn_polygon;

static inline double vn_plane_distance(vn_plane plane, vn_vec3 point)
{
    return vn_dot(plane.normal, point) + plane.offset;
}

static inline bool vn_planes_keep(const vn_planes *planes, vn_vec3 point)
{
    for (size_t i = 0; i < planes->count; i++)
        if (vn_plane_distance(planes->at[i], point) > 0)
            return false;
    return true;
}

/* Where an edge crosses a plane: the same bits for either order of its ends. */
static inline vn_vec3 vn_crossing(vn_vec3 a, double distance_a, vn_vec3 b, double distance_b)
{
    return distance_a < distance_b ? vn_lerp(a, b, distance_a / (distance_a - distance_b))
                                   : vn_lerp(b, a, distance_b / (distance_b - distance_a));
}

/* The scene's planes about `origin`, in the axes that `rotation` takes to the world's. */
VN_SHARED vn_planes vn_scene_planes(const vn_scene *scene, const vn_pos *origin, vn_mat3 rotation);
/* In model axes about the model point `about`. */
VN_SHARED vn_planes vn_model_planes(const vn_scene *scene, const vn_model_data *model,
                                    vn_vec3 about);

/* Keeps what the planes leave of a convex polygon, or of a segment, which has 2 corners.
   Plane `skipped` is left out. */
VN_SHARED void vn_polygon_clip(vn_polygon *polygon, const vn_planes *planes, size_t skipped);

#endif
