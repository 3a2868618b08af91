/* The nearest point of a surface, and the signed distance to it.

   Points come in small groups that lie close together. Where few faces are within reach of a group,
   they are gathered in one walk of the tree, and bounds tell each point which to try (nearby.h).
   Otherwise each point walks the tree itself. Either way f64 geometry decides. */
#include "geometry/ray.h"
#include "query/trees/nearby.h"

enum { FEWEST_TO_GATHER = 3, PAUSED_GROUPS = 15 };

static const vn_nearest unmatched = {.distance = NAN, .face = VN_NONE};

/* Whether the point is clearly farther than sqrt(squared) outside one of the edges. A sliver's
   normal is too poor to tell by. Corners are about the point. */
static bool is_beside(const vn_vec3 corners[3], double squared)
{
    vn_vec3 normal = vn_triangle_normal(corners);
    double area_squared = vn_dot(normal, normal), perimeter_squared = 0, excess = -INFINITY;
    for (int i = 0; i < 3; i++) {
        vn_vec3 edge = vn_sub(corners[(i + 1) % 3], corners[i]);
        double edge_squared = vn_dot(edge, edge);
        /* Both are squared distances, times those of the edge and the normal, to save dividing. */
        double inward = vn_dot(vn_cross(corners[i], edge), normal);
        double outside = -inward * fabs(inward);
        double allowed = (1.001 * squared + 1e-16 * edge_squared) * edge_squared * area_squared;
        excess = vn_max(excess, outside - allowed);
        perimeter_squared += edge_squared;
    }
    return (excess > 0) & (area_squared > 1e-8 * perimeter_squared * perimeter_squared);
}

/* Of equally near faces the first is kept, so that the order of trying does not matter. */
static void keep_nearer(const vn_vec3 corners[3], uint32_t face, vn_near_face *best)
{
    vn_closest found = vn_closest_on_triangle(corners);
    bool is_nearer = found.squared < best->closest.squared ||
                     (found.squared == best->closest.squared && face < best->face);
    if (!is_nearer)
        return;
    /* Field by field: a copy of the whole would go through memory, and wait for it there. */
    best->closest.offset = vn_vec(found.offset.x, found.offset.y, found.offset.z);
    best->closest.squared = found.squared;
    best->closest.corners = found.corners;
    best->closest.behind = found.behind;
    best->face = face;
}

static vn_near_face walk_to_nearest(const vn_surface *surface, vn_vec3 point, double limit)
{
    vn_near_face best = {{.squared = limit * limit}, VN_NONE};
    vn_walk walk;
    vn_walk_around(&walk, &surface->tree, (vn_box){point, point});
    while (vn_walk_near(&walk, best.closest.squared)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = surface->tree.items[place];
            vn_vec3 corners[3];
            vn_face_corners(surface, face, point, corners);
            bool box_is_near =
                vn_triangle_gap_squared(corners) <= best.closest.squared * (1 + 1e-9);
            if (box_is_near && !is_beside(corners, best.closest.squared))
                keep_nearer(corners, face, &best);
        }
    }
    return best;
}

/* For the point at `place` in the group. */
static void find_among(const vn_surface *surface, const vn_nearby *nearby, size_t place,
                       vn_vec3 point, double reach, vn_near_face *best)
{
    const double margin = 1 + 0x1p-18; /* for the rounding of bounds */
    best->closest.squared = reach * reach;
    best->face = VN_NONE;
    if (!nearby->count || nearby->least[place] > best->closest.squared * margin)
        return;
    vn_vec3 corners[3];
    size_t likeliest = (size_t)nearby->likeliest[place];
    vn_face_corners(surface, nearby->faces[likeliest], point, corners);
    keep_nearer(corners, nearby->faces[likeliest], best);
    if (nearby->second_least[place] > best->closest.squared * margin)
        return;
    for (size_t i = 0; i < nearby->count; i++) {
        if (i == likeliest || nearby->bounds[i][place] > best->closest.squared * margin)
            continue;
        vn_face_corners(surface, nearby->faces[i], point, corners);
        keep_nearer(corners, nearby->faces[i], best);
    }
}

static vn_box box_around(const vn_vec3 *points, size_t count)
{
    vn_box box = vn_empty_box();
    for (size_t i = 0; i < count; i++)
        vn_box_add(&box, points[i]);
    return box;
}

/* The place, in the middle three quarters, of the point that is farthest from the one before it. */
static size_t widest_gap(const vn_vec3 *points, size_t count)
{
    size_t widest = count / 2;
    double most = 0;
    for (size_t i = count / 8 + 1; i < count - count / 8; i++) {
        vn_vec3 step = vn_sub(points[i], points[i - 1]);
        double squared = vn_dot(step, step);
        widest = squared > most ? i : widest;
        most = vn_max(squared, most);
    }
    return widest;
}

/* Finds the nearest faces within reach. Where too many are near the points, they are cut in two,
   again and again. Returns whether gathering served any of them. */
