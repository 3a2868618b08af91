/* verify: a status for each element of the references, by scans that stream past them. The whole
   passes only if every element is in place. */
#include "workflow/jobs/verify/verify.h"

#include "base/sort.h"
#include "workflow/properties.h"

#include <vernier/tools.h>

#include <string.h>

enum { MOST_ELEMENTS_IN_TEXT = 20 }; /* unless `objects` asks for all */

static vn_status check_usage(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    VN_TRY(vn_job_require_scans(job));
    if (settings->scanners.count && settings->scanners.count != job->scan_count)
        return vn_job_misuse(job,
                             "give one `scanner` for each scan, in order: there are %zu for %zu",
                             settings->scanners.count, job->scan_count);
    vn_verifying *run = job->verifying;
    run->tolerance = settings->tolerance > 0 ? settings->tolerance : 0.02;
    run->search = settings->search > 0 ? settings->search : fmax(0.3, run->tolerance);
    if (run->search < run->tolerance)
        return vn_job_misuse(job, "`search` must reach as far as `tolerance`");
    return VN_OK;
}

/* What the filters hide gets no finding, but it still stands on the site. */
static vn_status load_references(vn_job *job, vn_object_array *context)
{
    const vn_name_list *inputs = &job->settings.inputs;
    for (size_t i = job->scan_count; i < inputs->count; i++)
        VN_TRY(vn_job_load(job, inputs->items[i], NULL));
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);)
        if (walk.info.visible && walk.model.visible &&
            !vn_push(&job->host.allocator, context, walk.object))
            return vn_fail_memory(&job->err);
    VN_TRY(vn_job_apply_filters(job));
    VN_TRY(vn_job_protect_inputs(job, job->settings.output));
    VN_TRY(vn_job_protect_inputs(job, job->settings.report));
    return vn_job_share_system(job, (vn_model){0}, false);
}

static vn_status create_verification(vn_job *job)
{
    vn_verifying *run = job->verifying;
    vn_object_array context = {0};
    vn_status status = load_references(job, &context);
    vn_verification_options options =
        VN_INIT(vn_verification_options, .tolerance = run->tolerance, .search = run->search,
                .min_coverage = job->settings.min_coverage, .context = context.items,
                .context_count = context.count);
    if (!status) {
        status = vn_verification_create(job->scene, &options, &run->verification, &job->err);
        if (status)
            vn_error_prefix(&job->err, "%s", vn_job_input_name(job, job->scan_count));
    }
    vn_free(&job->host.allocator, context.items);
    return status;
}

static vn_status add_scan(vn_job *job, size_t index)
{
    const vn_job_settings *settings = &job->settings;
    const char *name = settings->inputs.items[index];
    const vn_pos *scanner = settings->scanners.count ? &settings->scanners.items[index] : NULL;
    vn_model *model = index == 0 ? &job->scan : NULL;
    vn_source source;
    VN_TRY(vn_job_open_source(job, name, &source));
    vn_load_options load = vn_job_load_options(job, name);
    vn_scan_options scan = vn_job_scan_options(job);
    return vn_verification_add_file_from(job->verifying->verification, &source, &load, &scan,
                                         scanner, model, &job->err);
}

/* ---- Findings ---- */

static const char *property_of(const vn_job *job, vn_object object, const char *name)
{
    const char *value = vn_object_value(job->scene, object, name);
    return value ? value : "";
}

/* The elevation of the nearest storey above it in the tree. */
static double level_of(const vn_job *job, vn_object object)
{
    vn_object_info info = {.struct_size = sizeof info, .parent = object};
    while (vn_object_get_info(job->scene, info.parent, &info, NULL) == VN_OK) {
        double level = vn_number_in(property_of(job, info.parent, "elevation"));
        if (!isnan(level))
            return level;
    }
    return INFINITY;
}

static int compare_urgency(const void *a, const void *b)
{
    const vn_verified *x = *(vn_verified *const *)a, *y = *(vn_verified *const *)b;
    if (x->finding.status != y->finding.status)
        return VN_COMPARE(y->finding.status, x->finding.status);
    int by_size = VN_COMPARE(y->finding.largest, x->finding.largest);
    return by_size ? by_size : VN_COMPARE(x->index, y->index);
}

static vn_status judge(vn_job *job)
{
    vn_verifying *run = job->verifying;
    vn_progress progress = vn_job_progress(job, "fitting", "the elements");
    VN_TRY(vn_verification_judge(run->verification, &progress, &run->count, &job->err));
    run->elements = vn_job_memory(job, run->count, sizeof *run->elements);
    run->flagged = vn_job_memory(job, run->count, sizeof(vn_verified *));
    if (!run->elements || !run->flagged)
        return VN_OUT_OF_MEMORY;
    for (size_t i = 0; i < run->count; i++) {
        vn_finding finding = {.struct_size = sizeof finding};
        vn_object_info info = {.struct_size = sizeof info};
        VN_TRY(vn_verification_get_finding(run->verification, i, &finding, &job->err));
        VN_TRY(vn_object_get_info(job->scene, finding.object, &info, &job->err));
        run->elements[i] = (vn_verified){i,
                                         finding,
                                         info.name,
                                         property_of(job, finding.object, "guid"),
                                         property_of(job, finding.object, "class"),
                                         property_of(job, finding.object, "storey"),
                                         level_of(job, finding.object)};
        run->counts[finding.status]++;
        if (finding.status == VN_DISPLACED || finding.status == VN_MISSING)
            run->flagged[run->flagged_count++] = &run->elements[i];
    }
    qsort(run->flagged, run->flagged_count, sizeof(vn_verified *), compare_urgency);
    return VN_OK;
}

