/* A scan file into a verification or a cloud, or through a deviation job and on into CSV, LAS or
   LAZ.

   A cloud comes in rounds and is never held. Three rounds are under way at once: while one is
   measured aside, the one before it is written, and the one after it is read, filtered and brought
   into the reference's coordinate system. */
#include "base/text.h"
#include "io/deviation/scan_system.h"
#include "io/scene_file/scene_file.h"
#include "io/source/paths.h"
#include "io/text/csv.h"
#include "query/deviation/deviation.h"
#include "query/terrain/cloud.h"
#include "query/verify/verification.h"

/* A round of the scan. All arrays but the first hold only the points that are kept. */
typedef struct {
    VN_ARRAY(bool) kept;
    VN_ARRAY(vn_vec3) points;
    VN_ARRAY(uint8_t) classes;
    vn_double_array deviations;
    VN_ARRAY(vn_object) objects;
    bool has_scanner;
    vn_pos scanner;
} batch;

typedef struct {
    vn_scene *scene;
    vn_deviation *deviation; /* the points go to one of these three */
    vn_verification *verification;
    vn_cloud *cloud;
    const vn_pos *scanner; /* in place of the file's own; or NULL */
    const vn_allocator *mem;
    vn_scan_options options;
    vn_input *input;
    bool wanted[256]; /* by class */
    vn_output output;
    bool as_las;
    vn_las_writer las;
    vn_scan_system system;
    vn_model_data placement; /* of the measured points; the scan's model is gone if reading fails */
    uint64_t without_image;  /* points that could not be reprojected */
    batch filling, measuring;
    vn_aside measurer; /* it works while the rounds before and after are written and read */
    uint64_t count, first_hash, last_hash; /* which tell one scan from another */
} scanning;

static vn_status write_rows(const scanning *s, const batch *done, vn_error *err)
{
    FILE *stream = s->output.stream;
    vn_object_info info = {.struct_size = sizeof info};
    for (size_t i = 0; i < done->points.count; i++) {
        vn_pos position = vn_model_to_world(&s->placement, done->points.items[i]);
        vn_object object = done->objects.items[i];
        bool is_another = i == 0 || object.id != done->objects.items[i - 1].id;
        if (object.id && is_another)
            VN_TRY(vn_object_get_info(s->scene, object, &info, err));
        vn_csv_position_in(stream, &position, s->options.unit);
        vn_csv_length_in(stream, done->deviations.items[i], s->options.unit);
        vn_csv_text(stream, object.id ? info.name : "");
        putc('\n', stream);
    }
    return VN_OK;
}

static vn_status write_records(scanning *s, const batch *done, vn_error *err)
{
    size_t next = 0; /* among the kept points; the arrays have room for one past the last */
    for (size_t i = 0; i < done->kept.count; i++) {
        bool kept = done->kept.items[i];
        VN_TRY(vn_las_writer_add(&s->las, kept, done->points.items[next], done->classes.items[next],
                                 done->deviations.items[next], err));
        next += kept;
    }
    return VN_OK;
}

static vn_status write_batch(scanning *s, const batch *done, vn_error *err)
{
    if (!s->output.stream)
        return VN_OK;
    VN_TRY(s->as_las ? write_records(s, done, err) : write_rows(s, done, err));
    vn_output_start_saving(&s->output);
    return VN_OK;
}

static vn_status measure_batch(void *context, vn_error *err)
{
    scanning *s = context;
    const batch *b = &s->measuring;
    if (s->cloud) {
        s->cloud->info.left_out += b->kept.count - b->points.count;
        return vn_cloud_add_points(s->cloud, &s->placement, b->points.items, b->classes.items,
                                   b->points.count, err);
    }
    if (s->verification)
        return vn_verification_add_model_points(s->verification, &s->placement, b->points.items,
                                                b->points.count,
                                                b->has_scanner ? &b->scanner : NULL, err);
    s->deviation->left_out += b->kept.count - b->points.count;
    return vn_deviation_add_model_points(s->deviation, &s->placement, b->points.items,
                                         b->points.count, b->deviations.items, b->objects.items,
                                         err);
}

