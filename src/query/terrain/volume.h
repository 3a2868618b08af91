/* What all overlays of surfaces share: finding the faces under a triangle, and adding up the
   polygons in which they meet. */
#ifndef VN_QUERY_VOLUME_H
#define VN_QUERY_VOLUME_H

#include "geometry/overlay.h"
#include "query/trees/surface.h"
#include "query/trees/walk.h"

#include <vernier/query.h>

/* Heights are the upper surface's over the lower one's, so `cut` and `lowest` are negative. */
typedef struct {
    double own_area, area; /* of the upper surface, and of what it shares with the lower */
    double cut, fill, cut_area, fill_area, lowest, highest;
    vn_shape_builder map; /* `uvs` hold the difference until the range is known */
} vn_volume_sums;

void vn_add_polygon(vn_volume_sums *into, const vn_shared_polygon *shared);
/* These two are false without memory. */
bool vn_map_polygon(const vn_allocator *mem, vn_shape_builder *map, const vn_shared_polygon *shared,
                    vn_vec3 about);
bool vn_gather_sums(const vn_allocator *mem, vn_volume_sums *total, const vn_volume_sums *part);

/* Refuses a surface that overlaps itself, and gives its area in plan. `side` is for messages. */
vn_status vn_check_side(vn_scene *scene, const vn_surface *surface, const char *side, double *area,
                        vn_error *err);
/* Fills in `out`, and adds the map to the scene if it is asked for. */
vn_status vn_report_volumes(vn_scene *scene, const vn_volume_options *given, const vn_pos *origin,
                            vn_volume_sums *total, double existing_area, double design_area,
                            vn_volumes *out, vn_error *err);

/* Counter-clockwise. Returns the area in plan. */
static inline double vn_plan_triangle(const vn_surface *s, size_t face, vn_vec3 about,
                                      vn_vec3 corners[3])
{
    vn_face_corners(s, face, about, corners);
    double twice = vn_plan_side(corners[1], corners[2], corners[0]);
    vn_vec3 second = corners[1];
    corners[1] = twice < 0 ? corners[2] : second;
    corners[2] = twice < 0 ? second : corners[2];
    return fabs(twice) / 2;
}

/* Steps through the faces of a surface that may share an area with a triangle, seen from above. */
typedef struct {
    const vn_surface *surface;
    vn_vec3 about, in_tree[3];
    bool boxes_suffice;
    uint32_t end_face;   /* faces from this one on are passed over */
    uint32_t place, end; /* in the leaf at hand */
    vn_walk walk;
} vn_faces_under;

/* The triangle is counter-clockwise, and about `about`. */
static inline void vn_start_under(vn_faces_under *under, const vn_surface *surface, vn_vec3 about,
                                  const vn_vec3 triangle[3])
{
    const vn_bvh *tree = &surface->tree;
    vn_box column = vn_empty_box();
    for (int i = 0; i < 3; i++) {
        vn_box_add(&column, vn_add(about, triangle[i]));
        under->in_tree[i] = vn_add(vn_sub(about, tree->origin), triangle[i]);
    }
    column.min.z = surface->bounds.min.z;
    column.max.z = surface->bounds.max.z;
    double area = vn_plan_side(triangle[1], triangle[2], triangle[0]) / 2;
    bool box_is_tight = 16 * area > vn_box_size(column).x * vn_box_size(column).y;
    under->surface = surface;
    under->about = about;
    under->boxes_suffice = box_is_tight && !tree->slabs;
    under->end_face = VN_NONE;
    under->place = under->end = 0;
    vn_walk_around(&under->walk, tree, column);
}

/* The next face that has an area, with its corners as vn_plan_triangle gives them; or VN_NONE. */
static inline uint32_t vn_next_under(vn_faces_under *under, vn_vec3 corners[3])
{
    for (;;) {
        while (under->place < under->end) {
            uint32_t face = under->surface->tree.items[under->place++];
            if (face < under->end_face &&
                vn_plan_triangle(under->surface, face, under->about, corners) > 0)
                return face;
        }
        bool found = under->boxes_suffice ? vn_walk_near(&under->walk, 0)
                                          : vn_walk_under(&under->walk, under->in_tree);
        if (!found)
            return VN_NONE;
        under->place = under->walk.leaf.first;
        under->end = under->place + under->walk.leaf.count;
    }
}

#endif
