/* What a view sees of a catalogue. A dot is dimmed in its planet's shadow, and fainter the more of
   them share the pixels that their orbits span, so that a crowd never hides the planet. */
#include "sky/catalogue/catalogue.h"

#include "space/eye_frame.h"

#define MARGIN 32         /* pixels outside the picture from which a dot can reach in */
#define CLOSE_PIXELS 0.02 /* of its radius, from which a satellite is no dot but a body */
#define NAMING_RANGE 2e6  /* metres from the eye */

/* Pixels from the planet's centre, were it seen from the side. Within these a dot is left out, and
   leaves picks to the planet. */
#define DRAWN_ORBIT 3
#define PICKED_ORBIT 20

#define SHADED_LIGHT 0.16
/* A dot has its full light if the square of its orbit's pixels is this much for each satellite. */
#define FULL_LIGHT_ROOM 3

/* A planet's shadow, as a cylinder with a penumbra that widens. It is in TEME. */
typedef struct {
    vn_vec3 away; /* from the star; zero: there is no shadow */
    double radius, spread;
} shadow;

typedef struct {
    const vn_swarm *swarm;
    uint32_t object;
    double rank; /* the lowest is named first */
} candidate;

typedef struct {
    vn_sky *sky;
    const vn_eye_frame *frame;
    double pixel, pixel_per_metre; /* the metres of one, at the eye and further along the view */
    double widening;               /* of an error, in a corner of the picture */
    candidate names[VN_MOST_NAMED];
    size_t name_count;

    const vn_swarm *swarm;
    vn_affine to_view; /* from its TEME to right, up and forward of the eye */
    shadow shade;
    double light_per_room;
} viewing;

static shadow shadow_of(const vn_sky *sky, const vn_swarm *swarm)
{
    const vn_placed *planet = swarm->parent == VN_NONE ? NULL : &sky->bodies.items[swarm->parent];
    if (!planet || planet->light == VN_NONE || !vn_placed_is_visible(planet))
        return (shadow){0};
    const vn_placed *star = &sky->bodies.items[planet->light];
    vn_vec3 away = vn_unrotate(swarm->teme_axes, vn_delta(&planet->centre, &star->centre));
    return (shadow){vn_unit(away), planet->body->radius, 2 * star->body->radius / vn_length(away)};
}

/* From 0 in the umbra to 1. */
static double sunlight_at(const shadow *shade, vn_vec3 at)
{
    double behind = vn_dot(at, shade->away);
    double aside = sqrt(vn_max(vn_dot(at, at) - behind * behind, 0));
    double share = vn_clamp(0.5 + (aside - shade->radius) / (shade->spread * behind), 0, 1);
    return vn_max(share, behind <= 0);
}

static void offer_name(viewing *v, candidate offered)
{
    size_t slot = v->name_count;
    if (slot < VN_MOST_NAMED)
        v->name_count++;
    else if (offered.rank < v->names[VN_MOST_NAMED - 1].rank)
        slot = VN_MOST_NAMED - 1;
    else
        return;
    for (; slot > 0 && v->names[slot - 1].rank > offered.rank; slot--)
        v->names[slot] = v->names[slot - 1];
    v->names[slot] = offered;
}

static double pixel_at(const viewing *v, double depth)
{
    return v->pixel + v->pixel_per_metre * depth;
}

/* Whether any place within `slack` of one in the view's axes may be in the picture. */
static bool may_show(const viewing *v, vn_vec3 view, double slack)
{
    double pixel = pixel_at(v, view.z);
    double beside = fabs(view.x) - (v->frame->width / 2.0 + MARGIN) * pixel;
    double above = fabs(view.y) - (v->frame->height / 2.0 + MARGIN) * pixel;
    return vn_max(vn_max(beside, above), v->frame->near_distance - view.z) <= slack;
}

/* There is room for it. */
static void add_dot(viewing *v, const vn_member *member, vn_vec3 at, vn_vec3 view)
{
    double per_metre = 1 / pixel_at(v, view.z);
    double room = vn_dot(at, at) * per_metre * per_metre;
    if (room < DRAWN_ORBIT * DRAWN_ORBIT)
        return;
    double light = vn_min(room * v->light_per_room, 1) *
                   (SHADED_LIGHT + (1 - SHADED_LIGHT) * sunlight_at(&v->shade, at));
    bool is_picked = member->is_highlighted || room >= PICKED_ORBIT * PICKED_ORBIT;
    vn_catalogue *catalogue = v->sky->catalogue;
    catalogue->dots.items[catalogue->dots.count++] =
        (vn_satellite_dot){(float)(v->frame->width / 2.0 + view.x * per_metre),
                           (float)(v->frame->height / 2.0 - view.y * per_metre),
                           (float)view.z,
                           (float)(member->is_highlighted ? VN_HIGHLIGHTED_LIGHT : light),
                           member->color,
                           is_picked ? member->id : 0};
    catalogue->light += light;
    double squared_range = vn_dot(view, view);
    if (member->is_highlighted)
        offer_name(v, (candidate){v->swarm, member->object, -1 / (1 + squared_range)});
    else if (squared_range < NAMING_RANGE * NAMING_RANGE && !v->frame->orthographic)
        offer_name(v, (candidate){v->swarm, member->object, squared_range});
}

