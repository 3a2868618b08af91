/* vernier::core: where one body is from another at any time, and searches in time. Neither changes
   the scene's time. A time that a body's file does not cover is VN_OUT_OF_RANGE. */
#ifndef VERNIER_MISSIONS_H
#define VERNIER_MISSIONS_H

#include <vernier/sky.h>

VN_BEGIN_DECLS

/* Whether a TLE, OMM, OEM or SPICE file is loaded. `usual_time`, unless NULL, is moved on to the
   latest of their epochs and starts of coverage. */
VN_API bool vn_scene_has_missions(const vn_scene *scene, vn_time *usual_time);

enum { VN_COVERS_POSITION, VN_COVERS_ATTITUDE };

typedef struct {
    uint64_t struct_size;
    vn_object body;
    const char *name; /* it lasts until the scene's models change */
    uint64_t kind;
    vn_time begin, end;
} vn_coverage;

/* The intervals in which files give each craft or other body of theirs a position or an attitude,
   joined over all files: body by body, kind by kind, and in order of time. Built-in bodies and
   satellites' elements have none. Any status but VN_OK from `visit` ends the list. */
VN_API vn_status vn_scene_list_coverage(vn_scene *scene,
                                        vn_status (*visit)(void *user, const vn_coverage *interval),
                                        void *user, vn_error *err);

enum {
    VN_SIGHT_LIGHT_TIME = 1, /* the target is where it was when its light left it */
    VN_SIGHT_ABERRATION = 2  /* that, and shifted by the observer's own speed */
};

typedef struct {
    uint64_t struct_size;
    const char *target; /* a body's name, or its catalogue or NAIF number */
    const char *from;   /* NULL: the body that it moves about, but for a site Earth, not a sun */
    const double *site; /* latitude, longitude and height on `from`; NULL: its centre */
    uint64_t flags;
} vn_sight;

typedef struct {
    uint64_t struct_size;
    const char *target, *from;       /* as the scene spells them; they last as long as the bodies */
    double position[3], velocity[3]; /* in the scene's inertial axes */
    double distance;
    double latitude, longitude, height; /* geodetic, on `from`; NaN at its centre */
    double azimuth, elevation;          /* from the site, without refraction; NaN without one */
} vn_location;

VN_API vn_status vn_scene_locate(vn_scene *scene, const vn_sight *sight, vn_time time,
                                 vn_location *out, vn_error *err);

enum {
    VN_EVENT_CLOSEST,     /* each least distance */
    VN_EVENT_ECLIPSE,     /* the target's centre is in the shadow of `by`, or else of `from` */
    VN_EVENT_OCCULTATION, /* `by` hides some of the target */
    VN_EVENT_PASS         /* the target's centre is above `elevation` at the site */
};

typedef struct {
    uint64_t struct_size;
    uint64_t kind;
    vn_time start, stop;
    double step; /* seconds, well under the time between two events; 0: 120 */
    const char *by;
    double elevation;
    vn_progress progress;
} vn_search;

typedef struct {
    uint64_t struct_size;
    vn_time begin, peak, end;
    vn_time total_begin, total_end; /* if it is total */
    uint32_t is_total;              /* all of the Sun, or of the target, is hidden at the peak */
    uint32_t is_cut;                /* it goes on past the start or the stop */
} vn_event;

/* In order of time. Any status but VN_OK from `visit` ends the search. */
VN_API vn_status vn_scene_find_events(vn_scene *scene, const vn_sight *sight,
                                      const vn_search *search,
                                      vn_status (*visit)(void *user, const vn_event *event),
                                      void *user, vn_error *err);

/* ---- The camera ---- */

/* With VN_SIGHT_ flags, every body is drawn, lit, turned and picked as it was when its light left
   for the eye, and so are the models on it; vn_body_get_info then gives that pose too. The body of
   the scene's frame stays where it is. With 0, as at first, places are geometric. */
VN_API vn_status vn_scene_set_light_time(vn_scene *scene, uint64_t flags, vn_error *err);

/* Either an instrument or a subject. */
typedef struct {
    uint64_t struct_size;
    /* To look through, with light time: one that a scene file's `craft` lists, or that craft's name
       for its first; or a name or number from SPICE kernels. */
    const char *instrument;
    const char *subject;      /* a body, model or object to keep in the middle */
    const char *behind;       /* a body to keep in view behind it; NULL: look from the lit side */
    double distance;          /* from the subject; 0: so that all of it shows */
    double fov;               /* 0: all of the instrument's field, or else the camera's own lens */
    double up[3];             /* about a subject; zero: +Z, or with `behind` the Sun to the left */
    uint64_t shapes_viewport; /* not 0: narrow the viewport to the instrument's shape, once */
} vn_ride;

/* Poses the camera now and at each vn_scene_set_time, which fails for a time that has no such pose.
   NULL lets go of the camera, and leaves it where it is. A scene file's ride begins at the first
   vn_scene_set_time after it is loaded. */
VN_API vn_status vn_scene_ride(vn_scene *scene, const vn_ride *ride, vn_error *err);
/* Whether the camera rides. `out` may be NULL; its names last until the ride changes. */
VN_API bool vn_scene_get_ride(const vn_scene *scene, vn_ride *out);

/* The body that a body moves about, or that a model is mounted on; give none for the other. It is
   none if there is no such body. */
VN_API vn_object vn_scene_parent_body(const vn_scene *scene, vn_model model, vn_object object);
/* The name of an instrument that a scene file's `craft` lists for that body; NULL past the last. It
   lasts until another scene file is loaded. */
VN_API const char *vn_body_instrument(const vn_scene *scene, vn_object body, size_t index);

VN_END_DECLS
#endif
