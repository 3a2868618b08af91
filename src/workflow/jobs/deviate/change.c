/* deviate against a cloud: the change between two scans, with each point's level of detection. */
#include "workflow/jobs/deviate/deviate.h"
#include "workflow/paper/sheet.h"

typedef struct {
    vn_job *job;
    vn_buffer table; /* empty if none is written */
    uint64_t judged, significant;
    double lod_sum;
} noting;

/* A cell and its comma. That of NaN is empty. */
static void add_cell(vn_buffer *table, double value, int decimals)
{
    vn_buffer_add(table, isnan(value) ? "" : vn_decimal(value, decimals).text);
    vn_buffer_add(table, ",");
}

static vn_status note_point(void *user, const vn_change_point *point)
{
    noting *notes = user;
    bool is_judged = !isnan(point->lod), is_significant = fabs(point->distance) > point->lod;
    notes->judged += is_judged;
    notes->significant += is_significant;
    notes->lod_sum += is_judged ? point->lod : 0;
    vn_buffer *table = &notes->table;
    if (!table->bytes.count)
        return VN_OK;
    double unit = notes->job->out.units->metres;
    for (int axis = 0; axis < 3; axis++) {
        char text[VN_FIXED_TEXT_SIZE];
        if (unit == 1)
            vn_buffer_print(table, "%s,", vn_fixed_format(point->position.axis[axis], text));
        else
            add_cell(table, vn_fixed_to_double(point->position.axis[axis]) / unit, 6);
    }
    add_cell(table, point->distance / unit, 9);
    vn_buffer_add(table, ","); /* no object */
    add_cell(table, point->lod / unit, 9);
    for (int axis = 0; axis < 3; axis++)
        add_cell(table, point->normal[axis], 6);
    vn_buffer_add(table, !is_judged ? "\n" : is_significant ? "1\n" : "0\n");
    return table->failed ? vn_fail_memory(&notes->job->err) : VN_OK;
}

static vn_status gather_clouds(vn_job *job, const vn_survey *reference)
{
    VN_TRY(vn_job_create_cloud(job, 0, (vn_cloud_options){0}));
    VN_TRY(vn_job_create_cloud(job, 1, (vn_cloud_options){0}));
    VN_TRY(vn_cloud_add_objects(job->clouds[1], reference->objects.items, reference->objects.count,
                                &job->err));
    for (size_t tile = 0; tile < job->scan_count; tile++) {
        vn_survey rest;
        vn_model model;
        VN_TRY(vn_job_stream_input(job, tile, job->clouds[0], &model, &rest));
        VN_TRY(vn_cloud_add_objects(job->clouds[0], rest.objects.items, rest.objects.count,
                                    &job->err));
        VN_TRY(vn_model_set_visible(job->scene, model, false, &job->err));
        job->scan = tile == 0 ? model : job->scan;
    }
    return VN_OK;
}

static vn_status note_method(vn_job *job, const vn_change_options *how, const noting *notes)
{
    const vn_unit_system *units = job->out.units;
    vn_phrase *method = vn_job_memory(job, 1, sizeof *method);
    if (!method)
        return VN_OUT_OF_MEMORY;
    *method = vn_say(
        "Normals are %s%s. The cylinder is %s wide, and reaches %s to either side. With a "
        "registration error of %s, %s points have a level of detection at 95%%, on average %s, and "
        "at %s of them the change exceeds it.",
        how->vertical ? "vertical" : "fitted within a diameter of ",
        how->vertical ? "" : vn_quantity_text(how->normal_scale, VN_METRES, units).text,
        vn_quantity_text(how->projection_scale, VN_METRES, units).text,
        vn_quantity_text(how->max_distance, VN_METRES, units).text,
        vn_quantity_text(how->registration_error, VN_METRES, units).text,
        vn_count_text(notes->judged).text,
        vn_quantity_text(notes->lod_sum / fmax((double)notes->judged, 1), VN_METRES, units).text,
        vn_count_text(notes->significant).text);
    job->change_method = method->text;
    return VN_OK;
}

static vn_status compare(vn_job *job, const char *output, noting *notes)
{
    const vn_job_settings *settings = &job->settings;
    bool as_las = output && !vn_name_ends_in(output, "csv");
    uint64_t kept_for_report = settings->report ? VN_PICTURE_POINTS : 0;
    vn_change_options how = VN_INIT(
        vn_change_options, .normal_scale = settings->normal_scale,
        .projection_scale = settings->projection_scale, .max_distance = settings->max_distance,
        .registration_error = settings->registration_error, .tolerance = settings->tolerance,
        .core_points = (uint64_t)ceil(settings->core_points),
        .vertical = settings->mode == VN_CHOSE_VERTICAL,
        .kept_points = as_las ? UINT64_MAX : kept_for_report,
        .toward = vn_job_has(job, "toward") ? &settings->toward : NULL,
        .progress = vn_job_progress(job, "comparing", vn_job_input_name(job, 0)));
    if (output && !as_las)
        vn_buffer_add(&notes->table, "x,y,z,deviation,object,lod,nx,ny,nz,significant\n");
    VN_TRY(vn_cloud_compare(job->clouds[0], job->clouds[1], &how, note_point, notes,
                            &job->deviation, &job->err));
    VN_TRY(note_method(job, &how, notes));
    vn_result *out = &job->out;
    vn_put_object(out, "m3c2");
    vn_put_rounded(out, "normal_scale", how.normal_scale, VN_METRES);
    vn_put_rounded(out, "projection_scale", how.projection_scale, VN_METRES);
    vn_put_rounded(out, "max_distance", how.max_distance, VN_METRES);
    vn_put_rounded(out, "registration_error", how.registration_error, VN_METRES);
    vn_put_rounded(out, "mean_lod", notes->lod_sum / (double)notes->judged, VN_METRES);
    vn_put_count(out, "with_lod", notes->judged);
    vn_put_count(out, "significant", notes->significant);
    vn_put_close(out);
    if (!output)
        return VN_OK;
    if (notes->table.failed)
        return vn_fail_memory(&job->err);
    if (as_las)
        VN_TRY(vn_job_warn(job, "output_rounded",
                           "%s holds only the core points, rounded to 0.1 mm, and their "
                           "deviations; a .csv has each one's level of detection too",
                           output));
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, output, &sink));
    if (as_las)
        return vn_export_change(job->deviation, &sink, &job->err);
    return vn_write_file_to(&sink, notes->table.bytes.items, notes->table.bytes.count, &job->err);
}

vn_status vn_job_compare_clouds(vn_job *job, const vn_survey *reference, const char *output)
{
    const vn_job_settings *settings = &job->settings;
    if (settings->partial || settings->min_coverage > 0)
        return vn_job_misuse(job, "`partial` and `min_coverage` need a reference with triangles");
    if (settings->registration_error < 0)
        return vn_job_misuse(job, "`registration_error` must not be negative");
    job->compares_clouds = true;
    VN_TRY(gather_clouds(job, reference));
    noting notes = {job, {&job->host.allocator}};
    vn_status status = compare(job, output, &notes);
    vn_buffer_free(&notes.table);
    for (size_t i = 0; !status && settings->report && i < reference->objects.count; i++)
        status = vn_object_set_visible(job->scene, reference->objects.items[i], false, &job->err);
    return status;
}
