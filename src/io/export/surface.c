/* A surface as a file: choosing the format, and LandXML 1.2 and DXF themselves. */
#include "io/export/surface.h"

#include "io/crs/export.h"
#include "io/export/drawing.h"
#include "io/source/paths.h"
#include "io/text/characters.h"
#include "scene/provenance.h"

#include <vernier/terrain.h>

#include <time.h>

static void write_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    vn_write_xml_text(stream, value, ' ');
    putc('"', stream);
}

static void write_units(const vn_written_surface *surface, FILE *stream)
{
    double metres = surface->unit.metres;
    if (metres == 1 || metres == 0.001)
        fprintf(stream,
                "<Units><Metric linearUnit=\"%s\" areaUnit=\"squareMeter\" "
                "volumeUnit=\"cubicMeter\" temperatureUnit=\"celsius\" "
                "pressureUnit=\"milliBars\"/></Units>\n",
                metres == 1 ? "meter" : "millimeter");
    else
        fprintf(stream,
                "<Units><Imperial linearUnit=\"%s\" areaUnit=\"squareFoot\" "
                "volumeUnit=\"cubicYard\" temperatureUnit=\"fahrenheit\" "
                "pressureUnit=\"inchHG\"/></Units>\n",
                metres == 0.3048 ? "foot" : "USSurveyFoot");
}

static void write_system(const vn_written_surface *surface, FILE *stream)
{
    if (!surface->crs)
        return;
    fputs("<CoordinateSystem", stream);
    write_attribute(stream, "name", surface->crs);
    /* A code stands for a unit too. */
    double own_unit = surface->system ? surface->system->provenance->system.unit : 0;
    bool has_code_unit = own_unit == 0 || fabs(own_unit / surface->unit.metres - 1) < 1e-9;
    if (has_code_unit && strncmp(surface->crs, "EPSG:", 5) == 0)
        fprintf(stream, " epsgCode=\"%.*s\"", (int)strspn(surface->crs + 5, "0123456789"),
                surface->crs + 5);
    if (surface->wkt)
        write_attribute(stream, "ogcWktCode", surface->wkt);
    fputs("/>\n", stream);
}

/* The schema requires a date. */
static void write_date(FILE *stream)
{
    vn_time now = {0};
    vn_time_from_unix((double)time(NULL), &now, NULL);
    char text[VN_TIME_TEXT_SIZE];
    fprintf(stream, " date=\"%.10s\" time=\"00:00:00\"", vn_time_format(now, true, text));
}

static vn_status write_landxml(const vn_written_surface *surface, FILE *stream, vn_error *err)
{
    double metres = surface->unit.metres;
    if (metres != 1 && metres != 0.001 && fabs(metres - 0.3048) > 1e-5)
        return vn_fail(err, VN_BAD_ARGUMENT, "LandXML is written in m, mm, ft or us-ft");
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<LandXML xmlns=\"http://www.landxml.org/schema/LandXML-1.2\" version=\"1.2\"",
          stream);
    write_date(stream);
    fputs(">\n", stream);
    write_units(surface, stream);
    write_system(surface, stream);
    fputs("<Application name=\"Vernier\"/>\n<Surfaces>\n<Surface", stream);
    write_attribute(stream, "name", surface->name);
    fputs(">\n<Definition surfType=\"TIN\">\n<Pnts>\n", stream);
    for (size_t i = 0; i < surface->shape->vertex_count; i++) {
        vn_pos at = vn_written_vertex(surface, i); /* the northing comes first */
        fprintf(stream, "<P id=\"%zu\">%s %s %s</P>\n", i + 1,
                vn_format_length(at.axis[1], metres).text,
                vn_format_length(at.axis[0], metres).text,
                vn_format_length(at.axis[2], metres).text);
    }
    fputs("</Pnts>\n<Faces>\n", stream);
    for (size_t i = 0; i < surface->shape->count; i++) {
        const uint32_t *corners = surface->shape->indices + 3 * i;
        fprintf(stream, "<F>%u %u %u</F>\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
    fputs("</Faces>\n</Definition>\n</Surface>\n</Surfaces>\n</LandXML>\n", stream);
    return VN_OK;
}

static vn_status write_dxf(const vn_written_surface *surface, FILE *stream, vn_error *err)
{
    vn_drawing drawing = {.mem = &surface->model->host.mem,
                          .unit = surface->unit,
                          .crs = surface->crs,
                          .faces = surface->shape->indices,
                          .face_count = surface->shape->count,
                          .faces_name = surface->name};
    if (!vn_reserve(drawing.mem, &drawing.points, surface->shape->vertex_count))
        return vn_fail_memory(err);
    for (; drawing.points.count < surface->shape->vertex_count; drawing.points.count++)
        drawing.points.items[drawing.points.count] =
            vn_written_vertex(surface, drawing.points.count);
    vn_status status = vn_write_dxf(&drawing, stream, err);
    vn_free(drawing.mem, drawing.points.items);
    return status;
}

static vn_status write_as(vn_written_surface *surface, double cell, const vn_output *output,
                          vn_error *err)
{
    const char *path = output->path;
    if (vn_has_extension(path, "tif") || vn_has_extension(path, "tiff"))
        return vn_write_surface_grid(surface, cell, output, err);
    if (vn_has_extension(path, "dxf"))
        return write_dxf(surface, output->stream, err);
    bool is_landxml = vn_has_extension(path, "xml") || vn_has_extension(path, "landxml");
    if (surface->system)
        VN_TRY(vn_crs_export(surface->system, VN_WKT_1, is_landxml ? surface->unit.metres : 1,
                             &surface->wkt, err));
    if (is_landxml)
        return write_landxml(surface, output->stream, err);
    if (vn_has_extension(path, "glb"))
        return vn_write_surface_glb(surface, output->stream, err);
    if (!vn_has_extension(path, "ply"))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "%s: a surface is written as .xml, .dxf, .tif, .ply or .glb", path);
    vn_write_surface_ply(surface, output->stream);
    return VN_OK;
}

vn_status vn_export_surface(const vn_scene *scene, vn_object surface, double cell,
                            const vn_export_options *options, const vn_sink *sink, vn_error *err)
{
    vn_model_data *model;
    uint32_t index;
    VN_TRY(vn_scene_find_object(scene, surface, &model, &index, err));
    bool is_as_made = model->parts.count == 1 && model->shapes.items->is_own_tin &&
                      vn_is_unmoved(&model->parts.items->transform) &&
                      vn_is_identity(model->rotation);
    if (!is_as_made)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "only a surface of vn_cloud_triangulate that is not turned can be written");
    vn_written_surface written = {model, model->shapes.items, model->objects.items[index].name};
    VN_TRY(vn_export_unit_of(options, &written.unit, err));
    VN_TRY(vn_check_writable(&model->position, written.unit.metres, err));
    VN_TRY(vn_export_crs_of(scene, options, &written.crs, err));
    written.system = written.crs ? vn_scene_crs_model(scene) : NULL;
    vn_output output;
    VN_TRY(vn_output_open(&output, sink, err));
    vn_status status = write_as(&written, cell, &output, err);
    vn_free(&scene->host.mem, written.wkt);
    return vn_output_close(&output, status, err);
}
