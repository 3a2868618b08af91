/* vernier::core and vernier::io: surfaces from points, their contours, the volumes within
   boundaries and between stations, and the change between two clouds. docs/surfaces.md,
   earthworks.md and deviation.md have the methods. The scene's rules on threads apply, and warnings
   go to it.

   A list of boundaries is a list of objects. Each closed line in them is one boundary. Without any
   line, their points are corners in order. */
#ifndef VERNIER_TERRAIN_H
#define VERNIER_TERRAIN_H

#include <vernier/export.h>
#include <vernier/io.h>

VN_BEGIN_DECLS

/* ---- Points to work on ---- */

typedef struct vn_cloud vn_cloud;

typedef struct {
    uint64_t struct_size;
    const uint8_t *classes;   /* only points of these classes count */
    uint64_t class_count;     /* 0: all */
    uint64_t exclude_classes; /* non-zero: all but these */
    /* Past this many points, those far from all `boundaries` are dropped. If that is not enough,
       one point is kept in each cell of a grid in plan. 0: no limit. */
    uint64_t most_points;
    const vn_object *boundaries;
    uint64_t boundary_count;
} vn_cloud_options;

typedef struct {
    uint64_t struct_size;
    uint64_t added, left_out; /* points that count, and those of other classes */
    uint64_t held;
    uint64_t far;   /* dropped for lying far from the boundaries */
    double cell[2]; /* metres in X and Y of the grid that thins it; 0: it is not thinned */
} vn_cloud_info;

/* The scene must outlive it. */
VN_API vn_status vn_cloud_create(vn_scene *scene, const vn_cloud_options *options, vn_cloud **out,
                                 vn_error *err);
VN_API void vn_cloud_destroy(vn_cloud *cloud);
/* Copies the objects' points, and the vertices of their triangles. */
VN_API vn_status vn_cloud_add_objects(vn_cloud *cloud, const vn_object *objects, size_t count,
                                      vn_error *err);
/* Streams a file's points in, in the coordinate system of the scene's first model that has one.
   The file joins the scene as the model `out`, with whatever it holds that cannot be streamed. */
VN_API vn_status vn_cloud_add_file_from(vn_cloud *cloud, const vn_source *source,
                                        const vn_load_options *load, vn_model *out, vn_error *err);
VN_API vn_status vn_cloud_get_info(const vn_cloud *cloud, vn_cloud_info *out, vn_error *err);

typedef struct {
    uint64_t struct_size;
    uint64_t ground, others;
    /* Against class 2 of the source: the share of points on which both agree, and Cohen's kappa.
       NaN if no point has that class. */
    double agreement, kappa;
} vn_ground_info;

/* Drops all points but those of the bare ground. `out` may be NULL. */
VN_API vn_status vn_cloud_keep_ground(vn_cloud *cloud, vn_ground_info *out, vn_error *err);

/* ---- Surfaces ---- */

typedef struct {
    uint64_t struct_size;
    const char *name; /* of the new model and its object; NULL: "surface" */
    const vn_object *breaklines;
    uint64_t breakline_count;
    const vn_object *boundaries; /* one that lies within another is a hole */
    uint64_t boundary_count;
    double max_edge;  /* triangles with a longer side in plan are left out; 0: no limit */
    double max_error; /* points are left out while the surface stays this near them; 0: none is */
    vn_progress progress;
} vn_tin_options;

typedef struct {
    uint64_t struct_size;
    vn_model model;
    vn_object object;
    uint64_t triangles, vertices;
    double area;      /* in plan */
    double max_error; /* the most that a point lies above or below the surface */
} vn_tin_info;

/* Adds the constrained Delaunay triangulation to the scene. It uses up the cloud's points. */
VN_API vn_status vn_cloud_triangulate(vn_cloud *cloud, const vn_tin_options *options,
                                      vn_tin_info *out, vn_error *err);
/* Such a surface as .xml (LandXML), .dxf, .ply, .glb or .tif, by the sink's name. Only the first
   two take the options' unit. `cell` is the metres of a GeoTIFF's cells; 0: from the triangles. */
VN_API vn_status vn_export_surface(const vn_scene *scene, vn_object surface, double cell,
                                   const vn_export_options *options, const vn_sink *sink,
                                   vn_error *err);

/* ---- Contours ---- */

typedef struct {
    uint64_t struct_size;
    double interval;          /* lines lie at its multiples */
    uint64_t major_every;     /* 0: 5 */
    const vn_object *objects; /* NULL: all visible triangles */
    uint64_t object_count;
} vn_contour_options;

