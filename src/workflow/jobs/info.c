/* info: each model's format, units, coordinate system, counts and exact bounds. */
#include "workflow/job.h"

#include <vernier/missions.h>

/* `withheld` is NULL but for points. Those records are counted, and are in no box. */
static void put_extent(vn_result *out, const char *key, const vn_extent *extent,
                       const uint64_t *withheld)
{
    if (!extent->count && !out->json)
        return;
    vn_put_object(out, key);
    vn_put_count(out, "count", extent->count);
    if (withheld && (*withheld > 0 || out->json))
        vn_put_count(out, "withheld", *withheld);
    if (extent->count > (withheld ? *withheld : 0)) {
        vn_put_position(out, "min", &extent->min);
        vn_put_position(out, "max", &extent->max);
    } else {
        vn_put_text(out, "min", NULL);
        vn_put_text(out, "max", NULL);
    }
    vn_put_close(out);
}

static void put_object_names(vn_job *job, size_t model_index)
{
    vn_object_walk walk = {.model_index = model_index, .end = model_index + 1};
    vn_put_array(&job->out, "objects");
    while (vn_walk_objects(job->scene, &walk))
        vn_put_text(&job->out, NULL, walk.info.name);
    vn_put_close(&job->out);
}

/* What the name of a coordinate system leaves out. The whole definition is too long for text. */
static vn_status put_definition(vn_job *job, vn_model model)
{
    vn_crs_info system = {.struct_size = sizeof system};
    VN_TRY(vn_model_get_crs(job->scene, model, &system, &job->err));
    vn_put_text(&job->out, "vertical_crs", system.vertical);
    if (job->out.json)
        vn_put_text(&job->out, "crs_definition", system.definition);
    return VN_OK;
}

static vn_status put_model(vn_job *job, size_t index)
{
    vn_model model = vn_scene_model(job->scene, index);
    vn_model_info info = {.struct_size = sizeof info};
    VN_TRY(vn_model_get_info(job->scene, model, &info, &job->err));
    if (info.overlay)
        return VN_OK;
    vn_model_extents extents = {.struct_size = sizeof extents};
    VN_TRY(vn_model_get_extents(job->scene, model, &extents, &job->err));

    vn_result *out = &job->out;
    vn_put_object(out, NULL);
    vn_put_text(out, "path", info.path);
    vn_put_text(out, "name", info.name);
    vn_put_text(out, "format", info.format);
    vn_put_number(out, "unit_m", info.unit > 0 ? info.unit : NAN, VN_RATIO);
    vn_put_number(out, "z_unit_m", info.vertical_unit, VN_RATIO);
    vn_put_text(out, "crs", info.crs);
    VN_TRY(put_definition(job, model));
    put_extent(out, "triangles", &extents.triangles, NULL);
    put_extent(out, "points", &extents.points, &extents.withheld_points);
    put_extent(out, "lines", &extents.lines, NULL);
    put_extent(out, "solids", &extents.solids, NULL);
    vn_put_count(out, "object_count", info.object_count);
    if (job->settings.objects)
        put_object_names(job, index);
    vn_put_close(out);
    return VN_OK;
}

static vn_status put_interval(void *user, const vn_coverage *interval)
{
    vn_result *out = user;
    char text[VN_TIME_TEXT_SIZE];
    /* So that each end, as it is rounded to the millisecond, is itself covered. */
    vn_time begin = interval->begin, end = interval->end;
    vn_time_add(&begin, 4.99e-4, NULL);
    vn_time_add(&end, -4.99e-4, NULL);
    vn_put_object(out, NULL);
    vn_put_text(out, "name", interval->name);
    vn_put_text(out, "kind", interval->kind == VN_COVERS_ATTITUDE ? "attitude" : "position");
    vn_put_text(out, "begin", vn_time_format(begin, true, text));
    vn_put_text(out, "end", vn_time_format(end, true, text));
    vn_put_close(out);
    return VN_OK;
}

vn_status vn_run_info(vn_job *job)
{
    VN_TRY(vn_job_load_inputs(job, 0));
    vn_put_array(&job->out, "models");
    for (size_t i = 0; i < vn_scene_model_count(job->scene); i++)
        VN_TRY(put_model(job, i));
    vn_put_close(&job->out);
    if (!vn_scene_has_missions(job->scene, NULL))
        return VN_OK;
    vn_put_array(&job->out, "coverage");
    VN_TRY(vn_scene_list_coverage(job->scene, put_interval, &job->out, &job->err));
    vn_put_close(&job->out);
    return VN_OK;
}
