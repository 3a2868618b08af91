/* Reading the header of a PLY file, which is text in every format. The format fixes no names, so
   the tables here have those that the common writers use. */
#include "io/ply/header.h"

#include "base/text.h"
#include "io/text/scan.h"

#include <stdio.h>

/* In each table, an entry has all the spellings of one thing, with a space around each. */
static const char *const format_names[] = {[VN_PLY_UNSTATED] = " ",
                                           [VN_PLY_LITTLE_ENDIAN] = " binary_little_endian ",
                                           [VN_PLY_BIG_ENDIAN] = " binary_big_endian ",
                                           [VN_PLY_TEXT] = " ascii "};
static const char *const kind_names[VN_PLY_OTHERS] = {[VN_PLY_VERTICES] = " vertex ",
                                                      [VN_PLY_FACES] = " face ",
                                                      [VN_PLY_STRIPS] = " tristrips ",
                                                      [VN_PLY_EDGES] = " edge "};
static const char *const type_names[VN_SCALAR_COUNT] = {
    " char int8 ", " uchar uint8 ", " short int16 ",   " ushort uint16 ",
    " int int32 ", " uint uint32 ", " float float32 ", " double float64 "};
static const char *const role_names[VN_PLY_UNUSED] = {
    [VN_PLY_X] = " x ",
    [VN_PLY_Y] = " y ",
    [VN_PLY_Z] = " z ",
    [VN_PLY_NX] = " nx ",
    [VN_PLY_NY] = " ny ",
    [VN_PLY_NZ] = " nz ",
    [VN_PLY_RED] = " red r diffuse_red ",
    [VN_PLY_GREEN] = " green g diffuse_green ",
    [VN_PLY_BLUE] = " blue b diffuse_blue ",
    [VN_PLY_ALPHA] = " alpha a diffuse_alpha ",
    [VN_PLY_INTENSITY] = " intensity scalar_intensity ",
    [VN_PLY_CLASS] = " class classification scalar_classification ",
    [VN_PLY_U] = " s u texture_s texture_u ",
    [VN_PLY_V] = " t v texture_t texture_v ",
    [VN_PLY_TEXTURE] = " texnumber ",
    [VN_PLY_FROM] = " vertex1 ",
    [VN_PLY_TO] = " vertex2 ",
    [VN_PLY_CORNERS] = " vertex_indices vertex_index ",
    [VN_PLY_TEXCOORDS] = " texcoord "};

typedef struct {
    const vn_allocator *mem;
    vn_ply_header *header;
    size_t most_records, line;
} reader;

/* `count` for a word that is not in the table. */
static size_t look_up(const char *word, const char *const *table, size_t count)
{
    size_t index = 0;
    while (index < count && !vn_is_one_of(word, strlen(word), table[index]))
        index++;
    return index;
}

static vn_scalar type_named(const char *word)
{
    return (vn_scalar)look_up(word, type_names, VN_SCALAR_COUNT);
}

static vn_status read_format(const reader *r, char *rest, vn_error *err)
{
    const char *name = vn_next_word(&rest);
    size_t format = look_up(name, format_names, VN_COUNT(format_names));
    if (format == VN_COUNT(format_names))
        return vn_fail(err, VN_BAD_FILE, "format '%.40s' is unknown", name);
    r->header->format = (vn_ply_format)format;
    return VN_OK;
}

/* "element NAME COUNT" */
static vn_status read_element(const reader *r, char *rest, vn_error *err)
{
    const char *name = vn_next_word(&rest);
    double count;
    bool is_number = vn_parse_number(rest, &count);
    if (!is_number || count < 0 || count != floor(count) || count > (double)r->most_records)
        return vn_fail(err, VN_BAD_FILE,
                       "the count of '%.40s' is not a number that this file can hold", name);
    vn_ply_element element = {.kind = (vn_ply_kind)look_up(name, kind_names, VN_PLY_OTHERS),
                              .count = (size_t)count};
    snprintf(element.name, sizeof element.name, "%s", name);
    return vn_push(r->mem, &r->header->elements, element) ? VN_OK : vn_fail_memory(err);
}

/* "property TYPE NAME", or "property list COUNT_TYPE TYPE NAME" */
static vn_status read_property(const reader *r, char *rest, vn_error *err)
{
    const char *type = vn_next_word(&rest);
    vn_ply_property property = {.is_list = vn_same_word(type, "list")};
    if (property.is_list) {
        property.count_type = type_named(vn_next_word(&rest));
        type = vn_next_word(&rest);
    }
    property.type = type_named(type);
    vn_ply_element *owner = vn_last(&r->header->elements);
    if (!owner || property.type == VN_SCALAR_COUNT || property.count_type == VN_SCALAR_COUNT)
        return vn_fail(err, VN_BAD_FILE, "a property has an unknown type, or no element");

    const char *name = vn_next_word(&rest);
    snprintf(property.name, sizeof property.name, "%s", name);
    vn_ply_role role = (vn_ply_role)look_up(name, role_names, VN_PLY_UNUSED);
    bool should_be_list = role == VN_PLY_CORNERS || role == VN_PLY_TEXCOORDS;
    bool fits = property.is_list == should_be_list && !owner->has[role];
    property.role = fits ? role : VN_PLY_UNUSED;
    property.offset = owner->size;
    owner->has[property.role] = true;
    owner->types[property.role] = property.type;
    owner->has_list |= property.is_list;
    owner->size += vn_scalar_size(property.type);
    return vn_push(r->mem, &owner->properties, property) ? VN_OK : vn_fail_memory(err);
}

