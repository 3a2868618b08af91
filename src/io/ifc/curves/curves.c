/* From a curve's type to its reader, and the readers of lines, conics, and what is trimmed from or
   composed of other curves. */
#include "io/ifc/curves/kinds.h"
#include "io/ifc/curves/routes.h"

static void add_line(vn_ifc_context *cx, vn_ifc_entity entity, vn_curve *curve, vn_vec3 from,
                     vn_vec3 to)
{
    if (vn_ifc_ok(cx))
        vn_ifc_made(cx, vn_curve_add_line(cx->mem, curve, from, to, 1), entity);
}

static void read_polyline(vn_ifc_context *cx, vn_ifc_entity polyline, vn_curve *curve)
{
    vn_point_array points = {0};
    vn_ifc_curve_points(cx, polyline, &points);
    for (size_t i = 1; i < points.count; i++)
        add_line(cx, polyline, curve, points.items[i - 1], points.items[i]);
    if (points.count == 1)
        add_line(cx, polyline, curve, points.items[0], points.items[0]);
    vn_free(cx->mem, points.items);
}

static void add_indexed_segment(vn_ifc_context *cx, vn_ifc_value segment,
                                const vn_point_array *points, vn_curve *curve)
{
    bool is_arc = vn_ifc_is_typed(segment, "IfcArcIndex") && vn_ifc_count(cx, segment) == 3;
    vn_vec3 recent[3] = {0};
    size_t count = 0;
    VN_IFC_EACH (cx, item, segment) {
        uint32_t index = vn_ifc_as_index(cx, item, points->count);
        if (!vn_ifc_ok(cx))
            return;
        recent[0] = recent[1];
        recent[1] = recent[2];
        recent[2] = points->items[index];
        if (count > 0 && !is_arc)
            add_line(cx, segment.owner, curve, recent[1], recent[2]);
        count++;
    }
    if (is_arc && vn_ifc_ok(cx))
        vn_ifc_made(cx, vn_curve_add_arc(cx->mem, curve, recent, cx->precision, cx->angle_unit),
                    segment.owner);
}

static void read_indexed(vn_ifc_context *cx, vn_ifc_entity indexed, vn_curve *curve)
{
    vn_point_array points = {0};
    vn_ifc_point_list(cx, vn_ifc_child(cx, indexed, "Points", IfcCartesianPointList), &points);
    VN_IFC_EACH (cx, segment, vn_ifc_get(cx, indexed, "Segments"))
        add_indexed_segment(cx, segment, &points, curve);
    bool has_segments = curve->segments.count > 0;
    for (size_t i = 1; !has_segments && i < points.count; i++)
        add_line(cx, indexed, curve, points.items[i - 1], points.items[i]);
    vn_free(cx->mem, points.items);
}

static void read_line(vn_ifc_context *cx, vn_ifc_entity line, vn_curve *curve)
{
    vn_vec3 point = vn_ifc_point(cx, vn_ifc_child(cx, line, "Pnt", IfcCartesianPoint));
    vn_ifc_entity vector = vn_ifc_child(cx, line, "Dir", IfcVector);
    vn_vec3 step = vn_ifc_vector(cx, vector);
    if (vn_largest(step) == 0)
        step = vn_scale(vn_ifc_direction(cx, vector, "Orientation", step), cx->length_unit);
    /* It is moved afterwards, since a short step added to a far point loses its direction. */
    add_line(cx, line, curve, vn_splat(0), step);
    vn_curve_transform(curve, 0, &(vn_affine){vn_identity(), point});
    curve->is_endless = true;
}

static void read_conic(vn_ifc_context *cx, vn_ifc_entity conic, vn_curve *curve)
{
    bool is_circle = conic->type == IfcCircle;
    double first = vn_ifc_length(cx, conic, is_circle ? "Radius" : "SemiAxis1");
    double second = is_circle ? first : vn_ifc_length(cx, conic, "SemiAxis2");
    vn_affine position = vn_ifc_position(cx, conic, "Position");
    vn_vec3 x = vn_scale(vn_column(position.linear, 0), first);
    vn_vec3 y = vn_scale(vn_column(position.linear, 1), second);
    vn_ifc_made(cx,
                vn_curve_add_conic(cx->mem, curve, position.offset, x, y, 2 * VN_PI,
                                   2 * VN_PI / cx->angle_unit),
                conic);
}

