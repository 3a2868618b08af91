/* The half-edges of a triangulation in the making: moving about them, and flipping one. A point at
   infinity closes the hull, so every half-edge has a twin. */
#ifndef VN_GEOMETRY_DELAUNAY_EDGES_H
#define VN_GEOMETRY_DELAUNAY_EDGES_H

#include "geometry/delaunay/delaunay.h"
#include "geometry/predicates.h"

typedef vn_triangulator builder;

static inline uint32_t next(uint32_t edge)
{
    return vn_next_half_edge(edge);
}

static inline uint32_t previous(uint32_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static inline uint32_t end_of(const builder *b, uint32_t edge)
{
    return b->corners[next(edge)];
}

/* The third corner of the half-edge's triangle. */
static inline uint32_t apex_of(const builder *b, uint32_t edge)
{
    return b->corners[previous(edge)];
}

/* The next half-edge that leaves the same point, counter-clockwise. */
static inline uint32_t turn(const builder *b, uint32_t edge)
{
    return b->twins[previous(edge)];
}

static inline int orient(const builder *b, uint32_t from, uint32_t to, uint32_t point)
{
    return vn_orient2(b->points[from], b->points[to], b->points[point]);
}

static inline void pair(builder *b, uint32_t edge, uint32_t twin)
{
    b->twins[edge] = twin;
    b->twins[twin] = edge;
}

/* Swaps the diagonal of the two triangles at `edge`. Afterwards `edge`, and the half-edge after its
   former twin, face the former apex of `edge`. */
static inline void flip(builder *b, uint32_t edge)
{
    uint32_t twin = b->twins[edge], before = previous(edge), twin_before = previous(twin);
    b->edge_at[b->corners[edge]] = next(twin);
    b->edge_at[b->corners[twin]] = next(edge);
    b->corners[edge] = b->corners[twin_before];
    b->corners[twin] = b->corners[before];
    b->edge_at[b->corners[edge]] = edge;
    b->edge_at[b->corners[twin]] = twin;
    pair(b, edge, b->twins[twin_before]);
    pair(b, twin, b->twins[before]);
    pair(b, before, twin_before);
    if (b->out->pieces.count) {
        b->piece_of[edge] = b->piece_of[twin_before];
        b->piece_of[twin] = b->piece_of[before];
        b->piece_of[before] = b->piece_of[twin_before] = 0;
    }
}

/* Whether the half-edge's apex is in the circle of the triangle across it. The circle of a triangle
   outside the hull is the half-plane beyond the hull's edge. */
static inline bool is_illegal(const builder *b, uint32_t edge)
{
    uint32_t from = b->corners[edge], to = end_of(b, edge);
    uint32_t apex = apex_of(b, edge), across = apex_of(b, b->twins[edge]);
    if (across == b->infinity || apex == b->infinity || vn_triangulator_is_fixed(b, edge))
        return false;
    if (from == b->infinity)
        return orient(b, across, to, apex) > 0;
    if (to == b->infinity)
        return orient(b, from, across, apex) > 0;
    const vn_vec2 *at = b->points;
    return b->is_exact ? vn_is_in_circle(at[to], at[from], at[across], at[apex])
                       : vn_is_clearly_in_circle(at[to], at[from], at[across], at[apex]);
}

/* ---- points.c ---- */

/* The first triangle, which is counter-clockwise, and the three outside it. */
void vn_triangulator_begin(builder *b, const uint32_t first[3]);
/* At what vn_triangulator_locate found. Returns the point, or the one that was at its place. */
uint32_t vn_triangulator_insert(builder *b, uint32_t point, uint32_t edge, bool on_edge);

#endif
