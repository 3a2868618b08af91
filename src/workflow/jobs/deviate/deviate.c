/* deviate and merge: the figures of a scan's deviations, and the verdict on them. An object passes
   if it is covered and enough of its points are within the tolerance. The whole passes if every
   object does. */
#include "workflow/jobs/deviate/deviate.h"

enum { MOST_OBJECTS_IN_TEXT = 10 }; /* unless `objects` asks for all */

vn_status vn_job_statistics(vn_job *job, size_t index, vn_deviation_statistics *out)
{
    *out = (vn_deviation_statistics){.struct_size = sizeof *out};
    return vn_deviation_get_statistics(job->deviation, index, out, &job->err);
}

double vn_job_passing_share(const vn_job *job)
{
    return job->settings.pass > 0 ? job->settings.pass : 1;
}

vn_verdict vn_job_verdict(const vn_job *job, const vn_deviation_statistics *object)
{
    /* A coverage that is not known cannot meet a least one. */
    double least = job->settings.min_coverage;
    bool covered_enough = least == 0 || object->coverage >= least;
    if (!object->covered || !covered_enough)
        return VN_NOT_COVERED;
    return object->within_tolerance >= vn_job_passing_share(job) ? VN_PASSES : VN_FAILS;
}

const char *vn_verdict_name(vn_verdict verdict)
{
    static const char *const names[] = {"pass", "fail", "not covered"};
    return names[verdict];
}

static void put_figures(vn_result *out, const vn_deviation_statistics *figures)
{
    vn_put_rounded(out, "min", figures->min, VN_METRES);
    vn_put_rounded(out, "max", figures->max, VN_METRES);
    vn_put_rounded(out, "mean", figures->mean, VN_METRES);
    vn_put_rounded(out, "rms", figures->rms, VN_METRES);
    vn_put_rounded(out, "p95_abs", figures->p95_abs, VN_METRES);
    vn_put_number(out, "within_tolerance", figures->within_tolerance, VN_SHARE);
}

static vn_status put_object(vn_job *job, const vn_deviation_statistics *object)
{
    vn_result *out = &job->out;
    vn_put_object(out, NULL);
    VN_TRY(vn_put_source(job, object->object));
    vn_verdict verdict = vn_job_verdict(job, object);
    vn_put_text(out, "status", vn_verdict_name(verdict));
    if (out->json)
        vn_put_flag(out, "covered", verdict != VN_NOT_COVERED);
    vn_put_number(out, "coverage", object->coverage, VN_SHARE);
    vn_put_count(out, "count", object->count);
    vn_put_count(out, "own_count", object->own_count);
    put_figures(out, object);
    vn_put_close(out);
    return VN_OK;
}

/* Counts the objects of each verdict. Text lists them only where that stays readable. */
static vn_status put_objects(vn_job *job, size_t verdicts[3])
{
    size_t count = vn_deviation_object_count(job->deviation);
    bool listed = job->out.json || job->settings.objects || count <= MOST_OBJECTS_IN_TEXT;
    if (listed)
        vn_put_array(&job->out, "objects");
    for (size_t i = 1; i <= count; i++) {
        vn_deviation_statistics object;
        VN_TRY(vn_job_statistics(job, i, &object));
        verdicts[vn_job_verdict(job, &object)]++;
        if (listed)
            VN_TRY(put_object(job, &object));
    }
    if (listed)
        vn_put_close(&job->out);
    return VN_OK;
}

static vn_status save_partial(vn_job *job)
{
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, job->settings.partial, &sink));
    return vn_deviation_save_to(job->deviation, &sink, &job->err);
}

vn_status vn_job_conclude_deviation(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    vn_deviation_statistics all;
    VN_TRY(vn_job_statistics(job, 0, &all));
    if (settings->partial) /* one tile of many may well match nothing */
        VN_TRY(save_partial(job));
    else if (!all.count)
        VN_TRY(vn_job_warn(job, "nothing_matched",
                           "no point was matched: check that scan and reference share a place and "
                           "a unit"));
    vn_result *out = &job->out;
    vn_put_system(job, (vn_model){0});
    vn_put_text(out, "mode", all.mode == VN_DEVIATION_VERTICAL ? "vertical" : "nearest");
    vn_put_rounded(out, "tolerance", all.tolerance, VN_METRES);
    vn_put_count(out, "count", all.count);
    vn_put_count(out, "unmatched", all.unmatched);
    vn_put_count(out, "left_out", all.left_out);
    put_figures(out, &all);

    size_t *verdicts = job->verdicts.objects;
    VN_TRY(put_objects(job, verdicts));
    job->verdicts.passed = !verdicts[VN_FAILS] && !verdicts[VN_NOT_COVERED];
    if (job->compares_clouds) /* there are no objects, so the whole is judged as one */
        job->verdicts.passed = all.within_tolerance >= vn_job_passing_share(job);
    vn_put_count(out, "objects_failed", verdicts[VN_FAILS]);
    vn_put_count(out, "objects_not_covered", verdicts[VN_NOT_COVERED]);
    vn_put_flag(out, "pass", job->verdicts.passed);
    job->check_failed = settings->check && !job->verdicts.passed;
    return settings->report ? vn_write_deviation_report(job) : VN_OK;
}

vn_status vn_run_deviate(vn_job *job)
{
    VN_TRY(vn_job_measure_scans(job, job->settings.output, job->settings.report != NULL));
    return vn_job_conclude_deviation(job);
}

vn_status vn_run_merge(vn_job *job)
{
    const vn_name_list *parts = &job->settings.inputs;
    VN_TRY(vn_job_protect_inputs(job, job->settings.partial));
    for (size_t i = 0; i < parts->count; i++) {
        vn_source source;
        VN_TRY(vn_job_open_source(job, parts->items[i], &source));
        VN_TRY(vn_deviation_merge_from(job->scene, &source, &job->deviation, &job->err));
    }
    job->scan.id = UINT32_MAX; /* as if the scan followed its references here too */
    return vn_job_conclude_deviation(job);
}
