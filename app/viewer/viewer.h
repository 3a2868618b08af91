/* The viewer's state and actions. The library's tools (vernier/tools.h) do the navigating,
   selecting, measuring and clipping. The viewer adds a window, passes its input on, and draws the
   panels. Those are in C++, and only show the state and call the actions.

   Screen coordinates are pixels of the window. The view is the part of it between the panels. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "session.h"

#include <vernier/host.h>
#include <vernier/io.h>
#include <vernier/timeline.h>

#include <SDL3/SDL.h>
#include <limits.h>
#include <webgpu.h>

VN_BEGIN_DECLS

/* The frame around the view, before the display's scale. */
enum { SIDE_WIDTH = 320, TOOLBAR_HEIGHT = 40, STATUS_HEIGHT = 28, TIMELINE_HEIGHT = 84 };

typedef struct window {
    SDL_Window *handle;
    vn_gpu_handles gpu;
    WGPUSurface surface;
    WGPUSurfaceConfiguration configuration;
    float scale; /* of the display */
    SDL_Rect view;
    bool has_timeline;   /* under the view */
    SDL_Point asked;     /* the size of view that it was opened for */
    WGPUTexture picture; /* the scene, at the view's size */
    WGPUTextureView picture_view;
} window;

typedef struct {
    vn_model map, scan;
    vn_deviation_task *task; /* while the map is being computed */
    vn_object *references;   /* owned; the map hides them */
    size_t reference_count;
    vn_deviation_statistics statistics;
} heat_map;

typedef struct loader loader;
typedef struct interface interface;

typedef struct {
    viewer_session *session;
    vn_scene *scene; /* the session's */
    vn_tools *tools;
    vn_error err;     /* for `succeeded` */
    vn_error failure; /* of the program's inputs */
    struct window window;
    struct interface *interface;
    struct loader *loader; /* the queue of files to read */

    SDL_Keymod modifiers; /* as of the event at hand, which may have waited for a frame */
    bool pointer_in_view;
    bool quit, help;

    vn_style style; /* the scene's; call `restyle` after a change */
    heat_map heat;
    SDL_Thread *discarding; /* a cancelled heat map's task */
    bool has_bodies, has_mission, playing;
    double time_rate; /* scene seconds for each real one */

    /* The scene is drawn again when one of these is out of date, or for `redraw`. */
    uint64_t drawn_epoch, drawn_selection;
    bool redraw;
    double frame_seconds;      /* that the last frame took to draw and show */
    bool refining;             /* a streamed cloud is still being read */
    uint64_t unreadable_epoch; /* in which one failed */

    size_t warnings_seen, measured_seen; /* so that each is announced once */
    char status[PATH_MAX + 16], save_path[PATH_MAX];
} viewer;

/* ---- notices.c ---- */

void post_notice(viewer *v, const char *message, bool is_error);
/* For a call that was given &v->err. It shows the error if there is one. */
bool succeeded(viewer *v, vn_status status);
vn_status set_error(vn_error *err, vn_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* What the scene and the tools have to say since the last call. */
void post_warnings(viewer *v);

/* ---- scene.c ---- */

/* Takes up the session's scene, and takes over the tools that were made for it. */
void adopt_scene(viewer *v, vn_tools *tools, const char *scene_file);
vn_eye_frame frame_of(const viewer *v);
/* `hover` and `clicked` are never NULL. Its pointers last until the next action. */
vn_tools_state state_of(const viewer *v);
bool is_at_rest(const viewer *v);
/* For work in the background, between two frames. */
double seconds_to_spare(const viewer *v);
/* The name of that work, or NULL if there is none. `fraction` may be NULL. */
const char *work_name(const viewer *v, float *fraction);
void cancel_work(viewer *v);
void act(viewer *v, vn_action action);
void restyle(viewer *v);
vn_draw_options viewer_draw_options(const viewer *v);
void set_time(viewer *v, vn_time time);
void move_timeline(viewer *v, vn_timeline_move move, double place, double amount);
/* After models have come or gone. */
void note_bodies(viewer *v);
void remove_model(viewer *v, vn_model model);
/* The model's or object's own name, or a word that stands in for it. */
const char *model_name(const viewer *v, vn_model model);
const char *object_name(const viewer *v, vn_object object);

/* ---- heat_map.c ---- */

/* It only starts the work. */
void show_heat_map(viewer *v, vn_model scan, double tolerance, bool vertical);
/* Does some of it. True if another frame must follow at once. */
bool poll_heat_map(viewer *v);
/* Or cancels it. */
void clear_heat_map(viewer *v);
void close_heat_map(viewer *v);
/* Brings the scene into the reference's coordinate system, for measuring the scan. */
vn_status share_system(viewer *v, vn_model scan, bool vertical);

/* ---- findings.cpp ---- */

/* Judges the visible elements by all visible scans, and shows them by their status. */
void start_verifying(viewer *v);
void go_to_next_finding(viewer *v);
void clear_findings(viewer *v);

/* ---- bodies.cpp ---- */

/* Of the timeline's subject. */
void toggle_following(viewer *v);
/* Gives the keyboard to the search for a body. */
void ask_for_body(viewer *v);

/* ---- window.c ---- */

/* The size is that of the view. Close it even after a failure. */
vn_status open_window(window *w, vn_device *device, const char *title, uint32_t width,
                      uint32_t height, vn_error *err);
/* Resizes an open window, if that is not the size that it was opened for. */
void size_view(window *w, uint32_t width, uint32_t height);
void close_window(window *w);
/* Follows the window's size and scale. False while nothing of it shows. */
bool refresh_window(window *w);
/* NULL if this frame must be skipped. */
WGPUTexture next_surface_texture(window *w);

/* ---- events.c ---- */

/* The codes of SDL_EVENT_USER, whose `data1` is a text that the event owns. */
enum { EVENT_OPEN_FILE, EVENT_ERROR };
void handle_event(viewer *v, const SDL_Event *event);
/* Moves by the keys that are held. False if none is. */
bool fly_by_keys(viewer *v, double seconds);

/* ---- files.c ---- */

void save_view(viewer *v);
void save_screenshot(viewer *v);
void choose_files(viewer *v);

/* ---- loader.c ---- */

/* False without memory. */
bool start_loading_inputs(viewer *v);
/* So that quick ones give the window its size, or fail without one. */
void wait_briefly_for_inputs(viewer *v);
/* Whether the scene on show only stands in for them. */
bool awaits_inputs(const viewer *v);
void load_later(viewer *v, const char *path);
/* Brings in what is ready, and reads more of its clouds. True if another frame must follow at
   once. */
bool poll_loader(viewer *v);
/* The name of the file that is being read, or NULL. `fraction` may be NULL. */
const char *loading_name(const viewer *v, float *fraction);
void cancel_loading(viewer *v);
void close_loader(viewer *v);

/* ---- interface.cpp ---- */

bool open_interface(viewer *v);
void close_interface(viewer *v);
void feed_interface(viewer *v, const SDL_Event *event);
/* Whether a panel, not the view, has that pixel of the window or the keyboard. */
bool interface_covers(const viewer *v, SDL_FPoint pixel);
bool interface_is_typing(void);
/* Of the scan and with the settings that the panel has. */
void ask_for_heat_map(viewer *v);
/* True while it has input left to work through. */
bool lay_out_interface(viewer *v, double seconds);
void paint_interface(viewer *v, WGPUTexture target);

VN_END_DECLS
#endif
