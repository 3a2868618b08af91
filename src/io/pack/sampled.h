/* SPICE kernels as series, which need no CSPICE. They are packed with the first kernel of a scene,
   and once read they answer in the place of all its kernels. */
#ifndef VN_IO_PACK_SAMPLED_H
#define VN_IO_PACK_SAMPLED_H

#include "io/pack/channel.h"
#include "io/pack/series.h"
#include "scene/provenance.h"
#include "sky/missions/motion.h"

#include <vernier/pack.h>

typedef enum { VN_POSITION_TRACK, VN_ATTITUDE_TRACK, VN_VIEW_TRACK, VN_FRAME_TRACK } vn_track_kind;

/* In the axes of the ICRF. It owns its names and its series. */
typedef struct {
    uint32_t kind;
    char *name, *centre; /* only a position has a centre; a frame's name is its number */
    vn_series series;
    vn_field_of_view field; /* of a view, in the instrument's own axes, which the series turns */
    vn_vec3 radii;          /* of a body, as the kernels have them for measuring; or zero */
    bool has_limits;        /* of an attitude: a CK says what it covers */
} vn_track;

typedef VN_ARRAY(vn_track) vn_tracks;

static inline bool vn_is_kernel(const vn_model_data *model)
{
    return model->provenance->format && strcmp(model->provenance->format, "spice") == 0;
}

/* ---- sampling.c ---- */

/* All that the scene's kernels say of its bodies and instruments. Free it on failure too. */
vn_status vn_sample_kernels(vn_scene *scene, const vn_pack_options *options, vn_tracks *out,
                            vn_error *err);

/* ---- sampled.c ---- */

void vn_free_tracks(const vn_allocator *mem, vn_tracks *tracks);
/* A kernel's bodies, with the coverage that `tracks` give them; and if `holds_tracks`, those too.
   For reading both are ignored. */
void vn_pass_kernel(vn_pack_channel *channel, vn_model_data *model, const vn_tracks *tracks,
                    bool holds_tracks);

#endif
