/* Cut and fill. Where two triangles overlap in plan their difference is linear, so each such
   polygon is split where it crosses zero and integrated in closed form. Each surface is first
   laid over itself, to find where it has two heights. */
#include "query/terrain/volume.h"

#include "base/color.h"
#include "base/number.h"
#include "query/legend.h"

enum { TASK_FACES = 2048, RAMP_TEXELS = 256 };
#define OVERLAP_WARNED 1e-9 /* of a surface's area */
#define OVERLAP_REFUSED 1e-3

typedef struct {
    const vn_surface *upper, *lower; /* the same one, to find where it overlaps itself */
    bool mapped;
    vn_volume_sums *tasks;
} overlaying;

void vn_add_polygon(vn_volume_sums *into, const vn_shared_polygon *shared)
{
    double below[VN_SHARED_CORNERS], lowest = 0, highest = 0, area = 0;
    for (size_t i = 0; i < shared->count; i++) {
        below[i] = -shared->above[i];
        lowest = vn_min(lowest, shared->above[i]);
        highest = vn_max(highest, shared->above[i]);
    }
    double net_volume = 0;
    vn_shared_integrate(shared, &area, &net_volume);
    into->area += area;
    if (area > 1e-12) { /* a polygon that is only rounding has heights that are no better */
        into->lowest = vn_min(into->lowest, lowest);
        into->highest = vn_max(into->highest, highest);
    }
    if (highest > 0) {
        vn_shared_polygon filled = vn_shared_part(shared, shared->above);
        vn_shared_integrate(&filled, &into->fill_area, &into->fill);
    }
    if (lowest < 0) {
        vn_shared_polygon dug = vn_shared_part(shared, below);
        vn_shared_integrate(&dug, &into->cut_area, &into->cut);
    }
}

bool vn_map_polygon(const vn_allocator *mem, vn_shape_builder *map, const vn_shared_polygon *shared,
                    vn_vec3 about)
{
    uint32_t first = (uint32_t)map->positions.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < shared->count; i++) {
        float uv[2] = {(float)shared->above[i], 0.5F};
        ok = vn_push(mem, &map->positions, vn_add(shared->at[i], about)) &&
             vn_append(mem, &map->uvs, uv, 2);
    }
    for (uint32_t i = 2; ok && i < shared->count; i++) {
        uint32_t blade[3] = {first, first + i - 1, first + i};
        ok = vn_append(mem, &map->indices, blade, 3);
    }
    return ok;
}

/* Lays one face of the upper surface over the lower one. False without memory. */
static bool overlay_face(const overlaying *o, size_t face, vn_volume_sums *into)
{
    vn_vec3 about = o->upper->vertices.items[o->upper->faces.items[face].corners[0]];
    vn_vec3 upper[3], lower[3];
    double area = vn_plan_triangle(o->upper, face, about, upper);
    into->own_area += area;
    if (area == 0)
        return true;
    vn_faces_under under;
    vn_start_under(&under, o->lower, about, upper);
    if (o->upper == o->lower)
        under.end_face = (uint32_t)face; /* the rest meet it from their side */
    while (vn_next_under(&under, lower) != VN_NONE) {
        vn_shared_polygon shared = vn_overlay(upper, lower);
        if (shared.count < 3)
            continue;
        vn_add_polygon(into, &shared);
        if (o->mapped && !vn_map_polygon(&o->upper->host.mem, &into->map, &shared, about))
            return false;
    }
    return true;
}

static vn_status overlay_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    const overlaying *o = context;
    size_t end = vn_block_end(task, TASK_FACES, o->upper->faces.count);
    for (size_t face = task * TASK_FACES; face < end; face++)
        if (!overlay_face(o, face, &o->tasks[task]))
            return vn_fail_memory(err);
    return VN_OK;
}

