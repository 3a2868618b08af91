/* Generates the site that the demo draws: the ground and a road as LandXML, a coloured scan of
   trees and houses as LAZ, and a survey bolt as OBJ.
   Usage: demo-site FOLDER */
#include "demo_survey.h"

#include <math.h>
#include <unistd.h>

#define BOLT_X 150.0
#define BOLT_Y 110.5
#define BOLT_Z 21.8
enum { ROAD_COLUMNS = 7 };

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
        write_scan("scan.laz", scan_site) && write_bolt("bolt.obj", "bolt.mtl"))
        return 0;
    perror(argv[1]);
    return 1;
}
