/* share: a scene, with its heat map or its findings, as one page or as a static site. The scene is
   set up as for a picture, and then packed, so that the page has nothing left to work out. */
#include "workflow/share/share.h"

#include "platform/folders.h"
#include "platform/system.h"
#include "workflow/jobs/deviate/deviate.h"

#include <string.h>

/* What loading may hold, at 64 bytes a point: of each cloud for a page, and of all for a folder. */
#define PAGE_MEMORY (64ULL * VN_MOST_POINTS_IN_PAGE)
#define FOLDER_MEMORY (64ULL << 20)

static bool wants_folder(const char *output)
{
    bool exists = vn_file_identity(output, (uint64_t[2]){0});
    bool ends_in_slash = !*vn_file_name(output);
    return ends_in_slash || vn_is_folder(output) || (!exists && !*vn_name_extension(output));
}

static vn_status require_for(vn_job *job, const char *const *options, bool is_met, const char *need)
{
    for (; !is_met && *options; options++)
        if (vn_job_has(job, *options))
            return vn_job_misuse(job, "`%s` needs %s", *options, need);
    return VN_OK;
}

static vn_status check_usage(vn_job *job)
{
    static const char *const of_both[] = {"reference", "classes",      "exclude_classes",
                                          "tolerance", "min_coverage", NULL};
    static const char *const of_heat_map[] = {"mode", "max_distance", "range", NULL};
    static const char *const of_findings[] = {"scanner", "search", NULL};
    const vn_job_settings *settings = &job->settings;
    if (!settings->output || !*settings->output)
        return vn_job_misuse(job, "give `output` as OUT.html, or as FOLDER/ for large data");
    if (settings->deviation && settings->verify)
        return vn_job_misuse(job, "give either `deviation` or `verify`");
    VN_TRY(require_for(job, of_both, settings->deviation || settings->verify,
                       "`deviation` or `verify`"));
    VN_TRY(require_for(job, of_heat_map, settings->deviation, "`deviation`"));
    return require_for(job, of_findings, settings->verify, "`verify`");
}

/* A cloud that is read again for a folder, or that is too large for a page, need not be held. One
   that may have to stand on a body must be, and a scene file divides the memory among its models.
 */
static void limit_memory(vn_job *job, bool to_folder)
{
    const vn_name_list *inputs = &job->settings.inputs;
    for (size_t i = 0; i < inputs->count; i++)
        if (vn_name_ends_in(inputs->items[i], "json") ||
            strcmp(inputs->items[i], VN_SOLAR_SYSTEM) == 0)
            return;
    if (to_folder && job->host.open_source) /* its names may be no paths to read again */
        job->memory_share = 0;
    else
        job->cloud_limit = to_folder ? FOLDER_MEMORY / (inputs->count + 1) + 1 : PAGE_MEMORY;
}

static vn_status measure_heat_map(vn_job *job)
{
    double range;
    VN_TRY(vn_job_measure_scans(job, NULL, true));
    VN_TRY(vn_job_conclude_deviation(job));
    return vn_job_add_heat_map(job, &range);
}

/* Takes another job's step, whose result goes to the page and which writes nothing itself. */
static vn_status take_figures(vn_sharing *s, const char *key, vn_job_step *step)
{
    vn_job *job = s->job;
    const vn_result own = job->out;
    const char *output = job->settings.output;
    job->settings.output = NULL;
    vn_result_begin(&job->out, &job->host.allocator, VN_RESULT_JSON, own.units);
    vn_status status = step(job);
    vn_result_end(&job->out);
    s->figures_key = key;
    s->figures = job->out.text;
    job->out = own;
    job->settings.output = output;
    VN_TRY(status);
    VN_TRY(vn_job_set_clipping(job));
    return vn_job_set_camera(job);
}

/* The page cannot find the true sun without PROJ, so it gets the direction. */
static vn_status fix_sun(vn_job *job)
{
    vn_style style = {.struct_size = sizeof style};
    VN_TRY(vn_scene_get_style(job->scene, &style, &job->err));
    if (style.sun[0] == 0 && style.sun[1] == 0 && style.sun[2] == 0)
        memcpy(style.sun, job->true_sun, sizeof style.sun);
    return vn_scene_set_style(job->scene, &style, &job->err);
}

