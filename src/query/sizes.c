/* Areas and volumes of objects. The shells are those that deviations go by (sides/sides.h), so a
   file may wind faces either way, repeat them and let solids touch. A volume is the sum over an
   object's solids less their cavities, by the divergence theorem. An object that is open is tried
   once more with its cracks mended. Objects are taken in batches,
   which bounds the memory. */
#include "geometry/boolean.h"
#include "query/trees/surface.h"
#include "scene/lookup.h"

#include <vernier/query.h>

enum { BATCH_FACES = 1 << 19 };
#define WIDEST_CRACK 1e-5 /* metres */

typedef struct {
    double area, volume; /* a volume of NaN stays so */
} size;

static double shell_volume(const vn_surface *surface, const vn_shell *shell)
{
    vn_vec3 about = vn_box_centre(shell->box);
    double sixfold = 0;
    for (size_t i = 0; i < shell->count; i++) {
        const uint32_t *corners = surface->sides.shell_faces.items[shell->first + i].corners;
        vn_vec3 arms[3];
        for (int corner = 0; corner < 3; corner++)
            arms[corner] = vn_sub(surface->vertices.items[corners[corner]], about);
        sixfold += vn_dot(arms[0], vn_cross(arms[1], arms[2]));
    }
    return sixfold / 6;
}

/* Objects that close only together, as walls and a roof may, have no volume each. */
static void add_shell(const vn_surface *surface, const vn_shell *shell, size *sizes)
{
    double volume = shell->closed ? shell_volume(surface, shell) : NAN;
    sizes[shell->object].volume += shell->outer == VN_NONE ? volume : -volume;
    for (size_t i = 0; i < shell->count; i++) {
        uint32_t face = surface->sides.shell_faces.items[shell->first + i].face;
        uint32_t object = surface->faces.items[face].object;
        if (object != shell->object)
            sizes[object].volume = sizes[shell->object].volume = NAN;
    }
}

/* `sizes` start zeroed, one for each of the surface's objects. */
static void sum_sizes(const vn_surface *surface, size *sizes)
{
    const vn_sides *sides = &surface->sides;
    for (size_t face = 0; face < surface->faces.count; face++) {
        vn_vec3 corners[3];
        vn_face_corners(surface, face, vn_splat(0), corners);
        double area = vn_length(vn_triangle_normal(corners)) / 2;
        size *sum = &sizes[surface->faces.items[face].object];
        sum->area += area;
        uint32_t sheet = sides->sheet_of ? sides->sheet_of[face] : VN_NONE;
        if (sheet != VN_NONE && sides->sheets.items[sheet].kind == VN_SHEET_OPEN && area > 0)
            sum->volume = NAN;
    }
    for (size_t i = 0; i < sides->shells.count; i++)
        add_shell(surface, &sides->shells.items[i], sizes);
}

/* About `origin`, which keeps the numbers small. */
static bool add_triangles(const vn_model_data *source, const vn_part *part, vn_vec3 origin,
                          vn_trimesh *mesh)
{
    const vn_allocator *mem = &source->host.mem;
    const vn_shape *shape = vn_part_shape(source, part);
    vn_affine placement = {part->transform.linear, vn_sub(part->transform.offset, origin)};
    bool mirrored = vn_determinant(placement.linear) < 0, ok = true;
    uint32_t first = (uint32_t)mesh->points.count;
    for (size_t i = 0; ok && i < shape->vertex_count; i++)
        ok = vn_trimesh_add_point(mem, mesh, vn_transform(&placement, shape->positions[i]));
    for (size_t i = 0; ok && i < shape->count; i++) {
        const uint32_t *corners = shape->indices + 3 * i;
        ok = vn_trimesh_add_face(mem, mesh, first + corners[0], first + corners[1 + mirrored],
                                 first + corners[2 - mirrored], 0);
    }
    return ok;
}

