/* What GDAL records beside the standard: the no-data value, a scale and an offset, the unit of the
   values and the colour of each band. It keeps them in two tags, or in an .aux.xml file, which
   ArcGIS writes too and which may also place the raster. */
#include "base/text.h"
#include "io/geotiff/raster.h"
#include "io/source/paths.h"
#include "io/text/scan.h"
#include "io/text/xml.h"

#include <stdio.h>

enum { LARGEST_AUX_BYTES = 64 << 20 };

static vn_status take_unit(vn_raster *raster, const char *name, vn_error *err)
{
    static const struct {
        const char *names;
        double metres;
    } units[] = {{" m metre meter metres meters ", 1},
                 {" cm centimetre centimeter centimetres centimeters ", 0.01},
                 {" dm decimetre decimeter ", 0.1},
                 {" mm millimetre millimeter millimetres millimeters ", 0.001},
                 {" us-ft ftus foot_us ft_us ", VN_US_SURVEY_FOOT},
                 {" ft foot feet ", 0.3048}};
    size_t length = vn_word_length(name);
    double metres = vn_find_word(name, "survey f") ? VN_US_SURVEY_FOOT : 0;
    for (size_t i = 0; i < VN_COUNT(units) && metres == 0; i++)
        if (vn_is_one_of(name, length, units[i].names))
            metres = units[i].metres;
    raster->vertical_unit = metres;
    if (metres > 0 || !length)
        return VN_OK;
    return vn_builder_warn(raster->builder, err, "unit_unknown",
                           "its values are in '%.40s', which is not a known unit of length", name);
}

/* "nan" and "inf" are no numbers, and such cells never have data. */
static void take_no_data(vn_raster *raster, const char *text)
{
    const char *point = strchr(text, ',') ? "," : ".";
    raster->has_no_data = true;
    if (!vn_scan_number(vn_skip_spaces(text), *point, &raster->no_data))
        raster->no_data = NAN;
}

/* `band` counts from 0. */
static vn_status take_note(vn_raster *raster, unsigned band, const char *name, const char *text,
                           vn_error *err)
{
    static const char *const colors[] = {"red", "green", "blue", "alpha"};
    text = vn_skip_spaces(text);
    for (size_t i = 0; vn_same_word(name, "colorinterp") && i < VN_COUNT(colors); i++)
        if (vn_same_word(text, colors[i]) && band < raster->tiff.levels[0].bands)
            raster->rgba_bands[i] = band + 1;
    bool is_tagged_as_alpha = band == raster->tiff.levels[0].alpha_band;
    if (is_tagged_as_alpha && vn_same_word(name, "colorinterp")) /* it may be infrared */
        raster->tiff.levels[0].alpha_band = 0;
    if (band > 0)
        return VN_OK;
    if (vn_same_word(name, "unittype"))
        return take_unit(raster, text, err);
    if (vn_same_word(name, "nodatavalue"))
        take_no_data(raster, text);
    bool is_scale = vn_same_word(name, "scale");
    if (!is_scale && !vn_same_word(name, "offset"))
        return VN_OK;
    if (!vn_parse_number(text, is_scale ? &raster->scale : &raster->offset))
        return vn_fail(err, VN_BAD_FILE, "its %s, '%.40s', is not a number", name, text);
    raster->has_scale = raster->scale != 1 || raster->offset != 0;
    return VN_OK;
}

/* UINT16_MAX, which no band is, if there is none. */
static unsigned band_in(const vn_xml *xml, size_t node, const char *attribute, double first)
{
    const char *text = vn_xml_attribute(xml, node, attribute);
    double band;
    bool is_band = text && vn_parse_number(text, &band) && band >= first && band < UINT16_MAX;
    return is_band ? (unsigned)(band - first) : UINT16_MAX;
}

static vn_status take_items(vn_raster *raster, const vn_xml *xml, vn_error *err)
{
    VN_XML_EACH (item, xml, 0, "Item") {
        const char *role = vn_xml_attribute(xml, item, "role");
        if (role)
            VN_TRY(take_note(raster, band_in(xml, item, "sample", 0), role, vn_xml_text(xml, item),
                             err));
    }
    return VN_OK;
}

