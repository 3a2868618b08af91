/* Motion that comes from a source with coverage in time, such as a mission's file. Everything here
   is in metres and seconds, in the axes of the ICRF (the equator of J2000). A time that the source
   does not cover is VN_OUT_OF_RANGE, with a message that says what is covered. */
#ifndef VN_SKY_MISSIONS_MOTION_H
#define VN_SKY_MISSIONS_MOTION_H

#include "sky/body.h"

/* What a state rests on that its user should be told of. */
enum {
    VN_NOTE_OLD_ELEMENTS = 1,
    VN_NOTE_BARYCENTRE = 2,
    VN_NOTE_NOT_FROM_KERNELS = 4,
    VN_NOTE_OUTSIDE_THEORY = 8
};

typedef struct {
    vn_vec3 position, velocity;
    unsigned notes;
} vn_course;

/* A time, with what all bodies share of it. */
typedef struct {
    const vn_scene *scene;
    vn_time time;
    double utc;                           /* as vn_utc_seconds gives it */
    vn_mat3 from_teme;                    /* to the ICRF */
    vn_mat3 to_scene;                     /* from the ICRF to the scene's inertial axes */
    const struct vn_ephemeris *ephemeris; /* of the scene's kernels, or NULL */
    bool is_for_centre;                   /* it is being used to place a segment's centre */
} vn_moment;

typedef struct {
    vn_time from, to;
} vn_span;

typedef VN_ARRAY(vn_span) vn_spans;

/* The first member of each kind of source. A body owns its own. */
typedef struct vn_motion {
    vn_owned owned;
    /* About the body's parent. NULL: only the scene's kernels know it. */
    vn_status (*state)(const struct vn_motion *motion, const vn_moment *moment, vn_course *out,
                       vn_error *err);
    /* From the body's axes. NULL: it has its spin, or none. */
    vn_status (*attitude)(const struct vn_motion *motion, const vn_moment *moment, vn_mat3 *out,
                          vn_error *err);
    const vn_span *spans; /* what it covers; none: no limit is known */
    size_t span_count;
    vn_time usual_time; /* one that it covers, for a scene that has been given none */
    int64_t number;     /* in the satellite catalogue, or NAIF's; 0: none */
    bool may_be_absent; /* at a time that is not covered it is left out, and the scene goes on */
    const struct vn_sgp4 *orbits; /* a satellite's, by rising epoch; NULL for any other source */
    size_t orbit_count;
} vn_motion;

/* 0 if it has none. It takes NULL. */
static inline int64_t vn_body_number(const vn_body_data *body)
{
    return body && body->motion ? body->motion->number : 0;
}

enum { VN_MOST_VIEW_CORNERS = 32 };

/* What an instrument sees, as directions in the ICRF. */
typedef struct {
    vn_vec3 boresight;
    /* A polygon's corners; or one point on a circle; or the ends of an ellipse's two semi-axes. */
    vn_vec3 corners[VN_MOST_VIEW_CORNERS];
    size_t corner_count;
    vn_mat3 axes;   /* from the instrument's own frame: its columns are that frame's X, Y and Z */
    int32_t number; /* NAIF's */
} vn_field_of_view;

/* Kernels speak of bodies by name, and together: a model that was read from one points here from
   its provenance. What they say outranks a body's own motion. VN_UNAVAILABLE: they do not know.
   VN_OUT_OF_RANGE: they do, but not at that time. */
typedef struct vn_ephemeris {
    vn_status (*state)(const vn_moment *moment, const char *body, const char *centre,
                       vn_course *out, vn_error *err);
    vn_status (*attitude)(const vn_moment *moment, const char *body, vn_mat3 *out, vn_error *err);
    vn_status (*field_of_view)(const vn_moment *moment, const char *instrument,
                               vn_field_of_view *out, vn_error *err);

    /* The rest may be NULL. */

    /* Fills an empty list, in the scene's memory, with joined spans in order of time. */
    vn_status (*coverage)(const vn_moment *moment, const char *body, bool of_attitude,
                          vn_spans *out, vn_error *err);
    /* From the frame of that number of NAIF's. */
    vn_status (*frame)(const vn_moment *moment, int frame, vn_mat3 *out, vn_error *err);
    bool (*radii)(const vn_moment *moment, const char *body, vn_vec3 *out);
    /* The scene's body that has this as another name, or as its number. */
    vn_body_ref (*alias)(const vn_moment *moment, const char *alias);
} vn_ephemeris;

#define VN_BARYCENTRE "Solar System Barycenter"

/* ---- motion.c ---- */

/* That of the scene's kernels, or NULL. */
const vn_ephemeris *vn_ephemeris_of(const vn_scene *scene);
/* Whether what the kernels say of that name is meant of this body. */
bool vn_may_be_in_kernels(const vn_body_data *body, const char *name, const vn_moment *moment);
/* Several kernels may hold one body. This says that an earlier model stands for it. */
bool vn_is_double(const vn_scene *scene, const vn_model_data *model, size_t object);
VN_SHARED vn_moment vn_moment_at(const vn_scene *scene, vn_time time);
/* The body becomes the model's last object, and takes the motion, on failure too. */
VN_SHARED vn_status vn_model_add_craft(vn_model_data *model, const vn_body *body, vn_motion *motion,
                                       vn_error *err);
/* Fails with a message that lists the spans. */
VN_SHARED vn_status vn_fail_uncovered(vn_time time, const vn_span *spans, size_t count,
                                      vn_error *err);
/* From the kernels or from the body's motion, about its parent, in the scene's inertial axes.
   VN_UNAVAILABLE for a body that has only an orbit or states. */
vn_status vn_sourced_course(const vn_body_data *body, const char *name, const vn_moment *moment,
                            vn_course *out, vn_error *err);
/* From the body's axes to the scene's inertial ones. False if no source has them at that time. */
bool vn_sourced_axes(const vn_body_data *body, const char *name, const vn_moment *moment,
                     vn_mat3 *out);

/* ---- coverage.c ---- */

/* Sorts them, and joins those that touch. */
VN_SHARED void vn_join_spans(vn_spans *spans);

/* `seconds` may be negative. It must be finite, and far from the ends of time. */
static inline vn_time vn_time_after(vn_time time, double seconds)
{
    vn_time_add(&time, seconds, NULL);
    return time;
}

static inline vn_course vn_turn_course(vn_mat3 rotation, vn_course course)
{
    return (vn_course){vn_apply(rotation, course.position), vn_apply(rotation, course.velocity),
                       course.notes};
}

/* a + sign * b */
static inline vn_course vn_join_courses(vn_course a, vn_course b, double sign)
{
    return (vn_course){vn_along(a.position, b.position, sign),
                       vn_along(a.velocity, b.velocity, sign), a.notes | b.notes};
}

#endif
