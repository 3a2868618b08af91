/* The options of clipping, camera and style, applied over whatever a scene file or the host set. */
#include "workflow/properties.h"
#include "workflow/tools/timeline/timeline.h"

#include <vernier/missions.h>
#include <vernier/tools.h>

/* The box turns about the vertical through its centre, which moves its corner. */
static vn_status set_crop(vn_job *job)
{
    vn_crop crop = job->settings.crop;
    double angle = job->settings.crop_rotate * VN_PI / 180, c = cos(angle), s = sin(angle);
    memcpy(crop.rotation, (double[]){c, -s, 0, s, c, 0, 0, 0, 1}, sizeof crop.rotation);
    double x = crop.size[0] / 2, y = crop.size[1] / 2;
    double corner_shift[] = {x - (c * x - s * y), y - (s * x + c * y), 0};
    VN_TRY(vn_pos_offset(&crop.corner, corner_shift, &job->err));
    return vn_scene_set_crop(job->scene, &crop, &job->err);
}

vn_status vn_job_set_clipping(vn_job *job)
{
    const vn_section_list *sections = &job->settings.sections;
    if (sections->count)
        VN_TRY(vn_scene_set_sections(job->scene, sections->items, sections->count, &job->err));
    return vn_job_has(job, "crop") ? set_crop(job) : VN_OK;
}

static bool asks_for_a_pose(const vn_job *job)
{
    static const char *const options[] = {"eye", "target", "up", "view", "look_at", "frame"};
    for (size_t i = 0; i < VN_COUNT(options); i++)
        if (vn_job_has(job, options[i]))
            return true;
    return false;
}

/* Of the planets that come along with satellites' elements, only Earth matters. */
static bool starts_with_satellites(const vn_job *job)
{
    vn_model_info first = {.struct_size = sizeof first};
    vn_model_get_info(job->scene, vn_scene_model(job->scene, 0), &first, NULL);
    return vn_is_of_satellites(&first);
}

/* Options come first, then a scene file's pose, and what is still open is fitted to the scene. */
static vn_status set_pose(vn_job *job)
{
    /* Where the camera looks for no `view`, and for top, north, south, east and west. */
    static const double directions[][3] = {{0, 0, 0}, {0, 0, -1}, {0, -1, 0},
                                           {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}};
    const vn_job_settings *settings = &job->settings;
    vn_fit_options fit = VN_INIT(vn_fit_options, .keep_height = true);
    memcpy(fit.direction, directions[settings->view], sizeof fit.direction);

    const vn_load_result *file = &job->file_pose;
    if (!settings->view && !settings->look_at && !settings->frame) {
        fit.eye = file->has_eye ? &file->eye : NULL;
        fit.target = file->has_target ? &file->target : NULL;
        memcpy(fit.up, file->up, sizeof fit.up);
    }
    if (vn_job_has(job, "eye"))
        fit.eye = &settings->eye;
    if (vn_job_has(job, "target"))
        fit.target = &settings->target;
    if (vn_job_has(job, "up"))
        memcpy(fit.up, settings->up, sizeof fit.up);
    if (settings->look_at)
        VN_TRY(vn_job_find_subject(job, &fit));
    else if (!fit.target && starts_with_satellites(job))
        fit.object = vn_scene_find_body(job->scene, "Earth");

    if (!fit.eye || !fit.target)
        return vn_scene_fit(job->scene, &fit, &job->err);
    bool has_up = fit.up[0] != 0 || fit.up[1] != 0 || fit.up[2] != 0;
    vn_camera_look_at(vn_scene_camera(job->scene), fit.eye, fit.target, has_up ? fit.up : NULL);
    return VN_OK;
}

/* Whether the options ask for a ride. A film over a span of time follows what it looks at. */
static bool asks_for_a_ride(const vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    bool follows = settings->look_at && settings->start && !vn_job_has(job, "eye") &&
                   !vn_job_has(job, "target") && !settings->view;
    return follows || settings->through || settings->behind || settings->distance > 0;
}