/* X of the corner and of both steps, and then the same for Y. */
static vn_status take_transform(vn_raster *raster, const char *text, vn_error *err)
{
    double v[6];
    for (size_t i = 0; i < VN_COUNT(v); i++) {
        text = vn_scan_number(text + strspn(text, ", \t\r\n"), '.', &v[i]);
        if (!text)
            return vn_fail(err, VN_BAD_FILE, "its GeoTransform is not six numbers");
    }
    raster->is_placed = true;
    raster->corner = vn_vec(v[0], v[3], 0);
    raster->column_step = vn_vec(v[1], v[4], 0);
    raster->row_step = vn_vec(v[2], v[5], 0);
    return VN_OK;
}

static vn_status take_dataset(vn_raster *raster, const vn_xml *xml, vn_error *err)
{
    VN_XML_EACH (band, xml, 0, "PAMRasterBand") {
        VN_XML_EACH (note, xml, band, NULL) {
            VN_TRY(take_note(raster, band_in(xml, band, "band", 1), vn_xml_name(xml, note),
                             vn_xml_text(xml, note), err));
        }
    }
    size_t transform = vn_xml_child(xml, 0, "GeoTransform", 0);
    if (transform)
        VN_TRY(take_transform(raster, vn_xml_text(xml, transform), err));
    size_t system = vn_xml_child(xml, 0, "SRS", 0);
    const char *wkt = system ? vn_skip_spaces(vn_xml_text(xml, system)) : "";
    if (!*wkt)
        return VN_OK;
    raster->wkt = vn_copy_text(vn_builder_memory(raster->builder), wkt);
    return raster->wkt ? VN_OK : vn_fail_memory(err);
}

/* It takes the input. */
static vn_status read_xml(vn_raster *raster, vn_input *input, const char *encoding,
                          const char *root,
                          vn_status (*take)(vn_raster *, const vn_xml *, vn_error *), vn_error *err)
{
    vn_xml xml = {0};
    vn_status status = input->size > LARGEST_AUX_BYTES
                           ? vn_fail(err, VN_OUT_OF_RANGE, "it is past the limit of 64 MB")
                           : vn_xml_read(input, encoding, root, NULL, NULL, NULL, &xml, err);
    if (!status)
        status = take(raster, &xml, err);
    if (status)
        vn_error_prefix(err, "%s", input->name);
    vn_xml_free(vn_builder_memory(raster->builder), &xml);
    vn_input_release(input);
    return status;
}

vn_status vn_raster_open_beside(const vn_raster *raster, const char *suffix, vn_input **out,
                                vn_error *err)
{
    char extension[64];
    const char *own = vn_extension(vn_builder_input(raster->builder)->name);
    snprintf(extension, sizeof extension, "%.20s%s%s", own, *own ? "." : "", suffix);
    return vn_open_companion(raster->builder, extension, out, err);
}

vn_status vn_raster_read_notes(vn_raster *raster, vn_error *err)
{
    const char *metadata = raster->tiff.metadata.values;
    vn_input *input;
    raster->scale = 1;
    if (raster->tiff.no_data.values)
        take_no_data(raster, raster->tiff.no_data.values);
    if (metadata && *metadata) {
        vn_source tag = VN_INIT(vn_source, .name = "its tag of GDAL's metadata", .bytes = metadata,
                                .size = strlen(metadata));
        VN_TRY(vn_input_open(vn_builder_memory(raster->builder), &tag, &input, err));
        /* Only ASCII matters here, and free text beside it may be in any encoding. */
        VN_TRY(read_xml(raster, input, "ISO-8859-1", "GDALMetadata", take_items, err));
    }
    VN_TRY(vn_raster_open_beside(raster, "aux.xml", &input, err));
    return input ? read_xml(raster, input, NULL, "PAMDataset", take_dataset, err) : VN_OK;
}
