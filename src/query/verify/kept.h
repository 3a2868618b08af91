/* The kept points of a scan in one tree, and which element each belongs to. */
#ifndef VN_QUERY_VERIFY_KEPT_H
#define VN_QUERY_VERIFY_KEPT_H

#include "query/verify/pool.h"

/* A point where two elements meet, which is evidence for neither. */
#define VN_CONTESTED (VN_NONE - 1)

typedef struct {
    const vn_shot *shot;
    float cell;                    /* of the table that kept it */
    uint32_t owner, earlier_owner; /* an element, VN_NONE or VN_CONTESTED */
} vn_kept_shot;

typedef struct {
    VN_ARRAY(vn_kept_shot) shots;
    vn_bvh tree;
} vn_kept;

/* Free it on failure too. */
vn_status vn_kept_create(const vn_verification *v, vn_kept *out, vn_error *err);
void vn_kept_free(const vn_allocator *mem, vn_kept *kept);

/* Gives each point to an element as it now stands, or with `as_designed` to the nearest. */
vn_status vn_assign_owners(const vn_verification *v, vn_kept *kept, bool as_designed,
                           vn_error *err);

/* Fills a pool with the shots around an element, at about its own density. `changes` counts those
   that it gained or lost when owners were last assigned. False without memory. */
bool vn_fill_pool(const vn_kept *kept, uint32_t element, vn_pool *pool, size_t *changes);
void vn_pool_free(const vn_allocator *mem, vn_pool *pool);

#endif
