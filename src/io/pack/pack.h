/* What the steps of packing a scene share. */
#ifndef VN_IO_PACK_PACK_H
#define VN_IO_PACK_PACK_H

#include "io/pack/sampled.h"
#include "io/read_model.h"
#include "io/source/output.h"
#include "scene/scene.h"

#include <vernier/pack.h>

/* geometry.c: the images, or the shapes and parts, of `holder`. That is `model` or its source. */
void vn_pass_images(vn_pack_channel *channel, vn_model_data *model);
void vn_pass_geometry(vn_pack_channel *channel, const vn_model_data *model, vn_model_data *holder);

/* model.c. It changes nothing in the model. */
vn_status vn_write_packed(vn_model_data *model, const vn_output *output, vn_error *err);
/* The same for a kernel, with the arguments of vn_pass_kernel. */
vn_status vn_write_packed_kernel(vn_model_data *model, const vn_tracks *tracks, bool holds_tracks,
                                 const vn_output *output, vn_error *err);

/* ---- cloud.c ---- */

/* How a scene file must read a cloud that was written. */
typedef struct {
    double unit; /* 0: its own system says */
    vn_pos position;
    vn_mat3 rotation;
} vn_packed_cloud;

bool vn_suits_copc(const vn_model_data *model);
vn_status vn_write_cloud(const vn_scene *scene, vn_model_data *model,
                         const vn_pack_options *options, const vn_output *output,
                         vn_packed_cloud *out, vn_error *err);

#endif
