/* Marks are drawn in pixel coordinates, over or among the scene: boxes, text, strokes and glows.
   A pass gathers its own anew for each frame, and they are uploaded only when they have changed.
   Failures stay with the device. */
#ifndef VN_GPU_MARKS_H
#define VN_GPU_MARKS_H

#include "gpu/pass.h"
#include "gpu/resident/glyphs.h"

enum {
    VN_MARK_BOX,
    VN_MARK_INK,
    VN_MARK_HALO,
    VN_MARK_STROKE,
    VN_MARK_GLOW,
    VN_MARK_DOT,
    VN_MARK_CORONA,
    VN_MARK_BEAD
};

typedef struct {
    float ends[4];
    float texel[2], depths[2];
    uint32_t color, kind;
    float width, strength;
    uint32_t id, unused[3];
} vn_gpu_mark;

/* Zeroed at first. */
typedef struct {
    vn_device *device;
    VN_ARRAY(vn_gpu_mark) list, uploaded;
    WGPUBuffer buffer;
    vn_glyphs glyphs;
} vn_marks;

void vn_marks_begin(vn_marks *marks, vn_device *device);
void vn_marks_add(vn_marks *marks, vn_gpu_mark mark);
/* These go over everything. Colours are packed, and `y` is the middle of the text's height. */
void vn_marks_box(vn_marks *marks, double x, double y, double width, double height, uint32_t color);
void vn_marks_text(vn_marks *marks, const char *text, double x, double y, int size, uint32_t color);
double vn_text_width(vn_marks *marks, const char *text, int size);
void vn_marks_upload(vn_marks *marks);

/* These two can serve as those of a pass whose state is a vn_marks, or starts with one. */
void vn_marks_draw(const vn_shot *shot, void *state);
void vn_marks_release(vn_device *device, void *state);

/* The depth of a mark that stands `metres` along the view, brought closer by the share `lift`. */
float vn_mark_depth(const vn_eye_frame *camera, double metres, double lift);

#endif
