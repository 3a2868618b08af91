/* The order of the passes. Each draws the same things in the same order, so ties fall alike. */
#include "gpu/renderer.h"

#include "base/color.h"

#define SPACE_COLOR 0x030408

vn_status vn_renderer_create(vn_device *device, vn_scene *scene, vn_renderer **out, vn_error *err)
{
    VN_REQUIRE(device && scene && out, err);
    vn_renderer *renderer;
    if (!vn_new(&device->mem, renderer, 1))
        return vn_fail_memory(err);
    renderer->device = device;
    renderer->scene = scene;
    *out = renderer;
    return VN_OK;
}

void vn_renderer_destroy(vn_renderer *renderer)
{
    if (!renderer)
        return;
    vn_mirrors_release(renderer);
    vn_sky_pass_release(renderer->device, &renderer->sky);
    vn_buffer_release(renderer->device, &renderer->owners);
    vn_marks_release(&renderer->marks);
    vn_targets_release(renderer);
    vn_free(&renderer->device->mem, renderer);
}

uint32_t vn_frame_features(const vn_renderer *renderer)
{
    return (renderer->options.flags & VN_DRAW_UNLIT ? VN_UNLIT : 0U) |
           (renderer->view_count > 1 ? VN_SHADOWS : 0U) |
           (renderer->options.samples > 1 ? VN_MULTISAMPLED : 0U);
}

static void draw_scene(const vn_renderer *renderer, WGPURenderPassEncoder encoder, size_t view,
                       vn_pass pass)
{
    if (pass != VN_PASS_SHADOW)
        vn_draw_sky(renderer, encoder, pass);
    vn_draw_solid_batches(renderer, encoder, view, pass);
    vn_merge_points(renderer, encoder, pass);
    vn_draw_other_batches(renderer, encoder, view, pass);
    if (pass == VN_PASS_COLOR)
        vn_marks_draw(&renderer->marks, encoder, pass, vn_frame_features(renderer),
                      renderer->sky.point_marks, renderer->marks.list.count);
    vn_end_pass(encoder);
}

static void encode_shadow(const vn_renderer *renderer, WGPUCommandEncoder encoder, size_t view)
{
    vn_cull_batches(renderer, encoder, view);
    vn_splat_points(renderer, encoder, view, VN_PASS_SHADOW);
    WGPURenderPassEncoder pass =
        vn_begin_pass(encoder, NULL, NULL, NULL, renderer->shadows.layers[view - 1]);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, renderer->frame_group, 0, NULL);
    draw_scene(renderer, pass, view, VN_PASS_SHADOW);
}

static void encode_color(const vn_renderer *renderer, WGPUCommandEncoder encoder)
{
    const vn_targets *targets = &renderer->targets;
    float background[4];
    bool plain = renderer->options.flags & VN_DRAW_PLAIN_BACKGROUND;
    vn_unpack_linear(vn_hex_color(plain ? renderer->options.background : SPACE_COLOR), background);
    WGPUColor clear = {background[0], background[1], background[2], 1};
    WGPURenderPassEncoder pass =
        targets->samples > 1
            ? vn_begin_pass(encoder, targets->multisampled.view, targets->color.view, &clear,
                            targets->depth.view)
            : vn_begin_pass(encoder, targets->color.view, NULL, &clear, targets->depth.view);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, vn_frame_group(renderer, VN_PASS_COLOR), 0, NULL);
    if (!plain && !renderer->sky.sky->bodies.count &&
        vn_use_render(renderer->device, pass, VN_PROGRAM_BACKDROP, VN_PASS_COLOR,
                      vn_frame_features(renderer) | VN_ON_TOP))
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    draw_scene(renderer, pass, 0, VN_PASS_COLOR);
}

void vn_encode_ids(const vn_renderer *renderer, WGPUCommandEncoder encoder, vn_rect rect)
{
    WGPURenderPassEncoder pass = vn_begin_pass(encoder, renderer->targets.ids.view, NULL,
                                               &(WGPUColor){0}, renderer->targets.id_depth.view);
    wgpuRenderPassEncoderSetScissorRect(pass, rect.x, rect.y, rect.width, rect.height);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, renderer->frame_group, 0, NULL);
    draw_scene(renderer, pass, 0, VN_PASS_ID);
}

static void encode_outline(const vn_renderer *renderer, WGPUCommandEncoder encoder)
{
    const vn_targets *targets = &renderer->targets;
    WGPURenderPassEncoder pass = vn_begin_pass(encoder, targets->color.view, NULL, NULL, NULL);
    if (vn_use_render(renderer->device, pass, VN_PROGRAM_OUTLINE, VN_PASS_COLOR, 0)) {
        wgpuRenderPassEncoderSetBindGroup(pass, 0, renderer->frame_group, 0, NULL);
        wgpuRenderPassEncoderSetBindGroup(pass, 1, targets->id_group, 0, NULL);
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    }
    vn_end_pass(pass);
}

