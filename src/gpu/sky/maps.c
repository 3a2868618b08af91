/* Keeping the maps of the bodies that have been seen, until they change. */
#include "gpu/sky/maps.h"

#include "gpu/resident/images.h"

static bool is_current(const vn_body_map *map, vn_scene *scene)
{
    if (!map->texture.view) /* its upload failed */
        return false;
    if (!map->object)
        return true;
    vn_body_data *body;
    vn_status status = vn_scene_body(scene, (vn_object){map->object}, &body, NULL);
    return status == VN_OK && body->map_revision == map->revision;
}

void vn_drop_outdated_maps(vn_device *device, vn_body_maps *maps, vn_scene *scene)
{
    size_t kept = 0;
    for (size_t i = 0; i < maps->count; i++) {
        if (is_current(&maps->items[i], scene))
            maps->items[kept++] = maps->items[i];
        else
            vn_texture_release(device, &maps->items[i].texture);
    }
    maps->count = kept;
}

vn_status vn_map_of_body(vn_device *device, vn_body_maps *maps, vn_scene *scene,
                         const vn_placed *placed, WGPUTextureView *out, vn_error *err)
{
    vn_body_data *body = placed->body;
    if (body->make_map)
        VN_TRY(body->make_map(body, err));
    vn_body_map map = {body->map.pixels ? vn_placed_object(placed)->id : 0, body->map_revision};
    for (size_t i = 0; i < maps->count; i++) {
        if (maps->items[i].object == map.object) {
            *out = maps->items[i].texture.view;
            return VN_OK;
        }
    }
    if (!vn_reserve(&device->mem, maps, maps->count + 1))
        return vn_fail_memory(err);
    VN_TRY(vn_warn_if_shrunk(device, scene, body->map, vn_placed_object(placed)->name, err));
    map.texture =
        map.object ? vn_upload_image(device, body->map, true, true) : vn_upload_white(device);
    maps->items[maps->count++] = map;
    *out = map.texture.view;
    return VN_OK;
}

void vn_body_maps_release(vn_device *device, vn_body_maps *maps)
{
    for (size_t i = 0; i < maps->count; i++)
        vn_texture_release(device, &maps->items[i].texture);
    vn_free(&device->mem, maps->items);
}
