/* A host's own device and targets get what Vernier's own readback gives. */
#include "support/gpu.h"

#include <vernier/host.h>

#include <webgpu.h>

static shot own;

static void fill_scene(void)
{
    vn_pos site = place("21530000,6782000,0");
    vn_model model = new_model(site);
    add_box(model, (vn_box){vn_vec(-3, 0, 0), vn_vec(-1, 2, 2)}, NULL);
    add_quad(new_model(site), vn_vec(0, 0, -1), vn_vec(5, 0, 0), vn_vec(0, 5, 0), NULL);
    add_points(model, (vn_vec3[]){vn_vec(2, 0, 1), vn_vec(3, 0, 1)}, 2,
               &VN_INIT(vn_material, .pixels = 9));
    add_line(model, vn_vec(0, -2, 0), vn_vec(1, 3, 3), &VN_INIT(vn_material, .pixels = 4));
    look(site, vn_vec(2, -12, 6), vn_splat(0), 0);
}

static WGPUDevice host_device(void)
{
    vn_gpu_handles handles = {.struct_size = sizeof handles};
    ok(vn_device_get_handles(device, &handles, err));
    return handles.device;
}

static WGPUTexture target(WGPUTextureFormat format, uint32_t width)
{
    return wgpuDeviceCreateTexture(
        host_device(), &(WGPUTextureDescriptor){.usage = WGPUTextureUsage_RenderAttachment |
                                                         WGPUTextureUsage_CopySrc,
                                                .dimension = WGPUTextureDimension_2D,
                                                .size = {width, HEIGHT, 1},
                                                .format = format,
                                                .mipLevelCount = 1,
                                                .sampleCount = 1});
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *user, void *unused)
{
}

static void read_and_release(WGPUTexture texture, void *texels)
{
    size_t size = (size_t)PIXELS * 4;
    WGPUQueue queue = wgpuDeviceGetQueue(host_device());
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        host_device(),
        &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                .size = size});
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(host_device(), NULL);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder, &(WGPUTexelCopyTextureInfo){texture},
        &(WGPUTexelCopyBufferInfo){{0, WIDTH * 4, HEIGHT}, buffer},
        &(WGPUExtent3D){WIDTH, HEIGHT, 1});
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped});
    ok(vn_device_wait(device, err));
    memcpy(texels, wgpuBufferGetConstMappedRange(buffer, 0, size), size);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuBufferRelease(buffer);
    wgpuTextureRelease(texture);
    wgpuQueueRelease(queue);
}

TEST(an_adopted_device_gives_colour_true_depth_and_ids)
{
    static uint32_t colors[PIXELS], ids[PIXELS];
    static float depths[PIXELS];
    fill_scene();
    take(&own, (vn_draw_options){0});
    vn_gpu_handles handles = {.struct_size = sizeof handles};
    vn_device *guest;
    vn_renderer *drawing;
    ok(vn_device_get_handles(device, &handles, err));
    ok(vn_device_adopt(&handles, NULL, &guest, err));
    ok(vn_renderer_create(guest, scene, &drawing, err));
    const WGPUTextureFormat formats[] = {WGPUTextureFormat_BGRA8Unorm,
                                         WGPUTextureFormat_BGRA8UnormSrgb};
    for (size_t f = 0; f < COUNT(formats); f++) {
        WGPUTexture color = target(formats[f], WIDTH),
                    depth = target(WGPUTextureFormat_Depth32Float, WIDTH),
                    id = target(WGPUTextureFormat_R32Uint, WIDTH);
        vn_eye_frame frame;
        ok(vn_renderer_draw_to(drawing, &VN_INIT(vn_draw_options, .samples = 1),
                               &VN_INIT(vn_host_targets, .color = color, .depth = depth, .ids = id),
                               &frame, err));
        read_and_release(color, colors);
        read_and_release(depth, depths);
        read_and_release(id, ids);
        uint32_t seen = 0;
        for (size_t i = 0; i < PIXELS; i++) {
            for (int shift = 0; shift < 24; shift += 8)
                assert_near(colors[i] >> shift & 255, own.colors[i] >> shift & 255, 1);
            assert_int_equal(ids[i], own.ids[i].id);
            if (ids[i])
                assert_near(frame.near_distance / depths[i], own.depths[i], 1e-5);
            seen |= 1U << ids[i];
        }
        assert_int_equal(__builtin_popcount(seen), 5);
    }
    vn_renderer_destroy(drawing);
    vn_device_destroy(guest);
}

TEST(a_target_of_the_wrong_size_or_format_is_refused)
{
    fill_scene();
    WGPUTexture narrow = target(WGPUTextureFormat_RGBA8Unorm, WIDTH - 1),
                color = target(WGPUTextureFormat_RGBA8Unorm, WIDTH);
    refused(
        vn_renderer_draw_to(renderer, NULL, &VN_INIT(vn_host_targets, .color = narrow), NULL, err),
        VN_BAD_ARGUMENT, "256x256");
    refused(vn_renderer_draw_to(renderer, NULL, &VN_INIT(vn_host_targets, .ids = color), NULL, err),
            VN_BAD_ARGUMENT, "id target");
    ok(vn_renderer_draw_to(renderer, NULL, &VN_INIT(vn_host_targets, .color = color), NULL, err));
    wgpuTextureRelease(narrow);
    wgpuTextureRelease(color);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ON_GPU(an_adopted_device_gives_colour_true_depth_and_ids),
                                       ON_GPU(a_target_of_the_wrong_size_or_format_is_refused)};
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
