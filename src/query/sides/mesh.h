/* The faces that are being sorted into sheets and shells, and how they hang together. orient.c runs
   the steps. Every function that returns bool is false without memory. */
#ifndef VN_QUERY_SIDES_MESH_H
#define VN_QUERY_SIDES_MESH_H

#include "query/trees/surface.h"

#define VN_UPRIGHT 0.02 /* the greatest z of an upright face's unit normal */

typedef VN_ARRAY(uint64_t) vn_u64_array;

/* How often the source has a face, and how many more of those are wound as it is than against. */
typedef struct {
    uint32_t count; /* 0: it is a copy, and counts with the first */
    int32_t net;
} vn_copies;

/* Edge i runs from corner i to the next. A half edge is 3 * its face's place in the mesh + i. */
typedef struct {
    uint32_t face;        /* in the surface */
    uint32_t vertices[3]; /* in the surface */
    uint32_t nodes[3];    /* the same corners, numbered so that joined ones are equal */
    uint32_t across[3];   /* the half edge that continues the sheet, or VN_NONE */
    uint32_t sheet;       /* in the mesh; VN_NONE for a copy */
    bool reversed;        /* it must be turned over to agree with its sheet */
} vn_mesh_face;

typedef struct {
    uint32_t first, count; /* in the mesh's `order` */
    vn_vote vote;          /* on whether it is wound rightly */
    bool open;             /* it has a rim */
} vn_mesh_sheet;

typedef struct {
    vn_surface *surface;
    const vn_allocator *mem;
    vn_copies *copies;       /* for each face of the surface */
    vn_u32_array wanted;     /* the surface's faces that are still to be sorted */
    vn_u64_array rims;       /* vn_edge_key of each rim edge of an open sheet, over all objects */
    vn_u32_array rim_sheets; /* and that sheet, in the surface */

    /* What vn_mesh_link makes of the wanted faces. A seam is an edge at which no sheet continues:
       one face ends there, or more than two meet, or two lie on each other. */
    VN_ARRAY(vn_mesh_face) faces;
    VN_ARRAY(vn_mesh_sheet) sheets;
    vn_u32_array order;       /* the faces' places, sheet by sheet */
    vn_u32_array seam_halves; /* the half edges, seam by seam */
    vn_u32_array seam_starts; /* one more than there are seams */
    size_t node_count;
    bool branches; /* some seam has more than one face */

    /* Scratch. */
    uint32_t *node_of; /* by vertex: one more than its node, and 0 between uses */
    vn_u32_array starts;
    vn_u64_array keys;
} vn_mesh;

/* mesh.c */
/* Joins the wanted faces by the source's own indices, or else by position. */
bool vn_mesh_link(vn_mesh *mesh, bool by_source);
void vn_mesh_free(vn_mesh *mesh);

static inline vn_mesh_face *vn_sheet_face(const vn_mesh *mesh, uint32_t sheet, size_t index)
{
    return &mesh->faces.items[mesh->order.items[mesh->sheets.items[sheet].first + index]];
}

static inline vn_mesh_face *vn_half_face(const vn_mesh *mesh, uint32_t half)
{
    return &mesh->faces.items[half / 3];
}

static inline size_t vn_seam_count(const vn_mesh *mesh)
{
    return mesh->seam_starts.count - 1;
}

/* 1 if the half edge runs from its lower node to its higher as its sheet is wound, or else -1. */
static inline int vn_half_direction(const vn_mesh *mesh, uint32_t half)
{
    const vn_mesh_face *face = vn_half_face(mesh, half);
    bool rises = face->nodes[half % 3] < face->nodes[(half + 1) % 3];
    return rises != face->reversed ? 1 : -1;
}

static inline uint64_t vn_half_key(const vn_mesh *mesh, uint32_t half)
{
    const vn_mesh_face *face = vn_half_face(mesh, half);
    return vn_edge_key(face->vertices[half % 3], face->vertices[(half + 1) % 3]);
}

/* The face's net copies, counted as its sheet is wound. */
static inline int32_t vn_net_copies(const vn_mesh *mesh, const vn_mesh_face *face)
{
    int32_t net = mesh->copies[face->face].net;
    return face->reversed ? -net : net;
}

