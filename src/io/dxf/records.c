/* Cutting a DXF file into records (Autodesk's "DXF Reference": "Group Code Value Types" and "Binary
   DXF Files"). Numbers are parsed only when they are asked for, so skipping a record is quick. */
#include "io/dxf/records.h"

#include "base/text.h"
#include "io/source/bytes.h"
#include "io/text/scan.h"

enum { APPLICATION_GROUP = 102, EMBEDDED_OBJECT = 101, COMMENT = 999, FIRST_EXTENDED = 1000 };
enum { NO_TAG = -1000 }; /* the code at the end of the file */

typedef enum { TEXT, CHUNK, BYTE, SHORT, LONG, WIDE, REAL } value_type;

static value_type type_of(int code)
{
    static const struct {
        int first, last;
        value_type type;
    } ranges[] = {{10, 59, REAL},     {60, 79, SHORT},     {90, 99, LONG},    {110, 149, REAL},
                  {160, 169, WIDE},   {170, 179, SHORT},   {210, 239, REAL},  {270, 289, SHORT},
                  {290, 299, BYTE},   {310, 319, CHUNK},   {370, 389, SHORT}, {400, 409, SHORT},
                  {420, 429, LONG},   {440, 459, LONG},    {460, 469, REAL},  {1004, 1004, CHUNK},
                  {1010, 1059, REAL}, {1060, 1070, SHORT}, {1071, 1071, LONG}};
    for (size_t i = 0; i < VN_COUNT(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return ranges[i].type;
    return TEXT;
}

vn_dxf_records vn_dxf_open(const vn_allocator *mem, vn_file file)
{
    vn_dxf_records in = {mem, file.bytes, file.size};
    size_t mark = sizeof VN_DXF_BINARY_MARK;
    in.is_binary = file.size > mark + 1 && memcmp(file.bytes, VN_DXF_BINARY_MARK, mark) == 0;
    /* Up to release 12 a code has one byte, so the first tag's text starts sooner. */
    in.has_wide_codes = in.is_binary && (uint8_t)file.bytes[mark + 1] < ' ';
    in.next = in.is_binary ? (vn_dxf_place){mark} : (vn_dxf_place){0, 1};
    const char *first_end = file.bytes + strcspn(file.bytes, "\r\n");
    in.line_end = first_end[strspn(first_end, "\r")] == '\n' ? '\n' : '\r';
    return in;
}

/* ---- Tags ---- */

/* NULL if the file has not that many left, and then it is at its end. */
static const char *take_bytes(vn_dxf_records *in, size_t count)
{
    const char *bytes = in->bytes + in->next.offset;
    bool has_them = count <= in->size - in->next.offset;
    in->next.offset = has_them ? in->next.offset + count : in->size;
    return has_them ? bytes : NULL;
}

static vn_dxf_tag read_binary_tag(vn_dxf_records *in)
{
    static const size_t sizes[] = {[BYTE] = 1, [SHORT] = 2, [LONG] = 4, [WIDE] = 8, [REAL] = 8};
    bool is_escaped = !in->has_wide_codes && (uint8_t)in->bytes[in->next.offset] == UINT8_MAX;
    in->next.offset += is_escaped;
    bool is_wide = in->has_wide_codes || is_escaped;
    const char *code = take_bytes(in, is_wide ? 2 : 1);
    if (!code)
        return (vn_dxf_tag){NO_TAG};
    vn_dxf_tag tag = {is_wide ? vn_u16_at(code) : (uint8_t)*code, in->bytes + in->next.offset};
    value_type type = type_of(tag.code);
    tag.size = type == TEXT    ? strlen(tag.value)
               : type == CHUNK ? 1 + (size_t)(uint8_t)*tag.value
                               : sizes[type];
    return take_bytes(in, tag.size + (type == TEXT)) ? tag : (vn_dxf_tag){NO_TAG};
}

/* Without the spaces around it. DOS ends a file with 0x1a. */
static vn_dxf_tag read_line(vn_dxf_records *in)
{
    const char *start = in->bytes + in->next.offset, *file_end = in->bytes + in->size;
    const char *end = memchr(start, in->line_end, (size_t)(file_end - start));
    in->next.offset = end ? (size_t)(end + 1 - in->bytes) : in->size;
    in->next.line++;
    end = end ? end : file_end;
    while (start < end && vn_is_space(*start))
        start++;
    while (start < end && (vn_is_space(end[-1]) || end[-1] == '\x1a' || !end[-1]))
        end--;
    return (vn_dxf_tag){.value = start, .size = (size_t)(end - start)};
}

static vn_status read_text_tag(vn_dxf_records *in, vn_dxf_tag *out, vn_error *err)
{
    enum { MOST_DIGITS = 4 };
    vn_dxf_tag line = {0};
    while (!line.size && in->next.offset < in->size)
        line = read_line(in);
    *out = (vn_dxf_tag){NO_TAG};
    if (!line.size)
        return VN_OK;
    size_t first_digit = line.size > 1 && line.value[0] == '-';
    int code = 0;
    for (size_t i = first_digit; i < line.size; i++) {
        if (line.value[i] < '0' || line.value[i] > '9' || i >= MOST_DIGITS)
            return vn_fail(err, VN_BAD_FILE,
                           "line %zu should hold a group code of DXF, but does not",
                           in->next.line - 1);
        code = 10 * code + (line.value[i] - '0');
    }
    if (in->next.offset < in->size) {
        *out = read_line(in);
        out->code = first_digit ? COMMENT : code; /* negative codes mean nothing in a file */
    }
    return VN_OK;
}

static vn_status read_tag(vn_dxf_records *in, vn_dxf_tag *out, vn_error *err)
{
    if (!in->is_binary)
        return read_text_tag(in, out, err);
    *out = read_binary_tag(in);
    return VN_OK;
}

/* ---- Records ---- */

/* In capitals, and safe to show. */
static void set_type(vn_dxf_records *in, vn_dxf_tag tag)
{
    size_t length = tag.size < sizeof in->type ? tag.size : sizeof in->type - 1;
    for (size_t i = 0; i < length; i++) {
        char c = tag.value[i];
        if (c < ' ' || c > '~')
            c = '?';
        in->type[i] = (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
    }
    if (!length)
        in->type[length++] = '?';
    in->type[length] = '\0';
}

static vn_status read_fields(vn_dxf_records *in, vn_error *err)
{
    bool in_group = false, is_embedded = false;
    for (;;) {
        vn_dxf_place before = in->next;
        vn_dxf_tag tag;
        VN_TRY(read_tag(in, &tag, err));
        if (tag.code == 0)
            in->next = before;
        if (tag.code == 0 || tag.code == NO_TAG)
            return VN_OK;
        is_embedded |= tag.code == EMBEDDED_OBJECT;
        if (tag.code == APPLICATION_GROUP)
            in_group = tag.size && tag.value[0] == '{';
        bool is_own = !in_group && !is_embedded && tag.code < COMMENT;
        if (is_own && !vn_push(in->mem, &in->tags, tag))
            return vn_fail_memory(err);
    }
}

vn_status vn_dxf_next(vn_dxf_records *in, vn_error *err)
{
    vn_dxf_tag tag;
    in->tags.count = 0;
    in->is_damaged = false;
    in->type[0] = '\0';
    do { /* comments may come before the first record */
        in->start = in->next;
        VN_TRY(read_tag(in, &tag, err));
    } while (tag.code > 0);
    if (tag.code == NO_TAG)
        return VN_OK;
    set_type(in, tag);
    return vn_dxf_is(in, "EOF") ? VN_OK : read_fields(in, err);
}

/* ---- Values ---- */

const vn_dxf_tag *vn_dxf_find(const vn_dxf_records *in, int code)
{
    for (size_t i = 0; i < in->tags.count; i++)
        if (in->tags.items[i].code == code)
            return &in->tags.items[i];
    return NULL;
}

bool vn_dxf_says(const vn_dxf_tag *tag, const char *text)
{
    return tag && tag->size == strlen(text) && vn_same_start(tag->value, text, tag->size);
}

static double binary_value(const vn_dxf_tag *tag)
{
    switch (type_of(tag->code)) {
    case REAL:
        return vn_f64_at(tag->value);
    case LONG:
        return vn_scalar_at(VN_I32, tag->value);
    case SHORT:
        return vn_scalar_at(VN_I16, tag->value);
    case BYTE:
        return vn_scalar_at(VN_U8, tag->value);
    default:
        return NAN;
    }
}

/* A number stands alone, so a comma can only be the decimal mark of the writer's locale. */
static double text_value(const vn_dxf_tag *tag)
{
    double value;
    char point = memchr(tag->value, ',', tag->size) ? ',' : '.';
    const char *end = tag->size ? vn_scan_number(tag->value, point, &value) : NULL;
    return end && end == tag->value + tag->size ? value : NAN;
}

double vn_dxf_value(vn_dxf_records *in, const vn_dxf_tag *tag)
{
    double value = in->is_binary ? binary_value(tag) : text_value(tag);
    in->is_damaged |= !isfinite(value);
    return isfinite(value) ? value : 0;
}

double vn_dxf_number(vn_dxf_records *in, int code, double otherwise)
{
    const vn_dxf_tag *tag = vn_dxf_find(in, code);
    return tag ? vn_dxf_value(in, tag) : otherwise;
}

int32_t vn_dxf_integer(vn_dxf_records *in, int code, int32_t otherwise)
{
    return (int32_t)vn_clamp(vn_dxf_number(in, code, otherwise), -INT32_MAX, INT32_MAX);
}

vn_vec3 vn_dxf_point(vn_dxf_records *in, int code)
{
    vn_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = vn_dxf_number(in, code + 10 * axis, 0);
    return point;
}
