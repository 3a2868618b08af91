/* Settling all elements together. Points first go to the elements as designed. Then, in turns, each
   element is looked for among the points that no other has, and the points go to the elements as
   they were found. So neither a neighbour nor the floor pulls an element, wherever they stand.
   Within a turn no element sees another's new stance, so the order and the threads play no part. */
#include "base/sort.h"
#include "query/trees/walk.h"
#include "query/verify/kept.h"

enum { TURNS = 4 };
#define LEAST_VACATED 0.02 /* of an element's exposed surface, to call it missing */

typedef struct {
    vn_verification *v;
    vn_kept kept;
    vn_pool *pools; /* by worker */
    int turn;
    const vn_progress *progress;
} settling;

static vn_status search_task(void *context, size_t number, unsigned worker, vn_error *err)
{
    settling *s = context;
    vn_pool *pool = &s->pools[worker];
    vn_stance *stance = &s->v->elements[number].stance;
    size_t changes;
    if (!vn_fill_pool(&s->kept, (uint32_t)number, pool, &changes))
        return vn_fail_memory(err);
    /* A move that was found in the first turn was not yet held to the usual band. */
    bool is_unproven = s->turn == 0 || (s->turn == 1 && stance->credible && stance->moved);
    if (!is_unproven && changes <= stance->own / 8)
        return VN_OK;
    const vn_affine designed = vn_unmoved();
    pool->vacated_cells = pool->rays.count ? vn_count_passed_cells(pool, &designed, 0) : 0;
    *stance = vn_search_element(pool);
    return VN_OK;
}

/* Rays do not go through what stands. One that seems to has met a mirror, or has the wrong
   scanner, and is no evidence. */
static bool is_stopped(const vn_verification *v, const vn_shot *ray)
{
    vn_vec3 to_scanner = vn_load_floats(ray->to_scanner);
    vn_walk walk;
    vn_walk_beam(&walk, &v->element_tree, (vn_beam){ray->at, vn_unit(to_scanner)});
    while (vn_walk_along(&walk, vn_length(to_scanner))) {
        VN_EACH_IN_LEAF (place, walk) {
            const vn_element *other = &v->elements[v->element_tree.items[place]];
            if (!other->stance.credible)
                continue;
            vn_spot spot = vn_spot_of(ray, &other->stance.to_design);
            if (vn_passage_of(v, other, &spot, VN_FACE_LEAF).face != VN_NONE)
                return true;
        }
    }
    return false;
}

static vn_status missing_task(void *context, size_t number, unsigned worker, vn_error *err)
{
    settling *s = context;
    vn_pool *pool = &s->pools[worker];
    vn_element *element = &s->v->elements[number];
    size_t changes, believed = 0;
    if (element->stance.credible)
        return VN_OK;
    if (!vn_fill_pool(&s->kept, (uint32_t)number, pool, &changes))
        return vn_fail_memory(err);
    for (size_t i = 0; i < pool->rays.count; i++)
        if (!is_stopped(s->v, &pool->rays.items[i]))
            pool->rays.items[believed++] = pool->rays.items[i];
    pool->rays.count = believed;
    pool->taken.count = 0;

    const vn_affine designed = vn_unmoved();
    double vacated = vn_count_passed_cells(pool, &designed, 0);
    double exposed_area = element->area * element->exposed_samples /
                          vn_max(s->v->coverage.objects[number].sample_count, 1);
    double exposed_cells = exposed_area / (element->cell * element->cell);
    element->missing = vacated >= vn_max(VN_FEWEST_POINTS, LEAST_VACATED * exposed_cells);
    return VN_OK;
}

/* The median over the elements that were found. */
static bool share_usual_band(const settling *s)
{
    const vn_verification *v = s->v;
    double *bands;
    if (!vn_new(&v->surface.host.mem, bands, vn_element_count(v)))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < vn_element_count(v); i++)
        if (v->elements[i].stance.credible)
            bands[count++] = v->elements[i].stance.band;
    vn_sort_doubles(bands, count);
    for (unsigned worker = 0; worker < v->surface.host.workers; worker++) {
        s->pools[worker].v = v;
        s->pools[worker].usual_band = count ? bands[count / 2] : v->widest_band;
    }
    vn_free(&v->surface.host.mem, bands);
    return true;
}

static bool report_turn(void *user, double fraction)
{
    const settling *s = user;
    return vn_report(s->progress, (s->turn + fraction) / TURNS, NULL) == VN_OK;
}

static vn_status settle(settling *s, vn_error *err)
{
    vn_verification *v = s->v;
    const vn_host *host = &v->surface.host;
    for (size_t i = 0; i < vn_element_count(v); i++) {
        v->elements[i].stance = (vn_stance){vn_unmoved(), v->widest_band};
        v->elements[i].missing = false;
    }
    VN_TRY(vn_kept_create(v, &s->kept, err));
    for (s->turn = 0; s->turn < TURNS; s->turn++) {
        VN_TRY(vn_assign_owners(v, &s->kept, s->turn == 0, err));
        if (!share_usual_band(s))
            return vn_fail_memory(err);
        VN_TRY(vn_parallel(host, vn_element_count(v), search_task, s,
                           &(vn_progress){report_turn, s}, err));
    }
    return vn_parallel(host, vn_element_count(v), missing_task, s, NULL, err);
}

vn_status vn_settle_elements(vn_verification *v, const vn_progress *progress, vn_error *err)
{
    const vn_host *host = &v->surface.host;
    settling s = {v, .progress = progress};
    if (!vn_new(&host->mem, s.pools, host->workers))
        return vn_fail_memory(err);
    vn_status status = settle(&s, err);
    for (unsigned worker = 0; worker < host->workers; worker++)
        vn_pool_free(&host->mem, &s.pools[worker]);
    vn_free(&host->mem, s.pools);
    vn_kept_free(&host->mem, &s.kept);
    return status;
}
