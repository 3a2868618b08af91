/* vernier::core: how a scene is shown, kept so that it can be put back. A host that wraps a job in
   a bookmark gives the job's options that one job's effect. The scene's rules on threads apply. */
#ifndef VERNIER_BOOKMARK_H
#define VERNIER_BOOKMARK_H

#include <vernier/scene.h>

VN_BEGIN_DECLS

typedef struct vn_bookmark vn_bookmark;

/* Keeps the camera, clipping, style, legend, time and frame, and what is hidden, highlighted,
   coloured or faded. It holds no geometry, and is destroyed before its scene. */
VN_API vn_status vn_bookmark_create(vn_scene *scene, vn_bookmark **out, vn_error *err);
/* Puts all that back, and removes the models that have come since. What has been removed, placed or
   reprojected stays so, and so do warnings. After a failure the time or frame may be the later one.
 */
VN_API vn_status vn_bookmark_restore(const vn_bookmark *bookmark, vn_error *err);
VN_API void vn_bookmark_destroy(vn_bookmark *bookmark);

VN_END_DECLS
#endif
