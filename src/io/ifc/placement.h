/* Points, directions and placements, in metres. What is 2D in the file has a Z of 0. */
#ifndef VN_IO_IFC_PLACEMENT_H
#define VN_IO_IFC_PLACEMENT_H

#include "geometry/trimesh.h"
#include "io/ifc/context.h"

/* An IfcCartesianPoint. */
vn_vec3 vn_ifc_point(vn_ifc_context *cx, vn_ifc_entity point);
/* Appends those of an IfcCartesianPointList2D or 3D. */
void vn_ifc_point_list(vn_ifc_context *cx, vn_ifc_entity list, vn_point_array *points);
/* The IfcDirection in an attribute, as a unit vector. The fallback is for one that is unset or 0.
 */
vn_vec3 vn_ifc_direction(vn_ifc_context *cx, vn_ifc_entity entity, const char *name,
                         vn_vec3 fallback);
/* An IfcVector, with its magnitude. */
vn_vec3 vn_ifc_vector(vn_ifc_context *cx, vn_ifc_entity vector);

/* The rotation whose third column is the unit vector `z`, and whose first is nearest to `x`. */
vn_mat3 vn_ifc_axes(vn_vec3 z, vn_vec3 x);
/* The IfcAxis1Placement or IfcAxis2Placement2D, 3D or Linear in an attribute. Unset is no move. */
vn_affine vn_ifc_position(vn_ifc_context *cx, vn_ifc_entity entity, const char *name);
/* Any IfcCartesianTransformationOperator, which may scale and mirror. Absent is no move. */
vn_affine vn_ifc_operator(vn_ifc_context *cx, vn_ifc_entity transformation);
/* The representation that an IfcMappedItem uses. `mapping` takes it to where the item stands. */
vn_ifc_entity vn_ifc_mapped(vn_ifc_context *cx, vn_ifc_entity item, vn_affine *mapping);
/* Any IfcObjectPlacement, to the project's coordinates. Absent is no move. */
vn_affine vn_ifc_object_placement(vn_ifc_context *cx, vn_ifc_entity placement);

/* Of a placement that neither scales nor shears. */
static inline vn_affine vn_ifc_inverse(const vn_affine *rigid)
{
    return (vn_affine){vn_transpose(rigid->linear),
                       vn_scale(vn_unrotate(rigid->linear, rigid->offset), -1)};
}

#endif