/* Tasks are added up in order, so the result does not depend on the threads. */
bool vn_gather_sums(const vn_allocator *mem, vn_volume_sums *total, const vn_volume_sums *part)
{
    total->own_area += part->own_area;
    total->area += part->area;
    total->cut += part->cut;
    total->fill += part->fill;
    total->cut_area += part->cut_area;
    total->fill_area += part->fill_area;
    total->lowest = vn_min(total->lowest, part->lowest);
    total->highest = vn_max(total->highest, part->highest);
    for (size_t i = 0; i < part->map.indices.count; i++)
        if (!vn_push(mem, &total->map.indices,
                     part->map.indices.items[i] + (uint32_t)total->map.positions.count))
            return false;
    return vn_append(mem, &total->map.positions, part->map.positions.items,
                     part->map.positions.count) &&
           vn_append(mem, &total->map.uvs, part->map.uvs.items, part->map.uvs.count);
}

static vn_status overlay(overlaying o, const vn_progress *progress, vn_volume_sums *total,
                         vn_error *err)
{
    const vn_allocator *mem = &o.upper->host.mem;
    size_t tasks = vn_divide_up(o.upper->faces.count, TASK_FACES);
    if (!vn_new(mem, o.tasks, tasks))
        return vn_fail_memory(err);
    vn_status status = vn_parallel(&o.upper->host, tasks, overlay_task, &o, progress, err);
    for (size_t i = 0; i < tasks; i++) {
        if (!status && !vn_gather_sums(mem, total, &o.tasks[i]))
            status = vn_fail_memory(err);
        vn_shape_builder_free(mem, &o.tasks[i].map);
    }
    vn_free(mem, o.tasks);
    return status;
}

/* One that Vernier has triangulated cannot overlap itself. */
static bool is_own_tin(const vn_scene *scene, const vn_surface *surface)
{
    vn_model_data *model;
    uint32_t index;
    return surface->objects.count == 1 &&
           !vn_scene_find_object(scene, surface->objects.items->handle, &model, &index, NULL) &&
           model->parts.count == 1 && !model->move_revision && vn_is_identity(model->rotation) &&
           vn_part_shape(model, model->parts.items)->is_own_tin;
}

/* A surface with two heights in one place would count that place twice. */
vn_status vn_check_side(vn_scene *scene, const vn_surface *surface, const char *side, double *area,
                        vn_error *err)
{
    if (!surface->faces.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "the %s surface has no triangles", side);
    vn_volume_sums own = {0};
    bool is_one_tin = is_own_tin(scene, surface);
    for (size_t face = 0; is_one_tin && face < surface->faces.count; face++)
        own.own_area += vn_plan_triangle(surface, face, surface->bounds.min, (vn_vec3[3]){0});
    if (!is_one_tin)
        VN_TRY(overlay((overlaying){surface, surface}, NULL, &own, err));
    *area = own.own_area;
    if (own.area > own.own_area * OVERLAP_REFUSED)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "the %s surface overlaps itself on %s m², counted for each pair of its "
                       "triangles, so it has no one height there",
                       side, vn_decimal(own.area, 3).text);
    if (own.area > own.own_area * OVERLAP_WARNED + 1e-6)
        return vn_scene_warn(scene, err, "surface_overlaps_itself",
                             "the %s surface overlaps itself on %s m², which count twice", side,
                             vn_decimal(own.area, 6).text);
    return VN_OK;
}

/* Three times the mean depth shows the bulk of the work; a few deep spots would wash it out. */
static double choose_range(const vn_volume_sums *total)
{
    double deepest = vn_max(-total->lowest, total->highest);
    double usual = 3 * (total->fill - total->cut) / vn_max(total->area, 1e-12);
    return vn_round_up_nicely(vn_max(vn_min(deepest, usual), 0.001));
}

