/* The bar: moving time and the bar's own span, and describing both for a host to draw. */
#include "workflow/tools/tools.h"
#include "workflow/units.h"

#include <stdio.h>

#define SHORTEST_BAR 2.0 /* seconds */
#define EARLIEST (-6e10) /* the year 98 */
#define LATEST 9e10      /* the year 4851 */
#define SAME_TIME 0.01   /* seconds: an event this near is the present one */
#define LEAD 0.1         /* of the bar, behind a time that has run off it */

static void set_bar(vn_timeline_data *line, double from, double length)
{
    length = vn_clamp(length, SHORTEST_BAR, LATEST - EARLIEST);
    from = vn_clamp(from, EARLIEST, LATEST - length);
    line->bar = (vn_period){from, from + length};
}

vn_status vn_update_timeline(vn_tools *tools, vn_error *err)
{
    VN_TRY(vn_update_subject(tools, err));
    vn_timeline_data *line = &tools->timeline;
    double now = vn_seconds_of(vn_scene_time(tools->scene)), length = line->bar.to - line->bar.from;
    double slack = length * 1e-9;
    bool is_off = now < line->bar.from - slack || now > line->bar.to + slack;
    if (is_off && now != line->last_now)
        set_bar(line, now - length * (now > line->bar.to ? LEAD : 1 - LEAD), length);
    line->last_now = now;
    return VN_OK;
}

/* Where time is held back, the notice says so. */
static vn_status go_near(vn_tools *tools, vn_time time, vn_error *err)
{
    vn_status status = vn_reach_time(tools, time, 0, err);
    return status == VN_OUT_OF_RANGE ? VN_OK : status;
}

static vn_status go_to_event(vn_tools *tools, double direction, vn_error *err)
{
    VN_TRY(vn_tools_find_events(tools, INFINITY, err));
    const vn_timeline_marks *events = &tools->timeline.search.events;
    double now = vn_seconds_of(vn_scene_time(tools->scene));
    for (size_t i = 0; i < events->count; i++) {
        const vn_timeline_mark *event = &events->items[direction > 0 ? i : events->count - 1 - i];
        if ((event->peak - now) * direction > SAME_TIME)
            return go_near(tools, event->time, err);
    }
    return VN_OK;
}

vn_status vn_tools_move_timeline(vn_tools *tools, vn_timeline_move move, double place,
                                 double amount, vn_error *err)
{
    VN_TRY(vn_update_timeline(tools, err));
    if (!isfinite(place) || !isfinite(amount))
        return vn_fail(err, VN_BAD_ARGUMENT, "a move of the timeline needs finite numbers");
    vn_timeline_data *line = &tools->timeline;
    double length = line->bar.to - line->bar.from;
    place = vn_clamp(place, 0, 1);
    vn_time time = vn_scene_time(tools->scene);
    if (move <= VN_TIMELINE_PREVIOUS)
        VN_TRY(vn_tools_hold_target(tools, err));
    switch (move) {
    case VN_TIMELINE_RUN:
        VN_TRY(vn_time_add(&time, amount, err));
        return vn_reach_time(tools, time, amount < 0 ? -1 : 1, err);
    case VN_TIMELINE_SCRUB:
        return go_near(tools, vn_time_at(line->bar.from + place * length), err);
    case VN_TIMELINE_NEXT:
    case VN_TIMELINE_PREVIOUS:
        return go_to_event(tools, move == VN_TIMELINE_NEXT ? 1 : -1, err);
    case VN_TIMELINE_ZOOM:
        amount = vn_clamp(length * amount, SHORTEST_BAR, LATEST - EARLIEST);
        set_bar(line, line->bar.from + place * (length - amount), amount);
        return VN_OK;
    case VN_TIMELINE_PAN:
        set_bar(line, line->bar.from + amount * length, length);
        return VN_OK;
    case VN_TIMELINE_FIT:
        vn_fit_bar(tools);
        return VN_OK;
    }
    return vn_fail(err, VN_BAD_ARGUMENT, "there is no move %d of the timeline", (int)move);
}

static double place_of(vn_period bar, double time)
{
    return (time - bar.from) / (bar.to - bar.from);
}

/* Periods that no screen could tell apart become one, so that there are never very many. */
static bool add_periods(vn_tools *tools, const vn_periods *periods, vn_mark_kind kind)
{
    vn_timeline_data *line = &tools->timeline;
    double least_gap = (line->bar.to - line->bar.from) / 4000;
    for (size_t i = 0; i < periods->count; i++) {
        vn_period period = periods->items[i];
        vn_timeline_mark *last = vn_last(&line->marks);
        vn_timeline_mark mark = {kind, period.from, period.to, period.from,
                                 vn_time_at(period.from)};
        if (period.to < line->bar.from || period.from > line->bar.to)
            continue;
        if (last && last->kind == kind && period.from - last->to < least_gap)
            last->to = period.to;
        else if (!vn_push(&tools->mem, &line->marks, mark))
            return false;
    }
    return true;
}

