/* What a body or a mounted model hangs on, and what a craft carries. */
#include "sky/missions/craft.h"

#include <vernier/missions.h>

vn_object vn_scene_parent_body(const vn_scene *scene, vn_model model, vn_object object)
{
    vn_body_data *body;
    vn_model_data *mounted;
    const char *name = NULL;
    if (scene && object.id && vn_scene_body(scene, object, &body, NULL) == VN_OK)
        name = body->given.parent;
    else if (scene && !object.id && vn_scene_find_model(scene, model, &mounted, NULL) == VN_OK)
        name = mounted->mount.frame;
    vn_body_ref found =
        name ? vn_look_up_body(scene, name, vn_body_name_length(name)) : (vn_body_ref){0};
    return (vn_object){found.body ? found.model->objects.items[found.object].id : 0};
}

const char *vn_body_instrument(const vn_scene *scene, vn_object body, size_t index)
{
    const vn_sky *sky = scene ? vn_sky_of(scene) : NULL;
    for (size_t i = 0; sky && body.id && i < sky->craft.count; i++) {
        const vn_craft *craft = &sky->craft.items[i];
        if (index < craft->instrument_count && vn_scene_find_body(scene, craft->name).id == body.id)
            return craft->instruments[index].name;
    }
    return NULL;
}
