/* The corona comes out as the last of a star's disc goes behind an airless body, and that last
   sliver glares as a bead. The corona is drawn before all bodies, so that they cover it. It is a
   likeness, laid out about the star's equator, and not the corona of any one day. */
#include "gpu/sky/corona.h"

#include "base/color.h"

#define CORONA_RADII 5.0 /* as in shaders/mark.wgsl */
#define LAST_SHARE 0.03  /* of the disc: with less of it left, the corona starts to show */
#define LEAST_PIXELS 3.0 /* of a star's radius */

typedef struct {
    double share;      /* of the disc that is left */
    const vn_seen *by; /* the body that covers the most; or NULL */
} cover;

static double angular_radius(const vn_seen *seen)
{
    return asin(vn_min(seen->placed->body->radius / seen->distance, 1));
}

static cover find_cover(const vn_sky *sky, const vn_seen *star)
{
    cover least = {1};
    if (sky->view.orthographic || star->pixels < LEAST_PIXELS)
        return least;
    for (size_t i = 0; i < sky->hiders.count; i++) {
        const vn_seen *body = &sky->seen.items[sky->hiders.items[i]];
        if (body->distance >= star->distance || body->placed->body->given.air_height > 0)
            continue;
        double apart = vn_angle_between(body->centre, star->centre);
        double share = 1 - vn_eclipsed_share(angular_radius(star), angular_radius(body), apart);
        if (share < least.share)
            least = (cover){share, body};
    }
    return least;
}

static vn_gpu_mark mark_at(const vn_eye_frame *camera, vn_vec3 pixel, double metres, uint32_t kind)
{
    float depth = vn_mark_depth(camera, metres, 1e-6);
    return (vn_gpu_mark){{(float)pixel.x, (float)pixel.y, (float)pixel.x, (float)pixel.y},
                         .depths = {depth, depth},
                         .color = vn_hex_color(0xf4f6ff),
                         .kind = kind};
}

/* Whether the star is covered so far, and placed so, that it has a corona in the picture. */
static bool is_eclipsed(const vn_eye_frame *camera, const vn_seen *star, cover covered)
{
    vn_vec3 pixel = vn_project(camera, star->centre);
    bool is_placed = pixel.z > 0 && vn_within(vn_vec(pixel.x, pixel.y, star->pixels), 1e5);
    return covered.share < LAST_SHARE && is_placed;
}

/* It is on the side of the star that is away from the body, and before that body's edge. */
double vn_mark_bead(const vn_renderer *renderer, const vn_seen *star, vn_marks *marks)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    cover covered = find_cover(renderer->sky, star);
    if (!is_eclipsed(camera, star, covered) || covered.share == 0)
        return covered.share;
    if (angular_radius(covered.by) < angular_radius(star)) /* a ring is left */
        return covered.share;
    vn_vec3 toward = vn_unit(star->centre);
    vn_vec3 away = vn_unit(vn_sub(toward, vn_unit(covered.by->centre)));
    vn_vec3 pixel = vn_project(camera, vn_along(toward, away, angular_radius(star)));
    double metres = vn_max(covered.by->distance - covered.by->placed->body->radius, 1e-3) * pixel.z;
    double left = covered.share / LAST_SHARE;
    vn_gpu_mark bead = mark_at(camera, pixel, metres, VN_MARK_BEAD);
    bead.width = (float)(star->pixels * 12 * pow(left, 0.25));
    bead.strength = (float)(1 - left * left);
    vn_marks_add(marks, bead);
    return covered.share;
}

static void mark_corona(const vn_renderer *renderer, const vn_seen *star, vn_marks *marks)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    cover covered = find_cover(renderer->sky, star);
    if (!is_eclipsed(camera, star, covered))
        return;
    vn_vec3 pixel = vn_project(camera, star->centre);
    vn_vec3 pole = vn_apply(vn_view_axes(camera), vn_column(star->placed->axes, 2));
    vn_gpu_mark corona = mark_at(camera, pixel, pixel.z, VN_MARK_CORONA);
    corona.width = (float)(2 * CORONA_RADII * star->pixels);
    corona.strength = (float)pow(1 - covered.share / LAST_SHARE, 2);
    corona.texel[0] = (float)atan2(-pole.y, pole.x); /* pixel rows run downward */
    vn_marks_add(marks, corona);
}

static vn_status prepare(vn_renderer *renderer, void *marks, vn_error *err)
{
    const vn_sky *sky = renderer->sky;
    vn_marks_begin(marks, renderer->device);
    for (size_t i = 0; vn_is_lit(renderer) && i < sky->seen.count; i++)
        if (sky->seen.items[i].placed->body->given.flags & VN_BODY_STAR)
            mark_corona(renderer, &sky->seen.items[i], marks);
    vn_marks_upload(marks);
    return VN_OK;
}

const vn_pass vn_corona_pass = {VN_TO_COLOR, sizeof(vn_marks), .prepare = prepare,
                                .draw = vn_marks_draw, .release = vn_marks_release};
