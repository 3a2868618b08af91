/* What a view sees of the bodies: which are in it, how large, and with what terrain. All of it is
   decided in true metres about the eye. Far placement changes only the numbers that the GPU gets.
 */
#include "base/sort.h"
#include "scene/frustum.h"
#include "sky/catalogue/catalogue.h"
#include "space/ellipsoid.h"

enum { GLOW_MARGIN = 64 }; /* pixels outside the view from which a glow can reach in */
#define SURFACE_SLACK 1e-9 /* of the radius, so that a point on the surface is not inside */

/* From its centre to the farthest of its air, terrain and rings. */
static double reach_of(const vn_body_data *body)
{
    double reach = body->radius + vn_max(body->given.air_height, vn_relief_reach(&body->relief));
    for (size_t i = 0; i < VN_MAX_RINGS; i++)
        reach = vn_max(reach, body->given.rings[i].outer);
    return reach;
}

/* Terrain stands in for the ellipsoid once its relief is half a pixel high. */
static vn_status select_terrain(vn_sky *sky, vn_seen *seen, bool wait, vn_error *err)
{
    vn_body_data *body = seen->placed->body;
    double reach = vn_relief_reach(&body->relief);
    if (reach == 0 || seen->pixels < VN_POINT_PIXELS)
        return VN_OK;
    vn_affine to_eye = {seen->placed->axes, seen->centre};
    vn_vec3 eye = vn_unrotate(to_eye.linear, vn_scale(seen->centre, -1)); /* in the body's axes */
    double altitude;
    vn_ellipsoid_normal(body->relief.radii, eye, &altitude);
    double relief_pixels = reach / vn_pixel_size(&sky->view, vn_max(altitude - reach, 1e-9));
    if (relief_pixels <= 0.5)
        return VN_OK;
    seen->terrain_share = vn_min((relief_pixels - 0.5) / 1.5, 1);
    /* Ground below the datum shows, and so does what is seen from there. */
    seen->hiding_scale = vn_min(1 + (altitude - 1) / body->radius, seen->hiding_scale);
    if (!body->ground)
        body->ground = vn_ground_create(&sky->scene->host, &body->relief);
    if (!body->ground)
        return vn_fail_memory(err);
    VN_TRY(vn_ground_select(body->ground, &sky->view, &to_eye, wait, &seen->terrain, err));
    sky->view_complete &= seen->terrain.complete;
    return VN_OK;
}

vn_seen vn_seen_as_point(const vn_sky *sky, const vn_placed *placed)
{
    double radius = placed->body->radius;
    vn_seen seen = {placed, vn_delta(&placed->centre, &sky->view.eye), .factor = 1,
                    .to_unit = vn_placed_to_unit(placed)};
    seen.distance = vn_length(seen.centre);
    seen.pixels = radius / vn_pixel_size(&sky->view, vn_max(seen.distance, radius));
    return seen;
}

static vn_status see(vn_sky *sky, const vn_frustum *frustum, const vn_placed *placed, bool wait,
                     vn_error *err)
{
    const vn_eye_frame *frame = &sky->view;
    const vn_body_data *body = placed->body;
    vn_seen seen = {placed, vn_delta(&placed->centre, &frame->eye), .reach = reach_of(body)};
    if (!vn_placed_is_visible(placed) || !vn_frustum_touches(frustum, seen.centre, seen.reach))
        return VN_OK;
    vn_far_placement far;
    VN_TRY(vn_far_place(&frame->origin, &frame->eye, &placed->centre, body->radius, &far, err));
    seen.distance = far.distance;
    seen.factor = frame->orthographic ? 1 : far.factor;
    seen.pixels = body->radius / vn_pixel_size(frame, vn_max(seen.distance, body->radius));
    if (placed->is_marker && seen.pixels >= VN_POINT_PIXELS / 2)
        return VN_OK; /* the model shows instead */
    seen.to_unit = vn_placed_to_unit(placed);
    seen.hiding_scale = 1 - SURFACE_SLACK;
    VN_TRY(select_terrain(sky, &seen, wait, err));
    bool holds_eye = vn_length(vn_apply(seen.to_unit, seen.centre)) <= seen.hiding_scale;
    if (holds_eye && !frame->orthographic)
        seen.hiding_scale = 0; /* from inside, a body is not there */
    return vn_push(&sky->scene->host.mem, &sky->seen, seen) ? VN_OK : vn_fail_memory(err);
}

static int farthest_first(const void *a, const void *b)
{
    const vn_seen *x = a, *y = b;
    if (x->distance != y->distance)
        return VN_COMPARE(y->distance, x->distance);
    return VN_COMPARE(vn_placed_object(x->placed)->id, vn_placed_object(y->placed)->id);
}

void vn_sky_forget_view(vn_sky *sky)
{
    sky->looks++;
    sky->seen.count = 0;
    sky->hiders.count = 0;
    memset(sky->largest, 0, sizeof sky->largest);
    vn_box_tree_empty(&sky->outlines);
    vn_box_tree_empty(&sky->casters);
    vn_catalogue *catalogue = sky->catalogue;
    if (catalogue) {
        catalogue->dots.count = catalogue->close.count = catalogue->named_count = 0;
        catalogue->light = 0;
    }
}

static vn_status look(vn_sky *sky, bool wait, vn_error *err)
{
    vn_frustum frustum = vn_frustum_of(&sky->view, GLOW_MARGIN);
    vn_sky_forget_view(sky);
    for (size_t i = 0; i < sky->bodies.count; i++)
        VN_TRY(see(sky, &frustum, &sky->bodies.items[i], wait, err));
    if (sky->catalogue)
        VN_TRY(vn_see_catalogue(sky, err));
    for (size_t i = 0; sky->catalogue && i < sky->catalogue->close.count; i++)
        VN_TRY(see(sky, &frustum, &sky->catalogue->close.items[i], wait, err));
    if (sky->seen.count)
        qsort(sky->seen.items, sky->seen.count, sizeof(vn_seen), farthest_first);
    VN_TRY(vn_sky_list_hiders(sky, err));
    return vn_sky_list_casters(sky, err);
}

vn_status vn_sky_look(vn_scene *scene, const vn_eye_frame *frame, bool wait, vn_sky **out,
                      vn_error *err)
{
    VN_TRY(vn_sky_update(scene, out, err));
    vn_sky *sky = *out;
    if (sky->view_complete && sky->view.epoch == frame->epoch && !vn_catalogue_needs_styles(sky))
        return VN_OK;
    sky->view = *frame;
    sky->view_complete = true;
    vn_status status = look(sky, wait, err);
    if (status)
        sky->view_complete = false;
    return status;
}

vn_vec3 vn_seen_front(const vn_seen *seen, const vn_eye_frame *frame)
{
    vn_vec3 ahead = frame->orthographic ? vn_load(frame->forward) : vn_unit(seen->centre);
    double radii_per_metre = vn_length(vn_apply(seen->to_unit, ahead));
    return vn_scale(ahead, -1 / vn_max(radii_per_metre, 1e-300));
}
