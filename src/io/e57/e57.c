/* The reader of E57. It makes the file one tile source with many scans, and leaves it to the
   builder whether they are held, streamed or measured in rounds. */
#include "io/e57/e57.h"

#include "io/readers.h"
#include "io/source/bytes.h"
#include "io/text/scan.h"

#include <inttypes.h>
#include <stdio.h>

enum { HEADER = 48, VERSION_AT = 8, LENGTH_AT = 16, XML_AT = 24, XML_SIZE_AT = 32, PAGE_AT = 40 };
enum { LARGEST_XML = 1 << 28, NAME_SIZE = 32 };

typedef struct {
    vn_tile_source source;
    vn_e57_file file;
    uint8_t first_page[VN_E57_PAGE]; /* as it is stored, to tell whether the file changes */
    vn_e57_scan *scans;
    vn_cloud_scan *stretches; /* of the source's records: one for each scan, with an owned name */
    struct {
        vn_e57_cursor cursor;
        uint64_t not_finite;
    } workers[VN_MAX_WORKERS];
} e57_cloud;

static vn_status list_tiles(vn_tile_source *source, vn_tile_order order, vn_tile_array *tiles,
                            vn_error *err)
{
    const e57_cloud *cloud = (e57_cloud *)source;
    for (size_t i = 0; i < source->scan_count; i++) {
        const vn_e57_scan *scan = &cloud->scans[i];
        for (uint64_t tile = 0; tile * VN_E57_TILE < scan->count; tile++) {
            vn_tile listed = {source->scans[i].first + tile * VN_E57_TILE,
                              vn_e57_tile_records(scan, tile), .box = vn_empty_box()};
            if (!vn_push(&cloud->file.input->mem, tiles, listed))
                return vn_fail_memory(err);
        }
    }
    return VN_OK;
}

static vn_status read_points(vn_tile_source *source, uint64_t first, size_t count, unsigned worker,
                             const vn_point_columns *out, vn_error *err)
{
    e57_cloud *cloud = (e57_cloud *)source;
    vn_e57_cursor *cursor = &cloud->workers[worker].cursor;
    size_t scan = vn_scan_of_record(source, first);
    uint64_t record = first - source->scans[scan].first;
    vn_status status =
        vn_e57_load_tile(&cloud->file, &cloud->scans[scan], record / VN_E57_TILE, cursor, err);
    if (status)
        vn_error_prefix(err, "scan %zu", scan + 1);
    else
        cloud->workers[worker].not_finite +=
            vn_e57_decode(cursor, record % VN_E57_TILE, count, out);
    return status;
}

static void free_cursors(e57_cloud *cloud)
{
    for (size_t worker = 0; worker < VN_MAX_WORKERS; worker++)
        vn_e57_cursor_free(&cloud->file.input->mem, &cloud->workers[worker].cursor);
}

static void suspend(vn_tile_source *source)
{
    e57_cloud *cloud = (e57_cloud *)source;
    free_cursors(cloud);
    vn_input_suspend(cloud->file.input);
}

static vn_status resume(vn_tile_source *source, vn_error *err)
{
    const e57_cloud *cloud = (e57_cloud *)source;
    uint8_t page[VN_E57_PAGE];
    VN_TRY(vn_input_resume(cloud->file.input, err));
    VN_TRY(vn_input_read(cloud->file.input, 0, page, sizeof page, err));
    if (memcmp(page, cloud->first_page, sizeof page) != 0)
        return vn_fail(err, VN_BAD_FILE, "the file has changed since it was loaded");
    return VN_OK;
}

static void destroy(vn_owned *owned)
{
    e57_cloud *cloud = (e57_cloud *)owned;
    vn_allocator mem = cloud->file.input->mem;
    free_cursors(cloud);
    for (size_t i = 0; i < cloud->source.scan_count; i++) {
        vn_free(&mem, cloud->scans[i].marks);
        vn_free(&mem, cloud->stretches[i].name);
    }
    vn_free(&mem, cloud->scans);
    vn_free(&mem, cloud->stretches);
    vn_input_release(cloud->file.input);
    vn_free(&mem, cloud);
}

