/* Sections on sheets, all at one scale. Cross-sections run down each column in the order of their
   stations. A long section goes on from sheet to sheet. */
#include "workflow/jobs/section/section.h"

/* Millimetres. */
#define HEADING 7.0
#define GAP 5.0
#define USUAL_REACH 50.0 /* metres: the most that is drawn to each side, without `width` */

static vn_xy on_paper(const vn_sheet_frame *frame, vn_window shown)
{
    vn_xy size = vn_size_of(shown);
    return (vn_xy){size.x * 1000 / frame->scale,
                   size.y * 1000 * frame->exaggeration / frame->scale};
}

static vn_status refuse_size(const vn_section_drawing *d)
{
    return vn_fail_as(&d->cuts->job->err, VN_OUT_OF_RANGE, "section_too_large",
                      "%s: at 1:%s a section does not fit on the sheet; choose another `scale`, "
                      "`exaggeration`, `width` or `paper`",
                      d->cuts->job->settings.output, vn_significant(d->frame.scale, 6).text);
}

static vn_phrase station_name(const vn_section_drawing *d, double station, uint32_t region)
{
    const vn_unit_system *units = d->frame.job->out.units;
    vn_number_text number = vn_quantity_text(station, VN_STATION, units);
    return region > 1 ? vn_say("%s (region %u)", number.text, region) : vn_say("%s", number.text);
}

static void draw_heading(vn_section_drawing *d, const vn_graph *graph, const char *text)
{
    vn_draw_text(&d->sheets, "Headings", (vn_lettering){3.4, 0, true, VN_INK}, graph->window.left,
                 graph->window.top + 1.8, text);
}

/* ---- Across ---- */

/* From left to right: what all sections show. It holds both surfaces where there are two, rather
   than all of the wider one, and leaves out other stretches of a road that the plane meets. */
static vn_window usual_offsets(vn_section_drawing *d)
{
    const vn_cuts *cuts = d->cuts;
    const vn_job *job = cuts->job;
    if (!cuts->alignment.id) {
        vn_window all = vn_levels_between(cuts, cuts->cuts.items, -INFINITY, INFINITY);
        double margin = fmax(0.03 * vn_size_of(all).x, 0.1);
        return (vn_window){all.left - margin, 0, all.right + margin, 0};
    }
    double reach[2] = {0}; /* of the sections with one surface, and of those with more */
    for (size_t i = 0; i < cuts->cuts.count; i++) {
        const vn_cut *cut = &cuts->cuts.items[i];
        double narrowest = INFINITY;
        size_t surfaces = 0;
        for (size_t k = 0; k < cut->count; k++) {
            const vn_cut_curve *curve = &cuts->curves.items[cut->first + k];
            vn_cut alone = {.first = cut->first + k, .count = 1};
            vn_window extent = vn_levels_between(cuts, &alone, -USUAL_REACH, USUAL_REACH);
            if (curve->closed || curve->loose || extent.left > -1 || extent.right < 1)
                continue;
            narrowest = fmin(narrowest, fmax(-extent.left, extent.right));
            surfaces++;
        }
        if (surfaces)
            reach[surfaces > 1] = fmax(reach[surfaces > 1], narrowest);
    }
    double half = reach[1] > 0 ? reach[1] : reach[0];
    half = half > 0 ? fmin(1.05 * half, USUAL_REACH) : USUAL_REACH;
    half = job->settings.width > 0 ? job->settings.width / 2 : half;
    return (vn_window){-half, 0, half, 0};
}

static vn_window shown_of(const vn_section_drawing *d, const vn_cut *cut, vn_window offsets)
{
    vn_window levels = vn_levels_between(d->cuts, cut, offsets.left, offsets.right);
    return vn_with_headroom(d, (vn_window){offsets.left, levels.bottom, offsets.right, levels.top});
}

