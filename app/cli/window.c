/* `vernier view` in the program vernier-view: the viewer opens while the job "view" sets up the
   scene, and this reports what was on show when the window closed. */
#include "commands.h"

#include "viewer/session.h"

#include <stdlib.h>
#include <string.h>

/* The command, and what came of reading its inputs. */
typedef struct {
    const command_line *line;
    json_t *result;
    int exit_status;
} viewing;

/* Runs a job that sets up a scene, and takes that. `*result` receives the job's JSON. */
static int set_up_scene(const command_line *line, vn_job_host host, viewer_scene *out,
                        json_t **result, vn_error *err)
{
    host.result_format = VN_RESULT_JSON;
    host.loads_gradually = true;
    vn_job *job = NULL;
    if (create_job(line, &host, &job, err) == VN_OK)
        vn_job_run(job, err);
    int exit_status = exit_status_of(job);
    *result = json_loads(vn_job_result(job), 0, NULL);
    out->scene = vn_job_take_scene(job);
    vn_job_destroy(job);
    if (json_object_get(*result, "sun"))
        vn_scene_sun_direction(out->scene, vn_scene_time(out->scene), out->true_sun, NULL);
    return exit_status;
}

static bool pass_progress(void *user, const char *activity, const char *subject, double fraction)
{
    const vn_progress *progress = user;
    return !progress->report || progress->report(progress->user, fraction);
}

static vn_job_host host_for(const command_line *line, vn_progress *progress)
{
    vn_job_host host = command_host(line, &(progress_bar){0});
    host.progress = pass_progress;
    host.user = progress;
    return host;
}

/* A file that is dropped on the window is read with the flags that are not about one input. */
static vn_status read_dropped(const command_line *whole, const char *path, bool replaces_scene,
                              vn_progress progress, viewer_scene *out, vn_error *err)
{
    static const char *const shared[] = {"threads",       "memory",      "strict", "encoding",
                                         "allow_outside", "keep_remote", "local",  "translate"};
    setting settings[COUNT(shared) + 1] = {{"input", path}};
    command_line line = {
        .command = replaces_scene ? "view" : "load", .settings = settings, .count = 1};
    for (size_t i = 0; i < COUNT(shared); i++) {
        const setting *given = find_setting(whole, shared[i]);
        /* Only a file that joins the scene must line up with what is there. */
        bool applies = !replaces_scene || strcmp(shared[i], "translate") != 0;
        if (given && applies)
            settings[line.count++] = *given;
    }
    json_t *result;
    int exit_status = set_up_scene(&line, host_for(&line, &progress), out, &result, err);
    json_decref(result);
    return exit_status == EXIT_SUCCESS ? VN_OK : err->status;
}

static vn_status read_file(void *user, const char *path, bool replaces_scene, vn_progress progress,
                           viewer_scene *out, vn_error *err)
{
    viewing *asked = user;
    if (path)
        return read_dropped(asked->line, path, replaces_scene, progress, out, err);
    json_t *result;
    asked->exit_status =
        set_up_scene(asked->line, host_for(asked->line, &progress), out, &result, err);
    if (asked->exit_status == EXIT_SUCCESS)
        json_object_update(asked->result, result);
    json_decref(result);
    return asked->exit_status == EXIT_SUCCESS ? VN_OK : err->status;
}

/* What the window shows until the inputs are read. */
static int set_up_empty_scene(viewing *asked, viewer_scene *out, vn_error *err)
{
    static const char *const kept[] = {"size", "threads"};
    setting settings[COUNT(kept)];
    command_line line = {.command = "view", .settings = settings};
    for (size_t i = 0; i < COUNT(kept); i++) {
        const setting *given = find_setting(asked->line, kept[i]);
        if (given)
            settings[line.count++] = *given;
    }
    return set_up_scene(&line, host_for(&line, &(vn_progress){0}), out, &asked->result, err);
}

/* The highlighted objects. Models are numbered as in a job's result, without overlays. */
static json_t *selection_of(const vn_scene *scene)
{
    json_t *objects = json_array();
    int number = 0;
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        vn_model model = vn_scene_model(scene, i);
        vn_model_info about = {.struct_size = sizeof about};
        vn_model_get_info(scene, model, &about, NULL);
        for (size_t index = 0; index < about.object_count; index++) {
            vn_object_info info = {.struct_size = sizeof info};
            vn_object_get_info(scene, vn_model_object(scene, model, index), &info, NULL);
            if (info.highlighted)
                json_array_append_new(objects, json_pack("{siso}", "model", number, "object",
                                                         as_json_text(info.name)));
        }
        number += !about.overlay;
    }
    return objects;
}

/* What a script that opened the window learns when it closes. */
static json_t *outcome_of(const viewer_session *session)
{
    vn_device_info device = {.struct_size = sizeof device};
    vn_device_get_info(session->device, &device, NULL);
    json_t *messages = json_array();
    for (size_t i = 0; i < session->notice_count; i++)
        json_array_append_new(messages, as_json_text(session->notices[i].text));
    return json_pack("{sososo sb sI soso}", "adapter", as_json_text(device.adapter), "driver",
                     as_json_text(device.driver), "backend", as_json_text(device.backend),
                     "software", device.software != 0, "frames", (json_int_t)session->frames,
                     "objects", selection_of(session->shown.scene), "messages", messages);
}

static size_t input_count(const command_line *line)
{
    size_t inputs = 0;
    for (size_t i = 0; i < line->count; i++)
        inputs += strcmp(line->settings[i].option, "input") == 0;
    return inputs;
}

static int show_window(viewing *asked, viewer_session *session, vn_error *err)
{
    const command_line *line = asked->line;
    const setting *save = find_setting(line, "save");
    const char *only_input = input_count(line) == 1 ? find_setting(line, "input")->value : NULL;
    session->software = find_setting(line, "software") != NULL;
    session->inputs_name = only_input ? only_input : "the inputs";
    session->only_input = only_input;
    session->save_path = save ? save->value : NULL;
    session->read_file = read_file;
    session->reword = with_flags;
    session->user = asked;
    if (viewer_run(session, err) == VN_OK)
        return EXIT_SUCCESS;
    return asked->exit_status == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

static int show_inputs(const command_line *line)
{
    viewer_session session = {0};
    viewing asked = {line};
    vn_error err;
    int exit_status = set_up_empty_scene(&asked, &session.shown, &err);
    if (exit_status == EXIT_SUCCESS)
        exit_status = show_window(&asked, &session, &err);

    if (exit_status != EXIT_SUCCESS) {
        vn_scene *warned = session.failed_scene ? session.failed_scene : session.shown.scene;
        report_failure(line, warned, vn_error_code(&err), err.message);
    } else {
        tell_warnings(session.shown.scene);
        if (line->json) {
            json_object_update_new(asked.result, outcome_of(&session));
            print_json(json_incref(asked.result), session.shown.scene);
        }
    }
    json_decref(asked.result);
    vn_renderer_destroy(session.renderer);
    vn_device_destroy(session.device);
    vn_scene_destroy(session.shown.scene);
    vn_scene_destroy(session.failed_scene);
    return exit_status;
}

int run_view(const command_line *line)
{
    const char *obstacle = viewer_connect();
    int exit_status = EXIT_FAILED;
    if (obstacle) {
        char message[512];
        snprintf(message, sizeof message, NO_DISPLAY " (%s)", obstacle);
        report_failure(line, NULL, "unavailable", message);
    } else {
        exit_status = show_inputs(line);
    }
    viewer_disconnect();
    return exit_status;
}
