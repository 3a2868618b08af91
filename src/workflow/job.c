/* The life of a job: it is made, its options are set, it runs in one or more steps, and its result
   is closed with the scene's warnings, or replaced by the failure. */
#include "workflow/job.h"

#include "base/warnings.h"

#include <stdio.h>

#include <vernier/terrain.h>

struct vn_job_block {
    struct vn_job_block *next;
    max_align_t bytes[];
};

void *vn_job_memory(vn_job *job, size_t count, size_t size)
{
    struct vn_job_block *block = NULL;
    if (count < SIZE_MAX / 2 / size)
        block = vn_alloc(&job->host.allocator, 1, sizeof *block + count * size);
    if (!block) {
        (void)vn_fail_memory(&job->err);
        return NULL;
    }
    block->next = job->blocks;
    job->blocks = block;
    return block->bytes;
}

vn_status vn_job_warn(vn_job *job, const char *code, const char *format, ...)
{
    VN_FORMAT_WARNING(warning, code, format);
    return vn_scene_add_coded_warning(job->scene, code, vn_error_option(&warning), warning.message,
                                      &job->err);
}

void vn_blame_option(vn_error *err, const char *option)
{
    if (err)
        snprintf(vn_tags_of(err)->option, VN_OPTION_SIZE, "%s", option);
}

vn_wording vn_job_reword(const vn_job *job, const char *message)
{
    vn_wording out;
    if (job->host.reword)
        job->host.reword(message, out.text, sizeof out.text);
    else
        snprintf(out.text, sizeof out.text, "%s", message);
    return out;
}

static bool report_progress(void *user, double fraction)
{
    const vn_job *job = user;
    const vn_job_host *host = &job->host;
    return !host->progress || host->progress(host->user, job->activity, job->subject, fraction);
}

vn_progress vn_job_progress(vn_job *job, const char *activity, const char *subject)
{
    job->activity = activity;
    job->subject = subject;
    return (vn_progress){report_progress, job};
}

vn_status vn_job_create(const char *name, const vn_job_host *host, vn_job **out, vn_error *err)
{
    VN_REQUIRE(name && out, err);
    const vn_job_kind *kind;
    vn_job_host lent;
    VN_TRY(vn_find_job_kind(name, &kind, err));
    VN_TRY(vn_sized_read(&lent, sizeof lent, host, err));
    if (lent.result_format > VN_RESULT_TEXT)
        return vn_fail(err, VN_BAD_ARGUMENT, "there is no result format %u", lent.result_format);
    if (lent.renderer && !(lent.scene && lent.device))
        return vn_fail(err, VN_BAD_ARGUMENT, "a renderer must come with its scene and its device");
    vn_job *job = vn_alloc(&lent.allocator, 1, sizeof *job);
    if (!job)
        return vn_fail_memory(err);
    job->kind = kind;
    job->host = lent;
    job->out.text.mem = &job->host.allocator;
    job->outcome = VN_JOB_UNFINISHED;
    job->scene = lent.scene;
    job->device = lent.device;
    job->renderer = lent.renderer;
    job->has_time = lent.scene && lent.has_time;
    *out = job;
    return VN_OK;
}

void vn_job_destroy(vn_job *job)
{
    if (!job)
        return;
    vn_allocator mem = job->host.allocator;
    vn_deviation_destroy(job->deviation);
    vn_verification_destroy(job->verification);
    vn_earthworks_destroy(job->earthworks);
    for (size_t i = 0; i < VN_COUNT(job->clouds); i++)
        vn_cloud_destroy(job->clouds[i]);
    vn_job_close_gpu(job);
    if (job->owns_scene)
        vn_scene_destroy(job->scene);
    vn_job_free_settings(job);
    vn_map_free(&mem, &job->model_numbers);
    vn_map_free(&mem, &job->input_files);
    vn_buffer_free(&job->out.text);
    while (job->blocks) {
        struct vn_job_block *block = job->blocks;
        job->blocks = block->next;
        vn_free(&mem, block);
    }
    vn_free(&mem, job);
}

