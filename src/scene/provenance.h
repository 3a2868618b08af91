/* Where a model came from: its file, what that file declared, how it was read, and what the reader
   had to say. Drawing and measuring need none of it. */
#ifndef VN_SCENE_PROVENANCE_H
#define VN_SCENE_PROVENANCE_H

#include "base/warnings.h"
#include "scene/model.h"

/* The options that it was loaded with, to save a scene by. */
typedef struct {
    double unit;
    uint64_t flags;
    char *columns, *crs, *encoding;
    char *overlay; /* the JSON of a scene file's overlay */
} vn_recipe;

/* A coordinate system, as text for PROJ and the little that is known of it without PROJ. src/io/crs
   fills it in. */
typedef struct {
    char *definition; /* a code, WKT or a name, as it was declared */
    char *vertical;   /* if the heights were declared apart: a definition that has them */
    char *vertical_name;
    char *wkt;                  /* the whole as WKT2, once it has been asked for */
    double unit, vertical_unit; /* the system's own, in metres; 0: not known */
    double degrees;             /* in one unit, if X and Y are angles; else 0 */
    bool geocentric;
    bool z_is_depth;       /* in the model too: depths are negated unless the user says not to */
    bool is_stated;        /* by the user, and not by the file */
    uint64_t brought_into; /* a hash of the system that vn_scene_reproject last compared it with */
} vn_crs_record;

/* What a DSK is the shape of. */
typedef struct {
    int32_t body, frame;     /* NAIF's numbers */
    double share;            /* of the body's surface; 0: the model is no such shape */
    bool is_listed;          /* by a meta-kernel, which stands for it in a saved scene */
    bool is_on_body;         /* it is mounted there */
    bool is_whole;           /* with the body's other shapes it takes the ellipsoid's place */
    uint64_t mount_revision; /* of a mount that came from kernels, and not from the user */
} vn_body_shape;

/* It owns its strings, which are NULL where there is none. */
struct vn_provenance {
    char *path;         /* the name of its source */
    const char *format; /* a literal */
    char *crs;          /* "EPSG:n" where a code is known, or else the system's name */
    vn_crs_record system;
    double unit, vertical_unit; /* the file's, in metres */
    bool unit_is_assumed;       /* the format has none, and the user gave none */
    bool depths_are_negated;
    bool is_scaled;           /* the model's coordinates have been scaled as its system demands */
    vn_vec3 degree_lengths;   /* if X and Y were degrees: the metres that stand for one of each */
    uint64_t streamed_points; /* in the file, if the model holds only some of them; else 0 */
    uint64_t withheld_points; /* records that the file marks as deleted, which are in no shape */
    vn_affine
        to_map; /* how an IFC file's project coordinates became the model's; zero: as they were */
    bool is_reduced;      /* a grid with fewer cells than its file has */
    bool is_draped;       /* a photo that shows on a surface, and not where it lies */
    uint32_t drape_image; /* of a surface: its image that holds such photos, or 0 */
    uint64_t drape_state; /* a hash of what that image was made from */
    bool is_mission;      /* its bodies move as its file says, so a saved scene names that file */
    const struct vn_ephemeris *ephemeris; /* of a kernel: sky/missions/motion.h */
    vn_owned *kernel;                     /* io/sky/missions/kernels.h; or NULL */
    vn_body_shape shape;
    vn_recipe recipe;
    vn_text_array files;      /* all that it was read from on the file system */
    vn_warning_list warnings; /* until a scene takes them */
};

/* NULL without memory. */
vn_provenance *vn_provenance_new(const vn_allocator *mem);
void vn_provenance_free(const vn_allocator *mem, vn_provenance *provenance);
VN_SHARED void vn_crs_record_free(const vn_allocator *mem, const vn_crs_record *record);

/* Records "path: message", or fails with it for a strict host. */
VN_SHARED vn_status vn_model_warn(vn_model_data *model, vn_error *err, const char *code,
                                  const char *format, ...) VN_PRINTF(4);
/* Sets only the name of its coordinate system, for a model that stands for one that is gone. */
VN_SHARED vn_status vn_model_name_crs(vn_model_data *model, const char *crs, vn_error *err);
/* For work that needs every point. */
VN_SHARED vn_status vn_require_whole(const vn_model_data *model, vn_error *err);
/* For work that measures on triangles. */
vn_status vn_require_full_grid(const vn_model_data *model, vn_error *err);

/* What a message calls the model. */
static inline const char *vn_path_or_name(const vn_model_data *model)
{
    return model->provenance->path ? model->provenance->path : model->name;
}

#endif
