/* All bodies of a scene at its time, in its frame. A body is known in three stages, each made from
   the one before when that has changed: as it was given (vn_body_data), placed at the scene's time
   (vn_placed), and seen from the camera (vn_seen). */
#ifndef VN_SKY_SKY_H
#define VN_SKY_SKY_H

#include "sky/body.h"
#include "sky/box_tree.h"
#include "sky/ground.h"

typedef struct {
    vn_body_data *body;
    const vn_model_data *model;
    uint32_t object;          /* its index in the model */
    uint32_t parent;          /* among the placed bodies, or VN_NONE */
    uint32_t light;           /* the star that lights it, or VN_NONE */
    uint32_t generation;      /* how many parents it has above it */
    vn_frame moving, turning; /* "Mars" and "Mars:fixed" */
    vn_pose travel, turn;     /* of those two, each in its parent frame */
    bool is_absent;           /* its source does not cover the time */
    bool is_marker;           /* it stands for a craft or a DSK that is mounted on it */
    bool is_double;           /* another kernel's body stands for it */
    bool has_told_of_attitude;
    vn_conic conic; /* of its orbit, now */
    double delay;   /* seconds: with light time, it is shown as it was so long ago */
    vn_vec3 shift;  /* how far that moves it, in inertial axes */

    /* In world coordinates. */
    vn_pos centre, anchor;       /* the anchor is what its path is about */
    vn_mat3 axes, inertial_axes; /* of its turning frame, and of its moving one */
} vn_placed;

/* A body in the current view. Vectors are about the eye, in world axes. */
typedef struct {
    const vn_placed *placed;
    vn_vec3 centre;
    double distance, factor; /* true metres to the centre, and the scale of far placement */
    double pixels;           /* its radius */
    double reach;            /* with its air, rings and terrain */
    vn_mat3 to_unit;         /* takes the ellipsoid, about its centre, to the unit ball */
    double hiding_scale;     /* of that ball when it hides things; 0: it hides nothing */
    vn_selection terrain;
    double terrain_share; /* 0: the ellipsoid is drawn; toward 1 the relief comes to show */
} vn_seen;

typedef struct {
    vn_flight_key given; /* it owns its names; `time` only tells whether there is one */
    vn_time time;
} vn_key;

enum { VN_CRAFT_NAME_SIZE = 128 };

/* A vn_ride with its own copies of the names. With none, the camera does not ride. */
typedef struct {
    char instrument[VN_CRAFT_NAME_SIZE], subject[VN_CRAFT_NAME_SIZE], behind[VN_CRAFT_NAME_SIZE];
    double distance, fov;
    vn_vec3 up;
    bool shapes_viewport;
} vn_rider;

typedef struct vn_sky {
    vn_owned owned;
    vn_scene *scene;
    vn_time time;
    char *frame; /* the name of the world's; NULL: the inertial one */
    bool unlabelled, untraced;
    bool ecliptic;          /* the inertial XY plane is the ecliptic, not the equator */
    bool has_left_theories; /* the years that they cover, and has warned of it */
    bool has_told_of_absence, has_told_of_age, has_told_of_stray;
    VN_ARRAY(vn_key) flight;
    VN_ARRAY(struct vn_craft) craft;
    vn_rider rider;
    uint64_t sight_flags; /* VN_SIGHT_ */

    uint64_t signature; /* of the models that the rest was made for */
    bool current;       /* and of the time */
    vn_frames *frames;
    vn_frame world;
    vn_pos seen_from;     /* the eye for which bodies were delayed */
    vn_vec3 eye_velocity; /* in inertial axes; zero without aberration */
    VN_ARRAY(vn_placed) bodies;
    struct vn_catalogue *catalogue;  /* the satellites that are not among those; or NULL */
    VN_ARRAY(vn_frame) model_frames; /* one for each model of the scene */

    vn_eye_frame view;
    uint64_t looks;            /* advances whenever what follows is made again */
    bool view_complete;        /* it is current, and no finer terrain is on its way */
    VN_ARRAY(vn_seen) seen;    /* the farthest first */
    vn_u32_array hiders;       /* those of them that can hide something */
    const vn_seen *largest[3]; /* of the hiders, the largest first; NULL past the last */
    vn_box_tree outlines;      /* the hiders, by the pixels that they may cover */
    vn_box_tree casters; /* the placed bodies that cast shadows, in view or not, about the eye */
} vn_sky;

