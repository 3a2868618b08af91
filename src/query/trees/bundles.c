/* Casting a ray alone, and in a bundle. bundles.h has the method. */
#include "query/trees/bundles.h"

#include "geometry/ray.h"
#include "query/trees/walk.h"

enum { WAITING_LEAVES = 12 };
enum { MOST_STEPS = 12 * VN_BUNDLE_RAYS }; /* about what its rays take alone */

/* Of equally near faces the first is kept, so that the order of trying does not matter. */
static void try_face(const vn_surface *surface, uint32_t face, const vn_shear *shear,
                     vn_cast_ray *ray)
{
    vn_vec3 corners[3];
    vn_meeting met;
    vn_face_corners(surface, face, ray->from, corners);
    if (!vn_ray_meets(shear, corners, &met) || !(met.t >= 0))
        return;
    if (met.t < ray->distance || (met.t == ray->distance && face < ray->face)) {
        ray->distance = met.t;
        ray->face = face;
    }
}

VN_WIDE void vn_cast_alone(const vn_surface *surface, vn_cast_ray *ray)
{
    const vn_shear shear = vn_shear_of(ray->direction);
    vn_walk walk;
    vn_walk_beam(&walk, &surface->tree, (vn_beam){ray->from, ray->direction});
    while (vn_walk_along(&walk, ray->distance))
        VN_EACH_IN_LEAF (place, walk)
            try_face(surface, surface->tree.items[place], &shear, ray);
}

/* In f32, each axis is turned so that the rays run up it. Distances count from `start`, along the
   main axis and not along each ray, which keeps the intervals of a fan of rays thin. */
typedef struct {
    double start;
    int main_axis;
    int near_side[3]; /* as in a vn_walk */
    float turn[3];    /* 1 or -1 */
    float pad;
    float origins[3][VN_BUNDLE_RAYS], inverses[3][VN_BUNDLE_RAYS], limits[VN_BUNDLE_RAYS];
    vn_f4 least_origin[3], greatest_origin[3], least_inverse[3], greatest_inverse[3];
    vn_shear shears[VN_BUNDLE_RAYS];
} bundle;

static float limit_of(const bundle *b, const vn_cast_ray *ray)
{
    double along_axis = (ray->distance - b->start) * fabs(ray->direction.at[b->main_axis]);
    return (float)vn_clamp(along_axis * (1 + 0x1p-20), 0, 3e38);
}

static float greatest_of(const float values[VN_BUNDLE_RAYS], float sign)
{
    vn_f4 most = vn_load4(values) * sign;
    for (int first = 4; first < VN_BUNDLE_RAYS; first += 4)
        most = vn_max4(most, vn_load4(values + first) * sign);
    most = vn_max4(most, (vn_f4){most[2], most[3], most[0], most[1]});
    return most[0] > most[1] ? most[0] : most[1];
}

/* Whether every ray runs the same way along each axis, and within 25 degrees of the first. */
static bool run_alike(const vn_cast_ray rays[VN_BUNDLE_RAYS])
{
    bool alike = true;
    for (int i = 1; i < VN_BUNDLE_RAYS; i++) {
        alike &= vn_dot(rays[i].direction, rays[0].direction) > 0.9;
        for (int axis = 0; axis < 3; axis++)
            alike &= (rays[i].direction.at[axis] < 0) == (rays[0].direction.at[axis] < 0);
    }
    return alike;
}

/* As for a beam, the origins are first brought near the tree in f64. Those that are near already
   stay, since rays from one eye then share theirs. */
