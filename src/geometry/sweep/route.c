/* Measuring a route, and its place, height and axes at a distance along it. */
#include "geometry/sweep/route.h"

#include "base/sort.h"

#define AT_A_CORNER 1e-7 /* how far past one a distance still belongs to the part before */

void vn_route_free(const vn_allocator *mem, vn_route *route)
{
    vn_curve_free(mem, &route->base);
    vn_curve_free(mem, &route->heights);
    vn_free(mem, route->cant.items);
    vn_free(mem, route->offsets.items);
    vn_free(mem, route->ends.items);
    vn_free(mem, route->height_starts.items);
    *route = (vn_route){0};
}

vn_status vn_route_copy(const vn_allocator *mem, vn_route *copy, const vn_route *route)
{
    VN_TRY(vn_curve_append(mem, &copy->base, &route->base));
    VN_TRY(vn_curve_append(mem, &copy->heights, &route->heights));
    copy->base.is_endless = route->base.is_endless;
    bool ok = vn_append(mem, &copy->cant, route->cant.items, route->cant.count) &&
              vn_append(mem, &copy->offsets, route->offsets.items, route->offsets.count);
    return ok ? vn_route_measure(mem, copy) : VN_OUT_OF_MEMORY;
}

/* Segments without length have no tangent. */
static void drop_points(vn_curve *curve)
{
    size_t kept = 0;
    for (size_t i = 0; i < curve->segments.count; i++) {
        vn_segment segment = curve->segments.items[i];
        bool is_only = !kept && i + 1 == curve->segments.count;
        if (is_only || vn_segment_length_to(curve, &segment, segment.to) > AT_A_CORNER)
            curve->segments.items[kept++] = segment;
    }
    curve->segments.count = kept;
}

vn_status vn_route_measure(const vn_allocator *mem, vn_route *route)
{
    drop_points(&route->base);
    drop_points(&route->heights);
    route->ends.count = route->height_starts.count = 0;
    double distance = 0;
    for (size_t i = 0; i < route->base.segments.count; i++) {
        const vn_segment *segment = &route->base.segments.items[i];
        distance += vn_segment_length_to(&route->base, segment, segment->to);
        if (!vn_push(mem, &route->ends, distance))
            return VN_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < route->heights.segments.count; i++) {
        const vn_segment *segment = &route->heights.segments.items[i];
        vn_vec3 start = vn_segment_at(&route->heights, segment, segment->from, NULL);
        if (!vn_push(mem, &route->height_starts, start.x))
            return VN_OUT_OF_MEMORY;
    }
    return isfinite(distance) ? VN_OK : VN_OUT_OF_RANGE;
}

/* How many of some rising values, each the first field of `stride` bytes, are before a distance. */
static size_t count_before(const void *values, size_t count, size_t stride, double distance)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const double *value = (const void *)((const char *)values + middle * stride);
        if (*value + AT_A_CORNER < distance)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double start_of(const vn_route *route, size_t segment)
{
    return segment ? route->ends.items[segment - 1] : 0;
}

double vn_route_distance(const vn_route *route, double parameter)
{
    const vn_segment *segments = route->base.segments.items;
    size_t i = count_before(&segments->end, route->ends.count - 1, sizeof *segments, parameter);
    double span = segments[i].end - segments[i].start;
    double share = span > 0 ? (parameter - segments[i].start) / span : 0;
    double u = segments[i].from + share * (segments[i].to - segments[i].from);
    return start_of(route, i) + vn_segment_length_to(&route->base, &segments[i], u);
}

size_t vn_route_segment(const vn_route *route, double distance)
{
    return count_before(route->ends.items, route->ends.count - 1, sizeof distance, distance);
}

static vn_vec3 base_at(const vn_route *route, double distance, vn_vec3 *tangent)
{
    const vn_curve *base = &route->base;
    size_t i = vn_route_segment(route, distance);
    const vn_segment *segment = &base->segments.items[i];
    double within = base->is_endless ? distance : vn_clamp(distance, 0, vn_route_length(route));
    double u = vn_segment_at_length(base, segment, within - start_of(route, i));
    *tangent = vn_segment_tangent(base, segment, u);
    return vn_along(vn_segment_at(base, segment, u, NULL), *tangent, distance - within);
}

double vn_route_height(const vn_route *route, double distance, double *grade)
{
    const vn_double_array *starts = &route->height_starts;
    size_t i = count_before(starts->items + 1, starts->count - 1, sizeof distance, distance);
    const vn_segment *segment = &route->heights.segments.items[i];
    double low = vn_min(segment->from, segment->to), high = vn_max(segment->from, segment->to);
    /* Newton's method for the parameter at that distance. Past the segment, its tangent runs on. */
    double u = (low + high) / 2;
    vn_vec3 slope, point = vn_segment_at(&route->heights, segment, u, &slope);
    for (int step = 0; step < 20 && fabs(distance - point.x) > 1e-9 && slope.x != 0; step++) {
        double next = vn_clamp(u + (distance - point.x) / slope.x, low, high);
        if (next == u)
            break;
        u = next;
        point = vn_segment_at(&route->heights, segment, u, &slope);
    }
    *grade = slope.x != 0 ? slope.y / slope.x : 0;
    return point.y + (distance - point.x) * *grade;
}