/* As the face's sheet is wound. */
static inline void vn_mesh_corners(const vn_mesh *mesh, const vn_mesh_face *face, vn_vec3 about,
                                   vn_vec3 corners[3])
{
    const vn_vec3 *vertices = mesh->surface->vertices.items;
    corners[0] = vn_sub(vertices[face->vertices[0]], about);
    corners[1] = vn_sub(vertices[face->vertices[1 + face->reversed]], about);
    corners[2] = vn_sub(vertices[face->vertices[2 - face->reversed]], about);
}

/* Integrals over some sheets, about a point of the first. */
typedef struct {
    vn_vec3 about;
    double area, plan_area;
    vn_vec3 normal;   /* of the unit normal */
    vn_vec3 position; /* of the position */
    vn_mat3 flux;     /* of position times normal, a row for each axis of the position */
} vn_moments;

/* measures.c */
vn_moments vn_no_moments(const vn_mesh *mesh, uint32_t first_sheet);
/* `sense` is 1, or -1 to count the sheet turned over. */
void vn_add_moments(const vn_mesh *mesh, uint32_t sheet, int sense, vn_moments *moments);
vn_moments vn_sheet_moments(const vn_mesh *mesh, uint32_t sheet);
/* The flux about the centroid. For a closed surface it is the volume times the identity. */
vn_mat3 vn_central_flux(const vn_moments *moments);
/* The volume about the centroid, over area^1.5. It is 0.068 for a cube, 0 for a plane, and negative
   where the fronts are on the concave side. */
double vn_bulge(const vn_moments *moments);
#define VN_NO_BULGE 1e-8 /* less than this is rounding */

/* Sets of numbers that can be united. */
typedef struct {
    vn_u32_array parents;
    vn_u64_array listed; /* after vn_sets_list: each number under its set's, which is above it */
} vn_sets;

/* sets.c */
bool vn_sets_init(const vn_allocator *mem, vn_sets *sets, size_t count);
void vn_sets_free(const vn_allocator *mem, vn_sets *sets);
/* The least number of the set. */
uint32_t vn_set_of(vn_sets *sets, uint32_t number);
void vn_sets_unite(vn_sets *sets, uint32_t a, uint32_t b);
bool vn_sets_list(const vn_allocator *mem, vn_sets *sets);
/* Where the set ends that starts at `first` in the list. */
size_t vn_set_end(const vn_sets *sets, size_t first);
void vn_sort_keys(uint64_t *keys, size_t count);

static inline uint32_t vn_listed(const vn_sets *sets, size_t index)
{
    return (uint32_t)sets->listed.items[index];
}

/* settle.c: results go into the surface. */
/* Starts a shell. */
bool vn_begin_shell(vn_mesh *mesh, uint32_t first_sheet, bool closed);
/* Adds a sheet to the last shell. */
bool vn_add_to_shell(vn_mesh *mesh, uint32_t sheet, int sense);
/* Winds the sheet's faces in the surface, and makes them a sheet of it. */
bool vn_settle_sheet(vn_mesh *mesh, uint32_t sheet, int sense, vn_sheet settled);
/* All three, for a sheet that is a shell by itself. */
bool vn_settle_as_shell(vn_mesh *mesh, uint32_t sheet, int sense, vn_sheet_kind kind);

static inline bool vn_is_settled(const vn_mesh *mesh, uint32_t sheet)
{
    return mesh->surface->sides.sheet_of[vn_sheet_face(mesh, sheet, 0)->face] != VN_NONE;
}

/* A face of a solid, as it was settled. */
typedef struct {
    uint32_t face, sheet;
    vn_face wound;
} vn_shared_face;
typedef VN_ARRAY(vn_shared_face) vn_shared_faces;

/* The steps. */
/* twins.c: where two sheets are one polygon cut up in two ways, the second becomes a copy. */
bool vn_merge_twins(vn_mesh *mesh, bool *merged);
/* regions.c: settles the sheets that close off solids together. A face that a solid shares with
   something open is appended to `shared`. */
bool vn_settle_regions(vn_mesh *mesh, vn_shared_faces *shared);
/* crossing.c: settles what that leaves of solids that also pass through each other. */
bool vn_settle_crossing_solids(vn_mesh *mesh);
/* senses.c: 1 or -1 for each sheet, as it agrees with those it meets, or 0 for one that drops out.
   `senses` starts zeroed. */
bool vn_choose_senses(const vn_mesh *mesh, int *senses);
/* open.c: settles all sheets as what is left of solids, or as terrains or walls. */
bool vn_settle_open_sheets(vn_mesh *mesh);

#endif
