/* Interpolating a segment's states by Newton's divided differences. Lagrange's polynomial takes
   positions and velocities apart. Hermite's has each node twice, with the velocity as its slope. */
#include "sky/missions/table.h"

#include "base/text.h"
#include "sky/missions/locate.h"

#define SLACK 1e-6 /* seconds past an end, for the rounding of a time that names it */

#define MOON_SHARE 0.01215058427 /* of its mass and Earth's together */

typedef struct {
    vn_motion motion;
    vn_allocator mem;
    VN_ARRAY(vn_segment) segments;
    VN_ARRAY(vn_span) spans;
} table;

static void free_table(vn_owned *owned)
{
    table *self = (table *)owned;
    vn_allocator mem = self->mem;
    for (size_t i = 0; i < self->segments.count; i++)
        vn_free(&mem, self->segments.items[i].states);
    vn_free(&mem, self->segments.items);
    vn_free(&mem, self->spans.items);
    vn_free(&mem, self);
}

/* The value and the slope at time 0. `values` is overwritten. `slopes` serve repeated times. */
static vn_course polynomial(const double *times, vn_vec3 *values, const vn_vec3 *slopes,
                            size_t count)
{
    for (size_t order = 1; order < count; order++) {
        for (size_t i = count - 1; i >= order; i--) {
            double width = times[i] - times[i - order];
            values[i] =
                width == 0 ? slopes[i] : vn_scale(vn_sub(values[i], values[i - 1]), 1 / width);
        }
    }
    vn_course sum = {0};
    for (size_t i = count; i-- > 0;) {
        sum.velocity = vn_along(sum.position, sum.velocity, -times[i]);
        sum.position = vn_along(values[i], sum.position, -times[i]);
    }
    return sum;
}

static vn_course interpolate(const vn_segment *segment, vn_time time)
{
    const vn_state *states = segment->states;
    size_t nodes = segment->nodes < segment->count ? segment->nodes : segment->count;
    size_t before = vn_state_before(states, segment->count, vn_time_delta(time, states->time));
    size_t first = before + 1 > nodes / 2 ? before + 1 - nodes / 2 : 0;
    if (first + nodes > segment->count)
        first = segment->count - nodes;
    size_t repeats = segment->is_hermite ? 2 : 1, count = nodes * repeats;
    double times[VN_MOST_NODES];
    vn_vec3 positions[VN_MOST_NODES], velocities[VN_MOST_NODES];
    for (size_t i = 0; i < count; i++) {
        const vn_state *state = &states[first + i / repeats];
        times[i] = vn_time_delta(state->time, time);
        positions[i] = vn_load(state->position);
        velocities[i] = vn_load(state->velocity);
    }
    vn_course course = polynomial(times, positions, velocities, count);
    if (!segment->is_hermite)
        course.velocity = polynomial(times, velocities, positions, count).position;
    return course;
}

static vn_course course_in_icrf(const vn_segment *segment, vn_time time)
{
    vn_course course = interpolate(segment, time);
    if (!segment->is_of_date)
        return course;
    if (segment->frame == VN_EARTH_FIXED)
        course.velocity =
            vn_add(course.velocity, vn_cross(vn_vec(0, 0, VN_EARTH_RATE), course.position));
    return vn_turn_course(
        vn_earth_axes(segment->frame, segment->is_frozen ? segment->frame_epoch : time), course);
}

static vn_status table_state(const vn_motion *motion, const vn_moment *moment, vn_course *out,
                             vn_error *err)
{
    const table *self = (const table *)motion;
    const char *parent = self->segments.items->centre;
    for (size_t i = self->segments.count; i-- > 0;) {
        const vn_segment *segment = &self->segments.items[i];
        if (vn_time_delta(moment->time, segment->span.from) < -SLACK ||
            vn_time_delta(moment->time, segment->span.to) > SLACK)
            continue;
        vn_course centre = {0};
        if (!vn_same_word(segment->centre, parent))
            VN_TRY(vn_course_of_centre(moment, segment->centre, parent, &centre, err));
        if (segment->is_about_earth_and_moon) {
            vn_course moon;
            VN_TRY(vn_course_of_centre(moment, "Moon", "Earth", &moon, err));
            centre = vn_join_courses(centre, moon, MOON_SHARE);
        }
        *out = vn_join_courses(course_in_icrf(segment, moment->time), centre, 1);
        return VN_OK;
    }
    return vn_fail_uncovered(moment->time, motion->spans, motion->span_count, err);
}

static vn_status find_table(vn_model_data *model, const vn_body *body, vn_time start, table **out,
                            vn_error *err)
{
    uint32_t known = vn_model_find_body(model, body->name, strlen(body->name));
    *out = known == VN_NONE ? NULL : (table *)vn_body_of(model, known)->motion;
    if (*out)
        return VN_OK;
    if (!vn_new(&model->host.mem, *out, 1))
        return vn_fail_memory(err);
    **out = (table){{{free_table}, table_state, .usual_time = start}, model->host.mem};
    return vn_model_add_craft(model, body, &(*out)->motion, err);
}

vn_status vn_model_add_segment(vn_model_data *model, const vn_body *body, const vn_segment *segment,
                               vn_error *err)
{
    const vn_allocator *mem = &model->host.mem;
    table *self;
    vn_status status = find_table(model, body, segment->span.from, &self, err);
    if (!status && !vn_reserve(mem, &self->spans, self->spans.count + 1))
        status = vn_fail_memory(err);
    if (!status && !vn_push(mem, &self->segments, *segment))
        status = vn_fail_memory(err);
    if (status) {
        vn_free(mem, segment->states);
        return status;
    }
    vn_span *last = vn_last(&self->spans);
    if (last && fabs(vn_time_delta(segment->span.from, last->to)) <= SLACK)
        last->to = segment->span.to;
    else
        self->spans.items[self->spans.count++] = segment->span;
    self->motion.spans = self->spans.items;
    self->motion.span_count = self->spans.count;
    return VN_OK;
}
