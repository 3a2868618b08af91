/* The vector arithmetic of the demo's spacecraft. Tools see only the library's public headers. */
#ifndef DEMO_VECTORS_H
#define DEMO_VECTORS_H

#include <math.h>

typedef struct {
    double x, y, z;
} vector;

static vector vec(double x, double y, double z)
{
    return (vector){x, y, z};
}

static vector along(vector from, vector direction, double times)
{
    return vec(from.x + direction.x * times, from.y + direction.y * times,
               from.z + direction.z * times);
}

static vector plus(vector a, vector b)
{
    return along(a, b, 1);
}

static vector minus(vector a, vector b)
{
    return along(a, b, -1);
}

static vector scaled(vector v, double times)
{
    return along((vector){0}, v, times);
}

static vector mixed(vector a, vector b, double share)
{
    return along(a, minus(b, a), share);
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static double length_of(vector v)
{
    return sqrt(dot(v, v));
}

static vector unit(vector v)
{
    return scaled(v, 1 / length_of(v));
}

/* A unit vector across a unit axis, turned counter-clockwise about it from one that is level. */
static vector around(vector axis, double radians)
{
    vector level = fabs(axis.z) < 0.999 ? unit(vec(-axis.y, axis.x, 0)) : vec(1, 0, 0);
    return along(scaled(level, cos(radians)), cross(axis, level), sin(radians));
}

#endif
