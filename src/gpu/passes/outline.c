/* The outline of the selection. It is found in the id target and blended over the finished
   picture, so it follows exactly what a pick would give. Ids are drawn only around the selection.
 */
#include "gpu/pass.h"

static const vn_layout ids_layout = {VN_IN_FRAGMENT, {VN_INTEGER_TEXTURE}};
static const vn_program program = {{vn_frame_wgsl, vn_ids_wgsl, vn_screen_wgsl, vn_outline_wgsl},
                                   {&vn_frame_layout, &ids_layout}};

/* Pixels: two that the shader reads around the selection, and one for rounding. */
enum { MARGIN = 3 };

static bool is_outlined(const vn_renderer *renderer)
{
    return renderer->mirrors.has_highlight && vn_is_lit(renderer);
}

/* Either may be empty. */
static vn_rect around_both(vn_rect a, vn_rect b)
{
    if (!a.width || !b.width)
        return a.width ? a : b;
    uint32_t left = (uint32_t)vn_min(a.x, b.x), top = (uint32_t)vn_min(a.y, b.y);
    return (vn_rect){left, top, (uint32_t)vn_max(a.x + a.width, b.x + b.width) - left,
                     (uint32_t)vn_max(a.y + a.height, b.y + b.height) - top};
}

static vn_status prepare(vn_renderer *renderer, void *state, vn_error *err)
{
    const vn_mirrors *mirrors = &renderer->mirrors;
    for (size_t i = 0; is_outlined(renderer) && i < mirrors->drawables.count; i++) {
        const vn_drawable *drawable = &mirrors->drawables.items[i];
        if (!drawable->selection)
            continue;
        double of_lines_and_points = drawable->has_pages ? VN_WIDEST_PIXELS / 2.0 : 0;
        double margin = MARGIN + of_lines_and_points;
        vn_rect area = vn_area_of_box(renderer, drawable->source, *drawable->selection, margin);
        renderer->id_area = around_both(renderer->id_area, area);
    }
    renderer->with_ids |= renderer->id_area.width > 0;
    return VN_OK;
}

static void outline(const vn_shot *shot, void *state)
{
    vn_rect area = shot->renderer->tile_id_area;
    if (!is_outlined(shot->renderer) || !area.width)
        return;
    const vn_targets *targets = &shot->renderer->targets;
    vn_render_pipeline pipeline = {&program, .vertex = "vertex_screen",
                                   .fragment = "fragment_color", .format = VN_COLOR_FORMAT,
                                   .blending = VN_BLEND_OVER};
    WGPURenderPassEncoder render =
        vn_begin_render(shot->commands, (vn_attachments){targets->color.view});
    if (vn_use_render(shot->device, render, &pipeline)) {
        wgpuRenderPassEncoderSetScissorRect(render, area.x, area.y, area.width, area.height);
        vn_bind_frame(shot, render);
        vn_bind_render(shot->device, render, 1, &ids_layout,
                       &(vn_binding){.view = targets->ids.view});
        vn_draw_screen(render);
    }
    vn_end_render(render);
}

const vn_pass vn_outline_pass = {.prepare = prepare, .after = outline};
