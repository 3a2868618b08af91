/* Keeping a bounded sample of a scan as it streams by.

   Space is cut into cells, finer for a small element than for a large one, and each cell maps to a
   slot of the element's table. Each shot draws a lot, which is a hash of it, and the least lot gets
   the slot. So the sample is about even over each element, however the scan's density varies, and
   does not depend on the order of the points. */
#include "geometry/ray.h"
#include "query/deviation/deviation.h"
#include "query/trees/cells.h"
#include "query/trees/walk.h"
#include "query/verify/probe.h"

enum {
    SHARED_SLOTS = 1 << 20, /* they go to the elements by the root of their areas */
    SLOTS_PER_ROOT = 500,   /* at most, for an element of 1 m2 */
    SLOTS_PER_SAMPLE = 2,   /* at least, so that each patch of its coverage has several */
    TASK_POINTS = 4096
};
#define FINEST_CELL 0.005 /* metres */
#define LATTICE 0x1p14    /* steps in a metre; finer digits differ from place to place */

vn_status vn_lay_out_slots(vn_verification *v, vn_error *err)
{
    size_t count = vn_element_count(v);
    double roots = 0;
    for (size_t i = 0; i < count; i++)
        roots += sqrt(v->elements[i].area);
    double per_root = vn_min(SHARED_SLOTS / roots, SLOTS_PER_ROOT);
    double fewest = vn_clamp(SHARED_SLOTS / (double)count, 64, 256);
    for (size_t i = 0; i < count; i++) {
        vn_element *element = &v->elements[i];
        double wanted = vn_clamp(per_root * sqrt(element->area), fewest, VN_MOST_SAMPLES);
        uint32_t slots =
            (uint32_t)vn_max(wanted, SLOTS_PER_SAMPLE * v->coverage.objects[i].sample_count);
        element->cell = vn_max(sqrt(1.5 * element->area / slots), FINEST_CELL);
        const uint32_t sizes[VN_TABLE_COUNT] = {slots, (uint32_t)fewest, slots};
        for (int kind = 0; kind < VN_TABLE_COUNT; kind++) {
            element->tables[kind] = (vn_slot_table){v->slot_count, sizes[kind]};
            v->slot_count += sizes[kind];
        }
    }
    return vn_new(&v->surface.host.mem, v->slots, v->slot_count) ? VN_OK : vn_fail_memory(err);
}

/* The grid is askew to any wall or floor. If a border ran along one, the cells on its far side
   would hold only the tail of the noise, which would then count as much as all the rest. */
uint64_t vn_cell_key(const vn_element *element, vn_vec3 point)
{
    static const vn_mat3 askew = {{{{2.0 / 3, -1.0 / 3, 2.0 / 3}},
                                   {{2.0 / 3, 2.0 / 3, -1.0 / 3}},
                                   {{-1.0 / 3, 2.0 / 3, 2.0 / 3}}}};
    vn_vec3 at = vn_scale(vn_apply(askew, vn_sub(point, element->box.min)), 1 / element->cell);
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++)
        key = key * 0x9e3779b97f4a7c15U + (uint64_t)(int64_t)floor(at.at[axis] + 0.371);
    return vn_mix(key);
}

/* A shot that may get a slot. */
typedef struct {
    size_t slot;
    uint32_t point; /* of the round */
} offer;
typedef VN_ARRAY(offer) offer_array;

typedef struct {
    vn_verification *v;
    const vn_vec3 *scanner; /* or NULL */
    size_t count;
    vn_vec3 *points;
    uint32_t *order;
    offer_array offers[VN_MAX_WORKERS];
} sampling;

static vn_shot shot_at(const sampling *s, uint32_t point)
{
    vn_shot shot = {s->points[point], .lot = (uint32_t)vn_hash_point(s->points[point]) | 1};
    if (s->scanner)
        vn_store_floats(shot.to_scanner, vn_sub(*s->scanner, shot.at));
    return shot;
}

static bool beats(const vn_shot *shot, const vn_shot *held)
{
    if (shot->lot != held->lot)
        return !held->lot || shot->lot < held->lot;
    for (int axis = 0; axis < 3; axis++) {
        if (shot->at.at[axis] != held->at.at[axis])
            return shot->at.at[axis] < held->at.at[axis];
        if (shot->to_scanner[axis] != held->to_scanner[axis])
            return shot->to_scanner[axis] < held->to_scanner[axis];
    }
    return false;
}

