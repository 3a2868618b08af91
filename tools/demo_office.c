/* Usage: demo-office FOLDER [RAYS]
   Writes office.ifc, and office.e57: a simulated scan of that building as it was built, with some
   faults, furniture, and 2 mm of noise. RAYS is for each of its twelve stations. For `register` it
   also writes a tenth of that scan in the scanner's own coordinates as unplaced.e57, and pairs.csv.
 */
#include "demo_office.h"

#include "../tests/support/e57_writer.h"
#include "../tests/support/scanner.h"

#include <unistd.h>

/* The project's origin on the Swiss grid. Its axes are the grid's. */
#define ORIGIN "2600000.,1200000.,450."
static const double grid_origin[3] = {2600000, 1200000, 450};

static const struct {
    const char *name;
    double shift[3];
    double lean; /* degrees toward +X, about its foot */
    bool is_missing;
} faults[] = {{"Partition 1.2", {0.09, 0, 0}},  {"Column 1.4", {-0.045, 0.06, 0}},
              {"Duct 1.2", .is_missing = true}, {"Radiator 1.5", .is_missing = true},
              {"Pipe 2.1", {0, -0.03, -0.12}},  {"Column 2.2", .lean = 1},
              {"Beam 2.5", .is_missing = true}, {"Window 2.3", .is_missing = true},
              {"Duct 2.4", {0, -0.15, 0}}};

/* On each storey. The last room to the north stays locked. */
static const double stations[][2] = {{2, 2.3}, {7.6, 4.1}, {14, 2.2}, {3, 8}, {9, 7.8}, {13.4, 8}};

static const double furniture[][6] = {{4.5, 0.9, 0, 6.1, 1.7, 0.75},
                                      {9.8, 5.55, 0, 11.4, 5.98, 1.9},
                                      {10, 1, 0, 11.2, 2.2, 1.1},
                                      {6.2, 8.4, 0, 6.32, 9.4, 2}};

static void lean(vn_scene *site, vn_object object, double degrees)
{
    vn_model_extents extents = {.struct_size = sizeof extents};
    must(vn_object_get_extents(site, object, &extents, err));
    double foot[3], c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
    vn_pos_delta(&extents.triangles.min, &(vn_pos){0}, foot);
    const double matrix[12] = {c,  0, s, foot[0] - c * foot[0] - s * foot[2], 0, 1, 0, 0,
                               -s, 0, c, foot[2] + s * foot[0] - c * foot[2]};
    must(vn_objects_place(site, &object, 1, matrix, err));
}

static void build_element(vn_scene *site, vn_model model, const vn_scene *design,
                          vn_object designed, const vn_pos *origin)
{
    vn_object_info info = {.struct_size = sizeof info};
    must(vn_object_get_info(design, designed, &info, err));
    size_t fault = 0, count = sizeof faults / sizeof *faults;
    while (fault < count && strcmp(faults[fault].name, info.name) != 0)
        fault++;
    if (!info.visible || (fault < count && faults[fault].is_missing))
        return;
    vn_object built;
    must(vn_object_create(site, model, info.name, &built, err));
    site_build(site, built, design, designed, origin,
               fault < count ? faults[fault].shift : (double[3]){0});
    if (fault < count && faults[fault].lean != 0)
        lean(site, built, faults[fault].lean);
}

static void build_site(vn_scene *site, const vn_scene *design, const vn_pos *origin)
{
    vn_model model, designed = vn_scene_model(design, 0);
    must(vn_model_create(site, NULL, &model, err));
    for (size_t i = 0; vn_model_object(design, designed, i).id; i++)
        build_element(site, model, design, vn_model_object(design, designed, i), origin);
    for (size_t i = 0; i < sizeof furniture / sizeof *furniture; i++)
        site_new_box(site, model, "furniture", furniture[i]);
    /* Rays that leave by a window must end somewhere, to be in the scan. */
    site_new_box(site, model, "neighbour", (double[]){-20, -24, -0.25, 40, -14, 15});
    site_new_box(site, model, "ground", (double[]){-20, -14, -1, 40, 30, -0.25});
}

/* The scanner's own axes are turned by 37 degrees, about a place in the first room. */
static void to_scanner_axes(const double in_project[3], double out[3])
{
    double c = cos(37 * M_PI / 180), s = sin(37 * M_PI / 180);
    double x = in_project[0] - 3, y = in_project[1] - 2;
    out[0] = c * x - s * y;
    out[1] = s * x + c * y;
    out[2] = in_project[2] - 1.5;
}

