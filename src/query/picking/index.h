/* What rays and sections need to know of a model, built when first asked for and kept with it. */
#ifndef VN_QUERY_INDEX_H
#define VN_QUERY_INDEX_H

#include "prepare/chunks.h"
#include "query/trees/bvh.h"
#include "scene/clip.h"

/* A cloud's tree is over its chunks, and any other shape's over its primitives. */
typedef struct {
    vn_bvh tree;
    vn_cloud_order order;
    vn_chunk *chunks;
} vn_shape_index;

typedef struct {
    vn_owned cache;
    vn_allocator mem;
    uint64_t geometry_revision, object_revision, move_revision; /* the model's, as it knows them */
    vn_bvh parts;
    size_t refits; /* of parts, since that tree was built */
    size_t shape_count;
    vn_shape_index **shapes; /* NULL until needed */
    uint8_t *passes;         /* by shape: how often a section has looked at all of it */
    double widest;           /* pixels of any line or point, or 0 */
    bool has_points;
    vn_model_data *caps;
    uint64_t clip_revision, placement_revision;
} vn_index;

/* The model owns each of these, until its next change. */
vn_status vn_model_index(vn_model_data *model, vn_index **out, vn_error *err);
vn_status vn_shape_index_of(const vn_model_data *model, vn_index *index, uint32_t shape,
                            const vn_shape_index **out, vn_error *err);
/* region.c: replaces `out` by the part's primitives that the planes, about the model point `about`,
   may keep some of, in their own order. */
vn_status vn_primitives_within(const vn_model_data *model, vn_index *index, const vn_part *part,
                               const vn_planes *planes, vn_vec3 about, vn_u32_array *out,
                               vn_error *err);
/* NULL if nothing is clipped. */
vn_status vn_indexed_caps(const vn_scene *scene, vn_model_data *model, vn_model_data **out,
                          vn_error *err);

#endif
