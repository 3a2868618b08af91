/* Rotations as files state them. */
#ifndef VN_BASE_QUATERNION_H
#define VN_BASE_QUATERNION_H

#include "base/vec.h"

/* Of the quaternion w + v. It is a rotation only if their length is 1. */
static inline vn_mat3 vn_quaternion_matrix(double w, vn_vec3 v)
{
    double x = v.x, y = v.y, z = v.z;
    return (vn_mat3){{vn_vec(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
                      vn_vec(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
                      vn_vec(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y))}};
}

#endif
