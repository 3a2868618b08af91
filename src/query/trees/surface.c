/* Copying a scene's triangles into one vn_surface. Each part is placed about a common origin, and
   vertices in one place are welded through a hash table. */
#include "query/trees/surface.h"

#include "query/trees/slabs.h"
#include "scene/provenance.h"

enum { MOST_FACES = 1 << 30 };

/* A part that goes into the surface. */
typedef struct {
    const vn_model_data *owner; /* of its object; vn_source_of has its numbers */
    const vn_part *part;
} source;
typedef VN_ARRAY(source) source_array;

typedef struct {
    vn_surface *surface;
    uint32_t *slots; /* open addressing over the vertices, each stored as one more than its place */
    size_t mask;
    vn_u32_array places; /* of the vertices of the part at hand */
    vn_map objects;      /* id to place */
} welder;

static const vn_shape *shape_of(source from)
{
    return vn_part_shape(vn_source_of(from.owner), from.part);
}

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

/* The place of the part's object, which is added if it is new. VN_NONE without memory. */
static uint32_t find_object(welder *w, source from)
{
    vn_surface *s = w->surface;
    vn_object handle = {from.owner->objects.items[from.part->object].id};
    uint32_t *place = vn_map_slot(&s->host.mem, &w->objects, handle.id);
    if (!place)
        return VN_NONE;
    if (*place == VN_NONE) {
        if (!vn_push(&s->host.mem, &s->objects, (vn_surface_object){handle, .terrain = true}))
            return VN_NONE;
        *place = (uint32_t)s->objects.count - 1;
    }
    return *place;
}

/* A mirrored part's faces are turned over, so that their fronts stay their fronts. */
static void source_corners_of(const vn_shape *shape, size_t face, bool mirrored, uint32_t out[3])
{
    const uint32_t *corners = shape->indices + 3 * face;
    out[0] = corners[0];
    out[1] = corners[1 + mirrored];
    out[2] = corners[2 - mirrored];
}

static bool is_mirrored(source from)
{
    return vn_determinant(from.part->transform.linear) < 0;
}

static bool add_part(welder *w, source from)
{
    vn_surface *s = w->surface;
    const vn_model_data *model = vn_source_of(from.owner);
    const vn_shape *shape = shape_of(from);
    uint32_t place = find_object(w, from);
    if (place == VN_NONE || !vn_reserve(&s->host.mem, &w->places, shape->vertex_count))
        return false;

    vn_vec3 about = whole_metres_in(model);
    vn_affine to_origin = vn_model_relative(model, about, &s->origin);
    vn_affine to_about = {from.part->transform.linear, vn_sub(from.part->transform.offset, about)};
    size_t vertices_before = s->vertices.count;
    for (size_t i = 0; i < shape->vertex_count; i++)
        w->places.items[i] =
            weld(w, vn_transform(&to_origin, vn_transform(&to_about, shape->positions[i])));
    bool mirrored = is_mirrored(from);
    for (size_t i = 0; i < shape->count; i++) {
        uint32_t corners[3];
        source_corners_of(shape, i, mirrored, corners);
        const uint32_t *places = w->places.items;
        s->faces.items[s->faces.count++] =
            (vn_face){{places[corners[0]], places[corners[1]], places[corners[2]]}, place};
    }

    vn_surface_object *object = &s->objects.items[place];
    bool welded = s->vertices.count - vertices_before < shape->vertex_count;
    bool is_soup = shape->vertex_count == 3 * shape->count;
    object->face_count += (uint32_t)shape->count;
    object->terrain &= shape->terrain && model->rotation.row[2].z == 1;
    object->indexed_apart |= welded && !is_soup;
    return true;
}

/* The objects' ids, as the keys of a map. */
static vn_status list_wanted(const vn_scene *scene, const vn_object *objects, size_t count,
                             vn_map *wanted, vn_error *err)
{
    for (size_t i = 0; i < count; i++) {
        vn_model_data *model;
        uint32_t *index = vn_map_slot(&scene->host.mem, wanted, objects[i].id);
        if (!index)
            return vn_fail_memory(err);
        VN_TRY(vn_scene_find_object(scene, objects[i], &model, index, err));
    }
    return VN_OK;
}

/* The triangles of the wanted objects, or for NULL of all that are visible. */
static vn_status list_sources(const vn_scene *scene, const vn_map *wanted, source_array *sources,
                              vn_error *err)
{
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        for (size_t p = 0; !model->overlay && p < model->parts.count; p++) {
            source from = {model, &vn_source_of(model)->parts.items[p]};
            uint32_t id = model->objects.items[from.part->object].id;
            bool taken =
                wanted ? vn_map_get(wanted, id) != VN_NONE : vn_part_is_visible(model, from.part);
            if (!taken || shape_of(from)->primitive != VN_TRIANGLES)
                continue;
            VN_TRY(vn_require_full_grid(model, err));
            if (!vn_push(&scene->host.mem, sources, from))
                return vn_fail_memory(err);
        }
    }
    return VN_OK;
}

