/* Measuring points against a reference, a round at a time. A round is put in spatial order and
   measured on all cores, and then counted in its own order on one. */
#include "query/deviation/deviation.h"

#include "query/trees/cells.h"
#include "scene/provenance.h"

#include <stdio.h>

enum { TASK_POINTS = 4096 };

void vn_deviation_destroy(vn_deviation *deviation)
{
    if (!deviation)
        return;
    vn_allocator mem = deviation->surface.host.mem;
    vn_surface_free(&deviation->surface);
    vn_tally_free(&mem, &deviation->tally);
    vn_coverage_free(&mem, &deviation->coverage);
    for (size_t i = 0; i < VN_CONDITION_COUNT; i++)
        vn_free(&mem, deviation->conditions[i]);
    const void *blocks[] = {deviation->kept.items, deviation->scans.items, deviation->positions,
                            deviation->measured,   deviation->order,       deviation};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(&mem, blocks[i]);
}

vn_status vn_deviation_prepare(vn_deviation *d, vn_error *err)
{
    const vn_allocator *mem = &d->surface.host.mem;
    bool vertical = d->options.mode == VN_DEVIATION_VERTICAL;
    VN_TRY(vn_surface_index(&d->surface, !vertical, err));
    if (!d->surface.faces.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "the reference has no visible triangles");
    VN_TRY(vn_coverage_create(&d->surface, vertical, d->options.tolerance, &d->coverage, err));
    bool ok = vn_tally_init(mem, &d->tally, d->surface.objects.count, d->options.tolerance) &&
              vn_new(mem, d->positions, VN_QUERY_ROUND) &&
              vn_new(mem, d->measured, VN_QUERY_ROUND) &&
              vn_new(mem, d->order, vn_order_room(VN_QUERY_ROUND));
    return ok ? VN_OK : vn_fail_memory(err);
}

vn_status vn_deviation_begin(vn_scene *scene, const vn_deviation_options *options,
                             vn_deviation **out, vn_error *err)
{
    VN_REQUIRE(scene && out, err);
    vn_deviation_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    if (given.mode > VN_DEVIATION_VERTICAL || !(given.tolerance >= 0 && given.max_distance >= 0))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "the mode is unknown, or a distance is negative or not a number");
    given.tolerance = given.tolerance > 0 ? given.tolerance : VN_DEFAULT_TOLERANCE;
    given.max_distance =
        given.max_distance > 0 ? vn_min(given.max_distance, VN_WORLD_LIMIT) : VN_WORLD_LIMIT;
    vn_deviation *d;
    if (!vn_new(&scene->host.mem, d, 1))
        return vn_fail_memory(err);
    *d = (vn_deviation){scene, given, .kept_lots = UINT32_MAX};
    *out = d;
    bool sided = given.mode != VN_DEVIATION_VERTICAL;
    return vn_surface_copy(scene, NULL, 0, NULL, sided, &d->surface, err);
}

vn_status vn_deviation_create(vn_scene *scene, const vn_deviation_options *options,
                              vn_deviation **out, vn_error *err)
{
    VN_REQUIRE(out, err);
    vn_deviation *d = NULL;
    vn_status status = vn_deviation_begin(scene, options, &d, err);
    if (!status)
        status = vn_deviation_prepare(d, err);
    if (status)
        vn_deviation_destroy(d);
    else
        *out = d;
    return status;
}

uint64_t vn_reference_key(vn_deviation *d)
{
    const vn_surface *s = &d->surface;
    if (d->reference_key || !s->faces.count)
        return d->reference_key;
    uint64_t origin = vn_hash_bytes(&s->origin, sizeof s->origin);
    uint64_t vertices = vn_hash_bytes(s->vertices.items, s->vertices.count * sizeof(vn_vec3));
    uint64_t faces = vn_hash_bytes(s->faces.items, s->faces.count * sizeof(vn_face));
    d->reference_key = vn_mix(vn_mix(origin) ^ vertices) ^ faces;
    return d->reference_key;
}

vn_status vn_deviation_note(vn_deviation *d, vn_condition which, const char *text, vn_error *err)
{
    const vn_allocator *mem = &d->surface.host.mem;
    char *known = d->conditions[which];
    bool differs = known && strcmp(known, text) != 0;
    char *copy = vn_copy_text(mem, differs ? "mixed" : text);
    if (!copy)
        return vn_fail_memory(err);
    vn_free(mem, known);
    d->conditions[which] = copy;
    return VN_OK;
}

