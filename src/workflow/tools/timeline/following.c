/* Following a body. The camera is never moved as time runs: the body's frame becomes the scene's,
   so all that the user does with the camera is done about the body, with every digit. A craft has
   no place outside its coverage, so while one is followed time is kept inside it. */
#include "base/text.h"
#include "workflow/tools/tools.h"

#include <vernier/io.h>

#include <stdio.h>

#define FIXED_SUFFIX ":fixed"
#define LARGEST_CRAFT 1e4 /* metres of radius: a model on a larger body stands on it */

enum { FRAME_SIZE = 512 };

vn_object vn_followed_body(const vn_tools *tools, vn_following *how)
{
    const vn_scene *scene = tools->scene;
    const char *frame = vn_scene_frame(scene);
    size_t length = strlen(frame), suffix = strlen(FIXED_SUFFIX);
    bool is_fixed = length > suffix && vn_same_word(frame + length - suffix, FIXED_SUFFIX);
    char name[FRAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(is_fixed ? length - suffix : length), frame);
    vn_object body = length ? vn_scene_find_body(scene, name) : (vn_object){0};
    *how = body.id && !is_fixed ? VN_FOLLOW_PLACE : VN_FOLLOW_ATTITUDE;
    for (size_t i = 0; length && !body.id && i < vn_scene_model_count(scene); i++) {
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(scene, vn_scene_model(scene, i), &info, NULL);
        if (info.name && strcmp(info.name, frame) == 0)
            body = vn_scene_parent_body(scene, vn_scene_model(scene, i), (vn_object){0});
    }
    *how = body.id ? *how : VN_FOLLOW_NOTHING;
    return body;
}

/* ---- Time ---- */

static vn_status try_time(vn_tools *tools, vn_object craft, vn_time time, vn_error *err)
{
    if (vn_is_craft(tools->scene, craft))
        VN_TRY(vn_tools_locate(tools, craft, time, &(vn_location){0}, err));
    return vn_scene_set_time(tools->scene, time, err);
}

/* The start of the next period in that direction, or else the nearest end of any; NaN if none. */
static double choose_edge(const vn_periods *periods, double time, double direction, bool *is_ahead)
{
    double nearest = NAN, ahead = NAN;
    for (size_t i = 0; i < 2 * periods->count; i++) {
        double edge = i % 2 ? periods->items[i / 2].to : periods->items[i / 2].from;
        if (!(fabs(nearest - time) <= fabs(edge - time)))
            nearest = edge;
        if ((edge - time) * direction > 0 && !(fabs(ahead - time) <= fabs(edge - time)))
            ahead = edge;
    }
    *is_ahead = !isnan(ahead);
    return *is_ahead ? ahead : nearest;
}

static vn_status reach_time(vn_tools *tools, vn_object craft, vn_time time, double direction,
                            vn_error *err)
{
    vn_timeline_data *line = &tools->timeline;
    vn_error cause;
    line->held_at = NAN;
    vn_status status = try_time(tools, craft, time, &cause);
    if (status && err)
        *err = cause;
    if (status != VN_OUT_OF_RANGE)
        return status;

    vn_periods periods = {0};
    vn_object limiting = vn_is_craft(tools->scene, craft) ? craft : vn_find_craft(tools->scene, 0);
    status = vn_list_periods(tools, limiting, VN_COVERS_POSITION, &periods, err);
    bool is_ahead;
    double edge = choose_edge(&periods, vn_seconds_of(time), direction, &is_ahead);
    vn_free(&tools->mem, periods.items);
    VN_TRY(status);
    bool has_moved = !isnan(edge) && try_time(tools, craft, vn_time_at(edge), NULL) == VN_OK;
    if (has_moved && is_ahead)
        return VN_OK;
    line->notice = cause;
    line->held_at = vn_seconds_of(vn_scene_time(tools->scene));
    return VN_OUT_OF_RANGE;
}

vn_status vn_reach_time(vn_tools *tools, vn_time time, double direction, vn_error *err)
{
    return reach_time(tools, vn_followed_body(tools, &(vn_following){0}), time, direction, err);
}

vn_status vn_tools_set_time(vn_tools *tools, vn_time time, vn_error *err)
{
    VN_REQUIRE(tools, err);
    return vn_reach_time(tools, time, 0, err);
}

/* ---- The camera ---- */

bool vn_tools_dismount(vn_tools *tools)
{
    vn_ride ride = {.struct_size = sizeof ride};
    if (!vn_scene_get_ride(tools->scene, &ride))
        return false;
    bool had_own_lens = ride.instrument != NULL;
    vn_scene_ride(tools->scene, NULL, NULL);
    if (had_own_lens)
        vn_camera_set_perspective(vn_scene_camera(tools->scene), tools->fov);
    return had_own_lens;
}

