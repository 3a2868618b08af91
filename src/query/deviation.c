#include "query/deviation.h"

enum { ROUND_POINTS = 1 << 19, TASK_POINTS = 4096, CELL_BITS = 15 };

void vn_deviation_destroy(vn_deviation *deviation)
{
    if (!deviation)
        return;
    vn_allocator mem = deviation->surface.host.mem;
    vn_surface_free(&deviation->surface);
    vn_tally_free(&mem, &deviation->tally);
    const void *blocks[] = {deviation->kept.items, deviation->scans.items, deviation->positions,
                            deviation->found,      deviation->order,       deviation};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(&mem, blocks[i]);
}

static vn_status prepare(vn_deviation *d, vn_error *err)
{
    const vn_allocator *mem = &d->scene->host.mem;
    VN_TRY(vn_surface_build(d->scene, NULL, 0, NULL, &d->surface, err));
    if (!d->surface.faces.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "the reference has no visible triangles");
    if (d->options.mode == VN_DEVIATION_NEAREST)
        VN_TRY(vn_surface_orient(&d->surface, err));
    return vn_tally_init(mem, &d->tally, d->surface.objects.count, d->options.tolerance) &&
                   vn_new(mem, d->positions, ROUND_POINTS) && vn_new(mem, d->found, ROUND_POINTS) &&
                   vn_new(mem, d->order, ROUND_POINTS + (1 << CELL_BITS) + 1)
               ? VN_OK
               : vn_fail_memory(err);
}

vn_status vn_deviation_create(vn_scene *scene, const vn_deviation_options *options,
                              vn_deviation **out, vn_error *err)
{
    VN_REQUIRE(scene && out, err);
    vn_deviation_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    if (given.mode > VN_DEVIATION_VERTICAL || !(given.tolerance >= 0 && given.max_distance >= 0))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "the mode is unknown, or a distance is negative or not a number");
    given.tolerance = given.tolerance > 0 ? given.tolerance : 0.02;
    given.max_distance =
        vn_min(given.max_distance > 0 ? given.max_distance : INFINITY, VN_WORLD_LIMIT);
    vn_deviation *d;
    if (!vn_new(&scene->host.mem, d, 1))
        return vn_fail_memory(err);
    *d = (vn_deviation){scene, given, .kept_lots = UINT32_MAX};
    vn_status status = prepare(d, err);
    if (status)
        vn_deviation_destroy(d);
    else
        *out = d;
    return status;
}

uint64_t vn_reference_key(vn_deviation *d)
{
    const vn_surface *s = &d->surface;
    if (!d->reference_key && s->faces.count)
        d->reference_key = vn_mix(vn_mix(vn_hash_bytes(&s->origin, sizeof s->origin)) ^
                                  vn_hash_bytes(s->vertices.items,
                                                s->vertices.count * sizeof *s->vertices.items)) ^
                           vn_hash_bytes(s->faces.items, s->faces.count * sizeof *s->faces.items);
    return d->reference_key;
}

/* A coarse Z curve over the reference: each bit halves whichever side is then the longest. */
typedef struct {
    vn_vec3 scale;
    uint32_t last[3];
    uint16_t codes[3][256];
} cell_grid;

static void lay_cells(vn_box box, cell_grid *grid)
{
    vn_vec3 size = vn_box_size(box), left = size;
    int bits[3] = {0}, axes[CELL_BITS];
    for (int bit = 0; bit < CELL_BITS; bit++) {
        int axis = left.x >= left.y && left.x >= left.z ? 0 : left.y >= left.z ? 1 : 2;
        axes[bit] = axis;
        left.at[axis] = ++bits[axis] < 8 ? left.at[axis] / 2 : -1;
    }
    *grid = (cell_grid){0};
    for (int axis = 0; axis < 3; axis++) {
        grid->last[axis] = (1U << bits[axis]) - 1;
        grid->scale.at[axis] = (grid->last[axis] + 1) / vn_max(size.at[axis], 1e-9);
    }
    for (int bit = 0; bit < CELL_BITS; bit++) {
        int from = --bits[axes[bit]];
        for (unsigned cell = 0; cell < 256; cell++)
            grid->codes[axes[bit]][cell] |= (uint16_t)((cell >> from & 1) << (CELL_BITS - 1 - bit));
    }
}

/* Neighbouring points then meet the same part of the tree in the cache, in whatever order they
   came. `found` holds each one's cell meanwhile. */
