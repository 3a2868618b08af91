/* The change between two clouds (Lague, Brodu and Leroux, "Accurate 3D comparison of complex
   topography with terrestrial laser scanner: application to the Rangitikei canyon", 2013).

   At each core point a plane is fitted to the scan. Each cloud's points in a cylinder along its
   normal are averaged, and the distance is the gap between the two means. Their spreads give the
   level of detection, below which a distance cannot be told from roughness and noise.

   Core points are measured in the order of the grid, and handed over in the scan's own. */
#include "query/change/neighbourhoods.h"
#include "query/deviation/deviation.h"

#define NORMAL_QUANTILE 1.96 /* two-sided, at 95% */
#define UPRIGHT 0.17         /* the most that the normal of a wall rises: 10 degrees */
enum { TASK_POINTS = 4096, FEWEST_FOR_LOD = 4 };

typedef struct {
    double distance;
    float lod, normal[3];
} measured;

typedef struct {
    const vn_cloud *cloud; /* the scan */
    vn_change_options given;
    vn_vec3 toward;
    vn_point_grid scan, reference;
    size_t core_count;
    uint32_t *places; /* of the scan's points, in its grid */
    measured *results;
} comparing;

/* A wall has no upper side. Its normals point to the side of bearing 60, which few walls run in. */
static vn_vec3 oriented(const comparing *c, vn_vec3 core, vn_vec3 normal)
{
    vn_vec3 side = fabs(normal.z) < UPRIGHT ? vn_vec(0.866, 0.5, 0) : vn_vec(0, 0, 1);
    if (c->given.toward)
        side = vn_sub(c->toward, core);
    return vn_dot(normal, side) < 0 ? vn_scale(normal, -1) : normal;
}

static measured measure(const comparing *c, vn_vec3 core)
{
    const vn_change_options *given = &c->given;
    vn_cylinder cylinder = {core, vn_vec(0, 0, 1), given->projection_scale / 2,
                            given->max_distance};
    if (!given->vertical) {
        if (!vn_fit_normal(&c->scan, core, given->normal_scale / 2, &cylinder.axis))
            return (measured){NAN, NAN, {NAN, NAN, NAN}};
        cylinder.axis = oriented(c, core, cylinder.axis);
    }
    vn_spread after = vn_spread_in(&c->scan, &cylinder);
    vn_spread before = vn_spread_in(&c->reference, &cylinder);
    measured out = {after.mean - before.mean, NAN};
    vn_store_floats(out.normal, cylinder.axis);
    if (after.count >= FEWEST_FOR_LOD && before.count >= FEWEST_FOR_LOD) {
        double error = sqrt(after.variance / after.count + before.variance / before.count);
        out.lod = (float)(NORMAL_QUANTILE * (error + given->registration_error));
    }
    return out;
}

/* Core points are spread evenly along the grid's order, and so over the surface. */
static size_t place_of_core(const comparing *c, size_t core)
{
    return (size_t)((uint64_t)core * c->cloud->points.count / c->core_count);
}

/* The first core point that is not before that place. */
static size_t core_from(const comparing *c, size_t place)
{
    uint64_t count = c->cloud->points.count;
    return (size_t)(((uint64_t)place * c->core_count + count - 1) / count);
}

static vn_status measure_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    const comparing *c = context;
    size_t end = vn_block_end(task, TASK_POINTS, c->core_count);
    for (size_t core = task * TASK_POINTS; core < end; core++)
        c->results[core] = measure(c, c->scan.points[place_of_core(c, core)]);
    return VN_OK;
}

/* Whether item `index` is among `wanted` that are spread evenly over `count`. */
static bool is_among(uint64_t index, uint64_t wanted, uint64_t count)
{
    return wanted >= count || index * wanted % count < wanted;
}

