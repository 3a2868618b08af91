/* A camera that rides: it looks through a craft's instrument, or keeps a subject in view with a
   body behind. It is posed anew for each time, in whatever frame the world has. */
#include "sky/missions/ride.h"

#include "sky/missions/craft.h"
#include "sky/missions/light_time.h"

#include <vernier/missions.h>

#define TARGET_AHEAD 1e6 /* metres along a boresight, so that rounding does not turn the view */
#define CLEARANCE 0.01   /* metres between a craft's model and a lens that has no given place */

/* ---- Subjects ---- */

bool vn_stands_in_for(const vn_sky *sky, const vn_model_data *model, const vn_placed *placed)
{
    if (!model->mount.frame || model->mount.pad.radius > 0 || !vn_model_is_content(model))
        return false;
    vn_frame frame = vn_sky_body_frame(sky, model->mount.frame);
    bool is_on_it = frame.id == placed->moving.id || frame.id == placed->turning.id;
    double half_size = vn_length(vn_box_size(model->bounds)) / 2;
    return is_on_it && (placed->is_marker || half_size >= placed->body->radius);
}

/* Of the models that stand in for a body, from its centre: along a unit vector, or in any direction
   if that is zero. */
static double model_reach(const vn_sky *sky, const vn_placed *placed, vn_vec3 direction)
{
    double reach = 0;
    for (size_t i = 0; i < sky->scene->models.count; i++) {
        const vn_model_data *model = sky->scene->models.items[i];
        if (!vn_stands_in_for(sky, model, placed))
            continue;
        vn_affine to_centre = vn_model_relative(model, vn_splat(0), &placed->centre);
        for (size_t part = 0; part < model->parts.count; part++) {
            vn_box box = vn_part_bounds(model, &model->parts.items[part]);
            for (int corner = 0; corner < 8; corner++) {
                vn_vec3 point = vn_transform(&to_centre, vn_box_corner(box, corner));
                reach = vn_max(reach, vn_largest(direction) > 0 ? vn_dot(point, direction)
                                                                : vn_length(point));
            }
        }
    }
    return reach;
}

static double body_reach(const vn_sky *sky, const vn_placed *placed)
{
    double reach = model_reach(sky, placed, vn_splat(0));
    if (reach > 0)
        return reach;
    reach = 1.2 * placed->body->radius;
    for (size_t ring = 0; ring < VN_MAX_RINGS; ring++)
        reach = vn_max(reach, placed->body->given.rings[ring].outer);
    return reach;
}

/* In the model's coordinates: all of it if it has that name, or else its first such object. */
static vn_box box_named(const vn_model_data *model, const char *name)
{
    if (model->name && strcmp(model->name, name) == 0)
        return model->bounds;
    vn_box box = vn_empty_box();
    uint32_t chosen = VN_NONE;
    for (size_t i = 0; i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i];
        if (chosen == VN_NONE && strcmp(model->objects.items[part->object].name, name) == 0)
            chosen = part->object;
        if (part->object == chosen)
            vn_box_join(&box, vn_part_bounds(model, part));
    }
    return box;
}

static vn_status require_present(const vn_sky *sky, const vn_placed *placed, vn_error *err)
{
    char text[VN_TIME_TEXT_SIZE];
    if (!placed->is_absent)
        return VN_OK;
    return vn_fail_as(err, VN_OUT_OF_RANGE, "time_not_covered",
                      "the camera needs '%.100s', whose file does not cover %s",
                      vn_placed_object(placed)->name,
                      vn_time_format(vn_placed_time(sky, placed), true, text));
}

vn_status vn_find_subject(const vn_sky *sky, const char *name, vn_subject *out, vn_error *err)
{
    const vn_placed *placed = vn_sky_body_named(sky, name, strlen(name));
    if (placed) {
        *out = (vn_subject){placed->centre, body_reach(sky, placed)};
        return require_present(sky, placed, err);
    }
    for (size_t i = 0; i < sky->scene->models.count; i++) {
        const vn_model_data *model = sky->scene->models.items[i];
        vn_box box = box_named(model, name);
        if (vn_box_is_empty(box))
            continue;
        *out = (vn_subject){vn_model_anchor(model, vn_box_centre(box)),
                            vn_length(vn_box_size(box)) / 2};
        return VN_OK;
    }
    return vn_fail_as(err, VN_BAD_ARGUMENT, "name_unknown",
                      "the camera looks at '%.200s', which is no body, model or object", name);
}

/* ---- Bearings ---- */

typedef struct {
    double half_height, aspect; /* the tangent of half the vertical field; width over height */
} lens;

/* A `fov` of 0 is the camera's own. */
static lens lens_of(const vn_camera *camera, double fov)
{
    vn_camera_settings set = {.struct_size = sizeof set};
    vn_camera_get_settings(camera, &set, NULL);
    if (fov == 0)
        fov = set.fov > 0 && set.fov < 180 ? set.fov : 45;
    return (lens){tan(fov * VN_DEGREE / 2), vn_max(set.width, 1) / vn_max(set.height, 1)};
}

