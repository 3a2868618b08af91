/* glTF's tree of nodes, walked from the scene's roots with transforms in f64. Each node with a mesh
   is an object. A mesh is read once, and every node and instance that uses it shares its shapes. */
#include "base/quaternion.h"
#include "io/gltf/gltf.h"

enum { DEEPEST = 512 };
enum { TRANSLATION, ROTATION, SCALE, TRS_COUNT };

/* A mesh's pieces, within the walker's. */
typedef struct {
    size_t first, count; /* a count of 0: not read yet */
} piece_range;

typedef struct {
    vn_gltf *file;
    VN_ARRAY(vn_gltf_piece) pieces;
    piece_range *meshes;
    bool *visited; /* for each node */
} walker;

/* Scale, then rotation by a quaternion (x, y, z, w), then translation. */
typedef struct {
    double parts[TRS_COUNT][4];
} trs;

static const trs unmoved = {{[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}}};

/* The quaternion is used as it stands, however it was rounded, as in other glTF readers. */
static vn_affine affine_of(const trs *t)
{
    const double *q = t->parts[ROTATION];
    vn_mat3 rotation = vn_quaternion_matrix(q[3], vn_load(q));
    vn_mat3 scale = vn_diagonal(vn_load(t->parts[SCALE]));
    return (vn_affine){vn_product(rotation, scale), vn_load(t->parts[TRANSLATION])};
}

static vn_status read_matrix(const json_t *node, vn_affine *out, vn_error *err)
{
    double m[16] = {0}; /* by columns */
    VN_TRY(vn_gltf_numbers(node, "matrix", m, 16, err));
    vn_vec3 perspective = vn_vec(m[3], m[7], m[11]);
    if (!vn_within(perspective, 1e-6) || fabs(m[15] - 1) > 1e-4)
        return vn_fail(err, VN_BAD_FILE,
                       "the last row of its matrix is not 0 0 0 1; glTF lists it by columns");
    vn_mat3 columns = {{vn_load(m), vn_load(m + 4), vn_load(m + 8)}};
    *out = (vn_affine){vn_transpose(columns), vn_load(m + 12)};
    return VN_OK;
}

static vn_status read_transform(vn_builder *builder, const json_t *node, size_t place,
                                vn_affine *out, vn_error *err)
{
    trs own = unmoved;
    VN_TRY(vn_gltf_numbers(node, "translation", own.parts[TRANSLATION], 3, err));
    VN_TRY(vn_gltf_numbers(node, "rotation", own.parts[ROTATION], 4, err));
    VN_TRY(vn_gltf_numbers(node, "scale", own.parts[SCALE], 3, err));
    *out = affine_of(&own);
    if (vn_gltf_has(node, "matrix")) {
        if (!vn_is_unmoved(out))
            VN_TRY(vn_builder_warn(
                builder, err, "transform_in_doubt",
                "nodes[%zu] has a matrix, so its translation, rotation and scale are not applied",
                place));
        return read_matrix(node, out, err);
    }
    const double *q = own.parts[ROTATION];
    vn_vec3 axis = vn_load(q); /* if it is zero, the rotation is none at any length */
    double length = sqrt(vn_dot(axis, axis) + q[3] * q[3]);
    if (vn_largest(axis) == 0 || fabs(length - 1) <= 1e-3)
        return VN_OK;
    return vn_builder_warn(
        builder, err, "transform_in_doubt",
        "the rotation of nodes[%zu] is not a unit quaternion, and distorts what it holds", place);
}

