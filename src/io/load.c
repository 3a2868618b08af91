/* Bringing a source into a scene, and knowing again which files the scene came from. */
#include "io/crs/notes.h"
#include "io/formats.h"
#include "io/read_model.h"
#include "io/readers.h"
#include "io/scene_file/scene_file.h"
#include "io/sky/missions/kernel_bodies.h"
#include "sky/body.h"

static bool is_solar_system(const vn_source *source)
{
    bool is_path = source->name && !source->bytes && !source->read;
    return is_path && strcmp(source->name, VN_SOLAR_SYSTEM) == 0;
}

/* JSON is a scene file, unless it starts as a format of data does. */
static bool is_scene_file(const vn_input *input)
{
    const vn_format *format = vn_format_of_name(input->name);
    if (!format || format->read)
        return false;
    return vn_find_data_format(input, &format, NULL) != VN_OK || format->read != vn_read_omm;
}

bool vn_source_is_scene_file(const vn_source *source)
{
    vn_input *input;
    if (vn_input_open(&(vn_allocator){0}, source, &input, NULL) != VN_OK)
        return false;
    bool found = !input->geometry && is_scene_file(input);
    vn_input_release(input);
    return found;
}

/* With the shapes that it lists, if it is a meta-kernel. It takes the model, on failure too. */
static vn_status adopt(vn_scene *scene, vn_model_data *model, vn_error *err)
{
    const vn_allocator *mem = &scene->host.mem;
    VN_ARRAY(vn_model_data *) models = {0};
    vn_status status = vn_settle_kernels(scene, &model, 1, err);
    if (!status)
        status = vn_note_other_systems(scene, &model, 1, err);
    vn_model_data *next = model;
    while (!status && next) {
        if (vn_push(mem, &models, next))
            next = vn_take_listed_shape(model);
        else
            status = vn_fail_memory(err);
    }
    vn_model_free(next);
    for (size_t i = 0; status && i < models.count; i++)
        vn_model_free(models.items[i]);
    if (!status)
        status = vn_scene_adopt(scene, models.items, models.count, NULL, err);
    vn_free(mem, models.items);
    return status;
}

static vn_status load_input(vn_scene *scene, vn_input *input, const vn_load_options *options,
                            vn_load_result *result, vn_error *err)
{
    bool is_built_in = strcmp(input->name, VN_SOLAR_SYSTEM) == 0;
    if (!input->geometry && (is_built_in || is_scene_file(input)))
        return vn_load_scene_file(scene, input, options, vn_read_model, result, err);
    vn_model_data *model;
    VN_TRY(vn_read_model(&scene->host, input, options, NULL, &model, err));
    return adopt(scene, model, err);
}

static vn_status load_with_options(vn_scene *scene, vn_input *input, const vn_load_options *options,
                                   vn_load_result *result, vn_error *err)
{
    vn_load_options given;
    vn_load_result loaded;
    VN_TRY(vn_read_load_options(options, &given, err));
    /* A result of a bad size is refused before the scene changes. */
    VN_TRY(vn_sized_read(&loaded, sizeof loaded, result, err));
    loaded = (vn_load_result){0};
    size_t before = scene->models.count;
    VN_TRY(load_input(scene, input, &given, &loaded, err));
    loaded.first = vn_scene_model(scene, before);
    loaded.model_count = (uint32_t)(scene->models.count - before);
    return result ? vn_sized_write(result, &loaded, sizeof loaded, err) : VN_OK;
}

vn_status vn_scene_load_from(vn_scene *scene, const vn_source *source,
                             const vn_load_options *options, vn_load_result *result, vn_error *err)
{
    static const char solar_system[] = "{\"vernier\": 1, \"solar_system\": true}";
    vn_source given;
    VN_TRY(vn_sized_read(&given, sizeof given, source, err));
    if (is_solar_system(&given)) {
        given.bytes = solar_system;
        given.size = strlen(solar_system);
    }
    vn_input *input;
    VN_TRY(vn_input_open_named(vn_scene_memory(scene), source ? &given : NULL, &input, err));
    vn_status status = load_with_options(scene, input, options, result, err);
    vn_input_release(input);
    return status;
}

static bool is_among(const char *path, char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (paths[i] && vn_same_file(path, paths[i]))
            return true;
    return false;
}

static bool uses_file(const vn_model_data *model, const char *path)
{
    for (size_t i = 0; model->has_bodies && i < model->objects.count; i++) {
        const vn_body_data *body = (const vn_body_data *)model->objects.items[i].body;
        if (body && is_among(path, body->files, VN_BODY_FILES))
            return true;
    }
    return is_among(path, model->provenance->files.items, model->provenance->files.count);
}

bool vn_scene_uses_file(const vn_scene *scene, const char *path)
{
    for (size_t i = 0; scene && path && i < scene->models.count; i++)
        if (uses_file(scene->models.items[i], path))
            return true;
    return false;
}