/* "comment TextureFile NAME" */
static vn_status read_comment(const reader *r, char *rest, vn_error *err)
{
    const char *first_word = vn_next_word(&rest);
    if (!vn_same_word(first_word, "TextureFile"))
        return VN_OK;
    return vn_push_text(r->mem, &r->header->textures, vn_trim(rest)) ? VN_OK : vn_fail_memory(err);
}

static vn_status read_line(const reader *r, const char *keyword, char *rest, vn_error *err)
{
    if (vn_same_word(keyword, "format"))
        return read_format(r, rest, err);
    if (vn_same_word(keyword, "element"))
        return read_element(r, rest, err);
    if (vn_same_word(keyword, "property"))
        return read_property(r, rest, err);
    if (vn_same_word(keyword, "comment") || vn_same_word(keyword, "obj_info"))
        return read_comment(r, rest, err);
    if (*keyword)
        vn_skip(&r->header->unknown_lines, r->line);
    return VN_OK;
}

/* Whether it has records, and in them what its kind needs. */
static bool is_readable(const vn_ply_element *element)
{
    if (!element->count)
        return false;
    if (vn_ply_has_faces(element))
        return element->has[VN_PLY_CORNERS];
    return element->kind != VN_PLY_EDGES || (element->has[VN_PLY_FROM] && element->has[VN_PLY_TO]);
}

/* Settles which elements are read, once all are known. */
static vn_status sum_up(vn_ply_header *header, vn_error *err)
{
    if (header->format == VN_PLY_UNSTATED)
        return vn_fail(err, VN_BAD_FILE, "its header has no \"format\" line");
    for (size_t i = 0; i < header->elements.count; i++) {
        vn_ply_element *element = &header->elements.items[i];
        if (element->kind == VN_PLY_VERTICES && !header->vertices)
            header->vertices = element;
        else if (element->kind == VN_PLY_VERTICES || !is_readable(element))
            element->kind = VN_PLY_OTHERS;
        header->has_faces |= vn_ply_has_faces(element);
        header->has_edges |= element->kind == VN_PLY_EDGES;
        header->has_texture_coordinates |=
            element->kind == VN_PLY_FACES && element->has[VN_PLY_TEXCOORDS];
    }
    const vn_ply_element *vertices = header->vertices;
    if (!vertices)
        return vn_fail(err, VN_BAD_FILE, "its header has no element \"vertex\"");
    if (!vertices->has[VN_PLY_X] || !vertices->has[VN_PLY_Y] || !vertices->has[VN_PLY_Z])
        return vn_fail(err, VN_BAD_FILE, "its vertices lack one of the properties x, y and z");
    header->has_texture_coordinates |= vertices->has[VN_PLY_U] && vertices->has[VN_PLY_V];
    return VN_OK;
}

vn_status vn_ply_read_header(vn_window *window, vn_ply_header *header, vn_error *err)
{
    reader r = {window->mem, header,
                (size_t)vn_min((double)window->file_size, (double)PTRDIFF_MAX)};
    char *at = window->at;
    const char *first_ending = at + strcspn(at, "\r\n");
    bool ends_in_lone_returns = first_ending[0] == '\r' && first_ending[1] != '\n';
    char *first_line = vn_next_line(&at);
    if (!first_line || !vn_same_word(vn_trim(first_line), "ply"))
        return vn_fail(err, VN_BAD_FILE, "this is not PLY: its first line is not \"ply\"");
    for (r.line = 2; *at; r.line++) {
        char *rest = vn_next_line(&at);
        char *after_one_byte = rest + strlen(rest) + 1;
        const char *keyword = vn_next_word(&rest);
        if (vn_same_word(keyword, "end_header")) {
            /* After a lone return, a line feed is the first byte of the data. */
            window->at = ends_in_lone_returns && after_one_byte < at ? after_one_byte : at;
            return sum_up(header, err);
        }
        vn_status status = read_line(&r, keyword, rest, err);
        if (status) {
            vn_error_prefix(err, "line %zu", r.line);
            return status;
        }
    }
    if (at < window->end)
        return vn_fail(err, VN_BAD_FILE, "line %zu: a zero byte comes before end_header",
                       r.line - 1);
    return vn_fail(err, VN_BAD_FILE, "the file is cut short, before end_header");
}

void vn_ply_free_header(const vn_allocator *mem, vn_ply_header *header)
{
    for (size_t i = 0; i < header->elements.count; i++)
        vn_free(mem, header->elements.items[i].properties.items);
    vn_free(mem, header->elements.items);
    vn_free_texts(mem, header->textures.items, header->textures.count);
}
