/* The public calls of a renderer: drawing a frame, reading it back, and listing its labels. */
#include "gpu/renderer.h"

#include "gpu/sky/names.h"

enum { PIXEL_BYTES = 4 };

vn_status vn_renderer_create(vn_device *device, vn_scene *scene, vn_renderer **out, vn_error *err)
{
    VN_REQUIRE(device && scene && out, err);
    vn_renderer *renderer;
    if (!vn_new(&device->mem, renderer, 1))
        return vn_fail_memory(err);
    renderer->device = device;
    renderer->scene = scene;
    vn_mirrors_init(device, scene, &renderer->mirrors);
    if (!vn_passes_create(renderer)) {
        vn_renderer_destroy(renderer);
        return vn_fail_memory(err);
    }
    *out = renderer;
    return VN_OK;
}

void vn_renderer_destroy(vn_renderer *renderer)
{
    if (!renderer)
        return;
    vn_device *device = renderer->device;
    vn_passes_release(renderer);
    vn_mosaic_release(device, &renderer->kept);
    vn_mirrors_release(&renderer->mirrors);
    vn_targets_release(device, &renderer->targets);
    vn_buffer_release(device, &renderer->frame_uniform);
    vn_buffer_release(device, &renderer->view_uniforms);
    vn_buffer_release(device, &renderer->placements);
    vn_free(&device->mem, renderer->staged_placements.items);
    vn_free(&device->mem, renderer->sunlights.items);
    vn_buffer_release(device, &renderer->owners);
    vn_groups_sweep(device);
    vn_free(&device->mem, renderer);
}

static void keep_tile(vn_renderer *renderer, WGPUCommandEncoder commands, void *context)
{
    const vn_tile_taker *other = context;
    if (renderer->kept.parts)
        vn_mosaic_add(renderer->device, &renderer->kept, commands, &renderer->tile,
                      renderer->targets.color.texture);
    if (other)
        other->take(renderer, commands, other->context);
}

vn_status vn_draw_frame(vn_renderer *renderer, const vn_draw_options *options, uint32_t purposes,
                        vn_tile_taker *taker, vn_error *err)
{
    vn_device *device = renderer->device;
    renderer->drawn = false;
    vn_mosaic_release(device, &renderer->kept);
    VN_TRY(vn_begin_frame(renderer, options, purposes, err));
    vn_rect whole = vn_whole_picture(&renderer->tiling);
    bool tiled = vn_tile_count(&renderer->tiling) > 1;
    if (tiled)
        VN_TRY(
            vn_mosaic_begin(device, &renderer->tiling, whole, PIXEL_BYTES, &renderer->kept, err));
    VN_TRY(vn_submit_frame(renderer, whole, (vn_tile_taker){keep_tile, taker}, err));
    if (tiled)
        vn_mosaic_start(&renderer->kept);
    renderer->drawn_tiling = renderer->tiling;
    renderer->drawn = true;
    renderer->complete = renderer->sky->view_complete;
    return VN_OK;
}

vn_status vn_renderer_draw(vn_renderer *renderer, const vn_draw_options *options, vn_error *err)
{
    VN_REQUIRE(renderer, err);
    return VN_GUARDED(renderer->device, vn_draw_frame(renderer, options, VN_FOR_COLOR, NULL, err));
}

bool vn_renderer_is_complete(const vn_renderer *renderer)
{
    return renderer && renderer->drawn && renderer->complete;
}

/* Starts reading a picture of one tile, which is still in the colour target. */
static vn_status fetch_target(vn_renderer *renderer, vn_mosaic *out, vn_error *err)
{
    vn_device *device = renderer->device;
    vn_tile tile = vn_tile_at(&renderer->drawn_tiling, 0);
    VN_TRY(vn_mosaic_begin(device, &renderer->drawn_tiling, tile.own, PIXEL_BYTES, out, err));
    WGPUCommandEncoder commands = vn_begin_commands(device);
    vn_mosaic_add(device, out, commands, &tile, renderer->targets.color.texture);
    VN_TRY(vn_submit(device, commands, err));
    vn_mosaic_start(out);
    return VN_OK;
}

static vn_status read_frame(vn_renderer *renderer, uint8_t *rgba, size_t size, vn_error *err)
{
    vn_rect whole = vn_whole_picture(&renderer->drawn_tiling);
    size_t bytes = (size_t)whole.width * whole.height * PIXEL_BYTES;
    if (!renderer->drawn)
        return vn_fail(err, VN_UNAVAILABLE,
                       "there is no frame to read: none was drawn, or the last one failed");
    if (size != bytes)
        return vn_fail(err, VN_BAD_ARGUMENT, "the frame has %zu bytes, not %zu", bytes, size);

    bool tiled = vn_tile_count(&renderer->drawn_tiling) > 1;
    vn_mosaic fetched = {0}, *picture = tiled ? &renderer->kept : &fetched;
    vn_status status = tiled ? VN_OK : fetch_target(renderer, &fetched, err);
    if (!status)
        status = vn_mosaic_finish(renderer->device, picture, true, err);
    if (!status)
        vn_mosaic_copy(picture, rgba);
    vn_mosaic_release(renderer->device, &fetched);
    return status;
}

vn_status vn_renderer_read(vn_renderer *renderer, uint8_t *rgba, size_t size, vn_error *err)
{
    VN_REQUIRE(renderer && rgba, err);
    return VN_GUARDED(renderer->device, read_frame(renderer, rgba, size, err));
}

static void visit_model_labels(const vn_renderer *renderer, const vn_model_data *model,
                               vn_label_visitor visit, void *user)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    for (size_t i = 0; i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i];
        const vn_shape *shape = vn_part_shape(model, part);
        if (shape->primitive != VN_LABELS || !vn_part_is_visible(model, part))
            continue;
        vn_vec3 anchor = vn_transform(&part->transform, shape->positions[0]);
        vn_planes planes = vn_model_planes(renderer->scene, model, anchor);
        vn_vec3 pixel = vn_project(camera, vn_model_relative(model, anchor, &camera->eye).offset);
        if (vn_planes_keep(&planes, vn_splat(0)) && vn_is_in_picture(camera, pixel))
            visit(user, shape->names[0], pixel.x, pixel.y);
    }
}

vn_status vn_renderer_visit_labels(const vn_renderer *renderer,
                                   void (*visit)(void *user, const char *text, double x, double y),
                                   void *user, vn_error *err)
{
    VN_REQUIRE(renderer && visit, err);
    VN_TRY(vn_check_current(renderer, vn_camera_view(renderer), err));
    vn_visit_body_names(renderer, visit, user);
    for (size_t i = 0; i < renderer->scene->models.count; i++)
        visit_model_labels(renderer, renderer->scene->models.items[i], visit, user);
    return VN_OK;
}
