/* Signed distances to a surface. */
#include "query/surface.h"
#include "query/walk.h"
#include "scene/ray.h"
#include "scene/triangle.h"

/* At an edge or a vertex one face's normal can give the wrong side. The sum of all their normals,
   weighted by angle, cannot (Baerentzen and Aanaes 2005). `spanned` is as in vn_closest. */
static vn_vec3 pseudonormal(const vn_surface *s, uint32_t face, unsigned spanned)
{
    const uint32_t *own = s->faces.items[face].corners;
    uint32_t hub = own[__builtin_ctz(spanned)], rim = own[31 - __builtin_clz(spanned)];
    vn_vec3 sum = {0}, corners[3];
    for (uint32_t i = s->fan_starts[hub]; i < s->fan_starts[hub + 1]; i++) {
        const uint32_t *other = s->faces.items[s->fans[i]].corners;
        if ((s->sheets[s->fans[i]] != s->sheets[face] && s->sheets[face] != VN_NONE) ||
            (other[0] != rim && other[1] != rim && other[2] != rim))
            continue;
        vn_face_corners(s, s->fans[i], s->vertices.items[hub], corners);
        int at = other[0] == hub ? 0 : other[1] == hub ? 1 : 2;
        vn_vec3 normal = vn_cross(corners[(at + 1) % 3], corners[(at + 2) % 3]);
        double weight = hub == rim ? atan2(vn_length(normal),
                                           vn_dot(corners[(at + 1) % 3], corners[(at + 2) % 3]))
                                   : 1;
        sum = vn_along(sum, vn_unit(normal), weight);
    }
    return sum;
}

static double gap_squared(const vn_vec3 corners[3])
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double a = corners[0].at[axis], b = corners[1].at[axis], c = corners[2].at[axis];
        double gap = vn_max(vn_max(vn_min(a, vn_min(b, c)), -vn_max(a, vn_max(b, c))), 0);
        sum += gap * gap;
    }
    return sum;
}

vn_nearest vn_surface_nearest(const vn_surface *surface, vn_vec3 point, double limit)
{
    vn_closest best = {.squared = limit * limit};
    uint32_t best_face = VN_NONE;
    vn_vec3 corners[3];
    vn_walk walk;
    for (vn_walk_around(&walk, &surface->tree, (vn_box){point, point});
         vn_walk_near(&walk, best.squared);) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = surface->tree.items[place];
            vn_face_corners(surface, face, point, corners);
            if (gap_squared(corners) > best.squared * (1 + 1e-9))
                continue;
            vn_closest found = vn_closest_on_triangle(corners);
            if (found.squared < best.squared ||
                (found.squared == best.squared && face < best_face)) {
                best = found;
                best_face = face;
            }
        }
    }
    if (best_face == VN_NONE)
        return (vn_nearest){NAN, VN_NONE};
    vn_face_corners(surface, best_face, point, corners);
    vn_vec3 normal = best.corners == VN_ON_FACE ? vn_triangle_normal(corners)
                                                : pseudonormal(surface, best_face, best.corners);
    return (vn_nearest){vn_dot(best.offset, normal) > 0 ? -sqrt(best.squared) : sqrt(best.squared),
                        best_face};
}

vn_nearest vn_surface_vertical(const vn_surface *surface, vn_vec3 point, double limit)
{
    const vn_shear upward = vn_shear_of(vn_vec(0, 0, 1));
    vn_nearest best = {limit, VN_NONE};
    vn_box plumb_line = {vn_vec(point.x, point.y, surface->bounds.min.z),
                         vn_vec(point.x, point.y, surface->bounds.max.z)};
    vn_walk walk;
    for (vn_walk_around(&walk, &surface->tree, plumb_line); vn_walk_near(&walk, 0);) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = surface->tree.items[place];
            vn_vec3 corners[3];
            vn_meeting met;
            vn_face_corners(surface, face, point, corners);
            if (vn_ray_meets(&upward, corners, &met) &&
                (fabs(met.t) < fabs(best.distance) ||
                 (fabs(met.t) == fabs(best.distance) && face < best.face)))
                best = (vn_nearest){0 - met.t, face};
        }
    }
    return best.face == VN_NONE ? (vn_nearest){NAN, VN_NONE} : best;
}