/* ---- The result ---- */

static const char *or_null(const char *text)
{
    return *text ? text : NULL;
}

static vn_status put_element(vn_job *job, const vn_verified *element)
{
    vn_result *out = &job->out;
    const vn_finding *finding = &element->finding;
    vn_put_object(out, NULL);
    VN_TRY(vn_put_source(job, finding->object));
    vn_put_text(out, "guid", or_null(element->guid));
    vn_put_text(out, "class", or_null(element->class));
    vn_put_text(out, "storey", or_null(element->storey));
    vn_put_text(out, "status", vn_finding_status_name(finding->status));
    if (out->json || finding->fixed) {
        vn_put_rounded(out, "coverage", finding->coverage, VN_SHARE);
        vn_put_offset(out, "shift", finding->shift);
        vn_put_rounded(out, "tilt", finding->tilt, VN_DEGREES);
        vn_put_rounded(out, "largest", finding->largest, VN_METRES);
        vn_put_rounded(out, "rms", finding->rms, VN_METRES);
        vn_put_count(out, "fixed", finding->fixed);
    }
    if (out->json || (finding->fixed && finding->absent >= 0.05))
        vn_put_rounded(out, "absent", finding->absent, VN_SHARE);
    if (out->json || finding->buried)
        vn_put_flag(out, "buried", finding->buried);
    vn_put_close(out);
    return VN_OK;
}

/* Text lists all only while that stays readable, and otherwise those that need attention. */
static vn_status put_elements(vn_job *job)
{
    const vn_verifying *run = job->verifying;
    bool lists_all = job->out.json || job->settings.objects || run->count <= MOST_ELEMENTS_IN_TEXT;
    bool is_written = job->settings.output || job->settings.report;
    size_t count = lists_all ? run->count : is_written ? 0 : run->flagged_count;
    if (!count)
        return VN_OK;
    vn_put_array(&job->out, lists_all ? "elements" : "findings");
    for (size_t i = 0; i < count; i++)
        VN_TRY(put_element(job, lists_all ? &run->elements[i] : run->flagged[i]));
    vn_put_close(&job->out);
    return VN_OK;
}

static vn_status put_result(vn_job *job)
{
    static const char *const keys[VN_STATUS_COUNT] = {"in_place", "displaced", "missing", "unseen"};
    const vn_verifying *run = job->verifying;
    vn_put_system(job, (vn_model){0});
    vn_put_rounded(&job->out, "tolerance", run->tolerance, VN_METRES);
    vn_put_rounded(&job->out, "search", run->search, VN_METRES);
    VN_TRY(put_elements(job));
    for (size_t status = 0; status < VN_STATUS_COUNT; status++)
        vn_put_count(&job->out, keys[status], run->counts[status]);
    job->verdicts.passed = run->counts[VN_IN_PLACE] == run->count;
    job->check_failed = job->settings.check && !job->verdicts.passed;
    vn_put_flag(&job->out, "pass", job->verdicts.passed);
    return VN_OK;
}

static vn_status write_table(vn_job *job)
{
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, job->settings.output, &sink));
    return vn_write_findings_to(job->verifying->verification, job->out.units->metres, &sink,
                                &job->err);
}

static vn_status write_outputs(vn_job *job)
{
    const char *output = job->settings.output, *report = job->settings.report;
    bool is_table = output && vn_name_ends_in(output, "csv");
    bool is_bcf = output && vn_lists_word("bcf bcfzip", vn_name_extension(output));
    if (output && !is_table && !is_bcf) {
        VN_TRY(vn_draw_overview(job));
        VN_TRY(vn_job_save_picture(job, &job->verifying->overview, output));
    }
    if (is_bcf || report)
        VN_TRY(vn_take_views(job));
    if (is_bcf || is_table)
        VN_TRY(is_bcf ? vn_write_topics(job) : write_table(job));
    return report ? vn_write_verification_report(job) : VN_OK;
}

static vn_status verify(vn_job *job)
{
    VN_TRY(check_usage(job));
    VN_TRY(create_verification(job));
    VN_TRY(
        vn_job_warn_of_unused_clouds(job, vn_scene_model_count(job->scene), VN_AMONG_REFERENCES));
    for (size_t i = 0; i < job->scan_count; i++)
        VN_TRY(add_scan(job, i));
    VN_TRY(judge(job));
    VN_TRY(put_result(job));
    VN_TRY(write_outputs(job));
    return vn_verification_show(job->verifying->verification, VN_ALL_FINDINGS, NULL, &job->err);
}

vn_status vn_run_verify(vn_job *job)
{
    job->verifying = vn_job_memory(job, 1, sizeof *job->verifying);
    if (!job->verifying)
        return VN_OUT_OF_MEMORY;
    vn_status status = verify(job);
    if (status)
        vn_verification_destroy(job->verifying->verification);
    else
        job->verification = job->verifying->verification;
    return status;
}
