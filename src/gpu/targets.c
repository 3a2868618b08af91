/* Textures and buffers that frames draw into, made when first needed. */
#include "gpu/renderer.h"

#define ATTACHMENT WGPUTextureUsage_RenderAttachment

static void release_splats(vn_device *device, vn_splat_target *target)
{
    vn_group_release(&target->writing);
    vn_group_release(&target->reading);
    vn_buffer_release(device, &target->depths);
    vn_buffer_release(device, &target->words);
    vn_buffer_release(device, &target->winners);
}

static void need_splats(vn_device *device, vn_splat_target *target, uint64_t pixels, bool colored)
{
    if (target->reading)
        return;
    release_splats(device, target);
    if (pixels * 4 > device->limits.maxStorageBufferBindingSize)
        vn_device_fail(device, VN_OUT_OF_RANGE,
                       "this adapter draws points into at most %.0f million pixels",
                       (double)device->limits.maxStorageBufferBindingSize / 4e6);
    target->depths = vn_buffer_create(device, WGPUBufferUsage_Storage, NULL, pixels * 4);
    target->words =
        vn_buffer_create(device, WGPUBufferUsage_Storage, NULL, colored ? pixels * 4 : 4);
    target->winners =
        vn_buffer_create(device, WGPUBufferUsage_Storage, NULL, colored ? pixels * 4 : 4);
    vn_binding bindings[] = {{target->depths}, {target->words}, {target->winners}};
    target->writing = vn_group_create(device, VN_LAYOUT_SPLAT, bindings, 3);
    target->reading = vn_group_create(device, VN_LAYOUT_MERGE, bindings, 3);
}

static void need_texture(vn_device *device, vn_gpu_texture *texture, vn_texture_spec spec)
{
    if (!texture->view)
        *texture = vn_texture_create(device, spec);
}

static void release_sized(vn_renderer *renderer)
{
    vn_targets *targets = &renderer->targets;
    vn_group_release(&targets->id_group);
    vn_gpu_texture *textures[] = {&targets->color, &targets->multisampled, &targets->depth,
                                  &targets->ids, &targets->id_depth};
    for (size_t i = 0; i < VN_COUNT(textures); i++)
        vn_texture_release(renderer->device, textures[i]);
    release_splats(renderer->device, &targets->splats);
    vn_raster_target_release(renderer->device, &targets->raster);
    renderer->drawn = false;
}

static WGPUBindGroup frame_group(vn_renderer *renderer, WGPUTextureView shadow_maps)
{
    return vn_group_create(renderer->device, VN_LAYOUT_FRAME,
                           (vn_binding[]){{renderer->frame_uniform},
                                          {.view = shadow_maps},
                                          {.sampler = renderer->shadow_sampler}},
                           3);
}

static vn_texture_spec shadow_spec(uint32_t size)
{
    return (vn_texture_spec){size, size, VN_DEPTH_FORMAT,
                             ATTACHMENT | WGPUTextureUsage_TextureBinding, .layers = VN_CASCADES};
}

void vn_need_frame_resources(vn_renderer *renderer)
{
    vn_device *device = renderer->device;
    if (!renderer->frame_uniform)
        renderer->frame_uniform =
            vn_buffer_create(device, WGPUBufferUsage_Uniform, NULL, sizeof(vn_gpu_frame));
    if (!renderer->shadow_sampler)
        renderer->shadow_sampler = wgpuDeviceCreateSampler(
            device->handle, &(WGPUSamplerDescriptor){.magFilter = WGPUFilterMode_Linear,
                                                     .minFilter = WGPUFilterMode_Linear,
                                                     .compare = WGPUCompareFunction_GreaterEqual,
                                                     .maxAnisotropy = 1});
    need_texture(device, &renderer->no_shadows, shadow_spec(1));
    if (!renderer->frame_group)
        renderer->frame_group = frame_group(renderer, renderer->no_shadows.view);

    uint64_t bytes = (renderer->drawables.count * renderer->view_count + 1) * VN_VIEW_STRIDE;
    if (!renderer->view_group || wgpuBufferGetSize(renderer->view_uniforms) < bytes) {
        vn_group_release(&renderer->view_group);
        vn_buffer_release(device, &renderer->view_uniforms);
        renderer->view_uniforms =
            vn_buffer_create(device, WGPUBufferUsage_Uniform, NULL, bytes * 2);
        renderer->view_group =
            vn_group_create(device, VN_LAYOUT_VIEW,
                            &(vn_binding){renderer->view_uniforms, .size = sizeof(vn_gpu_view)}, 1);
    }

    vn_targets *targets = &renderer->targets;
    if (targets->width != renderer->views[0].width || targets->height != renderer->views[0].height)
        release_sized(renderer);
    targets->width = renderer->views[0].width;
    targets->height = renderer->views[0].height;
    if (renderer->has_points)
        need_splats(device, &targets->splats, (uint64_t)targets->width * targets->height, true);
}

