/* The size and the axes that kernels give a body. */
#ifndef VN_SKY_MISSIONS_FIGURES_H
#define VN_SKY_MISSIONS_FIGURES_H

#include "sky/missions/locate.h"
#include "sky/sky.h"

/* To measure by: a PCK's, or else its own. A body that is not a kernel's is still drawn by its own,
   on which its terrain and sites stand. */
vn_vec3 vn_measured_radii(const vn_scene *scene, const vn_named_body *named);
/* Warns, once for each body that shows, if the sky's time is in a gap of its attitude. */
vn_status vn_sky_check_attitudes(vn_sky *sky, vn_error *err);
/* For a body that is measured on: warns of such a gap, or if it has no size or spin at all. */
vn_status vn_warn_of_figure(vn_scene *scene, const vn_named_body *named, vn_time time,
                            vn_error *err);
/* For a DSK on its body: replaces the body's world axes by those of the DSK's own frame, if the
   kernels have that. */
void vn_turn_shape(const vn_sky *sky, const vn_model_data *model, vn_mat3 *axes);

#endif
