/* Keeping a tree right while its items move. The tree keeps its shape, and only the boxes from an
   item's leaf up to the root are made anew. */
#include "query/trees/bvh.h"

/* A child is 4 * its node + its place in it. */
static bool link_upward(const vn_allocator *mem, vn_bvh *bvh)
{
    if (!vn_new(mem, bvh->holders, bvh->item_count + bvh->node_count))
        return false;
    uint32_t *of_items = bvh->holders + bvh->node_count;
    for (uint32_t number = 0; number < bvh->node_count; number++) {
        const vn_bvh_node *node = &bvh->nodes[number];
        for (uint32_t child = 0; child < 4 && vn_has_child(node, (int)child); child++) {
            if (!node->count[child])
                bvh->holders[node->first[child]] = 4 * number + child;
            for (uint32_t i = 0; i < node->count[child]; i++)
                of_items[bvh->items[node->first[child] + i]] = 4 * number + child;
        }
    }
    return true;
}

/* The box is about the tree's origin. */
static void set_child(vn_bvh *bvh, uint32_t child, vn_box box)
{
    for (int axis = 0; axis < 3; axis++) {
        bvh->nodes[child / 4].low[axis][child % 4] = (float)box.min.at[axis];
        bvh->nodes[child / 4].high[axis][child % 4] = (float)box.max.at[axis];
    }
}

static vn_box node_box(const vn_bvh_node *node)
{
    vn_box box = vn_empty_box();
    for (int child = 0; child < 4 && vn_has_child(node, child); child++)
        for (int axis = 0; axis < 3; axis++) {
            box.min.at[axis] = vn_min(box.min.at[axis], node->low[axis][child]);
            box.max.at[axis] = vn_max(box.max.at[axis], node->high[axis][child]);
        }
    return box;
}

bool vn_bvh_refit(const vn_allocator *mem, vn_bvh *bvh, uint32_t item, vn_box_of box_of,
                  const void *context)
{
    if (!bvh->holders && !link_upward(mem, bvh))
        return false;
    uint32_t child = bvh->holders[bvh->node_count + item];
    const vn_bvh_node *node = &bvh->nodes[child / 4];
    vn_box box = vn_empty_box();
    for (uint32_t i = 0; i < node->count[child % 4]; i++)
        vn_box_join(&box, box_of(context, bvh->items[node->first[child % 4] + i]));
    box = (vn_box){vn_sub(box.min, bvh->origin), vn_sub(box.max, bvh->origin)};
    for (int axis = 0; axis < 3; axis++) {
        double reach = vn_max(-box.min.at[axis], box.max.at[axis]);
        bvh->half_size.at[axis] = vn_max(bvh->half_size.at[axis], reach);
    }
    set_child(bvh, child, box);
    for (uint32_t number = child / 4; number; number = bvh->holders[number] / 4)
        set_child(bvh, bvh->holders[number], node_box(&bvh->nodes[number]));
    return true;
}