/* Copies the points that count. */
static vn_status filter(const scanning *s, const vn_point_round *round, batch *out, vn_error *err)
{
    size_t room = round->count + 1;
    if (s->options.class_count && !round->classes)
        return vn_fail(err, VN_BAD_FILE, "its points have no classes to filter by");
    if (!vn_reserve(s->mem, &out->kept, room) || !vn_reserve(s->mem, &out->points, room) ||
        !vn_reserve(s->mem, &out->classes, room) || !vn_reserve(s->mem, &out->deviations, room) ||
        !vn_reserve(s->mem, &out->objects, room))
        return vn_fail_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < round->count; i++) {
        if (!vn_within(round->points[i], VN_WORLD_LIMIT))
            return vn_fail(err, VN_OUT_OF_RANGE, "a coordinate is past the limit of 1e9 m");
        out->points.items[count] = round->points[i];
        uint8_t class = round->classes ? round->classes[i] : 0;
        bool kept = s->wanted[class] && !(round->withheld && round->withheld[i]);
        out->classes.items[count] = class;
        out->kept.items[i] = kept;
        count += kept;
    }
    out->kept.count = round->count;
    out->points.count = count;
    return VN_OK;
}

/* Leaves out the points that have no place in the reference's system. */
static vn_status reproject(scanning *s, batch *b, vn_error *err)
{
    VN_TRY(vn_scan_system_apply(&s->system, b->points.items, b->points.count, err));
    if (!s->system.conversion)
        return VN_OK;
    size_t next = 0, count = 0;
    for (size_t i = 0; i < b->kept.count; i++) {
        if (!b->kept.items[i])
            continue;
        b->points.items[count] = b->points.items[next];
        b->classes.items[count] = b->classes.items[next];
        b->kept.items[i] = vn_within(b->points.items[next], VN_WORLD_LIMIT);
        count += b->kept.items[i];
        next++;
    }
    s->without_image += b->points.count - count;
    b->points.count = count;
    return VN_OK;
}

static vn_status place_scanner(scanning *s, const vn_point_round *round, batch *b, vn_error *err)
{
    if (s->scanner && round->scan > 0 && round->scanner)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "it holds several scans with their own places, so one `scanner` cannot "
                       "stand for them all");
    b->has_scanner = s->scanner != NULL;
    if (s->scanner)
        b->scanner = *s->scanner;
    if (s->scanner || !round->scanner || !s->verification)
        return VN_OK;
    vn_vec3 scanner = *round->scanner;
    VN_TRY(vn_scan_system_apply(&s->system, &scanner, 1, err));
    b->has_scanner = vn_within(scanner, VN_WORLD_LIMIT);
    if (b->has_scanner)
        b->scanner = vn_model_anchor(&s->placement, scanner);
    return VN_OK;
}

/* `sample` is a point of the scan, as it was read. `placed` is as a round's `input`. */
static vn_status start_las(scanning *s, const vn_model_data *scan, vn_input *placed, vn_vec3 sample,
                           vn_error *err)
{
    vn_las_system system;
    VN_TRY(vn_scan_system_apply(&s->system, &sample, 1, err));
    VN_TRY(placed ? vn_las_system_of_moved(s->mem, s->system.reference, &system, err)
                  : vn_scan_system_for_las(&s->system, scan, &system, err));
    s->placement.provenance = scan->provenance;
    vn_status status = vn_las_writer_start(&s->las, &s->output, placed ? placed : s->input,
                                           &s->placement, sample, &system, err);
    s->placement.provenance = NULL;
    vn_free(s->mem, system.wkt);
    return status;
}

static vn_status begin_scan(scanning *s, vn_model_data *scan, const vn_point_round *first,
                            vn_error *err)
{
    vn_vec3 sample = vn_typical_point(first->points, first->count);
    VN_TRY(vn_scan_system_open(s->scene, scan, sample, &s->system, err));
    if (s->system.conversion)
        vn_conversion_expect(s->system.conversion, first->points, first->count);
    s->placement.position = s->system.placement.position;
    s->placement.rotation = s->system.placement.rotation;
    s->first_hash = vn_hash_point(first->points[0]);
    return s->as_las ? start_las(s, scan, first->input, sample, err) : VN_OK;
}

static vn_status take_round(void *context, vn_model_data *scan, const vn_point_round *round,
                            vn_error *err)
{
    scanning *s = context;
    if (!round->count)
        return VN_OK;
    VN_TRY(filter(s, round, &s->filling, err));
    if (!s->count)
        VN_TRY(begin_scan(s, scan, round, err));
    VN_TRY(reproject(s, &s->filling, err));
    VN_TRY(place_scanner(s, round, &s->filling, err));
    s->last_hash = vn_hash_point(round->points[round->count - 1]);
    s->count += round->count;

    VN_TRY(vn_aside_wait(&s->measurer, VN_OK, err));
    batch done = s->measuring;
    s->measuring = s->filling;
    s->filling = done;
    vn_aside_start(&s->measurer, &s->scene->host);
    return write_batch(s, &done, err);
}

