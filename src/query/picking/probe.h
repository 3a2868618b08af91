/* Sending a ray through a scene, to meet each primitive that comes near it. */
#ifndef VN_QUERY_PROBE_H
#define VN_QUERY_PROBE_H

#include "geometry/ray.h"
#include "scene/clip.h"
#include "space/eye_frame.h"

#include <vernier/query.h>

/* A ray, with the grid of pixels around it in which lines and points have their width. */
typedef struct {
    vn_ray ray;
    vn_mat3 axes;                  /* right, up and forward */
    double pixel, pixel_per_metre; /* a pixel's size at the origin, and its growth with depth */
    double near_depth;
    double x, y;       /* the ray's pixel coordinates */
    double point_size; /* 0: as each cloud is drawn */
    bool on_screen;    /* otherwise lines and points reach one "pixel" from the ray */
} vn_sight;

/* A primitive near the ray. */
typedef struct {
    const vn_model_data *model, *holder; /* `holder` has the part: the model, or its caps */
    const vn_part *part;
    const vn_shape *shape;
    size_t primitive;
    double spacing; /* of a cloud's points there */
} vn_candidate;

typedef struct vn_probe vn_probe;
struct vn_probe {
    vn_sight sight;
    double reach; /* pixels around the ray in which even triangles are wanted */
    bool triangles_only;
    double end; /* depth past which nothing is wanted; `meet` may lower it */
    vn_status (*meet)(vn_probe *probe, const vn_candidate *candidate, vn_error *err);

    /* For the model at hand. The ray passes through about + start, at depth `start_depth`. */
    vn_vec3 about, start, direction;
    vn_mat3 axes;
    double start_depth, cosine;
    vn_shear shear;
    vn_planes planes; /* about `about` */
};

vn_status vn_probe_scene(vn_scene *scene, vn_probe *probe, vn_error *err);
VN_SHARED vn_status vn_sight_through(const vn_eye_frame *frame, double x, double y,
                                     double point_size, vn_sight *out, vn_error *err);

/* A model point about the probe's point of the ray. */
static inline vn_vec3 vn_probe_relative(const vn_probe *probe, vn_vec3 point)
{
    return vn_sub(vn_sub(point, probe->about), probe->start);
}

static inline bool vn_probe_keeps(const vn_probe *probe, vn_vec3 point)
{
    return vn_planes_keep(&probe->planes, vn_sub(point, probe->about));
}

static inline double vn_sight_pixel(const vn_sight *sight, double depth)
{
    return sight->pixel + sight->pixel_per_metre * depth;
}

/* Pixels right of and below the ray, and depth, of a relative point. */
static inline vn_vec3 vn_probe_project(const vn_probe *probe, vn_vec3 relative)
{
    double ahead = vn_dot(relative, probe->axes.row[2]), depth = probe->start_depth + ahead;
    vn_vec3 aside = vn_along(relative, probe->direction, -ahead / probe->cosine);
    double size = vn_sight_pixel(&probe->sight, depth);
    return vn_vec(vn_dot(aside, probe->axes.row[0]) / size,
                  -vn_dot(aside, probe->axes.row[1]) / size, depth);
}

/* pick.c: the first thing in sight before the depth `end`. With `occluding`, only what can hide a
   vertex there counts. */
VN_SHARED vn_status vn_first_in_sight(vn_scene *scene, const vn_sight *sight, double end,
                                      bool occluding, vn_hit *out, vn_error *err);
/* snap.c: leaves `out` as it is if there is nothing to snap to. */
vn_status vn_snap(vn_scene *scene, const vn_eye_frame *frame, const vn_sight *sight, double radius,
                  vn_hit *out, vn_error *err);

#endif
