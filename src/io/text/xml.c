/* Expat parses the input a block at a time, and its callbacks build the tree: an array of nodes in
   document order and one array of all their strings. An element that has just closed is the last
   of both, so dropping it only shortens them. */
#include "io/text/xml.h"

#include "base/parallel.h"
#include "base/text.h"
#include "io/source/whole.h"
#include "io/text/scan.h"
#include "platform/encodings.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 128, READ_BYTES = 1 << 18 };

typedef struct {
    const vn_allocator *mem;
    XML_Parser parser;
    vn_xml *xml;
    const char *root_name;
    vn_xml_visitor visit;
    void *context;
    vn_char_array text;         /* of the open elements, the outermost first */
    size_t text_start[DEEPEST]; /* where each one's starts */
    size_t open, depth;         /* the innermost node that has not closed, and how many have not */
    vn_status status;
    vn_error *err;
} parsing;

static void stop_if_failed(parsing *p, vn_status status)
{
    p->status = status;
    if (status)
        XML_StopParser(p->parser, XML_FALSE);
}

static bool keep_string(parsing *p, const char *text)
{
    size_t size = strlen(text) + 1;
    return vn_append(p->mem, &p->xml->strings, text, size);
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

/* Text on both sides of a child is one text, with one space for the child and what surrounds it. */
static bool interrupt_text(parsing *p)
{
    size_t start = p->text_start[p->depth - 1];
    while (p->text.count > start && vn_is_space(p->text.items[p->text.count - 1]))
        p->text.count--;
    return p->text.count == start || vn_push(p->mem, &p->text, ' ');
}

static vn_status open_element(parsing *p, const char *full_name, const char **attributes)
{
    const char *name = without_prefix(full_name);
    if (p->depth == DEEPEST)
        return vn_fail(p->err, VN_OUT_OF_RANGE, "elements are nested past the limit of %d",
                       DEEPEST);
    if (p->depth == 0 && p->root_name && !vn_same_word(name, p->root_name))
        return vn_fail(p->err, VN_BAD_FILE, "the root element is <%.80s>, not <%s>", name,
                       p->root_name);
    vn_xml_node node = {.name = p->xml->strings.count,
                        .parent = p->open,
                        .line = XML_GetCurrentLineNumber(p->parser),
                        .has_prefix = name != full_name};
    bool ok = keep_string(p, name);
    for (; ok && *attributes; attributes += 2, node.attribute_count++)
        ok = keep_string(p, without_prefix(attributes[0])) && keep_string(p, attributes[1]);
    p->open = p->xml->nodes.count;
    ok = ok && vn_push(p->mem, &p->xml->nodes, node);
    if (p->depth)
        ok = ok && interrupt_text(p);
    p->text_start[p->depth] = p->text.count;
    p->depth++;
    return ok ? VN_OK : vn_fail_memory(p->err);
}

static vn_status close_element(parsing *p)
{
    vn_xml *xml = p->xml;
    size_t index = p->open;
    vn_xml_node *node = &xml->nodes.items[index];
    node->text = xml->strings.count;
    node->end = xml->nodes.count;
    size_t start = p->text_start[p->depth - 1];
    bool kept = vn_push(p->mem, &p->text, '\0') && keep_string(p, p->text.items + start);
    if (!kept)
        return vn_fail_memory(p->err);
    p->text.count = start;
    p->open = node->parent;
    p->depth--;

    bool drop = false;
    if (p->visit)
        VN_TRY(p->visit(p->context, xml, index, &drop, p->err));
    if (drop && index) {
        xml->nodes.count = index;
        xml->strings.count = node->name;
    }
    return VN_OK;
}

/* Expat may still call these three after it has been told to stop. */
static void on_start(void *user, const char *name, const char **attributes)
{
    parsing *p = user;
    if (!p->status)
        stop_if_failed(p, open_element(p, name, attributes));
}

static void on_text(void *user, const char *text, int length)
{
    parsing *p = user;
    if (p->status)
        return;
    if (!vn_append(p->mem, &p->text, text, (size_t)length))
        stop_if_failed(p, vn_fail_memory(p->err));
}

static void on_end(void *user, const char *name)
{
    parsing *p = user;
    if (!p->status)
        stop_if_failed(p, close_element(p));
}

static void on_skipped_entity(void *user, const char *name, int is_parameter)
{
    parsing *p = user;
    stop_if_failed(p, vn_fail(p->err, VN_UNSUPPORTED,
                              "the entity '%.80s' is outside the file, and is never read", name));
}

static int on_external_entity(XML_Parser parser, const char *context, const char *base,
                              const char *system_id, const char *public_id)
{
    on_skipped_entity(XML_GetUserData(parser), system_id, 0);
    return XML_STATUS_ERROR;
}

/* The character that `length` bytes stand for, or expat's -1 for none and -2 for a lead byte. */
static int decode(vn_converter *converter, const char *bytes, size_t length)
{
    unsigned char code[4]; /* UTF-32LE */
    vn_conversion done = vn_convert(converter, bytes, length, (char *)code, sizeof code);
    if (done.outcome == VN_ENDS_IN_A_CHARACTER)
        return -2;
    bool has_16_bits =
        done.outcome == VN_CONVERTED && done.written == sizeof code && !code[2] && !code[3];
    return has_16_bits ? code[0] | code[1] << 8 : -1;
}

static int decode_pair(void *converter, const char *bytes)
{
    int code = decode(converter, bytes, 2);
    return code < 0 ? -1 : code;
}

static void close_converter(void *converter)
{
    vn_converter_close(converter);
}

/* Expat knows UTF-8, UTF-16 and Latin-1, and asks for a table of any other declared encoding. */
static int on_encoding(void *user, const char *name, XML_Encoding *encoding)
{
    vn_converter *converter = vn_converter_open(name, "UTF-32LE");
    if (!converter)
        return XML_STATUS_ERROR;
    for (int byte = 0; byte < 256; byte++)
        encoding->map[byte] = byte < 128 ? byte : decode(converter, &(char){(char)byte}, 1);
    encoding->data = converter;
    encoding->convert = decode_pair;
    encoding->release = close_converter;
    return XML_STATUS_OK;
}

static vn_status fail_parsing(enum XML_Error code, vn_error *err)
{
    switch (code) {
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_PARTIAL_CHAR:
        return vn_fail(err, VN_BAD_FILE, "bad XML: the file is cut short");
    case XML_ERROR_INVALID_TOKEN:
    case XML_ERROR_INCORRECT_ENCODING:
    case XML_ERROR_UNKNOWN_ENCODING:
        return vn_fail_as(err, VN_BAD_FILE, "not_utf8", "bad XML: %s; " VN_ENCODING_HINT,
                          XML_ErrorString(code));
    default:
        return vn_fail(err, VN_BAD_FILE, "bad XML: %s", XML_ErrorString(code));
    }
}

static vn_status parse_block(parsing *p, size_t size, bool is_last)
{
    enum XML_Status parsed = XML_ParseBuffer(p->parser, (int)size, is_last);
    if (parsed == XML_STATUS_OK)
        return VN_OK;
    if (!p->status)
        p->status = fail_parsing(XML_GetErrorCode(p->parser), p->err);
    vn_error_prefix(p->err, "line %lu", (unsigned long)XML_GetCurrentLineNumber(p->parser));
    return p->status;
}

static vn_status feed(parsing *p, const vn_input *input, const vn_progress *progress)
{
    bool is_last = false;
    for (uint64_t done = 0; !is_last;) {
        void *buffer = XML_GetBuffer(p->parser, READ_BYTES);
        if (!buffer)
            return vn_fail_memory(p->err);
        uint64_t left = input->size - done;
        is_last = left < READ_BYTES;
        size_t size = is_last ? (size_t)left : READ_BYTES;
        VN_TRY(vn_input_read(input, done, buffer, size, p->err));
        done += size;
        VN_TRY(parse_block(p, size, is_last));
        VN_TRY(vn_report(progress, (double)done / (double)input->size, p->err));
    }
    return VN_OK;
}

vn_status vn_xml_read(const vn_input *input, const char *encoding, const char *root_name,
                      vn_xml_visitor visit, void *context, const vn_progress *progress, vn_xml *xml,
                      vn_error *err)
{
    const vn_allocator *mem = &input->mem;
    *xml = (vn_xml){0};
    /* An editor that adds a byte-order mark leaves the declaration as it was. */
    char start[4] = {0};
    if (input->size >= 3)
        VN_TRY(vn_input_read(input, 0, start, 3, err));
    if (vn_is_utf16(start))
        encoding = "UTF-16";
    else if (strcmp(start, VN_UTF8_MARK) == 0)
        encoding = "UTF-8";
    parsing p = {.mem = mem,
                 .parser = XML_ParserCreate(encoding),
                 .xml = xml,
                 .root_name = root_name,
                 .visit = visit,
                 .context = context,
                 .err = err};
    vn_status status;
    if (p.parser) {
        XML_SetUserData(p.parser, &p);
        XML_SetElementHandler(p.parser, on_start, on_end);
        XML_SetCharacterDataHandler(p.parser, on_text);
        XML_SetExternalEntityRefHandler(p.parser, on_external_entity);
        XML_SetSkippedEntityHandler(p.parser, on_skipped_entity);
        XML_SetUnknownEncodingHandler(p.parser, on_encoding, NULL);
        status = feed(&p, input, progress);
        XML_ParserFree(p.parser);
    } else {
        status = vn_fail_memory(err);
    }
    vn_free(mem, p.text.items);
    return status;
}

void vn_xml_free(const vn_allocator *mem, vn_xml *xml)
{
    vn_free(mem, xml->nodes.items);
    vn_free(mem, xml->strings.items);
}

bool vn_xml_is(const vn_xml *xml, size_t node, const char *name)
{
    return vn_same_word(vn_xml_name(xml, node), name);
}

bool vn_xml_is_one_of(const vn_xml *xml, size_t node, const char *names)
{
    const char *name = vn_xml_name(xml, node);
    return vn_is_one_of(name, strlen(name), names);
}

static const char *next_string(const char *text)
{
    return text + strlen(text) + 1;
}

const char *vn_xml_attribute(const vn_xml *xml, size_t node, const char *name)
{
    const char *key = next_string(vn_xml_name(xml, node));
    for (size_t i = 0; i < xml->nodes.items[node].attribute_count; i++) {
        const char *value = next_string(key);
        if (vn_same_word(key, name))
            return *value ? value : NULL;
        key = next_string(value);
    }
    return NULL;
}

size_t vn_xml_child(const vn_xml *xml, size_t node, const char *name, size_t previous)
{
    const vn_xml_node *nodes = xml->nodes.items;
    for (size_t child = previous ? nodes[previous].end : node + 1; child < nodes[node].end;
         child = nodes[child].end)
        if (!name || vn_xml_is(xml, child, name))
            return child;
    return 0;
}

bool vn_xml_copy_attributes(const vn_allocator *mem, const vn_xml *xml, size_t node,
                            vn_char_array *out)
{
    const char *first = next_string(vn_xml_name(xml, node));
    const char *end = first;
    for (size_t i = 0; i < 2 * xml->nodes.items[node].attribute_count; i++)
        end = next_string(end);
    return vn_append(mem, out, first, (size_t)(end - first));
}
