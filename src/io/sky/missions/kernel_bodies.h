/* What kernels make of one another. Each may come in any order and as an input of its own, so
   whoever reads a model for a scene calls these before the scene takes it. */
#ifndef VN_IO_SKY_MISSIONS_KERNEL_BODIES_H
#define VN_IO_SKY_MISSIONS_KERNEL_BODIES_H

#include "scene/scene.h"

/* If the last of `incoming` is a kernel or a DSK: makes its bodies, and gives all bodies of kernels
   the names, radii and shapes that are now known. A failure's message names the file. */
vn_status vn_settle_kernels(const vn_scene *scene, vn_model_data *const *incoming, size_t count,
                            vn_error *err);
/* The DSKs that a meta-kernel lists are models of their own. This hands one over to the caller, or
   gives NULL once there are no more. */
vn_model_data *vn_take_listed_shape(vn_model_data *model);

#endif
