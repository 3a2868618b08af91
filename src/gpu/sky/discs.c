/* Bodies that are more than a point, from far to near and before all models. A body's ellipsoid is
   ray-traced in a quad around it, and close by it gives way to patches of terrain. Its air is drawn
   under it. Its rings are a pass of their own, since they go over the bodies that are points,
   unless a nearer body's air must go over them. */
#include "gpu/sky/discs.h"

#include "gpu/pass.h"
#include "gpu/sky/maps.h"
#include "gpu/sky/patch_pool.h"

enum { VN_AIR = VN_OWN_FEATURE };

/* Each disc has a view, for its terrain, and then its body in the buffer of uniforms. */
enum {
    BODY_OFFSET = VN_UNIFORM_STRIDE(vn_gpu_view),
    DISC_STRIDE = BODY_OFFSET + VN_UNIFORM_STRIDE(vn_gpu_body)
};

typedef struct {
    const vn_seen *seen;
    WGPUTextureView map;
    size_t veil; /* the first later disc with air that is before all of its rings; 0: none */
} disc;

typedef struct {
    VN_ARRAY(disc) discs; /* of this frame */
    WGPUBuffer uniforms;
    WGPUSampler sampler;
    vn_body_maps maps;
    vn_patch_pool pool;
} discs_state;

extern const vn_pass vn_discs_pass;

static const vn_layout body_layout = {
    VN_IN_VERTEX | VN_IN_FRAGMENT,
    {VN_DYNAMIC_UNIFORM, VN_DYNAMIC_UNIFORM, VN_READ_STORAGE, VN_READ_STORAGE}};
static const vn_layout map_layout = {VN_IN_FRAGMENT, {VN_FLOAT_TEXTURE, VN_FILTERING_SAMPLER}};
#define SOURCES vn_frame_wgsl, vn_ids_wgsl, vn_light_wgsl, vn_planet_wgsl
#define GROUPS &vn_frame_layout, &body_layout, &map_layout
static const vn_program ellipsoid_program = {{SOURCES, vn_body_wgsl}, {GROUPS}, {VN_SWITCH(UNLIT)}};
static const vn_program layers_program = {
    {SOURCES, vn_layers_wgsl}, {GROUPS}, {VN_SWITCH(UNLIT), VN_SWITCH(AIR)}};
static const vn_program terrain_program = {{SOURCES, vn_eye_wgsl, vn_view_wgsl, vn_terrain_wgsl},
                                           {GROUPS},
                                           {VN_SWITCH(UNLIT), VN_SWITCH(SHADOWS)}};

/* Only a lit picture fades a point into a disc. Others show one or the other. */
static bool has_disc(const vn_renderer *renderer, const vn_seen *seen)
{
    bool large_enough = vn_is_lit(renderer) ? vn_disc_share(seen) > 0 : vn_disc_share(seen) == 1;
    return large_enough && (seen->hiding_scale > 0 || seen->terrain.count);
}

static void pack_disc(const vn_renderer *renderer, const vn_seen *seen, uint32_t first_patch,
                      char *bytes)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    vn_gpu_body body = vn_pack_body(renderer->sky, seen, camera, vn_load(renderer->options.sun),
                                    vn_disc_share(seen));
    body.first_patch = first_patch;
    if (vn_is_lit(renderer) || renderer->options.samples > 1)
        body.flags |= VN_BODY_SMOOTH;
    memcpy(bytes + BODY_OFFSET, &body, sizeof body);
    if (!seen->terrain.count)
        return;
    vn_model_data ground = {.position = seen->placed->centre,
                            .rotation = seen->placed->axes,
                            .bounds = {vn_splat(-seen->reach), vn_splat(seen->reach)}};
    vn_gpu_view view =
        vn_pack_view(camera, vn_whole_view(camera), &renderer->reference, &ground, NULL);
    memcpy(bytes, &view, sizeof view);
}

static vn_status upload_discs(const vn_renderer *renderer, discs_state *state, vn_error *err)
{
    vn_device *device = renderer->device;
    size_t size = state->discs.count * DISC_STRIDE;
    char *bytes;
    if (!vn_new(&device->mem, bytes, size))
        return vn_fail_memory(err);
    uint32_t patches = 0;
    for (size_t i = 0; i < state->discs.count; i++) {
        const vn_seen *seen = state->discs.items[i].seen;
        pack_disc(renderer, seen, patches, bytes + i * DISC_STRIDE);
        patches += (uint32_t)seen->terrain.count;
    }
    vn_buffer_grow(device, &state->uniforms, WGPUBufferUsage_Uniform, size);
    vn_buffer_write(device, state->uniforms, 0, bytes, size);
    vn_free(&device->mem, bytes);
    return VN_OK;
}

static bool has_rings(const vn_body *body)
{
    for (size_t ring = 0; ring < VN_MAX_RINGS; ring++)
        if (body->rings[ring].opacity > 0)
            return true;
    return false;
}

static void find_veils(discs_state *state)
{
    for (size_t i = 0; i < state->discs.count; i++) {
        disc *ringed = &state->discs.items[i];
        if (!has_rings(&ringed->seen->placed->body->given))
            continue;
        double nearest = ringed->seen->distance - ringed->seen->reach;
        for (size_t k = i + 1; k < state->discs.count && !ringed->veil; k++) {
            const vn_seen *other = state->discs.items[k].seen;
            if (other->placed->body->given.air_height > 0 && other->distance < nearest)
                ringed->veil = k;
        }
    }
}

