/* Contours of triangles: where each level meets them, with no grid and no smoothing.

   A level that passes through a triangle gives a segment. One that lies along an edge gives that
   edge once, unless only level triangles border it, so a flat spot gives its outline. One that
   touches only a corner gives nothing. Both triangles of an edge calculate the same point on it,
   so segments are chained by equal ends. Levels are swept upward, with the triangles that they
   reach. */
#include "base/number.h"
#include "query/chains.h"
#include "query/trees/surface.h"

#include <vernier/terrain.h>

#define ON_LEVEL 1e-9 /* metres: 3 x 0.1 is not the double that a file means by 0.3 */
enum { MOST_LEVELS = 100000, MOST_SEGMENTS = 100000000 };

typedef struct {
    const vn_allocator *mem;
    vn_contour_options given;
    vn_status (*visit)(void *user, const vn_contour *contour);
    void *user;
    vn_surface surface;
    double base;        /* the height of the surface's origin */
    double first_level; /* in intervals */
    size_t level_count;
    uint32_t *first_face, *next_face; /* lists of faces, by the first level that they reach */

    vn_contour contour; /* of the level at hand */
    vn_cut_segments segments;
    vn_map edges; /* on that level, which have been given */
    VN_ARRAY(vn_pos) points;
} sweeping;

/* The lowest and the highest level that a face may reach, counted from the first. */
static void levels_of(const sweeping *s, size_t face, double *lowest, double *highest)
{
    vn_vec3 at[3];
    vn_face_corners(&s->surface, face, vn_splat(0), at);
    double low = s->base + vn_min(at[0].z, vn_min(at[1].z, at[2].z)) - 2 * ON_LEVEL;
    double high = s->base + vn_max(at[0].z, vn_max(at[1].z, at[2].z)) + 2 * ON_LEVEL;
    *lowest = ceil(low / s->given.interval) - s->first_level;
    *highest = floor(high / s->given.interval) - s->first_level;
}

static bool cut_face(sweeping *s, size_t face, double level)
{
    const uint32_t *corners = s->surface.faces.items[face].corners;
    vn_vec3 at[3];
    int sides[3];
    vn_face_corners(&s->surface, face, vn_splat(0), at);
    for (int i = 0; i < 3; i++)
        sides[i] = (at[i].z > level + ON_LEVEL) - (at[i].z < level - ON_LEVEL);
    vn_vec3 ends[3];
    uint32_t touched[3];
    size_t end_count = 0, touch_count = 0;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        vn_vec3 low = at[sides[i] < 0 ? i : next], high = at[sides[i] < 0 ? next : i];
        if (sides[i] == 0) {
            touched[touch_count++] = corners[i];
            ends[end_count++] = at[i];
        } else if (sides[i] == -sides[next]) {
            ends[end_count++] = vn_lerp(low, high, (level - low.z) / (high.z - low.z));
        }
    }
    if (end_count != 2)
        return true;
    ends[0].z = ends[1].z = 0;
    size_t edges_before = s->edges.count;
    if (touch_count == 2 && !vn_map_slot(s->mem, &s->edges, vn_edge_key(touched[0], touched[1])))
        return false;
    bool was_given = touch_count == 2 && s->edges.count == edges_before;
    if (was_given || vn_equal(ends[0], ends[1]))
        return true;
    return vn_push(s->mem, &s->segments, (vn_cut_segment){{ends[0], ends[1]}});
}

static vn_status take_chain(void *context, const vn_vec3 *points, size_t count, vn_error *err)
{
    sweeping *s = context;
    s->contour.closed = vn_equal(points[0], points[count - 1]);
    count -= s->contour.closed;
    if (!vn_reserve(s->mem, &s->points, count))
        return vn_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        s->points.items[i] = s->surface.origin;
        VN_TRY(vn_pos_offset(&s->points.items[i], points[i].at, err));
        s->points.items[i].axis[2] = vn_fixed_as_written(s->contour.height);
    }
    s->contour.points = s->points.items;
    s->contour.count = count;
    return s->visit(s->user, &s->contour);
}

