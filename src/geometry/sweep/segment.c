/* Points, tangents and lengths of one segment of a curve. Spirals, and lengths with no closed form,
   are integrated by five-point Gauss-Legendre quadrature. */
#include "geometry/sweep/bspline.h"
#include "geometry/sweep/curve.h"

enum { GAUSS_POINTS = 5, MOST_PANELS = 256, LENGTH_PANELS = 8 };

/* Over 0 to 1. */
static const double gauss_nodes[GAUSS_POINTS] = {0.0469100770306680, 0.2307653449471585, 0.5,
                                                 0.7692346550528415, 0.9530899229693320};
static const double gauss_weights[GAUSS_POINTS] = {0.1184634425280945, 0.2393143352496832,
                                                   0.2844444444444444, 0.2393143352496832,
                                                   0.1184634425280945};

/* ---- Spirals ---- */

vn_spiral vn_segment_spiral(const vn_curve *curve, const vn_segment *segment)
{
    vn_spiral spiral;
    memcpy(&spiral, curve->numbers.items + segment->data, sizeof spiral);
    return spiral;
}

double vn_spiral_curvature(const vn_spiral *spiral, double u)
{
    double sum = 0, phase = spiral->frequency * u;
    for (int i = VN_SPIRAL_TERMS - 1; i >= 0; i--)
        sum = sum * u + spiral->terms[i];
    return sum + spiral->cosine * cos(phase) + spiral->sine * sin(phase);
}

double vn_spiral_turning(const vn_spiral *spiral, double from, double to)
{
    double sharpest = 0;
    for (int i = 0; i <= 8; i++)
        sharpest = vn_max(sharpest, fabs(vn_spiral_curvature(spiral, from + (to - from) * i / 8)));
    return sharpest * fabs(to - from);
}

/* The integral of the curvature, up to a constant. */
static double spiral_heading(const vn_spiral *spiral, double u)
{
    double sum = 0, phase = spiral->frequency * u;
    for (int i = VN_SPIRAL_TERMS - 1; i >= 0; i--)
        sum = (sum + spiral->terms[i] / (i + 1)) * u;
    if (spiral->frequency == 0)
        return sum;
    return sum + (spiral->cosine * sin(phase) - spiral->sine * cos(phase)) / spiral->frequency;
}

static vn_vec3 spiral_at(const vn_spiral *spiral, double u, vn_vec3 *derivative)
{
    double length = u - spiral->anchor, first_heading = spiral_heading(spiral, spiral->anchor);
    double turning = vn_spiral_turning(spiral, spiral->anchor, u);
    int panels = 4 + (int)vn_min(4 * turning, MOST_PANELS);
    vn_vec3 sum = {0};
    for (int panel = 0; panel < panels; panel++) {
        for (int i = 0; i < GAUSS_POINTS; i++) {
            double at = spiral->anchor + (panel + gauss_nodes[i]) * length / panels;
            double heading = spiral_heading(spiral, at) - first_heading;
            sum = vn_along(sum, vn_vec(cos(heading), sin(heading), 0), gauss_weights[i]);
        }
    }
    double heading = spiral_heading(spiral, u) - first_heading;
    *derivative = vn_vec(cos(heading), sin(heading), 0);
    return vn_scale(sum, length / panels);
}

/* ---- Points ---- */

static vn_vec3 spline_at(const vn_curve *curve, const vn_segment *segment, double u,
                         vn_vec3 *derivative)
{
    double values[VN_MOST_DEGREE + 1], slopes[VN_MOST_DEGREE + 1];
    size_t degree = segment->degree;
    vn_bspline_basis(curve->numbers.items + segment->knots, degree, degree, u, values, slopes);
    vn_vec3 sum = {0}, sum_slope = {0};
    double weight = 0, weight_slope = 0;
    for (size_t i = 0; i <= degree; i++) {
        const double *control = curve->numbers.items + segment->data + 4 * i;
        sum = vn_along(sum, vn_load(control), values[i] * control[3]);
        sum_slope = vn_along(sum_slope, vn_load(control), slopes[i] * control[3]);
        weight += values[i] * control[3];
        weight_slope += slopes[i] * control[3];
    }
    vn_vec3 point = vn_scale(sum, 1 / weight);
    *derivative = vn_scale(vn_along(sum_slope, point, -weight_slope), 1 / weight);
    return point;
}

static vn_vec3 polynomial_at(const double *terms, size_t degree, double u, vn_vec3 *derivative)
{
    vn_vec3 point = {0};
    *derivative = point;
    for (size_t i = degree + 1; i-- > 0;) {
        *derivative = vn_along(point, *derivative, u);
        point = vn_along(vn_load(terms + 3 * i), point, u);
    }
    return point;
}

