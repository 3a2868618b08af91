/* SGP4's terms for high orbits: the pull of the Sun and the Moon, and resonance with Earth's
   turning at one and two turns a day. From Hujsak (1979), as set out by Hoots, Schumacher and
   Glover, "History of analytical orbit modeling" (2004), whose symbols the short names are. */
#include "sky/missions/earth.h"
#include "sky/missions/sgp4.h"

#define TURN (2 * VN_PI)
#define EARTH_RATE 4.37526908801129966e-3 /* radians a minute */
#define SIN_OBLIQUITY 0.39785416
#define COS_OBLIQUITY 0.91744867

/* The orbit of the Sun or the Moon, on the equator. */
typedef struct {
    double perigee, i, node, strength;
} perturber;

/* Sets a body's periodic terms, and adds its secular ones to `rates`. */
static void add_perturber(const vn_mean_elements *mean, perturber by, vn_third_body *body,
                          vn_mean_elements *rates)
{
    double sin_g = sin(by.perigee), cos_g = cos(by.perigee), sin_j = sin(by.i), cos_j = cos(by.i);
    double sin_h = sin(mean->node - by.node), cos_h = cos(mean->node - by.node);
    double sin_i = sin(mean->i), cos_i = cos(mean->i);
    double sin_w = sin(mean->perigee), cos_w = cos(mean->perigee), e2 = mean->e * mean->e;
    double a1 = cos_g * cos_h + sin_g * cos_j * sin_h, a3 = -sin_g * cos_h + cos_g * cos_j * sin_h;
    double a7 = -cos_g * sin_h + sin_g * cos_j * cos_h, a8 = sin_g * sin_j;
    double a9 = sin_g * sin_h + cos_g * cos_j * cos_h, a10 = cos_g * sin_j;
    double a2 = cos_i * a7 + sin_i * a8, a4 = cos_i * a9 + sin_i * a10;
    double a5 = -sin_i * a7 + cos_i * a8, a6 = -sin_i * a9 + cos_i * a10;
    double x1 = a1 * cos_w + a2 * sin_w, x2 = a3 * cos_w + a4 * sin_w;
    double x3 = -a1 * sin_w + a2 * cos_w, x4 = -a3 * sin_w + a4 * cos_w;
    double x5 = a5 * sin_w, x6 = a6 * sin_w, x7 = a5 * cos_w, x8 = a6 * cos_w;

    double z31 = 12 * x1 * x1 - 3 * x3 * x3, z32 = 24 * x1 * x2 - 6 * x3 * x4;
    double z33 = 12 * x2 * x2 - 3 * x4 * x4;
    double z1 = 6 * (a1 * a1 + a2 * a2) + (1 + e2) * z31;
    double z2 = 12 * (a1 * a3 + a2 * a4) + (1 + e2) * z32;
    double z3 = 6 * (a3 * a3 + a4 * a4) + (1 + e2) * z33;
    double z11 = -6 * a1 * a5 + e2 * (-24 * x1 * x7 - 6 * x3 * x5);
    double z12 =
        -6 * (a1 * a6 + a3 * a5) + e2 * (-24 * (x2 * x7 + x1 * x8) - 6 * (x3 * x6 + x4 * x5));
    double z13 = -6 * a3 * a6 + e2 * (-24 * x2 * x8 - 6 * x4 * x6);
    double z21 = 6 * a2 * a5 + e2 * (24 * x1 * x5 - 6 * x3 * x7);
    double z22 =
        6 * (a4 * a5 + a2 * a6) + e2 * (24 * (x2 * x5 + x1 * x6) - 6 * (x4 * x7 + x3 * x8));
    double z23 = 6 * a4 * a6 + e2 * (24 * x2 * x6 - 6 * x4 * x8);
    double s3 = by.strength / mean->motion, s2 = -0.5 * s3 / sqrt(1 - e2), s4 = s3 * sqrt(1 - e2);
    double s1 = -15 * mean->e * s4;

    *body = (vn_third_body){
        body->anomaly,
        body->motion,
        body->e,
        .in_e = {2 * s1 * (x2 * x3 + x1 * x4), 2 * s1 * (x2 * x4 - x1 * x3)},
        .in_i = {2 * s2 * z12, 2 * s2 * (z13 - z11)},
        .in_anomaly = {-2 * s3 * z2, -2 * s3 * (z3 - z1), 2 * s3 * (21 + 9 * e2) * body->e},
        .in_perigee = {2 * s4 * z32, 2 * s4 * (z33 - z31), -18 * s4 * body->e},
        .in_node = {-2 * s2 * z22, -2 * s2 * (z23 - z21)}};
    bool is_equatorial = mean->i < 5.2359877e-2 || mean->i > VN_PI - 5.2359877e-2;
    double n = body->motion, node_rate = is_equatorial ? 0 : -n * s2 * (z21 + z23) / sin_i;
    rates->e += n * s1 * (x1 * x3 + x2 * x4);
    rates->i += n * s2 * (z11 + z13);
    rates->anomaly -= n * s3 * (z1 + z3 - 14 - 6 * e2);
    rates->perigee += n * s4 * (z31 + z33 - 6) - cos_i * node_rate;
    rates->node += node_rate;
}

