/* Breaklines and boundaries: segments and closed rings, about the origin of the work at hand. */
#ifndef VN_QUERY_TERRAIN_LINES_H
#define VN_QUERY_TERRAIN_LINES_H

#include "base/number.h"
#include "geometry/vec2.h"
#include "query/trees/bvh.h"
#include "scene/scene.h"

#define VN_SAME_PLACE 1e-6  /* metres in plan */
#define VN_SAME_HEIGHT 1e-3 /* metres by which two heights of one place may differ unremarked */

typedef VN_ARRAY(vn_vec3) vn_points;

static inline vn_vec2 vn_in_plan(vn_vec3 point)
{
    return vn_xy(point.x, point.y);
}

typedef struct {
    char text[2 * sizeof(vn_number_text) + 2];
} vn_place_text;

/* "X, Y" for a message. */
vn_place_text vn_describe_place(const vn_pos *origin, vn_vec3 point);

/* ---- lines.c: reading them from objects ---- */

typedef struct {
    const vn_model_data *owner; /* vn_source_of has its numbers */
    const vn_part *part;
    const vn_shape *shape;
} vn_chosen_part;

/* The parts of the objects, in the scene's order. */
vn_status vn_visit_parts(const vn_scene *scene, const vn_object *objects, size_t count,
                         vn_status (*visit)(void *context, const vn_chosen_part *chosen,
                                            vn_error *err),
                         void *context, vn_error *err);

typedef struct {
    vn_vec3 ends[2];
    const char *name; /* of its line, borrowed */
    bool is_listed;   /* its line is a list of corners, which need not repeat the first to close */
} vn_segment;
typedef VN_ARRAY(vn_segment) vn_segments;

/* Appends the objects' segments. If they have none, each object's points are joined in order. */
vn_status vn_gather_segments(const vn_scene *scene, const vn_object *objects, size_t count,
                             const vn_pos *origin, vn_segments *out, vn_error *err);

/* ---- rings.c ---- */

typedef struct {
    char *name;          /* owned, and unlike the others' */
    size_t first, count; /* among the sides, which follow each other round it */
    vn_box box;          /* in plan, at a height of 0 */
    double area;         /* in plan */
    double lowest, highest;
    bool is_hole; /* it lies within an odd number of others */
} vn_outline;

typedef struct {
    VN_ARRAY(vn_outline) list;
    vn_segments sides; /* every ring is counter-clockwise */
    vn_bvh tree;       /* of the sides */
    uint32_t *ring_of; /* for each side */
} vn_rings;

/* It refuses a ring that crosses itself, and objects without any. Free it on failure too. */
vn_status vn_gather_rings(vn_scene *scene, const vn_object *objects, size_t count,
                          const vn_pos *origin, bool warns, vn_rings *out, vn_error *err);
void vn_rings_free(const vn_allocator *mem, vn_rings *rings);
/* How many rings hold the point. With `holes`, each hole counts as -1. */
int vn_rings_around(const vn_rings *rings, vn_vec2 point, bool holes);

/* ---- crossings.c ---- */

static inline vn_box vn_plan_box(const vn_vec3 ends[2])
{
    vn_box box = vn_empty_box();
    for (int end = 0; end < 2; end++)
        vn_box_add(&box, vn_vec(ends[end].x, ends[end].y, 0));
    return box;
}

/* A tree of the segments in plan, at a height of 0. Free it on failure too. */
vn_status vn_index_segments(const vn_host *host, const vn_segments *segments, vn_bvh *out,
                            vn_error *err);
/* Whether a-b and c-d have one point in common, and if so its share of the way along each. */
bool vn_segments_meet(vn_vec2 a, vn_vec2 b, vn_vec2 c, vn_vec2 d, double shares[2]);

/* Where a segment is to be divided. */
typedef struct {
    uint32_t segment;
    double share;
    vn_vec3 at;
} vn_division;
typedef VN_ARRAY(vn_division) vn_divisions;

/* By segment, and then along it. */
void vn_sort_divisions(vn_divisions *divisions);
/* Divides the segments until they meet only at their ends. A crossing gets the mean of its two
   heights. With a scene, those that differ are named in its warnings. */
vn_status vn_resolve_crossings(const vn_host *host, vn_segments *segments, vn_scene *warned,
                               const vn_pos *origin, vn_error *err);

#endif