/* Exporters write a solid as several surfaces, whose edges meet only within their precision. */
static vn_status mended_volume(vn_model_data *model, uint32_t object, double *volume, vn_error *err)
{
    const vn_model_data *source = vn_source_of(model);
    const vn_allocator *mem = &model->host.mem;
    uint32_t part;
    VN_TRY(vn_first_part(model, object, &part, err));
    vn_vec3 origin = vn_box_centre(vn_part_bounds(source, &source->parts.items[part]));
    vn_trimesh mesh = {0};
    bool ok = true;
    for (; ok && part != VN_NONE; part = vn_next_part(model, part))
        if (vn_part_shape(source, &source->parts.items[part])->primitive == VN_TRIANGLES)
            ok = add_triangles(source, &source->parts.items[part], origin, &mesh);
    double extent = vn_largest(vn_box_size(vn_trimesh_bounds(&mesh)));
    vn_status mended =
        ok ? vn_trimesh_mend(mem, &mesh, fmin(WIDEST_CRACK, extent * 1e-4)) : VN_OUT_OF_MEMORY;
    *volume = mended == VN_OK ? vn_trimesh_volume(&mesh) : NAN;
    if (*volume < 1e-12 * pow(extent, 3)) /* a sheet that has both sides */
        *volume = NAN;
    vn_trimesh_free(mem, &mesh);
    return mended == VN_OUT_OF_MEMORY ? vn_fail_memory(err) : VN_OK;
}

typedef struct {
    const vn_object *objects;
    size_t count;
    double *areas, *volumes;
} request;

static vn_status hand_out(const vn_scene *scene, const vn_surface *surface, const size *sizes,
                          const vn_map *places, request batch, vn_error *err)
{
    for (size_t i = 0; i < batch.count; i++) {
        vn_model_data *model;
        uint32_t index, place = vn_map_get(places, batch.objects[i].id);
        VN_TRY(vn_scene_find_object(scene, batch.objects[i], &model, &index, err));
        size found = place == VN_NONE ? (size){NAN, NAN} : sizes[place];
        const vn_surface_object *measured =
            place == VN_NONE ? NULL : &surface->objects.items[place];
        if (measured && isnan(found.volume) && !measured->terrain &&
            measured->face_count < BATCH_FACES)
            VN_TRY(mended_volume(model, index, &found.volume, err));
        bool has_volume = found.volume > 0 && !model->objects.items[index].no_volume;
        batch.areas[i] = found.area;
        batch.volumes[i] = has_volume ? found.volume : NAN;
    }
    return VN_OK;
}

static vn_status measure_surface(const vn_scene *scene, const vn_surface *surface, request batch,
                                 vn_error *err)
{
    const vn_allocator *mem = &scene->host.mem;
    size *sizes = NULL;
    vn_map places = {0}; /* from an object's id to its place in the surface */
    bool ok = vn_new(mem, sizes, surface->objects.count + 1);
    for (uint32_t i = 0; ok && i < surface->objects.count; i++) {
        uint32_t *place = vn_map_slot(mem, &places, surface->objects.items[i].handle.id);
        ok = place != NULL;
        if (ok)
            *place = i;
    }
    if (ok)
        sum_sizes(surface, sizes);
    vn_status status =
        ok ? hand_out(scene, surface, sizes, &places, batch, err) : vn_fail_memory(err);
    vn_map_free(mem, &places);
    vn_free(mem, sizes);
    return status;
}

/* Shortens the request to its first batch, whose objects are all of one model. */
static vn_status keep_first_batch(const vn_scene *scene, request *batch, vn_error *err)
{
    const vn_model_data *first_model = NULL;
    size_t count = 0;
    for (size_t faces = 0; count < batch->count && faces < BATCH_FACES; count++) {
        vn_model_data *model;
        uint32_t index, part;
        VN_TRY(vn_scene_find_object(scene, batch->objects[count], &model, &index, err));
        if (first_model && model != first_model)
            break;
        first_model = model;
        VN_TRY(vn_first_part(model, index, &part, err));
        for (; part != VN_NONE; part = vn_next_part(model, part))
            faces += vn_part_shape(model, &model->parts.items[part])->count;
    }
    batch->count = count;
    return VN_OK;
}

vn_status vn_objects_measure(const vn_scene *scene, const vn_object *objects, size_t count,
                             double *areas, double *volumes, vn_error *err)
{
    VN_REQUIRE(scene && (!count || (objects && areas && volumes)), err);
    for (size_t done = 0; done < count;) {
        request batch = {objects + done, count - done, areas + done, volumes + done};
        VN_TRY(keep_first_batch(scene, &batch, err));
        vn_surface surface;
        vn_status status =
            vn_surface_build(scene, batch.objects, batch.count, NULL, true, &surface, err);
        if (!status)
            status = measure_surface(scene, &surface, batch, err);
        vn_surface_free(&surface);
        VN_TRY(status);
        done += batch.count;
    }
    return VN_OK;
}
