/* Boundaries as triangles, so that clipping to a concave one is a sum of convex overlays. Each is
   the constrained Delaunay triangulation of its own corners, which is also the base of its toe. */
#include "query/terrain/earthworks.h"
#include "query/terrain/tin.h"

enum { TOE_SAMPLES = 256 }; /* round a boundary that has no heights */

typedef struct {
    vn_scene *scene;
    const vn_earthworks_options *given;
    const vn_rings *rings;
    const vn_surface *ground;
    vn_cells *out;
    double level; /* about the ground's origin */
    vn_segments sides;
} filling;

static bool add_cell(filling *f, const vn_vec3 corners[3], uint32_t row)
{
    vn_surface *cells = &f->out->surface;
    uint32_t first = (uint32_t)cells->vertices.count;
    for (int i = 0; i < 3; i++) {
        vn_vec3 corner = corners[i];
        corner.z = f->given->base == VN_BASE_TOE ? corner.z : f->level;
        vn_box_add(&cells->bounds, corner);
        if (!vn_push(&cells->host.mem, &cells->vertices, corner))
            return false;
    }
    return vn_push(&cells->host.mem, &cells->faces, (vn_face){{first, first + 1, first + 2}, row});
}

/* Triangulates f->sides, and adds the triangles that lie within `inside` to a row. */
static vn_status fill(filling *f, const vn_rings *inside, uint32_t row, double *area, vn_error *err)
{
    const vn_host *host = &f->scene->host;
    vn_tin tin = {host};
    VN_TRY(vn_resolve_crossings(host, &f->sides, NULL, &f->ground->origin, err));
    vn_status status = vn_tin_build(&tin, &(vn_points){0}, true, &f->sides, err);
    if (!status)
        vn_tin_keep_within(&tin, inside, false);
    *area = 0;
    for (size_t i = 0; !status && i < tin.mesh.triangle_count; i++) {
        if (!tin.kept[i])
            continue;
        vn_vec3 corners[3];
        for (size_t corner = 0; corner < 3; corner++)
            corners[corner] = vn_tin_vertex(&tin, tin.mesh.corners[3 * i + corner]);
        *area += vn_plan_side(corners[1], corners[2], corners[0]) / 2;
        if (row != VN_NONE && !add_cell(f, corners, row))
            status = vn_fail_memory(err);
    }
    vn_tin_free(&tin);
    return status;
}

/* Where there is no ground, heights run straight between the nearest that have some. */
static bool bridge_heights(vn_segments *sides)
{
    vn_segment *all = sides->items;
    size_t count = sides->count, start = 0;
    while (start < count && isnan(all[start].ends[0].z))
        start++;
    if (start == count)
        return false;
    for (size_t from = start, to = from + 1; from < start + count; from = to++) {
        while (isnan(all[to % count].ends[0].z))
            to++;
        double before = all[from % count].ends[0].z, after = all[to % count].ends[0].z;
        for (size_t i = from + 1; i <= to; i++) {
            double share = (double)(to - i) / (double)(to - from);
            all[i % count].ends[0].z = all[(i - 1) % count].ends[1].z =
                after + (before - after) * share;
        }
    }
    return true;
}

/* Sets f->sides to the ring as it lies on the ground. */
static vn_status drape(filling *f, const vn_outline *ring, vn_error *err)
{
    const vn_segment *sides = f->rings->sides.items + ring->first;
    double length = 0;
    for (size_t i = 0; i < ring->count; i++)
        length += vn_distance(sides[i].ends[0], sides[i].ends[1]);
    f->sides.count = 0;
    for (size_t i = 0; i < ring->count; i++) {
        const vn_vec3 *ends = sides[i].ends;
        size_t steps = (size_t)ceil(vn_distance(ends[0], ends[1]) / length * TOE_SAMPLES);
        for (size_t step = 0; step < steps; step++) {
            vn_vec3 from = vn_lerp(ends[0], ends[1], (double)step / (double)steps);
            vn_vec3 to = vn_lerp(ends[0], ends[1], (double)(step + 1) / (double)steps);
            vn_nearest found = vn_surface_vertical(f->ground, from, &(vn_search){INFINITY});
            from.z = found.face == VN_NONE ? NAN : found.foot.z;
            vn_segment piece = {{from, step + 1 < steps ? to : ends[1]}, sides[i].name};
            if (!vn_push(&f->scene->host.mem, &f->sides, piece))
                return vn_fail_memory(err);
        }
    }
    if (bridge_heights(&f->sides))
        return VN_OK;
    return vn_fail_as(err, VN_BAD_FILE, "toe_missing",
                      "the boundary '%.200s' has no heights, and no ground lies under its line: "
                      "check its unit and the order of its columns, or give `base` a level",
                      ring->name);
}

