/* One section on paper: a grid, the curves, cut and fill between two surfaces, and below them a
   band with each surface's level at every grid line. */
#include "base/sort.h"
#include "workflow/jobs/section/section.h"

/* Millimetres. */
#define ACROSS_ROW 4.2
#define ALONG_ROW 14.0 /* whose figures stand upright */
#define OVERHANG 1e-6  /* metres */

static const vn_pen grid_pen = {"Grid", 0xc3cad3, 0.1}, edge_pen = {"Grid", VN_INK, 0.18};
static const vn_lettering figures = {2.1, 0.5, .color = VN_INK};

/* ---- Series ---- */

static bool is_line(const vn_cut_curve *curve)
{
    return !curve->closed && !curve->loose;
}

/* A series is of one object's lines, or of all else in a model. The lowest bit tells which. */
static uint64_t key_of_lines(vn_object object)
{
    return 2 * (uint64_t)object.id;
}

static uint64_t key_of_rest(vn_model model)
{
    return 2 * (uint64_t)model.id + 1;
}

static bool is_of_lines(const vn_series *series)
{
    return series->key % 2 == 0;
}

static bool is_of_route(const vn_section_drawing *d, const vn_series *series)
{
    return series->key == key_of_lines(d->cuts->alignment);
}

static vn_series series_of(const vn_cuts *cuts, const vn_cut_curve *curve)
{
    vn_object_info object = {.struct_size = sizeof object};
    vn_model_info model = {.struct_size = sizeof model};
    vn_object_get_info(cuts->job->scene, curve->object, &object, NULL);
    vn_model_get_info(cuts->job->scene, object.model, &model, NULL);
    const char *file = model.path ? vn_file_name(model.path) : model.name ? model.name : "";
    if (is_line(curve) || curve->object.id == cuts->alignment.id)
        return (vn_series){key_of_lines(curve->object), *object.name ? object.name : file,
                           object.model};
    return (vn_series){key_of_rest(object.model), file, object.model};
}

/* Where a surface's own breaklines cross the section, its line already shows them. */
static bool is_breakline(const vn_section_drawing *d, const vn_cut_curve *curve, vn_model model)
{
    if (!curve->loose || curve->object.id == d->cuts->alignment.id)
        return false;
    for (size_t i = 0; i < d->series_count; i++)
        if (d->series[i].model.id == model.id && is_of_lines(&d->series[i]) &&
            !is_of_route(d, &d->series[i]))
            return true;
    return false;
}

/* The last series takes all for which there is no room. */
static size_t series_index(const vn_section_drawing *d, uint64_t key)
{
    size_t index = 0;
    while (index < d->series_count && index + 1 < VN_MOST_SERIES && d->series[index].key != key)
        index++;
    return index;
}

static int compare_series(const void *a, const void *b)
{
    return VN_COMPARE(((const vn_series *)a)->key, ((const vn_series *)b)->key);
}

static bool compares_two(const vn_section_drawing *d)
{
    size_t count = d->surface_count;
    bool has_profile = count && is_of_route(d, &d->series[d->surfaces[count - 1]]);
    return count - has_profile == 2;
}

void vn_list_series(vn_section_drawing *d)
{
    static const uint32_t colors[] = {0x2e7d32, 0xc62828, 0x1f5fbf, 0x8a4fb8,
                                      0xc77700, 0x11909c, 0xb83f84, VN_GREY};
    const vn_cuts *cuts = d->cuts;
    bool has_others = false;
    for (size_t i = 0; i < 2 * cuts->curves.count; i++) { /* lines first, and then the rest */
        const vn_cut_curve *curve = &cuts->curves.items[i % cuts->curves.count];
        vn_series series = series_of(cuts, curve);
        if (is_line(curve) != (i < cuts->curves.count) || is_breakline(d, curve, series.model))
            continue;
        size_t index = series_index(d, series.key);
        if (index == d->series_count)
            d->series[d->series_count++] = series;
        has_others |= d->series[index].key != series.key;
    }
    qsort(d->series, d->series_count - has_others, sizeof *d->series, compare_series);
    size_t route = SIZE_MAX, colored = 0;
    for (size_t i = 0; i < d->series_count; i++) {
        vn_series *series = &d->series[i];
        bool is_rest = has_others && i + 1 == VN_MOST_SERIES;
        bool is_route = !is_rest && is_of_route(d, series);
        series->name = is_rest ? "Others" : series->name;
        series->pen = (vn_pen){series->name, is_route ? VN_INK : colors[colored], 0.3};
        colored += !is_route;
        route = is_route ? i : route;
        bool has_levels = is_of_lines(series) && !is_rest && !is_route && !cuts->is_tilted;
        if (has_levels && d->surface_count + 1 < VN_MOST_SURFACES)
            d->surfaces[d->surface_count++] = i;
    }
    if (route != SIZE_MAX && cuts->job->settings.long_section)
        d->surfaces[d->surface_count++] = route;
    if (compares_two(d))
        d->series[d->surfaces[0]].pen.dash = 1.6;
    for (size_t i = 0; i < d->series_count; i++)
        vn_frame_add_legend(&d->frame, d->series[i].pen,
                            vn_say("%s%s", d->series[i].name, i == route ? " (profile)" : "").text);
    if (!compares_two(d))
        return;
    vn_frame_add_legend(&d->frame, (vn_pen){NULL, VN_CUT_TINT}, "Cut, below the dashed line");
    vn_frame_add_legend(&d->frame, (vn_pen){NULL, VN_FILL_TINT}, "Fill, above it");
}