/* Makes it if the scene has none yet. */
VN_SHARED vn_status vn_scene_sky(vn_scene *scene, vn_sky **out, vn_error *err);
/* The same, with every body and mounted model in its place. */
VN_SHARED vn_status vn_sky_update(vn_scene *scene, vn_sky **out, vn_error *err);

/* The scene's sky if it has one, without bringing it up to date. */
static inline vn_sky *vn_sky_of(const vn_scene *scene)
{
    return (vn_sky *)scene->sky;
}

static inline const vn_object_data *vn_placed_object(const vn_placed *placed)
{
    return &placed->model->objects.items[placed->object];
}

static inline bool vn_placed_is_visible(const vn_placed *placed)
{
    return !placed->is_absent && !placed->is_double && !placed->model->hidden &&
           !vn_placed_object(placed)->hidden;
}

/* In radians. It keeps its digits near 0 and near pi, and takes vectors of any length. */
static inline double vn_angle_between(vn_vec3 a, vn_vec3 b)
{
    return atan2(vn_length(vn_cross(a, b)), vn_dot(a, b));
}

/* From world axes, about the centre, to where the body is the unit ball. */
static inline vn_mat3 vn_placed_to_unit(const vn_placed *placed)
{
    const double *radii = placed->body->given.radii;
    return vn_product(vn_diagonal(vn_vec(1 / radii[0], 1 / radii[1], 1 / radii[2])),
                      vn_transpose(placed->axes));
}

/* ---- frame_tree.c ---- */

#define VN_FIXED_SUFFIX ":fixed" /* after a body's name, for its turning frame */

/* Lists the bodies and makes their frames. */
vn_status vn_sky_build_tree(vn_sky *sky, vn_error *err);
/* As vn_sky_placed. NULL for any other object. */
VN_SHARED const vn_placed *vn_sky_find(const vn_sky *sky, vn_object handle);
/* Of a frame's name: how much of it names the body. */
VN_SHARED size_t vn_body_name_length(const char *frame);
/* "BODY" or "BODY:fixed". A name that is not known gives the root, whose id is 0. */
vn_frame vn_sky_body_frame(const vn_sky *sky, const char *name);
/* The same, or the name of a mounted model. */
vn_frame vn_sky_frame_named(const vn_sky *sky, const char *name);

/* A hash of the catalogues' satellites that the sky's frame and craft name. */
uint64_t vn_singled_out_signature(const vn_sky *sky);

/* ---- catalogue/swarm.c. The sky must be up to date. ---- */

#define VN_SATELLITE_RADIUS 1.0 /* metres; no file gives one */

/* NULL if there is no such body. For a satellite of the catalogue it lasts until the next call. */
vn_placed *vn_sky_placed(const vn_sky *sky, vn_body_ref ref);
/* Each satellite of the catalogue that the ray may meet, in its exact place; or with NULL each,
   where it is drawn. */
typedef void vn_placed_visitor(void *user, const vn_placed *placed);
void vn_visit_satellites(const vn_sky *sky, const vn_ray *ray, vn_placed_visitor *visit,
                         void *user);

/* ---- flight.c ---- */

VN_SHARED void vn_sky_clear_flight(vn_sky *sky);
/* `previous` may be NULL. */
VN_SHARED vn_status vn_check_flight_key(const vn_flight_key *key, const vn_flight_key *previous,
                                        vn_error *err);

/* ---- view.c ---- */

#define VN_POINT_PIXELS 1.5 /* a body of a smaller radius is a point, which covers this much */

/* Boxes are wider by this share of their distance from the eye, far more than any rounding. */
#define VN_ROUNDING_SHARE 1e-11