/* A scene file's or a host's ride, with the options over it. */
static vn_status set_ride(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    if (vn_job_has(job, "eye") || vn_job_has(job, "target") || settings->view || settings->plan)
        return vn_job_misuse(job, "a camera that follows something or looks through an instrument "
                                  "takes no `eye`, `target`, `view` or `plan`");
    vn_ride ride = VN_INIT(vn_ride, .instrument = settings->through, .subject = settings->look_at);
    vn_scene_get_ride(job->scene, &ride);
    bool frames_subject = ride.subject || settings->behind || settings->distance > 0;
    if (ride.instrument && (frames_subject || vn_job_has(job, "up") || settings->ortho > 0))
        return vn_job_misuse(job, "a view through an instrument takes no `look_at`, `behind`, "
                                  "`distance`, `up` or `ortho`");
    if (!ride.instrument && !ride.subject)
        return vn_job_misuse(job, "`behind` and `distance` go with `look_at`");
    ride.behind = settings->behind ? settings->behind : ride.behind;
    ride.distance = settings->distance > 0 ? settings->distance : ride.distance;
    ride.fov = ride.instrument && settings->fov > 0 ? settings->fov : ride.fov;
    if (vn_job_has(job, "up"))
        memcpy(ride.up, settings->up, sizeof ride.up);
    vn_eye_frame frame;
    VN_TRY(vn_job_eye_frame(job, &frame));
    bool has_own_size = settings->size[0] || frame.width != 1280 || frame.height != 720;
    ride.shapes_viewport = !has_own_size && job->owns_scene && job->kind->run != vn_job_set_view;
    return vn_scene_ride(job->scene, &ride, &job->err);
}

static void override_style(const vn_job *job, vn_style *style)
{
    const vn_job_settings *settings = &job->settings;
    if (settings->msaa)
        style->samples = settings->msaa == VN_CHOSE_ONE_SAMPLE ? 1 : 4;
    if (vn_job_has(job, "background")) {
        style->background = settings->background;
        style->has_background = true;
    }
    if (settings->color)
        style->point_colors = settings->color - 1;
    if (settings->point_size > 0)
        style->point_size = fmin(settings->point_size, 64);
    if (vn_job_has(job, "sun"))
        memcpy(style->sun, settings->sun, sizeof style->sun);
    style->shadows = style->shadows || settings->shadows;
    style->no_edges = style->no_edges || settings->no_edges;
    style->no_ambient_occlusion = style->no_ambient_occlusion || settings->no_ambient_occlusion;
    style->xray = style->xray || settings->xray;
    style->unlit = style->unlit || settings->unlit;
    style->no_gizmos = style->no_gizmos || settings->no_gizmos;
    style->full_detail = style->full_detail || settings->full_detail;
}

static vn_status set_style(vn_job *job)
{
    vn_style style = {.struct_size = sizeof style};
    VN_TRY(vn_scene_get_style(job->scene, &style, &job->err));
    override_style(job, &style);
    job->draw.struct_size = sizeof job->draw;
    VN_TRY(vn_style_draw_options(&style, job->true_sun, &job->draw, &job->err));
    job->draw.legend_unit = job->settings.out_unit ? job->out.units->metres : 0;
    job->draw.progress = vn_job_progress(job, "preparing", "the scene");
    return vn_scene_set_style(job->scene, &style, &job->err);
}

vn_status vn_job_eye_frame(vn_job *job, vn_eye_frame *out)
{
    return vn_camera_frame(vn_scene_camera(job->scene), out, &job->err);
}

static vn_status warn_of_scrubbed_camera(vn_job *job)
{
    vn_eye_frame frame;
    VN_TRY(vn_job_eye_frame(job, &frame));
    if (frame.scrubbed & VN_SCRUBBED_TARGET)
        VN_TRY(vn_job_warn(job, "eye_at_target",
                           "the eye is at the target, so the camera looks along +Y"));
    if (frame.scrubbed & VN_SCRUBBED_UP)
        VN_TRY(vn_job_warn(job, "up_along_view",
                           "the up vector lies along the view, so +Z is up, or else +Y"));
    if (frame.scrubbed & (VN_SCRUBBED_LENS | VN_SCRUBBED_NEAR))
        VN_TRY(vn_job_warn(job, "lens_replaced",
                           "a lens or near plane below 1e-12 is replaced by its default"));
    return VN_OK;
}

