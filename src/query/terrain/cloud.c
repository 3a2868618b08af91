/* Gathering points, within a limit on their number.

   Past the limit, a grid in plan keeps one point in each cell: the one whose coordinates have the
   least hash. That is a measured point, chosen with no regard to its height. Whenever the cells
   are too many, they double in X or in Y. The winner of a doubled cell is one of the winners of its
   halves, so the result does not depend on the order of the points. */
#include "query/terrain/cloud.h"

#include "geometry/box_pairs.h"
#include "query/trees/walk.h"
#include "scene/provenance.h"

#define FINEST_CELLS_A_METRE 256.0
#define LEAST_MARGIN 5.0 /* metres around a boundary, within which its triangles find corners */
enum { FEWEST_POINTS = 16, MOST_POINTS = 700000000 };

static vn_box surrounding_box(const void *cloud, size_t index)
{
    return ((const vn_cloud *)cloud)->surroundings.items[index];
}

static vn_status index_surroundings(vn_cloud *cloud, vn_error *err)
{
    vn_box bounds = vn_empty_box();
    for (size_t i = 0; i < cloud->surroundings.count; i++)
        vn_box_join(&bounds, cloud->surroundings.items[i]);
    return vn_bvh_build(&cloud->scene->host, cloud->surroundings.count, bounds, surrounding_box,
                        cloud, NULL, &cloud->tree, err);
}

static vn_status note_surroundings(vn_cloud *cloud, const vn_cloud_options *given, vn_error *err)
{
    vn_rings rings;
    vn_status status = vn_gather_rings(cloud->scene, given->boundaries, given->boundary_count,
                                       &(vn_pos){0}, false, &rings, err);
    for (size_t i = 0; !status && i < rings.list.count; i++) {
        vn_box box = rings.list.items[i].box;
        double margin = vn_max(LEAST_MARGIN, vn_largest(vn_box_size(box)) / 20);
        if (!vn_push(&cloud->scene->host.mem, &cloud->surroundings, vn_box_grown(box, margin)))
            status = vn_fail_memory(err);
    }
    vn_rings_free(&cloud->scene->host.mem, &rings);
    return status ? status : index_surroundings(cloud, err);
}

vn_status vn_cloud_create(vn_scene *scene, const vn_cloud_options *options, vn_cloud **out,
                          vn_error *err)
{
    vn_cloud_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    VN_REQUIRE(scene && out && (given.classes || !given.class_count), err);
    if (given.most_points && given.most_points < FEWEST_POINTS)
        return vn_fail(err, VN_BAD_ARGUMENT, "`max_points` must be at least %d", FEWEST_POINTS);
    vn_cloud *cloud;
    if (!vn_new(&scene->host.mem, cloud, 1))
        return vn_fail_memory(err);
    cloud->scene = scene;
    cloud->most_points = given.most_points < MOST_POINTS ? (size_t)given.most_points : 0;
    cloud->needs_classes = given.class_count > 0;
    memset(cloud->wanted, !given.class_count || given.exclude_classes, sizeof cloud->wanted);
    for (size_t i = 0; i < given.class_count; i++)
        cloud->wanted[given.classes[i]] = !given.exclude_classes;
    vn_status status = note_surroundings(cloud, &given, err);
    if (status)
        vn_cloud_destroy(cloud);
    else
        *out = cloud;
    return status;
}

void vn_cloud_destroy(vn_cloud *cloud)
{
    if (!cloud)
        return;
    const vn_allocator *mem = &cloud->scene->host.mem;
    vn_bvh_free(mem, &cloud->tree);
    const void *blocks[] = {cloud->points.items, cloud->classes.items, cloud->surroundings.items,
                            cloud->slots, cloud};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(mem, blocks[i]);
}

vn_status vn_cloud_get_info(const vn_cloud *cloud, vn_cloud_info *out, vn_error *err)
{
    VN_REQUIRE(cloud, err);
    vn_cloud_info info = cloud->info;
    info.held = cloud->points.count;
    return vn_sized_write(out, &info, sizeof info, err);
}

/* ---- Thinning ---- */

static bool is_far(const vn_cloud *cloud, vn_vec3 origin, vn_vec3 point)
{
    vn_vec3 world = vn_vec(origin.x + point.x, origin.y + point.y, 0);
    vn_walk walk;
    vn_walk_around(&walk, &cloud->tree, (vn_box){world, world});
    while (vn_walk_within(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            if (vn_box_holds(cloud->surroundings.items[cloud->tree.items[place]], world))
                return false;
        }
    }
    return true;
}

typedef struct {
    uint64_t x, y;
} cell;

static cell cell_of(const vn_cloud *cloud, vn_vec3 point)
{
    const double shift = 0x1p31; /* metres, which make any coordinate positive */
    return (cell){(uint64_t)(int64_t)((point.x + shift) * cloud->cells_a_metre[0]),
                  (uint64_t)(int64_t)((point.y + shift) * cloud->cells_a_metre[1])};
}

