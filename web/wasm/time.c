/* The clock, the timeline and following a body: setting each, and describing them. */
#include "bridge.h"

#include <string.h>

#define SEARCHING_SECONDS 0.01 /* of each turn, for the timeline's events */

enum { MOST_FOUND = 40 };

static const char *const followings[] = {"nothing", "place", "attitude"};

vn_status call_set_time(call *c)
{
    session *s = c->s;
    vn_time time = vn_scene_time(s->scene);
    if (argument(c, "time"))
        TRY(vn_time_parse(text_argument(c, "time"), &time, c->err));
    if (argument(c, "frame")) { /* so what was followed until now has no say in the time */
        TRY(vn_scene_ride(s->scene, NULL, c->err));
        TRY(vn_scene_set_time(s->scene, time, c->err));
        TRY(vn_scene_set_frame(s->scene, text_argument(c, "frame"), c->err));
    } else if (argument(c, "time")) {
        TRY(vn_tools_set_time(s->tools, time, c->err));
    }
    if (argument(c, "rate"))
        s->time_rate = number_argument(c, "rate");
    return VN_OK;
}

vn_status run_time(call *c, double seconds)
{
    vn_status status = vn_tools_move_timeline(c->s->tools, VN_TIMELINE_RUN, 0, seconds, c->err);
    if (status)
        c->s->time_rate = 0;
    return status == VN_OUT_OF_RANGE ? VN_OK : status; /* the timeline's notice tells of that */
}

vn_status call_move_timeline(call *c)
{
    static const char *const moves[] = {"run", "scrub", "next", "previous", "zoom", "pan", "fit"};
    uint32_t move = VN_TIMELINE_FIT;
    TRY(read_choice(c, "move", moves, COUNT(moves), &move));
    return vn_tools_move_timeline(c->s->tools, move, number_argument(c, "place"),
                                  number_argument(c, "amount"), c->err);
}

vn_status call_set_ticks(call *c)
{
    c->s->most_ticks = id_argument(c, "count");
    return VN_OK;
}

vn_status call_follow(call *c)
{
    uint32_t how = VN_FOLLOW_PLACE;
    TRY(read_choice(c, "how", followings, COUNT(followings), &how));
    return vn_tools_follow(c->s->tools, (vn_object){id_argument(c, "body")}, how, c->err);
}

vn_status call_look_through(call *c)
{
    return vn_tools_look_through(c->s->tools, (vn_object){id_argument(c, "craft")},
                                 id_argument(c, "instrument"), c->err);
}

json_t *describe_body(const vn_scene *scene, vn_object body)
{
    vn_object_info info = {.struct_size = sizeof info};
    if (vn_object_get_info(scene, body, &info, NULL))
        return json_null();
    return json_pack("{siso}", "id", body.id, "name", as_text(info.name ? info.name : ""));
}

vn_status call_find_bodies(call *c)
{
    const char *text = text_argument(c, "text");
    vn_object found[MOST_FOUND];
    size_t count = vn_scene_search_bodies(c->s->scene, text ? text : "", found, COUNT(found));
    json_t *best = json_array();
    for (size_t i = 0; i < count && i < COUNT(found); i++)
        json_array_append_new(best, describe_body(c->s->scene, found[i]));
    return answer(c, json_pack("{sIso}", "count", (json_int_t)count, "best", best));
}

static json_t *as_time(vn_time time)
{
    char text[VN_TIME_TEXT_SIZE];
    return json_string(vn_time_format(time, true, text));
}

static json_t *describe_bar(const session *s, const vn_timeline *timeline)
{
    static const char *const kinds[] = {"tick", "covered", "attitude", "closest", "eclipse"};
    json_t *marks = json_array();
    for (size_t i = 0; i < timeline->mark_count; i++) {
        const vn_timeline_mark *mark = &timeline->marks[i];
        json_array_append_new(marks,
                              json_pack("{ss sf sf sf so so}", "kind", kinds[mark->kind], "from",
                                        mark->from, "to", mark->to, "peak", mark->peak, "time",
                                        as_time(mark->time), "text", as_text(mark->text)));
    }
    json_t *instruments = json_array();
    for (size_t i = 0; vn_body_instrument(s->scene, timeline->subject, i); i++)
        json_array_append_new(instruments,
                              as_text(vn_body_instrument(s->scene, timeline->subject, i)));
    vn_ride ride = {.struct_size = sizeof ride};
    vn_scene_get_ride(s->scene, &ride);
    return json_pack("{so so so so ss so so so sb}", "instruments", instruments, "through",
                     as_text(ride.instrument), "subject",
                     describe_body(s->scene, timeline->subject), "followed",
                     describe_body(s->scene, timeline->followed), "following",
                     followings[timeline->following], "from", as_time(timeline->from), "to",
                     as_time(timeline->to), "marks", marks, "tooLong", timeline->is_too_long);
}

static json_t *describe_present(const vn_timeline *timeline)
{
    json_t *figures = json_array();
    for (size_t i = 0; i < timeline->figure_count; i++)
        json_array_append_new(figures, json_pack("[so]", timeline->figures[i].name,
                                                 as_text(timeline->figures[i].value)));
    return json_pack("{so so so}", "place", as_number(timeline->now), "figures", figures, "notice",
                     as_text(timeline->notice));
}

bool describe_time(const session *s, json_t *state)
{
    vn_timeline timeline = {.struct_size = sizeof timeline};
    bool has_timeline = vn_scene_has_bodies(s->scene);
    bool is_searching =
        has_timeline && vn_tools_find_events(s->tools, SEARCHING_SECONDS, NULL) == VN_PENDING;
    has_timeline = has_timeline && !vn_tools_get_timeline(s->tools, s->most_ticks, &timeline, NULL);
    json_object_update_new(
        state, json_pack("{so sf so so so}", "time", as_time(vn_scene_time(s->scene)), "timeRate",
                         s->time_rate, "frame", as_text(vn_scene_frame(s->scene)), "timeline",
                         has_timeline ? describe_bar(s, &timeline) : json_null(), "present",
                         has_timeline ? describe_present(&timeline) : json_null()));
    return is_searching;
}
