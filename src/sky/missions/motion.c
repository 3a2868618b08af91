/* Asking a body's sources where it is: first the scene's kernels, then its own motion. */
#include "sky/missions/motion.h"

#include "scene/provenance.h"
#include "sky/missions/earth.h"
#include "sky/sky.h"
#include "space/ellipsoid.h"
#include "space/utc.h"

#include <vernier/missions.h>

#include <stdio.h>

const vn_ephemeris *vn_ephemeris_of(const vn_scene *scene)
{
    for (size_t i = 0; i < scene->models.count; i++)
        if (scene->models.items[i]->provenance->ephemeris)
            return scene->models.items[i]->provenance->ephemeris;
    return NULL;
}

bool vn_is_double(const vn_scene *scene, const vn_model_data *model, size_t object)
{
    if (!model->provenance->ephemeris)
        return false;
    const vn_body_data *body = vn_body_of(model, object);
    const char *name = model->objects.items[object].name;
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)vn_body_number(body));
    vn_body_ref of_number = vn_look_up_body(scene, number, strlen(number));
    if (of_number.body && of_number.body != body && of_number.model->provenance->ephemeris)
        return true;
    return vn_look_up_body(scene, name, strlen(name)).body != body;
}

vn_moment vn_moment_at(const vn_scene *scene, vn_time time)
{
    const vn_sky *sky = vn_sky_of(scene);
    vn_moment moment = {scene, time, vn_utc_seconds(time), vn_earth_axes(VN_EARTH_TEME, time),
                        sky && sky->ecliptic ? vn_equator_to_ecliptic() : vn_identity()};
    moment.ephemeris = vn_ephemeris_of(scene);
    return moment;
}

vn_status vn_model_add_craft(vn_model_data *model, const vn_body *body, vn_motion *motion,
                             vn_error *err)
{
    bool is_noted = !motion->number || vn_note_body_number(model, motion->number);
    vn_status status = is_noted ? vn_model_add_body(model, body, err) : vn_fail_memory(err);
    if (status)
        vn_disown(&motion->owned);
    else
        vn_body_of(model, model->objects.count - 1)->motion = motion;
    return status;
}

bool vn_scene_has_missions(const vn_scene *scene, vn_time *usual_time)
{
    bool has_any = false;
    for (size_t i = 0; scene && i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        has_any |= model->provenance->is_mission;
        for (size_t object = 0; usual_time && model->has_bodies && object < model->objects.count;
             object++) {
            const vn_body_data *body = vn_body_of(model, object);
            if (body && body->motion && vn_time_delta(body->motion->usual_time, *usual_time) > 0)
                *usual_time = body->motion->usual_time;
        }
    }
    return has_any;
}

vn_status vn_fail_uncovered(vn_time time, const vn_span *spans, size_t count, vn_error *err)
{
    enum { MOST_LISTED = 3 };
    /* Those nearest to the time are listed. */
    size_t first = 0;
    while (first + MOST_LISTED < count && vn_time_delta(spans[first + 1].to, time) < 0)
        first++;
    char list[256] = "", texts[2][VN_TIME_TEXT_SIZE];
    for (size_t i = first; i < count && i < first + MOST_LISTED; i++) {
        /* So that each end, as it is rounded to the millisecond, is itself covered. */
        vn_span inner = spans[i];
        vn_time_add(&inner.from, 4.99e-4, NULL);
        vn_time_add(&inner.to, -4.99e-4, NULL);
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s to %s", used ? ", " : "",
                 vn_time_format(inner.from, true, texts[0]),
                 vn_time_format(inner.to, true, texts[1]));
    }
    return vn_fail_as(err, VN_OUT_OF_RANGE, "time_not_covered",
                      "the time %s is outside its coverage, which %s %s",
                      vn_time_format(time, true, texts[0]), count > MOST_LISTED ? "includes" : "is",
                      count ? list : "empty");
}

bool vn_may_be_in_kernels(const vn_body_data *body, const char *name, const vn_moment *moment)
{
    if (!moment->ephemeris || body->given.flags & VN_BODY_CATALOGUED)
        return false;
    const vn_motion *motion = body->motion;
    if (motion && motion->orbits) /* the satellite 499 is not NAIF's 499, which is Mars */
        return !vn_number_in_name(name, strlen(name));
    return !(motion && motion->state && motion->span_count);
}

vn_status vn_sourced_course(const vn_body_data *body, const char *name, const vn_moment *moment,
                            vn_course *out, vn_error *err)
{
    const vn_motion *motion = body->motion;
    vn_status status = VN_UNAVAILABLE;
    vn_course course = {0};
    bool is_satellite = motion && motion->orbits; /* real ones are named Miranda and Triton */
    if (body->given.parent && !is_satellite && vn_may_be_in_kernels(body, name, moment))
        status = moment->ephemeris->state(moment, name, body->given.parent, &course, err);
    bool is_unanswered = status == VN_UNAVAILABLE || status == VN_OUT_OF_RANGE;
    if (is_unanswered && motion && motion->state) {
        status = motion->state(motion, moment, &course, err);
        if (status && err)
            vn_error_prefix(err, "'%.80s'", name);
    } else if (is_unanswered) {
        status = motion ? VN_OUT_OF_RANGE : VN_UNAVAILABLE;
    }
    if (!status)
        *out = vn_turn_course(moment->to_scene, course);
    return status;
}

bool vn_sourced_axes(const vn_body_data *body, const char *name, const vn_moment *moment,
                     vn_mat3 *out)
{
    const vn_motion *motion = body->motion;
    vn_mat3 axes;
    vn_status status = VN_UNAVAILABLE;
    if (vn_may_be_in_kernels(body, name, moment))
        status = moment->ephemeris->attitude(moment, name, &axes, NULL);
    if (status && motion && motion->attitude)
        status = motion->attitude(motion, moment, &axes, NULL);
    if (!status)
        *out = vn_product(moment->to_scene, axes);
    return !status;
}
