#ifndef CLI_DISTANCE_H
#define CLI_DISTANCE_H

#include <math.h>
#include <stdio.h>

typedef struct {
    const char *name;
    double metres, from;
} distance_unit;

static inline distance_unit unit_for(double metres)
{
    static const distance_unit units[] = {{"light-years", 9460730472580800.0, 9e14},
                                          {"au", 149597870700.0, 1.4e10},
                                          {"km", 1000, 999.5},
                                          {"m", 1, 0.9995},
                                          {"mm", 0.001, -INFINITY}};
    size_t unit = 0;
    while (metres < units[unit].from)
        unit++;
    return units[unit];
}

/* To three digits, in a unit that suits it. */
static inline void format_distance(double metres, char text[32])
{
    distance_unit unit = unit_for(metres);
    double value = metres / unit.metres, step = pow(10, floor(log10(fmax(value, 1e-9))) - 2);
    snprintf(text, 32, "%.10g %s", round(value / step) * step, unit.name);
}

#endif
