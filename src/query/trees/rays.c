/* Many rays against a deviation's reference, on all cores. Rays that come in no spatial order are
   first sorted by where they aim, so that each finds its part of the tree in the cache.
   Neighbours are cast in bundles, for as long as that pays. */
#include "query/deviation/deviation.h"
#include "query/trees/bundles.h"
#include "query/trees/cells.h"

enum { TASK_RAYS = 1 << 14, PREFETCHED_RAYS = 8, SAMPLE_STRIDE = 257 };

typedef struct {
    const vn_deviation *deviation;
    vn_vec3 origin;
    const double *rays;
    size_t first, count;   /* of the round */
    const uint32_t *order; /* within it; NULL: as they came */
    double *distances;
    vn_object *objects;
} casting;

/* The ray at a place in the round's order. */
static size_t ray_at(const casting *c, size_t place)
{
    return c->first + (c->order ? c->order[place] : place);
}

static vn_status read_ray(const casting *c, size_t place, vn_cast_ray *out, vn_error *err)
{
    if (c->order && place + PREFETCHED_RAYS < c->count)
        __builtin_prefetch(c->rays + 6 * ray_at(c, place + PREFETCHED_RAYS) + 3);
    const double *given = c->rays + 6 * ray_at(c, place);
    vn_vec3 from = vn_add(c->origin, vn_load(given)), direction = vn_load(given + 3);
    bool is_unit = fabs(vn_dot(direction, direction) - 1) < 1e-6;
    if (!vn_within(from, VN_WORLD_LIMIT) || !is_unit)
        return vn_fail(
            err, VN_OUT_OF_RANGE,
            "ray %zu starts over 1e9 m from the reference, or its direction's length is not 1",
            ray_at(c, place));
    *out = (vn_cast_ray){from, direction, c->deviation->options.max_distance, VN_NONE};
    return VN_OK;
}

static void write_hit(const casting *c, size_t place, const vn_cast_ray *ray)
{
    const vn_surface *surface = &c->deviation->surface;
    bool missed = ray->face == VN_NONE;
    c->distances[ray_at(c, place)] = missed ? NAN : ray->distance;
    if (c->objects)
        c->objects[ray_at(c, place)] =
            missed ? (vn_object){0}
                   : surface->objects.items[surface->faces.items[ray->face].object].handle;
}

static vn_status cast_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    const casting *c = context;
    const vn_surface *surface = &c->deviation->surface;
    size_t end = vn_block_end(task, TASK_RAYS, c->count);
    size_t pause = 0, next_pause = 0; /* in bundles; it grows while they keep failing */
    for (size_t first = task * TASK_RAYS; first < end; first += VN_BUNDLE_RAYS) {
        vn_cast_ray rays[VN_BUNDLE_RAYS];
        size_t count = end - first < VN_BUNDLE_RAYS ? end - first : VN_BUNDLE_RAYS;
        for (size_t i = 0; i < count; i++)
            VN_TRY(read_ray(c, first + i, &rays[i], err));
        bool bundled = false;
        if (pause) {
            pause--;
        } else if (count == VN_BUNDLE_RAYS) {
            bundled = vn_cast_bundle(surface, rays);
            pause = bundled ? 0 : next_pause;
            next_pause = bundled ? 0 : 2 * next_pause + 1;
        }
        for (size_t i = 0; i < count; i++) {
            if (!bundled)
                vn_cast_alone(surface, &rays[i]);
            write_hit(c, first + i, &rays[i]);
        }
    }
    return VN_OK;
}

/* Where a ray is likely to end: where it crosses the middle of the bounds' thinnest side. */
static vn_vec3 aim_of(const casting *c, size_t index)
{
    const double *ray = c->rays + 6 * (c->first + index);
    vn_box bounds = c->deviation->surface.bounds;
    vn_vec3 size = vn_box_size(bounds), from = vn_add(c->origin, vn_load(ray));
    int axis = size.z <= size.x && size.z <= size.y ? 2 : size.y <= size.x;
    double to_middle = (vn_box_centre(bounds).at[axis] - from.at[axis]) / ray[3 + axis];
    vn_vec3 aim = vn_along(from, vn_load(ray + 3), vn_max(to_middle, 0));
    return vn_finite(aim) ? aim : bounds.min;
}

/* Whether most rays aim far from the one before, and so would find nothing of it in the cache. */
static bool are_scattered(const casting *c)
{
    double far = vn_largest(vn_box_size(c->deviation->surface.bounds)) / 50;
    long votes = 0;
    for (size_t i = 1; i < c->count; i += SAMPLE_STRIDE)
        votes += vn_distance(aim_of(c, i - 1), aim_of(c, i)) > far ? 1 : -1;
    return votes > 0;
}

vn_status vn_deviation_cast_rays(vn_deviation *deviation, const vn_pos *origin, const double *rays,
                                 size_t count, double *distances, vn_object *objects, vn_error *err)
{
    VN_REQUIRE(deviation && deviation->order && ((rays && distances) || !count), err);
    const vn_surface *surface = &deviation->surface;
    casting c = {deviation, vn_delta(origin ? origin : &(vn_pos){0}, &surface->origin), rays,
                 .distances = distances, .objects = objects};
    for (; c.first < count; c.first += c.count) {
        c.count = vn_round_size(c.first, count);
        c.order = are_scattered(&c) ? deviation->order : NULL;
        for (size_t i = 0; c.order && i < c.count; i++)
            deviation->positions[i] = aim_of(&c, i);
        if (c.order)
            vn_order_by_cell(deviation->positions, c.count, surface->bounds, deviation->order);
        VN_TRY(vn_parallel(&surface->host, vn_divide_up(c.count, TASK_RAYS), cast_task, &c, NULL,
                           err));
    }
    return VN_OK;
}
