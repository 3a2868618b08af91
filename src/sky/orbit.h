/* Where a body is about its parent, and how it is turned. */
#ifndef VN_SKY_ORBIT_H
#define VN_SKY_ORBIT_H

#include "space/fixed.h"

#include <vernier/sky.h>

/* A conic at one moment. Its parameter is the eccentric anomaly, or the hyperbolic one. */
typedef struct {
    vn_vec3 major, minor; /* semi-axes: toward the periapsis, and ahead from there */
    double e, anomaly;
} vn_conic;

VN_SHARED vn_conic vn_conic_at(const vn_orbit *orbit, vn_time time);
/* About the focus. */
VN_SHARED vn_vec3 vn_conic_position(const vn_conic *conic);
/* From the body to the point `ahead` of it in anomaly, without cancellation. */
VN_SHARED vn_vec3 vn_conic_chord(const vn_conic *conic, double ahead);

/* By cubic Hermite interpolation, `seconds` after the first state and within the last. */
vn_vec3 vn_states_position(const vn_state *states, size_t count, double seconds);
/* The last state that is not after that moment, short of the very last. */
size_t vn_state_before(const vn_state *states, size_t count, double seconds);

/* From the body's axes to the inertial ones. */
vn_mat3 vn_spin_at(const vn_spin *spin, vn_time time);

#endif
