/* An input: a source that is open. Readers see the same bytes whether they are in a file, in memory
   or behind a host's callback. Messages give the cause, and leave the name to the caller. */
#ifndef VN_IO_SOURCE_INPUT_H
#define VN_IO_SOURCE_INPUT_H

#include "base/error.h"
#include "base/memory.h"
#include "platform/files.h"

#include <vernier/source.h>

typedef struct {
    vn_allocator mem;
    char *name;
    uint64_t size;
    bool is_file;                /* `name` is a path */
    const vn_geometry *geometry; /* a host's arrays, to load in place of the bytes; or NULL */

    /* Only src/io/source looks at these. */
    vn_source source;
    void *resolver_user;
    vn_file_handle file;
    bool file_is_open;
    unsigned holders;
} vn_input;

#define VN_PATH_SOURCE(path) (&VN_INIT(vn_source, .name = (path)))

/* It takes the source, on failure too, and so does a NULL `mem`, which is a failure. A file that is
   not there has the code "not_found". */
vn_status vn_input_open(const vn_allocator *mem, const vn_source *source, vn_input **out,
                        vn_error *err);
/* The same, with the source's name before the message. */
vn_status vn_input_open_named(const vn_allocator *mem, const vn_source *source, vn_input **out,
                              vn_error *err);
/* An input is closed when its opener and all who hold it have released it. NULL is ignored. */
vn_input *vn_input_hold(vn_input *input);
void vn_input_release(vn_input *input);

/* Reads all `size` bytes, or fails. Several threads may call it at once. */
vn_status vn_input_read(const vn_input *input, uint64_t offset, void *bytes, size_t size,
                        vn_error *err);

/* Whoever holds an input for long gives its file back in between, since a scene may have more
   clouds than a process may have open files. Resuming fails if the file's size has changed. */
void vn_input_suspend(vn_input *input);
vn_status vn_input_resume(vn_input *input, vn_error *err);

#endif
