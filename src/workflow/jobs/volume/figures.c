/* The drawings of the volume report: a plan of cut and fill to scale, and the mass-haul diagram.
   The plan's colours are painted from the overlay's own triangles, so they need no GPU. */
#include "workflow/jobs/volume/volume.h"
#include "workflow/paper/frame.h"

#define PIXELS_PER_MM 8.0

static const vn_lettering labels = {2.3, 0.5, .color = VN_INK};

/* ---- The plan ---- */

typedef struct {
    vn_xy origin; /* of the map's model */
    vn_window extent;
    double deepest; /* as a share of the legend's range */
    vn_plan plan;
    vn_picture picture; /* without pixels while the extent is being found */
} painting;

/* Corners are pixels, with the share of the range as z. */
static void paint_triangle(vn_picture *picture, const vn_vec3 at[3])
{
    vn_vec3 normal = vn_cross(vn_sub(at[1], at[0]), vn_sub(at[2], at[0]));
    vn_box box = vn_empty_box();
    for (int i = 0; i < 3; i++)
        vn_box_add(&box, at[i]);
    int right = (int)fmin(floor(box.max.x), picture->width - 1);
    int bottom = (int)fmin(floor(box.max.y), picture->height - 1);
    for (int y = (int)fmax(ceil(box.min.y), 0); y <= bottom && normal.z != 0; y++) {
        for (int x = (int)fmax(ceil(box.min.x), 0); x <= right; x++) {
            double share = 0, least = 1;
            for (int i = 0; i < 3; i++) {
                vn_vec3 a = at[(i + 1) % 3], b = at[(i + 2) % 3];
                double weight = ((a.x - x) * (b.y - y) - (a.y - y) * (b.x - x)) / normal.z;
                share += weight * at[i].z;
                least = fmin(least, weight);
            }
            if (least < -1e-9)
                continue;
            uint32_t color = vn_heat_color(vn_clamp(share, -1, 1));
            uint8_t *pixel = picture->pixels + 4 * ((size_t)y * picture->width + (size_t)x);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = (uint8_t)(color >> (16 - 8 * channel));
        }
    }
}

static vn_status paint(void *user, const vn_geometry_info *info)
{
    painting *p = user;
    const vn_geometry *g = info->geometry;
    size_t count = (size_t)(g->indices ? g->index_count : g->vertex_count);
    vn_vec3 corners[3];
    for (size_t i = 0; g->uvs && i < count; i++) {
        size_t vertex = g->indices ? g->indices[i] : i;
        vn_xy place = {p->origin.x + g->positions[3 * vertex],
                       p->origin.y + g->positions[3 * vertex + 1]};
        double share = 2.0 * g->uvs[2 * vertex] - 1;
        p->deepest = fmax(p->deepest, fabs(share));
        vn_extend(&p->extent, place);
        if (!p->picture.pixels)
            continue;
        vn_xy mm = vn_on_plan(&p->plan, place);
        corners[i % 3] = vn_vec((mm.x - p->plan.window.left) * PIXELS_PER_MM - 0.5,
                                (p->plan.window.top - mm.y) * PIXELS_PER_MM - 0.5, share);
        if (i % 3 == 2)
            paint_triangle(&p->picture, corners);
    }
    return VN_OK;
}

static vn_status visit_map(vn_job *job, vn_model map, painting *p)
{
    vn_model_info info = {.struct_size = sizeof info};
    VN_TRY(vn_model_get_info(job->scene, map, &info, &job->err));
    p->origin = vn_in_plan(&info.placement.position);
    return vn_object_visit_geometry(job->scene, vn_model_object(job->scene, map, 0), paint, p,
                                    &job->err);
}

static vn_status draw_map(vn_job *job, vn_sheets *figure, vn_model map, painting *p)
{
    vn_xy size = vn_size_of(p->plan.window);
    vn_picture *picture = &p->picture;
    *picture = (vn_picture){(uint32_t)(size.x * PIXELS_PER_MM), (uint32_t)(size.y * PIXELS_PER_MM)};
    size_t pixels = (size_t)picture->width * picture->height;
    picture->pixels = vn_job_memory(job, pixels, 4);
    if (!picture->pixels)
        return VN_OUT_OF_MEMORY;
    memset(picture->pixels, 255, 4 * pixels);
    VN_TRY(visit_map(job, map, p));
    vn_buffer png = {figure->mem};
    vn_status status = vn_encode_picture(job, picture, &png);
    if (!status)
        vn_draw_picture(figure, p->plan.window, png.bytes.items, png.bytes.count);
    vn_buffer_free(&png);
    return status;
}