static vn_status set_frame(vn_tools *tools, vn_object body, vn_following how, vn_error *err)
{
    char frame[FRAME_SIZE];
    snprintf(frame, sizeof frame, "%s%s", vn_tools_name_of(tools, body),
             how == VN_FOLLOW_ATTITUDE ? FIXED_SUFFIX : "");
    return vn_scene_set_frame(tools->scene, frame, err);
}

/* The picture stays as it is, since the camera keeps its pose in the axes of `witness`. */
static vn_status change_frame(vn_tools *tools, vn_object witness, vn_object body, vn_following how,
                              vn_error *err)
{
    vn_body_info before = {.struct_size = sizeof before}, after = before;
    vn_eye_frame view;
    VN_TRY(vn_tools_frame(tools, &view, err));
    VN_TRY(vn_body_get_info(tools->scene, witness, &before, err));
    VN_TRY(set_frame(tools, body, how, err));
    VN_TRY(vn_body_get_info(tools->scene, witness, &after, err));
    vn_mat3 turn = vn_product(vn_load_matrix(after.pose.rotation),
                              vn_transpose(vn_load_matrix(before.pose.rotation)));
    vn_vec3 arm = vn_apply(turn, vn_between(&before.pose.position, &view.eye));
    vn_pos eye = vn_moved(after.pose.position, arm, 1);
    vn_pos target = vn_moved(eye, vn_apply(turn, vn_load(view.forward)), view.target_distance);
    vn_camera_look_at(vn_scene_camera(tools->scene), &eye, &target,
                      vn_apply(turn, vn_load(view.up)).at);
    return VN_OK;
}

vn_status vn_tools_hold_target(vn_tools *tools, vn_error *err)
{
    vn_scene *scene = tools->scene;
    vn_eye_frame view;
    if (*vn_scene_frame(scene) || vn_scene_get_ride(scene, NULL) ||
        vn_tools_frame(tools, &view, NULL) != VN_OK)
        return VN_OK;
    vn_pos target = vn_moved(view.eye, vn_load(view.forward), view.target_distance);
    vn_object aimed_at = {0};
    double least_radii = 1.5; /* from a body's centre to the target */
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        for (size_t index = 0;; index++) {
            vn_object body = vn_model_object(scene, vn_scene_model(scene, i), index);
            vn_body_info about = {.struct_size = sizeof about};
            if (vn_body_get_info(scene, body, &about, NULL) || about.flags & VN_BODY_CATALOGUED)
                break;
            double radii = vn_length(vn_between(&target, &about.pose.position)) / about.radii[0];
            if (radii < least_radii && vn_scene_parent_body(scene, (vn_model){0}, body).id) {
                least_radii = radii;
                aimed_at = body;
            }
        }
    }
    return aimed_at.id ? change_frame(tools, aimed_at, aimed_at, VN_FOLLOW_PLACE, err) : VN_OK;
}

/* The body's own model, or else the body. */
static vn_fit_options what_to_fit(vn_scene *scene, vn_object body, const vn_body_info *about)
{
    for (size_t i = 0; about->radii[0] < LARGEST_CRAFT && i < vn_scene_model_count(scene); i++) {
        vn_model model = vn_scene_model(scene, i);
        if (vn_scene_parent_body(scene, model, (vn_object){0}).id == body.id)
            return VN_INIT(vn_fit_options, .model = model);
    }
    return VN_INIT(vn_fit_options, .object = body);
}

/* Toward the parent, with that a little above the middle, so that a craft shows before its world.
 */
static void look_past(vn_tools *tools, vn_object craft, double direction[3])
{
    vn_object parent = vn_scene_parent_body(tools->scene, (vn_model){0}, craft);
    vn_body_info about = {.struct_size = sizeof about};
    if (vn_body_get_info(tools->scene, parent, &about, NULL) != VN_OK || about.flags & VN_BODY_STAR)
        return;
    vn_vec3 toward = vn_between(&(vn_pos){0}, &about.pose.position);
    double limb = asin(vn_min(about.radii[0] / vn_length(toward), 1));
    vn_mat3 turn = vn_rotation(vn_vec(0, 0, 1), vn_max(limb, 15 * VN_DEGREE));
    vn_store(direction, vn_apply(turn, vn_unit(toward)));
}

