/* What the XML says beside the fields: each scan's pose, limits and properties, the coordinate
   system, and the images, which are not read. */
#include "base/quaternion.h"
#include "io/crs/declare.h"
#include "io/e57/e57.h"
#include "io/scanner.h"
#include "io/text/scan.h"

#include <stdio.h>

#define UNIT_TOLERANCE 1e-3 /* of a quaternion's length; writers round to as few as four digits */

static vn_status read_vector(const vn_xml *xml, size_t node, vn_vec3 *out, vn_error *err)
{
    VN_TRY(vn_e57_number(xml, node, "x", &out->x, err));
    VN_TRY(vn_e57_number(xml, node, "y", &out->y, err));
    return vn_e57_number(xml, node, "z", &out->z, err);
}

static vn_status read_pose(vn_builder *builder, const vn_xml *xml, size_t pose, vn_affine *out,
                           vn_error *err)
{
    size_t rotation = vn_e57_child(xml, pose, "rotation");
    double w = rotation ? 0 : 1;
    vn_vec3 v = vn_splat(0);
    VN_TRY(read_vector(xml, vn_e57_child(xml, pose, "translation"), &out->offset, err));
    VN_TRY(read_vector(xml, rotation, &v, err));
    VN_TRY(vn_e57_number(xml, rotation, "w", &w, err));
    double length = hypot(w, vn_length(v));
    if (!vn_within(out->offset, VN_WORLD_LIMIT) || !isfinite(length))
        return vn_fail(err, VN_OUT_OF_RANGE, "its pose is past the limit of 1e9 m");
    bool is_turn = length > 1e-100;
    if (is_turn)
        out->linear = vn_quaternion_matrix(w / length, vn_scale(v, 1 / length));
    if (fabs(length - 1) <= UNIT_TOLERANCE)
        return VN_OK;
    return vn_builder_warn(builder, err, "pose_mended",
                           "line %zu of its XML: a pose's quaternion has the length %.4g, not 1, "
                           "and is taken as %s",
                           vn_xml_line(xml, rotation), length,
                           is_turn ? "the turn that it points to" : "no turn");
}

/* The scan's limits outrank those of the field's type, unless they are unreadable or leave no
   range. */
static void read_limits(const vn_xml *xml, size_t limits, const char *field_name,
                        vn_e57_field *field)
{
    double low = NAN, high = NAN;
    char lowest[32], highest[32];
    snprintf(lowest, sizeof lowest, "%sMinimum", field_name);
    snprintf(highest, sizeof highest, "%sMaximum", field_name);
    if (vn_e57_number(xml, limits, lowest, &low, NULL) ||
        vn_e57_number(xml, limits, highest, &high, NULL))
        return;
    if (field->present && high > low && high - low < VN_E57_WIDEST_LIMITS) {
        field->low = low;
        field->high = high;
    }
}

vn_status vn_e57_describe_scan(vn_builder *builder, const vn_xml *xml, size_t node,
                               vn_e57_scan *scan, char unread[VN_E57_UNREAD_SIZE], vn_error *err)
{
    size_t points = vn_e57_child(xml, node, "points"), pose = vn_e57_child(xml, node, "pose");
    size_t colors = vn_e57_child(xml, node, "colorLimits");
    int64_t count = -1, offset = -1;
    scan->pose = vn_unmoved();
    scan->has_pose = pose != 0;
    if (pose)
        VN_TRY(read_pose(builder, xml, pose, &scan->pose, err));
    if (!points)
        return vn_fail(err, VN_BAD_FILE, "it has no <points>");
    VN_TRY(vn_e57_integer_attribute(xml, points, "recordCount", &count, err));
    VN_TRY(vn_e57_integer_attribute(xml, points, "fileOffset", &offset, err));
    if (count == 0)
        return VN_OK;
    if (count < 0 || offset < 0)
        return vn_fail(err, VN_BAD_FILE, "its <points> lack their count or their place");
    scan->count = (uint64_t)count;
    scan->section = vn_e57_logical((uint64_t)offset);
    VN_TRY(vn_e57_read_prototype(xml, points, scan, unread, err));
    read_limits(xml, colors, "colorRed", &scan->fields[VN_E57_RED]);
    read_limits(xml, colors, "colorGreen", &scan->fields[VN_E57_GREEN]);
    read_limits(xml, colors, "colorBlue", &scan->fields[VN_E57_BLUE]);
    read_limits(xml, vn_e57_child(xml, node, "intensityLimits"), "intensity",
                &scan->fields[VN_E57_INTENSITY]);
    return VN_OK;
}

/* The standard asks for WKT. Writers also put a code or a name there, or a word for none. */
vn_status vn_e57_declare_system(vn_builder *builder, const vn_xml *xml, vn_error *err)
{
    const char *text = vn_e57_text(xml, 0, "coordinateMetadata");
    if (vn_is_one_of(text, vn_word_length(text), " none null unknown undefined local n/a 0 "))
        text = "";
    vn_crs_claim claim = {.code = text, .name = text};
    if (strchr(text, '['))
        claim = (vn_crs_claim){.wkt = text};
    return vn_declare_crs(builder, &claim, NULL, err);
}

vn_status vn_e57_warn_unread(vn_builder *builder, const vn_xml *xml, const char *fields,
                             vn_error *err)
{
    size_t images = vn_e57_child(xml, 0, "images2D"), count = 0;
    if (images)
        VN_XML_EACH (image, xml, images, NULL)
            count++;
    if (count)
        VN_TRY(vn_builder_warn(builder, err, "images_skipped", "its %zu %s not read", count,
                               count == 1 ? "image is" : "images are"));
    if (!*fields)
        return VN_OK;
    return vn_builder_warn(builder, err, "fields_skipped",
                           "these fields of its points are not read: %s", fields);
}

vn_status vn_e57_add_properties(vn_builder *builder, uint32_t object, const vn_xml *xml,
                                size_t node, const vn_vec3 *scanner, vn_error *err)
{
    static const char *const names[] = {"guid", "description", "sensorVendor", "sensorModel",
                                        "sensorSerialNumber"};
    const char *values[VN_COUNT(names)];
    for (size_t i = 0; i < VN_COUNT(names); i++)
        values[i] = vn_e57_text(xml, node, names[i]);
    return vn_describe_scan(builder, object, scanner, names, values, VN_COUNT(names), err);
}
