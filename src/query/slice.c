/* A section as curves: where a plane cuts each object, chained end to end.

   A vertex is above the plane, below it or on it, so the answer is the same for either sign of the
   normal. An edge that lies in the plane is part of the section once, however many faces have it,
   unless it only divides two faces that lie in the plane too.

   A road has hundreds of sections. Once looking at all of a large shape has cost about as much as
   building its tree, the tree narrows each further one down. */
#include "query/chains.h"
#include "query/picking/index.h"
#include "scene/provenance.h"

#include <vernier/query.h>

enum { FEWEST_FOR_A_TREE = 1024, PASSES_BEFORE_A_TREE = 8 };

/* What meets at an edge that lies in the plane. */
enum { FACE_ON_LEFT = 1, FACE_ON_RIGHT = 2, FACE_LEAVING = 4 };

typedef struct {
    vn_cut_segment segment;
    unsigned faces;
} lying_edge;

typedef struct {
    const vn_allocator *mem;
    double thickness;
    vn_status (*visit)(void *user, const vn_section_curve *curve);
    void *user;

    /* The model at hand. Planes and points are about `about`. */
    const vn_model_data *owner; /* of the objects */
    vn_model_data *model;       /* of the source numbers */
    vn_vec3 about;
    vn_plane plane;
    vn_planes crop;
    double rounding; /* metres within which a vertex is on the plane */

    /* The object at hand. */
    vn_object object;
    vn_cut_segments segments;
    VN_ARRAY(vn_pos) points;
    vn_u32_array near; /* the primitives of a part that its tree has found */
    VN_ARRAY(lying_edge) lying;
    vn_map known; /* of its instance: the places of lying edges, and lines' ends on the plane */
} slicing;

static bool add_point(slicing *s, vn_vec3 point)
{
    return vn_push(s->mem, &s->points, vn_model_to_world(s->model, vn_add(point, s->about)));
}

/* Hands the points that were added to the caller. */
static vn_status emit(slicing *s, bool closed, bool loose)
{
    size_t count = s->points.count;
    s->points.count = 0;
    if (!count)
        return VN_OK;
    return s->visit(s->user, &VN_INIT(vn_section_curve, .object = s->object, .closed = closed,
                                      .loose = loose, .points = s->points.items, .count = count));
}

static vn_status emit_chain(void *context, const vn_vec3 *points, size_t count, vn_error *err)
{
    slicing *s = context;
    bool closed = vn_equal(points[0], points[count - 1]);
    for (size_t i = 0; i < count - closed; i++)
        if (!add_point(s, points[i]))
            return vn_fail_memory(err);
    return emit(s, closed, false);
}

/* As much of it as the crop box keeps. */
static bool add_segment(slicing *s, vn_vec3 from, vn_vec3 to)
{
    vn_polygon kept = {{from, to}, 2};
    vn_polygon_clip(&kept, &s->crop, SIZE_MAX);
    if (kept.count != 2 || vn_equal(kept.at[0], kept.at[1]))
        return true;
    return vn_push(s->mem, &s->segments, (vn_cut_segment){{kept.at[0], kept.at[1]}});
}

/* A primitive's corners about `about`, and their heights over the plane: exactly 0 on it. */
typedef struct {
    vn_vec3 at[3];
    double heights[3];
} corners;

static corners corners_of(const slicing *s, const vn_part *part, size_t primitive)
{
    corners c = {0};
    size_t count = vn_part_corners(s->model, part, primitive, c.at);
    for (size_t i = 0; i < count; i++) {
        c.at[i] = vn_sub(c.at[i], s->about);
        double height = vn_plane_distance(s->plane, c.at[i]);
        c.heights[i] = fabs(height) > s->rounding ? height : 0;
    }
    return c;
}

