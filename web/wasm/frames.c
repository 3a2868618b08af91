/* The device, and the steps of a frame. The worker decides when there is one. */
#include "bridge.h"

#define REFINING_SECONDS 0.05 /* of each frame, for reading streamed clouds */

vn_eye_frame frame_of(const session *s)
{
    vn_eye_frame frame = {0};
    vn_camera_frame(vn_scene_camera(s->scene), &frame, NULL);
    return frame;
}

vn_style style_of(const session *s)
{
    vn_style style = {.struct_size = sizeof style};
    vn_scene_get_style(s->scene, &style, NULL);
    return style;
}

vn_draw_options draw_options(const session *s)
{
    vn_style style = style_of(s);
    vn_draw_options draw = {.struct_size = sizeof draw};
    vn_style_draw_options(&style, NULL, &draw, NULL);
    draw.pixel_ratio = s->pixel_ratio;
    return draw;
}

bool is_stale(const session *s, const vn_tools_state *tools)
{
    return s->redraw || frame_of(s).epoch != s->drawn_epoch ||
           tools->selection_revision != s->drawn_selection;
}

vn_status need_renderer(call *c)
{
    session *s = c->s;
    if (!s->device)
        return fail(c, VN_GPU_ERROR, "the GPU device was lost, and there is no other yet");
    return s->renderer ? VN_OK : vn_renderer_create(s->device, s->scene, &s->renderer, c->err);
}

/* The scene has all that a new device needs, so nothing is lost with the old one. */
vn_status call_open_gpu(call *c)
{
    session *s = c->s;
    vn_renderer_destroy(s->renderer);
    vn_device_destroy(s->device);
    s->renderer = NULL;
    s->device = NULL;
    vn_device_options options = VN_INIT(vn_device_options, .standard_only = true,
                                        .memory_budget = (uint64_t)number_argument(c, "gpuMemory"));
    return vn_device_create(&options, &s->device, c->err);
}

vn_status call_resize(call *c)
{
    c->s->pixel_ratio = number_argument(c, "pixelRatio");
    vn_camera_set_viewport(vn_scene_camera(c->s->scene), id_argument(c, "width"),
                           id_argument(c, "height"));
    return VN_OK;
}

/* Flies by `steps`, and lets `seconds` pass. */
vn_status call_advance(call *c)
{
    session *s = c->s;
    double steps[3];
    TRY(read_numbers(c, argument(c, "steps"), steps, 3));
    if (steps[0] != 0 || steps[1] != 0 || steps[2] != 0)
        TRY(vn_tools_fly(s->tools, steps, c->err));
    return s->time_rate == 0 ? VN_OK : run_time(c, number_argument(c, "seconds") * s->time_rate);
}

/* Into the texture `target`. A failure counts as drawn, so that only a change tries again. */
vn_status call_draw(call *c)
{
    session *s = c->s;
    vn_draw_options draw = draw_options(s);
    draw.flags |= VN_DRAW_PROGRESSIVE;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the binding's handles are numbers */
    void *texture = (void *)(uintptr_t)id_argument(c, "target");
    vn_host_targets targets = VN_INIT(vn_host_targets, .color = texture);
    vn_status status = need_renderer(c);
    if (!status)
        status = vn_renderer_draw_to(s->renderer, &draw, &targets, NULL, c->err);
    vn_tools_state tools = {.struct_size = sizeof tools};
    vn_tools_get_state(s->tools, &tools, NULL);
    s->drawn_epoch = frame_of(s).epoch;
    s->drawn_selection = tools.selection_revision;
    s->redraw = !status && !vn_renderer_is_complete(s->renderer);
    return status;
}

/* Answers whether streamed clouds now have all that the view needs. */
vn_status call_refine(call *c)
{
    vn_refine_options options = VN_INIT(vn_refine_options, .seconds = REFINING_SECONDS,
                                        .full_detail = style_of(c->s).full_detail);
    vn_status status = vn_scene_refine(c->s->scene, &options, c->err);
    return status && status != VN_PENDING ? status : answer(c, json_boolean(!status));
}
