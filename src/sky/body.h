/* A body as its object keeps it. */
#ifndef VN_SKY_BODY_H
#define VN_SKY_BODY_H

#include "scene/scene.h"
#include "sky/orbit.h"
#include "sky/relief.h"

enum { VN_MAP_FILE, VN_ELEVATION_FILE, VN_TRAJECTORY_FILE, VN_BODY_FILES };

struct vn_body_data;
/* Gives a body its map. */
typedef vn_status vn_map_maker(struct vn_body_data *body, vn_error *err);

typedef struct vn_body_data {
    vn_owned owned;
    vn_allocator mem;
    vn_body given; /* without its name; its other pointers lead to this struct's own copies */
    vn_orbit orbit;
    vn_spin spin;
    const struct vn_theory *theory; /* it outranks the orbit in the years that it covers; or NULL */
    bool turns_as_earth;   /* with precession and nutation, which outrank the spin in those years */
    double radius;         /* the largest */
    uint32_t place;        /* among the sky's bodies when last listed; VN_NONE: in its catalogue */
    bool is_first_of_name; /* in its model, when it was added */
    vn_image_data map;
    uint64_t map_revision;
    vn_map_maker *make_map;     /* for when the map is first needed; or NULL */
    char *files[VN_BODY_FILES]; /* to save a scene by; "" is the built-in one */
    vn_relief relief;
    struct vn_motion *motion; /* owned; NULL: it has none (sky/missions/motion.h) */
    struct vn_ground *ground; /* NULL until terrain is needed */
    struct vn_trace *trace;   /* NULL until its path is drawn */
} vn_body_data;

/* NULL for any other object. */
static inline vn_body_data *vn_body_of(const vn_model_data *model, size_t object)
{
    return (vn_body_data *)model->objects.items[object].body;
}

/* The body becomes the model's last object. The model need not be in a scene. */
VN_SHARED vn_status vn_model_add_body(vn_model_data *model, const vn_body *body, vn_error *err);
VN_SHARED vn_status vn_scene_body(const vn_scene *scene, vn_object handle, vn_body_data **out,
                                  vn_error *err);

/* From its axes to the inertial ones, by its spin. */
vn_mat3 vn_body_axes(const vn_body_data *body, vn_time time);
/* Of a body that has an orbit. */
VN_SHARED vn_conic vn_body_conic(const vn_body_data *body, vn_time time);

/* body_checks.c: what is wrong with it, in words; or NULL. */
const char *vn_fault_in_body(const vn_body_data *body);

/* ---- names.c ---- */

/* Before a body becomes an object, so that noting it afterwards cannot fail. False without memory.
 */
VN_SHARED bool vn_reserve_body_name(vn_model_data *model, const char *name);
VN_SHARED void vn_note_body_name(vn_model_data *model, uint32_t object);
/* The first body whose name is the first `length` bytes of `name`, in any letter case; or VN_NONE.
 */
VN_SHARED uint32_t vn_model_find_body(const vn_model_data *model, const char *name, size_t length);

/* The same by its catalogue or NAIF number. */
VN_SHARED uint32_t vn_model_find_number(const vn_model_data *model, int64_t number);

/* For the body that is about to become the model's next object. False without memory. */
bool vn_note_body_number(vn_model_data *model, int64_t number);
/* The whole number that the first `length` bytes are, or 0. */
VN_SHARED int64_t vn_number_in_name(const char *name, size_t length);

typedef struct {
    vn_body_data *body; /* NULL: there is none */
    const vn_model_data *model;
    uint32_t object;
} vn_body_ref;
/* In all of a scene's models: by its name, or else by its catalogue or NAIF number. */
VN_SHARED vn_body_ref vn_look_up_body(const vn_scene *scene, const char *name, size_t length);

/* search.c: fails for a name that no body has, and lists those that are like it. */
vn_status vn_fail_body_name(const vn_scene *scene, const char *name, vn_error *err);

/* ---- surface.c ---- */

/* Up to VN_MAX_PADS. They take the place of those that it has. */
vn_status vn_body_set_pads(vn_body_data *body, const vn_pad *pads, size_t count, vn_error *err);
/* It takes the pixels. */
VN_SHARED void vn_body_take_map(vn_body_data *body, vn_image_data map);
VN_SHARED vn_status vn_body_use_terrain(vn_body_data *body, const vn_terrain *terrain,
                                        vn_error *err);

#endif
