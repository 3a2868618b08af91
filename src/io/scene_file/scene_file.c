/* Loading a scene file, in two steps. The first reads the whole document and every file that it
   names into a vn_scene_reading, and may fail. The second hands that to the scene, and after making
   room cannot. So a bad file leaves the scene as it was. */
#include "io/crs/notes.h"
#include "io/scene_file/reading.h"
#include "scene/provenance.h"

typedef vn_scene_reading reading;

vn_status vn_check_scene_version(const vn_entry *root)
{
    double version = 0;
    VN_TRY(vn_entry_numbers(root, "vernier", &version, 1));
    if (version == 0)
        return vn_fail(root->err, VN_BAD_FILE, "this is not a scene file: it lacks \"vernier\": %d",
                       VN_SCENE_VERSION);
    if (version != VN_SCENE_VERSION)
        return vn_fail(root->err, VN_UNSUPPORTED, "scene file version %g is not read; %d is",
                       version, VN_SCENE_VERSION);
    return VN_OK;
}

static vn_status read_document(reading *r, vn_load_result *result, vn_error *err)
{
    const char *encoding =
        strcmp(r->input->name, VN_SOLAR_SYSTEM) == 0 ? NULL : r->options->encoding;
    VN_TRY(vn_read_json(r->input, encoding, JSON_DECODE_INT_AS_REAL, &r->root.json, err));
    VN_TRY(vn_check_scene_version(&r->root));
    VN_TRY(vn_entry_check(
        &r->root,
        "vernier models overlays sections crop camera bodies craft labels traces "
        "solar_system stars axes epoch time frame flight origin style measurements legend "));
    VN_TRY(vn_read_style(&r->root, &r->style));
    VN_TRY(vn_read_sky(r));
    result->has_time = r->has_time;
    VN_TRY(vn_read_camera(r, result));
    VN_TRY(vn_read_clipping(r));
    VN_TRY(vn_read_legend(r));
    return vn_read_models(r);
}

static vn_status apply(reading *r, vn_error *err)
{
    vn_scene *scene = r->scene;
    vn_sky *sky;
    VN_TRY(vn_note_other_systems(scene, r->models.items, r->models.count, err));
    VN_TRY(vn_make_room_for_sky(r, &sky, err));
    size_t count = r->models.count;
    r->models.count = 0; /* adopting takes them, on failure too */
    VN_TRY(
        vn_scene_adopt(scene, r->models.items, count, &r->root.notes->provenance->warnings, err));
    vn_apply_view(r);
    vn_apply_sky(r, sky);
    return VN_OK;
}

vn_status vn_load_scene_file(vn_scene *scene, const vn_input *input, const vn_load_options *options,
                             vn_model_reader *read_model, vn_load_result *result, vn_error *err)
{
    const char *path = input->name;
    reading r = {scene,
                 input,
                 read_model,
                 options,
                 .root = {.notes = vn_model_new(&scene->host), .err = err},
                 .clipping = scene->clipping,
                 .style = scene->style,
                 .color_key = scene->color_key};
    if (r.root.notes)
        r.root.notes->provenance->path = vn_copy_text(&scene->host.mem, path);
    vn_status status = r.root.notes && r.root.notes->provenance->path
                           ? read_document(&r, result, err)
                           : vn_fail_memory(err);
    if (!status)
        status = apply(&r, err);
    if (status)
        vn_error_prefix(err, "%s", path);
    for (size_t i = 0; i < r.models.count; i++)
        vn_model_free(r.models.items[i]);
    vn_free(&scene->host.mem, r.models.items);
    vn_free(&scene->host.mem, r.frame);
    vn_free(&scene->host.mem, r.flight.items);
    vn_free(&scene->host.mem, r.craft.items);
    vn_free_texts(&scene->host.mem, r.flight_names.items, r.flight_names.count);
    vn_model_free(r.bodies);
    vn_model_free(r.stars);
    vn_model_free(r.root.notes);
    json_decref(r.root.json);
    return status;
}
