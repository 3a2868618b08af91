/* Starlight: which star lights a body, how bright it then looks, and what shades it. Brightness is
   in astronomers' magnitudes, where 5 fewer is 100 times as bright. A shadow falls where its
   caster was when the light passed it. */
#include "sky/missions/light_time.h"

/* A star of the system. Those of a catalogue light nothing. */
static bool is_sun(const vn_placed *placed)
{
    return (placed->body->given.flags & (VN_BODY_STAR | VN_BODY_CATALOGUED)) == VN_BODY_STAR;
}

static bool is_star(const vn_placed *placed)
{
    return placed->body->given.flags & VN_BODY_STAR;
}

static bool casts_shadow(const vn_placed *placed)
{
    return !is_star(placed) && !placed->is_marker && vn_placed_is_visible(placed);
}

/* As seen from a place. The absolute magnitude is that from 10 parsecs. */
static double star_magnitude(const vn_placed *star, const vn_pos *place)
{
    double distance = vn_max(vn_length(vn_delta(&star->centre, place)), star->body->radius);
    return star->body->given.magnitude + 5 * log10(distance / (10 * VN_PARSEC));
}

/* `rival` may be NULL. */
static bool outshines(const vn_placed *star, const vn_placed *rival, const vn_pos *place)
{
    return !rival || star_magnitude(star, place) < star_magnitude(rival, place);
}

/* NULL if nothing lights it. */
static const vn_placed *light_of(const vn_sky *sky, const vn_placed *placed)
{
    return placed->light == VN_NONE ? NULL : &sky->bodies.items[placed->light];
}

void vn_sky_choose_lights(vn_sky *sky)
{
    vn_placed *bodies = sky->bodies.items;
    for (size_t i = 0; i < sky->bodies.count; i++)
        bodies[i].light = VN_NONE;
    for (uint32_t star = 0; star < sky->bodies.count; star++) {
        if (!is_sun(&bodies[star]))
            continue;
        for (vn_placed *lit = bodies; lit < bodies + sky->bodies.count; lit++)
            if (!is_star(lit) && outshines(&bodies[star], light_of(sky, lit), &lit->centre))
                lit->light = star;
    }
}

/* Any body but a star is taken for a matt sphere, with Lambert's phase function. */
double vn_seen_magnitude(const vn_sky *sky, const vn_seen *seen)
{
    const vn_placed *placed = seen->placed, *star = light_of(sky, placed);
    if (is_star(placed))
        return star_magnitude(placed, &sky->view.eye);
    if (!star)
        return NAN;
    vn_vec3 from_star = vn_unit(vn_delta(&placed->centre, &star->centre));
    double phase = acos(vn_clamp(vn_dot(from_star, vn_unit(seen->centre)), -1, 1));
    double lit_share = vn_max((sin(phase) + (VN_PI - phase) * cos(phase)) / VN_PI, 1e-6);
    double size = placed->body->radius / vn_max(seen->distance, placed->body->radius);
    double reflected = placed->body->given.albedo * size * size * lit_share;
    return star_magnitude(star, &placed->centre) - 2.5 * log10(reflected);
}

/* ---- Daylight at a place ---- */

#define HIGHEST_GROUND 0.01 /* radii. A place below it, or in a body's air, is on that body */
#define TWILIGHT_SHARE 0.02 /* of the star: with less of it, stars come out in an eclipse */

/* From its centre to its ellipsoid, along a unit vector in world axes. */
static double radius_toward(const vn_placed *placed, vn_vec3 direction)
{
    const double *radii = placed->body->given.radii;
    vn_vec3 own = vn_unrotate(placed->axes, direction);
    return 1 / vn_length(vn_vec(own.x / radii[0], own.y / radii[1], own.z / radii[2]));
}

/* What a chord cuts from a unit disc, at a signed distance from its centre. */
static double segment_area(double to_chord)
{
    double cosine = vn_clamp(to_chord, -1, 1);
    return acos(cosine) - cosine * sqrt(1 - cosine * cosine);
}

/* Both are taken to be flat, and the star to be evenly bright. */
double vn_eclipsed_share(double star_angle, double body_angle, double apart)
{
    double body = body_angle / star_angle, gap = apart / star_angle;
    if (gap >= 1 + body)
        return 0;
    if (gap <= fabs(1 - body))
        return vn_min(body * body, 1);
    double to_chord = ((gap - body) * (gap + body) + 1) / (2 * gap);
    double area = segment_area(to_chord) + body * body * segment_area((gap - to_chord) / body);
    return vn_clamp(area / VN_PI, 0, 1);
}

