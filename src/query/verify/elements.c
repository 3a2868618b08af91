/* What is known of each element before any point comes: which faces rays may pass, which parts of
   it other solids bury, and the axes along which to look for it. */
#include "base/text.h"
#include "geometry/box_pairs.h"
#include "query/verify/verification.h"
#include "scene/properties.h"

#define PROBE_DEPTH 0.002 /* metres before a face at which a solid buries it */
#define PANE_WIDTH 0.15   /* metres: a frame's triangles are narrower, and a pane's wider */

enum { AXIS_CANDIDATES = 32 };

/* ---- Faces ---- */

static bool is_transparent(const vn_material *material)
{
    return material->alpha_mode == VN_ALPHA_BLEND && material->color[3] < 0.95F;
}

/* An object's faces are in the order of its parts. `passed` counts those that were, by element. */
static void mark_transparent_parts(vn_verification *v, const vn_model_data *owner,
                                   const vn_map *places, uint32_t *passed)
{
    const vn_model_data *model = vn_source_of(owner);
    for (size_t i = 0; i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i];
        const vn_shape *shape = vn_part_shape(model, part);
        uint32_t element = vn_map_get(places, owner->objects.items[part->object].id);
        if (element == VN_NONE || shape->primitive != VN_TRIANGLES)
            continue;
        const vn_surface_object *object = &v->surface.objects.items[element];
        for (size_t face = 0; is_transparent(&shape->material) && face < shape->count; face++)
            v->face_kinds[vn_object_face(&v->surface, object, passed[element] + face)] =
                VN_FACE_GLASS;
        passed[element] += (uint32_t)shape->count;
    }
}

static bool mark_transparent_faces(vn_verification *v)
{
    const vn_allocator *mem = &v->surface.host.mem;
    vn_map places = {0};
    uint32_t *passed;
    bool ok = vn_new(mem, passed, vn_element_count(v));
    for (uint32_t i = 0; ok && i < vn_element_count(v); i++) {
        uint32_t *place = vn_map_slot(mem, &places, v->surface.objects.items[i].handle.id);
        ok = place != NULL;
        if (ok)
            *place = i;
    }
    for (size_t i = 0; ok && i < v->scene->models.count; i++)
        mark_transparent_parts(v, v->scene->models.items[i], &places, passed);
    vn_map_free(mem, &places);
    vn_free(mem, passed);
    return ok;
}

static bool speaks_of_glass(const char *text)
{
    static const char *const words[] = {"glass", "glaz", "verglas", "vitr", "vidr", "vetr"};
    if (vn_find_word(text, "wool") || vn_find_word(text, "fib"))
        return false;
    for (size_t i = 0; i < VN_COUNT(words); i++)
        if (vn_find_word(text, words[i]))
            return true;
    return vn_same_word(text, "glas");
}

/* What the element's wide faces may be, by what the design calls it. Many exporters give glass no
   transparency. */
static uint8_t kind_of_wide_faces(const vn_verification *v, vn_object object, bool has_glass)
{
    const char *class = vn_property_named(v->scene, object, "class");
    vn_object_info info = {.struct_size = sizeof info};
    vn_object_get_info(v->scene, object, &info, NULL);
    bool is_glazed = vn_find_word(class, "IfcWindow") || vn_find_word(class, "IfcCurtainWall") ||
                     speaks_of_glass(info.name) ||
                     speaks_of_glass(vn_property_named(v->scene, object, "type")) ||
                     speaks_of_glass(vn_property_named(v->scene, object, "material"));
    if (is_glazed && !has_glass)
        return VN_FACE_GLASS;
    return vn_find_word(class, "IfcDoor") ? VN_FACE_LEAF : 0;
}

static void describe_faces(vn_verification *v, size_t number)
{
    const vn_surface *surface = &v->surface;
    const vn_surface_object *object = &surface->objects.items[number];
    vn_element *element = &v->elements[number];
    bool has_glass = false;
    for (size_t i = 0; i < object->face_count; i++)
        has_glass |= v->face_kinds[vn_object_face(surface, object, i)] == VN_FACE_GLASS;
    uint8_t wide_kind = kind_of_wide_faces(v, object->handle, has_glass);

    element->box = vn_empty_box();
    for (size_t i = 0; i < object->face_count; i++) {
        uint32_t face = vn_object_face(surface, object, i), sheet = surface->sides.sheet_of[face];
        vn_vec3 corners[3];
        vn_face_corners(surface, face, vn_splat(0), corners);
        vn_box_join(&element->box, vn_triangle_box(corners));
        vn_vec3 normal = vn_triangle_normal(corners);
        double longest = 0;
        for (int corner = 0; corner < 3; corner++)
            longest = vn_max(longest, vn_distance(corners[corner], corners[(corner + 1) % 3]));
        double twice_area = vn_length(normal);
        if (sheet == VN_NONE || twice_area <= 1e-8 * longest * longest) {
            v->face_kinds[face] = VN_FACE_IDLE;
            continue;
        }
        v->normals[face] = vn_scale(normal, 1 / twice_area);
        element->area += twice_area / 2;
        if (surface->sides.sheets.items[sheet].kind != VN_SHEET_CLOSED)
            v->face_kinds[face] |= VN_FACE_TWO_SIDED;
        if (twice_area > PANE_WIDTH * longest)
            v->face_kinds[face] |= wide_kind;
    }
}

/* ---- What is buried ---- */

