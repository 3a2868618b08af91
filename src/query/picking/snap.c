/* Snapping: gather what the source has near the cursor, and take the best one that can be seen.
   Targets rank by kind and then by pixels from the cursor, and a ray to each in turn tells whether
   something hides it. */
#include "base/sort.h"
#include "geometry/triangle.h"
#include "query/picking/probe.h"
#include "sky/sky.h"

enum { LARGEST_FACE = 256 }; /* triangles that are searched on either side for a polygon's others */

typedef struct {
    vn_candidate source;
    vn_vec3 point;
    uint32_t kind;
    double pixels, depth;
} target;

typedef struct {
    vn_probe probe;
    const vn_allocator *mem;
    VN_ARRAY(target) targets;
} gathering;

/* Keeps a point of the model if it is near the cursor and not clipped. This and the functions that
   call it are false without memory. */
static bool consider(gathering *g, const vn_candidate *c, uint32_t kind, vn_vec3 point)
{
    vn_vec3 at = vn_probe_project(&g->probe, vn_probe_relative(&g->probe, point));
    double squared = at.x * at.x + at.y * at.y;
    bool in_reach =
        at.z >= g->probe.sight.near_depth && !(squared > g->probe.reach * g->probe.reach);
    if (!in_reach || !vn_probe_keeps(&g->probe, point))
        return true;
    return vn_push(g->mem, &g->targets, (target){*c, point, kind, sqrt(squared), at.z});
}

static bool consider_edge(gathering *g, const vn_candidate *c, vn_vec3 a, vn_vec3 b)
{
    double t =
        vn_segment_near_line(vn_splat(0), g->probe.direction, vn_probe_relative(&g->probe, a),
                             vn_probe_relative(&g->probe, b));
    return consider(g, c, VN_SNAP_EDGE, vn_lerp(a, b, t));
}

/* Whether a neighbour in the shape is a piece of the same source element. `other` may be one before
   the first or after the last. */
static bool continues(const vn_candidate *c, size_t other)
{
    const uint32_t *elements = c->shape->elements;
    return elements && other < c->shape->count && elements[other] == elements[c->primitive];
}

/* The pieces of a curve have no ends or middles of their own. */
static bool gather_line(gathering *g, const vn_candidate *c, const vn_vec3 *ends)
{
    bool starts = !continues(c, c->primitive - 1), stops = !continues(c, c->primitive + 1);
    bool ok = true;
    if (starts)
        ok = consider(g, c, VN_SNAP_VERTEX, ends[0]);
    if (ok && stops)
        ok = consider(g, c, VN_SNAP_VERTEX, ends[1]);
    if (ok && starts && stops)
        ok = consider(g, c, VN_SNAP_MIDPOINT, vn_midpoint(ends[0], ends[1]));
    return ok && consider_edge(g, c, ends[0], ends[1]);
}

/* The source's polygon that a triangle was cut from. */
typedef struct {
    bool diagonal[3]; /* for each edge of that triangle: another of the polygon's has it too */
    vn_vec3 moment;   /* of the area, about the triangle's first corner */
    double area;      /* twice, as is the moment */
} polygon;

static polygon polygon_around(const vn_candidate *c, const vn_vec3 *corners)
{
    size_t first = c->primitive, last = c->primitive;
    while (c->primitive - first < LARGEST_FACE && continues(c, first - 1))
        first--;
    while (last - c->primitive < LARGEST_FACE && continues(c, last + 1))
        last++;
    polygon whole = {0};
    for (size_t piece = first; piece <= last; piece++) {
        vn_vec3 other[3];
        vn_part_corners(c->holder, c->part, piece, other);
        double weight = vn_length(vn_triangle_normal(other));
        bool shared[3] = {0};
        for (int i = 0; i < 3; i++) {
            whole.moment = vn_along(whole.moment, vn_sub(other[i], corners[0]), weight / 3);
            for (int j = 0; j < 3; j++)
                shared[j] |= piece != c->primitive && vn_equal(other[i], corners[j]);
        }
        whole.area += weight;
        for (int i = 0; i < 3; i++)
            whole.diagonal[i] |= shared[i] && shared[(i + 1) % 3];
    }
    return whole;
}

