/* volume: cut and fill between existing ground and a design or a base, and a map of their
   difference. A side that has points and no triangles is triangulated first. */
#include "workflow/jobs/volume/volume.h"

#include "base/text.h"

/* The design is the last input, and the existing surface is what comes before it: another input,
   or the host's scene. With only one of these, both sides are in it and must be named. */
static vn_status load_sides(vn_job *job, vn_survey *existing, vn_survey *design)
{
    const vn_job_settings *settings = &job->settings;
    size_t inputs = settings->inputs.count, lent = job->lent_models;
    bool has_two_sources = inputs == 2 || (inputs == 1 && lent > 0);
    if (settings->base && (inputs == 2 || settings->design))
        return vn_job_misuse(job, "give either a design or `base`");
    if (!settings->base && !has_two_sources && !(settings->existing && settings->design))
        return vn_job_misuse(job, "give two files, or name one file's surfaces with `existing` and "
                                  "`design`, or give one file and `base`");
    size_t last = inputs == 2 || settings->base ? inputs - !settings->base : 0;
    VN_TRY(vn_job_load_survey(job, 0, last, existing));
    if (!last)
        *existing = (vn_survey){"the scene", .end_model = lent};
    if (!settings->base)
        VN_TRY(vn_job_load_survey(job, last, inputs, design));
    if (!settings->base && !has_two_sources) {
        design->first_model = 0;
        *existing = *design;
    }
    return vn_job_apply_filters(job);
}

static vn_status read_base(vn_job *job, vn_earthworks_options *how)
{
    const vn_job_settings *settings = &job->settings;
    vn_fixed level;
    if (settings->alignment && settings->every == 0)
        return vn_job_misuse(job, "`alignment` goes with `every`, the distance between stations");
    if (!settings->base)
        return VN_OK;
    how->base = vn_same_word(settings->base, "toe") ? VN_BASE_TOE : VN_BASE_LEVEL;
    if (how->base == VN_BASE_TOE)
        return settings->boundaries.count || settings->corners.count
                   ? VN_OK
                   : vn_job_misuse(job, "`base` toe needs a `boundary` along the toe");
    if (vn_fixed_parse(settings->base, &level, NULL))
        return vn_job_misuse(job, "`base` takes a height, or toe");
    how->level = vn_fixed_to_double(level);
    return VN_OK;
}

/* `alignment` is the name of one in the inputs, or else FILE or FILE#NAME. */
static vn_status find_alignment(vn_job *job, vn_object *found)
{
    const char *given = job->settings.alignment;
    vn_object_info info;
    vn_status status = vn_job_find_alignment(job, found, &info);
    if (!status || !given)
        return status;
    char *file = vn_job_memory(job, strlen(given) + 1, 1);
    if (!file)
        return VN_OUT_OF_MEMORY;
    memcpy(file, given, strlen(given) + 1);
    char *name = strrchr(file, '#');
    if (name && strchr(file, '.') && strchr(file, '.') < name && !strchr(name, '/'))
        *name++ = '\0';
    else
        name = NULL;
    vn_object_walk walk = {.model_index = vn_scene_model_count(job->scene), .end = SIZE_MAX};
    VN_TRY(vn_job_load(job, file, NULL));
    VN_TRY(vn_job_protect_inputs(job, job->settings.output));
    status = vn_job_find_alignment_in(job, walk, name, file, found, &info);
    if (status == VN_BAD_ARGUMENT)
        vn_error_prefix(&job->err, "as FILE#NAME");
    return status;
}

static vn_status prepare_side(vn_job *job, vn_survey *side, const char *name,
                              vn_object_list boundaries)
{
    VN_TRY(vn_job_choose_objects(job, side, name));
    if (side->has_triangles || (!side->has_points && !side->has_large_files))
        return VN_OK;
    return vn_job_triangulate(job, side, (vn_tin_options){0}, boundaries, VN_USUAL_POINTS);
}

/* Names both sides before the cause of a failure. */
static vn_status explain_failure(vn_job *job, const vn_survey *existing, const vn_survey *design)
{
    vn_error cause = job->err;
    if (strstr(cause.message, "overlaps"))
        vn_error_set(&job->err, cause.status, vn_error_code(&cause),
                     "%s; `existing` and `design` choose a surface by name", cause.message);
    const vn_name_list *boundaries = &job->settings.boundaries;
    if (strstr(cause.message, "boundary") && boundaries->count == 1)
        vn_error_prefix(&job->err, "%s", boundaries->items[0]);
    else if (design->source)
        vn_error_prefix(&job->err, "%s and %s", existing->source, design->source);
    else
        vn_error_prefix(&job->err, "%s", existing->source);
    return cause.status;
}

