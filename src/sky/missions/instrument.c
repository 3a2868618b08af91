/* Instruments: those that a scene file puts on a craft, and those of SPICE kernels. Either kind
   comes out as directions in world axes, for a cone or for the camera. */
#include "base/text.h"
#include "sky/missions/craft.h"
#include "sky/missions/light_time.h"

#include <stdio.h>

/* By an instrument's own name, or the craft's name for its first one; or NULL. */
static const vn_instrument *listed_by(const vn_craft *craft, const char *name)
{
    for (size_t i = 0; i < craft->instrument_count; i++)
        if (vn_same_word(craft->instruments[i].name, name) || vn_same_word(craft->name, name))
            return &craft->instruments[i];
    return NULL;
}

/* The first craft that lists it, but rather the one of `body`, which may be NULL. NULL if none. */
static const vn_craft *find_owner(const vn_sky *sky, const char *name, const vn_body_data *body)
{
    const vn_craft *first = NULL;
    for (size_t i = 0; i < sky->craft.count; i++) {
        const vn_craft *craft = &sky->craft.items[i];
        if (!listed_by(craft, name))
            continue;
        if (body && vn_look_up_body(sky->scene, craft->name, strlen(craft->name)).body == body)
            return craft;
        first = first ? first : craft;
    }
    return first;
}

/* As in a picture whose rows run along X: -Y, unless that is near the boresight. */
static vn_vec3 usual_up(vn_vec3 boresight)
{
    return fabs(vn_unit(boresight).y) < 0.9 ? vn_vec(0, -1, 0) : vn_vec(0, 0, 1);
}

static void turn_optics(vn_optics *optics, vn_mat3 rotation)
{
    vn_field_of_view *field = &optics->field;
    optics->up = vn_apply(rotation, optics->up);
    field->boresight = vn_unit(vn_apply(rotation, field->boresight));
    for (size_t i = 0; i < field->corner_count; i++)
        field->corners[i] = vn_unit(vn_apply(rotation, field->corners[i]));
}

/* A rectangle, in the craft's axes. */
static void describe(const vn_instrument *instrument, vn_optics *out)
{
    vn_vec3 axis = vn_unit(instrument->axis);
    out->up = vn_largest(instrument->up) > 0 ? instrument->up : usual_up(axis);
    vn_vec3 right = vn_unit(vn_cross(axis, out->up)), up = vn_cross(right, axis);
    double across = tan(instrument->fov[0] * VN_DEGREE / 2);
    double high = tan(instrument->fov[1] * VN_DEGREE / 2);
    out->field = (vn_field_of_view){.boresight = axis, .corner_count = 4};
    for (size_t i = 0; i < 4; i++) {
        vn_vec3 side = vn_along(axis, right, i == 0 || i == 3 ? across : -across);
        out->field.corners[i] = vn_along(side, up, i < 2 ? high : -high);
    }
}

/* In the scene's inertial axes. `up` is in the instrument's own frame, or zero. */
static vn_status ask_kernels(const vn_sky *sky, const char *name, vn_time time, vn_vec3 up,
                             vn_optics *out, vn_error *err)
{
    vn_moment moment = vn_moment_at(sky->scene, time);
    vn_field_of_view *field = &out->field;
    vn_status status = moment.ephemeris ? moment.ephemeris->field_of_view(&moment, name, field, err)
                                        : VN_UNAVAILABLE;
    if (status == VN_UNAVAILABLE || (!status && !field->corner_count))
        return vn_fail_as(err, VN_BAD_ARGUMENT, "name_unknown",
                          "no craft lists an instrument '%.100s', and no kernel gives its field",
                          name);
    VN_TRY(status);
    if (vn_largest(up) == 0)
        up = usual_up(vn_unrotate(field->axes, field->boresight));
    out->up = vn_apply(field->axes, up);
    turn_optics(out, moment.to_scene);
    return VN_OK;
}

vn_status vn_optics_on(const vn_sky *sky, const vn_placed *craft, const char *name, vn_optics *out,
                       vn_error *err)
{
    const vn_craft *owner = find_owner(sky, name, craft->body);
    const vn_instrument *listed = owner ? listed_by(owner, name) : NULL;
    *out = (vn_optics){.craft = craft};
    if (listed) {
        out->position = vn_apply(craft->axes, listed->position);
        out->has_position = listed->has_position;
    }
    if (listed && vn_largest(listed->axis) > 0) {
        describe(listed, out);
        turn_optics(out, craft->axes);
        return VN_OK;
    }
    VN_TRY(ask_kernels(sky, listed ? listed->name : name, vn_placed_time(sky, craft),
                       listed ? listed->up : vn_splat(0), out, err));
    turn_optics(out, craft->inertial_axes);
    return VN_OK;
}

vn_status vn_find_optics(const vn_sky *sky, const char *name, vn_optics *out, vn_error *err)
{
    const vn_craft *owner = find_owner(sky, name, NULL);
    char number[16];
    const char *craft_name = number;
    if (owner) {
        craft_name = owner->name;
    } else { /* NAIF numbers an instrument as its craft times 1,000, and counts on from there */
        VN_TRY(ask_kernels(sky, name, sky->time, vn_splat(0), out, err));
        snprintf(number, sizeof number, "%d", out->field.number / 1000);
    }
    const vn_placed *craft = vn_sky_body_named(sky, craft_name, strlen(craft_name));
    if (!craft)
        return vn_fail_as(err, VN_BAD_ARGUMENT, "name_unknown",
                          "the instrument '%.100s' is on '%.100s', which is no body of the scene",
                          name, craft_name);
    return vn_optics_on(sky, craft, name, out, err);
}