vn_status vn_deviation_note_classes(vn_deviation *d, const bool wanted[256], vn_error *err)
{
    size_t wanted_count = 0;
    for (int number = 0; number < 256; number++)
        wanted_count += wanted[number];
    bool lists_wanted = wanted_count <= 128; /* the shorter list is the one that is written */
    char text[sizeof "all but" + 128 * sizeof "255"];
    int length = snprintf(text, sizeof text, "%s", lists_wanted ? "" : "all");
    const char *separator = lists_wanted ? "" : " but ";
    for (int number = 0; number < 256; number++) {
        if (wanted[number] != lists_wanted)
            continue;
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%d", separator, number);
        separator = ",";
    }
    return vn_deviation_note(d, VN_CONDITION_CLASSES, text, err);
}

typedef struct {
    vn_deviation *deviation;
    size_t count;
} round_job;

/* Points that follow each other in a round's spatial order. */
typedef struct {
    size_t count;
    vn_vec3 points[VN_GROUP_POINTS];
    uint32_t places[VN_GROUP_POINTS]; /* in the round */
} point_group;

/* Takes points from `next` on, and returns where it stopped. One far out of range is unmatched. */
static size_t fill_group(vn_deviation *d, size_t next, size_t end, point_group *group)
{
    group->count = 0;
    for (; next < end && group->count < VN_GROUP_POINTS; next++) {
        if (next + VN_GROUP_POINTS < end) {
            __builtin_prefetch(&d->positions[d->order[next + VN_GROUP_POINTS]]);
            __builtin_prefetch(&d->measured[d->order[next + VN_GROUP_POINTS]], 1);
        }
        uint32_t place = d->order[next];
        d->measured[place] = (vn_measured){NAN, VN_NONE, VN_NO_EVIDENCE};
        group->places[group->count] = place;
        group->points[group->count] = d->positions[place];
        group->count += vn_within(d->positions[place], 4 * VN_WORLD_LIMIT);
    }
    return next;
}

/* Neighbours mostly cover the same patch, so the last one is remembered. */
typedef struct {
    uint64_t key;
    uint32_t patch;
} last_patch;

static vn_measured weigh(const vn_deviation *d, const vn_nearest *found, last_patch *last)
{
    uint32_t object = d->surface.faces.items[found->face].object;
    if (found->shared)
        return (vn_measured){found->distance, object, VN_NO_EVIDENCE};
    if (fabs(found->distance) > vn_covering_distance(&d->coverage))
        return (vn_measured){found->distance, object, VN_NONE};
    uint64_t key = vn_patch_key(&d->coverage, object, found->face, found->foot);
    if (key != last->key)
        *last = (last_patch){key, vn_map_get(&d->coverage.patches, key)};
    return (vn_measured){found->distance, object, last->patch};
}

static vn_status measure_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    const round_job *job = context;
    vn_deviation *d = job->deviation;
    vn_search search = {.limit = d->options.max_distance,
                        .margin = d->options.tolerance + VN_TIE,
                        .guess = INFINITY};
    last_patch last = {0, vn_map_get(&d->coverage.patches, 0)};
    size_t next = task * TASK_POINTS, end = vn_block_end(task, TASK_POINTS, job->count);
    while (next < end) {
        point_group group;
        vn_nearest found[VN_GROUP_POINTS];
        next = fill_group(d, next, end, &group);
        if (d->options.mode == VN_DEVIATION_VERTICAL)
            for (size_t i = 0; i < group.count; i++)
                found[i] = vn_surface_vertical(&d->surface, group.points[i], &search);
        else if (group.count)
            vn_surface_nearest(&d->surface, group.points, group.count, &search, found);
        for (size_t i = 0; i < group.count; i++)
            if (found[i].face != VN_NONE)
                d->measured[group.places[i]] = weigh(d, &found[i], &last);
    }
    return VN_OK;
}

/* Keeps an even sample for the heat map. Each point draws a lot, and when there are too many the
   worst quarter of the lots go. False without memory. */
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
    if (lot > d->kept_lots || !vn_within(position, VN_WORLD_LIMIT))
        return true;
    return vn_push(&d->surface.host.mem, &d->kept,
                   (vn_kept_point){position, (float)deviation, lot});
}

static vn_status count_round(vn_deviation *d, size_t count, double *deviations, vn_object *objects,
                             vn_error *err)
{
    for (size_t i = 0; i < count; i++) {
        vn_measured point = d->measured[i];
        bool matched = point.object != VN_NONE;
        d->unmatched += !matched;
        if (matched &&
            !vn_tally_add(&d->surface.host.mem, &d->tally, point.object, point.deviation))
            return vn_fail_memory(err);
        if (point.patch != VN_NO_EVIDENCE)
            vn_coverage_add(&d->coverage, point.object, point.patch,
                            vn_is_within(point.deviation, d->options.tolerance));
        if (d->options.kept_points && !keep(d, d->positions[i], point.deviation))
            return vn_fail_memory(err);
        if (deviations)
            deviations[i] = point.deviation;
        if (objects)
            objects[i] = matched ? d->surface.objects.items[point.object].handle : (vn_object){0};
    }
    return VN_OK;
}

