/* The renderer: what every pass may read of the current frame. What only one pass needs is in that
   pass's own state (pass.h). docs/rendering.md walks through a frame. */
#ifndef VN_GPU_RENDERER_H
#define VN_GPU_RENDERER_H

#include "gpu/boundary.h"
#include "gpu/device/commands.h"
#include "gpu/resident/mirrors.h"
#include "gpu/tiles.h"
#include "sky/sky.h"

/* The textures that frames draw into. Each is made when it is first needed. */
typedef struct {
    vn_device_texture color, depth;
    vn_device_texture multisampled; /* with more than one sample, it is resolved into `color` */
    vn_device_texture ids, id_depth;
    vn_device_texture shadows; /* a layer for each cascade */
    WGPUTextureView shadow_layers[VN_CASCADES];
    vn_device_texture no_shadows; /* bound in their place where they cannot be sampled */
    WGPUSampler shadow_sampler;
} vn_targets;

typedef struct {
    uint32_t words[2]; /* zero: the frame's own */
} vn_packed_sunlight;

enum { VN_CAMERA_VIEW = 0 };

struct vn_renderer {
    vn_device *device;
    vn_scene *scene;
    vn_mirrors mirrors;
    void **states; /* each pass's own, in the order of their list */
    vn_targets targets;
    WGPUBuffer frame_uniform, view_uniforms;
    WGPUBuffer placements; /* for members: a row for each drawable in each view */
    VN_ARRAY(vn_gpu_placement) staged_placements;

    /* The current frame. */
    vn_draw_options options;             /* with their defaults filled in */
    vn_eye_frame views[1 + VN_CASCADES]; /* the camera's, and then each shadow cascade's */
    size_t view_count;
    vn_pos reference; /* what the shaders' world-axis positions are about */
    vn_sky *sky;      /* the scene's, as the camera sees it */
    vn_pos lit_place; /* where the frame's own sunlight is taken, if it is lit by a star */
    bool is_lit_by_star;
    double sun_share, ambient_share; /* of the sun and of all other light, how much is there */
    VN_ARRAY(vn_packed_sunlight) sunlights; /* of each drawable; none: all have the frame's */
    vn_tiling tiling;
    vn_tile tile;         /* the one that is being encoded */
    vn_rect tile_id_area; /* where that gets ids, as its targets count pixels */
    bool with_color;      /* false for a pick */
    /* A pass may set these as it prepares. */
    bool with_ids;   /* the id target is filled */
    vn_rect id_area; /* in this part of a picture */
    bool with_tags;  /* the colour's alpha tells objects apart, until the accents are drawn */
    bool rasterises; /* culling gives small triangles to the compute rasteriser */
    bool rasterises_shadows; /* in the lights' views too */

    /* For each cascade, a hash of all that decides its map: in this frame, and as it was drawn. */
    uint64_t cascade_keys[VN_CASCADES], drawn_cascade_keys[VN_CASCADES];

    bool listed; /* the list of drawables is whole */

    /* The last picture. A single tile stays in the colour target, and several are in `kept`. */
    bool drawn;
    bool complete; /* no finer detail is on its way */
    vn_tiling drawn_tiling;
    vn_mosaic kept;

    WGPUBuffer owners; /* export.c's table, and a hash of what it was made from */
    uint64_t owners_key;
};

static inline const vn_eye_frame *vn_camera_view(const vn_renderer *renderer)
{
    return &renderer->views[VN_CAMERA_VIEW];
}

/* Those of the targets, which hold one tile. */
static inline uint64_t vn_target_pixels(const vn_renderer *renderer)
{
    return (uint64_t)renderer->tiling.across.target * renderer->tiling.down.target;
}

/* `pixel` is as vn_project gives it. */
static inline bool vn_is_in_picture(const vn_eye_frame *camera, vn_vec3 pixel)
{
    vn_box picture = {vn_vec(0, 0, camera->near_distance),
                      vn_vec(camera->width, camera->height, INFINITY)};
    return vn_box_holds(picture, pixel);
}

