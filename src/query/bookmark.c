/* Bookmarks. Models and objects are kept by id, so any may go meanwhile. Only what differs is
   written back, so that a renderer redoes nothing for the rest. */
#include <vernier/bookmark.h>

#include "scene/changes.h"
#include "sky/sky.h"

typedef struct {
    vn_object object;
    bool hidden, highlighted, colored;
    uint32_t color;
    float fade;
} object_look;

struct vn_bookmark {
    vn_scene *scene;
    uint32_t last_model_id;
    VN_ARRAY(uint32_t) hidden_models; /* ids, which rise */
    VN_ARRAY(object_look) objects;
    vn_camera_settings camera;
    vn_eye_frame view;
    vn_clipping clipping;
    uint64_t clip_revision;
    vn_style style;
    vn_color_key color_key;
    vn_time time;
    char *frame;
    bool unlabelled;
};

void vn_bookmark_destroy(vn_bookmark *bookmark)
{
    if (!bookmark)
        return;
    const vn_allocator *mem = vn_scene_memory(bookmark->scene);
    vn_free(mem, bookmark->hidden_models.items);
    vn_free(mem, bookmark->objects.items);
    vn_free(mem, bookmark->frame);
    vn_free(mem, bookmark);
}

/* False without memory. */
static bool keep_model(vn_bookmark *mark, const vn_model_data *model)
{
    const vn_allocator *mem = vn_scene_memory(mark->scene);
    bool ok = !model->hidden || vn_push(mem, &mark->hidden_models, model->id);
    for (size_t i = 0; ok && i < model->objects.count; i++) {
        const vn_object_data *object = &model->objects.items[i];
        object_look look = {{object->id},    object->hidden, object->highlighted,
                            object->colored, object->color,  object->fade};
        ok = vn_push(mem, &mark->objects, look);
    }
    return ok;
}

static vn_status fill(vn_bookmark *mark, vn_error *err)
{
    const vn_scene *scene = mark->scene;
    VN_TRY(vn_camera_get_settings(scene->camera, &mark->camera, err));
    VN_TRY(vn_camera_frame(scene->camera, &mark->view, err));
    mark->frame = vn_copy_text(vn_scene_memory(scene), vn_scene_frame(scene));
    bool ok = mark->frame != NULL;
    for (size_t i = 0; ok && i < scene->models.count; i++)
        ok = keep_model(mark, scene->models.items[i]);
    return ok ? VN_OK : vn_fail_memory(err);
}

vn_status vn_bookmark_create(vn_scene *scene, vn_bookmark **out, vn_error *err)
{
    VN_REQUIRE(scene && out, err);
    vn_bookmark *mark;
    if (!vn_new(vn_scene_memory(scene), mark, 1))
        return vn_fail_memory(err);
    *mark = (vn_bookmark){.scene = scene,
                          .last_model_id = scene->last_model_id,
                          .camera.struct_size = sizeof mark->camera,
                          .clipping = scene->clipping,
                          .clip_revision = scene->clip_revision,
                          .style = scene->style,
                          .color_key = scene->color_key,
                          .time = vn_scene_time(scene),
                          .unlabelled = vn_sky_of(scene) && vn_sky_of(scene)->unlabelled};
    vn_status status = fill(mark, err);
    if (status)
        vn_bookmark_destroy(mark);
    else
        *out = mark;
    return status;
}

static void restore_models(const vn_bookmark *mark)
{
    vn_scene *scene = mark->scene;
    for (size_t i = scene->models.count; i-- > 0;) {
        vn_model_data *model = scene->models.items[i];
        if (model->id > mark->last_model_id)
            vn_model_remove(scene, (vn_model){model->id}, NULL);
        else
            model->hidden = false;
    }
    for (size_t i = 0; i < mark->hidden_models.count; i++)
        vn_model_set_visible(scene, (vn_model){mark->hidden_models.items[i]}, false, NULL);
}

static void restore_object(vn_scene *scene, const object_look *look)
{
    vn_model_data *model;
    uint32_t index;
    vn_status gone = vn_scene_find_object(scene, look->object, &model, &index, NULL);
    if (gone)
        return;
    vn_object_data *object = &model->objects.items[index];
    bool is_same = object->hidden == look->hidden && object->highlighted == look->highlighted &&
                   object->colored == look->colored && object->color == look->color &&
                   object->fade == look->fade;
    if (is_same)
        return;
    object->hidden = look->hidden;
    object->highlighted = look->highlighted;
    object->colored = look->colored;
    object->color = look->color;
    object->fade = look->fade;
    vn_object_changed(model, index);
}

static void restore_camera(const vn_bookmark *mark)
{
    vn_camera *camera = mark->scene->camera;
    const vn_camera_settings *kept = &mark->camera;
    vn_camera_look_at(camera, &mark->view.eye, &kept->exact_target,
                      kept->up_given ? kept->up : NULL);
    if (mark->view.orthographic)
        vn_camera_set_orthographic(camera, kept->ortho_height);
    else
        vn_camera_set_perspective(camera, kept->fov);
    vn_camera_set_near(camera, kept->near_distance);
    vn_camera_set_viewport(camera, kept->width, kept->height);
}

static vn_status restore_sky(const vn_bookmark *mark, vn_error *err)
{
    vn_scene *scene = mark->scene;
    if (!vn_sky_of(scene))
        return VN_OK;
    vn_scene_set_labels(scene, !mark->unlabelled);
    if (strcmp(vn_scene_frame(scene), mark->frame) != 0)
        VN_TRY(vn_scene_set_frame(scene, mark->frame, err));
    bool is_same_time = vn_time_delta(vn_scene_time(scene), mark->time) == 0;
    return is_same_time ? VN_OK : vn_scene_set_time(scene, mark->time, err);
}

vn_status vn_bookmark_restore(const vn_bookmark *bookmark, vn_error *err)
{
    VN_REQUIRE(bookmark, err);
    vn_scene *scene = bookmark->scene;
    restore_models(bookmark);
    for (size_t i = 0; i < bookmark->objects.count; i++)
        restore_object(scene, &bookmark->objects.items[i]);
    if (scene->clip_revision != bookmark->clip_revision)
        vn_scene_set_clipping(scene, &bookmark->clipping);
    scene->style = bookmark->style;
    scene->color_key = bookmark->color_key;
    vn_status status = restore_sky(bookmark, err);
    restore_camera(bookmark);
    return status;
}
