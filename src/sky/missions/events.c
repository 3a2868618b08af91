/* Searches in time. Each kind of event has a margin, a smooth function of time that is below zero
   while the event lasts. It is sampled in even steps. Each dip between samples is refined by golden
   section, so an event shorter than a step is found too, and its ends by bisection. */
#include "base/parallel.h"
#include "sky/missions/doubts.h"
#include "sky/missions/figures.h"

#define MOST_STEPS 2e6
#define STEPS_A_REPORT 256
#define PRECISION 1e-4 /* seconds */

typedef struct {
    vn_search given;
    vn_sighting target, screen; /* the screen is the body that hides the target */
    double length;              /* seconds */
    vn_status (*visit)(void *user, const vn_event *event);
    void *user;
    vn_error *err;
} search;

typedef struct {
    double at, margin; /* seconds from the start */
} sample;

/* For an eclipse, whether any of the target is hidden, or all of it. */
typedef enum { ANY, ALL } extent;

static vn_time time_at(const search *s, double seconds)
{
    return vn_time_after(s->given.start, seconds);
}

/* From an ellipsoid's centre to its limb, on the side of another direction. */
static double limb_angle(const search *s, const vn_named_body *body, vn_time time, vn_vec3 centre,
                         vn_vec3 side)
{
    vn_mat3 axes = vn_axes_at(s->target.scene, body, time);
    vn_vec3 radii = vn_measured_radii(s->target.scene, body);
    vn_vec3 shrink = vn_vec(1 / radii.x, 1 / radii.y, 1 / radii.z);
    vn_vec3 to_ball = vn_mul(vn_unrotate(axes, centre), shrink), ahead = vn_unit(to_ball);
    vn_vec3 normal = vn_unit(vn_cross(ahead, vn_mul(vn_unrotate(axes, side), shrink)));
    vn_vec3 across = vn_largest(normal) > 0 ? vn_cross(normal, ahead) : vn_perpendicular(ahead);
    double sine = vn_min(1 / vn_length(to_ball), 1);
    vn_vec3 tangent = vn_along(vn_scale(ahead, sqrt(1 - sine * sine)), across, sine);
    return vn_angle_between(centre, vn_apply(axes, vn_mul(tangent, radii)));
}

static vn_status measure(search *s, extent hidden, double at, sample *out)
{
    vn_time time = time_at(s, at);
    vn_course target, screen;
    VN_TRY(vn_sight_at(&s->target, time, &target, s->err));
    *out = (sample){at, vn_length(target.position)};
    if (s->given.kind == VN_EVENT_PASS) {
        vn_vec3 up =
            vn_apply(vn_axes_at(s->target.scene, &s->target.centre, time), s->target.zenith);
        out->margin = vn_angle_between(up, target.position) - (90 - s->given.elevation) * VN_DEGREE;
    } else if (s->given.kind != VN_EVENT_CLOSEST) {
        VN_TRY(vn_sight_at(&s->screen, time, &screen, s->err));
        double own = limb_angle(s, &s->target.target, time, target.position, screen.position);
        double limb = limb_angle(s, &s->screen.target, time, screen.position, target.position);
        out->margin = vn_angle_between(target.position, screen.position) - limb +
                      (hidden == ALL ? own : -own);
        if (vn_length(screen.position) > vn_length(target.position))
            out->margin = VN_PI; /* it passes behind */
    }
    return VN_OK;
}

static vn_status find_least(search *s, double low, double high, sample *out)
{
    const double share = 0.381966011250105;
    VN_TRY(measure(s, ANY, low + share * (high - low), out));
    while (high - low > PRECISION) {
        double far_end = high - out->at > out->at - low ? high : low;
        sample trial;
        VN_TRY(measure(s, ANY, out->at + share * (far_end - out->at), &trial));
        /* The worse of the two becomes the end on its side. */
        double worse = trial.at;
        if (trial.margin < out->margin) {
            worse = out->at;
            *out = trial;
        }
        if (worse < out->at)
            low = worse;
        else
            high = worse;
    }
    return VN_OK;
}

/* Where the event that holds `inside` ends, on the way to `limit`; or the limit. */
static vn_status find_edge(search *s, extent hidden, double inside, double limit, double *edge)
{
    sample trial = {inside, -1};
    while (trial.margin < 0 && trial.at != limit) {
        inside = trial.at;
        bool is_near = fabs(limit - inside) <= s->given.step;
        double next = is_near ? limit : inside + copysign(s->given.step, limit - inside);
        VN_TRY(measure(s, hidden, next, &trial));
    }
    *edge = trial.at;
    bool is_bracketed = !(trial.margin < 0);
    while (is_bracketed && fabs(*edge - inside) > PRECISION) {
        VN_TRY(measure(s, hidden, (*edge + inside) / 2, &trial));
        if (trial.margin < 0)
            inside = trial.at;
        else
            *edge = trial.at;
    }
    return VN_OK;
}

/* An event is kept open until its end has gone by, since a deeper dip may still come. */
typedef struct {
    bool is_open;
    double begin, end;
    sample peak;
} open_event;