/* ---- Levels ---- */

static double level_on(vn_span span, double x)
{
    return span.from.y + (span.to.y - span.from.y) * (x - span.from.x) / (span.to.x - span.from.x);
}

static vn_span span_of(vn_xy a, vn_xy b)
{
    return a.x <= b.x ? (vn_span){a, b} : (vn_span){b, a};
}

vn_window vn_levels_between(const vn_cuts *cuts, const vn_cut *cut, double left, double right)
{
    vn_window extent = vn_no_extent();
    for (size_t i = 0; i < cut->count; i++) {
        const vn_cut_curve *curve = &cuts->curves.items[cut->first + i];
        const vn_xy *places = cuts->places.items + curve->first;
        bool lacks_height =
            curve->loose && curve->object.id == cuts->alignment.id && cut->count > 1;
        for (size_t k = 0; k < curve->count && !(lacks_height && places[k].y == 0); k++) {
            if (places[k].x >= left && places[k].x <= right)
                vn_extend(&extent, places[k]);
            vn_span span = span_of(places[k], places[curve->loose || !k ? k : k - 1]);
            if (span.from.x < left && left < span.to.x)
                vn_extend(&extent, (vn_xy){left, level_on(span, left)});
            if (span.from.x < right && right < span.to.x)
                vn_extend(&extent, (vn_xy){right, level_on(span, right)});
        }
    }
    return extent.bottom <= extent.top ? extent : (vn_window){0};
}

static double level_step(const vn_section_drawing *d)
{
    return vn_grid_step(4 * d->frame.scale / d->frame.exaggeration / 1000, d->frame.job->out.units);
}

vn_window vn_with_headroom(const vn_section_drawing *d, vn_window shown)
{
    double step = level_step(d);
    shown.bottom = floor(shown.bottom / step - 0.5) * step;
    shown.top = ceil(shown.top / step + 0.25) * step;
    return shown;
}

static int compare_spans(const void *a, const void *b)
{
    return VN_COMPARE(((const vn_span *)a)->from.x, ((const vn_span *)b)->from.x);
}

void vn_enter_cut(vn_section_drawing *d, const vn_cut *cut)
{
    for (size_t s = 0; s < d->surface_count; s++) {
        d->spans[s].count = 0;
        for (size_t i = 0; i < cut->count; i++) {
            const vn_cut_curve *curve = &d->cuts->curves.items[cut->first + i];
            const vn_xy *places = d->cuts->places.items + curve->first;
            if (!is_line(curve) || key_of_lines(curve->object) != d->series[d->surfaces[s]].key)
                continue;
            for (size_t k = 1; k < curve->count; k++)
                if (places[k].x != places[k - 1].x)
                    d->sheets.failed |=
                        !vn_push(d->sheets.mem, &d->spans[s], span_of(places[k - 1], places[k]));
        }
        vn_span *spans = d->spans[s].items;
        if (spans)
            qsort(spans, d->spans[s].count, sizeof *spans, compare_spans);
        for (size_t k = 1; spans && k < d->spans[s].count; k++)
            if (spans[k].from.x < spans[k - 1].to.x - OVERHANG)
                d->spans[s].count = 0;
    }
}

/* NaN where the surface is not. */
static double level_at(const vn_section_drawing *d, size_t surface, double x)
{
    const vn_span *spans = d->spans[surface].items;
    size_t low = 0, high = d->spans[surface].count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans[middle].to.x < x - OVERHANG)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_there = low < d->spans[surface].count && spans[low].from.x <= x + OVERHANG;
    return is_there ? level_on(spans[low], x) : NAN;
}

/* ---- Drawing ---- */

static vn_xy on_paper(const vn_graph *g, double x, double level)
{
    vn_xy paper = vn_size_of(g->window), shown = vn_size_of(g->shown);
    double across = g->is_mirrored ? g->shown.right - x : x - g->shown.left;
    return (vn_xy){g->window.left + across * paper.x / shown.x,
                   g->window.bottom + (level - g->shown.bottom) * paper.y / shown.y};
}

