/* The values of a job's options, parsed. options.c has the table that fills them. */
#ifndef VN_WORKFLOW_SETTINGS_H
#define VN_WORKFLOW_SETTINGS_H

#include "base/memory.h"

#include <vernier/scene.h>

/* Groups of options. Each job lists those that it takes. */
enum {
    VN_OPTIONS_COMMON = 1 << 0,
    VN_OPTIONS_READING = 1 << 1,
    VN_OPTIONS_FILTER = 1 << 2,
    VN_OPTIONS_CLIP = 1 << 3,
    VN_OPTIONS_CAMERA = 1 << 4,
    VN_OPTIONS_GPU = 1 << 5,
    VN_OPTIONS_OUTPUT = 1 << 6,
    VN_OPTIONS_RENDER = 1 << 7,
    VN_OPTIONS_PICK = 1 << 8,
    VN_OPTIONS_SELECT = 1 << 9,
    VN_OPTIONS_INFO = 1 << 10,
    VN_OPTIONS_DEVIATION = 1 << 11,
    VN_OPTIONS_DEVIATE = 1 << 12,
    VN_OPTIONS_VOLUME = 1 << 13,
    VN_OPTIONS_ROUTE = 1 << 14,
    VN_OPTIONS_STATION = 1 << 15,
    VN_OPTIONS_SECTION = 1 << 16,
    VN_OPTIONS_SKY = 1 << 17,
    VN_OPTIONS_FLY = 1 << 18,
    VN_OPTIONS_WINDOW = 1 << 19,
    VN_OPTIONS_MEMORY = 1 << 20,
    VN_OPTIONS_VERDICT = 1 << 21,
    VN_OPTIONS_SURFACE = 1 << 22,
    VN_OPTIONS_CONTOUR = 1 << 23,
    VN_OPTIONS_VERIFY = 1 << 24,
    VN_OPTIONS_LOCATE = 1 << 25,
    VN_OPTIONS_EVENTS = 1 << 26,
    VN_OPTIONS_REGISTER = 1 << 27,
    VN_OPTIONS_OBJECTS = 1 << 28,
    VN_OPTIONS_SHARE = 1 << 30,
    VN_OPTIONS_TERRAIN = VN_OPTIONS_SURFACE | VN_OPTIONS_CONTOUR | VN_OPTIONS_VOLUME,
    VN_OPTIONS_SHEET = 1 << 29,
    VN_OPTIONS_REPORTING = VN_OPTIONS_DEVIATE | VN_OPTIONS_VERIFY | VN_OPTIONS_VOLUME,
    VN_OPTIONS_SIGHT = VN_OPTIONS_LOCATE | VN_OPTIONS_EVENTS,
    VN_OPTIONS_PICTURE =
        VN_OPTIONS_READING | VN_OPTIONS_FILTER | VN_OPTIONS_CAMERA | VN_OPTIONS_GPU,
    VN_OPTIONS_VIEW = VN_OPTIONS_PICTURE | VN_OPTIONS_CLIP | VN_OPTIONS_SKY | VN_OPTIONS_MEMORY
};

enum { VN_MAX_OPTIONS = 160 };

/* The job owns the strings. */
typedef VN_ARRAY(const char *) vn_name_list;

typedef struct {
    uint32_t x, y;
} vn_pixel;

typedef VN_ARRAY(vn_pixel) vn_pixel_list;
typedef VN_ARRAY(vn_pos) vn_position_list;

typedef struct {
    vn_section items[VN_MAX_SECTIONS];
    size_t count;
} vn_section_list;

typedef struct {
    uint8_t items[256];
    size_t count;
} vn_class_list;

#define VN_PAPER_CHOICES "A4|A3|A2|A1|A0|letter|tabloid|arch-d"

/* A choice is its place in the option's form, counted from 1. */
enum { VN_CHOSE_GPU = 2, VN_CHOSE_VERTICAL = 2, VN_CHOSE_ONE_SAMPLE = 1 };

/* An option that was not given is zero. Where zero is also a value, ask vn_job_has. */
typedef struct {
    bool given[VN_MAX_OPTIONS]; /* by row of the table */

    /* Reading */
    vn_name_list inputs;
    const char *columns, *encoding, *crs;
    double unit, threads, memory;
    vn_pos translate;
    bool strict, y_up, z_up, no_reproject, keep_remote, local, allow_outside, as_heights,
        as_picture;

    /* Writing */
    const char *output, *id, *report, *partial, *sheet, *save;
    uint32_t out_unit;
    bool objects;

    /* Sheets and reports */
    const char *title, *author;
    uint32_t paper;
    double scale, exaggeration;

    /* What is in view */
    vn_name_list hide, isolate, highlight, where;
    const char *color_by;
    vn_section_list sections;
    vn_crop crop;
    double crop_rotate;
    const char *time, *frame, *site, *stars;
    vn_name_list maps, elevations;

    /* The camera and the style */
    vn_pos eye, target;
    const char *look_at, *behind, *through, *plan;
    double distance;
    double up[3], sun[3], fov, ortho, near_distance, point_size;
    uint32_t size[2], background;
    uint32_t view, msaa, color;
    bool no_edges, no_ambient_occlusion, xray;
    bool shadows, unlit, no_gizmos, no_labels, no_traces, full_detail, software;
    double frames, fps;

    /* Picking */
    vn_pixel_list pixels;
    uint32_t rect[4], method;
    bool snap;

    /* Deviation and volume */
    vn_name_list references;
    vn_class_list classes, excluded_classes;
    uint32_t mode;
    double tolerance, max_distance, pass, min_coverage, range;
    bool deviation, check;
    const char *existing, *design;

    /* Surfaces, earthworks and change */
    vn_name_list breaklines, boundaries;
    const char *base;
    double max_edge, max_error, max_points, cell, interval, major, every, bulking, compaction;
    vn_position_list corners;
    bool ground, add_lines;
    double normal_scale, projection_scale, registration_error, core_points;
    vn_pos toward;

    /* Verification */
    vn_position_list scanners;
    double search;

    /* Sharing */
    const char *viewer;
    bool verify;

    /* States and events */
    const char *name, *from, *observer, *start, *stop, *by;
    vn_name_list times;
    double step, above;
    uint32_t find;
    bool light_time, aberration;

    /* Registration */
    const char *pairs;
    bool pairs_only;

    /* Stations and sections */
    const char *alignment, *points;
    vn_name_list at;
    bool long_section;
    double offset, region, thickness, width;
} vn_job_settings;

#endif
