/* The satellites of a catalogue. The sky's list goes to the GPU as it is, and the depth buffer
   hides those that are behind something. */
#include "gpu/pass.h"
#include "sky/catalogue/catalogue.h"

/* As in shaders/dots.wgsl. */
typedef struct {
    float scale, night;
    uint32_t is_plain, unused;
} dots_look;

typedef struct {
    WGPUBuffer dots, look;
    uint64_t looks; /* the sky's, of the dots that were uploaded */
    uint32_t count;
} dots_state;

static const vn_layout dots_layout = {VN_IN_VERTEX | VN_IN_FRAGMENT, {VN_READ_STORAGE, VN_UNIFORM}};
static const vn_program program = {{vn_frame_wgsl, vn_ids_wgsl, vn_light_wgsl, vn_dots_wgsl},
                                   {&vn_frame_layout, &dots_layout}};

static vn_status prepare(vn_renderer *renderer, void *own, vn_error *err)
{
    dots_state *state = own;
    const vn_sky *sky = renderer->sky;
    vn_device *device = renderer->device;
    state->count = sky->catalogue ? (uint32_t)sky->catalogue->dots.count : 0;
    if (!state->count)
        return VN_OK;
    size_t bytes = state->count * sizeof(vn_satellite_dot);
    bool emptied = vn_buffer_grow(device, &state->dots, WGPUBufferUsage_Storage, bytes);
    if (emptied || state->looks != sky->looks)
        vn_buffer_write(device, state->dots, 0, sky->catalogue->dots.items, bytes);
    dots_look look = {(float)renderer->options.pixel_ratio,
                      (float)vn_max(1 - 4 * vn_sky_daylight(sky, &sky->view.eye).day, 0),
                      !vn_is_lit(renderer)};
    vn_buffer_need(device, &state->look, WGPUBufferUsage_Uniform, sizeof look);
    vn_buffer_write(device, state->look, 0, &look, sizeof look);
    state->looks = vn_device_failed(device) ? 0 : sky->looks;
    return VN_OK;
}

static void draw(const vn_shot *shot, void *own)
{
    const dots_state *state = own;
    vn_render_pipeline pipeline = vn_pipeline_for(shot, &program, 0);
    if (shot->target == VN_TO_COLOR) {
        pipeline.blending = VN_BLEND_OVER;
        pipeline.depth = VN_TEST_DEPTH;
    }
    if (!state->count || !vn_use_render(shot->device, shot->render, &pipeline))
        return;
    const vn_binding bindings[] = {{state->dots}, {state->look}};
    vn_bind_render(shot->device, shot->render, 1, &dots_layout, bindings);
    wgpuRenderPassEncoderDraw(shot->render, 6 * state->count, 1, 0, 0);
}

static void release(vn_device *device, void *own)
{
    dots_state *state = own;
    vn_buffer_release(device, &state->dots);
    vn_buffer_release(device, &state->look);
}

const vn_pass vn_dots_pass = {VN_TO_COLOR | VN_TO_IDS, sizeof(dots_state), .prepare = prepare,
                              .draw = draw, .release = release};
