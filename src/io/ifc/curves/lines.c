/* Gathering a product's curves as lines. Representations that are only for drawings are passed
   over. */
#include "io/ifc/curves/lines.h"

#include "io/ifc/curves/curves.h"
#include "scene/alignment_lines.h"

static void add_curve(vn_ifc_context *cx, vn_ifc_entity curve, const vn_affine *placement,
                      vn_shape_builder *lines)
{
    const uint32_t *last = vn_last(&lines->elements);
    uint32_t number = last ? *last + 1 : 0;
    vn_point_array points = {0};
    vn_ifc_curve_points(cx, curve, &points);
    vn_ifc_spend(cx, curve, 16 * (double)points.count);
    for (size_t i = 0; points.count > 1 && i < points.count && vn_ifc_ok(cx); i++) {
        vn_vec3 point = vn_transform(placement, points.items[i]);
        if (!vn_within(point, VN_WORLD_LIMIT))
            vn_ifc_fail(cx, curve, "reaches further than 1e9 m");
        vn_ifc_allocated(cx, vn_extend_line(cx->mem, lines, point, i > 0, number));
    }
    vn_free(cx->mem, points.items);
}

static void add_items(vn_ifc_context *cx, vn_ifc_value items, const vn_affine *placement,
                      vn_shape_builder *lines)
{
    VN_IFC_EACH (cx, value, items) {
        vn_ifc_entity item = vn_ifc_as_entity(cx, value, VN_IFC_NO_TYPE);
        if (!vn_ifc_enter(cx, item))
            return;
        if (vn_ifc_is(cx, item, IfcCurve) || item->type == IfcCurveSegment) {
            add_curve(cx, item, placement, lines);
        } else if (vn_ifc_is(cx, item, IfcGeometricSet)) {
            add_items(cx, vn_ifc_get(cx, item, "Elements"), placement, lines);
        } else if (item->type == IfcMappedItem) {
            vn_affine mapping;
            vn_ifc_entity mapped = vn_ifc_mapped(cx, item, &mapping);
            vn_affine inner = vn_compose(placement, &mapping);
            add_items(cx, vn_ifc_get(cx, mapped, "Items"), &inner, lines);
        }
        vn_ifc_leave(cx);
    }
}

static bool is_for_drawings(vn_ifc_context *cx, vn_ifc_entity representation)
{
    vn_ifc_entity context = vn_ifc_optional(cx, representation, "ContextOfItems", VN_IFC_NO_TYPE);
    vn_ifc_value view = vn_ifc_get(cx, context, "TargetView");
    bool is_in_space = !vn_ifc_is_set(view) || vn_ifc_is_word(view, "MODEL_VIEW") ||
                       vn_ifc_is_word(view, "GRAPH_VIEW");
    return !is_in_space || vn_ifc_is_text(vn_ifc_get(cx, context, "ContextType"), "Plan") ||
           vn_ifc_is_text(vn_ifc_get(cx, representation, "RepresentationIdentifier"),
                          "FootPrint") ||
           vn_ifc_is_text(vn_ifc_get(cx, representation, "RepresentationType"), "Annotation2D");
}

void vn_ifc_product_lines(vn_ifc_context *cx, vn_ifc_entity product, const vn_affine *to_model,
                          vn_shape_builder *lines)
{
    if (!vn_ifc_is(cx, product, IfcElement) && !vn_ifc_is(cx, product, IfcAnnotation))
        return;
    vn_ifc_entity shape = vn_ifc_optional(cx, product, "Representation", IfcProductRepresentation);
    VN_IFC_EACH (cx, value, vn_ifc_get(cx, shape, "Representations")) {
        vn_ifc_entity representation = vn_ifc_as_entity(cx, value, IfcRepresentation);
        if (is_for_drawings(cx, representation))
            continue;
        vn_affine own = vn_ifc_object_placement(
            cx, vn_ifc_optional(cx, product, "ObjectPlacement", IfcObjectPlacement));
        vn_affine placement = vn_compose(to_model, &own);
        add_items(cx, vn_ifc_get(cx, representation, "Items"), &placement, lines);
    }
}
