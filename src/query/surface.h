/* Triangles of several objects as one welded mesh about one origin, with a tree over them. */
#ifndef VN_QUERY_SURFACE_H
#define VN_QUERY_SURFACE_H

#include "query/bvh.h"
#include "scene/scene.h"

typedef struct {
    uint32_t corners[3];
    uint32_t object; /* its place in the surface's objects */
} vn_face;

typedef struct {
    vn_object handle;
    bool terrain; /* each face is known to be wound with its front up */
} vn_surface_object;

typedef struct {
    vn_host host;
    vn_pos origin;
    VN_ARRAY(vn_vec3) vertices; /* in world axes */
    VN_ARRAY(vn_face) faces;
    VN_ARRAY(vn_surface_object) objects;
    vn_box bounds;
    vn_bvh tree;
    /* If it is oriented: the faces at each vertex, and each face's connected sheet. A face
       that repeats a vertex is at none and on none. */
    uint32_t *fan_starts, *fans, *sheets;
} vn_surface;

/* Of those objects, or for NULL of all that are visible. `origin` may be NULL. Free it on failure
   too. */
vn_status vn_surface_build(const vn_scene *scene, const vn_object *objects, size_t count,
                           const vn_pos *origin, bool oriented, vn_surface *out, vn_error *err);
void vn_surface_free(vn_surface *surface);

/* orient.c: winds every face of a vn_surface so that its front is outside a solid or above a
   terrain. */
vn_status vn_surface_orient(void *context, vn_error *err);

static inline void vn_face_corners(const vn_surface *surface, size_t face, vn_vec3 about,
                                   vn_vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = vn_sub(surface->vertices.items[surface->faces.items[face].corners[i]], about);
}

/* nearest.c. Threads may call these at once. Of equally near faces the first counts. */
typedef struct {
    double distance; /* signed; NaN if nothing is within the limit */
    uint32_t face;
} vn_nearest;
/* What one thread's last searches taught. It changes only their speed. */
typedef struct {
    double guess;   /* metres; start with infinity */
    unsigned pause; /* groups for which gathering their faces is not tried */
} vn_search;
/* It is fastest for a few dozen points that lie close together. */
void vn_surface_nearest(const vn_surface *surface, const vn_vec3 *points, size_t count,
                        double limit, vn_search *search, vn_nearest *found);
vn_nearest vn_surface_vertical(const vn_surface *surface, vn_vec3 point, double limit);

#endif
