/* Names as UTF-8. From AutoCAD 2007 on a DXF is UTF-8; before that its header names a code page,
   and a character outside it is written as \U+XXXX. */
#include "io/dxf/dxf.h"
#include "io/text/characters.h"
#include "platform/encodings.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NAME = 1024, ESCAPE_SIZE = 7 };

void vn_dxf_choose_encoding(vn_dxf *dxf, const vn_dxf_tag *version, const vn_dxf_tag *code_page)
{
    bool is_utf8 = version && version->size == 6 && strncmp(version->value, "AC1021", 6) >= 0;
    if (is_utf8 || !code_page)
        return;
    char name[24];
    snprintf(name, sizeof name, "%.*s", (int)vn_min((double)code_page->size, 20), code_page->value);
    bool is_numbered = vn_same_start(name, "ANSI_", 5) || vn_same_start(name, "DOS", 3);
    if (is_numbered)
        snprintf(dxf->encoding, sizeof dxf->encoding, "CP%s", name + strcspn(name, "0123456789"));
    else /* such as ISO8859-2 or BIG5 */
        snprintf(dxf->encoding, sizeof dxf->encoding, "%s", name);
    vn_utf8_mend(dxf->encoding);
}

/* 0 if the text starts with none. */
static unsigned long escaped_character(const char *text)
{
    char digits[5] = "";
    if (!vn_same_start(text, "\\U+", 3) || strspn(text + 3, "0123456789abcdefABCDEF") < 4)
        return 0;
    memcpy(digits, text + 3, 4);
    return strtoul(digits, NULL, 16);
}

static void expand_escapes(char *text)
{
    char *to = text;
    while (*text) {
        uint32_t code = (uint32_t)escaped_character(text);
        if (code) {
            to += vn_utf8_put(to, code);
            text += ESCAPE_SIZE;
        } else {
            *to++ = *text++;
        }
    }
    *to = '\0';
}

static bool is_ascii(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] >= 0x80)
            return false;
    return true;
}

vn_status vn_dxf_decode(vn_dxf *dxf, const vn_dxf_tag *tag, char **out, vn_error *err)
{
    if (tag->size > LONGEST_NAME)
        return vn_fail(err, VN_OUT_OF_RANGE, "%s %zu: a name is past the limit of 1,024 bytes",
                       vn_dxf_place_name(&dxf->in), vn_dxf_where(&dxf->in));
    char text[3 * LONGEST_NAME + 1];
    vn_conversion done = {VN_NOT_CONVERTED};
    if (dxf->encoding[0] && !is_ascii(tag->value, tag->size)) {
        vn_converter *converter = vn_converter_open(dxf->encoding, "UTF-8");
        if (!converter && dxf->options->encoding)
            return vn_fail_as(err, VN_UNSUPPORTED, "encoding_unknown",
                              "the encoding '%s' is unknown; `iconv -l` lists them", dxf->encoding);
        if (converter) {
            done = vn_convert(converter, tag->value, tag->size, text, sizeof text - 1);
            vn_converter_close(converter);
        }
    }
    if (done.outcome != VN_CONVERTED) {
        memcpy(text, tag->value, tag->size);
        done.written = tag->size;
    }
    text[done.written] = '\0';
    expand_escapes(text);
    if (vn_stray_byte(text))
        vn_skip(&dxf->stray_names, dxf->in.start.line);
    *out = vn_copy_text(dxf->mem, text);
    return *out ? VN_OK : vn_fail_memory(err);
}
