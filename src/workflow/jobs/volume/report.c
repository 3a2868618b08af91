/* The report of volume: the measured totals, a plan, a row for each boundary and each stretch
   between stations, what bulking and compaction make of the totals, the inputs and the method. */
#include "base/text.h"
#include "workflow/jobs/volume/volume.h"

bool vn_get_volume_region(const vn_job *job, size_t index, vn_region_volumes *out)
{
    return job->earthworks && !vn_earthworks_get_region(job->earthworks, index, out, NULL);
}

bool vn_get_volume_station(const vn_job *job, size_t index, vn_station_volumes *out)
{
    return job->earthworks && !vn_earthworks_get_station(job->earthworks, index, out, NULL);
}

/* One decimal, or three where all the figures are small. */
static vn_number_text volume_text(const vn_job *job, double cubic_metres)
{
    const vn_volumes *total = &job->measured->total;
    double unit = vn_cubic_metres(job->out.units);
    return vn_figure_text(cubic_metres / unit, (total->cut + total->fill) / unit < 100 ? 3 : 1);
}

static vn_number_text area_text(const vn_job *job, double square_metres)
{
    return vn_figure_text(square_metres / (job->out.units->metres * job->out.units->metres), 1);
}

static void add_volumes(vn_report *report, double cut, double fill)
{
    vn_report_cell(report, volume_text(report->job, cut).text);
    vn_report_cell(report, volume_text(report->job, fill).text);
}

static void add_summary(const vn_job *job, vn_report *report)
{
    const vn_volumes *total = &job->measured->total;
    const vn_unit_system *units = job->out.units;
    const struct {
        const char *name;
        double volume;
        uint32_t color;
    } tiles[] = {{"Cut", total->cut, vn_heat_color(-1)},
                 {"Fill", total->fill, vn_heat_color(1)},
                 {"Net: fill less cut", total->fill - total->cut, VN_INK}};
    for (size_t i = 0; i < VN_COUNT(tiles); i++) {
        vn_phrase figure = vn_say("%s %s", volume_text(job, tiles[i].volume).text, units->volume);
        vn_report_add(
            report, (vn_block){VN_BLOCK_TILE, figure.text, tiles[i].name, .color = tiles[i].color});
    }
    vn_phrase area = vn_say("%s %s", area_text(job, total->area).text, units->area);
    vn_report_add(report, (vn_block){VN_BLOCK_TILE, area.text, "Area in plan", .color = VN_GREY});
    const char *base = job->settings.base;
    vn_phrase against = vn_say("the design");
    if (base && vn_same_word(base, "toe"))
        against = vn_say("a base through the toe");
    else if (base)
        against =
            vn_say("the level %s", vn_quantity_text(job->measured->level, VN_METRES, units).text);
    vn_buffer_print(
        &report->words,
        "These figures are as measured, in place. Cut is ground above %s%s, and fill is "
        "room below it. The deepest cut is %s, and the highest fill %s.",
        against.text, base ? ", such as a stockpile" : "",
        vn_quantity_text(total->deepest_cut, VN_METRES, units).text,
        vn_quantity_text(total->highest_fill, VN_METRES, units).text);
    if (!base)
        vn_buffer_print(&report->words,
                        " Not counted are %s %s of the existing ground that have no design, and %s "
                        "%s of the design that have no ground.",
                        area_text(job, total->existing_uncovered).text, units->area,
                        area_text(job, total->design_uncovered).text, units->area);
    vn_report_end_paragraph(report);
}

static void add_regions(const vn_job *job, vn_report *report)
{
    const vn_unit_system *units = job->out.units;
    const char *v = units->volume, *a = units->area;
    vn_region_volumes region = {.struct_size = sizeof region};
    for (size_t i = 0; vn_get_volume_region(job, i, &region); i++) {
        if (i == 0) {
            vn_report_text(report, VN_BLOCK_HEADING, "Boundaries");
            vn_report_head(
                report, 0,
                vn_say("Boundary|Cut, %s|Fill, %s|Net, %s|Measured, %s|No data, %s|No data", v, v,
                       v, a, a)
                    .text);
        }
        double share = region.no_data_area / fmax(region.area + region.no_data_area, 1e-30);
        vn_report_row(report, VN_BLOCK_ROW, region.name);
        add_volumes(report, region.cut, region.fill);
        vn_report_cell(report, volume_text(job, region.fill - region.cut).text);
        vn_report_cell(report, area_text(job, region.area).text);
        vn_report_cell(report, area_text(job, region.no_data_area).text);
        vn_report_add(report, (vn_block){VN_BLOCK_CELL,
                                         vn_say("%s%%", vn_decimal(100 * share, 1).text).text,
                                         .color = share >= 0.0005 ? VN_DOUBTFUL : 0});
    }
}

static void add_adjusted_row(vn_report *report, const char *name, double factor, double volume)
{
    vn_report_row(report, VN_BLOCK_ROW, name);
    vn_report_cell(report, factor > 0 ? vn_significant(factor, 6).text : "");
    vn_report_cell(report, volume_text(report->job, volume).text);
}

static void add_adjusted(const vn_job *job, vn_report *report)
{
    const vn_volumes *total = &job->measured->total;
    double bulking = job->settings.bulking, compaction = job->settings.compaction;
    if (bulking == 0 && compaction == 0)
        return;
    vn_report_text(report, VN_BLOCK_HEADING, "Bulking and compaction");
    vn_report_head(
        report, 0,
        vn_say("From stated factors, not measured|Factor|Volume, %s", job->out.units->volume).text);
    if (bulking > 0)
        add_adjusted_row(report, "Cut when loose: cut × bulking", bulking, total->cut * bulking);
    if (compaction == 0)
        return;
    double dug = total->fill / compaction;
    add_adjusted_row(report, "To be dug for the fill: fill ÷ compaction", compaction, dug);
    add_adjusted_row(report, "Surplus, or if negative, shortfall", 0, total->cut - dug);
}

