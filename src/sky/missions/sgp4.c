/* SGP4 near Earth, from Hoots and Roehrich, Spacetrack Report 3 (1980), with the corrections of
   Vallado, Crawford, Hujsak and Kelso, AIAA 2006-6753. The constants are those of WGS 72, and short
   names are the report's symbols. */
#include "sky/missions/sgp4.h"

#define RADIUS VN_SGP4_RADIUS
#define J2 VN_SGP4_J2
#define J3 VN_SGP4_J3
#define J4 (-0.00000165597)
#define TURN (2 * VN_PI)

/* Brouwer's mean motion, from Kozai's. */
static double original_motion(const vn_mean_elements *mean)
{
    double cos_i = cos(mean->i), beta2 = 1 - mean->e * mean->e;
    double k = 0.75 * J2 * (3 * cos_i * cos_i - 1) / (sqrt(beta2) * beta2);
    double a1 = vn_sgp4_axis(mean->motion), delta = k / (a1 * a1);
    double a0 = a1 * (1 - delta * delta - delta * (1.0 / 3 + 134 * delta * delta / 81));
    return mean->motion / (1 + k / (a0 * a0));
}

/* Returns the part of the node's rate that is of first order. */
static double set_rates(vn_sgp4 *orbit, double a)
{
    double n = orbit->mean.motion, beta2 = 1 - orbit->mean.e * orbit->mean.e, p = a * beta2;
    double theta = cos(orbit->mean.i), theta2 = theta * theta, theta4 = theta2 * theta2;
    double first = 1.5 * J2 * n / (p * p), second = 0.5 * first * J2 / (p * p);
    double fourth = -0.46875 * J4 * n / (p * p * p * p);
    orbit->rates.anomaly = n + sqrt(beta2) * (0.5 * first * (3 * theta2 - 1) +
                                              0.0625 * second * (13 - 78 * theta2 + 137 * theta4));
    orbit->rates.perigee = -0.5 * first * (1 - 5 * theta2) +
                           0.0625 * second * (7 - 114 * theta2 + 395 * theta4) +
                           fourth * (3 - 36 * theta2 + 49 * theta4);
    orbit->rates.node =
        theta * (-first + 0.5 * second * (4 - 19 * theta2) + 2 * fourth * (3 - 7 * theta2));
    return -first * theta;
}

static void set_drag(vn_sgp4 *orbit, double a, double node_rate, bool is_deep)
{
    const vn_mean_elements *mean = &orbit->mean;
    double n = mean->motion, e = mean->e, beta2 = 1 - e * e, km = 1000 / RADIUS;
    double theta2 = pow(cos(mean->i), 2), perigee_height = a * (1 - e) - 1;
    double s = 1 + vn_clamp(perigee_height - 78 * km, 20 * km, 78 * km);
    double xi = 1 / (a - s), eta = a * e * xi, eta2 = eta * eta, psi2 = fabs(1 - eta2);
    double density = pow((1 + 120 * km - s) * xi, 4), scale = density / pow(psi2, 3.5);
    double flattening = 0.375 * J2 * xi / psi2 * (3 * theta2 - 1) * (8 + 3 * eta2 * (8 + eta2));
    double c1 =
        orbit->drag * scale * n * (a * (1 + 1.5 * eta2 + e * eta * (4 + eta2)) + flattening);
    double zonal = -3 * (3 * theta2 - 1) * (1 - 2 * e * eta + eta2 * (1.5 - 0.5 * e * eta)) +
                   0.75 * (1 - theta2) * (2 * eta2 - e * eta * (1 + eta2)) * cos(2 * mean->perigee);
    orbit->eta = eta;
    orbit->c1 = c1;
    orbit->c4 = 2 * n * scale * a * beta2 *
                (eta * (2 + 0.5 * eta2) + e * (0.5 + 2 * eta2) - J2 * xi / (a * psi2) * zonal);
    orbit->node_drag = 3.5 * beta2 * node_rate * c1;
    orbit->longitude_drag[0] = 1.5 * c1;
    if (is_deep || perigee_height < 220 * km)
        return; /* these leave out the higher terms */
    orbit->c5 = 2 * scale * a * beta2 * (1 + 2.75 * (eta2 + e * eta) + e * eta * eta2);
    if (e > 1e-4) {
        double c3 = -2 * density * xi * (J3 / J2) * n * sin(mean->i) / e;
        orbit->perigee_drag = orbit->drag * c3 * cos(mean->perigee);
        orbit->anomaly_drag = -2.0 / 3 * density * orbit->drag / (e * eta);
    }
    double d2 = 4 * a * xi * c1 * c1, common = d2 * xi * c1 / 3;
    double d3 = (17 * a + s) * common, d4 = 0.5 * common * a * xi * (221 * a + 31 * s) * c1;
    vn_store(orbit->d, vn_vec(d2, d3, d4));
    orbit->longitude_drag[1] = d2 + 2 * c1 * c1;
    orbit->longitude_drag[2] = 0.25 * (3 * d3 + c1 * (12 * d2 + 10 * c1 * c1));
    orbit->longitude_drag[3] =
        0.2 * (3 * d4 + 12 * c1 * d3 + 6 * d2 * d2 + 15 * c1 * c1 * (2 * d2 + c1 * c1));
}

