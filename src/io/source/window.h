/* Reading a file of any size through a window of a few megabytes. */
#ifndef VN_IO_SOURCE_WINDOW_H
#define VN_IO_SOURCE_WINDOW_H

#include "io/source/whole.h"

enum { VN_WINDOW_AHEAD = 1 << 20 }; /* bytes: the longest line or record */

typedef struct {
    const vn_allocator *mem;
    const vn_input *input; /* NULL once all is read */
    uint64_t file_size, bytes_read;
    char *bytes, *at, *end; /* a NUL is at `end` */
    bool unended;           /* the last line has been read, and had no ending */
} vn_window;

/* Steps over a byte-order mark. Text in another encoding is read whole, as UTF-8. Close it on
   failure too. */
vn_status vn_window_open(const vn_input *input, const char *encoding, vn_window *window,
                         vn_error *err);
void vn_window_close(vn_window *window);
vn_status vn_window_refill(vn_window *window, vn_error *err);

/* Leaves VN_WINDOW_AHEAD bytes after `at`, or else all the rest. Older pointers become stale. */
static inline vn_status vn_window_advance(vn_window *window, vn_error *err)
{
    return window->input && window->end - window->at < VN_WINDOW_AHEAD
               ? vn_window_refill(window, err)
               : VN_OK;
}

/* Cuts off the next line, or gives NULL at the end. It lasts until the next call. */
vn_status vn_window_line(vn_window *window, char **line, vn_error *err);

/* How far into the file a byte of the window is. */
static inline uint64_t vn_window_offset(const vn_window *window, const char *at)
{
    return window->bytes_read - (uint64_t)(window->end - at);
}

static inline double vn_window_progress(const vn_window *window)
{
    return (double)vn_window_offset(window, window->at) / (double)window->file_size;
}

#endif
