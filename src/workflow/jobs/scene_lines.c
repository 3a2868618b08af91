/* Lines that jobs put into a viewer's scene: a boundary through picked corners, and contours. */
#include "base/vec.h"
#include "workflow/jobs/contour/contour.h"
#include "workflow/jobs/volume/volume.h"

typedef struct {
    vn_job *job;
    vn_pos origin;
    vn_double_array ends; /* two points for each segment, about the origin */
} segments;

static vn_status add_polyline(segments *s, const vn_pos *points, size_t count, bool closed)
{
    bool ok = true;
    for (size_t i = 0; ok && i + 1 < count + closed; i++) {
        double ends[6];
        vn_pos_delta(&points[i], &s->origin, ends);
        vn_pos_delta(&points[(i + 1) % count], &s->origin, ends + 3);
        ok = vn_append(&s->job->host.allocator, &s->ends, ends, 6);
    }
    return ok ? VN_OK : vn_fail_memory(&s->job->err);
}

static vn_status add_object(const segments *s, vn_model model, const char *name,
                            const vn_material *material, vn_object *out)
{
    vn_job *job = s->job;
    vn_geometry lines = VN_INIT(vn_geometry, .primitive = VN_LINES, .positions = s->ends.items,
                                .vertex_count = s->ends.count / 3, .material = material);
    VN_TRY(vn_object_create(job->scene, model, name, out, &job->err));
    return s->ends.count ? vn_object_add_geometry(job->scene, *out, &lines, &job->err) : VN_OK;
}

static vn_status add_model(vn_job *job, const char *name, const vn_pos *origin, vn_model *out)
{
    VN_TRY(vn_model_create(job->scene, &VN_INIT(vn_model_options, .name = name), out, &job->err));
    return vn_model_place(job->scene, *out, origin, NULL, &job->err);
}

vn_status vn_job_add_boundary(vn_job *job, vn_object_list *boundaries)
{
    const vn_position_list *corners = &job->settings.corners;
    if (corners->count < 3 || boundaries->count)
        return vn_job_misuse(job, "give `corner` at least three times, in place of `boundary`");
    vn_object *line = vn_job_memory(job, 1, sizeof *line);
    if (!line)
        return VN_OUT_OF_MEMORY;
    *boundaries = (vn_object_list){line, 1};
    segments s = {job, corners->items[0]};
    vn_model model;
    VN_TRY(add_model(job, "boundary", &s.origin, &model));
    const vn_material yellow = VN_INIT(vn_material, .color = {1, 0.6F, 0, 1}, .pixels = 3);
    vn_status status = add_polyline(&s, corners->items, corners->count, true);
    if (!status)
        status = add_object(&s, model, "boundary", &yellow, line);
    vn_free(&job->host.allocator, s.ends.items);
    return status;
}

/* `user` has the minor lines, and then the major ones. */
static vn_status add_contour(void *user, const vn_contour *contour)
{
    segments *kinds = user;
    if (!kinds[0].ends.count && !kinds[1].ends.count)
        kinds[0].origin = kinds[1].origin = contour->points[0];
    return add_polyline(&kinds[contour->major != 0], contour->points, (size_t)contour->count,
                        contour->closed);
}

vn_status vn_job_add_contours(vn_job *job, const vn_contour_options *how)
{
    segments kinds[] = {{job}, {job}};
    vn_model model = {0};
    vn_status status = vn_scene_visit_contours(job->scene, how, add_contour, kinds, &job->err);
    if (!status)
        status = add_model(job, "contours", &kinds->origin, &model);
    for (int major = 0; major < 2; major++) {
        const vn_material brown =
            VN_INIT(vn_material, .color = {0.2F, 0.06F, 0.01F, 1}, .pixels = major ? 2.5F : 1);
        vn_object lines;
        if (!status)
            status = add_object(&kinds[major], model, major ? "Major contours" : "Minor contours",
                                &brown, &lines);
        vn_free(&job->host.allocator, kinds[major].ends.items);
    }
    return status;
}

void vn_job_remove_lines(vn_job *job, const char *name)
{
    for (size_t i = job->lent_models; i-- > 0;) {
        vn_model model = vn_scene_model(job->scene, i);
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(job->scene, model, &info, NULL);
        bool is_ours = !info.path && info.name && strcmp(info.name, name) == 0;
        if (is_ours && vn_model_remove(job->scene, model, NULL) == VN_OK)
            job->lent_models--;
    }
}