/* How bright the air is at a height. It darkens between a sixth and a half of the air's height, and
   as the star sinks to 1/6 radian below the horizon. `from_nadir` is the star's angle. */
static double day_in_air(double height, double air_height, double from_nadir)
{
    return vn_clamp(1.5 - 3 * height / air_height, 0, 1) *
           vn_clamp((from_nadir - VN_PI / 2) * 6 + 1, 0, 1);
}

/* The share of a star that a body leaves at a place. The body's motion is asked for only if it is
   near enough to the star to matter. */
static double share_past(const vn_sky *sky, const vn_placed *body, const vn_pos *place,
                         double delay, vn_vec3 to_star, double star_angle, double body_angle)
{
    vn_vec3 to_body = vn_delta(&body->centre, place);
    if (vn_angle_between(to_body, to_star) > star_angle + body_angle + VN_FASTEST_CASTER)
        return 1;
    double way = vn_max(vn_dot(to_body, vn_unit(to_star)), 0);
    to_body = vn_sky_to_caster(sky, body, place, delay, way);
    return 1 - vn_eclipsed_share(star_angle, body_angle, vn_angle_between(to_body, to_star));
}

vn_daylight vn_sky_daylight(const vn_sky *sky, const vn_pos *place)
{
    const vn_placed *star = NULL;
    for (size_t i = 0; i < sky->bodies.count; i++)
        if (is_sun(&sky->bodies.items[i]) && outshines(&sky->bodies.items[i], star, place))
            star = &sky->bodies.items[i];
    if (!star)
        return (vn_daylight){.share = 1};

    double from_eye = vn_sky_has_light_time(sky) ? vn_length(vn_delta(place, &sky->seen_from)) : 0;
    double delay = from_eye / VN_LIGHT_SPEED;
    vn_vec3 to_star = vn_sky_to_star(sky, star, place, delay);
    vn_daylight light = {.toward = vn_unit(to_star),
                         .share = 1,
                         .is_in_space = vn_length(to_star) > star->body->radius};
    double star_angle = vn_max(star->body->radius / vn_length(to_star), 1e-9);
    double past_ground = 1, past_others = 1;
    for (size_t i = 0; i < sky->bodies.count; i++) {
        const vn_placed *other = &sky->bodies.items[i];
        if (!casts_shadow(other))
            continue;
        vn_vec3 to_body = vn_delta(&other->centre, place);
        double distance = vn_length(to_body), radius = radius_toward(other, vn_unit(to_body));
        /* A body that holds the place on its way, as a spacecraft's marker does, casts nothing. */
        if (distance > vn_length(to_star) || distance < 0.9 * radius)
            continue;
        double apart = vn_angle_between(to_body, to_star);
        double past = share_past(sky, other, place, delay, to_star, star_angle,
                                 asin(vn_min(radius / distance, 1)));
        double air_height = other->body->given.air_height;
        bool is_on_it = distance - radius < vn_max(air_height, HIGHEST_GROUND * radius);
        light.is_in_space &= !is_on_it;
        if (is_on_it)
            past_ground *= past;
        else
            past_others *= past;
        if (air_height > 0)
            light.day = vn_max(light.day, day_in_air(distance - radius, air_height, apart));
    }
    light.share = past_ground * past_others;
    light.shade = past_ground * (1 - past_others);
    light.day *= vn_min((1 - light.shade) / TWILIGHT_SHARE, 1);
    return light;
}

/* ---- Eclipses ---- */

/* A body that looks smaller than this share of the star's width casts no shadow worth drawing. */
#define FAINTEST_SHADOW 0.03

/* With more bodies than this that show as discs, a tree of the casters pays for itself. */
enum { FEW_DISCS = 64 };

