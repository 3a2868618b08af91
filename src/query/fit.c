/* Fitting the camera to the vertices themselves, since a road fills little of its bounding box.
   All sums are about the scene's anchor, so the view does not depend on where the scene is. */
#include "query/fit.h"

#include "base/shares.h"
#include "scene/clip.h"
#include "sky/missions/light_time.h"
#include "sky/missions/ride.h"
#include "space/eye_frame.h"

#define FILL 0.92 /* of the view's width or height */
#define ELEVATION (35 * VN_DEGREE)
enum { SAMPLES = 4096, CIRCLE_POINTS = 64 };

/* The tightest planes around some points that are parallel to a view's four sides. */
typedef struct {
    vn_mat3 axes;      /* right, up, forward */
    double slopes[2];  /* of the side planes: 0 in an orthographic view */
    vn_vec3 low, high; /* where the left and bottom planes, and the right and top, cross depth 0 */
    vn_box in_view_axes;
} hull;

static hull empty_hull(const vn_eye_frame *frame, vn_vec3 direction, vn_vec3 up)
{
    vn_vec3 forward = vn_unit(direction), right = vn_cross(forward, up);
    if (!(vn_length(right) > 1e-9))
        right = vn_cross(forward, fabs(forward.z) < 0.9 ? vn_vec(0, 0, 1) : vn_vec(0, 1, 0));
    right = vn_unit(right);
    hull h = {.axes = {{right, vn_cross(right, forward), forward}},
              .low = vn_splat(INFINITY),
              .high = vn_splat(-INFINITY),
              .in_view_axes = vn_empty_box()};
    if (!frame->orthographic) {
        h.slopes[0] = vn_half_width(frame) * FILL;
        h.slopes[1] = frame->half_height * FILL;
    }
    return h;
}

static void include(hull *h, vn_vec3 view)
{
    vn_box_add(&h->in_view_axes, view);
    for (int axis = 0; axis < 2; axis++) {
        h->low.at[axis] = vn_min(h->low.at[axis], view.at[axis] + h->slopes[axis] * view.z);
        h->high.at[axis] = vn_max(h->high.at[axis], view.at[axis] - h->slopes[axis] * view.z);
    }
}

/* Every `stride`th vertex of a part, or with planes every such primitive. */
typedef struct {
    const hull *so_far;
    const vn_model_data *model;
    const vn_part *part;
    const vn_affine *to_view;
    const vn_planes *planes;
    size_t stride;
    hull *shares;
} inclusion;

static void include_share(void *context, vn_share share)
{
    const inclusion *in = context;
    const vn_model_data *model = in->model;
    const vn_part *part = in->part;
    const vn_planes *planes = in->planes;
    const vn_shape *shape = vn_part_shape(model, part);
    const vn_affine to_view = *in->to_view;
    hull h = *in->so_far;
    bool moved = !vn_is_unmoved(&part->transform);
    for (size_t i = share.first * in->stride; i < share.end * in->stride; i += in->stride) {
        if (!planes->count) {
            vn_vec3 vertex = vn_shape_vertex(shape, i);
            vertex = moved ? vn_transform(&part->transform, vertex) : vertex;
            include(&h, vn_transform(&to_view, vn_sub(vertex, model->bounds.min)));
            continue;
        }
        vn_polygon polygon;
        polygon.count = vn_part_corners(model, part, i, polygon.at);
        bool whole = true;
        for (size_t corner = 0; corner < polygon.count; corner++) {
            polygon.at[corner] = vn_sub(polygon.at[corner], model->bounds.min);
            whole &= vn_planes_keep(planes, polygon.at[corner]);
        }
        if (!whole)
            vn_polygon_clip(&polygon, planes, SIZE_MAX);
        for (size_t corner = 0; corner < polygon.count; corner++)
            include(&h, vn_transform(&to_view, polygon.at[corner]));
    }
    in->shares[share.index] = h;
}

/* Adds about `samples` of the part's vertices, as far as `planes` keep them. */
static void include_part(hull *h, const vn_model_data *model, const vn_part *part,
                         const vn_affine *to_view, const vn_planes *planes, size_t samples)
{
    const vn_shape *shape = vn_part_shape(model, part);
    size_t count = planes->count ? shape->count : shape->vertex_count;
    hull shares[VN_MOST_SHARES];
    inclusion in = {h, model, part, to_view, planes, count > samples ? count / samples : 1, shares};
    size_t share_count =
        vn_share_out(&model->host, vn_divide_up(count, in.stride), include_share, &in);
    for (size_t i = 0; i < share_count; i++) {
        vn_box_join(&h->in_view_axes, shares[i].in_view_axes);
        for (int axis = 0; axis < 2; axis++) {
            h->low.at[axis] = vn_min(h->low.at[axis], shares[i].low.at[axis]);
            h->high.at[axis] = vn_max(h->high.at[axis], shares[i].high.at[axis]);
        }
    }
}

