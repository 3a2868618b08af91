#include "query/surface.h"

enum { MOST_FACES = 1 << 30 };

typedef struct {
    vn_surface *surface;
    uint32_t *slots; /* open addressing over the vertices, each stored as one more than its place */
    size_t mask;
    vn_u32_array places; /* of a part's vertices */
    vn_map objects;      /* id to place */
} welder;

static uint32_t weld(welder *w, vn_vec3 point)
{
    vn_surface *s = w->surface;
    size_t slot = vn_hash_point(point) & w->mask;
    while (w->slots[slot] && !vn_equal(s->vertices.items[w->slots[slot] - 1], point))
        slot = (slot + 1) & w->mask;
    if (!w->slots[slot]) {
        s->vertices.items[s->vertices.count++] = point;
        w->slots[slot] = (uint32_t)s->vertices.count;
        vn_box_add(&s->bounds, point);
    }
    return w->slots[slot] - 1;
}

static vn_vec3 whole_metres_in(const vn_model_data *model)
{
    vn_vec3 centre = vn_box_centre(model->bounds);
    return vn_vec(round(centre.x), round(centre.y), round(centre.z));
}

static bool add_part(welder *w, const vn_model_data *owner, const vn_part *part)
{
    const vn_model_data *model = vn_source_of(owner);
    vn_surface *s = w->surface;
    const vn_allocator *mem = &s->host.mem;
    const vn_shape *shape = vn_part_shape(model, part);
    vn_object handle = {owner->objects.items[part->object].id};
    uint32_t *object = vn_map_slot(mem, &w->objects, handle.id);
    if (object && *object == VN_NONE &&
        vn_push(mem, &s->objects, (vn_surface_object){handle, true}))
        *object = (uint32_t)s->objects.count - 1;
    if (!object || *object == VN_NONE || !vn_reserve(mem, &w->places, shape->vertex_count))
        return false;
    s->objects.items[*object].terrain &= shape->terrain && model->rotation.row[2].z == 1;

    vn_vec3 about = whole_metres_in(model);
    vn_affine to_origin = vn_model_relative(model, about, &s->origin);
    vn_affine to_about = {part->transform.linear, vn_sub(part->transform.offset, about)};
    for (size_t i = 0; i < shape->vertex_count; i++)
        w->places.items[i] =
            weld(w, vn_transform(&to_origin, vn_transform(&to_about, shape->positions[i])));
    size_t mirrored = vn_determinant(part->transform.linear) < 0;
    for (const uint32_t *corners = shape->indices; corners < shape->indices + 3 * shape->count;
         corners += 3)
        s->faces.items[s->faces.count++] =
            (vn_face){{w->places.items[corners[0]], w->places.items[corners[1 + mirrored]],
                       w->places.items[corners[2 - mirrored]]},
                      *object};
    return true;
}

typedef struct {
    const vn_model_data *model;
    const vn_part *part;
} source;
typedef VN_ARRAY(source) source_array;

static vn_status list_sources(const vn_scene *scene, const vn_object *objects, size_t count,
                              source_array *sources, vn_error *err)
{
    const vn_allocator *mem = &scene->host.mem;
    vn_map wanted = {0};
    vn_status status = VN_OK;
    for (size_t i = 0; !status && i < count; i++) {
        uint32_t *slot = vn_map_slot(mem, &wanted, objects[i].id);
        status = slot ? vn_scene_find_object(scene, objects[i], &(vn_model_data *){0}, slot, err)
                      : vn_fail_memory(err);
    }
    for (size_t i = 0; !status && i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        for (size_t p = 0; !status && !model->overlay && p < model->parts.count; p++) {
            const vn_part *part = &vn_source_of(model)->parts.items[p];
            bool taken = objects
                             ? vn_map_get(&wanted, model->objects.items[part->object].id) != VN_NONE
                             : vn_part_is_visible(model, part);
            if (taken && vn_part_shape(model, part)->primitive == VN_TRIANGLES &&
                !vn_push(mem, sources, (source){model, part}))
                status = vn_fail_memory(err);
        }
    }
    vn_map_free(mem, &wanted);
    return status;
}

static vn_status flatten(welder *w, const source_array *sources, vn_error *err)
{
    vn_surface *s = w->surface;
    const vn_allocator *mem = &s->host.mem;
    size_t vertices = 0, faces = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const vn_shape *shape = vn_part_shape(sources->items[i].model, sources->items[i].part);
        vertices += shape->vertex_count;
        faces += shape->count;
    }
    if (faces > MOST_FACES)
        return vn_fail(err, VN_OUT_OF_RANGE, "%zu triangles are past the limit of %d", faces,
                       MOST_FACES);
    while (w->mask < vertices + vertices / 2)
        w->mask = 2 * w->mask + 1;
    bool ok = vn_new(mem, w->slots, w->mask + 1) && vn_reserve(mem, &s->vertices, vertices) &&
              vn_reserve(mem, &s->faces, faces);
    for (size_t i = 0; ok && i < sources->count; i++)
        ok = add_part(w, sources->items[i].model, sources->items[i].part);
    if (ok && faces &&
        !(vn_within(s->bounds.min, VN_WORLD_LIMIT) && vn_within(s->bounds.max, VN_WORLD_LIMIT)))
        return vn_fail(err, VN_OUT_OF_RANGE, "the surfaces lie more than 1e9 m apart");
    return ok ? VN_OK : vn_fail_memory(err);
}

static vn_box face_box(const void *context, size_t face)
{
    vn_vec3 corners[3];
    vn_face_corners(context, face, vn_splat(0), corners);
    vn_box box = {corners[0], corners[0]};
    vn_box_add(&box, corners[1]);
    vn_box_add(&box, corners[2]);
    return box;
}

vn_status vn_surface_build(const vn_scene *scene, const vn_object *objects, size_t count,
                           const vn_pos *origin, bool oriented, vn_surface *out, vn_error *err)
{
    const vn_allocator *mem = &scene->host.mem;
    *out = (vn_surface){.host = scene->host, .bounds = vn_empty_box()};
    source_array sources = {0};
    welder w = {.surface = out};
    vn_status status = list_sources(scene, objects, count, &sources, err);
    if (!status && sources.count) {
        const vn_model_data *first = vn_source_of(sources.items[0].model);
        out->origin = origin ? *origin : vn_model_anchor(first, whole_metres_in(first));
        status = flatten(&w, &sources, err);
    }
    vn_free(mem, sources.items);
    vn_free(mem, w.slots);
    vn_free(mem, w.places.items);
    vn_map_free(mem, &w.objects);
    VN_TRY(status);
    vn_aside orienting = {vn_surface_orient, out};
    status = vn_bvh_build(&out->host, out->faces.count, out->bounds, face_box, out,
                          oriented ? &orienting : NULL, &out->tree, err);
    return vn_aside_wait(&orienting, status, err);
}

void vn_surface_free(vn_surface *surface)
{
    const void *blocks[] = {surface->vertices.items, surface->faces.items, surface->objects.items,
                            surface->fan_starts,     surface->fans,        surface->sheets};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(&surface->host.mem, blocks[i]);
    vn_bvh_free(&surface->host.mem, &surface->tree);
}