void vn_need_color_targets(vn_renderer *renderer)
{
    vn_device *device = renderer->device;
    vn_targets *t = &renderer->targets;
    if (t->samples != renderer->options.samples) {
        vn_texture_release(device, &t->multisampled);
        vn_texture_release(device, &t->depth);
    }
    t->samples = renderer->options.samples;
    need_texture(
        device, &t->color,
        (vn_texture_spec){t->width, t->height, VN_COLOR_FORMAT,
                          ATTACHMENT | WGPUTextureUsage_CopySrc | WGPUTextureUsage_TextureBinding});
    need_texture(device, &t->depth,
                 (vn_texture_spec){t->width, t->height, VN_DEPTH_FORMAT, ATTACHMENT, t->samples});
    if (t->samples > 1)
        need_texture(
            device, &t->multisampled,
            (vn_texture_spec){t->width, t->height, VN_COLOR_FORMAT, ATTACHMENT, t->samples});
}

void vn_need_id_targets(vn_renderer *renderer)
{
    vn_device *device = renderer->device;
    vn_targets *t = &renderer->targets;
    need_texture(
        device, &t->ids,
        (vn_texture_spec){t->width, t->height, VN_ID_FORMAT,
                          ATTACHMENT | WGPUTextureUsage_CopySrc | WGPUTextureUsage_TextureBinding});
    need_texture(device, &t->id_depth,
                 (vn_texture_spec){t->width, t->height, VN_DEPTH_FORMAT, ATTACHMENT});
    if (!t->id_group)
        t->id_group = vn_group_create(device, VN_LAYOUT_IDS, &(vn_binding){.view = t->ids.view}, 1);
}

void vn_need_shadow_targets(vn_renderer *renderer)
{
    vn_shadow_targets *shadows = &renderer->shadows;
    need_texture(renderer->device, &shadows->maps, shadow_spec(VN_SHADOW_SIZE));
    for (uint32_t layer = 0; shadows->maps.view && layer < VN_CASCADES; layer++)
        if (!shadows->layers[layer])
            shadows->layers[layer] = wgpuTextureCreateView(
                shadows->maps.texture,
                &(WGPUTextureViewDescriptor){.format = VN_DEPTH_FORMAT,
                                             .dimension = WGPUTextureViewDimension_2D,
                                             .mipLevelCount = 1,
                                             .baseArrayLayer = layer,
                                             .arrayLayerCount = 1,
                                             .aspect = WGPUTextureAspect_All});
    if (!shadows->frame_group)
        shadows->frame_group = frame_group(renderer, shadows->maps.view);
    if (renderer->has_points)
        need_splats(renderer->device, &shadows->splats, (uint64_t)VN_SHADOW_SIZE * VN_SHADOW_SIZE,
                    false);
}

void vn_targets_release(vn_renderer *renderer)
{
    vn_device *device = renderer->device;
    release_sized(renderer);
    vn_group_release(&renderer->shadows.frame_group);
    vn_group_release(&renderer->frame_group);
    vn_group_release(&renderer->view_group);
    for (size_t layer = 0; layer < VN_CASCADES; layer++)
        VN_RELEASE(TextureView, renderer->shadows.layers[layer]);
    vn_texture_release(device, &renderer->shadows.maps);
    vn_texture_release(device, &renderer->no_shadows);
    release_splats(device, &renderer->shadows.splats);
    vn_buffer_release(device, &renderer->frame_uniform);
    vn_buffer_release(device, &renderer->view_uniforms);
    VN_RELEASE(Sampler, renderer->shadow_sampler);
}
