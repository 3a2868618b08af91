/* A scene file's camera and clipping. Their positions move with the file's models. The lens goes to
   the scene's camera, but the pose goes back to the caller, who may complete or override it. */
#include "io/scene_file/reading.h"

static vn_status read_moved(const vn_scene_reading *r, const vn_entry *entry, const char *key,
                            vn_pos *position)
{
    VN_TRY(vn_entry_require(entry, key));
    VN_TRY(vn_entry_position(entry, key, position));
    return vn_pos_add(position, &r->options->translate, position, entry->err);
}

vn_status vn_read_clipping(vn_scene_reading *r)
{
    vn_section sections[VN_MAX_SECTIONS] = {0};
    vn_entry entry;
    size_t count;
    VN_TRY(vn_entry_count(&r->root, "sections", &count));
    for (size_t i = 0; i < count && i < VN_MAX_SECTIONS; i++) {
        VN_TRY(vn_entry_child(&r->root, "sections", i, "point normal ", &entry));
        VN_TRY(read_moved(r, &entry, "point", &sections[i].point));
        VN_TRY(vn_entry_numbers(&entry, "normal", sections[i].normal, 3));
    }
    if (count)
        VN_TRY(vn_clipping_set_sections(&r->clipping, sections, count, r->root.err));
    VN_TRY(vn_entry_child(&r->root, "crop", VN_NOT_IN_ARRAY, "corner size rotate ", &entry));
    if (!entry.json)
        return VN_OK;
    vn_crop crop = {0};
    vn_mat3 rotation = vn_identity();
    VN_TRY(read_moved(r, &entry, "corner", &crop.corner));
    VN_TRY(vn_entry_numbers(&entry, "size", crop.size, 3));
    VN_TRY(vn_entry_rotation(&entry, "rotate", &rotation));
    vn_store_matrix(crop.rotation, rotation);
    return vn_clipping_set_crop(&r->clipping, &crop, r->root.err);
}

static vn_status read_lens(const vn_entry *camera, const char *key, double limit, double *value)
{
    VN_TRY(vn_entry_numbers(camera, key, value, 1));
    if (vn_entry_has(camera, key) && !(*value > 0 && *value < limit))
        return vn_entry_fail(
            camera, key, isfinite(limit) ? "it must be between 0 and 180" : "it must be above 0");
    return VN_OK;
}

vn_status vn_read_camera(vn_scene_reading *r, vn_load_result *result)
{
    vn_entry camera;
    VN_TRY(vn_entry_child(
        &r->root, "camera", VN_NOT_IN_ARRAY,
        "eye target up fov ortho near size through look_at behind distance light_time aberration ",
        &camera));
    result->has_eye = vn_entry_has(&camera, "eye");
    result->has_target = vn_entry_has(&camera, "target");
    if (result->has_eye)
        VN_TRY(read_moved(r, &camera, "eye", &result->eye));
    if (result->has_target)
        VN_TRY(read_moved(r, &camera, "target", &result->target));
    VN_TRY(vn_entry_numbers(&camera, "up", result->up, 3));
    VN_TRY(read_lens(&camera, "fov", 180, &r->fov));
    VN_TRY(read_lens(&camera, "ortho", INFINITY, &r->ortho_height));
    if (r->fov > 0 && r->ortho_height > 0)
        return vn_entry_fail(&camera, "ortho", "give either fov or ortho");
    VN_TRY(vn_read_ride(r, &camera));
    VN_TRY(vn_entry_numbers(&camera, "size", r->size, 2));
    bool size_is_usable =
        vn_min(r->size[0], r->size[1]) >= 1 && vn_max(r->size[0], r->size[1]) <= 1e9;
    if (vn_entry_has(&camera, "size") && !size_is_usable)
        return vn_entry_fail(&camera, "size", "a width and a height in pixels are expected");
    return read_lens(&camera, "near", INFINITY, &r->near_distance);
}

vn_status vn_read_legend(vn_scene_reading *r)
{
    vn_entry legend;
    VN_TRY(vn_entry_child(&r->root, "legend", VN_NOT_IN_ARRAY, "title entries ", &legend));
    if (!legend.json)
        return VN_OK;
    vn_color_key *key = &r->color_key;
    const char *title = NULL;
    VN_TRY(vn_entry_text(&legend, "title", &title));
    VN_TRY(vn_entry_count(&legend, "entries", &key->count));
    if (key->count > VN_MAX_LEGEND_ENTRIES)
        return vn_entry_fail(&legend, "entries", "at most 24 are expected");
    key->title = vn_key_label_of(title);
    for (size_t i = 0; i < key->count; i++) {
        vn_entry entry;
        const char *label = NULL;
        key->colors[i] = VN_OWN_COLOR;
        VN_TRY(vn_entry_child(&legend, "entries", i, "label color ", &entry));
        VN_TRY(vn_entry_text(&entry, "label", &label));
        VN_TRY(vn_entry_color(&entry, "color", &key->colors[i]));
        key->labels[i] = vn_key_label_of(label);
    }
    return VN_OK;
}

void vn_apply_view(const vn_scene_reading *r)
{
    vn_scene *scene = r->scene;
    vn_scene_set_clipping(scene, &r->clipping);
    scene->style = r->style;
    scene->color_key = r->color_key;
    if (r->size[0] > 0)
        vn_camera_set_viewport(scene->camera, (uint32_t)r->size[0], (uint32_t)r->size[1]);
    if (r->fov > 0)
        vn_camera_set_perspective(scene->camera, r->fov);
    if (r->ortho_height > 0)
        vn_camera_set_orthographic(scene->camera, r->ortho_height);
    if (r->near_distance > 0)
        vn_camera_set_near(scene->camera, r->near_distance);
}
