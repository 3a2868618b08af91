/* contour: lines of equal height on a surface, or on the TIN of a cloud. */
#include "workflow/jobs/contour/contour.h"

typedef struct {
    vn_result *out;
    bool lists_lines;
    uint64_t count, major_count;
    double lowest, highest;
} listing;

/* Only JSON lists the lines, which have thousands of points. */
static vn_status put_contour(void *user, const vn_contour *contour)
{
    listing *list = user;
    list->count++;
    list->major_count += contour->major;
    list->lowest = fmin(list->lowest, contour->height);
    list->highest = contour->height;
    vn_result *out = list->out;
    if (!list->lists_lines)
        return VN_OK;
    vn_put_object(out, NULL);
    vn_put_rounded(out, "height", contour->height, VN_METRES);
    vn_put_flag(out, "major", contour->major);
    vn_put_flag(out, "closed", contour->closed);
    vn_put_array(out, "points");
    for (size_t i = 0; i < contour->count; i++)
        vn_put_position(out, NULL, &contour->points[i]);
    vn_put_close(out);
    vn_put_close(out);
    return VN_OK;
}

vn_status vn_run_contour(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    if (settings->interval == 0)
        return vn_job_misuse(job, "give `interval`, the height between contours");
    if (settings->major != floor(settings->major))
        return vn_job_misuse(job, "`major` takes a whole number");
    if (settings->add_lines)
        vn_job_remove_lines(job, "contours");
    vn_survey survey;
    VN_TRY(vn_job_make_surface(job, false, &survey));
    vn_contour_options how =
        VN_INIT(vn_contour_options, .interval = settings->interval,
                .major_every = (uint64_t)settings->major, .objects = survey.objects.items,
                .object_count = survey.objects.count);
    vn_result *out = &job->out;
    listing list = {out, out->json && !settings->add_lines, .lowest = NAN, .highest = NAN};
    vn_put_system(job, (vn_model){0});
    vn_put_rounded(out, "interval", settings->interval, VN_METRES);
    if (list.lists_lines)
        vn_put_array(out, "contours");
    VN_TRY(vn_scene_visit_contours(job->scene, &how, put_contour, &list, &job->err));
    if (list.lists_lines)
        vn_put_close(out);
    vn_put_count(out, "count", list.count);
    vn_put_count(out, "major_count", list.major_count);
    vn_put_rounded(out, "lowest", list.lowest, VN_METRES);
    vn_put_rounded(out, "highest", list.highest, VN_METRES);
    vn_put_points(job, "points", &survey);
    vn_put_text(out, "output", settings->output);
    if (!list.count)
        VN_TRY(vn_job_warn(job, "no_contours",
                           "no multiple of `interval` passes through the surface"));
    if (settings->add_lines)
        VN_TRY(vn_job_add_contours(job, &how));
    return settings->output ? vn_save_contour_plan(job, &how) : VN_OK;
}
