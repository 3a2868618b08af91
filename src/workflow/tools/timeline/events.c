/* The subject's events on the bar, searched for in steps short enough to fit between two frames.
   It starts with the subject's parent, and for a craft with that parent's other children. A body
   that the craft comes near brings its shadow and its own moons into the search. */
#include "base/sort.h"
#include "platform/clock.h"
#include "workflow/tools/tools.h"

#include <stdio.h>

#define NEAR_RADII 100.0
#define MOST_STEPS 1500.0 /* of one search: some 120 round orbits */

enum { PACE_PROBES = 16, LEAST_STEPS = 16 };

static vn_body_info about_body(vn_tools *tools, vn_object body)
{
    vn_body_info about = {.struct_size = sizeof about};
    vn_body_get_info(tools->scene, body, &about, NULL);
    return about;
}

static vn_object parent_of(const vn_tools *tools, vn_object body)
{
    return vn_scene_parent_body(tools->scene, (vn_model){0}, body);
}

static bool add_quest(vn_tools *tools, vn_object other, uint32_t kind)
{
    vn_event_search *search = &tools->timeline.search;
    for (size_t i = 0; i < search->quests.count; i++)
        if (search->quests.items[i].other.id == other.id && search->quests.items[i].kind == kind)
            return true;
    return vn_push(&tools->mem, &search->quests, (vn_event_quest){other, kind});
}

/* Its shadow, and for a craft the approaches to those of its children that have a size. */
static bool add_quests_near(vn_tools *tools, vn_object body)
{
    vn_scene *scene = tools->scene;
    vn_object subject = tools->timeline.subject;
    bool ok =
        about_body(tools, body).flags & VN_BODY_STAR || add_quest(tools, body, VN_EVENT_ECLIPSE);
    for (size_t i = 0; vn_is_craft(scene, subject) && i < vn_scene_model_count(scene); i++) {
        for (size_t index = 0; ok; index++) {
            vn_object child = vn_model_object(scene, vn_scene_model(scene, i), index);
            vn_body_info about = about_body(tools, child);
            if (about.radii[0] == 0 || about.flags & VN_BODY_CATALOGUED)
                break;
            if (about.radii[0] > 1 && child.id != subject.id &&
                parent_of(tools, child).id == body.id)
                ok = add_quest(tools, child, VN_EVENT_CLOSEST);
        }
    }
    return ok;
}

/* The part of the search's range that one of the subject's periods covers. It may be empty. */
static vn_period period_to_search(const vn_timeline_data *line, size_t index)
{
    const vn_periods *covered = &line->covered[VN_COVERS_POSITION];
    vn_period range = line->search.range;
    if (!covered->count)
        return range;
    /* A search's own rounding must not take it past an end. */
    return (vn_period){vn_max(range.from, covered->items[index].from + 1e-3),
                       vn_min(range.to, covered->items[index].to - 1e-3)};
}

static size_t period_count(const vn_timeline_data *line)
{
    size_t count = line->covered[VN_COVERS_POSITION].count;
    return count ? count : 1;
}

/* Half of the body's least pace. */
static double step_for(vn_tools *tools, vn_object body)
{
    const vn_timeline_data *line = &tools->timeline;
    double pace = INFINITY, length = line->search.range.to - line->search.range.from;
    for (size_t i = 0; i < period_count(line); i++) {
        vn_period period = period_to_search(line, i);
        double probes = ceil((period.to - period.from) / length * PACE_PROBES);
        for (int probe = 0; probe < vn_max(probes, 0); probe++) {
            double time = period.from + (period.to - period.from) * (probe + 0.5) / probes;
            pace = vn_min(pace, vn_pace_of(tools, body, time));
        }
    }
    return pace / 2;
}

static vn_status start_search(vn_tools *tools, vn_error *err)
{
    vn_timeline_data *line = &tools->timeline;
    vn_event_search *search = &line->search;
    search->range = line->bar;
    search->quests.count = search->found.count = search->quest = search->period = 0;
    search->is_too_long = false;
    vn_object parent = parent_of(tools, line->subject);
    if (!parent.id)
        return VN_OK;
    search->step = step_for(tools, line->subject);
    if (add_quest(tools, parent, VN_EVENT_CLOSEST) && add_quests_near(tools, parent))
        return VN_OK;
    search->range = (vn_period){0};
    return vn_fail_memory(err);
}

typedef struct {
    vn_tools *tools;
    vn_event_quest quest;
    vn_sight sight;
    bool is_parent, has_come_near;
} finding;

/* Both are located about the subject's parent. To locate one about the other would warn of the
   figure of each moon that is only passed from afar. */
static bool is_near(const finding *f, vn_time time)
{
    vn_location own, other = {.struct_size = sizeof other};
    if (vn_tools_locate(f->tools, f->tools->timeline.subject, time, &own, NULL) != VN_OK)
        return false;
    vn_sight sight = VN_INIT(vn_sight, .target = f->sight.from, .from = own.from);
    double reach = NEAR_RADII * about_body(f->tools, f->quest.other).radii[0];
    return vn_scene_locate(f->tools->scene, &sight, time, &other, NULL) == VN_OK &&
           vn_distance(vn_load(own.position), vn_load(other.position)) <= reach;
}

