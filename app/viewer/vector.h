/* Directions and offsets. Places are vn_pos, so that they stay exact. */
#ifndef VIEWER_VECTOR_H
#define VIEWER_VECTOR_H

#include <vernier/space.h>

#include <math.h>

typedef struct {
    double at[3];
} vector;

static inline vector vector_of(const double xyz[3])
{
    vector v = {{xyz[0], xyz[1], xyz[2]}};
    return v;
}

static inline vector between(const vn_pos *from, const vn_pos *to)
{
    vector v;
    vn_pos_delta(to, from, v.at);
    return v;
}

static inline vector along(vector from, vector direction, double distance)
{
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] += direction.at[axis] * distance;
    return from;
}

static inline double dot(vector a, vector b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline double length(vector v)
{
    return sqrt(dot(v, v));
}

/* A move past the range of vn_pos is not made. */
static inline vn_pos moved(vn_pos from, vector direction, double distance)
{
    vector zero = {{0, 0, 0}};
    vn_pos_offset(&from, along(zero, direction, distance).at, NULL);
    return from;
}

/* About a unit axis, by radians. */
static inline vector turned(vector v, vector axis, double angle)
{
    vector out;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        out.at[i] = v.at[i] * cos(angle) +
                    (axis.at[j] * v.at[k] - axis.at[k] * v.at[j]) * sin(angle) +
                    axis.at[i] * dot(axis, v) * (1 - cos(angle));
    }
    return out;
}

#endif
