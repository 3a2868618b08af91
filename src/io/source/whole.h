/* Reading all of an input into memory, as bytes or as UTF-8 text. */
#ifndef VN_IO_SOURCE_WHOLE_H
#define VN_IO_SOURCE_WHOLE_H

#include "io/source/input.h"

#include <string.h>

/* A NUL follows the last byte. The caller frees the bytes, with the input's allocator. */
typedef struct {
    char *bytes;
    size_t size;
} vn_file;

vn_status vn_read_file(const vn_input *input, vn_file *out, vn_error *err);
/* A byte-order mark outranks `encoding`, which may be NULL for UTF-8. */
vn_status vn_read_text(const vn_input *input, const char *encoding, vn_file *out, vn_error *err);

#define VN_NOT_TEXT                                                                                \
    "byte %llu is zero: this is not text, or is UTF-16 that needs `encoding` utf-16le"
#define VN_ENCODING_HINT "`encoding` states another than UTF-8, such as windows-1252"
#define VN_UTF8_MARK "\xef\xbb\xbf"

static inline bool vn_is_utf16(const char *bytes)
{
    return strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0;
}

#endif
