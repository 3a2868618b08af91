/* The GPU boundary: the one place where positions and the eye become GPU numbers.
   shaders/eye.wgsl is its other half, and docs/precision.md explains the method.

   A struct named vn_gpu_NAME, here or elsewhere in src/gpu, is the twin of the WGSL struct Name,
   whose comments explain the fields. tests/gpu/test_shaders.c holds their layouts together. */
#ifndef VN_GPU_BOUNDARY_H
#define VN_GPU_BOUNDARY_H

#include "scene/clip.h"
#include "space/eye_frame.h"

#include <vernier/render.h>

enum { VN_WIDEST_PIXELS = 64 }; /* of a line or point */
enum { VN_CASCADES = 4, VN_SHADOW_SIZE = 2048 };

typedef struct {
    uint32_t whole[3], zero;
    uint32_t fraction[3];
    float scale;
    float low[3];
    uint32_t unused;
} vn_gpu_eye;

typedef struct {
    float corner[2], size[2];
    float scale[2], shift[2];
} vn_gpu_tile;

typedef struct {
    vn_gpu_eye eye;
    vn_gpu_tile tile;
    float clip_from_relative[4][4];
    float frame_from_relative[4][4];
    float frustum[5][4];
    float tile_sides[4][4];
    float planes[16][4];
    float heights[4], area[4];
    float size[2], depth_per_pixel[2];
    uint32_t plane_count, model, first_point, first_ramp;
    float pixels_per_metre, point_size;
    uint32_t shadow, first_triangle;
    float stretch, error_pixels, small_pixels;
    uint32_t wave;
    uint32_t index, first_object, first_placement;
    float lattice_step;
    uint32_t sunlight[2], unused[2];
} vn_gpu_view;

typedef struct {
    vn_gpu_eye eye;
    float clip_from_relative[4][4];
    float to_shared[3][4];
    uint32_t sunlight[2], unused[2];
} vn_gpu_placement;

typedef struct {
    vn_gpu_tile tile;
    float cascades[4][4][4];
    float texels[4];
    float right[4], up[4], forward[4];
    float sun[4], ambient[4];
    float size[2], near, depth_range;
} vn_gpu_frame;

/* A point of a model, within VN_WORLD_LIMIT, as 32.32 fixed-point metres. */
void vn_pack_origin(vn_vec3 origin, uint32_t whole[3], uint32_t fraction[3]);

/* `eye` is in the model's axes. `scale` is a power of two. An eye beyond the 32.32 range is
   measured from `fallback`, a point of the model. */
vn_gpu_eye vn_pack_eye(const vn_pos *eye, vn_vec3 fallback, double scale);

/* The point that the shaders' world-axis positions are about. */
vn_pos vn_frame_reference(const vn_eye_frame *camera);

static inline vn_rect vn_whole_view(const vn_eye_frame *frame)
{
    return (vn_rect){0, 0, frame->width, frame->height};
}

/* A model as a camera or a light sees it, with the part of the view that the targets hold as
   `window`. `clipped_by` may be NULL. The fields that come from the
   frame's options, or that number models, points and ramps, are left at zero. */
vn_gpu_view vn_pack_view(const vn_eye_frame *frame, vn_rect window, const vn_pos *reference,
                         const vn_model_data *model, const vn_scene *clipped_by);

/* Members of all models are drawn in one view, whose positions are in world axes about a point that
   they share: the eye, or in an orthographic view a point of its axis among what it shows. Each
   model then needs only a placement. */
vn_pos vn_shared_origin(const vn_eye_frame *frame);
void vn_pack_placements(const vn_eye_frame *frame, const vn_model_data *const *models, size_t count,
                        vn_gpu_placement *out);

/* The camera's share of the frame uniform. */
void vn_pack_camera(const vn_eye_frame *camera, vn_rect window, vn_gpu_frame *out);
/* The way from world axes about `reference` to a light's map, as u, v and depth. */
void vn_pack_cascade(const vn_eye_frame *light, const vn_pos *reference, float matrix[4][4]);

#endif