static void sort_round(vn_deviation *d, size_t count)
{
    cell_grid grid;
    lay_cells(d->surface.bounds, &grid);
    uint32_t *starts = d->order + ROUND_POINTS;
    memset(starts, 0, sizeof *starts * ((1 << CELL_BITS) + 1));
    for (size_t i = 0; i < count; i++) {
        vn_vec3 at = vn_mul(vn_sub(d->positions[i], d->surface.bounds.min), grid.scale);
        uint32_t cell = 0;
        for (int axis = 0; axis < 3; axis++)
            cell |= grid.codes[axis][(int)vn_clamp(at.at[axis], 0, grid.last[axis])];
        d->found[i].face = cell;
        starts[cell + 1]++;
    }
    for (size_t cell = 0; cell < 1 << CELL_BITS; cell++)
        starts[cell + 1] += starts[cell];
    for (uint32_t i = 0; i < count; i++)
        d->order[starts[d->found[i].face]++] = i;
}

typedef struct {
    vn_deviation *deviation;
    size_t count;
} round_job;

/* A search that starts with a tight bound goes straight down the tree. `guess` follows the recent
   distances, and where it proves too small the search is made again. */
static vn_nearest nearest_to(const vn_deviation *d, vn_vec3 point, double *guess)
{
    vn_nearest found =
        vn_surface_nearest(&d->surface, point, vn_min(*guess, d->options.max_distance));
    if (found.face == VN_NONE && *guess < d->options.max_distance)
        found = vn_surface_nearest(&d->surface, point, d->options.max_distance);
    *guess = found.face == VN_NONE
                 ? INFINITY
                 : vn_max(1.5 * fabs(found.distance), *guess < INFINITY ? *guess * 0.9 : 0);
    return found;
}

static vn_status measure_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    enum { AHEAD = 8 };
    const round_job *job = context;
    vn_deviation *d = job->deviation;
    if (task-- == 0)
        return d->meanwhile ? d->meanwhile(d->meanwhile_context, err) : VN_OK;
    double guess = INFINITY;
    for (size_t i = task * TASK_POINTS; i < vn_block_end(task, TASK_POINTS, job->count); i++) {
        __builtin_prefetch(&d->positions[d->order[i + AHEAD < job->count ? i + AHEAD : i]]);
        vn_vec3 point = d->positions[d->order[i]];
        vn_nearest found = !vn_within(point, 4 * VN_WORLD_LIMIT) ? (vn_nearest){NAN, VN_NONE}
                           : d->options.mode == VN_DEVIATION_NEAREST
                               ? nearest_to(d, point, &guess)
                               : vn_surface_vertical(&d->surface, point, d->options.max_distance);
        if (found.face != VN_NONE) /* the tally wants only its object */
            found.face = d->surface.faces.items[found.face].object;
        d->found[d->order[i]] = found;
    }
    return VN_OK;
}

/* Each point draws a lot, and when there are too many the worse lots go. */
static bool keep(vn_deviation *d, vn_vec3 position, double deviation)
{
    uint32_t lot = (uint32_t)vn_mix(d->seen++);
    while (d->kept.count >= d->options.kept_points && d->kept_lots) {
        d->kept_lots -= d->kept_lots / 4 + 1;
        size_t count = 0;
        for (size_t i = 0; i < d->kept.count; i++)
            if (d->kept.items[i].lot <= d->kept_lots)
                d->kept.items[count++] = d->kept.items[i];
        d->kept.count = count;
    }
    return lot > d->kept_lots || !vn_within(position, VN_WORLD_LIMIT) ||
           vn_push(&d->surface.host.mem, &d->kept,
                   (vn_kept_point){position, (float)deviation, lot});
}

static vn_status count_round(vn_deviation *d, size_t count, double *deviations, vn_object *objects,
                             vn_error *err)
{
    for (size_t i = 0; i < count; i++) {
        vn_nearest found = d->found[i];
        bool matched = found.face != VN_NONE;
        d->unmatched += !matched;
        if ((matched &&
             !vn_tally_add(&d->surface.host.mem, &d->tally, found.face, found.distance)) ||
            (d->options.kept_points && !keep(d, d->positions[i], found.distance)))
            return vn_fail_memory(err);
        if (deviations)
            deviations[i] = found.distance;
        if (objects)
            objects[i] = matched ? d->surface.objects.items[found.face].handle : (vn_object){0};
    }
    return VN_OK;
}

vn_status vn_deviation_add_model_points(vn_deviation *d, const vn_model_data *model,
                                        const vn_vec3 *points, size_t count, double *deviations,
                                        vn_object *objects, vn_error *err)
{
    if (!d->surface.faces.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "a merged result has no reference to measure against");
    /* About the model's whole metres that are nearest to the origin, no digit is lost. */
    vn_vec3 about = vn_model_from_world(model, &d->surface.origin);
    for (int axis = 0; axis < 3; axis++)
        about.at[axis] = round(vn_clamp(about.at[axis], -VN_WORLD_LIMIT, VN_WORLD_LIMIT));
    vn_affine to_origin = vn_model_relative(model, about, &d->surface.origin);
    for (size_t first = 0; first < count; first += ROUND_POINTS) {
        round_job job = {d, vn_block_end(first / ROUND_POINTS, ROUND_POINTS, count) - first};
        for (size_t i = 0; i < job.count; i++)
            d->positions[i] = vn_transform(&to_origin, vn_sub(points[first + i], about));
        sort_round(d, job.count);
        VN_TRY(vn_parallel(&d->surface.host, 1 + vn_divide_up(job.count, TASK_POINTS), measure_task,
                           &job, NULL, err));
        VN_TRY(count_round(d, job.count, deviations ? deviations + first : NULL,
                           objects ? objects + first : NULL, err));
    }
    return VN_OK;
}

