/* A scene as a scene file that gives it back. Models are saved as the path and options that they
   were read with, and positions as strings with every digit. */
#include "base/color.h"
#include "io/scene_file/load_flags.h"
#include "io/scene_file/scene_file.h"
#include "io/text/json_writer.h"
#include "query/measure.h"
#include "scene/lookup.h"
#include "scene/provenance.h"

/* Adds a value to the array at `key`, which is made if it is not there yet. */
static json_t *append_to(vn_writer *w, json_t *parent, const char *key, json_t *value)
{
    json_t *array = json_object_get(parent, key);
    if (!array)
        array = vn_put(w, parent, key, json_array());
    return vn_put_item(w, array, value);
}

static void put_placement(vn_writer *w, json_t *entry, const vn_model_data *model)
{
    const vn_mount *mount = &model->mount;
    const vn_model_data *source = vn_source_of(model);
    bool riding = mount->frame && !model->source;
    const vn_pos *position = riding ? &mount->placement.position : &source->position;
    vn_mat3 rotation = riding ? vn_load_matrix(mount->placement.rotation) : source->rotation;
    if (vn_largest(vn_pos_metres(position)) > 0)
        vn_put(w, entry, "translate", vn_json_position(position));
    if (!vn_is_identity(rotation))
        vn_put(w, entry, "rotate", vn_json_numbers((const double *)&rotation, 9));
    /* Kernels mount a DSK again, and may come after it in the file. */
    bool is_by_kernels = !w->carrier && model->provenance->shape.mount_revision == mount->revision;
    if (riding && !is_by_kernels)
        vn_put(w, entry, "frame", json_string(mount->frame));
    if (mount->frame && mount->by_latitude)
        vn_put(w, entry, "site",
               json_pack("{ss#sfsfsfso}", "body", mount->frame,
                         (int)(strrchr(mount->frame, ':') - mount->frame), "latitude",
                         mount->place.x, "longitude", mount->place.y, "height", mount->place.z,
                         "origin", vn_json_position(&mount->origin)));
}

/* Its name, or its index where a name would not tell it from others. */
static json_t *object_reference(vn_model_data *model, uint32_t object)
{
    const char *name = model->objects.items[object].name;
    uint32_t first = VN_NONE;
    vn_first_named(model, name, &first, NULL); /* without memory the index serves */
    bool unique = first == object && vn_next_named(model, object) == VN_NONE;
    json_t *text = unique ? json_string(name) : NULL;
    return text ? text : json_integer(object);
}

static void put_object_style(vn_writer *w, json_t *entry, vn_model_data *model, uint32_t index)
{
    const vn_object_data *object = &model->objects.items[index];
    bool moved = object->placement && !vn_is_unmoved(object->placement);
    if (!moved && !object->colored && object->fade == 0)
        return;
    json_t *style = append_to(w, entry, "objects", json_object());
    vn_put(w, style, "object", object_reference(model, index));
    if (object->colored)
        vn_put(w, style, "color", vn_json_color(vn_hex_of(object->color)));
    if (object->fade > 0)
        vn_put(w, style, "fade", json_real(object->fade));
    if (moved) {
        double matrix[12];
        vn_store_affine(matrix, *object->placement);
        vn_put(w, style, "matrix", vn_json_numbers(matrix, VN_COUNT(matrix)));
    }
}

static void put_objects(vn_writer *w, json_t *entry, vn_model_data *model)
{
    for (uint32_t i = 0; i < model->objects.count; i++) {
        const vn_object_data *object = &model->objects.items[i];
        if (object->hidden != object->starts_hidden)
            append_to(w, entry, object->hidden ? "hide" : "show", object_reference(model, i));
        if (object->highlighted)
            append_to(w, entry, "highlight", object_reference(model, i));
        put_object_style(w, entry, model, i);
    }
}

