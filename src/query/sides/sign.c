/* The side of the surface that a point is on. For an object that is one sheet, the nearest face
   tells. For any other, each of its shells around the point is asked: by its nearest face if that
   is at hand, and otherwise by its winding number. */
#include "query/trees/surface.h"
#include "query/trees/walk.h"

enum { MOST_TIES = 32 };

/* The nearest face of each sheet that is as near as any, the very nearest first. */
typedef struct {
    vn_near_face at[MOST_TIES];
    size_t count;
} ties;

static uint32_t object_of(const vn_surface *surface, const vn_near_face *near)
{
    return surface->faces.items[near->face].object;
}

static const vn_sheet *sheet_of(const vn_surface *surface, const vn_near_face *near)
{
    return &surface->sides.sheets.items[surface->sides.sheet_of[near->face]];
}

static uint32_t fan_size(const vn_sides *sides, uint32_t vertex)
{
    return sides->fan_starts[vertex + 1] - sides->fan_starts[vertex];
}

/* At an edge or a vertex one face's normal can give the wrong side. The sum of the normals of all
   the sheet's faces there, weighted by angle, cannot (Baerentzen and Aanaes 2005). A face without
   area has no normal to add, and sets `doubtful`. */
static vn_vec3 pseudonormal(const vn_surface *surface, const vn_near_face *near, bool *doubtful)
{
    const vn_sides *sides = &surface->sides;
    const uint32_t *own = surface->faces.items[near->face].corners;
    unsigned spanned = near->closest.corners;
    uint32_t hub = own[__builtin_ctz(spanned)], rim = own[31 - __builtin_clz(spanned)];
    if (fan_size(sides, rim) < fan_size(sides, hub)) { /* an edge's faces are at both of its ends */
        uint32_t other_end = rim;
        rim = hub;
        hub = other_end;
    }
    vn_vec3 sum = {0};
    for (uint32_t i = sides->fan_starts[hub]; i < sides->fan_starts[hub + 1]; i++) {
        uint32_t face = sides->fans[i];
        const uint32_t *other = surface->faces.items[face].corners;
        bool reaches_rim = other[0] == rim || other[1] == rim || other[2] == rim;
        if (!reaches_rim || sides->sheet_of[face] != sides->sheet_of[near->face])
            continue;
        vn_vec3 corners[3];
        vn_face_corners(surface, face, surface->vertices.items[hub], corners);
        int at = other[0] == hub ? 0 : other[1] == hub ? 1 : 2;
        vn_vec3 first = corners[(at + 1) % 3], second = corners[(at + 2) % 3];
        vn_vec3 normal = vn_cross(first, second);
        double length = vn_length(normal);
        if (length <= 1e-8 * (vn_dot(first, first) + vn_dot(second, second))) {
            *doubtful = true;
            continue;
        }
        double weight = hub == rim ? atan2(length, vn_dot(first, second)) : 1;
        sum = vn_along(sum, normal, weight / length);
    }
    return sum;
}

static bool is_behind(const vn_surface *surface, vn_vec3 point, const vn_near_face *near)
{
    if (near->closest.corners == VN_ON_FACE)
        return near->closest.behind;
    bool doubtful = false;
    vn_vec3 normal = pseudonormal(surface, near, &doubtful);
    const vn_sheet *sheet = sheet_of(surface, near);
    if (!doubtful || sheet->kind != VN_SHEET_CLOSED)
        return vn_dot(near->closest.offset, normal) > 0;
    const vn_shell *shell = &surface->sides.shells.items[sheet->shell];
    return vn_shell_holds(surface, shell, point) == (shell->outer == VN_NONE);
}

static bool is_nearer(const vn_near_face *a, const vn_near_face *b)
{
    return a->closest.squared != b->closest.squared ? a->closest.squared < b->closest.squared
                                                    : a->face < b->face;
}

static void add_tie(const vn_surface *surface, vn_near_face near, ties *found)
{
    size_t at = 0;
    while (at < found->count && (sheet_of(surface, &found->at[at]) != sheet_of(surface, &near) ||
                                 object_of(surface, &found->at[at]) != object_of(surface, &near)))
        at++;
    if (at == MOST_TIES)
        at--; /* the farthest may have to go */
    if (at == found->count)
        found->count++;
    else if (!is_nearer(&near, &found->at[at]))
        return;
    for (; at > 0 && is_nearer(&near, &found->at[at - 1]); at--)
        found->at[at] = found->at[at - 1];
    found->at[at] = near;
}

