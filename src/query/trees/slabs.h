/* Tighter bounds for the branches of a tree that hold long, thin triangles. The box of a diagonal
   sliver is nearly all empty, and overlaps those of thousands of others. */
#ifndef VN_QUERY_SLABS_H
#define VN_QUERY_SLABS_H

#include "query/trees/bvh.h"

struct vn_surface;

/* Gives a tree over the faces of a vn_surface its slabs, if it needs any. False without memory. */
bool vn_add_slabs(struct vn_surface *surface);

/* The squared distance in plan from a box, about the tree's origin, to each child's slabs. */
vn_f4 vn_slab_gaps(const vn_node_slabs *slabs, vn_box box);

/* A bit for each child that a triangle may share an area with, seen from above. Its corners are
   counter-clockwise, about the tree's origin. */
unsigned vn_children_under(const vn_bvh *bvh, uint32_t node, const vn_vec3 corners[3]);

/* Whether a triangle is far longer than it is wide. */
static inline bool vn_is_sliver(const vn_vec3 corners[3])
{
    vn_vec3 a = vn_sub(corners[1], corners[0]), b = vn_sub(corners[2], corners[0]);
    vn_vec3 normal = vn_cross(a, b);
    double length_squared = vn_max(vn_dot(a, a), vn_dot(b, b));
    return 1024 * vn_dot(normal, normal) < length_squared * length_squared;
}

#endif
