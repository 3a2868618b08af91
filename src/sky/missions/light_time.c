/* Light time is worked out in the scene's inertial frame, where the Sun rests. A body is delayed by
   the way from the eye to the nearest point of its surface, so the ground under the eye stays put,
   and the point below is turned as SPICE's subpnt has it. Aberration adds the eye's own travel
   during that delay, which is right to the first order in v/c and leaves alone whatever moves with
   the eye. Only poses in the tree of frames change, so mounted models and the world's own frame go
   with their bodies. */
#include "sky/missions/light_time.h"

#include "sky/missions/craft.h"
#include "sky/missions/locate.h"

/* Seconds. Over less, a velocity gives the move better than the difference of two far places. */
#define SHORT_DELAY 0.05
/* Radii. Farther out, an eye in a turning frame is not taken to turn with the body. */
#define HIGHEST_SPINNING_EYE 1.1

enum { MOST_AIMS = 6 };

bool vn_sky_has_light_time(const vn_sky *sky)
{
    return sky->sight_flags || *sky->rider.instrument;
}

vn_time vn_placed_time(const vn_sky *sky, const vn_placed *placed)
{
    return vn_time_after(sky->time, -placed->delay);
}

static const vn_placed *parent_of(const vn_sky *sky, const vn_placed *placed)
{
    return placed->parent == VN_NONE ? NULL : &sky->bodies.items[placed->parent];
}

static bool moves(const vn_placed *placed)
{
    const vn_body_data *body = placed->body;
    return placed->parent != VN_NONE || body->given.orbit || body->given.states || body->motion;
}

/* In the inertial frame, but for fixed offsets. False, and zero, if the time is not covered. */
static bool find_course(const vn_sky *sky, const vn_placed *placed, vn_time time, vn_course *out)
{
    *out = (vn_course){0};
    if (!moves(placed))
        return true;
    vn_moment moment = vn_moment_at(sky->scene, time);
    vn_course sum = {0};
    for (; placed; placed = parent_of(sky, placed)) {
        vn_named_body named = vn_named_of(placed);
        vn_course link;
        if (vn_own_course(&named, &moment, &link, NULL) != VN_OK)
            return false;
        sum = vn_join_courses(sum, link, 1);
    }
    *out = sum;
    return true;
}

/* ---- The eye ---- */

static vn_pos eye_of_camera(const vn_sky *sky)
{
    vn_eye_frame frame = {0};
    vn_camera_frame(sky->scene->camera, &frame, NULL);
    return frame.eye;
}

/* The body whose frame, or whose site's frame, is the world's; or NULL. */
static const vn_placed *find_carrier(const vn_sky *sky, bool *turns)
{
    vn_frame frame = sky->world;
    for (size_t i = 0; frame.id && i < sky->model_frames.count; i++)
        if (sky->model_frames.items[i].id == sky->world.id)
            frame = vn_sky_body_frame(sky, sky->scene->models.items[i]->mount.frame);
    for (size_t i = 0; frame.id && i < sky->bodies.count; i++) {
        const vn_placed *placed = &sky->bodies.items[i];
        *turns = placed->turning.id == frame.id;
        if (*turns || placed->moving.id == frame.id)
            return placed;
    }
    return NULL;
}

/* Of a point that turns with a body, in inertial axes. */
static vn_vec3 spin_velocity(const vn_sky *sky, const vn_placed *placed, const vn_pos *point)
{
    vn_vec3 fixed = vn_unrotate(placed->axes, vn_delta(point, &placed->centre));
    if (vn_length(fixed) > HIGHEST_SPINNING_EYE * placed->body->radius)
        return vn_splat(0);
    vn_named_body named = vn_named_of(placed);
    vn_vec3 before =
        vn_apply(vn_axes_at(sky->scene, &named, vn_time_after(sky->time, -0.5)), fixed);
    vn_vec3 after = vn_apply(vn_axes_at(sky->scene, &named, vn_time_after(sky->time, 0.5)), fixed);
    return vn_sub(after, before);
}

/* Sets `seen_from` and `eye_velocity`. An instrument's eye is its craft, wherever the camera was.
 */
static void find_eye(vn_sky *sky)
{
    vn_optics optics;
    bool turns = false;
    bool is_aboard = *sky->rider.instrument &&
                     vn_find_optics(sky, sky->rider.instrument, &optics, NULL) == VN_OK;
    const vn_placed *carrier = is_aboard ? optics.craft : find_carrier(sky, &turns);
    sky->seen_from = is_aboard ? carrier->centre : eye_of_camera(sky);
    sky->eye_velocity = vn_splat(0);
    if (!carrier || !(sky->sight_flags & VN_SIGHT_ABERRATION))
        return;
    vn_course course;
    find_course(sky, carrier, sky->time, &course);
    sky->eye_velocity = course.velocity;
    if (turns)
        sky->eye_velocity = vn_add(course.velocity, spin_velocity(sky, carrier, &sky->seen_from));
}