vn_status vn_bearing_before(const vn_sky *sky, const vn_pos *place, const char *behind, double fov,
                            vn_vec3 up, vn_bearing *out, vn_error *err)
{
    const vn_placed *body = vn_sky_body_named(sky, behind, strlen(behind));
    if (!body)
        return vn_fail_as(err, VN_BAD_ARGUMENT, "name_unknown",
                          "there is no body '%.200s' to be behind what the camera looks at",
                          behind);
    VN_TRY(require_present(sky, body, err));
    vn_vec3 to_body = vn_delta(&body->centre, place), toward = vn_unit(to_body);
    if (vn_largest(to_body) == 0)
        return vn_fail(err, VN_BAD_ARGUMENT, "'%.200s' cannot be behind itself", behind);
    bool has_up = vn_largest(up) > 0;
    if (!has_up)
        up = vn_cross(toward, vn_sky_daylight(sky, place).toward);
    vn_vec3 left = vn_cross(up, toward);
    left = vn_length(left) > 1e-3 * vn_length(up) ? vn_unit(left) : vn_perpendicular(toward);

    /* A small body stands halfway to the side. A large one reaches just past the middle. */
    lens view = lens_of(sky->scene->camera, fov);
    double half_width = atan(view.half_height * view.aspect);
    double body_angle = asin(vn_min(body->body->radius / vn_length(to_body), 1));
    double aside = vn_max(0.55 * half_width, body_angle - 0.3 * half_width);
    out->forward = vn_along(vn_scale(toward, cos(aside)), left, sin(aside));

    /* As a body comes to fill the sky the view rolls, until its horizon is level. */
    double levelling = has_up ? 0 : vn_clamp((body_angle / VN_DEGREE - 40) / 20, 0, 1);
    double roll = VN_PI / 2 * levelling * levelling * (3 - 2 * levelling);
    out->up = vn_apply(vn_rotation(out->forward, -roll), vn_cross(toward, left));
    return VN_OK;
}

/* From the lit side, and a little from above. */
static vn_bearing sunny_bearing(const vn_sky *sky, const vn_pos *place, vn_vec3 up)
{
    up = vn_largest(up) > 0 ? vn_unit(up) : vn_vec(0, 0, 1);
    vn_vec3 to_sun = vn_sky_daylight(sky, place).toward;
    vn_vec3 light = vn_largest(to_sun) > 0 ? vn_scale(to_sun, -1) : vn_perpendicular(up);
    vn_vec3 forward = vn_along(vn_apply(vn_rotation(up, 35 * VN_DEGREE), light), up, -0.35);
    return (vn_bearing){vn_unit(forward), up};
}

/* ---- Poses ---- */

static vn_status follow(vn_sky *sky, vn_error *err)
{
    const vn_rider *rider = &sky->rider;
    vn_camera *camera = sky->scene->camera;
    vn_subject subject;
    VN_TRY(vn_find_subject(sky, rider->subject, &subject, err));
    lens view = lens_of(camera, rider->fov);
    vn_bearing bearing = sunny_bearing(sky, &subject.centre, rider->up);
    if (*rider->behind)
        VN_TRY(vn_bearing_before(sky, &subject.centre, rider->behind, rider->fov, rider->up,
                                 &bearing, err));
    double narrowest = atan(view.half_height * vn_min(view.aspect, 1));
    double radius = subject.radius > 0 ? subject.radius : 1;
    double distance = rider->distance > 0 ? rider->distance : radius / sin(narrowest);
    vn_pos eye = subject.centre;
    VN_TRY(vn_pos_offset(&eye, vn_scale(bearing.forward, -distance).at, err));
    vn_camera_look_at(camera, &eye, &subject.centre, bearing.up.at);
    if (rider->fov > 0)
        vn_camera_set_perspective(camera, rider->fov);
    return VN_OK;
}

/* How far a field reaches to the side in x and up or down in y, on the plane that is 1 ahead. */
static vn_vec3 extent_of(const vn_optics *optics)
{
    const vn_field_of_view *field = &optics->field;
    vn_vec3 right = vn_cross(field->boresight, optics->up);
    right = vn_length(right) > 0 ? vn_unit(right) : vn_perpendicular(field->boresight);
    vn_mat3 view = {{right, vn_cross(right, field->boresight), field->boresight}};
    vn_vec3 extent = {0};
    for (size_t i = 0; i < field->corner_count; i++) {
        vn_vec3 corner = vn_apply(view, field->corners[i]);
        corner = vn_abs(vn_scale(corner, 1 / vn_max(corner.z, 0.02)));
        if (field->corner_count == 1) /* a circle */
            extent = vn_splat(hypot(corner.x, corner.y));
        else if (field->corner_count == 2) /* an ellipse's semi-axes */
            extent = vn_vec(hypot(extent.x, corner.x), hypot(extent.y, corner.y), 0);
        else
            extent = vn_vec(vn_max(extent.x, corner.x), vn_max(extent.y, corner.y), 0);
    }
    return extent;
}

