/* A branch that is mostly slivers gets two slabs, one along each of the two most different
   directions that their long edges have in plan. Slivers that run side by side fill such a slab,
   and a piece of a fan fills the wedge between the two. Each slab is as wide as the branch's
   corners need, so a poor choice of direction costs only time. */
#include "query/trees/slabs.h"

#include "query/trees/surface.h"

enum { FEWEST_FACES = 8, SAMPLE_STRIDE = 31 };

/* The faces of a branch, as a run of the tree's items. */
typedef struct {
    uint32_t first, count, slivers;
} branch;

static void corners_at(const vn_surface *surface, size_t place, vn_vec3 corners[3])
{
    vn_face_corners(surface, surface->tree.items[place], surface->tree.origin, corners);
}

/* The directions with the least and the greatest slope against a first one. */
typedef struct {
    vn_vec3 first, extremes[2];
    double least, greatest;
} spread;

static void add_direction(spread *s, vn_vec3 edge)
{
    if (vn_largest(s->first) == 0)
        s->first = s->extremes[0] = s->extremes[1] = edge;
    double along = vn_dot(s->first, edge), across = vn_cross(s->first, edge).z;
    double slope = along != 0 ? across / along : 0;
    if (slope < s->least) {
        s->least = slope;
        s->extremes[0] = edge;
    }
    if (slope > s->greatest) {
        s->greatest = slope;
        s->extremes[1] = edge;
    }
}

static void add_long_edges(spread *s, const vn_vec3 corners[3])
{
    vn_vec3 edges[3];
    double longest_squared = 0;
    for (int i = 0; i < 3; i++) {
        edges[i] = vn_sub(corners[(i + 1) % 3], corners[i]);
        edges[i].z = 0;
        longest_squared = vn_max(longest_squared, vn_dot(edges[i], edges[i]));
    }
    for (int i = 0; i < 3; i++)
        if (vn_dot(edges[i], edges[i]) > longest_squared / 16)
            add_direction(s, edges[i]);
}

static void fit_slabs(const vn_surface *surface, branch faces, vn_slab slabs[2])
{
    spread directions = {0};
    vn_vec3 corners[3];
    for (size_t place = faces.first; place < faces.first + faces.count; place++) {
        corners_at(surface, place, corners);
        if (vn_is_sliver(corners))
            add_long_edges(&directions, corners);
    }
    for (int i = 0; i < 2 && vn_largest(directions.first) > 0; i++) {
        vn_vec3 along = vn_unit(directions.extremes[i]);
        vn_slab slab = {-along.y, along.x, INFINITY, -INFINITY};
        for (size_t place = faces.first; place < faces.first + faces.count; place++) {
            corners_at(surface, place, corners);
            for (int corner = 0; corner < 3; corner++) {
                double at = slab.x * corners[corner].x + slab.y * corners[corner].y;
                slab.low = vn_min(slab.low, at);
                slab.high = vn_max(slab.high, at);
            }
        }
        slabs[i] = slab;
    }
}

typedef struct {
    vn_surface *surface;
    VN_ARRAY(vn_node_slabs) slabs;
    bool ok;
} fitting;

static branch leaf_branch(const vn_surface *surface, uint32_t first, uint32_t count)
{
    branch leaf = {first, count};
    for (uint32_t place = first; place < first + count; place++) {
        vn_vec3 corners[3];
        corners_at(surface, place, corners);
        leaf.slivers += vn_is_sliver(corners);
    }
    return leaf;
}

static branch fit_node(fitting *f, uint32_t number)
{
    vn_bvh *tree = &f->surface->tree;
    const vn_bvh_node *node = &tree->nodes[number];
    branch whole = {.first = UINT32_MAX};
    vn_node_slabs slabs = {0};
    bool needed = false;
    for (int child = 0; child < 4 && vn_has_child(node, child); child++) {
        branch part = node->count[child]
                          ? leaf_branch(f->surface, node->first[child], node->count[child])
                          : fit_node(f, node->first[child]);
        if (part.count >= FEWEST_FACES && 4 * part.slivers >= part.count) {
            fit_slabs(f->surface, part, slabs.at[child]);
            needed = true;
        }
        whole.first = part.first < whole.first ? part.first : whole.first;
        whole.count += part.count;
        whole.slivers += part.slivers;
    }
    tree->slabs_of[number] = needed ? (uint32_t)f->slabs.count : VN_NONE;
    if (needed && f->ok)
        f->ok = vn_push(&f->surface->host.mem, &f->slabs, slabs);
    return whole;
}

