/* One row for each format. Loading, the command's help and its man page all read this table. */
#include "io/formats.h"

#include "io/readers.h"
#include "io/source/paths.h"

#include <stdio.h>

static const vn_format formats[] = {
    {"landxml", "LandXML (.xml)", "xml landxml", "<", vn_read_landxml},
    {"ifc", "IFC", "ifc ifczip", NULL, vn_read_ifc, vn_starts_ifc},
    {"dxf", "DXF", "dxf", NULL, vn_read_dxf, vn_starts_dxf},
    {"las", "LAS and LAZ", "las laz", "LASF", vn_read_las},
    {"e57", "E57", "e57", "ASTM-E57", vn_read_e57},
    {"gltf", "glTF and GLB", "gltf glb", "glTF", vn_read_gltf},
    {"obj", "OBJ", "obj", NULL, vn_read_obj},
    {"ply", "PLY", "ply", "ply", vn_read_ply},
    {"xyz", "XYZ and CSV", "xyz csv tsv txt pts asc", NULL, vn_read_xyz},
    {"ptx", "PTX", "ptx", NULL, vn_read_ptx},
    {"esri-grid", "ESRI ASCII grids", "asc txt", NULL, vn_read_esri_grid, vn_starts_esri_grid},
    {"geotiff", "GeoTIFF", "tif tiff", NULL, vn_read_geotiff, vn_starts_tiff},
    {"image", "PNG and JPEG with a world file", "png jpg jpeg", NULL, vn_read_reference_image},
    {"packed", "packed models, from share", "vnm", "VNMODEL", vn_read_packed},
    {"scene", "scene files (.json)", "json", NULL, NULL},
    {"spice", "SPICE kernels", "bsp bc bpc tm mk tf ti tls tpc tsc txt", NULL, vn_read_kernel,
     vn_starts_kernel},
    {"dsk", "SPICE shapes (DSK)", "bds", "DAS/DSK", vn_read_dsk},
    {"tle", "TLE", "tle 2le 3le txt", NULL, vn_read_tle, vn_starts_tle},
    {"oem", "CCSDS OEM", "oem kvn xml txt asc", NULL, vn_read_oem, vn_starts_oem},
    {"omm", "CCSDS OMM", "omm kvn xml txt csv tsv json", NULL, vn_read_omm, vn_starts_omm},
};

size_t vn_format_count(void)
{
    return VN_COUNT(formats);
}

vn_status vn_format_get_info(size_t index, vn_format_info *out, vn_error *err)
{
    if (index >= VN_COUNT(formats))
        return vn_fail(err, VN_BAD_ARGUMENT, "there are only %zu formats", VN_COUNT(formats));
    const vn_format *format = &formats[index];
    vn_format_info info = {
        .name = format->name, .title = format->title, .extensions = format->extensions};
    return vn_sized_write(out, &info, sizeof info, err);
}

static bool lists_extension(const vn_format *format, const char *extension)
{
    for (const char *listed = format->extensions; *listed;) {
        size_t length = strcspn(listed, " ");
        if (length == strlen(extension) && vn_same_start(listed, extension, length))
            return true;
        listed += length;
        listed += strspn(listed, " ");
    }
    return false;
}

const vn_format *vn_format_of_name(const char *name)
{
    for (size_t i = 0; i < VN_COUNT(formats); i++)
        if (lists_extension(&formats[i], vn_extension(name)))
            return &formats[i];
    return NULL;
}

enum { START_SIZE = 1024 };

/* Keeps only the ASCII of a file's start, which drops a byte-order mark and the zeros of UTF-16. */
static void keep_ascii(const char *start, char text[START_SIZE])
{
    size_t length = 0;
    for (size_t i = 0; i + 1 < START_SIZE; i++)
        if (start[i] && (unsigned char)start[i] < 0x80)
            text[length++] = start[i];
    text[length] = '\0';
}

/* A format that knows its own text. If `extension` is not NULL, it must be one of that format's. */
static const vn_format *format_of_text(const char *start, const char *extension)
{
    char text[START_SIZE];
    keep_ascii(start, text);
    for (size_t i = 0; i < VN_COUNT(formats); i++) {
        const vn_format *format = &formats[i];
        bool may_be_it = format->starts && (!extension || lists_extension(format, extension));
        if (may_be_it && format->starts(text))
            return format;
    }
    return NULL;
}

static bool is_shared(const char *extension)
{
    for (size_t i = 0; i < VN_COUNT(formats); i++)
        if (formats[i].starts && lists_extension(&formats[i], extension))
            return true;
    return false;
}

static const vn_format *format_of_start(const char *start)
{
    for (size_t i = 0; i < VN_COUNT(formats); i++) {
        const char *first_bytes = formats[i].first_bytes;
        if (first_bytes && strncmp(start, first_bytes, strlen(first_bytes)) == 0)
            return &formats[i];
    }
    return format_of_text(start, NULL);
}

static vn_status fail_unknown(vn_error *err)
{
    char titles[VN_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < VN_COUNT(formats); i++) {
        const char *separator = i + 1 < VN_COUNT(formats) ? ", " : ", and ";
        size_t used = strlen(titles);
        snprintf(titles + used, sizeof titles - used, "%s%s", i ? separator : "", formats[i].title);
    }
    return vn_fail_as(err, VN_UNSUPPORTED, "format_unknown",
                      "this kind of file is not read. The formats are %s", titles);
}

vn_status vn_find_data_format(const vn_input *input, const vn_format **out, vn_error *err)
{
    static const vn_format arrays = {"arrays", .read = vn_read_arrays};
    *out = &arrays;
    if (input->geometry)
        return VN_OK;
    if (!input->size)
        return vn_fail(err, VN_BAD_FILE, "the file is empty");
    *out = vn_format_of_name(input->name);
    bool is_named = *out && (*out)->read;
    const char *extension = vn_extension(input->name);
    if (is_named && !is_shared(extension))
        return VN_OK;
    char start[START_SIZE] = {0};
    size_t size = input->size < sizeof start ? (size_t)input->size : sizeof start - 1;
    VN_TRY(vn_input_read(input, 0, start, size, err));
    const vn_format *by_content =
        is_named ? format_of_text(start, extension) : format_of_start(start);
    if (by_content)
        *out = by_content;
    return by_content || is_named ? VN_OK : fail_unknown(err);
}
