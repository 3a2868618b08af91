/* A TIN while it is made: places in plan with one height each, their constrained Delaunay
   triangulation, and which of its triangles belong to the surface. */
#ifndef VN_QUERY_TERRAIN_TIN_H
#define VN_QUERY_TERRAIN_TIN_H

#include "geometry/delaunay/delaunay.h"
#include "query/terrain/cloud.h"

/* It starts zeroed but for `host`. */
typedef struct {
    const vn_host *host;
    size_t count; /* of places; neighbours in this order are mostly near each other */
    vn_vec2 *places;
    double *heights;
    double *spreads; /* how far the points at each place are from its height; NULL: all are 0 */
    size_t repeats;  /* places whose points differ in height */
    double rounding; /* metres by which a point of a straight line may lie beside it */
    vn_delaunay mesh;
    vn_triangulator steps;
    bool *kept; /* for each triangle */
} vn_tin;

/* The segments meet only at their ends. They are appended to the points, which are reordered, and
   with `frees_points` freed as early as can be. All triangles within the hull are kept. Free it on
   failure too. */
vn_status vn_tin_build(vn_tin *tin, vn_points *points, bool frees_points,
                       const vn_segments *segments, vn_error *err);
void vn_tin_free(vn_tin *tin);
/* Keeps only what lies within the rings, whose sides were among the segments. */
void vn_tin_keep_within(vn_tin *tin, const vn_rings *rings, bool holes);
/* Drops the triangles on the rim that are no wider than rounding. False without memory. */
bool vn_tin_peel_slivers(vn_tin *tin);

/* Starts the triangulation anew with three of the places. With `among`, they are marked there. */
vn_status vn_tin_start(vn_tin *tin, const bool *among, bool constrained, uint32_t first[3],
                       vn_error *err);
/* Explains a status of the triangulator. */
vn_status vn_tin_explain(vn_status status, vn_error *err);
/* The height at a place, or NaN outside the hull. The search starts from the half-edge `*edge`,
   which becomes one of the triangle that was found. */
double vn_tin_height(const vn_tin *tin, vn_vec2 place, uint32_t *edge);

static inline vn_vec3 vn_tin_vertex(const vn_tin *tin, uint32_t index)
{
    return vn_vec(tin->places[index].x, tin->places[index].y, tin->heights[index]);
}

/* drape.c: appends the sides of level rings to `out`, as they lie on the TIN. `*leaves` says
   whether some of them run where it has no triangle. */
vn_status vn_drape_rings(const vn_tin *tin, const vn_rings *rings, vn_segments *out, bool *leaves,
                         vn_error *err);

/* thin.c: triangulates the same ground anew, with as few places as keep every point within
   `limit` of it. `*reached` is then the greatest such distance. */
vn_status vn_tin_thin(vn_tin *tin, double limit, const vn_progress *progress, double *reached,
                      vn_error *err);

#endif
