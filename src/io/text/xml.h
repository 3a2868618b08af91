/* Streaming XML into a tree from which bulky elements are dropped as they close. Names lose their
   namespace prefix and are compared without case. */
#ifndef VN_IO_TEXT_XML_H
#define VN_IO_TEXT_XML_H

#include "base/error.h"
#include "base/memory.h"
#include "io/source/input.h"

typedef struct {
    size_t name, text; /* offsets into the strings; attribute names and values follow the name */
    size_t attribute_count;
    size_t parent, end; /* `end` is one past its last descendant */
    size_t line;
    bool has_prefix; /* its name had one */
} vn_xml_node;

/* Nodes are in document order, so 0 is the root, and elsewhere means none. */
typedef struct {
    VN_ARRAY(vn_xml_node) nodes;
    vn_char_array strings;
} vn_xml;

/* Called as each element closes. Setting `drop` removes it from the tree. */
typedef vn_status (*vn_xml_visitor)(void *context, const vn_xml *xml, size_t node, bool *drop,
                                    vn_error *err);

/* A NULL `root_name` takes any root. Without `visit`, every element is kept. */
vn_status vn_xml_read(const vn_input *input, const char *encoding, const char *root_name,
                      vn_xml_visitor visit, void *context, const vn_progress *progress, vn_xml *xml,
                      vn_error *err);
void vn_xml_free(const vn_allocator *mem, vn_xml *xml);

bool vn_xml_is(const vn_xml *xml, size_t node, const char *name);
/* `names` has a space on either side of each. */
bool vn_xml_is_one_of(const vn_xml *xml, size_t node, const char *names);
/* NULL if it is absent or empty. */
const char *vn_xml_attribute(const vn_xml *xml, size_t node, const char *name);
/* Appends the names and values of its attributes, each with its NUL. */
bool vn_xml_copy_attributes(const vn_allocator *mem, const vn_xml *xml, size_t node,
                            vn_char_array *out);
/* The next child after `previous` (0: the first) with that name (NULL: any). */
size_t vn_xml_child(const vn_xml *xml, size_t node, const char *name, size_t previous);

static inline const char *vn_xml_name(const vn_xml *xml, size_t node)
{
    return xml->strings.items + xml->nodes.items[node].name;
}

static inline const char *vn_xml_text(const vn_xml *xml, size_t node)
{
    return xml->strings.items + xml->nodes.items[node].text;
}

static inline size_t vn_xml_line(const vn_xml *xml, size_t node)
{
    return xml->nodes.items[node].line;
}

#define VN_XML_EACH(child, xml, node, name)                                                        \
    for (size_t child = vn_xml_child(xml, node, name, 0); child;                                   \
         (child) = vn_xml_child(xml, node, name, child))

#endif
