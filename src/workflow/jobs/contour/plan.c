/* Contours as a plan, on one sheet or tiled over several.

   A major line is labelled about every LABEL_SPACING, where it is nearly straight for the length of
   the label and no other label is near. Lines stay whole under their labels. */
#include "workflow/jobs/contour/contour.h"

#include "workflow/paper/frame.h"

/* Millimetres. */
#define LABEL_SPACING 90.0
#define LABEL_CELL 6.0 /* a label keeps the cells around its own free */
#define FINEST 0.05    /* that paper shows */

static const vn_pen minor_pen = {"Minor contours", 0xb98a5e, 0.13};
static const vn_pen major_pen = {"Major contours", 0x7a4518, 0.32};

typedef struct {
    double height;
    bool major, closed;
    size_t first, count;
    vn_window extent;
} line;

typedef struct {
    vn_job *job;
    VN_ARRAY(line) lines;
    VN_ARRAY(vn_xy) points, path; /* the path is a line on paper */
    vn_window extent;
    bool has_major, is_cad;
    vn_sheets sheets;
    vn_map taken; /* the cells of the sheet that have a label */
} plotting;

static vn_status keep_contour(void *user, const vn_contour *contour)
{
    plotting *p = user;
    line kept = {contour->height, contour->major,         contour->closed,
                 p->points.count, (size_t)contour->count, vn_no_extent()};
    bool ok = true;
    for (size_t i = 0; ok && i < kept.count; i++) {
        vn_xy point = vn_in_plan(&contour->points[i]);
        vn_extend(&kept.extent, point);
        vn_extend(&p->extent, point);
        ok = vn_push(p->sheets.mem, &p->points, point);
    }
    p->has_major |= kept.major;
    return ok && vn_push(p->sheets.mem, &p->lines, kept) ? VN_OK : vn_fail_memory(&p->job->err);
}

static double distance(vn_xy a, vn_xy b)
{
    return hypot(b.x - a.x, b.y - a.y);
}

/* False if none of it is on the sheet. */
static bool trace(plotting *p, const vn_plan *plan, const line *l)
{
    vn_xy low = vn_on_plan(plan, (vn_xy){l->extent.left, l->extent.bottom});
    vn_xy high = vn_on_plan(plan, (vn_xy){l->extent.right, l->extent.top});
    vn_window w = plan->window;
    p->sheets.failed |= !vn_reserve(p->sheets.mem, &p->path, l->count);
    if (p->sheets.failed || high.x < w.left || low.x > w.right || high.y < w.bottom ||
        low.y > w.top)
        return false;
    p->path.count = 0;
    for (size_t i = 0; i < l->count; i++) {
        vn_xy point = vn_on_plan(plan, p->points.items[l->first + i]);
        bool is_end = i == 0 || i + 1 == l->count;
        if (is_end || p->is_cad || distance(p->path.items[p->path.count - 1], point) > FINEST)
            p->path.items[p->path.count++] = point;
    }
    double unit = p->job->out.units->metres; /* so that 410 ft is not 410.0000001 */
    p->sheets.level = round(l->height / unit * 1e6) / 1e6 * unit;
    return true;
}

/* ---- Labels ---- */

static uint64_t cell_of(vn_xy place, int right, int up)
{
    uint64_t column = (uint64_t)(place.x / LABEL_CELL + right + 2);
    return vn_mix(column << 32 | (uint64_t)(place.y / LABEL_CELL + up + 2));
}

static bool claim(plotting *p, vn_xy place)
{
    for (int i = 0; i < 9; i++)
        if (vn_map_get(&p->taken, cell_of(place, i % 3 - 1, i / 3 - 1)) != VN_NONE)
            return false;
    uint32_t *slot = vn_map_slot(p->sheets.mem, &p->taken, cell_of(place, 0, 0));
    p->sheets.failed |= !slot;
    if (slot)
        *slot = 0;
    return slot != NULL;
}

/* The place that far along the path from point `*at`, which moves to the start of its segment. */
static bool walk(const plotting *p, size_t *at, vn_xy *place, double length)
{
    for (; *at + 1 < p->path.count; ++*at) {
        vn_xy next = p->path.items[*at + 1];
        double left = distance(*place, next);
        if (left > length) {
            *place = (vn_xy){place->x + (next.x - place->x) * length / left,
                             place->y + (next.y - place->y) * length / left};
            return true;
        }
        length -= left;
        *place = next;
    }
    return false;
}

static void label_path(plotting *p, vn_window window, const char *text)
{
    vn_lettering lettering = {2.2, .color = major_pen.color};
    double width = vn_sheet_text_width(text, lettering) + 1;
    window = (vn_window){window.left + 4, window.bottom + 4, window.right - 4, window.top - 4};
    size_t at = 0;
    vn_xy start = p->path.items[0];
    double ahead = 2 * width;
    while (walk(p, &at, &start, ahead)) {
        size_t end_at = at;
        vn_xy middle = start;
        walk(p, &end_at, &middle, width / 2);
        vn_xy end = middle;
        if (!walk(p, &end_at, &end, width / 2))
            return;
        bool suits = distance(start, end) > 0.92 * width && vn_window_holds(window, middle);
        bool is_placed = suits && claim(p, middle);
        ahead = is_placed ? LABEL_SPACING : width / 2;
        lettering.angle = remainder(atan2(end.y - start.y, end.x - start.x), VN_PI); /* upright */
        if (is_placed)
            vn_draw_label(&p->sheets, "Contour labels", lettering, middle, text);
    }
}

