#include "job.h"

static vn_status put_hit(job *run, const vn_hit *hit)
{
    static const char *const snaps[] = {NULL, "vertex", "point", "midpoint", "face_centre", "edge"};
    report *out = &run->out;
    put_object(out, NULL);
    put_flag(out, "hit", hit->object.id);
    if (hit->object.id) {
        put_position(out, "position", &hit->position);
        put_length(out, "distance", hit->distance);
        TRY(put_source(run, hit->object));
        put_count(out, "element", hit->element);
        put_text(out, "snap", snaps[hit->snap]);
        if (hit->element_name)
            put_text(out, "element_name", hit->element_name);
        if (out->json || hit->instance)
            put_count(out, "instance", hit->instance);
        if (hit->on_cap)
            put_flag(out, "cap", true);
    }
    put_close(out);
    return VN_OK;
}

/* The smallest rectangle around all pixels, which must be in the view. */
static vn_status enclose_pixels(job *run, vn_rect *rect)
{
    vn_eye_frame frame;
    TRY(vn_camera_frame(vn_scene_camera(run->scene), &frame, &run->err));
    uint32_t low[2] = {UINT32_MAX, UINT32_MAX}, high[2] = {0, 0}, pixel[2];
    for (size_t i = 0; i < run->flags.pixels.count; i++) {
        parse_pixel(run->flags.pixels.items[i], pixel);
        if (pixel[0] >= frame.width || pixel[1] >= frame.height) {
            run->misused = true;
            return fail(&run->err, VN_BAD_ARGUMENT, "--pixel %u,%u is outside the view of %ux%u",
                        pixel[0], pixel[1], frame.width, frame.height);
        }
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = pixel[axis] < low[axis] ? pixel[axis] : low[axis];
            high[axis] = pixel[axis] > high[axis] ? pixel[axis] : high[axis];
        }
    }
    *rect = (vn_rect){low[0], low[1], high[0] - low[0] + 1, high[1] - low[1] + 1};
    return VN_OK;
}

vn_status run_pick(job *run)
{
    if (!run->flags.pixels.count)
        return misuse(run, "give at least one --pixel X,Y");
    vn_rect rect;
    vn_pick *pick;
    TRY(set_view(run));
    TRY(enclose_pixels(run, &rect));
    TRY(open_renderer(run));
    TRY(vn_pick_request(run->renderer, &run->draw, &rect, &pick, &run->err));
    put_array(&run->out, "picks");
    vn_status status = VN_OK;
    for (size_t i = 0; !status && i < run->flags.pixels.count; i++) {
        uint32_t pixel[2];
        vn_hit hit = {.struct_size = sizeof hit};
        parse_pixel(run->flags.pixels.items[i], pixel);
        status = vn_pick_hit(pick, pixel[0], pixel[1], &hit, &run->err);
        if (!status)
            status = put_hit(run, &hit);
    }
    put_close(&run->out);
    vn_pick_destroy(pick);
    return status;
}
