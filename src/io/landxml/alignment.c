/* A LandXML Alignment as a centre line that has stations: its plan elements, station equations and
   design profile. Wherever the file states one thing twice, the two are held against each other. */
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "io/landxml/landxml.h"
#include "io/text/scan.h"

#define STATIONS_DIFFER 0.01      /* metres; files round each length and station apart */
#define RADIUS_FROM_LENGTH (-1.0) /* marks a vertical circle until the grades are known */

typedef struct {
    vn_landxml *file;
    size_t node;
    const char *name;
    vn_alignment *line;
} reading;

/* ---- The plan ---- */

/* That of the alignment, or else of its first element, or else 0. */
static vn_status read_first_station(const reading *r, double *station, vn_error *err)
{
    const vn_landxml *file = r->file;
    size_t first = file->pieces.items[0].node;
    *station = vn_landxml_length(file, r->node, "staStart");
    if (isnan(*station))
        *station = vn_landxml_length(file, first, "staStart");
    if (fabs(*station) < VN_WORLD_LIMIT)
        return VN_OK;
    *station = 0;
    size_t node = vn_landxml_attribute(file, r->node, "staStart") ? r->node : first;
    const char *text = vn_landxml_attribute(file, node, "staStart");
    if (!text || !*text)
        return VN_OK;
    return vn_builder_warn(file->builder, err, "stations_differ",
                           "line %zu: alignment '%.200s' starts at station '%.40s', which is no "
                           "usable number, so its stations count from 0",
                           vn_xml_line(&file->xml, node), r->name, text);
}

