/* Where segments cross in plan. Whether two do is decided exactly, but the point is rounded, which
   bends both a little and may make them cross a third. So dividing is repeated until nothing
   crosses. A crossing within a micrometre of an end moves to that end, which lets it settle. */
#include "base/sort.h"
#include "geometry/predicates.h"
#include "query/terrain/lines.h"
#include "query/trees/walk.h"

enum { MOST_PASSES = 16, MOST_DIVISIONS = 1 << 23, MOST_NAMED = 20 };

static vn_box plan_box(const void *context, size_t index)
{
    return vn_plan_box(((const vn_segments *)context)->items[index].ends);
}

vn_status vn_index_segments(const vn_host *host, const vn_segments *segments, vn_bvh *out,
                            vn_error *err)
{
    vn_box bounds = vn_empty_box();
    for (size_t i = 0; i < segments->count; i++)
        vn_box_join(&bounds, plan_box(segments, i));
    return vn_bvh_build(host, segments->count, bounds, plan_box, segments, NULL, out, err);
}

/* Of the way from a to b, where the line c-d passes. */
static double share_along(vn_vec2 a, vn_vec2 b, vn_vec2 c, vn_vec2 d)
{
    double before = fabs(vn_cross2(vn_sub2(d, c), vn_sub2(a, c)));
    double after = fabs(vn_cross2(vn_sub2(d, c), vn_sub2(b, c)));
    return before + after > 0 ? before / (before + after) : 0.5;
}

bool vn_segments_meet(vn_vec2 a, vn_vec2 b, vn_vec2 c, vn_vec2 d, double shares[2])
{
    int c_side = vn_orient2(a, b, c), d_side = vn_orient2(a, b, d);
    if (c_side == d_side)
        return false;
    int a_side = vn_orient2(c, d, a), b_side = vn_orient2(c, d, b);
    if (a_side == b_side)
        return false;
    shares[0] = a_side && b_side ? share_along(a, b, c, d) : a_side != 0;
    shares[1] = c_side && d_side ? share_along(c, d, a, b) : c_side != 0;
    return true;
}

static int compare_divisions(const void *first, const void *second)
{
    const vn_division *a = first, *b = second;
    if (a->segment != b->segment)
        return VN_COMPARE(a->segment, b->segment);
    return a->share != b->share ? VN_COMPARE(a->share, b->share) : VN_COMPARE(a->at.z, b->at.z);
}

void vn_sort_divisions(vn_divisions *divisions)
{
    if (divisions->count)
        qsort(divisions->items, divisions->count, sizeof *divisions->items, compare_divisions);
}

typedef struct {
    const vn_host *host;
    vn_segments *segments;
    vn_divisions divisions;
    vn_scene *warned;
    const vn_pos *origin;
    vn_map disagreements; /* by place */
} resolving;

static vn_status name_disagreement(resolving *r, const vn_segment *const pair[2],
                                   const vn_vec3 at[2], vn_error *err)
{
    size_t before = r->disagreements.count;
    vn_vec3 millimetres = vn_vec(round(at->x * 1000), round(at->y * 1000), 0);
    if (!vn_map_slot(&r->host->mem, &r->disagreements, vn_hash_point(millimetres)))
        return vn_fail_memory(err);
    if (r->disagreements.count == before || before >= MOST_NAMED)
        return VN_OK;
    double base = vn_pos_metres(r->origin).z;
    return vn_scene_warn(r->warned, err, "breaklines_disagree",
                         "breaklines '%.100s' and '%.100s' cross at %s with heights of %s and %s "
                         "m; the surface takes their mean",
                         pair[0]->name, pair[1]->name, vn_describe_place(r->origin, *at).text,
                         vn_decimal(base + at[0].z, 3).text, vn_decimal(base + at[1].z, 3).text);
}