static vn_status measure_all(comparing *c, const vn_cloud *reference, vn_error *err)
{
    const vn_cloud *scan = c->cloud;
    const vn_host *host = &scan->scene->host;
    vn_vec3 shift = vn_delta(&reference->origin, &scan->origin);
    if (!scan->points.count || !reference->points.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "the %s has no points to compare",
                       scan->points.count ? "reference" : "scan");
    if (!vn_within(shift, VN_WORLD_LIMIT))
        return vn_fail(err, VN_OUT_OF_RANGE, "the clouds lie more than 1e9 m apart");
    if (c->given.toward)
        c->toward = vn_delta(c->given.toward, &scan->origin);
    VN_TRY(vn_choose_scales(scan, reference, shift, &c->given, err));
    size_t count = scan->points.count;
    uint64_t wanted = c->given.core_points;
    c->core_count = wanted && wanted < count ? (size_t)wanted : count;
    double cell = vn_max(c->given.projection_scale / 2, c->given.normal_scale / 16);
    bool ok = vn_new(&host->mem, c->places, count) &&
              vn_new(&host->mem, c->results, c->core_count) &&
              vn_point_grid_build(&host->mem, scan->points.items, count, vn_splat(0), cell,
                                  c->places, &c->scan) &&
              vn_point_grid_build(&host->mem, reference->points.items, reference->points.count,
                                  shift, cell, NULL, &c->reference);
    if (!ok)
        return vn_fail_memory(err);
    return vn_parallel(host, vn_divide_up(c->core_count, TASK_POINTS), measure_task, c,
                       &c->given.progress, err);
}

static vn_status hand_over(const comparing *c, vn_deviation *into,
                           vn_status (*visit)(void *user, const vn_change_point *point), void *user,
                           vn_error *err)
{
    const vn_allocator *mem = &into->scene->host.mem;
    const vn_model_data placement = {.position = c->cloud->origin, .rotation = vn_identity()};
    if (!vn_tally_init(mem, &into->tally, 1, into->options.tolerance))
        return vn_fail_memory(err);
    for (size_t i = 0; i < c->cloud->points.count; i++) {
        size_t core = core_from(c, c->places[i]);
        if (place_of_core(c, core) != c->places[i])
            continue;
        const measured *found = &c->results[core];
        vn_vec3 position = c->cloud->points.items[i];
        bool is_matched = !isnan(found->distance);
        into->unmatched += !is_matched;
        if (is_matched && !vn_tally_add(mem, &into->tally, 0, found->distance))
            return vn_fail_memory(err);
        if (is_among(core, c->given.kept_points, c->core_count) &&
            !vn_push(mem, &into->kept, (vn_kept_point){position, (float)found->distance}))
            return vn_fail_memory(err);
        if (!visit)
            continue;
        vn_change_point point =
            VN_INIT(vn_change_point, .position = vn_model_to_world(&placement, position),
                    .distance = found->distance, .lod = found->lod);
        vn_store(point.normal, vn_load_floats(found->normal));
        VN_TRY(visit(user, &point));
    }
    return VN_OK;
}

vn_status vn_cloud_compare(const vn_cloud *scan, const vn_cloud *reference,
                           vn_change_options *options,
                           vn_status (*visit)(void *user, const vn_change_point *point), void *user,
                           vn_deviation **out, vn_error *err)
{
    VN_REQUIRE(scan && reference && options && out, err);
    const vn_allocator *mem = &scan->scene->host.mem;
    comparing c = {scan};
    VN_TRY(vn_sized_read(&c.given, sizeof c.given, options, err));
    const double lengths[] = {c.given.normal_scale, c.given.projection_scale, c.given.max_distance,
                              c.given.registration_error, c.given.tolerance};
    for (size_t i = 0; i < VN_COUNT(lengths); i++)
        if (!(lengths[i] >= 0 && lengths[i] <= VN_WORLD_LIMIT))
            return vn_fail(err, VN_BAD_ARGUMENT,
                           "a scale, distance or error is not from 0 to 1e9 m");
    vn_deviation *result;
    if (!vn_new(mem, result, 1))
        return vn_fail_memory(err);
    *result = (vn_deviation){
        .scene = scan->scene,
        .options = {.mode = c.given.vertical ? VN_DEVIATION_VERTICAL : VN_DEVIATION_NEAREST,
                    .tolerance = c.given.tolerance > 0 ? c.given.tolerance : VN_DEFAULT_TOLERANCE},
        .surface = {.host = scan->scene->host, .origin = scan->origin},
        .left_out = scan->info.left_out};
    vn_status status = measure_all(&c, reference, err);
    if (!status)
        status = hand_over(&c, result, visit, user, err);
    if (!status)
        status = vn_sized_write(options, &c.given, sizeof c.given, err);
    vn_point_grid_free(mem, &c.scan);
    vn_point_grid_free(mem, &c.reference);
    vn_free(mem, c.places);
    vn_free(mem, c.results);
    if (status)
        vn_deviation_destroy(result);
    else
        *out = result;
    return status;
}