static void free_batch(const vn_allocator *mem, const batch *b)
{
    const void *blocks[] = {b->kept.items, b->points.items, b->classes.items, b->deviations.items,
                            b->objects.items};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(mem, blocks[i]);
}

/* Adds a part's points, or those corners of its triangles that are not in `seen` yet. */
static bool gather_vertices(const vn_allocator *mem, const vn_model_data *model,
                            const vn_part *part, vn_map *seen, vn_shape_builder *built)
{
    const vn_shape *shape = vn_part_shape(model, part);
    bool is_mesh = shape->primitive == VN_TRIANGLES && shape->role == VN_ROLE_SOURCE;
    if (!is_mesh && shape->primitive != VN_POINTS)
        return true;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        vn_vec3 point = vn_transform(&part->transform, vn_shape_vertex(shape, i));
        size_t seen_before = seen->count;
        if (is_mesh && !vn_map_slot(mem, seen, vn_hash_point(point)))
            return false;
        bool is_repeat = is_mesh && seen->count == seen_before;
        if (!is_repeat && !vn_push(mem, &built->positions, point))
            return false;
    }
    return true;
}

/* What the reader could not hand over in rounds is one last round. */
static vn_status take_vertices(scanning *s, vn_model_data *model, vn_error *err)
{
    vn_shape_builder built = {0};
    vn_map seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < model->parts.count; i++)
        ok = gather_vertices(s->mem, model, &model->parts.items[i], &seen, &built);
    vn_point_round round = {built.positions.items, .count = built.positions.count};
    vn_status status = ok ? take_round(s, model, &round, err) : vn_fail_memory(err);
    if (status)
        vn_error_prefix(err, "%s", model->provenance->path);
    vn_map_free(s->mem, &seen);
    vn_shape_builder_free(s->mem, &built);
    return status;
}

static vn_status note_output(const scanning *s, vn_model_data *scan, vn_error *err)
{
    if (s->as_las && !s->las.output)
        return vn_fail(err, VN_BAD_FILE, "%s: it has no points to write", scan->provenance->path);
    if (s->as_las && !s->las.reader)
        return vn_model_warn(scan, err, "output_rounded",
                             "it is not LAS, so %s holds only coordinates, rounded to 0.1 mm, "
                             "classes and deviations",
                             s->output.path);
    if (s->as_las && !s->las.has_new_places && vn_largest(vn_pos_metres(&scan->position)) > 0)
        return vn_model_warn(scan, err, "output_not_moved",
                             "%s keeps its records, so they are not moved", s->output.path);
    return VN_OK;
}

/* What decides whether partial results may be merged. */
static vn_status note_conditions(const scanning *s, const vn_model_data *scan, vn_error *err)
{
    const vn_model_data *reference = s->system.reference;
    VN_TRY(vn_deviation_note_classes(s->deviation, s->wanted, err));
    if (reference && reference->provenance->crs)
        VN_TRY(
            vn_deviation_note(s->deviation, VN_CONDITION_SYSTEM, reference->provenance->crs, err));
    return vn_deviation_note(s->deviation, VN_CONDITION_REPROJECTION,
                             vn_awaits_reprojection(scan) ? "on" : "off", err);
}

static vn_status note_scan(const scanning *s, vn_model_data *scan, vn_error *err)
{
    if (s->without_image)
        VN_TRY(vn_model_warn(scan, err, "points_not_reprojected",
                             "%zu points lie where the transformation does not hold, and are left "
                             "out",
                             (size_t)s->without_image));
    if (!s->deviation)
        return VN_OK;
    VN_TRY(note_conditions(s, scan, err));
    uint64_t key = vn_mix(vn_mix(s->count) ^ s->first_hash) ^ s->last_hash;
    if (vn_has_scan(s->deviation, key))
        return vn_model_warn(scan, err, "scan_repeated",
                             "the same points came in an earlier scan, and count again");
    return vn_push(s->mem, &s->deviation->scans, key) ? VN_OK : vn_fail_memory(err);
}

