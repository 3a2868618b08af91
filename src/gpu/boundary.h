/* The GPU boundary: the one place where positions and the eye become GPU numbers.
   shaders/eye.wgsl is its other half. */
#ifndef VN_GPU_BOUNDARY_H
#define VN_GPU_BOUNDARY_H

#include "gpu/layouts.h"
#include "scene/clip.h"
#include "space/eye_frame.h"

enum { VN_WIDEST_PIXELS = 64 }; /* of a line or point */

/* A point of a model, within VN_WORLD_LIMIT, as 32.32. */
void vn_pack_origin(vn_vec3 origin, uint32_t whole[3], uint32_t fraction[3]);

/* `eye` is in the model's axes. `scale` is a power of two. An eye beyond the 32.32 range is
   measured from `fallback`, a point of the model. */
vn_gpu_eye vn_pack_eye(const vn_pos *eye, vn_vec3 fallback, double scale);

/* The point that the shaders' world-axis positions are about. */
vn_pos vn_frame_reference(const vn_eye_frame *camera);

/* A model as a camera or a light sees it. `clipped_by` may be NULL. The fields that number models,
   points and ramps are left at zero. */
vn_gpu_view vn_pack_view(const vn_eye_frame *frame, const vn_pos *reference,
                         const vn_model_data *model, const vn_scene *clipped_by);

/* The camera's share of the frame uniform, and the way from `reference` into a light's map. */
void vn_pack_camera(const vn_eye_frame *camera, vn_gpu_frame *out);
void vn_pack_cascade(const vn_eye_frame *light, const vn_pos *reference, float matrix[4][4]);

#endif
