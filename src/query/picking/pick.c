/* The first thing along a ray. A probe brings each primitive near the ray, and the nearest that the
   ray meets is kept. On screen, lines and points cover the pixels that they are drawn in, so that a
   pick agrees with the picture. */
#include "base/color.h"
#include "geometry/triangle.h"
#include "prepare/chunks.h"
#include "query/picking/probe.h"
#include "sky/catalogue/catalogue.h"

typedef struct {
    vn_probe probe; /* first, so that `meet` can find the rest */
    bool occluding; /* as in vn_first_in_sight */
    vn_candidate best;
    vn_vec3 point; /* where that is met, in its model */
} search;

/* Of two at the same depth the earlier stays, whichever the tree gives first. */
static void offer(search *s, const vn_candidate *c, double depth, vn_vec3 point)
{
    bool earlier =
        s->best.holder == c->holder &&
        (c->part != s->best.part ? c->part < s->best.part : c->primitive < s->best.primitive);
    if (depth < s->probe.end || (depth == s->probe.end && earlier)) {
        s->probe.end = depth;
        s->best = *c;
        s->point = point;
    }
}

static uint32_t wrap_texel(double at, uint32_t size, uint8_t wrap)
{
    if (wrap == VN_WRAP_REPEAT)
        at -= floor(at);
    else if (wrap == VN_WRAP_MIRROR)
        at = fabs(at - 2 * round(at / 2));
    return (uint32_t)vn_clamp(at * size, 0, size - 1);
}

/* Whether the triangle is too transparent there to be drawn. */
static bool is_masked_out(const vn_candidate *c, vn_vec3 weights)
{
    const vn_shape *shape = c->shape;
    const vn_material *material = &shape->material;
    if (material->alpha_mode == VN_ALPHA_OPAQUE)
        return false;
    double u = 0, v = 0, alpha = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = vn_shape_corner(shape, c->primitive, i);
        alpha += weights.at[i] * (shape->colors ? vn_channel(shape->colors[vertex], 3) / 255.0 : 1);
        u += shape->uvs ? weights.at[i] * shape->uvs[2 * vertex] : 0;
        v += shape->uvs ? weights.at[i] * shape->uvs[2 * vertex + 1] : 0;
    }
    const vn_texture *map = &material->maps[VN_BASE_COLOR_MAP];
    if (map->image && shape->uvs) {
        const vn_image_data *image = &c->holder->images.items[map->image - 1];
        const float *rows = map->transform;
        size_t x = wrap_texel(rows[0] * u + rows[1] * v + rows[2], image->width, map->wrap[0]),
               y = wrap_texel(rows[3] * u + rows[4] * v + rows[5], image->height, map->wrap[1]);
        alpha *= vn_channel(image->pixels[y * image->width + x], 3) / 255.0;
    }
    return alpha * material->color[3] < vn_alpha_cutoff(material);
}

/* In these three, `corners` are in the model and `relative` are about the ray. */
static void meet_triangle(search *s, const vn_candidate *c, const vn_vec3 *corners,
                          const vn_vec3 *relative)
{
    const vn_probe *probe = &s->probe;
    vn_meeting met;
    bool hides_nothing = s->occluding && c->shape->material.alpha_mode == VN_ALPHA_BLEND;
    if (hides_nothing || !vn_ray_meets(&probe->shear, relative, &met))
        return;
    double depth = probe->start_depth + met.t * probe->cosine;
    if (depth >= probe->sight.near_depth &&
        vn_planes_keep(&probe->planes, vn_along(probe->start, probe->direction, met.t)) &&
        !is_masked_out(c, met.weights))
        offer(s, c, depth, vn_weighted(corners, met.weights));
}

static void meet_line(search *s, const vn_candidate *c, const vn_vec3 *corners,
                      const vn_vec3 *relative)
{
    const vn_probe *probe = &s->probe;
    const vn_sight *sight = &probe->sight;
    vn_polygon ahead = {{relative[0], relative[1]}, 2};
    vn_planes near_plane = {
        {{vn_scale(probe->axes.row[2], -1), sight->near_depth - probe->start_depth}}, 1};
    vn_polygon_clip(&ahead, &near_plane, SIZE_MAX);
    if (ahead.count < 2)
        return;
    vn_vec3 a = vn_probe_project(probe, ahead.at[0]), b = vn_probe_project(probe, ahead.at[1]);
    double width = sight->on_screen ? c->shape->material.pixels : 2;
    vn_vec3 on_screen =
        vn_closest_on_segment(vn_splat(0), vn_vec(a.x, a.y, 0), vn_vec(b.x, b.y, 0));
    if (vn_length(on_screen) > width / 2)
        return;
    double t = vn_segment_near_line(vn_splat(0), probe->direction, relative[0], relative[1]);
    vn_vec3 point = t == 1 ? corners[1] : vn_lerp(corners[0], corners[1], t);
    double depth = vn_probe_project(probe, vn_lerp(relative[0], relative[1], t)).z;
    /* As when it is drawn, a line stands out from a surface that it lies on. */
    double lift = sight->on_screen ? (width + 1) * vn_sight_pixel(sight, depth) : 0;
    if (depth >= sight->near_depth && vn_probe_keeps(probe, point))
        offer(s, c, depth - lift, point);
}

/* The twin of `splat` in shaders/splat.wgsl. `at` is about the ray's pixel coordinates. */
static bool splat_covers(const vn_sight *sight, vn_vec3 at, double width)
{
    double column = floor(sight->x) - floor(sight->x + at.x - width / 2 + 0.5);
    double row = floor(sight->y) - floor(sight->y + at.y - width / 2 + 0.5);
    bool in_square = column >= 0 && column < width && row >= 0 && row < width;
    bool is_round = width >= 4;
    return in_square && (!is_round || at.x * at.x + at.y * at.y <= width * width / 4);
}

