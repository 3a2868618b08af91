/* What the generators of survey files share. The files are in ETRS-GK21 (EPSG:3875), where eastings
   are 21.5 million metres. Functions take metres from the site's south-west corner. */
#ifndef TOOLS_DEMO_SURVEY_H
#define TOOLS_DEMO_SURVEY_H

#include <laszip/laszip_api.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define EAST 21530000.0
#define NORTH 6782000.0
enum { WIDTH = 420, DEPTH = 260, GRID = 2 }; /* metres */

/* From 0 up to 1. */
double random_unit(uint64_t *state);
/* A bell of height 1. */
double hill(double x, double y, double centre_x, double centre_y, double width);
double natural_height(double x, double y);

/* Opens a file and writes all that comes before its geometry. NULL on failure. */
FILE *begin_landxml(const char *path);
/* A TIN through a grid of points, each of which `point` gives by its column and row. */
bool write_surface(const char *path, const char *name, int columns, int rows,
                   void (*point)(int, int, double[3]));

typedef struct {
    laszip_POINTER writer;
    laszip_point_struct *point;
    uint64_t seed;
    bool failed;
} scan;

enum { GROUND = 2, TREE = 5, BUILDING = 6, ROAD = 11 }; /* ASPRS classes */

bool write_scan(const char *path, void (*emit_all)(scan *));
/* One point, whose colour is `rgb` times `light`, with some grain. */
void emit(scan *s, double x, double y, double z, unsigned rgb, double light, unsigned char class);

#endif