/* Empties what vn_sky_look has listed. */
void vn_sky_forget_view(vn_sky *sky);
/* Updates the sky and lists what the frame sees. Without `wait`, terrain may be coarse for now. */
VN_SHARED vn_status vn_sky_look(vn_scene *scene, const vn_eye_frame *frame, bool wait, vn_sky **out,
                                vn_error *err);
/* Without its terrain, whether or not it is in the sky's view. */
VN_SHARED vn_seen vn_seen_as_point(const vn_sky *sky, const vn_placed *placed);
/* From the body's centre to its surface, back along the line of sight. */
VN_SHARED vn_vec3 vn_seen_front(const vn_seen *seen, const vn_eye_frame *frame);

/* ---- hiding.c. Points are about the eye. ---- */

/* Picks the hiders from what is seen. */
vn_status vn_sky_list_hiders(vn_sky *sky, vn_error *err);
/* The radius in pixels of the largest hider but a body itself and its parent; or 0. */
VN_SHARED double vn_sky_largest_other(const vn_sky *sky, const vn_placed *placed);
/* Whether a body lies between the eye and a point, or holds the point. */
VN_SHARED bool vn_seen_hides(const vn_seen *seen, const vn_eye_frame *frame, vn_vec3 point);
/* The same for all bodies but `own`, which may be NULL. */
VN_SHARED bool vn_sky_hides(const vn_sky *sky, vn_vec3 point, const vn_seen *own);

typedef struct {
    double from, to; /* shares of a segment's length; it is empty unless from < to */
} vn_interval;
/* The places among `seen` of the hiders that may hide some of a segment in view, in rising order.
   False without memory. */
bool vn_sky_find_hiders(const vn_sky *sky, vn_vec3 a, vn_vec3 b, vn_u32_array *found);
/* What a body hides of the segment from `a` to `b`. */
vn_interval vn_seen_hides_of(const vn_seen *seen, const vn_eye_frame *frame, vn_vec3 a, vn_vec3 b);

/* ---- light.c ---- */

#define VN_PARSEC 30856775814913673.0 /* metres */

/* Sets each body's `light`. */
void vn_sky_choose_lights(vn_sky *sky);
/* Fills `casters` for the view. */
vn_status vn_sky_list_casters(vn_sky *sky, vn_error *err);
/* From the eye. NaN if nothing lights it. */
VN_SHARED double vn_seen_magnitude(const vn_sky *sky, const vn_seen *seen);

typedef struct {
    vn_vec3 toward;   /* zero: the scene has no star */
    double share;     /* of the star that no body hides */
    double shade;     /* from 0 to 1: how deep an eclipse is. Night on the ground is none */
    double day;       /* from 0 to 1: how bright the air above is */
    bool is_in_space; /* the scene has a star, and the place is above all ground and air */
} vn_daylight;
VN_SHARED vn_daylight vn_sky_daylight(const vn_sky *sky, const vn_pos *place);

/* Of a star's disc, by a body's: from their angular radii and the angle between them. */
VN_SHARED double vn_eclipsed_share(double star_angle, double body_angle, double apart);

/* Balls that may shade a body from its star, as centre about it and radius. Returns how many. It
   needs vn_sky_look. */
enum { VN_MAX_ECLIPSES = 4 };
VN_SHARED size_t vn_sky_eclipses(const vn_sky *sky, const vn_placed *body,
                                 vn_vec3 centres[VN_MAX_ECLIPSES], double radii[VN_MAX_ECLIPSES]);

/* ---- hit.c ---- */

/* Where the ray through pixel coordinates meets a body as it is drawn. Returns the depth along the
   view, or infinity. */
VN_SHARED double vn_seen_hit(const vn_sky *sky, const vn_seen *seen, double x, double y,
                             vn_hit *out);
/* The first ellipsoid along any ray. Returns the distance, or infinity. */
double vn_sky_cast(const vn_sky *sky, const vn_ray *ray, vn_hit *out);
VN_SHARED vn_hit vn_body_hit(const vn_placed *placed, const vn_pos *position, const vn_pos *eye);

#endif
