/* The report of verify: the verdict and an overview, counts by storey and class, each finding with
   its view, the inputs and the method, and a row for each element. */
#include "workflow/paper/report.h"
#include "base/sort.h"
#include "workflow/jobs/verify/verify.h"

#include <string.h>

/* The elements in the report's order: by storey from the ground up, and then by class. */
typedef struct {
    const vn_verified **items;
    size_t count;
} listing;

static int compare_storeys(const vn_verified *x, const vn_verified *y)
{
    return x->level != y->level ? VN_COMPARE(x->level, y->level) : strcmp(x->storey, y->storey);
}

static int compare_classes(const vn_verified *x, const vn_verified *y)
{
    int by_storey = compare_storeys(x, y);
    return by_storey ? by_storey : strcmp(x->class, y->class);
}

static int compare_places(const void *a, const void *b)
{
    const vn_verified *x = *(const vn_verified *const *)a, *y = *(const vn_verified *const *)b;
    int by_class = compare_classes(x, y);
    return by_class ? by_class : VN_COMPARE(x->index, y->index);
}

/* Takes from the front of `rest` all that compare equal. */
static listing take_run(listing *rest, int (*compare)(const vn_verified *, const vn_verified *))
{
    listing run = {rest->items, 1};
    while (run.count < rest->count && compare(run.items[0], run.items[run.count]) == 0)
        run.count++;
    *rest = (listing){rest->items + run.count, rest->count - run.count};
    return run;
}

static const char *or_else(const char *text, const char *otherwise)
{
    return *text ? text : otherwise;
}

static vn_block with_status(vn_block_kind kind, uint32_t status, const char *text)
{
    return (vn_block){kind, text, .color = vn_finding_status_color(status), .dotted = true};
}

/* ---- The summary ---- */

static vn_status add_summary(vn_job *job, vn_report *report)
{
    const vn_verifying *run = job->verifying;
    const vn_unit_system *units = vn_deviation_units(job);
    vn_report_subtitle(report, job->scan_count);
    vn_phrase text =
        vn_say("at a tolerance of %s %s: %s of %s elements are shown to be in place.",
               vn_significant(run->tolerance / units->metres, 4).text, units->length,
               vn_count_text(run->counts[VN_IN_PLACE]).text, vn_count_text(run->count).text);
    vn_report_verdict(report, text.text);
    for (uint32_t status = 0; status < VN_STATUS_COUNT; status++)
        vn_report_add(report, (vn_block){VN_BLOCK_TILE, vn_count_text(run->counts[status]).text,
                                         vn_finding_status_name(status),
                                         .color = vn_finding_status_color(status)});
    if (run->overview.pixels)
        return vn_report_picture(report, &run->overview, "The elements, coloured by status");
    vn_report_add(report,
                  (vn_block){VN_BLOCK_PARAGRAPH, "since no graphics adapter could draw them.",
                             "There are no pictures,", .color = VN_DOUBTFUL});
    return VN_OK;
}

static void add_counts(vn_report *report, listing group)
{
    size_t counts[VN_STATUS_COUNT] = {0};
    for (size_t i = 0; i < group.count; i++)
        counts[group.items[i]->finding.status]++;
    for (size_t status = 0; status < VN_STATUS_COUNT; status++)
        vn_report_cell(report, counts[status] ? vn_count_text(counts[status]).text : "–");
}

static void add_groups(vn_report *report, listing all)
{
    vn_report_text(report, VN_BLOCK_HEADING, "By storey and class");
    vn_report_head(report, 0, "|In place|Displaced|Missing|Unseen");
    while (all.count) {
        listing storey = take_run(&all, compare_storeys);
        vn_report_row(report, VN_BLOCK_SUM, or_else(storey.items[0]->storey, "No storey"));
        add_counts(report, storey);
        while (storey.count) {
            listing class = take_run(&storey, compare_classes);
            vn_report_row(report, VN_BLOCK_ROW, or_else(class.items[0]->class, "No class"));
            add_counts(report, class);
        }
    }
}

/* ---- Findings ---- */

static bool is_flagged(const vn_verified *element)
{
    return element->finding.status == VN_DISPLACED || element->finding.status == VN_MISSING;
}

static void add_card(const vn_job *job, vn_report *report, const vn_verified *element)
{
    uint32_t status = element->finding.status;
    vn_phrase title =
        vn_say("%s: %s", vn_finding_status_name(status), or_else(element->name, "(unnamed)"));
    vn_phrase identity = vn_say("%s %s", element->class, element->guid);
    vn_describe_finding(job, &element->finding, &report->words);
    vn_block card = with_status(VN_BLOCK_CARD, status, title.text);
    card.note = identity.text;
    card.body = report->words.bytes.items;
    card.anchor = element->index + 1;
    card.png = element->snapshot;
    card.png_size = element->snapshot_size;
    report->failed |= report->words.failed;
    vn_report_add(report, card);
    vn_buffer_free(&report->words);
}

