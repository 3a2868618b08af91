/* What an output has around its records: the header, and the VLRs before and after them. Those of
   a LAS scan are copied, unless the output replaces them or would make them untrue. */
#include "io/las/writer.h"
#include "io/source/bytes.h"

enum { SOFTWARE_BYTES = 32, LEGACY_RETURNS = 5, RETURNS = 15, FIRST_WAVEFORM_ID = 100 };

static void put_16(uint8_t *at, uint64_t value)
{
    memcpy(at, &value, sizeof(uint16_t));
}

static void put_32(uint8_t *at, uint64_t value)
{
    memcpy(at, &value, sizeof(uint32_t));
}

static void put_64(uint8_t *at, uint64_t value)
{
    memcpy(at, &value, sizeof value);
}

static size_t header_bytes(const vn_las_writer *w)
{
    return vn_las_header_bytes(w->header[VN_LAS_MINOR_AT]);
}

/* From the scan. */
static vn_status copy_bytes(const vn_las_writer *w, uint64_t from, uint64_t end, vn_error *err)
{
    uint8_t buffer[1 << 14];
    for (; from < end; from += sizeof buffer) {
        size_t size = end - from < sizeof buffer ? (size_t)(end - from) : sizeof buffer;
        VN_TRY(vn_input_read(w->reader->input, from, buffer, size, err));
        fwrite(buffer, 1, size, w->output->stream);
    }
    return VN_OK;
}

static bool is_copied(const vn_las_writer *w, const vn_vlr *vlr)
{
    bool is_system = strcmp(vlr->user, "LASF_Projection") == 0 || vn_vlr_is(vlr, "liblas", 2112);
    bool is_index = strcmp(vlr->user, "copc") == 0 || vn_vlr_is(vlr, "LAStools", 30);
    bool is_replaced = vn_vlr_is(vlr, VN_VLR_LASZIP) || vn_vlr_is(vlr, VN_VLR_EXTRA_BYTES);
    bool is_waveform = strcmp(vlr->user, "LASF_Spec") == 0 && vlr->id >= FIRST_WAVEFORM_ID;
    return !(is_waveform && w->copc) && !is_index && !is_replaced &&
           !(is_system && w->drops_system);
}

static vn_status copy_vlrs(vn_las_writer *w, bool extended, uint32_t *count, vn_error *err)
{
    for (size_t i = 0; w->reader && i < w->reader->vlrs.count; i++) {
        const vn_vlr *vlr = &w->reader->vlrs.items[i];
        if (vlr->extended != extended || !is_copied(w, vlr))
            continue;
        if (extended && vlr->id == UINT16_MAX)
            put_64(w->header + VN_LAS_WAVEFORMS_AT, vn_stream_position(w->output->stream));
        VN_TRY(copy_bytes(w, vlr->head_at, vlr->body_at + vlr->size, err));
        ++*count;
    }
    return VN_OK;
}

static void write_vlr(FILE *stream, const char *user, unsigned id, const char *description,
                      const void *body, size_t size)
{
    uint8_t head[VN_VLR_HEAD_BYTES] = {0};
    snprintf((char *)head + VN_VLR_USER_AT, VN_VLR_USER_BYTES, "%s", user);
    put_16(head + VN_VLR_ID_AT, id);
    put_16(head + VN_VLR_SIZE_AT, size);
    snprintf((char *)head + VN_VLR_DESCRIPTION_AT, sizeof head - VN_VLR_DESCRIPTION_AT, "%s",
             description);
    fwrite(head, sizeof head, 1, stream);
    fwrite(body, 1, size, stream);
}