static vn_status weld_sources(vn_surface *s, const source_array *sources, vn_error *err)
{
    const vn_allocator *mem = &s->host.mem;
    size_t vertices = 0, faces = 0;
    for (size_t i = 0; i < sources->count; i++) {
        vertices += shape_of(sources->items[i])->vertex_count;
        faces += shape_of(sources->items[i])->count;
    }
    if (faces > MOST_FACES)
        return vn_fail(err, VN_OUT_OF_RANGE, "%zu triangles are past the limit of %d", faces,
                       MOST_FACES);
    s->source_vertex_count = vertices;
    welder w = {.surface = s};
    while (w.mask < vertices + vertices / 2)
        w.mask = 2 * w.mask + 1;
    bool ok = vn_new(mem, w.slots, w.mask + 1) && vn_reserve(mem, &s->vertices, vertices) &&
              vn_reserve(mem, &s->faces, faces);
    for (size_t i = 0; ok && i < sources->count; i++)
        ok = add_part(&w, sources->items[i]);
    vn_free(mem, w.slots);
    vn_free(mem, w.places.items);
    vn_map_free(mem, &w.objects);
    if (!ok)
        return vn_fail_memory(err);
    bool in_range =
        vn_within(s->bounds.min, VN_WORLD_LIMIT) && vn_within(s->bounds.max, VN_WORLD_LIMIT);
    if (faces && !in_range)
        return vn_fail(err, VN_OUT_OF_RANGE, "the surfaces lie more than 1e9 m apart");
    return VN_OK;
}

static bool list_faces_by_object(vn_surface *s)
{
    uint32_t first = 0;
    for (size_t i = 0; i < s->objects.count; i++) {
        s->objects.items[i].first_face = first;
        first += s->objects.items[i].face_count;
    }
    bool in_order = true;
    for (size_t face = 1; s->objects.count > 1 && face < s->faces.count; face++)
        in_order &= s->faces.items[face - 1].object <= s->faces.items[face].object;
    if (in_order)
        return true;
    if (!vn_new(&s->host.mem, s->faces_by_object, s->faces.count))
        return false;
    for (size_t i = 0; i < s->objects.count; i++)
        s->objects.items[i].face_count = 0;
    for (uint32_t face = 0; face < s->faces.count; face++) {
        vn_surface_object *object = &s->objects.items[s->faces.items[face].object];
        s->faces_by_object[object->first_face + object->face_count++] = face;
    }
    return true;
}

static bool list_source_corners(vn_surface *s, const source_array *sources)
{
    bool needed = false;
    for (size_t i = 0; i < s->objects.count; i++)
        needed |= s->objects.items[i].indexed_apart && !s->objects.items[i].terrain;
    if (!needed)
        return true;
    if (!vn_new(&s->host.mem, s->source_corners, s->faces.count))
        return false;
    uint32_t (*next)[3] = s->source_corners, first_vertex = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const vn_shape *shape = shape_of(sources->items[i]);
        bool mirrored = is_mirrored(sources->items[i]);
        for (size_t face = 0; face < shape->count; face++, next++) {
            source_corners_of(shape, face, mirrored, *next);
            for (int corner = 0; corner < 3; corner++)
                (*next)[corner] += first_vertex;
        }
        first_vertex += (uint32_t)shape->vertex_count;
    }
    return true;
}

static vn_status copy_sources(vn_surface *s, const source_array *sources, const vn_pos *origin,
                              bool sided, vn_error *err)
{
    if (!sources->count)
        return VN_OK;
    const vn_model_data *first = vn_source_of(sources->items[0].owner);
    s->origin = origin ? *origin : vn_model_anchor(first, whole_metres_in(first));
    VN_TRY(weld_sources(s, sources, err));
    bool ok = list_faces_by_object(s) && (!sided || list_source_corners(s, sources));
    return ok ? VN_OK : vn_fail_memory(err);
}

static vn_box face_box(const void *surface, size_t face)
{
    vn_vec3 corners[3];
    vn_face_corners(surface, face, vn_splat(0), corners);
    return vn_triangle_box(corners);
}

/* The sides are found while the tree is built. */
vn_status vn_surface_index(vn_surface *s, bool sided, vn_error *err)
{
    vn_aside orienting = {vn_surface_orient, s};
    vn_status status = vn_bvh_build(&s->host, s->faces.count, s->bounds, face_box, s,
                                    sided ? &orienting : NULL, &s->tree, err);
    VN_TRY(vn_aside_wait(&orienting, status, err));
    vn_free(&s->host.mem, s->source_corners);
    s->source_corners = NULL;
    VN_TRY(vn_surface_index_shells(s, err));
    return vn_label_tree(s) && vn_add_slabs(s) ? VN_OK : vn_fail_memory(err);
}

vn_status vn_surface_copy(const vn_scene *scene, const vn_object *objects, size_t count,
                          const vn_pos *origin, bool sided, vn_surface *out, vn_error *err)
{
    *out = (vn_surface){.host = scene->host, .bounds = vn_empty_box()};
    vn_map wanted = {0};
    source_array sources = {0};
    vn_status status = list_wanted(scene, objects, count, &wanted, err);
    if (!status)
        status = list_sources(scene, objects ? &wanted : NULL, &sources, err);
    if (!status)
        status = copy_sources(out, &sources, origin, sided, err);
    vn_map_free(&scene->host.mem, &wanted);
    vn_free(&scene->host.mem, sources.items);
    return status;
}

vn_status vn_surface_build(const vn_scene *scene, const vn_object *objects, size_t count,
                           const vn_pos *origin, bool sided, vn_surface *out, vn_error *err)
{
    VN_TRY(vn_surface_copy(scene, objects, count, origin, sided, out, err));
    return vn_surface_index(out, sided, err);
}

void vn_surface_free(vn_surface *surface)
{
    const vn_allocator *mem = &surface->host.mem;
    const void *blocks[] = {surface->vertices.items, surface->faces.items,
                            surface->objects.items,  surface->faces_by_object,
                            surface->tree_objects,   surface->source_corners};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(mem, blocks[i]);
    vn_bvh_free(mem, &surface->tree);
    vn_sides_free(mem, &surface->sides);
}
