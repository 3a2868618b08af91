/* Boundaries from segments. Those that follow each other in their source and come back to their
   start are a ring, so neighbouring rings may share corners and sides. So is a table's list of
   corners. The rest of an object's segments are chained by their ends, as separate lines in a
   drawing must be. A chain that stays open is closed with one more side, if its ends all but meet
   or nothing else is closed. */
#include "geometry/predicates.h"
#include "query/chains.h"
#include "query/terrain/lines.h"
#include "query/trees/walk.h"

#define NEARLY_CLOSED 0.01 /* metres */

typedef struct {
    const vn_allocator *mem;
    vn_rings *out;
    const char *name; /* of the object at hand */
    vn_points corners;
    vn_cut_segments loose;
    bool takes_open;
    size_t open_count;
} finding;

static vn_status add_ring(finding *f, const vn_vec3 *corners, size_t count, vn_error *err)
{
    vn_outline ring = {.first = f->out->sides.count, .box = vn_empty_box()};
    for (size_t i = 0; i < count; i++) {
        vn_box_add(&ring.box, corners[i]);
        ring.area += vn_cross2(vn_in_plan(vn_sub(corners[i], corners[0])),
                               vn_in_plan(vn_sub(corners[(i + 1) % count], corners[0]))) /
                     2;
    }
    for (size_t i = 0; i < count; i++) {
        size_t from = ring.area < 0 ? count - i : i, to = ring.area < 0 ? from - 1 : from + 1;
        vn_segment side = {{corners[from % count], corners[to % count]}, f->name};
        bool has_length = !vn_equal2(vn_in_plan(side.ends[0]), vn_in_plan(side.ends[1]));
        if (has_length && !vn_push(f->mem, &f->out->sides, side))
            return vn_fail_memory(err);
    }
    ring.count = f->out->sides.count - ring.first;
    ring.area = fabs(ring.area);
    ring.lowest = ring.box.min.z;
    ring.highest = ring.box.max.z;
    ring.box.min.z = ring.box.max.z = 0;
    if (ring.count < 3) {
        f->out->sides.count = ring.first;
        return VN_OK;
    }
    return vn_push(f->mem, &f->out->list, ring) ? VN_OK : vn_fail_memory(err);
}

static vn_status take_chain(void *context, const vn_vec3 *points, size_t count, vn_error *err)
{
    finding *f = context;
    double gap = vn_length2(vn_in_plan(vn_sub(points[count - 1], points[0])));
    if (gap <= NEARLY_CLOSED)
        return add_ring(f, points, count - 1, err);
    f->open_count++;
    return f->takes_open ? add_ring(f, points, count, err) : VN_OK;
}

/* Of one object. */
static vn_status find_rings(finding *f, const vn_segment *segments, size_t count, vn_error *err)
{
    f->name = segments->name;
    f->loose.count = f->corners.count = 0;
    for (size_t i = 0; i < count; i++) {
        const vn_vec3 *ends = segments[i].ends;
        if (i > 0 && !vn_equal2(vn_in_plan(segments[i - 1].ends[1]), vn_in_plan(ends[0])))
            f->corners.count = 0;
        if (!vn_push(f->mem, &f->corners, ends[0]) ||
            !vn_push(f->mem, &f->loose, (vn_cut_segment){{ends[0], ends[1]}}))
            return vn_fail_memory(err);
        bool closes = vn_equal2(vn_in_plan(f->corners.items[0]), vn_in_plan(ends[1]));
        bool goes_on =
            i + 1 < count && vn_equal2(vn_in_plan(ends[1]), vn_in_plan(segments[i + 1].ends[0]));
        if (!closes && (goes_on || !segments[i].is_listed))
            continue;
        f->loose.count -= f->corners.count;
        if (!vn_push(f->mem, &f->corners, ends[1]))
            return vn_fail_memory(err);
        VN_TRY(add_ring(f, f->corners.items, f->corners.count - closes, err));
        f->corners.count = 0;
    }
    return vn_chain_segments(f->mem, &f->loose, take_chain, f, err);
}

