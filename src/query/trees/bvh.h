/* A four-wide tree of conservative f32 boxes. It only narrows a search: every answer is decided on
   f64 geometry. */
#ifndef VN_QUERY_BVH_H
#define VN_QUERY_BVH_H

#include "base/error.h"
#include "base/map.h"
#include "base/parallel.h"

typedef float vn_f4 __attribute__((vector_size(16), aligned(4)));
typedef int32_t vn_i4 __attribute__((vector_size(16), aligned(4)));

/* A child with a count is a run of items; without one it is a node, or absent if its box is
   empty. */
typedef struct {
    union {
        struct {
            vn_f4 low[3], high[3];
        };
        vn_f4 sides[6];
    };
    uint32_t first[4], count[4];
} vn_bvh_node;

static inline bool vn_has_child(const vn_bvh_node *node, int child)
{
    return node->low[0][child] <= node->high[0][child];
}

/* What lies between two upright planes. (x, y) is their unit normal, or zero for all of space. */
typedef struct {
    double x, y, low, high;
} vn_slab;

typedef struct {
    vn_slab at[4][2]; /* each child lies within its two */
} vn_node_slabs;

typedef struct {
    vn_vec3 origin, half_size; /* boxes and slabs are about the origin */
    vn_bvh_node *nodes;        /* NULL without items */
    uint32_t *items;
    size_t node_count, item_count;

    vn_node_slabs *slabs; /* slabs.h; NULL if no node has any */
    uint32_t *slabs_of;   /* by node: its place among them, or VN_NONE */
    uint32_t *holders;    /* refit.c: the child that is each node, and then that has each item */
} vn_bvh;

enum { VN_BVH_DEPTH = 64, VN_LEAF_ITEMS = 4 }; /* the most of each */

typedef vn_box (*vn_box_of)(const void *context, size_t item);

/* Worker threads call `box_of`. `bounds` holds every box. The tree does not depend on the number of
   threads. Free it on failure too. `aside`, which may be NULL, is started after the last box is
   read, since the top of the tree keeps only one core busy. */
vn_status vn_bvh_build(const vn_host *host, size_t count, vn_box bounds, vn_box_of box_of,
                       const void *context, vn_aside *aside, vn_bvh *out, vn_error *err);
void vn_bvh_free(const vn_allocator *mem, vn_bvh *bvh);
/* After an item has moved. The tree must have no slabs. False without memory. */
bool vn_bvh_refit(const vn_allocator *mem, vn_bvh *bvh, uint32_t item, vn_box_of box_of,
                  const void *context);

/* NULL if it has none. */
static inline const vn_node_slabs *vn_slabs_at(const vn_bvh *bvh, uint32_t node)
{
    return bvh->slabs && bvh->slabs_of[node] != VN_NONE ? &bvh->slabs[bvh->slabs_of[node]] : NULL;
}

#endif
