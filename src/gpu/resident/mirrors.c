/* Following the scene: what changed is rebuilt, and what left is released. */
#include "gpu/resident/mirrors.h"

#include "gpu/features.h"
#include "gpu/resident/images.h"
#include "scene/provenance.h"
#include "scene/section.h"

void vn_mirrors_init(vn_device *device, vn_scene *scene, vn_mirrors *out)
{
    *out = (vn_mirrors){.device = device, .scene = scene};
    vn_shared_store_init(device, &out->store);
}

static void release_caps(vn_mirror *mirror)
{
    vn_resident_release(&mirror->caps);
    vn_model_free(mirror->caps_model);
    mirror->caps_model = NULL;
}

static void release_mirror(vn_mirrors *mirrors, vn_mirror *mirror)
{
    vn_objects_release(mirrors->device, &mirrors->store.objects, &mirror->objects);
    vn_resident_release(&mirror->body);
    release_caps(mirror);
}

static void release_gizmos(vn_mirrors *mirrors)
{
    vn_objects_release(mirrors->device, &mirrors->store.objects, &mirrors->gizmo_objects);
    vn_resident_release(&mirrors->gizmos);
    vn_model_free(mirrors->gizmo_model);
    mirrors->gizmo_model = NULL;
}

void vn_mirrors_release(vn_mirrors *mirrors)
{
    for (size_t i = 0; i < mirrors->models.count; i++)
        release_mirror(mirrors, &mirrors->models.items[i]);
    release_gizmos(mirrors);
    vn_shared_store_release(mirrors->device, &mirrors->store);
    vn_free(&mirrors->device->mem, mirrors->models.items);
    vn_free(&mirrors->device->mem, mirrors->drawables.items);
    vn_free(&mirrors->device->mem, mirrors->drawn_models.items);
}

/* Gives each model of the scene a mirror, and releases the others. Models only ever leave, or join
   at the end. False without memory. */
static bool match_models(vn_mirrors *mirrors)
{
    const vn_scene *scene = mirrors->scene;
    size_t count = scene->models.count;
    if (count && count == mirrors->models.count &&
        scene->models.items[count - 1]->id == mirrors->models.items[count - 1].id)
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < mirrors->models.count; i++) {
        vn_mirror *mirror = &mirrors->models.items[i];
        if (kept == scene->models.count || scene->models.items[kept]->id != mirror->id) {
            release_mirror(mirrors, mirror);
            continue;
        }
        if (kept < i)
            mirrors->models.items[kept] = *mirror;
        kept++;
    }
    mirrors->models.count = kept;
    for (size_t i = kept; i < scene->models.count; i++)
        if (!vn_push(&mirrors->device->mem, &mirrors->models,
                     (vn_mirror){.id = scene->models.items[i]->id}))
            return false;
    return true;
}

static vn_status build_body(vn_mirrors *mirrors, const vn_draw_options *options, vn_mirror *mirror,
                            const vn_model_data *model, vn_error *err)
{
    static const char *const attributes[] = {[VN_COLOR_RGB] = "colours",
                                             [VN_COLOR_CLASS] = "classes",
                                             [VN_COLOR_INTENSITY] = "intensities"};
    release_mirror(mirrors, mirror);
    mirrors->builds++;
    mirror->geometry_revision = model->geometry_revision;
    mirror->point_colors = options->point_colors;
    mirror->selection = model->bounds;
    VN_TRY(
        vn_objects_build(mirrors->device, &mirrors->store.objects, model, &mirror->objects, err));
    VN_TRY(vn_resident_build(mirrors->device, &mirrors->store, model, options, &mirror->body, err));
    for (size_t i = 0; i < model->images.count; i++)
        VN_TRY(vn_warn_if_shrunk(mirrors->device, mirrors->scene, model->images.items[i],
                                 vn_path_or_name(model), err));
    if (mirror->body.colors_missing)
        return vn_scene_warn(mirrors->scene, err, "attribute_missing",
                             "%s: its points have no %s, so they keep their usual colours",
                             vn_path_or_name(model), attributes[mirror->point_colors]);
    return VN_OK;
}

/* For caps and gizmos, which have no points. On failure the model is freed too. */
static vn_status build_derived(vn_mirrors *mirrors, vn_model_data **model, vn_resident *resident,
                               vn_error *err)
{
    if (!(*model)->parts.count)
        return VN_OK;
    mirrors->builds++;
    vn_status status = vn_resident_build(mirrors->device, &mirrors->store, *model,
                                         &(vn_draw_options){0}, resident, err);
    if (status) {
        vn_model_free(*model);
        *model = NULL;
    }
    return status;
}

static bool is_xrayed(const vn_mirrors *mirrors, const vn_model_data *model)
{
    return mirrors->xray && !model->overlay;
}