static vn_status read_header(e57_cloud *cloud, vn_error *err)
{
    vn_e57_file *file = &cloud->file;
    uint8_t *header = cloud->first_page;
    uint64_t size = file->input->size;
    size_t start_size = size < VN_E57_PAGE ? (size_t)size : VN_E57_PAGE;
    VN_TRY(vn_input_read(file->input, 0, header, start_size, err));
    if (memcmp(header, "ASTM-E57", start_size < VERSION_AT ? start_size : VERSION_AT) != 0)
        return vn_fail(err, VN_BAD_FILE, "it is not E57: it does not start with \"ASTM-E57\"");
    if (size >= HEADER && vn_u32_at(header + VERSION_AT) > 1)
        return vn_fail(err, VN_UNSUPPORTED, "it is E57 version %" PRIu32 ", and only 1 is read",
                       vn_u32_at(header + VERSION_AT));
    /* Drafts of the standard, version 0, left the page size out. */
    if (size >= HEADER && vn_u32_at(header + VERSION_AT) &&
        vn_u64_at(header + PAGE_AT) != VN_E57_PAGE)
        return vn_fail(err, VN_BAD_FILE, "its pages have %" PRIu64 " bytes, not 1024",
                       vn_u64_at(header + PAGE_AT));
    if (size < VN_E57_PAGE)
        return vn_fail(err, VN_BAD_FILE, "the file is cut short: it ends at byte %" PRIu64, size);
    const uint8_t *checked;
    file->length = size / VN_E57_PAGE * VN_E57_PAYLOAD;
    vn_e57_prepare_crc(file);
    VN_TRY(vn_e57_view(file, &cloud->workers[0].cursor.window, 0, HEADER, &checked, err));
    if (size < vn_u64_at(header + LENGTH_AT))
        return vn_fail(err, VN_BAD_FILE,
                       "the file is cut short: it has %" PRIu64 " of %" PRIu64 " bytes", size,
                       vn_u64_at(header + LENGTH_AT));
    return VN_OK;
}

static vn_status read_xml(e57_cloud *cloud, const char *encoding, vn_xml *xml, vn_error *err)
{
    uint64_t start = vn_e57_logical(vn_u64_at(cloud->first_page + XML_AT));
    uint64_t size = vn_u64_at(cloud->first_page + XML_SIZE_AT);
    if (!size)
        return vn_fail(err, VN_BAD_FILE, "it has no XML, so its writer did not finish it");
    if (size > LARGEST_XML)
        return vn_fail(err, VN_OUT_OF_RANGE, "its XML is past the limit of 256 MiB");
    const uint8_t *bytes;
    vn_input *text = NULL;
    vn_e57_window *window = &cloud->workers[0].cursor.window;
    vn_status status = vn_e57_view(&cloud->file, window, start, size, &bytes, err);
    while (!status && size > 1 && !bytes[size - 1]) /* padding */
        size--;
    if (!status)
        status = vn_input_open(&cloud->file.input->mem,
                               &VN_INIT(vn_source, .name = "XML", .bytes = bytes, .size = size),
                               &text, err);
    if (!status)
        status = vn_xml_read(text, encoding, "e57Root", NULL, NULL, NULL, xml, err);
    vn_input_release(text);
    if (status)
        vn_error_prefix(err, "its XML");
    return status;
}

static vn_status settle_limits(e57_cloud *cloud, vn_e57_scan *scan, vn_skipped *guessed,
                               vn_error *err)
{
    bool lacks_limits = false;
    for (size_t role = VN_E57_RED; role <= VN_E57_INTENSITY; role++)
        lacks_limits |= vn_e57_lacks_limits(&scan->fields[role]);
    if (!lacks_limits)
        return VN_OK;
    VN_TRY(vn_e57_load_tile(&cloud->file, scan, 0, &cloud->workers[0].cursor, err));
    vn_e57_guess_limits(&cloud->workers[0].cursor, scan);
    vn_skip(guessed, (size_t)(scan - cloud->scans) + 1);
    return VN_OK;
}

/* What is gathered over all scans while the file is opened. */
typedef struct {
    vn_builder *builder;
    vn_xml xml;
    size_t list; /* the node of the scans; 0: there is none */
    uint64_t room;
    char unread[VN_E57_UNREAD_SIZE];
    vn_skipped guessed;
} opening;

static char *name_scan(const opening *o, size_t node, size_t index, size_t count)
{
    char numbered[NAME_SIZE];
    snprintf(numbered, sizeof numbered, "scan %zu", index + 1);
    const char *name = vn_e57_text(&o->xml, node, "name");
    if (!*name)
        name = count == 1 ? vn_builder_name(o->builder) : numbered;
    char *copy = vn_copy_text(vn_builder_memory(o->builder), name);
    if (copy)
        vn_trim(copy);
    return copy;
}

static vn_status open_scan(e57_cloud *cloud, opening *o, size_t node, size_t index, vn_error *err)
{
    vn_e57_scan *scan = &cloud->scans[index];
    vn_e57_window *window = &cloud->workers[0].cursor.window;
    VN_TRY(vn_e57_describe_scan(o->builder, &o->xml, node, scan, o->unread, err));
    if (scan->count) {
        VN_TRY(vn_e57_open_section(&cloud->file, window, scan, &o->room, err));
        VN_TRY(vn_e57_mark_tiles(&cloud->file, window, scan, err));
        VN_TRY(settle_limits(cloud, scan, &o->guessed, err));
    }
    vn_cloud_scan *stretch = &cloud->stretches[index];
    *stretch = (vn_cloud_scan){.first = cloud->source.record_count,
                               .count = scan->count,
                               .fields = VN_HAS_WITHHELD,
                               .name = name_scan(o, node, index, cloud->source.scan_count)};
    stretch->fields |= scan->fields[VN_E57_RED].present ? VN_HAS_RGB : 0;
    stretch->fields |= scan->fields[VN_E57_INTENSITY].present ? VN_HAS_INTENSITIES : 0;
    stretch->fields |= scan->fields[VN_E57_CLASS].present ? VN_HAS_CLASSES : 0;
    cloud->source.fields |= stretch->fields;
    cloud->source.record_count += scan->count;
    return stretch->name ? VN_OK : vn_fail_memory(err);
}