static vn_status prepare(vn_renderer *renderer, void *own, vn_error *err)
{
    static const WGPUSamplerDescriptor around_globe = {.addressModeU = WGPUAddressMode_Repeat,
                                                       .addressModeV = WGPUAddressMode_ClampToEdge,
                                                       .magFilter = WGPUFilterMode_Linear,
                                                       .minFilter = WGPUFilterMode_Linear,
                                                       .mipmapFilter = WGPUMipmapFilterMode_Linear,
                                                       .lodMaxClamp = 32,
                                                       .maxAnisotropy = 1};
    discs_state *state = own;
    vn_device *device = renderer->device;
    const vn_sky *sky = renderer->sky;
    vn_drop_outdated_maps(device, &state->maps, renderer->scene);
    state->discs.count = 0;
    for (size_t i = 0; i < sky->seen.count; i++) {
        const vn_seen *seen = &sky->seen.items[i];
        if (!has_disc(renderer, seen))
            continue;
        disc shown = {seen};
        VN_TRY(
            vn_map_of_body(device, &state->maps, renderer->scene, seen->placed, &shown.map, err));
        if (!vn_push(&device->mem, &state->discs, shown))
            return vn_fail_memory(err);
    }
    if (!state->discs.count)
        return VN_OK;
    find_veils(state);
    state->sampler = vn_sampler(device, &around_globe);
    vn_pool_update(device, &state->pool, sky);
    return upload_discs(renderer, state, err);
}

/* False if the device has failed. */
static bool use_disc(const vn_shot *shot, const discs_state *state, size_t index,
                     const vn_render_pipeline *pipeline)
{
    if (!vn_use_render(shot->device, shot->render, pipeline))
        return false;
    uint32_t offset = (uint32_t)index * DISC_STRIDE;
    const vn_binding body[] = {
        {state->uniforms, .offset = offset, .size = sizeof(vn_gpu_view)},
        {state->uniforms, .offset = offset + BODY_OFFSET, .size = sizeof(vn_gpu_body)},
        {state->pool.list},
        {state->pool.vertices}};
    const vn_binding map[] = {{.view = state->discs.items[index].map}, {.sampler = state->sampler}};
    vn_bind_render(shot->device, shot->render, 1, &body_layout, body);
    vn_bind_render(shot->device, shot->render, 2, &map_layout, map);
    return true;
}

/* The air with VN_AIR, and otherwise the rings. */
static void draw_layer(const vn_shot *shot, const discs_state *state, size_t index,
                       uint32_t features)
{
    vn_render_pipeline pipeline = vn_pipeline_for(shot, &layers_program, features);
    pipeline.blending = VN_BLEND_PREMULTIPLIED;
    pipeline.depth = VN_TEST_DEPTH;
    if (use_disc(shot, state, index, &pipeline))
        wgpuRenderPassEncoderDraw(shot->render, 6, 1, 0, 0);
}

static void draw_ellipsoid(const vn_shot *shot, const discs_state *state, size_t index)
{
    vn_render_pipeline pipeline = vn_pipeline_for(shot, &ellipsoid_program, 0);
    pipeline.blending = vn_blending_in(shot, VN_BLEND_OVER);
    if (use_disc(shot, state, index, &pipeline))
        wgpuRenderPassEncoderDraw(shot->render, 6, 1, 0, 0);
}

/* Each patch is an instance. */
static void draw_terrain(const vn_shot *shot, const discs_state *state, size_t index)
{
    vn_render_pipeline pipeline = vn_pipeline_for(shot, &terrain_program, 0);
    pipeline.vertex = "vertex_patch";
    if (!use_disc(shot, state, index, &pipeline))
        return;
    uint32_t patches = (uint32_t)state->discs.items[index].seen->terrain.count;
    wgpuRenderPassEncoderSetIndexBuffer(shot->render, state->pool.indices, WGPUIndexFormat_Uint32,
                                        0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDrawIndexed(shot->render, VN_PATCH_CORNERS, patches, 0, 0, 0);
}

static void draw_discs(const vn_shot *shot, void *own)
{
    const discs_state *state = own;
    bool for_color = shot->target == VN_TO_COLOR;
    for (size_t i = 0; i < state->discs.count; i++) {
        const vn_seen *seen = state->discs.items[i].seen;
        bool has_air = for_color && seen->placed->body->given.air_height > 0;
        for (size_t ringed = 0; has_air && ringed < i; ringed++)
            if (state->discs.items[ringed].veil == i)
                draw_layer(shot, state, ringed, 0);
        if (has_air && vn_is_lit(shot->renderer))
            draw_layer(shot, state, i, VN_AIR);
        if (seen->terrain.count)
            draw_terrain(shot, state, i);
        else if (seen->terrain_share == 0 && (for_color || vn_disc_share(seen) == 1))
            draw_ellipsoid(shot, state, i);
    }
}

static void draw_rings(const vn_shot *shot, void *unused)
{
    const discs_state *state = vn_state_of(shot->renderer, &vn_discs_pass);
    for (size_t i = 0; i < state->discs.count; i++)
        if (has_rings(&state->discs.items[i].seen->placed->body->given) &&
            !state->discs.items[i].veil)
            draw_layer(shot, state, i, 0);
}

static void release(vn_device *device, void *own)
{
    discs_state *state = own;
    vn_body_maps_release(device, &state->maps);
    vn_pool_release(device, &state->pool);
    vn_buffer_release(device, &state->uniforms);
    vn_free(&device->mem, state->discs.items);
}

const vn_pass vn_discs_pass = {VN_TO_COLOR | VN_TO_IDS, sizeof(discs_state), .prepare = prepare,
                               .draw = draw_discs, .release = release};
const vn_pass vn_rings_pass = {VN_TO_COLOR, .draw = draw_rings};
