/* The lines that go with a craft: its path in any frame, its track on the ground, and a cone with
   its footprint. Each is a curve that may have gaps, where a time is not covered or a ray meets no
   ground. It is halved into chords, which trace.c cuts where bodies hide them. */
#include "sky/missions/craft.h"

#include "geometry/triangle.h"
#include "scene/frustum.h"
#include "sky/missions/light_time.h"
#include "sky/missions/locate.h"
#include "space/ellipsoid.h"

#define CHORD_PIXELS 0.3
#define LIFT_PIXELS 1.0 /* above the ground, so that it does not hide the chords */

enum { FIRST_SPANS = 32, DEEPEST = 8, CONE_RAYS = 8 };

typedef struct drawing drawing;

/* A point about the eye, in world axes. It is not finite in a gap. */
typedef vn_vec3 curve(const drawing *d, double parameter);

struct drawing {
    const vn_sky *sky;
    const vn_guide *guide;
    const vn_placed *craft, *centre;
    bool turns;             /* with the centre */
    vn_field_of_view field; /* of a cone: unit vectors in world axes */
    vn_vec3 lag;            /* of a path behind its craft, whose light time is not its centre's */
    vn_frustum frustum;
    curve *point_at;
    vn_trace *trace;
    bool failed; /* for lack of memory */
};

static vn_vec3 about_eye(const drawing *d, const vn_placed *placed)
{
    return vn_delta(&placed->centre, &d->sky->view.eye);
}

/* From a point about the centre, in its turning axes. */
static vn_vec3 from_fixed(const drawing *d, vn_vec3 point)
{
    return vn_add(about_eye(d, d->centre), vn_apply(d->centre->axes, point));
}

/* The ground under a point in those axes. */
static vn_vec3 ground_under(const drawing *d, vn_vec3 point)
{
    double height;
    vn_vec3 radii = d->centre->body->relief.radii, up = vn_ellipsoid_normal(radii, point, &height);
    double distance = vn_length(from_fixed(d, vn_ellipsoid_point(radii, up, 0)));
    double lift = LIFT_PIXELS * vn_pixel_size(&d->sky->view, distance);
    return from_fixed(d, vn_ellipsoid_point(radii, up, lift));
}

/* ---- Curves in time ---- */

/* About the centre, in its turning or its inertial axes, so many seconds from now. */
static vn_vec3 craft_at(const drawing *d, double seconds)
{
    vn_sighting sighting = {d->sky->scene, vn_named_of(d->craft), vn_named_of(d->centre)};
    vn_time time = vn_placed_time(d->sky, d->craft);
    vn_course course;
    if (vn_time_add(&time, seconds, NULL) != VN_OK ||
        vn_sight_at(&sighting, time, &course, NULL) != VN_OK)
        return vn_splat(NAN);
    if (!d->turns)
        return course.position;
    return vn_unrotate(vn_axes_at(d->sky->scene, &sighting.centre, time), course.position);
}

static vn_vec3 path_at(const drawing *d, double seconds)
{
    vn_mat3 axes = d->turns ? d->centre->axes : d->centre->inertial_axes;
    return vn_add(vn_add(about_eye(d, d->centre), d->lag), vn_apply(axes, craft_at(d, seconds)));
}

static vn_vec3 track_at(const drawing *d, double seconds)
{
    vn_vec3 point = craft_at(d, seconds);
    return vn_finite(point) ? ground_under(d, point) : point;
}

/* ---- A cone. Its curves go by the angle around an axis. ---- */

static vn_vec3 around(vn_vec3 axis, double from_axis, double angle)
{
    vn_vec3 aside = vn_apply(vn_rotation(axis, angle), vn_perpendicular(axis));
    return vn_along(vn_scale(axis, cos(from_axis)), aside, sin(from_axis));
}