vn_status vn_renderer_draw(vn_renderer *renderer, const vn_draw_options *options, vn_error *err)
{
    VN_REQUIRE(renderer, err);
    return VN_GUARDED(renderer->device, vn_draw_frame(renderer, options, false, err));
}

vn_status vn_draw_frame(vn_renderer *renderer, const vn_draw_options *options, bool with_ids,
                        vn_error *err)
{
    vn_device *device = renderer->device;
    renderer->drawn = false;
    VN_TRY(vn_begin_frame(renderer, options, true, err));
    bool outlined = renderer->has_highlight && !(renderer->options.flags & VN_DRAW_UNLIT);
    with_ids |= outlined;
    vn_need_color_targets(renderer);
    if (with_ids)
        vn_need_id_targets(renderer);
    VN_TRY(vn_device_status(device, err));

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device->handle, NULL);
    for (size_t view = 1; view < renderer->view_count; view++)
        encode_shadow(renderer, encoder, view);
    vn_cull_batches(renderer, encoder, 0);
    vn_splat_points(renderer, encoder, 0, with_ids ? VN_PASS_ID : VN_PASS_COLOR);
    vn_rasterise(renderer, encoder, renderer->options.samples);
    encode_color(renderer, encoder);
    if (with_ids && renderer->options.samples > 1)
        vn_rasterise(renderer, encoder, 1);
    if (with_ids)
        vn_encode_ids(renderer, encoder,
                      (vn_rect){0, 0, renderer->targets.width, renderer->targets.height});
    if (outlined)
        encode_outline(renderer, encoder);
    VN_TRY(vn_submit(device, encoder, err));
    renderer->drawn = true;
    renderer->complete = renderer->sky.sky->view_complete;
    return VN_OK;
}

bool vn_renderer_is_complete(const vn_renderer *renderer)
{
    return renderer && renderer->drawn && renderer->complete;
}

static vn_status read_frame(vn_renderer *renderer, uint8_t *rgba, size_t size, vn_error *err)
{
    vn_device *device = renderer->device;
    const vn_targets *targets = &renderer->targets;
    size_t row = (size_t)targets->width * 4;
    if (!renderer->drawn)
        return vn_fail(err, VN_UNAVAILABLE,
                       "there is no frame to read: none was drawn, or the last one failed");
    if (size != row * targets->height)
        return vn_fail(err, VN_BAD_ARGUMENT, "the frame has %zu bytes, not %zu",
                       row * targets->height, size);

    vn_readback readback;
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device->handle, NULL);
    vn_readback_texture(device, encoder, targets->color.texture,
                        (vn_rect){0, 0, targets->width, targets->height}, 4, &readback);
    vn_status status = vn_submit(device, encoder, err);
    const uint8_t *bytes;
    if (!status) {
        vn_readback_start(&readback);
        status = vn_readback_bytes(device, &readback, true, &bytes, err);
    }
    for (size_t y = 0; !status && y < targets->height; y++)
        memcpy(rgba + y * row, bytes + y * readback.row_bytes, row);
    vn_readback_release(device, &readback);
    return status;
}

vn_status vn_renderer_read(vn_renderer *renderer, uint8_t *rgba, size_t size, vn_error *err)
{
    VN_REQUIRE(renderer && rgba, err);
    return VN_GUARDED(renderer->device, read_frame(renderer, rgba, size, err));
}

vn_status vn_renderer_visit_labels(const vn_renderer *renderer,
                                   void (*visit)(void *user, const char *text, double x, double y),
                                   void *user, vn_error *err)
{
    VN_REQUIRE(renderer && visit, err);
    const vn_eye_frame *frame = &renderer->views[0];
    VN_TRY(vn_check_current(renderer, frame, err));
    for (size_t i = 0; i < renderer->sky.labels.count; i++) {
        const vn_sky_label *label = &renderer->sky.labels.items[i];
        visit(user, label->text, label->anchor.x, label->anchor.y);
    }
    for (size_t i = 0; i < renderer->scene->models.count; i++) {
        const vn_model_data *model = renderer->scene->models.items[i];
        for (const vn_part *part = model->parts.items;
             part < model->parts.items + model->parts.count; part++) {
            const vn_shape *shape = vn_part_shape(model, part);
            if (shape->primitive != VN_LABELS || !vn_part_is_visible(model, part))
                continue;
            vn_planes planes = vn_model_planes(renderer->scene, model, shape->positions[0]);
            vn_vec3 pixel = vn_project(
                frame, vn_model_relative(model, shape->positions[0], &frame->eye).offset);
            if (vn_planes_keep(&planes, vn_splat(0)) &&
                vn_box_holds((vn_box){vn_vec(0, 0, frame->near_distance),
                                      vn_vec(frame->width, frame->height, INFINITY)},
                             pixel))
                visit(user, shape->names[0], pixel.x, pixel.y);
        }
    }
    return VN_OK;
}
