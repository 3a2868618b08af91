/* Choosing among a product's representations, unfolding mapped items, and cutting openings. */
#include "io/ifc/body.h"

#include "io/ifc/items.h"
#include "io/ifc/styles.h"

#include <vernier/scene.h>

enum { COST_OF_A_USE = 256 }; /* steps */

typedef VN_ARRAY(vn_trimesh) mesh_array;

/* ---- Which representation ---- */

static bool is_any_of(vn_ifc_value value, const char *const *texts)
{
    for (; *texts; texts++)
        if (vn_ifc_is_text(value, *texts))
            return true;
    return false;
}

static bool has_identifier(vn_ifc_context *cx, vn_ifc_entity representation, const char *text)
{
    return vn_ifc_is_text(vn_ifc_get(cx, representation, "RepresentationIdentifier"), text);
}

/* Higher is better, and 0 is no body at all. */
static int rank_of(vn_ifc_context *cx, vn_ifc_entity representation)
{
    static const char *const other_purposes[] = {"Axis",    "Box",     "FootPrint",    "Annotation",
                                                 "Profile", "Plan",    "Clearance",    "Lighting",
                                                 "CoG",     "Outline", "SurveyPoints", NULL};
    static const char *const stand_ins[] = {"Body-Fallback", "Facetation", "Mesh", NULL};
    vn_ifc_value purpose = vn_ifc_get(cx, representation, "RepresentationIdentifier");
    vn_ifc_value kind = vn_ifc_get(cx, representation, "RepresentationType");
    if (vn_ifc_type_of(representation) != IfcShapeRepresentation ||
        is_any_of(purpose, other_purposes) || vn_ifc_is_text(kind, "BoundingBox"))
        return 0;
    int rank = vn_ifc_is_text(purpose, "Body")        ? 4
               : is_any_of(purpose, stand_ins)        ? 3
               : vn_ifc_is_text(purpose, "Reference") ? 1
                                                      : 2;
    vn_ifc_entity context = vn_ifc_optional(cx, representation, "ContextOfItems", VN_IFC_NO_TYPE);
    vn_ifc_value view = vn_ifc_get(cx, context, "TargetView");
    bool is_for_drawings = (vn_ifc_is_set(view) && !vn_ifc_is_word(view, "MODEL_VIEW")) ||
                           vn_ifc_is_text(vn_ifc_get(cx, context, "ContextType"), "Plan");
    return is_for_drawings ? rank : 4 + rank;
}

static bool has_no_faces(const vn_ifc_context *cx, vn_ifc_entity item)
{
    static const vn_ifc_type types[] = {IfcCurve,       IfcPoint,       IfcPlacement,
                                        IfcTextLiteral, IfcLightSource, IfcAnnotationFillArea,
                                        IfcEdge,        IfcVertex,      IfcGeometricCurveSet,
                                        IfcStyledItem,  IfcSegment};
    for (size_t i = 0; i < VN_COUNT(types); i++)
        if (vn_ifc_is(cx, item, types[i]))
            return true;
    return false;
}

static void unfold(vn_ifc_context *cx, vn_ifc_use use, vn_ifc_use_array *uses);

static void unfold_mapped_item(vn_ifc_context *cx, vn_ifc_entity item, const vn_ifc_use *outer,
                               vn_ifc_use_array *uses)
{
    vn_affine mapping;
    vn_ifc_entity mapped = vn_ifc_mapped(cx, item, &mapping);
    uint32_t color = vn_ifc_item_color(cx, item);
    unfold(
        cx,
        (vn_ifc_use){mapped, vn_compose(&outer->placement, &mapping), color ? color : outer->color},
        uses);
}

static void unfold(vn_ifc_context *cx, vn_ifc_use use, vn_ifc_use_array *uses)
{
    if (!vn_ifc_spend(cx, use.representation, COST_OF_A_USE) ||
        !vn_ifc_enter(cx, use.representation))
        return;
    bool has_own_items = false;
    VN_IFC_EACH (cx, value, vn_ifc_get(cx, use.representation, "Items")) {
        vn_ifc_entity item = vn_ifc_as_entity(cx, value, VN_IFC_NO_TYPE);
        /* One that is missing is named when it is meshed. */
        vn_ifc_recover(cx, &(vn_ifc_faults){0});
        if (vn_ifc_type_of(item) == IfcMappedItem)
            unfold_mapped_item(cx, item, &use, uses);
        else
            has_own_items = has_own_items || !has_no_faces(cx, item);
    }
    if (has_own_items)
        vn_ifc_allocated(cx, vn_push(cx->mem, uses, use));
    vn_ifc_leave(cx);
}

