/* vernier::core: planets, moons and stars, their motion and terrain, and the frames and time of a
   scene. The scene's rules on threads apply.

   A body is an object of a model, so it is hidden, highlighted, picked and removed like any other.
   A scene's world coordinates are those of one frame: at first the inertial one in which bodies
   without a parent are given. Frames have names: "Mars" moves with that body, "Mars:fixed" also
   turns with it, and a site's frame has its model's name. */
#ifndef VERNIER_SKY_H
#define VERNIER_SKY_H

#include <vernier/scene.h>

VN_BEGIN_DECLS

/* ---- Bodies ---- */

typedef struct {
    double a; /* the semi-major axis, of either sign */
    double e; /* from 0; above 1 a hyperbola */
    double i, node, periapsis;
} vn_elements;

typedef struct {
    uint64_t struct_size;
    vn_elements elements; /* at the epoch */
    vn_elements rates;    /* for each Julian century */
    double mean_anomaly;  /* at the epoch */
    double period;        /* seconds in which it grows by 360 degrees */
    vn_time epoch;
    double plane[9]; /* takes the elements' axes to the inertial ones; all zero: identity */
} vn_orbit;

typedef struct {
    vn_time time;
    double position[3], velocity[3]; /* about the parent, in inertial axes */
} vn_state;

/* As the IAU gives it: the prime meridian is counted from where the body's equator rises through
   the XY plane of `axes`. */
typedef struct {
    uint64_t struct_size;
    double pole[2];       /* right ascension and declination at the epoch */
    double pole_rates[2]; /* for each Julian century */
    double meridian;      /* at the epoch */
    double rate;          /* degrees a day */
    vn_time epoch;
    double axes[9]; /* to the inertial ones; all zero: identity */
} vn_spin;

/* Heights above the ellipsoid: a grid, seeded noise, or their sum. */
typedef struct {
    uint64_t struct_size;
    const float *heights;   /* at the centres of cells of longitude and latitude, north row first */
    uint32_t columns, rows; /* 0: no grid */
    double left;            /* the longitude of the grid's left edge */
    double noise;           /* about the greatest height that noise adds */
    uint64_t seed;
    uint64_t cache_bytes; /* for heightfields; 0: 64 MiB. Those in view are kept regardless */
} vn_terrain;

enum { VN_MAX_RINGS = 4 };

typedef struct {
    double inner, outer, opacity;
} vn_ring;

enum {
    VN_BODY_TRACED = 1,    /* its path is drawn, in `trace_color` */
    VN_BODY_STAR = 2,      /* it shines, and lights the others */
    VN_BODY_CATALOGUED = 4 /* one of many: never fitted, and labelled only if bright or near */
};

typedef struct {
    uint64_t struct_size;
    const char *name;
    const char *parent; /* the name of the body that it moves about; NULL: none */
    uint64_t flags;
    double radii[3];
    vn_pos position; /* added to whatever an orbit or states give */
    const vn_orbit *orbit;
    const vn_state *states; /* by rising time. A time outside them is an error */
    uint64_t state_count;
    const vn_spin *spin;
    uint32_t color, trace_color, ring_color, air_color; /* 0xRRGGBB */
    double magnitude;                                   /* a star's absolute magnitude */
    double albedo;                                      /* geometric; 0: 0.3 */
    vn_ring rings[VN_MAX_RINGS];
    double air_height; /* 0: no atmosphere */
    double air_depth;  /* optical depth straight up, in its strongest colour; 0: 0.27 */
} vn_body;

typedef struct {
    uint64_t struct_size;
    vn_pose pose; /* of its turning frame, in world coordinates at the scene's time */
    double radii[3];
    uint64_t flags;
    uint64_t heightfields_built, heightfield_bytes; /* so far; now */
} vn_body_info;

VN_API vn_status vn_body_create(vn_scene *scene, vn_model model, const vn_body *body,
                                vn_object *out, vn_error *err);
/* The first body of that name, in any letter case, or else of that catalogue or NAIF number; none
   if there is no such body. */
VN_API vn_object vn_scene_find_body(const vn_scene *scene, const char *name);
/* Returns how many bodies have that number, or `text` in their name, and writes up to `capacity` of
   them to `found`, the best first. Letter case, spaces and punctuation play no part. If there are
   none, it gives those that are spelt nearly so. It reads every name. */
