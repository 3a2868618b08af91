/* The time that light takes: from a body to the eye, and from a body to its shadow. */
#ifndef VN_SKY_MISSIONS_LIGHT_TIME_H
#define VN_SKY_MISSIONS_LIGHT_TIME_H

#include "sky/sky.h"

#define VN_LIGHT_SPEED 299792458.0
/* Of the speed of light. No shadow is looked for farther from its geometric place than this. */
#define VN_FASTEST_CASTER 2e-3

bool vn_sky_has_light_time(const vn_sky *sky);
/* The time at which a body is shown. */
vn_time vn_placed_time(const vn_sky *sky, const vn_placed *placed);

/* For bodies that have been resolved at the scene's time: sets `delay`, and changes `travel` and
   `turn` to what the eye sees. They must then be resolved again. */
vn_status vn_sky_delay_bodies(vn_sky *sky, vn_error *err);
/* Whether the bodies were delayed for an eye that has since moved. */
bool vn_sky_eye_has_moved(const vn_sky *sky);
/* Aiming at a body moves the eye, and so the body's delay. This tells whether to aim, after so
   many tries. Each leaves a ten-thousandth of the error. */
bool vn_sky_needs_aim(const vn_sky *sky, int tries);

/* These take a place as it is shown, which is `delay` seconds ago, and give world axes. */

/* The true way from there to a star. */
VN_SHARED vn_vec3 vn_sky_to_star(const vn_sky *sky, const vn_placed *star, const vn_pos *place,
                                 double delay);
/* From there to where a body was when starlight passed it, `way` metres before it arrived. */
vn_vec3 vn_sky_to_caster(const vn_sky *sky, const vn_placed *caster, const vn_pos *place,
                         double delay, double way);

#endif
