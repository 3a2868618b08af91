/* Brute force in long double, by other methods than the library's. */
#ifndef TEST_QUERY_ORACLE_H
#define TEST_QUERY_ORACLE_H

#include "support/support.h"

typedef struct {
    long double x, y, z;
} wide;

static inline wide from_to(vn_vec3 from, vn_vec3 to)
{
    return (wide){(long double)to.x - from.x, (long double)to.y - from.y,
                  (long double)to.z - from.z};
}

static inline long double dot(wide a, wide b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline long double triple(wide a, wide b, wide c)
{
    return dot(a, (wide){b.y * c.z - b.z * c.y, b.z * c.x - b.x * c.z, b.x * c.y - b.y * c.x});
}

static inline long double norm_of(wide p, wide u, long double s, wide v, long double t)
{
    wide gap = {p.x - u.x * s - v.x * t, p.y - u.y * s - v.y * t, p.z - u.z * s - v.z * t};
    return sqrtl(dot(gap, gap));
}

/* The least of the three edges and, by the normal equations, the inside. */
static inline double distance_to_triangle(vn_vec3 point, const vn_vec3 *corners)
{
    long double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        wide u = from_to(corners[i], corners[(i + 1) % 3]), p = from_to(corners[i], point);
        least = fminl(least, norm_of(p, u, fminl(fmaxl(dot(p, u) / dot(u, u), 0), 1), u, 0));
    }
    wide u = from_to(corners[0], corners[1]), v = from_to(corners[0], corners[2]),
         p = from_to(corners[0], point);
    long double det = dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v);
    long double s = (dot(p, u) * dot(v, v) - dot(p, v) * dot(u, v)) / det,
                t = (dot(p, v) * dot(u, u) - dot(p, u) * dot(u, v)) / det;
    return (double)(s >= 0 && t >= 0 && s + t <= 1 ? fminl(least, norm_of(p, u, s, v, t)) : least);
}

/* By Cramer's rule. Infinite for a miss. */
static inline double ray_to_triangle(vn_vec3 origin, vn_vec3 direction, const vn_vec3 *corners)
{
    wide u = from_to(corners[0], corners[1]), v = from_to(corners[0], corners[2]),
         p = from_to(corners[0], origin), d = from_to(direction, vn_splat(0));
    long double det = triple(u, v, d), s = triple(p, v, d) / det, t = triple(u, p, d) / det,
                along = triple(u, v, p) / det;
    return s >= 0 && t >= 0 && s + t <= 1 && along >= 0 ? (double)along : INFINITY;
}

/* Every fourth is a sliver, and some have two or three corners in one place or all in a line. */
static inline void random_triangles(uint64_t *seed, vn_vec3 centre, vn_vec3 *corners, size_t count)
{
    for (size_t i = 0; i < count; i++, corners += 3) {
        vn_vec3 a = vn_add(centre, random_vector(seed, 20)), edge = random_vector(seed, 5);
        corners[0] = a;
        corners[1] = i % 16 == 1 ? a : vn_add(a, edge);
        corners[2] = i % 16 == 1 || i % 16 == 2 ? a
                     : i % 16 == 3              ? vn_along(a, edge, 0.5)
                     : i % 4 == 0 ? vn_add(vn_along(a, edge, 0.3), random_vector(seed, 1e-6))
                                  : vn_add(a, random_vector(seed, 5));
    }
}

#endif
