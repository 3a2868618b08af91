/* A body as shaders/planet.wgsl wants it. All that could cancel in f32 is worked out here. */
#include "base/color.h"
#include "gpu/sky/discs.h"
#include "sky/missions/light_time.h"

/* Three numbers and a fourth, which is kept within what f32 can calculate with. */
static void store(float out[4], vn_vec3 xyz, double w)
{
    vn_store_floats(out, xyz);
    out[3] = (float)vn_clamp(w, -1e30, 1e30);
}

/* The pixels that a body may cover, with its air and rings. */
static vn_box cover(const vn_seen *seen, const vn_eye_frame *frame)
{
    vn_mat3 axes = vn_view_axes(frame);
    vn_vec3 centre = vn_apply(axes, seen->centre), reach = vn_splat(seen->reach);
    vn_box screen = {vn_splat(0), vn_vec(frame->width, frame->height, 0)};
    bool reaches_behind_eye = !frame->orthographic && centre.z <= 1.01 * seen->reach;
    if (reaches_behind_eye)
        return screen;
    vn_box cube = {vn_sub(centre, reach), vn_add(centre, reach)}, box = vn_empty_box();
    for (int corner = 0; corner < 8; corner++)
        vn_box_add(&box, vn_project(frame, vn_unrotate(axes, vn_box_corner(cube, corner))));
    for (int axis = 0; axis < 2; axis++) {
        box.min.at[axis] = vn_clamp(floor(box.min.at[axis]) - 2, 0, screen.max.at[axis]);
        box.max.at[axis] = vn_clamp(ceil(box.max.at[axis]) + 2, 0, screen.max.at[axis]);
    }
    return box;
}

/* The ray through one pixel, in the space where the body is the unit ball. Far placement scales the
   body about the eye, and scaling the near plane alike leaves depth true. */
static void pack_ray(const vn_seen *seen, const vn_eye_frame *frame, vn_vec3 pixel,
                     vn_gpu_body *out)
{
    vn_mat3 to_unit = vn_product(vn_diagonal(vn_splat(1 / seen->factor)), seen->to_unit);
    vn_vec3 forward = vn_load(frame->forward), centre = vn_scale(seen->centre, seen->factor);
    /* An orthographic ray starts just before the body. */
    double slid = frame->orthographic ? vn_max(vn_dot(centre, forward) - 1.01 * seen->reach, 0) : 0;
    vn_vec3 origin = vn_unproject(frame, vn_vec(pixel.x, pixel.y, slid));
    vn_vec3 direction =
        frame->orthographic ? forward : vn_unproject(frame, vn_vec(pixel.x, pixel.y, 1));
    vn_vec3 start = vn_apply(to_unit, vn_sub(origin, centre)), ahead = vn_apply(to_unit, direction);
    double per_metre = vn_length(ahead), step = vn_pixel_size(frame, 1 / per_metre);
    ahead = vn_scale(ahead, 1 / per_metre);
    store(out->start, start, vn_dot(start, start) - 1);
    store(out->ahead, ahead, vn_dot(start, ahead));
    store(out->moment, vn_cross(start, ahead), 0);
    store(out->across, vn_scale(vn_apply(to_unit, vn_load(frame->right)), step), pixel.x);
    store(out->down, vn_scale(vn_apply(to_unit, vn_load(frame->up)), -step), pixel.y);
    if (frame->orthographic) {
        double range = frame->far_distance - frame->near_distance;
        out->depth[0] = (float)((frame->far_distance - slid) / range);
        out->depth[1] = (float)(1 / (per_metre * range));
    } else {
        out->depth[0] = (float)(frame->near_distance * seen->factor * per_metre);
    }
}

static void pack_light(const vn_sky *sky, const vn_placed *placed, vn_vec3 sun, vn_gpu_body *out)
{
    double star_angle = 0, radius = placed->body->radius, radii[VN_MAX_ECLIPSES];
    if (placed->light != VN_NONE) {
        const vn_placed *star = &sky->bodies.items[placed->light];
        sun = vn_sky_to_star(sky, star, &placed->centre, placed->delay);
        out->star_nearness = (float)vn_min(radius / vn_length(sun), 1);
        star_angle = vn_min(star->body->radius / vn_length(sun), 1);
    }
    store(out->light, vn_unrotate(placed->axes, vn_unit(sun)), star_angle);
    out->color[3] = placed->light == VN_NONE ? 0.06F : 0.012F; /* on the night side */
    vn_vec3 centres[VN_MAX_ECLIPSES];
    size_t count = vn_sky_eclipses(sky, placed, centres, radii);
    for (size_t i = 0; i < count; i++) {
        /* Brought closer, with the same angular size, a far ball stays within f32's reach. */
        double scale = vn_min(1 / radius, 1e5 / vn_length(centres[i]));
        store(out->eclipses[i], vn_scale(vn_unrotate(placed->axes, centres[i]), scale),
              radii[i] * scale);
    }
}

static void pack_rings(const vn_body_data *body, vn_gpu_body *out)
{
    const vn_body *given = &body->given;
    vn_unpack_linear(vn_hex_color(given->ring_color), out->ring_color);
    for (size_t i = 0; i < VN_MAX_RINGS; i++) {
        out->rings[i][0] = (float)(given->rings[i].inner / body->radius);
        out->rings[i][1] = (float)(given->rings[i].outer / body->radius);
        out->rings[i][2] = (float)given->rings[i].opacity;
    }
}

/* The air's colour shares out its optical depth, all of which goes to the strongest channel. */
static void pack_air(const vn_body_data *body, vn_gpu_body *out)
{
    const vn_body *given = &body->given;
    float color[4];
    vn_unpack_linear(vn_hex_color(given->air_color), color);
    vn_vec3 shares = vn_load_floats(color);
    double depth = given->air_height > 0 ? given->air_depth / vn_max(vn_largest(shares), 1e-9) : 0;
    store(out->air, vn_scale(shares, depth), given->air_height / body->radius);
    vn_unpack_linear(vn_hex_color(given->color), out->smog);
    out->smog[3] = (float)vn_smog_share(given);
}

vn_gpu_body vn_pack_body(const vn_sky *sky, const vn_seen *seen, const vn_eye_frame *frame,
                         vn_vec3 sun, double opacity)
{
    const vn_body_data *body = seen->placed->body;
    const vn_body *given = &body->given;
    const vn_object_data *object = vn_placed_object(seen->placed);
    vn_box rect = cover(seen, frame);
    vn_gpu_body out = {
        .rect = {(float)rect.min.x, (float)rect.min.y, (float)rect.max.x, (float)rect.max.y},
        .depth = {[2] = (float)opacity, (float)seen->terrain_share},
        .id = object->id,
        .flags = (given->flags & VN_BODY_STAR ? VN_BODY_SHINES : 0U) |
                 (object->highlighted ? VN_BODY_HIGHLIGHTED : 0U)};
    pack_ray(seen, frame, vn_box_centre(rect), &out);
    store(out.radii, vn_scale(body->relief.radii, 1 / body->radius), 1 / body->radius);
    vn_unpack_linear(vn_hex_color(body->map.pixels ? 0xffffff : given->color), out.color);
    pack_rings(body, &out);
    pack_air(body, &out);
    pack_light(sky, seen->placed, sun, &out);
    return out;
}