void vn_put_model_source(vn_writer *w, json_t *entry, const vn_model_data *model)
{
    const vn_recipe *recipe = &model->provenance->recipe;
    vn_put(w, entry, "path", vn_json_path(w, model->provenance->path));
    vn_put(w, entry, "name", json_string(model->name));
    if (recipe->unit > 0)
        vn_put(w, entry, "unit", json_real(recipe->unit));
    if (recipe->columns)
        vn_put(w, entry, "columns", json_string(recipe->columns));
    if (recipe->encoding)
        vn_put(w, entry, "encoding", json_string(recipe->encoding));
    if (recipe->crs)
        vn_put(w, entry, "crs", json_string(recipe->crs));
    for (size_t i = 0; i < VN_COUNT(vn_load_flag_keys); i++)
        if (recipe->flags & vn_load_flag_keys[i].flag)
            vn_put(w, entry, vn_load_flag_keys[i].key, json_true());
}

void vn_put_model_state(vn_writer *w, json_t *entry, vn_model_data *model)
{
    if (model->hidden)
        vn_put(w, entry, "visible", json_false());
    put_placement(w, entry, model);
    put_objects(w, entry, model);
}

static bool came_as_arrays(const vn_model_data *model)
{
    return model->provenance->format && strcmp(model->provenance->format, "arrays") == 0;
}

static vn_status put_models(vn_writer *w, json_t *root, vn_scene *scene, vn_error *err)
{
    for (size_t i = 0; i < scene->models.count; i++) {
        vn_model_data *model = scene->models.items[i];
        if ((model->has_bodies && !model->provenance->is_mission) ||
            (model->overlay && model->hidden) ||
            (model->provenance->shape.is_listed && !w->carrier))
            continue;
        size_t measured_count;
        const vn_pos *measured = vn_measured_points(model, &measured_count);
        if (measured) {
            json_t *points = append_to(w, root, "measurements", json_array());
            for (size_t point = 0; point < measured_count; point++)
                vn_put_item(w, points, vn_json_position(&measured[point]));
        } else if (model->provenance->recipe.overlay) {
            json_t *as_read = json_loads(model->provenance->recipe.overlay, 0, NULL);
            json_t *overlay = append_to(w, root, "overlays", as_read);
            vn_put(w, overlay, "anchor", vn_json_position(&model->position));
        } else if (w->carrier) {
            bool stands_for_a_scan =
                model->hidden && !model->parts.count && !model->provenance->is_mission;
            if (!stands_for_a_scan)
                VN_TRY(w->carrier->put_model(
                    w->carrier, w, append_to(w, root, "models", json_object()), model, err));
        } else if (model->provenance->path && !came_as_arrays(model)) {
            json_t *entry = append_to(w, root, "models", json_object());
            vn_put_model_source(w, entry, model);
            vn_put_model_state(w, entry, model);
        } else if (model->parts.count) {
            VN_TRY(vn_scene_warn(scene, err, "model_not_saved",
                                 "%s: '%.200s' came from no file, so it is not saved", w->sink.name,
                                 model->name ? model->name : ""));
        }
    }
    return VN_OK;
}

static void put_clipping(vn_writer *w, json_t *root, const vn_clipping *clipping)
{
    for (size_t i = 0; i < clipping->section_count; i++) {
        const vn_section *plane = &clipping->sections[i];
        append_to(w, root, "sections",
                  json_pack("{soso}", "point", vn_json_position(&plane->point), "normal",
                            vn_json_numbers(plane->normal, 3)));
    }
    if (clipping->crop_face_count)
        vn_put(w, root, "crop",
               json_pack("{sososo}", "corner", vn_json_position(&clipping->crop.corner), "size",
                         vn_json_numbers(clipping->crop.size, 3), "rotate",
                         vn_json_numbers(clipping->crop.rotation, 9)));
}

