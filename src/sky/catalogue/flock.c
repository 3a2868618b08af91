/* The steps of missions/sgp4.c, each as a loop over all slots with no branch and no call, which the
   compiler turns into vector code. What grows with time is summed in f64. Once the angles are
   within a turn, the rest is f32. Short names are the symbols of Spacetrack Report 3. */
#include "sky/catalogue/flock.h"

#include "base/wide.h"

#define TURN (2 * VN_PI)

/* Past these, rounding in f32 is no longer within VN_SLACK_SHARE. */
#define MOST_ECCENTRICITY 0.9F
#define LEAST_COS_I (-0.996F) /* 175 degrees */

typedef float column[VN_FLOCK_SIZE];

/* What one step leaves for the next. */
typedef struct {
    column a, e, node, sin_i, cos_i;
    column ax, ay, mean; /* Kepler's equation, with the long-period terms */
    column sine, cosine; /* of its solution */
} progress;

typedef struct {
    float sine, cosine;
} direction;

/* From -pi to pi. The sum with a large number rounds to whole turns. */
static inline float within_turn(double angle)
{
    const double large = 0x1.8p52;
    double turns = (angle * (1 / TURN) + large) - large;
    return (float)(angle - turns * TURN);
}

/* By Taylor's series of half the angle, which may be a radian past pi. */
static inline direction direction_of(float angle)
{
    float x = 0.5F * angle, q = x * x;
    float high_sine = 1 / 362880.0F + q * (-1 / 39916800.0F + q * (1 / 6227020800.0F));
    float high_cosine = -1 / 3628800.0F + q * (1 / 479001600.0F - q * (1 / 87178291200.0F));
    float s = x + x * q * (-1 / 6.0F + q * (1 / 120.0F + q * (-1 / 5040.0F + q * high_sine)));
    float c = 1 + q * (-0.5F +
                       q * (1 / 24.0F + q * (-1 / 720.0F + q * (1 / 40320.0F + q * high_cosine))));
    return (direction){2 * s * c, (c - s) * (c + s)};
}

/* By an angle of at most about 0.003. */
static inline direction nudged(direction from, float by)
{
    float keep = 1 - 0.5F * by * by;
    return (direction){from.sine * keep + from.cosine * by, from.cosine * keep - from.sine * by};
}

static inline float at_least(float value, float least)
{
    return value > least ? value : least;
}

static inline float at_most(float value, float most)
{
    return value < most ? value : most;
}

static inline double cubic_of(double (*factors)[VN_FLOCK_SIZE], size_t k, double t)
{
    return factors[0][k] + t * (factors[1][k] + t * (factors[2][k] + t * factors[3][k]));
}

/* The secular effects. Where they leave no orbit, `a` is NaN, and so is all that follows from it.
   The perigee is left in `ax`. */
static inline void drift(vn_flock *restrict f, double utc, progress *restrict now)
{
    for (size_t k = 0; k < VN_FLOCK_SIZE; k++) {
        double t = (utc - f->origin[k]) * (1.0 / 60);
        double anomaly = f->anomaly[0][k] + f->anomaly[1][k] * t;
        double perigee = f->perigee[0][k] + f->perigee[1][k] * t;
        float base = 1 + f->eta[k] * direction_of(within_turn(anomaly)).cosine;
        float swing = base * base * base - f->first_swing[k];
        double shift = f->perigee_drag[k] * t + f->anomaly_drag[k] * swing;
        float e = (float)(f->e[0][k] + f->e[1][k] * t) -
                  f->e_drag[k] * direction_of(within_turn(anomaly + shift)).sine;
        double shrinking = 1 - t * cubic_of(f->shrinking, k, t);
        float a = (float)(f->a[k] * shrinking * fabs(shrinking));
        int is_orbit = (a >= 0.95F) & (e >= -0.001F) & (e < 1);
        now->a[k] = is_orbit ? a : NAN;
        now->e[k] = at_least(e, 1e-6F);
        now->ax[k] = within_turn(perigee - shift);
        now->mean[k] = within_turn(anomaly + perigee + t * t * cubic_of(f->longitude_drag, k, t));
        now->node[k] = within_turn(f->node[0][k] + t * (f->node[1][k] + t * f->node[2][k]));
        direction tilt = direction_of((float)(f->i[0][k] + f->i[1][k] * t));
        now->sin_i[k] = tilt.sine;
        now->cos_i[k] = tilt.cosine;
    }
}