static vn_status read_mesh(walker *w, const json_t *primitives, size_t mesh, vn_error *err)
{
    w->meshes[mesh] = (piece_range){w->pieces.count, json_array_size(primitives)};
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        vn_gltf_piece piece;
        vn_status status =
            vn_gltf_read_primitive(w->file, mesh, json_array_get(primitives, i), &piece, err);
        if (status) {
            vn_error_prefix(err, "meshes[%zu].primitives[%zu]", mesh, i);
            return status;
        }
        if (!vn_push(w->file->mem, &w->pieces, piece))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

/* `whole` has the object, instance and transform. Elements count on through the pieces. */
static vn_status place_pieces(const walker *w, piece_range mesh, vn_part whole, vn_error *err)
{
    vn_part part = whole;
    for (size_t i = 0; i < mesh.count; i++) {
        const vn_gltf_piece *piece = &w->pieces.items[mesh.first + i];
        vn_mat3 to_mesh = vn_diagonal(vn_splat(piece->to_mesh));
        part.shape = piece->shape;
        part.transform.linear = vn_product(whole.transform.linear, to_mesh);
        VN_TRY(vn_builder_add_part(w->file->builder, &part, err));
        part.first_element += piece->element_count;
    }
    vn_builder_set_element_count(w->file->builder, part.object, part.first_element);
    return VN_OK;
}

static vn_status open_instances(vn_gltf *file, const json_t *attributes,
                                vn_gltf_accessor lists[TRS_COUNT], size_t *count, vn_error *err)
{
    static const char *const names[TRS_COUNT] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const vn_gltf_widths widths[TRS_COUNT] = {{3, 3}, {4, 4}, {3, 3}};
    bool counted = false;
    *count = 1; /* instances without transforms all stand in one place */
    for (int i = 0; i < TRS_COUNT; i++) {
        const json_t *index = json_object_get(attributes, names[i]);
        if (!index)
            continue;
        VN_TRY(vn_gltf_open_accessor(file, index, widths[i], &lists[i], err));
        if (counted && lists[i].count != *count)
            return vn_fail(err, VN_BAD_FILE, "the attributes of its instances differ in count");
        *count = lists[i].count;
        counted = true;
    }
    return VN_OK;
}

/* EXT_mesh_gpu_instancing: each instance has a transform of its own within the node's. */
static vn_status place_instances(const walker *w, const json_t *attributes, piece_range mesh,
                                 vn_part node, vn_error *err)
{
    vn_gltf_accessor lists[TRS_COUNT] = {0};
    size_t count;
    vn_status status = open_instances(w->file, attributes, lists, &count, err);
    for (size_t instance = 0; !status && instance < count; instance++) {
        trs own = unmoved;
        for (int i = 0; i < TRS_COUNT; i++)
            if (lists[i].width)
                vn_gltf_read_normalised(&lists[i], instance, own.parts[i]);
        vn_affine within_node = affine_of(&own);
        vn_part whole = {.transform = vn_compose(&node.transform, &within_node),
                         .object = node.object,
                         .instance = (uint32_t)instance};
        status = place_pieces(w, mesh, whole, err);
    }
    for (int i = 0; i < TRS_COUNT; i++)
        vn_gltf_close_accessor(w->file, &lists[i]);
    return status;
}

/* It is named after the node, or else the mesh, or else the node's place. */
static vn_status add_object(vn_builder *builder, const json_t *node, size_t place,
                            const json_t *mesh, uint32_t *object, vn_error *err)
{
    const json_t *name = json_object_get(node, "name");
    if (!json_string_length(name))
        name = json_object_get(mesh, "name");
    if (json_string_length(name))
        return vn_builder_add_object(builder, json_string_value(name), object, err);
    char numbered[32];
    snprintf(numbered, sizeof numbered, "node %zu", place);
    return vn_builder_add_object(builder, numbered, object, err);
}

static vn_status place_mesh(walker *w, const json_t *node, size_t place, const vn_affine *transform,
                            vn_error *err)
{
    vn_builder *builder = w->file->builder;
    json_t *mesh;
    size_t mesh_place;
    VN_TRY(vn_gltf_item(w->file, "meshes", json_object_get(node, "mesh"), &mesh, &mesh_place, err));
    const json_t *primitives = json_object_get(mesh, "primitives");
    if (!json_array_size(primitives))
        return vn_builder_warn(builder, err, "primitive_skipped",
                               "skipped a mesh without primitives");
    if (!w->meshes[mesh_place].count)
        VN_TRY(read_mesh(w, primitives, mesh_place, err));
    if (json_object_get(node, "skin"))
        VN_TRY(vn_builder_warn(builder, err, "skins_not_applied", "skins are not applied"));

    vn_part whole = {.transform = *transform};
    VN_TRY(add_object(builder, node, place, mesh, &whole.object, err));
    const json_t *instances =
        json_object_get(vn_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (instances)
        return place_instances(w, instances, w->meshes[mesh_place], whole, err);
    return place_pieces(w, w->meshes[mesh_place], whole, err);
}

static vn_status visit(walker *w, size_t place, const vn_affine *parent, int depth, vn_error *err);

static vn_status walk(walker *w, const json_t *indices, const vn_affine *parent, int depth,
                      vn_error *err)
{
    for (size_t i = 0; i < json_array_size(indices); i++) {
        json_t *node;
        size_t place;
        VN_TRY(vn_gltf_item(w->file, "nodes", json_array_get(indices, i), &node, &place, err));
        VN_TRY(visit(w, place, parent, depth, err));
    }
    return VN_OK;
}

static vn_status visit(walker *w, size_t place, const vn_affine *parent, int depth, vn_error *err)
{
    if (w->visited[place])
        return vn_fail(err, VN_BAD_FILE, "nodes[%zu] has two parents, or is its own ancestor",
                       place);
    if (depth == DEEPEST)
        return vn_fail(err, VN_OUT_OF_RANGE, "nodes[%zu] is nested past the limit of %d", place,
                       DEEPEST);
    w->visited[place] = true;
    const json_t *node = json_array_get(json_object_get(w->file->root, "nodes"), place);
    vn_affine own;
    vn_status status = read_transform(w->file->builder, node, place, &own, err);
    if (status) {
        vn_error_prefix(err, "nodes[%zu]", place);
        return status;
    }
    vn_affine transform = vn_compose(parent, &own);
    if (json_object_get(node, "mesh"))
        VN_TRY(place_mesh(w, node, place, &transform, err));
    return walk(w, json_object_get(node, "children"), &transform, depth + 1, err);
}

/* A file without a scene is a library. Its nodes without a parent stand in for one. */
static vn_status walk_roots(walker *w, const vn_affine *to_model, vn_error *err)
{
    const vn_gltf *file = w->file;
    const json_t *nodes = json_object_get(file->root, "nodes");
    bool *has_parent;
    if (!vn_new(file->mem, has_parent, json_array_size(nodes)))
        return vn_fail_memory(err);
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t j = 0; j < json_array_size(children); j++) {
            size_t child;
            if (vn_gltf_find(file, "nodes", json_array_get(children, j), &child))
                has_parent[child] = true;
        }
    }
    vn_status status = VN_OK;
    for (size_t i = 0; !status && i < json_array_size(nodes); i++)
        if (!has_parent[i])
            status = visit(w, i, to_model, 0, err);
    vn_free(file->mem, has_parent);
    return status;
}