typedef struct {
    uint64_t struct_size;
    double height;
    uint32_t major;
    uint32_t closed; /* the last point joins the first, and is not a copy of it */
    const vn_pos *points;
    uint64_t count;
} vn_contour;

/* From the lowest to the highest. A contour lasts for its call. A status other than VN_OK stops the
   visit and is returned. */
VN_API vn_status vn_scene_visit_contours(const vn_scene *scene, const vn_contour_options *options,
                                         vn_status (*visit)(void *user, const vn_contour *contour),
                                         void *user, vn_error *err);

/* ---- Volumes within boundaries and between stations ---- */

typedef struct vn_earthworks vn_earthworks;

enum { VN_BASE_DESIGN, VN_BASE_LEVEL, VN_BASE_TOE };

typedef struct {
    uint64_t struct_size;
    const vn_volume_options *volume; /* it has a design only with VN_BASE_DESIGN */
    uint64_t base;
    double level;
    const vn_object *boundaries;
    uint64_t boundary_count;
    vn_object alignment; /* none: no stations */
    double every;        /* stations lie at its multiples, and at the ends of each region */
} vn_earthworks_options;

/* One boundary. What it points to lasts as long as the earthworks. */
typedef struct {
    uint64_t struct_size;
    const char *name;
    double cut, fill;
    double area, no_data_area; /* m2 in plan where both surfaces are, and where one is not */
    const vn_pos *corners;     /* the last joins the first */
    uint64_t corner_count;
} vn_region_volumes;

/* What lies between the cross-sections at two stations. */
typedef struct {
    uint64_t struct_size;
    double from, to; /* as posted */
    uint64_t region; /* as in vn_station */
    double cut, fill, area;
    double mass_haul; /* cut less fill, from the first station up to `to` */
} vn_station_volumes;

/* By exact overlay. `total` counts ground that is within several boundaries once, unless each has
   its own toe. Its uncovered areas are those within the boundaries. */
VN_API vn_status vn_earthworks_create(vn_scene *scene, const vn_earthworks_options *options,
                                      vn_volumes *total, vn_earthworks **out, vn_error *err);
VN_API void vn_earthworks_destroy(vn_earthworks *earthworks);
/* Past the last one these give VN_OUT_OF_RANGE. */
VN_API vn_status vn_earthworks_get_region(const vn_earthworks *earthworks, size_t index,
                                          vn_region_volumes *out, vn_error *err);
VN_API vn_status vn_earthworks_get_station(const vn_earthworks *earthworks, size_t index,
                                           vn_station_volumes *out, vn_error *err);

/* ---- Change between two clouds, by M3C2 ---- */

/* A length of 0 among the first three is chosen from the clouds, and written back. */
typedef struct {
    uint64_t struct_size;
    double normal_scale;     /* the diameter of the ball in which a normal is fitted */
    double projection_scale; /* the diameter of the cylinder along it */
    double max_distance;     /* how far the cylinder reaches to either side */
    double registration_error;
    double tolerance;     /* 0: 0.02 m */
    uint64_t core_points; /* about this many of the scan's points are measured at; 0: all */
    uint64_t vertical;    /* non-zero: every normal is +Z */
    uint64_t kept_points; /* at most this many, evenly spread, are kept for the heat map */
    const vn_pos *toward; /* normals point to this side; NULL: up */
    vn_progress progress;
} vn_change_options;

typedef struct {
    uint64_t struct_size;
    vn_pos position;
    double normal[3];
    double distance; /* from the reference to the scan; NaN if the point is unmatched */
    double lod; /* the level of detection at 95%; NaN with fewer than four points of either cloud */
} vn_change_point;

/* Visits the core points in the scan's order. `visit` may be NULL, and a status other than VN_OK
   stops it and is returned. `out` has the statistics, the histogram and the heat map of the whole.
   It has no objects, and takes no more points. */
VN_API vn_status vn_cloud_compare(const vn_cloud *scan, const vn_cloud *reference,
                                  vn_change_options *options,
                                  vn_status (*visit)(void *user, const vn_change_point *point),
                                  void *user, vn_deviation **out, vn_error *err);
/* Its kept points as .las or .laz, on a grid of 0.1 mm, with the extra field `deviation`. */
VN_API vn_status vn_export_change(const vn_deviation *change, const vn_sink *sink, vn_error *err);

VN_END_DECLS
#endif