/* A pose's origin is the scanner. But a cloud that was merged from many stations is written with no
   pose or one that does nothing, and its origin is only the project's. So such a scan has a
   scanner only if its records are in rows or ranges, or if it is the first among posed ones. */
static void place_scanners(e57_cloud *cloud, double unit)
{
    bool any_is_moved = false;
    for (size_t i = 0; i < cloud->source.scan_count; i++)
        any_is_moved |= !vn_is_unmoved(&cloud->scans[i].pose);
    for (size_t i = 0; i < cloud->source.scan_count; i++) {
        vn_e57_scan *scan = &cloud->scans[i];
        scan->pose = vn_compose(&(vn_affine){vn_diagonal(vn_splat(unit))}, &scan->pose);
        cloud->stretches[i].has_scanner = scan->has_rows || (scan->has_pose && any_is_moved);
        cloud->stretches[i].scanner = scan->pose.offset;
    }
}

static size_t next_scan(const opening *o, size_t previous)
{
    return o->list ? vn_xml_child(&o->xml, o->list, NULL, previous) : 0;
}

static vn_status open_cloud(e57_cloud *cloud, opening *o, const vn_load_options *options,
                            vn_error *err)
{
    const vn_allocator *mem = vn_builder_memory(o->builder);
    VN_TRY(read_header(cloud, err));
    VN_TRY(read_xml(cloud, options->encoding, &o->xml, err));
    o->list = vn_e57_child(&o->xml, 0, "data3D");
    o->room = cloud->file.length;
    size_t count = 0;
    for (size_t node = next_scan(o, 0); node; node = next_scan(o, node))
        count++;
    if (!vn_new(mem, cloud->scans, count) || !vn_new(mem, cloud->stretches, count))
        return vn_fail_memory(err);
    cloud->source.scans = cloud->stretches;
    cloud->source.scan_count = count;
    for (size_t node = next_scan(o, 0), index = 0; node; node = next_scan(o, node), index++) {
        vn_status status = open_scan(cloud, o, node, index, err);
        if (status) {
            vn_error_prefix(err, "scan %zu", index + 1);
            return status;
        }
    }
    double unit = options->unit > 0 ? options->unit : 1;
    place_scanners(cloud, unit);
    vn_builder_set_units(o->builder, unit, unit);
    return vn_e57_declare_system(o->builder, &o->xml, err);
}

/* A job in rounds shows no colours and makes no objects. */
static vn_status finish(const e57_cloud *cloud, const opening *o, vn_error *err)
{
    uint64_t not_finite = 0;
    for (size_t worker = 0; worker < VN_MAX_WORKERS; worker++)
        not_finite += cloud->workers[worker].not_finite;
    if (not_finite)
        VN_TRY(vn_builder_warn(o->builder, err, "records_skipped",
                               "skipped %" PRIu64 " records whose coordinates are not finite",
                               not_finite));
    VN_TRY(vn_e57_warn_unread(o->builder, &o->xml, o->unread, err));
    if (vn_builder_takes_rounds(o->builder))
        return VN_OK;
    uint32_t object = 0;
    for (size_t node = next_scan(o, 0); node; node = next_scan(o, node), object++) {
        const vn_cloud_scan *scan = &cloud->stretches[object];
        VN_TRY(vn_e57_add_properties(o->builder, object, &o->xml, node,
                                     scan->has_scanner ? &scan->scanner : NULL, err));
    }
    if (!o->guessed.count)
        return VN_OK;
    return vn_builder_warn(o->builder, err, "limits_assumed",
                           "scan %zu%s states no limits for its colours or intensities, so they "
                           "are judged by its first records",
                           o->guessed.first_place,
                           o->guessed.count > 1 ? ", like some later ones," : "");
}

vn_status vn_read_e57(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    e57_cloud *cloud;
    if (!vn_new(vn_builder_memory(builder), cloud, 1))
        return vn_fail_memory(err);
    cloud->file.input = vn_input_hold(vn_builder_input(builder));
    cloud->source = (vn_tile_source){.owned = {destroy},
                                     .fields = VN_HAS_WITHHELD,
                                     .limits = {vn_splat(-INFINITY), vn_splat(INFINITY)},
                                     .list = list_tiles,
                                     .read = read_points,
                                     .suspend = suspend,
                                     .resume = resume};
    opening o = {builder};
    vn_status status = open_cloud(cloud, &o, options, err);
    if (status)
        destroy(&cloud->source.owned);
    else
        status = vn_builder_take_tiles(builder, &cloud->source, options, err);
    if (!status)
        status = finish(cloud, &o, err);
    vn_xml_free(vn_builder_memory(builder), &o.xml);
    return status;
}
