/* Scales for M3C2 from the clouds' own spacing. A large cloud is judged by a random part of it: on
   a surface, distances between neighbours grow with the square root of the thinning. */
#include "base/sort.h"
#include "query/change/neighbourhoods.h"
#include "query/trees/walk.h"

enum { MOST_HELD = 200000, PROBES = 255, POINTS_IN_CYLINDER = 20 };

typedef struct {
    vn_points points;
    vn_bvh tree;
    double share; /* of the cloud */
} sample;

static vn_box box_of_point(const void *points, size_t index)
{
    vn_vec3 point = ((const vn_vec3 *)points)[index];
    return (vn_box){point, point};
}

static vn_status take_sample(const vn_cloud *cloud, vn_vec3 shift, sample *out, vn_error *err)
{
    const vn_host *host = &cloud->scene->host;
    vn_box bounds = vn_empty_box();
    out->share = vn_min(MOST_HELD / (double)cloud->points.count, 1);
    for (size_t i = 0; i < cloud->points.count; i++) {
        if ((double)(uint32_t)vn_mix(i) >= out->share * 0x1p32)
            continue;
        vn_vec3 point = vn_add(cloud->points.items[i], shift);
        vn_box_add(&bounds, point);
        if (!vn_push(&host->mem, &out->points, point))
            return vn_fail_memory(err);
    }
    return vn_bvh_build(host, out->points.count, bounds, box_of_point, out->points.items, NULL,
                        &out->tree, err);
}

/* To the point that is `rank`th nearest, from 1, or else to the farthest. */
static double distance_by_rank(const sample *among, vn_vec3 centre, size_t rank)
{
    double nearest[POINTS_IN_CYLINDER + 1] = {0}; /* squared, and rising */
    size_t count = 0;
    vn_walk walk;
    vn_walk_around(&walk, &among->tree, (vn_box){centre, centre});
    while (vn_walk_near(&walk, count == rank ? nearest[rank - 1] : INFINITY)) {
        VN_EACH_IN_LEAF (place, walk) {
            vn_vec3 way = vn_sub(among->points.items[among->tree.items[place]], centre);
            size_t at = count;
            for (; at > 0 && nearest[at - 1] > vn_dot(way, way); at--)
                nearest[at] = nearest[at - 1];
            nearest[at] = vn_dot(way, way);
            count += count < rank;
        }
    }
    return count ? sqrt(nearest[count - 1]) : 0;
}

/* Those distances, rising, from points all over `from`. */
static void probe(const sample *from, const sample *among, size_t rank, double distances[PROBES])
{
    for (size_t i = 0; i < PROBES; i++) {
        size_t place = (2 * i + 1) * from->points.count / (2 * (size_t)PROBES);
        distances[i] = distance_by_rank(among, from->points.items[from->tree.items[place]], rank);
    }
    vn_sort_doubles(distances, PROBES);
}

static double two_digits(double length)
{
    double steps = pow(10, 1 - floor(log10(length)));
    return ceil(length * steps) / steps;
}

static vn_status choose(const sample both[2], vn_change_options *given, vn_error *err)
{
    double distances[PROBES], radius = 0;
    if (given->projection_scale == 0) {
        for (int i = 0; i < 2; i++) {
            probe(&both[i], &both[i], POINTS_IN_CYLINDER, distances);
            radius = vn_max(radius, distances[PROBES / 2] * sqrt(both[i].share));
        }
        if (radius < 1e-9)
            return vn_fail(err, VN_BAD_FILE,
                           "the points have no spacing to choose `projection_scale` by");
        given->projection_scale = two_digits(2 * radius);
    }
    if (given->normal_scale == 0)
        given->normal_scale = 2 * given->projection_scale;
    if (given->max_distance == 0) {
        /* Past nearly all gaps, unless those are where the clouds do not overlap. */
        probe(&both[0], &both[1], 1, distances);
        double gap = vn_min(distances[PROBES - 2], vn_max(distances[PROBES / 2], 1));
        given->max_distance = two_digits(vn_max(3 * gap, 2 * given->normal_scale));
    }
    return VN_OK;
}

vn_status vn_choose_scales(const vn_cloud *scan, const vn_cloud *reference, vn_vec3 shift,
                           vn_change_options *given, vn_error *err)
{
    sample both[2] = {0};
    vn_status status = take_sample(scan, vn_splat(0), &both[0], err);
    if (!status)
        status = take_sample(reference, shift, &both[1], err);
    if (!status)
        status = choose(both, given, err);
    for (int i = 0; i < 2; i++) {
        vn_free(&scan->scene->host.mem, both[i].points.items);
        vn_bvh_free(&scan->scene->host.mem, &both[i].tree);
    }
    return status;
}
