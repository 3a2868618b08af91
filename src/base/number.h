/* Numbers as people read them. The locale plays no part. */
#ifndef VN_BASE_NUMBER_H
#define VN_BASE_NUMBER_H

#include "base/vec.h"

#include <stdio.h>

typedef struct {
    char text[64];
} vn_number_text;

/* With that many decimals, up to 9, and never "-0". */
static inline vn_number_text vn_decimal(double value, int decimals)
{
    vn_number_text out;
    double scale = pow(10, decimals), whole = floor(fabs(value));
    double fraction = round((fabs(value) - whole) * scale);
    if (fraction == scale) {
        whole++;
        fraction = 0;
    }
    snprintf(out.text, sizeof out.text, decimals ? "%s%.0f.%0*.0f" : "%s%.0f",
             value < 0 && whole + fraction > 0 ? "-" : "", whole, decimals, fraction);
    return out;
}

/* The least of 1, 2 or 5 times a power of ten that is not below a positive value. */
static inline double vn_round_up_nicely(double value)
{
    double decade = pow(10, floor(log10(value))), leading = value / decade * (1 - 1e-9);
    return decade * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

/* How many decimals a multiple of such a step needs. */
static inline int vn_decimals_of(double step)
{
    return (int)vn_clamp(ceil(-log10(step) - 1e-9), 0, 9);
}

/* Degrees clockwise from +Y, from 0 up to 360. */
static inline double vn_bearing(vn_vec3 direction)
{
    double degrees = atan2(direction.x, direction.y) / VN_DEGREE;
    return degrees < 0 ? fmod(degrees + 360, 360) : degrees;
}

#endif
