/* The tools' state, and what their files share. Places are vn_pos throughout, and only offsets
   between them are doubles, so the tools behave the same anywhere. */
#ifndef VN_WORKFLOW_TOOLS_TOOLS_H
#define VN_WORKFLOW_TOOLS_TOOLS_H

#include "base/error.h"
#include "base/memory.h"
#include "base/vec.h"
#include "workflow/tools/timeline/timeline.h"

#include <vernier/query.h>
#include <vernier/sky.h>
#include <vernier/tools.h>

enum { VN_CROP_FACES = 6, VN_MAX_HANDLES = VN_MAX_SECTIONS + VN_CROP_FACES };

typedef struct {
    double x, y;
} vn_pixel;

/* One run of the wheel. */
typedef struct {
    vn_pos anchor;
    vn_pixel at; /* where the anchor was taken */
    bool on_surface;
    uint64_t epoch; /* after the last zoom; any other means that something else moved the camera */
    double seconds; /* of the last notch */
    double pace;    /* the logarithm of the zoom for each notch, with the notches' sign */
} vn_wheel;

typedef struct {
    vn_pixel at, pressed;
    bool in_view;
    uint32_t modifiers;
    double pixel_ratio;

    uint32_t drag;
    uint32_t handle; /* of VN_DRAG_HANDLE */
    vn_pos pivot;    /* what was under the pointer as it went down */
    vn_wheel wheel;

    vn_hit hover;
    bool hover_is_current; /* unless the epoch has advanced */
    uint64_t hover_epoch;

    bool has_rectangle, rectangle_extends; /* it waits for the host to take it */
    vn_rect rectangle;
} vn_pointer;

/* The measurement under way. The three arrays have an item for each of its points. */
typedef struct {
    VN_ARRAY(vn_hit) hits;
    VN_ARRAY(vn_pos) positions, drawn;
    bool as_drawn;
    vn_model overlay;
} vn_tape;

/* Where the clipping can be taken hold of. */
typedef struct {
    vn_pos places[VN_MAX_HANDLES];
    vn_vec3 directions[VN_MAX_HANDLES]; /* unit vectors, toward the side that is removed */
    size_t count;
    bool has_crop;
    vn_pos crop_corners[8];
} vn_handles;

struct vn_tools {
    vn_allocator mem;
    vn_scene *scene;
    double fov; /* to return to from an orthographic view */
    vn_pointer pointer;

    VN_ARRAY(vn_object) selection;
    uint64_t selection_revision;
    vn_hit clicked;

    bool measuring;
    vn_tape tape;

    vn_handles handles; /* kept for the pointers of vn_tools_state */

    vn_timeline_data timeline;
};

static inline vn_vec3 vn_between(const vn_pos *from, const vn_pos *to)
{
    vn_vec3 offset;
    vn_pos_delta(to, from, offset.at);
    return offset;
}

/* A move past the range of vn_pos is not made. */
static inline vn_pos vn_moved(vn_pos from, vn_vec3 direction, double distance)
{
    vn_pos_offset(&from, vn_scale(direction, distance).at, NULL);
    return from;
}

/* Metres from the eye to a point, along the view. */
static inline double vn_depth_of(const vn_eye_frame *frame, const vn_pos *point)
{
    return vn_dot(vn_between(&frame->eye, point), vn_load(frame->forward));
}

static inline double vn_metres_per_pixel(const vn_eye_frame *frame, double depth)
{
    return 2 * frame->half_height * (frame->orthographic ? 1 : depth) / frame->height;
}

/* ---- tools.c ---- */

/* The camera's frame. It also refuses NULL tools. */
vn_status vn_tools_frame(const vn_tools *tools, vn_eye_frame *out, vn_error *err);
vn_style vn_tools_style(const vn_tools *tools);

typedef struct {
    vn_pos low, middle;
    vn_vec3 size;
} vn_scene_box;

/* Around the visible models. False if there are none. */
bool vn_tools_scene_box(const vn_tools *tools, vn_scene_box *out);

/* ---- navigation.c ---- */

/* Brings a point to the middle of the view, and comes closer. */
vn_status vn_tools_focus(vn_tools *tools, const vn_pos *point, vn_error *err);
/* For VN_ACTION_FIT and the standard views. */
vn_status vn_tools_fit(vn_tools *tools, vn_action view, vn_error *err);
vn_status vn_tools_toggle_projection(vn_tools *tools, vn_error *err);

/* ---- pointer.c ---- */

/* Brings `pointer.hover` up to date. */
vn_status vn_tools_hover(vn_tools *tools, vn_error *err);

/* ---- selection.c ---- */

vn_status vn_tools_deselect(vn_tools *tools, vn_error *err);
vn_status vn_tools_hide(vn_tools *tools, vn_error *err);
vn_status vn_tools_isolate(vn_tools *tools, vn_error *err);

/* ---- measuring.c ---- */

vn_status vn_tools_toggle_measuring(vn_tools *tools, vn_error *err);
vn_status vn_tools_measure_to(vn_tools *tools, const vn_hit *hit, vn_error *err);
vn_status vn_tools_undo_point(vn_tools *tools, vn_error *err);
void vn_tools_finish_measurement(vn_tools *tools);

/* ---- clipping.c ---- */

vn_status vn_tools_add_section(vn_tools *tools, int axis, vn_error *err);
vn_status vn_tools_toggle_crop(vn_tools *tools, vn_error *err);
void vn_tools_list_handles(const vn_tools *tools, vn_handles *out);
/* `by` is how far the pointer has moved. */
vn_status vn_tools_drag_handle(vn_tools *tools, size_t index, vn_pixel by, vn_error *err);

#endif
