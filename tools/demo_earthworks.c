/* Generates the files of the manual's survey jobs. One is a planned road: the ground, the design,
   its alignment, and a scan and check shots of a stretch as it was paved. The other is a stockyard
   that a drone flew in March and in April, whose piles have volumes in closed form.
   Usage: demo-earthworks FOLDER */
#include "demo_survey.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- The road: a line, an arc to the right and a line, over one sag ---- */

#define FIRST_HEADING (10 * M_PI / 180) /* counter-clockwise from east */
enum { ARC_START = 140, ARC_END = 260, ROAD_END = 400, RADIUS = 400 }; /* metres */
enum { SAG_STATION = 220, SAG_LENGTH = 120, START_LEVEL = 26, SAG_LEVEL = 20, END_LEVEL = 21 };
enum { DESIGN_FROM = 10, DESIGN_TO = 390, PAVED_FROM = 180, PAVED_TO = 240, TILE_BORDER = 210 };

/* The offset is to the right. */
static void place_on_road(double station, double offset, double xy[2])
{
    double turned = fmin(fmax(station - ARC_START, 0), ARC_END - ARC_START) / RADIUS;
    double heading = FIRST_HEADING - turned;
    double before = fmin(station, ARC_START), after = fmax(station - ARC_END, 0);
    xy[0] = 10 + before * cos(FIRST_HEADING) + RADIUS * (sin(FIRST_HEADING) - sin(heading)) +
            after * cos(heading) + offset * sin(heading);
    xy[1] = 118 + before * sin(FIRST_HEADING) + RADIUS * (cos(heading) - cos(FIRST_HEADING)) +
            after * sin(heading) - offset * cos(heading);
}

static double design_level(double station, double offset)
{
    double grade_in = (double)(SAG_LEVEL - START_LEVEL) / SAG_STATION;
    double grade_out = (double)(END_LEVEL - SAG_LEVEL) / (ROAD_END - SAG_STATION);
    double past = station - SAG_STATION;
    double into_curve = fmax(SAG_LENGTH / 2.0 - fabs(past), 0);
    double rounding = (grade_out - grade_in) * into_curve * into_curve / (2 * SAG_LENGTH);
    return SAG_LEVEL + past * (past < 0 ? grade_in : grade_out) + rounding - 0.03 * fabs(offset);
}

static void existing_point(int column, int row, double xyz[3])
{
    xyz[0] = column * GRID;
    xyz[1] = row * GRID;
    xyz[2] = natural_height(xyz[0], xyz[1]);
}

/* Across the road: the end of a slope of 2 in 3, the verge, the edge and the crown. */
static const double design_offsets[] = {7, 7, 5, 0, -5, -7, -7};
enum { DESIGN_ROWS = sizeof design_offsets / sizeof *design_offsets };

static void design_point(int column, int row, double xyz[3])
{
    double station = DESIGN_FROM + column * GRID, offset = design_offsets[row];
    place_on_road(station, offset, xyz);
    xyz[2] = design_level(station, offset);
    if (row != 0 && row != DESIGN_ROWS - 1)
        return;
    double climb = natural_height(xyz[0], xyz[1]) > xyz[2] ? 0.01 : -0.01;
    do {
        offset += copysign(0.015, offset);
        place_on_road(station, offset, xyz);
        xyz[2] += climb;
    } while ((natural_height(xyz[0], xyz[1]) - xyz[2]) * climb > 0);
}

static void print_road_point(FILE *file, const char *tag, double station, double offset)
{
    double xy[2];
    place_on_road(station, offset, xy);
    fprintf(file, "<%s>%.6f %.6f</%s>", tag, NORTH + xy[1], EAST + xy[0], tag);
}

static void print_line(FILE *file, int from, int to)
{
    fprintf(file, "<Line length=\"%d\">", to - from);
    print_road_point(file, "Start", from, 0);
    print_road_point(file, "End", to, 0);
    fputs("</Line>\n", file);
}

static bool write_alignment(const char *path)
{
    FILE *file = begin_landxml(path);
    if (!file)
        return false;
    fputs("<Alignments><Alignment name=\"Bypass\" staStart=\"0\"><CoordGeom>\n", file);
    print_line(file, 0, ARC_START);
    fprintf(file, "<Curve rot=\"cw\" radius=\"%d\" length=\"%d\">", RADIUS, ARC_END - ARC_START);
    print_road_point(file, "Start", ARC_START, 0);
    print_road_point(file, "Center", ARC_START, RADIUS);
    print_road_point(file, "End", ARC_END, 0);
    fputs("</Curve>\n", file);
    print_line(file, ARC_END, ROAD_END);
    fprintf(file,
            "</CoordGeom><Profile><ProfAlign name=\"Crown\">\n"
            "<PVI>0 %d</PVI><ParaCurve length=\"%d\">%d %d</ParaCurve><PVI>%d %d</PVI>\n"
            "</ProfAlign></Profile></Alignment></Alignments>\n</LandXML>\n",
            START_LEVEL, SAG_LENGTH, SAG_STATION, SAG_LEVEL, ROAD_END, END_LEVEL);
    return fclose(file) == 0;
}

/* The pavement has a hollow of 45 mm and a hump of 35 mm. */
static double paved_level(double station, double offset)
{
    return design_level(station, offset) - 0.045 * hill(station / 2, offset, 100, 2, 2.2) +
           0.035 * hill(station / 2, offset, 112, -2.5, 1.8);
}

/* Near enough to a normal distribution. */
static double noise(uint64_t *seed, double deviation)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += random_unit(seed) - 0.5;
    return 2 * sum * deviation;
}