static bool has_solid_before(const vn_verification *v, uint32_t face, vn_vec3 point)
{
    const vn_surface *surface = &v->surface;
    uint32_t object = surface->faces.items[face].object;
    uint32_t skipped = surface->objects.items[object].plain ? object : VN_NONE;
    vn_vec3 step = vn_scale(v->normals[face], PROBE_DEPTH);
    if (!vn_any_object_holds(surface, vn_add(point, step), skipped))
        return false;
    return !(v->face_kinds[face] & VN_FACE_TWO_SIDED) ||
           vn_any_object_holds(surface, vn_sub(point, step), skipped);
}

bool vn_is_buried(const vn_verification *v, uint32_t face, vn_vec3 point)
{
    uint32_t object = v->surface.faces.items[face].object;
    uint32_t patch =
        vn_map_get(&v->coverage.patches, vn_patch_key(&v->coverage, object, face, point));
    bool is_all_exposed = patch != VN_NONE && !v->patch_buried[patch];
    return !is_all_exposed && has_solid_before(v, face, point);
}

static void find_exposed_samples(vn_verification *v, size_t number)
{
    const vn_evidence *grid = &v->coverage.objects[number];
    vn_element *element = &v->elements[number];
    for (size_t i = grid->first_sample; i < grid->first_sample + grid->sample_count; i++) {
        const vn_sample *sample = &v->coverage.samples[i];
        /* An object's patches are numbered in a run, as its samples first reach them. */
        if (i == grid->first_sample)
            element->first_patch = sample->patch;
        if (sample->patch - element->first_patch == element->patch_count)
            element->patch_count++;
        vn_vec3 corners[3], at = vn_sample_position(&v->surface, sample, corners);
        v->sample_exposed[i] = !has_solid_before(v, sample->face, at);
        v->patch_buried[sample->patch] |= !v->sample_exposed[i];
        element->exposed_samples += v->sample_exposed[i];
    }
}

/* ---- Axes ---- */

/* The normal that most samples share, of those across `taken`, which may be zero. */
static vn_vec3 commonest_normal(const vn_verification *v, size_t number, vn_vec3 taken)
{
    const vn_evidence *grid = &v->coverage.objects[number];
    const vn_sample *samples = v->coverage.samples + grid->first_sample;
    vn_vec3 best = {0}, last = {0};
    size_t most = 0, next = 0;
    for (size_t i = 0; i < grid->sample_count; i++) {
        vn_vec3 normal = v->normals[samples[i].face];
        bool is_new = fabs(vn_dot(normal, last)) < 0.999 && fabs(vn_dot(normal, taken)) < 0.5;
        if (i < next || !is_new)
            continue;
        next = i + grid->sample_count / AXIS_CANDIDATES;
        last = normal;
        size_t count = 0;
        for (size_t other = 0; other < grid->sample_count; other++)
            count += fabs(vn_dot(v->normals[samples[other].face], normal)) > 0.99;
        if (count > most) {
            most = count;
            best = normal;
        }
    }
    return best;
}

static void find_axes(vn_verification *v, size_t number)
{
    vn_vec3 *axes = v->elements[number].axes;
    vn_vec3 first = commonest_normal(v, number, vn_splat(0));
    axes[0] = vn_largest(first) > 0 ? first : vn_vec(0, 0, 1);
    vn_vec3 second = commonest_normal(v, number, axes[0]);
    if (vn_largest(second) == 0)
        second = fabs(axes[0].z) < 0.9 ? vn_vec(0, 0, 1) : vn_vec(1, 0, 0);
    axes[2] = vn_unit(vn_cross(axes[0], second));
    axes[1] = vn_cross(axes[2], axes[0]);
}

/* ---- Trees ---- */

typedef struct {
    const vn_surface *surface;
    const vn_surface_object *object;
} object_faces;

static vn_box face_box(const void *context, size_t index)
{
    const object_faces *of = context;
    vn_vec3 corners[3];
    vn_face_corners(of->surface, vn_object_face(of->surface, of->object, index), vn_splat(0),
                    corners);
    return vn_triangle_box(corners);
}

static vn_status describe_element(void *context, size_t number, unsigned worker, vn_error *err)
{
    vn_verification *v = context;
    vn_element *element = &v->elements[number];
    describe_faces(v, number);
    find_exposed_samples(v, number);
    find_axes(v, number);

    object_faces faces = {&v->surface, &v->surface.objects.items[number]};
    vn_host alone = {v->surface.host.mem, .workers = 1};
    VN_TRY(vn_bvh_build(&alone, faces.object->face_count, element->box, face_box, &faces, NULL,
                        &element->tree, err));
    for (size_t i = 0; i < element->tree.item_count; i++)
        element->tree.items[i] =
            vn_object_face(faces.surface, faces.object, element->tree.items[i]);
    return VN_OK;
}

static vn_box element_box(const void *context, size_t number)
{
    const vn_verification *v = context;
    return vn_box_grown(v->elements[number].box, v->reach);
}

vn_status vn_describe_elements(vn_verification *v, vn_error *err)
{
    const vn_host *host = &v->surface.host;
    size_t count = vn_element_count(v);
    VN_TRY(vn_coverage_create(&v->surface, false, v->options.tolerance, &v->coverage, err));
    const vn_evidence *last = &v->coverage.objects[count - 1];
    bool ok = vn_new(&host->mem, v->normals, v->surface.faces.count) &&
              vn_new(&host->mem, v->face_kinds, v->surface.faces.count) &&
              vn_new(&host->mem, v->sample_exposed, last->first_sample + last->sample_count) &&
              vn_new(&host->mem, v->patch_buried, v->coverage.patches.count) &&
              mark_transparent_faces(v);
    if (!ok)
        return vn_fail_memory(err);
    VN_TRY(vn_parallel(host, count, describe_element, v, NULL, err));
    return vn_bvh_build(host, count, vn_box_grown(v->surface.bounds, v->reach), element_box, v,
                        NULL, &v->element_tree, err);
}
