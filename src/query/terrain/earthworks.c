/* Cut and fill within boundaries, above a base, and between stations.

   Each face of the ground is clipped to the cells of the boundaries under it. A cell has the height
   of the base, so with one the piece is ready to integrate. With a design it is first laid over
   that. The faces are cut into a fixed number of tasks, which are added up in order, so the result
   does not depend on the threads. */
#include "query/terrain/earthworks.h"

enum { TASKS = 64 };

struct vn_earthworks {
    vn_allocator mem;
    vn_rings rings;
    vn_pos *corners; /* of all rings */
    vn_stretches stretches;
    vn_row_sums *rows; /* for the rings, for their union, and then for the stretches */
    size_t row_count;
    double *mass_haul; /* at each mark */
};

typedef struct {
    vn_volume_sums total; /* its own_area is the ground's within the boundaries */
    vn_row_sums *rows;
    vn_stretch_sums stretches;
} task_sums;

typedef struct {
    vn_earthworks_options given;
    vn_volume_options sides;
    vn_earthworks *works;
    vn_surface ground, design;
    vn_cells cells;
    task_sums tasks[TASKS];
    vn_volume_sums total;
} overlaying;

static bool counts_in_total(const overlaying *o, uint32_t row)
{
    return !o->cells.has_union || row == o->works->rings.list.count;
}

/* The polygon lies on the ground, and `above` is the ground's height over the other side. */
static vn_status add_piece(const overlaying *o, vn_shared_polygon *piece, vn_vec3 about,
                           uint32_t row, task_sums *into, vn_error *err)
{
    for (size_t i = 0; i < piece->count; i++) {
        piece->at[i].z -= o->given.base == VN_BASE_DESIGN ? piece->above[i] : 0;
        piece->above[i] = -piece->above[i];
    }
    if (o->works->rings.list.count)
        vn_add_to_row(&into->rows[row], piece);
    if (!counts_in_total(o, row))
        return VN_OK;
    vn_add_polygon(&into->total, piece);
    if (o->sides.add_map && !vn_map_polygon(&o->works->mem, &into->total.map, piece, about))
        return vn_fail_memory(err);
    if (!o->works->stretches.marks.count)
        return VN_OK;
    return vn_add_to_stretches(&o->works->stretches, piece, about, &into->stretches, err);
}

static vn_status overlay_design(const overlaying *o, const vn_vec3 ground[3], vn_vec3 about,
                                uint32_t row, task_sums *into, vn_error *err)
{
    vn_faces_under under;
    vn_vec3 design[3];
    vn_start_under(&under, &o->design, about, ground);
    while (vn_next_under(&under, design) != VN_NONE) {
        vn_shared_polygon piece = vn_overlay(ground, design);
        if (piece.count >= 3)
            VN_TRY(add_piece(o, &piece, about, row, into, err));
    }
    return VN_OK;
}

static vn_status overlay_face(const overlaying *o, size_t face, task_sums *into, vn_error *err)
{
    vn_vec3 about = o->ground.vertices.items[o->ground.faces.items[face].corners[0]];
    vn_vec3 ground[3], cell[3];
    if (vn_plan_triangle(&o->ground, face, about, ground) == 0)
        return VN_OK;
    vn_faces_under under;
    vn_start_under(&under, &o->cells.surface, about, ground);
    for (uint32_t i = vn_next_under(&under, cell); i != VN_NONE; i = vn_next_under(&under, cell)) {
        uint32_t row = o->cells.surface.faces.items[i].object;
        vn_shared_polygon piece = vn_overlay(ground, cell);
        for (size_t corner = 2; corner < piece.count; corner++) {
            vn_vec3 blade[3] = {piece.at[0], piece.at[corner - 1], piece.at[corner]};
            double area = vn_plan_side(blade[1], blade[2], blade[0]) / 2;
            into->total.own_area += counts_in_total(o, row) ? area : 0;
            if (o->given.base == VN_BASE_DESIGN && area > 0)
                VN_TRY(overlay_design(o, blade, about, row, into, err));
        }
        if (o->given.base != VN_BASE_DESIGN && piece.count >= 3)
            VN_TRY(add_piece(o, &piece, about, row, into, err));
    }
    return VN_OK;
}