static vn_status go_to_body(vn_tools *tools, vn_object body, vn_following how, vn_error *err)
{
    vn_body_info about = {.struct_size = sizeof about};
    VN_TRY(vn_body_get_info(tools->scene, body, &about, err));
    vn_tools_dismount(tools);
    bool is_craft = vn_is_craft(tools->scene, body);
    if (is_craft) {
        reach_time(tools, body, vn_scene_time(tools->scene), 0, NULL);
        tools->timeline.held_at = NAN;
        VN_TRY(vn_tools_locate(tools, body, vn_scene_time(tools->scene), &(vn_location){0}, err));
    }
    VN_TRY(set_frame(tools, body, how, err));
    vn_fit_options fit = what_to_fit(tools->scene, body, &about);
    if (is_craft && about.radii[0] < LARGEST_CRAFT)
        look_past(tools, body, fit.direction);
    VN_TRY(vn_scene_fit(tools->scene, &fit, err));
    bool is_bare_ball = is_craft && fit.object.id && about.radii[0] <= 1;
    double retreat = is_bare_ball ? 30 : fit.model.id ? 1.5 : 1; /* so that a model can turn */
    return vn_tools_zoom(tools, &(vn_pos){0}, retreat, err);
}

vn_status vn_tools_follow(vn_tools *tools, vn_object body, vn_following how, vn_error *err)
{
    VN_REQUIRE(tools && (unsigned)how <= VN_FOLLOW_ATTITUDE, err);
    vn_object followed = vn_followed_body(tools, &(vn_following){0});
    bool was_inside = vn_tools_dismount(tools); /* which is no place to stay */
    bool keeps_view = body.id && body.id == followed.id && !was_inside;
    if (how != VN_FOLLOW_NOTHING)
        return keeps_view ? change_frame(tools, body, body, how, err)
                          : go_to_body(tools, body, how, err);
    if (!followed.id)
        return VN_OK;
    vn_object parent = vn_scene_parent_body(tools->scene, (vn_model){0}, followed);
    return change_frame(tools, followed, parent, VN_FOLLOW_PLACE, err);
}

vn_status vn_tools_look_through(vn_tools *tools, vn_object craft, size_t instrument, vn_error *err)
{
    VN_REQUIRE(tools, err);
    const char *name = vn_body_instrument(tools->scene, craft, instrument);
    if (!name)
        return vn_fail(err, VN_BAD_ARGUMENT, "the body has no instrument %zu", instrument);
    VN_TRY(go_to_body(tools, craft, VN_FOLLOW_ATTITUDE, err));
    return vn_scene_ride(tools->scene, &VN_INIT(vn_ride, .instrument = name), err);
}

vn_status vn_tools_go_to_body(vn_tools *tools, vn_object body, vn_error *err)
{
    return go_to_body(tools, body, VN_FOLLOW_PLACE, err);
}

/* ---- New files ---- */

static vn_status take_up_mission(vn_tools *tools, const vn_time *usual_time, vn_error *err)
{
    vn_scene *scene = tools->scene;
    vn_time now = vn_scene_time(scene);
    if (!vn_scene_find_body(scene, "Sun").id && !vn_scene_find_body(scene, "Earth").id)
        VN_TRY(vn_scene_load(scene, VN_SOLAR_SYSTEM, NULL, NULL, err));
    bool has_moved = usual_time && vn_scene_set_time(scene, *usual_time, NULL) == VN_OK;
    return has_moved ? VN_OK : vn_scene_set_time(scene, now, err);
}

vn_status vn_tools_merge(vn_tools *tools, vn_scene *other, bool *has_new_view, vn_error *err)
{
    VN_REQUIRE(tools, err);
    vn_scene *scene = tools->scene;
    vn_time usual = {INT32_MIN};
    bool is_mission = vn_scene_has_missions(other, &usual), had_craft = vn_find_craft(scene, 0).id;
    size_t earlier = vn_scene_model_count(scene);
    VN_TRY(vn_scene_merge(scene, other, err));
    vn_status status = is_mission
                           ? take_up_mission(tools, usual.seconds == INT32_MIN ? NULL : &usual, err)
                           : VN_OK;
    for (size_t i = vn_scene_model_count(scene); status && i-- > earlier;)
        vn_model_remove(scene, vn_scene_model(scene, i), NULL);
    VN_TRY(status);
    VN_TRY(vn_scene_georeference(scene, err));

    vn_object craft = had_craft ? (vn_object){0} : vn_find_craft(scene, earlier);
    vn_object parent = vn_scene_parent_body(scene, (vn_model){0}, craft);
    if (has_new_view)
        *has_new_view = parent.id != 0;
    return parent.id ? vn_tools_go_to_body(tools, parent, err) : VN_OK;
}
