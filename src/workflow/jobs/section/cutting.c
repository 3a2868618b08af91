/* Cutting the scene across and along an alignment. A long section is cut along chords of the centre
   line, each in its own strip of a vertical plane, and the pieces are joined again. */
#include "base/sort.h"
#include "workflow/jobs/section/section.h"

/* Metres. */
#define DEFAULT_THICKNESS 0.1
#define STRIP_REACH 1e5 /* as good as no limit */
#define LONGEST_CHORD 20.0
#define MOST_SAGITTA 0.002
#define JOINING_GAP 1e-5
enum { MOST_CUTS = 100000 };

double vn_cut_thickness(const vn_job *job)
{
    return job->settings.thickness > 0 ? job->settings.thickness : DEFAULT_THICKNESS;
}

static vn_vec3 offset_between(const vn_pos *from, const vn_pos *to)
{
    vn_vec3 offset;
    vn_pos_delta(to, from, offset.at);
    return offset;
}

/* Keeps what lies from `low` to `high` metres from a place, in a level direction. */
static vn_status crop_to_strip(vn_job *job, const vn_pos *place, vn_vec3 along, double low,
                               double high)
{
    double c = along.x, s = -along.y;
    vn_crop strip = {.corner = *place,
                     .size = {high - low, 2 * STRIP_REACH, 2 * STRIP_REACH},
                     .rotation = {c, s, 0, -s, c, 0, 0, 0, 1}};
    double to_corner[] = {low * c - STRIP_REACH * s, -low * s - STRIP_REACH * c, -STRIP_REACH};
    VN_TRY(vn_pos_offset(&strip.corner, to_corner, &job->err));
    return vn_scene_set_crop(job->scene, &strip, &job->err);
}

vn_status vn_plane_across(vn_job *job, const vn_station *station, vn_section *plane)
{
    double bearing = station->bearing * VN_PI / 180, half = job->settings.width / 2;
    *plane = (vn_section){station->position, {-sin(bearing), -cos(bearing), 0}};
    vn_vec3 right = vn_vec(cos(bearing), -sin(bearing), 0);
    return half > 0 ? crop_to_strip(job, &station->position, right, -half, half) : VN_OK;
}

/* ---- Keeping curves ---- */

typedef struct {
    vn_cuts *cuts;
    vn_pos origin;
    vn_xy at_origin;
    vn_vec3 right, up;
    bool is_along;
} keeping;

static vn_status keep_curve(void *user, const vn_section_curve *curve)
{
    const keeping *k = user;
    vn_cuts *cuts = k->cuts;
    if (k->is_along && curve->object.id == cuts->alignment.id)
        return VN_OK;
    const vn_allocator *mem = &cuts->job->host.allocator;
    vn_cut_curve kept = {curve->object, curve->closed, curve->loose, cuts->places.count,
                         (size_t)curve->count};
    double run = vn_dot(offset_between(curve->points, &curve->points[kept.count - 1]), k->right);
    bool is_reversed = k->is_along && run < 0;
    bool ok = vn_push(mem, &cuts->curves, kept);
    for (size_t i = 0; ok && i < kept.count; i++) {
        const vn_pos *point = &curve->points[is_reversed ? kept.count - 1 - i : i];
        vn_vec3 offset = offset_between(&k->origin, point);
        vn_xy place = {k->at_origin.x + vn_dot(offset, k->right),
                       k->at_origin.y + vn_dot(offset, k->up)};
        ok = vn_push(mem, &cuts->positions, *point) && vn_push(mem, &cuts->places, place);
    }
    return ok ? VN_OK : vn_fail_memory(&cuts->job->err);
}

static vn_status keep_section(keeping *k, const vn_section *plane)
{
    vn_job *job = k->cuts->job;
    return vn_scene_visit_section(job->scene, plane, vn_cut_thickness(job), keep_curve, k,
                                  &job->err);
}

/* With the curves from `cut.first` on. */
static vn_status end_cut(vn_cuts *cuts, vn_cut cut)
{
    cut.count = cuts->curves.count - cut.first;
    return vn_push(&cuts->job->host.allocator, &cuts->cuts, cut) ? VN_OK
                                                                 : vn_fail_memory(&cuts->job->err);
}

vn_status vn_cut_plane(vn_cuts *cuts, const vn_section *plane, const vn_station *station)
{
    vn_vec3 normal = vn_unit(vn_load(plane->normal));
    bool is_level = normal.x == 0 && normal.y == 0;
    vn_vec3 right = vn_unit(vn_cross(is_level ? vn_vec(0, 1, 0) : vn_vec(0, 0, 1), normal));
    keeping k = {cuts, plane->point, .right = right, .up = vn_cross(normal, right)};
    cuts->is_tilted = normal.z != 0;
    if (!cuts->is_tilted)
        k.at_origin.y = vn_fixed_to_double(plane->point.axis[2]);
    vn_cut cut = {station ? station->station : NAN, NAN, station ? station->region : 0,
                  cuts->curves.count};
    VN_TRY(keep_section(&k, plane));
    return end_cut(cuts, cut);
}