static vn_status overlay_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    overlaying *o = context;
    size_t size = vn_divide_up(o->ground.faces.count, TASKS);
    task_sums into = {0}; /* apart from the other tasks', which share lines of the cache */
    if (!vn_new(&o->works->mem, into.rows, o->works->row_count))
        return vn_fail_memory(err);
    into.stretches.rows = into.rows + o->works->rings.list.count + 1;
    vn_status status = VN_OK;
    size_t end = vn_block_end(task, size, o->ground.faces.count);
    for (size_t face = task * size; !status && face < end; face++)
        status = overlay_face(o, face, &into, err);
    o->tasks[task] = into;
    return status;
}

static vn_status overlay(overlaying *o, vn_error *err)
{
    vn_earthworks *works = o->works;
    works->row_count = works->rings.list.count + 1 + works->stretches.marks.count + 1;
    if (!vn_new(&works->mem, works->rows, works->row_count))
        return vn_fail_memory(err);
    VN_TRY(vn_parallel(&o->ground.host, TASKS, overlay_task, o, &o->sides.progress, err));
    for (task_sums *task = o->tasks; task < o->tasks + TASKS; task++) {
        if (!vn_gather_sums(&works->mem, &o->total, &task->total))
            return vn_fail_memory(err);
        for (size_t i = 0; i < works->row_count; i++) {
            works->rows[i].cut += task->rows[i].cut;
            works->rows[i].fill += task->rows[i].fill;
            works->rows[i].area += task->rows[i].area;
        }
    }
    return VN_OK;
}

static const vn_row_sums *stretch_rows(const vn_earthworks *works)
{
    return works->rows + works->rings.list.count + 1;
}

static vn_status finish_rows(vn_scene *scene, vn_earthworks *works, const vn_pos *origin,
                             vn_error *err)
{
    const vn_segments *sides = &works->rings.sides;
    size_t marks = works->stretches.marks.count;
    if (!vn_new(&works->mem, works->corners, sides->count) ||
        !vn_new(&works->mem, works->mass_haul, marks))
        return vn_fail_memory(err);
    for (size_t i = 0; i < sides->count; i++) {
        works->corners[i] = *origin;
        VN_TRY(vn_pos_offset(&works->corners[i], sides->items[i].ends[0].at, err));
    }
    const vn_row_sums *rows = stretch_rows(works);
    for (size_t i = 1; i < marks; i++)
        works->mass_haul[i] = works->mass_haul[i - 1] + rows[i].cut - rows[i].fill;
    double cut = rows[0].cut + rows[marks].cut, fill = rows[0].fill + rows[marks].fill;
    if (cut + fill < 0.0005)
        return VN_OK;
    return vn_scene_warn(scene, err, "volume_beyond_stations",
                         "%s m³ of cut and %s m³ of fill lie beyond the ends of `alignment`; they "
                         "are in the total, and between no stations",
                         vn_decimal(cut, 3).text, vn_decimal(fill, 3).text);
}

static vn_status compute(vn_scene *scene, overlaying *o, vn_volumes *total, vn_error *err)
{
    const vn_earthworks_options *given = &o->given;
    const vn_volume_options *sides = &o->sides;
    vn_earthworks *works = o->works;
    const vn_pos *origin = &o->ground.origin;
    double ground_area, design_area = 0;
    VN_TRY(vn_surface_build(scene, sides->existing, sides->existing_count, NULL, false, &o->ground,
                            err));
    VN_TRY(vn_check_side(scene, &o->ground, "existing", &ground_area, err));
    if (given->base == VN_BASE_DESIGN) {
        VN_TRY(vn_surface_build(scene, sides->design, sides->design_count, origin, false,
                                &o->design, err));
        VN_TRY(vn_check_side(scene, &o->design, "design", &design_area, err));
    }
    VN_TRY(vn_gather_rings(scene, given->boundaries, given->boundary_count, origin, true,
                           &works->rings, err));
    VN_TRY(vn_build_cells(scene, given, &works->rings, &o->ground, &o->cells, err));
    if (given->alignment.id)
        VN_TRY(vn_build_stretches(scene, given->alignment, given->every, origin, &works->stretches,
                                  err));
    VN_TRY(overlay(o, err));
    VN_TRY(finish_rows(scene, works, origin, err));
    if (given->boundary_count) /* all of them, but for where there is ground and no design */
        design_area = o->cells.area - o->total.own_area + o->total.area;
    return vn_report_volumes(scene, sides, origin, &o->total, o->total.own_area, design_area, total,
                             err);
}