/* One shot on its way to the tables. These only read the slots, so threads may do it at once. */
typedef struct {
    const vn_verification *v;
    offer_array *offers;
    uint32_t point;
    vn_shot shot;
    bool out_of_memory;
} candidate;

static void make_offer(candidate *c, const vn_element *element, vn_table_kind kind, vn_vec3 place)
{
    const vn_slot_table *table = &element->tables[kind];
    size_t slot = table->first + ((vn_cell_key(element, place) >> 32) * table->count >> 32);
    if (beats(&c->shot, &c->v->slots[slot]))
        c->out_of_memory |= !vn_push(&c->v->surface.host.mem, c->offers, (offer){slot, c->point});
}

/* A small element that has moved may now be nearer to a large one, whose cells are too coarse for
   it. */
static void offer_as_stray(candidate *c, const vn_element *nearest)
{
    const vn_verification *v = c->v;
    const vn_element *finest = nearest;
    vn_walk walk;
    vn_walk_around(&walk, &v->element_tree, (vn_box){c->shot.at, c->shot.at});
    while (vn_walk_near(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            const vn_element *element = &v->elements[v->element_tree.items[place]];
            vn_vec3 beyond = vn_sub(vn_abs(vn_sub(c->shot.at, vn_box_centre(element->box))),
                                    vn_scale(vn_box_size(element->box), 0.5));
            bool is_near = vn_max(beyond.x, vn_max(beyond.y, beyond.z)) <= v->reach;
            if (is_near && element->cell < finest->cell)
                finest = element;
        }
    }
    if (finest->cell < nearest->cell / 1.5)
        make_offer(c, finest, VN_STRAY_SHOTS, c->shot.at);
}

static void offer_as_point(candidate *c, const vn_nearest *found)
{
    if (found->face == VN_NONE)
        return;
    const vn_element *nearest = &c->v->elements[c->v->surface.faces.items[found->face].object];
    make_offer(c, nearest, VN_NEAREST_SHOTS, c->shot.at);
    /* Rays that it stops compete with those that pass, so that a few ghost points among many good
       ones do not make it look absent. */
    vn_spot spot = {c->shot.at, vn_load_floats(c->shot.to_scanner), vn_has_scanner(&c->shot)};
    double ahead = vn_dot(vn_sub(spot.at, found->foot), vn_unit(spot.to_scanner));
    if (spot.has_scanner && ahead > -c->v->widest_band &&
        vn_faces_scanner(c->v, found->face, &spot))
        make_offer(c, nearest, VN_AIMED_SHOTS, found->foot);
    /* The limit is blurred, so that it does not cut the noise of a surface in two. */
    double limit = c->v->widest_band * (0.5 + (c->shot.lot >> 1 & 0xff) / 256.0);
    if (fabs(found->distance) > limit)
        offer_as_stray(c, nearest);
}

static void offer_as_ray(candidate *c)
{
    const vn_verification *v = c->v;
    const vn_surface *surface = &v->surface;
    vn_vec3 to_scanner = vn_load_floats(c->shot.to_scanner);
    double length = vn_length(to_scanner) - v->widest_band;
    if (length <= 0)
        return;
    /* Starting a little way back spares the face on which most rays end. */
    vn_vec3 back = vn_unit(to_scanner), from = vn_along(c->shot.at, back, v->widest_band);
    const vn_shear shear = vn_shear_of(back);
    vn_walk walk;
    vn_walk_beam(&walk, &surface->tree, (vn_beam){from, back});
    while (vn_walk_along(&walk, length)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = surface->tree.items[place];
            vn_vec3 corners[3];
            vn_meeting met;
            vn_face_corners(surface, face, from, corners);
            bool passed = vn_ray_meets(&shear, corners, &met) && met.t <= length && met.t >= 0 &&
                          vn_ray_passed_face(v, face, back, met.t + v->widest_band);
            if (passed)
                make_offer(c, &v->elements[surface->faces.items[face].object], VN_AIMED_SHOTS,
                           vn_along(from, back, met.t));
        }
    }
}

