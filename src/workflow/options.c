/* One table of the options of all jobs. Setting an option, the command's flags, its help and any
   binding all come from it. */
#include "workflow/job.h"
#include "workflow/values.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *form; /* of its value; NULL: a switch */
    unsigned groups;
    vn_value_parser *parse;
    size_t field; /* its offset in vn_job_settings */
    const char *help;
    double below; /* a limit for positive numbers; 0: none */
} option;

#define AT(field) offsetof(vn_job_settings, field)
/* clang-format off */
static const option options[] = {
    {"input", "FILE", VN_OPTIONS_READING | VN_OPTIONS_VERDICT, vn_as_names, AT(inputs), "a file to read; repeatable"},
    {"output", "FILE", VN_OPTIONS_OUTPUT, vn_as_text, AT(output), "where to write; the extension chooses the format"},
    {"objects", NULL, VN_OPTIONS_INFO | VN_OPTIONS_VERDICT | VN_OPTIONS_VERIFY, vn_as_switch, AT(objects), "list every object"},
    {"id", "ID.png", VN_OPTIONS_RENDER, vn_as_text, AT(id), "also write each pixel's object id, with R the low byte"},
    {"highlight", "NAME", VN_OPTIONS_RENDER | VN_OPTIONS_WINDOW | VN_OPTIONS_SHARE, vn_as_names, AT(highlight), "tint and outline an object or model; repeatable"},
    {"pixel", "X,Y", VN_OPTIONS_PICK, vn_as_pixels, AT(pixels), "a pixel, from the top left; repeatable"},
    {"method", "cpu|gpu", VN_OPTIONS_PICK, vn_as_choice, AT(method), "cast rays, or read back the frame (cpu)"},
    {"snap", NULL, VN_OPTIONS_PICK, vn_as_switch, AT(snap), "snap to a vertex, point, midpoint, face centre or edge within 10 px"},
    {"rect", "X0,Y0,X1,Y1", VN_OPTIONS_SELECT, vn_as_rect, AT(rect), "two opposite corner pixels, both included"},
    {"deviation", NULL, VN_OPTIONS_RENDER | VN_OPTIONS_SHARE, vn_as_switch, AT(deviation), "draw the first input as a heat map of its deviation from the others"},
    {"reference", "FILE", VN_OPTIONS_DEVIATION | VN_OPTIONS_VERIFY, vn_as_names, AT(references), "measure against this, so that every input is a tile of the scan; repeatable"},
    {"mode", "nearest|vertical", VN_OPTIONS_DEVIATION, vn_as_choice, AT(mode), "how deviation is measured (nearest)"},
    {"tolerance", "M", VN_OPTIONS_DEVIATION | VN_OPTIONS_VERIFY, vn_as_extent, AT(tolerance), "the largest deviation that passes (0.02)"},
    {"max_distance", "M", VN_OPTIONS_DEVIATION, vn_as_extent, AT(max_distance), "points farther away are unmatched (no limit)"},
    {"classes", "N,N...", VN_OPTIONS_DEVIATION | VN_OPTIONS_VERIFY | VN_OPTIONS_TERRAIN, vn_as_classes, AT(classes), "use only points of these classes"},
    {"exclude_classes", "N,N...", VN_OPTIONS_DEVIATION | VN_OPTIONS_VERIFY | VN_OPTIONS_TERRAIN, vn_as_classes, AT(excluded_classes), "leave out points of these classes"},
    {"range", "M", VN_OPTIONS_DEVIATION | VN_OPTIONS_VOLUME, vn_as_extent, AT(range), "the ends of the heat map's legend (from the result)"},
    {"check", NULL, VN_OPTIONS_VERDICT | VN_OPTIONS_VERIFY, vn_as_switch, AT(check), "end with status 3 unless every object is covered and passes"},
    {"pass", "FRACTION", VN_OPTIONS_VERDICT, vn_as_positive, AT(pass), "the share of an object's points that must be in tolerance (1)", 1 + 1e-12},
    {"min_coverage", "FRACTION", VN_OPTIONS_VERDICT | VN_OPTIONS_VERIFY | VN_OPTIONS_SHARE, vn_as_positive, AT(min_coverage), "an object with less coverage is not covered (any of its own will do)", 1 + 1e-12},
    {"partial", "OUT.json", VN_OPTIONS_VERDICT, vn_as_text, AT(partial), "save the result for merging later"},
    {"report", "OUT.html", VN_OPTIONS_REPORTING, vn_as_text, AT(report), "write a report, as .html or .pdf"},
    {"scanner", "X,Y,Z", VN_OPTIONS_VERIFY | VN_OPTIONS_SHARE, vn_as_positions, AT(scanners), "where the scanner stood; one for each scan, in order (as E57 and PTX say)"},
    {"search", "M", VN_OPTIONS_VERIFY | VN_OPTIONS_SHARE, vn_as_extent, AT(search), "how far from its design an element is looked for (0.3)"},
    {"verify", NULL, VN_OPTIONS_SHARE, vn_as_switch, AT(verify), "verify the others by the first input, and show the findings"},
    {"viewer", "PAGE.html", VN_OPTIONS_SHARE, vn_as_text, AT(viewer), "the built web viewer to put the scene into (the command's own)"},
    {"start", "ISO8601", VN_OPTIONS_SHARE, vn_as_time, AT(start), "from when SPICE kernels are sampled (the start of the craft's coverage)"},
    {"stop", "ISO8601", VN_OPTIONS_SHARE, vn_as_time, AT(stop), "until when (its end)"},
    {"max_error", "M", VN_OPTIONS_SHARE, vn_as_extent, AT(max_error), "how far the samples may put a body from where the kernels do (1)"},
    {"name", "BODY", VN_OPTIONS_SIGHT, vn_as_text, AT(name), "the body, by name or number (the first INPUT)"},
    {"from", "BODY", VN_OPTIONS_SIGHT, vn_as_text, AT(from), "the body that it is seen from (the one that it moves about)"},
    {"observer", "LAT,LON[,H]", VN_OPTIONS_SIGHT, vn_as_text, AT(observer), "a place on that body, or on Earth for the Sun and planets (the centre)"},
    {"light_time", NULL, VN_OPTIONS_SIGHT | VN_OPTIONS_SKY, vn_as_switch, AT(light_time), "a body is where it was when its light left it"},
    {"aberration", NULL, VN_OPTIONS_SIGHT | VN_OPTIONS_SKY, vn_as_switch, AT(aberration), "light time, and the shift by the observer's own speed"},
    {"time", "ISO8601", VN_OPTIONS_LOCATE, vn_as_names, AT(times), "when, in UTC; repeatable"},
    {"start", "ISO8601", VN_OPTIONS_SIGHT | VN_OPTIONS_FLY, vn_as_time, AT(start), "the first time of a table, a search or a film"},
    {"stop", "ISO8601", VN_OPTIONS_SIGHT | VN_OPTIONS_FLY, vn_as_time, AT(stop), "the last one"},
    {"step", "SECONDS", VN_OPTIONS_SIGHT, vn_as_positive, AT(step), "between a table's rows, or a search's samples (120)"},
    {"find", "closest|eclipse|occultation|pass", VN_OPTIONS_EVENTS, vn_as_choice, AT(find), "what to search for"},
    {"by", "BODY", VN_OPTIONS_EVENTS, vn_as_text, AT(by), "the body that casts the shadow, or stands in front"},
    {"above", "DEG", VN_OPTIONS_EVENTS, vn_as_number, AT(above), "the elevation at which a pass begins (0)"},
    {"pairs", "PAIRS.csv", VN_OPTIONS_REGISTER, vn_as_text, AT(pairs), "three or more points to start from: a row has the moving X,Y,Z and then the fixed"},
    {"pairs_only", NULL, VN_OPTIONS_REGISTER, vn_as_switch, AT(pairs_only), "keep the fit to the pairs, and do not refine it on the shapes"},
    {"existing", "NAME", VN_OPTIONS_VOLUME, vn_as_text, AT(existing), "which surface of the first file (all)"},
    {"design", "NAME", VN_OPTIONS_VOLUME | VN_OPTIONS_STATION, vn_as_text, AT(design), "which surface is the design (all of the last file)"},
    {"base", "Z|toe", VN_OPTIONS_VOLUME, vn_as_text, AT(base), "in place of a design: a level, or the surface through each boundary"},
    {"boundary", "FILE", VN_OPTIONS_TERRAIN, vn_as_names, AT(boundaries), "closed lines, or a table of corners in order; repeatable"},
    {"corner", "X,Y,Z", VN_OPTIONS_VOLUME, vn_as_positions, AT(corners), "the next corner of a boundary, in place of a file; repeatable"},
    {"every", "M", VN_OPTIONS_VOLUME | VN_OPTIONS_SECTION, vn_as_extent, AT(every), "the distance between stations"},
    {"bulking", "FACTOR", VN_OPTIONS_VOLUME, vn_as_positive, AT(bulking), "loose volume for each unit that is dug, as 1.25", 3},
    {"compaction", "FACTOR", VN_OPTIONS_VOLUME, vn_as_positive, AT(compaction), "compacted fill for each unit that is dug, as 0.9", 3},
    {"breaklines", "FILE", VN_OPTIONS_SURFACE | VN_OPTIONS_CONTOUR, vn_as_names, AT(breaklines), "lines that the triangles' edges must follow; repeatable"},
    {"ground", NULL, VN_OPTIONS_TERRAIN, vn_as_switch, AT(ground), "find the bare ground among a cloud's points, and use only that"},
    {"max_edge", "M", VN_OPTIONS_TERRAIN, vn_as_extent, AT(max_edge), "leave out triangles with a longer side, so that gaps stay open"},
    {"max_error", "M", VN_OPTIONS_TERRAIN, vn_as_extent, AT(max_error), "leave out points while every one stays this near the surface"},
    {"max_points", "N", VN_OPTIONS_TERRAIN, vn_as_positive, AT(max_points), "thin a larger cloud by a grid (3000000; for surface, no limit)", 1e18},
    {"cell", "M", VN_OPTIONS_SURFACE, vn_as_extent, AT(cell), "the width of a GeoTIFF's cells (from the triangles)"},
    {"interval", "M", VN_OPTIONS_CONTOUR, vn_as_extent, AT(interval), "the height between contours"},
    {"add_lines", NULL, VN_OPTIONS_CONTOUR, vn_as_switch, AT(add_lines), "put the contours into a host's scene, in place of listing them"},
    {"major", "N", VN_OPTIONS_CONTOUR, vn_as_positive, AT(major), "every Nth contour is a major one (5)", 1e6},
    {"normal_scale", "M", VN_OPTIONS_DEVIATE, vn_as_extent, AT(normal_scale), "against a cloud: the diameter in which normals are fitted (from the spacing)"},
    {"projection_scale", "M", VN_OPTIONS_DEVIATE, vn_as_extent, AT(projection_scale), "against a cloud: the diameter in which points are averaged (from the spacing)"},
    {"registration_error", "M", VN_OPTIONS_DEVIATE, vn_as_length, AT(registration_error), "against a cloud: what aligning the two adds to the level of detection (0)"},
    {"core_points", "N", VN_OPTIONS_DEVIATE, vn_as_positive, AT(core_points), "against a cloud: measure at about this many of the scan's points (all)", 1e18},
    {"toward", "X,Y,Z", VN_OPTIONS_DEVIATE, vn_as_position, AT(toward), "against a cloud: change toward this place is positive (up)"},
    {"alignment", "NAME", VN_OPTIONS_ROUTE | VN_OPTIONS_VOLUME, vn_as_text, AT(alignment), "which alignment, where there are several; for volume also FILE or FILE#NAME"},
    {"at", "STATION", VN_OPTIONS_ROUTE, vn_as_names, AT(at), "metres, or as posted in the file's unit: 21+03.72; repeatable for section"},
    {"region", "N", VN_OPTIONS_ROUTE, vn_as_positive, AT(region), "which stretch between station equations, from 1", 1e6},
    {"offset", "M", VN_OPTIONS_STATION, vn_as_length, AT(offset), "to the right of the centre line; negative to the left"},
    {"points", "SURVEY", VN_OPTIONS_STATION, vn_as_text, AT(points), "find each point's station, offset and height error"},
    {"plane", "PX,PY,PZ,NX,NY,NZ", VN_OPTIONS_SECTION, vn_as_sections, AT(sections), "the same as `section`"},
    {"long", NULL, VN_OPTIONS_SECTION, vn_as_switch, AT(long_section), "cut along the alignment's centre line"},
    {"paper", VN_PAPER_CHOICES, VN_OPTIONS_SHEET, vn_as_choice, AT(paper), "of a drawing (A3; with feet, tabloid)"},
    {"scale", "N", VN_OPTIONS_SHEET, vn_as_scale, AT(scale), "of a drawing, as 500 or 1:500 (the largest usual one that fits)", 1e9},
    {"exaggeration", "N", VN_OPTIONS_SECTION, vn_as_positive, AT(exaggeration), "how much heights are stretched on the sheet (1; with `long`, up to 10)", 1001},
    {"title", "TEXT", VN_OPTIONS_SHEET | VN_OPTIONS_REPORTING, vn_as_text, AT(title), "of a drawing or report"},
    {"author", "NAME", VN_OPTIONS_SHEET | VN_OPTIONS_REPORTING, vn_as_text, AT(author), "who is named on a drawing or report"},
    {"width", "M", VN_OPTIONS_SECTION, vn_as_extent, AT(width), "of a cross-section at a station (no limit)"},
    {"thickness", "M", VN_OPTIONS_SECTION, vn_as_extent, AT(thickness), "of the slab from which a cloud's points are taken (0.1)"},

    {"unit", "m|mm|ft|us-ft", VN_OPTIONS_READING, vn_as_unit, AT(unit), "state or override the files' unit; also cm, km and in"},
    {"translate", "X,Y,Z", VN_OPTIONS_READING, vn_as_position, AT(translate), "move every input; all other coordinates are those after the move"},
    {"columns", "ORDER", VN_OPTIONS_READING, vn_as_text, AT(columns), "the columns of XYZ and CSV, as PNEZD or x,y,z,r,g,b"},
    {"encoding", "NAME", VN_OPTIONS_READING, vn_as_text, AT(encoding), "of text files without a byte-order mark, as windows-1252 (UTF-8)"},
    {"crs", "EPSG:N", VN_OPTIONS_READING, vn_as_text, AT(crs), "state or override the files' coordinate system; also EPSG:N+M, WKT or a PROJ string"},
    {"no_reproject", NULL, VN_OPTIONS_READING, vn_as_switch, AT(no_reproject), "take each file's own numbers, whatever its coordinate system"},
    {"y_up", NULL, VN_OPTIONS_READING, vn_as_switch, AT(y_up), "OBJ, PLY, XYZ and PTX have Y up"},
    {"z_up", NULL, VN_OPTIONS_READING, vn_as_switch, AT(z_up), "glTF has Z up"},
    {"local", NULL, VN_OPTIONS_READING, vn_as_switch, AT(local), "leave out an IFC file's map conversion"},
    {"as_heights", NULL, VN_OPTIONS_READING, vn_as_switch, AT(as_heights), "a GeoTIFF holds heights, whatever its samples suggest"},
    {"as_picture", NULL, VN_OPTIONS_READING, vn_as_switch, AT(as_picture), "a GeoTIFF is a photo, whatever its samples suggest"},
    {"keep_remote", NULL, VN_OPTIONS_READING, vn_as_switch, AT(keep_remote), "load LandXML components that lie far from the rest"},
    {"allow_outside", NULL, VN_OPTIONS_READING, vn_as_switch, AT(allow_outside), "let glTF, OBJ and PLY use files outside their folder"},
    {"threads", "N", VN_OPTIONS_READING, vn_as_positive, AT(threads), "how many cores to use (all)", 257},
    {"memory", "SIZE", VN_OPTIONS_MEMORY, vn_as_bytes, AT(memory), "LAS, LAZ and E57 that need more are streamed, and GeoTIFF reduced, as 500MB or 4GB (half the machine's)"},
    {"hide", "NAME", VN_OPTIONS_FILTER, vn_as_names, AT(hide), "hide an object or model; repeatable"},
    {"isolate", "NAME", VN_OPTIONS_FILTER, vn_as_names, AT(isolate), "show only these objects or models; repeatable"},
    {"where", "KEY=VALUE", VN_OPTIONS_FILTER | VN_OPTIONS_OBJECTS, vn_as_conditions, AT(where), "keep only objects of that class, storey or property; also !=, < and >; repeatable"},
    {"section", "PX,PY,PZ,NX,NY,NZ", VN_OPTIONS_CLIP, vn_as_sections, AT(sections), "remove the side that the normal points to; repeatable"},
    {"crop", "X0,Y0,Z0,X1,Y1,Z1", VN_OPTIONS_CLIP, vn_as_crop, AT(crop), "keep the inside of a box"},
    {"crop_rotate", "DEG", VN_OPTIONS_CLIP, vn_as_number, AT(crop_rotate), "turn that box counter-clockwise about its centre"},

    {"eye", "X,Y,Z", VN_OPTIONS_CAMERA, vn_as_position, AT(eye), "where the camera is (fit the scene)"},
    {"target", "X,Y,Z", VN_OPTIONS_CAMERA, vn_as_position, AT(target), "what it looks at (the scene's middle)"},
    {"up", "X,Y,Z", VN_OPTIONS_CAMERA, vn_as_direction, AT(up), "which way is up (+Z, or +Y when looking straight down)"},
    {"view", "top|north|south|east|west", VN_OPTIONS_CAMERA, vn_as_choice, AT(view), "fit the scene as seen from that side"},
    {"plan", "STOREY", VN_OPTIONS_CAMERA, vn_as_text, AT(plan), "cut 1.2 m above that storey's floor, and look straight down at it"},
    {"fov", "DEG", VN_OPTIONS_CAMERA, vn_as_positive, AT(fov), "the vertical field of view (45)", 180},
    {"ortho", "HEIGHT", VN_OPTIONS_CAMERA, vn_as_extent, AT(ortho), "an orthographic view of that height"},
    {"near", "M", VN_OPTIONS_CAMERA, vn_as_extent, AT(near_distance), "the near plane (1mm)"},
    {"size", "WxH", VN_OPTIONS_CAMERA, vn_as_viewport, AT(size), "pixels (1280x720)"},
    {"msaa", "1|4", VN_OPTIONS_CAMERA, vn_as_choice, AT(msaa), "samples for each pixel (4)"},
    {"point_size", "PX", VN_OPTIONS_CAMERA, vn_as_positive, AT(point_size), "the width of points, up to 64 (from their spacing)", 64.5},
    {"color", "auto|rgb|class|intensity|height", VN_OPTIONS_CAMERA, vn_as_choice, AT(color), "how to colour points (auto)"},
    {"color_by", "KEY", VN_OPTIONS_CAMERA, vn_as_text, AT(color_by), "colour objects by class, storey or a property, with a legend"},
    {"sun", "DX,DY,DZ", VN_OPTIONS_CAMERA, vn_as_direction, AT(sun), "the direction toward the sun"},
    {"shadows", NULL, VN_OPTIONS_CAMERA, vn_as_switch, AT(shadows), "cast shadows"},
    {"no_edges", NULL, VN_OPTIONS_CAMERA, vn_as_switch, AT(no_edges), "leave out the dark lines at outlines, creases and joints"},
    {"no_ambient_occlusion", NULL, VN_OPTIONS_CAMERA, vn_as_switch, AT(no_ambient_occlusion), "leave out the shading of corners and hollows"},
    {"xray", NULL, VN_OPTIONS_CAMERA, vn_as_switch, AT(xray), "fade all but what is highlighted"},
    {"background", "RRGGBB", VN_OPTIONS_CAMERA, vn_as_color, AT(background), "a plain background"},
    {"unlit", NULL, VN_OPTIONS_CAMERA, vn_as_switch, AT(unlit), "plain colours: no lighting, tone mapping, outlines, gizmos or legend"},
    {"full_detail", NULL, VN_OPTIONS_CAMERA, vn_as_switch, AT(full_detail), "draw every point and triangle, with no level of detail"},
    {"no_gizmos", NULL, VN_OPTIONS_CAMERA, vn_as_switch, AT(no_gizmos), "leave out the frames of section planes"},
    {"time", "ISO8601", VN_OPTIONS_SKY, vn_as_time, AT(time), "the scene's time, UTC; it gives a georeferenced site its true sun"},
    {"frame", "NAME", VN_OPTIONS_SKY, vn_as_text, AT(frame), "the frame of all coordinates: BODY, BODY:fixed or a site's model"},
    {"look_at", "NAME", VN_OPTIONS_SKY, vn_as_text, AT(look_at), "aim at a body, model or object, and fit it unless `eye` is given"},
    {"behind", "BODY", VN_OPTIONS_SKY, vn_as_text, AT(behind), "follow what `look_at` names, with this body in view behind it"},
    {"distance", "M", VN_OPTIONS_SKY, vn_as_extent, AT(distance), "follow what `look_at` names from this far away (so that all of it shows)"},
    {"through", "INSTRUMENT", VN_OPTIONS_SKY, vn_as_text, AT(through), "look through a craft's instrument, from a scene file or SPICE, with light time"},
    {"site", "BODY,LAT,LON[,H]", VN_OPTIONS_SKY, vn_as_text, AT(site), "stand the data files on a body"},
    {"map", "BODY=FILE", VN_OPTIONS_SKY, vn_as_names, AT(maps), "a body's colours, as PNG or JPEG; repeatable"},
    {"elevation", "BODY=FILE", VN_OPTIONS_SKY, vn_as_names, AT(elevations), "a body's terrain, as raw 16-bit metres from 0 E; repeatable"},
    {"stars", "FILE.csv", VN_OPTIONS_SKY, vn_as_text, AT(stars), "a star catalogue, in place of the built-in one"},
    {"no_labels", NULL, VN_OPTIONS_SKY, vn_as_switch, AT(no_labels), "leave out the names of bodies"},
    {"no_traces", NULL, VN_OPTIONS_SKY, vn_as_switch, AT(no_traces), "leave out the orbits of bodies"},
    {"frames", "N", VN_OPTIONS_FLY, vn_as_positive, AT(frames), "how many pictures (120)", 1e6},
    {"fps", "N", VN_OPTIONS_FLY, vn_as_positive, AT(fps), "pictures a second in a film (30)", 1000},
    {"sheet", "OUT.png", VN_OPTIONS_FLY, vn_as_text, AT(sheet), "put them all on one contact sheet, with their times or distances"},
    {"save", "SCENE.json", VN_OPTIONS_RENDER | VN_OPTIONS_WINDOW, vn_as_text, AT(save), "where the view is saved as a scene file"},
    {"software", NULL, VN_OPTIONS_GPU, vn_as_switch, AT(software), "use the software adapter even beside a real GPU"},

    {"out_unit", VN_UNIT_CHOICES, VN_OPTIONS_COMMON, vn_as_choice, AT(out_unit), "of text, tables, drawings and reports; with feet, volumes are cubic yards"},
    {"strict", NULL, VN_OPTIONS_COMMON, vn_as_switch, AT(strict), "fail at the first warning"},
};
/* clang-format on */
_Static_assert(VN_COUNT(options) <= VN_MAX_OPTIONS, "vn_job_settings.given is too short");