static vn_status meet(resolving *r, const uint32_t indices[2], vn_error *err)
{
    const vn_segment *pair[2] = {&r->segments->items[indices[0]], &r->segments->items[indices[1]]};
    vn_vec2 ends[4];
    for (int i = 0; i < 4; i++)
        ends[i] = vn_in_plan(pair[i / 2]->ends[i % 2]);
    double shares[2];
    if (!vn_segments_meet(ends[0], ends[1], ends[2], ends[3], shares))
        return VN_OK;
    vn_vec3 at[2];
    for (int i = 0; i < 2; i++)
        at[i] = vn_lerp(pair[i]->ends[0], pair[i]->ends[1], shares[i]);
    if (r->warned && fabs(at[0].z - at[1].z) > VN_SAME_HEIGHT)
        VN_TRY(name_disagreement(r, pair, at, err));
    vn_vec2 place = vn_in_plan(at[0]);
    double nearest = VN_SAME_PLACE;
    for (int i = 0; i < 4; i++) {
        double gap = vn_length2(vn_sub2(ends[i], vn_in_plan(at[0])));
        place = gap < nearest ? ends[i] : place;
        nearest = vn_min(gap, nearest);
    }
    /* Each keeps its own height there. They become one when the points are merged. */
    for (size_t i = 0; i < 2; i++) {
        vn_division division = {indices[i], shares[i], vn_vec(place.x, place.y, at[i].z)};
        bool is_end = vn_equal2(place, ends[2 * i]) || vn_equal2(place, ends[2 * i + 1]);
        if (!is_end && !vn_push(&r->host->mem, &r->divisions, division))
            return vn_fail_memory(err);
    }
    if (r->segments->count + r->divisions.count > MOST_DIVISIONS && r->divisions.count)
        return vn_fail(err, VN_OUT_OF_RANGE, "the lines cross into more than %d pieces",
                       MOST_DIVISIONS);
    return VN_OK;
}

static vn_status find_divisions(resolving *r, vn_error *err)
{
    vn_bvh tree = {0};
    vn_status status = vn_index_segments(r->host, r->segments, &tree, err);
    for (uint32_t i = 0; !status && i < r->segments->count; i++) {
        vn_walk walk;
        vn_walk_around(&walk, &tree, plan_box(r->segments, i));
        while (!status && vn_walk_within(&walk, 0))
            VN_EACH_IN_LEAF (place, walk)
                if (!status && tree.items[place] > i)
                    status = meet(r, (uint32_t[]){i, tree.items[place]}, err);
    }
    vn_bvh_free(&r->host->mem, &tree);
    return status;
}

/* The last piece of a segment stays in its place, and the others are appended. */
static bool divide(resolving *r)
{
    vn_sort_divisions(&r->divisions);
    for (size_t i = 0; i < r->divisions.count; i++) {
        const vn_division *division = &r->divisions.items[i];
        vn_segment *rest = &r->segments->items[division->segment];
        vn_segment piece = {{rest->ends[0], division->at}, rest->name};
        if (vn_equal2(vn_in_plan(piece.ends[0]), vn_in_plan(piece.ends[1])))
            continue;
        rest->ends[0] = division->at;
        if (!vn_push(&r->host->mem, r->segments, piece))
            return false;
    }
    r->divisions.count = 0;
    return true;
}

static vn_status resolve(resolving *r, vn_error *err)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        VN_TRY(find_divisions(r, err));
        if (r->warned && r->disagreements.count > MOST_NAMED)
            VN_TRY(vn_scene_warn(r->warned, err, "breaklines_disagree",
                                 "breaklines disagree in height at %zu more crossings",
                                 r->disagreements.count - MOST_NAMED));
        r->warned = NULL;
        if (!r->divisions.count)
            return VN_OK;
        if (!divide(r))
            return vn_fail_memory(err);
    }
    return vn_fail(err, VN_BAD_FILE, "lines near %s cross too closely to be told apart",
                   vn_describe_place(r->origin, vn_last(r->segments)->ends[1]).text);
}

vn_status vn_resolve_crossings(const vn_host *host, vn_segments *segments, vn_scene *warned,
                               const vn_pos *origin, vn_error *err)
{
    resolving r = {host, segments, .warned = warned, .origin = origin};
    vn_status status = segments->count ? resolve(&r, err) : VN_OK;
    vn_free(&host->mem, r.divisions.items);
    vn_map_free(&host->mem, &r.disagreements);
    return status;
}