/* What is to be fitted. */
typedef struct {
    const vn_scene *scene;
    const vn_sky *sky;
    vn_fit_options options;
    const vn_placed *body; /* if the object is one */
    vn_pos anchor;
} subject;

static bool is_wanted(const subject *s, const vn_model_data *model, uint32_t object)
{
    const vn_object_data *data = &model->objects.items[object];
    if (s->body && vn_stands_in_for(s->sky, model, s->body))
        return !data->hidden;
    if (s->options.object.id)
        return data->id == s->options.object.id;
    bool in_model = !s->options.model.id || s->options.model.id == model->id;
    return in_model && !model->hidden && !data->hidden;
}

/* With its rings, and with its orbit if that is closed and drawn and it is not fitted alone. */
static void include_body(hull *h, const subject *s, const vn_placed *placed)
{
    const vn_body *given = &placed->body->given;
    vn_vec3 centre = vn_apply(h->axes, vn_delta(&placed->centre, &s->anchor));
    double reach = 1.15 * placed->body->radius;
    vn_box around = {vn_splat(-reach), vn_splat(reach)};
    for (int corner = 0; corner < 8; corner++)
        include(h, vn_add(centre, vn_box_corner(around, corner)));
    bool traced = !s->body && given->flags & VN_BODY_TRACED && given->orbit && placed->conic.e < 1;
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        double angle = i * 2 * VN_PI / CIRCLE_POINTS;
        vn_vec3 outward = vn_apply(placed->axes, vn_vec(cos(angle), sin(angle), 0));
        for (size_t ring = 0; ring < VN_MAX_RINGS; ring++)
            include(h, vn_along(centre, vn_apply(h->axes, outward), given->rings[ring].outer));
        if (!traced)
            continue;
        vn_vec3 chord = vn_apply(placed->inertial_axes, vn_conic_chord(&placed->conic, angle));
        include(h, vn_add(centre, vn_apply(h->axes, chord)));
    }
}

typedef struct {
    hull *hull;
    const subject *subject;
} body_inclusion;

static void include_if_wanted(void *context, const vn_placed *placed)
{
    const body_inclusion *in = context;
    if (is_wanted(in->subject, placed->model, placed->object))
        include_body(in->hull, in->subject, placed);
}

/* Those from a catalogue count only if they or their model are asked for. */
static void include_bodies(hull *h, const subject *s)
{
    if (s->body) {
        include_body(h, s, s->body);
        return;
    }
    body_inclusion in = {h, s};
    for (size_t i = 0; i < s->sky->bodies.count; i++) {
        const vn_placed *placed = &s->sky->bodies.items[i];
        if (s->options.model.id || !(placed->body->given.flags & VN_BODY_CATALOGUED))
            include_if_wanted(&in, placed);
    }
    if (s->options.model.id)
        vn_visit_satellites(s->sky, NULL, include_if_wanted, &in);
}

/* With a crop box only what clipping leaves counts; sections alone leave the view as it is. */
static void include_scene(hull *h, const subject *s, size_t samples)
{
    const vn_scene *scene = s->scene;
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        if (!vn_model_is_content(model))
            continue;
        vn_affine to_anchor = vn_model_relative(model, model->bounds.min, &s->anchor);
        vn_affine to_view = vn_compose(&(vn_affine){h->axes, vn_splat(0)}, &to_anchor);
        vn_planes planes = scene->clipping.crop_face_count
                               ? vn_model_planes(scene, model, model->bounds.min)
                               : (vn_planes){0};
        size_t stride = model->parts.count > samples ? model->parts.count / samples : 1;
        for (size_t part = 0; part < model->parts.count; part += stride)
            if (is_wanted(s, model, model->parts.items[part].object))
                include_part(h, model, &model->parts.items[part], &to_view, &planes,
                             samples / model->parts.count + 8);
    }
    if (vn_box_is_empty(h->in_view_axes))
        include_bodies(h, s);
}

