/* Cutting polygons with holes into triangles. Loops may run either way, repeat points, touch and
   cross: what an odd number of them surround is filled. Coordinates that are not finite, or past
   VN_EXACT_LIMIT, give VN_OUT_OF_RANGE, and so do loops that cross far more often than they have
   corners. */
#ifndef VN_GEOMETRY_TRIANGULATE_H
#define VN_GEOMETRY_TRIANGULATE_H

#include "geometry/delaunay/delaunay.h"
#include "geometry/region.h"
#include "geometry/wireframe.h"

/* Appends counter-clockwise triples of indices into the region's points. Points after the last loop
   are interior points, and with any of those the result is constrained Delaunay. Points at one
   place are all named by one of them, and points are appended where loops cross. */
VN_SHARED vn_status vn_triangulate_region(const vn_allocator *mem, vn_region *region,
                                          vn_u32_array *triangles);

/* Appends the faces of a nearly flat polygon. `corners` index the mesh's points, and `ends` has the
   index in `corners` after each loop. The faces turn as the largest loop does. Unless loops cross,
   which appends points, they have every edge of the loops, so that neighbours stay closed; where a
   corner lies on an edge, that takes a face without area. A failure changes nothing. */
VN_SHARED vn_status vn_trimesh_add_polygon(const vn_allocator *mem, vn_trimesh *mesh,
                                           const uint32_t *corners, const uint32_t *ends,
                                           size_t loop_count, uint32_t tag);

/* 1 for a counter-clockwise loop that is convex with a clear turn at each corner, -1 for a
   clockwise one, and otherwise 0. */
VN_SHARED int vn_convex_turn(const vn_vec2 *points, size_t count);

/* Triangle `index` of the count - 2 that zigzag across a convex loop, turning as it does. */
static inline void vn_convex_triangle(size_t count, size_t index, uint32_t corners[3])
{
    uint32_t low = (uint32_t)(index + 1) / 2, high = (uint32_t)(count - 1 - index / 2);
    corners[0] = low;
    corners[1] = index % 2 ? high - 1 : low + 1;
    corners[2] = high;
}

/* Snaps a wireframe at z = 0, and triangulates all its points with its wires as constraints. */
vn_status vn_wireframe_triangulate(vn_wireframe *frame, double radius, vn_delaunay *delaunay);
/* The same for one that is snapped already. */
vn_status vn_snapped_triangulate(const vn_wireframe *frame, vn_delaunay *delaunay);

#endif
