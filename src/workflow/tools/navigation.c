/* Moving the camera. Each move is made about a point of the scene, and is a share of the distance
   to it, so the same gesture suits a bolt and a galaxy. The new eye is found as an offset from that
   point, which therefore keeps its pixel however large its coordinates are. */
#include "workflow/tools/tools.h"

#define FARTHEST 1e24       /* metres from the anchor of a zoom */
#define SLOWEST_FLIGHT 0.05 /* metres in a whole step, so that a flight can pass through a wall */
#define FOCUS_ZOOM 0.4
#define LEAST_POINT_PIXELS 5.0 /* so that a sparse cloud is still easy to take hold of */

static const vn_vec3 vertical = {{0, 0, 1}};

typedef struct {
    vn_pos eye;
    vn_vec3 forward, up;
    double target_distance;
} pose;

static pose pose_of(const vn_eye_frame *frame)
{
    return (pose){frame->eye, vn_load(frame->forward), vn_load(frame->up), frame->target_distance};
}

/* An orthographic view looks the same from any depth, so its eye backs off until all the models are
   before it. */
static void set_pose(vn_tools *tools, pose to, bool orthographic)
{
    vn_tools_dismount(tools);
    vn_pos target = vn_moved(to.eye, to.forward, to.target_distance);
    vn_scene_box box;
    if (orthographic && vn_tools_scene_box(tools, &box)) {
        double depth_of_middle = vn_dot(vn_between(&to.eye, &box.middle), to.forward);
        double room = depth_of_middle - vn_length(box.size);
        if (room < 0)
            to.eye = vn_moved(to.eye, to.forward, room);
    }
    vn_camera_look_at(vn_scene_camera(tools->scene), &to.eye, &target, to.up.at);
}

static vn_status require_finite(vn_vec3 numbers, vn_error *err)
{
    return vn_finite(numbers)
               ? VN_OK
               : vn_fail(err, VN_BAD_ARGUMENT, "a move of the camera needs finite numbers");
}

vn_status vn_tools_point_at(vn_tools *tools, double x, double y, vn_pos *out, bool *on_surface,
                            vn_error *err)
{
    VN_REQUIRE(out, err);
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    double point_size = vn_max(vn_tools_style(tools).point_size, LEAST_POINT_PIXELS);
    vn_hit hit = {.struct_size = sizeof hit};
    VN_TRY(vn_scene_pick(tools->scene, x, y, &VN_INIT(vn_pick_options, .point_size = point_size),
                         &hit, err));
    if (hit.object.id)
        *out = hit.drawn;
    else
        VN_TRY(vn_eye_frame_unproject(&frame, (double[]){x, y, frame.target_distance}, out, err));
    if (on_surface)
        *on_surface = hit.object.id != 0;
    return VN_OK;
}

vn_status vn_tools_orbit(vn_tools *tools, const vn_pos *pivot, double yaw, double pitch,
                         vn_error *err)
{
    VN_REQUIRE(pivot, err);
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    VN_TRY(require_finite(vn_vec(yaw, pitch, 0), err));

    double tilt = pitch * VN_DEGREE;
    bool is_upright = frame.up[2] > -1e-9;
    if (is_upright) {
        double elevation = atan2(frame.forward[2], frame.up[2]);
        tilt = vn_clamp(tilt, -VN_PI / 2 - elevation, VN_PI / 2 - elevation);
    }
    vn_mat3 turn =
        vn_product(vn_rotation(vertical, yaw * VN_DEGREE), vn_rotation(vn_load(frame.right), tilt));

    pose to = pose_of(&frame);
    to.eye = vn_moved(*pivot, vn_apply(turn, vn_between(pivot, &frame.eye)), 1);
    to.forward = vn_apply(turn, to.forward);
    to.up = vn_apply(turn, to.up);
    double depth = vn_depth_of(&frame, pivot);
    if (depth > 0) /* it is 0 when the eye turns on the spot */
        to.target_distance = depth;
    set_pose(tools, to, frame.orthographic);
    return VN_OK;
}

vn_status vn_tools_pan(vn_tools *tools, const vn_pos *held, double x, double y, vn_error *err)
{
    VN_REQUIRE(held, err);
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    VN_TRY(require_finite(vn_vec(x, y, 0), err));
    double depth = vn_depth_of(&frame, held);
    if (!(depth > 0)) /* no pixel shows what is behind the eye */
        return VN_OK;
    vn_pos under_pixel;
    VN_TRY(vn_eye_frame_unproject(&frame, (double[]){x, y, depth}, &under_pixel, err));
    pose to = pose_of(&frame);
    to.eye = vn_moved(frame.eye, vn_between(&under_pixel, held), 1);
    to.target_distance = depth;
    set_pose(tools, to, frame.orthographic);
    return VN_OK;
}

