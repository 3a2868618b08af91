/* A model's points, one by one, each with the position and name that a pick of it would give. */
#include "scene/provenance.h"
#include "scene/scene.h"

#include <vernier/query.h>

vn_status vn_model_visit_points(const vn_scene *scene, vn_model handle,
                                vn_status (*visit)(void *user, const vn_point_info *point),
                                void *user, vn_error *err)
{
    VN_REQUIRE(visit, err);
    vn_model_data *model;
    VN_TRY(vn_scene_find_model(scene, handle, &model, err));
    VN_TRY(vn_require_whole(model, err));
    for (size_t i = 0; i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i];
        const vn_shape *shape = vn_part_shape(model, part);
        for (size_t point = 0; shape->primitive == VN_POINTS && point < shape->count; point++) {
            vn_vec3 at = vn_transform(&part->transform, vn_shape_vertex(shape, point));
            vn_hit hit = vn_model_hit(model, model, part, point, at, &model->position);
            VN_TRY(visit(user,
                         &VN_INIT(vn_point_info, .position = hit.position, .name = hit.element_name,
                                  .object = hit.object, .element = hit.element)));
        }
    }
    return VN_OK;
}
