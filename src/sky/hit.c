/* Rays against bodies. A pick meets a body as it is drawn: as a point, an ellipsoid or terrain. Any
   other ray meets the ellipsoid. */
#include "geometry/ray.h"
#include "sky/sky.h"

vn_hit vn_body_hit(const vn_placed *placed, const vn_pos *position, const vn_pos *eye)
{
    return VN_INIT(vn_hit, .model = {placed->model->id}, .object = {vn_placed_object(placed)->id},
                   .primitive = VN_BODIES, .position = *position, .drawn = *position,
                   .distance = vn_length(vn_delta(position, eye)));
}

/* `offset` is from the centre. */
static vn_hit hit_at(const vn_placed *placed, vn_vec3 offset, const vn_pos *eye)
{
    vn_pos position = placed->centre;
    vn_pos_offset(&position, offset.at, NULL);
    return vn_body_hit(placed, &position, eye);
}

/* Returns the distance, or infinity, and sets `offset` from the centre. The hit comes from the
   ray's nearest approach to the centre, which a far origin does not blur. */
static double meet_ellipsoid(const vn_placed *placed, const vn_ray *ray, vn_vec3 *offset)
{
    vn_mat3 to_unit = vn_placed_to_unit(placed);
    vn_vec3 from = vn_apply(to_unit, vn_delta(&ray->origin, &placed->centre));
    vn_vec3 per_metre = vn_apply(to_unit, vn_load(ray->direction));
    vn_vec3 ahead = vn_unit(per_metre);
    vn_vec3 nearest = vn_cross(ahead, vn_cross(from, ahead));
    double half_chord = sqrt(1 - vn_dot(nearest, nearest)); /* NaN for a miss */
    double way = -vn_dot(from, ahead) - half_chord;
    if (!(way >= 0))
        return INFINITY;
    vn_vec3 on_ball = vn_along(nearest, ahead, -half_chord);
    *offset = vn_apply(placed->axes, vn_mul(on_ball, placed->body->relief.radii));
    return way / vn_length(per_metre);
}

/* The nearest of its triangles, or infinity. `centre` is the patch's, about the ray's origin. */
static double meet_patch(const vn_relief *relief, const vn_patch *patch, vn_vec3 centre,
                         const vn_shear *shear)
{
    vn_vec3 positions[VN_PATCH_VERTICES];
    vn_patch_bake(relief, patch, positions, NULL);
    double nearest = INFINITY;
    for (uint32_t first = 0; first < VN_PATCH_CORNERS; first += 3) {
        vn_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = vn_add(positions[vn_patch_corner(first + k)], centre);
        vn_meeting met;
        if (vn_ray_meets(shear, corners, &met) && met.t > 0)
            nearest = vn_min(nearest, met.t);
    }
    return nearest;
}

/* As meet_ellipsoid, for the patches in view. It works in the body's axes. */
static double meet_terrain(const vn_seen *seen, const vn_ray *ray, vn_vec3 *offset)
{
    const vn_placed *placed = seen->placed;
    vn_vec3 origin = vn_unrotate(placed->axes, vn_delta(&ray->origin, &placed->centre));
    vn_vec3 direction = vn_unrotate(placed->axes, vn_load(ray->direction));
    vn_shear shear = vn_shear_of(direction);
    double nearest = INFINITY;
    for (size_t i = 0; i < seen->terrain.count; i++) {
        const vn_patch *patch = seen->terrain.patches[i];
        vn_vec3 centre = vn_sub(patch->centre, origin);
        bool is_aside = vn_length(vn_cross(centre, direction)) > patch->reach;
        bool is_beyond = vn_dot(centre, direction) - patch->reach > nearest;
        if (!is_aside && !is_beyond)
            nearest = vn_min(nearest, meet_patch(&placed->body->relief, patch, centre, &shear));
    }
    *offset = vn_apply(placed->axes, vn_along(origin, direction, nearest));
    return nearest;
}

static bool meet_as_drawn(const vn_sky *sky, const vn_seen *seen, double x, double y,
                          vn_vec3 *offset)
{
    const vn_eye_frame *frame = &sky->view;
    if (seen->pixels < VN_POINT_PIXELS) {
        vn_vec3 shown = vn_project(frame, seen->centre);
        *offset = vn_seen_front(seen, frame);
        return hypot(shown.x - x, shown.y - y) <= VN_POINT_PIXELS &&
               !vn_sky_hides(sky, vn_add(seen->centre, *offset), seen);
    }
    vn_ray ray;
    if (vn_eye_frame_ray(frame, x, y, &ray, NULL))
        return false;
    double distance = seen->terrain_share > 0 ? meet_terrain(seen, &ray, offset)
                                              : meet_ellipsoid(seen->placed, &ray, offset);
    return distance < INFINITY;
}

double vn_seen_hit(const vn_sky *sky, const vn_seen *seen, double x, double y, vn_hit *out)
{
    const vn_eye_frame *frame = &sky->view;
    vn_vec3 offset = {0};
    if (!meet_as_drawn(sky, seen, x, y, &offset))
        return INFINITY;
    *out = hit_at(seen->placed, offset, &frame->eye);
    double depth = vn_dot(vn_delta(&out->position, &frame->eye), vn_load(frame->forward));
    return depth >= frame->near_distance ? depth : INFINITY;
}

typedef struct {
    const vn_ray *ray;
    double nearest;
    vn_hit *hit;
} casting;

static void cast_at(void *context, const vn_placed *placed)
{
    casting *cast = context;
    vn_vec3 offset = {0};
    double distance = meet_ellipsoid(placed, cast->ray, &offset);
    if (distance < cast->nearest && vn_placed_is_visible(placed)) {
        cast->nearest = distance;
        *cast->hit = hit_at(placed, offset, &cast->ray->origin);
    }
}

double vn_sky_cast(const vn_sky *sky, const vn_ray *ray, vn_hit *out)
{
    casting cast = {ray, INFINITY, out};
    for (size_t i = 0; i < sky->bodies.count; i++)
        cast_at(&cast, &sky->bodies.items[i]);
    vn_visit_satellites(sky, ray, cast_at, &cast);
    return cast.nearest;
}
