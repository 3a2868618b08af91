/* vernier::io: reading survey, mesh and scene files, and writing results. docs/formats.md has the
   formats and their limits. The scene's rules on threads apply. */
#ifndef VERNIER_IO_H
#define VERNIER_IO_H

#include <vernier/query.h>
#include <vernier/sky.h>
#include <vernier/source.h>

VN_BEGIN_DECLS

enum {
    VN_LOAD_Y_UP = 1,          /* OBJ, PLY and XYZ have Y up */
    VN_LOAD_KEEP_REMOTE = 2,   /* keep LandXML components outside the file's shared envelope */
    VN_LOAD_ALLOW_OUTSIDE = 4, /* glTF, OBJ and PLY may use files outside their own folder */
    VN_LOAD_Z_UP = 8,          /* glTF has Z up already, as photogrammetry tools write it */
    VN_LOAD_NO_REPROJECT = 16, /* the file keeps its own numbers, and its depths stay positive */
    VN_LOAD_TO_REPROJECT = 32, /* vn_scene_reproject follows, so another system needs no warning */
    VN_LOAD_LOCAL = 64,        /* an IFC file's map conversion and coordinate system are left out */
    VN_LOAD_GRADUALLY = 128,   /* a LAS or LAZ cloud joins at once: see vn_scene_continue_loading */
    VN_LOAD_MAY_REDUCE = 256,  /* a GeoTIFF's heights past `memory` are coarsened, not refused */
    VN_LOAD_AS_HEIGHTS = 512,  /* a GeoTIFF is a grid of heights, whatever its samples suggest */
    VN_LOAD_AS_PICTURE = 1024, /* or a photo */
    VN_LOAD_AS_LINES = 8192    /* a table's rows are the corners of lines, and need no height */
};

/* As a path: the built-in Sun, planets, moons and stars, in the axes of the J2000 ecliptic. */
#define VN_SOLAR_SYSTEM "solar-system"
#define VN_US_SURVEY_FOOT (1200.0 / 3937.0)

typedef struct {
    uint64_t struct_size;
    uint64_t flags;
    double unit;         /* metres for each unit of the file; 0: as the file says */
    const char *columns; /* of XYZ and CSV, as "PNEZD" or "x,y,z,r,g,b"; NULL: by the header */
    vn_pos translate;    /* moves all that the file brings, a scene file's camera included */
    vn_progress progress;
    const char *crs; /* as vn_model_set_crs takes it; NULL: as the file says */
    uint64_t memory; /* bytes; a LAS, LAZ or E57 cloud that needs more is streamed. 0: no limit */
    const char *encoding; /* of text without a byte-order mark, by iconv's name; NULL: UTF-8 */
} vn_load_options;

/* The models that came are the scene's last ones. A scene file also sets the camera's lens and the
   clipping; its pose is handed back, for the caller to complete or override. */
typedef struct {
    uint64_t struct_size;
    vn_model first;
    uint32_t model_count;
    uint32_t has_eye, has_target;
    vn_pos eye, target;
    double up[3];      /* zero: not given */
    uint64_t has_time; /* it set the scene's time */
} vn_load_result;

/* Reads a file, chosen by its extension or else its first bytes, into the scene: all of it, or
   nothing. What is skipped or assumed goes to vn_scene_warning. `result` may be NULL. */
VN_API vn_status vn_scene_load(vn_scene *scene, const char *path, const vn_load_options *options,
                               vn_load_result *result, vn_error *err);

/* A format that vn_scene_load reads. Its strings last for ever. */
typedef struct {
    uint64_t struct_size;
    const char *name;       /* such as "las" */
    const char *title;      /* such as "LAS and LAZ" */
    const char *extensions; /* such as "las laz" */
} vn_format_info;

VN_API size_t vn_format_count(void);
VN_API vn_status vn_format_get_info(size_t index, vn_format_info *out, vn_error *err);

/* Whether a load takes it for a scene file: it is named .json, and does not hold orbital elements.
   False if it cannot be opened. As a load does, this releases the source. */
VN_API bool vn_source_is_scene_file(const vn_source *source);

/* Whether a model, a texture or a body's data came from that file, under any name. */
VN_API bool vn_scene_uses_file(const vn_scene *scene, const char *path);

/* A cloud that is loaded with VN_LOAD_GRADUALLY joins the scene with a few points from all over its
   file. This reads more, for about `seconds` (0: to the end), and gives VN_PENDING while any is
   left. Each model ends as a plain load gives it, and a camera that has not moved since
   vn_scene_fit is fitted again. Until then frames, picks and rays know up to 2 million of its
   points, work that needs all is refused, and reprojecting it reads the rest first. A model whose
   file fails, or whose geometry the host has changed, is removed. To cancel, remove the model. */