static bool note_lying_edge(slicing *s, const corners *c, int from, int to, int tip)
{
    uint64_t key = vn_hash_point(c->at[from]) + vn_hash_point(c->at[to]);
    uint32_t *place = vn_map_slot(s->mem, &s->known, key);
    if (!place)
        return false;
    if (*place == VN_NONE) {
        if (!vn_push(s->mem, &s->lying, (lying_edge){{{c->at[from], c->at[to]}}}))
            return false;
        *place = (uint32_t)s->lying.count - 1;
    }
    lying_edge *edge = &s->lying.items[*place];
    const vn_vec3 *ends = edge->segment.ends;
    vn_vec3 turn = vn_cross(vn_sub(ends[1], ends[0]), vn_sub(c->at[tip], ends[0]));
    double leftward = vn_dot(turn, s->plane.normal);
    if (c->heights[tip] != 0)
        edge->faces |= FACE_LEAVING;
    else if (leftward != 0)
        edge->faces |= leftward > 0 ? FACE_ON_LEFT : FACE_ON_RIGHT;
    else
        edge->faces |= FACE_ON_LEFT | FACE_ON_RIGHT; /* a face without area has no outline */
    return true;
}

static bool cut_triangle(slicing *s, const corners *c)
{
    vn_vec3 ends[3];
    size_t count = 0;
    bool lying = false;
    for (int i = 0, previous = 2; i < 3; previous = i++) {
        double height = c->heights[i], before = c->heights[previous];
        if (height == 0 && before == 0) {
            lying = true;
            if (!vn_equal(c->at[previous], c->at[i]) &&
                !note_lying_edge(s, c, previous, i, (i + 1) % 3))
                return false;
        } else if (height == 0) {
            ends[count++] = c->at[i];
        } else if (height * before < 0) {
            ends[count++] = vn_crossing(c->at[i], height, c->at[previous], before);
        }
    }
    return lying || count < 2 || add_segment(s, ends[0], ends[1]);
}

static bool add_loose_point(slicing *s, vn_vec3 point)
{
    return !vn_planes_keep(&s->crop, point) || add_point(s, point);
}

/* An end on the plane counts once, though the next line starts there too. */
static bool cut_line(slicing *s, const corners *c)
{
    if (c->heights[0] * c->heights[1] < 0)
        return add_loose_point(s, vn_crossing(c->at[0], c->heights[0], c->at[1], c->heights[1]));
    for (int end = 0; end < 2; end++) {
        if (c->heights[end] != 0)
            continue;
        size_t known = s->known.count;
        if (!vn_map_slot(s->mem, &s->known, vn_hash_point(c->at[end])))
            return false;
        if (s->known.count > known && !add_loose_point(s, c->at[end]))
            return false;
    }
    return true;
}

static bool cut_primitive(slicing *s, const vn_part *part, size_t primitive)
{
    uint32_t kind = vn_part_shape(s->model, part)->primitive;
    corners c = corners_of(s, part, primitive);
    if (kind == VN_TRIANGLES)
        return cut_triangle(s, &c);
    if (kind == VN_LINES)
        return cut_line(s, &c);
    return fabs(c.heights[0]) > s->thickness / 2 || add_loose_point(s, c.at[0]);
}

/* Fills s->near with what may be in the crop box and within `reach` of the plane, if that pays. */
static vn_status narrow_down(slicing *s, const vn_part *part, double reach, bool *is_narrowed,
                             vn_error *err)
{
    *is_narrowed = false;
    if (vn_part_shape(s->model, part)->count < FEWEST_FOR_A_TREE)
        return VN_OK;
    vn_index *index;
    VN_TRY(vn_model_index(s->model, &index, err));
    if (index->passes[part->shape] < PASSES_BEFORE_A_TREE) {
        index->passes[part->shape]++;
        return VN_OK;
    }
    vn_planes slab = s->crop;
    slab.at[slab.count++] = (vn_plane){s->plane.normal, s->plane.offset - reach};
    slab.at[slab.count++] = (vn_plane){vn_scale(s->plane.normal, -1), -s->plane.offset - reach};
    *is_narrowed = true;
    return vn_primitives_within(s->model, index, part, &slab, s->about, &s->near, err);
}

