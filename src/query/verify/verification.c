/* Making and destroying a verification: which objects are its elements. */
#include "query/verify/verification.h"

#include "base/text.h"
#include "scene/properties.h"

#define DEFAULT_SEARCH 0.3
#define ROUGHEST_SCAN 0.02 /* metres from a surface that its points may lie, at any tolerance */

typedef VN_ARRAY(vn_object) object_array;

void vn_verification_destroy(vn_verification *verification)
{
    vn_verification *v = verification;
    if (!v)
        return;
    vn_allocator mem = v->surface.host.mem;
    for (size_t i = 0; v->elements && i < vn_element_count(v); i++)
        vn_bvh_free(&mem, &v->elements[i].tree);
    vn_bvh_free(&mem, &v->element_tree);
    vn_coverage_free(&mem, &v->coverage);
    vn_surface_free(&v->surface);
    const void *blocks[] = {v->normals,        v->face_kinds,       v->sample_exposed,
                            v->patch_buried,   v->elements,         v->slots,
                            v->findings.items, v->in_the_way.items, v};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(&mem, blocks[i]);
}

/* Volumes of air, which a viewer may well be showing. */
static bool is_void(const vn_scene *scene, vn_object object)
{
    static const char *const voids[] = {
        "IfcSpace",          "IfcSpatialZone",         "IfcExternalSpatialElement",
        "IfcOpeningElement", "IfcOpeningStandardCase", "IfcVoidingFeature",
        "IfcVirtualElement"};
    const char *class = vn_property_named(scene, object, "class");
    for (size_t i = 0; i < VN_COUNT(voids); i++)
        if (vn_same_word(class, voids[i]))
            return true;
    return false;
}

static bool list_objects(const vn_verification *v, object_array *objects)
{
    const vn_scene *scene = v->scene;
    for (size_t m = 0; m < scene->models.count; m++) {
        const vn_model_data *model = scene->models.items[m];
        for (size_t i = 0; vn_model_is_content(model) && i < model->objects.count; i++) {
            vn_object object = {model->objects.items[i].id};
            if (model->objects.items[i].hidden || is_void(scene, object))
                continue;
            if (!vn_push(&scene->host.mem, objects, object))
                return false;
        }
    }
    for (size_t i = 0; i < v->options.context_count; i++) {
        vn_object object = v->options.context[i];
        if (!is_void(scene, object) && !vn_push(&scene->host.mem, objects, object))
            return false;
    }
    return true;
}

static vn_status copy_surface(vn_verification *v, vn_error *err)
{
    object_array objects = {0};
    vn_status status = list_objects(v, &objects) ? VN_OK : vn_fail_memory(err);
    if (!status && objects.count)
        status =
            vn_surface_build(v->scene, objects.items, objects.count, NULL, true, &v->surface, err);
    vn_free(&v->scene->host.mem, objects.items);
    return status;
}

static vn_status mark_judged(vn_verification *v, vn_error *err)
{
    size_t judged = 0;
    for (size_t i = 0; i < vn_element_count(v); i++) {
        vn_model_data *model;
        uint32_t index;
        VN_TRY(vn_scene_find_object(v->scene, v->surface.objects.items[i].handle, &model, &index,
                                    err));
        v->elements[i].judged = !model->hidden && !model->objects.items[index].hidden;
        judged += v->elements[i].judged;
    }
    return judged ? VN_OK : vn_fail(err, VN_BAD_ARGUMENT, "the reference has no visible triangles");
}

static vn_status prepare(vn_verification *v, vn_error *err)
{
    VN_TRY(copy_surface(v, err));
    if (!vn_new(&v->scene->host.mem, v->elements, vn_element_count(v)))
        return vn_fail_memory(err);
    VN_TRY(mark_judged(v, err));
    VN_TRY(vn_describe_elements(v, err));
    return vn_lay_out_slots(v, err);
}

static bool is_length(double metres)
{
    return metres >= 0 && metres <= VN_WORLD_LIMIT;
}

vn_status vn_verification_create(vn_scene *scene, const vn_verification_options *options,
                                 vn_verification **out, vn_error *err)
{
    VN_REQUIRE(scene && out, err);
    vn_verification_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    VN_REQUIRE(given.context || !given.context_count, err);
    if (!is_length(given.tolerance) || !is_length(given.search) || !(given.min_coverage >= 0))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "a distance or the coverage is negative, past 1e9 m or not a number");
    given.tolerance = given.tolerance > 0 ? given.tolerance : VN_DEFAULT_TOLERANCE;
    given.search = given.search > 0 ? given.search : vn_max(DEFAULT_SEARCH, given.tolerance);
    if (given.search < given.tolerance)
        return vn_fail(err, VN_BAD_ARGUMENT, "`search` must reach as far as `tolerance`");

    vn_verification *v;
    if (!vn_new(&scene->host.mem, v, 1))
        return vn_fail_memory(err);
    *v = (vn_verification){scene, given, .surface.host = scene->host};
    v->widest_band = vn_clamp(given.tolerance, ROUGHEST_SCAN, 2 * ROUGHEST_SCAN);
    v->reach = given.search + v->widest_band;
    vn_status status = prepare(v, err);
    v->options.context = NULL; /* it was the caller's */
    if (status)
        vn_verification_destroy(v);
    else
        *out = v;
    return status;
}