/* False if the instrument's field is not known. */
static bool find_field(drawing *d)
{
    if (!*d->guide->instrument) {
        vn_vec3 axis = vn_unit(vn_apply(d->craft->axes, d->guide->axis));
        vn_vec3 edge = around(vn_unit(d->guide->axis), d->guide->angle * VN_DEGREE, 0);
        d->field = (vn_field_of_view){axis, {vn_apply(d->craft->axes, edge)}, 1};
        return true;
    }
    vn_optics optics;
    if (vn_optics_on(d->sky, d->craft, d->guide->instrument, &optics, NULL) != VN_OK)
        return false;
    d->field = optics.field;
    return true;
}

/* Along the field's edge. A polygon's corners are evenly spread over the turn. */
static vn_vec3 cone_ray(const drawing *d, double angle)
{
    const vn_vec3 *corners = d->field.corners, axis = d->field.boresight;
    size_t count = d->field.corner_count;
    if (count == 1)
        return vn_apply(vn_rotation(axis, angle), corners[0]);
    if (count == 2) { /* an ellipse, in the plane that is 1 ahead */
        vn_vec3 major = vn_sub(vn_scale(corners[0], 1 / vn_dot(corners[0], axis)), axis);
        vn_vec3 minor = vn_sub(vn_scale(corners[1], 1 / vn_dot(corners[1], axis)), axis);
        return vn_unit(vn_along(vn_along(axis, major, cos(angle)), minor, sin(angle)));
    }
    double place = angle / (2 * VN_PI) * (double)count;
    size_t side = (size_t)place;
    return vn_unit(
        vn_lerp(corners[side % count], corners[(side + 1) % count], place - (double)side));
}

/* Unless the field is round: whether its edge winds around that unit vector. */
static bool is_in_field(const drawing *d, vn_vec3 sight)
{
    const vn_field_of_view *field = &d->field;
    if (field->corner_count == 1)
        return vn_dot(sight, field->boresight) >= vn_dot(field->corners[0], field->boresight);
    size_t sides = field->corner_count == 2 ? FIRST_SPANS : field->corner_count;
    double winding = 0;
    vn_vec3 from = vn_cross(sight, cone_ray(d, 0));
    for (size_t i = 1; i <= sides; i++) {
        vn_vec3 to = vn_cross(sight, cone_ray(d, 2 * VN_PI * (double)i / (double)sides));
        winding += atan2(vn_dot(sight, vn_cross(from, to)), vn_dot(from, to));
        from = to;
    }
    return fabs(winding) > VN_PI && vn_dot(sight, field->boresight) > 0;
}

/* Where the centre is the unit ball. */
static vn_vec3 apex_of(const drawing *d)
{
    return vn_apply(vn_placed_to_unit(d->centre), vn_delta(&d->craft->centre, &d->centre->centre));
}

static vn_vec3 footprint_at(const drawing *d, double angle)
{
    vn_vec3 apex = apex_of(d);
    vn_vec3 ahead = vn_unit(vn_apply(vn_placed_to_unit(d->centre), cone_ray(d, angle)));
    double to_nearest = -vn_dot(apex, ahead);
    vn_vec3 nearest = vn_along(apex, ahead, to_nearest);
    double inside = 1 - vn_dot(nearest, nearest);
    if (inside < 0 || to_nearest < sqrt(inside))
        return vn_splat(NAN);
    vn_vec3 hit = vn_along(nearest, ahead, -sqrt(inside));
    return ground_under(d, vn_mul(hit, d->centre->body->relief.radii));
}

/* The horizon bounds the footprint where it is within the cone. */
static vn_vec3 horizon_at(const drawing *d, double angle)
{
    vn_vec3 apex = apex_of(d), radii = d->centre->body->relief.radii;
    if (vn_length(apex) <= 1)
        return vn_splat(NAN);
    vn_vec3 limb = around(vn_unit(apex), acos(1 / vn_length(apex)), angle);
    vn_vec3 sight = vn_apply(d->centre->axes, vn_mul(vn_sub(limb, apex), radii));
    if (!is_in_field(d, vn_unit(sight)))
        return vn_splat(NAN);
    return ground_under(d, vn_mul(limb, radii));
}

/* ---- Chords ---- */

typedef struct {
    double parameter;
    vn_vec3 point;
} knot;

