/* A frame: the list of its passes, what is done once before them, and the order of its shots. */
#include "gpu/pass.h"

#include "base/color.h"

/* Every pass, in drawing order. Each is a `const vn_pass` in a file of passes/ or sky/. */
#define EACH_PASS(PASS)                                                                            \
    PASS(vn_occlusion_pass)                                                                        \
    PASS(vn_gather_pass)                                                                           \
    PASS(vn_cull_pass)                                                                             \
    PASS(vn_raster_pass)                                                                           \
    PASS(vn_blank_pass)                                                                            \
    PASS(vn_corona_pass)                                                                           \
    PASS(vn_discs_pass)                                                                            \
    PASS(vn_glows_pass)                                                                            \
    PASS(vn_dots_pass)                                                                             \
    PASS(vn_rings_pass)                                                                            \
    PASS(vn_solids_pass)                                                                           \
    PASS(vn_members_pass)                                                                          \
    PASS(vn_accents_pass)                                                                          \
    PASS(vn_points_pass)                                                                           \
    PASS(vn_backdrop_pass)                                                                         \
    PASS(vn_lines_pass)                                                                            \
    PASS(vn_translucent_pass)                                                                      \
    PASS(vn_on_top_pass)                                                                           \
    PASS(vn_labels_pass)                                                                           \
    PASS(vn_traces_pass)                                                                           \
    PASS(vn_names_pass)                                                                            \
    PASS(vn_legend_pass)                                                                           \
    PASS(vn_color_key_pass)                                                                        \
    PASS(vn_caption_pass)                                                                          \
    PASS(vn_outline_pass)

#define DECLARE(pass) extern const vn_pass pass;
#define ADDRESS(pass) &(pass),
EACH_PASS(DECLARE)
static const vn_pass *const passes[] = {EACH_PASS(ADDRESS)};
enum { PASS_COUNT = VN_COUNT(passes) };

#define SPACE_COLOR 0x030408

bool vn_passes_create(vn_renderer *renderer)
{
    const vn_allocator *mem = &renderer->device->mem;
    if (!vn_new(mem, renderer->states, PASS_COUNT))
        return false;
    for (size_t i = 0; i < PASS_COUNT; i++) {
        if (!passes[i]->state_size)
            continue;
        renderer->states[i] = vn_alloc(mem, 1, passes[i]->state_size);
        if (!renderer->states[i])
            return false;
    }
    return true;
}

void vn_passes_release(vn_renderer *renderer)
{
    for (size_t i = 0; renderer->states && i < PASS_COUNT; i++) {
        if (renderer->states[i] && passes[i]->release)
            passes[i]->release(renderer->device, renderer->states[i]);
        vn_free(&renderer->device->mem, renderer->states[i]);
    }
    vn_free(&renderer->device->mem, renderer->states);
}

void *vn_state_of(const vn_renderer *renderer, const vn_pass *pass)
{
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (passes[i] == pass)
            return renderer->states[i];
    return NULL;
}

static vn_status read_options(const vn_draw_options *given, vn_draw_options *options, vn_error *err)
{
    VN_TRY(vn_sized_read(options, sizeof *options, given, err));
    options->samples = options->samples ? options->samples : 4;
    if (options->samples != 1 && options->samples != 4)
        return vn_fail(err, VN_BAD_ARGUMENT, "%u samples are neither 1 nor 4", options->samples);
    if (!(options->point_size >= 0 && options->point_size <= VN_WIDEST_PIXELS))
        return vn_fail(err, VN_BAD_ARGUMENT, "a point size of %g is outside 0 to %d",
                       options->point_size, VN_WIDEST_PIXELS);
    if (options->point_colors > VN_COLOR_HEIGHT)
        return vn_fail(err, VN_BAD_ARGUMENT, "point colouring %u is unknown",
                       options->point_colors);
    double unit = options->legend_unit;
    if (unit != 0 && unit != 1 && unit != 0.001 && !(fabs(unit - 0.3048) < 1e-6))
        return vn_fail(err, VN_BAD_ARGUMENT, "a legend's unit of %g m is not m, mm or a foot",
                       unit);
    options->pixel_ratio = options->pixel_ratio > 0 ? vn_clamp(options->pixel_ratio, 0.5, 4) : 1;
    if (!vn_finite(vn_load(options->sun)))
        return vn_fail(err, VN_BAD_ARGUMENT, "the direction of the sun is not finite");
    return VN_OK;
}

