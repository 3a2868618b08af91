/* Each file is read into a scene of its own, which the viewer's scene takes only if all went
   well. */
#include "viewer.h"

#include "../cli/job.h"

#include <stdatomic.h>
#include <string.h>

struct loader {
    loader *next;
    job reading;
    const char *input; /* `path`, as the job's one input */
    SDL_Thread *thread;
    _Atomic float fraction;
    atomic_bool cancelled, done;
    char path[];
};

static bool on_progress(void *user, double fraction)
{
    loader *l = user;
    l->fraction = (float)fraction;
    return !l->cancelled;
}

static int read_file(void *user)
{
    loader *l = user;
    job *run = &l->reading;
    vn_status status =
        vn_scene_create(&VN_INIT(vn_scene_options, .threads = (uint64_t)run->flags.threads,
                                 .strict = run->flags.strict),
                        &run->scene, &run->err);
    if (!status)
        status = is_scene_file(l->path) ? set_view(run) : load_inputs(run);
    l->done = true;
    return (int)status;
}

void load_later(viewer *v, const char *path)
{
    loader *l = SDL_calloc(1, sizeof *l + strlen(path) + 1), **end = &v->loader;
    if (!l) {
        post_notice(v, "not enough memory", true);
        return;
    }
    const options *given = &v->run->flags;
    l->input = memcpy(l->path, path, strlen(path) + 1);
    l->reading.bar.listener = (vn_progress){on_progress, l};
    l->reading.flags = (options){.inputs = {&l->input, 1},
                                 .threads = given->threads,
                                 .memory = given->memory,
                                 .strict = given->strict,
                                 .encoding = given->encoding,
                                 .allow_outside = given->allow_outside,
                                 .keep_remote = given->keep_remote};
    if (!is_scene_file(path)) /* it must line up with what is there */
        l->reading.flags.translate = given->translate;
    while (*end)
        end = &(*end)->next;
    *end = l;
}

static void replace_scene(viewer *v, loader *l)
{
    job *run = v->run;
    vn_renderer *renderer;
    if (!succeeded(v, vn_renderer_create(run->device, l->reading.scene, &renderer, &v->err)))
        return;
    clear_heat_map(v);
    vn_renderer_destroy(run->renderer);
    vn_scene *old = run->scene;
    run->renderer = renderer;
    run->scene = l->reading.scene;
    l->reading.scene = old;
    memcpy(run->sun, l->reading.sun, sizeof run->sun);
    adopt_scene(v, l->path);
}

static void add_models(viewer *v, vn_scene *read)
{
    bool was_empty = !vn_scene_model_count(v->scene);
    if (succeeded(v, vn_scene_merge(v->scene, read, &v->err)) &&
        succeeded(v, vn_scene_georeference(v->scene, &v->err)) && was_empty)
        fit(v, VIEW_ANY);
}

static void drop_first(viewer *v)
{
    loader *l = v->loader;
    v->loader = l->next;
    vn_scene_destroy(l->reading.scene);
    SDL_free(l);
}

void poll_loader(viewer *v)
{
    loader *l = v->loader;
    if (!l)
        return;
    if (!l->thread && !l->cancelled && !(l->thread = SDL_CreateThread(read_file, "loader", l)))
        post_notice(v, SDL_GetError(), true);
    if (l->thread && !l->done)
        return;
    int status = VN_CANCELLED;
    if (l->thread)
        SDL_WaitThread(l->thread, &status);
    status = l->cancelled ? VN_CANCELLED : status;
    if (status && status != VN_CANCELLED)
        post_notice(v, l->reading.err.message, true);
    else if (!status && is_scene_file(l->path))
        replace_scene(v, l);
    else if (!status)
        add_models(v, l->reading.scene);
    snprintf(v->status, sizeof v->status, "%s %s", status ? "Did not load" : "Loaded",
             file_name(l->path));
    drop_first(v);
}

const char *loading_path(const viewer *v, float *fraction)
{
    if (v->loader && fraction)
        *fraction = v->loader->fraction;
    return v->loader ? file_name(v->loader->path) : NULL;
}

void cancel_loading(viewer *v)
{
    for (loader *l = v->loader; l; l = l->next)
        l->cancelled = true;
}

void close_loader(viewer *v)
{
    for (cancel_loading(v); v->loader; drop_first(v))
        SDL_WaitThread(v->loader->thread, NULL);
}