static vn_status report(search *s, open_event *found)
{
    if (!found->is_open)
        return VN_OK;
    found->is_open = false;
    vn_event event = {sizeof event, time_at(s, found->begin), time_at(s, found->peak.at),
                      time_at(s, found->end),
                      .is_cut = found->begin == 0 || found->end == s->length};
    sample whole = {.margin = 1};
    if (s->given.kind == VN_EVENT_ECLIPSE || s->given.kind == VN_EVENT_OCCULTATION)
        VN_TRY(measure(s, ALL, found->peak.at, &whole));
    event.is_total = whole.margin < 0;
    if (event.is_total) {
        double begin, end;
        VN_TRY(find_edge(s, ALL, whole.at, found->begin, &begin));
        VN_TRY(find_edge(s, ALL, whole.at, found->end, &end));
        event.total_begin = time_at(s, begin);
        event.total_end = time_at(s, end);
    }
    return s->visit(s->user, &event);
}

static vn_status take_dip(search *s, double low, double high, open_event *found)
{
    sample least;
    VN_TRY(find_least(s, low, high, &least));
    if (found->is_open && least.at <= found->end) {
        if (least.margin < found->peak.margin)
            found->peak = least;
        return VN_OK;
    }
    VN_TRY(report(s, found));
    *found = (open_event){false, least.at, least.at, least};
    if (s->given.kind == VN_EVENT_CLOSEST) {
        /* A distance that only falls toward an end of the search is no approach. */
        double slack = vn_min(s->given.step, s->length) / 1000 + PRECISION;
        found->is_open = least.at > slack && least.at < s->length - slack;
        return VN_OK;
    }
    found->is_open = least.margin < 0;
    if (!found->is_open)
        return VN_OK;
    VN_TRY(find_edge(s, ANY, least.at, 0, &found->begin));
    return find_edge(s, ANY, least.at, s->length, &found->end);
}

static vn_status scan(search *s)
{
    size_t steps = (size_t)ceil(s->length / s->given.step);
    sample before = {0, INFINITY}, here;
    open_event found = {0};
    VN_TRY(measure(s, ANY, 0, &here));
    for (size_t i = 1; i <= steps + 1; i++) {
        if (i % STEPS_A_REPORT == 0)
            VN_TRY(vn_report(&s->given.progress, (double)(i - 1) / (double)steps, s->err));
        sample after = {s->length, INFINITY};
        if (i <= steps)
            VN_TRY(measure(s, ANY, vn_min((double)i * s->given.step, s->length), &after));
        if (here.margin < before.margin && here.margin <= after.margin)
            VN_TRY(take_dip(s, before.at, after.at, &found));
        before = here;
        here = after;
    }
    return report(s, &found);
}

/* An eclipse is an occultation of the Sun, as the target sees it. */
static vn_status choose_screen(search *s, vn_error *err)
{
    const vn_scene *scene = s->target.scene;
    const char *by = s->given.by;
    if (s->given.kind == VN_EVENT_ECLIPSE) {
        by = by ? by : s->target.centre.name;
        s->target.centre = s->target.target;
        s->target.has_site = false;
        VN_TRY(vn_find_named_body(scene, "Sun", &s->target.target, err));
    }
    if (!by)
        return vn_fail(err, VN_BAD_ARGUMENT, "an occultation needs `by`, the body in front");
    s->screen = s->target;
    VN_TRY(vn_find_named_body(scene, by, &s->screen.target, err));
    const vn_body_data *screen = s->screen.target.body;
    if (screen == s->target.target.body || (screen == s->target.centre.body && !s->target.has_site))
        return vn_fail(err, VN_BAD_ARGUMENT, "`by` must name a third body, not '%.100s'", by);
    return VN_OK;
}

vn_status vn_scene_find_events(vn_scene *scene, const vn_sight *sight, const vn_search *options,
                               vn_status (*visit)(void *user, const vn_event *event), void *user,
                               vn_error *err)
{
    VN_REQUIRE(options && visit, err);
    search s = {.visit = visit, .user = user, .err = err};
    VN_TRY(vn_sized_read(&s.given, sizeof s.given, options, err));
    VN_TRY(vn_start_sighting(scene, sight, &s.target, err));
    s.length = vn_time_delta(s.given.stop, s.given.start);
    s.given.step = s.given.step == 0 ? 120 : s.given.step;
    if (s.given.kind > VN_EVENT_PASS)
        return vn_fail(err, VN_BAD_ARGUMENT, "there is no such kind of event");
    if (!(s.length > 0 && s.length < 1e11))
        return vn_fail(err, VN_BAD_ARGUMENT, "`stop` must be after the start, within 3,000 years");
    if (!(s.given.step > 0 && s.length / s.given.step <= MOST_STEPS))
        return vn_fail(err, VN_OUT_OF_RANGE, "a search has at most 2,000,000 steps; raise `step`");
    if (s.given.kind == VN_EVENT_PASS && !s.target.has_site)
        return vn_fail(err, VN_BAD_ARGUMENT, "a pass needs a site");
    if (s.given.kind == VN_EVENT_ECLIPSE || s.given.kind == VN_EVENT_OCCULTATION)
        VN_TRY(choose_screen(&s, err));
    VN_TRY(scan(&s));
    if (s.screen.scene) {
        VN_TRY(vn_warn_of_figure(scene, &s.screen.target, s.given.start, err));
        VN_TRY(vn_warn_of_figure(scene, &s.target.target, s.given.start, err));
    }
    s.target.notes |= s.screen.notes;
    return vn_warn_of_notes(&s.target, err);
}
