/* vernier::io: reading survey, mesh and scene files, and writing pictures. docs/formats.md has the
   formats and their limits. The scene's rules on threads apply. */
#ifndef VERNIER_IO_H
#define VERNIER_IO_H

#include <vernier/scene.h>

VN_BEGIN_DECLS

enum {
    VN_LOAD_Y_UP = 1,         /* OBJ, PLY and XYZ have Y up */
    VN_LOAD_KEEP_REMOTE = 2,  /* keep LandXML components outside the file's shared envelope */
    VN_LOAD_ALLOW_OUTSIDE = 4 /* glTF and OBJ may use files outside their own folder */
};

#define VN_US_SURVEY_FOOT (1200.0 / 3937.0)

typedef struct {
    uint64_t struct_size;
    uint64_t flags;
    double unit;         /* metres for each unit of the file; 0: as the file says */
    const char *columns; /* of XYZ and CSV, as "PNEZD" or "x,y,z,r,g,b"; NULL: by the header */
    vn_pos translate;    /* moves all that the file brings, a scene file's camera included */
    vn_progress progress;
} vn_load_options;

/* The models that came are the scene's last ones. A scene file also sets the camera's lens and the
   clipping; its pose is handed back, for the caller to complete or override. */
typedef struct {
    uint64_t struct_size;
    vn_model first;
    uint32_t model_count;
    uint32_t has_eye, has_target;
    vn_pos eye, target;
    double up[3]; /* zero: not given */
} vn_load_result;

/* Reads a file, chosen by its extension or else its first bytes, into the scene: all of it, or
   nothing. What is skipped or assumed goes to vn_scene_warning. `result` may be NULL. */
VN_API vn_status vn_scene_load(vn_scene *scene, const char *path, const vn_load_options *options,
                               vn_load_result *result, vn_error *err);

/* Metres for "m", "mm", "cm", "km", "in", "ft" or "us-ft". */
VN_API vn_status vn_unit_parse(const char *name, double *metres, vn_error *err);

/* Writes 8-bit RGBA, top row first. The file appears whole, or an older one stays as it was. */
VN_API vn_status vn_write_png(const char *path, uint32_t width, uint32_t height,
                              const uint8_t *rgba, vn_error *err);

VN_END_DECLS
#endif
