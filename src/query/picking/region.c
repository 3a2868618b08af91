/* The primitives of a shape in a region that planes bound. The planes are taken into the shape's
   own coordinates, and its tree is descended wherever a box is not wholly beyond one of them. */
#include "query/picking/index.h"

#include "base/sort.h"
#include "query/trees/walk.h"

typedef struct {
    const vn_allocator *mem;
    const vn_shape_index *index;
    vn_planes planes; /* about the tree's origin, each moved out by more than any rounding */
    vn_u32_array *out;
} searching;

static vn_plane plane_in_tree(vn_plane plane, const vn_part *part, vn_vec3 about,
                              const vn_bvh *tree)
{
    vn_vec3 origin = vn_sub(vn_transform(&part->transform, tree->origin), about);
    vn_vec3 normal = vn_apply(vn_transpose(part->transform.linear), plane.normal);
    double pad = vn_walk_pad(vn_length(normal) * vn_length(tree->half_size)) + 1e-5;
    return (vn_plane){normal, vn_plane_distance(plane, origin) - pad};
}

static bool may_keep_child(const vn_planes *planes, const vn_bvh_node *node, int child)
{
    for (const vn_plane *plane = planes->at; plane < planes->at + planes->count; plane++) {
        vn_vec3 innermost;
        for (int axis = 0; axis < 3; axis++)
            innermost.at[axis] =
                plane->normal.at[axis] > 0 ? node->low[axis][child] : node->high[axis][child];
        if (vn_plane_distance(*plane, innermost) > 0)
            return false;
    }
    return true;
}

/* An item of a cloud's tree is a chunk of points. These two are false without memory. */
static bool list_item(const searching *s, uint32_t item)
{
    if (!s->index->chunks)
        return vn_push(s->mem, s->out, item);
    const vn_cloud_order *order = &s->index->order;
    size_t first = item ? order->ends.items[item - 1] : 0, count = order->ends.items[item] - first;
    return vn_append(s->mem, s->out, order->points + first, count);
}

static bool list_branch(const searching *s, uint32_t number)
{
    const vn_bvh *tree = &s->index->tree;
    const vn_bvh_node *node = &tree->nodes[number];
    bool ok = true;
    for (int child = 0; ok && child < 4 && vn_has_child(node, child); child++) {
        if (!may_keep_child(&s->planes, node, child))
            continue;
        if (!node->count[child])
            ok = list_branch(s, node->first[child]);
        for (uint32_t i = 0; ok && i < node->count[child]; i++)
            ok = list_item(s, tree->items[node->first[child] + i]);
    }
    return ok;
}

static int compare_numbers(const void *a, const void *b)
{
    return VN_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

vn_status vn_primitives_within(const vn_model_data *model, vn_index *index, const vn_part *part,
                               const vn_planes *planes, vn_vec3 about, vn_u32_array *out,
                               vn_error *err)
{
    searching s = {&model->host.mem, .planes.count = planes->count, .out = out};
    VN_TRY(vn_shape_index_of(model, index, part->shape, &s.index, err));
    for (size_t i = 0; i < planes->count; i++)
        s.planes.at[i] = plane_in_tree(planes->at[i], part, about, &s.index->tree);
    out->count = 0;
    if (!list_branch(&s, 0))
        return vn_fail_memory(err);
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_numbers);
    return VN_OK;
}
