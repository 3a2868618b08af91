/* Where one body is from another at any time, without moving the scene there. Vectors are in the
   scene's inertial axes. */
#ifndef VN_SKY_MISSIONS_LOCATE_H
#define VN_SKY_MISSIONS_LOCATE_H

#include "sky/missions/motion.h"
#include "sky/sky.h"

#include <vernier/missions.h>

typedef struct {
    const vn_body_data *body;
    const vn_model_data *model;
    const char *name;
} vn_named_body;

typedef struct {
    vn_scene *scene;
    vn_named_body target, centre;
    uint64_t flags;
    bool has_site;
    vn_vec3 site, zenith; /* in the centre's axes */
    unsigned notes;       /* of all states so far */
} vn_sighting;

static inline vn_named_body vn_named_of(const vn_placed *placed)
{
    return (vn_named_body){placed->body, placed->model, vn_placed_object(placed)->name};
}

/* About its parent, from whatever moves it, without its fixed offset. */
vn_status vn_own_course(const vn_named_body *named, const vn_moment *moment, vn_course *out,
                        vn_error *err);
/* By name or by number. */
vn_status vn_find_named_body(const vn_scene *scene, const char *name, vn_named_body *out,
                             vn_error *err);
vn_status vn_start_sighting(vn_scene *scene, const vn_sight *given, vn_sighting *out,
                            vn_error *err);
/* The target from the centre, or from the site on it. */
vn_status vn_sight_at(vn_sighting *sighting, vn_time time, vn_course *out, vn_error *err);
/* For a motion that changes its centre: that body about `parent`, in the ICRF. */
VN_SHARED vn_status vn_course_of_centre(const vn_moment *moment, const char *centre,
                                        const char *parent, vn_course *out, vn_error *err);
/* From the body's axes: by a mission's file, or else its pointing rules, or else its spin. */
vn_mat3 vn_axes_at(const vn_scene *scene, const vn_named_body *named, vn_time time);

#endif