static void add_stations(const vn_job *job, vn_report *report)
{
    const vn_unit_system *units = job->out.units;
    const char *v = units->volume;
    vn_station_volumes stretch = {.struct_size = sizeof stretch}, sum = {0};
    vn_report_text(report, VN_BLOCK_HEADING, "Quantities by station");
    vn_report_head(
        report, 1 << 1,
        vn_say("From|To|Cut, %s|Fill, %s|Area, %s|Mass haul, %s", v, v, units->area, v).text);
    for (size_t i = 0; vn_get_volume_station(job, i, &stretch); i++) {
        if (i > 0 && stretch.region != sum.region)
            vn_report_row(report, VN_BLOCK_SUM, "Station equation");
        vn_report_row(report, VN_BLOCK_ROW, vn_quantity_text(stretch.from, VN_STATION, units).text);
        vn_report_cell(report, vn_quantity_text(stretch.to, VN_STATION, units).text);
        add_volumes(report, stretch.cut, stretch.fill);
        vn_report_cell(report, area_text(job, stretch.area).text);
        vn_report_cell(report, volume_text(job, stretch.mass_haul).text);
        sum = (vn_station_volumes){.region = stretch.region,
                                   .cut = sum.cut + stretch.cut,
                                   .fill = sum.fill + stretch.fill,
                                   .area = sum.area + stretch.area};
    }
    vn_report_row(report, VN_BLOCK_SUM, "All stations");
    vn_report_cell(report, "");
    add_volumes(report, sum.cut, sum.fill);
    vn_report_cell(report, area_text(job, sum.area).text);
    vn_report_cell(report, volume_text(job, sum.cut - sum.fill).text);
}

static void add_triangulation(vn_report *report, const char *side, const vn_survey *survey)
{
    if (!survey->tin.object.id)
        return;
    vn_buffer_print(
        &report->words, " The %s is a Delaunay triangulation with %s vertices, from %s points.",
        side, vn_count_text(survey->tin.vertices).text, vn_count_text(survey->cloud.added).text);
}

static void add_method(const vn_job *job, vn_report *report)
{
    const vn_job_settings *settings = &job->settings;
    vn_buffer *words = &report->words;
    vn_report_text(report, VN_BLOCK_HEADING, "Method");
    vn_buffer_add(words, "The two triangulated surfaces are laid over each other in plan, and the "
                         "prism over each piece is summed exactly, with no grid and no end areas. "
                         "Where either has no data, nothing is counted.");
    if (settings->every > 0)
        vn_buffer_add(words,
                      " Each stretch is what lies between the cross-sections at its stations.");
    if (settings->existing)
        vn_buffer_print(words, " The existing ground is the surface “%s”.", settings->existing);
    if (settings->design)
        vn_buffer_print(words, " The design is the surface “%s”.", settings->design);
    add_triangulation(report, "existing ground", job->measured->existing);
    add_triangulation(report, "design", job->measured->design);
    if (settings->ground)
        vn_buffer_add(words, " Only the points that a filter took for bare ground are used.");
    if (settings->max_edge > 0)
        vn_buffer_print(words, " Triangles with a side over %s are left out.",
                        vn_quantity_text(settings->max_edge, VN_METRES, job->out.units).text);
    if (settings->max_error > 0)
        vn_buffer_print(words, " Points are left out while the surface stays within %s of them.",
                        vn_quantity_text(settings->max_error, VN_METRES, job->out.units).text);
    vn_report_classes(report);
    vn_report_end_paragraph(report);
}

static const char *role_of(const vn_job *job, vn_model model)
{
    const vn_name_list *inputs = &job->settings.inputs, *boundaries = &job->settings.boundaries;
    vn_model_info info = {.struct_size = sizeof info};
    vn_model_get_info(job->scene, model, &info, NULL);
    for (size_t i = 0; i < boundaries->count; i++)
        if (strcmp(info.path, boundaries->items[i]) == 0)
            return "Boundary";
    const char *alignment = job->settings.alignment;
    if (alignment && strncmp(info.path, alignment, strlen(info.path)) == 0)
        return "Alignment";
    if (job->settings.base)
        return "Existing";
    if (inputs->count + (job->lent_models > 0) < 2)
        return "Both";
    if (strcmp(info.path, inputs->items[inputs->count - 1]) == 0)
        return "Design";
    bool is_first = inputs->count == 1 || strcmp(info.path, inputs->items[0]) == 0;
    return is_first ? "Existing" : "Part of a scene";
}

static vn_status describe(vn_job *job, vn_report *report)
{
    vn_report_subtitle(report, 1);
    add_summary(job, report);
    VN_TRY(vn_report_volume_plan(report, &job->measured->total, job->measured->alignment));
    add_regions(job, report);
    add_adjusted(job, report);
    if (job->settings.every > 0) {
        VN_TRY(vn_report_mass_haul(report));
        add_stations(job, report);
    }
    VN_TRY(vn_report_inputs(report, role_of));
    add_method(job, report);
    vn_report_caveats(report);
    return VN_OK;
}

vn_status vn_write_volume_report(vn_job *job, const vn_measured_volumes *measured)
{
    VN_TRY(vn_job_protect_inputs(job, job->settings.report));
    job->measured = measured;
    vn_status status = vn_report_write(job, "Volume report", describe);
    job->measured = NULL;
    return status;
}