static void settle_views(vn_renderer *renderer)
{
    if (vn_camera_view(renderer)->orthographic)
        vn_fit_orthographic_depth(renderer);
    renderer->reference = vn_frame_reference(vn_camera_view(renderer));
    renderer->view_count = 1;
    if (vn_is_lit(renderer) && renderer->options.flags & VN_DRAW_SHADOWS)
        vn_fit_cascades(renderer);
}

static vn_status plan_tiles(vn_renderer *renderer, uint32_t pixel_bytes, vn_error *err)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    return vn_plan_tiles(renderer->device, camera->width, camera->height, pixel_bytes,
                         &renderer->tiling, err);
}

vn_status vn_begin_frame(vn_renderer *renderer, const vn_draw_options *options, uint32_t purposes,
                         vn_error *err)
{
    VN_TRY(vn_device_status(renderer->device, err));
    VN_TRY(read_options(options, &renderer->options, err));
    /* Without a pick's full detail, so that pictures and picks share their mirrors. */
    const vn_draw_options as_drawn = renderer->options;
    renderer->with_color = purposes & VN_FOR_COLOR;
    renderer->with_ids = purposes & VN_FOR_IDS;
    if (renderer->with_color) /* a pick treats faded objects as solid, and so leaves them faded */
        renderer->mirrors.xray = renderer->options.flags & VN_DRAW_XRAY;
    else
        renderer->options.flags |= VN_DRAW_FULL_DETAIL;
    vn_eye_frame *camera = &renderer->views[VN_CAMERA_VIEW];
    VN_TRY(vn_camera_frame(renderer->scene->camera, camera, err));
    VN_TRY(plan_tiles(renderer, sizeof(uint32_t), err));

    renderer->listed = false;
    bool waits_for_detail = !(renderer->options.flags & VN_DRAW_PROGRESSIVE);
    VN_TRY(vn_sky_look(renderer->scene, camera, waits_for_detail, &renderer->sky, err));
    vn_settle_sun(renderer);
    VN_TRY(vn_mirrors_update(&renderer->mirrors, &as_drawn, err));
    renderer->listed = true;
    VN_TRY(vn_light_drawables(renderer, err));
    if (vn_has_veils(renderer))
        VN_TRY(plan_tiles(renderer, VN_VEIL_BYTES, err));

    renderer->id_area = renderer->with_ids ? vn_whole_picture(&renderer->tiling) : (vn_rect){0};
    settle_views(renderer);
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (passes[i]->prepare)
            VN_TRY(passes[i]->prepare(renderer, renderer->states[i], err));
    vn_need_targets(renderer);
    return vn_device_status(renderer->device, err);
}

static vn_shot shot_of(const vn_renderer *renderer, WGPUCommandEncoder commands, vn_target target,
                       size_t view)
{
    return (vn_shot){.renderer = renderer,
                     .device = renderer->device,
                     .target = target,
                     .view = view,
                     .samples = target == VN_TO_COLOR ? renderer->options.samples : 1,
                     .follows_color = target == VN_TO_IDS && renderer->with_color,
                     .commands = commands};
}

/* The first pass from `first` on that pauses the shot, or PASS_COUNT. */
static size_t next_pause(const vn_shot *shot, size_t first)
{
    for (size_t i = first; i < PASS_COUNT; i++) {
        bool may_pause = passes[i]->pauses && passes[i]->targets & shot->target;
        if (may_pause && passes[i]->pauses(shot, shot->renderer->states[i]))
            return i;
    }
    return PASS_COUNT;
}

/* One render pass, for the passes from `first` up to `end`. */
static void encode_draws(vn_shot shot, vn_attachments into, const vn_rect *area, size_t first,
                         size_t end)
{
    if (first > 0) {
        into.clear = NULL;
        into.keeps_depth = true;
    }
    if (end < PASS_COUNT)
        into.resolved = NULL;
    shot.render = vn_begin_render(shot.commands, into);
    if (area)
        wgpuRenderPassEncoderSetScissorRect(shot.render, area->x, area->y, area->width,
                                            area->height);
    vn_bind_frame(&shot, shot.render);
    for (size_t i = first; i < end; i++)
        if (passes[i]->draw && passes[i]->targets & shot.target)
            passes[i]->draw(&shot, shot.renderer->states[i]);
    vn_end_render(shot.render);
}

/* `area` may be NULL, for all of the target. */
static void encode_shot(vn_shot shot, vn_attachments into, const vn_rect *area)
{
    void *const *states = shot.renderer->states;
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (passes[i]->before && passes[i]->targets & shot.target)
            passes[i]->before(&shot, states[i]);

    into.keeps_depth = vn_starts_with_occluders(&shot);
    for (size_t first = 0, end = 0; first < PASS_COUNT; first = end) {
        end = next_pause(&shot, first + 1);
        if (first > 0)
            passes[first]->in_pause(&shot, states[first]);
        encode_draws(shot, into, area, first, end);
    }
}

