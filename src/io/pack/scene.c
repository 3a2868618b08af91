/* Packing a scene. It is saved as a scene file like any other, but each model and each file that it
   would name by a path is first written out under a plain name of its own. */
#include "base/color.h"
#include "io/pack/pack.h"
#include "io/source/paths.h"
#include "io/text/json_writer.h"
#include "io/text/scan.h"

enum { LONGEST_STEM = 80, NAME_SIZE = LONGEST_STEM + 48 };

typedef struct {
    vn_carrier carrier;
    vn_scene *scene;
    vn_pack_options options;
    vn_map names;     /* hashes of those that are taken, in lower case */
    vn_status status; /* of copying a file, which cannot return one */
    vn_error *err;
    vn_tracks tracks;                  /* of the scene's kernels */
    const vn_model_data *first_kernel; /* which holds them */
} packing;

typedef struct {
    char text[NAME_SIZE];
} file_name;

static char plain_letter(char letter, bool is_first)
{
    char lower = (char)vn_lower_case(letter);
    bool is_word = (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9');
    bool may_join = !is_first && (letter == '.' || letter == '-'); /* servers hide a first dot */
    return is_word || may_join ? letter : '_';
}

static vn_status claim_name(packing *p, const file_name *name, bool *is_new, vn_error *err)
{
    file_name lower = {0};
    for (size_t i = 0; name->text[i]; i++)
        lower.text[i] = (char)vn_lower_case(name->text[i]);
    size_t before = p->names.count;
    if (!vn_map_slot(&p->scene->host.mem, &p->names, vn_hash_bytes(lower.text, sizeof lower.text)))
        return vn_fail_memory(err);
    *is_new = p->names.count > before;
    return VN_OK;
}

/* Its name is the last one of `path`, with `ending` in place of the extension. */
static vn_status open_file(packing *p, const char *path, const char *ending, file_name *name,
                           vn_output *output, vn_error *err)
{
    const char *slash = strrchr(path, '/'), *last = slash ? slash + 1 : path;
    size_t length = strlen(last), extension = strlen(vn_extension(last));
    length -= extension ? extension + 1 : 0;
    if (length > strlen(".copc") && vn_same_start(last + length - strlen(".copc"), ".copc", 5))
        length -= strlen(".copc");
    char stem[LONGEST_STEM + 1] = "_";
    for (size_t i = 0; i < length && i < LONGEST_STEM; i++)
        stem[i] = plain_letter(last[i], i == 0);
    bool is_new = false;
    for (size_t number = 1; !is_new; number += number == 1 ? p->names.count : 1) {
        if (number == 1)
            snprintf(name->text, NAME_SIZE, "%s.%.12s", stem, ending);
        else
            snprintf(name->text, NAME_SIZE, "%s-%zu.%.12s", stem, number, ending);
        for (char *letter = name->text + 1; *letter; letter++)
            *letter = plain_letter(*letter, false);
        VN_TRY(claim_name(p, name, &is_new, err));
    }
    vn_sink sink = VN_INIT(vn_sink, .name = name->text);
    VN_TRY(p->options.open(p->options.user, name->text, &sink, err));
    return vn_output_open(output, &sink, err);
}

static vn_status copy_input(packing *p, const vn_input *input, file_name *name, vn_error *err)
{
    const char *extension = vn_extension(input->name);
    bool is_plain_data = *extension && !vn_is_one_of(extension, strlen(extension), " json html ");
    vn_output output;
    VN_TRY(open_file(p, input->name, is_plain_data ? extension : "dat", name, &output, err));
    uint8_t buffer[1 << 14];
    vn_status status = VN_OK;
    for (uint64_t at = 0; !status && at < input->size; at += sizeof buffer) {
        size_t size = input->size - at < sizeof buffer ? (size_t)(input->size - at) : sizeof buffer;
        status = vn_input_read(input, at, buffer, size, err);
        fwrite(buffer, 1, status ? 0 : size, output.stream);
    }
    return vn_output_close(&output, status, err);
}

static json_t *carry_file(vn_carrier *carrier, const char *path)
{
    packing *p = (packing *)carrier;
    vn_input *input = NULL;
    file_name name = {0};
    if (!p->status)
        p->status = vn_input_open_named(&p->scene->host.mem, VN_PATH_SOURCE(path), &input, p->err);
    if (!p->status)
        p->status = copy_input(p, input, &name, p->err);
    vn_input_release(input);
    return json_string(name.text);
}

static void put_cloud(vn_writer *w, json_t *entry, const vn_model_data *model,
                      const vn_packed_cloud *cloud)
{
    bool shows = false;
    for (size_t i = 0; i < model->parts.count; i++)
        shows |= vn_part_is_visible(model, &model->parts.items[i]);
    if (cloud->unit > 0)
        vn_put(w, entry, "unit", json_real(cloud->unit));
    vn_put(w, entry, "visible", json_boolean(shows));
    vn_put(w, entry, "translate", vn_json_position(&cloud->position));
    vn_put(w, entry, "rotate", vn_json_numbers((const double *)&cloud->rotation, 9));
    if (model->objects.count > 1)
        return;
    const vn_object_data *object = &model->objects.items[0];
    if (object->highlighted)
        vn_put(w, entry, "highlight", json_pack("[i]", 0));
    json_t *styles = vn_put(w, entry, "objects", json_array());
    json_t *style = vn_put_item(w, styles, json_pack("{sisf}", "object", 0, "fade", object->fade));
    if (object->colored)
        vn_put(w, style, "color", vn_json_color(vn_hex_of(object->color)));
}

static vn_status put_name(vn_writer *w, json_t *entry, const vn_model_data *model, vn_error *err)
{
    char *name = vn_copy_text(&model->host.mem, model->name ? model->name : "");
    if (!name)
        return vn_fail_memory(err);
    vn_utf8_mend(name);
    vn_put(w, entry, "name", json_string(name));
    vn_free(&model->host.mem, name);
    return VN_OK;
}

static vn_status write_model(packing *p, vn_model_data *model, const vn_output *output,
                             vn_error *err)
{
    if (vn_is_kernel(model))
        return vn_write_packed_kernel(model, &p->tracks, model == p->first_kernel, output, err);
    return vn_write_packed(model, output, err);
}

/* Every build reads elements and tables of states, so their files go along as they are. */
static vn_status carry_as_it_is(packing *p, vn_writer *w, json_t *entry, vn_model_data *model,
                                vn_error *err)
{
    const char *encoding = model->provenance->recipe.encoding;
    vn_put(w, entry, "path", carry_file(&p->carrier, model->provenance->path));
    VN_TRY(p->status);
    VN_TRY(put_name(w, entry, model, err));
    if (encoding)
        vn_put(w, entry, "encoding", json_string(encoding));
    vn_put_model_state(w, entry, model);
    return VN_OK;
}

static vn_status carry_model(vn_carrier *carrier, vn_writer *w, json_t *entry, vn_model_data *model,
                             vn_error *err)
{
    packing *p = (packing *)carrier;
    if (model->provenance->is_mission && !vn_is_kernel(model))
        return carry_as_it_is(p, w, entry, model, err);
    const char *path = vn_path_or_name(model);
    bool as_copc = p->options.copc_folder && !vn_is_kernel(model) && vn_suits_copc(model);
    file_name name;
    vn_output output;
    vn_packed_cloud cloud;
    VN_TRY(vn_report(&p->options.progress, 0, err));
    VN_TRY(open_file(p, path ? path : "model", as_copc ? "copc.laz" : "vnm", &name, &output, err));
    vn_status status = as_copc ? vn_write_cloud(p->scene, model, &p->options, &output, &cloud, err)
                               : write_model(p, model, &output, err);
    bool output_failed = status == VN_IO_ERROR && ferror(output.stream); /* closing says why */
    vn_status closing = vn_output_close(&output, output_failed ? VN_OK : status, err);
    VN_TRY(closing ? closing : status);
    vn_put(w, entry, "path", json_string(name.text));
    VN_TRY(put_name(w, entry, model, err));
    vn_put(w, entry, "reprojected", json_true());
    if (as_copc)
        put_cloud(w, entry, model, &cloud);
    else
        vn_put_model_state(w, entry, model);
    return VN_OK;
}

static vn_status put_scene(packing *p, vn_writer *w, json_t *root, vn_error *err)
{
    VN_TRY(claim_name(p, &(file_name){VN_PACKED_SCENE}, &(bool){0}, err));
    for (size_t i = p->scene->models.count; i-- > 0;)
        if (vn_is_kernel(p->scene->models.items[i]))
            p->first_kernel = p->scene->models.items[i];
    if (p->first_kernel)
        VN_TRY(vn_sample_kernels(p->scene, &p->options, &p->tracks, err));
    VN_TRY(vn_put_scene(w, root, p->scene, err));
    VN_TRY(p->status);
    if (!vn_scene_has_bodies(p->scene)) /* it would only ask for the true sun, which needs PROJ */
        json_object_del(root, "time");
    w->sink = VN_INIT(vn_sink, .name = VN_PACKED_SCENE);
    return p->options.open(p->options.user, VN_PACKED_SCENE, &w->sink, err);
}

vn_status vn_scene_pack(vn_scene *scene, const vn_pack_options *options, vn_error *err)
{
    VN_REQUIRE(scene, err);
    packing p = {{carry_file, carry_model}, scene, .err = err};
    VN_TRY(vn_sized_read(&p.options, sizeof p.options, options, err));
    VN_REQUIRE(p.options.open, err);
    vn_writer w = {.sink.name = VN_PACKED_SCENE, .carrier = &p.carrier};
    json_t *root = json_object();
    vn_status status = vn_write_json(&w, root, JSON_INDENT(2), put_scene(&p, &w, root, err), err);
    vn_map_free(&scene->host.mem, &p.names);
    vn_free_tracks(&scene->host.mem, &p.tracks);
    return status;
}
