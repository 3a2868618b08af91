/* Moving models from one scene into another. */
#include "scene/scene.h"

vn_status vn_scene_merge(vn_scene *scene, vn_scene *other, vn_error *err)
{
    VN_REQUIRE(scene && other, err);
    if (scene == other || scene->host.mem.resize != other->host.mem.resize ||
        scene->host.mem.user != other->host.mem.user)
        return vn_fail(err, VN_BAD_ARGUMENT, "a merge needs two scenes with one allocator");
    VN_TRY(vn_scene_make_room(scene, other->models.items, other->models.count,
                              other->warnings.count, err));
    vn_scene_take(scene, other->models.items, other->models.count, &other->warnings);
    other->models.count = other->owners.count = 0;
    vn_camera_invalidate(other->camera);
    return VN_OK;
}