static void add_sun_and_moon(const vn_sgp4 *orbit, vn_deep_space *deep)
{
    double day = orbit->epoch / 86400 + 36525;                /* from the noon before 1900 */
    double node = fmod(4.5236020 - 9.2422029e-4 * day, TURN); /* the Moon's, on the ecliptic */
    double cos_i = 0.91375164 - 0.03568096 * cos(node), sin_i = sqrt(1 - cos_i * cos_i);
    double sin_h = 0.089683511 * sin(node) / sin_i, cos_h = sqrt(1 - sin_h * sin_h);
    double perigee = 5.8351514 + 0.0019443680 * day;
    double between_nodes = atan2(SIN_OBLIQUITY * sin(node) / sin_i,
                                 cos_h * cos(node) + COS_OBLIQUITY * sin_h * sin(node));
    perturber sun = {atan2(-0.98088458, 0.1945905), atan2(SIN_OBLIQUITY, COS_OBLIQUITY), 0,
                     2.9864797e-6};
    perturber moon = {perigee + between_nodes - node, acos(cos_i), asin(sin_h), 4.7968065e-7};
    deep->bodies[0] =
        (vn_third_body){fmod(6.2565837 + 0.017201977 * day, TURN), 1.19459e-5, 0.01675};
    deep->bodies[1] =
        (vn_third_body){fmod(4.7199672 + 0.22997150 * day - perigee, TURN), 1.5835218e-4, 0.05490};
    add_perturber(&orbit->mean, sun, &deep->bodies[0], &deep->rates);
    add_perturber(&orbit->mean, moon, &deep->bodies[1], &deep->rates);
}

static void add_term(vn_deep_space *deep, double amplitude, double of_perigee, double of_longitude,
                     double phase)
{
    deep->terms[deep->term_count++] =
        (vn_resonance_term){amplitude, of_perigee, of_longitude, phase};
}

/* `scale` is 3 n^2 / a^2. */
static void add_daily_terms(vn_deep_space *deep, const vn_mean_elements *mean, double scale,
                            double a)
{
    double e2 = mean->e * mean->e, s = sin(mean->i), c = cos(mean->i), rise = 1 + c;
    double f311 = 0.9375 * s * s * (1 + 3 * c) - 0.75 * rise;
    double g200 = 1 + e2 * (-2.5 + 0.8125 * e2), g300 = 1 + e2 * (-6 + 6.60937 * e2);
    add_term(deep, scale / a * f311 * (1 + 2 * e2) * 2.1460748e-6, 0, 1, 0.13130908);
    add_term(deep, 2 * scale * 0.75 * rise * rise * g200 * 1.7891679e-6, 0, 2, 2 * 2.8843198);
    add_term(deep, 3 * scale / a * 1.875 * rise * rise * rise * g300 * 2.2123015e-7, 0, 3,
             3 * 0.37448087);
}

static double cubic(double x, double c0, double c1, double c2, double c3)
{
    return c0 + x * (c1 + x * (c2 + x * c3));
}