static vn_status read_options(overlaying *o, const vn_earthworks_options *options, vn_error *err)
{
    const vn_earthworks_options *given = &o->given;
    VN_TRY(vn_sized_read(&o->given, sizeof o->given, options, err));
    VN_TRY(vn_sized_read(&o->sides, sizeof o->sides, given->volume, err));
    VN_REQUIRE(o->sides.existing && (o->sides.design || given->base != VN_BASE_DESIGN), err);
    if (given->base > VN_BASE_TOE || !(fabs(given->level) <= VN_WORLD_LIMIT))
        return vn_fail(err, VN_BAD_ARGUMENT, "`base` is neither a level within 1e9 m nor the toe");
    if (given->base == VN_BASE_TOE && !given->boundary_count)
        return vn_fail(err, VN_BAD_ARGUMENT, "a toe needs a `boundary`");
    return VN_OK;
}

vn_status vn_earthworks_create(vn_scene *scene, const vn_earthworks_options *options,
                               vn_volumes *total, vn_earthworks **out, vn_error *err)
{
    VN_REQUIRE(scene && total && out, err);
    const vn_allocator *mem = &scene->host.mem;
    overlaying o = {
        .ground.host = scene->host, .design.host = scene->host, .cells.surface.host = scene->host};
    vn_volumes volumes;
    VN_TRY(read_options(&o, options, err));
    VN_TRY(vn_sized_read(&volumes, sizeof volumes, total, err));
    if (!vn_new(mem, o.works, 1))
        return vn_fail_memory(err);
    o.works->mem = *mem;
    vn_status status = compute(scene, &o, &volumes, err);
    for (size_t i = 0; i < TASKS; i++) {
        vn_free(mem, o.tasks[i].rows);
        vn_shape_builder_free(mem, &o.tasks[i].total.map);
    }
    vn_shape_builder_free(mem, &o.total.map);
    vn_surface_free(&o.ground);
    vn_surface_free(&o.design);
    vn_surface_free(&o.cells.surface);
    if (!status)
        status = vn_sized_write(total, &volumes, sizeof volumes, err);
    if (status)
        vn_earthworks_destroy(o.works);
    else
        *out = o.works;
    return status;
}

void vn_earthworks_destroy(vn_earthworks *earthworks)
{
    if (!earthworks)
        return;
    vn_allocator mem = earthworks->mem;
    vn_rings_free(&mem, &earthworks->rings);
    const void *blocks[] = {earthworks->corners, earthworks->stretches.marks.items,
                            earthworks->rows, earthworks->mass_haul, earthworks};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(&mem, blocks[i]);
}

vn_status vn_earthworks_get_region(const vn_earthworks *earthworks, size_t index,
                                   vn_region_volumes *out, vn_error *err)
{
    VN_REQUIRE(earthworks, err);
    if (index >= earthworks->rings.list.count)
        return vn_fail(err, VN_OUT_OF_RANGE, "there is no boundary %zu", index);
    const vn_outline *ring = &earthworks->rings.list.items[index];
    const vn_row_sums *row = &earthworks->rows[index];
    double missing = ring->area - row->area;
    vn_region_volumes region = {.name = ring->name,
                                .cut = row->cut,
                                .fill = row->fill,
                                .area = row->area,
                                .no_data_area = missing > 1e-9 * ring->area ? missing : 0,
                                .corners = earthworks->corners + ring->first,
                                .corner_count = ring->count};
    return vn_sized_write(out, &region, sizeof region, err);
}

vn_status vn_earthworks_get_station(const vn_earthworks *earthworks, size_t index,
                                    vn_station_volumes *out, vn_error *err)
{
    VN_REQUIRE(earthworks, err);
    size_t marks = earthworks->stretches.marks.count;
    if (!marks || index >= marks - 1)
        return vn_fail(err, VN_OUT_OF_RANGE, "there is no stretch %zu", index);
    const vn_mark *from = &earthworks->stretches.marks.items[index];
    const vn_row_sums *row = &stretch_rows(earthworks)[index + 1];
    vn_station_volumes stretch = {.from = from->ahead,
                                  .to = from[1].back,
                                  .region = from->region,
                                  .cut = row->cut,
                                  .fill = row->fill,
                                  .area = row->area,
                                  .mass_haul = earthworks->mass_haul[index + 1]};
    return vn_sized_write(out, &stretch, sizeof stretch, err);
}
