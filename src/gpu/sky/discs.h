/* Bodies that are large enough to be more than a point. */
#ifndef VN_GPU_DISCS_H
#define VN_GPU_DISCS_H

#include "sky/sky.h"

enum { VN_BODY_SHINES = 1, VN_BODY_HIGHLIGHTED = 2, VN_BODY_SMOOTH = 4 }; /* its `flags` */

typedef struct {
    float rect[4];
    float start[4], ahead[4], moment[4];
    float across[4], down[4], depth[4];
    float radii[4], color[4], light[4];
    float eclipses[4][4];
    float rings[4][4], ring_color[4], air[4], smog[4];
    uint32_t id, flags, first_patch;
    float star_nearness;
} vn_gpu_body;

/* From 0 to 1. As a body grows on the screen, its point fades into a disc. */
static inline double vn_disc_share(const vn_seen *seen)
{
    return vn_clamp(2 * seen->pixels / VN_POINT_PIXELS - 1, 0, 1);
}

/* From 0 to 1. Air that is deeper than 0.5 turns to smog, which has the body's own colour. */
static inline double vn_smog_share(const vn_body *body)
{
    return body->air_height > 0 ? vn_clamp(4 * body->air_depth - 2, 0, 1) : 0;
}

/* body_uniform.c. `sun` lights a body that has no star. */
vn_gpu_body vn_pack_body(const vn_sky *sky, const vn_seen *seen, const vn_eye_frame *frame,
                         vn_vec3 sun, double opacity);

#endif