/* The eye's greatest depth at which both pairs of side planes hold everything, or in an
   orthographic view the height that does, negated: more is tighter. */
static double tightness(const hull *h, const vn_eye_frame *frame)
{
    vn_vec3 span = vn_sub(h->high, h->low);
    if (frame->orthographic)
        return -vn_max(span.x * frame->height / frame->width, span.y) / FILL;
    return -vn_max(span.x / (2 * h->slopes[0]), span.y / (2 * h->slopes[1]));
}

static vn_vec3 three_quarter(double azimuth_degrees)
{
    double azimuth = azimuth_degrees * VN_DEGREE;
    return vn_vec(sin(azimuth) * cos(ELEVATION), cos(azimuth) * cos(ELEVATION), -sin(ELEVATION));
}

/* Whether the first section, if it is steep, shows its cut face to a view along that bearing. */
static bool faces_cut(const vn_scene *scene, double azimuth_degrees)
{
    const double *normal = scene->clipping.sections[0].normal;
    double azimuth = azimuth_degrees * VN_DEGREE;
    bool is_steep = scene->clipping.section_count && fabs(normal[2]) <= 0.8;
    return !is_steep || sin(azimuth) * normal[0] + cos(azimuth) * normal[1] < -0.4;
}

/* Toward 330 degrees, unless another northerly bearing shows clearly more or a section faces
   away. */
static vn_vec3 choose_direction(const subject *s, const vn_eye_frame *frame, vn_vec3 up)
{
    const vn_scene *scene = s->scene;
    if (s->body && s->body->light != VN_NONE) { /* from the lit side */
        vn_vec3 light =
            vn_unit(vn_delta(&s->body->centre, &s->sky->bodies.items[s->body->light].centre));
        return vn_along(vn_apply(vn_rotation(up, 35 * VN_DEGREE), light), up, -0.35);
    }
    static const double azimuths[] = {-30, 30, -55, 55, -12, 12, -75, 75};
    double best = INFINITY, chosen = azimuths[0];
    for (size_t i = 0; i < VN_COUNT(azimuths); i++) {
        double azimuth = azimuths[i] + (faces_cut(scene, azimuths[i]) ? 0 : 180);
        if (!faces_cut(scene, azimuth))
            continue;
        hull h = empty_hull(frame, three_quarter(azimuth), up);
        include_scene(&h, s, SAMPLES);
        double reach =
            (frame->orthographic ? 0 : vn_box_centre(h.in_view_axes).z) - tightness(&h, frame);
        if (reach < best * 0.9) {
            best = reach;
            chosen = azimuth;
        }
    }
    return three_quarter(chosen);
}

/* The eye in view axes. An orthographic view also gets its height. */
static vn_vec3 place_eye(hull *h, const vn_eye_frame *frame, bool centred_on_anchor, double *height)
{
    vn_box box = h->in_view_axes;
    double size = vn_length(vn_box_size(box));
    if (size == 0)
        size = 10; /* one point has no size to go by */
    for (int axis = 0; centred_on_anchor && axis < 2; axis++) {
        h->high.at[axis] = vn_max(h->high.at[axis], -h->low.at[axis]);
        h->low.at[axis] = -h->high.at[axis];
    }
    vn_vec3 eye =
        vn_vec((h->low.x + h->high.x) / 2, (h->low.y + h->high.y) / 2, tightness(h, frame));
    *height = vn_max(-eye.z, size / 100);
    double clearance = vn_max(frame->orthographic ? size : size / 10, 2 * frame->near_distance);
    double nearest = centred_on_anchor ? vn_min(box.min.z, 0) : box.min.z;
    eye.z = frame->orthographic ? nearest - clearance : vn_min(eye.z, nearest - clearance);
    return eye;
}

static vn_pos anchor_of(const subject *s)
{
    if (s->options.target || s->body)
        return s->options.target ? *s->options.target : s->body->centre;
    for (size_t i = 0; i < s->scene->models.count; i++) {
        const vn_model_data *model = s->scene->models.items[i];
        for (size_t part = 0; vn_model_is_content(model) && part < model->parts.count; part++)
            if (is_wanted(s, model, model->parts.items[part].object))
                return vn_model_anchor(model, model->bounds.min);
    }
    return s->sky->bodies.count ? s->sky->bodies.items[0].centre : vn_scene_anchor(s->scene);
}