/* Some exporters spread one body over several representations, which then share their context. */
static void list_uses(vn_ifc_context *cx, vn_ifc_entity product, bool to_cut,
                      vn_ifc_use_array *uses)
{
    vn_ifc_entity shape = vn_ifc_optional(cx, product, "Representation", IfcProductRepresentation);
    vn_ifc_value list = vn_ifc_get(cx, shape, "Representations");
    int best_rank = 0;
    vn_ifc_entity best_context = NULL;
    for (int pass = 0; pass < 2; pass++) {
        VN_IFC_EACH (cx, item, list) {
            vn_ifc_entity representation = vn_ifc_as_entity(cx, item, IfcRepresentation);
            vn_ifc_entity context =
                vn_ifc_optional(cx, representation, "ContextOfItems", VN_IFC_NO_TYPE);
            /* A Reference shows an opening that its host's body already has. */
            bool is_cut_already = to_cut && has_identifier(cx, representation, "Reference");
            int rank = is_cut_already ? 0 : rank_of(cx, representation);
            if (rank > best_rank) {
                best_rank = rank;
                best_context = context;
            }
            if (pass == 1 && rank > 0 && rank == best_rank && context == best_context)
                unfold(cx, (vn_ifc_use){representation, vn_unmoved()}, uses);
        }
    }
}

void vn_ifc_list_uses(vn_ifc_context *cx, vn_ifc_entity product, vn_ifc_use_array *uses)
{
    list_uses(cx, product, false, uses);
}

/* ---- Items ---- */

/* Appends a mesh for each item in the list that can be built. */
static void mesh_items(vn_ifc_context *cx, vn_ifc_value list, const vn_ifc_use *use,
                       mesh_array *meshes, vn_ifc_faults *faults)
{
    VN_IFC_EACH (cx, value, list) {
        vn_ifc_entity item = vn_ifc_as_entity(cx, value, VN_IFC_NO_TYPE);
        vn_trimesh mesh = {0};
        if (vn_ifc_type_of(item) == IfcGeometricSet && cx->depth == 0 && vn_ifc_enter(cx, item)) {
            mesh_items(cx, vn_ifc_get(cx, item, "Elements"), use, meshes, faults);
            vn_ifc_leave(cx);
        } else if (vn_ifc_type_of(item) != IfcMappedItem && !has_no_faces(cx, item)) {
            vn_ifc_mesh_item(cx, item, &mesh);
        }
        for (size_t i = 0; i < mesh.faces.count; i++)
            if (!mesh.faces.items[i].tag)
                mesh.faces.items[i].tag = use->color;
        if (vn_ifc_ok(cx) && !vn_is_unmoved(&use->placement))
            vn_trimesh_transform(&mesh, &use->placement);
        for (size_t i = 0; i < mesh.points.count && vn_ifc_ok(cx); i++)
            if (!vn_within(mesh.points.items[i], VN_WORLD_LIMIT))
                vn_ifc_fail(cx, item, "reaches further than 1e9 m");
        bool is_kept = vn_ifc_recover(cx, faults) && mesh.faces.count > 0 &&
                       vn_ifc_allocated(cx, vn_push(cx->mem, meshes, mesh));
        if (!is_kept)
            vn_trimesh_free(cx->mem, &mesh);
    }
    vn_ifc_recover(cx, faults);
}

static void mesh_use(vn_ifc_context *cx, const vn_ifc_use *use, mesh_array *meshes,
                     vn_ifc_faults *faults)
{
    mesh_items(cx, vn_ifc_get(cx, use->representation, "Items"), use, meshes, faults);
}

static void free_meshes(const vn_allocator *mem, mesh_array *meshes)
{
    for (size_t i = 0; i < meshes->count; i++)
        vn_trimesh_free(mem, &meshes->items[i]);
    vn_free(mem, meshes->items);
}

static void note_uncut(vn_ifc_context *cx, vn_ifc_body *body)
{
    if (!cx->uncut)
        return;
    vn_ifc_fail(cx, cx->uncut,
                vn_ifc_is(cx, cx->uncut, IfcProduct)
                    ? "has openings that could not be cut from its body"
                    : "has operands that could not be combined");
    vn_ifc_recover(cx, &body->uncut);
}

/* Takes the meshes. */
static void join_meshes(vn_ifc_context *cx, mesh_array *meshes, vn_ifc_body *body)
{
    note_uncut(cx, body);
    if (meshes->count) {
        body->mesh = meshes->items[0];
        meshes->items[0] = (vn_trimesh){0};
    }
    for (size_t i = 1; i < meshes->count && vn_ifc_ok(cx); i++)
        vn_ifc_allocated(cx, !vn_trimesh_append(cx->mem, &body->mesh, &meshes->items[i], NULL));
    free_meshes(cx->mem, meshes);
}