VN_API size_t vn_scene_search_bodies(const vn_scene *scene, const char *text, vn_object *found,
                                     size_t capacity);
/* Whether any of the scene's objects is a body. */
VN_API bool vn_scene_has_bodies(const vn_scene *scene);
VN_API vn_status vn_body_get_info(vn_scene *scene, vn_object body, vn_body_info *out,
                                  vn_error *err);
/* 8-bit RGBA over longitude and latitude, with 180 degrees west at its left edge. */
VN_API vn_status vn_body_set_map(vn_scene *scene, vn_object body, uint32_t width, uint32_t height,
                                 const uint8_t *rgba, vn_error *err);
VN_API vn_status vn_body_set_terrain(vn_scene *scene, vn_object body, const vn_terrain *terrain,
                                     vn_error *err);

typedef struct {
    uint64_t struct_size;
    uint64_t key;            /* the same for the same ground, until the terrain is set again */
    vn_pos origin;           /* in world coordinates */
    uint64_t side;           /* vertices; the outermost ring is a skirt that closes cracks */
    const double *positions; /* x, y and z about the origin, in world axes, row by row */
} vn_terrain_patch;

/* The patches that the scene's camera needs, for a host's own renderer. Each lasts for its call. */
VN_API vn_status vn_body_visit_terrain(vn_scene *scene, vn_object body,
                                       vn_status (*visit)(void *user,
                                                          const vn_terrain_patch *patch),
                                       void *user, vn_error *err);

/* ---- Time and frames ---- */

VN_API vn_status vn_scene_set_time(vn_scene *scene, vn_time time, vn_error *err);
VN_API vn_time vn_scene_time(const vn_scene *scene);
/* Attaches the camera to a frame, by making its coordinates the world's; NULL: the inertial one.
   Bodies and mounted models take their places in it. Everything else keeps its numbers. */
VN_API vn_status vn_scene_set_frame(vn_scene *scene, const char *frame, vn_error *err);
/* "" for the inertial one. It lasts until the frame is set again. */
VN_API const char *vn_scene_frame(const vn_scene *scene);
/* From now on the model's placement is in a body's frame, as for a spacecraft. */
VN_API vn_status vn_model_mount(vn_scene *scene, vn_model model, const char *frame, vn_error *err);
/* Whether bodies have labels. They do at first. */
VN_API void vn_scene_set_labels(vn_scene *scene, bool shown);
/* Whether the paths of bodies with VN_BODY_TRACED are drawn. They are at first. */
VN_API void vn_scene_set_traces(vn_scene *scene, bool shown);

typedef struct {
    uint64_t struct_size;
    const char *body;
    double latitude, longitude, height; /* geodetic */
    const vn_pos *origin; /* the model's point that goes there; NULL: the middle of its base */
} vn_site;

/* Stands a model on a body, with X east and Y north. What is drawn bends with the ground, vertex by
   vertex; hits and measurements stay in source coordinates. Its geometry can no longer change. */
VN_API vn_status vn_model_set_site(vn_scene *scene, vn_model model, const vn_site *site,
                                   vn_error *err);

/* ---- Flights ---- */

typedef struct {
    uint64_t struct_size;
    double at;           /* when it is reached, in any unit; keys come in rising order */
    const char *look_at; /* a body, model or object whose centre is added to both; or NULL */
    vn_pos eye, target;
    double up[3];        /* zero: +Z */
    double fov;          /* 0: the camera keeps its lens */
    const vn_time *time; /* NULL: the scene keeps its time */
    const char *behind;  /* a body to show behind the target: `eye` then gives only the distance */
} vn_flight_key;

VN_API vn_status vn_scene_add_flight_key(vn_scene *scene, const vn_flight_key *key, vn_error *err);
/* Sets camera and time for a moment from 0, the first key, to 1, the last. Between two keys the
   distance to the target changes by equal factors. A camera that looks through an instrument stays
   there, and only the time runs. */
VN_API vn_status vn_scene_fly(vn_scene *scene, double progress, vn_error *err);

VN_END_DECLS
#endif