static void add_findings(const vn_job *job, vn_report *report, listing all)
{
    vn_report_text(report, VN_BLOCK_HEADING, "Findings");
    vn_report_text(report, VN_BLOCK_PARAGRAPH,
                   job->verifying->flagged_count ? "Each view leaves out what would be in the way."
                                                 : "Nothing was found displaced or missing.");
    while (all.count) {
        listing storey = take_run(&all, compare_storeys);
        size_t cards = 0;
        for (size_t i = 0; i < storey.count; i++) {
            if (!is_flagged(storey.items[i]))
                continue;
            if (cards == 0)
                vn_report_text(report, VN_BLOCK_SUBHEADING,
                               or_else(storey.items[i]->storey, "No storey"));
            add_card(job, report, storey.items[i]);
            cards++;
        }
    }
}

/* ---- All elements ---- */

static void add_row(const vn_job *job, vn_report *report, const vn_verified *element)
{
    const vn_finding *finding = &element->finding;
    vn_report_text(report, VN_BLOCK_ROW, NULL);
    vn_report_add(report, (vn_block){VN_BLOCK_CELL, or_else(element->name, "(unnamed)"),
                                     .anchor = is_flagged(element) ? element->index + 1 : 0});
    vn_phrase status = vn_say("%s%s", vn_finding_status_name(finding->status),
                              !finding->fixed && finding->buried ? ", buried" : "");
    vn_report_add(report, with_status(VN_BLOCK_CELL, finding->status, status.text));
    double unit = vn_deviation_units(job)->metres;
    const double lengths[] = {finding->shift[0], finding->shift[1], finding->shift[2],
                              finding->largest, finding->rms};
    if (!finding->fixed) {
        for (size_t i = 0; i < VN_COUNT(lengths) + 2; i++)
            vn_report_cell(report, "");
        return;
    }
    vn_report_cell(report, vn_say("%s%%", vn_with_decimals(100 * finding->coverage, 0).text).text);
    for (size_t i = 0; i < VN_COUNT(lengths); i++)
        vn_report_cell(report, vn_decimal(lengths[i] / unit, vn_decimals_of(1e-4 / unit)).text);
    vn_report_cell(report, vn_say("%s°", vn_with_decimals(finding->tilt, 2).text).text);
}

static void add_elements(const vn_job *job, vn_report *report, listing all)
{
    enum { STATUS_COLUMN = 1 << 1 };
    vn_report_text(report, VN_BLOCK_HEADING, "All elements");
    vn_report_text(report, VN_BLOCK_PARAGRAPH,
                   vn_say("Lengths are in %s.", vn_deviation_units(job)->length).text);
    vn_report_head(report, STATUS_COLUMN, "Element|Status|Coverage|Shift X|Y|Z|Largest|RMS|Tilt");
    while (all.count) {
        listing class = take_run(&all, compare_classes);
        vn_phrase name = vn_say("%s · %s", or_else(class.items[0]->storey, "No storey"),
                                or_else(class.items[0]->class, "No class"));
        vn_report_row(report, VN_BLOCK_SUM, name.text);
        for (size_t i = 0; i < class.count; i++)
            add_row(job, report, class.items[i]);
    }
}

static void add_method(const vn_job *job, vn_report *report)
{
    vn_report_text(report, VN_BLOCK_HEADING, "Method");
    vn_buffer_print(
        &report->words,
        "Each element is looked for within %s of its design, and is fitted as a rigid body to the "
        "points that no other element explains. It is displaced if its scanned surface is off by "
        "more than the tolerance anywhere, or if rays passed through more than 30%% of what was in "
        "view of it. The shift is built minus designed, and is zero along any direction that the "
        "points do not fix. An element that was not found is missing only if rays from a scanner "
        "passed through its place; rays through glass do not count. Any other is unseen, and does "
        "not pass. Coverage is the share of an element's exposed surface that has points of its "
        "own.",
        vn_quantity_text(job->verifying->search, VN_METRES, job->out.units).text);
    if (job->settings.min_coverage > 0)
        vn_buffer_print(&report->words,
                        " With a coverage below %s%%, an element is not counted as in place.",
                        vn_significant(job->settings.min_coverage * 100, 6).text);
    vn_report_classes(report);
    vn_report_end_paragraph(report);
}

static vn_status describe(vn_job *job, vn_report *report)
{
    const vn_verifying *run = job->verifying;
    listing all = {vn_job_memory(job, run->count, sizeof(vn_verified *)), run->count};
    if (!all.items)
        return VN_OUT_OF_MEMORY;
    for (size_t i = 0; i < all.count; i++)
        all.items[i] = &run->elements[i];
    qsort(all.items, all.count, sizeof(vn_verified *), compare_places);

    VN_TRY(add_summary(job, report));
    add_groups(report, all);
    add_findings(job, report, all);
    VN_TRY(vn_report_inputs(report, vn_scan_or_reference));
    add_method(job, report);
    vn_report_caveats(report);
    add_elements(job, report, all);
    return VN_OK;
}

vn_status vn_write_verification_report(vn_job *job)
{
    return vn_report_write(job, "Verification report", describe);
}
