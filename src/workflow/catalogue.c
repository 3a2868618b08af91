/* One row for each job. */
#include "workflow/job.h"

#include <string.h>

#define ANY SIZE_MAX

static const vn_job_kind kinds[] = {
    {"info", "Counts, units, coordinate system and exact bounds", vn_run_info,
     VN_OPTIONS_READING | VN_OPTIONS_INFO, 1, ANY},
    {"objects", "List objects with their properties, bounds, area and volume", vn_run_objects,
     VN_OPTIONS_READING | VN_OPTIONS_OBJECTS | VN_OPTIONS_OUTPUT, 1, ANY,
     .output = {"csv txt", ".csv"}},
    {"render", "Draw a picture", vn_run_render,
     VN_OPTIONS_VIEW | VN_OPTIONS_OUTPUT | VN_OPTIONS_RENDER | VN_OPTIONS_DEVIATION, 1, ANY,
     .output = VN_PICTURE_FORMATS},
    {"pick", "What is at a pixel, in source coordinates", vn_run_pick,
     VN_OPTIONS_VIEW | VN_OPTIONS_PICK, 1, ANY},
    {"select", "The objects that show in a rectangle", vn_run_select,
     VN_OPTIONS_VIEW | VN_OPTIONS_SELECT, 1, ANY},
    {"measure", "Distances, grades, angles and area between picked points", vn_run_measure,
     VN_OPTIONS_VIEW | VN_OPTIONS_PICK | VN_OPTIONS_OUTPUT, 1, ANY, .output = VN_PICTURE_FORMATS},
    {"deviate", "How far a scan lies from surfaces", vn_run_deviate,
     VN_OPTIONS_PICTURE | VN_OPTIONS_OUTPUT | VN_OPTIONS_DEVIATION | VN_OPTIONS_DEVIATE |
         VN_OPTIONS_VERDICT,
     2, ANY, .least_beside_scene = 1,
     .output = {"csv las laz", ".csv, .las or .laz", .has_no_default = true}, .measures = true},
    {"verify", "Which elements of a design are in place, displaced, missing or unseen",
     vn_run_verify, VN_OPTIONS_PICTURE | VN_OPTIONS_CLIP | VN_OPTIONS_OUTPUT | VN_OPTIONS_VERIFY, 2,
     ANY, .least_beside_scene = 1,
     .output = {"csv bcf bcfzip png jpg jpeg", ".csv, .bcf, .png or .jpg", .has_no_default = true},
     .measures = true},
    {"merge", "Join partial results of deviate into those of one run", vn_run_merge,
     VN_OPTIONS_VERDICT, 1, ANY, .least_beside_scene = 1},
    {"register", "Put a scan onto a model or another scan", vn_run_register,
     VN_OPTIONS_READING | VN_OPTIONS_FILTER | VN_OPTIONS_OUTPUT | VN_OPTIONS_REGISTER, 2, 2,
     .least_beside_scene = 1,
     .output = {"las laz json", ".las, .laz or .json", .has_no_default = true}, .measures = true},
    {"surface", "Triangulate points, breaklines and a boundary", vn_run_surface,
     VN_OPTIONS_READING | VN_OPTIONS_FILTER | VN_OPTIONS_OUTPUT | VN_OPTIONS_SURFACE, 1, ANY,
     .output = {"xml landxml dxf tif tiff ply glb", ".xml, .dxf, .tif, .ply or .glb",
                .has_no_default = true},
     .measures = true},
    {"contour", "Lines of equal height", vn_run_contour,
     VN_OPTIONS_READING | VN_OPTIONS_FILTER | VN_OPTIONS_OUTPUT | VN_OPTIONS_CONTOUR |
         VN_OPTIONS_SHEET,
     1, ANY, .output = VN_DRAWING_FORMATS, .measures = true},
    {"volume", "Cut and fill between two surfaces, or above a base", vn_run_volume,
     VN_OPTIONS_PICTURE | VN_OPTIONS_OUTPUT | VN_OPTIONS_VOLUME, 1, 2, .output = VN_PICTURE_FORMATS,
     .measures = true},
    {"station", "From station and offset to position, and back", vn_run_station,
     VN_OPTIONS_READING | VN_OPTIONS_OUTPUT | VN_OPTIONS_ROUTE | VN_OPTIONS_STATION, 1, ANY,
     .output = {"csv txt", ".csv"}, .measures = true},
    {"section", "Cut along a plane, or across or along an alignment", vn_run_section,
     VN_OPTIONS_READING | VN_OPTIONS_FILTER | VN_OPTIONS_CLIP | VN_OPTIONS_OUTPUT |
         VN_OPTIONS_ROUTE | VN_OPTIONS_SECTION | VN_OPTIONS_SHEET,
     1, ANY, .output = VN_DRAWING_FORMATS, .measures = true},
    {"fly", "Draw a scene file's flight as numbered pictures or a film", vn_run_fly,
     VN_OPTIONS_VIEW | VN_OPTIONS_OUTPUT | VN_OPTIONS_FLY, 1, ANY,
     .output = {"png jpg jpeg mp4 webm", ".png or .jpg, or as a film in .mp4 or .webm"}},
    {"share", "Write a scene as one web page, or as a site that streams", vn_run_share,
     (VN_OPTIONS_VIEW & ~VN_OPTIONS_GPU) | VN_OPTIONS_OUTPUT | VN_OPTIONS_DEVIATION |
         VN_OPTIONS_SHARE,
     1, ANY, .output = {"html htm", ".html, or as a folder such as site/"}},
    {"locate", "Where a body or a spacecraft is", vn_run_locate,
     VN_OPTIONS_READING | VN_OPTIONS_OUTPUT | VN_OPTIONS_LOCATE, 0, ANY,
     .output = {"csv txt", ".csv"}},
    {"events", "Closest approaches, eclipses, occultations and passes", vn_run_events,
     VN_OPTIONS_READING | VN_OPTIONS_OUTPUT | VN_OPTIONS_EVENTS, 0, ANY,
     .output = {"csv txt", ".csv"}},
    {"view", "Set up a scene and its camera for a window", vn_run_view,
     VN_OPTIONS_VIEW | VN_OPTIONS_WINDOW, 0, ANY},
    {"witness", "Check this GPU's arithmetic against the error bound", vn_run_witness,
     VN_OPTIONS_GPU, 0, 0},
    {"load", "Read files into a scene, and no more", vn_run_load,
     VN_OPTIONS_READING | VN_OPTIONS_FILTER | VN_OPTIONS_MEMORY, 0, ANY},
};

vn_status vn_find_job_kind(const char *name, const vn_job_kind **out, vn_error *err)
{
    for (size_t i = 0; i < VN_COUNT(kinds); i++) {
        if (strcmp(name, kinds[i].name) == 0) {
            *out = &kinds[i];
            return VN_OK;
        }
    }
    return vn_fail_as(err, VN_BAD_ARGUMENT, "job_unknown", "there is no job '%.200s'", name);
}

vn_status vn_job_get_info(size_t index, vn_job_info *out, vn_error *err)
{
    if (index >= VN_COUNT(kinds))
        return vn_fail(err, VN_OUT_OF_RANGE, "there are only %zu jobs", VN_COUNT(kinds));
    vn_job_info info = {.name = kinds[index].name, .summary = kinds[index].summary};
    return vn_sized_write(out, &info, sizeof info, err);
}