/* ---- Across ---- */

vn_status vn_cut_across(vn_cuts *cuts, const vn_station *station)
{
    vn_section plane;
    VN_TRY(vn_plane_across(cuts->job, station, &plane));
    return vn_cut_plane(cuts, &plane, station);
}

static vn_status station_at(const vn_cuts *cuts, double station, uint32_t region, vn_station *out)
{
    *out = (vn_station){.struct_size = sizeof *out};
    return vn_alignment_position(cuts->job->scene, cuts->alignment, station, region, 0, out,
                                 &cuts->job->err);
}

/* Of each region, or of the one that `region` names. */
static vn_status visit_regions(vn_cuts *cuts, vn_status (*visit)(vn_cuts *cuts, uint32_t region,
                                                                 double from, double to))
{
    vn_job *job = cuts->job;
    vn_alignment_info info = {.struct_size = sizeof info};
    VN_TRY(vn_alignment_get_info(job->scene, cuts->alignment, &info, &job->err));
    uint32_t chosen = (uint32_t)job->settings.region;
    uint32_t last = chosen ? chosen : (uint32_t)info.regions;
    for (uint32_t region = chosen ? chosen : 1; region <= last; region++) {
        double ends[2];
        VN_TRY(vn_alignment_get_region(job->scene, cuts->alignment, region, ends, &job->err));
        VN_TRY(visit(cuts, region, ends[0], ends[1]));
    }
    return VN_OK;
}

static vn_status cut_region_at_intervals(vn_cuts *cuts, uint32_t region, double from, double to)
{
    vn_job *job = cuts->job;
    double step = to < from ? -job->settings.every : job->settings.every;
    double first = ceil(from / step - 1e-9), count = floor(to / step + 1e-9) - first + 1;
    if (count + (double)cuts->cuts.count > MOST_CUTS)
        return vn_job_misuse(job, "`every` would give more than %d sections", MOST_CUTS);
    vn_progress progress = vn_job_progress(job, "cutting", cuts->route.name);
    for (int i = 0; i < (int)count; i++) {
        if (progress.report && !progress.report(progress.user, i / count))
            return vn_fail(&job->err, VN_CANCELLED, "cancelled");
        vn_station station;
        VN_TRY(station_at(cuts, (first + i) * step + 0.0, region, &station));
        VN_TRY(vn_cut_across(cuts, &station));
    }
    return VN_OK;
}

vn_status vn_cut_at_intervals(vn_cuts *cuts)
{
    return visit_regions(cuts, cut_region_at_intervals);
}

/* ---- Along ---- */

/* The station at which the next chord ends: as far as keeps it near the centre line. */
static vn_status end_of_chord(const vn_cuts *cuts, const vn_station *start, uint32_t region,
                              double to, vn_station *end)
{
    double step = vn_clamp(to - start->station, -LONGEST_CHORD, LONGEST_CHORD);
    for (;;) {
        VN_TRY(station_at(cuts, start->station + step, region, end));
        vn_vec3 chord = offset_between(&start->position, &end->position);
        double turn = fmax(fabs(remainder(vn_bearing(chord) - start->bearing, 360)),
                           fabs(remainder(vn_bearing(chord) - end->bearing, 360)));
        double sagitta = fabs(step) * turn * VN_PI / 180 / 4;
        if (!(sagitta > MOST_SAGITTA))
            return VN_OK;
        step /= 2;
    }
}

static vn_status cut_chord(vn_cuts *cuts, const vn_station *start, const vn_station *end)
{
    vn_vec3 chord = offset_between(&start->position, &end->position);
    double length = hypot(chord.x, chord.y);
    if (length == 0)
        return VN_OK;
    vn_vec3 ahead = vn_vec(chord.x / length, chord.y / length, 0);
    keeping k = {cuts,
                 start->position,
                 {start->station, vn_fixed_to_double(start->position.axis[2])},
                 vn_scale(ahead, (end->station - start->station) / length),
                 vn_vec(0, 0, 1),
                 true};
    VN_TRY(crop_to_strip(cuts->job, &start->position, ahead, 0, length));
    return keep_section(&k, &(vn_section){start->position, {ahead.y, -ahead.x, 0}});
}

typedef struct {
    vn_cut_curve curve;
    double start;
} piece;