/* False without memory. */
static bool see_exactly(viewing *v, const vn_member *member)
{
    vn_placed placed = vn_place_exactly(v->sky, v->swarm, member->object);
    vn_vec3 view = vn_apply(vn_view_axes(v->frame), vn_delta(&placed.centre, &v->frame->eye));
    if (placed.is_absent || !may_show(v, view, VN_SATELLITE_RADIUS * v->widening))
        return true;
    bool is_close = VN_SATELLITE_RADIUS >= CLOSE_PIXELS * pixel_at(v, view.z);
    if (is_close || view.z < v->frame->near_distance)
        return vn_push(&v->sky->scene->host.mem, &v->sky->catalogue->close, placed);
    vn_vec3 about_centre = vn_delta(&placed.centre, &v->swarm->centre);
    add_dot(v, member, vn_unrotate(v->swarm->teme_axes, about_centre), view);
    return true;
}

/* False without memory. */
static bool see_swarm(viewing *v, const vn_swarm *swarm)
{
    vn_catalogue *catalogue = v->sky->catalogue;
    if (!vn_reserve(&v->sky->scene->host.mem, &catalogue->dots,
                    catalogue->dots.count + swarm->count))
        return false;
    vn_affine to_eye = {swarm->teme_axes, vn_delta(&swarm->centre, &v->frame->eye)};
    v->swarm = swarm;
    v->to_view = vn_compose(&(vn_affine){vn_view_axes(v->frame)}, &to_eye);
    v->shade = shadow_of(v->sky, swarm);
    v->light_per_room = 1 / (FULL_LIGHT_ROOM * (double)swarm->visible_count);
    for (size_t i = 0; i < swarm->count; i++) {
        const vn_flock *flock = &swarm->flocks[i / VN_FLOCK_SIZE];
        const vn_member *member = &swarm->members[i];
        vn_vec3 at = vn_slot_place(flock, i % VN_FLOCK_SIZE);
        if (!member->color || isnan(at.x))
            continue;
        vn_vec3 view = vn_transform(&v->to_view, at);
        double slack = flock->slack[i % VN_FLOCK_SIZE] * v->widening;
        if (!isinf(slack) && !may_show(v, view, slack))
            continue;
        if (slack <= VN_DOT_ERROR * pixel_at(v, view.z))
            add_dot(v, member, at, view);
        else if (!see_exactly(v, member))
            return false;
    }
    return true;
}

vn_status vn_see_catalogue(vn_sky *sky, vn_error *err)
{
    vn_catalogue *catalogue = sky->catalogue;
    const vn_eye_frame *frame = &sky->view;
    viewing v = {sky, frame, vn_pixel_size(frame, 0)};
    v.pixel_per_metre = vn_pixel_size(frame, 1) - v.pixel;
    double to_corner = hypot(frame->width / 2.0 + MARGIN, frame->height / 2.0 + MARGIN);
    v.widening = hypot(1, to_corner * v.pixel_per_metre);
    for (size_t i = 0; i < catalogue->swarms.count; i++) {
        vn_swarm *swarm = &catalogue->swarms.items[i];
        vn_restyle_swarm(swarm);
        if (!swarm->model->hidden && swarm->visible_count && !see_swarm(&v, swarm))
            return vn_fail_memory(err);
    }
    for (size_t i = 0; i < v.name_count; i++)
        catalogue->named[i] = vn_place_exactly(sky, v.names[i].swarm, v.names[i].object);
    catalogue->named_count = v.name_count;
    return VN_OK;
}

double vn_dots_hit(const vn_sky *sky, double x, double y, vn_hit *out)
{
    const vn_eye_frame *frame = &sky->view;
    double least = VN_POINT_PIXELS * VN_POINT_PIXELS, depth = INFINITY;
    for (size_t i = 0; sky->catalogue && i < sky->catalogue->dots.count; i++) {
        const vn_satellite_dot *dot = &sky->catalogue->dots.items[i];
        double miss = (dot->x - x) * (dot->x - x) + (dot->y - y) * (dot->y - y);
        if (miss >= least || !dot->id)
            continue;
        const vn_placed *placed = vn_sky_find(sky, (vn_object){dot->id});
        vn_seen seen = vn_seen_as_point(sky, placed);
        vn_vec3 front = vn_seen_front(&seen, frame);
        if (placed->is_absent || vn_sky_hides(sky, vn_add(seen.centre, front), NULL))
            continue;
        vn_pos position = placed->centre;
        vn_pos_offset(&position, front.at, NULL);
        *out = vn_body_hit(placed, &position, &frame->eye);
        depth = vn_dot(vn_add(seen.centre, front), vn_load(frame->forward));
        least = miss;
    }
    return depth;
}
