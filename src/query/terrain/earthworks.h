/* What divides a volume into rows: the cells of boundaries, and the cross-sections at stations. */
#ifndef VN_QUERY_TERRAIN_EARTHWORKS_H
#define VN_QUERY_TERRAIN_EARTHWORKS_H

#include "query/terrain/lines.h"
#include "query/terrain/volume.h"

#include <vernier/terrain.h>

/* ---- cells.c ---- */

/* Triangles that fill the boundaries, with the heights of the base if there is one. A face's
   `object` is its ring. Where rings overlap, more faces fill their union, and have the ring count.
 */
typedef struct {
    vn_surface surface;
    bool has_union;
    double area; /* of all that counts in the total */
} vn_cells;

/* Without rings, they cover all of the ground. Free the surface on failure too. */
vn_status vn_build_cells(vn_scene *scene, const vn_earthworks_options *given, const vn_rings *rings,
                         const vn_surface *ground, vn_cells *out, vn_error *err);

/* ---- stretches.c ---- */

/* A cross-section. */
typedef struct {
    double internal;     /* its station, counted on through any equations */
    double back, ahead;  /* as posted */
    uint32_t region;     /* that lies ahead of it */
    vn_vec2 at, forward; /* about the origin; a unit vector */
} vn_mark;

/* Stretch i lies between marks i - 1 and i, so the first and the last are beyond the ends. */
typedef struct {
    const vn_scene *scene;
    vn_object alignment;
    const vn_alignment *line;
    vn_pos origin;
    VN_ARRAY(vn_mark) marks;
} vn_stretches;

typedef struct {
    double cut, fill, area;
} vn_row_sums;

/* One thread's sums, and a disc that is known to lie within one stretch. */
typedef struct {
    vn_row_sums *rows; /* one more than there are marks */
    vn_vec2 centre;
    double radius;
    size_t stretch;
} vn_stretch_sums;

/* Free the marks on failure too. */
vn_status vn_build_stretches(const vn_scene *scene, vn_object alignment, double every,
                             const vn_pos *origin, vn_stretches *out, vn_error *err);
/* Shares a polygon out. Threads may call it at once. */
vn_status vn_add_to_stretches(const vn_stretches *stretches, const vn_shared_polygon *polygon,
                              vn_vec3 about, vn_stretch_sums *into, vn_error *err);

static inline void vn_add_to_row(vn_row_sums *row, const vn_shared_polygon *polygon)
{
    vn_volume_sums sums = {0};
    vn_add_polygon(&sums, polygon);
    *row = (vn_row_sums){row->cut - sums.cut, row->fill + sums.fill, row->area + sums.area};
}

/* Blade `i`, from 2, of the fan that fills a polygon. */
static inline vn_shared_polygon vn_blade_of(const vn_shared_polygon *p, size_t i)
{
    return (vn_shared_polygon){
        3, {p->at[0], p->at[i - 1], p->at[i]}, {p->above[0], p->above[i - 1], p->above[i]}};
}

#endif
