/* A bounded, even sample of a side. A scanner's points crowd around it, so taking every nth would
   keep little but the floor at its feet. One point is kept in each cube instead, and the cubes grow
   whenever there are too many. */
#include "geometry/triangle.h"
#include "query/register/registration.h"

#define STEPS_PER_METRE 1e7
#define FIRST_CELL 1e-4 /* metres */

enum { MESH_POINTS = 150000 };

vn_vec3 vn_drop_rounding(vn_vec3 offset)
{
    for (int axis = 0; axis < 3; axis++)
        offset.at[axis] = rint(offset.at[axis] * STEPS_PER_METRE) / STEPS_PER_METRE;
    return offset;
}

/* The grid is askew to the axes. A wall that lay along a face of the cubes would otherwise have the
   tail of its noise on one side kept as often as all the rest, and seem to be elsewhere. */
uint64_t vn_cube_key(vn_vec3 point, double cell)
{
    static const vn_mat3 askew = {
        {{{0.7828, -0.4819, 0.3937}}, {{0.5488, 0.8329, -0.0715}}, {{-0.2934, 0.2721, 0.9164}}}};
    const double most_cubes = 0x1p60;
    vn_vec3 cube = vn_scale(vn_apply(askew, point), 1 / cell);
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        double along = vn_clamp(cube.at[axis] + 0.5, -most_cubes, most_cubes);
        key = vn_mix(key + (uint64_t)((int64_t)along - (along < 0)));
    }
    return key;
}

/* The array must have room for it. False without memory. */
static bool keep_if_first(const vn_allocator *mem, vn_sample *sample, vn_vec3 point)
{
    uint32_t *slot = vn_map_slot(mem, &sample->cubes, vn_cube_key(point, sample->cell));
    if (slot && *slot == VN_NONE) {
        *slot = 0;
        sample->points.items[sample->points.count++] = point;
    }
    return slot != NULL;
}

/* Points lie on surfaces, so their count falls with the square of the cell, once they share any. */
static bool thin(const vn_allocator *mem, vn_sample *sample)
{
    double growth = sample->cell > 0 ? 1.3 : 1;
    sample->cell = vn_max(sample->cell, FIRST_CELL);
    while (sample->points.count > VN_MOST_SAMPLED / 4 * (size_t)3) {
        size_t count = sample->points.count;
        sample->cell *= growth;
        sample->points.count = 0;
        vn_map_free(mem, &sample->cubes);
        for (size_t i = 0; i < count; i++)
            if (!keep_if_first(mem, sample, sample->points.items[i]))
                return false;
        growth = sample->points.count > count - count / 50 ? 2.5 : 1.3;
    }
    return true;
}

static bool add_point(const vn_allocator *mem, vn_sample *sample, vn_vec3 point)
{
    if (sample->has_window &&
        !vn_box_holds(sample->window, vn_transform(&sample->to_window, point)))
        return true;
    if (!vn_reserve(mem, &sample->points, sample->points.count + 1))
        return false;
    if (sample->cell == 0)
        sample->points.items[sample->points.count++] = point;
    else if (!keep_if_first(mem, sample, point))
        return false;
    return sample->points.count < VN_MOST_SAMPLED || thin(mem, sample);
}

vn_status vn_sample_add(const vn_allocator *mem, vn_sample *sample, const vn_model_data *placement,
                        const vn_vec3 *points, const uint8_t *withheld, size_t count, vn_error *err)
{
    const vn_vec3 *about = NULL;
    vn_affine to_origin = vn_unmoved();
    for (size_t i = 0; i < count; i++) {
        if (withheld && withheld[i])
            continue;
        if (!vn_within(points[i], VN_WORLD_LIMIT))
            return vn_fail(err, VN_OUT_OF_RANGE,
                           "a coordinate is not finite or is past the limit of 1e9 m");
        if (!about) {
            about = &points[i];
            if (!sample->has_origin)
                sample->origin = vn_model_to_world(placement, *about);
            sample->has_origin = true;
            to_origin = vn_model_relative(placement, *about, &sample->origin);
        }
        vn_vec3 point = vn_transform(&to_origin, vn_sub(points[i], *about));
        if (!add_point(mem, sample, vn_drop_rounding(point)))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

static double area_of(const vn_vec3 corners[3])
{
    return vn_length(vn_triangle_normal(corners)) / 2;
}

static double visible_area(const vn_model_data *model)
{
    double area = 0;
    for (size_t i = 0; i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i];
        const vn_shape *shape = vn_part_shape(model, part);
        if (shape->primitive != VN_TRIANGLES || !vn_part_is_visible(model, part))
            continue;
        for (size_t face = 0; face < shape->count; face++) {
            vn_vec3 corners[3];
            vn_part_corners(model, part, face, corners);
            area += area_of(corners);
        }
    }
    return area;
}

/* The nth of a sequence that fills a triangle evenly: Roberts' R2, folded along a diagonal. */
static vn_vec3 point_in(const vn_vec3 corners[3], size_t n)
{
    double u = fmod((double)n * 0.7548776662466927, 1), v = fmod((double)n * 0.5698402909980532, 1);
    bool folds = u + v > 1;
    vn_vec3 on_edge = vn_lerp(corners[0], corners[1], folds ? 1 - u : u);
    return vn_along(on_edge, vn_sub(corners[2], corners[0]), folds ? 1 - v : v);
}

vn_status vn_sample_add_model(vn_sample *sample, const vn_model_data *model, vn_error *err)
{
    const vn_allocator *mem = &model->host.mem;
    double area = visible_area(model), due = 0;
    size_t spread = 0;
    for (size_t i = 0; i < model->parts.count; i++) {
        const vn_part *part = &model->parts.items[i];
        const vn_shape *shape = vn_part_shape(model, part);
        bool is_mesh = shape->primitive == VN_TRIANGLES && area > 0;
        if (!vn_part_is_visible(model, part) || (!is_mesh && shape->primitive != VN_POINTS))
            continue;
        for (size_t primitive = 0; primitive < shape->count; primitive++) {
            vn_vec3 corners[3];
            vn_part_corners(model, part, primitive, corners);
            if (is_mesh)
                due += MESH_POINTS * area_of(corners) / area;
            else
                VN_TRY(vn_sample_add(mem, sample, model, corners, NULL, 1, err));
            for (; is_mesh && (double)spread < due; spread++) {
                vn_vec3 point = point_in(corners, spread + 1);
                VN_TRY(vn_sample_add(mem, sample, model, &point, NULL, 1, err));
            }
        }
    }
    return VN_OK;
}

void vn_sample_clear(const vn_allocator *mem, vn_sample *sample)
{
    vn_free(mem, vn_take(&sample->points));
    vn_map_free(mem, &sample->cubes);
    sample->cell = 0;
}