static void put_volumes(vn_result *out, const vn_volumes *volumes)
{
    vn_put_number(out, "cut", volumes->cut, VN_CUBIC_METRES);
    vn_put_number(out, "fill", volumes->fill, VN_CUBIC_METRES);
    vn_put_number(out, "net", volumes->fill - volumes->cut, VN_CUBIC_METRES);
    vn_put_number(out, "area", volumes->area, VN_SQUARE_METRES);
    vn_put_rounded(out, "cut_area", volumes->cut_area, VN_SQUARE_METRES);
    vn_put_rounded(out, "fill_area", volumes->fill_area, VN_SQUARE_METRES);
    vn_put_rounded(out, "existing_not_covered", volumes->existing_uncovered, VN_SQUARE_METRES);
    vn_put_rounded(out, "design_not_covered", volumes->design_uncovered, VN_SQUARE_METRES);
    vn_put_rounded(out, "deepest_cut", volumes->deepest_cut, VN_METRES);
    vn_put_rounded(out, "highest_fill", volumes->highest_fill, VN_METRES);
}

static vn_status write_map(vn_job *job, vn_model map)
{
    VN_TRY(vn_model_isolate(job->scene, map, &job->err));
    VN_TRY(vn_job_set_camera(job));
    return vn_job_draw_to_output(job);
}

vn_status vn_run_volume(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    vn_survey existing = {0}, design = {0};
    vn_object_list boundaries;
    vn_earthworks_options works = VN_INIT(vn_earthworks_options, .every = settings->every);
    VN_TRY(read_base(job, &works));
    if (settings->corners.count)
        vn_job_remove_lines(job, "boundary");
    VN_TRY(load_sides(job, &existing, &design));
    const vn_survey *leading = settings->base ? &existing : &design;
    vn_model reference = vn_scene_model(job->scene, leading->first_model);
    VN_TRY(vn_job_load_lines(job, &settings->boundaries, &boundaries));
    if (settings->every > 0)
        VN_TRY(find_alignment(job, &works.alignment));
    VN_TRY(vn_job_share_survey_system(job, leading, reference));
    if (settings->corners.count)
        VN_TRY(vn_job_add_boundary(job, &boundaries));
    if (!settings->base) /* first, since a streamed design may settle the coordinate system */
        VN_TRY(prepare_side(job, &design, settings->design, boundaries));
    VN_TRY(prepare_side(job, &existing, settings->existing, boundaries));
    if (!existing.tin.object.id && !design.tin.object.id)
        VN_TRY(vn_job_warn_idle(job, VN_TIN_OPTIONS, "no side is a cloud"));

    vn_volume_options how =
        VN_INIT(vn_volume_options, .existing = existing.objects.items,
                .existing_count = existing.objects.count, .design = design.objects.items,
                .design_count = design.objects.count,
                .add_map = settings->output || settings->report, .map_range = settings->range,
                .progress = vn_job_progress(job, "overlaying",
                                            settings->base ? existing.source : design.source));
    works.volume = &how;
    works.boundaries = boundaries.items;
    works.boundary_count = boundaries.count;
    vn_volumes volumes = {.struct_size = sizeof volumes};
    bool is_plain = !settings->base && !boundaries.count && !works.alignment.id;
    if (is_plain ? vn_scene_volumes(job->scene, &how, &volumes, &job->err)
                 : vn_earthworks_create(job->scene, &works, &volumes, &job->earthworks, &job->err))
        return explain_failure(job, &existing, &design);
    if (volumes.area == 0 && !boundaries.count)
        VN_TRY(vn_job_warn(job, "surfaces_apart", "the surfaces do not overlap in plan"));
    vn_put_system(job, reference);
    put_volumes(&job->out, &volumes);
    vn_put_points(job, "existing_points", &existing);
    vn_put_points(job, "design_points", &design);
    VN_TRY(vn_put_volume_rows(job, &volumes));
    vn_measured_volumes measured = {volumes, &existing, &design, works.alignment, works.level};
    if (settings->report)
        VN_TRY(vn_write_volume_report(job, &measured));
    return settings->output ? write_map(job, volumes.map) : VN_OK;
}
