/* The paths of bodies. src/sky has already cut them into strokes where bodies hide them. They are
   drawn at their true depth but lifted a little, so that only near things cover what is left. */
#include "base/color.h"
#include "gpu/passes/marks.h"
#include "sky/catalogue/catalogue.h"
#include "sky/missions/craft.h"

#define LIFT 1e-3 /* a share of the depth */

/* A path fades in as it grows on the screen. Close to a body, the paths of others than itself and
   its moons recede. So do all by day, and behind a catalogue of satellites. */
static double opacity_of(const vn_sky *sky, const vn_placed *placed, const vn_trace *trace,
                         double day)
{
    double largest_other = vn_sky_largest_other(sky, placed); /* pixels */
    double opacity = vn_clamp(trace->extent / 30 - 0.2, 0, 0.8) * (1 - day);
    opacity *= 1 - vn_catalogue_prominence(sky);
    return opacity * (1 - vn_clamp(largest_other / 20, 0, 1));
}

static void mark_trace(const vn_renderer *renderer, const vn_trace *trace, uint32_t color,
                       double opacity, vn_marks *marks)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    bool lit = vn_is_lit(renderer);
    for (size_t i = 0; i < trace->strokes.count; i++) {
        vn_vec3 from = trace->strokes.items[i].ends[0], to = trace->strokes.items[i].ends[1];
        vn_gpu_mark mark = {
            .ends = {(float)from.x, (float)from.y, (float)to.x, (float)to.y},
            .depths = {vn_mark_depth(camera, from.z, LIFT), vn_mark_depth(camera, to.z, LIFT)},
            .color = vn_hex_color(color),
            .kind = VN_MARK_STROKE,
            .width = lit ? 1.2F : 2,
            .strength = lit ? (float)opacity : 1};
        vn_marks_add(marks, mark);
    }
}

static vn_status mark_guides(const vn_renderer *renderer, vn_marks *marks, vn_error *err)
{
    const vn_sky *sky = renderer->sky;
    vn_trace trace = {0};
    bool has_memory = true;
    for (size_t i = 0; i < sky->craft.count; i++) {
        const vn_craft *craft = &sky->craft.items[i];
        for (vn_guide_kind kind = 0; has_memory && kind < VN_GUIDE_KINDS; kind++) {
            trace.strokes.count = 0;
            has_memory = vn_trace_guide(sky, craft, kind, &trace);
            mark_trace(renderer, &trace, craft->guides[kind].color, 1, marks);
        }
    }
    vn_free(&sky->scene->host.mem, trace.strokes.items);
    return has_memory ? VN_OK : vn_fail_memory(err);
}

static vn_status mark_orbits(const vn_renderer *renderer, vn_marks *marks, vn_error *err)
{
    const vn_sky *sky = renderer->sky;
    double day = vn_sky_daylight(sky, &vn_camera_view(renderer)->eye).day;
    for (size_t i = 0; i < sky->bodies.count; i++) {
        const vn_trace *trace;
        const vn_placed *placed = &sky->bodies.items[i];
        VN_TRY(vn_trace_of(sky, placed, &trace, err));
        if (trace)
            mark_trace(renderer, trace, placed->body->given.trace_color,
                       opacity_of(sky, placed, trace, day), marks);
    }
    return VN_OK;
}

static vn_status prepare(vn_renderer *renderer, void *marks, vn_error *err)
{
    const vn_sky *sky = renderer->sky;
    if (!renderer->with_color)
        return VN_OK;
    bool has_lines = !*sky->rider.instrument; /* an instrument shows only what is there */
    vn_marks_begin(marks, renderer->device);
    if (has_lines && !sky->untraced)
        VN_TRY(mark_orbits(renderer, marks, err));
    if (has_lines)
        VN_TRY(mark_guides(renderer, marks, err));
    vn_marks_upload(marks);
    return VN_OK;
}

const vn_pass vn_traces_pass = {VN_TO_COLOR, sizeof(vn_marks), .prepare = prepare,
                                .draw = vn_marks_draw, .release = vn_marks_release};
