/* vernier::render inside a host that has its own WebGPU device, targets and main loop. The handles
   are those of webgpu.h, which this header does not need. The rules of vernier/render.h on threads
   apply, and no other thread may use the WebGPU device during a call. */
#ifndef VERNIER_HOST_H
#define VERNIER_HOST_H

#include <vernier/render.h>

VN_BEGIN_DECLS

typedef struct {
    uint64_t struct_size;
    struct WGPUInstanceImpl *instance; /* may be NULL when adopting */
    struct WGPUAdapterImpl *adapter;
    struct WGPUDeviceImpl *device; /* with the feature IndirectFirstInstance */
} vn_gpu_handles;

/* Shares the host's device, and holds a reference to it. Errors of Vernier's own work are caught in
   error scopes and come back as statuses. */
VN_API vn_status vn_device_adopt(const vn_gpu_handles *handles, const vn_device_options *options,
                                 vn_device **out, vn_error *err);
/* Or the host shares Vernier's. The handles last as long as `device`. */
VN_API vn_status vn_device_get_handles(const vn_device *device, vn_gpu_handles *out, vn_error *err);

/* Single-sampled render attachments of the camera's viewport size. Any may be NULL. */
typedef struct {
    uint64_t struct_size;
    /* RGBA8Unorm or BGRA8Unorm, with or without Srgb, get the same sRGB bytes. RGBA16Float gets
       linear light. */
    struct WGPUTextureImpl *color;
    /* Depth32Float, reversed, for the frame's view_projection. In perspective the true metres along
       the view are near_distance / depth; 0 is empty. */
    struct WGPUTextureImpl *depth;
    struct WGPUTextureImpl *ids; /* R32Uint: each pixel's vn_object, or 0 */
} vn_host_targets;

/* vn_renderer_draw, and then into the host's targets, on the device's queue. `frame`, which may be
   NULL, receives the eye frame as it was drawn, with an orthographic view's fitted depth. */
VN_API vn_status vn_renderer_draw_to(vn_renderer *renderer, const vn_draw_options *options,
                                     const vn_host_targets *targets, vn_eye_frame *frame,
                                     vn_error *err);

VN_END_DECLS
#endif