/* NULL if the job does not take it. */
static const option *find_option(const vn_job *job, const char *name)
{
    unsigned groups = job->kind->options | VN_OPTIONS_COMMON;
    for (const option *row = options; row < options + VN_COUNT(options); row++)
        if ((row->groups & groups) && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

bool vn_job_has(const vn_job *job, const char *name)
{
    const option *row = find_option(job, name);
    return row && job->settings.given[row - options];
}

static vn_status parse_value(vn_job *job, const option *row, const char *text, vn_error *err)
{
    char *kept = vn_job_memory(job, strlen(text) + 1, 1);
    if (!kept)
        return vn_fail_memory(err);
    memcpy(kept, text, strlen(text) + 1);

    vn_job_settings changed = job->settings; /* so that a bad value changes nothing */
    void *field = (char *)&changed + row->field;
    VN_TRY(row->parse(&(vn_value){kept, row->form, row->below, &job->host.allocator}, field, err));
    changed.given[row - options] = row->form ? true : *(bool *)field;
    job->settings = changed;
    return VN_OK;
}

vn_status vn_job_set(vn_job *job, const char *name, const char *value, vn_error *err)
{
    VN_REQUIRE(job && name, err);
    if (job->started)
        return vn_fail(err, VN_BAD_ARGUMENT, "the job has already run");
    const option *row = find_option(job, name);
    if (!row)
        return vn_fail_as(err, VN_BAD_ARGUMENT, "option_unknown", "'%.200s' is not an option of %s",
                          name, job->kind->name);
    vn_error cause;
    const char *implied = row->form ? "" : "true";
    vn_status status = parse_value(job, row, value ? value : implied, &cause);
    if (!status)
        return VN_OK;
    vn_error_set(err, status, status == VN_OUT_OF_MEMORY ? NULL : "option_invalid", "`%s`: %s",
                 name, cause.message);
    vn_blame_option(err, name);
    return status;
}

static bool is_name_list(const option *row)
{
    return row->parse == vn_as_names || row->parse == vn_as_conditions;
}

static bool is_repeatable(const option *row)
{
    return is_name_list(row) || row->parse == vn_as_pixels || row->parse == vn_as_positions ||
           row->parse == vn_as_sections;
}

vn_status vn_job_get_option_info(const char *job, size_t index, vn_job_option_info *out,
                                 vn_error *err)
{
    unsigned groups = ~0U;
    if (job) {
        const vn_job_kind *kind;
        VN_TRY(vn_find_job_kind(job, &kind, err));
        groups = kind->options | VN_OPTIONS_COMMON;
    }
    size_t passed = 0;
    for (const option *row = options; row < options + VN_COUNT(options); row++) {
        if (!(row->groups & groups))
            continue;
        if (passed == index) {
            vn_job_option_info info = {0, row->name, row->form, row->help, is_repeatable(row)};
            return vn_sized_write(out, &info, sizeof info, err);
        }
        passed++;
    }
    return vn_fail(err, VN_OUT_OF_RANGE, "there are only %zu options", passed);
}

void vn_job_free_settings(vn_job *job)
{
    for (const option *row = options; row < options + VN_COUNT(options); row++)
        if (is_name_list(row))
            vn_free(&job->host.allocator,
                    ((vn_name_list *)((char *)&job->settings + row->field))->items);
    vn_free(&job->host.allocator, job->settings.pixels.items);
    vn_free(&job->host.allocator, job->settings.scanners.items);
    vn_free(&job->host.allocator, job->settings.corners.items);
}