/* ---- Sheets ---- */

static void draw_sheet(plotting *p, const vn_sheet_frame *frame, const vn_plan *plan)
{
    const vn_unit_system *units = p->job->out.units;
    vn_draw_sheet_frame(&p->sheets, frame);
    for (size_t i = 0; i < p->lines.count; i++) {
        const line *l = &p->lines.items[i];
        if (trace(p, plan, l))
            vn_draw_clipped(&p->sheets, l->major ? major_pen : minor_pen, p->path.items,
                            p->path.count, l->closed, plan->window);
    }
    for (size_t i = 0; i < p->lines.count; i++) {
        const line *l = &p->lines.items[i];
        if ((l->major || !p->has_major) && trace(p, plan, l))
            label_path(p, plan->window, vn_up_to_decimals(l->height / units->metres, 3).text);
    }
    vn_map_free(p->sheets.mem, &p->taken);
    vn_draw_plan_grid(&p->sheets, plan, units);
}

static void add_legend(const vn_job *job, vn_sheet_frame *frame)
{
    const vn_unit_system *units = job->out.units;
    double interval = job->settings.interval / units->metres;
    double major = interval * (job->settings.major > 0 ? job->settings.major : 5);
    vn_pen pens[] = {major_pen, minor_pen};
    pens[0].layer = pens[1].layer = "Sheet"; /* the samples are no contours */
    vn_frame_add_legend(
        frame, pens[0],
        vn_say("Major contour, every %s %s", vn_significant(major, 6).text, units->length).text);
    vn_frame_add_legend(
        frame, pens[1],
        vn_say("Contour, every %s %s", vn_significant(interval, 6).text, units->length).text);
}

static vn_status draw_plan(plotting *p)
{
    vn_job *job = p->job;
    vn_sheet_frame frame = vn_frame_of(job, "Contour plan", (vn_model){0});
    vn_window extent = p->lines.count ? p->extent : (vn_window){0, 0, 1, 1};
    vn_xy size = vn_size_of(extent), room = vn_size_of(vn_frame_window(&frame));
    if (frame.scale == 0)
        frame.scale = fmax(vn_usual_scale(size.x, room.x - 1, job->out.units),
                           vn_usual_scale(size.y, room.y - 1, job->out.units));
    double metres = frame.scale / 1000;
    vn_xy tiles = {floor(size.x / metres / room.x) + 1, floor(size.y / metres / room.y) + 1};
    VN_TRY(vn_frame_count_sheets(job, &frame, tiles.x * tiles.y));
    if (p->is_cad && frame.sheet_count > 1) { /* frames at true coordinates would overlap */
        frame.paper.x += room.x * (tiles.x - 1);
        frame.paper.y += room.y * (tiles.y - 1);
        frame.paper_name = NULL;
        frame.sheet_count = 1;
        tiles = (vn_xy){1, 1};
    }
    add_legend(job, &frame);
    const vn_plan middle = vn_plan_about(extent, vn_frame_window(&frame), frame.scale);
    for (size_t i = 0; i < frame.sheet_count; i++) {
        size_t row = i / (size_t)tiles.x, column = i % (size_t)tiles.x;
        vn_plan plan = middle;
        plan.corner.x += ((double)column - (tiles.x - 1) / 2) * room.x * metres;
        plan.corner.y -= ((double)row - (tiles.y - 1) / 2) * room.y * metres;
        if (frame.sheet_count > 1)
            frame.note = vn_say("Row %zu of %d from the north, column %zu of %d from the west",
                                row + 1, (int)tiles.y, column + 1, (int)tiles.x);
        draw_sheet(p, &frame, &plan);
    }
    double origin[] = {middle.corner.x - middle.window.left * metres,
                       middle.corner.y - middle.window.bottom * metres, 0};
    VN_TRY(vn_pos_offset(&p->sheets.origin, origin, &job->err));
    p->sheets.metres = metres;
    return vn_save_sheets(job, &p->sheets, frame.title, job->settings.output);
}

vn_status vn_save_contour_plan(vn_job *job, const vn_contour_options *how)
{
    const vn_allocator *mem = &job->host.allocator;
    plotting p = {job, .extent = vn_no_extent(), .sheets = {mem},
                  .is_cad = vn_name_ends_in(job->settings.output, "dxf")};
    vn_status status = vn_job_protect_inputs(job, job->settings.output);
    if (!status)
        status = vn_scene_visit_contours(job->scene, how, keep_contour, &p, &job->err);
    if (!status)
        status = draw_plan(&p);
    vn_free(mem, p.lines.items);
    vn_free(mem, p.points.items);
    vn_free(mem, p.path.items);
    vn_sheets_free(&p.sheets);
    return status;
}
