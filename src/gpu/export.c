/* Handing a frame's colour, depth and ids to a host, without leaving the GPU. */
#include "gpu/renderer.h"

#include <vernier/host.h>

typedef VN_ARRAY(vn_gpu_owner) owner_array;

static bool add_owner(const vn_allocator *mem, owner_array *owners, vn_gpu_owner owner)
{
    const vn_gpu_owner *last = vn_last(owners);
    return (last && last->drawable == owner.drawable && last->id == owner.id) ||
           vn_push(mem, owners, owner);
}

static uint32_t id_of(const vn_drawable *drawable, uint32_t part)
{
    return drawable->source->objects.items[drawable->resident->model->parts.items[part].object].id;
}

static bool list_owners(const vn_renderer *renderer, owner_array *owners)
{
    const vn_allocator *mem = &renderer->device->mem;
    bool ok = vn_push(mem, owners, (vn_gpu_owner){0});
    for (uint32_t i = 0; i < renderer->drawables.count; i++) {
        const vn_drawable *drawable = &renderer->drawables.items[i];
        for (uint32_t page = 0; page < drawable->resident->mesh_pages.count; page++) {
            const vn_u32_array *parts = &drawable->resident->mesh_pages.items[page].slot_parts;
            for (uint32_t slot = 0; ok && slot < parts->count; slot++)
                ok = add_owner(mem, owners,
                               (vn_gpu_owner){i + 1, page << VN_SLOT_BITS | slot,
                                              id_of(drawable, parts->items[slot])});
        }
    }
    for (size_t i = 0; i < renderer->drawables.count; i++) {
        const vn_drawable *drawable = &renderer->drawables.items[i];
        for (size_t c = 0; ok && c < drawable->resident->clouds.count; c++) {
            const vn_cloud_source *cloud = &drawable->resident->clouds.items[c];
            ok = add_owner(mem, owners,
                           (vn_gpu_owner){VN_POINT_FLAG, drawable->first_point + cloud->first,
                                          id_of(drawable, cloud->part)});
        }
    }
    return ok;
}

/* The table is made again only when what is drawn has changed. */
static void need_owners(vn_renderer *renderer)
{
    uint64_t key = 1;
    for (size_t i = 0; i < renderer->drawables.count; i++)
        key = vn_mix(key + renderer->drawables.items[i].resident->serial);
    if (renderer->owners && key == renderer->owners_key)
        return;
    owner_array owners = {0};
    vn_buffer_release(renderer->device, &renderer->owners);
    if (!list_owners(renderer, &owners))
        vn_device_fail(renderer->device, VN_OUT_OF_MEMORY, "not enough memory");
    renderer->owners = vn_buffer_create(renderer->device, WGPUBufferUsage_Storage, owners.items,
                                        owners.count * sizeof *owners.items);
    renderer->owners_key = key;
    vn_free(&renderer->device->mem, owners.items);
}

static vn_status check_target(const vn_eye_frame *camera, WGPUTexture texture, const char *name,
                              bool known_format, vn_error *err)
{
    if (!known_format || wgpuTextureGetWidth(texture) != camera->width ||
        wgpuTextureGetHeight(texture) != camera->height ||
        wgpuTextureGetSampleCount(texture) != 1 ||
        !(wgpuTextureGetUsage(texture) & WGPUTextureUsage_RenderAttachment))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "the %s target must be a single-sampled render attachment of %ux%u, in a "
                       "format that vernier/host.h lists",
                       name, camera->width, camera->height);
    return VN_OK;
}

static void copy_into(const vn_renderer *renderer, WGPUCommandEncoder encoder, WGPUBindGroup group,
                      WGPUTexture texture, vn_pass kind)
{
    if (!texture)
        return;
    WGPUTextureFormat format = wgpuTextureGetFormat(texture);
    bool plain = format == WGPUTextureFormat_RGBA8Unorm || format == WGPUTextureFormat_BGRA8Unorm;
    WGPUTextureView view = wgpuTextureCreateView(texture, NULL);
    WGPURenderPassEncoder pass = kind == VN_PASS_SHADOW
                                     ? vn_begin_pass(encoder, NULL, NULL, NULL, view)
                                     : vn_begin_pass(encoder, view, NULL, &(WGPUColor){0}, NULL);
    if (vn_use_render(renderer->device, pass, VN_PROGRAM_EXPORT, kind,
                      (uint32_t)format << VN_FORMAT_SHIFT | (plain ? VN_UNLIT : 0U))) {
        wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    }
    vn_end_pass(pass);
    wgpuTextureViewRelease(view);
}

static vn_status draw_to(vn_renderer *renderer, const vn_draw_options *options,
                         const vn_host_targets *targets, vn_error *err)
{
    vn_device *device = renderer->device;
    vn_eye_frame camera;
    VN_TRY(vn_camera_frame(renderer->scene->camera, &camera, err));
    WGPUTextureFormat format = targets->color ? wgpuTextureGetFormat(targets->color) : 0;
    if (targets->color)
        VN_TRY(check_target(&camera, targets->color, "colour",
                            format == WGPUTextureFormat_RGBA8Unorm ||
                                format == WGPUTextureFormat_RGBA8UnormSrgb ||
                                format == WGPUTextureFormat_BGRA8Unorm ||
                                format == WGPUTextureFormat_BGRA8UnormSrgb ||
                                format == WGPUTextureFormat_RGBA16Float,
                            err));
    if (targets->depth)
        VN_TRY(check_target(&camera, targets->depth, "depth",
                            wgpuTextureGetFormat(targets->depth) == VN_DEPTH_FORMAT, err));
    if (targets->ids)
        VN_TRY(check_target(&camera, targets->ids, "id",
                            wgpuTextureGetFormat(targets->ids) == WGPUTextureFormat_R32Uint, err));
    VN_TRY(vn_draw_frame(renderer, options, targets->depth || targets->ids, err));
    vn_need_id_targets(renderer);
    need_owners(renderer);
    WGPUBindGroup group = vn_group_create(device, VN_LAYOUT_EXPORT,
                                          (vn_binding[]){{.view = renderer->targets.color.view},
                                                         {.view = renderer->targets.ids.view},
                                                         {renderer->owners}},
                                          3);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device->handle, NULL);
    copy_into(renderer, encoder, group, targets->color, VN_PASS_COLOR);
    copy_into(renderer, encoder, group, targets->depth, VN_PASS_SHADOW);
    copy_into(renderer, encoder, group, targets->ids, VN_PASS_ID);
    vn_status status = vn_submit(device, encoder, err);
    vn_group_release(&group);
    return status;
}

vn_status vn_renderer_draw_to(vn_renderer *renderer, const vn_draw_options *options,
                              const vn_host_targets *targets, vn_eye_frame *frame, vn_error *err)
{
    VN_REQUIRE(renderer, err);
    vn_host_targets given;
    VN_TRY(vn_sized_read(&given, sizeof given, targets, err));
    vn_status status = VN_GUARDED(renderer->device, draw_to(renderer, options, &given, err));
    if (!status && frame)
        *frame = renderer->views[0];
    return status;
}