static vn_status list_marks(vn_tools *tools, uint32_t most_ticks, vn_error *err)
{
    vn_timeline_data *line = &tools->timeline;
    const vn_timeline_marks *events = &line->search.events;
    line->marks.count = 0;
    bool ok = vn_add_ticks(&tools->mem, line->bar, most_ticks, &line->marks) &&
              add_periods(tools, &line->covered[VN_COVERS_POSITION], VN_MARK_COVERED) &&
              add_periods(tools, &line->covered[VN_COVERS_ATTITUDE], VN_MARK_ATTITUDE);
    for (size_t i = 0; ok && i < events->count; i++)
        if (events->items[i].to >= line->bar.from && events->items[i].from <= line->bar.to)
            ok = vn_push(&tools->mem, &line->marks, events->items[i]);
    for (size_t i = 0; i < line->marks.count; i++) {
        vn_timeline_mark *mark = &line->marks.items[i];
        mark->from = vn_clamp(place_of(line->bar, mark->from), 0, 1);
        mark->to = vn_clamp(place_of(line->bar, mark->to), 0, 1);
        mark->peak = place_of(line->bar, mark->peak);
    }
    return ok ? VN_OK : vn_fail_memory(err);
}

static vn_timeline_figure figure_of(const char *name, double value, int decimals, const char *unit)
{
    vn_timeline_figure figure = {name};
    snprintf(figure.value, sizeof figure.value, "%.36s%s", vn_figure_text(value, decimals).text,
             unit);
    return figure;
}

static vn_timeline_figure length_figure(const char *name, double metres)
{
    vn_timeline_figure figure = figure_of(name, metres / 1000, 1, " km");
    if (fabs(metres) >= 1e10)
        vn_distance_format(metres, figure.value);
    return figure;
}

static void describe_subject(vn_tools *tools, vn_timeline *out)
{
    vn_timeline_data *line = &tools->timeline;
    vn_time now = vn_scene_time(tools->scene);
    bool is_held = line->held_at == vn_seconds_of(now);
    out->notice = is_held ? line->notice.message : "";
    if (!vn_scene_parent_body(tools->scene, (vn_model){0}, line->subject).id)
        return;
    bool watches_from_afar =
        vn_is_world(tools, out->followed) && !vn_is_world(tools, line->subject);
    vn_sight sight =
        VN_INIT(vn_sight, .target = vn_tools_name_of(tools, line->subject),
                .from = watches_from_afar ? vn_tools_name_of(tools, out->followed) : NULL);
    vn_location at = {.struct_size = sizeof at};
    if (vn_scene_locate(tools->scene, &sight, now, &at, is_held ? NULL : &line->notice) != VN_OK) {
        out->notice = line->notice.message;
        return;
    }
    vn_timeline_figure *figures = line->figures;
    figures[0] = (vn_timeline_figure){"About"};
    snprintf(figures[0].value, sizeof figures[0].value, "%s", at.from);
    figures[1] = length_figure("Distance", at.distance);
    figures[2] = figure_of("Speed", vn_length(vn_load(at.velocity)) / 1000, 3, " km/s");
    figures[3] = length_figure("Height", at.height);
    figures[4] = figure_of("Latitude", fabs(at.latitude), 3, at.latitude < 0 ? "° S" : "° N");
    figures[5] = figure_of("Longitude", fabs(at.longitude), 3, at.longitude < 0 ? "° W" : "° E");
    out->figure_count = isnan(at.height) ? 3 : VN_MOST_FIGURES;
}

vn_status vn_tools_get_timeline(vn_tools *tools, uint32_t most_ticks, vn_timeline *out,
                                vn_error *err)
{
    VN_TRY(vn_update_timeline(tools, err));
    VN_TRY(list_marks(tools, most_ticks, err));
    vn_timeline_data *line = &tools->timeline;
    vn_following how;
    vn_object followed = vn_followed_body(tools, &how);
    vn_timeline timeline = {.subject = line->subject,
                            .followed = followed,
                            .following = how,
                            .from = vn_time_at(line->bar.from),
                            .to = vn_time_at(line->bar.to),
                            .now = place_of(line->bar, line->last_now),
                            .marks = line->marks.items,
                            .mark_count = line->marks.count,
                            .figures = line->figures,
                            .is_too_long = line->search.is_too_long};
    describe_subject(tools, &timeline);
    return vn_sized_write(out, &timeline, sizeof timeline, err);
}