vn_status vn_sky_list_casters(vn_sky *sky, vn_error *err)
{
    const vn_allocator *mem = &sky->scene->host.mem;
    for (uint32_t i = 0; i < sky->bodies.count; i++) {
        const vn_placed *placed = &sky->bodies.items[i];
        if (!casts_shadow(placed))
            continue;
        vn_vec3 centre = vn_delta(&placed->centre, &sky->view.eye);
        vn_vec3 reach = vn_splat(placed->body->radius + VN_ROUNDING_SHARE * vn_length(centre));
        vn_boxed caster = {{vn_sub(centre, reach), vn_add(centre, reach)}, i};
        if (!vn_push(mem, &sky->casters.items, caster))
            return vn_fail_memory(err);
    }
    size_t discs = 0;
    for (size_t i = 0; i < sky->seen.count; i++)
        discs += sky->seen.items[i].pixels > VN_POINT_PIXELS / 2;
    if (discs <= FEW_DISCS)
        return VN_OK;
    return vn_box_tree_build(mem, &sky->casters) ? VN_OK : vn_fail_memory(err);
}

/* A search for what stands in the cone from a body to its star. */
typedef struct {
    const vn_sky *sky;
    const vn_placed *body;
    vn_vec3 centre; /* about the eye */
    vn_vec3 toward; /* the star */
    double star_distance, star_radius;
    uint32_t found[VN_MAX_ECLIPSES]; /* the first of the sky's bodies that shade it, in order */
    size_t count;
} shading;

/* How much wider than a ball its penumbra is at the body, `ahead` metres behind it. */
static double spread_at(const shading *s, double ahead)
{
    return s->star_radius * ahead / s->star_distance;
}

static bool may_hold_shade(const void *context, vn_box box)
{
    const shading *s = context;
    vn_vec3 centre = vn_sub(vn_box_centre(box), s->centre);
    double radius = vn_length(vn_box_size(box)) / 2 + VN_ROUNDING_SHARE * vn_length(s->centre);
    double farthest = vn_dot(centre, s->toward) + radius;
    double aside = vn_length(vn_cross(centre, s->toward));
    double slack = spread_at(s, farthest) + VN_FASTEST_CASTER * farthest;
    return farthest > 0 && aside < s->body->body->radius + radius + slack;
}

/* About the body, for the light that reaches the point under the star. */
static vn_vec3 caster_centre(const shading *s, const vn_placed *other)
{
    double ahead = vn_dot(vn_delta(&other->centre, &s->body->centre), s->toward);
    return vn_sky_to_caster(s->sky, other, &s->body->centre, s->body->delay,
                            vn_max(ahead - s->body->body->radius, 0));
}

static bool shades(const shading *s, const vn_placed *other)
{
    vn_vec3 centre = vn_delta(&other->centre, &s->body->centre);
    double ahead = vn_dot(centre, s->toward), aside = vn_length(vn_cross(centre, s->toward));
    double radius = other->body->radius, spread = spread_at(s, ahead);
    bool is_between = ahead > 0 && ahead < s->star_distance;
    double reach = s->body->body->radius + radius + spread;
    if (!is_between || radius <= FAINTEST_SHADOW * spread ||
        aside >= reach + VN_FASTEST_CASTER * ahead)
        return false;
    return vn_length(vn_cross(caster_centre(s, other), s->toward)) < reach;
}

static bool note_shade(void *context, uint32_t place)
{
    shading *s = context;
    bool is_full = s->count == VN_MAX_ECLIPSES;
    if ((is_full && place > s->found[s->count - 1]) || !shades(s, &s->sky->bodies.items[place]))
        return false;
    if (!is_full)
        s->count++;
    size_t slot = s->count - 1;
    for (; slot > 0 && s->found[slot - 1] > place; slot--)
        s->found[slot] = s->found[slot - 1];
    s->found[slot] = place;
    return false;
}

size_t vn_sky_eclipses(const vn_sky *sky, const vn_placed *body, vn_vec3 centres[VN_MAX_ECLIPSES],
                       double radii[VN_MAX_ECLIPSES])
{
    const vn_placed *star = light_of(sky, body);
    if (!star)
        return 0;
    vn_vec3 to_star = vn_sky_to_star(sky, star, &body->centre, body->delay);
    shading s = {.sky = sky,
                 .body = body,
                 .centre = vn_delta(&body->centre, &sky->view.eye),
                 .toward = vn_unit(to_star),
                 .star_distance = vn_length(to_star),
                 .star_radius = star->body->radius};
    vn_box_tree_search(&sky->casters, &(vn_box_search){may_hold_shade, note_shade, &s});
    for (size_t i = 0; i < s.count; i++) {
        const vn_placed *other = &sky->bodies.items[s.found[i]];
        centres[i] = caster_centre(&s, other);
        radii[i] = other->body->radius;
    }
    return s.count;
}
