/* render: one picture of the scene, or of a scan's deviations as a heat map. */
#include "workflow/jobs/deviate/deviate.h"

static bool has_heat_map_options(const vn_job *job)
{
    static const char *const options[] = {"mode",      "reference",    "classes", "exclude_classes",
                                          "tolerance", "max_distance", "range"};
    for (size_t i = 0; i < VN_COUNT(options); i++)
        if (vn_job_has(job, options[i]))
            return true;
    return false;
}

static vn_status set_heat_map_view(vn_job *job)
{
    double range;
    VN_TRY(vn_job_measure_scans(job, NULL, true));
    VN_TRY(vn_job_add_heat_map(job, &range));
    vn_put_rounded(&job->out, "range", range, VN_METRES);
    VN_TRY(vn_job_set_clipping(job));
    return vn_job_set_camera(job);
}

static vn_status save_scene_file(vn_job *job)
{
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, job->settings.save, &sink));
    return vn_scene_save_to(job->scene, &sink, &job->err);
}

vn_status vn_run_render(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    if (!settings->output && !job->host.take_picture)
        return vn_job_misuse(job, "give the picture's file with `output` OUT.png");
    if (!settings->deviation && has_heat_map_options(job))
        return vn_job_misuse(job, "the options of a heat map need `deviation`");
    vn_job_start_opening_device(job);
    VN_TRY(settings->deviation ? set_heat_map_view(job) : vn_job_set_view(job));
    VN_TRY(vn_job_protect_inputs(job, settings->save));
    VN_TRY(vn_job_draw_to_output(job));
    return settings->save ? save_scene_file(job) : VN_OK;
}
