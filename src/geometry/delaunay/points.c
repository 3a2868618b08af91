/* Putting a point into a triangulation. A walk finds its triangle, which is split, and flips
   restore the empty circles (Lawson, 1977). */
#include "geometry/delaunay/edges.h"

/* Returns the half-edge from `first` to `second`. */
static uint32_t add_triangle(builder *b, uint32_t first, uint32_t second, uint32_t third)
{
    uint32_t edge = 3 * (uint32_t)b->out->triangle_count++, corners[3] = {first, second, third};
    for (uint32_t i = 0; i < 3; i++) {
        b->corners[edge + i] = corners[i];
        b->edge_at[corners[i]] = edge + i;
    }
    return edge;
}

/* Makes three triangles of the one that has `edge`. `rim` gets the half-edges that face the point,
   `edge` first. */
static void split(builder *b, uint32_t edge, uint32_t point, uint32_t rim[3])
{
    uint32_t after = next(edge), before = previous(edge), apex = b->corners[before];
    rim[0] = edge;
    rim[1] = add_triangle(b, b->corners[after], apex, point);
    rim[2] = add_triangle(b, apex, b->corners[edge], point);
    b->corners[before] = point;
    pair(b, rim[1], b->twins[after]);
    pair(b, rim[2], b->twins[before]);
    pair(b, after, rim[1] + 2);
    pair(b, rim[1] + 1, rim[2] + 2);
    pair(b, rim[2] + 1, before);
    if (b->out->pieces.count) {
        b->piece_of[rim[1]] = b->piece_of[after];
        b->piece_of[rim[2]] = b->piece_of[before];
        b->piece_of[after] = b->piece_of[before] = 0;
    }
}

/* The order in which edges are tried varies, so the walk ends in any triangulation (Devillers, Pion
   and Teillaud, 2002). */
uint32_t vn_triangulator_locate(const builder *b, vn_vec2 point, uint32_t entry, bool *on_edge)
{
    if (b->corners[entry] == b->infinity)
        entry = next(entry);
    while (vn_delaunay_is_outside(b->out, entry / 3))
        entry = turn(b, entry);
    uint64_t dice = entry;
    for (int edges_to_try = 3;; edges_to_try = 2) {
        dice = vn_mix(dice + 1);
        uint32_t edge = entry, touched = VN_NONE;
        int side = 0;
        for (int i = 0; i < edges_to_try && side >= 0; i++) {
            edge = dice & 1 ? next(edge) : previous(edge);
            side = vn_orient2(b->points[b->corners[edge]], b->points[end_of(b, edge)], point);
            touched = side == 0 ? edge : touched;
        }
        if (side >= 0) {
            *on_edge = touched != VN_NONE;
            return *on_edge ? touched : edge;
        }
        entry = b->twins[edge];
        if (apex_of(b, entry) == b->infinity) {
            *on_edge = false;
            return entry;
        }
    }
}

uint32_t vn_triangulator_insert(builder *b, uint32_t point, uint32_t edge, bool on_edge)
{
    if (on_edge && vn_equal2(b->points[b->corners[edge]], b->points[point]))
        return b->corners[edge];
    if (on_edge && vn_equal2(b->points[end_of(b, edge)], b->points[point]))
        return end_of(b, edge);
    split(b, edge, point, b->stack);
    size_t pending = 3;
    if (on_edge) { /* the first of the three triangles has no area */
        b->stack[pending++] = next(b->twins[edge]);
        flip(b, edge);
    }
    while (pending) {
        edge = b->stack[pending - 1];
        if (is_illegal(b, edge)) {
            b->stack[pending++] = next(b->twins[edge]);
            flip(b, edge);
        } else {
            pending--;
        }
    }
    return point;
}

void vn_triangulator_begin(builder *b, const uint32_t first[3])
{
    uint32_t front = add_triangle(b, first[0], first[1], first[2]);
    uint32_t back = add_triangle(b, first[0], first[2], first[1]), rim[3];
    for (uint32_t i = 0; i < 3; i++)
        pair(b, front + i, back + 2 - i);
    split(b, back, b->infinity, rim);
}