static vn_status take_event(void *user, const vn_event *event)
{
    finding *f = user;
    vn_timeline_mark mark = {VN_MARK_ECLIPSE, vn_seconds_of(event->begin),
                             vn_seconds_of(event->end), vn_seconds_of(event->peak), event->peak};
    const char *name = vn_tools_name_of(f->tools, f->quest.other);
    if (f->quest.kind == VN_EVENT_CLOSEST) {
        if (!f->is_parent && !is_near(f, event->peak))
            return VN_OK;
        vn_location at = {.struct_size = sizeof at};
        VN_TRY(vn_scene_locate(f->tools->scene, &f->sight, event->peak, &at, NULL));
        char height[VN_DISTANCE_TEXT_SIZE];
        snprintf(mark.text, sizeof mark.text, "Closest to %.48s, %s above it", name,
                 vn_distance_format(vn_max(at.height, 0), height));
        mark.kind = VN_MARK_CLOSEST;
        f->has_come_near = !f->is_parent;
    } else {
        snprintf(mark.text, sizeof mark.text, "%s by %.48s",
                 event->is_total ? "Eclipsed" : "Partly eclipsed", name);
    }
    bool is_kept = vn_push(&f->tools->mem, &f->tools->timeline.search.found, mark);
    return is_kept ? VN_OK : VN_OUT_OF_MEMORY;
}

/* A body that has no state at some time ends the search there, and what was found is kept. */
static vn_status search_period(vn_tools *tools, vn_event_quest quest, vn_period period,
                               vn_error *err)
{
    vn_timeline_data *line = &tools->timeline;
    double length = period.to - period.from;
    if (!(length > 0))
        return VN_OK;
    const char *other = vn_tools_name_of(tools, quest.other);
    finding f = {tools, quest,
                 VN_INIT(vn_sight, .target = vn_tools_name_of(tools, line->subject), .from = other),
                 quest.other.id == parent_of(tools, line->subject).id};
    vn_search options =
        VN_INIT(vn_search, .kind = quest.kind, .start = vn_time_at(period.from),
                .stop = vn_time_at(period.to), .step = vn_min(quest.step, length / LEAST_STEPS));
    vn_status status = vn_scene_find_events(tools->scene, &f.sight, &options, take_event, &f, NULL);
    bool lacks_memory = status == VN_OUT_OF_MEMORY;
    if (f.has_come_near && !lacks_memory)
        lacks_memory = !add_quests_near(tools, quest.other);
    return lacks_memory ? vn_fail_memory(err) : VN_OK;
}

static vn_status take_step(vn_tools *tools, vn_error *err)
{
    vn_timeline_data *line = &tools->timeline;
    vn_event_search *search = &line->search;
    vn_event_quest *quest = &search->quests.items[search->quest];
    bool is_parent = quest->other.id == parent_of(tools, line->subject).id;
    if (quest->step == 0)
        quest->step =
            is_parent ? search->step : vn_min(search->step, step_for(tools, quest->other));
    vn_period first = period_to_search(line, 0);
    vn_period last = period_to_search(line, period_count(line) - 1);
    bool is_too_long = (last.to - first.from) / quest->step > MOST_STEPS;
    search->is_too_long |= is_too_long;
    if (!is_too_long)
        VN_TRY(search_period(tools, *quest, period_to_search(line, search->period), err));
    search->period++;
    if (is_too_long || search->period == period_count(line)) {
        search->period = 0;
        search->quest++;
    }
    return VN_OK;
}

static int by_peak(const void *a, const void *b)
{
    return VN_COMPARE(((const vn_timeline_mark *)a)->peak, ((const vn_timeline_mark *)b)->peak);
}

vn_status vn_tools_find_events(vn_tools *tools, double seconds, vn_error *err)
{
    VN_TRY(vn_update_timeline(tools, err));
    vn_timeline_data *line = &tools->timeline;
    vn_event_search *search = &line->search;
    bool is_within = line->bar.from >= search->range.from && line->bar.to <= search->range.to;
    bool is_same = line->bar.from == search->range.from && line->bar.to == search->range.to;
    if (!is_within || (search->is_too_long && !is_same))
        VN_TRY(start_search(tools, err));
    if (search->quest == search->quests.count)
        return VN_OK;

    double deadline = vn_seconds_now() + seconds;
    do
        VN_TRY(take_step(tools, err));
    while (search->quest < search->quests.count && vn_seconds_now() < deadline);
    if (search->quest < search->quests.count)
        return VN_PENDING;
    vn_timeline_marks found = search->found;
    search->found = search->events;
    search->events = found;
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_peak);
    return VN_OK;
}