static bool has_kernels(const vn_scene *scene)
{
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(scene, vn_scene_model(scene, i), &info, NULL);
        if (info.format && strcmp(info.format, "spice") == 0)
            return true;
    }
    return false;
}

/* The page opens at a time for which it has samples. */
static vn_status set_span(vn_sharing *s)
{
    vn_job *job = s->job;
    const vn_job_settings *settings = &job->settings;
    if (!has_kernels(job->scene))
        return VN_OK;
    if (settings->start)
        VN_TRY(vn_time_parse(settings->start, &s->start, &job->err));
    if (settings->stop)
        VN_TRY(vn_time_parse(settings->stop, &s->stop, &job->err));
    vn_time now = vn_scene_time(job->scene);
    bool is_early = settings->start && vn_time_delta(now, s->start) < 0;
    bool is_late = settings->stop && vn_time_delta(now, s->stop) > 0;
    if (!is_early && !is_late)
        return VN_OK;
    if (settings->time)
        return vn_job_misuse(job, "`time` must lie between `start` and `stop`");
    return vn_scene_set_time(job->scene, settings->start ? s->start : s->stop, &job->err);
}

static vn_status set_view(vn_sharing *s)
{
    VN_TRY(vn_job_load_inputs(s->job, 0));
    VN_TRY(vn_job_set_sky(s->job));
    VN_TRY(set_span(s));
    VN_TRY(vn_job_set_clipping(s->job));
    return vn_job_set_camera(s->job);
}

vn_pack_options vn_share_pack_options(vn_sharing *s)
{
    const vn_job_settings *settings = &s->job->settings;
    s->sampling.struct_size = sizeof s->sampling;
    return VN_INIT(vn_pack_options, .memory = (uint64_t)settings->memory,
                   .progress = vn_job_progress(s->job, "packing", "the scene"),
                   .start = settings->start ? &s->start : NULL,
                   .stop = settings->stop ? &s->stop : NULL, .max_error = settings->max_error,
                   .sampling = &s->sampling);
}

static void put_sampling(vn_result *out, const vn_sampling *sampling)
{
    char text[VN_TIME_TEXT_SIZE];
    vn_put_object(out, "sampling");
    vn_put_text(out, "start", vn_time_format(sampling->start, true, text));
    vn_put_text(out, "stop", vn_time_format(sampling->stop, true, text));
    vn_put_count(out, "series", sampling->series);
    vn_put_count(out, "samples", sampling->samples);
    vn_put_number(out, "position_error", sampling->position_error, VN_METRES);
    vn_put_number(out, "attitude_error", sampling->attitude_error, VN_DEGREES);
    vn_put_close(out);
}

static vn_status share(vn_sharing *s)
{
    vn_job *job = s->job;
    VN_TRY(check_usage(job));
    bool to_folder = wants_folder(job->settings.output);
    VN_TRY(vn_read_viewer(s));
    if (to_folder)
        VN_TRY(vn_check_folder(job));
    else if (!job->host.open_sink && vn_same_file(job->settings.output, job->settings.viewer))
        return vn_fail_as(&job->err, VN_BAD_ARGUMENT, "output_is_input",
                          "%s: the output would overwrite the web viewer", job->settings.output);
    limit_memory(job, to_folder);
    if (job->settings.deviation)
        VN_TRY(take_figures(s, "deviation", measure_heat_map));
    else if (job->settings.verify)
        VN_TRY(take_figures(s, "verification", vn_run_verify));
    else
        VN_TRY(set_view(s));
    VN_TRY(fix_sun(job));
    bool samples = has_kernels(job->scene);
    if (!samples)
        VN_TRY(vn_job_warn_idle(job, "start stop max_error", "no input is a SPICE kernel"));
    VN_TRY(to_folder ? vn_share_folder(s) : vn_share_page(s));
    if (samples)
        put_sampling(&job->out, &s->sampling);
    return VN_OK;
}

vn_status vn_run_share(vn_job *job)
{
    vn_sharing s = {job, .viewer.mem = &job->host.allocator, .files.mem = &job->host.allocator,
                    .figures.mem = &job->host.allocator};
    vn_status status = share(&s);
    vn_buffer_free(&s.viewer);
    vn_buffer_free(&s.files);
    vn_buffer_free(&s.figures);
    return status;
}
