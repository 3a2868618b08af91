/* station: from a station and an offset to a position, or from each point of a survey to its
   station, offset and height error, against the profile and against a design surface. */
#include "workflow/job.h"

#include <vernier/export.h>

typedef struct {
    vn_job *job;
    vn_object alignment;
    size_t count, beyond, unknown;
} survey;

/* As text, a station in metres stays a plain length, which `at` takes back. */
static void put_station_value(vn_result *out, double station)
{
    vn_put_rounded(out, "station", station, vn_is_in_feet(out->units) ? VN_STATION : VN_METRES);
}

static void put_located(vn_job *job, const vn_point_info *point, const vn_station *found,
                        double surface_error)
{
    vn_result *out = &job->out;
    vn_put_object(out, NULL);
    vn_put_text(out, "name", point->name);
    vn_put_position(out, "position", &point->position);
    put_station_value(out, found->station);
    vn_put_rounded(out, "offset", found->offset, VN_METRES);
    vn_put_rounded(out, "height_error", found->height_error, VN_METRES);
    if (job->deviation)
        vn_put_rounded(out, "surface_error", surface_error, VN_METRES);
    if (out->json || found->region > 1)
        vn_put_index(out, "region", found->region);
    if (out->json || found->beyond)
        vn_put_flag(out, "beyond", found->beyond);
    vn_put_close(out);
}

static vn_status locate_point(void *user, const vn_point_info *point)
{
    survey *points = user;
    vn_job *job = points->job;
    vn_station found = {.struct_size = sizeof found};
    vn_status status =
        vn_alignment_locate(job->scene, points->alignment, &point->position, &found, &job->err);
    if (status == VN_UNSUPPORTED) {
        found.station = found.offset = found.height_error = NAN;
        points->unknown++;
    } else if (status) {
        return status;
    }
    points->count++;
    points->beyond += found.beyond;
    double surface_error = NAN;
    if (job->deviation)
        VN_TRY(vn_deviation_add_points(job->deviation, &point->position, (double[3]){0}, 1,
                                       &surface_error, NULL, &job->err));
    if (vn_job_lists_all(job))
        put_located(job, point, &found, surface_error);
    return VN_OK;
}

static vn_status judge_survey(vn_job *job, const survey *points)
{
    const char *name = job->settings.points;
    if (!points->count)
        return vn_fail_as(&job->err, VN_BAD_FILE, "no_points", "%s: it has no points", name);
    if (points->beyond)
        VN_TRY(vn_job_warn(job, "points_beyond_alignment",
                           "%s: %zu points lie past an end of the alignment, and are measured "
                           "along its tangent",
                           name, points->beyond));
    if (points->unknown)
        VN_TRY(vn_job_warn(job, "points_without_station",
                           "%s: %zu points lie beside a spiral that is not calculated, and have no "
                           "station",
                           name, points->unknown));
    return VN_OK;
}

static vn_status write_table(vn_job *job, vn_object alignment, vn_model model)
{
    vn_sink sink;
    VN_TRY(vn_job_protect_inputs(job, job->settings.output));
    VN_TRY(vn_job_open_sink(job, job->settings.output, &sink));
    vn_export_options options =
        VN_INIT(vn_export_options, .unit = job->out.units->metres, .design = job->deviation);
    return vn_export_stations(job->scene, alignment, model, &options, &sink, &job->err);
}

/* The design is the surface that `design` names, or else those of the last of several inputs. Its
   models run from `first` up to those of the survey, which may have a surface of its own. */
static vn_status take_design(vn_job *job, vn_model first, vn_model shots)
{
    const char *name = job->settings.design;
    size_t most = 0, count = 0, shown = 0;
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);)
        most++;
    vn_object *others = vn_job_memory(job, most, sizeof *others);
    if (!others)
        return VN_OUT_OF_MEMORY;
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);) {
        bool is_in_last_input = walk.info.model.id >= first.id && walk.info.model.id < shots.id;
        bool is_design =
            name ? strcmp(name, walk.info.name) == 0 || vn_model_is_named(&walk.model, name)
                 : is_in_last_input;
        shown += is_design;
        if (!is_design && walk.info.visible)
            others[count++] = walk.object;
    }
    if (!shown)
        return vn_fail_as(&job->err, VN_BAD_ARGUMENT, "name_unknown",
                          "no surface is named '%.200s'; info with `objects` lists them",
                          name ? name : "");
    for (size_t i = 0; i < count; i++)
        vn_object_set_visible(job->scene, others[i], false, NULL);
    vn_deviation_options how = VN_INIT(vn_deviation_options, .mode = VN_DEVIATION_VERTICAL);
    vn_status status = vn_deviation_create(job->scene, &how, &job->deviation, &job->err);
    for (size_t i = 0; i < count; i++)
        vn_object_set_visible(job->scene, others[i], true, NULL);
    return status;
}

