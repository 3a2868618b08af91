/* The report of deviate: the verdict, a heat map, a histogram, the inputs, the method, and a row
   for each object. */
#include "workflow/paper/report.h"
#include "workflow/jobs/deviate/deviate.h"

/* Deviations are small, so they are in millimetres unless `out_unit` says otherwise. */
/* ---- Tables ---- */

static void add_head(const vn_job *job, vn_report *report, const char *more)
{
    const char *u = vn_deviation_units(job)->length;
    vn_report_head(report, 0,
                   vn_say("Object|Points|Min, %s|Max, %s|Mean, %s|RMS, %s|95%% within, %s|"
                          "In tolerance%s",
                          u, u, u, u, u, more)
                       .text);
}

static void add_share(const vn_job *job, vn_report *report, double share)
{
    vn_report_cell(report, isnan(share)
                               ? "–"
                               : vn_quantity_text(share, VN_SHARE, vn_deviation_units(job)).text);
}

/* A column's figures all have the same decimals, which reach 0.1 mm. */
static void add_figures(const vn_job *job, vn_report *report, const char *name,
                        const vn_deviation_statistics *figures)
{
    double unit = vn_deviation_units(job)->metres;
    int decimals = vn_decimals_of(1e-4 / unit);
    vn_report_row(report, VN_BLOCK_ROW, name);
    vn_report_cell(report, vn_count_text(figures->count).text);
    double lengths[] = {figures->min, figures->max, figures->mean, figures->rms, figures->p95_abs};
    for (size_t i = 0; i < VN_COUNT(lengths); i++)
        vn_report_cell(report, figures->count ? vn_decimal(lengths[i] / unit, decimals).text : "–");
    add_share(job, report, figures->within_tolerance);
}

static void add_summary(const vn_job *job, vn_report *report, const vn_deviation_statistics *all)
{
    const vn_unit_system *units = vn_deviation_units(job);
    const size_t *objects = job->verdicts.objects;
    vn_phrase text = vn_say(
        "at a tolerance of ±%s %s. Objects that pass: %s; that fail: %s; that are not covered: %s. "
        "Unmatched points: %s. Left out by class or withheld: %s.",
        vn_significant(all->tolerance / units->metres, 4).text, units->length,
        vn_count_text(objects[VN_PASSES]).text, vn_count_text(objects[VN_FAILS]).text,
        vn_count_text(objects[VN_NOT_COVERED]).text, vn_count_text(all->unmatched).text,
        vn_count_text(all->left_out).text);
    vn_report_verdict(report, text.text);
    add_head(job, report, "");
    add_figures(job, report, "All objects", all);
}

static vn_status add_objects(vn_job *job, vn_report *report)
{
    static const uint32_t colors[] = {VN_GOOD, VN_BAD, VN_DOUBTFUL};
    vn_report_text(report, VN_BLOCK_HEADING, "Objects");
    add_head(job, report, "|Coverage|Result");
    for (size_t i = 1; i <= vn_deviation_object_count(job->deviation); i++) {
        vn_deviation_statistics object;
        vn_object_info info = {.struct_size = sizeof info};
        VN_TRY(vn_job_statistics(job, i, &object));
        VN_TRY(vn_object_get_info(job->scene, object.object, &info, &job->err));
        add_figures(job, report, info.name, &object);
        add_share(job, report, object.coverage);
        vn_verdict verdict = vn_job_verdict(job, &object);
        vn_report_add(
            report, (vn_block){VN_BLOCK_CELL, vn_verdict_name(verdict), .color = colors[verdict]});
    }
    return VN_OK;
}

/* ---- The heat map and the histogram ---- */

/* The figures stand without a GPU, so a picture that fails is only noted. */
static vn_status add_heat_map(vn_job *job, vn_report *report, double *range)
{
    vn_report_text(report, VN_BLOCK_HEADING, "Heat map");
    VN_TRY(vn_job_add_heat_map(job, range));
    VN_TRY(vn_job_set_camera(job));
    vn_picture drawn = {0};
    vn_status status = vn_job_take_picture(job, &drawn);
    if (status == VN_CANCELLED)
        return status;
    if (status == VN_OK)
        return vn_report_picture(report, &drawn, "Heat map of the deviations");
    vn_report_add(report, (vn_block){VN_BLOCK_PARAGRAPH, "since no graphics adapter could draw it.",
                                     "There is no heat map,", .color = VN_DOUBTFUL});
    return vn_job_warn(job, "heat_map_missing", "the report has no heat map: %s", job->err.message);
}