static vn_status fit(vn_scene *scene, vn_fit_options given, vn_error *err)
{
    vn_vec3 direction = vn_load(given.direction), up = vn_unit(vn_load(given.up));
    if (!vn_finite(direction) || !vn_finite(up))
        return vn_fail(err, VN_BAD_ARGUMENT, "the direction or the up vector is not finite");
    const double *camera_up = vn_largest(up) > 0 ? up.at : NULL;
    if (!camera_up)
        up = vn_vec(0, 0, 1);
    vn_sky *sky;
    VN_TRY(vn_sky_update(scene, &sky, err));
    subject s = {scene, sky, given, vn_sky_find(sky, given.object)};
    s.anchor = anchor_of(&s);
    vn_pos eye = s.anchor, target = s.anchor;

    vn_eye_frame frame;
    bool has_frame = vn_camera_frame(scene->camera, &frame, NULL) == VN_OK;
    if (!has_frame) { /* only its lens is needed, so any pose will do */
        vn_camera_look_at(scene->camera, &eye, &target, NULL);
        VN_TRY(vn_camera_frame(scene->camera, &frame, err));
    }
    if (vn_largest(direction) == 0)
        direction = choose_direction(&s, &frame, up);
    hull h = empty_hull(&frame, direction, up);
    include_scene(&h, &s, SIZE_MAX / 2);
    if (vn_box_is_empty(h.in_view_axes))
        include(&h, vn_splat(0));

    double height;
    vn_vec3 eye_in_view = place_eye(&h, &frame, given.target || s.body, &height);
    vn_vec3 target_in_view = vn_box_centre(h.in_view_axes);
    if (!given.eye)
        target_in_view = vn_vec(eye_in_view.x, eye_in_view.y, target_in_view.z);
    VN_TRY(vn_pos_offset(&eye, vn_unrotate(h.axes, eye_in_view).at, err));
    if (!given.target && !s.body)
        VN_TRY(vn_pos_offset(&target, vn_unrotate(h.axes, target_in_view).at, err));
    if (frame.orthographic && !given.keep_height)
        vn_camera_set_orthographic(scene->camera, height);
    vn_camera_look_at(scene->camera, given.eye ? given.eye : &eye, &target, camera_up);
    return VN_OK;
}

typedef struct {
    vn_fit_options options; /* whose `eye` and `target` only tell whether those were given */
    vn_pos eye, target;
    uint64_t pose; /* that it left */
} last_fit;

static uint64_t pose_key(vn_camera *camera)
{
    vn_eye_frame frame = {0};
    vn_camera_frame(camera, &frame, NULL);
    uint64_t key = vn_hash_bytes(&frame.eye, sizeof frame.eye);
    const double values[] = {frame.forward[0],  frame.forward[1],     frame.forward[2],
                             frame.up[0],       frame.up[1],          frame.up[2],
                             frame.half_height, frame.target_distance};
    return vn_mix(key) ^ vn_hash_bytes(values, sizeof values);
}

static bool is_loading(const vn_scene *scene)
{
    for (size_t i = 0; i < scene->models.count; i++)
        if (scene->models.items[i]->attached[VN_ATTACHED_LOADING])
            return true;
    return false;
}

vn_status vn_scene_fit(vn_scene *scene, const vn_fit_options *options, vn_error *err)
{
    VN_REQUIRE(scene, err);
    last_fit last = {0};
    VN_TRY(vn_sized_read(&last.options, sizeof last.options, options, err));
    for (int tries = 0; !tries || vn_sky_needs_aim(vn_sky_of(scene), tries); tries++)
        VN_TRY(fit(scene, last.options, err));
    vn_disown(scene->last_fit);
    scene->last_fit = NULL;
    if (!is_loading(scene))
        return VN_OK;
    if (last.options.eye)
        last.eye = *last.options.eye;
    if (last.options.target)
        last.target = *last.options.target;
    last.pose = pose_key(scene->camera);
    return vn_attach_copy(&scene->host.mem, &scene->last_fit, &last, sizeof last, err);
}

vn_status vn_scene_fit_again(vn_scene *scene, vn_error *err)
{
    if (!scene->last_fit)
        return VN_OK;
    last_fit last;
    memcpy(&last, vn_attached_copy(scene->last_fit, NULL), sizeof last);
    if (last.pose != pose_key(scene->camera))
        return VN_OK;
    last.options.struct_size = sizeof last.options;
    last.options.eye = last.options.eye ? &last.eye : NULL;
    last.options.target = last.options.target ? &last.target : NULL;
    return vn_scene_fit(scene, &last.options, err);
}
