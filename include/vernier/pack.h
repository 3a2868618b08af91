/* Packing a scene: writing it as files that need nothing else, not even PROJ, to be drawn and
   picked as it is now. It is what the job `share` puts into a page. Link vernier::io. */
#ifndef VERNIER_PACK_H
#define VERNIER_PACK_H

#include <vernier/io.h>

VN_BEGIN_DECLS

#define VN_PACKED_SCENE "scene.json"

#define VN_SAMPLING_ERROR 1.0        /* metres, unless `max_error` is given */
#define VN_LEAST_SAMPLING_ERROR 0.05 /* SPICE's times are too coarse for less */
#define VN_SAMPLING_ANGLE 0.001      /* degrees */

/* How SPICE kernels were sampled. The errors are the largest that were measured between samples. */
typedef struct {
    uint64_t struct_size;
    vn_time start, stop;
    uint64_t series, samples;
    double position_error; /* of a body about its parent */
    double attitude_error; /* degrees */
} vn_sampling;

typedef struct {
    uint64_t struct_size;
    /* Gives the destination of one file, which is complete before the next is asked for. `name` has
       only ASCII letters, digits, '.', '-' and '_', and differs from the others in any letter case.
       The sink's strings must last until the next call. Only COPC is not written in order. */
    vn_status (*open)(void *user, const char *name, vn_sink *out, vn_error *err);
    void *user;
    /* If it is not NULL, clouds become COPC, and this is a folder for temporary files. LAS, LAZ and
       E57 are then read again from their paths. */
    const char *copc_folder;
    uint64_t memory; /* bytes for sorting a cloud; 0: 256 MB */
    vn_progress progress;
    /* For a scene with SPICE kernels, as docs/sharing.md describes. Each may be zero. */
    const vn_time *start, *stop;
    double max_error;
    vn_sampling *sampling; /* it is left alone if there are no kernels */
} vn_pack_options;

/* Writes a packed model (.vnm) or a COPC file for each model, a copy of each file that the bodies
   and stars use and of each TLE, OMM and OEM, and last a scene file named VN_PACKED_SCENE. None of
   them holds a path. A streamed cloud can only become COPC. After a failure the files so far are
   the caller's to discard. */
VN_API vn_status vn_scene_pack(vn_scene *scene, const vn_pack_options *options, vn_error *err);

VN_END_DECLS
#endif
