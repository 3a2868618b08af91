/* Whether any object but a given one is near a point. Each branch of the surface's tree is labelled
   with its object if it has only one, so that a search passes over the given object's own faces,
   however many there are. */
#include "geometry/ray.h"
#include "query/trees/surface.h"
#include "query/trees/walk.h"

static uint32_t leaf_object(const vn_surface *surface, uint32_t first, uint32_t count)
{
    const uint32_t *faces = surface->tree.items + first;
    uint32_t object = surface->faces.items[faces[0]].object;
    for (uint32_t i = 1; i < count; i++)
        if (surface->faces.items[faces[i]].object != object)
            return VN_NONE;
    return object;
}

/* Returns the node's own label. */
static uint32_t label_node(vn_surface *surface, uint32_t number)
{
    const vn_bvh_node *node = &surface->tree.nodes[number];
    uint32_t *labels = surface->tree_objects[number];
    bool alike = true;
    for (int child = 0; child < 4 && vn_has_child(node, child); child++) {
        labels[child] = node->count[child]
                            ? leaf_object(surface, node->first[child], node->count[child])
                            : label_node(surface, node->first[child]);
        alike &= labels[child] == labels[0];
    }
    return alike ? labels[0] : VN_NONE;
}

bool vn_label_tree(vn_surface *surface)
{
    if (surface->objects.count < 2 || !surface->tree.nodes)
        return true;
    if (!vn_new(&surface->host.mem, surface->tree_objects, surface->tree.node_count))
        return false;
    label_node(surface, 0);
    return true;
}

typedef struct search {
    const vn_surface *surface;
    uint32_t object;
    vn_vec3 point;
    double reach;
    /* Whether a face of another object counts, given its corners about `point`. NULL: any does. */
    bool (*counts)(const struct search *search, const vn_vec3 corners[3]);
} search;

static bool leaf_has_neighbour(const search *s, uint32_t first, uint32_t count)
{
    for (uint32_t place = first; place < first + count; place++) {
        uint32_t face = s->surface->tree.items[place];
        if (s->surface->faces.items[face].object == s->object)
            continue;
        vn_vec3 corners[3];
        vn_face_corners(s->surface, face, s->point, corners);
        if (!s->counts || s->counts(s, corners))
            return true;
    }
    return false;
}

/* Tries the leaves within `distance` of the box. */
static bool find_neighbour(const search *s, vn_box box, double distance)
{
    const vn_surface *surface = s->surface;
    if (!surface->tree_objects)
        return false;
    vn_walk walk;
    vn_walk_around(&walk, &surface->tree, box);
    vn_f4 limit = vn_all4(vn_walk_limit(distance * distance));
    while (walk.depth) {
        uint32_t number = walk.stack[--walk.depth].first;
        const vn_bvh_node *node = &surface->tree.nodes[number];
        for (unsigned near = vn_at_most4(vn_walk_gaps(&walk, number), limit); near;
             near &= near - 1) {
            int child = __builtin_ctz(near);
            if (surface->tree_objects[number][child] == s->object)
                continue;
            if (!node->count[child])
                walk.stack[walk.depth++].first = node->first[child];
            else if (leaf_has_neighbour(s, node->first[child], node->count[child]))
                return true;
        }
    }
    return false;
}

bool vn_may_have_neighbour(const vn_surface *surface, uint32_t object, vn_box box, double reach)
{
    return find_neighbour(&(search){surface, object}, box, reach);
}

static bool is_within_reach(const search *s, const vn_vec3 corners[3])
{
    double squared = s->reach * s->reach;
    return vn_triangle_gap_squared(corners) <= squared &&
           vn_closest_on_triangle(corners).squared <= squared;
}

bool vn_has_neighbour(const vn_surface *surface, uint32_t object, vn_vec3 point, double reach)
{
    search s = {surface, object, point, reach, is_within_reach};
    return find_neighbour(&s, (vn_box){point, point}, reach);
}

static bool is_straight_within_reach(const search *s, const vn_vec3 corners[3])
{
    const vn_shear upward = vn_shear_of(vn_vec(0, 0, 1));
    vn_meeting met;
    return vn_ray_meets(&upward, corners, &met) && fabs(met.t) <= s->reach;
}

bool vn_has_vertical_neighbour(const vn_surface *surface, uint32_t object, vn_vec3 point,
                               double reach)
{
    search s = {surface, object, point, reach, is_straight_within_reach};
    vn_box plumb_line = {point, point};
    plumb_line.min.z = vn_max(point.z - reach, surface->bounds.min.z);
    plumb_line.max.z = vn_min(point.z + reach, surface->bounds.max.z);
    return find_neighbour(&s, plumb_line, 0);
}
