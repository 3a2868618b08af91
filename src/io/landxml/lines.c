/* LandXML's lines: alignments, parcels, plan features, and the lines that surfaces are built from.
   Each is read into pieces, given heights where it lacks them, and drawn. */
#include "io/landxml/landxml.h"

typedef struct {
    const char *element;
    uint32_t color;
    float pixels, opacity;
} line_kind;

static const line_kind kinds[] = {{"Alignment", VN_ALIGNMENT_COLOR, VN_ALIGNMENT_PIXELS, 1},
                                  {"Parcel", 0xf2e3a0, 1.5F, 1},
                                  {"PlanFeature", 0x7fd6e8, 1.5F, 1},
                                  {"Breakline", 0x20262c, 1, 0.2F},
                                  {"Chain", 0x20262c, 1, 0.2F},
                                  {"RetWall", 0xc9c4b8, 1.5F, 1},
                                  {"Boundary", 0xe8ecef, 1.5F, 1},
                                  {"Watershed", 0x4aa3d8, 1.5F, 1},
                                  {"Contour", 0x4a3418, 1, 0.5F}};

#define MISS_WARNED 0.01 /* metres, for a curve that has no stations */

/* The ends of all pieces in turn: start, end, start, end. */
static double *height_at(const vn_landxml *file, size_t end)
{
    vn_landxml_piece *piece = &file->pieces.items[end / 2];
    return end % 2 ? &piece->end.z : &piece->element.start.z;
}

/* Metres along the line from one end to the next. */
static double run_after(const vn_landxml *file, size_t end)
{
    return end % 2 ? 0 : file->pieces.items[end / 2].element.length;
}

/* Gives the ends between two known ones an even grade. */
static void bridge_heights(const vn_landxml *file, size_t from, size_t to)
{
    double total = 0;
    for (size_t end = from; end < to; end++)
        total += run_after(file, end);
    double first = *height_at(file, from), rise = *height_at(file, to) - first;
    double run = 0;
    for (size_t end = from + 1; end < to; end++) {
        run += run_after(file, end - 1);
        *height_at(file, end) = total > 0 ? first + rise * run / total : first;
    }
}

/* An end without an elevation takes it from the known ones on either side, and past the last of
   those the line is level. With none it lies at 0. Returns whether it had some and lacked some. */
static bool fill_heights(const vn_landxml *file)
{
    size_t count = 2 * file->pieces.count, known = 0;
    size_t first_known = 0, last_known = 0;
    for (size_t end = 0; end < count; end++) {
        if (isnan(*height_at(file, end)))
            continue;
        if (known)
            bridge_heights(file, last_known, end);
        else
            first_known = end;
        last_known = end;
        known++;
    }
    double before = known ? *height_at(file, first_known) : 0;
    double after = known ? *height_at(file, last_known) : 0;
    for (size_t end = 0; end < count; end++)
        if (isnan(*height_at(file, end)))
            *height_at(file, end) = end < first_known ? before : after;
    return known > 0 && known < count;
}

/* Returns whether any had to be made up from its neighbours. */
static bool settle_heights(const vn_landxml *file, size_t node)
{
    double contour = vn_landxml_elevation(file, node, "elev");
    if (isnan(contour))
        return fill_heights(file);
    for (size_t end = 0; end < 2 * file->pieces.count; end++)
        *height_at(file, end) = contour;
    return false;
}

static bool lies_at_zero(const vn_shape *shape)
{
    for (size_t i = 0; i < shape->vertex_count; i++)
        if (shape->positions[i].z != 0)
            return false;
    return true;
}

/* `line` is NULL for all but an alignment that has stations. */
static vn_status draw_pieces(vn_landxml *file, size_t node, const line_kind *kind,
                             const vn_alignment *line, vn_error *err)
{
    vn_shape_builder built = {0};
    for (uint32_t i = 0; i < file->pieces.count; i++) {
        const vn_landxml_piece *piece = &file->pieces.items[i];
        if (!line && vn_landxml_miss(piece) > MISS_WARNED)
            vn_landxml_skip(file, &file->missed_ends, piece->node);
        if (!vn_draw_element(file->mem, &built, &piece->element, piece->end, i, line,
                             &file->budget)) {
            vn_shape_builder_free(file->mem, &built);
            return vn_fail_memory(err);
        }
    }
    vn_shape shape = vn_shape_builder_take(&built, VN_LINES);
    bool is_contour = !isnan(vn_landxml_elevation(file, node, "elev"));
    if (lies_at_zero(&shape) && !is_contour && !vn_has_profile(line))
        vn_landxml_skip(file, &file->flat_lines, node);
    shape.material = vn_plain_material(kind->color, kind->pixels);
    shape.material.color[3] = kind->opacity;
    return vn_landxml_add(file, node, shape, err);
}

