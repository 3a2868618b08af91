/* What the steps of section share. A cut is one section: across an alignment, along one region of
   it, or in a given plane. Its curves are kept with their places in the section's own axes, in
   metres: to the right, and up. */
#ifndef VN_WORKFLOW_JOBS_SECTION_H
#define VN_WORKFLOW_JOBS_SECTION_H

#include "workflow/paper/frame.h"

typedef struct {
    vn_object object;
    bool closed, loose;
    size_t first, count; /* among the points */
} vn_cut_curve;

typedef struct {
    double station, to; /* as posted; `to` is the end of a long section. NaN: a given plane */
    uint32_t region;
    size_t first, count; /* among the curves */
} vn_cut;

typedef struct {
    vn_job *job;
    vn_object alignment;
    vn_object_info route;
    bool is_tilted; /* the given plane is not vertical, so that up in it is not height */
    VN_ARRAY(vn_cut) cuts;
    VN_ARRAY(vn_cut_curve) curves;
    VN_ARRAY(vn_pos) positions;
    VN_ARRAY(vn_xy) places; /* one for each position. Along an alignment, x is the station */
} vn_cuts;

/* ---- cutting.c ---- */

/* A cross-section looks ahead, so that offsets to the right are on the right. With `width`, this
   also crops the scene. */
vn_status vn_plane_across(vn_job *job, const vn_station *station, vn_section *plane);
double vn_cut_thickness(const vn_job *job);
/* `station` is NULL for a given plane. */
vn_status vn_cut_plane(vn_cuts *cuts, const vn_section *plane, const vn_station *station);
vn_status vn_cut_across(vn_cuts *cuts, const vn_station *station);
vn_status vn_cut_at_intervals(vn_cuts *cuts);
vn_status vn_cut_along(vn_cuts *cuts);

/* ---- graph.c ---- */

enum { VN_MOST_SERIES = VN_MOST_LEGEND_ENTRIES - 2, VN_MOST_SURFACES = 4 };

typedef struct {
    vn_xy from, to; /* from left to right */
} vn_span;

typedef struct {
    double cut, fill; /* m² of what is shown; NaN unless two surfaces are compared */
} vn_cut_and_fill;

/* What has one entry in the legend: an object's lines, or a model's loops or loose points. */
typedef struct {
    uint64_t key;
    const char *name;
    vn_model model;
    vn_pen pen;
} vn_series;

typedef struct {
    const vn_cuts *cuts;
    vn_sheet_frame frame;
    vn_sheets sheets;
    vn_series series[VN_MOST_SERIES];
    size_t series_count;
    /* The first series of lines, whose levels are written out, and their spans in the cut at hand,
       from left to right. One that overhangs itself there has none. */
    size_t surfaces[VN_MOST_SURFACES], surface_count;
    VN_ARRAY(vn_span) spans[VN_MOST_SURFACES];
} vn_section_drawing;

/* Part of a cut on paper. */
typedef struct {
    const vn_cut *cut;
    vn_window shown;  /* metres */
    vn_window window; /* millimetres */
    bool is_mirrored; /* stations count down */
} vn_graph;

#define VN_BAND_NAMES 27.0 /* millimetres to the left of a graph */

/* Finds the series, and fills in the legend. */
void vn_list_series(vn_section_drawing *drawing);
/* Of what lies between two places across. A zero range if there is nothing. */
vn_window vn_levels_between(const vn_cuts *cuts, const vn_cut *cut, double left, double right);
/* Rounded outward to the grid of levels. */
vn_window vn_with_headroom(const vn_section_drawing *drawing, vn_window shown);
void vn_enter_cut(vn_section_drawing *drawing, const vn_cut *cut);
/* The height of the band of figures below a graph. */
double vn_band_height(const vn_section_drawing *drawing);
/* Of the cut that was entered. */
vn_cut_and_fill vn_draw_graph(vn_section_drawing *drawing, const vn_graph *graph);

/* ---- sheets.c ---- */

vn_status vn_save_section_sheets(const vn_cuts *cuts);

#endif
