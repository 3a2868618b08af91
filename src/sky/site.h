/* Bending a model onto a body, or into another coordinate system. */
#ifndef VN_SKY_SITE_H
#define VN_SKY_SITE_H

#include "sky/body.h"

/* Changes points in place. False if one has no image. */
typedef struct {
    bool (*apply)(void *context, vn_vec3 *points, size_t count);
    void *context;
} vn_warp;

/* `warp` takes world coordinates to new ones. With `keep_source`, hits and measurements keep the
   old ones. Failure changes nothing. */
VN_SHARED vn_status vn_model_warp(vn_model_data *model, const vn_warp *warp, bool keep_source,
                                  vn_error *err);

/* `warp` takes world coordinates to the body's turning frame. The model gets a frame of its own
   there, in which Z is up and the point `anchor` keeps its numbers and its north. */
VN_SHARED vn_status vn_model_stand(vn_model_data *model, const char *body, vn_vec3 radii,
                                   const vn_warp *warp, vn_vec3 anchor, vn_error *err);
/* That frame alone, in the body's. */
VN_SHARED vn_status vn_site_frame(vn_vec3 radii, const vn_warp *warp, vn_vec3 anchor, vn_pose *out,
                                  vn_error *err);
/* The middle of the model's base, in world coordinates. */
VN_SHARED vn_vec3 vn_model_base(const vn_model_data *model);
VN_SHARED vn_status vn_model_stand_at(vn_model_data *model, const vn_site *site, vn_vec3 radii,
                                      vn_error *err);

#endif