vn_status vn_deviation_add_points(vn_deviation *deviation, const vn_pos *origin, const double *xyz,
                                  size_t count, double *deviations, vn_object *objects,
                                  vn_error *err)
{
    VN_REQUIRE(deviation && (xyz || !count), err);
    for (size_t i = 0; i < count; i++)
        if (!vn_within(vn_load(xyz + 3 * i), VN_WORLD_LIMIT))
            return vn_fail(err, VN_OUT_OF_RANGE, "point %zu is not finite or is past 1e9 m", i);
    vn_model_data placement = {.position = origin ? *origin : (vn_pos){0},
                               .rotation = vn_identity()};
    if (!vn_within(vn_pos_metres(&placement.position), VN_PLACEMENT_LIMIT))
        return vn_fail(err, VN_OUT_OF_RANGE, "the origin is past the limit of 3.9e28 m");
    return vn_deviation_add_model_points(deviation, &placement, (const vn_vec3 *)xyz, count,
                                         deviations, objects, err);
}

static vn_status add_cloud(vn_deviation *d, const vn_model_data *model, const vn_part *part,
                           vn_vec3 *points, vn_error *err)
{
    const vn_shape *shape = vn_part_shape(model, part);
    for (size_t i = 0, count = 0; shape->primitive == VN_POINTS && i < shape->count; i++) {
        if (shape->withheld && shape->withheld[i])
            d->left_out++;
        else
            points[count++] = vn_transform(&part->transform, vn_shape_vertex(shape, i));
        if (count == ROUND_POINTS || i + 1 == shape->count) {
            VN_TRY(vn_deviation_add_model_points(d, model, points, count, NULL, NULL, err));
            count = 0;
        }
    }
    return VN_OK;
}

vn_status vn_deviation_add_model(vn_deviation *deviation, vn_model handle, vn_error *err)
{
    VN_REQUIRE(deviation, err);
    vn_model_data *owner;
    vn_vec3 *points;
    VN_TRY(vn_scene_find_model(deviation->scene, handle, &owner, err));
    VN_TRY(vn_require_whole(owner, err));
    const vn_model_data *model = vn_source_of(owner);
    vn_status status = vn_new(&model->host.mem, points, ROUND_POINTS) ? VN_OK : vn_fail_memory(err);
    for (size_t i = 0; !status && i < model->parts.count; i++)
        status = add_cloud(deviation, model, &model->parts.items[i], points, err);
    vn_free(&model->host.mem, points);
    return status;
}

size_t vn_deviation_object_count(const vn_deviation *deviation)
{
    return deviation ? deviation->surface.objects.count : 0;
}

vn_status vn_deviation_get_statistics(vn_deviation *deviation, size_t index,
                                      vn_deviation_statistics *out, vn_error *err)
{
    VN_REQUIRE(deviation, err);
    if (index > deviation->surface.objects.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "the reference has no object %zu", index);
    vn_deviation_statistics statistics;
    VN_TRY(vn_tally_statistics(&deviation->surface.host.mem, &deviation->tally, (uint32_t)index - 1,
                               &statistics, err));
    statistics.mode = deviation->options.mode;
    if (index) {
        statistics.object = deviation->surface.objects.items[index - 1].handle;
    } else {
        statistics.unmatched = deviation->unmatched;
        statistics.left_out = deviation->left_out;
    }
    return vn_sized_write(out, &statistics, sizeof statistics, err);
}

vn_status vn_deviation_get_histogram(const vn_deviation *deviation, double low, double high,
                                     uint64_t *counts, size_t bins, vn_error *err)
{
    VN_REQUIRE(deviation && counts, err);
    if (!bins || !(low < high) || !isfinite(high - low))
        return vn_fail(err, VN_BAD_ARGUMENT, "a histogram needs bins and a finite range");
    memset(counts, 0, bins * sizeof *counts);
    for (size_t i = 0; i < deviation->tally.bins.count; i++) {
        const vn_bin *bin = &deviation->tally.bins.items[i];
        double at = (vn_bin_value(bin->bin) - low) / (high - low) * (double)bins;
        counts[(size_t)vn_clamp(at, 0, (double)bins - 1)] += bin->count;
    }
    return VN_OK;
}
