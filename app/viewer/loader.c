/* Files, from the command line's inputs to those that are dropped later. They wait in a queue, and
   the first is read on a thread of its own into a scene of its own. The scene on show takes that
   only if all went well. Its clouds may then still be loading, and fill in between the frames. */
#include "viewer.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define FIRST_PICTURE_SECONDS 0.1 /* of reading clouds, before they are shown */
enum { FIRST_WAIT_MS = 250 };     /* for the inputs, before a window opens without them */

struct loader {
    loader *next;
    const viewer_session *session;
    SDL_Thread *thread; /* NULL before its turn, and once its scene is taken */
    uint64_t started;   /* SDL's milliseconds */
    _Atomic float fraction;
    atomic_bool cancelled, done;
    bool is_shown; /* its scene is taken */
    /* Of the scene that it is to join. */
    bool has_bodies;
    char system[256];
    /* The thread has these three to itself until it is done. */
    const char *scene_file; /* the file, if it is one */
    viewer_scene read;
    vn_error err;
    char path[]; /* empty for the program's own inputs */
};

static bool on_progress(void *user, double fraction)
{
    loader *l = user;
    l->fraction = (float)fraction;
    return !l->cancelled;
}

static bool replaces_scene(const loader *l)
{
    return !*l->path || l->scene_file;
}

/* The name of the first coordinate system that a model has; or "". */
static const char *system_of(const vn_scene *scene)
{
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(scene, vn_scene_model(scene, i), &info, NULL);
        if (info.crs)
            return info.crs;
    }
    return "";
}

/* The mean over the models that are loading; 1 if none is. */
static double share_loaded(const vn_scene *scene)
{
    double sum = 0, count = 0, fraction;
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        if (vn_model_is_loading(scene, vn_scene_model(scene, i), &fraction)) {
            sum += fraction;
            count++;
        }
    }
    return count > 0 ? sum / count : 1;
}

/* Reprojecting needs all points, and the window should not wait for them. */
static bool may_be_reprojected(const loader *l)
{
    const char *own = system_of(l->read.scene);
    bool differs = *own && *l->system && strcmp(own, l->system) != 0;
    return !replaces_scene(l) && (l->has_bodies || differs);
}

static vn_status read_clouds(loader *l)
{
    vn_status status;
    bool go_on;
    do {
        status = vn_scene_continue_loading(l->read.scene, FIRST_PICTURE_SECONDS, &l->err);
        go_on = on_progress(l, share_loaded(l->read.scene));
    } while (status == VN_PENDING && go_on && may_be_reprojected(l));
    return status == VN_PENDING ? VN_OK : status;
}

static int read_file(void *user)
{
    loader *l = user;
    const char *file = *l->path ? l->path : l->session->only_input;
    if (file && vn_source_is_scene_file(&VN_INIT(vn_source, .name = file)))
        l->scene_file = file;
    vn_status status =
        l->session->read_file(l->session->user, *l->path ? l->path : NULL, replaces_scene(l),
                              (vn_progress){on_progress, l}, &l->read, &l->err);
    if (!status)
        status = read_clouds(l);
    l->done = true;
    return (int)status;
}

/* False without memory. */
static bool enqueue(viewer *v, const char *path)
{
    size_t path_size = strlen(path) + 1;
    loader *l = SDL_calloc(1, sizeof *l + path_size);
    if (!l)
        return false;
    memcpy(l->path, path, path_size);
    l->session = v->session;
    loader **end = &v->loader;
    while (*end)
        end = &(*end)->next;
    *end = l;
    return true;
}

void load_later(viewer *v, const char *path)
{
    if (*path && !enqueue(v, path))
        post_notice(v, "not enough memory", true);
}

static void start_reading(const viewer *v, loader *l)
{
    l->has_bodies = v->has_bodies;
    snprintf(l->system, sizeof l->system, "%s", system_of(v->scene));
    l->started = SDL_GetTicks();
    l->thread = SDL_CreateThread(read_file, "loader", l);
    if (!l->thread)
        set_error(&l->err, VN_UNAVAILABLE, "%s", SDL_GetError());
}

/* Waits for its thread, if it has one. */
static vn_status finish_reading(loader *l)
{
    int status = VN_UNAVAILABLE;
    if (l->thread)
        SDL_WaitThread(l->thread, &status);
    l->thread = NULL;
    return l->cancelled ? VN_CANCELLED : (vn_status)status;
}