/* Between two places where the design stays on one side of the ground. */
static void tint(vn_section_drawing *d, const vn_graph *g, vn_span ground, vn_span design,
                 double left, double right, vn_cut_and_fill *areas)
{
    double middle = (left + right) / 2;
    double area = (level_on(design, middle) - level_on(ground, middle)) * (right - left);
    areas->cut += fmax(-area, 0);
    areas->fill += fmax(area, 0);
    /* A hair wider, so that no seam shows between neighbours. */
    double overlap = g->is_mirrored ? -0.08 : 0.08;
    vn_xy corners[] = {
        on_paper(g, left, level_on(ground, left)), on_paper(g, right, level_on(ground, right)),
        on_paper(g, right, level_on(design, right)), on_paper(g, left, level_on(design, left))};
    corners[1].x = corners[2].x += overlap;
    vn_draw_path(&d->sheets, (vn_pen){NULL, area < 0 ? VN_CUT_TINT : VN_FILL_TINT}, corners, 4,
                 true);
}

static vn_cut_and_fill draw_cut_and_fill(vn_section_drawing *d, const vn_graph *g)
{
    vn_cut_and_fill areas = {0};
    for (size_t i = 0, k = 0; i < d->spans[0].count && k < d->spans[1].count;) {
        vn_span ground = d->spans[0].items[i], design = d->spans[1].items[k];
        i += ground.to.x <= design.to.x;
        k += design.to.x <= ground.to.x;
        double left = fmax(fmax(ground.from.x, design.from.x), g->shown.left);
        double right = fmin(fmin(ground.to.x, design.to.x), g->shown.right);
        if (left >= right)
            continue;
        double at_left = level_on(design, left) - level_on(ground, left);
        double at_right = level_on(design, right) - level_on(ground, right);
        if (at_left * at_right < 0) {
            double crossing = left + (right - left) * at_left / (at_left - at_right);
            tint(d, g, ground, design, left, crossing, &areas);
            left = crossing;
        }
        tint(d, g, ground, design, left, right, &areas);
    }
    return d->spans[0].count && d->spans[1].count ? areas : (vn_cut_and_fill){NAN, NAN};
}

static vn_number_text level_text(const vn_section_drawing *d, double metres)
{
    const vn_unit_system *units = d->frame.job->out.units;
    return vn_decimal(metres / units->metres,
                      vn_is_in_feet(units) ? 2 : vn_decimals_of(0.001 / units->metres));
}

/* A loop, as a pipe gives, is named beside its lowest level, or above the `count` labels that are
   already there. Returns where. */
static vn_xy label_loop(vn_section_drawing *d, const vn_graph *g, const vn_cut_curve *curve,
                        vn_pen pen, const vn_xy *taken, size_t count)
{
    vn_window extent = vn_no_extent();
    for (size_t k = 0; k < curve->count; k++)
        vn_extend(&extent, d->cuts->places.items[curve->first + k]);
    vn_xy at = on_paper(g, extent.right, extent.bottom);
    for (size_t i = 0; i < count * count; i++) /* a move may land it on an earlier one */
        if (fabs(at.x - taken[i % count].x) < 20 && fabs(at.y - taken[i % count].y) < 2)
            at.y = taken[i % count].y + 2.2;
    vn_object_info info = {.struct_size = sizeof info};
    vn_object_get_info(d->frame.job->scene, curve->object, &info, NULL);
    if (vn_window_holds(g->window, at) && at.x + 10 < g->window.right)
        vn_draw_fitted(&d->sheets, pen.layer, (vn_lettering){1.9, .color = pen.color}, at.x + 0.8,
                       at.y, g->window.right - at.x - 1,
                       vn_say("%s, base %s", info.name, level_text(d, extent.bottom).text).text);
    return at;
}

static void draw_curves(vn_section_drawing *d, const vn_graph *g)
{
    enum { MOST_LABELLED = 12, FEW_POINTS = 10 };
    vn_xy labels[MOST_LABELLED];
    size_t labelled = 0;
    VN_ARRAY(vn_xy) path = {0};
    for (size_t i = 0; i < g->cut->count; i++) {
        const vn_cut_curve *curve = &d->cuts->curves.items[g->cut->first + i];
        const vn_xy *places = d->cuts->places.items + curve->first;
        vn_series series = series_of(d->cuts, curve);
        if (is_breakline(d, curve, series.model))
            continue;
        vn_pen pen = d->series[series_index(d, series.key)].pen;
        d->sheets.failed |= !vn_reserve(d->sheets.mem, &path, curve->count);
        for (size_t k = 0; !d->sheets.failed && k < curve->count; k++) {
            vn_xy at = path.items[k] = on_paper(g, places[k].x, places[k].y);
            double half = curve->count < FEW_POINTS ? 0.3 : 0.05;
            if (curve->loose && vn_window_holds(g->window, at))
                vn_draw_box(&d->sheets, pen,
                            (vn_window){at.x - half, at.y - half, at.x + half, at.y + half});
        }
        if (!curve->loose && !d->sheets.failed)
            vn_draw_clipped(&d->sheets, pen, path.items, curve->count, curve->closed, g->window);
        if (curve->closed && labelled < MOST_LABELLED && !d->cuts->is_tilted) {
            labels[labelled] = label_loop(d, g, curve, pen, labels, labelled);
            labelled++;
        }
    }
    vn_free(d->sheets.mem, path.items);
}