/* `out` gets its stations, which the queue owns. */
static vn_status add_alignment(vn_landxml *file, size_t node, const line_kind *kind,
                               const vn_alignment **out, vn_error *err)
{
    vn_alignment *line;
    if (!vn_new(file->mem, line, 1))
        return vn_fail_memory(err);
    vn_status status = vn_landxml_read_alignment(file, node, line, err);
    if (!status)
        status = draw_pieces(file, node, kind, line, err);
    if (status) {
        vn_alignment_free(file->mem, line);
        return status;
    }
    file->sources.items[file->sources.count - 1].alignment = line;
    *out = line;
    return VN_OK;
}

/* `whole` says that none of its pieces was lost. */
static vn_status add_line(vn_landxml *file, size_t node, const line_kind *kind, bool whole,
                          const vn_alignment **line, vn_error *err)
{
    bool is_alignment = vn_xml_is(&file->xml, node, "Alignment");
    bool partly_flat = settle_heights(file, node);
    if (is_alignment && !whole) /* past a lost element every station would be wrong */
        VN_TRY(
            vn_builder_warn(file->builder, err, "alignment_unreadable",
                            "alignment '%.200s' has an unreadable element, so it has no stations",
                            vn_landxml_title(file, node)));
    if (is_alignment && whole)
        VN_TRY(add_alignment(file, node, kind, line, err));
    else
        VN_TRY(draw_pieces(file, node, kind, NULL, err));
    if (partly_flat && !vn_has_profile(*line))
        vn_landxml_skip(file, &file->partly_flat_lines, node);
    return VN_OK;
}

/* A PlanFeature such as a pole or a tree is a point. */
static vn_status add_locations(vn_landxml *file, size_t node, vn_error *err)
{
    vn_shape_builder built = {0};
    bool ok = true;
    VN_XML_EACH (location, &file->xml, node, "Location") {
        vn_vec3 point = vn_landxml_point_of(file, location);
        uint32_t element = (uint32_t)(file->pieces.count + built.positions.count);
        ok = ok && vn_push(file->mem, &built.positions, point) &&
             vn_push(file->mem, &built.elements, element);
    }
    vn_status status = ok ? vn_landxml_add_points(file, node, 0, &built, err) : vn_fail_memory(err);
    vn_shape_builder_free(file->mem, &built);
    return status;
}

/* A Parcel may stand for another, or only hold others. */
static bool needs_geometry(const vn_xml *xml, size_t node)
{
    return !vn_xml_attribute(xml, node, "pclRef") && !vn_xml_child(xml, node, "Parcels", 0);
}

static vn_status read_line(vn_landxml *file, size_t node, const line_kind *kind, vn_error *err)
{
    const vn_xml *xml = &file->xml;
    size_t bad_before = file->bad_lines.count;
    VN_TRY(vn_landxml_read_pieces(file, node, vn_xml_is(xml, node, "Alignment"), err));
    bool whole = file->bad_lines.count == bad_before;
    bool has_location = vn_xml_child(xml, node, "Location", 0) != 0;
    const vn_alignment *line = NULL;
    if (file->pieces.count)
        VN_TRY(add_line(file, node, kind, whole, &line, err));
    else if (whole && !has_location && needs_geometry(xml, node))
        vn_landxml_skip(file, &file->empty_lines, node);
    if (has_location)
        VN_TRY(add_locations(file, node, err));
    return vn_landxml_read_cross_sections(file, node, line, err);
}

/* NULL for an element that is no line. */
static const line_kind *kind_of(const vn_xml *xml, size_t node)
{
    if (vn_xml_is(xml, xml->nodes.items[node].parent, "CoordGeom")) /* a piece of another */
        return NULL;
    for (size_t i = 0; i < VN_COUNT(kinds); i++)
        if (vn_xml_is(xml, node, kinds[i].element))
            return &kinds[i];
    return NULL;
}

static vn_status report_faults(const vn_landxml *file, vn_error *err)
{
    vn_builder *builder = file->builder;
    VN_TRY(vn_warn_skipped(builder, file->bad_lines,
                           "lines, curves or spirals that lack a readable point or size", "line",
                           err));
    VN_TRY(vn_warn_skipped(builder, file->empty_lines,
                           "alignments, parcels or other lines that have no geometry", "line",
                           err));
    VN_TRY(vn_warn_skipped(builder, file->bad_profile_points,
                           "profile points that are unreadable or out of order", "line", err));
    VN_TRY(vn_warn_skipped(builder, file->bad_sections,
                           "parts of cross sections that have no station on their alignment, or "
                           "no readable offset and elevation",
                           "line", err));
    VN_TRY(vn_warn_counted(builder, "curve_misses_end", file->missed_ends,
                           "curves miss their stated end by over 10 mm", err));
    VN_TRY(vn_warn_counted(builder, "elevation_missing", file->partly_flat_lines,
                           "lines have points without an elevation, which take it from their "
                           "neighbours",
                           err));
    return vn_warn_counted(builder, "elevation_missing", file->flat_lines,
                           "lines have no elevation and are drawn at 0", err);
}

vn_status vn_landxml_read_lines(vn_landxml *file, vn_error *err)
{
    for (size_t node = 1; node < file->xml.nodes.count; node++) {
        const line_kind *kind = kind_of(&file->xml, node);
        if (kind)
            VN_TRY(read_line(file, node, kind, err));
    }
    return report_faults(file, err);
}
