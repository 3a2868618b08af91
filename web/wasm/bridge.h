/* The worker's way into the library. Each call has a name, takes a JSON object and gives a JSON
   value; web/engine/types.ts describes both. This is a client of the public headers, like the
   desktop viewer, and leaves all jobs and navigation to vernier::workflow. */
#ifndef VN_WEB_BRIDGE_H
#define VN_WEB_BRIDGE_H

#include "host.h"

#include <vernier/host.h>
#include <vernier/timeline.h>
#include <vernier/workflow.h>

#include <jansson.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TRY(call)                                                                                  \
    do {                                                                                           \
        vn_status status_ = (call);                                                                \
        if (status_)                                                                               \
            return status_;                                                                        \
    } while (0)

typedef struct {
    vn_scene *scene;
    vn_tools *tools;
    vn_device *device; /* these two are NULL after a loss */
    vn_renderer *renderer;
    vn_verification *verification; /* of the last `verify` on the scene; or NULL */
    vn_scene *arrived;             /* read, and not yet on show */
    double pixel_ratio;
    double time_rate;
    uint32_t most_ticks; /* of the timeline */
    vn_pos pinched;

    /* The scene is drawn again when one of these is out of date, or for `redraw`. */
    uint64_t drawn_epoch, drawn_selection;
    bool redraw;

    /* What the worker has been told. */
    uint32_t generation, revision;
    uint64_t told_selection;
    size_t told_warnings;
} session;

typedef struct {
    session *s;
    json_t *args;
    json_t *value; /* owned; NULL: none */
    vn_error *err;
} call;

typedef vn_status handler(call *c);

handler call_catalogue, call_run, call_read, call_take, call_clear; /* jobs.c */
handler call_is_scene_file, call_save_scene, call_screenshot;
handler call_open_gpu, call_resize, call_advance, call_draw, call_refine;           /* frames.c */
handler call_pointer, call_pinch, call_orbit, call_act, call_go_to, call_show_plan; /* input.c */
handler call_add_measurement;
handler call_show_finding;                                                 /* findings.c */
handler call_set_style, call_set_camera, call_set_sections, call_set_crop; /* view.c */
handler call_objects, call_object, call_find, call_property_names, call_set_visible; /* objects.c */
handler call_isolate, call_select, call_color_by, call_set_model_visible, call_remove_model;
handler call_set_time, call_move_timeline, call_set_ticks, call_follow; /* time.c */
handler call_find_bodies, call_look_through;
handler call_state; /* state.c */

/* ---- findings.c ---- */

/* Destroys the session's verification, and keeps this one. It may be NULL. */
void keep_verification(session *s, vn_verification *verification);

/* ---- frames.c ---- */

/* VN_GPU_ERROR while there is no device. */
vn_status need_renderer(call *c);
vn_eye_frame frame_of(const session *s);
vn_style style_of(const session *s);
vn_draw_options draw_options(const session *s);
bool is_stale(const session *s, const vn_tools_state *tools);

/* ---- time.c ---- */

/* It stops the clock where time can go no further. */
vn_status run_time(call *c, double seconds);
/* Adds the time and the timeline to a state. True while more of its events may come. */
bool describe_time(const session *s, json_t *state);
json_t *describe_body(const vn_scene *scene, vn_object body);

/* ---- view.c ---- */

/* Adds the camera, the clipping and the style to a state. */
void describe_view(const session *s, json_t *state);

/* ---- values.c. What makes a value gives null for what it cannot hold, and NULL without memory.
 * ---- */

vn_status fail(call *c, vn_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
vn_status fail_memory(call *c);
/* Takes `value` as the call's, or fails if that is NULL. */
vn_status answer(call *c, json_t *value);

json_t *as_text(const char *text);
json_t *as_number(double number);
json_t *as_numbers(const double *numbers, size_t count);
json_t *as_position(const vn_pos *position);       /* to 1 nm, as the command prints it */
json_t *as_exact_position(const vn_pos *position); /* which reads back the same */
json_t *as_ids(const vn_object *objects, size_t count);

/* A missing argument is NULL, 0 or false. */
json_t *argument(const call *c, const char *key);
const char *text_argument(const call *c, const char *key);
double number_argument(const call *c, const char *key);
uint32_t id_argument(const call *c, const char *key);
bool flag_argument(const call *c, const char *key);
/* The index of the argument among `names`. A missing one leaves `out` alone. */
vn_status read_choice(call *c, const char *key, const char *const *names, size_t count,
                      uint32_t *out);
vn_status read_position(call *c, const json_t *value, vn_pos *out);
vn_status read_numbers(call *c, const json_t *value, double *out, size_t count);

#endif