static void draw_cross_section(vn_section_drawing *d, const vn_graph *graph)
{
    const vn_unit_system *units = d->frame.job->out.units;
    const vn_cut *cut = graph->cut;
    vn_enter_cut(d, cut);
    vn_cut_and_fill areas = vn_draw_graph(d, graph);
    if (!isnan(cut->station))
        draw_heading(d, graph, station_name(d, cut->station, cut->region).text);
    double square = units->metres * units->metres;
    if (!isnan(areas.cut))
        vn_draw_text(&d->sheets, "Headings", (vn_lettering){2.5, 1, .color = VN_INK},
                     graph->window.right, graph->window.top + 1.8,
                     vn_say("Cut %s %s, fill %s %s", vn_decimal(areas.cut / square, 2).text,
                            units->area, vn_decimal(areas.fill / square, 2).text, units->area)
                         .text);
}

/* Returns the number of sheets, or 0 if a section does not fit on one. */
static size_t place_cross_sections(vn_section_drawing *d, vn_window offsets, bool draws)
{
    vn_window window = vn_frame_window(&d->frame);
    vn_xy room = vn_size_of(window);
    double width = VN_BAND_NAMES + on_paper(&d->frame, offsets).x, top = -INFINITY;
    size_t columns = (size_t)fmin((room.x + GAP) / (width + GAP), 4), used = 0; /* columns */
    columns = d->cuts->cuts.count == 1 && columns ? 1 : columns;
    for (size_t i = 0; i < d->cuts->cuts.count; i++) {
        vn_graph graph = {&d->cuts->cuts.items[i]};
        graph.shown = shown_of(d, graph.cut, offsets);
        vn_xy size = on_paper(&d->frame, graph.shown);
        double height = HEADING + size.y + vn_band_height(d);
        if (!columns || !(height <= room.y))
            return 0;
        if (top - height < window.bottom) {
            if (draws && used % columns == 0)
                vn_draw_sheet_frame(&d->sheets, &d->frame);
            used++;
            top = window.top - (d->cuts->cuts.count == 1 ? (room.y - height) / 2 : 0);
        }
        double middle = room.x * ((double)((used - 1) % columns) + 0.5) / (double)columns;
        double right = window.left + middle + width / 2;
        graph.window = (vn_window){right - size.x, top - HEADING - size.y, right, top - HEADING};
        if (draws)
            draw_cross_section(d, &graph);
        top -= height + GAP / 2;
    }
    return (used + columns - 1) / columns;
}

static vn_status draw_across(vn_section_drawing *d)
{
    enum { MOST_TRIES = 100 };
    vn_sheet_frame *frame = &d->frame;
    const vn_unit_system *units = frame->job->out.units;
    vn_window offsets = usual_offsets(d);
    frame->exaggeration = frame->exaggeration > 0 ? frame->exaggeration : 1;
    double room = vn_size_of(vn_frame_window(frame)).x - VN_BAND_NAMES;
    bool chooses = frame->scale == 0;
    bool has_many = d->cuts->cuts.count > 6; /* which get two columns */
    room = has_many ? (room - VN_BAND_NAMES - GAP) / 2 : room;
    if (chooses)
        frame->scale = vn_usual_scale(vn_size_of(offsets).x, room, units);
    for (int i = 0; chooses && i < MOST_TRIES && !place_cross_sections(d, offsets, false); i++)
        frame->scale = vn_usual_scale(frame->scale * 1.01, 1000, units);
    size_t count = place_cross_sections(d, offsets, false);
    if (!count)
        return refuse_size(d);
    VN_TRY(vn_frame_count_sheets(d->cuts->job, frame, (double)count));
    frame->note =
        vn_say("%s", d->cuts->alignment.id ? "Looking ahead. Offsets to the left are negative."
                                           : "Offsets are from the plane's given point.");
    place_cross_sections(d, offsets, true);
    return VN_OK;
}

/* ---- Along ---- */