/* Every stretch draws from the same points, so the tiles add up to the whole. */
static void scan_stretch(scan *s, double from, double to)
{
    uint64_t seed = 2;
    enum { ALONG = 800, ACROSS = 125 };
    for (int i = 0; i < ALONG * ACROSS; i++) {
        int line = i / ACROSS;
        double station = PAVED_FROM + (PAVED_TO - PAVED_FROM) * (line + random_unit(&seed)) / ALONG;
        double offset = 10 * ((i % ACROSS + random_unit(&seed)) / ACROSS - 0.5), xy[2];
        double z = paved_level(station, offset) + noise(&seed, 0.003);
        place_on_road(station, offset, xy);
        if (station >= from && station < to)
            emit(s, xy[0], xy[1], z, 0x555a61, 1, ROAD);
    }
}

static void scan_pavement(scan *s)
{
    scan_stretch(s, PAVED_FROM, PAVED_TO);
}

static void scan_west_tile(scan *s)
{
    scan_stretch(s, PAVED_FROM, TILE_BORDER);
}

static void scan_east_tile(scan *s)
{
    scan_stretch(s, TILE_BORDER, PAVED_TO);
}

static bool write_shots(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("point,easting,northing,elevation\n", file);
    int number = 101;
    for (int station = PAVED_FROM; station <= PAVED_TO; station += 20) {
        for (int offset = -3; offset <= 3; offset += 3) {
            double xy[2];
            place_on_road(station, offset, xy);
            fprintf(file, "%d,%.3f,%.3f,%.3f\n", number++, EAST + xy[0], NORTH + xy[1],
                    paved_level(station, offset));
        }
    }
    return fclose(file) == 0;
}

/* ---- The stockyard ---- */

enum { YARD_X = 130, YARD_Y = 5, YARD_WIDTH = 100, YARD_DEPTH = 60, MARCH = 0, APRIL = 1 };
#define PILE_SLOPE 0.6

/* A ridge that runs east and west, with half a cone at each end. Of radius r, length l and height
   h = 0.6 r, it holds (pi r / 3 + l) r h. */
static const struct {
    const char *name;
    unsigned color;
    double x, y, length, radius[2]; /* by month */
} piles[] = {{"sand", 0xd9bf86, 152, 33, 0, {15, 12}}, {"gravel", 0x8d9096, 200, 30, 20, {10, 13}}};
enum { PILE_COUNT = sizeof piles / sizeof *piles };

static void scan_yard(scan *s, int month)
{
    s->seed += (uint64_t)month;
    for (int i = 0; i < 60000; i++) {
        double x = YARD_X + YARD_WIDTH * random_unit(&s->seed);
        double y = YARD_Y + YARD_DEPTH * random_unit(&s->seed);
        bool is_hut = fabs(x - 180) < 5 && fabs(y - 58) < 2;
        double height = is_hut ? 3 : 0;
        unsigned color = is_hut ? 0x3f6fa8 : 0x8a7a62;
        for (int pile = 0; pile < PILE_COUNT; pile++) {
            double along = fmax(fabs(x - piles[pile].x) - piles[pile].length / 2, 0);
            double inside = piles[pile].radius[month] - hypot(along, y - piles[pile].y);
            if (inside > 0) {
                height = inside * PILE_SLOPE;
                color = piles[pile].color;
            }
        }
        double floor = 20.1 + 0.003 * (x - YARD_X);
        emit(s, x, y, floor + height + noise(&s->seed, 0.005), color, 1,
             is_hut ? BUILDING : GROUND);
    }
}

static void scan_march(scan *s)
{
    scan_yard(s, MARCH);
}

static void scan_april(scan *s)
{
    scan_yard(s, APRIL);
}

/* Eight corners in plan, clear of each pile in both months. */
static bool write_toes(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("name,easting,northing\n", file);
    for (int pile = 0; pile < PILE_COUNT; pile++) {
        double reach = 1.15 * fmax(piles[pile].radius[MARCH], piles[pile].radius[APRIL]);
        for (int corner = 0; corner < 8; corner++) {
            double angle = (corner + 0.5) * M_PI / 4;
            double x = piles[pile].x + copysign(piles[pile].length / 2, cos(angle));
            fprintf(file, "%s,%.1f,%.1f\n", piles[pile].name, EAST + x + reach * cos(angle),
                    NORTH + piles[pile].y + reach * sin(angle));
        }
    }
    return fclose(file) == 0;
}

static bool write_road(void)
{
    if (mkdir("tiles", 0777) != 0 && errno != EEXIST)
        return false;
    return write_surface("existing.xml", "Existing", WIDTH / GRID + 1, DEPTH / GRID + 1,
                         existing_point) &&
           write_surface("design.xml", "Design", (DESIGN_TO - DESIGN_FROM) / GRID + 1, DESIGN_ROWS,
                         design_point) &&
           write_alignment("alignment.xml") && write_shots("shots.csv") &&
           write_scan("pavement.laz", scan_pavement) &&
           write_scan("tiles/west.laz", scan_west_tile) &&
           write_scan("tiles/east.laz", scan_east_tile);
}

static bool write_yard(void)
{
    return write_scan("march.laz", scan_march) && write_scan("april.laz", scan_april) &&
           write_toes("piles.csv");
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: demo-earthworks FOLDER\n", stderr);
        return 2;
    }
    if (chdir(argv[1]) == 0 && write_road() && write_yard())
        return 0;
    perror(argv[1]);
    return 1;
}