static void start_bundle(const vn_bvh *tree, const vn_cast_ray rays[VN_BUNDLE_RAYS], bundle *b)
{
    double size = vn_length(tree->half_size), middle = INFINITY, farthest = 0, reach = 0;
    for (int i = 0; i < VN_BUNDLE_RAYS; i++) {
        vn_vec3 from = vn_sub(rays[i].from, tree->origin);
        middle = vn_min(middle, -vn_dot(from, rays[i].direction));
        farthest = vn_max(farthest, vn_largest(from));
    }
    double slack = (farthest + vn_largest(tree->origin)) * 0x1p-48;
    b->start = vn_max(middle - 4 * size - slack, 0);
    b->main_axis = vn_shear_of(rays[0].direction).axes[2];
    for (int axis = 0; axis < 3; axis++) {
        bool backward = rays[0].direction.at[axis] < 0;
        b->near_side[axis] = backward ? 3 : 0;
        b->turn[axis] = backward ? -1 : 1;
    }
    for (int i = 0; i < VN_BUNDLE_RAYS; i++) {
        vn_vec3 from = vn_along(vn_sub(rays[i].from, tree->origin), rays[i].direction, b->start);
        reach = vn_max(reach, vn_largest(from));
        for (int axis = 0; axis < 3; axis++) {
            b->origins[axis][i] = (float)from.at[axis] * b->turn[axis];
            b->inverses[axis][i] = (float)vn_max(fabs(rays[i].direction.at[axis]), 1e-18);
        }
        b->limits[i] = limit_of(b, &rays[i]);
        b->shears[i] = vn_shear_of(rays[i].direction);
    }
    b->pad = (float)(slack + vn_walk_pad(2 * size + reach));
    float along_main_axis[VN_BUNDLE_RAYS];
    memcpy(along_main_axis, b->inverses[b->main_axis], sizeof along_main_axis);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < VN_BUNDLE_RAYS; i++)
            b->inverses[axis][i] = along_main_axis[i] / b->inverses[axis][i];
        b->least_origin[axis] = vn_all4(-greatest_of(b->origins[axis], -1) - b->pad);
        b->greatest_origin[axis] = vn_all4(greatest_of(b->origins[axis], 1) + b->pad);
        b->least_inverse[axis] = vn_all4(-greatest_of(b->inverses[axis], -1));
        b->greatest_inverse[axis] = vn_all4(greatest_of(b->inverses[axis], 1));
    }
}

static vn_f4 near_sides(const bundle *b, const vn_bvh_node *node, int axis)
{
    return node->sides[axis + b->near_side[axis]] * b->turn[axis];
}

static vn_f4 far_sides(const bundle *b, const vn_bvh_node *node, int axis)
{
    return node->sides[axis + 3 - b->near_side[axis]] * b->turn[axis];
}

/* A bit for each child that some ray may meet before `limit`, and the least at which one enters. */
static unsigned meet_children(const bundle *b, const vn_bvh_node *node, float limit, vn_f4 *enter)
{
    vn_f4 leave = vn_all4(limit);
    *enter = vn_all4(0);
    for (int axis = 0; axis < 3; axis++) {
        vn_f4 to_near = near_sides(b, node, axis) - b->greatest_origin[axis];
        vn_f4 to_far = far_sides(b, node, axis) - b->least_origin[axis];
        *enter = vn_max4(*enter, to_near * b->least_inverse[axis]);
        leave = vn_min4(leave, to_far * b->greatest_inverse[axis]);
    }
    return vn_at_most4(*enter, leave);
}

/* A bit for each ray that meets the box of a child. */
static unsigned rays_meeting(const bundle *b, const vn_bvh_node *node, uint32_t child)
{
    float near[3], far[3];
    for (int axis = 0; axis < 3; axis++) {
        near[axis] = node->sides[axis + b->near_side[axis]][child] * b->turn[axis] - b->pad;
        far[axis] = node->sides[axis + 3 - b->near_side[axis]][child] * b->turn[axis] + b->pad;
    }
    unsigned meeting = 0;
    for (int first = 0; first < VN_BUNDLE_RAYS; first += 4) {
        vn_f4 enter = vn_all4(0), leave = vn_load4(b->limits + first);
        for (int axis = 0; axis < 3; axis++) {
            vn_f4 origin = vn_load4(b->origins[axis] + first);
            vn_f4 inverse = vn_load4(b->inverses[axis] + first);
            enter = vn_max4(enter, (near[axis] - origin) * inverse);
            leave = vn_min4(leave, (far[axis] - origin) * inverse);
        }
        meeting |= vn_at_most4(enter, leave) << first;
    }
    return meeting;
}

typedef double lanes __attribute__((vector_size(VN_LEAF_ITEMS * sizeof(double))));

/* A bit for each face that passes vn_ray_meets' test of sides, in the very same arithmetic.
   `corners` is by corner and axis. */
static unsigned faces_around(const lanes corners[3][3], const vn_shear *shear, const vn_vec3 *from)
{
    const int *axes = shear->axes;
    lanes x[3], y[3];
    for (int i = 0; i < 3; i++) {
        lanes z = corners[i][axes[2]] - from->at[axes[2]];
        x[i] = (corners[i][axes[0]] - from->at[axes[0]]) - shear->factors.x * z;
        y[i] = (corners[i][axes[1]] - from->at[axes[1]]) - shear->factors.y * z;
    }
    /* Rounding to f32 keeps a sign or makes it 0, which passes. */
    vn_f4 least = vn_all4(INFINITY), greatest = vn_all4(-INFINITY);
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        vn_f4 side = __builtin_convertvector(x[i] * y[next] - x[next] * y[i], vn_f4);
        least = vn_min4(least, side);
        greatest = vn_max4(greatest, side);
    }
    return vn_at_most4(vn_all4(0), least) | vn_at_most4(greatest, vn_all4(0));
}

