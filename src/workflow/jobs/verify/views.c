/* The pictures of verify, and the words that go with each: an overview coloured by status, and a
   view of each element that needs attention, which the report and BCF share. */
#include "base/parallel.h"
#include "workflow/jobs/verify/verify.h"
#include "workflow/paper/sheet.h"

#include <string.h>

enum { VIEW_WIDTH = 640, VIEW_HEIGHT = 420, MOST_SNAPSHOTS = 500 };

/* ---- Words ---- */

static void describe_shift(const vn_job *job, const vn_finding *finding, vn_buffer *out)
{
    static const char *const ways[3][2] = {{"+X", "−X"}, {"+Y", "−Y"}, {"up", "down"}};
    const vn_unit_system *units = vn_deviation_units(job);
    vn_vec3 shift = vn_load(finding->shift);
    double length = vn_length(shift);
    if (length > job->verifying->tolerance / 4) {
        vn_buffer_print(out, "Built %s from its design",
                        vn_quantity_text(length, VN_METRES, units).text);
        const char *lead = ":";
        for (int axis = 0; axis < 3; axis++) {
            if (fabs(shift.at[axis]) < length / 20)
                continue;
            vn_buffer_print(out, "%s %s %s%s", lead,
                            vn_quantity_text(fabs(shift.at[axis]), VN_METRES, units).text,
                            axis < 2 ? "toward " : "", ways[axis][shift.at[axis] < 0]);
            lead = ",";
        }
        vn_buffer_add(out, ". ");
    }
    if (finding->largest > length + job->verifying->tolerance / 4)
        vn_buffer_print(out, "It is tilted by %s°, and up to %s off. ",
                        vn_with_decimals(finding->tilt, 2).text,
                        vn_quantity_text(finding->largest, VN_METRES, units).text);
}

void vn_describe_finding(const vn_job *job, const vn_finding *finding, vn_buffer *out)
{
    if (finding->status == VN_MISSING) {
        vn_buffer_print(
            out, "Rays from a scanner passed through its place, and it was not found within %s.",
            vn_quantity_text(job->verifying->search, VN_METRES, job->out.units).text);
        return;
    }
    describe_shift(job, finding, out);
    if (finding->absent >= 0.1)
        vn_buffer_print(out, "Rays passed through %s%% of what was in view of it. ",
                        vn_with_decimals(100 * finding->absent, 0).text);
    vn_buffer_print(out, "The scan covers %s%% of it, with an RMS of %s, and fixes %s.",
                    vn_with_decimals(100 * finding->coverage, 0).text,
                    vn_quantity_text(finding->rms, VN_METRES, vn_deviation_units(job)).text,
                    finding->fixed == 1   ? "one direction"
                    : finding->fixed == 2 ? "two directions"
                                          : "all three directions");
}

/* ---- Pictures ---- */

vn_status vn_draw_overview(vn_job *job)
{
    vn_verifying *run = job->verifying;
    VN_TRY(vn_verification_show(run->verification, VN_ALL_FINDINGS, NULL, &job->err));
    VN_TRY(vn_job_set_clipping(job));
    VN_TRY(vn_job_set_camera(job));
    return vn_job_take_picture(job, &run->overview);
}

