/* The main loop, which sleeps until something changes. The scene is drawn into a texture of its
   own, and only when it has changed. Every frame of the window then paints that texture with the
   panels over it, so a move of the pointer costs no frame of the scene. */
#include "viewer.h"

#include <math.h>
#include <string.h>

enum {
    SETTLING_FRAMES = 3, /* panels take a few frames to find their sizes */
    PROGRESS_MS = 50,    /* between frames of a progress bar */
    CARET_MS = 300,      /* and of a blinking caret */
    FOREVER = -1
};

/* Streamed clouds catch up with a camera that has come to rest. True while there is more to
   read. */
static bool refine_clouds(viewer *v)
{
    uint64_t epoch = frame_of(v).epoch;
    if (!is_at_rest(v) || v->loader || epoch == v->unreadable_epoch)
        return false;
    vn_refine_options options = VN_INIT(vn_refine_options, .seconds = seconds_to_spare(v),
                                        .full_detail = v->style.full_detail);
    vn_status status = vn_scene_refine(v->scene, &options, &v->err);
    v->refining = status == VN_PENDING;
    if (!v->refining && !succeeded(v, status))
        v->unreadable_epoch = epoch;
    return v->refining;
}

/* True while a later frame would show more detail. */
static bool draw_scene(viewer *v)
{
    uint64_t selection = state_of(v).selection_revision;
    if (!v->redraw && frame_of(v).epoch == v->drawn_epoch && selection == v->drawn_selection)
        return false;
    vn_renderer *renderer = v->session->renderer;
    vn_draw_options draw = viewer_draw_options(v);
    draw.flags |= VN_DRAW_PROGRESSIVE;
    vn_host_targets targets = VN_INIT(vn_host_targets, .color = v->window.picture);
    bool drawn = succeeded(v, vn_renderer_draw_to(renderer, &draw, &targets, NULL, &v->err));
    v->session->frames++;
    v->drawn_epoch = frame_of(v).epoch;
    v->drawn_selection = selection;
    v->redraw = drawn && !vn_renderer_is_complete(renderer);
    return v->redraw;
}

static void fit_viewport(viewer *v)
{
    vn_eye_frame frame = frame_of(v);
    uint32_t width = (uint32_t)v->window.view.w, height = (uint32_t)v->window.view.h;
    if (frame.width != width || frame.height != height)
        vn_camera_set_viewport(vn_scene_camera(v->scene), width, height);
}

/* False while time stands still. */
static bool advance_time(viewer *v, double seconds)
{
    if (!v->playing)
        return false;
    vn_time time = vn_scene_time(v->scene);
    if (v->has_bodies)
        move_timeline(v, VN_TIMELINE_RUN, 0, seconds * v->time_rate);
    else if (vn_time_add(&time, seconds * v->time_rate, NULL) == VN_OK)
        set_time(v, time);
    return true;
}

/* True while more of the timeline's events may come. */
static bool find_events(viewer *v)
{
    return v->has_bodies && vn_tools_find_events(v->tools, seconds_to_spare(v), NULL) == VN_PENDING;
}

/* False if the surface had no texture to give. */
static bool present(viewer *v)
{
    WGPUTexture target = next_surface_texture(&v->window);
    if (!target)
        return false;
    paint_interface(v, target);
    wgpuSurfacePresent(v->window.surface);
    wgpuTextureRelease(target);
    /* So that input never queues behind frames. */
    succeeded(v, vn_device_wait(v->session->device, &v->err));
    return true;
}

/* `seconds` have passed since the last one. True if another frame must follow at once. */
static bool show_frame(viewer *v, double seconds)
{
    fit_viewport(v);
    bool busy = fly_by_keys(v, seconds);
    busy |= advance_time(v, seconds);
    busy |= find_events(v);
    post_warnings(v);
    busy |= lay_out_interface(v, seconds);
    busy |= refine_clouds(v);
    uint64_t start = SDL_GetTicksNS();
    busy |= draw_scene(v);
    bool presented = present(v);
    v->frame_seconds = (double)(SDL_GetTicksNS() - start) * 1e-9;
    return busy || !presented;
}