static void to_grid(const double in_project[3], double out[3])
{
    for (int axis = 0; axis < 3; axis++)
        out[axis] = grid_origin[axis] + in_project[axis];
}

static void add_station(e57_writer *writer, size_t number, const double at[3],
                        const site_scan *scan, size_t every,
                        void (*convert)(const double[3], double[3]))
{
    char name[32];
    snprintf(name, sizeof name, "Station %zu", number);
    e57_scan station = {.name = name};
    convert(at, station.position);
    e57_begin_scan(writer, &station);
    for (size_t i = 0; i < scan->point_count; i += every) {
        e57_point point = {0};
        convert(scan->points + 3 * i, point.at);
        e57_add(writer, &point);
    }
    e57_end_scan(writer);
}

static bool write_scans(vn_scene *site, size_t rays)
{
    e57_writer *placed = e57_create("office.e57", "EPSG:2056");
    e57_writer *unplaced = placed ? e57_create("unplaced.e57", NULL) : NULL;
    if (!unplaced) {
        if (placed)
            e57_close(placed);
        return false;
    }
    vn_deviation *caster;
    must(vn_deviation_create(site, NULL, &caster, err));
    site_scan scan = site_scan_create(rays);
    uint64_t seed = 1;
    size_t count = sizeof stations / sizeof *stations;
    for (size_t i = 0; i < 2 * count; i++) {
        const double at[3] = {stations[i % count][0], stations[i % count][1],
                              1.5 + (i < count ? 0 : STOREY_HEIGHT)};
        site_sweep(caster, at, 0.002, &seed, &scan);
        add_station(placed, i + 1, at, &scan, 1, to_grid);
        add_station(unplaced, i + 1, at, &scan, 10, to_scanner_axes);
    }
    site_scan_free(&scan);
    vn_deviation_destroy(caster);
    bool placed_is_whole = e57_close(placed);
    return e57_close(unplaced) && placed_is_whole;
}

/* Corners as a person would pick them, to a centimetre. The door is picked at its wrong jamb. */
static bool write_pairs(void)
{
    static const struct {
        const char *name;
        double at[3], blunder;
    } pairs[] = {{"SW floor", {0.3, 0.3, 0}},
                 {"SE floor", {17.7, 0.3, 0}},
                 {"NE ceiling", {17.7, 9.7, CLEAR_HEIGHT}},
                 {"NW upstairs", {0.3, 9.7, STOREY_HEIGHT}},
                 {"Door", {6, 4, 2.1}, 0.9}};
    FILE *file = fopen("pairs.csv", "w");
    if (!file)
        return false;
    fputs("name,scan x,scan y,scan z,model x,model y,model z\n", file);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        const double *at = pairs[i].at;
        double moving[3], fixed[3];
        to_scanner_axes((double[]){at[0], at[1] + pairs[i].blunder, at[2]}, moving);
        to_grid(at, fixed);
        fprintf(file, "%s,%.2f,%.2f,%.2f,%.2f,%.2f,%.2f\n", pairs[i].name, moving[0], moving[1],
                moving[2], fixed[0], fixed[1], fixed[2]);
    }
    return fclose(file) == 0;
}

int main(int argc, char **argv)
{
    size_t rays = argc == 3 ? strtoul(argv[2], NULL, 10) : 250000;
    if (argc < 2 || argc > 3 || !rays) {
        fputs("usage: demo-office FOLDER [RAYS]\n", stderr);
        return 2;
    }
    if (chdir(argv[1]) != 0 || !write_office("office.ifc", ORIGIN ",1.,0.")) {
        perror(argv[1]);
        return 1;
    }
    vn_scene *design, *site;
    vn_pos origin;
    must(vn_pos_parse(ORIGIN, &origin, err));
    must(vn_scene_create(NULL, &design, err));
    must(vn_scene_create(NULL, &site, err));
    must(vn_scene_load(design, "office.ifc", NULL, NULL, err));
    build_site(site, design, &origin);
    bool written = write_scans(site, rays) && write_pairs();
    if (!written)
        perror(argv[1]);
    vn_scene_destroy(design);
    vn_scene_destroy(site);
    return !written;
}
