/* A camera's way through keys. Between two of them the distance to the target changes by equal
   factors in equal times, and the direction of view turns evenly. */
#include "sky/missions/light_time.h"
#include "sky/missions/ride.h"

void vn_sky_clear_flight(vn_sky *sky)
{
    for (size_t i = 0; i < sky->flight.count; i++) {
        vn_free(&sky->scene->host.mem, sky->flight.items[i].given.look_at);
        vn_free(&sky->scene->host.mem, sky->flight.items[i].given.behind);
    }
    sky->flight.count = 0;
}

vn_status vn_scene_add_flight_key(vn_scene *scene, const vn_flight_key *options, vn_error *err)
{
    vn_sky *sky;
    vn_key key = {0};
    VN_TRY(vn_scene_sky(scene, &sky, err));
    VN_TRY(vn_sized_read(&key.given, sizeof key.given, options, err));
    const vn_key *previous = vn_last(&sky->flight);
    VN_TRY(vn_check_flight_key(&key.given, previous ? &previous->given : NULL, err));
    if (key.given.time)
        key.time = *key.given.time;
    if (!vn_reserve(&scene->host.mem, &sky->flight, sky->flight.count + 1))
        return vn_fail_memory(err);
    const vn_allocator *mem = &scene->host.mem;
    char *look_at = key.given.look_at ? vn_copy_text(mem, key.given.look_at) : NULL;
    char *behind = key.given.behind ? vn_copy_text(mem, key.given.behind) : NULL;
    if ((key.given.look_at && !look_at) || (key.given.behind && !behind)) {
        vn_free(mem, look_at);
        vn_free(mem, behind);
        return vn_fail_memory(err);
    }
    key.given.look_at = look_at;
    key.given.behind = behind;
    sky->flight.items[sky->flight.count++] = key;
    return VN_OK;
}

vn_status vn_check_flight_key(const vn_flight_key *key, const vn_flight_key *previous,
                              vn_error *err)
{
    if (!isfinite(key->at) || (previous && key->at <= previous->at))
        return vn_fail(err, VN_BAD_ARGUMENT, "the keys of a flight must come at rising moments");
    if (!(key->fov >= 0 && key->fov < 180) || !vn_finite(vn_load(key->up)) ||
        vn_largest(vn_delta(&key->eye, &key->target)) == 0)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "a key of a flight needs an eye apart from its target, and a fov below 180");
    return VN_OK;
}

static double distance_of(const vn_flight_key *key)
{
    return vn_length(vn_delta(&key->eye, &key->target));
}

/* A key in world coordinates, at the scene's time. */
typedef struct {
    vn_pos target;
    vn_vec3 to_eye, up;
} stance;

static vn_status find_stance(const vn_sky *sky, const vn_flight_key *key, stance *out,
                             vn_error *err)
{
    vn_subject subject = {0};
    if (key->look_at)
        VN_TRY(vn_find_subject(sky, key->look_at, &subject, err));
    VN_TRY(vn_pos_add(&key->target, &subject.centre, &out->target, err));
    out->to_eye = vn_delta(&key->eye, &key->target);
    out->up = vn_largest(vn_load(key->up)) > 0 ? vn_load(key->up) : vn_vec(0, 0, 1);
    if (!key->behind)
        return VN_OK;
    vn_bearing bearing;
    VN_TRY(vn_bearing_before(sky, &out->target, key->behind, key->fov, vn_load(key->up), &bearing,
                             err));
    out->to_eye = vn_scale(bearing.forward, -distance_of(key));
    out->up = bearing.up;
    return VN_OK;
}

/* Along the great circle. */
static vn_vec3 turn_between(vn_vec3 from, vn_vec3 to, double t)
{
    from = vn_unit(from);
    to = vn_unit(to);
    vn_vec3 normal = vn_cross(from, to);
    double angle = vn_angle_between(from, to);
    vn_vec3 axis = vn_length(normal) > 1e-12 ? vn_unit(normal) : vn_perpendicular(from);
    return vn_apply(vn_rotation(axis, angle * t), from);
}

/* `close` is the key that is nearer to its target. The target moves in step with the distance, so
   it stays in view, and is found from that end, where small errors would show. */
static vn_status pose_between(vn_scene *scene, const vn_flight_key *close,
                              const vn_flight_key *wide, double t, vn_error *err)
{
    vn_sky *sky;
    stance near, far;
    VN_TRY(vn_sky_update(scene, &sky, err));
    VN_TRY(find_stance(sky, close, &near, err));
    VN_TRY(find_stance(sky, wide, &far, err));
    vn_vec3 from = near.to_eye, to = far.to_eye;
    double growth = log(vn_length(to) / vn_length(from));
    double distance = vn_length(from) * exp(growth * t);
    double share = growth > 1e-9 ? expm1(growth * t) / expm1(growth) : t; /* of the target's way */

    vn_pos target = near.target;
    if (t == 1)
        target = far.target; /* exactly */
    else
        VN_TRY(vn_pos_offset(&target, vn_scale(vn_delta(&far.target, &target), share).at, err));
    vn_pos eye = target;
    VN_TRY(vn_pos_offset(&eye, vn_scale(turn_between(from, to, t), distance).at, err));
    vn_camera_look_at(scene->camera, &eye, &target, turn_between(near.up, far.up, t).at);
    if (close->fov > 0 && wide->fov > 0)
        vn_camera_set_perspective(scene->camera, close->fov * pow(wide->fov / close->fov, t));
    return VN_OK;
}

/* Time runs evenly between two keys that have one, and rests after a key whose next has none. */
static vn_status time_between(vn_scene *scene, const vn_key *from, const vn_key *to, double t,
                              vn_error *err)
{
    if (!from->given.time)
        return VN_OK;
    vn_time time = from->time;
    if (to->given.time && t == 1)
        time = to->time; /* exactly, since a trajectory may end there */
    else if (to->given.time)
        VN_TRY(vn_time_add(&time, vn_time_delta(to->time, from->time) * t, err));
    return vn_scene_set_time(scene, time, err);
}

vn_status vn_scene_fly(vn_scene *scene, double progress, vn_error *err)
{
    vn_sky *sky;
    VN_TRY(vn_scene_sky(scene, &sky, err));
    if (sky->flight.count < 2)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "a flight needs at least two keys: a scene file gives them as \"flight\"");
    if (!(progress >= 0 && progress <= 1))
        return vn_fail(err, VN_BAD_ARGUMENT, "the progress of a flight runs from 0 to 1");
    const vn_key *key = sky->flight.items, *last = key + sky->flight.count - 1;
    double at = key->given.at + (last->given.at - key->given.at) * progress;
    while (key + 1 < last && key[1].given.at <= at)
        key++;
    const vn_flight_key *a = &key[0].given, *b = &key[1].given;
    double t = vn_clamp((at - a->at) / (b->at - a->at), 0, 1);
    VN_TRY(time_between(scene, key, key + 1, t, err));
    bool recedes = distance_of(a) <= distance_of(b);
    for (int tries = 0; !*sky->rider.instrument && vn_sky_needs_aim(sky, tries); tries++)
        VN_TRY(recedes ? pose_between(scene, a, b, t, err) : pose_between(scene, b, a, 1 - t, err));
    return VN_OK;
}
