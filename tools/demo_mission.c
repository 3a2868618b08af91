/* Usage: demo-mission FOLDER
   Writes probe.glb, a made-up spacecraft with a dish, booms and bolts, and probe.oem, two days of
   its two-body orbit about the Moon. The dish faces +Z, and the camera looks along CAMERA_AXIS. */
#include "demo_mesh.h"

#include <unistd.h>

#define BUS_RADIUS 0.95 /* to the corners of its octagon */
#define BUS_TOP 0.5
#define BUS_BOTTOM (-0.6)
#define DISH_RADIUS 1.55
#define DISH_RIM 1.3 /* its height */
#define CAMERA_AXIS vec(0, 12, -5)
#define DEGREE (M_PI / 180)

static const finish gold = {{0.83, 0.5, 0.12}, 0.65, 0.42}, white = {{0.8, 0.8, 0.78}, 0, 0.7},
                    steel = {{0.62, 0.63, 0.66}, 0.6, 0.35}, black = {{0.035, 0.035, 0.04}, 0, 0.5},
                    graphite = {{0.13, 0.135, 0.15}, 0.3, 0.5};
static const vector up = {0, 0, 1};

static vector at(double degrees, double radius, double height)
{
    return vec(radius * cos(degrees * DEGREE), radius * sin(degrees * DEGREE), height);
}

/* From -1 to 1, and always the same for the same three numbers. */
static double wobble(int a, int b, int c)
{
    double spread = sin(a * 12.9898 + b * 78.233 + c * 37.719) * 43758.5453;
    return 2 * (spread - floor(spread)) - 1;
}

/* A hexagon head on a washer. `size` is the thread's diameter, and `sides` those of round parts. */
static void add_bolt(vector seat, vector axis, double size, int sides)
{
    double washer = 0.18 * size, top = washer + 0.65 * size, corner = 0.92 * size;
    TURNED(seat, axis, sides, {0, 1.15 * size}, {washer, 1.15 * size}, {washer, 0});
    TURNED(seat, axis, 6, {washer, corner}, {top - 0.08 * size, corner}, {top, 0.85 * corner},
           {top, 0});
}

/* A crinkled blanket on one of the bus's eight sides. */
static void add_blanket(int side)
{
    enum { CELLS = 14 };
    vector left = at(45 * side - 22.5, BUS_RADIUS, 0), right = at(45 * side + 22.5, BUS_RADIUS, 0);
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        vector corners[4];
        for (int k = 0; k < 4; k++) {
            int column = cell % CELLS + (k == 1 || k == 2), row = cell / CELLS + k / 2;
            double is_free = column % CELLS && row % CELLS;
            double across = (column + 0.3 * is_free * wobble(column, row, side)) / CELLS;
            double rise = (row + 0.3 * is_free * wobble(row, side, column)) / CELLS;
            vector bulge = at(45 * side, is_free * (0.014 + 0.009 * wobble(side, column, row)),
                              BUS_BOTTOM + rise * (BUS_TOP - BUS_BOTTOM));
            corners[k] = plus(mixed(left, right, across), bulge);
        }
        add_quad(corners, NULL);
    }
}

static void build_bus(void)
{
    const double flat = BUS_RADIUS * cos(22.5 * DEGREE);
    begin_part("Bus", gold);
    for (int side = 0; side < 8; side++)
        add_blanket(side);
    begin_part("Frame", steel);
    const double decks[] = {BUS_TOP, BUS_BOTTOM - 0.07};
    for (size_t deck = 0; deck < 2; deck++)
        add_rod(at(0, 0, decks[deck]), at(0, 0, decks[deck] + 0.07), BUS_RADIUS + 0.04, 8);
    for (int corner = 0; corner < 8; corner++) {
        double angle = 45 * corner + 22.5;
        add_rod(at(angle, BUS_RADIUS, BUS_BOTTOM), at(angle, BUS_RADIUS, BUS_TOP), 0.025, 10);
        add_rod(at(angle, 0.85, BUS_TOP), at(angle + (corner % 2 ? 18 : -18), 0.9, 0.93), 0.018,
                10);
    }
    begin_part("Louvres", white);
    for (int slat = 0; slat < 9; slat++)
        for (int side = 5; side < 8; side += 2)
            add_block(at(45 * side, flat + 0.04, -0.33 + 0.07 * slat), at(45 * side, 0.012, 0.003),
                      at(45 * side + 90, 0.24, 0), at(45 * side, -0.007, 0.026));
    begin_part("Bolts", steel);
    for (int side = 0; side < 8; side++) {
        for (int i = 0; i < 8; i++) {
            vector seat = at(45 * side, flat + 0.04 * cos(22.5 * DEGREE), decks[i / 4] + 0.035);
            add_bolt(plus(seat, at(45 * side + 90, 0.19 * (i % 4 - 1.5), 0)), at(45 * side, 1, 0),
                     0.014, 10);
        }
    }
    begin_part("Tank", white);
    TURNED(at(0, 0, BUS_BOTTOM), up, 40, {-0.62, 0}, {-0.6, 0.17}, {-0.53, 0.35}, {-0.42, 0.5},
           {-0.26, 0.6}, {-0.05, 0.64});
    begin_part("Engine", graphite);
    TURNED(at(0, 0, BUS_BOTTOM - 0.6), up, 32, {-0.15, 0}, {-0.62, 0.26}, {-0.62, 0.27},
           {-0.45, 0.22}, {-0.28, 0.14}, {-0.15, 0.06}, {-0.1, 0.09}, {0, 0.09});
}

