/* Adding a caller's arrays to a model that may not be in a scene yet. Failure changes nothing. */
#ifndef VN_SCENE_GEOMETRY_H
#define VN_SCENE_GEOMETRY_H

#include "scene/model.h"

VN_SHARED vn_status vn_model_add_geometry(vn_model_data *model, uint32_t object,
                                          const vn_geometry *geometry, vn_error *err);
VN_SHARED vn_status vn_model_add_label(vn_model_data *model, uint32_t object, const vn_label *label,
                                       vn_error *err);
VN_SHARED vn_status vn_model_add_reference_image(vn_model_data *model, uint32_t object,
                                                 const vn_reference_image *image, vn_error *err);

#endif
