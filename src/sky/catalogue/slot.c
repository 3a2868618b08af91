/* A satellite's mean elements as a slot of a flock. Near Earth they are SGP4's own polynomials,
   which hold for as long as the set does. In deep space they are straight lines between SGP4's
   values at the ends of a span. The spans lie on a fixed grid of times, and one is halved until its
   middle is near enough to the line. */
#include "sky/catalogue/flock.h"

#define TURN (2 * VN_PI)
#define LONGEST_SPAN 16384.0 /* seconds */
#define SHORTEST_SPAN 256.0

/* What the lines may miss at the middle, over the semi-major axis. Where SGP4 itself jumps, they
   miss twice as much beside the jump. */
#define MOST_MISS (VN_SLACK_SHARE / 4)

typedef struct {
    vn_mean_elements mean;
    double a; /* NaN: SGP4 gives no state */
} knot;

static void clear_slot(vn_flock *f, size_t k)
{
    for (int power = 0; power < 4; power++)
        f->shrinking[power][k] = f->longitude_drag[power][k] = 0;
    f->node[2][k] = 0;
    f->eta[k] = f->first_swing[k] = f->e_drag[k] = f->perigee_drag[k] = f->anomaly_drag[k] = 0;
}

static void set_power(vn_flock *f, size_t k, int power, const vn_mean_elements *factors, double by)
{
    f->anomaly[power][k] = factors->anomaly * by;
    f->perigee[power][k] = factors->perigee * by;
    f->node[power][k] = factors->node * by;
    f->e[power][k] = factors->e * by;
    f->i[power][k] = factors->i * by;
}

static void fill_near_earth(vn_flock *f, size_t k, const vn_sgp4 *orbit)
{
    const vn_mean_elements *start = &orbit->mean;
    double e_drag = orbit->drag * orbit->c5;
    f->origin[k] = orbit->epoch;
    set_power(f, k, 0, start, 1);
    set_power(f, k, 1, &orbit->rates, 1);
    f->node[2][k] = orbit->node_drag;
    f->e[0][k] += e_drag * sin(start->anomaly);
    f->e[1][k] = -orbit->drag * orbit->c4;
    f->a[k] = vn_sgp4_axis(start->motion);
    for (int power = 0; power < 4; power++) {
        f->shrinking[power][k] = power ? orbit->d[power - 1] : orbit->c1;
        f->longitude_drag[power][k] = start->motion * orbit->longitude_drag[power];
    }
    f->eta[k] = (float)orbit->eta;
    f->first_swing[k] = (float)pow(1 + orbit->eta * cos(start->anomaly), 3);
    f->e_drag[k] = (float)e_drag;
    f->perigee_drag[k] = (float)orbit->perigee_drag;
    f->anomaly_drag[k] = (float)orbit->anomaly_drag;
}

static knot knot_at(const vn_sgp4 *orbit, vn_resonance_step *kept, double utc)
{
    knot at;
    const char *fault =
        vn_sgp4_mean_elements(orbit, (utc - orbit->epoch) / 60, kept, &at.mean, &at.a);
    return fault ? (knot){.a = NAN} : at;
}

/* Near the equator the node may swing or jump, but its sum with the perigee does not. */
static knot change(const knot *from, const knot *to)
{
    double node = remainder(to->mean.node - from->mean.node, TURN);
    double both = remainder(to->mean.perigee - from->mean.perigee + node, TURN);
    return (knot){{.e = to->mean.e - from->mean.e,
                   .i = to->mean.i - from->mean.i,
                   .node = node,
                   .perigee = both - node,
                   .anomaly = to->mean.anomaly - from->mean.anomaly},
                  to->a - from->a};
}

static bool is_straight(const knot *first, const knot *middle, const knot *last)
{
    if (isnan(first->a) && isnan(middle->a) && isnan(last->a))
        return true;
    knot early = change(first, middle), late = change(middle, last);
    double node = late.mean.node - early.mean.node;
    double bend = fabs(late.mean.anomaly - early.mean.anomaly) +
                  fabs(late.mean.perigee - early.mean.perigee + node) +
                  fabs(node) * middle->mean.i + fabs(late.mean.i - early.mean.i) +
                  2 * fabs(late.mean.e - early.mean.e) + fabs(late.a - early.a) / middle->a;
    return bend / 2 <= MOST_MISS;
}

static void set_line(vn_flock *f, size_t k, const knot *first, const knot *last, double seconds)
{
    knot step = change(first, last);
    set_power(f, k, 0, &first->mean, 1);
    set_power(f, k, 1, &step.mean, 60 / seconds);
    f->a[k] = first->a;
    f->shrinking[0][k] = (1 - sqrt(last->a / first->a)) * 60 / seconds;
}

/* Each satellite has its own grid, so that few spans end in any one frame. */
static void fill_deep_space(vn_flock *f, size_t k, const vn_sgp4 *orbit, double utc)
{
    double stagger = (double)(vn_hash_bytes(&orbit->mean, sizeof orbit->mean) % (int)LONGEST_SPAN);
    double from = floor((floor(utc) - stagger) / LONGEST_SPAN) * LONGEST_SPAN + stagger;
    double span = LONGEST_SPAN;
    vn_resonance_step *kept = &f->resonance[k];
    knot first = knot_at(orbit, kept, from), last = knot_at(orbit, kept, from + span);
    while (span >= SHORTEST_SPAN) {
        knot middle = knot_at(orbit, kept, from + span / 2);
        if (is_straight(&first, &middle, &last))
            break;
        span /= 2;
        if (utc < from + span) {
            last = middle;
        } else {
            first = middle;
            from += span;
        }
    }
    if (span < SHORTEST_SPAN) { /* the elements of this moment, for this moment alone */
        first = last = knot_at(orbit, kept, utc);
        from = f->until[k] = utc;
    }
    set_line(f, k, &first, &last, span);
    f->origin[k] = from;
    f->from[k] = vn_max(f->from[k], from);
    f->until[k] = vn_min(f->until[k], from + span);
}

void vn_fill_slot(vn_flock *f, size_t k, const vn_motion *motion, double utc)
{
    const vn_sgp4 *orbit = vn_nearest_orbit(motion, utc);
    bool is_last = orbit + 1 == motion->orbits + motion->orbit_count;
    f->from[k] = orbit == motion->orbits ? -INFINITY : (orbit[-1].epoch + orbit->epoch) / 2;
    f->until[k] = is_last ? INFINITY : (orbit->epoch + orbit[1].epoch) / 2;
    f->from[k] = vn_max(f->from[k], orbit->epoch - VN_SGP4_REACH);
    f->until[k] = vn_min(f->until[k], orbit->epoch + VN_SGP4_REACH);
    clear_slot(f, k);
    if (fabs(utc - orbit->epoch) > VN_SGP4_REACH) {
        f->a[k] = NAN;
        f->from[k] = f->until[k] = utc;
    } else if (orbit->deep) {
        fill_deep_space(f, k, orbit, utc);
    } else {
        fill_near_earth(f, k, orbit);
    }
}