vn_status vn_las_write_start(vn_las_writer *w, const vn_las_extra *extra, const char *wkt,
                             vn_error *err)
{
    FILE *stream = w->output->stream;
    if (wkt && strlen(wkt) >= UINT16_MAX)
        return vn_fail(err, VN_OUT_OF_RANGE, "%s: the coordinate system is too long for LAS",
                       w->output->path);
    fwrite(w->header, header_bytes(w), 1, stream);
    uint32_t vlr_count = 0;
    if (w->copc) {
        write_vlr(stream, VN_VLR_COPC, "Octree", (char[VN_COPC_INFO_BYTES]){0}, VN_COPC_INFO_BYTES);
        vlr_count++;
    }
    VN_TRY(copy_vlrs(w, false, &vlr_count, err));
    if (wkt) {
        write_vlr(stream, VN_VLR_WKT, "Coordinate system", wkt, strlen(wkt) + 1);
        vlr_count++;
    }
    if (extra->descriptors_size) {
        write_vlr(stream, VN_VLR_EXTRA_BYTES, "Extra bytes", extra->descriptors,
                  extra->descriptors_size);
        vlr_count++;
    }
    if (w->compressor) {
        if (!vn_compressor_write_vlr(w->compressor))
            return vn_las_fail_compressing(w, err);
        vlr_count++;
    }
    /* A writer's own bytes, or the signature that 1.0 has before its points. */
    if (w->reader && !w->copc)
        VN_TRY(copy_bytes(w, w->reader->vlrs_end, w->reader->points_at, err));

    memset(w->header + VN_LAS_SOFTWARE_AT, 0, SOFTWARE_BYTES);
    snprintf((char *)w->header + VN_LAS_SOFTWARE_AT, SOFTWARE_BYTES, "Vernier " VN_VERSION);
    put_16(w->header + VN_LAS_HEADER_SIZE_AT, header_bytes(w));
    put_32(w->header + VN_LAS_POINTS_OFFSET_AT, vn_stream_position(stream));
    put_32(w->header + VN_LAS_VLR_COUNT_AT, vlr_count);
    put_16(w->header + VN_LAS_RECORD_SIZE_AT, w->stored_record_bytes);
    return VN_OK;
}

/* The 32-bit counts are 0 in a file that an older reader could not read anyway. */
static void put_counts(vn_las_writer *w)
{
    unsigned format = w->header[VN_LAS_FORMAT_AT] & VN_LAS_FORMAT_BITS;
    bool has_only_legacy = header_bytes(w) <= VN_LAS_COUNT_AT;
    bool fits_legacy = format < VN_LAS_FIRST_EXTENDED_FORMAT && w->count <= UINT32_MAX;
    bool uses_legacy = has_only_legacy || fits_legacy;
    put_32(w->header + VN_LAS_LEGACY_COUNT_AT, uses_legacy ? w->count : 0);
    for (size_t i = 0; i < LEGACY_RETURNS; i++)
        put_32(w->header + VN_LAS_LEGACY_RETURNS_AT + 4 * i, uses_legacy ? w->by_return[i + 1] : 0);
    put_64(w->header + VN_LAS_COUNT_AT, w->count);
    for (size_t i = 0; i < RETURNS; i++)
        put_64(w->header + VN_LAS_RETURNS_AT + 8 * i, w->by_return[i + 1]);
}

static void put_bounds(vn_las_writer *w)
{
    double bounds[3][2] = {0};
    for (size_t axis = 0; w->count && axis < 3; axis++) {
        double scale = vn_f64_at(w->header + VN_LAS_SCALE_AT + 8 * axis);
        double offset = vn_f64_at(w->header + VN_LAS_OFFSET_AT + 8 * axis);
        double one = w->steps.min.at[axis] * scale + offset;
        double other = w->steps.max.at[axis] * scale + offset;
        bounds[axis][0] = fmax(one, other);
        bounds[axis][1] = fmin(one, other);
    }
    memcpy(w->header + VN_LAS_BOUNDS_AT, bounds, sizeof bounds);
}

vn_status vn_las_write_end(vn_las_writer *w, vn_error *err)
{
    FILE *stream = w->output->stream;
    uint64_t points_end = vn_stream_position(stream);
    uint32_t vlr_count = 0;
    put_64(w->header + VN_LAS_WAVEFORMS_AT, 0);
    if (w->copc) {
        vn_copc_write_hierarchy(w->copc);
        vlr_count++;
    }
    VN_TRY(copy_vlrs(w, true, &vlr_count, err));
    put_64(w->header + VN_LAS_EVLR_OFFSET_AT, vlr_count ? points_end : 0);
    put_32(w->header + VN_LAS_EVLR_COUNT_AT, vlr_count);
    put_counts(w);
    put_bounds(w);
    /* A seek that fails has failed to flush, which closing the output reports. */
    if (vn_stream_seek(stream, 0))
        fwrite(w->header, header_bytes(w), 1, stream);
    else if (!ferror(stream))
        return vn_fail(err, VN_IO_ERROR, "%s: cannot go back to its header", w->output->path);
    return VN_OK;
}
