/* Generates the demo site in ETRS-GK21 (EPSG:3875), where eastings are 21.5 million metres: the
   ground and a road as LandXML, and a coloured scan of trees and houses as LAZ.
   Usage: demo-site FOLDER */
#include <laszip/laszip_api.h>

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define EAST 21530000.0
#define NORTH 6782000.0
#define BOLT_X 150.0
#define BOLT_Y 110.5
#define BOLT_Z 21.8
enum { WIDTH = 420, DEPTH = 260, GRID = 2, ROAD_COLUMNS = 7 }; /* metres, but for the last */

static double random_unit(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

static double hill(double x, double y, double centre_x, double centre_y, double width)
{
    return exp(-(pow(x - centre_x, 2) + pow(y - centre_y, 2)) / (width * width));
}

static double natural_height(double x, double y)
{
    return 20 + 34 * hill(x, y, 90, 225, 75) + 24 * hill(x, y, 340, 235, 60) +
           12 * hill(x, y, 60, 20, 55) - 8 * hill(x, y, 235, 110, 70) +
           1.3 * sin(x / 19 + 2 * sin(y / 31)) * cos(y / 23) +
           0.3 * sin(x / 7 + y / 5) * sin(y / 8 - x / 11);
}

static double road_y(double x)
{
    return 118 + 42 * sin((x - 150) / 75);
}

static double road_height(double x)
{
    return 20.5 + 6 * pow((x - 230) / 230, 2);
}

/* The natural ground, cut back where it would stand above the road. */
static double ground_height(double x, double y)
{
    return fmin(natural_height(x, y),
                road_height(x) - 0.6 + fmax(fabs(y - road_y(x)) - 9, 0) * 0.6);
}

static void ground_point(int column, int row, double xyz[3])
{
    xyz[0] = column * GRID;
    xyz[1] = row * GRID;
    xyz[2] = ground_height(xyz[0], xyz[1]);
}

/* Across the road: the foot of the embankment, the verge, the edge and the crown. */
static void road_point(int column, int row, double xyz[3])
{
    static const double offsets[] = {-7, -7, -5, 0, 5, 7, 7},
                        drops[] = {0, 0.35, 0.15, 0, 0.15, 0.35, 0};
    xyz[0] = column * GRID;
    xyz[1] = road_y(xyz[0]) + offsets[row];
    xyz[2] = road_height(xyz[0]) - drops[row];
    while ((row == 0 || row == ROAD_COLUMNS - 1) && xyz[2] > ground_height(xyz[0], xyz[1]) - 0.1) {
        xyz[1] += row ? 0.02 : -0.02;
        xyz[2] -= 0.01;
    }
}

static bool write_surface(const char *path, const char *name, int columns, int rows,
                          void (*point)(int, int, double[3]))
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fprintf(file,
            "<?xml version=\"1.0\"?>\n<LandXML xmlns=\"http://www.landxml.org/schema/LandXML-1.2\" "
            "version=\"1.2\">\n"
            "<Units><Metric linearUnit=\"meter\" areaUnit=\"squareMeter\" "
            "volumeUnit=\"cubicMeter\"/></Units>\n"
            "<CoordinateSystem name=\"GK21\" epsgCode=\"3875\"/>\n"
            "<Surfaces><Surface name=\"%s\"><Definition surfType=\"TIN\"><Pnts>\n",
            name);
    for (int i = 0; i < columns * rows; i++) {
        double xyz[3];
        point(i % columns, i / columns, xyz);
        fprintf(file, "<P id=\"%d\">%.3f %.3f %.3f</P>\n", i + 1, NORTH + xyz[1], EAST + xyz[0],
                xyz[2]);
    }
    fputs("</Pnts><Faces>\n", file);
    for (int id = 1; id < columns * (rows - 1); id++)
        if (id % columns)
            fprintf(file, "<F>%d %d %d</F><F>%d %d %d</F>\n", id, id + 1, id + columns, id + 1,
                    id + columns + 1, id + columns);
    fputs("</Faces></Definition></Surface></Surfaces>\n</LandXML>\n", file);
    return fclose(file) == 0;
}

typedef struct {
    laszip_POINTER writer;
    laszip_point_struct *point;
    uint64_t seed;
    bool failed;
} scan;