/* There must be room for one more. */
static void hold(vn_cloud *cloud, vn_vec3 point, uint8_t class)
{
    size_t place = cloud->points.count;
    if (cloud->slots) {
        cell own = cell_of(cloud, point);
        /* Each block of 4 x 4 cells shares a line of the cache. */
        uint64_t block = vn_mix((own.x >> 2) * 0x9e3779b97f4a7c15U + (own.y >> 2));
        size_t slot = (size_t)(block << 4 | (own.x & 3) << 2 | (own.y & 3)) & cloud->mask;
        for (; cloud->slots[slot]; slot = (slot + 17) & cloud->mask) {
            vn_vec3 rival = cloud->points.items[cloud->slots[slot] - 1];
            cell other = cell_of(cloud, rival);
            if (other.x != own.x || other.y != own.y)
                continue;
            if (vn_hash_point(rival) <= vn_hash_point(point))
                return;
            place = cloud->slots[slot] - 1;
            break;
        }
        cloud->slots[slot] = (uint32_t)place + 1;
    }
    cloud->points.items[place] = point;
    cloud->classes.items[place] = class;
    cloud->points.count += place == cloud->points.count;
}

static void sift_again(vn_cloud *cloud)
{
    size_t count = cloud->points.count;
    vn_vec3 origin = vn_pos_metres(&cloud->origin);
    cloud->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (cloud->is_cropped && !cloud->slots && is_far(cloud, origin, cloud->points.items[i]))
            cloud->info.far++;
        else
            hold(cloud, cloud->points.items[i], cloud->classes.items[i]);
    }
}

/* Takes one step toward fewer points. False without memory. */
static bool thin_further(vn_cloud *cloud)
{
    double *cells = cloud->cells_a_metre;
    if (cloud->surroundings.count && !cloud->is_cropped) {
        cloud->is_cropped = true;
    } else if (cloud->slots) {
        cells[cells[1] > cells[0]] /= 2;
        memset(cloud->slots, 0, (cloud->mask + 1) * sizeof *cloud->slots);
    } else {
        while (cloud->mask < 2 * cloud->most_points)
            cloud->mask = 2 * cloud->mask + 1;
        if (!vn_new(&cloud->scene->host.mem, cloud->slots, cloud->mask + 1))
            return false;
        cells[0] = cells[1] = FINEST_CELLS_A_METRE;
    }
    for (int axis = 0; cloud->slots && axis < 2; axis++)
        cloud->info.cell[axis] = 1 / cells[axis];
    sift_again(cloud);
    return true;
}

void vn_cloud_stop_thinning(vn_cloud *cloud)
{
    vn_free(&cloud->scene->host.mem, cloud->slots);
    cloud->slots = NULL;
}

/* ---- Adding ---- */

vn_status vn_cloud_add_points(vn_cloud *cloud, const vn_model_data *model, const vn_vec3 *points,
                              const uint8_t *classes, size_t count, vn_error *err)
{
    const vn_allocator *mem = &cloud->scene->host.mem;
    if (!cloud->has_origin)
        cloud->origin = model->position;
    cloud->has_origin = true;
    vn_affine to_origin = vn_model_relative(model, vn_splat(0), &cloud->origin);
    bool is_moved = !vn_is_unmoved(&to_origin);
    vn_vec3 origin = vn_pos_metres(&cloud->origin);
    size_t limit = cloud->most_points ? cloud->most_points : MOST_POINTS;
    size_t room = cloud->points.count + count <= limit ? cloud->points.count + count : limit + 1;
    if (!vn_reserve(mem, &cloud->points, room) || !vn_reserve(mem, &cloud->classes, room))
        return vn_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        vn_vec3 point = is_moved ? vn_transform(&to_origin, points[i]) : points[i];
        if (!vn_within(point, VN_WORLD_LIMIT))
            return vn_fail(err, VN_OUT_OF_RANGE, "the points lie more than 1e9 m apart");
        cloud->info.added++;
        if (cloud->is_cropped && is_far(cloud, origin, point))
            cloud->info.far++;
        else
            hold(cloud, point, classes ? classes[i] : 0);
        if (cloud->points.count > limit && !cloud->most_points)
            return vn_fail(err, VN_OUT_OF_RANGE,
                           "there are more than 700 million points; `max_points` thins them");
        while (cloud->points.count > limit)
            if (!thin_further(cloud))
                return vn_fail_memory(err);
    }
    return VN_OK;
}

static vn_status add_part(void *context, const vn_chosen_part *chosen, vn_error *err)
{
    enum { BATCH = 1024 };
    vn_cloud *cloud = context;
    const vn_shape *shape = chosen->shape;
    if (shape->primitive != VN_POINTS && shape->primitive != VN_TRIANGLES)
        return VN_OK;
    bool is_filtered = cloud->needs_classes && shape->primitive == VN_POINTS;
    if (is_filtered && !shape->classes)
        return vn_fail(err, VN_BAD_FILE, "%s: its points have no classes to filter by",
                       vn_path_or_name(chosen->owner));
    VN_TRY(vn_require_whole(chosen->owner, err));
    for (size_t first = 0; first < shape->vertex_count; first += BATCH) {
        vn_vec3 points[BATCH];
        uint8_t classes[BATCH];
        size_t count = 0, end = vn_block_end(first / BATCH, BATCH, shape->vertex_count);
        for (size_t i = first; i < end; i++) {
            points[count] = vn_transform(&chosen->part->transform, vn_shape_vertex(shape, i));
            classes[count] = shape->classes ? shape->classes[i] : 0;
            count += !is_filtered || cloud->wanted[classes[count]];
        }
        cloud->info.left_out += end - first - count;
        VN_TRY(
            vn_cloud_add_points(cloud, vn_source_of(chosen->owner), points, classes, count, err));
    }
    return VN_OK;
}

vn_status vn_cloud_add_objects(vn_cloud *cloud, const vn_object *objects, size_t count,
                               vn_error *err)
{
    VN_REQUIRE(cloud, err);
    return vn_visit_parts(cloud->scene, objects, count, add_part, cloud, err);
}