vn_status vn_deviation_add_model_points(vn_deviation *d, const vn_model_data *model,
                                        const vn_vec3 *points, size_t count, double *deviations,
                                        vn_object *objects, vn_error *err)
{
    if (!d->surface.faces.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "a merged result has no reference to measure against");
    vn_vec3 about = vn_whole_metres_near(model, &d->surface.origin);
    vn_affine to_origin = vn_model_relative(model, about, &d->surface.origin);
    for (size_t first = 0; first < count; first += VN_QUERY_ROUND) {
        round_job job = {d, vn_round_size(first, count)};
        for (size_t i = 0; i < job.count; i++)
            d->positions[i] = vn_transform(&to_origin, vn_sub(points[first + i], about));
        vn_order_by_cell(d->positions, job.count, d->surface.bounds, d->order);
        VN_TRY(vn_parallel(&d->surface.host, vn_divide_up(job.count, TASK_POINTS), measure_task,
                           &job, NULL, err));
        VN_TRY(count_round(d, job.count, deviations ? deviations + first : NULL,
                           objects ? objects + first : NULL, err));
    }
    return VN_OK;
}

vn_status vn_place_host_points(const vn_pos *origin, const double *xyz, size_t count,
                               vn_model_data *placement, vn_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!vn_within(vn_load(xyz + 3 * i), VN_WORLD_LIMIT))
            return vn_fail(err, VN_OUT_OF_RANGE, "point %zu is not finite or is past 1e9 m", i);
    *placement =
        (vn_model_data){.position = origin ? *origin : (vn_pos){0}, .rotation = vn_identity()};
    if (!vn_within(vn_pos_metres(&placement->position), VN_PLACEMENT_LIMIT))
        return vn_fail(err, VN_OUT_OF_RANGE, "the origin is past the limit of 3.9e28 m");
    return VN_OK;
}

vn_status vn_deviation_add_points(vn_deviation *deviation, const vn_pos *origin, const double *xyz,
                                  size_t count, double *deviations, vn_object *objects,
                                  vn_error *err)
{
    VN_REQUIRE(deviation && (xyz || !count), err);
    vn_model_data placement;
    VN_TRY(vn_place_host_points(origin, xyz, count, &placement, err));
    return vn_deviation_add_model_points(deviation, &placement, (const vn_vec3 *)xyz, count,
                                         deviations, objects, err);
}

static vn_status add_cloud(vn_deviation *d, const vn_model_data *model, const vn_part *part,
                           vn_vec3 *points, vn_error *err)
{
    const vn_shape *shape = vn_part_shape(model, part);
    for (size_t first = 0; shape->primitive == VN_POINTS && first < shape->count;
         first += VN_QUERY_ROUND) {
        size_t count = vn_round_size(first, shape->count);
        for (size_t i = 0; i < count; i++)
            points[i] = vn_transform(&part->transform, vn_shape_vertex(shape, first + i));
        VN_TRY(vn_deviation_add_model_points(d, model, points, count, NULL, NULL, err));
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
    vn_status status =
        vn_new(&model->host.mem, points, VN_QUERY_ROUND) ? VN_OK : vn_fail_memory(err);
    for (size_t i = 0; !status && i < model->parts.count; i++)
        status = add_cloud(deviation, model, &model->parts.items[i], points, err);
    vn_free(&model->host.mem, points);
    if (!status)
        deviation->left_out += owner->provenance->withheld_points;
    return status;
}

size_t vn_deviation_object_count(const vn_deviation *deviation)
{
    return deviation ? deviation->surface.objects.count : 0;
}

static uint64_t own_count(const vn_evidence *evidence)
{
    return evidence->own_within + evidence->own_beyond + evidence->unweighed;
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
        VN_TRY(vn_coverage_update(&deviation->surface, &deviation->coverage, err));
        const vn_evidence *evidence = &deviation->coverage.objects[index - 1];
        statistics.object = deviation->surface.objects.items[index - 1].handle;
        statistics.covered = vn_is_covered(evidence, deviation->tally.sums[index - 1].within);
        statistics.coverage = vn_covered_share(evidence);
        statistics.own_count = own_count(evidence);
    } else {
        statistics.unmatched = deviation->unmatched;
        statistics.left_out = deviation->left_out;
        statistics.coverage = NAN;
        for (size_t i = 0; i < deviation->coverage.object_count; i++)
            statistics.own_count += own_count(&deviation->coverage.objects[i]);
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