static vn_status cut_part(slicing *s, const vn_part *part, vn_error *err)
{
    const vn_shape *shape = vn_part_shape(s->model, part);
    bool is_cloud = shape->primitive == VN_POINTS, is_narrowed;
    double reach = (is_cloud ? s->thickness / 2 : 0) + s->rounding;
    if (shape->primitive == VN_LABELS || (is_cloud && !(s->thickness > 0)) ||
        !vn_plane_meets_part(s->model, part, s->plane, s->about, reach))
        return VN_OK;
    VN_TRY(narrow_down(s, part, reach, &is_narrowed, err));
    size_t count = is_narrowed ? s->near.count : shape->count;
    for (size_t i = 0; i < count; i++)
        if (!cut_primitive(s, part, is_narrowed ? s->near.items[i] : i))
            return vn_fail_memory(err);
    return VN_OK;
}

static bool finish_instance(slicing *s)
{
    bool ok = true;
    for (size_t i = 0; ok && i < s->lying.count; i++) {
        const lying_edge *edge = &s->lying.items[i];
        if (edge->faces != (FACE_ON_LEFT | FACE_ON_RIGHT))
            ok = add_segment(s, edge->segment.ends[0], edge->segment.ends[1]);
    }
    s->lying.count = 0;
    vn_map_free(s->mem, &s->known);
    return ok;
}

static vn_status slice_model(slicing *s, vn_error *err)
{
    const vn_model_data *model = s->model;
    for (size_t i = 0; i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i];
        bool ends_object = i + 1 == model->parts.count || part[1].object != part->object;
        bool ends_instance = ends_object || part[1].instance != part->instance;
        if (vn_part_is_visible(s->owner, part))
            VN_TRY(cut_part(s, part, err));
        if (ends_instance && !finish_instance(s))
            return vn_fail_memory(err);
        if (!ends_object)
            continue;
        s->object.id = s->owner->objects.items[part->object].id;
        VN_TRY(emit(s, false, true));
        VN_TRY(vn_chain_segments(s->mem, &s->segments, emit_chain, s, err));
        s->segments.count = 0;
    }
    return VN_OK;
}

/* `cutting` has the plane as its one section, and the crop box. */
static void enter_model(slicing *s, const vn_scene *cutting, vn_model_data *owner)
{
    s->owner = owner;
    s->model = owner->source ? owner->source : owner;
    s->about = vn_box_centre(s->model->bounds);
    s->crop = vn_model_planes(cutting, s->model, s->about);
    s->plane = s->crop.at[0];
    s->crop.at[0] = s->crop.at[--s->crop.count];
    /* With one sign for both normals, even the last bit of a crossing is the same. */
    vn_vec3 normal = s->plane.normal;
    double leading = normal.z != 0 ? normal.z : normal.y != 0 ? normal.y : normal.x;
    if (leading < 0)
        s->plane = (vn_plane){vn_scale(normal, -1), -s->plane.offset};
    /* The same decimal is rounded to 2^-32 m for the plane, and to a double for a vertex. */
    double largest = vn_max(vn_largest(s->model->bounds.min), vn_largest(s->model->bounds.max));
    s->rounding = 1e-9 + largest * 0x1p-50;
}

vn_status vn_scene_visit_section(const vn_scene *scene, const vn_section *plane, double thickness,
                                 vn_status (*visit)(void *user, const vn_section_curve *curve),
                                 void *user, vn_error *err)
{
    VN_REQUIRE(scene && plane && visit, err);
    vn_scene cutting = {.clipping = scene->clipping};
    VN_TRY(vn_clipping_set_sections(&cutting.clipping, plane, 1, err));
    slicing s = {&scene->host.mem, thickness, visit, user};
    vn_status status = VN_OK;
    for (size_t i = 0; !status && i < scene->models.count; i++) {
        if (!vn_model_is_content(scene->models.items[i]))
            continue;
        enter_model(&s, &cutting, scene->models.items[i]);
        status = vn_require_whole(s.owner, err);
        if (!status)
            status = vn_require_full_grid(s.owner, err);
        if (!status)
            status = slice_model(&s, err);
    }
    vn_free(s.mem, s.segments.items);
    vn_free(s.mem, s.points.items);
    vn_free(s.mem, s.near.items);
    vn_free(s.mem, s.lying.items);
    vn_map_free(s.mem, &s.known);
    return status;
}