void vn_ifc_mesh_shared(vn_ifc_context *cx, const vn_ifc_use *use, vn_ifc_body *body)
{
    mesh_array meshes = {0};
    mesh_use(cx, &(vn_ifc_use){use->representation, vn_unmoved(), use->color}, &meshes,
             &body->lost_items);
    join_meshes(cx, &meshes, body);
}

/* ---- Openings ---- */

/* The element that this one is a part of, whose openings go through its parts. */
static vn_ifc_entity whole_of(const vn_ifc_context *cx, vn_ifc_entity element)
{
    vn_ifc_entity whole = vn_ifc_first_linked(cx, element, VN_IFC_WHOLE);
    return vn_ifc_is(cx, whole, IfcElement) ? whole : NULL;
}

bool vn_ifc_has_openings(const vn_ifc_context *cx, vn_ifc_entity product)
{
    if (vn_ifc_is(cx, product, IfcFeatureElementSubtraction))
        return false;
    for (int depth = 0; product && depth < VN_IFC_MAX_DEPTH; depth++) {
        if (vn_ifc_linked(cx, product, VN_IFC_OPENINGS).count)
            return true;
        product = whole_of(cx, product);
    }
    return false;
}

/* From the opening's coordinates to the product's. An opening is mostly placed relative to its
   host, and then the host's distance from the origin adds no rounding. */
static vn_affine relative_placement(vn_ifc_context *cx, vn_ifc_entity opening,
                                    vn_ifc_entity product)
{
    vn_ifc_entity inner = vn_ifc_optional(cx, opening, "ObjectPlacement", IfcObjectPlacement);
    vn_ifc_entity outer = vn_ifc_optional(cx, product, "ObjectPlacement", IfcObjectPlacement);
    if (inner == outer)
        return vn_unmoved();
    if (vn_ifc_type_of(inner) == IfcLocalPlacement &&
        vn_ifc_optional(cx, inner, "PlacementRelTo", IfcObjectPlacement) == outer)
        return vn_ifc_position(cx, inner, "RelativePlacement");
    vn_affine from = vn_ifc_object_placement(cx, inner), to = vn_ifc_object_placement(cx, outer);
    return (vn_affine){vn_product(vn_transpose(to.linear), from.linear),
                       vn_unrotate(to.linear, vn_sub(from.offset, to.offset))};
}

static void mesh_opening(vn_ifc_context *cx, vn_ifc_entity opening, vn_ifc_entity product,
                         mesh_array *meshes, vn_ifc_faults *faults)
{
    vn_ifc_use_array uses = {0};
    vn_affine placement = relative_placement(cx, opening, product);
    list_uses(cx, opening, true, &uses);
    bool is_placed = vn_ifc_recover(cx, faults);
    for (size_t i = 0; is_placed && i < uses.count; i++) {
        uses.items[i].placement = vn_compose(&placement, &uses.items[i].placement);
        mesh_use(cx, &uses.items[i], meshes, faults);
    }
    vn_free(cx->mem, uses.items);
}

/* The sides of a hole take the colour of what it is cut from. */
static void cut_item(vn_ifc_context *cx, vn_ifc_entity product, vn_trimesh *mesh,
                     mesh_array *openings)
{
    uint32_t color = mesh->faces.items[0].tag;
    for (size_t i = 0; i < openings->count; i++) {
        vn_trimesh *opening = &openings->items[i];
        if (!vn_ifc_spend(cx, product, (double)opening->faces.count))
            return;
        for (size_t face = 0; face < opening->faces.count; face++)
            opening->faces.items[face].tag = color;
    }
    vn_ifc_cut_openings(cx, product, mesh, openings->items, openings->count);
}

void vn_ifc_mesh_with_openings(vn_ifc_context *cx, vn_ifc_entity product,
                               const vn_ifc_use_array *uses, vn_ifc_body *body)
{
    mesh_array meshes = {0}, openings = {0};
    for (size_t i = 0; i < uses->count; i++)
        mesh_use(cx, &uses->items[i], &meshes, &body->lost_items);
    vn_ifc_entity host = product;
    for (int depth = 0; host && depth < VN_IFC_MAX_DEPTH; depth++) {
        vn_ifc_entities linked = vn_ifc_linked(cx, host, VN_IFC_OPENINGS);
        for (size_t i = 0; i < linked.count && vn_ifc_spend(cx, host, 1); i++)
            mesh_opening(cx, linked.items[i], product, &openings, &body->uncut);
        host = whole_of(cx, host);
    }
    for (size_t i = 0; i < meshes.count && openings.count && vn_ifc_ok(cx); i++)
        cut_item(cx, product, &meshes.items[i], &openings);
    vn_ifc_recover(cx, &body->uncut);
    free_meshes(cx->mem, &openings);
    join_meshes(cx, &meshes, body);
}
