/* Sharing the kept points out among the elements, and gathering those around one. */
#include "query/verify/kept.h"

#include "query/trees/walk.h"

enum { TASK_POINTS = 4096, MOST_CLAIMS = 16, MARKS_PER_SLOT = 8 };

/* ---- The tree ---- */

static bool add_table(const vn_verification *v, const vn_element *element, vn_table_kind kind,
                      vn_map *strays, vn_kept *kept)
{
    const vn_allocator *mem = &v->surface.host.mem;
    const vn_slot_table *table = &element->tables[kind];
    for (const vn_shot *shot = v->slots + table->first;
         shot < v->slots + table->first + table->count; shot++) {
        if (!shot->lot)
            continue;
        uint64_t key = vn_hash_point(shot->at);
        uint32_t twin = vn_map_get(strays, key);
        if (twin != VN_NONE) { /* two tables have it, and the coarser one must not lose it */
            kept->shots.items[twin].cell = (float)element->cell;
            continue;
        }
        uint32_t *place = kind == VN_STRAY_SHOTS ? vn_map_slot(mem, strays, key) : &twin;
        if (!place ||
            !vn_push(mem, &kept->shots, (vn_kept_shot){shot, (float)element->cell, VN_NONE}))
            return false;
        *place = (uint32_t)kept->shots.count - 1;
    }
    return true;
}

static vn_box shot_box(const void *context, size_t index)
{
    vn_vec3 at = ((const vn_kept *)context)->shots.items[index].shot->at;
    return (vn_box){at, at};
}

vn_status vn_kept_create(const vn_verification *v, vn_kept *out, vn_error *err)
{
    *out = (vn_kept){0};
    vn_map strays = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < vn_element_count(v); i++)
        ok = add_table(v, &v->elements[i], VN_STRAY_SHOTS, &strays, out);
    for (size_t i = 0; ok && i < vn_element_count(v); i++)
        ok = add_table(v, &v->elements[i], VN_NEAREST_SHOTS, &strays, out);
    vn_map_free(&v->surface.host.mem, &strays);
    if (!ok)
        return vn_fail_memory(err);
    vn_box bounds = vn_empty_box();
    for (size_t i = 0; i < out->shots.count; i++)
        vn_box_add(&bounds, out->shots.items[i].shot->at);
    return vn_bvh_build(&v->surface.host, out->shots.count, bounds, shot_box, out, NULL, &out->tree,
                        err);
}

void vn_kept_free(const vn_allocator *mem, vn_kept *kept)
{
    vn_free(mem, kept->shots.items);
    vn_bvh_free(mem, &kept->tree);
}

/* ---- Owners ---- */

typedef struct {
    const vn_verification *v;
    vn_kept *kept;
    bool as_designed;
} assigning;

typedef struct {
    uint32_t element;
    vn_match match;
    double cost;
} claim;

/* Of elements whose surfaces coincide, the point goes to the one that explains more, has moved
   less, is known to have left its place, and is not buried there. A unit is about a millimetre. */
static double cost_of(const assigning *a, const claim *c)
{
    const vn_element *element = &a->v->elements[c->element];
    const vn_stance *stance = &element->stance;
    double burial = 3 * vn_is_buried(a->v, c->match.face, c->match.foot);
    if (a->as_designed)
        return 1000 * c->match.distance + burial - 0.2 * log2(element->area);
    double explained_area = stance->own * element->cell * element->cell;
    double move = (stance->has_left ? 1 : 3) * log2(1 + stance->largest / 0.01);
    return 500 * c->match.distance + burial + move - 3 * log2(explained_area);
}

static size_t list_claims(const assigning *a, const vn_shot *shot, claim claims[MOST_CLAIMS])
{
    const vn_verification *v = a->v;
    size_t count = 0;
    vn_walk walk;
    vn_walk_around(&walk, &v->element_tree, (vn_box){shot->at, shot->at});
    while (vn_walk_near(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t number = v->element_tree.items[place];
            const vn_element *element = &v->elements[number];
            if ((!a->as_designed && !element->stance.credible) || count == MOST_CLAIMS)
                continue;
            double band = element->stance.band;
            vn_spot spot = vn_spot_of(shot, &element->stance.to_design);
            claims[count] = (claim){number, vn_match_spot(v, element, &spot, band, band)};
            count += claims[count].match.face != VN_NONE;
        }
    }
    return count;
}

static uint32_t owner_of(const assigning *a, const vn_shot *shot)
{
    claim claims[MOST_CLAIMS];
    size_t count = list_claims(a, shot, claims), best = 0;
    if (count <= 1)
        return count ? claims[0].element : VN_NONE;
    for (size_t i = 0; i < count; i++) {
        claims[i].cost = cost_of(a, &claims[i]);
        best = claims[i].cost < claims[best].cost ? i : best;
    }
    const vn_vec3 *normals = a->v->normals;
    for (size_t i = 0; !a->as_designed && i < count; i++)
        if (fabs(vn_dot(normals[claims[i].match.face], normals[claims[best].match.face])) < 0.7)
            return VN_CONTESTED;
    return claims[best].element;
}

