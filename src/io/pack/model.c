/* A packed model (.vnm): a model as it is in memory once it is read, scaled and reprojected, with
   its textures and without its path. Reading one gives the same doubles, names and elements again.

   What a scene file can say is left to one: the placement, and which objects are hidden, coloured
   or moved. A model that is drawn in another system, or on a body, has both of its geometries. */
#include "io/formats.h"
#include "io/pack/pack.h"
#include "io/readers.h"
#include "query/legend.h"

/* Names and values in turn, each with its NUL, up to an empty name. */
static size_t properties_size(const char *properties)
{
    const char *at = properties;
    for (bool is_name = true; *at || !is_name; is_name = !is_name)
        at += strlen(at) + 1;
    return (size_t)(at - properties);
}

static void pass_properties(vn_pack_channel *c, vn_object_data *object)
{
    enum { ENDING = 3 }; /* zeros that end a name, its value and the list, whatever came before */
    size_t size = vn_pass_count(c, object->properties ? properties_size(object->properties) : 0);
    if (c->input && size)
        object->properties = vn_channel_room(c, size + ENDING, 1);
    if (object->properties)
        vn_pass_bytes(c, object->properties, size);
}

static void pass_object(vn_pack_channel *c, vn_object_data *object)
{
    object->name = vn_pass_text(c, object->name);
    vn_channel_expect(c, object->name != NULL, "an object lacks its name");
    vn_pass(c, object->element_count);
    vn_pass(c, object->parent);
    object->no_volume = vn_pass_flag(c, object->no_volume);
    object->starts_hidden = vn_pass_flag(c, object->starts_hidden);
    if (c->input)
        object->hidden = object->starts_hidden;
    pass_properties(c, object);
}

/* Each walk to the root marks its way, and must not meet its own mark. */
static void check_parents(vn_pack_channel *c, const vn_model_data *model)
{
    uint32_t *marks = vn_channel_room(c, model->objects.count, sizeof *marks);
    for (uint32_t walk = 1; walk <= model->objects.count && !c->status; walk++) {
        uint32_t at = walk;
        while (at && at <= model->objects.count && !marks[at - 1]) {
            marks[at - 1] = walk;
            at = model->objects.items[at - 1].parent;
        }
        vn_channel_expect(c, !at || (at <= model->objects.count && marks[at - 1] != walk),
                          "its objects form no tree");
    }
    vn_free(c->mem, marks);
}

static void pass_objects(vn_pack_channel *c, vn_model_data *model)
{
    size_t count = vn_pass_count(c, model->objects.count);
    for (size_t i = 0; i < count && !c->status; i++) {
        if (c->input && !vn_push(c->mem, &model->objects, (vn_object_data){0}))
            vn_channel_fail(c, VN_OUT_OF_MEMORY);
        else
            pass_object(c, &model->objects.items[i]);
    }
    if (c->input)
        check_parents(c, model);
}

/* Passes a literal. One that `known` does not list is read as its first. */
static const char *pass_literal(vn_pack_channel *c, const char *literal, const char *const *known,
                                size_t count)
{
    char *text = vn_pass_text(c, c->input ? NULL : (char *)literal);
    if (!c->input)
        return literal;
    size_t found = 0;
    for (size_t i = 0; text && i < count; i++)
        found = strcmp(text, known[i]) == 0 ? i : found;
    vn_free(c->mem, text);
    return known[found];
}

static void pass_provenance(vn_pack_channel *c, vn_provenance *p)
{
    const char *formats[64] = {"packed", "laz", "glb", "arrays"}; /* and then the table's */
    size_t count = 4;
    vn_format_info format = {.struct_size = sizeof format};
    for (size_t i = 0; count < VN_COUNT(formats) && !vn_format_get_info(i, &format, NULL); i++)
        formats[count++] = format.name;
    p->format = pass_literal(c, p->format, formats, count);
    p->crs = vn_pass_text(c, p->crs);
    p->system.definition = vn_pass_text(c, p->system.definition);
    p->system.vertical = vn_pass_text(c, p->system.vertical);
    p->system.vertical_name = vn_pass_text(c, p->system.vertical_name);
    p->system.geocentric = vn_pass_flag(c, p->system.geocentric);
    p->system.is_stated = vn_pass_flag(c, p->system.is_stated);
    vn_pass(c, p->unit);
    vn_pass(c, p->vertical_unit);
    vn_pass(c, p->withheld_points);
    vn_pass(c, p->to_map);
    if (strcmp(p->format ? p->format : "", "dsk") == 0) {
        vn_pass(c, p->shape.frame);
        p->shape.is_on_body = vn_pass_flag(c, p->shape.is_on_body);
        p->shape.is_whole = vn_pass_flag(c, p->shape.is_whole);
    }
    vn_channel_expect(c, isfinite(p->unit) && isfinite(p->vertical_unit), "a unit is not finite");
}