vn_status vn_tools_zoom(vn_tools *tools, const vn_pos *anchor, double factor, vn_error *err)
{
    VN_REQUIRE(anchor, err);
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    if (!(factor >= 0))
        return vn_fail(err, VN_BAD_ARGUMENT, "the factor of a zoom must not be negative");

    /* `reach` is the length that decides how large things look. */
    double depth = vn_depth_of(&frame, anchor);
    double reach = frame.orthographic ? frame.half_height : depth;
    if (!(reach > 0))
        return VN_OK;
    double closest = vn_min(reach, 2 * frame.near_distance);
    double new_reach = vn_clamp(reach * factor, closest, FARTHEST);
    factor = new_reach / reach;

    /* The eye's offset from the anchor is scaled, and an orthographic eye then keeps well back. */
    pose to = pose_of(&frame);
    vn_vec3 arm = vn_scale(vn_between(anchor, &frame.eye), factor);
    to.target_distance = depth * factor;
    if (frame.orthographic) {
        to.target_distance = vn_max(depth * factor, 4 * new_reach);
        arm = vn_along(arm, to.forward, depth * factor - to.target_distance);
        vn_camera_set_orthographic(vn_scene_camera(tools->scene), 2 * new_reach);
    }
    to.eye = vn_moved(*anchor, arm, 1);
    set_pose(tools, to, frame.orthographic);
    return VN_OK;
}

vn_status vn_tools_focus(vn_tools *tools, const vn_pos *point, vn_error *err)
{
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    VN_TRY(vn_tools_pan(tools, point, frame.width / 2.0, frame.height / 2.0, err));
    return vn_tools_zoom(tools, point, FOCUS_ZOOM, err);
}

/* ---- Flying ---- */

/* Ahead and behind, to both sides, above and below. Infinite if all six rays miss. */
static double nearest_by_rays(vn_tools *tools, const vn_eye_frame *frame)
{
    const vn_vec3 axes[] = {vn_load(frame->forward), vn_load(frame->right), vertical};
    vn_cast_options options = VN_INIT(vn_cast_options, .radius = frame->target_distance / 100);
    double nearest = INFINITY;
    for (int side = 0; side < 6; side++) {
        vn_ray ray = {frame->eye};
        vn_store(ray.direction, vn_scale(axes[side / 2], side % 2 ? -1 : 1));
        vn_hit hit = {.struct_size = sizeof hit};
        vn_scene_cast(tools->scene, &ray, &options, &hit, NULL);
        if (hit.object.id)
            nearest = vn_min(nearest, hit.distance);
    }
    return nearest;
}

/* To the ball around the models, or a share of its size from within. Infinite without models. */
static double nearest_by_box(const vn_tools *tools, const vn_pos *eye)
{
    vn_scene_box box;
    if (!vn_tools_scene_box(tools, &box))
        return INFINITY;
    double diameter = vn_length(box.size);
    return vn_max(vn_length(vn_between(eye, &box.middle)) - diameter / 2, diameter / 20);
}

/* Rays rarely meet a distant body. Close to one, its terrain matters more than its radius. */
static double nearest_body(vn_tools *tools, const vn_pos *eye)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < vn_scene_model_count(tools->scene); i++) {
        vn_model model = vn_scene_model(tools->scene, i);
        for (size_t index = 0;; index++) {
            vn_object object = vn_model_object(tools->scene, model, index);
            vn_body_info body = {.struct_size = sizeof body};
            if (vn_body_get_info(tools->scene, object, &body, NULL))
                break;
            double height = vn_length(vn_between(eye, &body.pose.position)) - body.radii[0];
            if (height > body.radii[0] / 100)
                nearest = vn_min(nearest, height);
        }
    }
    return nearest;
}

static double nearest_surface(vn_tools *tools, const vn_eye_frame *frame)
{
    double nearest = nearest_by_rays(tools, frame);
    if (isinf(nearest))
        nearest = nearest_by_box(tools, &frame->eye);
    nearest = vn_min(nearest, nearest_body(tools, &frame->eye));
    return isinf(nearest) ? frame->target_distance : vn_max(nearest, SLOWEST_FLIGHT);
}

