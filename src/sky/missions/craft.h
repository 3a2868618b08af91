/* How a body is to be shown as a spacecraft: how it points, and the lines that go with it. Bodies
   go by name, so they may come from any file, before or after the one that says this. */
#ifndef VN_SKY_MISSIONS_CRAFT_H
#define VN_SKY_MISSIONS_CRAFT_H

#include "sky/missions/motion.h"
#include "sky/trace.h"

#define VN_ALONG_VELOCITY "velocity"

typedef struct {
    vn_vec3 axis;                    /* of the craft; zero: there is no such aim */
    char target[VN_CRAFT_NAME_SIZE]; /* a body, or VN_ALONG_VELOCITY about the craft's parent */
} vn_aim;

typedef enum { VN_PATH, VN_GROUND_TRACK, VN_CONE, VN_GUIDE_KINDS } vn_guide_kind;

typedef struct {
    bool is_drawn;
    uint32_t color;
    char frame[VN_CRAFT_NAME_SIZE]; /* a path's frame, or the body below; "": the craft's parent */
    double before, after;           /* seconds about the scene's time, of a path or a track */
    vn_vec3 axis;                   /* of a cone, in the craft's axes */
    double angle;                   /* degrees from that axis to the cone's side */
    char instrument[VN_CRAFT_NAME_SIZE]; /* whose field is the cone; or "" */
} vn_guide;

enum { VN_MOST_INSTRUMENTS = 8 }; /* that a scene file lists for one craft */

typedef struct {
    char name[VN_CRAFT_NAME_SIZE];
    vn_vec3 axis;  /* in the craft's axes; zero: the kernels give the field */
    vn_vec3 up;    /* likewise, or in the frame that the kernels give it; zero: the usual one */
    double fov[2]; /* degrees across and up */
    vn_vec3 position;
    bool has_position;
} vn_instrument;

/* An instrument as it is shown. Directions are in world axes, and the field's are unit vectors. */
typedef struct {
    const vn_placed *craft;
    vn_field_of_view field;
    vn_vec3 up;
    vn_vec3 position; /* about the craft's centre */
    bool has_position;
} vn_optics;

typedef struct vn_craft {
    char name[VN_CRAFT_NAME_SIZE];
    vn_aim aims[2]; /* the first is met exactly, and the second as nearly as that allows */
    vn_guide guides[VN_GUIDE_KINDS];
    vn_instrument instruments[VN_MOST_INSTRUMENTS];
    size_t instrument_count;
    bool has_told_of_names;
} vn_craft;

/* ---- craft.c ---- */

/* By its name or number, the first `length` bytes of `name`; or NULL. */
vn_placed *vn_sky_body_named(const vn_sky *sky, const char *name, size_t length);
/* In the place of one of the same name, or else at the end of the list, which must have room. */
VN_SHARED void vn_sky_set_craft(vn_sky *sky, const vn_craft *craft);
/* From the body's axes to the inertial ones. False if no rules give them at that time. */
bool vn_pointed_axes(const vn_scene *scene, const vn_body_data *body, vn_time time, vn_mat3 *out);
/* Sets `turn` of each craft that has aims, unless a kernel gives its attitude. */
void vn_sky_point_craft(vn_sky *sky);
/* Warns, once for each craft, if it names a body or an instrument that the scene lacks. */
vn_status vn_sky_check_craft(vn_sky *sky, vn_error *err);

/* ---- instrument.c ---- */

/* By any name that vn_ride takes. */
vn_status vn_find_optics(const vn_sky *sky, const char *name, vn_optics *out, vn_error *err);
/* The same, for an instrument that is taken to be on that craft. */
VN_SHARED vn_status vn_optics_on(const vn_sky *sky, const vn_placed *craft, const char *name,
                                 vn_optics *out, vn_error *err);

/* ---- guides.c ---- */

/* Adds what the sky's view shows of it to the strokes of `into`. False without memory. */
VN_SHARED bool vn_trace_guide(const vn_sky *sky, const vn_craft *craft, vn_guide_kind kind,
                              vn_trace *into);

#endif