static bool search_in_pieces(const vn_surface *surface, const vn_vec3 *points, size_t count,
                             vn_box around, double reach, vn_near_face *faces)
{
    size_t ends[VN_GROUP_POINTS], waiting = 0; /* of the pieces after this one, the next last */
    bool served = false;
    vn_nearby nearby;
    for (size_t first = 0, end = count; first < count;) {
        size_t length = end - first;
        vn_box box = length == count ? around : box_around(points + first, length);
        bool gathered =
            length >= FEWEST_TO_GATHER && vn_gather_nearby(surface, box, reach, &nearby);
        if (!gathered && length >= 2 * FEWEST_TO_GATHER) {
            ends[waiting++] = end;
            end = first + widest_gap(points + first, length);
            continue;
        }
        if (gathered) {
            vn_bound_nearby(&nearby, points + first, length, box);
            for (size_t i = first; i < end; i++)
                find_among(surface, &nearby, i - first, points[i], reach, &faces[i]);
        } else {
            for (size_t i = first; i < end; i++)
                faces[i] = walk_to_nearest(surface, points[i], reach);
        }
        served |= gathered;
        first = end;
        end = waiting ? ends[--waiting] : count;
    }
    return served;
}

/* A search that starts with a tight bound meets few faces. The guess follows the recent distances,
   and where it proves too small the search is made again. Returns the greatest distance. */
static double find_faces(const vn_surface *surface, const vn_vec3 *points, size_t count,
                         vn_box around, vn_search *search, vn_near_face *faces)
{
    double reach = vn_min(search->guess, search->limit), farthest_squared = 0;
    if (search->pause || search->guess == INFINITY) {
        search->pause -= search->pause > 0;
        for (size_t i = 0; i < count; i++)
            faces[i] = walk_to_nearest(surface, points[i], reach);
    } else if (!search_in_pieces(surface, points, count, around, reach, faces)) {
        search->pause = PAUSED_GROUPS;
    }
    for (size_t i = 0; i < count; i++) {
        if (faces[i].face == VN_NONE && reach < search->limit)
            faces[i] = walk_to_nearest(surface, points[i], search->limit);
        if (faces[i].face != VN_NONE)
            farthest_squared = vn_max(farthest_squared, faces[i].closest.squared);
    }
    double farthest = sqrt(farthest_squared);
    double fading = search->guess < INFINITY ? search->guess * 0.7 : 0;
    search->guess = vn_max(1.25 * farthest, fading);
    return farthest;
}

/* Whether only one object is within `reach` of a group of points. */
static bool is_alone(const vn_surface *surface, const vn_near_face *first, vn_box around,
                     double reach)
{
    if (surface->objects.count == 1)
        return true;
    return first->face != VN_NONE &&
           !vn_may_have_neighbour(surface, surface->faces.items[first->face].object, around, reach);
}

static vn_nearest with_sign(const vn_surface *surface, vn_vec3 point, vn_near_face *near,
                            bool shared)
{
    bool simple =
        !shared && near->closest.corners == VN_ON_FACE && vn_face_tells_side(surface, near->face);
    bool negative = simple ? near->closest.behind : vn_is_negative(surface, point, shared, near);
    double distance = sqrt(near->closest.squared);
    return (vn_nearest){negative ? 0 - distance : distance, vn_add(point, near->closest.offset),
                        near->face, shared};
}

VN_WIDE void vn_surface_nearest(const vn_surface *surface, const vn_vec3 *points, size_t count,
                                vn_search *search, vn_nearest *found)
{
    vn_box around = box_around(points, count);
    vn_near_face faces[VN_GROUP_POINTS];
    double farthest = find_faces(surface, points, count, around, search, faces);
    bool alone = count && is_alone(surface, &faces[0], around, farthest + search->margin);
    for (size_t i = 0; i < count; i++) {
        if (faces[i].face == VN_NONE) {
            found[i] = unmatched;
            continue;
        }
        bool shared =
            !alone && vn_has_neighbour(surface, surface->faces.items[faces[i].face].object,
                                       points[i], sqrt(faces[i].closest.squared) + search->margin);
        found[i] = with_sign(surface, points[i], &faces[i], shared);
    }
}

vn_nearest vn_surface_closest(const vn_surface *surface, vn_vec3 point, double limit)
{
    vn_near_face near = walk_to_nearest(surface, point, limit);
    if (near.face == VN_NONE)
        return unmatched;
    return (vn_nearest){sqrt(near.closest.squared), vn_add(point, near.closest.offset), near.face};
}

vn_nearest vn_surface_vertical(const vn_surface *surface, vn_vec3 point, const vn_search *search)
{
    const vn_shear upward = vn_shear_of(vn_vec(0, 0, 1));
    vn_nearest best = {.distance = search->limit, .face = VN_NONE};
    vn_box plumb_line = {vn_vec(point.x, point.y, surface->bounds.min.z),
                         vn_vec(point.x, point.y, surface->bounds.max.z)};
    vn_walk walk;
    vn_walk_around(&walk, &surface->tree, plumb_line);
    while (vn_walk_near(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = surface->tree.items[place];
            vn_vec3 corners[3];
            vn_meeting met;
            vn_face_corners(surface, face, point, corners);
            if (!vn_ray_meets(&upward, corners, &met))
                continue;
            double size = fabs(met.t), least = fabs(best.distance);
            if (size < least || (size == least && face < best.face)) {
                best.distance = 0 - met.t; /* never -0 */
                best.face = face;
            }
        }
    }
    if (best.face == VN_NONE)
        return unmatched;
    best.foot = vn_vec(point.x, point.y, point.z - best.distance);
    best.shared = surface->objects.count > 1 &&
                  vn_has_vertical_neighbour(surface, surface->faces.items[best.face].object, point,
                                            fabs(best.distance) + search->margin);
    return best;
}
