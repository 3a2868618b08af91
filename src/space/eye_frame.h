/* The eye frame's maths on eye-relative vectors in world axes. */
#ifndef VN_SPACE_EYE_FRAME_H
#define VN_SPACE_EYE_FRAME_H

#include "space/fixed.h"

#include <vernier/camera.h>

/* Derives view_projection from the other fields. */
VN_SHARED void vn_eye_frame_update(vn_eye_frame *frame);

static inline double vn_half_width(const vn_eye_frame *frame)
{
    return frame->half_height * frame->width / frame->height;
}

/* The metres that a pixel spans, `depth` metres along the view. */
static inline double vn_pixel_size(const vn_eye_frame *frame, double depth)
{
    return 2 * frame->half_height / frame->height * (frame->orthographic ? 1 : depth);
}

/* World axes to right, up and forward. */
static inline vn_mat3 vn_view_axes(const vn_eye_frame *frame)
{
    return (vn_mat3){{vn_load(frame->right), vn_load(frame->up), vn_load(frame->forward)}};
}

/* As pixel x, pixel y and metres along the view. */
static inline vn_vec3 vn_project(const vn_eye_frame *frame, vn_vec3 relative)
{
    vn_vec3 view = vn_apply(vn_view_axes(frame), relative);
    double size = vn_pixel_size(frame, view.z);
    return vn_vec(frame->width / 2.0 + view.x / size, frame->height / 2.0 - view.y / size, view.z);
}

static inline vn_vec3 vn_unproject(const vn_eye_frame *frame, vn_vec3 pixel)
{
    double size = vn_pixel_size(frame, pixel.z);
    return vn_unrotate(vn_view_axes(frame),
                       vn_vec((pixel.x - frame->width / 2.0) * size,
                              (frame->height / 2.0 - pixel.y) * size, pixel.z));
}

/* Metres along the view for a value of the depth buffer. */
static inline double vn_depth_to_metres(const vn_eye_frame *frame, double depth)
{
    if (frame->orthographic)
        return frame->far_distance - depth * (frame->far_distance - frame->near_distance);
    return frame->near_distance / depth;
}

#endif
