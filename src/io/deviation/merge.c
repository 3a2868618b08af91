/* Merging partial results. The first becomes the job, and each later one is joined to it if it was
   measured in the same way. */
#include "io/deviation/partial.h"
#include "scene/provenance.h"

#include <vernier/io.h>

static const char *const condition_names[VN_CONDITION_COUNT] = {
    [VN_CONDITION_CLASSES] = "class filter",
    [VN_CONDITION_SYSTEM] = "coordinate system",
    [VN_CONDITION_REPROJECTION] = "reprojection",
};

static vn_status check_alike(vn_deviation *into, const vn_deviation *part, vn_error *err)
{
    bool same_reference = vn_reference_key(into) == part->reference_key &&
                          into->tally.object_count == part->tally.object_count;
    if (!same_reference)
        return vn_fail_as(err, VN_BAD_FILE, "partial_mismatch",
                          "it was measured against another reference, or by a release that gave "
                          "some faces of it other sides");
    if (into->options.mode != part->options.mode ||
        into->options.tolerance != part->options.tolerance ||
        into->options.max_distance != part->options.max_distance)
        return vn_fail_as(err, VN_BAD_FILE, "partial_mismatch",
                          "its mode, tolerance or greatest distance is another");
    for (size_t i = 0; i < VN_CONDITION_COUNT; i++) {
        const char *ours = into->conditions[i], *theirs = part->conditions[i];
        if (ours && theirs && strcmp(ours, theirs) != 0)
            return vn_fail_as(err, VN_BAD_FILE, "partial_mismatch",
                              "its %s is '%.100s', and that of the parts before it is '%.100s'",
                              condition_names[i], theirs, ours);
    }
    for (size_t i = 0; i < part->scans.count; i++)
        if (vn_has_scan(into, part->scans.items[i]))
            return vn_fail(err, VN_BAD_FILE, "one of its scans is counted already");
    if (!vn_coverage_matches(&into->coverage, &part->coverage))
        return vn_fail_partial("coverage", err);
    uint64_t seen = into->seen + part->seen;
    return vn_is_partial_count((json_int_t)seen) ? VN_OK : vn_fail_partial("bins", err);
}

static vn_status join(vn_deviation *into, vn_deviation *part, vn_error *err)
{
    const vn_allocator *mem = &into->scene->host.mem;
    VN_TRY(check_alike(into, part, err));
    for (vn_condition which = 0; which < VN_CONDITION_COUNT; which++)
        if (part->conditions[which])
            VN_TRY(vn_deviation_note(into, which, part->conditions[which], err));
    if (!vn_append(mem, &into->scans, part->scans.items, part->scans.count) ||
        !vn_tally_join(mem, &into->tally, &part->tally))
        return vn_fail_memory(err);
    vn_coverage_join(&into->coverage, &part->coverage);
    into->seen += part->seen;
    into->unmatched += part->unmatched;
    into->left_out += part->left_out;
    return VN_OK;
}

/* The first part brings the objects' names into the scene. */
static vn_status adopt(vn_partial *r, vn_error *err)
{
    vn_deviation *d = r->job;
    vn_scene *scene = d->scene;
    size_t first = scene->models.count, count = r->models.count;
    r->models.count = 0;
    VN_TRY(vn_scene_adopt(scene, r->models.items, count, &r->warnings, err));
    d->first_model = scene->models.items[first]->id;
    vn_surface_object *object = d->surface.objects.items;
    for (size_t i = first; i < scene->models.count; i++)
        for (size_t at = 0; at < scene->models.items[i]->objects.count; at++)
            *object++ = (vn_surface_object){{scene->models.items[i]->objects.items[at].id}};
    return VN_OK;
}

static vn_status merge(vn_scene *scene, const vn_input *input, vn_deviation **deviation,
                       vn_error *err)
{
    VN_REQUIRE(deviation && (!*deviation || (*deviation)->scene == scene), err);
    const vn_allocator *mem = &scene->host.mem;
    vn_partial r = {0};
    json_t *root = NULL;
    if (!vn_new(mem, r.job, 1))
        return vn_fail_memory(err);
    *r.job = (vn_deviation){scene, .surface.host = scene->host};
    vn_status status = vn_read_json(input, NULL, 0, &root, err);
    if (!status)
        status = vn_read_partial(&r, root, err);
    if (!status && !vn_reserve(mem, &scene->warnings, scene->warnings.count + r.warnings.count))
        status = vn_fail_memory(err);
    if (!status)
        status = *deviation ? join(*deviation, r.job, err) : adopt(&r, err);
    if (!status)
        vn_scene_take_warnings(scene, &r.warnings);
    if (status)
        vn_error_prefix(err, "%s", input->name);
    if (status || *deviation)
        vn_deviation_destroy(r.job);
    else
        *deviation = r.job;
    for (size_t i = 0; i < r.models.count; i++)
        vn_model_free(r.models.items[i]);
    vn_free(mem, r.models.items);
    vn_warnings_free(mem, &r.warnings);
    json_decref(root);
    return status;
}

vn_status vn_deviation_merge_from(vn_scene *scene, const vn_source *source,
                                  vn_deviation **deviation, vn_error *err)
{
    vn_input *input;
    VN_TRY(vn_input_open_named(vn_scene_memory(scene), source, &input, err));
    vn_status status = merge(scene, input, deviation, err);
    vn_input_release(input);
    return status;
}