static vn_status find_all(finding *f, const vn_segments *segments, vn_error *err)
{
    const vn_segment *all = segments->items;
    for (size_t first = 0, end = 1; first < segments->count; first = end++) {
        while (end < segments->count && all[end].name == all[first].name)
            end++;
        VN_TRY(find_rings(f, all + first, end - first, err));
    }
    return VN_OK;
}

/* Where several share their object's name, they are numbered. */
static bool name_rings(const vn_allocator *mem, vn_rings *rings)
{
    vn_map totals = {0}, numbers = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * rings->list.count; i++) {
        vn_outline *ring = &rings->list.items[i % rings->list.count];
        const char *name = rings->sides.items[ring->first].name;
        uint64_t key = vn_hash_bytes(name, strlen(name));
        bool only_counts = i < rings->list.count;
        uint32_t *others = vn_map_slot(mem, only_counts ? &totals : &numbers, key);
        ok = others != NULL;
        if (ok)
            ++*others; /* from VN_NONE to 0 */
        if (!ok || only_counts)
            continue;
        size_t size = strlen(name) + 16;
        ok = vn_new(mem, ring->name, size);
        if (ok)
            snprintf(ring->name, size, vn_map_get(&totals, key) ? "%s %u" : "%s", name,
                     *others + 1);
    }
    vn_map_free(mem, &totals);
    vn_map_free(mem, &numbers);
    return ok;
}

static vn_status require_simple(const vn_rings *rings, size_t index, const vn_pos *origin,
                                vn_error *err)
{
    const vn_vec3 *own = rings->sides.items[index].ends;
    vn_walk walk;
    vn_walk_around(&walk, &rings->tree, vn_plan_box(own));
    while (vn_walk_within(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t other = rings->tree.items[place];
            const vn_vec3 *ends = rings->sides.items[other].ends;
            double shares[2];
            if (rings->ring_of[other] != rings->ring_of[index] ||
                !vn_segments_meet(vn_in_plan(own[0]), vn_in_plan(own[1]), vn_in_plan(ends[0]),
                                  vn_in_plan(ends[1]), shares))
                continue;
            if (fabs(shares[0] - 0.5) < 0.5 - 1e-9 && fabs(shares[1] - 0.5) < 0.5 - 1e-9)
                return vn_fail_as(
                    err, VN_BAD_FILE, "boundary_crosses_itself",
                    "the boundary '%.200s' crosses itself at %s: its corners must be in order",
                    rings->list.items[rings->ring_of[index]].name,
                    vn_describe_place(origin, vn_lerp(own[0], own[1], shares[0])).text);
        }
    }
    return VN_OK;
}

/* 1 or -1 if the side passes east of the point, going north or south, and else 0. */
static int passes(const vn_segment *side, vn_vec2 point)
{
    vn_vec2 from = vn_in_plan(side->ends[0]), to = vn_in_plan(side->ends[1]);
    int way = (to.y > point.y) - (from.y > point.y);
    return way && vn_orient2(from, to, point) == way ? way : 0;
}

int vn_rings_around(const vn_rings *rings, vn_vec2 point, bool holes)
{
    double east = vn_max(rings->tree.origin.x + rings->tree.half_size.x + 1, point.x);
    vn_walk walk;
    vn_walk_around(&walk, &rings->tree,
                   (vn_box){vn_vec(point.x, point.y, 0), vn_vec(east, point.y, 0)});
    int count = 0;
    while (vn_walk_within(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t side = rings->tree.items[place];
            bool is_hole = holes && rings->list.items[rings->ring_of[side]].is_hole;
            count += passes(&rings->sides.items[side], point) * (is_hole ? -1 : 1);
        }
    }
    return count;
}

