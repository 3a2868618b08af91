/* A camera that goes with something as time runs. */
#ifndef VN_SKY_MISSIONS_RIDE_H
#define VN_SKY_MISSIONS_RIDE_H

#include "sky/sky.h"

typedef struct {
    vn_pos centre;
    double radius; /* of a ball about the centre that holds it */
} vn_subject;

/* A body, with the models that stand in for it; or else a model or an object. */
vn_status vn_find_subject(const vn_sky *sky, const char *name, vn_subject *out, vn_error *err);
/* Whether a model is mounted on a body that is smaller or only a marker, and so is what shows. */
bool vn_stands_in_for(const vn_sky *sky, const vn_model_data *model, const vn_placed *placed);

typedef struct {
    vn_vec3 forward, up;
} vn_bearing;

/* How to look at a place so that a body shows behind it and to its right. A `fov` of 0 is the
   camera's. Without `up`, the Sun is to the left. */
vn_status vn_bearing_before(const vn_sky *sky, const vn_pos *place, const char *behind, double fov,
                            vn_vec3 up, vn_bearing *out, vn_error *err);

/* Poses the camera, if it rides. */
vn_status vn_sky_carry_camera(vn_sky *sky, vn_error *err);

#endif
