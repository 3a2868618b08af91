/* Warnings about places that rest on less than their files suggest. Each is given once a scene,
   since time may run on. */
#include "sky/missions/doubts.h"

#include "sky/catalogue/catalogue.h"
#include "sky/theory.h"
#include "space/utc.h"

bool vn_scene_has_warning(const vn_scene *scene, const char *code)
{
    for (size_t i = 0; vn_scene_warning(scene, i); i++)
        if (strcmp(vn_scene_warning_code(scene, i), code) == 0)
            return true;
    return false;
}

static vn_status warn_of_old_elements(vn_scene *scene, vn_error *err)
{
    if (vn_scene_has_warning(scene, "elements_old"))
        return VN_OK;
    return vn_scene_warn(scene, err, "elements_old",
                         "a time is more than 30 days from the epoch of the satellite's "
                         "elements, so its place may be far off");
}

vn_status vn_warn_of_notes(const vn_sighting *s, vn_error *err)
{
    if (s->notes & VN_NOTE_OLD_ELEMENTS)
        VN_TRY(warn_of_old_elements(s->scene, err));
    if (s->notes & VN_NOTE_OUTSIDE_THEORY && !vn_scene_has_warning(s->scene, "time_outside_theory"))
        VN_TRY(vn_scene_warn(s->scene, err, "time_outside_theory",
                             "a time is outside the years " VN_THEORY_YEARS " of the built-in "
                             "ephemerides, so bodies may be degrees from their places"));
    if (s->notes & VN_NOTE_BARYCENTRE && !vn_scene_has_warning(s->scene, "barycentre_used"))
        VN_TRY(vn_scene_warn(s->scene, err, "barycentre_used",
                             "the kernels lack a planet's centre, so the barycentre of it and its "
                             "moons stands for it"));
    if (s->notes & VN_NOTE_NOT_FROM_KERNELS && !vn_scene_has_warning(s->scene, "not_from_kernels"))
        VN_TRY(vn_scene_warn(s->scene, err, "not_from_kernels",
                             "the kernels do not lead from '%.80s' to '%.80s', so a body's own "
                             "orbit fills in",
                             s->centre.name, s->target.name));
    return VN_OK;
}

static bool has_old_elements(const vn_placed *placed, double utc)
{
    const vn_motion *motion = placed->body->motion;
    return motion && motion->orbits && vn_placed_is_visible(placed) &&
           fabs(utc - vn_nearest_orbit(motion, utc)->epoch) > VN_SGP4_FRESH;
}

/* Any real catalogue has a few old sets, so it is old only if none is fresh. */
static bool is_all_old(const vn_swarm *swarm, double utc)
{
    for (size_t i = 0; i < swarm->count; i++)
        if (fabs(utc - vn_nearest_orbit(swarm->members[i].motion, utc)->epoch) <= VN_SGP4_FRESH)
            return false;
    return !swarm->model->hidden;
}

static bool shows_old_elements(const vn_sky *sky)
{
    double utc = vn_utc_seconds(sky->time);
    for (size_t i = 0; i < sky->bodies.count; i++)
        if (has_old_elements(&sky->bodies.items[i], utc))
            return true;
    for (size_t i = 0; sky->catalogue && i < sky->catalogue->swarms.count; i++)
        if (is_all_old(&sky->catalogue->swarms.items[i], utc))
            return true;
    return false;
}

/* A craft that is alone in its scene may well have the origin for its centre. Under a sun it is
   astray. */
static const vn_placed *find_stray(const vn_sky *sky)
{
    for (size_t i = 0; i < sky->bodies.count; i++) {
        const vn_placed *placed = &sky->bodies.items[i];
        bool lacks_parent = placed->body->given.parent && placed->parent == VN_NONE;
        if (lacks_parent && placed->body->motion && placed->light != VN_NONE)
            return placed;
    }
    return NULL;
}

vn_status vn_sky_warn_of_doubts(vn_sky *sky, vn_error *err)
{
    if (!sky->has_told_of_age && shows_old_elements(sky)) {
        VN_TRY(warn_of_old_elements(sky->scene, err));
        sky->has_told_of_age = true;
    }
    const vn_placed *stray = sky->has_told_of_stray ? NULL : find_stray(sky);
    if (!stray)
        return VN_OK;
    VN_TRY(vn_scene_warn(sky->scene, err, "name_unknown",
                         "'%.80s' moves about '%.80s', which the scene lacks, so it is shown "
                         "about the origin",
                         vn_placed_object(stray)->name, stray->body->given.parent));
    sky->has_told_of_stray = true;
    return VN_OK;
}