static inline void add_long_periods(progress *now)
{
    for (size_t k = 0; k < VN_FLOCK_SIZE; k++) {
        float e = now->e[k], theta = now->cos_i[k];
        float pear =
            (float)(-0.5 * VN_SGP4_J3 / VN_SGP4_J2) * now->sin_i[k] / (now->a[k] * (1 - e * e));
        direction perigee = direction_of(now->ax[k]);
        now->ax[k] = e * perigee.cosine;
        now->ay[k] = e * perigee.sine + pear;
        now->mean[k] += 0.5F * pear * now->ax[k] * (3 + 5 * theta) / (fabsf(1 + theta) + 1e-12F);
    }
}

/* Newton's method. What is left after a step is about its square. */
static inline void solve_kepler(progress *now)
{
    column angle;
    memcpy(angle, now->mean, sizeof angle);
    for (int round = 0, unsettled = 1; round < 12 && unsettled; round++) {
        unsettled = 0;
        for (size_t k = 0; k < VN_FLOCK_SIZE; k++) {
            direction at = direction_of(angle[k]);
            float miss =
                (now->mean[k] - angle[k]) + (now->ax[k] * at.sine - now->ay[k] * at.cosine);
            float step = miss / (1 - now->ax[k] * at.cosine - now->ay[k] * at.sine);
            unsettled |= fabsf(step) > 3e-4F;
            angle[k] += copysignf(at_most(fabsf(step), 0.95F), step);
            at = nudged(at, step);
            now->sine[k] = at.sine;
            now->cosine[k] = at.cosine;
        }
    }
}

static inline void add_short_periods(const progress *restrict now, vn_flock *restrict f)
{
    for (size_t k = 0; k < VN_FLOCK_SIZE; k++) {
        float a = now->a[k], ax = now->ax[k], ay = now->ay[k];
        float sine = now->sine[k], cosine = now->cosine[k];
        float theta = now->cos_i[k], theta2 = theta * theta;
        float beta2 = 1 - ax * ax - ay * ay, beta = sqrtf(beta2), p = a * beta2;
        float nearness = 1 - (ax * cosine + ay * sine),
              lag = (ax * sine - ay * cosine) / (1 + beta);
        direction u = {(sine - ay - ax * lag) / nearness, (cosine - ax + ay * lag) / nearness};
        float sin_2u = 2 * u.sine * u.cosine, cos_2u = 1 - 2 * u.sine * u.sine;
        float k1 = (float)(0.5 * VN_SGP4_J2) / p, k2 = k1 / p;

        float radius = a * nearness * (1 - 1.5F * k2 * beta * (3 * theta2 - 1)) +
                       0.5F * k1 * (1 - theta2) * cos_2u;
        u = nudged(u, -0.25F * k2 * (7 * theta2 - 1) * sin_2u);
        direction node = direction_of(now->node[k] + 1.5F * k2 * theta * sin_2u);
        direction tilt =
            nudged((direction){now->sin_i[k], theta}, 1.5F * k2 * theta * now->sin_i[k] * cos_2u);
        float metres = radius * (float)VN_SGP4_RADIUS, across = u.sine * tilt.cosine;
        f->place[0][k] = metres * (node.cosine * u.cosine - node.sine * across);
        f->place[1][k] = metres * (node.sine * u.cosine + node.cosine * across);
        f->place[2][k] = metres * u.sine * tilt.sine;
        f->slack[k] = radius; /* for the next step */
    }
}

static inline void judge(const progress *restrict now, vn_flock *restrict f)
{
    column slack;
    for (size_t k = 0; k < VN_FLOCK_SIZE; k++) {
        float gain = sqrtf((1 + now->e[k]) / (1 - now->e[k]));
        slack[k] = (float)(VN_SLACK_SHARE * VN_SGP4_RADIUS) * now->a[k] * gain;
    }
    for (size_t k = 0; k < VN_FLOCK_SIZE; k++) {
        int is_doubtful = (now->e[k] > MOST_ECCENTRICITY) | (now->cos_i[k] < LEAST_COS_I);
        int has_orbit = now->a[k] > 0, is_aloft = f->slack[k] >= 1;
        float x = is_doubtful ? 0 : f->place[0][k];
        f->place[0][k] = has_orbit & (is_aloft | is_doubtful) ? x : NAN;
        f->slack[k] = is_doubtful ? INFINITY : slack[k];
    }
}

VN_WIDE void vn_move_flock(vn_flock *flock, double utc)
{
    progress now;
    drift(flock, utc, &now);
    add_long_periods(&now);
    solve_kepler(&now);
    add_short_periods(&now, flock);
    judge(&now, flock);
}
