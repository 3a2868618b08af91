/* The span of a parameter among the knots, and the basis functions that are not zero there. */
#include "geometry/sweep/bspline.h"

size_t vn_bspline_span(const double *knots, size_t degree, size_t count, double t)
{
    size_t low = degree, high = count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        bool starts_by_t = knots[middle] <= t || knots[middle] == knots[degree];
        if (starts_by_t && knots[middle] < knots[count])
            low = middle;
        else
            high = middle;
    }
    return low;
}

void vn_bspline_basis(const double *knots, size_t degree, size_t span, double t, double *values,
                      double *slopes)
{
    values[0] = 1;
    for (size_t order = 1; order <= degree; order++) {
        /* Each function of the order below is shared between two neighbours of this one. */
        double carried = 0, carried_slope = 0;
        for (size_t i = 0; i < order; i++) {
            double first = knots[span + 1 + i - order], last = knots[span + 1 + i];
            double share = values[i] / (last - first);
            values[i] = carried + (last - t) * share;
            carried = (t - first) * share;
            if (slopes)
                slopes[i] = carried_slope - (double)order * share;
            carried_slope = (double)order * share;
        }
        values[order] = carried;
        if (slopes)
            slopes[order] = carried_slope;
    }
}