/* Where that cannot be done, the mirror is released, to be built again. */
static vn_status follow_objects(vn_mirrors *mirrors, vn_mirror *mirror, vn_model_data *model,
                                vn_error *err)
{
    vn_object_news news = {0};
    uint32_t selected_before = mirror->objects.highlighted;
    vn_status status = vn_objects_follow(mirrors->device, &mirrors->store.objects, model,
                                         is_xrayed(mirrors, model), &mirror->objects, &news, err);
    if (!status && news.moved.count)
        status = vn_resident_move(&mirror->body, &news.moved, err);
    bool keeps_caps = true;
    if (!status && news.moved.count && mirror->caps_model)
        status = vn_caps_outlast(mirrors->scene, model, mirror->caps_model, &news.moved,
                                 &keeps_caps, err);
    if (!keeps_caps)
        release_caps(mirror);
    if (news.deselected == selected_before) /* until then the box only grows */
        mirror->selection = vn_empty_box();
    if (!status && news.selected.count)
        status = vn_resident_bound(&mirror->body, &news.selected, &mirror->selection, err);
    vn_free(&mirrors->device->mem, news.moved.items);
    vn_free(&mirrors->device->mem, news.selected.items);
    if (status)
        release_mirror(mirrors, mirror);
    return status;
}

static vn_status update_caps(vn_mirrors *mirrors, vn_mirror *mirror, const vn_model_data *model,
                             bool clipped, vn_error *err)
{
    const vn_scene *scene = mirrors->scene;
    bool outdated = mirror->clip_revision != scene->clip_revision ||
                    mirror->placement_revision != model->placement_revision;
    if (outdated && mirror->caps_model)
        release_caps(mirror);
    mirror->clip_revision = scene->clip_revision;
    mirror->placement_revision = model->placement_revision;
    if (!clipped || mirror->caps_model)
        return VN_OK;
    VN_TRY(vn_model_caps(scene, model, &mirror->caps_model, err));
    return build_derived(mirrors, &mirror->caps_model, &mirror->caps, err);
}

static vn_status update_mirror(vn_mirrors *mirrors, const vn_draw_options *options,
                               vn_mirror *mirror, vn_model_data *model, bool clipped, vn_error *err)
{
    bool recolored = mirror->body.point_count && mirror->point_colors != options->point_colors;
    bool needs_levels = mirror->body.lacks_levels && !(options->flags & VN_DRAW_FULL_DETAIL);
    if (mirror->geometry_revision != model->geometry_revision || recolored || needs_levels)
        release_mirror(mirrors, mirror);
    if (mirror->body.model && mirror->objects.revision != model->object_revision)
        VN_TRY(follow_objects(mirrors, mirror, model, err));
    if (!mirror->body.model)
        VN_TRY(build_body(mirrors, options, mirror, model, err));
    if (mirror->objects.xray != is_xrayed(mirrors, model))
        VN_TRY(follow_objects(mirrors, mirror, model, err));
    return update_caps(mirrors, mirror, model, clipped, err);
}

static vn_status update_gizmos(vn_mirrors *mirrors, vn_error *err)
{
    const vn_scene *scene = mirrors->scene;
    struct {
        uint64_t clip_revision;
        vn_pos anchor;
        vn_box bounds;
    } inputs = {.clip_revision = scene->clip_revision, .anchor = vn_scene_anchor(scene)};
    inputs.bounds = vn_scene_bounds(scene, &inputs.anchor);
    uint64_t key = vn_hash_bytes(&inputs, sizeof inputs);
    if (mirrors->gizmo_model && key == mirrors->gizmo_key)
        return VN_OK;
    release_gizmos(mirrors);
    mirrors->gizmo_key = key;
    VN_TRY(vn_scene_gizmos(scene, &mirrors->gizmo_model, err));
    vn_status status = vn_objects_build(mirrors->device, &mirrors->store.objects,
                                        mirrors->gizmo_model, &mirrors->gizmo_objects, err);
    if (!status)
        status = build_derived(mirrors, &mirrors->gizmo_model, &mirrors->gizmos, err);
    if (status)
        release_gizmos(mirrors);
    return status;
}

static vn_status list(vn_mirrors *mirrors, const vn_resident *resident,
                      const vn_object_rows *objects, const vn_model_data *source, bool clipped,
                      vn_error *err)
{
    if (!resident->model)
        return VN_OK;
    VN_TRY(vn_check_point_count(mirrors->point_count, resident->point_count, err));
    vn_drawable drawable = {.resident = resident,
                            .source = source,
                            .clipped = clipped,
                            .edited = objects->edited,
                            .faded = objects->faded > 0,
                            .first_object = objects->rows.first,
                            .has_pages = resident->mesh_pages.count || resident->cloud_pages.count,
                            .paged_before = mirrors->paged_count,
                            .first_point = mirrors->point_count,
                            .first_ramp = mirrors->ramp_count,
                            .first_triangle = mirrors->triangle_serials};
    if (!vn_push(&mirrors->device->mem, &mirrors->drawables, drawable) ||
        !vn_push(&mirrors->device->mem, &mirrors->drawn_models, resident->model))
        return vn_fail_memory(err);
    mirrors->point_count += resident->point_count;
    mirrors->ramp_count += resident->ramp_count;
    mirrors->triangle_serials += resident->triangle_serials;
    mirrors->paged_count += drawable.has_pages;
    if (resident->members.rows.count)
        mirrors->member_features |= resident->members.features | (clipped ? VN_CLIPPED : 0U) |
                                    (objects->edited ? VN_EDITED : 0U);
    mirrors->has_highlight |= objects->highlighted > 0;
    mirrors->has_faded |= drawable.faded;
    if (source->attached[VN_ATTACHED_LEGEND])
        mirrors->last_with_legend = source;
    mirrors->list_key = vn_key_with(mirrors->list_key, (uintptr_t)resident->model);
    mirrors->shape_key = vn_key_with(mirrors->shape_key, objects->shape_changes);
    return VN_OK;
}

