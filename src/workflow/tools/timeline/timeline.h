/* What the files of the timeline share. Times here are seconds of TDB from J2000. */
#ifndef VN_WORKFLOW_TOOLS_TIMELINE_TIMELINE_H
#define VN_WORKFLOW_TOOLS_TIMELINE_TIMELINE_H

#include "base/error.h"
#include "base/memory.h"

#include <vernier/timeline.h>

typedef struct {
    double from, to;
} vn_period;

typedef VN_ARRAY(vn_period) vn_periods;
typedef VN_ARRAY(vn_timeline_mark) vn_timeline_marks;

/* One kind of event, with one other body. */
typedef struct {
    vn_object other;
    uint32_t kind;
    double step; /* 0: not yet chosen */
} vn_event_quest;

typedef struct {
    vn_period range; /* that is searched, or was; empty: none */
    double step;     /* that suits the subject's own orbit */
    VN_ARRAY(vn_event_quest) quests;
    size_t quest, period; /* the next to be searched */
    bool is_too_long;
    vn_timeline_marks found, events; /* so far; of the last whole search. Their places are times */
} vn_event_search;

enum { VN_MOST_FIGURES = 6 };

typedef struct {
    uint64_t models; /* a hash of those that what follows was made for */
    vn_object first_craft, subject;
    vn_periods covered[2]; /* of the subject, by VN_COVERS_ */
    vn_period bar;         /* empty until it is first asked for */
    double last_now;
    vn_event_search search;

    vn_error notice;
    double held_at; /* the time that the notice is about; NaN: it is about the subject */
    vn_timeline_marks marks;
    vn_timeline_figure figures[VN_MOST_FIGURES];
} vn_timeline_data;

static inline double vn_seconds_of(vn_time time)
{
    return (double)time.seconds + time.fraction;
}

static inline vn_time vn_time_at(double seconds)
{
    vn_time time = {0};
    vn_time_add(&time, seconds, NULL);
    return time;
}

/* ---- subject.c ---- */

/* "" for none. */
const char *vn_tools_name_of(const vn_tools *tools, vn_object object);
/* Whether a mission's file has made the body. */
bool vn_is_craft(const vn_scene *scene, vn_object body);
/* A planet, or a kernel's moon or asteroid: something that a craft is watched from. */
bool vn_is_world(const vn_tools *tools, vn_object body);
/* The first, from that model on. Or none. */
vn_object vn_find_craft(const vn_scene *scene, size_t first_model);
vn_status vn_list_periods(vn_tools *tools, vn_object body, uint64_t kind, vn_periods *out,
                          vn_error *err);
/* About its parent. */
vn_status vn_tools_locate(vn_tools *tools, vn_object body, vn_time time, vn_location *out,
                          vn_error *err);
/* Seconds in which it goes as far as it is from its parent: a sixth of a round orbit. Infinite
   where it has no state. */
double vn_pace_of(vn_tools *tools, vn_object body, double time);
/* Chooses the subject, and brings what depends on it up to date. */
vn_status vn_update_subject(vn_tools *tools, vn_error *err);
void vn_fit_bar(vn_tools *tools);
void vn_free_timeline(vn_tools *tools);

/* ---- following.c ---- */

/* The body whose frame is the scene's, or that carries the model whose frame it is. */
vn_object vn_followed_body(const vn_tools *tools, vn_following *how);
/* As vn_tools_set_time. With a `direction` of 1 or -1 it goes over a gap that way, and succeeds. */
vn_status vn_reach_time(vn_tools *tools, vn_time time, double direction, vn_error *err);
/* While nothing is followed, follows the body that the camera is aimed at, which time would else
   take out of the view at once. */
vn_status vn_tools_hold_target(vn_tools *tools, vn_error *err);
/* Ends a ride, since the user is about to move the camera. True if it was through an instrument. */
bool vn_tools_dismount(vn_tools *tools);
/* Follows it, and goes to it even if it is followed already. */
vn_status vn_tools_go_to_body(vn_tools *tools, vn_object body, vn_error *err);

/* ---- bar.c ---- */

/* Updates the subject, and brings a time that has left the bar back onto it. */
vn_status vn_update_timeline(vn_tools *tools, vn_error *err);

/* ---- scale.c ---- */

/* Their places are times. False without memory. */
bool vn_add_ticks(const vn_allocator *mem, vn_period bar, uint32_t most, vn_timeline_marks *marks);

#endif
