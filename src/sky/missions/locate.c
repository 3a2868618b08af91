/* States of one body about another. Kernels answer for a pair if they can. Otherwise the two lines
   of parents are summed up to the first body that they share. Light time is solved by iteration in
   the frame of the barycentre, and aberration is the classical one, as in SPICE's "CN+S". */
#include "sky/missions/locate.h"

#include "base/text.h"
#include "sky/missions/craft.h"
#include "sky/missions/doubts.h"
#include "sky/missions/figures.h"
#include "sky/missions/light_time.h"
#include "sky/theory.h"
#include "space/ellipsoid.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_LINE = 34 };

static bool take_body(vn_body_ref found, vn_named_body *out)
{
    if (found.body)
        *out =
            (vn_named_body){found.body, found.model, found.model->objects.items[found.object].name};
    return found.body != NULL;
}

static bool find_by_name(const vn_scene *scene, const char *name, vn_named_body *out)
{
    return name && take_body(vn_look_up_body(scene, name, strlen(name)), out);
}

static bool find_by_alias(const vn_scene *scene, const char *name, vn_named_body *out)
{
    vn_moment moment = {scene, .ephemeris = vn_ephemeris_of(scene)};
    return moment.ephemeris && moment.ephemeris->alias &&
           take_body(moment.ephemeris->alias(&moment, name), out);
}

vn_status vn_find_named_body(const vn_scene *scene, const char *name, vn_named_body *out,
                             vn_error *err)
{
    bool is_found = find_by_name(scene, name, out) || find_by_alias(scene, name, out);
    return is_found ? VN_OK : vn_fail_body_name(scene, name, err);
}

/* By the body's orbit or states, with the velocity from two nearby places. */
static vn_status given_course(const vn_named_body *named, vn_time time, vn_course *out,
                              vn_error *err)
{
    const vn_body *given = &named->body->given;
    vn_vec3 places[3] = {0};
    double step = given->orbit ? given->orbit->period * 1e-5 : 0.01;
    if (given->states) {
        vn_span span = {given->states[0].time, given->states[given->state_count - 1].time};
        if (vn_time_delta(time, span.from) < 0 || vn_time_delta(time, span.to) > 0) {
            (void)vn_fail_uncovered(time, &span, 1, err);
            vn_error_prefix(err, "'%.80s'", named->name);
            return VN_OUT_OF_RANGE;
        }
    }
    for (int i = 0; i < 3; i++) {
        vn_time then = vn_time_after(time, (i - 1) * step);
        if (given->orbit) {
            vn_conic conic = vn_body_conic(named->body, then);
            places[i] = vn_conic_position(&conic);
        } else if (given->states) {
            places[i] = vn_states_position(given->states, given->state_count,
                                           vn_time_delta(then, given->states->time));
        }
    }
    *out = (vn_course){places[1], vn_scale(vn_sub(places[2], places[0]), 0.5 / step)};
    return VN_OK;
}

vn_status vn_own_course(const vn_named_body *named, const vn_moment *moment, vn_course *out,
                        vn_error *err)
{
    const vn_body *given = &named->body->given;
    vn_status status = vn_sourced_course(named->body, named->name, moment, out, err);
    if (status == VN_UNAVAILABLE) {
        VN_TRY(given_course(named, moment->time, out, err));
        out->notes = moment->ephemeris && given->orbit ? VN_NOTE_NOT_FROM_KERNELS : 0;
        if (named->body->theory && !vn_theories_cover(moment->time))
            out->notes |= VN_NOTE_OUTSIDE_THEORY;
        return VN_OK;
    }
    return status;
}

static vn_status course_about_parent(const vn_named_body *named, const vn_moment *moment,
                                     vn_course *out, vn_error *err)
{
    const vn_body *given = &named->body->given;
    VN_TRY(vn_own_course(named, moment, out, err));
    out->position = vn_add(out->position, vn_pos_metres(&given->position));
    if (!given->parent)
        out->position = vn_add(out->position, vn_pos_metres(&named->model->position));
    return VN_OK;
}

/* A body and its ancestors. The last one may name a parent that the scene lacks. */
typedef struct {
    vn_named_body bodies[LONGEST_LINE];
    size_t count;
} family_line;

static void list_line(const vn_scene *scene, const vn_named_body *body, family_line *line)
{
    line->count = 0;
    if (!body)
        return;
    line->bodies[0] = *body;
    for (line->count = 1; line->count < LONGEST_LINE; line->count++) {
        vn_named_body *next = &line->bodies[line->count];
        if (!find_by_name(scene, next[-1].body->given.parent, next))
            return;
    }
}

/* The parent that a line ends in and the scene lacks, or "". */
static const char *missing_parent(const family_line *line)
{
    const char *parent = line->count ? line->bodies[line->count - 1].body->given.parent : NULL;
    return parent ? parent : "";
}

