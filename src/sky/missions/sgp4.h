/* SGP4, the theory that two-line elements are fitted to. Lengths are Earth radii, times minutes and
   angles radians, unless it says otherwise. */
#ifndef VN_SKY_MISSIONS_SGP4_H
#define VN_SKY_MISSIONS_SGP4_H

#include "sky/missions/motion.h"

/* Of WGS 72. */
#define VN_SGP4_RADIUS 6378135.0       /* metres */
#define VN_SGP4_KE 0.07436691613317342 /* the root of GM */
#define VN_SGP4_J2 0.001082616
#define VN_SGP4_J3 (-0.00000253881)

#define VN_SGP4_FRESH (30.0 * 86400)    /* seconds from its epoch, within which a set is trusted */
#define VN_SGP4_REACH (36525.0 * 86400) /* seconds from its epoch, within which a set is used */

typedef struct {
    double motion, e, i, node, perigee, anomaly;
} vn_mean_elements;

/* The long-period terms of the Sun or the Moon, as factors of f2, f3 and sin f. */
typedef struct {
    double anomaly, motion, e; /* of that body */
    double in_e[2], in_i[2], in_anomaly[3], in_perigee[3], in_node[2];
} vn_third_body;

/* amplitude * sin(of_perigee * perigee + of_longitude * longitude - phase) */
typedef struct {
    double amplitude, of_perigee, of_longitude, phase;
} vn_resonance_term;

/* For periods of 225 minutes and more. */
typedef struct {
    vn_third_body bodies[2];
    vn_mean_elements rates;
    double sidereal_angle; /* at the epoch */
    int turns;             /* a day, if it is in resonance with Earth's turning; else 0 */
    double longitude, longitude_drift;
    vn_resonance_term terms[10];
    size_t term_count;
} vn_deep_space;

typedef struct vn_sgp4 {
    double epoch;           /* as vn_utc_seconds gives it */
    vn_mean_elements mean;  /* at the epoch */
    double drag;            /* B* */
    vn_mean_elements rates; /* of the three angles, by Earth's shape */
    double eta, c1, c4, c5, node_drag, perigee_drag, anomaly_drag;
    double d[3], longitude_drag[4]; /* factors of t^2 and of the higher powers */
    vn_deep_space *deep;            /* owned; NULL near Earth */
} vn_sgp4;

/* A step of a resonant orbit's integration, from which a later call may go on. The result has the
   same bits either way. It is zeroed at first. */
typedef struct {
    const vn_sgp4 *orbit;
    double minutes, longitude, motion;
} vn_resonance_step;

/* `mean` is as published, with Kozai's mean motion, which is above 0, and `e` is from 0 up to 1.
   False without memory. */
VN_SHARED bool vn_sgp4_start(const vn_allocator *mem, vn_mean_elements mean, double drag,
                             double epoch, vn_sgp4 *out);
/* In TEME, in metres and seconds. Returns NULL, or why there is no such state. */
VN_SHARED const char *vn_sgp4_state(const vn_sgp4 *orbit, double minutes, vn_course *out);
/* The same, up to the terms that go once or twice round with the satellite. `a` is its axis. */
const char *vn_sgp4_mean_elements(const vn_sgp4 *orbit, double minutes, vn_resonance_step *kept,
                                  vn_mean_elements *now, double *a);
/* Of a satellite's sets, the one whose epoch is nearest. */
VN_SHARED const vn_sgp4 *vn_nearest_orbit(const vn_motion *motion, double utc);

static inline double vn_sgp4_axis(double motion)
{
    return pow(VN_SGP4_KE / motion, 2.0 / 3);
}

/* ---- deep_space.c ---- */

void vn_deep_space_start(const vn_sgp4 *orbit, vn_deep_space *deep);
void vn_add_deep_drift(const vn_sgp4 *orbit, double minutes, vn_resonance_step *kept,
                       vn_mean_elements *now);
void vn_add_deep_periodics(const vn_deep_space *deep, double minutes, vn_mean_elements *now);

#endif
