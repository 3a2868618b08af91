/* Constrained Delaunay triangulation by edge flips, with exact predicates.

   Points go in one at a time, and then the constraints. The points come in rounds of random
   samples, each along a space-filling curve, which keeps walks short and takes n log n time
   whatever the input's order (Amenta, Choi and Rote, 2003).

   In vn_delaunay_build, four points on one circle within rounding keep the diagonal that they have.
   Either is valid, and to decide exactly would take most of the time for round profiles. */
#include "base/sort.h"
#include "geometry/delaunay/edges.h"
#include "geometry/hilbert.h"

enum { MOST_POINTS = 700000000, FEW_POINTS = 96 };

/* Constraints that each cross most edges would take work by the square of their number. */
enum { FREE_CROSSINGS = 1 << 24, CROSSINGS_A_POINT = 256 };

/* False if all points are on a line. */
static bool choose_first(const builder *b, uint32_t first[3])
{
    uint32_t count = b->infinity, second = 1;
    while (second < count && vn_equal2(b->points[0], b->points[second]))
        second++;
    uint32_t third = second + 1;
    while (third < count && orient(b, 0, second, third) == 0)
        third++;
    if (third >= count)
        return false;
    bool counter_clockwise = orient(b, 0, second, third) > 0;
    first[0] = 0;
    first[1] = counter_clockwise ? second : third;
    first[2] = counter_clockwise ? third : second;
    return true;
}

typedef struct {
    uint64_t key;
    uint32_t point;
} ranked_point;

static int compare_ranks(const void *first, const void *second)
{
    const ranked_point *a = first, *b = second;
    return a->key != b->key ? VN_COMPARE(a->key, b->key) : VN_COMPARE(a->point, b->point);
}

enum { CURVE_BITS = 30 };

/* The order of insertion, for the caller to free. Each round has eight times the points of the one
   before. */
static ranked_point *rank_points(const builder *b)
{
    ranked_point *ranks;
    if (!vn_new(b->mem, ranks, b->infinity))
        return NULL;
    vn_box box = vn_empty_box();
    for (uint32_t i = 0; i < b->infinity; i++)
        vn_box_add(&box, vn_vec(b->points[i].x, b->points[i].y, 0));
    double size = vn_largest(vn_box_size(box)), steps = (1 << CURVE_BITS) - 1;
    for (uint32_t i = 0; i < b->infinity; i++) {
        uint64_t round = 15;
        for (uint64_t dice = vn_mix(i + 1); round > 0 && dice % 8 == 0; dice /= 8)
            round--;
        uint64_t position = vn_hilbert_position(
            (uint32_t)((b->points[i].x - box.min.x) / size * steps),
            (uint32_t)((b->points[i].y - box.min.y) / size * steps), CURVE_BITS);
        ranks[i] = (ranked_point){round << 2 * CURVE_BITS | position, i};
    }
    qsort(ranks, b->infinity, sizeof *ranks, compare_ranks);
    return ranks;
}

static vn_status insert_points(builder *b, const uint32_t first[3])
{
    bool is_ranked = b->infinity > FEW_POINTS;
    ranked_point *ranks = is_ranked ? rank_points(b) : NULL;
    if (is_ranked && !ranks)
        return VN_OUT_OF_MEMORY;
    uint32_t last = first[0];
    for (uint32_t i = 0; i < b->infinity; i++) {
        uint32_t point = ranks ? ranks[i].point : i;
        if (point == first[0] || point == first[1] || point == first[2])
            continue;
        bool on_edge;
        uint32_t edge = vn_triangulator_locate(b, b->points[point], b->edge_at[last], &on_edge);
        last = b->out->same[point] = vn_triangulator_insert(b, point, edge, on_edge);
        b->out->altered |= last != point;
    }
    vn_free(b->mem, ranks);
    return VN_OK;
}

/* All arrays whose sizes follow from the number of points share one block. */
static bool lay_out(builder *b, bool constrained)
{
    vn_delaunay *out = b->out;
    size_t points = (size_t)b->infinity + 1, triangles = 2 * points, edges = 3 * triangles;
    uint64_t words = triangles + (3 * (uint64_t)edges + triangles + 2 * points) / 2;
    if (words > SIZE_MAX / 8 || !vn_reserve(b->mem, &out->block, (size_t)words))
        return false;
    out->windings = (int64_t *)out->block.items;
    out->corners = b->corners = (uint32_t *)(out->windings + triangles);
    out->twins = b->twins = b->corners + edges;
    b->piece_of = b->twins + edges;
    b->stack = b->piece_of + edges;
    b->edge_at = b->stack + triangles;
    out->same = b->edge_at + points;
    if (constrained)
        memset(b->piece_of, 0, edges * sizeof *b->piece_of);
    return true;
}

static vn_status prepare(const vn_allocator *mem, vn_delaunay *delaunay, const vn_vec2 *points,
                         size_t point_count, bool constrained, builder *b)
{
    delaunay->triangle_count = delaunay->pieces.count = delaunay->suspect.count = 0;
    delaunay->altered = false;
    if (point_count > MOST_POINTS)
        return VN_OUT_OF_RANGE;
    for (size_t i = 0; i < point_count; i++)
        if (!vn_within(vn_vec(points[i].x, points[i].y, 0), VN_EXACT_LIMIT))
            return VN_OUT_OF_RANGE;
    delaunay->infinity = (uint32_t)point_count;
    *b = (builder){mem, delaunay, points, delaunay->infinity,
                   .crossings_left = FREE_CROSSINGS + CROSSINGS_A_POINT * (int64_t)point_count};
    return lay_out(b, constrained) ? VN_OK : VN_OUT_OF_MEMORY;
}

vn_status vn_triangulator_start(const vn_allocator *mem, vn_delaunay *delaunay,
                                const vn_vec2 *points, size_t point_count, const uint32_t first[3],
                                bool constrained, builder *b)
{
    VN_TRY(prepare(mem, delaunay, points, point_count, constrained, b));
    b->is_exact = true;
    vn_triangulator_begin(b, first);
    return VN_OK;
}

vn_status vn_delaunay_build(const vn_allocator *mem, vn_delaunay *delaunay, const vn_vec2 *points,
                            size_t point_count, const vn_constraint *constraints,
                            size_t constraint_count)
{
    builder b;
    VN_TRY(prepare(mem, delaunay, points, point_count, true, &b));
    for (uint32_t i = 0; i < b.infinity; i++)
        delaunay->same[i] = i;
    uint32_t first[3];
    if (!choose_first(&b, first))
        return VN_OK;
    vn_triangulator_begin(&b, first);
    VN_TRY(insert_points(&b, first));
    for (size_t i = 0; i < constraint_count; i++) {
        vn_constraint constraint = constraints[i];
        constraint.from = delaunay->same[constraint.from];
        constraint.to = delaunay->same[constraint.to];
        VN_TRY(vn_triangulator_constrain(&b, constraint));
    }
    vn_triangulator_wind(&b);
    return VN_OK;
}

void vn_delaunay_free(const vn_allocator *mem, vn_delaunay *delaunay)
{
    vn_free(mem, delaunay->block.items);
    vn_free(mem, delaunay->pieces.items);
    vn_free(mem, delaunay->crossing.items);
    vn_free(mem, delaunay->suspect.items);
    *delaunay = (vn_delaunay){0};
}