/* Left, up and roll, as X, Y and Z. */
static vn_vec3 shift_at(const vn_route_shifts *shifts, double distance)
{
    size_t next = count_before(shifts->items, shifts->count, sizeof *shifts->items, distance);
    const vn_route_shift *a = &shifts->items[next ? next - 1 : 0];
    const vn_route_shift *b = &shifts->items[next < shifts->count ? next : next - 1];
    double span = b->distance - a->distance, share = span > 0 ? (distance - a->distance) / span : 0;
    double first = vn_spiral_curvature(&a->law, a->from),
           last = vn_spiral_curvature(&a->law, a->to);
    if (fabs(last - first) > 1e-9 * fabs(first)) {
        double here = vn_spiral_curvature(&a->law, a->from + share * (a->to - a->from));
        share = (here - first) / (last - first);
    }
    return vn_lerp(vn_vec(a->left, a->up, a->roll), vn_vec(b->left, b->up, b->roll), share);
}

vn_mat3 vn_path_axes(const vn_path_point *at)
{
    vn_vec3 level = vn_perpendicular(at->arriving), upright = vn_cross(at->arriving, level);
    vn_vec3 left = vn_along(vn_scale(level, cos(at->roll)), upright, sin(at->roll));
    return vn_transpose((vn_mat3){{at->arriving, left, vn_cross(at->arriving, left)}});
}

vn_path_point vn_route_at(const vn_route *route, double distance)
{
    vn_path_point at = {.distance = distance};
    at.point = base_at(route, distance, &at.arriving);
    if (route->heights.segments.count) {
        double grade;
        at.point.z = vn_route_height(route, distance, &grade);
        at.arriving = vn_unit(vn_vec(at.arriving.x, at.arriving.y, grade));
    }
    if (route->cant.count) {
        vn_vec3 cant = shift_at(&route->cant, distance);
        at.point.z += cant.y;
        at.roll = cant.z;
    }
    if (route->offsets.count) {
        /* Offsets change evenly, so a short step back gives their slope. */
        const double back = 4 * AT_A_CORNER;
        vn_mat3 axes = vn_path_axes(&at);
        vn_vec3 offset = shift_at(&route->offsets, distance);
        vn_vec3 change = vn_sub(offset, shift_at(&route->offsets, distance - back));
        at.point = vn_add(at.point, vn_apply(axes, vn_vec(0, offset.x, offset.y)));
        at.arriving = vn_unit(vn_apply(axes, vn_vec(back, change.x, change.y)));
    }
    at.leaving = at.arriving;
    return at;
}

/* ---- Meshing ---- */

static vn_vec3 point_of_route(const void *route, double distance)
{
    return vn_route_at(route, distance).point;
}

/* Sorted: the distances between two stops at which the route is not smooth. */
static bool gather_breaks(const vn_allocator *mem, const vn_route *route, double from, double to,
                          vn_double_array *breaks)
{
    const struct {
        const void *values;
        size_t count, stride;
    } lists[] = {{route->ends.items, route->ends.count, sizeof from},
                 {route->height_starts.items, route->height_starts.count, sizeof from},
                 {route->cant.items, route->cant.count, sizeof(vn_route_shift)},
                 {route->offsets.items, route->offsets.count, sizeof(vn_route_shift)}};
    breaks->count = 0;
    for (size_t list = 0; list < VN_COUNT(lists); list++) {
        const char *values = lists[list].values;
        size_t count = lists[list].count, stride = lists[list].stride;
        size_t end = count_before(values, count, stride, to);
        for (size_t i = count_before(values, count, stride, from); i < end; i++)
            if (!vn_append(mem, breaks, values + i * stride, 1))
                return false;
    }
    vn_sort_doubles(breaks->items, breaks->count);
    return true;
}

static vn_status add_steps(const vn_allocator *mem, const vn_route *route, double to,
                           vn_tolerance tolerance, vn_double_array *breaks,
                           vn_double_array *distances)
{
    double from = distances->items[distances->count - 1];
    if (!gather_breaks(mem, route, from, to, breaks))
        return VN_OUT_OF_MEMORY;
    for (size_t i = 0; i < breaks->count; i++) {
        double next = breaks->items[i];
        if (next - from <= tolerance.precision || to - next <= tolerance.precision)
            continue;
        VN_TRY(vn_subdivide(mem, point_of_route, route, from + 2 * AT_A_CORNER, next, tolerance,
                            distances));
        from = next;
    }
    return vn_subdivide(mem, point_of_route, route, vn_min(from + 2 * AT_A_CORNER, to), to,
                        tolerance, distances);
}

vn_status vn_route_path(const vn_allocator *mem, const vn_route *route, const double *stops,
                        size_t count, vn_tolerance tolerance, vn_path *path)
{
    vn_double_array breaks = {0}, distances = {0};
    vn_status status = vn_push(mem, &distances, stops[0]) ? VN_OK : VN_OUT_OF_MEMORY;
    for (size_t i = 1; !status && i < count; i++)
        status = add_steps(mem, route, stops[i], tolerance, &breaks, &distances);
    double past = vn_max(tolerance.precision, 8 * AT_A_CORNER);
    for (size_t i = 0; !status && i < distances.count; i++) {
        vn_path_point at = vn_route_at(route, distances.items[i]);
        vn_vec3 after = vn_route_at(route, at.distance + past).arriving;
        bool is_corner = vn_distance(after, at.arriving) > 1e-4 && i + 1 < distances.count;
        at.leaving = is_corner ? after : at.arriving;
        at.arriving = i ? at.arriving : at.leaving;
        if (!vn_finite(at.point))
            status = VN_OUT_OF_RANGE;
        else if (!vn_push(mem, path, at))
            status = VN_OUT_OF_MEMORY;
    }
    vn_free(mem, breaks.items);
    vn_free(mem, distances.items);
    return status;
}