/* Leaves wait to be tried together. Each stage then goes over all of them in a loop of its own, so
   that the processor can wait for many loads and divisions at once. */
typedef struct {
    size_t count;
    struct {
        uint32_t first, face_count;
        unsigned rays;
    } at[WAITING_LEAVES + 4];
} leaf_queue;

static void queue_leaf(const vn_bvh *tree, const bundle *b, const vn_bvh_node *node, uint32_t child,
                       leaf_queue *queue)
{
    unsigned rays = rays_meeting(b, node, child);
    queue->at[queue->count].first = node->first[child];
    queue->at[queue->count].face_count = node->count[child];
    queue->at[queue->count].rays = rays;
    queue->count += rays != 0;
    __builtin_prefetch(tree->items + node->first[child]);
}

/* A leaf with fewer faces repeats its last. */
static void load_corners(const vn_surface *surface, const uint32_t *faces, uint32_t count,
                         lanes corners[3][3])
{
    const vn_face *listed[VN_LEAF_ITEMS];
    for (uint32_t i = 0; i < VN_LEAF_ITEMS; i++)
        listed[i] = &surface->faces.items[faces[i < count ? i : count - 1]];
    for (int corner = 0; corner < 3; corner++) {
        const double *at[VN_LEAF_ITEMS];
        for (int i = 0; i < VN_LEAF_ITEMS; i++)
            at[i] = surface->vertices.items[listed[i]->corners[corner]].at;
        for (int axis = 0; axis < 3; axis++)
            corners[corner][axis] = (lanes){at[0][axis], at[1][axis], at[2][axis], at[3][axis]};
    }
}

/* A ray, and the faces of a leaf that it passes through. */
typedef struct {
    uint32_t first;
    uint16_t ray, faces;
} crossing;

static void try_leaves(const vn_surface *surface, bundle *b, leaf_queue *queue,
                       vn_cast_ray rays[VN_BUNDLE_RAYS])
{
    const uint32_t *items = surface->tree.items;
    lanes corners[VN_COUNT(queue->at)][3][3];
    for (size_t i = 0; i < queue->count; i++)
        load_corners(surface, items + queue->at[i].first, queue->at[i].face_count, corners[i]);

    crossing crossings[VN_COUNT(queue->at) * VN_BUNDLE_RAYS];
    size_t count = 0;
    for (size_t i = 0; i < queue->count; i++) {
        for (unsigned left = queue->at[i].rays; left; left &= left - 1) {
            int ray = __builtin_ctz(left);
            unsigned faces =
                faces_around((const lanes(*)[3])corners[i], &b->shears[ray], &rays[ray].from) &
                ((1U << queue->at[i].face_count) - 1);
            crossings[count] = (crossing){queue->at[i].first, (uint16_t)ray, (uint16_t)faces};
            count += faces != 0;
        }
    }
    for (const crossing *next = crossings; next < crossings + count; next++) {
        vn_cast_ray *ray = &rays[next->ray];
        for (unsigned left = next->faces; left; left &= left - 1)
            try_face(surface, items[next->first + (uint32_t)__builtin_ctz(left)],
                     &b->shears[next->ray], ray);
        b->limits[next->ray] = limit_of(b, ray);
    }
    queue->count = 0;
}

VN_WIDE bool vn_cast_bundle(const vn_surface *surface, vn_cast_ray rays[VN_BUNDLE_RAYS])
{
    if (!run_alike(rays))
        return false;
    bundle b;
    start_bundle(&surface->tree, rays, &b);
    vn_walk walk; /* only for its stack, which holds nodes */
    vn_walk_start(&walk, &surface->tree, vn_splat(0), vn_splat(0), 0);
    leaf_queue queue;
    queue.count = 0;
    float limit = greatest_of(b.limits, 1);
    int steps = 0;
    for (vn_step step; vn_walk_pop(&walk, limit, &step);) {
        for (bool descending = true; descending;) {
            const vn_bvh_node *node = &surface->tree.nodes[step.first];
            vn_f4 enter;
            unsigned met = meet_children(&b, node, limit, &enter);
            unsigned leaves = met & vn_leaf_children(node);
            for (unsigned left = leaves; left; left &= left - 1, steps++)
                queue_leaf(&surface->tree, &b, node, (uint32_t)__builtin_ctz(left), &queue);
            if (queue.count >= WAITING_LEAVES) {
                try_leaves(surface, &b, &queue, rays);
                limit = greatest_of(b.limits, 1);
            }
            if (++steps > MOST_STEPS)
                return false;
            descending = vn_walk_enter(&walk, node, met & ~leaves, enter, &step);
        }
    }
    try_leaves(surface, &b, &queue, rays);
    return true;
}