static vn_status assign_task(void *context, size_t task, unsigned worker, vn_error *err)
{
    const assigning *a = context;
    size_t end = vn_block_end(task, TASK_POINTS, a->kept->shots.count);
    for (size_t i = task * TASK_POINTS; i < end; i++) {
        vn_kept_shot *kept = &a->kept->shots.items[i];
        kept->earlier_owner = kept->owner;
        kept->owner = owner_of(a, kept->shot);
    }
    return VN_OK;
}

vn_status vn_assign_owners(const vn_verification *v, vn_kept *kept, bool as_designed, vn_error *err)
{
    assigning a = {v, kept, as_designed};
    return vn_parallel(&v->surface.host, vn_divide_up(kept->shots.count, TASK_POINTS), assign_task,
                       &a, NULL, err);
}

/* ---- Pools ---- */

typedef struct {
    const vn_kept *kept;
    vn_pool *pool;
    size_t changes;
} filling;

static bool is_free_for(uint32_t element, uint32_t owner)
{
    return owner == element || owner == VN_NONE;
}

static bool add_to_pool(filling *f, const vn_kept_shot *kept)
{
    vn_pool *pool = f->pool;
    double fineness = kept->cell / pool->element->cell;
    if ((double)vn_mix(kept->shot->lot) * 0x1p-64 > 1.5 * fineness * fineness)
        return true;
    bool is_free = is_free_for(pool->number, kept->owner);
    f->changes += is_free != is_free_for(pool->number, kept->earlier_owner);
    vn_shot_array *list = is_free ? &pool->free : &pool->taken;
    return vn_push(&pool->v->surface.host.mem, list, *kept->shot);
}

static bool is_within_reach(const filling *f, const vn_bvh_node *node, int child)
{
    vn_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.at[axis] = f->kept->tree.origin.at[axis] + node->low[axis][child];
        box.max.at[axis] = f->kept->tree.origin.at[axis] + node->high[axis][child];
    }
    vn_walk walk;
    vn_walk_around(&walk, &f->pool->element->tree, box);
    return vn_walk_near(&walk, f->pool->v->reach * f->pool->v->reach);
}

/* Descends the points' tree wherever a leaf of the element's own is within reach. */
static bool add_points_around(filling *f)
{
    const vn_bvh *tree = &f->kept->tree;
    uint32_t stack[3 * VN_BVH_DEPTH + 4] = {0};
    for (size_t depth = tree->nodes != NULL; depth > 0;) {
        const vn_bvh_node *node = &tree->nodes[stack[--depth]];
        for (int child = 0; child < 4; child++) {
            if (!vn_has_child(node, child) || !is_within_reach(f, node, child))
                continue;
            if (!node->count[child])
                stack[depth++] = node->first[child];
            for (uint32_t i = 0; i < node->count[child]; i++)
                if (!add_to_pool(f, &f->kept->shots.items[tree->items[node->first[child] + i]]))
                    return false;
        }
    }
    return true;
}

static bool size_marks(const vn_allocator *mem, vn_mark_array *marks, size_t count)
{
    if (!vn_reserve(mem, marks, count + 1))
        return false;
    marks->count = count;
    memset(marks->items, 0, count * sizeof *marks->items);
    return true;
}

bool vn_fill_pool(const vn_kept *kept, uint32_t element, vn_pool *pool, size_t *changes)
{
    const vn_verification *v = pool->v;
    const vn_allocator *mem = &v->surface.host.mem;
    pool->number = element;
    pool->element = &v->elements[element];
    pool->free.count = pool->taken.count = pool->rays.count = 0;
    filling f = {kept, pool};
    bool ok = add_points_around(&f);
    *changes = f.changes;

    const vn_slot_table *tables = pool->element->tables;
    const vn_shot *rays = v->slots + tables[VN_AIMED_SHOTS].first;
    for (size_t i = 0; ok && i < tables[VN_AIMED_SHOTS].count; i++)
        ok = !rays[i].lot || vn_push(mem, &pool->rays, rays[i]);
    return ok && size_marks(mem, &pool->own, pool->free.count) &&
           size_marks(mem, &pool->best_own, pool->free.count) &&
           size_marks(mem, &pool->nearest_own, pool->free.count) &&
           size_marks(mem, &pool->patches, pool->element->patch_count) &&
           size_marks(mem, &pool->cells, MARKS_PER_SLOT * (size_t)tables[VN_NEAREST_SHOTS].count);
}

void vn_pool_free(const vn_allocator *mem, vn_pool *pool)
{
    const void *blocks[] = {pool->free.items,    pool->taken.items,    pool->rays.items,
                            pool->own.items,     pool->best_own.items, pool->nearest_own.items,
                            pool->patches.items, pool->cells.items};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(mem, blocks[i]);
}