static double eye_move(const vn_sky *sky)
{
    if (!sky->sight_flags || *sky->rider.instrument)
        return 0;
    vn_pos eye = eye_of_camera(sky);
    return vn_length(vn_delta(&eye, &sky->seen_from));
}

bool vn_sky_eye_has_moved(const vn_sky *sky)
{
    return eye_move(sky) > 0;
}

bool vn_sky_needs_aim(const vn_sky *sky, int tries)
{
    if (tries == 0 || eye_move(sky) == 0)
        return tries == 0;
    vn_eye_frame frame = {0};
    vn_camera_frame(sky->scene->camera, &frame, NULL);
    bool is_settled = eye_move(sky) <= 1e-3 * frame.target_distance;
    return tries == 1 || (!is_settled && tries < MOST_AIMS);
}

/* ---- Bodies as they are seen ---- */

/* `centre` is about the eye. */
static double delay_of(const vn_placed *placed, vn_vec3 centre)
{
    return vn_max(vn_length(centre) - placed->body->radius, 0) / VN_LIGHT_SPEED;
}

/* Sets `delay` and `shift`, by one step of iteration and a second along the velocity. */
static void find_delay(const vn_sky *sky, vn_placed *placed)
{
    vn_vec3 centre = vn_unrotate(placed->inertial_axes, vn_delta(&placed->centre, &sky->seen_from));
    double guess = delay_of(placed, centre);
    vn_course now, then;
    bool is_covered = find_course(sky, placed, sky->time, &now);
    vn_vec3 shift = vn_scale(now.velocity, -guess);
    then = now;
    if (is_covered && guess > SHORT_DELAY) {
        is_covered = find_course(sky, placed, vn_time_after(sky->time, -guess), &then);
        shift = is_covered ? vn_sub(then.position, now.position) : vn_splat(0);
    }
    placed->is_absent |= !is_covered;
    placed->delay = delay_of(placed, vn_add(centre, shift));
    shift = vn_along(shift, then.velocity, guess - placed->delay);
    placed->shift = vn_along(shift, sky->eye_velocity, placed->delay);
}

static vn_status apply_delay(const vn_sky *sky, vn_placed *placed, vn_error *err)
{
    const vn_placed *parent = parent_of(sky, placed);
    vn_time then = vn_placed_time(sky, placed);
    if (placed->body->given.orbit)
        placed->conic = vn_body_conic(placed->body, then);
    bool is_fixed_star = placed->body->given.flags & VN_BODY_CATALOGUED && !moves(placed);
    if (placed->body->given.spin || !is_fixed_star) {
        vn_named_body named = vn_named_of(placed);
        vn_store_matrix(placed->turn.rotation, vn_axes_at(sky->scene, &named, then));
    }
    vn_vec3 shift = parent ? vn_sub(placed->shift, parent->shift) : placed->shift;
    return vn_pos_offset(&placed->travel.position, shift.at, err);
}

vn_status vn_sky_delay_bodies(vn_sky *sky, vn_error *err)
{
    find_eye(sky);
    for (size_t i = 0; i < sky->bodies.count; i++)
        find_delay(sky, &sky->bodies.items[i]);
    for (size_t i = 0; i < sky->bodies.count; i++)
        VN_TRY(apply_delay(sky, &sky->bodies.items[i], err));
    return VN_OK;
}

vn_status vn_scene_set_light_time(vn_scene *scene, uint64_t flags, vn_error *err)
{
    vn_sky *sky;
    VN_TRY(vn_scene_sky(scene, &sky, err));
    if (flags & ~(uint64_t)(VN_SIGHT_LIGHT_TIME | VN_SIGHT_ABERRATION))
        return vn_fail(err, VN_BAD_ARGUMENT, "light time takes only the VN_SIGHT_ flags");
    sky->sight_flags = flags;
    sky->current = false;
    vn_camera_invalidate(scene->camera);
    return VN_OK;
}

/* ---- Shadows ---- */

vn_vec3 vn_sky_to_star(const vn_sky *sky, const vn_placed *star, const vn_pos *place, double delay)
{
    vn_vec3 shown = vn_delta(&star->centre, place);
    if (!(sky->sight_flags & VN_SIGHT_ABERRATION))
        return shown;
    return vn_along(shown, vn_apply(star->inertial_axes, sky->eye_velocity), delay - star->delay);
}

vn_vec3 vn_sky_to_caster(const vn_sky *sky, const vn_placed *caster, const vn_pos *place,
                         double delay, double way)
{
    vn_course course;
    find_course(sky, caster, vn_placed_time(sky, caster), &course);
    double seconds_on = caster->delay - delay - way / VN_LIGHT_SPEED;
    return vn_along(vn_sky_to_star(sky, caster, place, delay),
                    vn_apply(caster->inertial_axes, course.velocity), seconds_on);
}
