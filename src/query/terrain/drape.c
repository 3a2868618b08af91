/* Laying a boundary that has no heights on a TIN. It gets a vertex wherever it crosses an edge, so
   it follows the ground exactly. */
#include "query/terrain/tin.h"
#include "query/trees/walk.h"

static bool is_level(const vn_rings *rings, uint32_t side)
{
    const vn_outline *ring = &rings->list.items[rings->ring_of[side]];
    return ring->lowest == ring->highest;
}

static bool cross_edge(const vn_tin *tin, const vn_rings *rings, const vn_vec3 edge[2],
                       vn_divisions *found)
{
    vn_walk walk;
    vn_walk_around(&walk, &rings->tree, vn_plan_box(edge));
    while (vn_walk_within(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t side = rings->tree.items[place];
            const vn_vec3 *ends = rings->sides.items[side].ends;
            double shares[2];
            if (!is_level(rings, side) ||
                !vn_segments_meet(vn_in_plan(ends[0]), vn_in_plan(ends[1]), vn_in_plan(edge[0]),
                                  vn_in_plan(edge[1]), shares))
                continue;
            vn_vec3 at = vn_lerp(ends[0], ends[1], shares[0]);
            at.z = edge[0].z + (edge[1].z - edge[0].z) * shares[1];
            for (int end = 0; end < 2; end++)
                if (vn_length2(vn_in_plan(vn_sub(at, edge[end]))) < VN_SAME_PLACE)
                    at = edge[end];
            if (!vn_push(&tin->host->mem, found, (vn_division){side, shares[0], at}))
                return false;
        }
    }
    return true;
}

static bool find_vertices(const vn_tin *tin, const vn_rings *rings, vn_divisions *found)
{
    uint32_t near = 0;
    for (uint32_t i = 0; i < 2 * rings->sides.count; i++) {
        vn_division corner = {i / 2, i % 2 ? 2 : -1, rings->sides.items[i / 2].ends[i % 2]};
        corner.at.z = vn_tin_height(tin, vn_in_plan(corner.at), &near);
        if (is_level(rings, i / 2) && !vn_push(&tin->host->mem, found, corner))
            return false;
    }
    for (uint32_t edge = 0; edge < 3 * tin->mesh.triangle_count; edge++) {
        uint32_t from = tin->mesh.corners[edge], to = tin->mesh.corners[vn_next_half_edge(edge)];
        if (from > to || to == tin->mesh.infinity)
            continue;
        vn_vec3 ends[2] = {vn_tin_vertex(tin, from), vn_tin_vertex(tin, to)};
        if (!cross_edge(tin, rings, ends, found))
            return false;
    }
    vn_sort_divisions(found);
    return true;
}

vn_status vn_drape_rings(const vn_tin *tin, const vn_rings *rings, vn_segments *out, bool *leaves,
                         vn_error *err)
{
    vn_divisions found = {0};
    bool ok = find_vertices(tin, rings, &found);
    const vn_division *last = NULL;
    for (size_t i = 0; ok && i < found.count; i++) {
        const vn_division *next = &found.items[i];
        *leaves |= isnan(next->at.z);
        if (isnan(next->at.z))
            continue;
        if (last && last->segment == next->segment) {
            bool is_corner = next->share > 1;
            double gap = vn_length2(vn_in_plan(vn_sub(next->at, last->at)));
            if (gap == 0 || (gap < VN_SAME_PLACE && !is_corner))
                continue;
            ok =
                vn_push(&tin->host->mem, out,
                        (vn_segment){{last->at, next->at}, rings->sides.items[next->segment].name});
        }
        last = next;
    }
    vn_free(&tin->host->mem, found.items);
    return ok ? VN_OK : vn_fail_memory(err);
}
