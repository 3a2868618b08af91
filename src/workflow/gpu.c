/* A job's device, renderer and pick: the host's where it lends them, or else its own. */
#include "platform/threads.h"
#include "workflow/job.h"

struct vn_device_opening {
    vn_thread thread;
    vn_device_options options;
    vn_device *device;
    vn_error err;
};

static vn_device_options device_options(const vn_job *job)
{
    return VN_INIT(vn_device_options, .allocator = job->host.allocator,
                   .software = job->settings.software);
}

static void create_device(void *context)
{
    struct vn_device_opening *opening = context;
    vn_device_create(&opening->options, &opening->device, &opening->err);
}

void vn_job_start_opening_device(vn_job *job)
{
    if (job->device || job->host.lend_gpu)
        return;
    struct vn_device_opening *opening = vn_job_memory(job, 1, sizeof *opening);
    if (!opening)
        return;
    opening->options = device_options(job);
    bool started = vn_thread_start(&opening->thread, create_device, opening);
    job->opening = started ? opening : NULL;
}

static vn_status finish_opening_device(vn_job *job)
{
    struct vn_device_opening *opening = job->opening;
    vn_thread_join(&opening->thread);
    job->opening = NULL;
    job->device = opening->device;
    if (job->device)
        return VN_OK;
    job->err = opening->err;
    return job->err.status;
}

static vn_status borrow_gpu(vn_job *job)
{
    vn_job_host *host = &job->host;
    vn_device *device = NULL;
    vn_renderer *renderer = NULL;
    VN_TRY(host->lend_gpu(host->user, job->settings.software, &device, &renderer, &job->err));
    if (!device || (renderer && !host->scene))
        return vn_fail(&job->err, VN_BAD_ARGUMENT,
                       "the host has lent no device, or a renderer without its scene");
    job->device = device;
    job->renderer = host->renderer = renderer;
    return VN_OK;
}

vn_status vn_job_open_device(vn_job *job)
{
    if (job->device)
        return VN_OK;
    if (job->host.lend_gpu)
        return borrow_gpu(job);
    if (job->opening)
        return finish_opening_device(job);
    vn_device_options options = device_options(job);
    return vn_device_create(&options, &job->device, &job->err);
}

vn_status vn_job_open_renderer(vn_job *job)
{
    VN_TRY(vn_job_open_device(job));
    if (job->renderer)
        return VN_OK;
    return vn_renderer_create(job->device, job->scene, &job->renderer, &job->err);
}

void vn_job_close_gpu(vn_job *job)
{
    if (job->opening)
        finish_opening_device(job);
    vn_pick_destroy(job->pick);
    if (!job->host.renderer)
        vn_renderer_destroy(job->renderer);
    if (!job->host.device && !job->host.lend_gpu)
        vn_device_destroy(job->device);
}

static vn_status await_pick(vn_job *job)
{
    VN_TRY(vn_pick_poll(job->pick, !job->host.no_wait, &job->err));
    return job->after_pick(job);
}

vn_status vn_job_pick_then(vn_job *job, const vn_rect *rect, vn_job_step *then)
{
    VN_TRY(vn_job_open_renderer(job));
    VN_TRY(vn_pick_request(job->renderer, &job->draw, rect, &job->pick, &job->err));
    job->after_pick = then;
    job->next = await_pick;
    return job->host.no_wait ? VN_PENDING : await_pick(job);
}

vn_status vn_put_adapter(vn_job *job)
{
    vn_device_info info = {.struct_size = sizeof info};
    VN_TRY(vn_device_get_info(job->device, &info, &job->err));
    vn_put_text(&job->out, "adapter", info.adapter);
    vn_put_text(&job->out, "driver", info.driver);
    vn_put_text(&job->out, "backend", info.backend);
    vn_put_flag(&job->out, "software", info.software);
    return VN_OK;
}
