/* Where every body and mounted model is at the scene's time. First each body gets its pose in its
   parent's frame. Then everything is resolved into the world's frame through the lowest common
   ancestor, so what shares a frame with the camera shares no rounding with anything else. */
#include "sky/catalogue/catalogue.h"
#include "sky/missions/craft.h"
#include "sky/missions/figures.h"
#include "sky/missions/light_time.h"

static vn_status follow_trajectory(const vn_placed *placed, vn_time time, vn_vec3 *offset,
                                   vn_error *err)
{
    const vn_body *given = &placed->body->given;
    vn_time first = given->states[0].time, last = given->states[given->state_count - 1].time;
    if (vn_time_delta(time, first) < 0 || vn_time_delta(time, last) > 0) {
        char texts[3][VN_TIME_TEXT_SIZE];
        return vn_fail(
            err, VN_OUT_OF_RANGE,
            "the time %s is outside the trajectory of '%.200s', which runs from %s to %s",
            vn_time_format(time, true, texts[0]), vn_placed_object(placed)->name,
            vn_time_format(first, true, texts[1]), vn_time_format(last, true, texts[2]));
    }
    *offset = vn_states_position(given->states, given->state_count, vn_time_delta(time, first));
    return VN_OK;
}

/* By a mission's file, where one speaks of the body. */
static vn_status follow_source(vn_placed *placed, const vn_moment *moment, vn_vec3 *offset,
                               vn_error *err)
{
    const vn_body_data *body = placed->body;
    const char *name = vn_placed_object(placed)->name;
    bool must_be_there = body->motion && !body->motion->may_be_absent;
    vn_course course;
    vn_mat3 axes;
    vn_status status = vn_sourced_course(body, name, moment, &course, must_be_there ? err : NULL);
    placed->is_absent = status && body->motion;
    if (!status)
        *offset = course.position;
    if (vn_sourced_axes(body, name, moment, &axes))
        vn_store_matrix(placed->turn.rotation, axes);
    return must_be_there ? status : VN_OK;
}

/* Sets `travel` and `turn`. */
static vn_status move_body(vn_placed *placed, const vn_moment *moment, vn_error *err)
{
    vn_time time = moment->time;
    const vn_body *given = &placed->body->given;
    vn_vec3 offset = {0};
    placed->delay = 0;
    placed->is_absent = false;
    if (given->orbit) {
        placed->conic = vn_body_conic(placed->body, time);
        offset = vn_conic_position(&placed->conic);
    } else if (given->states) {
        VN_TRY(follow_trajectory(placed, time, &offset, err));
    }
    vn_store_matrix(placed->travel.rotation, vn_identity());
    vn_store_matrix(placed->turn.rotation, vn_body_axes(placed->body, time));
    if (placed->body->motion || moment->ephemeris)
        VN_TRY(follow_source(placed, moment, &offset, err));
    vn_pos *position = &placed->travel.position;
    *position = given->position;
    if (placed->parent == VN_NONE) /* the head of a family moves with its model */
        VN_TRY(vn_pos_add(position, &placed->model->position, position, err));
    return vn_pos_offset(position, offset.at, err);
}

static vn_status pose_in_world(const vn_sky *sky, vn_frame frame, vn_pose *out, vn_error *err)
{
    return vn_frames_resolve(sky->frames, frame, sky->world, sky->time, out, err);
}

static vn_status resolve_body(const vn_sky *sky, vn_placed *placed, vn_error *err)
{
    vn_pose pose;
    VN_TRY(pose_in_world(sky, placed->turning, &pose, err));
    placed->centre = pose.position;
    placed->axes = vn_load_matrix(pose.rotation);
    if (!vn_is_identity(vn_load_matrix(placed->turn.rotation))) /* else its frames are the same */
        VN_TRY(pose_in_world(sky, placed->moving, &pose, err));
    placed->inertial_axes = vn_load_matrix(pose.rotation);

    /* The anchor is where the body would be without its orbit or trajectory. */
    vn_vec3 back = vn_delta(&placed->body->given.position, &placed->travel.position);
    if (placed->parent == VN_NONE)
        back = vn_add(back, vn_pos_metres(&placed->model->position));
    placed->anchor = placed->centre;
    return vn_pos_offset(&placed->anchor, vn_apply(placed->inertial_axes, back).at, err);
}