enum { ROAD = 11, TREE = 5, BUILDING = 6 }; /* ASPRS classes */

static void emit(scan *s, double x, double y, double z, unsigned rgb, double light,
                 unsigned char class)
{
    s->point->X = (laszip_I32)lround(x * 1000);
    s->point->Y = (laszip_I32)lround(y * 1000);
    s->point->Z = (laszip_I32)lround(z * 1000);
    s->point->classification = class & 31U;
    light *= 0.92 + 0.16 * random_unit(&s->seed);
    s->point->intensity = (laszip_U16)(light * (rgb >> 8 & 255) * 100);
    for (int channel = 0; channel < 3; channel++)
        s->point->rgb[channel] =
            (laszip_U16)fmin((rgb >> (16 - 8 * channel) & 255) * light * 257, 65535);
    s->failed |= laszip_write_point(s->writer) || laszip_update_inventory(s->writer);
}

static void scan_tree(scan *s, double x, double y)
{
    static const unsigned leaves[] = {0x5f9e3c, 0x7fae42, 0x4c8c45, 0xc9a53a, 0x6aa84a};
    bool conifer = ground_height(x, y) + 12 * random_unit(&s->seed) > 34;
    double base = ground_height(x, y), height = (conifer ? 11 : 8) + 6 * random_unit(&s->seed);
    unsigned color = conifer ? 0x33744a : leaves[(int)(random_unit(&s->seed) * 5)];
    for (int i = 0; i < 60; i++)
        emit(s, x, y, base + height * i / 150, 0x5b4632, 1, TREE);
    for (int i = 0; i < 2200; i++) {
        double up = random_unit(&s->seed), angle = 2 * M_PI * random_unit(&s->seed);
        up = conifer ? up * up : up;
        double radius = height * (conifer ? 0.24 * (1 - up) : 0.72 * sqrt(up * (1 - up))) *
                        (0.8 + 0.12 * sin(5 * angle + 9 * up) + 0.15 * random_unit(&s->seed));
        emit(s, x + radius * cos(angle), y + radius * sin(angle),
             base + height * (0.22 + 0.78 * up), color, 0.8 + 0.45 * up, TREE);
    }
}

static void scan_house(scan *s, double x, double y, double turn, unsigned roof)
{
    double base = ground_height(x, y), c = cos(turn), n = sin(turn);
    for (int i = 0; i < 26000; i++) {
        double u = 16 * (random_unit(&s->seed) - 0.5), v = 9 * (random_unit(&s->seed) - 0.5);
        bool wall = i % 2;
        if (wall)
            *(i % 6 == 1 ? &u : &v) = copysign(i % 6 == 1 ? 7.6 : 4.1, i % 6 == 1 ? u : v);
        double z = (9 - 0.75 * fabs(v) + 1.5) * (wall ? random_unit(&s->seed) : 1) - 1.5;
        bool window = wall && fmod(z + 2.8, 2.8) > 1.2 && fmod(z + 2.8, 2.8) < 2.3 && z < 5.5 &&
                      fmod(u + v + 20, 2.6) < 1.1;
        emit(s, x + c * u - n * v, y + n * u + c * v, base + z,
             window ? 0x39506b
             : wall ? 0xf0e9da
                    : roof,
             1, BUILDING);
    }
}

static void scan_site(scan *s)
{
    static const unsigned roofs[] = {0xb8452f, 0x57606b, 0xc9683a};
    for (int house = 0; house < 11; house++) {
        double x = 250 + 28 * (house % 6) + 12 * (house > 5);
        scan_house(s, x, road_y(x) - 42 - 34 * (house > 5), 0.3 * cos(house * 2.1),
                   roofs[house % 3]);
    }
    for (int attempt = 0; attempt < 1500; attempt++) {
        double x = 5 + (WIDTH - 10) * random_unit(&s->seed),
               y = 5 + (DEPTH - 10) * random_unit(&s->seed), beside = y - road_y(x);
        bool village = x > 232 && beside < 0 && beside > -92;
        if (!village && fabs(beside) > 24 &&
            random_unit(&s->seed) < 0.04 + (natural_height(x, y) - 21) / 22)
            scan_tree(s, x, y);
    }
    for (int i = 0; i < 300000; i++) { /* the pavement as built, with its markings */
        double x = WIDTH * random_unit(&s->seed), across = 10 * (random_unit(&s->seed) - 0.5);
        bool marked = fabs(fabs(across) - 4.5) < 0.2 || (fabs(across) < 0.2 && fmod(x, 12) < 6);
        emit(s, x, road_y(x) + across, road_height(x) - 0.03 * fabs(across) + 0.15,
             marked ? 0xf4f4ee : 0x555a61, 1, ROAD);
    }
}

