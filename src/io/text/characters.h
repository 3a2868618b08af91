/* Writing characters: as UTF-8, and as the text of XML. */
#ifndef VN_IO_TEXT_CHARACTERS_H
#define VN_IO_TEXT_CHARACTERS_H

#include "base/text.h"

#include <stdio.h>

/* Returns how many bytes it took, at most 4. NUL and what is no character become U+FFFD. */
static inline size_t vn_utf8_put(char *out, uint32_t code)
{
    if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        code = VN_REPLACEMENT_CHARACTER;
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out[0] = (char)(lead[more] | code >> (6 * more));
    for (size_t i = 1; i <= more; i++)
        out[i] = (char)(0x80 | (code >> (6 * (more - i)) & 0x3f));
    return more + 1;
}

/* In ASCII, fit for an element or an attribute. What XML cannot hold becomes `stand_in`. */
static inline void vn_write_xml_text(FILE *stream, const char *text, uint32_t stand_in)
{
    while (*text) {
        uint32_t code = vn_utf8_next(&text);
        if (code < ' ' || code == 0xfffe || code == 0xffff)
            code = stand_in;
        if (code > '~' || strchr("<>&\"'", (int)code))
            fprintf(stream, "&#%u;", code);
        else
            putc((int)code, stream);
    }
}

#endif