static vn_status put_surface_errors(vn_job *job)
{
    vn_deviation_statistics all = {.struct_size = sizeof all};
    VN_TRY(vn_deviation_get_statistics(job->deviation, 0, &all, &job->err));
    vn_put_object(&job->out, "surface_errors");
    vn_put_count(&job->out, "count", all.count);
    vn_put_rounded(&job->out, "min", all.min, VN_METRES);
    vn_put_rounded(&job->out, "max", all.max, VN_METRES);
    vn_put_rounded(&job->out, "mean", all.mean, VN_METRES);
    vn_put_rounded(&job->out, "rms", all.rms, VN_METRES);
    vn_put_close(&job->out);
    if (!all.unmatched)
        return VN_OK;
    return vn_job_warn(job, "points_off_design",
                       "%s: %s points have no design surface above or below them",
                       job->settings.points, vn_count_text(all.unmatched).text);
}

static vn_status locate_survey(vn_job *job, vn_object alignment, vn_model model)
{
    survey points = {job, alignment};
    if (vn_job_lists_all(job))
        vn_put_array(&job->out, "points");
    VN_TRY(vn_model_visit_points(job->scene, model, locate_point, &points, &job->err));
    if (vn_job_lists_all(job))
        vn_put_close(&job->out);
    vn_put_count(&job->out, "count", points.count);
    VN_TRY(judge_survey(job, &points));
    if (job->deviation)
        VN_TRY(put_surface_errors(job));
    return job->settings.output ? write_table(job, alignment, model) : VN_OK;
}

static vn_status put_station(vn_job *job, vn_object alignment)
{
    vn_station found;
    const vn_name_list *at = &job->settings.at;
    if (at->count > 1)
        VN_TRY(vn_job_warn(job, "option_has_no_effect", "only the last `at` counts"));
    VN_TRY(vn_job_find_station(job, alignment, at->items[at->count - 1], &found));
    if (isnan(found.grade))
        VN_TRY(vn_job_warn(job, "station_without_profile",
                           "there is no profile at that station, so the height is 0"));
    vn_result *out = &job->out;
    put_station_value(out, found.station);
    vn_put_rounded(out, "offset", found.offset, VN_METRES);
    vn_put_position(out, "position", &found.position);
    vn_put_rounded(out, "bearing", found.bearing, VN_DEGREES);
    vn_put_rounded(out, "grade", found.grade, VN_GRADE);
    return VN_OK;
}

vn_status vn_run_station(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    if (!settings->at.count == !settings->points)
        return vn_job_misuse(job, "give either `at` STATION or `points` SURVEY");
    if (settings->at.count && settings->output)
        return vn_job_misuse(job, "`output` goes with `points`");
    bool has_design = settings->design || settings->inputs.count > 1;
    if (settings->at.count && has_design)
        return vn_job_misuse(job, "a design surface goes with `points`");
    vn_object alignment = {0};
    vn_object_info route = {0};
    vn_model shots = {0};
    size_t last = settings->inputs.count ? settings->inputs.count - 1 : 0;
    for (size_t i = 0; i < last; i++)
        VN_TRY(vn_job_load(job, settings->inputs.items[i], NULL));
    size_t design_model = vn_scene_model_count(job->scene);
    VN_TRY(vn_job_load_inputs(job, last));
    VN_TRY(vn_job_find_alignment(job, &alignment, &route));
    vn_put_text(&job->out, "alignment", route.name);
    if (settings->points)
        VN_TRY(vn_job_load(job, settings->points, &shots));
    VN_TRY(vn_job_share_system(job, route.model, true));
    vn_put_system(job, route.model);
    if (has_design)
        VN_TRY(take_design(job, vn_scene_model(job->scene, design_model), shots));
    return settings->points ? locate_survey(job, alignment, shots) : put_station(job, alignment);
}