static knot knot_at(const drawing *d, double parameter)
{
    return (knot){parameter, d->point_at(d, parameter)};
}

static void add_chord(drawing *d, vn_vec3 a, vn_vec3 b)
{
    d->failed |= !vn_trace_add_chord(d->sky, a, b, d->trace);
}

static bool is_too_coarse(const drawing *d, vn_vec3 a, vn_vec3 middle, vn_vec3 b)
{
    double stray = vn_distance(middle, vn_closest_on_segment(middle, a, b));
    double distance = vn_length(vn_closest_on_segment(vn_splat(0), a, b));
    return stray > CHORD_PIXELS * vn_pixel_size(&d->sky->view, distance) &&
           vn_frustum_meets(&d->frustum, a, b, 2 * stray);
}

static void subdivide(drawing *d, knot from, knot to, int depth)
{
    knot middle = knot_at(d, (from.parameter + to.parameter) / 2);
    int known = vn_finite(from.point) + vn_finite(middle.point) + vn_finite(to.point);
    bool needs_more = known == 3 ? is_too_coarse(d, from.point, middle.point, to.point) : known > 0;
    if (needs_more && depth < DEEPEST) {
        subdivide(d, from, middle, depth + 1);
        subdivide(d, middle, to, depth + 1);
    } else if (known == 3) {
        add_chord(d, from.point, middle.point);
        add_chord(d, middle.point, to.point);
    }
}

static void add_curve(drawing *d, curve *point_at, double first, double last)
{
    d->point_at = point_at;
    knot from = knot_at(d, first);
    for (int span = 1; first < last && span <= FIRST_SPANS; span++) {
        knot to = knot_at(d, first + (last - first) * span / FIRST_SPANS);
        subdivide(d, from, to, 0);
        from = to;
    }
}

/* A ray that meets no ground is as long as the way to the horizon. */
static void add_cone(drawing *d)
{
    if (!find_field(d))
        return;
    add_curve(d, footprint_at, 0, 2 * VN_PI);
    add_curve(d, horizon_at, 0, 2 * VN_PI);
    vn_vec3 apex = about_eye(d, d->craft), in_radii = apex_of(d);
    double length = d->centre->body->radius * sqrt(vn_max(vn_dot(in_radii, in_radii) - 1, 0));
    int rays = d->field.corner_count > 2 ? (int)d->field.corner_count : CONE_RAYS;
    for (int ray = 0; ray < rays; ray++) {
        double angle = 2 * VN_PI * ray / rays;
        vn_vec3 end = footprint_at(d, angle);
        add_chord(d, apex, vn_finite(end) ? end : vn_along(apex, cone_ray(d, angle), length));
    }
}

bool vn_trace_guide(const vn_sky *sky, const vn_craft *craft, vn_guide_kind kind, vn_trace *into)
{
    const vn_guide *guide = &craft->guides[kind];
    drawing d = {sky, guide, vn_sky_body_named(sky, craft->name, strlen(craft->name)),
                 .frustum = vn_frustum_of(&sky->view, 4), .trace = into};
    if (!guide->is_drawn || !d.craft || !vn_placed_is_visible(d.craft))
        return true;
    size_t name_length = vn_body_name_length(guide->frame);
    if (name_length)
        d.centre = vn_sky_body_named(sky, guide->frame, name_length);
    else if (d.craft->parent != VN_NONE)
        d.centre = &sky->bodies.items[d.craft->parent];
    if (!d.centre)
        return true;
    d.turns = kind != VN_PATH || guide->frame[name_length];
    if (kind == VN_PATH && vn_sky_has_light_time(sky))
        d.lag = vn_sub(about_eye(&d, d.craft), path_at(&d, 0));
    if (kind == VN_CONE) {
        add_cone(&d);
    } else { /* in two parts, so that it goes through the craft */
        add_curve(&d, kind == VN_PATH ? path_at : track_at, -guide->before, 0);
        add_curve(&d, kind == VN_PATH ? path_at : track_at, 0, guide->after);
    }
    return !d.failed;
}
