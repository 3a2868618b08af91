/* vernier::io: where bytes come from, and where they go. Each function of vernier/io.h that takes
   a path has a twin, ending in _from or _to, that takes one of these. */
#ifndef VERNIER_SOURCE_H
#define VERNIER_SOURCE_H

#include <vernier/scene.h>

VN_BEGIN_DECLS

/* One file's bytes: those at `bytes`, those that `read` gives, or with neither the file at the
   path `name`. The struct and its name need last only for the call that takes them. */
typedef struct vn_source {
    uint64_t struct_size;
    /* Messages show it, its extension chooses the format, and the names of other files are
       relative to it. */
    const char *name;
    const void *bytes; /* they are not copied */
    uint64_t size;     /* of `bytes`, or of all that `read` can give */
    /* Fills all `size` bytes from `offset` on, which lie within the source. Any status but VN_OK
       fails the call that is reading. The scene's worker threads call it at the same time. */
    vn_status (*read)(void *user, uint64_t offset, void *bytes, size_t size);
    /* The resolver: fills `out`, which is zeroed but for its struct_size, with a file that this
       one refers to, such as a texture, a world file or a scene file's model. `name` is that
       reference joined to this source's folder, with no "." and with ".." only at its start.
       VN_IO_ERROR says that there is no such file. The answer takes that name unless it is a path,
       and this resolver and its `user` unless it has its own.

       It is never asked for a URL, nor, without VN_LOAD_ALLOW_OUTSIDE, for a file outside the
       folder of a model. If it is NULL, a path refers to the file system and any other source to
       nothing. */
    vn_status (*resolve)(void *user, const char *name, struct vn_source *out);
    /* Called once, when `bytes` and `read` are no longer needed: before the call returns, whether
       it fails or not, or for a streamed cloud when its model goes. It may be NULL. */
    void (*release)(void *user);
    void *user;
    /* Arrays in place of a file, with `positions` and no instances. They load as one object of that
       name, to which a unit, a translation and a system apply. `bytes` must be set too, for a
       report's hash: the positions will do. The arrays last as long as those. */
    const vn_geometry *geometry;
} vn_source;

/* One file's destination: `write`, or without it the file at the path `name`, which appears whole
   or not at all. */
typedef struct {
    uint64_t struct_size;
    const char *name; /* messages show it, and its extension chooses the format */
    /* Takes `size` bytes for `offset`, on the calling thread. Each write starts where the last one
       ended, except that LAS and LAZ go back to complete their header. Any status but VN_OK fails
       the call that is writing. After a failure the host should drop what it has got. */
    vn_status (*write)(void *user, uint64_t offset, const void *bytes, size_t size);
    void *user;
} vn_sink;

VN_END_DECLS
#endif