static vn_vec3 turned_by(const vn_segment *segment, vn_vec3 v)
{
    return vn_along(vn_along(vn_scale(segment->x, v.x), segment->y, v.y), segment->z, v.z);
}

vn_vec3 vn_segment_at(const vn_curve *curve, const vn_segment *segment, double u,
                      vn_vec3 *derivative)
{
    vn_vec3 point = vn_vec(u, 0, 0), slope = vn_vec(1, 0, 0);
    if (segment->kind == VN_SEGMENT_CONIC) {
        point = vn_vec(cos(u), sin(u), 0);
        slope = vn_vec(-point.y, point.x, 0);
    } else if (segment->kind == VN_SEGMENT_SPLINE) {
        point = spline_at(curve, segment, u, &slope);
    } else if (segment->kind == VN_SEGMENT_POLYNOMIAL) {
        point = polynomial_at(curve->numbers.items + segment->data, segment->degree, u, &slope);
    } else if (segment->kind == VN_SEGMENT_SPIRAL) {
        vn_spiral spiral = vn_segment_spiral(curve, segment);
        point = spiral_at(&spiral, u, &slope);
    }
    if (derivative)
        *derivative = turned_by(segment, slope);
    return vn_add(segment->origin, turned_by(segment, point));
}

vn_vec3 vn_segment_tangent(const vn_curve *curve, const vn_segment *segment, double u)
{
    vn_vec3 derivative;
    vn_segment_at(curve, segment, u, &derivative);
    /* A spline stands still where control points repeat, but moves just beside that. */
    if (vn_largest(derivative) * fabs(segment->to - segment->from) < 1e-12) {
        double middle = (segment->from + segment->to) / 2;
        vn_segment_at(curve, segment, u + (middle - u) * 1e-4, &derivative);
    }
    return vn_scale(vn_unit(derivative), segment->to < segment->from ? -1 : 1);
}

/* ---- Lengths ---- */

bool vn_segment_is_circular(const vn_segment *segment)
{
    double radius = vn_length(segment->x);
    return segment->kind == VN_SEGMENT_CONIC &&
           fabs(vn_length(segment->y) - radius) <= 1e-9 * radius;
}

static bool has_even_speed(const vn_segment *segment)
{
    return segment->kind == VN_SEGMENT_LINE || segment->kind == VN_SEGMENT_SPIRAL ||
           vn_segment_is_circular(segment);
}

static double speed_at(const vn_curve *curve, const vn_segment *segment, double u)
{
    vn_vec3 derivative;
    vn_segment_at(curve, segment, u, &derivative);
    return vn_length(derivative);
}

double vn_segment_length_to(const vn_curve *curve, const vn_segment *segment, double u)
{
    double run = u - segment->from, ahead = segment->to < segment->from ? -run : run;
    if (has_even_speed(segment))
        return ahead * vn_length(segment->x);
    double sum = 0;
    for (int panel = 0; panel < LENGTH_PANELS; panel++) {
        for (int i = 0; i < GAUSS_POINTS; i++) {
            double at = segment->from + (panel + gauss_nodes[i]) * run / LENGTH_PANELS;
            sum += gauss_weights[i] * speed_at(curve, segment, at);
        }
    }
    return sum * ahead / LENGTH_PANELS;
}

double vn_segment_at_length(const vn_curve *curve, const vn_segment *segment, double length)
{
    double sense = segment->to < segment->from ? -1 : 1;
    if (has_even_speed(segment)) {
        double speed = vn_length(segment->x);
        return segment->from + (speed > 0 ? sense * length / speed : 0);
    }
    /* Newton's method on how far the parameter runs, kept between what was too little and too
       much. */
    double way = length < 0 ? -sense : sense, wanted = fabs(length);
    double low = 0, high = INFINITY, run = wanted > 0 ? fabs(segment->to - segment->from) / 2 : 0;
    for (int step = 0; step < 60; step++) {
        double u = segment->from + way * run;
        double missing = wanted - fabs(vn_segment_length_to(curve, segment, u));
        if (!(fabs(missing) > 1e-12 * wanted))
            break;
        if (missing > 0)
            low = run;
        else
            high = run;
        run += missing / speed_at(curve, segment, u);
        if (!(run > low && run < high))
            run = high < INFINITY ? (low + high) / 2 : 2 * low;
    }
    return segment->from + way * run;
}
