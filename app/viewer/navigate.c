/* Moving the camera. Every step is a share of the distance to a surface, so it suits any scale. */
#include "vector.h"
#include "viewer.h"

#define FARTHEST 1e24 /* metres from the point that is zoomed from */

static const vector vertical = {{0, 0, 1}};

bool scene_box(const viewer *v, vn_pos *low, double size[3])
{
    vector least = {{0}}, most = {{0}};
    bool any = false;
    for (size_t i = 0; i < vn_scene_model_count(v->scene); i++) {
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(v->scene, vn_scene_model(v->scene, i), &info, NULL);
        if (info.overlay || !info.visible || length(between(&info.low, &info.high)) == 0)
            continue;
        *low = any ? *low : info.low;
        any = true;
        for (int axis = 0; axis < 3; axis++) {
            least.at[axis] = fmin(least.at[axis], between(low, &info.low).at[axis]);
            most.at[axis] = fmax(most.at[axis], between(low, &info.high).at[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        size[axis] = most.at[axis] - least.at[axis];
    if (any)
        *low = moved(*low, least, 1);
    return any;
}

/* An orthographic eye backs off until the models are before it. */
static void pose(viewer *v, vn_pos eye, vector forward, vector up, double distance)
{
    vn_pos target = moved(eye, forward, distance), low;
    vector size;
    if (frame_of(v).orthographic && scene_box(v, &low, size.at)) {
        vn_pos middle = moved(low, size, 0.5);
        eye = moved(eye, forward, fmin(dot(between(&eye, &middle), forward) - length(size), 0));
    }
    vn_camera_look_at(vn_scene_camera(v->scene), &eye, &target, up.at);
}

bool point_under(viewer *v, SDL_FPoint pixel, vn_pos *point)
{
    vn_eye_frame frame = frame_of(v);
    vn_hit hit = {.struct_size = sizeof hit};
    vn_scene_pick(v->scene, pixel.x, pixel.y,
                  &VN_INIT(vn_pick_options, .point_size = fmax(v->style.point_size, 5)), &hit,
                  NULL);
    *point = hit.object.id ? hit.drawn : frame.eye;
    if (!hit.object.id)
        vn_eye_frame_unproject(&frame, (double[]){pixel.x, pixel.y, frame.target_distance}, point,
                               NULL);
    return hit.object.id != 0;
}

void orbit(viewer *v, const vn_pos *pivot, double yaw, double pitch)
{
    vn_eye_frame frame = frame_of(v);
    vector right = vector_of(frame.right), forward = vector_of(frame.forward),
           up = vector_of(frame.up);
    double elevation = atan2(frame.forward[2], frame.up[2]);
    if (frame.up[2] > -1e-9) /* it stops at the poles, unless it is upside down already */
        pitch = fmin(fmax(pitch, -M_PI / 2 - elevation), M_PI / 2 - elevation);
    vector arm = between(pivot, &frame.eye);
    double depth = -dot(arm, forward);
    pose(v, moved(*pivot, turned(turned(arm, right, pitch), vertical, yaw), 1),
         turned(turned(forward, right, pitch), vertical, yaw),
         turned(turned(up, right, pitch), vertical, yaw),
         depth > 0 ? depth : frame.target_distance);
}

void pan(viewer *v, const vn_pos *held, SDL_FPoint to)
{
    vn_eye_frame frame = frame_of(v);
    double depth = dot(between(&frame.eye, held), vector_of(frame.forward));
    vn_pos under;
    if (!vn_eye_frame_unproject(&frame, (double[]){to.x, to.y, depth}, &under, NULL))
        pose(v, moved(frame.eye, between(&under, held), 1), vector_of(frame.forward),
             vector_of(frame.up), depth);
}

void zoom(viewer *v, const vn_pos *anchor, double factor)
{
    vn_eye_frame frame = frame_of(v);
    vector forward = vector_of(frame.forward), arm = between(anchor, &frame.eye);
    double depth = -dot(arm, forward), reach = frame.orthographic ? frame.half_height : depth;
    if (!(reach > 0))
        return;
    factor = fmin(fmax(reach * factor, fmin(reach, 2 * frame.near_distance)), FARTHEST) / reach;
    if (frame.orthographic)
        vn_camera_set_orthographic(vn_scene_camera(v->scene), 2 * reach * factor);
    double new_depth =
        frame.orthographic ? fmax(depth * factor, 4 * reach * factor) : depth * factor;
    pose(v, moved(*anchor, along(arm, forward, depth - new_depth / factor), factor), forward,
         vector_of(frame.up), new_depth);
}

/* By rays toward all sides, and by the bodies' own radii. */
static double nearest_surface(viewer *v, const vn_eye_frame *frame)
{
    const double *sides[] = {frame->forward, frame->right, vertical.at};
    double nearest = INFINITY;
    for (int i = 0; i < 6; i++) {
        vn_ray ray = {frame->eye};
        vn_hit hit = {.struct_size = sizeof hit};
        for (int axis = 0; axis < 3; axis++)
            ray.direction[axis] = sides[i / 2][axis] * (i % 2 ? -1 : 1);
        vn_scene_cast(v->scene, &ray,
                      &VN_INIT(vn_cast_options, .radius = frame->target_distance / 100), &hit,
                      NULL);
        nearest = hit.object.id ? fmin(nearest, hit.distance) : nearest;
    }
    vn_pos low;
    vector size;
    if (isinf(nearest) && scene_box(v, &low, size.at)) {
        vn_pos middle = moved(low, size, 0.5);
        nearest = fmax(length(between(&frame->eye, &middle)) - length(size) / 2, length(size) / 20);
    }
    for (size_t i = 0; v->has_bodies && i < vn_scene_model_count(v->scene); i++) {
        vn_body_info body = {.struct_size = sizeof body};
        for (size_t k = 0; !vn_body_get_info(
                 v->scene, vn_model_object(v->scene, vn_scene_model(v->scene, i), k), &body, NULL);
             k++) {
            double height = length(between(&frame->eye, &body.pose.position)) - body.radii[0];
            nearest = height > body.radii[0] / 100 ? fmin(nearest, height) : nearest;
        }
    }
    return isinf(nearest) ? frame->target_distance : fmax(nearest, 0.05);
}

void fly(viewer *v, const double steps[3])
{
    vn_eye_frame frame = frame_of(v);
    double reach = frame.orthographic ? 2 * frame.half_height : nearest_surface(v, &frame);
    vector forward = vector_of(frame.forward), up = vector_of(frame.up);
    vector step = along(along(along((vector){{0}}, vector_of(frame.right), steps[0]), up, steps[1]),
                        forward, steps[2]);
    if (frame.orthographic)
        vn_camera_set_orthographic(vn_scene_camera(v->scene), reach * exp(-steps[2]));
    pose(v, moved(frame.eye, step, reach), forward, up,
         frame.orthographic ? frame.target_distance : reach);
}

void focus(viewer *v, const vn_pos *point)
{
    vn_eye_frame frame = frame_of(v);
    pan(v, point, (SDL_FPoint){(float)frame.width / 2, (float)frame.height / 2});
    zoom(v, point, 0.4);
}

void fit(viewer *v, int side)
{
    static const double directions[][3] = {[VIEW_TOP] = {0, 0, -1},
                                           [VIEW_SOUTH] = {0, 1, 0},
                                           [VIEW_EAST] = {-1, 0, 0},
                                           [VIEW_NORTH] = {0, -1, 0},
                                           [VIEW_WEST] = {1, 0, 0}};
    vn_eye_frame frame = frame_of(v);
    vn_fit_options how = {.struct_size = sizeof how};
    SDL_memcpy(how.direction, side == VIEW_KEEP ? frame.forward : directions[side],
               sizeof how.direction);
    if (side == VIEW_KEEP) {
        SDL_memcpy(how.up, frame.up, sizeof how.up);
        how.object = v->selection_count == 1 ? v->selection[0] : how.object;
    }
    succeeded(v, vn_scene_fit(v->scene, &how, &v->err));
}

void go_to(viewer *v, vn_model model, vn_object object)
{
    vn_object_info owner = {.struct_size = sizeof owner, .model = model};
    if (object.id)
        vn_object_get_info(v->scene, object, &owner, NULL);
    bool is_body = !vn_body_get_info(v->scene, object, &VN_INIT(vn_body_info, 0), NULL);
    if (v->has_bodies) /* a model that is no site has no frame, and then nothing changes */
        vn_scene_set_frame(v->scene, is_body ? object_name(v, object) : model_name(v, owner.model),
                           NULL);
    succeeded(v, vn_scene_fit(v->scene, &VN_INIT(vn_fit_options, .model = model, .object = object),
                              &v->err));
}

/* What is at the target keeps its size. */
void toggle_projection(viewer *v)
{
    vn_eye_frame frame = frame_of(v);
    vn_camera *camera = vn_scene_camera(v->scene);
    vector forward = vector_of(frame.forward);
    double slope = tan(v->fov * M_PI / 360),
           distance = frame.orthographic ? frame.half_height / slope : frame.target_distance;
    if (frame.orthographic)
        vn_camera_set_perspective(camera, v->fov);
    else
        vn_camera_set_orthographic(camera, 2 * slope * distance);
    pose(v, moved(frame.eye, forward, frame.target_distance - distance), forward,
         vector_of(frame.up), distance);
}

double metres_per_pixel(const viewer *v)
{
    vn_eye_frame frame = frame_of(v);
    const vn_hit *hover = &v->pointer.hover;
    double depth = hover->object.id
                       ? dot(between(&frame.eye, &hover->drawn), vector_of(frame.forward))
                       : frame.target_distance;
    return 2 * frame.half_height * (frame.orthographic ? 1 : depth) / frame.height;
}
