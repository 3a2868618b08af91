/* Walks of a vn_bvh, nearest leaf first: along a beam, or outward from a box or point. The caller
   starts one, and then asks for leaves with a limit that it may tighten as it finds things:

       vn_walk_around(&walk, tree, box);
       while (vn_walk_near(&walk, best_squared))
           VN_EACH_IN_LEAF (place, walk)
               try(tree->items[place]);

   Boxes are compared in f32, four at a time, and padded so that rounding never loses an item. */
#ifndef VN_QUERY_WALK_H
#define VN_QUERY_WALK_H

#include "query/trees/lanes.h"
#include "query/trees/slabs.h"

/* A ray that is radius + spread * t thick at t. Its direction has unit length. */
typedef struct {
    vn_vec3 origin, direction;
    double radius, spread;
} vn_beam;

/* A child that is still to be visited. */
typedef struct {
    uint32_t first, count; /* as in its node */
    float key;             /* its squared distance, or where the beam enters it */
} vn_step;

typedef struct {
    const vn_bvh *bvh;
    union { /* the origin or the box, widened */
        struct {
            vn_f4 low[3], high[3];
        };
        vn_f4 sides[6];
    };
    vn_f4 direction[3], inverse[3]; /* of a beam */
    int near_side[3];               /* 0 or 3: whether it meets a box's low or high side first */
    float spread;
    double start; /* of the beam's part that is near the tree */
    size_t depth;
    vn_step stack[3 * VN_BVH_DEPTH + 4];
    vn_step leaf; /* the last one found: a run of bvh->items */
} vn_walk;

/* Sixteen times the f32 rounding of a coordinate. */
static inline double vn_walk_pad(double reach)
{
    return reach * 0x1p-20 + 1e-30;
}

static inline void vn_walk_start(vn_walk *walk, const vn_bvh *bvh, vn_vec3 low, vn_vec3 high,
                                 double pad)
{
    walk->bvh = bvh;
    walk->depth = bvh->nodes != NULL;
    walk->stack[0] = (vn_step){0};
    for (int axis = 0; axis < 3; axis++) {
        walk->low[axis] = vn_all4((float)(low.at[axis] - pad));
        walk->high[axis] = vn_all4((float)(high.at[axis] + pad));
    }
}

/* A bit for each child that is a run of items. */
static inline unsigned vn_leaf_children(const vn_bvh_node *node)
{
    vn_i4 counts;
    memcpy(&counts, node->count, sizeof counts);
    return vn_at_most4(vn_all4(1), __builtin_convertvector(counts, vn_f4));
}

/* Goes to the child in `mask` that has the least key, and stacks the others in order. */
static inline bool vn_walk_enter(vn_walk *walk, const vn_bvh_node *node, unsigned mask, vn_f4 keys,
                                 vn_step *nearest)
{
    if (!mask)
        return false;
    int child = __builtin_ctz(mask);
    *nearest = (vn_step){node->first[child], node->count[child], keys[child]};
    size_t base = walk->depth;
    for (unsigned rest = mask & (mask - 1); rest; rest &= rest - 1) {
        child = __builtin_ctz(rest);
        vn_step other = {node->first[child], node->count[child], keys[child]};
        vn_step farther = other.key < nearest->key ? *nearest : other;
        *nearest = other.key < nearest->key ? other : *nearest;
        size_t at = walk->depth++;
        for (; at > base && walk->stack[at - 1].key < farther.key; at--)
            walk->stack[at] = walk->stack[at - 1];
        walk->stack[at] = farther;
    }
    return true;
}

/* Takes the next child off the stack whose key is still within the limit. */
static inline bool vn_walk_pop(vn_walk *walk, float limit, vn_step *step)
{
    while (walk->depth) {
        *step = walk->stack[--walk->depth];
        if (step->key <= limit)
            return true;
    }
    return false;
}