/* A polygon's diagonals are no edges, and its centre is that of all its triangles. */
static bool gather_face(gathering *g, const vn_candidate *c, const vn_vec3 *corners)
{
    polygon whole = polygon_around(c, corners);
    bool ok = true;
    for (int i = 0; ok && i < 3; i++) {
        vn_vec3 a = corners[i], b = corners[(i + 1) % 3];
        ok = consider(g, c, VN_SNAP_VERTEX, a);
        if (ok && !whole.diagonal[i])
            ok = consider(g, c, VN_SNAP_MIDPOINT, vn_midpoint(a, b)) && consider_edge(g, c, a, b);
    }
    if (!ok || whole.area == 0)
        return ok;
    return consider(g, c, VN_SNAP_FACE_CENTRE, vn_along(corners[0], whole.moment, 1 / whole.area));
}

static vn_status gather(vn_probe *probe, const vn_candidate *c, vn_error *err)
{
    gathering *g = (gathering *)probe;
    vn_vec3 corners[3] = {0};
    if (c->shape->role != VN_ROLE_SOURCE)
        return VN_OK;
    size_t count = vn_part_corners(c->holder, c->part, c->primitive, corners);
    bool ok = count == 3   ? gather_face(g, c, corners)
              : count == 2 ? gather_line(g, c, corners)
                           : consider(g, c, VN_SNAP_POINT, corners[0]);
    return ok ? VN_OK : vn_fail_memory(err);
}

static uint32_t rank_of(const target *t)
{
    return t->kind == VN_SNAP_POINT ? VN_SNAP_VERTEX : t->kind;
}

static int best_first(const void *a, const void *b)
{
    const target *x = a, *y = b;
    int orders[] = {VN_COMPARE(rank_of(x), rank_of(y)), VN_COMPARE(x->pixels, y->pixels),
                    VN_COMPARE(x->depth, y->depth),
                    VN_COMPARE(x->source.model->id, y->source.model->id),
                    VN_COMPARE((uintptr_t)x->source.part, (uintptr_t)y->source.part)};
    for (size_t i = 0; i < VN_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return VN_COMPARE(x->source.primitive, y->source.primitive);
}

static vn_status is_in_sight(vn_scene *scene, const vn_eye_frame *frame, double point_size,
                             const target *t, bool *seen, vn_error *err)
{
    vn_vec3 relative = vn_model_relative(t->source.model, t->point, &frame->eye).offset;
    vn_vec3 at = vn_project(frame, relative);
    /* The faces that meet at the target must not hide it, even where the ray grazes them. */
    double slack = vn_pixel_size(frame, at.z) * 1e-3 + 1e-7;
    if (t->source.shape->primitive == VN_LINES)
        slack += (t->source.shape->material.pixels + 1) * vn_pixel_size(frame, at.z);
    vn_sight sight;
    vn_hit blocker;
    VN_TRY(vn_sight_through(frame, at.x, at.y, point_size, &sight, err));
    VN_TRY(vn_first_in_sight(scene, &sight, at.z * (1 - 0x1p-48) - slack, true, &blocker, err));
    *seen = !blocker.object.id && !vn_sky_hides(vn_sky_of(scene), relative, NULL);
    return VN_OK;
}

vn_status vn_snap(vn_scene *scene, const vn_eye_frame *frame, const vn_sight *sight, double radius,
                  vn_hit *out, vn_error *err)
{
    gathering g = {.probe = {.sight = *sight, .reach = radius, .end = INFINITY, .meet = gather},
                   .mem = &scene->host.mem};
    vn_status status = vn_probe_scene(scene, &g.probe, err);
    if (g.targets.count)
        qsort(g.targets.items, g.targets.count, sizeof(target), best_first);
    bool seen = false;
    for (size_t i = 0; !status && !seen && i < g.targets.count; i++) {
        const target *t = &g.targets.items[i];
        bool tried =
            i > 0 && t[-1].source.model == t->source.model && vn_equal(t[-1].point, t->point);
        if (tried)
            continue;
        status = is_in_sight(scene, frame, sight->point_size, t, &seen, err);
        if (seen) {
            *out = vn_model_hit(t->source.model, t->source.holder, t->source.part,
                                t->source.primitive, t->point, &frame->eye);
            out->snap = t->kind;
        }
    }
    vn_free(g.mem, g.targets.items);
    return status;
}
