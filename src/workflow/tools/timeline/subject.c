/* The body that the timeline is about, with its coverage and its pace. */
#include "base/map.h"
#include "workflow/tools/tools.h"

#define YEAR 31557600.0
#define USUAL_PACES 50         /* on a bar that has no coverage to fit: eight round orbits */
#define LARGEST_SPACECRAFT 100 /* metres of radius */
#define MARGIN 0.03            /* of the coverage, at each end of the bar */

const char *vn_tools_name_of(const vn_tools *tools, vn_object object)
{
    vn_object_info info = {.struct_size = sizeof info};
    vn_object_get_info(tools->scene, object, &info, NULL);
    return info.name ? info.name : "";
}

static bool holds_craft(const vn_scene *scene, vn_model model)
{
    static const char *const formats[] = {"spice", "oem", "omm", "tle"};
    vn_model_info info = {.struct_size = sizeof info};
    vn_model_get_info(scene, model, &info, NULL);
    for (size_t i = 0; info.format && i < VN_COUNT(formats); i++)
        if (strcmp(info.format, formats[i]) == 0)
            return true;
    return false;
}

bool vn_is_craft(const vn_scene *scene, vn_object body)
{
    vn_object_info info = {.struct_size = sizeof info};
    return vn_object_get_info(scene, body, &info, NULL) == VN_OK && holds_craft(scene, info.model);
}

/* A kernel lists its bodies by rising number, and those of spacecraft are negative. */
vn_object vn_find_craft(const vn_scene *scene, size_t first_model)
{
    for (size_t i = first_model; i < vn_scene_model_count(scene); i++) {
        vn_model model = vn_scene_model(scene, i);
        vn_object_info info = {.struct_size = sizeof info};
        vn_object first = vn_model_object(scene, model, 0);
        vn_object_get_info(scene, first, &info, NULL);
        if (info.visible && holds_craft(scene, model))
            return first;
    }
    return (vn_object){0};
}

typedef struct {
    const vn_allocator *mem;
    vn_object body;
    uint64_t kind;
    vn_periods *periods;
    vn_error *err;
} listing;

static vn_status take_period(void *user, const vn_coverage *interval)
{
    const listing *l = user;
    if (interval->body.id != l->body.id || interval->kind != l->kind)
        return VN_OK;
    vn_period period = {vn_seconds_of(interval->begin), vn_seconds_of(interval->end)};
    return vn_push(l->mem, l->periods, period) ? VN_OK : vn_fail_memory(l->err);
}

vn_status vn_list_periods(vn_tools *tools, vn_object body, uint64_t kind, vn_periods *out,
                          vn_error *err)
{
    out->count = 0;
    if (!vn_is_craft(tools->scene, body))
        return VN_OK;
    listing l = {&tools->mem, body, kind, out, err};
    return vn_scene_list_coverage(tools->scene, take_period, &l, err);
}

vn_status vn_tools_locate(vn_tools *tools, vn_object body, vn_time time, vn_location *out,
                          vn_error *err)
{
    *out = (vn_location){.struct_size = sizeof *out};
    vn_sight sight = VN_INIT(vn_sight, .target = vn_tools_name_of(tools, body));
    return vn_scene_locate(tools->scene, &sight, time, out, err);
}

double vn_pace_of(vn_tools *tools, vn_object body, double time)
{
    vn_location at;
    if (vn_tools_locate(tools, body, vn_time_at(time), &at, NULL) != VN_OK)
        return INFINITY;
    double pace = at.distance / vn_length(vn_load(at.velocity));
    return pace > 0 ? pace : INFINITY;
}

void vn_fit_bar(vn_tools *tools)
{
    vn_timeline_data *line = &tools->timeline;
    const vn_periods *covered = &line->covered[VN_COVERS_POSITION];
    double now = vn_seconds_of(vn_scene_time(tools->scene));
    line->last_now = now;
    if (covered->count) {
        vn_period all = {covered->items->from, covered->items[covered->count - 1].to};
        double margin = vn_max((all.to - all.from) * MARGIN, 1);
        line->bar = (vn_period){all.from - margin, all.to + margin};
        return;
    }
    double pace = line->subject.id ? vn_pace_of(tools, line->subject, now) : INFINITY;
    double length = vn_clamp(USUAL_PACES * pace, 3600, YEAR);
    line->bar = (vn_period){now - length / 4, now + length * 3 / 4};
}

static vn_object selected_body(const vn_tools *tools)
{
    if (tools->selection.count != 1)
        return (vn_object){0};
    vn_object selected = tools->selection.items[0];
    vn_object_info info = {.struct_size = sizeof info};
    vn_object_get_info(tools->scene, selected, &info, NULL);
    bool has_parent = vn_scene_parent_body(tools->scene, (vn_model){0}, selected).id != 0;
    return has_parent ? selected : vn_scene_parent_body(tools->scene, info.model, (vn_object){0});
}

bool vn_is_world(const vn_tools *tools, vn_object body)
{
    vn_body_info about = {.struct_size = sizeof about};
    if (vn_body_get_info(tools->scene, body, &about, NULL) != VN_OK)
        return false;
    vn_object orbited =
        vn_scene_parent_body(tools->scene, (vn_model){0}, tools->timeline.first_craft);
    return !vn_is_craft(tools->scene, body) || about.radii[0] > LARGEST_SPACECRAFT ||
           body.id == orbited.id;
}

/* A followed planet gives way to a craft, whose mission it is that is being watched. */
static vn_object choose_subject(const vn_tools *tools)
{
    vn_object selected = selected_body(tools), first_craft = tools->timeline.first_craft;
    vn_object followed = vn_followed_body(tools, &(vn_following){0});
    if (selected.id)
        return selected;
    return first_craft.id && (!followed.id || vn_is_world(tools, followed)) ? first_craft
                                                                            : followed;
}

vn_status vn_update_subject(vn_tools *tools, vn_error *err)
{
    VN_REQUIRE(tools, err);
    vn_timeline_data *line = &tools->timeline;
    uint64_t models = 1;
    for (size_t i = 0; i < vn_scene_model_count(tools->scene); i++)
        models = vn_mix(models + vn_scene_model(tools->scene, i).id);
    bool has_new_models = models != line->models;
    if (has_new_models)
        line->first_craft = vn_find_craft(tools->scene, 0);
    vn_object subject = choose_subject(tools);
    if (!has_new_models && subject.id == line->subject.id)
        return VN_OK;

    line->models = 0; /* so that a failure is tried again */
    for (uint64_t kind = 0; kind < VN_COUNT(line->covered); kind++)
        VN_TRY(vn_list_periods(tools, subject, kind, &line->covered[kind], err));
    bool is_new = subject.id != line->subject.id, is_first = !(line->bar.to > line->bar.from);
    line->models = models;
    line->subject = subject;
    line->search.range = (vn_period){0};
    line->search.events.count = 0;
    /* A click on a planet leaves a mission's bar as it is. */
    bool suits_bar =
        !vn_is_world(tools, subject) || subject.id == line->first_craft.id || !line->first_craft.id;
    if (is_first || (is_new && suits_bar))
        vn_fit_bar(tools);
    return VN_OK;
}

void vn_free_timeline(vn_tools *tools)
{
    vn_timeline_data *line = &tools->timeline;
    const void *blocks[] = {line->covered[0].items,    line->covered[1].items,
                            line->search.quests.items, line->search.found.items,
                            line->search.events.items, line->marks.items};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(&tools->mem, blocks[i]);
}