bool vn_sgp4_start(const vn_allocator *mem, vn_mean_elements mean, double drag, double epoch,
                   vn_sgp4 *out)
{
    mean.motion = original_motion(&mean);
    *out = (vn_sgp4){epoch, mean, drag};
    bool is_deep = TURN / mean.motion >= 225;
    double a = vn_sgp4_axis(mean.motion);
    set_drag(out, a, set_rates(out, a), is_deep);
    if (!is_deep)
        return true;
    if (!vn_new(mem, out->deep, 1))
        return false;
    vn_deep_space_start(out, out->deep);
    return true;
}

static double cube(double x)
{
    return x * x * x;
}

#define DECAYED "its orbit has decayed"
#define NO_ELLIPSE "its orbit has decayed, or its elements no longer give an ellipse"

/* The secular effects of gravity and drag. */
static const char *drift(const vn_sgp4 *orbit, double t, vn_resonance_step *kept,
                         vn_mean_elements *now, double *a)
{
    const vn_mean_elements *start = &orbit->mean;
    const double *d = orbit->d, *l = orbit->longitude_drag;
    *now = *start;
    now->anomaly += orbit->rates.anomaly * t;
    now->node += (orbit->rates.node + orbit->node_drag * t) * t;
    double swing =
        cube(1 + orbit->eta * cos(now->anomaly)) - cube(1 + orbit->eta * cos(start->anomaly));
    double shift = orbit->perigee_drag * t + orbit->anomaly_drag * swing;
    now->anomaly += shift;
    now->perigee += orbit->rates.perigee * t - shift;
    double rounding =
        orbit->drag * (orbit->c4 * t + orbit->c5 * (sin(now->anomaly) - sin(start->anomaly)));
    if (orbit->deep)
        vn_add_deep_drift(orbit, t, kept, now);
    double shrinking = 1 - t * (orbit->c1 + t * (d[0] + t * (d[1] + t * d[2])));
    *a = vn_sgp4_axis(now->motion) * shrinking * shrinking;
    /* Past its zero the square would bring a fallen satellite up again. */
    if (!(shrinking > 0 && *a >= 0.95))
        return DECAYED;
    now->motion = VN_SGP4_KE / (*a * sqrt(*a));
    now->e -= rounding;
    if (!(now->e >= -0.001 && now->e < 1))
        return NO_ELLIPSE;
    now->e = vn_max(now->e, 1e-6);
    now->anomaly += start->motion * t * t * (l[0] + t * (l[1] + t * (l[2] + t * l[3])));
    now->node = fmod(now->node, TURN);
    return NULL;
}

/* Kepler's equation, for the eccentric anomaly plus the argument of perigee. */
static double solve_kepler(double mean, double ax, double ay)
{
    double angle = mean, step = 1;
    for (int i = 0; i < 10 && fabs(step) >= 1e-12; i++) {
        double sine = sin(angle), cosine = cos(angle);
        step = (mean - ay * cosine + ax * sine - angle) / (1 - ax * cosine - ay * sine);
        angle += vn_clamp(step, -0.95, 0.95);
    }
    return angle;
}