static void find_ties(const vn_surface *surface, vn_vec3 point, double distance, ties *found)
{
    double squared = (distance + VN_TIE) * (distance + VN_TIE);
    found->count = 0;
    vn_walk walk;
    vn_walk_around(&walk, &surface->tree, (vn_box){point, point});
    while (vn_walk_near(&walk, squared)) {
        VN_EACH_IN_LEAF (place, walk) {
            vn_near_face near = {.face = surface->tree.items[place]};
            if (surface->sides.sheet_of[near.face] == VN_NONE)
                continue;
            vn_vec3 corners[3];
            vn_face_corners(surface, near.face, point, corners);
            if (vn_triangle_gap_squared(corners) > squared)
                continue;
            near.closest = vn_closest_on_triangle(corners);
            if (near.closest.squared <= squared)
                add_tie(surface, near, found);
        }
    }
}

typedef struct {
    const vn_surface *surface;
    vn_vec3 point;
    const ties *near;
} question;

static bool shell_holds(const question *q, uint32_t number)
{
    const vn_shell *shell = &q->surface->sides.shells.items[number];
    for (size_t i = 0; i < q->near->count; i++) {
        const vn_sheet *sheet = sheet_of(q->surface, &q->near->at[i]);
        if (sheet->shell == number && sheet->kind == VN_SHEET_CLOSED)
            return is_behind(q->surface, q->point, &q->near->at[i]) == (shell->outer == VN_NONE);
    }
    return vn_shell_holds(q->surface, shell, q->point);
}

/* A cavity also hollows the copies of its solid, which have the same box. */
static bool is_in_cavity_of(const question *q, const vn_shell *solid)
{
    const vn_sides *sides = &q->surface->sides;
    vn_walk walk;
    vn_walk_around(&walk, &sides->shell_tree, (vn_box){q->point, q->point});
    while (vn_walk_near(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t number = sides->shell_tree.items[place];
            const vn_shell *cavity = &sides->shells.items[number];
            if (cavity->outer == VN_NONE || cavity->object != solid->object)
                continue;
            vn_box box = sides->shells.items[cavity->outer].box;
            bool hollows = vn_equal(box.min, solid->box.min) && vn_equal(box.max, solid->box.max);
            if (hollows && shell_holds(q, number))
                return true;
        }
    }
    return false;
}

/* Of that object, or with `of_others` of any but that one. */
static bool is_in_solid(const question *q, uint32_t object, bool of_others)
{
    const vn_sides *sides = &q->surface->sides;
    vn_walk walk;
    vn_walk_around(&walk, &sides->shell_tree, (vn_box){q->point, q->point});
    while (vn_walk_near(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t number = sides->shell_tree.items[place];
            const vn_shell *shell = &sides->shells.items[number];
            bool asked = shell->outer == VN_NONE && (shell->object == object) != of_others;
            if (!asked || !shell_holds(q, number))
                continue;
            if (!q->surface->objects.items[shell->object].hollow || !is_in_cavity_of(q, shell))
                return true;
        }
    }
    return false;
}

/* An open sheet has no say where it lies on a shell of its object, since it is then a stray copy of
   a face. Nor has its edge, where another sheet is nearer. */
static bool is_behind_open_sheet(const question *q, uint32_t object)
{
    bool behind = false;
    for (size_t i = 0; i < q->near->count; i++) {
        const vn_near_face *near = &q->near->at[i];
        if (object_of(q->surface, near) != object)
            continue;
        if (sheet_of(q->surface, near)->kind != VN_SHEET_OPEN)
            return false;
        if (i == 0 || near->closest.corners == VN_ON_FACE)
            behind |= is_behind(q->surface, q->point, near);
    }
    return behind;
}

static bool comes_first_for_its_object(const question *q, size_t tie)
{
    for (size_t i = 0; i < tie; i++)
        if (object_of(q->surface, &q->near->at[i]) == object_of(q->surface, &q->near->at[tie]))
            return false;
    return true;
}

bool vn_is_negative(const vn_surface *surface, vn_vec3 point, bool contested, vn_near_face *nearest)
{
    if (!contested && vn_face_tells_side(surface, nearest->face))
        return is_behind(surface, point, nearest);
    ties near;
    find_ties(surface, point, sqrt(nearest->closest.squared), &near);
    question q = {surface, point, &near};
    for (size_t i = 0; i < near.count; i++) {
        uint32_t object = object_of(surface, &near.at[i]);
        if (!comes_first_for_its_object(&q, i))
            continue;
        if (is_behind_open_sheet(&q, object) || is_in_solid(&q, object, false)) {
            *nearest = near.at[i];
            return true;
        }
    }
    if (near.count)
        *nearest = near.at[0];
    return false;
}

bool vn_any_object_holds(const vn_surface *surface, vn_vec3 point, uint32_t skipped)
{
    ties none;
    none.count = 0;
    return is_in_solid(&(question){surface, point, &none}, skipped, true);
}
