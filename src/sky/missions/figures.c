/* What kernels say of how a body is shaped and turned, and telling when they should but do not. */
#include "sky/missions/figures.h"

#include "scene/provenance.h"
#include "sky/missions/doubts.h"

#include <stdio.h>

vn_vec3 vn_measured_radii(const vn_scene *scene, const vn_named_body *named)
{
    vn_moment moment = {scene, .ephemeris = vn_ephemeris_of(scene)};
    vn_vec3 radii;
    bool is_known = vn_may_be_in_kernels(named->body, named->name, &moment) &&
                    moment.ephemeris->radii &&
                    moment.ephemeris->radii(&moment, named->name, &radii);
    return is_known ? radii : named->body->relief.radii;
}

/* VN_UNAVAILABLE if no kernel speaks of it. */
static vn_status ask_attitude(const vn_moment *moment, const vn_named_body *named, vn_error *err)
{
    if (!vn_may_be_in_kernels(named->body, named->name, moment))
        return VN_UNAVAILABLE;
    return moment->ephemeris->attitude(moment, named->name, &(vn_mat3){0}, err);
}

static bool has_warned_of_gap(const vn_scene *scene, const char *name)
{
    char start[64];
    snprintf(start, sizeof start, "'%.40s' has no attitude", name);
    for (size_t i = 0; vn_scene_warning(scene, i); i++)
        if (strncmp(vn_scene_warning(scene, i), start, strlen(start)) == 0)
            return true;
    return false;
}

static vn_status warn_of_gap(vn_scene *scene, const vn_moment *moment, const vn_named_body *named,
                             vn_error *err)
{
    if (has_warned_of_gap(scene, named->name))
        return VN_OK;
    vn_error cause;
    if (ask_attitude(moment, named, &cause) == VN_OUT_OF_MEMORY)
        return vn_fail_memory(err);
    return vn_scene_warn(scene, err, "attitude_not_covered",
                         "'%.40s' has no attitude from its kernels, and takes its own spin, its "
                         "pointing rules or inertial axes: %s",
                         named->name, cause.message);
}

static bool is_gap(vn_status status)
{
    return status && status != VN_UNAVAILABLE;
}

vn_status vn_sky_check_attitudes(vn_sky *sky, vn_error *err)
{
    if (!vn_ephemeris_of(sky->scene))
        return VN_OK;
    vn_moment moment = vn_moment_at(sky->scene, sky->time);
    for (size_t i = 0; i < sky->bodies.count; i++) {
        vn_placed *placed = &sky->bodies.items[i];
        vn_named_body named = {placed->body, placed->model, vn_placed_object(placed)->name};
        if (placed->has_told_of_attitude || !vn_placed_is_visible(placed) ||
            !is_gap(ask_attitude(&moment, &named, NULL)))
            continue;
        VN_TRY(warn_of_gap(sky->scene, &moment, &named, err));
        placed->has_told_of_attitude = true;
    }
    return VN_OK;
}

vn_status vn_warn_of_figure(vn_scene *scene, const vn_named_body *named, vn_time time,
                            vn_error *err)
{
    if (!vn_ephemeris_of(scene))
        return VN_OK;
    vn_moment moment = vn_moment_at(scene, time);
    vn_status attitude = ask_attitude(&moment, named, NULL);
    if (is_gap(attitude))
        VN_TRY(warn_of_gap(scene, &moment, named, err));
    /* NAIF's numbers below 10 are those of craft and barycentres. */
    const vn_motion *motion = named->body->motion;
    bool is_natural = motion && !motion->state && motion->number > 10;
    bool has_radii = !vn_equal(named->body->relief.radii, vn_splat(1));
    bool has_axes = attitude != VN_UNAVAILABLE;
    if (!is_natural || (has_radii && has_axes) || vn_scene_has_warning(scene, "figure_unknown"))
        return VN_OK;
    const char *lack = "radii or a spin, so it is a ball of 1 m with inertial axes";
    if (has_radii)
        lack = "a spin, so latitude and longitude are in inertial axes";
    else if (has_axes)
        lack = "radii, so it is a ball of 1 m";
    return vn_scene_warn(scene, err, "figure_unknown", "no PCK gives '%.40s' %s", named->name,
                         lack);
}

void vn_turn_shape(const vn_sky *sky, const vn_model_data *model, vn_mat3 *axes)
{
    const vn_body_shape *shape = &model->provenance->shape;
    if (!shape->is_on_body)
        return;
    const char *frame = model->mount.frame;
    const vn_body_data *body = vn_look_up_body(sky->scene, frame, vn_body_name_length(frame)).body;
    vn_moment moment = vn_moment_at(sky->scene, sky->time);
    vn_mat3 own;
    if (body && moment.ephemeris && moment.ephemeris->frame &&
        moment.ephemeris->frame(&moment, shape->frame, &own, NULL) == VN_OK)
        *axes = vn_product(sky->bodies.items[body->place].inertial_axes,
                           vn_product(moment.to_scene, own));
}
