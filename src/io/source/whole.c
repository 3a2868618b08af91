/* Whole files. Text in another encoding is converted in one call, and never guessed at. */
#include "io/source/whole.h"

#include "platform/encodings.h"

vn_status vn_read_file(const vn_input *input, vn_file *out, vn_error *err)
{
    vn_file file = {.size = (size_t)input->size};
    if (input->size >= PTRDIFF_MAX || !vn_new(&input->mem, file.bytes, file.size + 1))
        return vn_fail_memory(err);
    vn_status status = vn_input_read(input, 0, file.bytes, file.size, err);
    if (status)
        vn_free(&input->mem, file.bytes);
    else
        *out = file;
    return status;
}

/* Replaces the file's bytes with their UTF-8. */
static vn_status decode(const vn_allocator *mem, const char *encoding, vn_file *file, vn_error *err)
{
    size_t room = file->size * 3; /* no character grows more than that */
    char *text;
    if (file->size >= SIZE_MAX / 3 || !vn_new(mem, text, room + 1))
        return vn_fail_memory(err);
    vn_converter *converter = vn_converter_open(encoding, "UTF-8");
    if (!converter) {
        vn_free(mem, text);
        return vn_fail_as(err, VN_UNSUPPORTED, "encoding_unknown",
                          "the encoding '%.40s' is unknown; `iconv -l` lists them", encoding);
    }
    vn_conversion done = vn_convert(converter, file->bytes, file->size, text, room);
    vn_converter_close(converter);
    vn_free(mem, file->bytes);
    *file = (vn_file){text, done.written};
    if (done.outcome != VN_CONVERTED)
        return vn_fail(err, VN_BAD_FILE, "its %.40s is damaged or cut short, at byte %zu", encoding,
                       done.read);
    return VN_OK;
}

vn_status vn_read_text(const vn_input *input, const char *encoding, vn_file *out, vn_error *err)
{
    vn_file file;
    VN_TRY(vn_read_file(input, &file, err));
    vn_status status = VN_OK;
    if (strncmp(file.bytes, VN_UTF8_MARK, 3) == 0) {
        file.size -= 3;
        memmove(file.bytes, file.bytes + 3, file.size + 1);
    } else if (vn_is_utf16(file.bytes)) {
        status = decode(&input->mem, "UTF-16", &file, err);
    } else if (encoding) {
        status = decode(&input->mem, encoding, &file, err);
    }
    if (!status && strlen(file.bytes) != file.size)
        status = vn_fail_as(err, VN_BAD_FILE, "not_text", VN_NOT_TEXT,
                            (unsigned long long)strlen(file.bytes));
    if (status)
        vn_free(&input->mem, file.bytes);
    else
        *out = file;
    return status;
}
