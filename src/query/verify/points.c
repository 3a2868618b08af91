/* Points from a host's arrays or from a model of the scene, on their way to the sample. */
#include "query/deviation/deviation.h"
#include "query/verify/verification.h"
#include "scene/properties.h"
#include "scene/provenance.h"

vn_status vn_verification_add_points(vn_verification *verification, const vn_pos *origin,
                                     const double *xyz, size_t count, const double scanner[3],
                                     vn_error *err)
{
    VN_REQUIRE(verification && (xyz || !count), err);
    vn_model_data placement;
    VN_TRY(vn_place_host_points(origin, xyz, count, &placement, err));
    if (scanner && !vn_within(vn_load(scanner), VN_WORLD_LIMIT))
        return vn_fail(err, VN_OUT_OF_RANGE, "the scanner is not finite or is past 1e9 m");
    vn_pos station = vn_model_anchor(&placement, scanner ? vn_load(scanner) : vn_splat(0));
    return vn_verification_add_model_points(verification, &placement, (const vn_vec3 *)xyz, count,
                                            scanner ? &station : NULL, err);
}

/* From the object's property. False if it has none. */
static bool find_scanner(const vn_verification *v, const vn_model_data *owner, const vn_part *part,
                         vn_pos *out)
{
    vn_object object = {owner->objects.items[part->object].id};
    if (vn_pos_parse(vn_property_named(v->scene, object, "scanner"), out, NULL) != VN_OK)
        return false;
    vn_vec3 scanner = vn_pos_metres(out);
    const vn_affine *placement = owner->objects.items[part->object].placement;
    scanner = placement ? vn_transform(placement, scanner) : scanner;
    if (!vn_within(scanner, VN_WORLD_LIMIT))
        return false;
    *out = vn_model_anchor(vn_source_of(owner), scanner);
    return true;
}

static vn_status add_part(vn_verification *v, const vn_model_data *owner, const vn_part *part,
                          const vn_pos *scanner, vn_vec3 *points, vn_error *err)
{
    const vn_model_data *model = vn_source_of(owner);
    const vn_shape *shape = vn_part_shape(model, part);
    vn_pos own_scanner;
    if (!scanner && find_scanner(v, owner, part, &own_scanner))
        scanner = &own_scanner;
    for (size_t first = 0; shape->primitive == VN_POINTS && first < shape->count;
         first += VN_QUERY_ROUND) {
        size_t count = vn_round_size(first, shape->count);
        for (size_t i = 0; i < count; i++)
            points[i] = vn_transform(&part->transform, vn_shape_vertex(shape, first + i));
        VN_TRY(vn_verification_add_model_points(v, model, points, count, scanner, err));
    }
    return VN_OK;
}

vn_status vn_verification_add_model(vn_verification *verification, vn_model model,
                                    const vn_pos *scanner, vn_error *err)
{
    VN_REQUIRE(verification, err);
    vn_model_data *owner;
    vn_vec3 *points;
    VN_TRY(vn_scene_find_model(verification->scene, model, &owner, err));
    VN_TRY(vn_require_whole(owner, err));
    const vn_model_data *source = vn_source_of(owner);
    vn_status status =
        vn_new(&owner->host.mem, points, VN_QUERY_ROUND) ? VN_OK : vn_fail_memory(err);
    for (size_t i = 0; !status && i < source->parts.count; i++)
        status = add_part(verification, owner, &source->parts.items[i], scanner, points, err);
    vn_free(&owner->host.mem, points);
    return status;
}