static void build_dish(void)
{
    enum { STEPS = 8 };
    const double depth = 0.5, thickness = 0.03;
    turn outline[2 * STEPS + 2];
    for (int i = 0; i <= STEPS; i++) {
        double share = (double)i / STEPS, height = DISH_RIM - depth * (1 - share * share);
        outline[i] = (turn){height - thickness, share * DISH_RADIUS};
        outline[2 * STEPS + 1 - i] = (turn){height, share * DISH_RADIUS};
    }
    begin_part("Dish", white);
    add_turned(vec(0, 0, 0), up, 96, outline, 2 * STEPS + 2);
    TURNED(at(0, 0, 0.8), up, 24, {0, 0.16}, {0.4, 0.07}, {0.5, 0.1}, {0.5, 0});
    TURNED(at(0, 0, 1.9), up, 32, {0, 0}, {0.02, 0.12}, {0.08, 0.26}, {0.1, 0.26}, {0.16, 0.05},
           {0.34, 0.04}, {0.34, 0});
    begin_part("Feed struts", graphite);
    for (int strut = 0; strut < 3; strut++)
        add_rod(at(120 * strut + 50, 1.15, 1.06), at(120 * strut + 50, 0.22, 1.98), 0.018, 10);
}

/* A lug on the dish's rim, where the sky is behind its bolt. */
static void build_lug(void)
{
    const double size = 0.012, pitch = 0.00175;
    vector seat = at(0, DISH_RADIUS + 0.03, DISH_RIM + 0.006);
    begin_part("Lug", gold);
    TURNED(seat, up, 48, {-0.0058, 0}, {-0.0058, 0.021}, {-0.001, 0.021}, {0, 0.02}, {0, 0});
    add_block(plus(seat, at(0, -0.04, -0.0035)), at(0, 0.04, 0), at(90, 0.017, 0),
              at(0, 0, 0.0018));
    begin_part("Bolt 1", steel);
    add_bolt(seat, up, size, 48);
    add_bolt(plus(seat, at(0, 0, -0.0058)), scaled(up, -1), size, 48);
    for (int ridge = 0; ridge < 9; ridge++)
        TURNED(plus(seat, at(0, 0, -0.0157 - pitch * (ridge + 1))), up, 32, {0, 0},
               {0, size / 2 - 0.001}, {pitch / 2, size / 2}, {pitch, size / 2 - 0.001});
}

/* Three rails with battens and diagonals. */
static void add_truss(vector from, vector to, double radius, int bays)
{
    vector axis = unit(minus(to, from)), rails[4];
    for (int rail = 0; rail < 4; rail++)
        rails[rail] = scaled(around(axis, 120 * DEGREE * rail), radius);
    for (int rail = 0; rail < 3; rail++) {
        add_rod(plus(from, rails[rail]), plus(to, rails[rail]), 0.012, 6);
        for (int bay = 0; bay < bays; bay++) {
            vector inner = mixed(from, to, (double)bay / bays);
            vector outer = mixed(from, to, (bay + 1.0) / bays);
            add_rod(plus(inner, rails[rail]), plus(outer, rails[rail + 1]), 0.006, 4);
            add_rod(plus(outer, rails[rail]), plus(outer, rails[rail + 1]), 0.006, 4);
        }
    }
}