/* A NULL centre is the barycentre, or else the origin. */
static vn_status course_between(const vn_moment *moment, const vn_named_body *target,
                                const vn_named_body *centre, vn_course *out, vn_error *err)
{
    const vn_motion *own[2] = {target->body->motion, centre ? centre->body->motion : NULL};
    bool is_for_kernels = !(own[0] && own[0]->state) && !(own[1] && own[1]->state);
    if (moment->ephemeris && is_for_kernels) {
        vn_status status = moment->ephemeris->state(
            moment, target->name, centre ? centre->name : VN_BARYCENTRE, out, err);
        if (!status)
            *out = vn_turn_course(moment->to_scene, *out);
        if (status != VN_UNAVAILABLE)
            return status;
    }
    family_line lines[2];
    list_line(moment->scene, target, &lines[0]);
    list_line(moment->scene, centre, &lines[1]);
    const char *ends[2] = {missing_parent(&lines[0]), missing_parent(&lines[1])};
    if (!vn_same_word(ends[0], ends[1]))
        return vn_fail_as(err, VN_BAD_ARGUMENT, "name_unknown",
                          "the scene lacks '%.100s', which a body moves about",
                          *ends[0] ? ends[0] : ends[1]);
    while (lines[0].count && lines[1].count &&
           lines[0].bodies[lines[0].count - 1].body == lines[1].bodies[lines[1].count - 1].body) {
        lines[0].count--;
        lines[1].count--;
    }
    *out = (vn_course){0};
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < lines[side].count; i++) {
            vn_course link;
            VN_TRY(course_about_parent(&lines[side].bodies[i], moment, &link, err));
            *out = vn_join_courses(*out, link, side ? -1 : 1);
        }
    }
    return VN_OK;
}

vn_status vn_course_of_centre(const vn_moment *moment, const char *centre, const char *parent,
                              vn_course *out, vn_error *err)
{
    if (moment->is_for_centre)
        return vn_fail(err, VN_UNSUPPORTED, "its centre changes, and so does that centre's own");
    vn_moment inner = *moment;
    inner.is_for_centre = true;
    vn_named_body bodies[2];
    VN_TRY(vn_find_named_body(moment->scene, centre, &bodies[0], err));
    VN_TRY(vn_find_named_body(moment->scene, parent, &bodies[1], err));
    VN_TRY(course_between(&inner, &bodies[0], &bodies[1], out, err));
    *out = vn_turn_course(vn_transpose(moment->to_scene), *out);
    return VN_OK;
}

vn_mat3 vn_axes_at(const vn_scene *scene, const vn_named_body *named, vn_time time)
{
    vn_moment moment = vn_moment_at(scene, time);
    vn_mat3 axes;
    if (vn_sourced_axes(named->body, named->name, &moment, &axes) ||
        vn_pointed_axes(scene, named->body, time, &axes))
        return axes;
    return vn_body_axes(named->body, time);
}

/* About the centre. */
static vn_course site_course(const vn_sighting *s, vn_time time)
{
    vn_vec3 places[3] = {0};
    for (int i = 0; i < 3 && s->has_site; i++)
        places[i] = vn_apply(vn_axes_at(s->scene, &s->centre, vn_time_after(time, i - 1)), s->site);
    return (vn_course){places[1], vn_scale(vn_sub(places[2], places[0]), 0.5)};
}

/* `seen` comes as the geometric state. The observer is placed from the target, so that both have
   one origin even if only one of them is in the kernels. */
static vn_status allow_for_light(const vn_sighting *s, const vn_moment *now, vn_course *seen,
                                 vn_error *err)
{
    vn_course target;
    VN_TRY(course_between(now, &s->target, NULL, &target, err));
    vn_course observer = vn_join_courses(target, *seen, -1);
    for (int step = 0; step < 3; step++) {
        double delay = vn_length(seen->position) / VN_LIGHT_SPEED;
        vn_moment then = vn_moment_at(s->scene, vn_time_after(now->time, -delay));
        VN_TRY(course_between(&then, &s->target, NULL, &target, err));
        seen->position = vn_sub(target.position, observer.position);
    }
    vn_vec3 toward = vn_unit(seen->position);
    double delay_rate = vn_dot(toward, vn_sub(target.velocity, observer.velocity)) /
                        (VN_LIGHT_SPEED + vn_dot(toward, target.velocity));
    seen->velocity = vn_sub(vn_scale(target.velocity, 1 - delay_rate), observer.velocity);
    if (s->flags & VN_SIGHT_ABERRATION) {
        vn_vec3 axis = vn_cross(toward, vn_scale(observer.velocity, 1 / VN_LIGHT_SPEED));
        double angle = asin(vn_min(vn_length(axis), 1));
        *seen = vn_turn_course(vn_rotation(vn_unit(axis), angle), *seen);
    }
    return VN_OK;
}