/* A viewer that is told nothing else opens on the body that a mission's craft moves about. */
static vn_status look_at_mission(vn_job *job)
{
    vn_object craft = vn_find_craft(job->scene, 0);
    vn_object_info parent = {.struct_size = sizeof parent};
    vn_fit_options fit =
        VN_INIT(vn_fit_options, .object = vn_scene_parent_body(job->scene, (vn_model){0}, craft));
    bool is_for_viewer = vn_lists_word("view share", job->kind->name);
    if (!is_for_viewer || *vn_scene_frame(job->scene) || vn_scene_get_ride(job->scene, NULL) ||
        vn_object_get_info(job->scene, fit.object, &parent, NULL) != VN_OK)
        return VN_OK;
    VN_TRY(vn_scene_set_frame(job->scene, parent.name, &job->err));
    fit.keep_height = true;
    return vn_scene_fit(job->scene, &fit, &job->err);
}

/* A plan would fill the picture, so it is fitted to the left of a column for the legend. */
static vn_status show_plan_beside_legend(vn_job *job)
{
    vn_camera *camera = vn_scene_camera(job->scene);
    vn_eye_frame whole, fitted;
    VN_TRY(vn_job_eye_frame(job, &whole));
    /* Enough for labels of 24 letters. The legend grows with a picture of over 1,400 pixels. */
    uint32_t column = (uint32_t)fmin(fmax(220, whole.width / 6.0), whole.width * 0.4);
    vn_camera_set_viewport(camera, whole.width - column, whole.height);
    vn_status status = vn_job_show_plan(job);
    vn_camera_set_viewport(camera, whole.width, whole.height);
    VN_TRY(status);
    VN_TRY(vn_job_eye_frame(job, &fitted));
    double metres_a_pixel = 2 * fitted.half_height / fitted.height;
    vn_camera_move(camera, (double[]){metres_a_pixel * column / 2, 0, 0});
    return VN_OK;
}

vn_status vn_job_set_camera(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    vn_camera *camera = vn_scene_camera(job->scene);
    if (settings->size[0])
        vn_camera_set_viewport(camera, settings->size[0], settings->size[1]);
    bool has_legend = settings->color_by && !settings->unlit;
    if (settings->plan)
        VN_TRY(has_legend ? show_plan_beside_legend(job) : vn_job_show_plan(job));
    if (settings->fov > 0)
        vn_camera_set_perspective(camera, settings->fov);
    if (settings->ortho > 0)
        vn_camera_set_orthographic(camera, settings->ortho);
    if (settings->near_distance > 0)
        vn_camera_set_near(camera, settings->near_distance);
    /* A host's scene that came with models has its own view, and so has a plan. */
    bool has_view = (job->lent_models && !job->host.fits_view) || settings->plan;
    bool file_has_pose = job->file_pose.has_eye || job->file_pose.has_target;
    bool rides_on = vn_scene_get_ride(job->scene, NULL) && !settings->plan;
    if (rides_on || asks_for_a_ride(job))
        VN_TRY(set_ride(job));
    else if (!has_view || asks_for_a_pose(job) || (file_has_pose && !settings->plan))
        VN_TRY(set_pose(job));
    if (!has_view && !asks_for_a_pose(job) && !file_has_pose)
        VN_TRY(look_at_mission(job));
    VN_TRY(warn_of_scrubbed_camera(job));
    return set_style(job);
}

vn_status vn_job_refine(vn_job *job, bool full_detail)
{
    /* A job that reports on many pictures at once leaves job->draw without progress. */
    bool reports = job->draw.progress.report != NULL;
    vn_refine_options options = VN_INIT(vn_refine_options, .full_detail = full_detail);
    if (reports)
        options.progress = vn_job_progress(job, "reading", "the points in view");
    VN_TRY(vn_scene_refine(job->scene, &options, &job->err));
    if (reports)
        job->draw.progress = vn_job_progress(job, "preparing", "the scene");
    return VN_OK;
}

vn_status vn_job_set_view(vn_job *job)
{
    VN_TRY(vn_job_load_inputs(job, 0));
    VN_TRY(vn_job_set_sky(job));
    VN_TRY(vn_job_set_clipping(job));
    return vn_job_set_camera(job);
}

vn_status vn_run_view(vn_job *job)
{
    VN_TRY(vn_job_set_view(job));
    bool file_has_pose = job->file_pose.has_eye || job->file_pose.has_target;
    if (job->out.json)
        vn_put_flag(&job->out, "posed",
                    asks_for_a_pose(job) || job->settings.plan || file_has_pose);
    return VN_OK;
}