/* The scan joins the scene as an empty, hidden model, which tells its units and its warnings. */
static vn_status run(scanning *s, const vn_load_options *load, vn_model *out, vn_error *err)
{
    vn_scene *scene = s->scene;
    vn_model_data *scan = NULL;
    vn_status status =
        vn_read_scan(&scene->host, s->input, load, &(vn_round_taker){take_round, s}, &scan, err);
    if (!status && !s->cloud)
        status = take_vertices(s, scan, err);
    status = vn_aside_wait(&s->measurer, status, err);
    if (!status)
        status = write_batch(s, &s->measuring, err);
    if (!status)
        status = note_output(s, scan, err);
    if (!status && s->count)
        status = note_scan(s, scan, err);
    status = vn_las_writer_close(&s->las, status, err);
    if (s->output.stream)
        status = vn_output_close(&s->output, status, err);
    if (!status && s->cloud) { /* it may be the model whose system all others are brought into */
        scan->hidden = !scan->parts.count && s->system.reference;
    } else if (!status) {
        scan->hidden = true;
        scan->parts.count = 0;
        vn_model_drop_parts(scan, 0, 0);
    }
    return vn_scene_adopt_built(scene, scan, status, out, err);
}

static vn_status add_input(scanning s, const vn_load_options *load, const vn_scan_options *options,
                           vn_model *out, vn_error *err)
{
    vn_load_options how;
    VN_TRY(vn_read_load_options(load, &how, err));
    VN_TRY(vn_sized_read(&s.options, sizeof s.options, options, err));
    if (!(s.options.unit >= 0 && s.options.unit < INFINITY))
        return vn_fail(err, VN_BAD_ARGUMENT, "the output's unit is negative or not finite");
    s.options.unit = s.options.unit > 0 ? s.options.unit : 1;
    how.flags |= VN_LOAD_TO_REPROJECT;
    VN_REQUIRE(s.options.classes || !s.options.class_count, err);
    memset(s.wanted, !s.options.class_count || s.options.exclude_classes, sizeof s.wanted);
    for (size_t i = 0; i < s.options.class_count; i++)
        s.wanted[s.options.classes[i]] = !s.options.exclude_classes;
    if (s.deviation && (s.options.output || s.options.sink)) {
        const vn_sink *sink = s.options.sink ? s.options.sink : VN_PATH_SINK(s.options.output);
        VN_TRY(vn_output_open(&s.output, sink, err));
        s.as_las = vn_has_extension(s.output.path, "las") || vn_has_extension(s.output.path, "laz");
        if (!s.as_las)
            fputs("x,y,z,deviation,object\n", s.output.stream);
    }
    s.measurer = (vn_aside){measure_batch, &s};
    vn_status status = run(&s, &how, out, err);
    vn_scan_system_close(&s.system);
    free_batch(s.mem, &s.measuring);
    free_batch(s.mem, &s.filling);
    return status;
}

static vn_status add_source(scanning s, const vn_source *source, const vn_load_options *load,
                            const vn_scan_options *options, vn_model *out, vn_error *err)
{
    s.mem = vn_scene_memory(s.scene);
    VN_TRY(vn_input_open_named(s.mem, source, &s.input, err));
    vn_status status = add_input(s, load, options, out, err);
    vn_input_release(s.input);
    return status;
}

vn_status vn_deviation_add_file_from(vn_deviation *deviation, const vn_source *source,
                                     const vn_load_options *load, const vn_scan_options *options,
                                     vn_model *out, vn_error *err)
{
    scanning s = {deviation ? deviation->scene : NULL, deviation};
    return add_source(s, source, load, options, out, err);
}

vn_status vn_verification_add_file_from(vn_verification *verification, const vn_source *source,
                                        const vn_load_options *load, const vn_scan_options *options,
                                        const vn_pos *scanner, vn_model *out, vn_error *err)
{
    scanning s = {verification ? verification->scene : NULL, .verification = verification,
                  .scanner = scanner};
    return add_source(s, source, load, options, out, err);
}

vn_status vn_cloud_add_file_from(vn_cloud *cloud, const vn_source *source,
                                 const vn_load_options *load, vn_model *out, vn_error *err)
{
    uint8_t classes[256];
    vn_scan_options options = VN_INIT(vn_scan_options, .classes = classes, .exclude_classes = true);
    for (size_t i = 0; cloud && i < VN_COUNT(classes); i++)
        if (!cloud->wanted[i])
            classes[options.class_count++] = (uint8_t)i;
    scanning s = {cloud ? cloud->scene : NULL, .cloud = cloud};
    return add_source(s, source, load, &options, out, err);
}
