/* The drawn path of a body: chords within a quarter of a pixel, cut where bodies hide them. */
#ifndef VN_SKY_TRACE_H
#define VN_SKY_TRACE_H

#include "sky/sky.h"

enum { VN_MOST_SEGMENTS = 4096 };

typedef struct {
    vn_vec3 ends[2]; /* pixel x, pixel y and metres along the view */
} vn_stroke;

typedef struct {
    const vn_body_data *body;
    vn_vec3 centre;
    vn_mat3 axes;
} vn_silhouette;

typedef struct vn_trace {
    VN_ARRAY(vn_stroke) strokes;
    size_t segments; /* before cutting */
    double extent;   /* of the whole path in pixels, roughly; infinite if the eye is within it */
    uint64_t builds;

    /* As things stood when it was built. Staleness is measured from here, so it cannot pile up. */
    bool built;
    vn_eye_frame frame;
    vn_pos eye_from_anchor;
    vn_mat3 shape;    /* its rows move as far as any point of the path does */
    double span;      /* of the parameter */
    double clearance; /* from the eye to the path */
    VN_ARRAY(vn_silhouette) silhouettes;
} vn_trace;

/* For the sky's current view. NULL for a body that draws none. It belongs to the body. */
VN_SHARED vn_status vn_trace_of(const vn_sky *sky, const vn_placed *placed, const vn_trace **out,
                                vn_error *err);
/* Takes NULL. */
void vn_trace_free(const vn_allocator *mem, vn_trace *trace);

#endif
