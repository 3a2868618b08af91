/* The faces within reach of a group of points, and how near each can be to each point.

   A face lies within a slab about its plane, and inside a wall that stands on each edge. A point is
   at least as far from it as from those, and for nearly every point only one face comes that near.
   Slabs and walls are laid around the corners, so the bound holds however poor a sliver's normal
   is. All is in f32, in loops that a compiler runs on several lanes at once. */
#ifndef VN_QUERY_NEARBY_H
#define VN_QUERY_NEARBY_H

#include "query/trees/surface.h"
#include "query/trees/walk.h"

enum { VN_MOST_NEARBY = 64, VN_NEARBY_LANES = 8 };

/* A vector for each face. */
typedef struct {
    float axes[3][VN_MOST_NEARBY];
} vn_face_vectors;

typedef struct {
    size_t count;
    uint32_t faces[VN_MOST_NEARBY];
    vn_face_vectors corners[3]; /* about the group's lowest corner */

    /* For each face: the normals of its slab and three walls, and how far it reaches along each. */
    vn_face_vectors normals[4];
    float highs[4][VN_MOST_NEARBY], slab_lows[VN_MOST_NEARBY];

    /* Squared distances that the true ones are not below. */
    float bounds[VN_MOST_NEARBY][VN_GROUP_POINTS];
    float least[VN_GROUP_POINTS], second_least[VN_GROUP_POINTS];
    int32_t likeliest[VN_GROUP_POINTS]; /* the place of the face with the least */
} vn_nearby;

typedef struct {
    float x, y, z;
} vn_float3;

static inline float vn_greater(float a, float b)
{
    return a > b ? a : b;
}

