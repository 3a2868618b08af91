/* Deviations as colours: a model of the points that a job has kept, as a cloud or, if they are few,
   as discs. */
#include "base/color.h"
#include "base/number.h"
#include "query/deviation/deviation.h"
#include "query/legend.h"
#include "scene/geometry.h"

enum { FEW_POINTS = 2000 }; /* a survey's shots, which the reference must not hide */

uint32_t vn_heat_color(double fraction)
{
    static const uint32_t stops[] = {0x1f3f9e, 0x2f7fd0, 0x8cc7e8, 0xf2f2e4,
                                     0xfcc168, 0xee6f2f, 0xb3142a};
    if (isnan(fraction))
        return 0x6b6f76;
    /* Packing swaps red and blue, so doing it again gives 0xRRGGBB back. */
    return vn_hex_color(vn_ramp_color(stops, VN_COUNT(stops), (fraction + 1) / 2)) & 0xffffff;
}

static uint32_t packed_color(const vn_kept_point *point, double range)
{
    return vn_hex_color(vn_heat_color(point->deviation / range));
}

static vn_status add_markers(const vn_deviation *d, double range, vn_model_data *model,
                             vn_error *err)
{
    for (size_t i = 0; i < d->kept.count; i++) {
        vn_label label = VN_INIT(vn_label, .symbol = VN_SYMBOL_DISC, .pixels = 16);
        vn_store(label.position, d->kept.items[i].position);
        uint32_t color = packed_color(&d->kept.items[i], range);
        memcpy(label.color, &color, sizeof label.color);
        VN_TRY(vn_model_add_label(model, 0, &label, err));
    }
    return VN_OK;
}

static vn_status fill_map(const vn_deviation *d, double range, vn_model_data *model, vn_error *err)
{
    const vn_allocator *mem = &model->host.mem;
    uint32_t object;
    model->position = d->surface.origin;
    VN_TRY(vn_attach_legend(model, (vn_legend){"Deviation", range, d->unmatched > 0}, err));
    model->name = vn_copy_text(mem, "deviation");
    if (!model->name)
        return vn_fail_memory(err);
    VN_TRY(vn_model_add_object(model, model->name, &object, err));
    if (d->kept.count <= FEW_POINTS)
        return add_markers(d, range, model, err);
    vn_shape shape = {
        .primitive = VN_POINTS, .count = d->kept.count, .vertex_count = d->kept.count};
    if (!vn_new(mem, shape.positions, shape.count) || !vn_new(mem, shape.colors, shape.count)) {
        vn_shape_free(mem, &shape);
        return vn_fail_memory(err);
    }
    for (size_t i = 0; i < shape.count; i++) {
        shape.positions[i] = d->kept.items[i].position;
        shape.colors[i] = packed_color(&d->kept.items[i], range);
    }
    return vn_model_add_object_shape(model, object, &shape, err);
}

vn_status vn_deviation_add_heat_map(vn_deviation *deviation, double *range, vn_model *out,
                                    vn_error *err)
{
    VN_REQUIRE(deviation && range, err);
    if (!(*range >= 0 && *range < INFINITY))
        return vn_fail(err, VN_BAD_ARGUMENT, "the range is negative or not finite");
    if (*range == 0) {
        vn_deviation_statistics all = {.struct_size = sizeof all};
        VN_TRY(vn_deviation_get_statistics(deviation, 0, &all, err));
        *range = vn_round_up_nicely(vn_max(all.p95_abs, 2 * all.tolerance));
    }
    vn_model_data *model = vn_model_new(&deviation->scene->host);
    vn_status status = model ? fill_map(deviation, *range, model, err) : vn_fail_memory(err);
    VN_TRY(vn_scene_adopt_built(deviation->scene, model, status, out, err));
    /* Half of a dense scan lies just under the reference, where it could not be seen. */
    const vn_surface *reference = &deviation->surface;
    bool is_dense = deviation->kept.count > FEW_POINTS;
    for (size_t i = 0; is_dense && i < reference->objects.count; i++)
        vn_object_set_visible(deviation->scene, reference->objects.items[i].handle, false, NULL);
    return VN_OK;
}