static vn_status list_faces(sweeping *s, vn_error *err)
{
    double interval = s->given.interval, margin = 4 * ON_LEVEL;
    s->base = vn_pos_metres(&s->surface.origin).z;
    s->first_level = ceil((s->base + s->surface.bounds.min.z - margin) / interval);
    double levels =
        floor((s->base + s->surface.bounds.max.z + margin) / interval) - s->first_level + 1;
    if (!(levels <= MOST_LEVELS) || fabs(s->base) > VN_WORLD_LIMIT)
        return vn_fail(err, VN_OUT_OF_RANGE, "`interval` gives %s levels, past the limit of %d",
                       vn_decimal(levels, 0).text, MOST_LEVELS);
    s->level_count = (size_t)levels;
    if (!vn_new(s->mem, s->first_face, s->level_count + 1) ||
        !vn_new(s->mem, s->next_face, s->surface.faces.count))
        return vn_fail_memory(err);
    memset(s->first_face, 0xff, (s->level_count + 1) * sizeof *s->first_face);
    double segments = 0;
    for (uint32_t face = 0; face < s->surface.faces.count; face++) {
        double lowest, highest;
        levels_of(s, face, &lowest, &highest);
        if (lowest > highest)
            continue;
        segments += highest - lowest + 1;
        uint32_t *first = &s->first_face[(size_t)vn_clamp(lowest, 0, levels)];
        s->next_face[face] = *first;
        *first = face;
    }
    if (segments > MOST_SEGMENTS)
        return vn_fail(err, VN_OUT_OF_RANGE, "`interval` gives %s segments, past the limit of %d",
                       vn_decimal(segments, 0).text, MOST_SEGMENTS);
    return VN_OK;
}

/* A face that reaches higher moves on to the next level's list. */
static vn_status trace_level(sweeping *s, size_t index, vn_error *err)
{
    double number = s->first_level + (double)index, height = number * s->given.interval;
    s->contour = VN_INIT(vn_contour, .height = round(height * 1e9) / 1e9 + 0.0,
                         .major = fmod(number, (double)s->given.major_every) == 0);
    s->segments.count = 0;
    vn_map_free(s->mem, &s->edges);
    for (uint32_t face = s->first_face[index], next; face != VN_NONE; face = next) {
        next = s->next_face[face];
        if (!cut_face(s, face, height - s->base))
            return vn_fail_memory(err);
        double lowest, highest;
        levels_of(s, face, &lowest, &highest);
        if (highest > (double)index) {
            s->next_face[face] = s->first_face[index + 1];
            s->first_face[index + 1] = face;
        }
    }
    return vn_chain_segments(s->mem, &s->segments, take_chain, s, err);
}

static vn_status sweep(const vn_scene *scene, sweeping *s, vn_error *err)
{
    VN_TRY(vn_surface_copy(scene, s->given.objects, s->given.object_count, NULL, false, &s->surface,
                           err));
    if (!s->surface.faces.count)
        return vn_fail(err, VN_BAD_ARGUMENT, "there are no triangles to draw contours of");
    VN_TRY(list_faces(s, err));
    for (size_t i = 0; i < s->level_count; i++)
        VN_TRY(trace_level(s, i, err));
    return VN_OK;
}

vn_status vn_scene_visit_contours(const vn_scene *scene, const vn_contour_options *options,
                                  vn_status (*visit)(void *user, const vn_contour *contour),
                                  void *user, vn_error *err)
{
    VN_REQUIRE(scene && visit, err);
    sweeping s = {&scene->host.mem, .visit = visit, .user = user};
    VN_TRY(vn_sized_read(&s.given, sizeof s.given, options, err));
    if (!(s.given.interval >= 1e-6 && s.given.interval <= VN_WORLD_LIMIT))
        return vn_fail(err, VN_BAD_ARGUMENT, "`interval` must be from 1e-6 to 1e9 m");
    s.given.major_every = s.given.major_every ? s.given.major_every : 5;
    vn_status status = sweep(scene, &s, err);
    vn_surface_free(&s.surface);
    vn_map_free(s.mem, &s.edges);
    const void *blocks[] = {s.first_face, s.next_face, s.segments.items, s.points.items};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(s.mem, blocks[i]);
    return status;
}