static void shape_viewport(vn_camera *camera, vn_vec3 extent)
{
    vn_camera_settings set = {.struct_size = sizeof set};
    vn_camera_get_settings(camera, &set, NULL);
    double scale = vn_min(set.width / extent.x, set.height / extent.y);
    if (isfinite(scale))
        vn_camera_set_viewport(camera, (uint32_t)vn_max(round(extent.x * scale), 1),
                               (uint32_t)vn_max(round(extent.y * scale), 1));
}

static vn_status look_through(vn_sky *sky, vn_error *err)
{
    vn_rider *rider = &sky->rider;
    vn_camera *camera = sky->scene->camera;
    vn_optics optics;
    VN_TRY(vn_find_optics(sky, rider->instrument, &optics, err));
    VN_TRY(require_present(sky, optics.craft, err));
    vn_vec3 forward = optics.field.boresight;
    double in_the_way = optics.has_position ? 0 : model_reach(sky, optics.craft, forward);
    if (in_the_way > 0)
        optics.position = vn_scale(forward, in_the_way + CLEARANCE);
    vn_pos eye = optics.craft->centre;
    VN_TRY(vn_pos_offset(&eye, optics.position.at, err));
    vn_pos target = eye;
    VN_TRY(vn_pos_offset(&target, vn_scale(forward, TARGET_AHEAD).at, err));
    vn_camera_look_at(camera, &eye, &target, optics.up.at);

    vn_vec3 extent = extent_of(&optics);
    if (rider->shapes_viewport)
        shape_viewport(camera, extent);
    rider->shapes_viewport = false;
    double half_height = vn_max(extent.y, extent.x / lens_of(camera, 0).aspect);
    vn_camera_set_perspective(camera,
                              rider->fov > 0 ? rider->fov : 2 * atan(half_height) / VN_DEGREE);
    return VN_OK;
}

vn_status vn_sky_carry_camera(vn_sky *sky, vn_error *err)
{
    if (*sky->rider.instrument)
        return look_through(sky, err);
    for (int tries = 0; *sky->rider.subject && vn_sky_needs_aim(sky, tries); tries++) {
        VN_TRY(vn_sky_update(sky->scene, &sky, err));
        VN_TRY(follow(sky, err));
    }
    return VN_OK;
}

/* ---- The public calls ---- */

static bool copy_name(const char *name, char out[VN_CRAFT_NAME_SIZE])
{
    size_t length = name ? strlen(name) : 0;
    if (length && length < VN_CRAFT_NAME_SIZE)
        memcpy(out, name, length + 1);
    return length < VN_CRAFT_NAME_SIZE;
}

static vn_status read_ride(const vn_ride *given, vn_rider *out, vn_error *err)
{
    vn_ride ride;
    VN_TRY(vn_sized_read(&ride, sizeof ride, given, err));
    *out = (vn_rider){.distance = ride.distance,
                      .fov = ride.fov,
                      .up = vn_load(ride.up),
                      .shapes_viewport = ride.shapes_viewport != 0};
    bool names_fit = copy_name(ride.instrument, out->instrument) &&
                     copy_name(ride.subject, out->subject) && copy_name(ride.behind, out->behind);
    if (!names_fit)
        return vn_fail(err, VN_BAD_ARGUMENT, "a ride's names can have at most 127 bytes");
    if (given && !*out->instrument == !*out->subject)
        return vn_fail(err, VN_BAD_ARGUMENT, "a ride needs either an instrument or a subject");
    if (!(ride.fov >= 0 && ride.fov < 180) || !(ride.distance >= 0) || !vn_finite(out->up))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "a ride needs a fov below 180, no negative distance and a finite up");
    return VN_OK;
}

vn_status vn_scene_ride(vn_scene *scene, const vn_ride *ride, vn_error *err)
{
    vn_sky *sky;
    vn_rider wanted;
    VN_TRY(vn_scene_sky(scene, &sky, err));
    VN_TRY(read_ride(ride, &wanted, err));
    vn_rider before = sky->rider;
    sky->rider = wanted;
    if (!ride && !*before.instrument)
        return VN_OK;
    sky->current = false;
    vn_camera_invalidate(scene->camera);
    vn_status status = ride ? vn_scene_set_time(scene, sky->time, err) : VN_OK;
    if (status) {
        sky->rider = before;
        sky->current = false;
    }
    return status;
}

bool vn_scene_get_ride(const vn_scene *scene, vn_ride *out)
{
    const vn_sky *sky = scene ? vn_sky_of(scene) : NULL;
    const vn_rider *rider = sky ? &sky->rider : NULL;
    if (!rider || (!*rider->instrument && !*rider->subject))
        return false;
    vn_ride ride = {.instrument = *rider->instrument ? rider->instrument : NULL,
                    .subject = *rider->subject ? rider->subject : NULL,
                    .behind = *rider->behind ? rider->behind : NULL,
                    .distance = rider->distance,
                    .fov = rider->fov};
    vn_store(ride.up, rider->up);
    return !out || vn_sized_write(out, &ride, sizeof ride, NULL) == VN_OK;
}
