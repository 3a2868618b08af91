/* Gathering a scene's catalogues into swarms, and moving them. */
#include "sky/catalogue/catalogue.h"

#include "base/color.h"

void vn_free_catalogue(vn_sky *sky)
{
    const vn_allocator *mem = &sky->scene->host.mem;
    vn_catalogue *catalogue = sky->catalogue;
    if (!catalogue)
        return;
    for (size_t i = 0; i < catalogue->swarms.count; i++) {
        vn_free(mem, catalogue->swarms.items[i].members);
        vn_free(mem, catalogue->swarms.items[i].flocks);
    }
    vn_free(mem, catalogue->swarms.items);
    vn_free(mem, catalogue->dots.items);
    vn_free(mem, catalogue->close.items);
    vn_free(mem, catalogue);
    sky->catalogue = NULL;
}

static bool is_in_swarm(const vn_body_data *body)
{
    return body && body->place == VN_NONE;
}

static size_t flocks_for(size_t count)
{
    return (count + VN_FLOCK_SIZE - 1) / VN_FLOCK_SIZE;
}

/* High orbits go to the end. They take more steps in Kepler's equation, and a flock takes as many
   as its slowest slot. */
static void list_members(vn_swarm *swarm)
{
    size_t low = 0, high = swarm->count;
    for (uint32_t object = 0; object < swarm->model->objects.count; object++) {
        const vn_body_data *body = vn_body_of(swarm->model, object);
        if (is_in_swarm(body))
            swarm->members[body->motion->orbits->deep ? --high : low++] =
                (vn_member){body->motion, object};
    }
}

static bool add_swarm(vn_sky *sky, const vn_model_data *model, size_t count)
{
    const vn_allocator *mem = &sky->scene->host.mem;
    if (!sky->catalogue && !vn_new(mem, sky->catalogue, 1))
        return false;
    vn_swarm empty = {model, .object_revision = UINT64_MAX};
    if (!vn_push(mem, &sky->catalogue->swarms, empty))
        return false;
    vn_swarm *swarm = &sky->catalogue->swarms.items[sky->catalogue->swarms.count - 1];
    if (!vn_new(mem, swarm->members, count) || !vn_new(mem, swarm->flocks, flocks_for(count)))
        return false;
    swarm->count = count;
    list_members(swarm);
    const char *parent_name = vn_body_of(model, swarm->members->object)->given.parent;
    const vn_body_data *parent = vn_look_up_body(sky->scene, parent_name, strlen(parent_name)).body;
    swarm->parent = parent ? parent->place : VN_NONE;
    return true;
}

