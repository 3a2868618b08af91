/* The reader of a source that is a host's arrays. They become one object, as if a file without a
   unit or axes of its own had held them. */
#include "io/read_model.h"
#include "io/readers.h"
#include "scene/geometry.h"

/* The model's one shape is its own copy, which is measured and then dropped. */
static vn_status hand_over_points(vn_builder *builder, vn_error *err)
{
    vn_model_data *model = builder->model;
    const vn_part *part = &model->parts.items[0];
    vn_shape *shape = &model->shapes.items[part->shape];
    for (size_t i = 0; i < shape->count; i++)
        shape->positions[i] = vn_transform(&part->transform, shape->positions[i]);
    for (size_t first = 0; first < shape->count; first += VN_ROUND_POINTS) {
        size_t end = vn_block_end(first / VN_ROUND_POINTS, VN_ROUND_POINTS, shape->count);
        vn_point_round round = {.points = shape->positions + first,
                                .classes = shape->classes ? shape->classes + first : NULL,
                                .count = end - first,
                                .intensities =
                                    shape->intensities ? shape->intensities + first : NULL};
        VN_TRY(vn_builder_hand_over(builder, &round, err));
    }
    vn_model_drop_parts(model, 0, 1);
    return VN_OK;
}

vn_status vn_read_arrays(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    vn_geometry geometry;
    VN_TRY(vn_sized_read(&geometry, sizeof geometry, builder->input->geometry, err));
    if (geometry.instances || (geometry.vertex_count && !geometry.positions))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "a source's geometry needs positions as doubles, and "
                       "takes no instances");
    vn_mat3 axes = vn_declared_axes(builder, options);
    double matrix[12] = {0};
    for (size_t row = 0; row < 3; row++)
        vn_store(matrix + 4 * row, axes.row[row]);
    geometry.instances = matrix;
    geometry.instance_count = 1;
    bool is_cloud = geometry.primitive == VN_POINTS;
    const vn_material by_height = VN_INIT(vn_material, .flags = VN_MATERIAL_BY_HEIGHT);
    if (is_cloud && !geometry.material)
        geometry.material = &by_height;

    uint32_t object;
    VN_TRY(vn_builder_add_object(builder, vn_builder_name(builder), &object, err));
    if (!geometry.vertex_count && !geometry.index_count)
        return VN_OK;
    VN_TRY(vn_model_add_geometry(builder->model, object, &geometry, err));
    return is_cloud && vn_builder_takes_rounds(builder) ? hand_over_points(builder, err) : VN_OK;
}