/* How long to wait for an event, in milliseconds. */
static int patience(const viewer *v, int frames_owed)
{
    if (frames_owed)
        return 0;
    if (work_name(v, NULL))
        return PROGRESS_MS;
    return interface_is_typing() ? CARET_MS : FOREVER;
}

static const char *title_of(const viewer *v)
{
    if (v->loader)
        return "Vernier (loading)";
    return v->heat.task ? "Vernier (measuring)" : "Vernier";
}

static void run_loop(viewer *v)
{
    int frames_owed = SETTLING_FRAMES;
    uint64_t last_frame = SDL_GetTicksNS();
    for (bool is_first_turn = true; !v->quit; is_first_turn = false) {
        SDL_Event event;
        int wait = patience(v, frames_owed);
        bool has_event = SDL_WaitEventTimeout(&event, wait);
        if (wait == FOREVER) /* a key that ends a sleep must not fly for all of it */
            last_frame = SDL_GetTicksNS();
        for (; has_event && !v->quit; has_event = SDL_PollEvent(&event)) {
            handle_event(v, &event);
            frames_owed = SETTLING_FRAMES;
        }
        bool is_working = !is_first_turn && poll_loader(v); /* the first picture comes first */
        is_working |= poll_heat_map(v);

        uint64_t now = SDL_GetTicksNS();
        double seconds = fmin(fmax((double)(now - last_frame) * 1e-9, 1e-4), 0.25);
        last_frame = now;
        bool is_shown = !v->quit && refresh_window(&v->window);
        if (!is_shown)
            frames_owed = 0;
        else if (show_frame(v, seconds))
            frames_owed = SETTLING_FRAMES;
        else if (frames_owed)
            frames_owed--;
        if (is_working)
            frames_owed = SETTLING_FRAMES;
        if (strcmp(SDL_GetWindowTitle(v->window.handle), title_of(v)) != 0)
            SDL_SetWindowTitle(v->window.handle, title_of(v));
    }
}

const char *viewer_connect(void)
{
    SDL_SetAppMetadata("Vernier", VN_VERSION, "vernier");
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11,wayland");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    return SDL_Init(SDL_INIT_VIDEO) ? NULL : SDL_GetError();
}

void viewer_disconnect(void)
{
    SDL_Quit();
}

/* The inputs are being read all the while. */
static vn_status open_viewer(viewer *v, vn_error *err)
{
    viewer_session *session = v->session;
    if (!start_loading_inputs(v))
        return set_error(err, VN_OUT_OF_MEMORY, "not enough memory");
    vn_device_options options = VN_INIT(vn_device_options, .software = session->software);
    vn_status status = vn_device_create(&options, &session->device, err);
    if (!status)
        status = vn_renderer_create(session->device, v->scene, &session->renderer, err);
    if (status)
        return status;
    wait_briefly_for_inputs(v);
    if (v->quit)
        return VN_OK;
    vn_eye_frame frame = frame_of(v);
    status = open_window(&v->window, session->device, title_of(v), frame.width, frame.height, err);
    if (!status && !open_interface(v))
        status = set_error(err, VN_OUT_OF_MEMORY, "not enough memory");
    return status;
}

vn_status viewer_run(viewer_session *session, vn_error *err)
{
    vn_tools *tools;
    vn_status status = vn_tools_create(session->shown.scene, NULL, &tools, err);
    if (status)
        return status;
    viewer v = {.session = session, .time_rate = 3600};
    adopt_scene(&v, tools, NULL);
    status = open_viewer(&v, err);
    if (!status)
        run_loop(&v);
    close_interface(&v);
    close_window(&v.window);
    close_loader(&v);
    close_heat_map(&v);
    vn_tools_destroy(v.tools);
    if (status || !v.failure.status)
        return status;
    *err = v.failure;
    return err->status;
}
