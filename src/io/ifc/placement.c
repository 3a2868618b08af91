/* Points, directions and placements. Axes are completed as the standard's functions IfcBuildAxes
   and IfcBaseAxis do it. */
#include "io/ifc/items.h"

static vn_vec3 read_triple(vn_ifc_context *cx, vn_ifc_value list)
{
    vn_vec3 triple = vn_splat(0);
    if (vn_ifc_as_numbers(cx, list, triple.at, 3) == 0)
        vn_ifc_fail(cx, list.owner, "has no %s", list.attribute);
    return triple;
}

vn_vec3 vn_ifc_point(vn_ifc_context *cx, vn_ifc_entity point)
{
    return vn_scale(read_triple(cx, vn_ifc_get(cx, point, "Coordinates")), cx->length_unit);
}

void vn_ifc_point_list(vn_ifc_context *cx, vn_ifc_entity list, vn_point_array *points)
{
    VN_IFC_EACH (cx, item, vn_ifc_get(cx, list, "CoordList")) {
        vn_vec3 point = vn_scale(read_triple(cx, item), cx->length_unit);
        vn_ifc_allocated(cx, vn_push(cx->mem, points, point));
    }
}

vn_vec3 vn_ifc_direction(vn_ifc_context *cx, vn_ifc_entity entity, const char *name,
                         vn_vec3 fallback)
{
    vn_ifc_entity direction = vn_ifc_optional(cx, entity, name, IfcDirection);
    if (!direction)
        return fallback;
    vn_vec3 ratios = read_triple(cx, vn_ifc_get(cx, direction, "DirectionRatios"));
    return vn_largest(ratios) > 0 ? vn_unit(ratios) : fallback;
}

vn_vec3 vn_ifc_vector(vn_ifc_context *cx, vn_ifc_entity vector)
{
    vn_vec3 direction = vn_ifc_direction(cx, vector, "Orientation", vn_vec(1, 0, 0));
    return vn_scale(direction, vn_ifc_length(cx, vector, "Magnitude"));
}

vn_mat3 vn_ifc_axes(vn_vec3 z, vn_vec3 x)
{
    const vn_vec3 candidates[] = {x, vn_vec(1, 0, 0), vn_vec(0, 1, 0)};
    for (size_t i = 0; i < VN_COUNT(candidates); i++) {
        x = vn_along(candidates[i], z, -vn_dot(candidates[i], z));
        if (vn_largest(x) > 1e-9)
            break;
    }
    vn_vec3 y = vn_unit(vn_cross(z, x));
    return vn_transpose((vn_mat3){{vn_cross(y, z), y, z}});
}

vn_affine vn_ifc_position(vn_ifc_context *cx, vn_ifc_entity entity, const char *name)
{
    vn_ifc_entity position = vn_ifc_optional(cx, entity, name, IfcPlacement);
    if (!position)
        return vn_unmoved();
    if (position->type == IfcAxis2PlacementLinear) {
        if (!vn_ifc_enter(cx, position))
            return vn_unmoved();
        vn_affine on_curve = vn_ifc_linear_position(cx, position);
        vn_ifc_leave(cx);
        return on_curve;
    }
    vn_vec3 z = vn_ifc_direction(cx, position, "Axis", vn_vec(0, 0, 1));
    vn_vec3 x = vn_ifc_direction(cx, position, "RefDirection", vn_vec(1, 0, 0));
    vn_ifc_entity location = vn_ifc_child(cx, position, "Location", IfcCartesianPoint);
    return (vn_affine){vn_ifc_axes(z, x), vn_ifc_point(cx, location)};
}

vn_affine vn_ifc_operator(vn_ifc_context *cx, vn_ifc_entity transformation)
{
    if (!transformation)
        return vn_unmoved();
    bool is_plane = vn_ifc_is(cx, transformation, IfcCartesianTransformationOperator2D);
    vn_vec3 z = vn_ifc_direction(cx, transformation, "Axis3", vn_vec(0, 0, 1));
    vn_vec3 y = vn_ifc_direction(cx, transformation, "Axis2", vn_splat(0));
    vn_vec3 x =
        vn_ifc_direction(cx, transformation, "Axis1", is_plane ? vn_cross(y, z) : vn_vec(1, 0, 0));
    vn_mat3 axes = vn_ifc_axes(z, x);

    double scale = vn_ifc_number_or(cx, transformation, "Scale", 1);
    vn_vec3 scales = vn_vec(scale, vn_ifc_number_or(cx, transformation, "Scale2", scale),
                            is_plane ? 1 : vn_ifc_number_or(cx, transformation, "Scale3", scale));
    if (vn_dot(y, vn_column(axes, 1)) < 0) /* a mirror */
        scales.y = -scales.y;
    vn_ifc_entity origin = vn_ifc_child(cx, transformation, "LocalOrigin", IfcCartesianPoint);
    return (vn_affine){vn_product(axes, vn_diagonal(scales)), vn_ifc_point(cx, origin)};
}

vn_affine vn_ifc_object_placement(vn_ifc_context *cx, vn_ifc_entity placement)
{
    if (!placement || !vn_ifc_enter(cx, placement))
        return vn_unmoved();
    vn_affine placed;
    if (placement->type == IfcLocalPlacement) {
        vn_ifc_entity parent = vn_ifc_optional(cx, placement, "PlacementRelTo", IfcObjectPlacement);
        vn_affine outer = vn_ifc_object_placement(cx, parent);
        vn_affine inner = vn_ifc_position(cx, placement, "RelativePlacement");
        placed = vn_compose(&outer, &inner);
    } else {
        placed = vn_ifc_special_placement(cx, placement);
    }
    vn_ifc_leave(cx);
    return placed;
}

vn_ifc_entity vn_ifc_mapped(vn_ifc_context *cx, vn_ifc_entity item, vn_affine *mapping)
{
    vn_ifc_entity map = vn_ifc_child(cx, item, "MappingSource", IfcRepresentationMap);
    vn_affine origin = vn_ifc_position(cx, map, "MappingOrigin");
    vn_affine target = vn_ifc_operator(
        cx, vn_ifc_optional(cx, item, "MappingTarget", IfcCartesianTransformationOperator));
    *mapping = vn_compose(&target, &origin);
    return vn_ifc_child(cx, map, "MappedRepresentation", IfcRepresentation);
}