static void begin_result(vn_job *job)
{
    vn_buffer_free(&job->out.text);
    vn_result_begin(&job->out, &job->host.allocator, job->host.result_format,
                    vn_unit_system_of(job->settings.out_unit));
}

static vn_status start(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    job->started = true;
    begin_result(job);
    if (settings->fov > 0 && settings->ortho > 0)
        return vn_job_misuse(job, "give either `fov` or `ortho`");
    if (settings->view && vn_job_has(job, "eye"))
        return vn_job_misuse(job, "give either `view` or `eye`");
    VN_TRY(vn_job_plan_inputs(job));
    VN_TRY(vn_job_check_outputs(job));
    if (!job->scene) {
        vn_scene_options options =
            VN_INIT(vn_scene_options, .allocator = job->host.allocator,
                    .threads = (uint64_t)settings->threads, .strict = settings->strict);
        VN_TRY(vn_scene_create(&options, &job->scene, &job->err));
        job->owns_scene = true;
    }
    job->lent_models = vn_scene_model_count(job->scene);
    return job->kind->run(job);
}

static void put_warnings(vn_job *job)
{
    size_t count = 0;
    while (job->scene && vn_scene_warning(job->scene, count))
        count++;
    vn_put_array(&job->out, "warnings");
    for (size_t i = 0; i < count; i++)
        vn_put_text(&job->out, NULL, vn_job_reword(job, vn_scene_warning(job->scene, i)).text);
    vn_put_close(&job->out);
    vn_put_array(&job->out, "warning_codes");
    for (size_t i = 0; i < count; i++)
        vn_put_text(&job->out, NULL, vn_scene_warning_code(job->scene, i));
    vn_put_close(&job->out);
}

/* False without memory. */
static bool close_result(vn_job *job)
{
    if (job->out.json)
        put_warnings(job);
    vn_result_end(&job->out);
    return !job->out.text.failed;
}

static void finish(vn_job *job, vn_status status)
{
    if (!status)
        status = vn_job_warn_of_idle_options(job);
    if (!status) {
        bool closed = close_result(job);
        status = closed ? VN_OK : vn_fail_memory(&job->err);
    }
    job->err.status = status;
    if (!status) {
        job->outcome = job->check_failed ? VN_JOB_CHECK_FAILED : VN_JOB_DONE;
        return;
    }
    job->outcome = job->misused ? VN_JOB_MISUSED : VN_JOB_FAILED;
    begin_result(job);
    if (job->out.json) {
        vn_put_text(&job->out, "error", vn_job_reword(job, job->err.message).text);
        vn_put_text(&job->out, "error_code", vn_error_code(&job->err));
    }
    close_result(job);
}

vn_status vn_job_run(vn_job *job, vn_error *err)
{
    VN_REQUIRE(job, err);
    if (job->outcome != VN_JOB_UNFINISHED)
        return vn_fail(err, VN_BAD_ARGUMENT, "the job has already run");
    vn_status status = job->started ? job->next(job) : start(job);
    if (status == VN_PENDING && job->next)
        return vn_fail(err, VN_PENDING, "the job is waiting for the GPU");
    finish(job, status);
    if (job->err.status && err)
        *err = job->err;
    return job->err.status;
}

vn_job_outcome vn_job_get_outcome(const vn_job *job)
{
    return job ? job->outcome : VN_JOB_FAILED;
}

const char *vn_job_result(const vn_job *job)
{
    if (!job || job->outcome == VN_JOB_UNFINISHED)
        return "";
    const vn_buffer *text = &job->out.text;
    return text->bytes.items && !text->failed ? text->bytes.items : "";
}

vn_scene *vn_job_take_scene(vn_job *job)
{
    if (!job || job->outcome == VN_JOB_UNFINISHED)
        return NULL;
    job->owns_scene = false;
    return job->scene;
}

vn_verification *vn_job_take_verification(vn_job *job)
{
    if (!job)
        return NULL;
    vn_verification *taken = job->verification;
    job->verification = NULL;
    return taken;
}