static const char *add_periodics(const vn_mean_elements *now, double a, vn_course *out)
{
    double sin_i = sin(now->i), theta = cos(now->i), theta2 = theta * theta;
    double pear = -0.5 * (J3 / J2) * sin_i / (a * (1 - now->e * now->e));
    double ax = now->e * cos(now->perigee), ay = now->e * sin(now->perigee) + pear;
    double long_period = 0.5 * pear * ax * (3 + 5 * theta) / vn_max(1 + theta, 1.5e-12);
    double angle = solve_kepler(fmod(now->anomaly + now->perigee + long_period, TURN), ax, ay);
    double sine = sin(angle), cosine = cos(angle);
    double e_cos = ax * cosine + ay * sine, e_sin = ax * sine - ay * cosine;
    double beta2 = 1 - ax * ax - ay * ay, p = a * beta2, r = a * (1 - e_cos);
    if (!(p > 0))
        return NO_ELLIPSE;
    double beta = sqrt(beta2), lag = e_sin / (1 + beta);
    double sin_u = a / r * (sine - ay - ax * lag), cos_u = a / r * (cosine - ax + ay * lag);
    double sin_2u = 2 * sin_u * cos_u, cos_2u = 1 - 2 * sin_u * sin_u;
    double k1 = 0.5 * J2 / p, k2 = k1 / p, rate = now->motion * k1 / VN_SGP4_KE;

    double radius = r * (1 - 1.5 * k2 * beta * (3 * theta2 - 1)) + 0.5 * k1 * (1 - theta2) * cos_2u;
    double u = atan2(sin_u, cos_u) - 0.25 * k2 * (7 * theta2 - 1) * sin_2u;
    double node = now->node + 1.5 * k2 * theta * sin_2u;
    double i = now->i + 1.5 * k2 * theta * sin_i * cos_2u;
    double climb = sqrt(a) * e_sin / r - rate * (1 - theta2) * sin_2u;
    double sweep = sqrt(p) / r + rate * ((1 - theta2) * cos_2u + 1.5 * (3 * theta2 - 1));

    vn_vec3 to_node = vn_vec(cos(node), sin(node), 0);
    vn_vec3 to_top = vn_vec(-to_node.y * cos(i), to_node.x * cos(i), sin(i));
    vn_vec3 up = vn_along(vn_scale(to_node, cos(u)), to_top, sin(u));
    vn_vec3 ahead = vn_along(vn_scale(to_top, cos(u)), to_node, -sin(u));
    *out = (vn_course){
        vn_scale(up, radius * RADIUS),
        vn_scale(vn_along(vn_scale(up, climb), ahead, sweep), RADIUS * VN_SGP4_KE / 60)};
    if (!vn_within(out->position, 1e13) || !vn_finite(out->velocity))
        return NO_ELLIPSE;
    return radius < 1 ? DECAYED : NULL;
}

const char *vn_sgp4_mean_elements(const vn_sgp4 *orbit, double minutes, vn_resonance_step *kept,
                                  vn_mean_elements *now, double *a)
{
    const char *fault = drift(orbit, minutes, kept, now, a);
    if (fault)
        return fault;
    if (orbit->deep)
        vn_add_deep_periodics(orbit->deep, minutes, now);
    return now->e >= 0 && now->e < 1 ? NULL : NO_ELLIPSE;
}

const char *vn_sgp4_state(const vn_sgp4 *orbit, double minutes, vn_course *out)
{
    vn_mean_elements now;
    double a;
    const char *fault = vn_sgp4_mean_elements(orbit, minutes, &(vn_resonance_step){0}, &now, &a);
    return fault ? fault : add_periodics(&now, a, out);
}

const vn_sgp4 *vn_nearest_orbit(const vn_motion *motion, double utc)
{
    size_t low = 0, high = motion->orbit_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (utc < (motion->orbits[middle].epoch + motion->orbits[middle + 1].epoch) / 2)
            high = middle;
        else
            low = middle + 1;
    }
    return &motion->orbits[low];
}