/* The old scene is left in `l`, to be destroyed with it. */
static vn_status replace_scene(viewer *v, loader *l)
{
    viewer_session *session = v->session;
    vn_tools_options options = VN_INIT(vn_tools_options, .measuring = state_of(v).measuring);
    vn_tools *tools = NULL;
    vn_renderer *renderer = NULL;
    vn_status status = vn_tools_create(l->read.scene, &options, &tools, &l->err);
    if (!status)
        status = vn_renderer_create(session->device, l->read.scene, &renderer, &l->err);
    if (status) {
        vn_tools_destroy(tools);
        return status;
    }
    clear_heat_map(v);
    clear_findings(v);
    vn_renderer_destroy(session->renderer);
    session->renderer = renderer;
    viewer_scene old = session->shown;
    session->shown = l->read;
    l->read = old;
    adopt_scene(v, tools, l->scene_file);
    if (!*l->path) {
        session->frames = 0; /* those of the empty scene do not count */
        size_view(&v->window, frame_of(v).width, frame_of(v).height);
    }
    return VN_OK;
}

static vn_status add_models(viewer *v, loader *l)
{
    bool was_empty = !vn_scene_model_count(v->scene);
    bool has_view = false;
    vn_status status = vn_tools_merge(v->tools, l->read.scene, &has_view, &l->err);
    note_bodies(v);
    if (!status && was_empty && !has_view)
        status = vn_tools_act(v->tools, VN_ACTION_VIEW_3D, &l->err);
    return status;
}

/* VN_PENDING while its thread is at work. */
static vn_status show_when_read(viewer *v, loader *l)
{
    if (!l->thread && !l->cancelled)
        start_reading(v, l);
    if (l->thread && !l->done)
        return VN_PENDING;
    vn_status status = finish_reading(l);
    if (!status)
        status = replaces_scene(l) ? replace_scene(v, l) : add_models(v, l);
    l->is_shown = !status;
    if (l->is_shown)
        l->err.status = VN_OK;
    return !status && share_loaded(v->scene) < 1 ? VN_PENDING : status;
}

/* VN_PENDING while more is left. One cloud's failure does not stop the others. */
static vn_status fill_in(viewer *v, loader *l)
{
    if (l->cancelled) {
        for (size_t i = vn_scene_model_count(v->scene); i-- > 0;)
            if (vn_model_is_loading(v->scene, vn_scene_model(v->scene, i), NULL))
                remove_model(v, vn_scene_model(v->scene, i));
        return VN_CANCELLED;
    }
    vn_status status = vn_scene_continue_loading(v->scene, seconds_to_spare(v), &v->err);
    if (status && status != VN_PENDING) {
        post_notice(v, v->err.message, true);
        l->err = v->err;
    }
    l->fraction = (float)share_loaded(v->scene);
    return share_loaded(v->scene) < 1 ? VN_PENDING : l->err.status;
}

static void drop_first(viewer *v)
{
    loader *l = v->loader;
    v->loader = l->next;
    vn_scene_destroy(l->read.scene);
    SDL_free(l);
}

/* The command fails as its inputs do. If nothing of them shows, that is at once. */
static void fail_with_inputs(viewer *v, loader *l)
{
    v->failure = l->err;
    if (l->is_shown)
        return;
    v->quit = true;
    v->session->failed_scene = l->read.scene;
    l->read.scene = NULL;
}

bool poll_loader(viewer *v)
{
    loader *l = v->loader;
    if (!l)
        return false;
    vn_status status = l->is_shown ? fill_in(v, l) : show_when_read(v, l);
    if (status == VN_PENDING)
        return l->is_shown;
    if (status && status != VN_CANCELLED) {
        if (!l->is_shown)
            post_notice(v, l->err.message, true);
        if (!*l->path)
            fail_with_inputs(v, l);
    }
    if (*l->path || status)
        snprintf(v->status, sizeof v->status, "%s %s", status ? "Did not load" : "Loaded",
                 loading_name(v, NULL));
    drop_first(v);
    return true;
}

bool start_loading_inputs(viewer *v)
{
    if (!enqueue(v, ""))
        return false;
    start_reading(v, v->loader);
    return true;
}

void wait_briefly_for_inputs(viewer *v)
{
    const loader *l = v->loader;
    while (l->thread && !l->done && SDL_GetTicks() < l->started + FIRST_WAIT_MS)
        SDL_Delay(2);
    poll_loader(v);
}

bool awaits_inputs(const viewer *v)
{
    return v->loader && !*v->loader->path && !v->loader->is_shown;
}

const char *loading_name(const viewer *v, float *fraction)
{
    if (!v->loader)
        return NULL;
    if (fraction)
        *fraction = v->loader->fraction;
    const char *path = *v->loader->path ? v->loader->path : v->session->inputs_name;
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void cancel_loading(viewer *v)
{
    for (loader *l = v->loader; l; l = l->next)
        l->cancelled = true;
}

void close_loader(viewer *v)
{
    cancel_loading(v);
    while (v->loader) {
        finish_reading(v->loader);
        drop_first(v);
    }
}
