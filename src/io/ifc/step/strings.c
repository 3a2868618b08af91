/* The strings of ISO 10303-21 as UTF-8. It has escapes for one byte of ISO 8859-1 (\X\), for the
   upper half of a chosen part of ISO 8859 (\S\ and \P), and for runs of UTF-16 and UTF-32 (\X2\ and
   \X4\). Its third edition allows plain UTF-8; other plain bytes are taken as Windows-1252. */
#include "io/ifc/context.h"

#include "io/ifc/step/tokens.h"
#include "io/text/characters.h"
#include "platform/encodings.h"

#include <stdio.h>

/* `part` is that of ISO 8859, or 0 for Windows-1252. */
static size_t put_byte(char *out, unsigned char byte, int part)
{
    if (part == 1 || (part == 0 && byte >= 0xa0))
        return vn_utf8_put(out, byte);
    char encoding[24] = "WINDOWS-1252";
    if (part)
        snprintf(encoding, sizeof encoding, "ISO-8859-%d", part);
    vn_converter *converter = vn_converter_open(encoding, "UTF-8");
    if (!converter)
        return vn_utf8_put(out, VN_REPLACEMENT_CHARACTER);
    char in = (char)byte;
    vn_conversion done = vn_convert(converter, &in, 1, out, 3);
    vn_converter_close(converter);
    return done.outcome == VN_CONVERTED ? done.written : vn_utf8_put(out, VN_REPLACEMENT_CHARACTER);
}

static bool scan_hex(const char *at, int digits, uint32_t *value)
{
    *value = 0;
    for (int i = 0; i < digits; i++) {
        int c = vn_lower_case(at[i]);
        if (!vn_step_is_digit(at[i]) && (c < 'a' || c > 'f'))
            return false;
        *value = *value << 4 | (uint32_t)(c <= '9' ? c - '0' : c - 'a' + 10);
    }
    return true;
}

static const char *put_run(const char *at, int digits, char **out)
{
    uint32_t code, low;
    while (scan_hex(at, digits, &code)) {
        at += digits;
        if (code >> 10 == 0xd800 >> 10 && scan_hex(at, digits, &low) && low >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
            at += digits;
        }
        *out += vn_utf8_put(*out, code);
    }
    return vn_same_start(at, "\\X0\\", 4) ? at + 4 : at;
}

/* `out` may be the same buffer if it starts twice the text's length before it. */
static char *decode(const char *at, char *out)
{
    int part = 1;
    uint32_t code;
    while (*at) {
        if ((unsigned char)*at >= 0x80) {
            const char *start = at;
            code = vn_utf8_next(&at);
            out +=
                at == start + 1 ? put_byte(out, (unsigned char)*start, 0) : vn_utf8_put(out, code);
        } else if ((*at == '\\' || *at == '\'') && at[1] == *at) {
            *out++ = *at;
            at += 2;
        } else if (vn_same_start(at, "\\X2\\", 4) || vn_same_start(at, "\\X4\\", 4)) {
            at = put_run(at + 4, at[2] == '2' ? 4 : 8, &out);
        } else if (vn_same_start(at, "\\X\\", 3) && scan_hex(at + 3, 2, &code)) {
            out += vn_utf8_put(out, code);
            at += 5;
        } else if (strncmp(at, "\\S\\", 3) == 0 && at[3]) {
            unsigned char byte = (unsigned char)at[3] | 0x80;
            at += at[3] == '\'' && at[4] == '\'' ? 5 : 4;
            out += put_byte(out, byte, part);
        } else if (strncmp(at, "\\P", 2) == 0 && at[2] >= 'A' && at[2] <= 'I' && at[3] == '\\') {
            part = at[2] - 'A' + 1;
            at += 4;
        } else {
            *out++ = *at++;
        }
    }
    return out;
}

bool vn_ifc_append_text(vn_ifc_context *cx, vn_ifc_value value, vn_char_array *text)
{
    const char *start = vn_ifc_untyped(value);
    if (!start || *start != '\'')
        return false;
    const char *end = vn_step_string_end(start++);
    size_t length = (size_t)(end - start);
    /* No byte becomes more than three. The string is copied, without line breaks, to the end of
       that room, and decoded from there to its start. */
    if (!vn_ifc_spend(cx, value.owner, (double)length) ||
        !vn_ifc_allocated(cx, vn_reserve(cx->mem, text, text->count + 3 * length + 2)))
        return false;
    char *out = text->items + text->count, *copy = out + 2 * length + 1, *copy_end = copy;
    for (const char *at = start; at < end; at++)
        if (*at != '\r' && *at != '\n')
            *copy_end++ = *at;
    *copy_end = '\0';
    text->count = (size_t)(decode(copy, out) - text->items);
    return true;
}

bool vn_ifc_is_text(vn_ifc_value value, const char *text)
{
    const char *at = vn_ifc_untyped(value);
    size_t length = strlen(text);
    return at && *at == '\'' && vn_same_start(at + 1, text, length) && at[length + 1] == '\'';
}