static double row_height(const vn_section_drawing *d)
{
    return d->frame.job->settings.long_section ? ALONG_ROW : ACROSS_ROW;
}

double vn_band_height(const vn_section_drawing *d)
{
    return row_height(d) * (double)(d->surface_count + 1);
}

static void draw_band_figure(vn_section_drawing *d, const vn_graph *g, double x, size_t row,
                             uint32_t color, const char *text)
{
    double middle = g->window.bottom - row_height(d) * ((double)row + 0.5);
    vn_lettering lettering = figures;
    lettering.color = color;
    bool is_upright = d->frame.job->settings.long_section;
    lettering.angle = is_upright ? VN_PI / 2 : 0;
    double half = is_upright ? 1.3 : vn_sheet_text_width(text, lettering) / 2 + 0.5;
    x = vn_clamp(x, g->window.left + half, g->window.right - half);
    vn_draw_text(&d->sheets, "Levels", lettering, is_upright ? x + 0.75 : x,
                 is_upright ? middle : middle - 0.75, text);
}

static void draw_grid_and_band(vn_section_drawing *d, const vn_graph *g)
{
    const vn_unit_system *units = d->frame.job->out.units;
    bool is_along = d->frame.job->settings.long_section;
    vn_window w = g->window;
    double step = level_step(d);
    for (int i = 0; i <= (int)(vn_size_of(g->shown).y / step + 0.5); i++) {
        double level = g->shown.bottom + i * step, y = on_paper(g, 0, level).y;
        vn_draw_line(&d->sheets, grid_pen, w.left, y, w.right, y);
        vn_draw_text(&d->sheets, "Grid", (vn_lettering){2.1, 1, .color = VN_GREY}, w.left - 1,
                     i ? y - 0.7 : y + 0.5, vn_grid_label(level, step, units).text);
    }
    step = vn_grid_step((is_along ? 9 : 10) * d->frame.scale / 1000, units);
    double first = ceil(g->shown.left / step - 1e-9);
    for (int i = 0; i <= (int)floor(g->shown.right / step - first + 1e-9); i++) {
        double across = (first + i) * step, x = on_paper(g, across, 0).x;
        vn_pen centre = {"Grid", VN_GREY, 0.15, 2};
        vn_draw_line(&d->sheets, across == 0 && !is_along ? centre : grid_pen, x, w.bottom, x,
                     w.top);
        for (size_t s = 0; s < d->surface_count; s++)
            if (!isnan(level_at(d, s, across)))
                draw_band_figure(d, g, x, s, d->series[d->surfaces[s]].pen.color,
                                 level_text(d, level_at(d, s, across)).text);
        int decimals = vn_decimals_of(step / units->metres);
        draw_band_figure(d, g, x, d->surface_count, VN_INK,
                         is_along ? vn_station_text(across, decimals, units).text
                                  : vn_grid_label(across, step, units).text);
    }
    for (size_t row = 0; row <= d->surface_count; row++) {
        double top = w.bottom - row_height(d) * (double)row, bottom = top - row_height(d);
        const char *name = row < d->surface_count ? d->series[d->surfaces[row]].name
                           : is_along             ? "Station"
                                                  : "Offset";
        vn_draw_box(&d->sheets, edge_pen,
                    (vn_window){w.left - VN_BAND_NAMES, bottom, w.right, top});
        vn_draw_fitted(&d->sheets, "Levels", (vn_lettering){2.1, .color = VN_INK},
                       w.left - VN_BAND_NAMES + 1, (top + bottom) / 2 - 0.75, VN_BAND_NAMES - 2,
                       name);
    }
    w.bottom -= vn_band_height(d);
    vn_draw_box(&d->sheets, edge_pen, w);
}

vn_cut_and_fill vn_draw_graph(vn_section_drawing *d, const vn_graph *graph)
{
    vn_cut_and_fill areas =
        compares_two(d) ? draw_cut_and_fill(d, graph) : (vn_cut_and_fill){NAN, NAN};
    draw_grid_and_band(d, graph);
    draw_curves(d, graph);
    return areas;
}