/* Each shot is submitted by itself, so that the GPU draws it while the next one is encoded. */
static vn_status submit_shadows(vn_renderer *renderer, vn_error *err)
{
    for (size_t view = 1; view < renderer->view_count; view++) {
        if (vn_cascade_is_kept(renderer, view))
            continue;
        WGPUCommandEncoder commands = vn_begin_commands(renderer->device);
        encode_shot(shot_of(renderer, commands, VN_TO_SHADOW, view),
                    (vn_attachments){.depth = renderer->targets.shadow_layers[view - 1]}, NULL);
        VN_TRY(vn_submit(renderer->device, commands, err));
        renderer->drawn_cascade_keys[view - 1] = renderer->cascade_keys[view - 1];
    }
    return VN_OK;
}

static void encode_color(vn_shot shot)
{
    const vn_draw_options *options = &shot.renderer->options;
    const vn_targets *targets = &shot.renderer->targets;
    uint32_t rgb = options->flags & VN_DRAW_PLAIN_BACKGROUND ? options->background : SPACE_COLOR;
    float linear[4];
    vn_unpack_linear(vn_hex_color(rgb), linear);
    WGPUColor background = {linear[0], linear[1], linear[2], 1};
    vn_attachments into = {targets->color.view, .clear = &background, .depth = targets->depth.view};
    if (shot.samples > 1) {
        into.color = targets->multisampled.view;
        into.resolved = targets->color.view;
    }
    encode_shot(shot, into, NULL);
}

static void encode_ids(vn_shot shot)
{
    const vn_targets *targets = &shot.renderer->targets;
    const vn_rect area = shot.renderer->tile_id_area, window = shot.renderer->tile.window;
    const WGPUColor nothing = {0};
    shot.narrowed = area.width < window.width || area.height < window.height;
    vn_attachments into = {targets->ids.view, .clear = shot.narrowed ? NULL : &nothing,
                           .depth = targets->id_depth.view};
    encode_shot(shot, into, &area);
}

static vn_status submit_camera(vn_renderer *renderer, vn_tile_taker taker, vn_error *err)
{
    WGPUCommandEncoder commands = vn_begin_commands(renderer->device);
    if (renderer->with_color)
        encode_color(shot_of(renderer, commands, VN_TO_COLOR, VN_CAMERA_VIEW));
    if (renderer->with_color && renderer->tile_id_area.width) {
        VN_TRY(vn_submit(renderer->device, commands, err));
        commands = vn_begin_commands(renderer->device);
    }
    if (renderer->tile_id_area.width)
        encode_ids(shot_of(renderer, commands, VN_TO_IDS, VN_CAMERA_VIEW));
    vn_shot color = shot_of(renderer, commands, VN_TO_COLOR, VN_CAMERA_VIEW);
    for (size_t i = 0; renderer->with_color && i < PASS_COUNT; i++)
        if (passes[i]->after)
            passes[i]->after(&color, renderer->states[i]);
    taker.take(renderer, commands, taker.context);
    return vn_submit(renderer->device, commands, err);
}

vn_status vn_submit_frame(vn_renderer *renderer, vn_rect area, vn_tile_taker taker, vn_error *err)
{
    for (size_t i = 0; i < vn_tile_count(&renderer->tiling); i++) {
        renderer->tile = vn_tile_at(&renderer->tiling, i);
        vn_rect part = vn_part_in_tile(&renderer->tile, area);
        if (!part.width)
            continue;
        renderer->tile_id_area =
            renderer->with_color ? vn_part_in_window(&renderer->tile, renderer->id_area) : part;
        vn_upload_uniforms(renderer);
        VN_TRY(vn_device_status(renderer->device, err));
        VN_TRY(submit_shadows(renderer, err));
        VN_TRY(submit_camera(renderer, taker, err));
    }
    return VN_OK;
}

/* With the epoch unchanged, any later frame that succeeded listed the same drawables. */
vn_status vn_check_current(const vn_renderer *renderer, const vn_eye_frame *frame, vn_error *err)
{
    vn_eye_frame now;
    bool available = vn_camera_frame(renderer->scene->camera, &now, NULL) == VN_OK;
    if (!available || now.epoch != frame->epoch || !renderer->listed)
        return vn_fail(err, VN_STALE_RESULT,
                       "the scene or the camera has changed since that frame");
    return VN_OK;
}
