/* Measuring a scan, tile by tile, against its references. Each tile may have its own output. */
#include "workflow/jobs/deviate/deviate.h"

#define TILE_NAME "{name}"

/* The pattern with the tile's name, less folder and extension, in place of TILE_NAME. It is in the
   job's memory. */
static vn_status output_of(vn_job *job, const char *pattern, const char *tile, const char **out)
{
    const char *place = strstr(pattern, TILE_NAME);
    *out = pattern;
    if (!place)
        return VN_OK;
    const char *name = vn_file_name(tile), *dot = strrchr(name, '.');
    size_t stem = dot ? (size_t)(dot - name) : strlen(name), size = strlen(pattern) + stem;
    char *filled = vn_job_memory(job, size, 1);
    if (!filled)
        return VN_OUT_OF_MEMORY;
    snprintf(filled, size, "%.*s%.*s%s", (int)(place - pattern), pattern, (int)stem, name,
             place + strlen(TILE_NAME));
    *out = filled;
    return VN_OK;
}

static vn_status require_distinct(vn_job *job, const char *const *outputs, size_t count)
{
    const char **sorted = vn_sorted_names(job, outputs, count);
    if (!sorted)
        return VN_OUT_OF_MEMORY;
    for (size_t i = 1; i < count; i++)
        if (strcmp(sorted[i - 1], sorted[i]) == 0)
            return vn_job_misuse(job, "two tiles would share an output: give `output` as "
                                      "out/" TILE_NAME ".laz, and the tiles different names");
    return VN_OK;
}

/* One name for each of the first `count` tiles, all NULL without a pattern. All are checked before
   any is written. */
static vn_status plan_outputs(vn_job *job, const char *pattern, size_t count, const char ***out)
{
    const char **outputs = vn_job_memory(job, count, sizeof *outputs);
    if (!outputs)
        return VN_OUT_OF_MEMORY;
    *out = outputs;
    for (size_t tile = 0; pattern && tile < count; tile++) {
        VN_TRY(output_of(job, pattern, job->settings.inputs.items[tile], &outputs[tile]));
        VN_TRY(vn_job_protect_inputs(job, outputs[tile]));
    }
    if (pattern)
        VN_TRY(require_distinct(job, outputs, count));
    VN_TRY(vn_job_protect_inputs(job, job->settings.partial));
    return vn_job_protect_inputs(job, job->settings.report);
}

vn_scan_options vn_job_scan_options(const vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    bool excludes = settings->classes.count == 0;
    const vn_class_list *classes = excludes ? &settings->excluded_classes : &settings->classes;
    return VN_INIT(vn_scan_options, .classes = classes->items, .class_count = classes->count,
                   .exclude_classes = excludes, .unit = job->out.units->metres);
}

const vn_unit_system *vn_deviation_units(const vn_job *job)
{
    uint32_t choice = job->settings.out_unit;
    return vn_unit_system_of(choice ? choice : VN_CHOSE_MILLIMETRES);
}

static vn_status measure_tile(vn_job *job, size_t tile, const char *output)
{
    const vn_job_settings *settings = &job->settings;
    vn_scan_options scan = vn_job_scan_options(job);
    vn_sink sink;
    if (output) {
        VN_TRY(vn_job_open_early_sink(job, output, &sink));
        scan.sink = &sink;
    }
    const char *name = settings->inputs.items[tile];
    vn_source source;
    VN_TRY(vn_job_open_source(job, name, &source));
    vn_load_options load = vn_job_load_options(job, name);
    return vn_deviation_add_file_from(job->deviation, &source, &load, &scan,
                                      tile == 0 ? &job->scan : NULL, &job->err);
}

static vn_status create_deviation(vn_job *job, bool for_picture)
{
    const vn_job_settings *settings = &job->settings;
    bool is_vertical = settings->mode == VN_CHOSE_VERTICAL;
    vn_deviation_options options = VN_INIT(
        vn_deviation_options, .mode = is_vertical ? VN_DEVIATION_VERTICAL : VN_DEVIATION_NEAREST,
        .tolerance = settings->tolerance, .max_distance = settings->max_distance,
        .kept_points = for_picture ? VN_PICTURE_POINTS : 0);
    vn_status status = vn_deviation_create(job->scene, &options, &job->deviation, &job->err);
    if (status)
        vn_error_prefix(&job->err, "%s", vn_job_input_name(job, job->scan_count));
    return status;
}

vn_status vn_job_require_scans(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    bool has_reference = settings->inputs.count > job->scan_count || job->host.scene;
    if (!job->scan_count || !has_reference)
        return vn_job_misuse(job, "give the scan and then at least one reference");
    if (settings->classes.count && settings->excluded_classes.count)
        return vn_job_misuse(job, "give either `classes` or `exclude_classes`");
    return VN_OK;
}

vn_status vn_job_measure_scans(vn_job *job, const char *output, bool for_picture)
{
    const vn_job_settings *settings = &job->settings;
    VN_TRY(vn_job_require_scans(job));
    VN_TRY(vn_job_load_inputs(job, job->scan_count));
    vn_survey reference = {.end_model = SIZE_MAX};
    if (job->kind->run == vn_run_deviate)
        VN_TRY(vn_job_choose_objects(job, &reference, NULL));
    bool is_cloud = reference.has_points && !reference.has_triangles;
    if (is_cloud && job->scan_count > 1 && output && strstr(output, TILE_NAME))
        return vn_job_misuse(job, "against a cloud the tiles are compared as one, so `output` "
                                  "takes no " TILE_NAME);

    const char **outputs;
    VN_TRY(plan_outputs(job, output, is_cloud ? 1 : job->scan_count, &outputs));
    VN_TRY(vn_job_share_system(job, (vn_model){0}, settings->mode == VN_CHOSE_VERTICAL));
    if (is_cloud)
        return vn_job_compare_clouds(job, &reference, outputs[0]);
    VN_TRY(vn_job_warn_idle(job,
                            "normal_scale projection_scale registration_error core_points toward",
                            "the reference is not a cloud"));
    VN_TRY(create_deviation(job, for_picture));
    VN_TRY(
        vn_job_warn_of_unused_clouds(job, vn_scene_model_count(job->scene), VN_AMONG_REFERENCES));
    for (size_t tile = 0; tile < job->scan_count; tile++)
        VN_TRY(measure_tile(job, tile, outputs[tile]));
    return VN_OK;
}

vn_status vn_job_add_heat_map(vn_job *job, double *range)
{
    vn_model map;
    *range = job->settings.range;
    VN_TRY(vn_deviation_add_heat_map(job->deviation, range, &map, &job->err));
    if (job->settings.range > 0 || job->settings.out_unit <= VN_CHOSE_MILLIMETRES)
        return VN_OK;
    /* The range that was chosen is round in metres, and this legend is in feet. */
    double foot = job->out.units->metres;
    *range = vn_round_up_nicely(*range / foot) * foot;
    VN_TRY(vn_model_remove(job->scene, map, &job->err));
    return vn_deviation_add_heat_map(job->deviation, range, NULL, &job->err);
}