static vn_status read_plan(const reading *r, vn_error *err)
{
    vn_landxml *file = r->file;
    double station;
    VN_TRY(read_first_station(r, &station, err));
    for (size_t i = 0; i < file->pieces.count; i++) {
        vn_plan_element *element = &file->pieces.items[i].element;
        element->station = station;
        station += element->length;
        if (!vn_push(file->mem, &r->line->elements, *element))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

/* Warns where a piece misses its stated end, or the end of the one before. */
static vn_status check_ends(const reading *r, vn_error *err)
{
    const vn_landxml_piece *pieces = r->file->pieces.items;
    for (size_t i = 0; i < r->file->pieces.count; i++) {
        const vn_plan_element *e = &pieces[i].element;
        size_t line = vn_xml_line(&r->file->xml, pieces[i].node);
        double miss = vn_landxml_miss(&pieces[i]);
        double gap = i ? vn_plan_distance(pieces[i - 1].end, e->start) : 0;
        if (miss > VN_LANDXML_NEAR)
            VN_TRY(vn_builder_warn(
                r->file->builder, err, "alignment_gap",
                "line %zu: element %zu of alignment '%.200s' misses its stated end by %s mm", line,
                i, r->name, vn_decimal(miss * 1000, 1).text));
        if (gap > VN_LANDXML_NEAR)
            VN_TRY(vn_builder_warn(r->file->builder, err, "alignment_gap",
                                   "line %zu: element %zu of alignment '%.200s' starts %s mm from "
                                   "the end of the one before",
                                   line, i, r->name, vn_decimal(gap * 1000, 1).text));
    }
    return VN_OK;
}

/* An element's own staStart counts from the alignment's, or from 0. */
static vn_status check_stations(const reading *r, vn_error *err)
{
    const vn_landxml *file = r->file;
    double start = file->pieces.items[0].element.station;
    for (size_t i = 0; i < file->pieces.count; i++) {
        const vn_landxml_piece *piece = &file->pieces.items[i];
        double stated = vn_landxml_length(file, piece->node, "staStart");
        double summed = piece->element.station;
        if (fabs(stated - summed) > STATIONS_DIFFER &&
            fabs(stated + start - summed) > STATIONS_DIFFER)
            return vn_builder_warn(file->builder, err, "stations_differ",
                                   "line %zu: element %zu of alignment '%.200s' states station %s "
                                   "m, but the lengths before it give %s m, which is used",
                                   vn_xml_line(&file->xml, piece->node), i, r->name,
                                   vn_decimal(stated, 3).text, vn_decimal(summed, 3).text);
    }
    return VN_OK;
}

static vn_status check_length(const reading *r, vn_error *err)
{
    const vn_plan_element *first = r->line->elements.items;
    const vn_plan_element *last = first + r->line->elements.count - 1;
    double summed = last->station + last->length - first->station;
    double stated = vn_landxml_length(r->file, r->node, "length");
    if (stated > 0 && fabs(stated - summed) > STATIONS_DIFFER)
        return vn_builder_warn(r->file->builder, err, "stations_differ",
                               "alignment '%.200s' states a length of %s m, but its elements add "
                               "up to %s m, which is used",
                               r->name, vn_decimal(stated, 3).text, vn_decimal(summed, 3).text);
    return VN_OK;
}

/* ---- Station equations ---- */

typedef struct {
    double internal; /* NaN if it is not stated */
    size_t node;
} stated_equation;

static int compare_equations(const void *a, const void *b)
{
    const stated_equation *first = a, *second = b;
    int order = VN_COMPARE(first->internal, second->internal);
    return order ? order : VN_COMPARE(first->node, second->node);
}

static vn_status read_equation(const reading *r, size_t node, vn_error *err)
{
    vn_landxml *file = r->file;
    const char *increment = vn_xml_attribute(&file->xml, node, "staIncrement");
    bool decreasing = increment && vn_lower_case(*increment) == 'd';
    vn_equation equation = {.internal = vn_landxml_length(file, node, "staInternal"),
                            .ahead = vn_landxml_length(file, node, "staAhead"),
                            .sense = decreasing ? -1 : 1};
    const vn_equation *last = vn_last(&r->line->equations);
    double back = vn_landxml_length(file, node, "staBack");
    double internal_of_back = last ? last->internal + (back - last->ahead) * last->sense : back;
    if (isnan(equation.internal))
        equation.internal = internal_of_back;
    bool in_order = !last || equation.internal >= last->internal;
    if (!isfinite(equation.internal + equation.ahead) || !in_order)
        return vn_builder_warn(
            file->builder, err, "equation_skipped",
            "line %zu: skipped a StaEquation that lacks a station or is out of order",
            vn_xml_line(&file->xml, node));
    if (fabs(internal_of_back - equation.internal) > STATIONS_DIFFER)
        VN_TRY(vn_builder_warn(file->builder, err, "stations_differ",
                               "line %zu: the staBack of a StaEquation is %s m from its "
                               "staInternal, which is used",
                               vn_xml_line(&file->xml, node),
                               vn_decimal(fabs(internal_of_back - equation.internal), 3).text));
    return vn_push(file->mem, &r->line->equations, equation) ? VN_OK : vn_fail_memory(err);
}

/* They are taken in the order of their internal stations, or in the file's if one lacks that. */
static vn_status read_equations(const reading *r, vn_error *err)
{
    vn_landxml *file = r->file;
    VN_ARRAY(stated_equation) stated = {0};
    vn_status status = VN_OK;
    bool all_placed = true;
    VN_XML_EACH (node, &file->xml, r->node, "StaEquation") {
        stated_equation equation = {vn_landxml_length(file, node, "staInternal"), node};
        all_placed &= !isnan(equation.internal);
        if (!vn_push(file->mem, &stated, equation))
            status = vn_fail_memory(err);
    }
    if (all_placed && stated.count)
        qsort(stated.items, stated.count, sizeof *stated.items, compare_equations);
    for (size_t i = 0; !status && i < stated.count; i++)
        status = read_equation(r, stated.items[i].node, err);
    vn_free(file->mem, stated.items);
    return status;
}

/* ---- The profile ---- */

/* A PVI or a vertical curve, whose text is "station elevation". False if it is unreadable. */
static bool read_profile_point(const vn_landxml *file, size_t node, vn_profile_point *point,
                               bool *is_circle)
{
    const char *text = vn_xml_text(&file->xml, node);
    double values[2];
    size_t count = vn_scan_numbers(&text, values, 2);
    if (count != 2 || *text)
        return false;
    *point = (vn_profile_point){.station = values[0] * file->units.to_metres.x,
                                .height = values[1] * file->units.to_metres.z};
    if (vn_xml_is(&file->xml, node, "CircCurve")) {
        /* Until the grades are known, its reach is that of the parabola of its length. */
        double radius = fabs(vn_landxml_length(file, node, "radius"));
        double length = vn_landxml_length(file, node, "length");
        if (isnan(radius) && isnan(length))
            return false;
        point->radius = isnan(radius) ? 0 : radius;
        point->before = point->after = isnan(length) ? 0 : length / 2;
        *is_circle = true;
    } else if (vn_xml_is(&file->xml, node, "UnsymParaCurve")) {
        point->before = vn_landxml_length(file, node, "lengthIn");
        point->after = vn_landxml_length(file, node, "lengthOut");
    } else if (vn_xml_is(&file->xml, node, "ParaCurve")) {
        point->before = point->after = vn_landxml_length(file, node, "length") / 2;
    } else if (!vn_xml_is(&file->xml, node, "PVI")) {
        return false;
    }
    return vn_profile_point_is_sound(point);
}

static vn_status add_profile_point(const reading *r, size_t node, vn_error *err)
{
    vn_landxml *file = r->file;
    vn_profile_point point;
    bool is_circle = false;
    bool readable = read_profile_point(file, node, &point, &is_circle);
    const vn_profile_point *last = vn_last(&r->line->profile);
    if (!readable || (last && point.station <= last->station)) {
        vn_landxml_skip(file, &file->bad_profile_points, node);
        return VN_OK;
    }
    if (is_circle && point.radius == 0 && point.before > 0)
        point.radius = RADIUS_FROM_LENGTH;
    return vn_push(file->mem, &r->line->profile, point) ? VN_OK : vn_fail_memory(err);
}

/* Radians between the grades on either side of an inner point. */
static double bend_at(const vn_profile_point *point)
{
    double in = atan2(point->height - point[-1].height, point->station - point[-1].station);
    double out = atan2(point[1].height - point->height, point[1].station - point->station);
    return fabs(out - in);
}

/* Gives a radius to each circle that has only a length, and holds the two against each other where
   it has both. A curve at either end of the profile has nothing to round. */
static vn_status settle_circles(const reading *r, vn_error *err)
{
    size_t count = r->line->profile.count;
    for (size_t i = 0; i < count; i++) {
        vn_profile_point *point = &r->line->profile.items[i];
        double stated = point->before + point->after;
        double bend = i > 0 && i + 1 < count ? bend_at(point) : 0;
        if (point->radius == RADIUS_FROM_LENGTH)
            point->radius = stated < bend * VN_WORLD_LIMIT ? stated / bend : 0;
        /* Exporters measure the length along the arc or along the stations. */
        double of_radius = point->radius * bend;
        if (of_radius > 0 && stated > 0 && fabs(of_radius - stated) > 0.1 + stated / 50)
            VN_TRY(vn_builder_warn(r->file->builder, err, "vertical_curve_differs",
                                   "point %zu of the profile of alignment '%.200s' states a length "
                                   "of %s m, but its radius gives %s m, which is used",
                                   i, r->name, vn_decimal(stated, 3).text,
                                   vn_decimal(of_radius, 3).text));
    }
    vn_profile_fit_circles(r->line);
    return VN_OK;
}

/* The first ProfAlign, or 0. */
static vn_status choose_profile(const reading *r, size_t *chosen, vn_error *err)
{
    const vn_xml *xml = &r->file->xml;
    *chosen = 0;
    VN_XML_EACH (profile, xml, r->node, "Profile") {
        VN_XML_EACH (design, xml, profile, "ProfAlign") {
            if (*chosen)
                return vn_builder_warn(r->file->builder, err, "several_profiles",
                                       "alignment '%.200s' has several design profiles: the first, "
                                       "at line %zu, is used",
                                       r->name, vn_xml_line(xml, *chosen));
            *chosen = design;
        }
    }
    return VN_OK;
}

static vn_status read_profile(const reading *r, vn_error *err)
{
    const vn_xml *xml = &r->file->xml;
    size_t design;
    VN_TRY(choose_profile(r, &design, err));
    if (!design)
        return VN_OK;
    VN_XML_EACH (node, xml, design, NULL)
        if (!vn_xml_is(xml, node, "Feature"))
            VN_TRY(add_profile_point(r, node, err));
    VN_TRY(settle_circles(r, err));
    size_t overlapping = vn_find_overlapping_curve(r->line);
    if (!overlapping)
        return VN_OK;
    return vn_builder_warn(r->file->builder, err, "vertical_curves_overlap",
                           "vertical curves of alignment '%.200s' overlap at point %zu of its "
                           "profile, where the earlier one counts",
                           r->name, overlapping);
}

vn_status vn_landxml_read_alignment(vn_landxml *file, size_t node, vn_alignment *line,
                                    vn_error *err)
{
    reading r = {file, node, vn_landxml_title(file, node), line};
    VN_TRY(read_plan(&r, err));
    VN_TRY(check_ends(&r, err));
    VN_TRY(read_equations(&r, err));
    /* With equations, exporters state lengths and stations either as posted or as internal. */
    if (!line->equations.count) {
        VN_TRY(check_stations(&r, err));
        VN_TRY(check_length(&r, err));
    }
    return read_profile(&r, err);
}
