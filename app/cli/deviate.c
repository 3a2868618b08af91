#include "deviate.h"

#include <string.h>
#include <strings.h>

enum { PICTURE_POINTS = 4000000 };

vn_status measure_scan(job *run, const char *output, bool for_picture)
{
    const options *o = &run->flags;
    if (o->inputs.count < 2)
        return misuse(run, "give the scan and then at least one reference");
    if (o->classes.count && o->excluded_classes.count)
        return misuse(run, "give either --classes or --exclude-classes");
    TRY(load_inputs_from(run, 1));
    TRY(check_output(run, o->output));
    TRY(check_output(run, o->report));
    vn_status status = vn_deviation_create(
        run->scene,
        &VN_INIT(vn_deviation_options, .mode = o->mode ? o->mode - 1 : 0, .tolerance = o->tolerance,
                 .max_distance = o->max_distance, .kept_points = for_picture ? PICTURE_POINTS : 0),
        &run->deviation, &run->err);
    if (status)
        return fail(&run->err, status, "%s: %s", o->inputs.items[1], run->err.message);
    const class_list *classes = o->classes.count ? &o->classes : &o->excluded_classes;
    vn_load_options how = load_options(run, o->inputs.items[0]);
    return vn_deviation_add_file(run->deviation, o->inputs.items[0], &how,
                                 &VN_INIT(vn_scan_options, .classes = classes->items,
                                          .class_count = classes->count,
                                          .exclude_classes = !o->classes.count, .output = output),
                                 &run->scan, &run->err);
}

vn_status get_statistics(job *run, size_t index, vn_deviation_statistics *out)
{
    *out = (vn_deviation_statistics){.struct_size = sizeof *out};
    return vn_deviation_get_statistics(run->deviation, index, out, &run->err);
}

const char *verdict_of(const job *run, const vn_deviation_statistics *statistics)
{
    double needed = run->flags.pass > 0 ? run->flags.pass : 1;
    return !statistics->covered                     ? "not covered"
           : statistics->within_tolerance >= needed ? "pass"
                                                    : "fail";
}

static void put_figures(report *out, const vn_deviation_statistics *s)
{
    put_rounded(out, "min", s->min);
    put_rounded(out, "max", s->max);
    put_rounded(out, "mean", s->mean);
    put_rounded(out, "rms", s->rms);
    put_rounded(out, "p95_abs", s->p95_abs);
    put_number(out, "within_tolerance", s->within_tolerance);
}

/* Text lists the objects only where that stays readable. */
static vn_status put_objects(job *run, size_t *failed, size_t *uncovered)
{
    report *out = &run->out;
    size_t count = vn_deviation_object_count(run->deviation);
    bool listed = out->json || run->flags.objects || count <= 10;
    if (listed)
        put_array(out, "objects");
    for (size_t i = 1; i <= count; i++) {
        vn_deviation_statistics s;
        TRY(get_statistics(run, i, &s));
        *uncovered += !s.covered;
        *failed += strcmp(verdict_of(run, &s), "fail") == 0;
        if (!listed)
            continue;
        put_object(out, NULL);
        TRY(put_source(run, s.object));
        put_text(out, "status", verdict_of(run, &s));
        put_flag(out, "covered", s.covered);
        put_count(out, "count", s.count);
        put_figures(out, &s);
        put_close(out);
    }
    if (listed)
        put_close(out);
    return VN_OK;
}

vn_status run_deviate(job *run)
{
    const options *o = &run->flags;
    const char *extension = o->output ? strrchr(o->output, '.') : ".csv";
    if (!extension || (strcasecmp(extension, ".csv") != 0 && strcasecmp(extension, ".las") != 0 &&
                       strcasecmp(extension, ".laz") != 0))
        return misuse(run, "-o must end in .csv, .las or .laz");
    if (o->output && o->report && strcmp(o->output, o->report) == 0)
        return misuse(run, "-o and --report name the same file");
    vn_deviation_statistics all;
    TRY(measure_scan(run, o->output, o->report != NULL));
    TRY(get_statistics(run, 0, &all));
    if (!all.count)
        TRY(vn_scene_add_warning(run->scene,
                                 "no point was matched: check that scan and reference share a "
                                 "place and a unit",
                                 &run->err));
    report *out = &run->out;
    put_text(out, "mode", o->mode == 2 ? "vertical" : "nearest");
    put_rounded(out, "tolerance", all.tolerance);
    put_count(out, "count", all.count);
    put_count(out, "unmatched", all.unmatched);
    put_count(out, "left_out", all.left_out);
    put_figures(out, &all);
    size_t failed = 0, uncovered = 0;
    TRY(put_objects(run, &failed, &uncovered));
    put_count(out, "objects_failed", failed);
    put_count(out, "objects_not_covered", uncovered);
    put_flag(out, "pass", !failed && !uncovered);
    run->check_failed = o->check && (failed || uncovered);
    return o->report ? write_html_report(run, !failed && !uncovered) : VN_OK;
}
