/* The core points of a comparison of two clouds, as LAS or LAZ with their distances. */
#include "io/crs/export.h"
#include "io/deviation/scan_system.h"
#include "query/deviation/deviation.h"

#include <vernier/terrain.h>

static vn_status write_points(const vn_deviation *change, const vn_model_data *placement,
                              const vn_output *output, vn_error *err)
{
    const vn_allocator *mem = &change->scene->host.mem;
    const vn_kept_point *points = change->kept.items;
    vn_las_system system;
    VN_TRY(vn_las_system_of_moved(mem, vn_scene_crs_model(change->scene), &system, err));
    vn_las_writer writer = {0};
    vn_status status = vn_las_writer_start(&writer, output, &(vn_input){.mem = *mem}, placement,
                                           points->position, &system, err);
    vn_free(mem, system.wkt);
    for (size_t i = 0; !status && i < change->kept.count; i++)
        status = vn_las_writer_add(&writer, true, points[i].position, 0, points[i].deviation, err);
    return vn_las_writer_close(&writer, status, err);
}

vn_status vn_export_change(const vn_deviation *change, const vn_sink *sink, vn_error *err)
{
    VN_REQUIRE(change, err);
    if (!change->kept.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "no point was kept to write");
    vn_model_data *placement = vn_model_new(&change->scene->host);
    if (!placement)
        return vn_fail_memory(err);
    placement->position = change->surface.origin;
    vn_output output;
    vn_status status = vn_output_open(&output, sink, err);
    if (!status)
        status = vn_output_close(&output, write_points(change, placement, &output, err), err);
    vn_model_free(placement);
    return status;
}