/* They are in the file's other scenes, or in none. */
static vn_status warn_of_unseen(const walker *w, vn_error *err)
{
    const vn_gltf *file = w->file;
    vn_skipped nodes = {0}, meshes = {0};
    for (size_t i = 0; i < vn_gltf_count(file, "nodes"); i++) {
        const json_t *node = json_array_get(json_object_get(file->root, "nodes"), i);
        if (!w->visited[i] && json_object_get(node, "mesh"))
            vn_skip(&nodes, i);
    }
    if (nodes.count)
        return vn_warn_skipped(file->builder, nodes,
                               "nodes with meshes that are not in its default scene", "node", err);
    for (size_t i = 0; i < vn_gltf_count(file, "meshes"); i++) {
        const json_t *mesh = json_array_get(json_object_get(file->root, "meshes"), i);
        if (!w->meshes[i].count && vn_gltf_has(mesh, "primitives"))
            vn_skip(&meshes, i);
    }
    return vn_warn_skipped(file->builder, meshes, "meshes that no node uses", "mesh", err);
}

/* The scene is the one that the file names, or else its first. */
static vn_status walk_scene(walker *w, const vn_affine *to_model, vn_error *err)
{
    const vn_gltf *file = w->file;
    json_t *scene = json_array_get(json_object_get(file->root, "scenes"), 0);
    const json_t *named = json_object_get(file->root, "scene");
    if (named)
        VN_TRY(vn_gltf_item(file, "scenes", named, &scene, NULL, err));
    if (scene)
        VN_TRY(walk(w, json_object_get(scene, "nodes"), to_model, 0, err));
    else
        VN_TRY(walk_roots(w, to_model, err));
    return warn_of_unseen(w, err);
}

vn_status vn_gltf_read_scene(vn_gltf *file, const vn_affine *to_model, vn_error *err)
{
    walker w = {.file = file};
    w.meshes = vn_alloc(file->mem, vn_gltf_count(file, "meshes"), sizeof *w.meshes);
    w.visited = vn_alloc(file->mem, vn_gltf_count(file, "nodes"), sizeof *w.visited);
    vn_status status = w.meshes && w.visited ? walk_scene(&w, to_model, err) : vn_fail_memory(err);
    vn_free(file->mem, w.meshes);
    vn_free(file->mem, w.visited);
    vn_free(file->mem, w.pieces.items);
    return status;
}
