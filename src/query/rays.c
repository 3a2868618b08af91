/* Many rays against a deviation's reference, on all cores. */
#include "query/deviation.h"
#include "query/walk.h"
#include "scene/ray.h"

enum { TASK_RAYS = 1 << 14 };

typedef struct {
    const vn_deviation *deviation;
    vn_vec3 origin;
    const double *rays;
    size_t count;
    double *distances;
    vn_object *objects;
} casting;

static vn_nearest cast(const vn_surface *surface, vn_vec3 from, vn_vec3 direction, double limit)
{
    const vn_shear shear = vn_shear_of(direction);
    vn_nearest best = {limit, VN_NONE};
    vn_walk walk;
    for (vn_walk_beam(&walk, &surface->tree, (vn_beam){from, direction});
         vn_walk_along(&walk, best.distance);) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = surface->tree.items[place];
            vn_vec3 corners[3];
            vn_meeting met;
            vn_face_corners(surface, face, from, corners);
            if (vn_ray_meets(&shear, corners, &met) && met.t >= 0 &&
                (met.t < best.distance || (met.t == best.distance && face < best.face)))
                best = (vn_nearest){met.t, face};
        }
    }
    return best;
}

static vn_status cast_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    const casting *c = context;
    const vn_surface *surface = &c->deviation->surface;
    for (size_t i = task * TASK_RAYS; i < vn_block_end(task, TASK_RAYS, c->count); i++) {
        vn_vec3 from = vn_add(c->origin, vn_load(c->rays + 6 * i)),
                direction = vn_load(c->rays + 6 * i + 3);
        if (!vn_within(from, VN_WORLD_LIMIT) || !(fabs(vn_dot(direction, direction) - 1) < 1e-6))
            return vn_fail(
                err, VN_OUT_OF_RANGE,
                "ray %zu starts over 1e9 m from the reference, or its direction's length is not 1",
                i);
        vn_nearest found = cast(surface, from, direction, c->deviation->options.max_distance);
        c->distances[i] = found.face == VN_NONE ? NAN : found.distance;
        if (c->objects)
            c->objects[i] =
                found.face == VN_NONE
                    ? (vn_object){0}
                    : surface->objects.items[surface->faces.items[found.face].object].handle;
    }
    return VN_OK;
}

vn_status vn_deviation_cast_rays(const vn_deviation *deviation, const vn_pos *origin,
                                 const double *rays, size_t count, double *distances,
                                 vn_object *objects, vn_error *err)
{
    VN_REQUIRE(deviation && ((rays && distances) || !count), err);
    casting c = {deviation, vn_delta(origin ? origin : &(vn_pos){0}, &deviation->surface.origin),
                 rays,      count,
                 distances, objects};
    return vn_parallel(&deviation->surface.host, vn_divide_up(count, TASK_RAYS), cast_task, &c,
                       NULL, err);
}
