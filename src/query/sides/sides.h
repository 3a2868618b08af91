/* Which side of a surface a point is on. docs/deviation.md states the rule.

   A sheet is a set of an object's faces that hang together along edges where just two faces meet.
   A shell is a set of faces around a volume: one closed sheet, or several sheets, or one that is
   partly open. A point is inside an object if one of its shells holds it and no cavity of that
   shell does. */
#ifndef VN_QUERY_SIDES_H
#define VN_QUERY_SIDES_H

#include "geometry/triangle.h"
#include "query/trees/bvh.h"

typedef struct vn_surface vn_surface;

#define VN_TIE 1e-6 /* metres: faces whose distances differ by less are equally near */

typedef enum {
    VN_SHEET_OPEN,   /* what lies behind it is negative */
    VN_SHEET_CLOSED, /* it is the whole of its shell */
    VN_SHEET_PART    /* it is one of several in a shell, and says nothing by itself */
} vn_sheet_kind;

typedef struct {
    vn_sheet_kind kind;
    uint32_t shell; /* the one that it makes up alone, or VN_NONE */
} vn_sheet;

/* The one sheet of all objects that are known to be terrains. */
enum { VN_TERRAIN_SHEET };

/* How the source winds some faces. One that it has both ways does not vote. */
typedef struct {
    int32_t net; /* those that agree, less those that do not */
    int32_t voters;
} vn_vote;

/* A face as its shell needs it, counter-clockwise from outside. Two shells may share a face. */
typedef struct {
    uint32_t corners[3];
    uint32_t face;
} vn_shell_face;

typedef struct {
    size_t first, count; /* among the shell faces */
    size_t first_cluster;
    uint32_t object;
    vn_vote outward;
    bool closed;    /* it has no rim at all */
    uint32_t outer; /* the shell that it is a cavity of, or VN_NONE */
    vn_box box;
} vn_shell;

/* Some of a shell's faces, as they look from afar. */
typedef struct {
    vn_vec3 centre, normal; /* the sum of the normals, each as long as twice its face's area */
    double radius;
} vn_cluster;

typedef struct {
    /* The faces at each vertex. A face that repeats a vertex is at none. */
    uint32_t *fan_starts, *fans;
    uint32_t *sheet_of; /* each face's; VN_NONE if it repeats a vertex or another face */
    VN_ARRAY(vn_sheet) sheets;
    VN_ARRAY(vn_shell) shells;
    VN_ARRAY(vn_shell_face) shell_faces;
    vn_cluster *clusters;
    vn_bvh shell_tree;
} vn_sides;

/* A face, and its closest point to the point in question. */
typedef struct {
    vn_closest closest;
    uint32_t face;
} vn_near_face;

/* orient.c: finds the sheets and shells of a vn_surface, and winds each face so that its front is
   the positive side. It does not need the surface's tree. */
vn_status vn_surface_orient(void *context, vn_error *err);
/* shells.c: finds the cavities and indexes the shells, once the surface has its tree. */
vn_status vn_surface_index_shells(vn_surface *surface, vn_error *err);
void vn_sides_free(const vn_allocator *mem, vn_sides *sides);

/* winding.c: orders each shell's faces and builds its clusters. False without memory. */
bool vn_cluster_shells(vn_surface *surface);
/* Whether the shell winds more than half way around the point. */
bool vn_shell_holds(const vn_surface *surface, const vn_shell *shell, vn_vec3 point);

/* sign.c. Threads may call these at once. */
/* Whether the point is on the negative side, given its nearest face. With `contested`, another
   object may be as near, and `nearest` becomes the face of one that holds the point. */
bool vn_is_negative(const vn_surface *surface, vn_vec3 point, bool contested,
                    vn_near_face *nearest);
/* Whether the point is in a solid of any object but `skipped`, which may be VN_NONE. */
bool vn_any_object_holds(const vn_surface *surface, vn_vec3 point, uint32_t skipped);

#endif
