/* Putting a constraint into a triangulation, by flipping away the edges that cross it (Sloan,
   1993), and the winding numbers that the constraints give. */
#include "geometry/delaunay/edges.h"

/* The half-edge between two points, or VN_NONE. Turning about both at once costs no more than the
   one with fewer edges. */
static uint32_t find_edge(const builder *b, uint32_t from, uint32_t to)
{
    uint32_t forward = b->edge_at[from], backward = b->edge_at[to];
    do {
        if (end_of(b, forward) == to)
            return forward;
        if (end_of(b, backward) == from)
            return b->twins[backward];
        forward = turn(b, forward);
        backward = turn(b, backward);
    } while (forward != b->edge_at[from] && backward != b->edge_at[to]);
    return VN_NONE;
}

/* Flips move half-edges, so lists name an edge by its two points. */
static bool list_edge(const builder *b, vn_u32_array *list, uint32_t from, uint32_t to)
{
    return vn_push(b->mem, list, from) && vn_push(b->mem, list, to);
}

/* The half-edge that leaves `from` along the line to `to`, or else the one just to its right. */
static uint32_t edge_towards(const builder *b, uint32_t from, uint32_t to)
{
    vn_vec2 origin = b->points[from], direction = vn_sub2(b->points[to], origin);
    for (uint32_t edge = b->edge_at[from];; edge = turn(b, edge)) {
        uint32_t end = end_of(b, edge), apex = apex_of(b, edge);
        if (end == b->infinity)
            continue;
        int side = orient(b, from, to, end);
        if (side == 0 && vn_dot2(vn_sub2(b->points[end], origin), direction) > 0)
            return edge;
        if (side < 0 && apex != b->infinity && orient(b, from, to, apex) > 0)
            return edge;
    }
}

/* Lists the edges that cross the line from `from` to `*to`, and shortens it to the first point that
   lies on it. */
static vn_status list_crossings(builder *b, uint32_t from, uint32_t *to)
{
    b->out->crossing.count = 0;
    uint32_t edge = edge_towards(b, from, *to), reached = end_of(b, edge);
    int side = orient(b, from, *to, reached);
    for (edge = next(edge); side != 0;) {
        if (b->piece_of[edge])
            return VN_BAD_ARGUMENT;
        if (!list_edge(b, &b->out->crossing, b->corners[edge], end_of(b, edge)))
            return VN_OUT_OF_MEMORY;
        uint32_t entry = b->twins[edge];
        reached = apex_of(b, entry);
        side = reached == *to ? 0 : orient(b, from, *to, reached);
        edge = side < 0 ? previous(entry) : next(entry);
    }
    *to = reached;
    return VN_OK;
}

/* Flips the crossing edges until none is left. One in a quadrilateral that is not convex has to
   wait for another pass. The new edges are suspects. */
static bool flip_crossings(builder *b, uint32_t from, uint32_t to)
{
    vn_u32_array *crossing = &b->out->crossing;
    while (crossing->count) {
        b->crossings_left -= (int64_t)crossing->count / 2;
        if (b->crossings_left < 0)
            return false;
        size_t kept = 0;
        for (size_t i = 0; i < crossing->count; i += 2) {
            uint32_t u = crossing->items[i], v = crossing->items[i + 1], edge = find_edge(b, u, v);
            uint32_t apex = apex_of(b, edge), across = apex_of(b, b->twins[edge]);
            bool crosses = true;
            if (orient(b, apex, across, u) * orient(b, apex, across, v) < 0) {
                flip(b, edge);
                u = apex;
                v = across;
                bool touches = u == from || u == to || v == from || v == to;
                crosses = !touches && orient(b, from, to, u) != orient(b, from, to, v);
            }
            if (crosses) {
                crossing->items[kept++] = u;
                crossing->items[kept++] = v;
            } else if (!list_edge(b, &b->out->suspect, u, v)) {
                return false;
            }
        }
        crossing->count = kept;
    }
    return true;
}

static bool legalise_suspects(builder *b)
{
    vn_u32_array *suspect = &b->out->suspect;
    while (suspect->count) {
        suspect->count -= 2;
        uint32_t u = suspect->items[suspect->count], v = suspect->items[suspect->count + 1];
        uint32_t edge = find_edge(b, u, v);
        if (edge == VN_NONE || !is_illegal(b, edge))
            continue;
        uint32_t apex = apex_of(b, edge), across = apex_of(b, b->twins[edge]);
        flip(b, edge);
        if (!list_edge(b, suspect, u, apex) || !list_edge(b, suspect, v, apex) ||
            !list_edge(b, suspect, u, across) || !list_edge(b, suspect, v, across))
            return false;
    }
    return true;
}

static bool fix_edge(builder *b, uint32_t edge, int64_t weight)
{
    vn_constraint_array *pieces = &b->out->pieces;
    if (!b->piece_of[edge]) {
        if (!vn_push(b->mem, pieces, (vn_constraint){b->corners[edge], end_of(b, edge), 0}))
            return false;
        b->piece_of[edge] = b->piece_of[b->twins[edge]] = (uint32_t)pieces->count;
    }
    vn_constraint *piece = &pieces->items[b->piece_of[edge] - 1];
    piece->weight += piece->from == b->corners[edge] ? weight : -weight;
    return true;
}

bool vn_triangulator_add(builder *b, uint32_t point, uint32_t near)
{
    bool on_edge;
    uint32_t edge = vn_triangulator_locate(b, b->points[point], b->edge_at[near], &on_edge);
    uint32_t divided = on_edge && vn_triangulator_is_fixed(b, edge) ? b->piece_of[edge] : 0;
    if (vn_triangulator_insert(b, point, edge, on_edge) != point || !divided)
        return true;
    vn_constraint piece = b->out->pieces.items[divided - 1];
    return fix_edge(b, find_edge(b, piece.from, point), piece.weight) &&
           fix_edge(b, find_edge(b, point, piece.to), piece.weight);
}

vn_status vn_triangulator_constrain(builder *b, vn_constraint constraint)
{
    uint32_t from = constraint.from, goal = constraint.to;
    while (from != goal) {
        uint32_t to = goal, edge = find_edge(b, from, to);
        if (edge == VN_NONE) {
            VN_TRY(list_crossings(b, from, &to));
            if (!flip_crossings(b, from, to))
                return b->crossings_left < 0 ? VN_OUT_OF_RANGE : VN_OUT_OF_MEMORY;
            edge = find_edge(b, from, to);
        }
        if (!fix_edge(b, edge, constraint.weight) || !legalise_suspects(b))
            return VN_OUT_OF_MEMORY;
        b->out->altered |= to != goal;
        from = to;
    }
    return VN_OK;
}

/* It spreads them from outside the hull. */
void vn_triangulator_wind(builder *b)
{
    const int64_t unknown = INT64_MIN;
    int64_t *windings = b->out->windings;
    for (size_t i = 0; i < b->out->triangle_count; i++)
        windings[i] = unknown;
    b->stack[0] = b->edge_at[b->infinity] / 3;
    windings[b->stack[0]] = 0;
    for (size_t pending = 1; pending;) {
        uint32_t triangle = b->stack[--pending];
        for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
            uint32_t neighbour = b->twins[edge] / 3;
            if (windings[neighbour] != unknown)
                continue;
            windings[neighbour] = windings[triangle];
            if (b->piece_of[edge]) {
                const vn_constraint *piece = &b->out->pieces.items[b->piece_of[edge] - 1];
                bool from_left = piece->from == b->corners[edge];
                windings[neighbour] += from_left ? -piece->weight : piece->weight;
            }
            b->stack[pending++] = neighbour;
        }
    }
}