VN_WIDE static vn_status offer_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    sampling *s = context;
    offer_array offers = s->offers[worker]; /* a copy, since its neighbours share a cache line */
    candidate c = {s->v, &offers};
    vn_search search = {.limit = s->v->reach, .guess = INFINITY};
    size_t end = vn_block_end(task, TASK_POINTS, s->count);
    for (size_t first = task * TASK_POINTS; first < end; first += VN_GROUP_POINTS) {
        size_t count = end - first < VN_GROUP_POINTS ? end - first : VN_GROUP_POINTS;
        vn_vec3 group[VN_GROUP_POINTS];
        vn_nearest found[VN_GROUP_POINTS];
        for (size_t i = 0; i < count; i++)
            group[i] = s->points[s->order[first + i]];
        vn_surface_nearest(&s->v->surface, group, count, &search, found);
        for (size_t i = 0; i < count; i++) {
            c.point = s->order[first + i];
            c.shot = shot_at(s, c.point);
            offer_as_point(&c, &found[i]);
            offer_as_ray(&c);
        }
    }
    s->offers[worker] = offers;
    return c.out_of_memory ? vn_fail_memory(err) : VN_OK;
}

static vn_status sample_round(sampling *s, vn_error *err)
{
    vn_verification *v = s->v;
    vn_order_by_cell(s->points, s->count, v->surface.bounds, s->order);
    VN_TRY(vn_parallel(&v->surface.host, vn_divide_up(s->count, TASK_POINTS), offer_task, s, NULL,
                       err));
    for (unsigned worker = 0; worker < v->surface.host.workers; worker++) {
        offer_array *offers = &s->offers[worker];
        for (size_t i = 0; i < offers->count; i++) {
            vn_shot shot = shot_at(s, offers->items[i].point);
            if (beats(&shot, &v->slots[offers->items[i].slot]))
                v->slots[offers->items[i].slot] = shot;
        }
        offers->count = 0;
    }
    return VN_OK;
}

static vn_vec3 on_lattice(vn_vec3 point)
{
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = floor(point.at[axis] * LATTICE + 0.5) / LATTICE;
    return point;
}

static vn_status sample_rounds(sampling *s, const vn_model_data *model, const vn_vec3 *points,
                               size_t count, vn_error *err)
{
    const vn_pos *origin = &s->v->surface.origin;
    vn_vec3 about = vn_whole_metres_near(model, origin);
    vn_affine to_origin = vn_model_relative(model, about, origin);
    for (size_t first = 0; first < count; first += VN_QUERY_ROUND) {
        s->count = 0;
        for (size_t i = first; i < first + vn_round_size(first, count); i++) {
            s->points[s->count] = on_lattice(vn_transform(&to_origin, vn_sub(points[i], about)));
            s->count += vn_within(s->points[s->count], 4 * VN_WORLD_LIMIT);
        }
        VN_TRY(sample_round(s, err));
    }
    return VN_OK;
}

vn_status vn_verification_add_model_points(vn_verification *v, const vn_model_data *model,
                                           const vn_vec3 *points, size_t count,
                                           const vn_pos *scanner, vn_error *err)
{
    const vn_allocator *mem = &v->surface.host.mem;
    vn_vec3 station = scanner ? on_lattice(vn_delta(scanner, &v->surface.origin)) : vn_splat(0);
    if (!vn_within(station, VN_WORLD_LIMIT))
        return vn_fail(err, VN_OUT_OF_RANGE, "the scanner is over 1e9 m from the reference");
    sampling s = {v, scanner ? &station : NULL};
    size_t room = vn_round_size(0, count);
    bool ok = vn_new(mem, s.points, room) && vn_new(mem, s.order, vn_order_room(room));
    vn_status status = ok ? sample_rounds(&s, model, points, count, err) : vn_fail_memory(err);
    v->point_count += count;
    v->points_with_scanner += scanner ? count : 0;
    for (unsigned worker = 0; worker < v->surface.host.workers; worker++)
        vn_free(mem, s.offers[worker].items);
    vn_free(mem, s.points);
    vn_free(mem, s.order);
    return status;
}
