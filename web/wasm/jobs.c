/* Jobs on the page's files: running them, reading into a scene apart and taking that up, and
   writing the scene and its picture. */
#include "bridge.h"

#include <stdlib.h>
#include <string.h>

/* ---- The page's files as sources and sinks ---- */

static vn_status read_file(void *file, uint64_t offset, void *bytes, size_t size)
{
    enum { STEP = 4 << 20 }; /* well within what the worker keeps of a file */
    for (size_t done = 0; done < size;) {
        size_t step = size - done < STEP ? size - done : STEP;
        vn_status status = host_read(file, (double)(offset + done), (char *)bytes + done, step);
        if (status == VN_PENDING)
            host_await();
        else if (status)
            return status;
        else
            done += step;
    }
    return VN_OK;
}

static vn_status resolve(void *owner, const char *name, vn_source *out)
{
    vn_status status = host_open(name, owner, &out->user, &out->size);
    for (; status == VN_PENDING; status = host_open(name, owner, &out->user, &out->size))
        host_await();
    if (!status) {
        out->read = read_file;
        out->resolve = resolve;
    }
    return status;
}

/* An unknown name stays a path, which is either built in or reported as not found. */
static vn_status open_source(void *user, const char *name, vn_source *out)
{
    vn_status status = resolve(NULL, name, out);
    return status == VN_IO_ERROR ? VN_OK : status;
}

static vn_status write_file(void *file, uint64_t offset, const void *bytes, size_t size)
{
    host_write(file, (double)offset, bytes, size);
    return VN_OK;
}

static vn_status open_sink(void *user, const char *name, vn_sink *out)
{
    *out = VN_INIT(vn_sink, .name = name, .write = write_file, .user = host_create(name));
    return VN_OK;
}

static bool report_progress(void *user, const char *activity, const char *subject, double fraction)
{
    vn_status status = host_progress(activity, subject, fraction);
    if (status == VN_PENDING) {
        host_await();
        status = host_progress(activity, subject, fraction);
    }
    return status != VN_CANCELLED;
}

/* ---- Jobs ---- */

static vn_job_host host_for(const call *c)
{
    return VN_INIT(vn_job_host, .memory = (uint64_t)number_argument(c, "memory"),
                   .result_format = VN_RESULT_JSON_STRINGS, .open_source = open_source,
                   .open_sink = open_sink, .progress = report_progress);
}

/* Runs `job` with `options`, a list of names and values. The caller destroys it in any case. */
static vn_status run_job(call *c, const vn_job_host *host, vn_job **job)
{
    TRY(vn_job_create(text_argument(c, "job"), host, job, c->err));
    const json_t *options = argument(c, "options");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *pair = json_array_get(options, i);
        TRY(vn_job_set(*job, json_string_value(json_array_get(pair, 0)),
                       json_string_value(json_array_get(pair, 1)), c->err));
    }
    TRY(vn_job_run(*job, c->err));
    const char *result = vn_job_result(*job);
    host_attach("json", result, strlen(result));
    return answer(c, json_boolean(vn_job_get_outcome(*job) == VN_JOB_DONE));
}

vn_status call_run(call *c)
{
    session *s = c->s;
    vn_job_host host = host_for(c);
    host.device = s->device;
    if (!flag_argument(c, "detached")) {
        host.scene = s->scene;
        host.renderer = s->device && !need_renderer(c) ? s->renderer : NULL;
    }
    vn_job *job = NULL;
    vn_status status = run_job(c, &host, &job);
    vn_verification *verification = host.scene ? vn_job_take_verification(job) : NULL;
    if (verification)
        keep_verification(s, verification);
    vn_job_destroy(job);
    if (host.scene && !flag_argument(c, "onlyAsks")) {
        vn_tools_select(s->tools, NULL, 0, true, NULL); /* which takes up the job's highlights */
        s->redraw = true;
        s->revision++;
    }
    return status;
}

/* This and the next touch nothing that is on show, so other calls may run while they wait. */
vn_status call_is_scene_file(call *c)
{
    vn_source source = VN_INIT(vn_source, .name = text_argument(c, "name"));
    bool is_open = open_source(NULL, source.name, &source) == VN_OK;
    return answer(c, json_boolean(is_open && vn_source_is_scene_file(&source)));
}

vn_status call_read(call *c)
{
    vn_job_host host = host_for(c);
    vn_job *job = NULL;
    vn_status status = run_job(c, &host, &job);
    vn_scene *scene = status ? NULL : vn_job_take_scene(job);
    vn_job_destroy(job);
    c->s->arrived = scene;
    return status;
}

