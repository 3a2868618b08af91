/* Attitude by pointing rules: two of the craft's axes and two directions each make a triad, and the
   attitude takes the one triad to the other. */
#include "sky/missions/craft.h"

#include "base/text.h"
#include "sky/missions/locate.h"

vn_placed *vn_sky_body_named(const vn_sky *sky, const char *name, size_t length)
{
    return vn_sky_placed(sky, vn_look_up_body(sky->scene, name, length));
}

void vn_sky_set_craft(vn_sky *sky, const vn_craft *craft)
{
    size_t place = 0;
    while (place < sky->craft.count && !vn_same_word(sky->craft.items[place].name, craft->name))
        place++;
    sky->craft.items[place] = *craft;
    sky->craft.count += place == sky->craft.count;
}

/* In inertial axes. Zero where it is not known. */
static vn_vec3 direction_of(const vn_sky *sky, const vn_craft *craft, const vn_aim *aim,
                            vn_time time)
{
    bool is_velocity = vn_same_word(aim->target, VN_ALONG_VELOCITY);
    vn_sight sight =
        VN_INIT(vn_sight, .target = craft->name, .from = is_velocity ? NULL : aim->target);
    vn_sighting sighting;
    vn_course course;
    if (!*aim->target || vn_start_sighting(sky->scene, &sight, &sighting, NULL) != VN_OK ||
        vn_sight_at(&sighting, time, &course, NULL) != VN_OK)
        return vn_splat(0);
    return is_velocity ? course.velocity : vn_scale(course.position, -1);
}

/* Its rows are `first`, the part of `second` across that, and their normal. */
static vn_mat3 triad(vn_vec3 first, vn_vec3 second)
{
    vn_vec3 x = vn_unit(first), normal = vn_cross(x, vn_unit(second));
    vn_vec3 z = vn_length(normal) > 1e-6 ? vn_unit(normal) : vn_perpendicular(x);
    return (vn_mat3){{x, vn_cross(z, x), z}};
}

/* False if it has no rules, or the direction of the first is not known. */
static bool axes_by_rules(const vn_sky *sky, const vn_craft *craft, vn_time time, vn_mat3 *out)
{
    vn_vec3 first = direction_of(sky, craft, &craft->aims[0], time);
    if (vn_largest(first) == 0)
        return false;
    vn_mat3 wanted = triad(first, direction_of(sky, craft, &craft->aims[1], time));
    vn_mat3 own = triad(craft->aims[0].axis, craft->aims[1].axis);
    *out = vn_product(vn_transpose(wanted), own);
    return true;
}

bool vn_pointed_axes(const vn_scene *scene, const vn_body_data *body, vn_time time, vn_mat3 *out)
{
    const vn_sky *sky = vn_sky_of(scene);
    for (size_t i = sky ? sky->craft.count : 0; i-- > 0;) {
        const vn_craft *craft = &sky->craft.items[i];
        bool is_its_own = vn_look_up_body(scene, craft->name, strlen(craft->name)).body == body;
        if (is_its_own && axes_by_rules(sky, craft, time, out))
            return true;
    }
    return false;
}

void vn_sky_point_craft(vn_sky *sky)
{
    for (size_t i = 0; i < sky->craft.count; i++) {
        const vn_craft *craft = &sky->craft.items[i];
        vn_placed *placed = vn_sky_body_named(sky, craft->name, strlen(craft->name));
        if (!placed || !*craft->aims[0].target)
            continue;
        vn_named_body named = vn_named_of(placed);
        vn_store_matrix(placed->turn.rotation, vn_axes_at(sky->scene, &named, sky->time));
    }
}

/* The first name that leads to no body, or NULL. Only a guide's may be that of a frame. */
static const char *unknown_name(const vn_sky *sky, const vn_craft *craft)
{
    if (!vn_sky_body_named(sky, craft->name, strlen(craft->name)))
        return craft->name;
    for (size_t i = 0; i < VN_COUNT(craft->aims); i++) {
        const char *target = craft->aims[i].target;
        bool needs_body = *target && !vn_same_word(target, VN_ALONG_VELOCITY);
        if (needs_body && !vn_sky_body_named(sky, target, strlen(target)))
            return target;
    }
    for (size_t i = 0; i < VN_GUIDE_KINDS; i++) {
        const char *frame = craft->guides[i].frame;
        if (*frame && !vn_sky_body_named(sky, frame, vn_body_name_length(frame)))
            return frame;
    }
    return NULL;
}

vn_status vn_sky_check_craft(vn_sky *sky, vn_error *err)
{
    for (size_t i = 0; i < sky->craft.count; i++) {
        vn_craft *craft = &sky->craft.items[i];
        if (craft->has_told_of_names)
            continue;
        const char *name = unknown_name(sky, craft),
                   *instrument = craft->guides[VN_CONE].instrument;
        const vn_placed *placed = vn_sky_body_named(sky, craft->name, strlen(craft->name));
        vn_optics optics;
        if (name)
            VN_TRY(vn_scene_warn(sky->scene, err, "name_unknown",
                                 "craft '%s': there is no body '%s', so what needs it is left out",
                                 craft->name, name));
        else if (*instrument && vn_optics_on(sky, placed, instrument, &optics, NULL) != VN_OK)
            VN_TRY(vn_scene_warn(sky->scene, err, "name_unknown",
                                 "craft '%s': no kernel gives the field of '%s' at this time, so "
                                 "its cone is left out",
                                 craft->name, instrument));
        else
            continue;
        craft->has_told_of_names = true;
    }
    return VN_OK;
}
