#include "job.h"

#include <stdlib.h>
#include <string.h>

static void put_label(void *out, const char *text, double x, double y)
{
    put_object(out, NULL);
    put_text(out, "name", text);
    put_pixel(out, "pixel", x - 0.5, y - 0.5); /* here X,Y is a pixel's centre */
    put_close(out);
}

static vn_status read_ids(job *run, vn_pick *pick, vn_object *ids, size_t count)
{
    const vn_object *objects;
    TRY(vn_pick_ids(pick, ids, count, &run->err));
    TRY(vn_pick_objects(pick, &objects, &count, &run->err));
    put_array(&run->out, "ids");
    for (size_t i = 0; i < count; i++) {
        put_object(&run->out, NULL);
        put_count(&run->out, "id", objects[i].id);
        TRY(put_source(run, objects[i]));
        put_close(&run->out);
    }
    put_close(&run->out);
    return VN_OK;
}

/* `pixels` has room for the picture and, after it, the ids. */
static vn_status write_pictures(job *run, uint32_t width, uint32_t height, uint8_t *pixels)
{
    const options *o = &run->flags;
    size_t count = (size_t)width * height;
    put_text(&run->out, "output", o->output);
    TRY(put_adapter(run));
    TRY(vn_renderer_read(run->renderer, pixels, count * 4, &run->err));
    if (o->json) {
        put_array(&run->out, "labels");
        TRY(vn_renderer_visit_labels(run->renderer, put_label, &run->out, &run->err));
        put_close(&run->out);
    }
    if (o->id_output) {
        vn_pick *pick;
        TRY(vn_pick_request(run->renderer, &run->draw, NULL, &pick, &run->err));
        vn_status status = read_ids(run, pick, (vn_object *)pixels + count, count);
        vn_pick_destroy(pick);
        TRY(status);
        TRY(vn_write_png(o->id_output, width, height, pixels + count * 4, &run->err));
    }
    return vn_write_png(o->output, width, height, pixels, &run->err);
}

vn_status run_render(job *run)
{
    const options *o = &run->flags;
    if (!o->output)
        return misuse(run, "give the picture's file with -o OUT.png");
    if (o->id_output && strcmp(o->output, o->id_output) == 0)
        return misuse(run, "-o and --id name the same file");
    TRY(set_view(run));
    TRY(check_output(run, o->output));
    TRY(check_output(run, o->id_output));
    TRY(open_renderer(run));
    TRY(vn_renderer_draw(run->renderer, &run->draw, &run->err));

    vn_eye_frame frame;
    TRY(vn_camera_frame(vn_scene_camera(run->scene), &frame, &run->err));
    uint8_t *pixels = calloc((size_t)frame.width * frame.height, o->id_output ? 8 : 4);
    vn_status status = pixels ? write_pictures(run, frame.width, frame.height, pixels)
                              : fail(&run->err, VN_OUT_OF_MEMORY, "not enough memory");
    free(pixels);
    return status;
}