static void pass_legend(vn_pack_channel *c, vn_model_data *model)
{
    static const char *const titles[] = {"Deviation", "Cut (−) and fill (+)"};
    const vn_legend *attached = vn_legend_of(model);
    if (!vn_pass_flag(c, attached != NULL))
        return;
    vn_legend legend = attached ? *attached : (vn_legend){0};
    legend.title = pass_literal(c, legend.title, titles, VN_COUNT(titles));
    legend.has_unmatched = vn_pass_flag(c, legend.has_unmatched);
    vn_pass(c, legend.range);
    bool has_range = legend.range > 0 && isfinite(legend.range);
    if (vn_channel_expect(c, has_range, "its legend has no range") && c->input)
        c->status = vn_attach_legend(model, legend, &c->failure);
}

/* ---- Models with two geometries ---- */

static void pass_pose(vn_pack_channel *c, vn_pos *position, void *rotation)
{
    vn_pass(c, *position);
    vn_pass_bytes(c, rotation, sizeof(vn_mat3));
    bool in_range = vn_within(vn_pos_metres(position), VN_PLACEMENT_LIMIT);
    vn_channel_expect(c, in_range && vn_is_rotation(vn_load_matrix(rotation)),
                      "a placement is out of range");
}

static void pass_mount(vn_pack_channel *c, vn_mount *mount)
{
    mount->frame = vn_pass_text(c, mount->frame);
    if (!mount->frame)
        return;
    pass_pose(c, &mount->pose.position, mount->pose.rotation);
    pass_pose(c, &mount->placement.position, mount->placement.rotation);
    vn_pass(c, mount->pad);
    bool is_finite =
        vn_finite(mount->pad.normal) && isfinite(mount->pad.radius + mount->pad.height);
    vn_channel_expect(c, is_finite, "its ground is not finite");
    mount->revision += c->input != NULL;
}

/* A hit in the one is looked up at the same part and primitive of the other. */
static bool has_matching_source(const vn_model_data *model)
{
    const vn_model_data *source = model->source;
    bool matches = source->parts.count == model->parts.count;
    for (size_t i = 0; matches && i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i], *own = &source->parts.items[i];
        const vn_shape *shape = vn_part_shape(model, part), *other = vn_part_shape(source, own);
        matches = part->object == own->object && shape->primitive == other->primitive &&
                  shape->count == other->count;
    }
    return matches;
}

/* The `translate` that it is read with belongs to its source, and the drawn geometry follows. */
static void pass_source(vn_pack_channel *c, vn_model_data *model)
{
    vn_pos translate = model->position, shift;
    if (c->input)
        model->source = vn_model_new(&model->host);
    vn_model_data *source = model->source;
    if (!source) {
        vn_channel_fail(c, VN_OUT_OF_MEMORY);
        return;
    }
    pass_pose(c, &model->position, &model->rotation);
    pass_pose(c, &source->position, &source->rotation);
    pass_mount(c, &model->mount);
    vn_pass_geometry(c, model, source);
    if (!c->input || c->status)
        return;
    vn_channel_expect(c, has_matching_source(model), "its two geometries differ");
    vn_pos_subtract(&translate, &source->position, &shift, NULL); /* both are within the limit */
    vn_pos_add(&model->position, &shift, &model->position, NULL);
    source->position = translate;
}

static vn_status pass_model(vn_pack_channel *c, vn_model_data *model, vn_error *err)
{
    /* A scene file stands a model at a latitude and longitude by itself. */
    bool stands_again = model->source && model->mount.by_latitude;
    vn_channel_open(c);
    pass_provenance(c, model->provenance);
    if (c->input && vn_is_kernel(model)) {
        vn_pass_kernel(c, model, NULL, false);
        return vn_channel_close(c, err);
    }
    model->overlay = vn_pass_flag(c, model->overlay);
    pass_legend(c, model);
    pass_objects(c, model);
    vn_pass_images(c, model);
    vn_pass_geometry(c, model, stands_again ? model->source : model);
    if (vn_pass_flag(c, model->source && !stands_again))
        pass_source(c, model);
    return vn_channel_close(c, err);
}

vn_status vn_write_packed(vn_model_data *model, const vn_output *output, vn_error *err)
{
    VN_TRY(vn_require_whole(model, err));
    return pass_model(&(vn_pack_channel){&model->host.mem, .output = output->stream}, model, err);
}

vn_status vn_write_packed_kernel(vn_model_data *model, const vn_tracks *tracks, bool holds_tracks,
                                 const vn_output *output, vn_error *err)
{
    vn_pack_channel c = {&model->host.mem, .output = output->stream};
    vn_channel_open(&c);
    pass_provenance(&c, model->provenance);
    vn_pass_kernel(&c, model, tracks, holds_tracks);
    return vn_channel_close(&c, err);
}

vn_status vn_read_packed(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    vn_model_data *model = builder->model;
    model->provenance->is_scaled = true;
    model->provenance->recipe.flags |= VN_WAS_PACKED;
    VN_TRY(pass_model(&(vn_pack_channel){&model->host.mem, builder->input}, model, err));
    if (options->unit > 0 || options->crs)
        return vn_builder_warn(builder, err, "option_has_no_effect",
                               "`unit` and `crs` were settled when it was packed");
    return VN_OK;
}
