/* The satellites of large catalogues. They are bodies like any other, but the sky does not place
   them one by one. It moves them in flocks, and sees them as dots. A satellite is placed exactly
   only when it is asked for, or is so near that the difference could show. One that a frame, a
   mount, a craft or another body depends on stays among the sky's bodies. */
#ifndef VN_SKY_CATALOGUE_CATALOGUE_H
#define VN_SKY_CATALOGUE_CATALOGUE_H

#include "sky/catalogue/flock.h"
#include "sky/sky.h"

/* What a view needs of a satellite's object, apart from the body's own memory. */
typedef struct {
    const vn_motion *motion;
    uint32_t object, id;
    uint32_t color; /* packed; its alpha is 0 if it is hidden */
    bool is_highlighted;
} vn_member;

/* Those of one model. Member i is slot i % VN_FLOCK_SIZE of flock i / VN_FLOCK_SIZE. */
typedef struct {
    const vn_model_data *model;
    uint32_t parent; /* among the sky's bodies, or VN_NONE */
    size_t count, visible_count;
    vn_member *members;
    vn_flock *flocks;
    uint64_t object_revision; /* the model's, that the members show */

    /* In world coordinates. */
    vn_pos centre;
    vn_mat3 inertial_axes, teme_axes;
} vn_swarm;

/* As shaders/dots.wgsl reads it. */
typedef struct {
    float x, y, metres; /* its pixel, and its depth along the view */
    float light;        /* up to 1; VN_HIGHLIGHTED_LIGHT for one that is highlighted */
    uint32_t color;
    uint32_t id; /* 0: it cannot be picked */
} vn_satellite_dot;

#define VN_HIGHLIGHTED_LIGHT 2
#define VN_DOT_ERROR 0.1 /* pixels from its exact place, at most */
enum { VN_MOST_NAMED = 12 };

typedef struct vn_catalogue {
    VN_ARRAY(vn_swarm) swarms;
    vn_moment moment;
    vn_placed asked; /* the last that vn_sky_placed gave */

    /* In the sky's view. Dots that a body hides are listed too. */
    VN_ARRAY(vn_satellite_dot) dots;
    VN_ARRAY(vn_placed) close;      /* too close for dots, so they are among the sky's `seen` */
    vn_placed named[VN_MOST_NAMED]; /* the dots that deserve names, the most deserving first */
    size_t named_count;
    double light; /* of all dots together */
} vn_catalogue;

static inline bool vn_is_of_catalogue(const vn_body_data *body)
{
    return body && body->given.flags & VN_BODY_CATALOGUED && body->motion && body->motion->orbits;
}

/* From 0 to 1: how much of the picture is about the catalogue, for all else to give way to it. */
static inline double vn_catalogue_prominence(const vn_sky *sky)
{
    return sky->catalogue ? vn_min(sky->catalogue->light / 500, 1) : 0;
}

/* ---- swarm.c ---- */

/* Makes the sky's catalogue anew, of the satellites whose `place` is VN_NONE. With none it is NULL.
 */
vn_status vn_gather_catalogue(vn_sky *sky, vn_error *err);
void vn_free_catalogue(vn_sky *sky);
/* To that moment, once the sky's bodies are in their places. */
vn_status vn_move_catalogue(vn_sky *sky, const vn_moment *moment, vn_error *err);
/* Whether an object has changed since, which need not advance the epoch. */
bool vn_catalogue_needs_styles(const vn_sky *sky);
/* Brings the members up to date with their objects. */
void vn_restyle_swarm(vn_swarm *swarm);
vn_placed vn_place_exactly(const vn_sky *sky, const vn_swarm *swarm, uint32_t object);
/* The first visible satellite that SGP4 gives no state, or NULL. */
const vn_object_data *vn_absent_satellite(vn_sky *sky);

/* ---- dots.c ---- */

/* Fills `dots`, `close` and `named` for the sky's view. */
vn_status vn_see_catalogue(vn_sky *sky, vn_error *err);
/* Of the dots at those pixel coordinates, the one whose centre is nearest to them. The hit is at
   its exact place. Returns the depth along the view, or infinity. */
VN_SHARED double vn_dots_hit(const vn_sky *sky, double x, double y, vn_hit *out);

#endif