/* Whether the frame is a picture with lighting, and so with outlines, legends and the like. */
static inline bool vn_is_lit(const vn_renderer *renderer)
{
    return renderer->with_color && !(renderer->options.flags & VN_DRAW_UNLIT);
}

/* ---- frame.c ---- */

/* Makes and releases the passes' states. The first is false without memory. */
bool vn_passes_create(vn_renderer *renderer);
void vn_passes_release(vn_renderer *renderer);

typedef enum { VN_FOR_COLOR = 1, VN_FOR_IDS = 2 } vn_purpose;

/* Takes the eye frame, brings the GPU up to date with the scene, and lets the passes prepare.
   `purposes` has one or both of the bits above. */
vn_status vn_begin_frame(vn_renderer *renderer, const vn_draw_options *options, uint32_t purposes,
                         vn_error *err);

/* Whoever wants what a tile has drawn, before the next one overwrites the targets. */
typedef struct {
    void (*take)(vn_renderer *renderer, WGPUCommandEncoder commands, void *context);
    void *context;
} vn_tile_taker;

/* Then encodes and submits every tile that has a pixel of `area`. */
vn_status vn_submit_frame(vn_renderer *renderer, vn_rect area, vn_tile_taker taker, vn_error *err);
/* Whether the drawables still mean what they did in `frame`. */
vn_status vn_check_current(const vn_renderer *renderer, const vn_eye_frame *frame, vn_error *err);

/* ---- renderer.c ---- */

/* Begins and submits a frame with colour, and keeps its picture. `taker` may be NULL. */
vn_status vn_draw_frame(vn_renderer *renderer, const vn_draw_options *options, uint32_t purposes,
                        vn_tile_taker *taker, vn_error *err);

/* ---- sunlight.c ---- */

/* The sun is the one that was asked for, or else the scene's star, or else high in the south-west.
 */
void vn_settle_sun(vn_renderer *renderer);
/* Fills `sunlights`, once the drawables are listed. */
vn_status vn_light_drawables(vn_renderer *renderer, vn_error *err);

/* ---- targets.c ---- */

/* Makes those that the current frame draws into or samples. */
void vn_need_targets(vn_renderer *renderer);
void vn_targets_release(vn_device *device, vn_targets *targets);

/* ---- passes/translucent.c ---- */

enum { VN_VEIL_BYTES = 16 }; /* for each pixel, in the larger of its buffers */
/* Whether the picture may have translucent or faded triangles. */
bool vn_has_veils(const vn_renderer *renderer);

/* ---- views.c ---- */

typedef struct {
    double nearest, farthest; /* metres along a view; nearest > farthest if it is empty */
} vn_depth_range;

/* Of all models that may be in a view. */
vn_depth_range vn_depth_in_view(const vn_renderer *renderer, const vn_eye_frame *view,
                                bool with_overlays);
/* The pixels of the camera's picture that lie within `margin` of a box in a model. */
vn_rect vn_area_of_box(const vn_renderer *renderer, const vn_model_data *model, vn_box box,
                       double margin);
/* Narrows an orthographic camera's depth to the models and bodies in view. */
void vn_fit_orthographic_depth(vn_renderer *renderer);
/* For the current tile: the frame's uniform, and each view of each drawable. */
void vn_upload_uniforms(vn_renderer *renderer);
/* For a drawable with pages of its own, and for the members of all. */
vn_binding vn_shared_view_binding(const vn_renderer *renderer, size_t view);
vn_binding vn_view_binding(const vn_renderer *renderer, size_t view, size_t drawable);

/* ---- cascades.c ---- */

/* Appends the lights' views to the camera's. */
void vn_fit_cascades(vn_renderer *renderer);

/* Whether a light's map already holds what this frame would draw into it. */
static inline bool vn_cascade_is_kept(const vn_renderer *renderer, size_t view)
{
    return renderer->cascade_keys[view - 1] == renderer->drawn_cascade_keys[view - 1];
}

#endif
