/* Finding the fixed surface under each moving surfel. Between two clouds, the residual is taken
   along the mean of both normals, which makes it zero for any two points of one circle
   (Rusinkiewicz, "A symmetric objective function for ICP", 2019). A point that lies beside the
   fixed surface and not over it has no match, so the edge of an overlap pulls at nothing. */
#include "geometry/triangle.h"
#include "query/register/icp.h"

enum { BLOCK = 512 };

typedef struct {
    const vn_icp *icp;
    const vn_stage *stage;
    const vn_affine *pose;
} matching;

static void complete(vn_match *match, const vn_surfel *fixed, bool is_face)
{
    bool is_opposed = vn_dot(match->normals[VN_MOVING], fixed->normal) < 0;
    vn_vec3 normal = match->normals[VN_FIXED] = vn_scale(fixed->normal, is_opposed ? -1 : 1);
    vn_vec3 offset = vn_sub(match->at, fixed->at);
    double above = vn_dot(offset, normal), beside = vn_length(vn_along(offset, normal, -above));
    if (beside > 0.7 * fixed->radius + 0.3 * fabs(above))
        return;
    match->normal = is_face ? normal : vn_unit(vn_add(match->normals[VN_MOVING], normal));
    match->residual = vn_dot(offset, match->normal);
    match->roughness += fixed->roughness;
    match->wobble += fixed->wobble;
    match->is_smooth &= vn_is_smooth(fixed);
}

/* Such as two faces of a wall, which are not to be brought together. A surface that is seen nearly
   edge on does not tell. */
static bool is_seen_from_both_sides(const matching *m, const vn_match *match, vn_vec3 fixed_at)
{
    const vn_vec3 *scanners = m->icp->scanners;
    vn_vec3 to_moving = vn_unit(vn_sub(vn_transform(m->pose, scanners[VN_MOVING]), match->at));
    vn_vec3 to_fixed = vn_unit(vn_sub(scanners[VN_FIXED], fixed_at));
    double facings =
        vn_dot(to_moving, match->normals[VN_MOVING]) * vn_dot(to_fixed, match->normals[VN_FIXED]);
    return facings < -0.01;
}

static void match_to_cloud(const matching *m, vn_match *match)
{
    const vn_level *fixed = vn_level_at(&m->icp->ladders[VN_FIXED], m->stage->level);
    /* Sparse points may be farther apart than the stage reaches. */
    double reach = m->stage->reach + fixed->usual_radius;
    vn_neighbours nearest = {.wanted = 1, .limit = reach * reach};
    vn_point_tree_search(&fixed->tree, match->at, &nearest);
    if (!nearest.count)
        return;
    const vn_surfel *surfel = &fixed->surfels[nearest.points[0]];
    complete(match, surfel, false);
    if (m->icp->has_scanners && is_seen_from_both_sides(m, match, surfel->at))
        match->residual = NAN;
}

static void match_to_mesh(const matching *m, vn_match *match)
{
    vn_nearest nearest = vn_surface_closest(m->icp->mesh, match->at, m->stage->reach);
    if (nearest.face == VN_NONE)
        return;
    vn_vec3 corners[3];
    vn_face_corners(m->icp->mesh, nearest.face, nearest.foot, corners);
    vn_vec3 normal = vn_triangle_normal(corners);
    vn_surfel face = {nearest.foot, vn_unit(normal), .radius = (float)m->stage->slack};
    if (vn_largest(normal) > 0)
        complete(match, &face, true);
}

static vn_status match_block(void *context, size_t block, unsigned worker, vn_error *err)
{
    const matching *m = context;
    const vn_icp *icp = m->icp;
    const vn_level *moving = vn_level_at(&icp->ladders[VN_MOVING], m->stage->level);
    for (size_t i = block * BLOCK; i < vn_block_end(block, BLOCK, icp->match_count); i++) {
        const vn_surfel *probe = &moving->surfels[(uint64_t)i * moving->count / icp->match_count];
        vn_match *match = &icp->matches[i];
        *match = (vn_match){.at = vn_transform(m->pose, probe->at),
                            .normals = {vn_apply(m->pose->linear, probe->normal)},
                            .residual = NAN,
                            .roughness = probe->roughness,
                            .wobble = probe->wobble,
                            .is_smooth = vn_is_smooth(probe)};
        if (icp->mesh)
            match_to_mesh(m, match);
        else
            match_to_cloud(m, match);
    }
    return VN_OK;
}

vn_status vn_find_matches(vn_icp *icp, const vn_stage *stage, const vn_affine *pose, vn_error *err)
{
    size_t count = vn_level_at(&icp->ladders[VN_MOVING], stage->level)->count;
    icp->match_count = count < stage->probes ? count : stage->probes;
    return vn_parallel(icp->host, vn_divide_up(icp->match_count, BLOCK), match_block,
                       &(matching){icp, stage, pose}, NULL, err);
}

/* Geman and McClure's weight, which is a quarter at three standard deviations. */
double vn_match_trust(const vn_match *match, double slack)
{
    if (!vn_faces_alike(match))
        return 0;
    double variance = slack * slack + match->roughness;
    double root = 1 / (1 + match->residual * match->residual / (9 * variance));
    return root * root;
}