static inline float vn_lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float vn_dot_floats(vn_float3 a, vn_float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vn_float3 vn_from_to(vn_float3 a, vn_float3 b)
{
    return (vn_float3){b.x - a.x, b.y - a.y, b.z - a.z};
}

static inline vn_float3 vn_cross_floats(vn_float3 a, vn_float3 b)
{
    return (vn_float3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Of unit length, or shorter if it is too small or too large to be squared. */
static inline vn_float3 vn_unit_floats(vn_float3 a)
{
    float scale = 1 / sqrtf(vn_dot_floats(a, a) + 1e-30F);
    return (vn_float3){a.x * scale, a.y * scale, a.z * scale};
}

static inline vn_float3 vn_nearby_row(const vn_face_vectors *of, size_t face)
{
    return (vn_float3){of->axes[0][face], of->axes[1][face], of->axes[2][face]};
}

/* False if there are too many. */
static inline bool vn_gather_nearby(const vn_surface *surface, vn_box around, double reach,
                                    vn_nearby *out)
{
    size_t count = 0;
    vn_walk walk;
    vn_walk_around(&walk, &surface->tree, around);
    while (vn_walk_within(&walk, reach * reach)) {
        if (count + walk.leaf.count > VN_MOST_NEARBY)
            return false;
        VN_EACH_IN_LEAF (place, walk)
            out->faces[count++] = surface->tree.items[place];
    }
    vn_vec3 size = vn_box_size(around);
    memset(out->corners, 0, sizeof out->corners); /* the last lanes work on these */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        /* Each is written down, and kept only if it is within reach, which saves a branch. */
        vn_vec3 corners[3];
        bool within = true;
        vn_face_corners(surface, out->faces[i], around.min, corners);
        out->faces[kept] = out->faces[i];
        for (int axis = 0; axis < 3; axis++) {
            double a = corners[0].at[axis], b = corners[1].at[axis], c = corners[2].at[axis];
            double low = vn_min(a, vn_min(b, c)), high = vn_max(a, vn_max(b, c));
            within &= (low <= size.at[axis] + 2 * reach) & (high >= -2 * reach);
            out->corners[0].axes[axis][kept] = (float)a;
            out->corners[1].axes[axis][kept] = (float)b;
            out->corners[2].axes[axis][kept] = (float)c;
        }
        kept += within;
    }
    out->count = kept;
    return true;
}

static inline void vn_set_wall(vn_nearby *nearby, int wall, size_t face, vn_float3 normal,
                               float pad)
{
    float high = -INFINITY;
    for (int corner = 0; corner < 3; corner++)
        high =
            vn_greater(high, vn_dot_floats(normal, vn_nearby_row(&nearby->corners[corner], face)));
    nearby->normals[wall].axes[0][face] = normal.x;
    nearby->normals[wall].axes[1][face] = normal.y;
    nearby->normals[wall].axes[2][face] = normal.z;
    nearby->highs[wall][face] = high + pad;
}

/* `size` is the largest coordinate of any point. */
static inline void vn_wall_in_face(vn_nearby *nearby, size_t face, float size)
{
    vn_float3 a = vn_nearby_row(&nearby->corners[0], face),
              b = vn_nearby_row(&nearby->corners[1], face),
              c = vn_nearby_row(&nearby->corners[2], face);
    float reach_squared =
        vn_greater(vn_dot_floats(a, a), vn_greater(vn_dot_floats(b, b), vn_dot_floats(c, c)));
    float pad = (sqrtf(reach_squared) + 2 * size) * 0x1p-19F + 1e-18F; /* 32 roundings */
    vn_float3 normal = vn_unit_floats(vn_cross_floats(vn_from_to(a, b), vn_from_to(a, c)));
    vn_set_wall(nearby, 0, face, normal, pad);
    vn_set_wall(nearby, 1, face, vn_cross_floats(vn_unit_floats(vn_from_to(a, b)), normal), pad);
    vn_set_wall(nearby, 2, face, vn_cross_floats(vn_unit_floats(vn_from_to(b, c)), normal), pad);
    vn_set_wall(nearby, 3, face, vn_cross_floats(vn_unit_floats(vn_from_to(c, a)), normal), pad);
    float low = vn_lesser(vn_dot_floats(normal, b), vn_dot_floats(normal, c));
    nearby->slab_lows[face] = vn_lesser(vn_dot_floats(normal, a), low) - pad;
}

static inline float vn_bound_at(const vn_nearby *nearby, size_t face, vn_float3 point)
{
    float height = vn_dot_floats(vn_nearby_row(&nearby->normals[0], face), point);
    float off_slab = vn_greater(height - nearby->highs[0][face], nearby->slab_lows[face] - height);
    float outside = 0;
    for (int wall = 1; wall < 4; wall++) {
        float along = vn_dot_floats(vn_nearby_row(&nearby->normals[wall], face), point);
        outside = vn_greater(along - nearby->highs[wall][face], outside);
    }
    /* Twice what is above 0. A choice here would keep compilers from using their lanes. */
    float twice_off_slab = off_slab + fabsf(off_slab);
    return 0.25F * twice_off_slab * twice_off_slab + outside * outside;
}

/* Fills in the bounds, for the points that `around` was laid around. */
static inline void vn_bound_nearby(vn_nearby *nearby, const vn_vec3 *points, size_t count,
                                   vn_box around)
{
    float size = (float)vn_largest(vn_box_size(around));
    for (size_t first = 0; first < nearby->count; first += VN_NEARBY_LANES) {
        for (size_t lane = 0; lane < VN_NEARBY_LANES; lane++)
            vn_wall_in_face(nearby, first + lane, size);
    }
    float x[VN_GROUP_POINTS] = {0}, y[VN_GROUP_POINTS] = {0}, z[VN_GROUP_POINTS] = {0};
    for (size_t i = 0; i < count; i++) {
        x[i] = (float)(points[i].x - around.min.x);
        y[i] = (float)(points[i].y - around.min.y);
        z[i] = (float)(points[i].z - around.min.z);
    }
    for (size_t i = 0; i < VN_GROUP_POINTS; i++) {
        nearby->least[i] = nearby->second_least[i] = INFINITY;
        nearby->likeliest[i] = 0;
    }
    size_t lanes = vn_divide_up(count, VN_NEARBY_LANES) * VN_NEARBY_LANES;
    for (size_t face = 0; face < nearby->count; face++) {
        for (size_t i = 0; i < lanes; i++) {
            float bound = vn_bound_at(nearby, face, (vn_float3){x[i], y[i], z[i]});
            float least = nearby->least[i];
            int32_t likeliest = nearby->likeliest[i];
            nearby->bounds[face][i] = bound;
            nearby->likeliest[i] =
                likeliest + (-(int32_t)(bound < least) & ((int32_t)face - likeliest));
            nearby->second_least[i] = vn_lesser(vn_greater(bound, least), nearby->second_least[i]);
            nearby->least[i] = vn_lesser(bound, least);
        }
    }
}

#endif
