/* Drawing a job's scene, and writing the picture with its labels and its object ids. */
#include "workflow/job.h"

vn_status vn_job_take_picture(vn_job *job, vn_picture *out)
{
    /* Ids are a pick, and picks need every point that shows. */
    bool picks = job->settings.id || job->host.picks_picture;
    bool full_detail = (job->draw.flags & VN_DRAW_FULL_DETAIL) || picks;
    VN_TRY(vn_job_refine(job, full_detail));
    VN_TRY(vn_job_open_renderer(job));
    VN_TRY(vn_renderer_draw(job->renderer, &job->draw, &job->err));
    vn_eye_frame frame;
    VN_TRY(vn_job_eye_frame(job, &frame));
    out->width = frame.width;
    out->height = frame.height;
    size_t count = (size_t)frame.width * frame.height;
    if (!out->pixels)
        out->pixels = vn_job_memory(job, count, 4);
    if (!out->pixels)
        return VN_OUT_OF_MEMORY;
    return vn_renderer_read(job->renderer, out->pixels, count * 4, &job->err);
}

vn_status vn_job_save_picture(vn_job *job, const vn_picture *picture, const char *name)
{
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, name, &sink));
    return vn_write_image_to(&sink, picture->width, picture->height, picture->pixels, &job->err);
}

static void put_label(void *user, const char *text, double x, double y)
{
    vn_result *out = user;
    vn_put_object(out, NULL);
    vn_put_text(out, "name", text);
    vn_put_pixel(out, "pixel", x - 0.5, y - 0.5); /* in a result, X,Y is a pixel's centre */
    vn_put_close(out);
}

/* Picks the whole view, and lists what shows in it. */
static vn_status put_ids(vn_job *job)
{
    vn_pick_destroy(job->pick);
    job->pick = NULL;
    VN_TRY(vn_pick_request(job->renderer, &job->draw, NULL, &job->pick, &job->err));
    const vn_object *objects;
    size_t count;
    VN_TRY(vn_pick_objects(job->pick, &objects, &count, &job->err));
    vn_put_array(&job->out, "ids");
    for (size_t i = 0; i < count; i++) {
        vn_put_object(&job->out, NULL);
        vn_put_index(&job->out, "id", objects[i].id);
        VN_TRY(vn_put_source(job, objects[i]));
        vn_put_close(&job->out);
    }
    vn_put_close(&job->out);
    return VN_OK;
}

/* The four bytes of each id are the four channels of its pixel. */
static vn_status write_ids(vn_job *job, uint32_t width, uint32_t height)
{
    size_t count = (size_t)width * height;
    vn_object *ids = vn_job_memory(job, count, sizeof *ids);
    if (!ids)
        return VN_OUT_OF_MEMORY;
    VN_TRY(vn_pick_ids(job->pick, ids, count, &job->err));
    return vn_job_save_picture(job, &(vn_picture){width, height, (uint8_t *)ids}, job->settings.id);
}

static vn_status hand_to_host(vn_job *job, const vn_picture *drawn)
{
    const vn_job_host *host = &job->host;
    vn_job_picture picture =
        VN_INIT(vn_job_picture, .width = drawn->width, .height = drawn->height,
                .rgba = drawn->pixels, .pick = host->picks_picture ? job->pick : NULL);
    return host->take_picture(host->user, &picture, &job->err);
}

vn_status vn_job_draw_to_output(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    VN_TRY(vn_job_protect_inputs(job, settings->output));
    VN_TRY(vn_job_protect_inputs(job, settings->id));
    vn_picture drawn = {0};
    VN_TRY(vn_job_take_picture(job, &drawn));
    vn_put_text(&job->out, "output", settings->output);
    VN_TRY(vn_put_adapter(job));
    if (job->out.json) {
        vn_put_array(&job->out, "labels");
        VN_TRY(vn_renderer_visit_labels(job->renderer, put_label, &job->out, &job->err));
        vn_put_close(&job->out);
    }
    if (settings->id || job->host.picks_picture)
        VN_TRY(put_ids(job));
    if (job->host.take_picture)
        VN_TRY(hand_to_host(job, &drawn));
    if (settings->id)
        VN_TRY(write_ids(job, drawn.width, drawn.height));
    return settings->output ? vn_job_save_picture(job, &drawn, settings->output) : VN_OK;
}
