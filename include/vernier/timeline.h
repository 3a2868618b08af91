/* vernier::workflow: a viewer's timeline, and a camera that follows a body. They are part of the
   tools. A host draws a bar from vn_tools_get_timeline, and passes on what the user does to it.
   docs/viewer.md describes what the user sees. A place on the bar is a share of its length. */
#ifndef VERNIER_TIMELINE_H
#define VERNIER_TIMELINE_H

#include <vernier/missions.h>
#include <vernier/tools.h>

VN_BEGIN_DECLS

/* Takes the models of `other`, as vn_scene_merge does. A mission's file brings the planets and a
   time that it covers, and the first one turns the camera to the body that its craft moves about.
   `has_new_view` may be NULL. */
VN_API vn_status vn_tools_merge(vn_tools *tools, vn_scene *other, bool *has_new_view,
                                vn_error *err);

typedef enum {
    VN_FOLLOW_NOTHING, /* the camera stays where it is, about the followed body's parent */
    VN_FOLLOW_PLACE,   /* it moves with the body */
    VN_FOLLOW_ATTITUDE /* and turns with it, so that a craft's model stands still */
} vn_following;

/* Makes the body's frame the scene's. Unless it is followed already, the camera goes to it or to
   its model, and the time to one that is covered. */
VN_API vn_status vn_tools_follow(vn_tools *tools, vn_object body, vn_following how, vn_error *err);

/* Follows a craft, and looks through the instrument that vn_body_instrument gives for that index.
   Like any ride, that ends when the user moves the camera or follows something. */
VN_API vn_status vn_tools_look_through(vn_tools *tools, vn_object craft, size_t instrument,
                                       vn_error *err);

/* Where the scene cannot have that time, or the followed craft is not covered, it takes the nearest
   one that will do and returns VN_OUT_OF_RANGE. The timeline's notice then says why. */
VN_API vn_status vn_tools_set_time(vn_tools *tools, vn_time time, vn_error *err);

typedef enum {
    VN_TIMELINE_RUN,   /* by `amount` seconds, over gaps. VN_OUT_OF_RANGE: it has come to an end */
    VN_TIMELINE_SCRUB, /* to `place` */
    VN_TIMELINE_NEXT,  /* to the next event on the bar */
    VN_TIMELINE_PREVIOUS,
    VN_TIMELINE_ZOOM, /* the bar spans `amount` times as much, and `place` keeps its time */
    VN_TIMELINE_PAN,  /* later times come, by `amount` of the bar's length */
    VN_TIMELINE_FIT   /* the bar spans the subject's coverage, or else some of its orbits */
} vn_timeline_move;

/* If time moves while nothing is followed, a body that the camera is aimed at is followed first. */
VN_API vn_status vn_tools_move_timeline(vn_tools *tools, vn_timeline_move move, double place,
                                        double amount, vn_error *err);
/* Searches the bar's times for the subject's events, for about `seconds`. VN_PENDING: call it
   again. It does nothing while they are up to date. */
VN_API vn_status vn_tools_find_events(vn_tools *tools, double seconds, vn_error *err);

typedef enum {
    VN_MARK_TICK,     /* of the scale */
    VN_MARK_COVERED,  /* files give the subject's position */
    VN_MARK_ATTITUDE, /* and its attitude */
    VN_MARK_CLOSEST,  /* to its parent, or to a moon or planet within 100 of its radii */
    VN_MARK_ECLIPSE
} vn_mark_kind;

typedef struct {
    uint64_t kind;
    double from, to; /* places from 0 to 1, which are equal for an instant */
    double peak;     /* the place of `time`, which for an event is its peak */
    vn_time time;
    char text[112];
} vn_timeline_mark;

typedef struct {
    const char *name;
    char value[48];
} vn_timeline_figure;

/* Its pointers last until the next call with these tools. */
typedef struct {
    uint64_t struct_size;
    vn_object subject; /* the selected body or craft, or the followed one, or the first craft */
    vn_object followed;
    uint64_t following; /* vn_following */
    vn_time from, to;   /* the ends of the bar */
    double now;         /* the place of the scene's time, which may be off the bar */
    const vn_timeline_mark *marks;
    uint64_t mark_count;
    /* The subject's state now: about its parent, or for a craft about a followed planet or moon. */
    const vn_timeline_figure *figures;
    uint64_t figure_count;
    const char *notice;   /* why the subject has no state, or why time was held back; or "" */
    uint32_t is_too_long; /* the bar spans too many orbits to show all events */
} vn_timeline;

/* The scale gets at most `most_ticks`. */
VN_API vn_status vn_tools_get_timeline(vn_tools *tools, uint32_t most_ticks, vn_timeline *out,
                                       vn_error *err);

VN_END_DECLS
#endif