static inline void vn_walk_around(vn_walk *walk, const vn_bvh *bvh, vn_box box)
{
    vn_vec3 low = vn_sub(box.min, bvh->origin), high = vn_sub(box.max, bvh->origin);
    double reach = vn_max(vn_largest(bvh->half_size), vn_min(vn_largest(low), vn_largest(high)));
    vn_walk_start(walk, bvh, low, high, vn_walk_pad(reach));
}

/* A squared distance as the walk compares it: rounded up, and below that of an absent child. */
static inline float vn_walk_limit(double squared)
{
    return (float)vn_min(squared * (1 + 0x1p-20), 3e38);
}

/* The squared distance from the walk's box to each child. */
static inline vn_f4 vn_walk_gaps(const vn_walk *walk, uint32_t number)
{
    const vn_bvh_node *node = &walk->bvh->nodes[number];
    vn_f4 sum = {0};
    for (int axis = 0; axis < 3; axis++) {
        vn_f4 below = node->low[axis] - walk->high[axis],
              above = walk->low[axis] - node->high[axis];
        vn_f4 gap = vn_max4(vn_max4(below, above), vn_all4(0));
        sum += gap * gap;
    }
    const vn_node_slabs *slabs = vn_slabs_at(walk->bvh, number);
    if (!slabs)
        return sum;
    vn_box box = {vn_vec(walk->low[0][0], walk->low[1][0], 0),
                  vn_vec(walk->high[0][0], walk->high[1][0], 0)};
    return vn_max4(sum, vn_slab_gaps(slabs, box));
}

/* Finds the next leaf that may be within sqrt(squared) of the box. */
static inline bool vn_walk_near(vn_walk *walk, double squared)
{
    float limit = vn_walk_limit(squared);
    for (vn_step step; vn_walk_pop(walk, limit, &step);) {
        for (bool descending = true; descending;) {
            if (step.count) {
                walk->leaf = step;
                return true;
            }
            const vn_bvh_node *node = &walk->bvh->nodes[step.first];
            vn_f4 keys = vn_walk_gaps(walk, step.first);
            descending = vn_walk_enter(walk, node, vn_at_most4(keys, vn_all4(limit)), keys, &step);
        }
    }
    return false;
}

/* The same in any order, for a limit that stays as it is. */
static inline bool vn_walk_within(vn_walk *walk, double squared)
{
    vn_f4 limit = vn_all4(vn_walk_limit(squared));
    size_t depth = walk->depth;
    while (depth) {
        vn_step step = walk->stack[--depth];
        if (step.count) {
            walk->leaf = step;
            walk->depth = depth;
            return true;
        }
        const vn_bvh_node *node = &walk->bvh->nodes[step.first];
        unsigned within = vn_at_most4(vn_walk_gaps(walk, step.first), limit);
        for (int child = 0; child < 4; child++) { /* each is written, and only some are kept */
            walk->stack[depth] = (vn_step){node->first[child], node->count[child]};
            depth += within >> child & 1;
        }
    }
    walk->depth = 0;
    return false;
}

/* The same for a leaf that a triangle may share an area with, seen from above. The walk's box is
   the triangle's, as high as the tree, and `corners` are as in vn_children_under. */
static inline bool vn_walk_under(vn_walk *walk, const vn_vec3 corners[3])
{
    while (vn_walk_pop(walk, 0, &walk->leaf)) {
        uint32_t number = walk->leaf.first;
        if (walk->leaf.count)
            return true;
        vn_f4 keys = vn_walk_gaps(walk, number);
        unsigned mask =
            vn_at_most4(keys, vn_all4(0)) & vn_children_under(walk->bvh, number, corners);
        vn_step first;
        if (vn_walk_enter(walk, &walk->bvh->nodes[number], mask, keys, &first))
            walk->stack[walk->depth++] = first;
    }
    return false;
}