/* A mounted model's placement in the world is its frame's pose, and then its own placement. */
static vn_status resolve_model(const vn_sky *sky, size_t index, vn_error *err)
{
    vn_model_data *model = sky->scene->models.items[index];
    const vn_pose *own = &model->mount.placement;
    vn_pose frame;
    VN_TRY(pose_in_world(sky, sky->model_frames.items[index], &frame, err));
    vn_mat3 frame_axes = vn_load_matrix(frame.rotation);
    vn_turn_shape(sky, model, &frame_axes);
    vn_mat3 rotation = vn_product(frame_axes, vn_load_matrix(own->rotation));
    vn_pos position;
    VN_TRY(vn_pos_rotate(frame_axes, &own->position, &position, err));
    VN_TRY(vn_pos_add(&position, &frame.position, &position, err));
    if (!vn_within(vn_pos_metres(&position), VN_PLACEMENT_LIMIT))
        return vn_fail(err, VN_OUT_OF_RANGE, "a mounted model is past the limit of 3.9e28 m");

    bool has_moved = memcmp(&position, &model->position, sizeof position) != 0;
    for (int row = 0; row < 3; row++)
        has_moved |= !vn_equal(rotation.row[row], model->rotation.row[row]);
    if (has_moved)
        model->placement_revision++;
    model->position = position;
    model->rotation = rotation;
    return VN_OK;
}

/* A hash of all that the tree of frames depends on. It is never 0 in practice. */
static uint64_t signature_of(const vn_scene *scene)
{
    uint64_t signature = 1;
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        VN_PREFETCH_MODEL(scene->models.items, scene->models.count, i, id, object_revision);
        VN_PREFETCH_MODEL(scene->models.items, scene->models.count, i, mount, mount.placement);
        signature = vn_mix(signature + model->id);
        if (model->has_bodies) {
            signature = vn_mix(signature + model->geometry_revision);
            signature = vn_mix(signature + model->placement_revision);
        }
        signature = vn_mix(signature + model->mount.revision);
    }
    return signature;
}

/* Only once, since time may run on. */
static vn_status tell_of_absence(vn_sky *sky, vn_error *err)
{
    if (sky->has_told_of_absence)
        return VN_OK;
    const vn_object_data *absent = NULL;
    for (size_t i = 0; i < sky->bodies.count && !absent; i++) {
        const vn_placed *placed = &sky->bodies.items[i];
        if (placed->is_absent && !placed->is_double && !vn_placed_object(placed)->hidden)
            absent = vn_placed_object(placed);
    }
    absent = absent ? absent : vn_absent_satellite(sky);
    if (!absent)
        return VN_OK;
    char text[VN_TIME_TEXT_SIZE];
    VN_TRY(vn_scene_warn(sky->scene, err, "bodies_absent",
                         "at %s, '%.100s' and any other body that has decayed or is not covered by "
                         "its file is left out",
                         vn_time_format(sky->time, true, text), absent->name));
    sky->has_told_of_absence = true;
    return VN_OK;
}

static vn_status place_everything(vn_sky *sky, vn_error *err)
{
    sky->world = sky->frame ? vn_sky_frame_named(sky, sky->frame) : (vn_frame){0};
    vn_moment moment = vn_moment_at(sky->scene, sky->time);
    for (size_t i = 0; i < sky->bodies.count; i++)
        VN_TRY(move_body(&sky->bodies.items[i], &moment, err));
    vn_sky_point_craft(sky);
    for (size_t i = 0; i < sky->bodies.count; i++)
        VN_TRY(resolve_body(sky, &sky->bodies.items[i], err));
    if (vn_sky_has_light_time(sky)) {
        VN_TRY(vn_sky_delay_bodies(sky, err));
        for (size_t i = 0; i < sky->bodies.count; i++)
            VN_TRY(resolve_body(sky, &sky->bodies.items[i], err));
    }
    for (size_t i = 0; i < sky->scene->models.count; i++)
        if (sky->scene->models.items[i]->mount.frame)
            VN_TRY(resolve_model(sky, i, err));
    vn_sky_choose_lights(sky);
    VN_TRY(vn_move_catalogue(sky, &moment, err));
    return tell_of_absence(sky, err);
}

vn_status vn_sky_update(vn_scene *scene, vn_sky **out, vn_error *err)
{
    VN_TRY(vn_scene_sky(scene, out, err));
    vn_sky *sky = *out;
    uint64_t signature = signature_of(scene) + vn_singled_out_signature(sky);
    if (sky->current && sky->signature == signature && !vn_sky_eye_has_moved(sky))
        return VN_OK;
    sky->current = false;
    sky->view_complete = false;
    vn_sky_forget_view(sky);
    if (sky->signature != signature) {
        sky->signature = 0; /* so that a failure is tried again */
        VN_TRY(vn_sky_build_tree(sky, err));
        sky->signature = signature;
    }
    VN_TRY(place_everything(sky, err));
    sky->current = true;
    return VN_OK;
}