static bool write_scan(const char *path)
{
    static const laszip_geokey_struct keys[] = {
        {1024, 0, 1, 1}, {3072, 0, 1, 3875}, {3076, 0, 1, 9001}, {4099, 0, 1, 9001}};
    scan s = {.seed = 1};
    laszip_header_struct *header;
    if (laszip_create(&s.writer) || laszip_get_header_pointer(s.writer, &header))
        return false;
    header->point_data_format = 2;
    header->point_data_record_length = 26;
    header->x_scale_factor = header->y_scale_factor = header->z_scale_factor = 0.001;
    header->x_offset = EAST;
    header->y_offset = NORTH;
    s.failed = laszip_set_geokeys(s.writer, 4, keys) || laszip_open_writer(s.writer, path, 1) ||
               laszip_get_point_pointer(s.writer, &s.point);
    if (!s.failed)
        scan_site(&s);
    s.failed = s.failed || laszip_close_writer(s.writer);
    laszip_destroy(s.writer);
    return !s.failed;
}

/* An M20 survey bolt with its washer, in a concrete pillar on the verge. Both are turned from
   rings. */
static bool write_bolt(const char *path, const char *materials_path)
{
    enum { SIDES = 48, PILLAR_RINGS = 4 };
    static const struct {
        double radius, height;
        int corners;
    } rings[] = {{0.15, -1.4, 4},        {0.1, -0.01, 4},   {0.09, 0, 4},       {0.0185, 0, SIDES},
                 {0.0185, 0.003, SIDES}, {0.015, 0.003, 6}, {0.015, 0.0142, 6}, {0.0138, 0.0155, 6},
                 {0.002, 0.0155, SIDES}, {0, 0.0135, SIDES}};
    const size_t count = sizeof rings / sizeof *rings * SIDES;
    FILE *file = fopen(materials_path, "w");
    if (!file)
        return false;
    fputs("newmtl concrete\nKd 0.62 0.61 0.58\nnewmtl brass\nKd 0.86 0.68 0.28\n", file);
    if (fclose(file) != 0 || !(file = fopen(path, "w")))
        return false;
    fprintf(file, "mtllib %s\n", materials_path);
    for (size_t i = 0; i < count; i++) {
        double angle = (double)(i % SIDES) * 2 * M_PI / SIDES;
        size_t ring = i / SIDES;
        double radius = rings[ring].radius / cos(remainder(angle, 2 * M_PI / rings[ring].corners));
        fprintf(file, "v %.6f %.6f %.6f\n", EAST + BOLT_X + radius * cos(angle),
                NORTH + BOLT_Y + radius * sin(angle), BOLT_Z + rings[i / SIDES].height);
    }
    for (size_t i = 0; i + SIDES < count; i++) {
        size_t next = i - i % SIDES + (i + 1) % SIDES;
        if (i == 0 || i == (size_t)(PILLAR_RINGS - 1) * SIDES)
            fputs(i ? "o Bolt\nusemtl brass\n" : "o Pillar\nusemtl concrete\n", file);
        fprintf(file, "f %zu %zu %zu %zu\n", i + 1, next + 1, next + SIDES + 1, i + SIDES + 1);
    }
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: demo-site FOLDER\n", stderr);
        return 2;
    }
    if (chdir(argv[1]) == 0 &&
        write_surface("ground.xml", "Ground", WIDTH / GRID + 1, DEPTH / GRID + 1, ground_point) &&
        write_surface("road.xml", "Road", WIDTH / GRID + 1, ROAD_COLUMNS, road_point) &&
        write_scan("scan.laz") && write_bolt("bolt.obj", "bolt.mtl"))
        return 0;
    perror(argv[1]);
    return 1;
}