static vn_status fill_map(vn_model_data *model, vn_shape_builder *map, double range, vn_error *err)
{
    const vn_allocator *mem = &model->host.mem;
    vn_image_data ramp = {RAMP_TEXELS, 1, vn_alloc(mem, RAMP_TEXELS, sizeof(uint32_t))};
    for (size_t i = 0; ramp.pixels && i < RAMP_TEXELS; i++)
        ramp.pixels[i] = vn_hex_color(vn_heat_color(((double)i + 0.5) / RAMP_TEXELS * 2 - 1));
    vn_texture texture = {.wrap = {VN_WRAP_CLAMP, VN_WRAP_CLAMP}};
    uint32_t object;
    VN_TRY(vn_model_take_image(model, ramp, &texture.image, err));
    VN_TRY(vn_attach_legend(model, (vn_legend){"Cut (−) and fill (+)", range}, err));
    model->name = vn_copy_text(mem, "difference");
    if (!model->name)
        return vn_fail_memory(err);
    VN_TRY(vn_model_add_object(model, model->name, &object, err));
    for (size_t i = 0; i < map->uvs.count; i += 2)
        map->uvs.items[i] = (float)(map->uvs.items[i] / range + 1) / 2;
    vn_shape shape = vn_shape_builder_take(map, VN_TRIANGLES);
    shape.role = VN_ROLE_SOLID;
    shape.material.maps[VN_BASE_COLOR_MAP] = texture;
    return vn_model_add_object_shape(model, object, &shape, err);
}

vn_status vn_report_volumes(vn_scene *scene, const vn_volume_options *given, const vn_pos *origin,
                            vn_volume_sums *total, double existing_area, double design_area,
                            vn_volumes *out, vn_error *err)
{
    *out = (vn_volumes){.cut = 0 - total->cut,
                        .fill = total->fill,
                        .area = total->area,
                        .cut_area = total->cut_area,
                        .fill_area = total->fill_area,
                        .existing_uncovered = vn_max(existing_area - total->area, 0),
                        .design_uncovered = vn_max(design_area - total->area, 0),
                        .deepest_cut = 0 - total->lowest,
                        .highest_fill = total->highest};
    if (!given->add_map)
        return VN_OK;
    vn_model_data *model = vn_model_new(&scene->host);
    if (!model)
        return vn_fail_memory(err);
    model->position = *origin;
    vn_status status = fill_map(model, &total->map,
                                given->map_range > 0 ? given->map_range : choose_range(total), err);
    return vn_scene_adopt_built(scene, model, status, &out->map, err);
}

typedef struct {
    vn_surface existing, design;
    vn_volume_sums total;
} volume_job;

static vn_status compute(vn_scene *scene, const vn_volume_options *given, volume_job *job,
                         vn_volumes *out, vn_error *err)
{
    double existing_area, design_area;
    VN_TRY(vn_surface_build(scene, given->existing, given->existing_count, NULL, false,
                            &job->existing, err));
    VN_TRY(vn_check_side(scene, &job->existing, "existing", &existing_area, err));
    VN_TRY(vn_surface_build(scene, given->design, given->design_count, &job->existing.origin, false,
                            &job->design, err));
    VN_TRY(vn_check_side(scene, &job->design, "design", &design_area, err));
    VN_TRY(overlay((overlaying){&job->design, &job->existing, given->add_map != 0},
                   &given->progress, &job->total, err));
    return vn_report_volumes(scene, given, &job->existing.origin, &job->total, existing_area,
                             design_area, out, err);
}

vn_status vn_scene_volumes(vn_scene *scene, const vn_volume_options *options, vn_volumes *out,
                           vn_error *err)
{
    vn_volume_options given;
    vn_volumes volumes;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    VN_TRY(vn_sized_read(&volumes, sizeof volumes, out, err));
    VN_REQUIRE(scene && out && given.existing && given.design, err);
    volume_job job = {.existing.host = scene->host, .design.host = scene->host};
    vn_status status = compute(scene, &given, &job, &volumes, err);
    vn_surface_free(&job.existing);
    vn_surface_free(&job.design);
    vn_shape_builder_free(&scene->host.mem, &job.total.map);
    return status ? status : vn_sized_write(out, &volumes, sizeof volumes, err);
}