static vn_status add_histogram(vn_job *job, vn_report *report, double range, double tolerance)
{
    uint64_t counts[VN_BINS];
    double edge = range * VN_BINS / (VN_BINS - 2);
    VN_TRY(vn_deviation_get_histogram(job->deviation, -edge, edge, counts, VN_BINS, &job->err));
    return vn_report_histogram(report, counts, range, tolerance, vn_deviation_units(job));
}

/* ---- The method ---- */

static void add_method(const vn_job *job, vn_report *report)
{
    vn_report_text(report, VN_BLOCK_HEADING, "Method");
    const vn_job_settings *settings = &job->settings;
    const char *how = settings->mode == VN_CHOSE_VERTICAL
                          ? "vertically to the nearest reference triangle above or below it, and "
                            "is positive above. A point with none is unmatched"
                          : "to the nearest point of the reference triangles, and is positive "
                            "outside a solid or above a terrain";
    vn_buffer_print(
        &report->words,
        "Each point is measured %s, in double precision from the "
        "files' own numbers. The figures use every matched point; the 95%% figure is "
        "good to 0.1%%. An object passes when %s%% of its points are within the "
        "tolerance. A point is evidence for an object only if every other object is "
        "more than one tolerance farther from it. An object with too little evidence is "
        "not covered, and does not pass. Its coverage is the share of its exposed "
        "surface that has such points near it.",
        how, vn_significant(vn_job_passing_share(job) * 100, 6).text);
    if (settings->max_distance > 0)
        vn_buffer_print(&report->words, " Points farther than %s are unmatched.",
                        vn_quantity_text(settings->max_distance, VN_METRES, job->out.units).text);
    if (settings->min_coverage > 0)
        vn_buffer_print(&report->words, " An object with a coverage below %s%% is not covered.",
                        vn_significant(settings->min_coverage * 100, 6).text);
    vn_report_classes(report);
    vn_report_end_paragraph(report);
}

/* Against a cloud there are no objects, and nothing is to pass or fail unless that is asked. */
static vn_status describe_change(vn_job *job, vn_report *report)
{
    vn_deviation_statistics all;
    VN_TRY(vn_job_statistics(job, 0, &all));
    double range = 0;
    vn_report_subtitle(report, job->scan_count);
    vn_phrase text =
        vn_say("%s a tolerance of ±%s. Points with no match in the other cloud: %s.",
               job->settings.check ? "at" : "Change from the reference to the scan, with",
               vn_quantity_text(all.tolerance, VN_METRES, vn_deviation_units(job)).text,
               vn_count_text(all.unmatched).text);
    if (job->settings.check)
        vn_report_verdict(report, text.text);
    else
        vn_report_text(report, VN_BLOCK_PARAGRAPH, text.text);
    add_head(job, report, "");
    add_figures(job, report, "All points", &all);
    VN_TRY(add_heat_map(job, report, &range));
    VN_TRY(add_histogram(job, report, range, all.tolerance));
    VN_TRY(vn_report_inputs(report, vn_scan_or_reference));
    vn_report_text(report, VN_BLOCK_HEADING, "Method");
    vn_buffer_print(
        &report->words,
        "Change is measured by M3C2 (Lague, Brodu and Leroux, 2013): along the local "
        "normal, between the means of each cloud's points in a cylinder about it. It is "
        "positive %s. %s",
        vn_job_has(job, "toward") ? "toward the given place" : "upward", job->change_method);
    vn_report_classes(report);
    vn_report_end_paragraph(report);
    vn_report_caveats(report);
    return VN_OK;
}

static vn_status describe(vn_job *job, vn_report *report)
{
    vn_deviation_statistics all;
    VN_TRY(vn_job_statistics(job, 0, &all));
    double range = 0;
    vn_report_subtitle(report, job->scan_count);
    add_summary(job, report, &all);
    VN_TRY(add_heat_map(job, report, &range));
    VN_TRY(add_histogram(job, report, range, all.tolerance));
    VN_TRY(vn_report_inputs(report, vn_scan_or_reference));
    add_method(job, report);
    vn_report_caveats(report);
    return add_objects(job, report);
}

vn_status vn_write_deviation_report(vn_job *job)
{
    if (job->compares_clouds)
        return vn_report_write(job, "Change report", describe_change);
    return vn_report_write(job, "Deviation report", describe);
}