static void add_half_daily_terms(vn_deep_space *deep, const vn_mean_elements *mean, double scale,
                                 double a)
{
    double e = mean->e, s = sin(mean->i), c = cos(mean->i), s2 = s * s, c2 = c * c;
    bool low = e <= 0.65, middle = e < 0.7;
    double g201 = -0.306 - (e - 0.64) * 0.440;
    double g211 =
        low ? cubic(e, 3.616, -13.2470, 16.2900, 0) : cubic(e, -72.099, 331.819, -508.738, 266.724);
    double g310 = low ? cubic(e, -19.302, 117.3900, -228.4190, 156.5910)
                      : cubic(e, -346.844, 1582.851, -2415.925, 1246.113);
    double g322 = low ? cubic(e, -18.9068, 109.7927, -214.6334, 146.5816)
                      : cubic(e, -342.585, 1554.908, -2366.899, 1215.972);
    double g410 = low ? cubic(e, -41.122, 242.6940, -471.0940, 313.9530)
                      : cubic(e, -1052.797, 4758.686, -7193.992, 3651.957);
    double g422 = low ? cubic(e, -146.407, 841.8800, -1629.014, 1083.4350)
                      : cubic(e, -3581.690, 16178.110, -24462.770, 12422.520);
    double g520 = e > 0.715 ? cubic(e, -5149.66, 29936.92, -54087.36, 31324.56)
                            : cubic(e, 1464.74, -4664.75, 3763.64, 0);
    if (low)
        g520 = cubic(e, -532.114, 3017.977, -5740.032, 3708.2760);
    double g533 = middle ? cubic(e, -919.22770, 4988.6100, -9064.7700, 5542.21)
                         : cubic(e, -37995.780, 161616.52, -229838.20, 109377.94);
    double g521 = middle ? cubic(e, -822.71072, 4568.6173, -8491.4146, 5337.524)
                         : cubic(e, -51752.104, 218913.95, -309468.16, 146349.42);
    double g532 = middle ? cubic(e, -853.66600, 4690.2500, -8624.7700, 5341.4)
                         : cubic(e, -40023.880, 170470.89, -242699.48, 115605.82);
    double f220 = 0.75 * (1 + 2 * c + c2);
    double f522 = 9.84375 * s * (s2 * (1 - 2 * c - 5 * c2) + 0.33333333 * (-2 + 4 * c + 6 * c2));
    double f523 =
        s * (4.92187512 * s2 * (-2 - 4 * c + 10 * c2) + 6.56250012 * (1 + 2 * c - 3 * c2));
    double f542 = 29.53125 * s * (2 - 8 * c + c2 * (-12 + 8 * c + 10 * c2));
    double f543 = 29.53125 * s * (-2 - 8 * c + c2 * (12 + 8 * c - 10 * c2));
    double q22 = scale * 1.7891679e-6, q32 = scale / a * 3.7393792e-7;
    double q44 = 2 * scale / (a * a) * 7.3636953e-9, q52 = scale / (a * a * a) * 1.1428639e-7;
    double q54 = 2 * scale / (a * a * a) * 2.1765803e-9;
    add_term(deep, q22 * f220 * g201, 2, 1, 5.7686396);
    add_term(deep, q22 * 1.5 * s2 * g211, 0, 1, 5.7686396);
    add_term(deep, q32 * 1.875 * s * (1 - 2 * c - 3 * c2) * g310, 1, 1, 0.95240898);
    add_term(deep, q32 * -1.875 * s * (1 + 2 * c - 3 * c2) * g322, -1, 1, 0.95240898);
    add_term(deep, q44 * 35 * s2 * f220 * g410, 2, 2, 1.8014998);
    add_term(deep, q44 * 39.375 * s2 * s2 * g422, 0, 2, 1.8014998);
    add_term(deep, q52 * f522 * g520, 1, 1, 1.0508330);
    add_term(deep, q52 * f523 * g532, -1, 1, 1.0508330);
    add_term(deep, q54 * f542 * g521, 1, 2, 4.4108898);
    add_term(deep, q54 * f543 * g533, -1, 2, 4.4108898);
}

/* The angle that a resonant orbit keeps nearly still, less its mean anomaly. */
static double resonant_offset(int turns, double node, double perigee, double sidereal_angle)
{
    return turns * (node - sidereal_angle) + (turns == 1 ? perigee : 0);
}

void vn_deep_space_start(const vn_sgp4 *orbit, vn_deep_space *deep)
{
    const vn_mean_elements *mean = &orbit->mean;
    add_sun_and_moon(orbit, deep);
    double n = mean->motion, a = vn_sgp4_axis(n), scale = 3 * n * n / (a * a);
    if (n > 0.0034906585 && n < 0.0052359877) {
        deep->turns = 1;
        add_daily_terms(deep, mean, scale, a);
    } else if (n >= 8.26e-3 && n <= 9.24e-3 && mean->e >= 0.5) {
        deep->turns = 2;
        add_half_daily_terms(deep, mean, scale, a);
    }
    deep->sidereal_angle = vn_sidereal_angle(orbit->epoch);
    deep->longitude = mean->anomaly +
                      resonant_offset(deep->turns, mean->node, mean->perigee, deep->sidereal_angle);
    deep->longitude_drift = orbit->rates.anomaly + deep->rates.anomaly - n +
                            resonant_offset(deep->turns, orbit->rates.node + deep->rates.node,
                                            orbit->rates.perigee + deep->rates.perigee, EARTH_RATE);
}

