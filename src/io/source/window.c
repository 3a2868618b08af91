/* The window slides by moving what is left of it to its start, and reading more after that. */
#include "io/source/window.h"

#include "io/text/scan.h"

#include <string.h>

enum { WINDOW_BYTES = 8 * VN_WINDOW_AHEAD };

vn_status vn_window_refill(vn_window *window, vn_error *err)
{
    size_t kept = (size_t)(window->end - window->at);
    uint64_t left = window->file_size - window->bytes_read;
    size_t wanted = left < WINDOW_BYTES - kept ? (size_t)left : WINDOW_BYTES - kept;
    window->at = memmove(window->bytes, window->at, kept);
    window->end = window->at + kept + wanted;
    *window->end = '\0';
    VN_TRY(vn_input_read(window->input, window->bytes_read, window->at + kept, wanted, err));
    window->bytes_read += wanted;
    if (wanted == left)
        window->input = NULL;
    return VN_OK;
}

vn_status vn_window_open(const vn_input *input, const char *encoding, vn_window *window,
                         vn_error *err)
{
    const vn_allocator *mem = &input->mem;
    *window = (vn_window){mem, input, input->size};
    size_t room = input->size < WINDOW_BYTES ? (size_t)input->size : WINDOW_BYTES;
    if (!vn_new(mem, window->bytes, room + 1))
        return vn_fail_memory(err);
    window->at = window->end = window->bytes;
    VN_TRY(vn_window_refill(window, err));
    if (!encoding && !vn_is_utf16(window->at)) {
        if (strncmp(window->at, VN_UTF8_MARK, 3) == 0)
            window->at += 3;
        return VN_OK;
    }
    vn_file file;
    vn_window_close(window);
    VN_TRY(vn_read_text(input, encoding, &file, err));
    *window = (vn_window){.mem = mem,
                          .file_size = file.size,
                          .bytes_read = file.size,
                          .bytes = file.bytes,
                          .at = file.bytes,
                          .end = file.bytes + file.size};
    return VN_OK;
}

void vn_window_close(vn_window *window)
{
    vn_free(window->mem, window->bytes);
    window->bytes = NULL;
}

vn_status vn_window_line(vn_window *window, char **line, vn_error *err)
{
    VN_TRY(vn_window_advance(window, err));
    char *stop = window->at + strcspn(window->at, "\r\n");
    unsigned long long offset = vn_window_offset(window, stop);
    if (!*stop && stop < window->end)
        return vn_fail_as(err, VN_BAD_FILE, "not_text", VN_NOT_TEXT, offset);
    if (stop - window->at >= VN_WINDOW_AHEAD - 2)
        return vn_fail(err, VN_OUT_OF_RANGE, "the line before byte %llu is past the limit of 1 MiB",
                       offset);
    window->unended |= stop == window->end && stop > window->at;
    *line = vn_next_line(&window->at);
    return VN_OK;
}