static bool has_no_heights(const filling *f, const vn_outline *ring)
{
    double base = vn_pos_metres(&f->ground->origin).z;
    return ring->lowest == ring->highest && fabs(base + ring->lowest) < 1e-9;
}

static vn_status fill_ring(filling *f, uint32_t index, bool *was_draped, vn_error *err)
{
    const vn_allocator *mem = &f->scene->host.mem;
    vn_outline ring = f->rings->list.items[index];
    vn_rings alone = {.sides = {f->rings->sides.items + ring.first, ring.count}};
    f->sides.count = 0;
    if (f->given->base == VN_BASE_TOE && has_no_heights(f, &ring)) {
        *was_draped = true;
        VN_TRY(drape(f, &ring, err));
    } else if (!vn_append(mem, &f->sides, alone.sides.items, ring.count)) {
        return vn_fail_memory(err);
    }
    double area = 0;
    vn_status status = vn_index_segments(&f->scene->host, &alone.sides, &alone.tree, err);
    if (!status)
        status = fill(f, &alone, index, &area, err);
    vn_bvh_free(mem, &alone.tree);
    f->out->area += area;
    return status;
}

static vn_status fill_union(filling *f, vn_error *err)
{
    const vn_rings *rings = f->rings;
    f->sides.count = 0;
    if (!vn_append(&f->scene->host.mem, &f->sides, rings->sides.items, rings->sides.count))
        return vn_fail_memory(err);
    double area;
    VN_TRY(fill(f, rings, VN_NONE, &area, err));
    double excess = f->out->area - area;
    if (excess <= 1e-6 + 1e-9 * area)
        return VN_OK;
    bool has_toes = f->given->base == VN_BASE_TOE;
    VN_TRY(vn_scene_warn(f->scene, err, "boundaries_overlap",
                         "the boundaries overlap on %s m², which count in each one's row, and %s",
                         vn_decimal(excess, 3).text,
                         has_toes ? "as often in the total" : "once in the total"));
    f->out->has_union = !has_toes;
    return has_toes ? VN_OK : fill(f, rings, (uint32_t)rings->list.count, &f->out->area, err);
}

static vn_status fill_all(filling *f, vn_error *err)
{
    if (!f->rings->list.count) { /* one triangle that holds the ground's box */
        vn_vec3 size = vn_box_size(f->ground->bounds);
        vn_vec3 corner = vn_sub(f->ground->bounds.min, vn_splat(1));
        double reach = size.x + size.y + 4;
        vn_vec3 corners[] = {corner, vn_add(corner, vn_vec(reach, 0, 0)),
                             vn_add(corner, vn_vec(0, reach, 0))};
        return add_cell(f, corners, 0) ? VN_OK : vn_fail_memory(err);
    }
    bool was_draped = false;
    for (uint32_t i = 0; i < f->rings->list.count; i++)
        VN_TRY(fill_ring(f, i, &was_draped, err));
    if (was_draped)
        VN_TRY(vn_scene_warn(f->scene, err, "toe_from_ground",
                             "`boundary` has no heights, so the toe takes those of the ground "
                             "along it"));
    return f->rings->list.count > 1 ? fill_union(f, err) : VN_OK;
}

vn_status vn_build_cells(vn_scene *scene, const vn_earthworks_options *given, const vn_rings *rings,
                         const vn_surface *ground, vn_cells *out, vn_error *err)
{
    *out = (vn_cells){{.host = scene->host, .origin = ground->origin, .bounds = vn_empty_box()}};
    filling f = {scene, given, rings, ground, out};
    if (given->base == VN_BASE_LEVEL)
        f.level = given->level - vn_pos_metres(&ground->origin).z;
    vn_status status = fill_all(&f, err);
    vn_free(&scene->host.mem, f.sides.items);
    return status ? status : vn_surface_index(&out->surface, false, err);
}
