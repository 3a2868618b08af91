/* The constrained Delaunay triangulation of points in a plane. */
#ifndef VN_GEOMETRY_DELAUNAY_H
#define VN_GEOMETRY_DELAUNAY_H

#include "geometry/trimesh.h"
#include "geometry/vec2.h"

/* An edge that the triangulation must have. The winding number on its left is higher by `weight`
   than on its right. Those with a weight form closed loops; a break line has none. */
typedef struct {
    uint32_t from, to;
    int64_t weight;
} vn_constraint;

typedef VN_ARRAY(vn_constraint) vn_constraint_array;

/* Starts zeroed, and may be built again and again, which reuses its memory. The triangles cover
   the convex hull, and each edge of the hull has one more outside it, whose third corner is
   `infinity`. Points that are all on a line give no triangles. */
typedef struct {
    size_t triangle_count;
    uint32_t infinity; /* the number of points */
    uint32_t *corners; /* three for each triangle, counter-clockwise */
    uint32_t *twins;   /* for each half-edge, the one that runs the other way */
    uint32_t *same;    /* for each point, the one at the same place that the triangles use */
    int64_t *windings; /* for each triangle; 0 outside the hull */
    bool altered;      /* a point was repeated, or a constraint was divided at a point on it */

    /* The rest is working memory. */
    VN_ARRAY(uint64_t) block;
    vn_constraint_array pieces;
    vn_u32_array crossing, suspect;
} vn_delaunay;

/* VN_BAD_ARGUMENT if two constraints cross other than at one of the points. VN_OUT_OF_RANGE past
   700 million points or VN_EXACT_LIMIT, or if constraints cross hundreds of edges for each point.
 */
VN_SHARED vn_status vn_delaunay_build(const vn_allocator *mem, vn_delaunay *delaunay,
                                      const vn_vec2 *points, size_t point_count,
                                      const vn_constraint *constraints, size_t constraint_count);
VN_SHARED void vn_delaunay_free(const vn_allocator *mem, vn_delaunay *delaunay);

static inline bool vn_delaunay_is_outside(const vn_delaunay *delaunay, size_t triangle)
{
    const uint32_t *corner = delaunay->corners + 3 * triangle, infinity = delaunay->infinity;
    return corner[0] == infinity || corner[1] == infinity || corner[2] == infinity;
}

/* ---- The same step by step, for a caller that chooses the points and their order ---- */

/* It borrows the points, which must all differ, and fills `out` but for `same`. Circles are
   decided exactly. */
typedef struct {
    const vn_allocator *mem;
    vn_delaunay *out;
    const vn_vec2 *points;
    uint32_t infinity, *corners, *twins;
    uint32_t *piece_of; /* for each half-edge, 1 + its index in `pieces`; 0 if it is free to flip */
    uint32_t *edge_at;  /* for each point that is in, a half-edge that leaves it */
    uint32_t *stack;    /* with room for all triangles */
    int64_t crossings_left;
    bool is_exact;
} vn_triangulator;

/* `first` is a counter-clockwise triangle. Unless it is `constrained` it takes less memory, and
   can have neither constraints nor windings. Statuses here are those of vn_delaunay_build. */
vn_status vn_triangulator_start(const vn_allocator *mem, vn_delaunay *delaunay,
                                const vn_vec2 *points, size_t point_count, const uint32_t first[3],
                                bool constrained, vn_triangulator *b);
/* `near` is a point that is in. One that is in already changes nothing. False without memory. */
bool vn_triangulator_add(vn_triangulator *b, uint32_t point, uint32_t near);
/* Between points that are in. */
vn_status vn_triangulator_constrain(vn_triangulator *b, vn_constraint constraint);
/* Walks from the half-edge `entry` to one of the triangle that holds the point, which is the one
   that it lies on if `*on_edge`. */
uint32_t vn_triangulator_locate(const vn_triangulator *b, vn_vec2 point, uint32_t entry,
                                bool *on_edge);
/* Fills in the windings. */
void vn_triangulator_wind(vn_triangulator *b);

static inline bool vn_triangulator_is_fixed(const vn_triangulator *b, uint32_t edge)
{
    return b->out->pieces.count && b->piece_of[edge];
}

#endif
