/* The sun of a frame and of each of its models. The frame's is that of the model nearest to the
   eye, and casts the shadows. A model elsewhere carries its own to the shaders in two words. */
#include "gpu/renderer.h"

#define SAME_LIGHT 1e3 /* metres within which models share their light */

static vn_pos middle_of(const vn_model_data *model)
{
    return vn_model_to_world(model, vn_box_centre(model->bounds));
}

static vn_pos nearest_middle(const vn_renderer *renderer)
{
    const vn_scene *scene = renderer->scene;
    vn_pos place = {0};
    double nearest = INFINITY;
    for (size_t i = 0; renderer->sky->bodies.count && i < scene->models.count; i++) {
        if (!vn_model_is_content(scene->models.items[i]))
            continue;
        vn_pos middle = middle_of(scene->models.items[i]);
        double distance = vn_length(vn_delta(&middle, &vn_camera_view(renderer)->eye));
        if (distance < nearest) {
            nearest = distance;
            place = middle;
        }
    }
    return place;
}

/* In space no sky fills the shadows. In an eclipse shapes can just be told. */
static double ambient_share(vn_daylight light)
{
    double in_sunlight = light.is_in_space ? 0.4 : 1;
    return in_sunlight + (0.05 - in_sunlight) * light.shade;
}

void vn_settle_sun(vn_renderer *renderer)
{
    vn_daylight light = {vn_load(renderer->options.sun), 1};
    renderer->is_lit_by_star = false;
    if (vn_largest(light.toward) == 0) {
        renderer->lit_place = nearest_middle(renderer);
        light = vn_sky_daylight(renderer->sky, &renderer->lit_place);
        renderer->is_lit_by_star = vn_largest(light.toward) > 0;
    }
    vn_vec3 toward = vn_largest(light.toward) > 0 ? light.toward : vn_vec(-0.6, -0.4, 0.72);
    vn_store(renderer->options.sun, vn_unit(toward));
    renderer->sun_share = light.share;
    renderer->ambient_share = ambient_share(light);
}

static uint32_t signed_16(double x)
{
    return (uint32_t)lround(x * INT16_MAX) & UINT16_MAX;
}

static uint32_t unsigned_8(double x)
{
    return (uint32_t)lround(vn_clamp(x, 0, 1) * UINT8_MAX);
}

/* As sunlight_of in shaders/light.wgsl unpacks it. */
static vn_packed_sunlight pack_sunlight(vn_daylight light)
{
    return (vn_packed_sunlight){{signed_16(light.toward.x) | signed_16(light.toward.y) << 16,
                                 signed_16(light.toward.z) | unsigned_8(light.share) << 16 |
                                     unsigned_8(ambient_share(light)) << 24}};
}

vn_status vn_light_drawables(vn_renderer *renderer, vn_error *err)
{
    size_t count = renderer->mirrors.drawables.count;
    renderer->sunlights.count = 0;
    if (!renderer->is_lit_by_star || !vn_is_lit(renderer))
        return VN_OK;
    if (!vn_reserve(&renderer->device->mem, &renderer->sunlights, count))
        return vn_fail_memory(err);
    vn_pos last_place = renderer->lit_place;
    vn_packed_sunlight last = {0};
    for (size_t i = 0; i < count; i++) {
        vn_pos place = middle_of(renderer->mirrors.drawables.items[i].source);
        bool is_elsewhere = vn_length(vn_delta(&place, &renderer->lit_place)) > SAME_LIGHT;
        if (is_elsewhere && vn_length(vn_delta(&place, &last_place)) > SAME_LIGHT) {
            last = pack_sunlight(vn_sky_daylight(renderer->sky, &place));
            last_place = place;
        }
        renderer->sunlights.items[i] = is_elsewhere ? last : (vn_packed_sunlight){0};
    }
    renderer->sunlights.count = count;
    return VN_OK;
}
