/* Shadow cascades, each an orthographic eye frame of its own. A cascade's width is a power of two
   and its centre is a whole number of texels from the floating origin, so that texels keep their
   place on the ground while the eye moves. */
#include "gpu/renderer.h"

#define REACH 20e3 /* metres of depth that get shadows, from the nearest thing in view */
#define STEP 4.0   /* each cascade ends this many times farther than the one before */
#define LEAST_RADIUS 0x1p-6

typedef struct {
    vn_vec3 centre; /* about the eye */
    double radius;
} sphere;

static sphere around_slice(const vn_eye_frame *camera, double from, double to)
{
    double spread = hypot(vn_half_width(camera), camera->half_height), middle = (from + to) / 2;
    if (!camera->orthographic) /* equally far from the near and the far corners */
        middle = vn_min(middle * (1 + spread * spread), to);
    return (sphere){vn_scale(vn_load(camera->forward), middle),
                    hypot(to - middle, spread * (camera->orthographic ? 1 : to))};
}

/* False if nothing casts a shadow there. */
static bool aim_light(const vn_renderer *renderer, vn_vec3 sun, sphere around, vn_eye_frame *light)
{
    const vn_eye_frame *camera = &renderer->views[0];
    vn_vec3 forward = vn_scale(sun, -1), right = vn_perpendicular(sun);
    *light =
        (vn_eye_frame){.eye = camera->origin.position,
                       .half_height = exp2(ceil(log2(vn_max(around.radius, LEAST_RADIUS) * 1.01))),
                       .width = VN_SHADOW_SIZE,
                       .height = VN_SHADOW_SIZE,
                       .orthographic = 1};
    vn_store(light->forward, forward);
    vn_store(light->right, right);
    vn_store(light->up, vn_cross(right, forward));
    double texel = vn_pixel_size(light, 1);
    vn_vec3 centre =
        vn_apply(vn_view_axes(light), vn_add(around.centre, vn_delta(&camera->eye, &light->eye)));
    for (int axis = 0; axis < 3; axis++)
        centre.at[axis] = round(centre.at[axis] / texel) * texel;
    if (vn_pos_offset(&light->eye, vn_unrotate(vn_view_axes(light), centre).at, NULL))
        return false;

    /* The light's eye is in the middle of what it lights, so casters have negative depths. */
    double nearest, farthest;
    vn_depth_in_view(renderer, light, VN_PASS_SHADOW, &nearest, &farthest);
    light->near_distance = vn_max(nearest, -vn_max(REACH, light->half_height)) - 4 * texel;
    light->far_distance = vn_min(farthest, light->half_height) + 32 * texel;
    vn_eye_frame_update(light);
    return light->near_distance < light->far_distance;
}

void vn_fit_cascades(vn_renderer *renderer, vn_vec3 sun)
{
    const vn_eye_frame *camera = &renderer->views[0];
    double nearest, farthest;
    vn_depth_in_view(renderer, camera, VN_PASS_SHADOW, &nearest, &farthest);
    nearest = vn_max(nearest, 0);
    if (!(farthest >= nearest))
        return;
    vn_box bounds = vn_scene_bounds(renderer->scene, &camera->eye);
    sphere scene = {vn_box_centre(bounds), vn_length(vn_box_size(bounds)) / 2};

    /* Slices end at fixed distances, so they too stay as they are while the eye moves. */
    double end = pow(STEP, ceil(log(vn_max(vn_min(farthest, nearest + REACH), 0.25)) / log(STEP)));
    double start = 0;
    for (int remaining = camera->orthographic ? 0 : VN_CASCADES - 1; remaining >= 0; remaining--) {
        double to = end / pow(STEP, remaining);
        if (to < nearest)
            continue;
        sphere slice = camera->orthographic
                           ? around_slice(camera, nearest, vn_min(farthest, nearest + REACH))
                           : around_slice(camera, start, to);
        start = to;
        bool whole_scene = scene.radius <= slice.radius;
        renderer->view_count += aim_light(renderer, sun, whole_scene ? scene : slice,
                                          &renderer->views[renderer->view_count]);
        if (whole_scene)
            return;
    }
}