/* With a NULL figure, it only widens the extent. */
static void draw_boundaries(const vn_job *job, vn_sheets *figure, painting *p)
{
    enum { MOST_NAMED = 40 };
    vn_region_volumes region = {.struct_size = sizeof region};
    for (size_t i = 0; vn_get_volume_region(job, i, &region); i++) {
        vn_window extent = vn_no_extent();
        for (size_t k = 0; k < region.corner_count; k++) {
            vn_xy corner = vn_in_plan(&region.corners[k]);
            vn_extend(&p->extent, corner);
            if (!figure)
                continue;
            vn_xy a = vn_on_plan(&p->plan, corner);
            vn_xy b =
                vn_on_plan(&p->plan, vn_in_plan(&region.corners[(k + 1) % region.corner_count]));
            vn_draw_line(figure, (vn_pen){NULL, VN_INK, 0.35}, a.x, a.y, b.x, b.y);
            vn_extend(&extent, a);
        }
        if (figure && i < MOST_NAMED)
            vn_draw_label(
                figure, NULL, (vn_lettering){2.5, 0, true, VN_INK},
                (vn_xy){(extent.left + extent.right) / 2, (extent.bottom + extent.top) / 2},
                vn_say("%.60s", region.name).text);
    }
}

/* The centre line through the stations, some of which are named. */
static void draw_stations(const vn_job *job, vn_sheets *figure, const vn_plan *plan,
                          vn_object alignment)
{
    enum { STEPS = 8 };
    const vn_pen pen = {NULL, VN_INK, 0.15};
    vn_xy named = {INFINITY, INFINITY};
    vn_station_volumes stretch = {.struct_size = sizeof stretch};
    for (size_t i = 0; vn_get_volume_station(job, i, &stretch); i++) {
        vn_xy path[STEPS + 1];
        vn_station at = {.struct_size = sizeof at};
        for (int k = STEPS; k >= 0; k--) {
            vn_alignment_position(job->scene, alignment,
                                  stretch.from + (stretch.to - stretch.from) * k / STEPS,
                                  (uint32_t)stretch.region, 0, &at, NULL);
            path[k] = vn_on_plan(plan, vn_in_plan(&at.position));
        }
        vn_draw_clipped(figure, pen, path, STEPS + 1, false, plan->window);
        double bearing = at.bearing * VN_PI / 180;
        vn_xy right = {cos(bearing), -sin(bearing)};
        vn_xy label = {path->x + 11 * right.x, path->y + 8 * right.y};
        if (hypot(path->x - named.x, path->y - named.y) < 16 ||
            !vn_window_holds(plan->window, label))
            continue;
        named = *path;
        vn_draw_line(figure, pen, path->x, path->y, label.x, label.y);
        vn_draw_label(figure, NULL, labels, label,
                      vn_station_text(stretch.from, 0, job->out.units).text);
    }
}

static void draw_ramp(vn_sheets *figure, double range, const vn_unit_system *units)
{
    enum { STEPS = 35, LEFT = 98, WIDTH = 70 };
    for (int i = 0; i < STEPS; i++)
        vn_draw_box(figure, (vn_pen){NULL, vn_heat_color((2.0 * i + 1) / STEPS - 1)},
                    (vn_window){LEFT + 2.0 * i, 4, LEFT + 2.0 * i + 2.1, 6.5});
    for (int i = -2; i <= 2; i++)
        vn_draw_text(figure, NULL, labels, LEFT + WIDTH * (i + 2) / 4.0, 7.6,
                     vn_significant(range * i / 2 / units->metres, 3).text);
    vn_draw_text(figure, NULL, labels, LEFT + WIDTH / 2.0, 0.8,
                 vn_say("Cut (−) and fill (+), %s. White has no data.", units->length).text);
}

vn_status vn_report_volume_plan(vn_report *report, const vn_volumes *total, vn_object alignment)
{
    const double left = 5, bottom = 17, tallest = 120; /* millimetres */
    vn_job *job = report->job;
    const vn_unit_system *units = job->out.units;
    painting p = {.extent = vn_no_extent()};
    if (total->map.id && total->area > 0)
        VN_TRY(visit_map(job, total->map, &p));
    draw_boundaries(job, NULL, &p);
    vn_xy size = vn_size_of(p.extent);
    if (!(size.x > 0))
        return VN_OK;
    double scale = fmax(vn_usual_scale(size.x, VN_FIGURE_WIDTH - left - 6, units),
                        vn_usual_scale(size.y, tallest - 4, units));
    double height = vn_clamp(ceil(size.y * 1000 / scale) + 16, 50, tallest);
    p.plan = vn_plan_about(p.extent,
                           (vn_window){left, bottom, VN_FIGURE_WIDTH - 1, bottom + height}, scale);
    vn_report_text(report, VN_BLOCK_HEADING, "Plan");
    vn_sheets *figure = vn_report_figure(report, bottom + height + 1, "Plan of cut and fill");
    if (!figure)
        return VN_OUT_OF_MEMORY;
    if (p.deepest > 0) {
        VN_TRY(draw_map(job, figure, total->map, &p));
        draw_ramp(figure, fmax(total->deepest_cut, total->highest_fill) / p.deepest, units);
    }
    vn_draw_plan_grid(figure, &p.plan, units);
    draw_stations(job, figure, &p.plan, alignment);
    draw_boundaries(job, figure, &p);
    vn_draw_scale_bar(figure, (vn_xy){left + 1, 5}, 75, scale, units);
    vn_draw_text(figure, NULL, (vn_lettering){2.3, .color = VN_INK}, left, 0.8,
                 vn_say("%s when printed at full size", vn_scale_text(scale, units).text).text);
    return VN_OK;
}