/* ---- Trimmed curves ---- */

typedef struct {
    double parameter;
    vn_vec3 point;
    bool by_point;
} trim;

static trim read_trim(vn_ifc_context *cx, vn_ifc_value choices, bool prefers_parameter)
{
    vn_ifc_value point = {0}, parameter = {NULL, choices.owner, choices.attribute};
    VN_IFC_EACH (cx, item, choices) {
        if (vn_ifc_is_reference(item))
            point = item;
        else
            parameter = item;
    }
    if (!point.at || (parameter.at && prefers_parameter))
        return (trim){.parameter = vn_ifc_as_number(cx, parameter)};
    return (trim){.point = vn_ifc_point(cx, vn_ifc_as_entity(cx, point, IfcCartesianPoint)),
                  .by_point = true};
}

static void read_trimmed(vn_ifc_context *cx, vn_ifc_entity trimmed, vn_curve *curve)
{
    vn_ifc_entity basis = vn_ifc_child(cx, trimmed, "BasisCurve", IfcCurve);
    bool prefers_parameter =
        vn_ifc_is_word(vn_ifc_get(cx, trimmed, "MasterRepresentation"), "PARAMETER");
    trim first = read_trim(cx, vn_ifc_get(cx, trimmed, "Trim1"), prefers_parameter);
    trim last = read_trim(cx, vn_ifc_get(cx, trimmed, "Trim2"), prefers_parameter);
    bool forward = vn_ifc_flag(cx, trimmed, "SenseAgreement", true);
    if (!vn_ifc_curve(cx, basis, curve))
        return;
    double largest = vn_max(fabs(first.parameter), fabs(last.parameter));
    if (vn_ifc_is(cx, basis, IfcConic) && cx->angle_unit == 1 && largest > 4.01 * VN_PI) {
        vn_ifc_assume(cx, trimmed,
                      "is taken to be trimmed in degrees, though angles are in radians");
        vn_curve_set_span(curve, 360);
    }
    if (first.by_point || last.by_point) /* a search tries some dozens of points on each segment */
        vn_ifc_pay_for_points(cx, trimmed, curve, 16 * curve->segments.count);
    if (!vn_ifc_ok(cx))
        return;
    double from = first.by_point ? vn_curve_nearest(curve, first.point) : first.parameter;
    double to = last.by_point ? vn_curve_nearest(curve, last.point) : last.parameter;
    if (first.by_point && last.by_point && vn_distance(first.point, last.point) <= cx->precision)
        to = from;
    vn_ifc_made(cx, vn_curve_trim(cx->mem, curve, from, to, forward, cx->precision), trimmed);
}

/* ---- Composite curves ---- */

static vn_vec3 first_point(const vn_curve *curve)
{
    return vn_segment_at(curve, curve->segments.items, curve->segments.items->from, NULL);
}

static vn_vec3 last_point(const vn_curve *curve)
{
    const vn_segment *last = &curve->segments.items[curve->segments.count - 1];
    return vn_segment_at(curve, last, last->to, NULL);
}

/* Exporters get SameSense wrong, so a part is turned if its other end fits far better. So is the
   curve so far, while that is only one part. */
static void turn_to_meet(const vn_ifc_context *cx, vn_curve *curve, bool is_one_part,
                         vn_curve *part)
{
    vn_vec3 ends[] = {last_point(curve), first_point(curve)};
    vn_vec3 starts[] = {first_point(part), last_point(part)};
    double least = vn_distance(ends[0], starts[0]);
    int best = 0;
    for (int choice = 1; choice < (is_one_part ? 4 : 2); choice++) {
        double gap = vn_distance(ends[choice / 2], starts[choice % 2]);
        if (least > cx->precision && gap < least / 4) {
            least = gap;
            best = choice;
        }
    }
    if (best / 2)
        vn_curve_reverse(curve);
    if (best % 2)
        vn_curve_reverse(part);
}