/* It takes `*scene`, and leaves there the one to destroy. */
static vn_status replace_scene(call *c, vn_scene **scene)
{
    session *s = c->s;
    vn_tools *tools;
    TRY(vn_tools_create(*scene, NULL, &tools, c->err));
    vn_scene *old = s->scene;
    if (old) {
        vn_eye_frame frame = frame_of(s);
        vn_camera_set_viewport(vn_scene_camera(*scene), frame.width, frame.height);
    }
    vn_renderer_destroy(s->renderer);
    vn_tools_destroy(s->tools);
    keep_verification(s, NULL);
    s->renderer = NULL;
    s->tools = tools;
    s->scene = *scene;
    s->time_rate = 0;
    s->told_warnings = 0;
    s->told_selection = UINT64_MAX;
    s->generation++;
    *scene = old;
    return VN_OK;
}

static vn_status add_models(call *c, vn_scene *read)
{
    bool has_view;
    TRY(vn_tools_merge(c->s->tools, read, &has_view, c->err));
    if (has_view || !flag_argument(c, "fit"))
        return VN_OK;
    return vn_scene_fit(c->s->scene, NULL, c->err);
}

vn_status call_take(call *c)
{
    vn_scene *scene = c->s->arrived;
    c->s->arrived = NULL;
    vn_status status =
        flag_argument(c, "replace") ? replace_scene(c, &scene) : add_models(c, scene);
    vn_scene_destroy(scene);
    return status;
}

vn_status call_clear(call *c)
{
    vn_scene *scene;
    TRY(vn_scene_create(NULL, &scene, c->err));
    vn_status status = replace_scene(c, &scene);
    vn_scene_destroy(scene);
    return status;
}

/* ---- Writing ---- */

vn_status call_save_scene(call *c)
{
    vn_sink sink;
    open_sink(NULL, text_argument(c, "name"), &sink);
    return vn_scene_save_to(c->s->scene, &sink, c->err);
}

vn_status call_screenshot(call *c)
{
    session *s = c->s;
    vn_draw_options draw = draw_options(s);
    vn_refine_options refine = VN_INIT(vn_refine_options, .full_detail = style_of(s).full_detail);
    TRY(need_renderer(c));
    TRY(vn_scene_refine(s->scene, &refine, c->err));
    TRY(vn_renderer_draw(s->renderer, &draw, c->err));

    vn_eye_frame frame = frame_of(s);
    size_t size = (size_t)frame.width * frame.height * 4;
    uint8_t *pixels = malloc(size);
    if (!pixels)
        return fail_memory(c);
    vn_sink sink;
    open_sink(NULL, text_argument(c, "name"), &sink);
    vn_status status = vn_renderer_read(s->renderer, pixels, size, c->err);
    if (!status)
        status = vn_write_image_to(&sink, frame.width, frame.height, pixels, c->err);
    free(pixels);
    return status;
}

/* ---- What there is ---- */

static json_t *options_of(const char *job)
{
    json_t *list = json_array();
    vn_job_option_info option = {.struct_size = sizeof option};
    for (size_t i = 0; vn_job_get_option_info(job, i, &option, NULL) == VN_OK; i++)
        json_array_append_new(list,
                              json_pack("{ss ss? ss sb}", "name", option.name, "form", option.form,
                                        "help", option.help, "repeatable", option.repeatable != 0));
    return list;
}

static json_t *words_of(const char *text)
{
    json_t *list = json_array();
    for (const char *word = text; word && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        json_array_append_new(list, json_stringn(word, length));
        word += length;
    }
    return list;
}

vn_status call_catalogue(call *c)
{
    json_t *formats = json_array(), *jobs = json_array();
    vn_format_info format = {.struct_size = sizeof format};
    for (size_t i = 0; vn_format_get_info(i, &format, NULL) == VN_OK; i++)
        json_array_append_new(formats,
                              json_pack("{ss ss so}", "name", format.name, "title", format.title,
                                        "extensions", words_of(format.extensions)));
    vn_job_info job = {.struct_size = sizeof job};
    for (size_t i = 0; vn_job_get_info(i, &job, NULL) == VN_OK; i++)
        json_array_append_new(jobs, json_pack("{ss ss so}", "name", job.name, "summary",
                                              job.summary, "options", options_of(job.name)));
    return answer(c,
                  json_pack("{ss so so}", "version", VN_VERSION, "formats", formats, "jobs", jobs));
}