static void meet_point(search *s, const vn_candidate *c, vn_vec3 point, vn_vec3 relative)
{
    const vn_sight *sight = &s->probe.sight;
    vn_vec3 at = vn_probe_project(&s->probe, relative);
    if (!(at.z >= sight->near_depth) || at.z > s->probe.end)
        return;
    double pixel = vn_sight_pixel(sight, at.z);
    double width =
        sight->point_size > 0 ? sight->point_size : vn_splat_width(c->shape, c->spacing / pixel);
    /* Neighbouring splats of one surface overlap, and that hides none of them. */
    double setback = s->occluding ? 3 * (width + 1) * pixel : 0;
    bool covers = sight->on_screen ? splat_covers(sight, at, width) : hypot(at.x, at.y) <= 1;
    if (covers && vn_probe_keeps(&s->probe, point))
        offer(s, c, at.z + setback, point);
}

static vn_status meet(vn_probe *probe, const vn_candidate *c, vn_error *err)
{
    search *s = (search *)probe;
    vn_vec3 corners[3] = {0}, relative[3] = {0};
    size_t count = vn_part_corners(c->holder, c->part, c->primitive, corners);
    for (size_t i = 0; i < count; i++)
        relative[i] = vn_probe_relative(probe, corners[i]);
    if (count == 3)
        meet_triangle(s, c, corners, relative);
    else if (count == 1)
        meet_point(s, c, corners[0], relative[0]);
    else if (!s->occluding)
        meet_line(s, c, corners, relative);
    return VN_OK;
}

vn_status vn_first_in_sight(vn_scene *scene, const vn_sight *sight, double end, bool occluding,
                            vn_hit *out, vn_error *err)
{
    search s = {.probe = {.sight = *sight,
                          .triangles_only = sight->pixel + sight->pixel_per_metre == 0,
                          .end = end,
                          .meet = meet},
                .occluding = occluding};
    VN_TRY(vn_probe_scene(scene, &s.probe, err));
    *out = s.best.model ? vn_model_hit(s.best.model, s.best.holder, s.best.part, s.best.primitive,
                                       s.point, &sight->ray.origin)
                        : (vn_hit){0};
    return VN_OK;
}

vn_status vn_scene_cast(vn_scene *scene, const vn_ray *ray, const vn_cast_options *options,
                        vn_hit *out, vn_error *err)
{
    VN_REQUIRE(scene && ray, err);
    vn_cast_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    vn_vec3 direction = vn_unit(vn_load(ray->direction));
    if (!vn_finite(direction) || vn_largest(direction) == 0)
        return vn_fail(err, VN_BAD_ARGUMENT, "the ray's direction is zero or not finite");
    if (!(given.radius >= 0 && given.radius <= VN_WORLD_LIMIT && given.max_distance >= 0))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "the radius or the distance is negative or not finite");
    vn_vec3 right = vn_perpendicular(direction);
    vn_sight sight = {
        {ray->origin}, {{right, vn_cross(right, direction), direction}}, .pixel = given.radius};
    vn_store(sight.ray.direction, direction);
    vn_hit hit, body = {0};
    vn_sky *sky;
    VN_TRY(vn_sky_update(scene, &sky, err));
    double end = given.max_distance > 0 ? given.max_distance : INFINITY;
    double to_body = vn_sky_cast(sky, &sight.ray, &body);
    VN_TRY(vn_first_in_sight(scene, &sight, vn_min(end, to_body), false, &hit, err));
    if (!hit.object.id && to_body <= end)
        hit = body;
    return vn_sized_write(out, &hit, sizeof hit, err);
}

/* The depth of the nearest body at those pixel coordinates, or infinity. */
static double first_body(const vn_sky *sky, double x, double y, vn_hit *out)
{
    double nearest = vn_dots_hit(sky, x, y, out);
    for (size_t left = sky->seen.count; left > 0; left--) {
        vn_hit found;
        double depth = vn_seen_hit(sky, &sky->seen.items[left - 1], x, y, &found);
        if (depth < nearest)
            *out = found;
        nearest = vn_min(depth, nearest);
    }
    return nearest;
}

vn_status vn_scene_pick(vn_scene *scene, double x, double y, const vn_pick_options *options,
                        vn_hit *out, vn_error *err)
{
    VN_REQUIRE(scene, err);
    vn_pick_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    if (!(given.snap_radius >= 0 && given.snap_radius <= 256 && given.point_size >= 0 &&
          given.point_size <= 64))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "the snap radius is outside 0 to 256, or the point size outside 0 to 64");
    vn_eye_frame frame;
    vn_sight sight;
    vn_hit hit = {0}, body = {0};
    vn_sky *sky;
    VN_TRY(vn_camera_frame(scene->camera, &frame, err));
    VN_TRY(vn_sky_look(scene, &frame, true, &sky, err));
    VN_TRY(vn_sight_through(&frame, x, y, given.point_size, &sight, err));
    if (given.snap_radius > 0)
        VN_TRY(vn_snap(scene, &frame, &sight, given.snap_radius, &hit, err));
    if (!hit.object.id) {
        double to_body = first_body(sky, x, y, &body);
        VN_TRY(vn_first_in_sight(scene, &sight, to_body, false, &hit, err));
    }
    if (!hit.object.id)
        hit = body;
    hit.distance = hit.object.id ? vn_length(vn_delta(&hit.drawn, &frame.eye)) : 0;
    return vn_sized_write(out, &hit, sizeof hit, err);
}