static void read_composite_segment(vn_ifc_context *cx, vn_ifc_entity segment, vn_curve *curve)
{
    if (!vn_ifc_curve(cx, vn_ifc_child(cx, segment, "ParentCurve", IfcCurve), curve))
        return;
    if (!vn_ifc_flag(cx, segment, "SameSense", true))
        vn_curve_reverse(curve);
    double span = vn_ifc_number_or(cx, segment, "ParamLength", 0);
    if (span > 0)
        vn_curve_set_span(curve, span);
}

void vn_ifc_add_segments(vn_ifc_context *cx, vn_ifc_entity composite, vn_curve *curve)
{
    vn_ifc_value segments = vn_ifc_get(cx, composite, "Segments");
    bool has_several = vn_ifc_next(cx, vn_ifc_first(cx, segments)).at != NULL;
    size_t parts = 0;
    VN_IFC_EACH (cx, item, segments) {
        vn_ifc_entity segment = vn_ifc_as_entity(cx, item, VN_IFC_NO_TYPE);
        vn_curve part = {0};
        if (vn_ifc_curve(cx, segment, &part) && segment->type != IfcCurveSegment) {
            /* Among other parts, an arc whose ends are one is an arc of no length. */
            bool is_empty_arc = has_several && part.segments.count == 1 &&
                                part.segments.items->kind == VN_SEGMENT_CONIC &&
                                vn_curve_is_closed(&part, cx->precision);
            if (is_empty_arc)
                part.segments.count = 0;
            else if (parts > 0)
                turn_to_meet(cx, curve, parts == 1, &part);
        }
        parts += part.segments.count > 0;
        vn_ifc_take_part(cx, composite, curve, &part);
    }
}

/* ---- Any curve ---- */

static void read_by_type(vn_ifc_context *cx, vn_ifc_entity entity, vn_curve *curve)
{
    if (entity->type == IfcPolyline)
        read_polyline(cx, entity, curve);
    else if (entity->type == IfcIndexedPolyCurve)
        read_indexed(cx, entity, curve);
    else if (entity->type == IfcLine)
        read_line(cx, entity, curve);
    else if (entity->type == IfcCircle || entity->type == IfcEllipse)
        read_conic(cx, entity, curve);
    else if (entity->type == IfcTrimmedCurve)
        read_trimmed(cx, entity, curve);
    else if (vn_ifc_is(cx, entity, IfcCompositeCurveSegment))
        read_composite_segment(cx, entity, curve);
    else if (vn_ifc_is_route(entity))
        vn_ifc_route_as_curve(cx, entity, curve);
    else if (vn_ifc_is(cx, entity, IfcCompositeCurve))
        vn_ifc_add_segments(cx, entity, curve);
    else if (vn_ifc_is(cx, entity, IfcBSplineCurve))
        vn_ifc_spline(cx, entity, curve);
    else if (vn_ifc_is(cx, entity, IfcSurfaceCurve))
        vn_ifc_curve(cx, vn_ifc_child(cx, entity, "Curve3D", IfcCurve), curve);
    else if (entity->type == IfcCurveSegment)
        vn_ifc_curve_segment(cx, entity, curve);
    else if (vn_ifc_is(cx, entity, IfcCurveSegment2D))
        vn_ifc_add_plan_segment(cx, entity, 0, curve);
    else if (vn_ifc_is(cx, entity, IfcSpiral))
        vn_ifc_spiral(cx, entity, 0, curve);
    else if (entity->type == IfcPolynomialCurve)
        vn_ifc_polynomial(cx, entity, curve);
    else if (entity->type == IfcOffsetCurve2D || entity->type == IfcOffsetCurve3D)
        vn_ifc_offset_curve(cx, entity, curve);
    else if (entity->type == IfcPcurve)
        vn_ifc_curve_on_surface(cx, entity, curve);
    else
        vn_ifc_unsupported(cx, entity);
}

bool vn_ifc_curve(vn_ifc_context *cx, vn_ifc_entity entity, vn_curve *curve)
{
    if (!vn_ifc_enter(cx, entity))
        return false;
    read_by_type(cx, entity, curve);
    vn_ifc_leave(cx);
    if (!curve->segments.count)
        vn_ifc_fail(cx, entity, "has no segments");
    return vn_ifc_ok(cx) && curve->segments.count > 0;
}
