/* Triangles of several objects as one welded mesh about one origin, with a tree over them. */
#ifndef VN_QUERY_SURFACE_H
#define VN_QUERY_SURFACE_H

#include "query/sides/sides.h"
#include "scene/scene.h"

typedef struct {
    uint32_t corners[3];
    uint32_t object; /* its place in the surface's objects */
} vn_face;

typedef struct {
    vn_object handle;
    uint32_t first_face, face_count; /* see vn_object_face */
    bool terrain;                    /* each face is known to be wound with its front up */
    bool indexed_apart; /* its source shares some vertices by index, and keeps equal ones apart */

    /* If the surface has sides: */
    uint32_t shell_count;
    bool plain;  /* a point's nearest face tells its side */
    bool hollow; /* it has a cavity */
} vn_surface_object;

struct vn_surface {
    vn_host host;
    vn_pos origin;
    VN_ARRAY(vn_vec3) vertices; /* in world axes */
    VN_ARRAY(vn_face) faces;
    VN_ARRAY(vn_surface_object) objects;
    uint32_t *faces_by_object; /* NULL if the faces are in that order themselves */
    vn_box bounds;
    vn_bvh tree;
    /* For each child of each node: the one object in it, or VN_NONE. NULL with only one object. */
    uint32_t (*tree_objects)[4];
    vn_sides sides;

    /* While its sides are being found: each face's vertices as the source numbers them, counting on
       from part to part. NULL unless some object is `indexed_apart`. */
    uint32_t (*source_corners)[3];
    size_t source_vertex_count;
};

/* Of those objects, or for NULL of all that are visible. `origin` may be NULL. With `sided`, it
   knows inside from outside. Free it on failure too. */
vn_status vn_surface_build(const vn_scene *scene, const vn_object *objects, size_t count,
                           const vn_pos *origin, bool sided, vn_surface *out, vn_error *err);
/* Its two steps. The second, which is the long one, does not look at the scene. */
vn_status vn_surface_copy(const vn_scene *scene, const vn_object *objects, size_t count,
                          const vn_pos *origin, bool sided, vn_surface *out, vn_error *err);
vn_status vn_surface_index(vn_surface *s, bool sided, vn_error *err);
void vn_surface_free(vn_surface *surface);

static inline uint32_t vn_object_face(const vn_surface *surface, const vn_surface_object *object,
                                      size_t index)
{
    uint32_t place = object->first_face + (uint32_t)index;
    return surface->faces_by_object ? surface->faces_by_object[place] : place;
}

static inline void vn_face_corners(const vn_surface *surface, size_t face, vn_vec3 about,
                                   vn_vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = vn_sub(surface->vertices.items[surface->faces.items[face].corners[i]], about);
}

static inline bool vn_face_tells_side(const vn_surface *surface, uint32_t face)
{
    return surface->objects.items[surface->faces.items[face].object].plain &&
           surface->sides.sheet_of[face] != VN_NONE;
}

/* Where a point was measured to. */
typedef struct {
    double distance; /* signed; NaN if nothing is within the limit */
    vn_vec3 foot;    /* the point of the surface */
    uint32_t face;   /* VN_NONE if nothing is within the limit */
    bool shared;     /* another object is no more than the search's margin farther away */
} vn_nearest;

/* One thread's searches. */
typedef struct {
    double limit, margin; /* metres */
    /* What the last searches taught, which changes only the speed of the next. */
    double guess;   /* metres; start with infinity */
    unsigned pause; /* groups for which gathering their faces is not tried */
} vn_search;

enum { VN_GROUP_POINTS = 32 };

/* nearest.c. Threads may call these at once. */
/* For up to VN_GROUP_POINTS points. It is fastest if they lie close together. */
void vn_surface_nearest(const vn_surface *surface, const vn_vec3 *points, size_t count,
                        vn_search *search, vn_nearest *found);
/* Without a sign, so the surface needs no sides. */
vn_nearest vn_surface_closest(const vn_surface *surface, vn_vec3 point, double limit);
/* Straight up or down. Of equally near faces the first counts. */
vn_nearest vn_surface_vertical(const vn_surface *surface, vn_vec3 point, const vn_search *search);

/* neighbours.c: looking for objects other than a given one. */
/* Fills in `tree_objects`. False without memory. */
bool vn_label_tree(vn_surface *surface);
/* Whether there may be one within `reach` of the box. */
bool vn_may_have_neighbour(const vn_surface *surface, uint32_t object, vn_box box, double reach);
/* Whether there is one within `reach` of the point. */
bool vn_has_neighbour(const vn_surface *surface, uint32_t object, vn_vec3 point, double reach);
/* The same, straight above or below it. */
bool vn_has_vertical_neighbour(const vn_surface *surface, uint32_t object, vn_vec3 point,
                               double reach);

#endif