static const void *keep(vn_job *job, const void *bytes, size_t size)
{
    void *copy = vn_job_memory(job, size + 1, 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static vn_status take_snapshot(vn_job *job, vn_picture *picture, vn_verified *element)
{
    VN_TRY(vn_job_take_picture(job, picture));
    vn_buffer png = {&job->host.allocator};
    vn_status status = vn_encode_picture(job, picture, &png);
    element->snapshot = status ? NULL : keep(job, png.bytes.items, png.bytes.count);
    element->snapshot_size = png.bytes.count;
    vn_buffer_free(&png);
    return status || element->snapshot ? status : VN_OUT_OF_MEMORY;
}

/* The findings stand without a GPU, so a picture that fails is only noted. */
static vn_status excuse(vn_job *job, vn_status status, bool *can_draw)
{
    if (status == VN_OK || status == VN_CANCELLED || status == VN_OUT_OF_MEMORY)
        return status;
    *can_draw = false;
    return vn_job_warn(job, "views_missing", "pictures of the findings are left out: %s",
                       job->err.message);
}

static vn_status view_each(vn_job *job, bool can_draw)
{
    vn_verifying *run = job->verifying;
    vn_picture picture = {0};
    job->draw.progress = (vn_progress){0};
    for (size_t i = 0; i < run->flagged_count; i++) {
        vn_progress progress = vn_job_progress(job, "drawing", "the findings");
        VN_TRY(vn_report(&progress, (double)i / (double)run->flagged_count, &job->err));
        vn_verified *element = run->flagged[i];
        vn_finding_view *view = &element->view;
        view->struct_size = sizeof *view;
        VN_TRY(vn_verification_show(run->verification, element->index, view, &job->err));
        view->in_the_way = keep(job, view->in_the_way, view->in_the_way_count * sizeof(vn_object));
        if (!view->in_the_way)
            return VN_OUT_OF_MEMORY;
        if (can_draw && i < MOST_SNAPSHOTS)
            VN_TRY(excuse(job, take_snapshot(job, &picture, element), &can_draw));
    }
    if (can_draw && run->flagged_count > MOST_SNAPSHOTS)
        return vn_job_warn(
            job, "views_limited",
            "only the first %d of %zu findings have a picture; `where` narrows them down",
            MOST_SNAPSHOTS, run->flagged_count);
    return VN_OK;
}

/* A host's camera is put back as it was. */
static void restore_camera(vn_camera *camera, const vn_camera_settings *settings, const vn_pos *eye)
{
    vn_camera_set_viewport(camera, settings->width, settings->height);
    vn_camera_look_at(camera, eye, &settings->exact_target,
                      settings->up_given ? settings->up : NULL);
    if (settings->ortho_height > 0)
        vn_camera_set_orthographic(camera, settings->ortho_height);
    else
        vn_camera_set_perspective(camera, settings->fov);
}

vn_status vn_take_views(vn_job *job)
{
    bool can_draw = true;
    if (job->settings.report && !job->verifying->overview.pixels)
        VN_TRY(excuse(job, vn_draw_overview(job), &can_draw));
    else if (!job->verifying->overview.pixels)
        VN_TRY(vn_job_set_camera(job));
    if (!can_draw)
        job->verifying->overview.pixels = NULL;

    vn_camera *camera = vn_scene_camera(job->scene);
    vn_camera_settings settings = {.struct_size = sizeof settings};
    vn_eye_frame frame;
    VN_TRY(vn_camera_get_settings(camera, &settings, &job->err));
    VN_TRY(vn_job_eye_frame(job, &frame));
    /* Sections that open the overview up would cut findings away. */
    vn_section sections[VN_MAX_SECTIONS];
    vn_crop crop;
    size_t section_count = vn_scene_get_sections(job->scene, sections);
    bool has_crop = vn_scene_get_crop(job->scene, &crop);
    VN_TRY(vn_scene_set_sections(job->scene, NULL, 0, &job->err));
    VN_TRY(vn_scene_set_crop(job->scene, NULL, &job->err));
    vn_camera_set_viewport(camera, VIEW_WIDTH, VIEW_HEIGHT);
    vn_status status = view_each(job, can_draw);
    restore_camera(camera, &settings, &frame.eye);
    vn_scene_set_sections(job->scene, sections, section_count, NULL);
    vn_scene_set_crop(job->scene, has_crop ? &crop : NULL, NULL);
    return status;
}

/* ---- BCF ---- */

/* Moves a buffer's text to the job's memory. NULL sets the error. */
static const char *keep_text(vn_job *job, vn_buffer *text)
{
    const char *kept = text->failed ? NULL : keep(job, text->bytes.items, text->bytes.count);
    if (!kept)
        (void)vn_fail_memory(&job->err);
    vn_buffer_free(text);
    return kept;
}

static vn_status fill_topic(vn_job *job, const vn_verified *element, vn_bcf_topic *topic)
{
    uint32_t status = element->finding.status;
    *topic = VN_INIT(vn_bcf_topic, .object = element->finding.object,
                     .label = vn_finding_status_name(status),
                     .color = vn_finding_status_color(status), .view = &element->view,
                     .snapshot = element->snapshot, .snapshot_size = element->snapshot_size);
    vn_buffer text = {&job->host.allocator};
    vn_buffer_print(&text, "%s: %s", status == VN_MISSING ? "Missing" : "Displaced",
                    *element->name ? element->name : element->class);
    topic->title = keep_text(job, &text);
    vn_describe_finding(job, &element->finding, &text);
    if (*element->class)
        vn_buffer_print(&text, "\nClass: %s", element->class);
    if (*element->storey)
        vn_buffer_print(&text, "\nStorey: %s", element->storey);
    topic->description = keep_text(job, &text);
    return topic->title && topic->description ? VN_OK : VN_OUT_OF_MEMORY;
}

vn_status vn_write_topics(vn_job *job)
{
    const vn_verifying *run = job->verifying;
    vn_bcf_topic *topics = vn_job_memory(job, run->flagged_count, sizeof *topics);
    if (!topics)
        return VN_OUT_OF_MEMORY;
    size_t without_guid = 0;
    for (size_t i = 0; i < run->flagged_count; i++) {
        VN_TRY(fill_topic(job, run->flagged[i], &topics[i]));
        without_guid += strlen(run->flagged[i]->guid) != 22;
    }
    if (without_guid)
        VN_TRY(vn_job_warn(job, "topics_without_guid",
                           "%zu findings are of elements with no IFC GlobalId, so their topics "
                           "select nothing",
                           without_guid));
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, job->settings.output, &sink));
    return vn_write_bcf_to(job->scene, topics, run->flagged_count, vn_time_now(), &sink, &job->err);
}