/* ---- Mass haul ---- */

typedef struct {
    vn_window shown, window; /* metres along the line, and units of volume; millimetres */
} chart;

static vn_xy on_chart(const chart *c, vn_xy value)
{
    vn_xy shown = vn_size_of(c->shown), size = vn_size_of(c->window);
    return (vn_xy){c->window.left + value.x * size.x / shown.x,
                   c->window.bottom + (value.y - c->shown.bottom) * size.y / shown.y};
}

/* With a NULL figure, it only widens what is shown. */
static void draw_haul(const vn_job *job, vn_sheets *figure, chart *c, double compaction, vn_pen pen)
{
    vn_station_volumes stretch = {.struct_size = sizeof stretch};
    vn_xy from = {0};
    for (size_t i = 0; vn_get_volume_station(job, i, &stretch); i++) {
        double surplus =
            (stretch.cut - stretch.fill / compaction) / vn_cubic_metres(job->out.units);
        vn_xy to = {from.x + fabs(stretch.to - stretch.from), from.y + surplus};
        vn_extend(&c->shown, to);
        if (figure)
            vn_draw_path(figure, pen, (vn_xy[]){on_chart(c, from), on_chart(c, to)}, 2, false);
        from = to;
    }
}

static void draw_haul_grid(const vn_job *job, vn_sheets *figure, const chart *c, double step)
{
    vn_window w = c->window;
    for (int i = (int)lround(c->shown.bottom / step); i <= (int)lround(c->shown.top / step); i++) {
        double y = on_chart(c, (vn_xy){0, i * step}).y;
        vn_draw_line(figure, (vn_pen){NULL, i ? VN_RULE : VN_INK, 0.15}, w.left, y, w.right, y);
        vn_draw_text(figure, NULL, (vn_lettering){2.3, 1, .color = VN_INK}, w.left - 1.5, y - 0.8,
                     vn_figure_text(i * step, vn_decimals_of(step)).text);
    }
    vn_station_volumes stretch = {.struct_size = sizeof stretch};
    double along = 0, named = -INFINITY;
    for (size_t i = 0; vn_get_volume_station(job, i, &stretch); i++) {
        double x = on_chart(c, (vn_xy){along, 0}).x;
        along += fabs(stretch.to - stretch.from);
        if (x - named < 12)
            continue;
        named = x;
        vn_draw_line(figure, (vn_pen){NULL, VN_RULE, 0.15}, x, w.bottom, x, w.top);
        vn_draw_text(figure, NULL, labels, x, w.bottom - 4,
                     vn_station_text(stretch.from, 0, job->out.units).text);
    }
}

vn_status vn_report_mass_haul(vn_report *report)
{
    const vn_job *job = report->job;
    const vn_pen measured = {NULL, 0x1f5fbf, 0.5}, adjusted = {NULL, 0xc77700, 0.35};
    double compaction = job->settings.compaction;
    chart c = {.window = {17, 12, VN_FIGURE_WIDTH - 5, 68}};
    draw_haul(job, NULL, &c, 1, measured);
    if (compaction > 0)
        draw_haul(job, NULL, &c, compaction, adjusted);
    if (c.shown.right == 0)
        return VN_OK;
    double step = vn_round_up_nicely(fmax(vn_size_of(c.shown).y, 0.01) / 8);
    c.shown.bottom = floor(c.shown.bottom / step) * step;
    c.shown.top = (floor(c.shown.top / step) + 1) * step;
    vn_report_text(report, VN_BLOCK_HEADING, "Mass haul");
    vn_sheets *figure = vn_report_figure(report, 70, "Mass-haul diagram");
    if (!figure)
        return VN_OUT_OF_MEMORY;
    draw_haul_grid(job, figure, &c, step);
    if (compaction > 0)
        draw_haul(job, figure, &c, compaction, adjusted);
    draw_haul(job, figure, &c, 1, measured);
    vn_draw_text(
        figure, NULL, labels, VN_FIGURE_WIDTH / 2, 2,
        vn_say("Cut less fill from the first station on, %s. The line rises through cut.%s",
               job->out.units->volume,
               compaction > 0 ? " Blue is as measured, and orange allows for compaction." : "")
            .text);
    return VN_OK;
}