/* The camera as it was set, unless that was malformed: then as it is drawn. */
static vn_status put_camera(vn_writer *w, json_t *root, const vn_scene *scene, vn_error *err)
{
    vn_camera_settings set = {.struct_size = sizeof set};
    vn_eye_frame frame;
    VN_TRY(vn_camera_get_settings(scene->camera, &set, err));
    VN_TRY(vn_camera_frame(scene->camera, &frame, err));
    if (frame.scrubbed) {
        set.exact_target = frame.eye;
        VN_TRY(vn_pos_offset(&set.exact_target, frame.forward, err));
        set.fov = 2 * atan(frame.half_height) / VN_DEGREE;
        memcpy(set.up, frame.up, sizeof set.up);
    }
    json_t *camera = vn_put(w, root, "camera",
                            json_pack("{soso}", "eye", vn_json_position(&frame.eye), "target",
                                      vn_json_position(&set.exact_target)));
    if (set.up_given || frame.scrubbed)
        vn_put(w, camera, "up", vn_json_numbers(set.up, 3));
    vn_put(w, camera, frame.orthographic ? "ortho" : "fov",
           json_real(frame.orthographic ? 2 * frame.half_height : set.fov));
    vn_put(w, camera, "near", json_real(frame.near_distance));
    vn_put(w, camera, "size", json_pack("[ii]", (int)frame.width, (int)frame.height));
    vn_put_ride(w, camera, scene);
    return VN_OK;
}

static void put_style(vn_writer *w, json_t *root, const vn_style *style)
{
    json_t *entry = vn_put(w, root, "style",
                           json_pack("{sssb}", "color", vn_point_color_name(style->point_colors),
                                     "shadows", style->shadows != 0));
    if (style->point_size > 0)
        vn_put(w, entry, "point_size", json_real(style->point_size));
    if (style->samples)
        vn_put(w, entry, "msaa", json_integer(style->samples));
    if (vn_largest(vn_load(style->sun)) > 0)
        vn_put(w, entry, "sun", vn_json_numbers(style->sun, 3));
    if (style->has_background)
        vn_put(w, entry, "background", vn_json_color(style->background));
    if (style->unlit)
        vn_put(w, entry, "unlit", json_true());
    if (style->full_detail)
        vn_put(w, entry, "full_detail", json_true());
    if (style->no_gizmos)
        vn_put(w, entry, "gizmos", json_false());
    if (style->no_edges)
        vn_put(w, entry, "edges", json_false());
    if (style->no_ambient_occlusion)
        vn_put(w, entry, "ambient_occlusion", json_false());
    if (style->xray)
        vn_put(w, entry, "xray", json_true());
}

static void put_legend(vn_writer *w, json_t *root, const vn_color_key *key)
{
    if (!key->count)
        return;
    json_t *legend = vn_put(w, root, "legend", json_pack("{ss}", "title", key->title.text));
    for (size_t i = 0; i < key->count; i++) {
        json_t *entry =
            append_to(w, legend, "entries", json_pack("{ss}", "label", key->labels[i].text));
        if (key->colors[i] != VN_OWN_COLOR)
            vn_put(w, entry, "color", vn_json_color(key->colors[i]));
    }
}

vn_status vn_put_scene(vn_writer *w, json_t *root, vn_scene *scene, vn_error *err)
{
    vn_put(w, root, "vernier", json_integer(VN_SCENE_VERSION));
    VN_TRY(put_models(w, root, scene, err));
    VN_TRY(put_camera(w, root, scene, err));
    put_clipping(w, root, &scene->clipping);
    put_style(w, root, &scene->style);
    put_legend(w, root, &scene->color_key);
    vn_put_sky(w, root, scene);
    return VN_OK;
}

vn_status vn_scene_save_to(vn_scene *scene, const vn_sink *sink, vn_error *err)
{
    VN_REQUIRE(scene, err);
    vn_writer w = {0};
    VN_TRY(vn_read_sink(sink, &w.sink, err));
    json_t *root = json_object();
    return vn_write_json(&w, root, JSON_INDENT(2), vn_put_scene(&w, root, scene, err), err);
}
