/* What higher layers keep with a scene, a model or an object. The scene layer knows nothing of it
   but how to destroy it. */
#ifndef VN_SCENE_ATTACHMENT_H
#define VN_SCENE_ATTACHMENT_H

#include "base/error.h"

/* The first member of whatever is attached. */
typedef struct vn_owned {
    void (*destroy)(struct vn_owned *owned);
} vn_owned;

/* Takes NULL. */
static inline void vn_disown(vn_owned *owned)
{
    if (owned)
        owned->destroy(owned);
}

/* A model's slots, and the headers that say what is in them. */
typedef enum {
    VN_ATTACHED_LOOKUP,      /* scene/lookup.h */
    VN_ATTACHED_BODY_NAMES,  /* sky/names.c */
    VN_ATTACHED_INDEX,       /* query/picking/index.h */
    VN_ATTACHED_LEGEND,      /* query/legend.h */
    VN_ATTACHED_MEASUREMENT, /* query/measure.h */
    VN_ATTACHED_LOADING,     /* stream/gradual.c */
    VN_ATTACHED_STREAM,      /* src/stream */
    VN_ATTACHED_SAMPLES,     /* io/pack/sampled.c */
    VN_ATTACHMENT_COUNT
} vn_attachment;

/* Fills a slot with a copy of plain bytes. */
VN_SHARED vn_status vn_attach_copy(const vn_allocator *mem, vn_owned **slot, const void *bytes,
                                   size_t size, vn_error *err);
/* Those bytes, or NULL for an empty slot. `size` may be NULL. */
VN_SHARED const void *vn_attached_copy(const vn_owned *attached, size_t *size);

#endif