static int compare_pieces(const void *a, const void *b)
{
    const piece *x = a, *y = b;
    if (x->curve.object.id != y->curve.object.id)
        return VN_COMPARE(x->curve.object.id, y->curve.object.id);
    return x->start != y->start ? VN_COMPARE(x->start, y->start)
                                : VN_COMPARE(x->curve.first, y->curve.first);
}

/* Whether a piece goes on from the last curve, whose points are the last ones. */
static bool continues(const vn_cuts *cuts, const vn_cut_curve *last, const vn_cut_curve *next)
{
    if (last->object.id != next->object.id || last->loose != next->loose)
        return false;
    vn_xy end = cuts->places.items[cuts->places.count - 1], start = cuts->places.items[next->first];
    bool meets = hypot(end.x - start.x, end.y - start.y) < JOINING_GAP;
    return next->loose || (meets && !last->closed && !next->closed);
}

/* Replaces the curves from `first` on by longer ones, whose points are appended. */
static vn_status join_pieces(vn_cuts *cuts, size_t first)
{
    const vn_allocator *mem = &cuts->job->host.allocator;
    size_t count = cuts->curves.count - first, room = 2 * cuts->places.count;
    piece *pieces = vn_job_memory(cuts->job, count, sizeof *pieces);
    if (!pieces || !vn_reserve(mem, &cuts->places, room) ||
        !vn_reserve(mem, &cuts->positions, room))
        return vn_fail_memory(&cuts->job->err);
    for (size_t i = 0; i < count; i++) {
        vn_cut_curve curve = cuts->curves.items[first + i];
        pieces[i] = (piece){curve, cuts->places.items[curve.first].x};
    }
    qsort(pieces, count, sizeof *pieces, compare_pieces);
    cuts->curves.count = first;
    for (size_t i = 0; i < count; i++) {
        const vn_cut_curve *next = &pieces[i].curve;
        bool joins = i > 0 && continues(cuts, &cuts->curves.items[cuts->curves.count - 1], next);
        if (!joins)
            cuts->curves.items[cuts->curves.count++] =
                (vn_cut_curve){next->object, next->closed, next->loose, cuts->places.count};
        for (size_t k = joins && !next->loose; k < next->count; k++) {
            cuts->places.items[cuts->places.count++] = cuts->places.items[next->first + k];
            cuts->positions.items[cuts->positions.count++] = cuts->positions.items[next->first + k];
            cuts->curves.items[cuts->curves.count - 1].count++;
        }
    }
    return VN_OK;
}

/* The alignment's own line is drawn with chords of its own, so its profile is taken afresh. */
static vn_status keep_profile(vn_cuts *cuts, const vn_station *start, const vn_station *end,
                              uint32_t region)
{
    enum { STEPS = 8 };
    const vn_allocator *mem = &cuts->job->host.allocator;
    if (isnan(start->grade) || isnan(end->grade))
        return VN_OK;
    bool ok = vn_push(mem, &cuts->curves,
                      (vn_cut_curve){cuts->alignment, .first = cuts->places.count, STEPS + 1});
    double low = fmin(start->station, end->station), length = fabs(end->station - start->station);
    for (int i = 0; ok && i <= STEPS; i++) {
        vn_station at;
        VN_TRY(station_at(cuts, low + length * i / STEPS, region, &at));
        vn_xy place = {at.station, vn_fixed_to_double(at.position.axis[2])};
        ok = vn_push(mem, &cuts->positions, at.position) && vn_push(mem, &cuts->places, place);
    }
    return ok ? VN_OK : vn_fail_memory(&cuts->job->err);
}

static vn_status cut_region_along(vn_cuts *cuts, uint32_t region, double from, double to)
{
    if (fabs(to - from) > MOST_CUTS * LONGEST_CHORD)
        return vn_fail(&cuts->job->err, VN_OUT_OF_RANGE, "a long section has at most 2,000 km");
    vn_cut cut = {from, to, region, cuts->curves.count};
    vn_station start, end;
    VN_TRY(station_at(cuts, from, region, &start));
    while (fabs(to - start.station) > JOINING_GAP) {
        VN_TRY(end_of_chord(cuts, &start, region, to, &end));
        VN_TRY(cut_chord(cuts, &start, &end));
        VN_TRY(keep_profile(cuts, &start, &end, region));
        if (end.station == start.station) /* too large a number for so short a step */
            break;
        start = end;
    }
    VN_TRY(join_pieces(cuts, cut.first));
    return end_cut(cuts, cut);
}

vn_status vn_cut_along(vn_cuts *cuts)
{
    return visit_regions(cuts, cut_region_along);
}