/* The origin is first brought next to the tree, in f64, so that f32 is good for the rest. */
static inline void vn_walk_beam(vn_walk *walk, const vn_bvh *bvh, vn_beam beam)
{
    vn_vec3 from = vn_sub(beam.origin, bvh->origin);
    double size = vn_length(bvh->half_size), middle = -vn_dot(from, beam.direction);
    double slack = (vn_largest(from) + vn_largest(bvh->origin)) * 0x1p-48;
    double start = vn_max(middle - size - slack, 0), radius = beam.radius + beam.spread * start;
    from = vn_along(from, beam.direction, start);
    vn_walk_start(walk, bvh, from, from,
                  radius + slack + vn_walk_pad(2 * size + vn_largest(from) + radius));
    walk->start = start;
    walk->spread = (float)(beam.spread * 1.001);
    for (int axis = 0; axis < 3; axis++) {
        double along = beam.direction.at[axis];
        walk->near_side[axis] = along < -1e-18 ? 3 : 0;
        walk->direction[axis] = vn_all4((float)along);
        walk->inverse[axis] = vn_all4((float)(1 / (fabs(along) > 1e-18 ? along : 1e-18)));
    }
}

/* How thick the beam has grown by each child's far side. */
static inline vn_f4 vn_walk_growth(const vn_walk *walk, const vn_bvh_node *node)
{
    vn_f4 farthest = {0};
    for (int axis = 0; axis < 3; axis++)
        farthest += vn_max4((node->low[axis] - walk->high[axis]) * walk->direction[axis],
                            (node->high[axis] - walk->low[axis]) * walk->direction[axis]);
    return vn_max4(farthest, vn_all4(0)) * walk->spread;
}

/* A bit for each child that a beam of even thickness meets before `limit`, and where it enters. */
static inline unsigned vn_walk_meet_ray(const vn_walk *walk, const vn_bvh_node *node, float limit,
                                        vn_f4 *enter)
{
    vn_f4 leave = vn_all4(limit);
    *enter = vn_all4(0);
    for (int axis = 0; axis < 3; axis++) {
        int first = axis + walk->near_side[axis], last = axis + 3 - walk->near_side[axis];
        *enter = vn_max4(*enter, (node->sides[first] - walk->sides[last]) * walk->inverse[axis]);
        leave = vn_min4(leave, (node->sides[last] - walk->sides[first]) * walk->inverse[axis]);
    }
    return vn_at_most4(*enter, leave);
}

/* The same for one that spreads. */
static inline unsigned vn_walk_meet_cone(const vn_walk *walk, const vn_bvh_node *node, float limit,
                                         vn_f4 *enter)
{
    vn_f4 leave = vn_all4(limit), growth = vn_walk_growth(walk, node);
    *enter = vn_all4(0);
    for (int axis = 0; axis < 3; axis++) {
        vn_f4 at_low = (node->low[axis] - growth - walk->high[axis]) * walk->inverse[axis];
        vn_f4 at_high = (node->high[axis] + growth - walk->low[axis]) * walk->inverse[axis];
        *enter = vn_max4(*enter, vn_min4(at_low, at_high));
        leave = vn_min4(leave, vn_max4(at_low, at_high));
    }
    unsigned present = vn_at_most4(node->low[0], node->high[0]);
    return vn_at_most4(*enter, leave) & present;
}

/* Finds the next leaf that the beam may touch before t = `end`. */
static inline bool vn_walk_along(vn_walk *walk, double end)
{
    float limit = (float)vn_clamp((end - walk->start) * (1 + 0x1p-20), 0, 3e38);
    for (vn_step step; vn_walk_pop(walk, limit, &step);) {
        for (bool descending = true; descending;) {
            if (step.count) {
                walk->leaf = step;
                return true;
            }
            const vn_bvh_node *node = &walk->bvh->nodes[step.first];
            vn_f4 enter;
            unsigned met = walk->spread == 0 ? vn_walk_meet_ray(walk, node, limit, &enter)
                                             : vn_walk_meet_cone(walk, node, limit, &enter);
            descending = vn_walk_enter(walk, node, met, enter, &step);
        }
    }
    return false;
}

/* Over the places in bvh->items of the leaf that was last found. */
#define VN_EACH_IN_LEAF(place, walk)                                                               \
    for (uint32_t place = (walk).leaf.first; (place) < (walk).leaf.first + (walk).leaf.count;      \
         (place)++)

#endif