vn_status vn_sight_at(vn_sighting *s, vn_time time, vn_course *out, vn_error *err)
{
    vn_moment now = vn_moment_at(s->scene, time);
    vn_course site = site_course(s, time);
    VN_TRY(course_between(&now, &s->target, &s->centre, out, err));
    *out = vn_join_courses(*out, site, -1);
    s->notes |= out->notes;
    return s->flags ? allow_for_light(s, &now, out, err) : VN_OK;
}

/* Its parent, or else itself. But nobody stands on the Sun, so a site for a planet is on Earth. */
static const char *usual_centre(const vn_scene *scene, const vn_sighting *s)
{
    const char *parent = s->target.body->given.parent, *name = parent ? parent : s->target.name;
    vn_named_body centre, earth;
    bool is_star = find_by_name(scene, name, &centre) && centre.body->given.flags & VN_BODY_STAR;
    return s->has_site && is_star && find_by_name(scene, "Earth", &earth) ? earth.name : name;
}

vn_status vn_start_sighting(vn_scene *scene, const vn_sight *given, vn_sighting *out, vn_error *err)
{
    vn_sight sight;
    VN_TRY(vn_sized_read(&sight, sizeof sight, given, err));
    VN_REQUIRE(scene && sight.target, err);
    *out = (vn_sighting){scene, .flags = sight.flags, .has_site = sight.site != NULL};
    VN_TRY(vn_find_named_body(scene, sight.target, &out->target, err));
    const char *from = sight.from ? sight.from : usual_centre(scene, out);
    VN_TRY(vn_find_named_body(scene, from, &out->centre, err));
    if (!sight.site)
        return VN_OK;
    if (!(fabs(sight.site[0]) <= 90) || !vn_within(vn_load(sight.site), 1e12))
        return vn_fail(err, VN_BAD_ARGUMENT, "a site needs a latitude from -90 to 90");
    out->zenith = vn_direction_of(sight.site[0], sight.site[1]);
    out->site =
        vn_ellipsoid_point(vn_measured_radii(scene, &out->centre), out->zenith, sight.site[2]);
    return VN_OK;
}

/* The point below, and the direction from the site. */
static void find_angles(const vn_sighting *s, vn_time time, vn_vec3 seen, vn_location *out)
{
    vn_vec3 fixed = vn_unrotate(vn_axes_at(s->scene, &s->centre, time), seen);
    vn_vec3 point = vn_add(fixed, s->site);
    out->latitude = out->longitude = out->height = out->azimuth = out->elevation = NAN;
    if (vn_largest(point) > 0) {
        vn_vec3 up =
            vn_ellipsoid_normal(vn_measured_radii(s->scene, &s->centre), point, &out->height);
        out->latitude = atan2(up.z, hypot(up.x, up.y)) / VN_DEGREE;
        out->longitude = atan2(up.y, up.x) / VN_DEGREE;
    }
    if (s->has_site) {
        vn_vec3 east = vn_perpendicular(s->zenith), north = vn_cross(s->zenith, east);
        double x = vn_dot(fixed, east), y = vn_dot(fixed, north);
        out->azimuth = fmod(atan2(x, y) / VN_DEGREE + 360, 360);
        out->elevation = atan2(vn_dot(fixed, s->zenith), hypot(x, y)) / VN_DEGREE;
    }
}

/* Aberration changes as the observer speeds up or turns, which only nearby times show. At the very
   edge of coverage that part is left out. */
static void find_apparent_velocity(vn_sighting *s, vn_time time, vn_course *seen)
{
    vn_course before, after;
    if (vn_sight_at(s, vn_time_after(time, -1), &before, NULL) == VN_OK &&
        vn_sight_at(s, vn_time_after(time, 1), &after, NULL) == VN_OK)
        seen->velocity = vn_scale(vn_sub(after.position, before.position), 0.5);
}

vn_status vn_scene_locate(vn_scene *scene, const vn_sight *sight, vn_time time, vn_location *out,
                          vn_error *err)
{
    vn_sighting sighting;
    vn_course seen;
    VN_TRY(vn_start_sighting(scene, sight, &sighting, err));
    VN_TRY(vn_sight_at(&sighting, time, &seen, err));
    if (sighting.flags & VN_SIGHT_ABERRATION)
        find_apparent_velocity(&sighting, time, &seen);
    VN_TRY(vn_warn_of_notes(&sighting, err));
    VN_TRY(vn_warn_of_figure(scene, &sighting.centre, time, err));
    vn_location found = {.target = sighting.target.name,
                         .from = sighting.centre.name,
                         .distance = vn_length(seen.position)};
    vn_store(found.position, seen.position);
    vn_store(found.velocity, seen.velocity);
    find_angles(&sighting, time, seen.position, &found);
    return vn_sized_write(out, &found, sizeof found, err);
}