vn_status vn_gather_catalogue(vn_sky *sky, vn_error *err)
{
    vn_free_catalogue(sky);
    for (size_t i = 0; i < sky->scene->models.count; i++) {
        const vn_model_data *model = sky->scene->models.items[i];
        size_t count = 0;
        for (size_t object = 0; model->has_bodies && object < model->objects.count; object++)
            count += is_in_swarm(vn_body_of(model, object));
        if (count && !add_swarm(sky, model, count))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

bool vn_catalogue_needs_styles(const vn_sky *sky)
{
    for (size_t i = 0; sky->catalogue && i < sky->catalogue->swarms.count; i++) {
        const vn_swarm *swarm = &sky->catalogue->swarms.items[i];
        if (swarm->object_revision != swarm->model->object_revision)
            return true;
    }
    return false;
}

void vn_restyle_swarm(vn_swarm *swarm)
{
    if (swarm->object_revision == swarm->model->object_revision)
        return;
    swarm->object_revision = swarm->model->object_revision;
    swarm->visible_count = 0;
    for (vn_member *member = swarm->members; member < swarm->members + swarm->count; member++) {
        const vn_object_data *object = &swarm->model->objects.items[member->object];
        uint32_t own = vn_body_of(swarm->model, member->object)->given.color;
        uint32_t color = vn_hex_color(object->colored ? vn_hex_of(object->color) : own);
        member->id = object->id;
        member->color = object->hidden ? 0 : color;
        member->is_highlighted = object->highlighted;
        swarm->visible_count += !object->hidden;
    }
}

/* Without a parent it moves with its model, as any body does. */
static vn_status find_centre(const vn_sky *sky, vn_swarm *swarm, vn_error *err)
{
    if (swarm->parent != VN_NONE) {
        swarm->centre = sky->bodies.items[swarm->parent].centre;
        swarm->inertial_axes = sky->bodies.items[swarm->parent].inertial_axes;
        return VN_OK;
    }
    vn_pose root;
    VN_TRY(vn_frames_resolve(sky->frames, (vn_frame){0}, sky->world, sky->time, &root, err));
    swarm->inertial_axes = vn_load_matrix(root.rotation);
    VN_TRY(vn_pos_rotate(swarm->inertial_axes, &swarm->model->position, &swarm->centre, err));
    return vn_pos_add(&swarm->centre, &root.position, &swarm->centre, err);
}

static void move_swarm(vn_swarm *swarm, double utc)
{
    for (size_t first = 0; first < swarm->count; first += VN_FLOCK_SIZE) {
        vn_flock *flock = &swarm->flocks[first / VN_FLOCK_SIZE];
        for (size_t slot = 0; slot < VN_FLOCK_SIZE && first + slot < swarm->count; slot++) {
            if (utc < flock->from[slot] || utc >= flock->until[slot])
                vn_fill_slot(flock, slot, swarm->members[first + slot].motion, utc);
        }
        vn_move_flock(flock, utc);
    }
}

vn_status vn_move_catalogue(vn_sky *sky, const vn_moment *moment, vn_error *err)
{
    vn_catalogue *catalogue = sky->catalogue;
    if (!catalogue)
        return VN_OK;
    catalogue->moment = *moment;
    for (size_t i = 0; i < catalogue->swarms.count; i++) {
        vn_swarm *swarm = &catalogue->swarms.items[i];
        VN_TRY(find_centre(sky, swarm, err));
        swarm->teme_axes =
            vn_product(swarm->inertial_axes, vn_product(moment->to_scene, moment->from_teme));
        move_swarm(swarm, moment->utc);
    }
    return VN_OK;
}

/* `offset` is from the swarm's centre, in world axes. */
static vn_placed place_at(const vn_sky *sky, const vn_swarm *swarm, uint32_t object, vn_vec3 offset)
{
    vn_placed placed = {vn_body_of(swarm->model, object),
                        swarm->model,
                        object,
                        swarm->parent,
                        VN_NONE,
                        .centre = swarm->centre,
                        .anchor = swarm->centre,
                        .axes = swarm->inertial_axes,
                        .inertial_axes = swarm->inertial_axes};
    if (swarm->parent != VN_NONE) {
        placed.light = sky->bodies.items[swarm->parent].light;
        placed.generation = sky->bodies.items[swarm->parent].generation + 1;
    }
    placed.is_absent = vn_pos_offset(&placed.centre, offset.at, NULL) != VN_OK;
    return placed;
}

vn_placed vn_place_exactly(const vn_sky *sky, const vn_swarm *swarm, uint32_t object)
{
    const vn_body_data *body = vn_body_of(swarm->model, object);
    vn_course course = {0};
    vn_status status = vn_sourced_course(body, "", &sky->catalogue->moment, &course, NULL);
    vn_placed placed =
        place_at(sky, swarm, object, vn_apply(swarm->inertial_axes, course.position));
    placed.is_absent |= status != VN_OK;
    return placed;
}

vn_placed *vn_sky_placed(const vn_sky *sky, vn_body_ref ref)
{
    if (!is_in_swarm(ref.body))
        return ref.body ? &sky->bodies.items[ref.body->place] : NULL;
    const vn_swarm *swarm = sky->catalogue->swarms.items;
    while (swarm->model != ref.model)
        swarm++;
    sky->catalogue->asked = vn_place_exactly(sky, swarm, ref.object);
    return &sky->catalogue->asked;
}

const vn_object_data *vn_absent_satellite(vn_sky *sky)
{
    for (size_t s = 0; sky->catalogue && s < sky->catalogue->swarms.count; s++) {
        const vn_swarm *swarm = &sky->catalogue->swarms.items[s];
        for (size_t i = 0; i < swarm->count; i++) {
            const vn_flock *flock = &swarm->flocks[i / VN_FLOCK_SIZE];
            size_t slot = i % VN_FLOCK_SIZE;
            if (!isnan(flock->place[0][slot]) && !isinf(flock->slack[slot]))
                continue;
            const vn_object_data *object = &swarm->model->objects.items[swarm->members[i].object];
            if (!object->hidden && vn_place_exactly(sky, swarm, swarm->members[i].object).is_absent)
                return object;
        }
    }
    return NULL;
}

void vn_visit_satellites(const vn_sky *sky, const vn_ray *ray, vn_placed_visitor *visit, void *user)
{
    for (size_t s = 0; sky->catalogue && s < sky->catalogue->swarms.count; s++) {
        const vn_swarm *swarm = &sky->catalogue->swarms.items[s];
        vn_vec3 origin = {0}, ahead = {0};
        if (ray) {
            origin = vn_unrotate(swarm->teme_axes, vn_delta(&ray->origin, &swarm->centre));
            ahead = vn_unrotate(swarm->teme_axes, vn_load(ray->direction));
        }
        double room = VN_SATELLITE_RADIUS + VN_ROUNDING_SHARE * vn_length(origin);
        for (size_t i = 0; i < swarm->count; i++) {
            const vn_flock *flock = &swarm->flocks[i / VN_FLOCK_SIZE];
            vn_vec3 at = vn_slot_place(flock, i % VN_FLOCK_SIZE);
            double aside = vn_length(vn_cross(vn_sub(at, origin), ahead));
            double slack = flock->slack[i % VN_FLOCK_SIZE];
            if (isnan(at.x) || aside > slack + room)
                continue;
            uint32_t object = swarm->members[i].object;
            vn_placed placed = ray || isinf(slack)
                                   ? vn_place_exactly(sky, swarm, object)
                                   : place_at(sky, swarm, object, vn_apply(swarm->teme_axes, at));
            if (!placed.is_absent)
                visit(user, &placed);
        }
    }
}