/* A sample tells whether there is a branch's worth of slivers anywhere. */
static bool has_slivers(const vn_surface *surface)
{
    size_t found = 0;
    for (uint32_t place = 0; place < surface->faces.count; place += SAMPLE_STRIDE)
        found += leaf_branch(surface, place, 1).slivers;
    return found >= FEWEST_FACES;
}

bool vn_add_slabs(vn_surface *surface)
{
    vn_bvh *tree = &surface->tree;
    if (!has_slivers(surface))
        return true;
    if (!vn_new(&surface->host.mem, tree->slabs_of, tree->node_count))
        return false;
    fitting f = {surface, .ok = true};
    fit_node(&f, 0);
    tree->slabs = f.slabs.items;
    return f.ok;
}

vn_f4 vn_slab_gaps(const vn_node_slabs *slabs, vn_box box)
{
    vn_vec3 centre = vn_box_centre(box), half = vn_scale(vn_box_size(box), 0.5);
    vn_f4 gaps;
    for (int child = 0; child < 4; child++) {
        double gap = 0;
        for (int i = 0; i < 2; i++) {
            const vn_slab *slab = &slabs->at[child][i];
            double at = slab->x * centre.x + slab->y * centre.y;
            double reach = fabs(slab->x) * half.x + fabs(slab->y) * half.y;
            gap = vn_max(gap, vn_max(slab->low - at, at - slab->high) - reach);
        }
        gaps[child] = (float)(gap * gap);
    }
    return gaps;
}

/* A triangle that reaches into the slab by no more than rounding only touches it, as every triangle
   of a fan touches the others at the hub. */
static bool is_beside_slab(const vn_slab *slab, const vn_vec3 corners[3], double rounding)
{
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double at = slab->x * corners[i].x + slab->y * corners[i].y;
        low = vn_min(low, at);
        high = vn_max(high, at);
    }
    bool in_use = slab->x != 0 || slab->y != 0;
    return in_use && (high <= slab->low + rounding || low >= slab->high - rounding);
}

/* Whether the child's box, widened by `pad`, is wholly outside one of the triangle's edges. */
static bool is_beside_box(const vn_bvh_node *node, int child, const vn_vec3 corners[3], double pad)
{
    for (int i = 0; i < 3; i++) {
        vn_vec3 edge = vn_sub(corners[(i + 1) % 3], corners[i]);
        /* The box's corner that is farthest to the left of the edge. */
        double x = edge.y < 0 ? node->high[0][child] + pad : node->low[0][child] - pad;
        double y = edge.x > 0 ? node->high[1][child] + pad : node->low[1][child] - pad;
        if (edge.x * (y - corners[i].y) < edge.y * (x - corners[i].x))
            return true;
    }
    return false;
}

unsigned vn_children_under(const vn_bvh *bvh, uint32_t node, const vn_vec3 corners[3])
{
    const vn_node_slabs *slabs = vn_slabs_at(bvh, node);
    double size = vn_max(bvh->half_size.x, bvh->half_size.y);
    double rounding = size * 0x1p-48, pad = size * 0x1p-20;
    unsigned children = 0;
    for (int child = 0; child < 4 && vn_has_child(&bvh->nodes[node], child); child++) {
        bool beside = is_beside_box(&bvh->nodes[node], child, corners, pad);
        for (int i = 0; slabs && i < 2; i++)
            beside = beside || is_beside_slab(&slabs->at[child][i], corners, rounding);
        children |= (unsigned)!beside << child;
    }
    return children;
}