/* Returns the number of sheets, or 0 if a stretch does not fit on one. */
static double place_long_sections(vn_section_drawing *d, bool draws)
{
    vn_window window = vn_frame_window(&d->frame);
    vn_xy room = vn_size_of(window);
    double step = vn_grid_step(9 * d->frame.scale / 1000, d->frame.job->out.units), sheets = 0;
    double stretch = floor((room.x - VN_BAND_NAMES) * d->frame.scale / 1000 / step) * step;
    double top = -INFINITY;
    for (size_t i = 0; i < d->cuts->cuts.count; i++) {
        const vn_cut *cut = &d->cuts->cuts.items[i];
        double low = floor(fmin(cut->station, cut->to) / step + 1e-9) * step;
        double high = ceil(fmax(cut->station, cut->to) / step - 1e-9) * step;
        double count = fmax(ceil((high - low) / stretch - 1e-9), 1);
        if (count > VN_MOST_SHEETS)
            return count;
        if (draws)
            vn_enter_cut(d, cut);
        for (int k = 0; k < (int)count; k++) {
            vn_graph graph = {cut, .is_mirrored = cut->to < cut->station};
            double left = low + stretch * (graph.is_mirrored ? count - 1 - k : k);
            graph.shown = shown_of(
                d, cut, (vn_window){left, 0, fmax(fmin(left + stretch, high), left + step), 0});
            vn_xy size = on_paper(&d->frame, graph.shown);
            double height = HEADING + size.y + vn_band_height(d), x = window.left + VN_BAND_NAMES;
            if (!(height <= room.y))
                return 0;
            if (top - height < window.bottom) {
                if (draws)
                    vn_draw_sheet_frame(&d->sheets, &d->frame);
                sheets++;
                top = window.top - (2 * height > room.y ? (room.y - height) / 2 : 0);
            }
            graph.window = (vn_window){x, top - HEADING - size.y, x + size.x, top - HEADING};
            top -= height + GAP;
            if (!draws)
                continue;
            vn_draw_graph(d, &graph);
            double from = fmax(graph.shown.left, fmin(cut->station, cut->to));
            double to = fmin(graph.shown.right, fmax(cut->station, cut->to));
            draw_heading(d, &graph,
                         vn_say("%s to %s", station_name(d, from, 1).text,
                                station_name(d, to, cut->region).text)
                             .text);
        }
    }
    return sheets;
}

static vn_status draw_along(vn_section_drawing *d)
{
    static const double exaggerations[] = {10, 5, 2, 1};
    vn_sheet_frame *frame = &d->frame;
    const vn_unit_system *units = frame->job->out.units;
    double length = 0, room = vn_size_of(vn_frame_window(frame)).x - VN_BAND_NAMES;
    for (size_t i = 0; i < d->cuts->cuts.count; i++)
        length = fmax(length, fabs(d->cuts->cuts.items[i].to - d->cuts->cuts.items[i].station));
    if (frame->scale == 0)
        frame->scale = fmin(vn_usual_scale(1.1 * length, room, units), vn_usual_scale(1, 1, units));
    bool chooses = frame->exaggeration == 0;
    double count = chooses ? 0 : place_long_sections(d, false);
    for (size_t i = 0; chooses && count == 0 && i < VN_COUNT(exaggerations); i++) {
        frame->exaggeration = exaggerations[i];
        count = place_long_sections(d, false);
    }
    if (count == 0)
        return refuse_size(d);
    VN_TRY(vn_frame_count_sheets(d->cuts->job, frame, count));
    frame->note = vn_say("Levels are on the centre line. The bar is for lengths along it.");
    place_long_sections(d, true);
    return VN_OK;
}

vn_status vn_save_section_sheets(const vn_cuts *cuts)
{
    vn_job *job = cuts->job;
    bool is_along = job->settings.long_section;
    const char *kind = is_along               ? "Long section"
                       : cuts->cuts.count > 1 ? "Cross-sections"
                                              : "Cross-section";
    vn_phrase title =
        cuts->alignment.id ? vn_say("%s of %s", kind, cuts->route.name) : vn_say("Section");
    vn_section_drawing d = {
        cuts, vn_frame_of(job, title.text, cuts->route.model), {&job->host.allocator}};
    vn_list_series(&d);
    vn_status status = is_along ? draw_along(&d) : draw_across(&d);
    d.sheets.metres = d.frame.scale / 1000;
    if (!status)
        status = vn_save_sheets(job, &d.sheets, d.frame.title, job->settings.output);
    for (size_t i = 0; i < VN_MOST_SURFACES; i++)
        vn_free(d.sheets.mem, d.spans[i].items);
    vn_sheets_free(&d.sheets);
    return status;
}