static void build_booms(void)
{
    const double sensors = 180; /* their bearing */
    begin_part("Booms", steel);
    add_truss(at(sensors, 0.85, 0.1), at(sensors, 4.2, 0.1), 0.12, 12);
    add_truss(at(0, 0.85, -0.35), at(0, 1.6, -0.6), 0.16, 3);
    add_rod(at(250, 0.9, BUS_BOTTOM), at(235, 3.2, -2.1), 0.007, 6);
    add_rod(at(290, 0.9, BUS_BOTTOM), at(305, 3.2, -2.1), 0.007, 6);
    begin_part("Magnetometer", gold);
    add_rod(at(sensors, 4.2, 0.1), at(sensors, 4.5, 0.1), 0.14, 20);

    begin_part("Generator", graphite);
    vector axis = unit(at(0, 3, -1)), root = at(0, 1.6, -0.6);
    TURNED(root, axis, 24, {0, 0}, {0, 0.18}, {0.05, 0.18}, {0.05, 0.12}, {1.15, 0.12}, {1.2, 0.08},
           {1.2, 0});
    for (int fin = 0; fin < 8; fin++) {
        vector out = around(axis, 45 * DEGREE * fin + 0.3);
        add_block(along(along(root, axis, 0.6), out, 0.19), scaled(axis, 0.5), scaled(out, 0.08),
                  scaled(cross(axis, out), 0.004));
    }
    begin_part("Camera", black);
    TURNED(at(90, 0.8, 0), CAMERA_AXIS, 24, {0, 0}, {0, 0.16}, {0.5, 0.16}, {0.5, 0.19},
           {0.75, 0.2}, {0.75, 0.18}, {0.5, 0.15}, {0.5, 0});
    TURNED(at(270, 0.85, 0.1), at(270, 1, 0.3), 20, {0, 0.07}, {0.16, 0.07}, {0.3, 0.11},
           {0.3, 0.1}, {0.16, 0.06}, {0.16, 0});
}

/* In kilometres. The orbit is highest over the near side, which the Sun then lights. */
static bool write_orbit(FILE *file)
{
    enum { STEP = 120, SECONDS = 2 * 86400 };
    const double gm = 4902.8, a = 6000, e = 0.65, rate = sqrt(gm / (a * a * a));
    const double b = a * sqrt(1 - e * e);
    vector to_lowest = unit(at(225, 1, -0.35));
    vector onward = around(to_lowest, 60 * DEGREE);
    fputs("CCSDS_OEM_VERS = 2.0\nCREATION_DATE = 2026-06-01T00:00:00\nORIGINATOR = VERNIER DEMO\n\n"
          "META_START\nOBJECT_NAME = Probe\nOBJECT_ID = 2026-999A\nCENTER_NAME = MOON\n"
          "REF_FRAME = EME2000\nTIME_SYSTEM = UTC\nSTART_TIME = 2026-06-25T00:00:00\n"
          "STOP_TIME = 2026-06-27T00:00:00\nINTERPOLATION = HERMITE\nINTERPOLATION_DEGREE = 7\n"
          "META_STOP\n\n",
          file);
    for (int t = 0; t <= SECONDS; t += STEP) {
        double mean = M_PI + rate * t, anomaly = mean;
        for (int i = 0; i < 80; i++) /* Kepler's equation, which gains a factor of e each time */
            anomaly = mean + e * sin(anomaly);
        double speed = rate / (1 - e * cos(anomaly));
        vector p = along(scaled(to_lowest, a * (cos(anomaly) - e)), onward, b * sin(anomaly));
        vector v =
            along(scaled(to_lowest, -a * sin(anomaly) * speed), onward, b * cos(anomaly) * speed);
        fprintf(file, "2026-06-%02dT%02d:%02d:00 %.6f %.6f %.6f %.9f %.9f %.9f\n", 25 + t / 86400,
                t / 3600 % 24, t / 60 % 60, p.x, p.y, p.z, v.x, v.y, v.z);
    }
    return !ferror(file);
}

static bool write_file(const char *name, bool (*write)(FILE *))
{
    FILE *file = fopen(name, "wb");
    bool is_written = file && write(file);
    if (file)
        is_written &= fclose(file) == 0;
    if (!is_written)
        perror(name);
    return is_written;
}

int main(int argc, char **argv)
{
    if (argc != 2 || chdir(argv[1]) != 0) {
        fputs("usage: demo-mission FOLDER\n", stderr);
        return 2;
    }
    build_bus();
    build_dish();
    build_lug();
    build_booms();
    return write_file("probe.glb", write_glb) && write_file("probe.oem", write_orbit) ? 0 : 1;
}
