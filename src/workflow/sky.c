/* The options of time, bodies and frames. */
#include "workflow/job.h"
#include "workflow/values.h"

#include <vernier/missions.h>

/* A value of the form BODY, a separator, and the rest. */
typedef struct {
    char name[256];
    vn_object body;
    const char *rest;
} about_body;

static vn_status split_at_body(vn_job *job, const char *option, const char *text, char separator,
                               about_body *out)
{
    const char *end = strchr(text, separator);
    snprintf(out->name, sizeof out->name, "%.*s", end ? (int)(end - text) : 0, text);
    out->body = vn_scene_find_body(job->scene, out->name);
    if (end && out->body.id) {
        out->rest = end + 1;
        return VN_OK;
    }
    job->misused = !end;
    vn_error_set(&job->err, VN_BAD_ARGUMENT, "name_unknown",
                 "`%s`: '%.200s' does not start with a body of the scene and '%c'; the "
                 "input " VN_SOLAR_SYSTEM " brings the planets",
                 option, text, separator);
    vn_blame_option(&job->err, option);
    return VN_BAD_ARGUMENT;
}

static vn_status load_sky_files(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    about_body value;
    vn_source source;
    for (size_t i = 0; i < settings->maps.count; i++) {
        VN_TRY(split_at_body(job, "map", settings->maps.items[i], '=', &value));
        VN_TRY(vn_job_open_source(job, value.rest, &source));
        VN_TRY(vn_body_load_map_from(job->scene, value.body, &source, &job->err));
    }
    for (size_t i = 0; i < settings->elevations.count; i++) {
        VN_TRY(split_at_body(job, "elevation", settings->elevations.items[i], '=', &value));
        VN_TRY(vn_job_open_source(job, value.rest, &source));
        VN_TRY(vn_body_load_elevation_from(job->scene, value.body, &source, NULL, &job->err));
    }
    if (!settings->stars)
        return VN_OK;
    VN_TRY(vn_job_open_source(job, settings->stars, &source));
    return vn_scene_load_stars_from(job->scene, &source, NULL, &job->err);
}

/* Of its triangles, or else its points, or else its lines. An overlay has none. */
static vn_status main_extent(vn_job *job, vn_model model, vn_extent *out)
{
    vn_model_info info = {.struct_size = sizeof info};
    vn_model_extents extents = {.struct_size = sizeof extents};
    VN_TRY(vn_model_get_info(job->scene, model, &info, &job->err));
    if (!info.overlay)
        VN_TRY(vn_model_get_extents(job->scene, model, &extents, &job->err));
    *out = extents.triangles;
    if (!out->count)
        *out = extents.points.count ? extents.points : extents.lines;
    return VN_OK;
}

/* All data files go together, with the middle of the first one's base at the place. */
static vn_status stand_on_site(vn_job *job)
{
    about_body value;
    VN_TRY(split_at_body(job, "site", job->settings.site, ',', &value));
    double place[3] = {0};
    size_t count = strchr(value.rest, ',') == strrchr(value.rest, ',') ? 2 : 3;
    if (!vn_parse_numbers(value.rest, place, count))
        return vn_job_misuse(job, "`site` takes BODY,LATITUDE,LONGITUDE and an optional height");
    vn_site site = VN_INIT(vn_site, .body = value.name, .latitude = place[0], .longitude = place[1],
                           .height = place[2]);
    vn_pos origin;
    for (size_t i = 0; i < vn_scene_model_count(job->scene); i++) {
        vn_model model = vn_scene_model(job->scene, i);
        vn_extent extent;
        VN_TRY(main_extent(job, model, &extent));
        if (!extent.count)
            continue;
        if (!site.origin) {
            double size[3];
            vn_pos_delta(&extent.max, &extent.min, size);
            origin = extent.min;
            VN_TRY(vn_pos_offset(&origin, (double[]){size[0] / 2, size[1] / 2, 0}, &job->err));
            site.origin = &origin;
        }
        VN_TRY(vn_model_set_site(job->scene, model, &site, &job->err));
    }
    return VN_OK;
}

/* A scene with bodies is lit by its own Sun. */
static vn_status find_true_sun(vn_job *job)
{
    if (!job->has_time || vn_scene_has_bodies(job->scene))
        return VN_OK;
    vn_error cause;
    vn_status status =
        vn_scene_sun_direction(job->scene, vn_scene_time(job->scene), job->true_sun, &cause);
    if (status)
        return vn_job_warn(job, "sun_unknown",
                           "the time does not set the sun: %s; `crs` states a system",
                           cause.message);
    vn_put_direction(&job->out, "sun", job->true_sun);
    if (job->true_sun[2] < 0)
        return vn_job_warn(job, "sun_below_horizon", "at that time the sun is below the horizon");
    return VN_OK;
}

vn_status vn_job_bring_planets(vn_job *job)
{
    bool has_own =
        vn_scene_find_body(job->scene, "Sun").id || vn_scene_find_body(job->scene, "Earth").id;
    if (has_own || !vn_scene_has_missions(job->scene, NULL))
        return VN_OK;
    return vn_job_load(job, VN_SOLAR_SYSTEM, NULL);
}

/* Options that pose the camera end a scene file's ride, before a time can fail for its sake. */
static vn_status set_sight(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    bool has_pose = vn_job_has(job, "eye") || vn_job_has(job, "target") || settings->view;
    if (has_pose || settings->look_at || settings->through)
        VN_TRY(vn_scene_ride(job->scene, NULL, &job->err));
    if (settings->no_traces)
        vn_scene_set_traces(job->scene, false);
    uint64_t flags = (settings->light_time ? VN_SIGHT_LIGHT_TIME : 0U) |
                     (settings->aberration ? VN_SIGHT_ABERRATION : 0U);
    return flags ? vn_scene_set_light_time(job->scene, flags, &job->err) : VN_OK;
}

vn_status vn_job_set_sky(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    bool has_new_models = settings->inputs.count > 0;
    vn_time time = vn_scene_time(job->scene);
    if (has_new_models)
        VN_TRY(vn_job_bring_planets(job));
    VN_TRY(set_sight(job));
    vn_time usual = {INT32_MIN};
    if (has_new_models && !job->has_time && !job->host.scene &&
        vn_scene_has_missions(job->scene, &usual) && usual.seconds != INT32_MIN)
        time = usual;
    const char *given = settings->start ? settings->start : settings->time;
    if (given) {
        VN_TRY(vn_time_parse(given, &time, &job->err));
        job->has_time = true;
    }
    if (given || has_new_models)
        VN_TRY(vn_scene_set_time(job->scene, time, &job->err));
    VN_TRY(load_sky_files(job));
    if (settings->site)
        VN_TRY(stand_on_site(job));
    if (settings->site || has_new_models)
        VN_TRY(vn_scene_georeference(job->scene, &job->err));
    if (settings->frame)
        VN_TRY(vn_scene_set_frame(job->scene, settings->frame, &job->err));
    if (settings->no_labels)
        vn_scene_set_labels(job->scene, false);
    return find_true_sun(job);
}