vn_status vn_tools_fly(vn_tools *tools, const double steps[3], vn_error *err)
{
    VN_REQUIRE(steps, err);
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    VN_TRY(require_finite(vn_load(steps), err));
    pose to = pose_of(&frame);
    double stride;
    if (frame.orthographic) { /* where going forward shows only as a zoom */
        stride = 2 * frame.half_height;
        vn_camera_set_orthographic(vn_scene_camera(tools->scene), stride * exp(-steps[2]));
    } else {
        stride = nearest_surface(tools, &frame);
        to.target_distance = stride;
    }
    vn_mat3 view_axes = {{vn_load(frame.right), to.up, to.forward}};
    to.eye = vn_moved(frame.eye, vn_unrotate(view_axes, vn_load(steps)), stride);
    set_pose(tools, to, frame.orthographic);
    return VN_OK;
}

/* ---- Fitting, and the projection ---- */

vn_status vn_tools_fit(vn_tools *tools, vn_action view, vn_error *err)
{
    static const double directions[][3] = {[VN_ACTION_VIEW_TOP] = {0, 0, -1},
                                           [VN_ACTION_VIEW_SOUTH] = {0, 1, 0},
                                           [VN_ACTION_VIEW_EAST] = {-1, 0, 0},
                                           [VN_ACTION_VIEW_NORTH] = {0, -1, 0},
                                           [VN_ACTION_VIEW_WEST] = {1, 0, 0}};
    vn_tools_dismount(tools);
    vn_fit_options fit = {.struct_size = sizeof fit};
    memcpy(fit.direction, directions[view], sizeof fit.direction);
    if (view == VN_ACTION_FIT) {
        vn_eye_frame frame = {0}; /* a camera without a usable pose gets the three-quarter view */
        vn_tools_frame(tools, &frame, NULL);
        memcpy(fit.direction, frame.forward, sizeof fit.direction);
        memcpy(fit.up, frame.up, sizeof fit.up);
        if (tools->selection.count == 1)
            fit.object = tools->selection.items[0];
    }
    return vn_scene_fit(tools->scene, &fit, err);
}

/* A site's frame has its model's name. NULL without a name. */
static const char *frame_name(vn_scene *scene, vn_model model, vn_object object)
{
    vn_object_info about_object = {.struct_size = sizeof about_object, .model = model};
    vn_model_info about_model = {.struct_size = sizeof about_model};
    if (object.id)
        vn_object_get_info(scene, object, &about_object, NULL);
    vn_model_get_info(scene, about_object.model, &about_model, NULL);
    return about_model.name;
}

vn_status vn_tools_go_to(vn_tools *tools, vn_model model, vn_object object, vn_error *err)
{
    VN_REQUIRE(tools, err);
    if (vn_body_get_info(tools->scene, object, &VN_INIT(vn_body_info, 0), NULL) == VN_OK)
        return vn_tools_go_to_body(tools, object, err);
    vn_tools_dismount(tools);
    const char *frame = frame_name(tools->scene, model, object);
    /* A model that is no site has no frame, and then the camera stays in the one that it has. */
    if (frame && *frame && vn_scene_has_bodies(tools->scene))
        vn_scene_set_frame(tools->scene, frame, NULL);
    return vn_scene_fit(tools->scene, &VN_INIT(vn_fit_options, .model = model, .object = object),
                        err);
}

vn_status vn_tools_toggle_projection(vn_tools *tools, vn_error *err)
{
    vn_tools_dismount(tools);
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    vn_camera *camera = vn_scene_camera(tools->scene);
    pose to = pose_of(&frame);
    if (frame.orthographic) {
        /* The eye goes to where the lens spans the same height at the target. */
        to.target_distance = frame.half_height / tan(tools->fov / 2 * VN_DEGREE);
        to.eye = vn_moved(frame.eye, to.forward, frame.target_distance - to.target_distance);
        vn_camera_set_perspective(camera, tools->fov);
    } else {
        vn_camera_settings settings = {.struct_size = sizeof settings};
        VN_TRY(vn_camera_get_settings(camera, &settings, err));
        if (!(frame.scrubbed & VN_SCRUBBED_LENS))
            tools->fov = settings.fov;
        vn_camera_set_orthographic(camera, 2 * frame.half_height * frame.target_distance);
    }
    set_pose(tools, to, !frame.orthographic);
    return VN_OK;
}