/* Steps of half a day from the epoch. The one that is kept lies a step back, so that it also serves
   for a slightly nearer time. */
static void integrate_resonance(const vn_sgp4 *orbit, double minutes, vn_resonance_step *kept,
                                vn_mean_elements *now)
{
    const vn_deep_space *deep = orbit->deep;
    bool is_on_the_way = kept->orbit == orbit && kept->minutes * (minutes - kept->minutes) > 0;
    if (!is_on_the_way)
        *kept = (vn_resonance_step){orbit, 0, deep->longitude, orbit->mean.motion};
    double longitude = kept->longitude, motion = kept->motion, reached = kept->minutes;
    for (bool is_last = false; !is_last;) {
        is_last = fabs(minutes - reached) < 720;
        if (!is_last)
            *kept = (vn_resonance_step){orbit, reached, longitude, motion};
        double step = is_last ? minutes - reached : copysign(720, minutes);
        double perigee = orbit->mean.perigee + orbit->rates.perigee * reached;
        double rate = motion + deep->longitude_drift, push = 0, push_rate = 0;
        for (size_t i = 0; i < deep->term_count; i++) {
            const vn_resonance_term *term = &deep->terms[i];
            double angle =
                term->of_perigee * perigee + term->of_longitude * longitude - term->phase;
            push += term->amplitude * sin(angle);
            push_rate += term->amplitude * term->of_longitude * cos(angle) * rate;
        }
        longitude += (rate + push * step / 2) * step;
        motion += (push + push_rate * step / 2) * step;
        reached += step;
    }
    now->motion = motion;
    now->anomaly = longitude - resonant_offset(deep->turns, now->node, now->perigee,
                                               deep->sidereal_angle + EARTH_RATE * minutes);
}

void vn_add_deep_drift(const vn_sgp4 *orbit, double minutes, vn_resonance_step *kept,
                       vn_mean_elements *now)
{
    const vn_mean_elements *rates = &orbit->deep->rates;
    now->e += rates->e * minutes;
    now->i += rates->i * minutes;
    now->node += rates->node * minutes;
    now->perigee += rates->perigee * minutes;
    now->anomaly += rates->anomaly * minutes;
    if (orbit->deep->turns)
        integrate_resonance(orbit, minutes, kept, now);
}

/* Near the equator the node is ill defined, so the terms go to the pole's direction (Lyddane). */
static void shift_low_orbit(vn_mean_elements *now, const vn_mean_elements *by)
{
    double sin_i = sin(now->i), cos_i = cos(now->i), sin_h = sin(now->node), cos_h = cos(now->node);
    double tilt = sin_i + by->i * cos_i;
    double node = atan2(tilt * sin_h + by->node * cos_h, tilt * cos_h - by->node * sin_h);
    if (fabs(now->node - node) > VN_PI)
        node += node < now->node ? TURN : -TURN;
    now->perigee += by->perigee - by->i * now->node * sin_i + cos_i * (now->node - node);
    now->node = node;
}

void vn_add_deep_periodics(const vn_deep_space *deep, double minutes, vn_mean_elements *now)
{
    vn_mean_elements by = {0};
    for (const vn_third_body *body = deep->bodies; body < deep->bodies + 2; body++) {
        double anomaly = body->anomaly + body->motion * minutes;
        double f = anomaly + 2 * body->e * sin(anomaly), sin_f = sin(f);
        vn_vec3 shape = vn_vec(0.5 * sin_f * sin_f - 0.25, -0.5 * sin_f * cos(f), sin_f);
        by.e += body->in_e[0] * shape.x + body->in_e[1] * shape.y;
        by.i += body->in_i[0] * shape.x + body->in_i[1] * shape.y;
        by.node += body->in_node[0] * shape.x + body->in_node[1] * shape.y;
        by.anomaly += vn_dot(vn_load(body->in_anomaly), shape);
        by.perigee += vn_dot(vn_load(body->in_perigee), shape);
    }
    now->e += by.e;
    now->i += by.i;
    now->anomaly += by.anomaly;
    if (now->i >= 0.2) {
        now->perigee += by.perigee - cos(now->i) * by.node / sin(now->i);
        now->node += by.node / sin(now->i);
    } else {
        shift_low_orbit(now, &by);
    }
    if (now->i < 0) {
        now->i = -now->i;
        now->node += VN_PI;
        now->perigee -= VN_PI;
    }
}
