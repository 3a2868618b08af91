/* SGP4 for many satellites at once, to draw them by. Each is a slot of a flock. Where it is depends
   only on the flock's satellites and the time, never on the times that came before. */
#ifndef VN_SKY_CATALOGUE_FLOCK_H
#define VN_SKY_CATALOGUE_FLOCK_H

#include "sky/missions/sgp4.h"

enum { VN_FLOCK_SIZE = 64 };

/* Zeroed at first. Its units are those of sgp4.h. */
typedef struct {
    /* Mean elements, as factors of the powers of the minutes since `origin`. They hold from `from`
       up to `until`. Those three are as vn_utc_seconds gives them. */
    double from[VN_FLOCK_SIZE], until[VN_FLOCK_SIZE], origin[VN_FLOCK_SIZE];
    double anomaly[2][VN_FLOCK_SIZE], perigee[2][VN_FLOCK_SIZE], node[3][VN_FLOCK_SIZE];
    double e[2][VN_FLOCK_SIZE], i[2][VN_FLOCK_SIZE];
    /* Drag, as in vn_sgp4. The axis is a * (1 - t * (shrinking[0] + ...))^2; NaN: there is none. */
    double a[VN_FLOCK_SIZE], shrinking[4][VN_FLOCK_SIZE], longitude_drag[4][VN_FLOCK_SIZE];
    float eta[VN_FLOCK_SIZE], first_swing[VN_FLOCK_SIZE], e_drag[VN_FLOCK_SIZE];
    float perigee_drag[VN_FLOCK_SIZE], anomaly_drag[VN_FLOCK_SIZE];
    vn_resonance_step resonance[VN_FLOCK_SIZE];

    /* The result, in metres in TEME. X is NaN where SGP4 gives no state. */
    float place[3][VN_FLOCK_SIZE];
    float slack[VN_FLOCK_SIZE]; /* the exact place is within this; it may be infinite */
} vn_flock;

/* A slot's slack over its semi-major axis, for a circle. An ellipse has more, by the root of its
   apogee over its perigee. */
#define VN_SLACK_SHARE 4e-6

static inline vn_vec3 vn_slot_place(const vn_flock *flock, size_t slot)
{
    return vn_vec(flock->place[0][slot], flock->place[1][slot], flock->place[2][slot]);
}

/* slot.c: gives slot `k` the elements of a satellite that hold at that time. */
void vn_fill_slot(vn_flock *f, size_t k, const vn_motion *motion, double utc);
/* flock.c: sets `place` and `slack`. All slots in use must hold at that time. */
void vn_move_flock(vn_flock *flock, double utc);

#endif