static bool has_planes(const vn_scene *scene)
{
    return scene->clipping.section_count || scene->clipping.crop_face_count;
}

static vn_status list_scene(vn_mirrors *mirrors, const vn_draw_options *options, vn_error *err)
{
    const vn_scene *scene = mirrors->scene;
    mirrors->drawables.count = mirrors->drawn_models.count = 0;
    mirrors->point_count = mirrors->ramp_count = 0;
    mirrors->triangle_serials = 0;
    mirrors->paged_count = mirrors->member_features = 0;
    mirrors->has_highlight = mirrors->has_faded = false;
    mirrors->last_with_legend = NULL;
    mirrors->list_key = mirrors->shape_key = 0;
    if (!match_models(mirrors))
        return vn_fail_memory(err);
    for (size_t i = 0; i < scene->models.count; i++) {
        vn_model_data *model = scene->models.items[i];
        vn_mirror *mirror = &mirrors->models.items[i];
        if (!model->parts.count)
            release_mirror(mirrors, mirror);
        if (model->hidden || !model->parts.count)
            continue;
        bool clipped = has_planes(scene) && !model->overlay;
        VN_TRY(update_mirror(mirrors, options, mirror, model, clipped, err));
        VN_TRY(list(mirrors, &mirror->body, &mirror->objects, model, clipped, err));
        if (mirror->objects.highlighted && !vn_box_is_empty(mirror->selection))
            mirrors->drawables.items[mirrors->drawables.count - 1].selection = &mirror->selection;
        VN_TRY(list(mirrors, &mirror->caps, &mirror->objects, model, false, err));
    }
    if (!scene->clipping.section_count)
        return VN_OK;
    VN_TRY(update_gizmos(mirrors, err));
    if (options->flags & (VN_DRAW_UNLIT | VN_DRAW_NO_GIZMOS))
        return VN_OK;
    return list(mirrors, &mirrors->gizmos, &mirrors->gizmo_objects, mirrors->gizmo_model, false,
                err);
}

/* Of all that the list depends on, in a scene without planes. Where models stand is no part of it.
 */
static uint64_t hash_inputs(const vn_mirrors *mirrors, const vn_draw_options *options)
{
    const vn_scene *scene = mirrors->scene;
    const uint64_t settings[] = {options->flags, options->point_colors, mirrors->xray,
                                 scene->clip_revision};
    uint64_t key = vn_hash_bytes(settings, sizeof settings);
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        VN_PREFETCH_MODEL(scene->models.items, scene->models.count, i, id, bounds);
        uint64_t has_legend = model->attached[VN_ATTACHED_LEGEND] != NULL;
        uint64_t own = (uint64_t)model->id << 3 | has_legend << 2 | (uint64_t)model->overlay << 1 |
                       model->hidden;
        own = vn_key_with(vn_key_with(own, model->geometry_revision), model->object_revision);
        key = vn_key_with(key, vn_key_with(own, 0));
    }
    return key;
}

/* If that fails, the next frame builds everything again, which leaves no gaps either. */
static vn_status compact(vn_mirrors *mirrors, vn_error *err)
{
    mirrors->compactions++;
    vn_status status = vn_compact(mirrors, err);
    if (status) /* a later failure would only follow from this one */
        vn_device_status(mirrors->device, NULL);
    for (size_t i = 0; status && i < mirrors->models.count; i++)
        release_mirror(mirrors, &mirrors->models.items[i]);
    return status;
}

vn_status vn_mirrors_update(vn_mirrors *mirrors, const vn_draw_options *options, vn_error *err)
{
    uint64_t inputs = has_planes(mirrors->scene) ? 0 : hash_inputs(mirrors, options);
    bool is_listed = inputs && inputs == mirrors->listed_for;
    if (is_listed && !vn_wants_compaction(&mirrors->store))
        return VN_OK;
    mirrors->listed_for = 0;
    if (!is_listed)
        VN_TRY(list_scene(mirrors, options, err));
    if (vn_wants_compaction(&mirrors->store)) {
        VN_TRY(compact(mirrors, err));
        VN_TRY(list_scene(mirrors, options, err));
    }
    mirrors->listed_for = inputs;
    mirrors->list_key = vn_key_with(mirrors->list_key, mirrors->builds);
    mirrors->shape_key = vn_key_with(mirrors->shape_key, mirrors->list_key);
    /* Compaction numbers things anew, but changes no shadow. */
    mirrors->list_key = vn_key_with(mirrors->list_key, mirrors->compactions);
    return VN_OK;
}