VN_API vn_status vn_scene_continue_loading(vn_scene *scene, double seconds, vn_error *err);
/* `fraction`, which may be NULL, then receives the share that has been read. */
VN_API bool vn_model_is_loading(const vn_scene *scene, vn_model model, double *fraction);

typedef struct {
    uint64_t struct_size;
    double seconds;       /* after about this long it returns VN_PENDING; 0: when it is done */
    uint64_t full_detail; /* non-zero: all levels of a COPC, and four points a pixel; for picks */
    vn_progress progress;
} vn_refine_options;

/* A streamed cloud holds an even sample of its file. This reads the points that the camera now
   sees, in place of those of the last view; frames, picks and rays know only what is held. After
   VN_PENDING the next call goes on, or starts again if the view has changed. Gradual loads are
   continued first. */
VN_API vn_status vn_scene_refine(vn_scene *scene, const vn_refine_options *options, vn_error *err);

/* Whether an object's property `class`, such as "IfcWallStandardCase", is that kind or one below it
   in IFC. `kind` may be in any letter case, and without its "Ifc". */
VN_API bool vn_class_is_a(const char *name, const char *kind);

/* ---- Coordinate systems: see docs/coordinate-systems.md ---- */

/* States a model's system: a code such as "EPSG:28992" or "EPSG:28992+5709", WKT, a PROJ string or
   an exact name. NULL says that it has none. Nothing moves: whatever the system's own units, the
   model's world coordinates are taken as metres with Z up, or as degrees of longitude and latitude.
 */
VN_API vn_status vn_model_set_crs(vn_scene *scene, vn_model model, const char *crs, vn_error *err);

/* Its strings are NULL where there is none, and last until the model's system changes. */
typedef struct {
    uint64_t struct_size;
    const char *name;       /* as in vn_model_info */
    const char *vertical;   /* such as "NAVD88 height" */
    const char *definition; /* as it was declared: a code, WKT or a name */
} vn_crs_info;

VN_API vn_status vn_model_get_crs(const vn_scene *scene, vn_model model, vn_crs_info *out,
                                  vn_error *err);
/* The whole system, heights included, as one line of WKT2 that lasts as those strings do. It is
   NULL if there is none that PROJ understands. */
VN_API vn_status vn_model_get_wkt(vn_scene *scene, vn_model model, const char **wkt, vn_error *err);

typedef struct {
    uint64_t struct_size;
    vn_model reference; /* if it is 0 or has no system: the first model that has one */
    uint32_t needs_up;  /* non-zero: a geocentric reference is first moved to a map grid */
} vn_reproject_options;

/* For measuring: moves every model that has a system into that of the reference, for good. A
   reference in degrees is first moved to another model's map grid, or to its UTM zone. A warning
   names each transformation and its accuracy. After a failure, some models may have moved. */
VN_API vn_status vn_scene_reproject(vn_scene *scene, const vn_reproject_options *options,
                                    vn_error *err);

/* For drawing. Places what has a coordinate system. With a body named Earth, such models become
   sites on it, as do their neighbours that have none, and the first site's frame becomes the
   scene's unless that is set. Without Earth they are drawn in the first one's system. Longitude and
   latitude become that system too, or UTM. Each step, and each that fails, adds a warning. Then
   orthophotos are draped on the surfaces that they lie over: see docs/formats/geotiff.md. */
VN_API vn_status vn_scene_georeference(vn_scene *scene, vn_error *err);
/* Toward the Sun from the first model that has a coordinate system, in its grid's axes. */
VN_API vn_status vn_scene_sun_direction(const vn_scene *scene, vn_time time, double direction[3],
                                        vn_error *err);

/* ---- The sky ---- */

/* A catalogue as CSV, which takes the place of the built-in one. `out` may be NULL. */
VN_API vn_status vn_scene_load_stars(vn_scene *scene, const char *path, vn_model *out,
                                     vn_error *err);
/* A PNG or JPEG for vn_body_set_map. */
VN_API vn_status vn_body_load_map(vn_scene *scene, vn_object body, const char *path, vn_error *err);
/* A raw grid of 16-bit metres, twice as wide as high, as the heights of `terrain`, which may be
   NULL. It is big-endian unless its name ends in .i16le. */
VN_API vn_status vn_body_load_elevation(vn_scene *scene, vn_object body, const char *path,
                                        const vn_terrain *terrain, vn_error *err);

/* ---- Measuring files ---- */

/* Metres for "m", "mm", "cm", "km", "in", "ft" or "us-ft". */
VN_API vn_status vn_unit_parse(const char *name, double *metres, vn_error *err);

typedef struct {
    uint64_t struct_size;
    const uint8_t *classes;   /* only points of these classes count */
    uint64_t class_count;     /* 0: all */
    uint64_t exclude_classes; /* non-zero: all but these */
    /* Each point with its deviation, as .las, .laz or else CSV: at a path, or in a sink. With
       neither, nothing is written. */
    const char *output;
    const vn_sink *sink;
    double unit; /* of the CSV, in metres; 0: 1. LAS is in the unit of its coordinate system */
} vn_scan_options;

