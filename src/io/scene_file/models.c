/* A scene file's models: data files with their reading options, overlays and measurements. An
   option that the caller gave overrides the file's. */
#include "io/scene_file/load_flags.h"
#include "io/scene_file/reading.h"
#include "io/sky/missions/kernel_bodies.h"
#include "io/source/references.h"
#include "query/measure.h"
#include "scene/provenance.h"

/* A number of metres, or a unit's name. */
static vn_status read_unit(const vn_entry *entry, double *unit)
{
    double metres = json_number_value(json_object_get(entry->json, "unit"));
    const char *name = NULL;
    if (metres <= 0)
        VN_TRY(vn_entry_text(entry, "unit", &name));
    if (*unit > 0)
        return VN_OK;
    if (!name) {
        *unit = metres;
        return VN_OK;
    }
    vn_error cause;
    vn_status refusal = vn_unit_parse(name, unit, &cause);
    return refusal ? vn_entry_fail(entry, "unit", cause.message) : VN_OK;
}

static vn_status read_unless_given(const vn_entry *entry, const char *key, const char **option)
{
    const char *text = NULL;
    VN_TRY(vn_entry_text(entry, key, &text));
    if (!*option)
        *option = text;
    return VN_OK;
}

vn_status vn_read_model_options(const vn_entry *entry, vn_load_options *options)
{
    VN_TRY(read_unit(entry, &options->unit));
    VN_TRY(read_unless_given(entry, "columns", &options->columns));
    VN_TRY(read_unless_given(entry, "crs", &options->crs));
    VN_TRY(read_unless_given(entry, "encoding", &options->encoding));
    for (size_t i = 0; i < VN_COUNT(vn_load_flag_keys); i++) {
        bool is_set = false;
        VN_TRY(vn_entry_flag(entry, vn_load_flag_keys[i].key, &is_set));
        if (is_set)
            options->flags |= vn_load_flag_keys[i].flag | vn_load_flag_keys[i].implied;
    }
    if (vn_entry_has(entry, "site") || vn_entry_has(entry, "objects")) /* those need every point */
        options->flags &= ~(uint64_t)VN_LOAD_GRADUALLY;
    vn_pos translate = {0};
    VN_TRY(vn_entry_position(entry, "translate", &translate));
    return vn_pos_add(&options->translate, &translate, &options->translate, entry->err);
}

static vn_status read_named_file(const vn_scene_reading *r, const vn_entry *entry,
                                 vn_model_data **out)
{
    const char *relative = "";
    vn_load_options options = *r->options;
    VN_TRY(vn_entry_require(entry, "path"));
    VN_TRY(vn_entry_text(entry, "path", &relative));
    VN_TRY(vn_read_model_options(entry, &options));
    size_t sharers = json_array_size(json_object_get(r->root.json, "models"));
    if (options.memory) /* a budget of 0 would mean no limit */
        options.memory = options.memory / sharers + 1;

    vn_input *input;
    VN_TRY(vn_open_named_reference(r->input, relative, &input, entry->err));
    vn_status status = r->read_model(&r->scene->host, input, &options, NULL, out, entry->err);
    vn_input_release(input);
    return status;
}

static vn_status read_data_model(const vn_scene_reading *r, size_t index, vn_model_data **out)
{
    vn_entry entry;
    VN_TRY(vn_entry_child(&r->root, "models", index, VN_MODEL_KEYS, &entry));
    const char *name = NULL;
    bool visible = true;
    vn_mat3 rotation = vn_identity();
    VN_TRY(vn_entry_text(&entry, "name", &name));
    VN_TRY(vn_entry_flag(&entry, "visible", &visible));
    VN_TRY(vn_entry_rotation(&entry, "rotate", &rotation));
    VN_TRY(read_named_file(r, &entry, out));

    vn_model_data *model = *out;
    (model->source ? model->source : model)->rotation = rotation; /* a packed one may have both */
    model->hidden = !visible;
    if (name) {
        vn_free(&model->host.mem, model->name);
        model->name = vn_copy_text(&model->host.mem, name);
        if (!model->name)
            return vn_fail_memory(entry.err);
    }
    VN_TRY(vn_read_mount(r, &entry, model));
    VN_TRY(vn_settle_kernels(r->scene, r->models.items, r->models.count, entry.err));
    return vn_read_objects(&entry, model);
}

static vn_status read_overlay(const vn_scene_reading *r, size_t index, vn_model_data **out)
{
    vn_entry entry;
    VN_TRY(vn_entry_child(&r->root, "overlays", index, VN_OVERLAY_KEYS, &entry));
    *out = vn_model_new(&r->scene->host);
    if (!*out)
        return vn_fail_memory(entry.err);
    return vn_read_overlay(&entry, &r->options->translate, *out);
}

static vn_status read_measured_points(const vn_scene_reading *r, const json_t *list, vn_pos *points)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        VN_TRY(vn_entry_position_in(&r->root, "measurements", json_array_get(list, i), &points[i]));
        VN_TRY(vn_pos_add(&points[i], &r->options->translate, &points[i], r->root.err));
    }
    return VN_OK;
}

static vn_status read_measurement(const vn_scene_reading *r, size_t index, vn_model_data **out)
{
    const vn_host *host = &r->scene->host;
    const json_t *list = json_array_get(json_object_get(r->root.json, "measurements"), index);
    size_t count = json_array_size(list);
    vn_pos *points;
    if (!vn_new(&host->mem, points, count))
        return vn_fail_memory(r->root.err);
    vn_status status = read_measured_points(r, list, points);
    if (!status)
        status = vn_measurement_model(host, points, count, out, r->root.err);
    vn_free(&host->mem, points);
    return status;
}

/* Each model gets its place in the list first, so that one that fails half-made is freed too. */
static vn_status read_each(vn_scene_reading *r, const char *key,
                           vn_status (*read)(const vn_scene_reading *r, size_t index,
                                             vn_model_data **out))
{
    size_t count;
    VN_TRY(vn_entry_count(&r->root, key, &count));
    for (size_t i = 0; i < count; i++) {
        if (!vn_push(&r->scene->host.mem, &r->models, NULL))
            return vn_fail_memory(r->root.err);
        VN_TRY(read(r, i, &r->models.items[r->models.count - 1]));
    }
    return VN_OK;
}

static vn_status move_to_list(vn_scene_reading *r, vn_model_data **model)
{
    if (*model && !vn_push(&r->scene->host.mem, &r->models, *model))
        return vn_fail_memory(r->root.err);
    *model = NULL;
    return VN_OK;
}

static vn_status list_shapes_of_kernels(vn_scene_reading *r)
{
    for (size_t i = 0; i < r->models.count; i++) {
        for (vn_model_data *shape; (shape = vn_take_listed_shape(r->models.items[i]));) {
            vn_status status = move_to_list(r, &shape);
            vn_model_free(shape);
            VN_TRY(status);
        }
    }
    return VN_OK;
}

vn_status vn_read_models(vn_scene_reading *r)
{
    VN_TRY(read_each(r, "models", read_data_model));
    VN_TRY(read_each(r, "overlays", read_overlay));
    VN_TRY(read_each(r, "measurements", read_measurement));
    VN_TRY(list_shapes_of_kernels(r));
    VN_TRY(move_to_list(r, &r->bodies));
    VN_TRY(vn_check_mounts(r));
    return move_to_list(r, &r->stars);
}