/* The fewest others around any of its sides are taken as those that hold all of it. */
static bool lies_in_odd_number(const vn_rings *rings, const vn_outline *ring)
{
    int fewest = INT32_MAX;
    for (size_t i = 0; i < ring->count && fewest > 0; i++) {
        const vn_vec3 *ends = rings->sides.items[ring->first + i].ends;
        vn_vec2 along = vn_in_plan(vn_sub(ends[1], ends[0]));
        vn_vec2 inward = vn_scale2(vn_xy(-along.y, along.x), VN_SAME_PLACE / vn_length2(along));
        vn_vec2 within = vn_add2(vn_in_plan(vn_midpoint(ends[0], ends[1])), inward);
        int others = vn_rings_around(rings, within, false) - 1;
        fewest = others < fewest ? others : fewest;
    }
    return fewest > 0 && fewest % 2 == 1;
}

static vn_status finish(const vn_host *host, vn_rings *rings, const vn_pos *origin, vn_error *err)
{
    if (!name_rings(&host->mem, rings) || !vn_new(&host->mem, rings->ring_of, rings->sides.count))
        return vn_fail_memory(err);
    for (uint32_t i = 0; i < rings->list.count; i++)
        for (size_t side = 0; side < rings->list.items[i].count; side++)
            rings->ring_of[rings->list.items[i].first + side] = i;
    VN_TRY(vn_index_segments(host, &rings->sides, &rings->tree, err));
    for (size_t side = 0; side < rings->sides.count; side++)
        VN_TRY(require_simple(rings, side, origin, err));
    for (size_t i = 0; i < rings->list.count; i++) {
        vn_outline *ring = &rings->list.items[i];
        if (ring->area <= VN_SAME_PLACE * vn_largest(vn_box_size(ring->box)))
            return vn_fail_as(err, VN_BAD_FILE, "boundary_missing",
                              "the boundary '%.200s' encloses no area", ring->name);
        ring->is_hole = rings->list.count > 1 && lies_in_odd_number(rings, ring);
    }
    return VN_OK;
}

vn_status vn_gather_rings(vn_scene *scene, const vn_object *objects, size_t count,
                          const vn_pos *origin, bool warns, vn_rings *out, vn_error *err)
{
    *out = (vn_rings){0};
    if (!count)
        return VN_OK;
    finding f = {&scene->host.mem, out};
    vn_segments segments = {0};
    vn_status status = vn_gather_segments(scene, objects, count, origin, &segments, err);
    if (!status)
        status = find_all(&f, &segments, err);
    f.takes_open = !out->list.count;
    if (!status && f.takes_open)
        status = find_all(&f, &segments, err);
    vn_free(f.mem, segments.items);
    vn_free(f.mem, f.corners.items);
    vn_free(f.mem, f.loose.items);
    VN_TRY(status);
    if (!out->list.count)
        return vn_fail_as(err, VN_BAD_FILE, "boundary_missing",
                          "`boundary` has no closed line, and no three corners in order");
    if (warns && f.open_count && f.takes_open)
        VN_TRY(vn_scene_warn(scene, err, "boundary_open",
                             "no line of `boundary` is closed, so each has its last point joined "
                             "to its first"));
    else if (warns && f.open_count)
        VN_TRY(vn_scene_warn(scene, err, "boundary_open",
                             "lines of `boundary` that are not closed are left out: %zu",
                             f.open_count));
    return finish(&scene->host, out, origin, err);
}

void vn_rings_free(const vn_allocator *mem, vn_rings *rings)
{
    for (size_t i = 0; i < rings->list.count; i++)
        vn_free(mem, rings->list.items[i].name);
    vn_free(mem, rings->list.items);
    vn_free(mem, rings->sides.items);
    vn_free(mem, rings->ring_of);
    vn_bvh_free(mem, &rings->tree);
    *rings = (vn_rings){0};
}
