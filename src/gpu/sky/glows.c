/* Bodies that are too small for a disc, and the glare around stars. In a lit picture each is a
   Gaussian glow that follows its magnitude. Otherwise it is a plain dot. */
#include "base/color.h"
#include "gpu/sky/corona.h"
#include "gpu/sky/discs.h"

#define GLOW_SIGMAS 6 /* across a glow, as in shaders/mark.wgsl */

/* In pixels of full brightness. A screen cannot hold the sky's range, so each magnitude gets half
   of its true step, and the brightest are held to what a disc of that size gives. */
static double light_of(const vn_sky *sky, const vn_seen *seen)
{
    uint64_t flags = seen->placed->body->given.flags;
    double magnitude = vn_seen_magnitude(sky, seen);
    if (isnan(magnitude))
        return 4;
    double light = 7 * pow(10, -0.2 * magnitude);
    double most = flags & VN_BODY_STAR ? 90 : 9;
    double least = 3; /* a scene's own bodies can always be found, and satellites just seen */
    if (flags & VN_BODY_CATALOGUED)
        least = flags & VN_BODY_STAR ? 0 : 0.8;
    return vn_max(light * most / (light + most), least);
}

/* Turns a dot into a glow. `day` is from 0 to 1, and drowns out the fainter ones. */
static void make_glow(const vn_sky *sky, const vn_seen *seen, double day, vn_gpu_mark *mark)
{
    bool shines = seen->placed->body->given.flags & VN_BODY_STAR;
    double light = light_of(sky, seen), sigma = vn_max(0.75, sqrt(light) / 3.6);
    if (!shines)
        light *= 1 - vn_disc_share(seen);
    light = vn_max(light - 12 * day, 0);
    double glare = shines ? vn_min(seen->pixels, 2000) * 0.55 : 0;
    mark->kind = VN_MARK_GLOW;
    mark->strength = (float)(light / (2 * VN_PI * sigma * sigma));
    mark->width = (float)(GLOW_SIGMAS * (sigma + glare));
    mark->color = vn_mix_colors(mark->color, UINT32_MAX, shines ? 0 : 0.3);
}

/* Smog has no depth, but its lower two fifths hide a point as ground does. */
static bool is_behind_smog(const vn_sky *sky, const vn_seen *seen)
{
    for (size_t i = 0; i < VN_COUNT(sky->largest) && sky->largest[i]; i++) {
        const vn_seen *near = sky->largest[i];
        const vn_body_data *body = near->placed->body;
        if (vn_smog_share(&body->given) < 1 || near->distance >= seen->distance)
            continue;
        vn_vec3 ray = sky->view.orthographic ? vn_load(sky->view.forward) : vn_unit(seen->centre);
        vn_vec3 gap = vn_sub(seen->centre, near->centre);
        double aside = vn_length(vn_cross(sky->view.orthographic ? gap : near->centre, ray));
        if (vn_dot(near->centre, ray) > 0 && aside < body->radius + 0.4 * body->given.air_height)
            return true;
    }
    return false;
}

static void mark_body(const vn_renderer *renderer, const vn_seen *seen, double day, vn_marks *marks)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    const vn_body *given = &seen->placed->body->given;
    bool lit = vn_is_lit(renderer), is_point = seen->pixels < VN_POINT_PIXELS;
    bool glares = lit && given->flags & VN_BODY_STAR;
    if (!is_point && !glares)
        return;
    double uncovered = glares ? vn_mark_bead(renderer, seen, marks) : 1;
    vn_vec3 front = vn_add(seen->centre, vn_seen_front(seen, camera));
    vn_vec3 at = vn_project(camera, seen->centre);
    double metres = vn_dot(front, vn_load(camera->forward));
    bool near_picture = metres >= camera->near_distance && vn_within(vn_vec(at.x, at.y, 0), 1e5);
    bool is_hidden = uncovered == 1 && vn_sky_hides(renderer->sky, front, seen);
    if (!near_picture || is_hidden || (lit && is_behind_smog(renderer->sky, seen)))
        return;

    float depth = vn_mark_depth(camera, metres, lit ? 1e-6 : 0); /* a glow is over its own disc */
    const vn_object_data *object = vn_placed_object(seen->placed);
    vn_gpu_mark mark = {{(float)at.x, (float)at.y, (float)at.x, (float)at.y},
                        .depths = {depth, depth},
                        .color =
                            vn_hex_color(object->colored ? vn_hex_of(object->color) : given->color),
                        .kind = VN_MARK_DOT,
                        .width = 2 * VN_POINT_PIXELS,
                        .strength = 1,
                        .id = is_point ? object->id : 0};
    if (lit)
        make_glow(renderer->sky, seen, day, &mark);
    mark.strength *= (float)uncovered;
    vn_marks_add(marks, mark);
}

static vn_status prepare(vn_renderer *renderer, void *marks, vn_error *err)
{
    const vn_sky *sky = renderer->sky;
    double day = 0;
    if (vn_is_lit(renderer) && sky->seen.count)
        day = vn_sky_daylight(sky, &vn_camera_view(renderer)->eye).day;
    vn_marks_begin(marks, renderer->device);
    for (size_t i = sky->seen.count; i > 0; i--)
        mark_body(renderer, &sky->seen.items[i - 1], day, marks);
    vn_marks_upload(marks);
    return VN_OK;
}

const vn_pass vn_glows_pass = {VN_TO_COLOR | VN_TO_IDS, sizeof(vn_marks), .prepare = prepare,
                               .draw = vn_marks_draw, .release = vn_marks_release};
