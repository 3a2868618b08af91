/* A model's index has two levels: a tree over its parts, and a tree for each shape, which the
   shape's instances share. A move refits the first and leaves the others alone. */
#include "query/picking/index.h"

#include "scene/changes.h"
#include "scene/lookup.h"
#include "scene/section.h"

static void free_shape_index(const vn_allocator *mem, vn_shape_index *index)
{
    if (!index)
        return;
    vn_bvh_free(mem, &index->tree);
    vn_free(mem, index->order.points);
    vn_free(mem, index->order.ends.items);
    vn_free(mem, index->chunks);
    vn_free(mem, index);
}

static void free_index(vn_owned *cache)
{
    vn_index *index = (vn_index *)cache;
    vn_allocator mem = index->mem;
    for (size_t i = 0; index->shapes && i < index->shape_count; i++)
        free_shape_index(&mem, index->shapes[i]);
    vn_free(&mem, index->shapes);
    vn_free(&mem, index->passes);
    vn_bvh_free(&mem, &index->parts);
    vn_model_free(index->caps);
    vn_free(&mem, index);
}

static vn_box part_box(const void *context, size_t part)
{
    const vn_model_data *model = context;
    return vn_part_bounds(model, &model->parts.items[part]);
}

static vn_status build_part_tree(const vn_model_data *model, vn_index *index, vn_error *err)
{
    vn_bvh_free(&index->mem, &index->parts);
    index->refits = 0;
    return vn_bvh_build(&model->host, model->parts.count, model->bounds, part_box, model, NULL,
                        &index->parts, err);
}

/* Refitting loosens the tree, so it is built anew once it has had as many refits as it has parts.
 */
static vn_status follow_moves(vn_model_data *model, vn_index *index, vn_error *err)
{
    vn_model_free(index->caps);
    index->caps = NULL;
    vn_changes changes = vn_changes_since(model, index->object_revision);
    if (changes.all || index->refits + changes.count > model->parts.count)
        return build_part_tree(model, index, err);
    for (size_t i = 0; i < changes.count; i++) {
        uint32_t part;
        VN_TRY(vn_first_part(model, changes.objects[i], &part, err));
        for (; part != VN_NONE; part = vn_next_part(model, part), index->refits++)
            if (!vn_bvh_refit(&index->mem, &index->parts, part, part_box, model))
                return vn_fail_memory(err);
    }
    return VN_OK;
}

static vn_status fill_index(const vn_model_data *model, vn_index *index, vn_error *err)
{
    *index = (vn_index){{free_index},
                        model->host.mem,
                        model->geometry_revision,
                        .shape_count = model->shapes.count};
    for (size_t i = 0; i < model->shapes.count; i++) {
        const vn_shape *shape = &model->shapes.items[i];
        index->has_points |= shape->primitive == VN_POINTS;
        if (shape->primitive == VN_LINES || shape->primitive == VN_POINTS)
            index->widest = vn_max(index->widest, vn_max(shape->material.pixels, VN_WIDEST_SPLAT));
    }
    if (!vn_new(&index->mem, index->shapes, index->shape_count) ||
        !vn_new(&index->mem, index->passes, index->shape_count))
        return vn_fail_memory(err);
    return build_part_tree(model, index, err);
}

vn_status vn_model_index(vn_model_data *model, vn_index **out, vn_error *err)
{
    vn_owned **slot = &model->attached[VN_ATTACHED_INDEX];
    vn_index *index = (vn_index *)*slot;
    vn_status status = VN_OK;
    if (!index || index->geometry_revision != model->geometry_revision) {
        vn_disown(*slot);
        *slot = NULL;
        if (!vn_new(&model->host.mem, index, 1))
            return vn_fail_memory(err);
        status = fill_index(model, index, err);
    } else if (index->move_revision != model->move_revision) {
        status = follow_moves(model, index, err);
    }
    if (status) {
        free_index(&index->cache);
        *slot = NULL;
        return status;
    }
    index->object_revision = model->object_revision;
    index->move_revision = model->move_revision;
    *slot = &index->cache;
    *out = index;
    return VN_OK;
}

static vn_box primitive_box(const void *shape, size_t primitive)
{
    return vn_primitive_box(shape, primitive);
}

typedef struct {
    const vn_model_data *model;
    vn_part part;
    vn_shape_index *index;
} chunking;

/* It measures the chunk on the way. */
static vn_box chunk_box(const void *context, size_t number)
{
    const chunking *c = context;
    const vn_cloud_order *order = &c->index->order;
    uint64_t offsets[VN_CHUNK_POINTS];
    size_t start = number ? order->ends.items[number - 1] : 0;
    vn_chunk chunk = c->index->chunks[number] = vn_chunk_pack(
        c->model, &c->part, order->points + start, order->ends.items[number] - start, offsets);
    return (vn_box){chunk.origin, vn_add(chunk.origin, chunk.size)};
}

static vn_status build_shape_index(const vn_model_data *model, uint32_t number,
                                   vn_shape_index *index, vn_error *err)
{
    const vn_shape *shape = &model->shapes.items[number];
    if (shape->primitive != VN_POINTS)
        return vn_bvh_build(&model->host, shape->count, shape->bounds, primitive_box, shape, NULL,
                            &index->tree, err);
    chunking c = {model, {.transform = vn_unmoved(), .shape = number}, index};
    VN_TRY(vn_cloud_order_build(model, &c.part, &index->order, err));
    if (!vn_new(&model->host.mem, index->chunks, index->order.ends.count))
        return vn_fail_memory(err);
    return vn_bvh_build(&model->host, index->order.ends.count, shape->bounds, chunk_box, &c, NULL,
                        &index->tree, err);
}

vn_status vn_shape_index_of(const vn_model_data *model, vn_index *index, uint32_t shape,
                            const vn_shape_index **out, vn_error *err)
{
    if (!index->shapes[shape]) {
        vn_shape_index *made;
        vn_status status = vn_new(&index->mem, made, 1) ? build_shape_index(model, shape, made, err)
                                                        : vn_fail_memory(err);
        if (status) {
            free_shape_index(&index->mem, made);
            return status;
        }
        index->shapes[shape] = made;
    }
    *out = index->shapes[shape];
    return VN_OK;
}

vn_status vn_indexed_caps(const vn_scene *scene, vn_model_data *model, vn_model_data **out,
                          vn_error *err)
{
    vn_index *index;
    VN_TRY(vn_model_index(model, &index, err));
    if (index->clip_revision != scene->clip_revision ||
        index->placement_revision != model->placement_revision) {
        vn_model_free(index->caps);
        index->caps = NULL;
    }
    index->clip_revision = scene->clip_revision;
    index->placement_revision = model->placement_revision;
    if (!index->caps && scene->clipping.section_count + scene->clipping.crop_face_count)
        VN_TRY(vn_model_caps(scene, model, &index->caps, err));
    *out = index->caps;
    return VN_OK;
}