/* Measures a data file's points, or a surface's vertices. LAS, LAZ, E57, PLY and XYZ clouds are
   streamed, and withheld points are left out. They are brought into the reference's
   coordinate system, unless `load` has VN_LOAD_NO_REPROJECT. The file joins the job's scene as an
   empty model, `out`, which may be NULL. After a failure the job may have counted some of its
   points. */
VN_API vn_status vn_deviation_add_file(vn_deviation *deviation, const char *path,
                                       const vn_load_options *load, const vn_scan_options *options,
                                       vn_model *out, vn_error *err);

/* Counts in a file of vn_deviation_save, exactly as if its points had been added. It must have the
   same reference and settings, and other scans. If `*deviation` is NULL it is made, without
   triangles to measure against, and empty models with the reference's objects join the scene. */
VN_API vn_status vn_deviation_merge(vn_scene *scene, const char *path, vn_deviation **deviation,
                                    vn_error *err);

/* ---- Writing. A file appears whole, or an older one stays as it was. ---- */

VN_API vn_status vn_write_file(const char *path, const void *bytes, size_t size, vn_error *err);
/* A scene file that gives back the models that came from files, the bodies, camera, style, clipping
   and measurements, to the last digit. What came from no file is named in a warning. */
VN_API vn_status vn_scene_save(vn_scene *scene, const char *path, vn_error *err);
/* All that the job has counted, and the scene's warnings, for vn_deviation_merge. */
VN_API vn_status vn_deviation_save(vn_deviation *deviation, const char *path, vn_error *err);
/* vn_scene_visit_section's curves, as .dxf or .svg. */
VN_API vn_status vn_write_section(const vn_scene *scene, const vn_section *plane, double thickness,
                                  const char *path, vn_error *err);
/* Station, offset and height error of each point of `survey`, as CSV. */
VN_API vn_status vn_write_stations(const vn_scene *scene, vn_object alignment, vn_model survey,
                                   const char *path, vn_error *err);
/* 8-bit RGBA, top row first. */
VN_API vn_status vn_write_png(const char *path, uint32_t width, uint32_t height,
                              const uint8_t *rgba, vn_error *err);
/* The same as a JPEG, on white, if the name ends in .jpg or .jpeg in any case, or else as a PNG. */
VN_API vn_status vn_write_image(const char *path, uint32_t width, uint32_t height,
                                const uint8_t *rgba, vn_error *err);

/* ---- The same with a source or a sink in place of the path ---- */

VN_API vn_status vn_scene_load_from(vn_scene *scene, const vn_source *source,
                                    const vn_load_options *options, vn_load_result *result,
                                    vn_error *err);
VN_API vn_status vn_scene_load_stars_from(vn_scene *scene, const vn_source *source, vn_model *out,
                                          vn_error *err);
VN_API vn_status vn_body_load_map_from(vn_scene *scene, vn_object body, const vn_source *source,
                                       vn_error *err);
VN_API vn_status vn_body_load_elevation_from(vn_scene *scene, vn_object body,
                                             const vn_source *source, const vn_terrain *terrain,
                                             vn_error *err);
VN_API vn_status vn_deviation_add_file_from(vn_deviation *deviation, const vn_source *source,
                                            const vn_load_options *load,
                                            const vn_scan_options *options, vn_model *out,
                                            vn_error *err);
VN_API vn_status vn_deviation_merge_from(vn_scene *scene, const vn_source *source,
                                         vn_deviation **deviation, vn_error *err);

VN_API vn_status vn_write_file_to(const vn_sink *sink, const void *bytes, size_t size,
                                  vn_error *err);
/* A file that goes to a host names its models as their sources were named. */
VN_API vn_status vn_scene_save_to(vn_scene *scene, const vn_sink *sink, vn_error *err);
VN_API vn_status vn_deviation_save_to(vn_deviation *deviation, const vn_sink *sink, vn_error *err);
VN_API vn_status vn_write_section_to(const vn_scene *scene, const vn_section *plane,
                                     double thickness, const vn_sink *sink, vn_error *err);
VN_API vn_status vn_write_stations_to(const vn_scene *scene, vn_object alignment, vn_model survey,
                                      const vn_sink *sink, vn_error *err);
VN_API vn_status vn_write_png_to(const vn_sink *sink, uint32_t width, uint32_t height,
                                 const uint8_t *rgba, vn_error *err);
VN_API vn_status vn_write_image_to(const vn_sink *sink, uint32_t width, uint32_t height,
                                   const uint8_t *rgba, vn_error *err);

VN_END_DECLS
#endif
