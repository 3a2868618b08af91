/* Times frames from an orbiting camera, each to completion, and prints the result as JSON.
   Usage: bench-frames FILE|points:N|triangles:N|cubes:N WIDTHxHEIGHT FRAMES [LAST_FRAME.png]
   The scene is the one in bench/run.py: a 1 km square at E 500,000, N 5,400,000. */
#include <vernier/io.h>
#include <vernier/render.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EAST 500000.0
#define NORTH 5400000.0
#define SIDE 1000.0
enum { WARM_UP = 2, MOST_FRAMES = 1000, AT_ONCE = 50000000 };

static void check(vn_status status, const vn_error *err)
{
    if (status) {
        fprintf(stderr, "bench-frames: %s\n", err->message);
        exit(1);
    }
}

static void *allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    check(block ? VN_OK : VN_OUT_OF_MEMORY, &(vn_error){.message = "not enough memory"});
    return block;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static double random_unit(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

static void on_terrain(double x, double y, double *xyz, size_t stride)
{
    xyz[0] = EAST + x;
    xyz[stride] = NORTH + y;
    xyz[2 * stride] = 100 + 25 * sin(x / 90) * cos(y / 70);
}

static void add_points(vn_scene *scene, vn_object object, size_t count, vn_error *err)
{
    uint64_t seed = 1;
    double *positions = allocate(AT_ONCE, 3 * sizeof *positions);
    uint8_t *colors = allocate(AT_ONCE, 4);
    /* Strips, as a survey's tiles would be. */
    for (size_t done = 0; done < count; done += AT_ONCE) {
        size_t now = count - done < AT_ONCE ? count - done : AT_ONCE;
        for (size_t i = 0; i < now; i++) {
            double x = SIDE * random_unit(&seed),
                   y = SIDE * ((double)done + (double)now * random_unit(&seed)) / (double)count;
            on_terrain(x, y, positions + 3 * i, 1);
            memcpy(colors + 4 * i, (uint8_t[]){(uint8_t)(x / 4), (uint8_t)(y / 4), 160, 255}, 4);
        }
        check(vn_object_add_geometry(scene, object,
                                     &VN_INIT(vn_geometry, .primitive = VN_POINTS,
                                              .vertex_count = now, .positions = positions,
                                              .colors = colors),
                                     err),
              err);
    }
    free(positions);
    free(colors);
}

static void add_triangles(vn_scene *scene, vn_object object, size_t count, vn_error *err)
{
    size_t cells = (size_t)ceil(sqrt((double)count / 2)), side = cells + 1;
    double *positions = allocate(side * side, 3 * sizeof *positions);
    uint32_t *indices = allocate(cells * cells, 6 * sizeof *indices), up = (uint32_t)side;
    for (size_t row = 0; row < side; row++) {
        for (size_t column = 0; column < side; column++) {
            uint32_t at = (uint32_t)(row * side + column);
            on_terrain(SIDE * (double)column / (double)cells, SIDE * (double)row / (double)cells,
                       positions + (size_t)3 * at, 1);
            if (row < cells && column < cells)
                memcpy(indices + 6 * (row * cells + column),
                       (uint32_t[]){at, at + 1, at + up, at + 1, at + up + 1, at + up},
                       6 * sizeof *indices);
        }
    }
    check(vn_object_add_geometry(scene, object,
                                 &VN_INIT(vn_geometry, .vertex_count = side * side,
                                          .positions = positions, .indices = indices,
                                          .index_count = 6 * cells * cells),
                                 err),
          err);
    free(positions);
    free(indices);
}

static void add_cubes(vn_scene *scene, vn_object object, size_t count, vn_error *err)
{
    static const double corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0,
                                     0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1};
    static const uint32_t faces[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                     2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    uint64_t seed = 1;
    double *instances = allocate(count, 12 * sizeof *instances);
    for (double *m = instances; m < instances + 12 * count; m += 12) {
        m[0] = m[5] = m[10] = 1;
        double x = SIDE * random_unit(&seed);
        on_terrain(x, SIDE * random_unit(&seed), m + 3, 4);
    }
    check(vn_object_add_geometry(scene, object,
                                 &VN_INIT(vn_geometry, .vertex_count = 8, .positions = corners,
                                          .indices = faces, .index_count = 36,
                                          .instances = instances, .instance_count = count),
                                 err),
          err);
    free(instances);
}

static void fill_scene(vn_scene *scene, const char *source, vn_error *err)
{
    void (*add)(vn_scene *, vn_object, size_t, vn_error *) =
        strncmp(source, "points:", 7) == 0       ? add_points
        : strncmp(source, "triangles:", 10) == 0 ? add_triangles
        : strncmp(source, "cubes:", 6) == 0      ? add_cubes
                                                 : NULL;
    if (!add) {
        check(vn_scene_load(scene, source, NULL, NULL, err), err);
        return;
    }
    vn_model model;
    vn_object object;
    check(vn_model_create(scene, NULL, &model, err), err);
    check(vn_object_create(scene, model, source, &object, err), err);
    add(scene, object, (size_t)fmax(strtod(strchr(source, ':') + 1, NULL), 1), err);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

int main(int argc, char **argv)
{
    char *cross = NULL;
    uint32_t width = argc > 3 ? (uint32_t)strtoul(argv[2], &cross, 10) : 0;
    size_t frames = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
    if (!width || *cross != 'x' || !frames || frames > MOST_FRAMES) {
        fputs(
            "Usage: bench-frames FILE|points:N|triangles:N|cubes:N WIDTHxHEIGHT FRAMES [OUT.png]\n",
            stderr);
        return 2;
    }
    uint32_t height = (uint32_t)strtoul(cross + 1, NULL, 10);
    vn_error err;
    vn_scene *scene;
    vn_device *device;
    vn_renderer *renderer;
    check(vn_scene_create(NULL, &scene, &err), &err);
    fill_scene(scene, argv[1], &err);
    check(vn_device_create(NULL, &device, &err), &err);
    check(vn_renderer_create(device, scene, &renderer, &err), &err);
    vn_camera_set_viewport(vn_scene_camera(scene), width, height);

    /* The peers draw points without lighting, and surfaces with it. */
    bool points = strstr(argv[1], "points") != NULL;
    vn_draw_options draw =
        VN_INIT(vn_draw_options, .samples = getenv("S")?4:1, .point_size = 1,
                .flags = (getenv("F")?(unsigned)atoi(getenv("F")):32U) | VN_DRAW_PLAIN_BACKGROUND | (points ? VN_DRAW_UNLIT : 0U));
    double whole[WARM_UP + MOST_FRAMES], submitting[WARM_UP + MOST_FRAMES];
    vn_device_info before = {.struct_size = sizeof before}, after = before;
    for (size_t frame = 0; frame < WARM_UP + frames; frame++) {
        double angle = 0.05 * (double)frame, target[] = {EAST + SIDE / 2, NORTH + SIDE / 2, 0};
        check(vn_device_get_info(device, &before, &err), &err);
        double start = milliseconds();
        vn_camera_look_at_doubles(
            vn_scene_camera(scene),
            (double[]){target[0] + 1100 * sin(angle), target[1] - 1100 * cos(angle), 1000}, target,
            NULL);
        check(vn_renderer_draw(renderer, &draw, &err), &err);
        submitting[frame] = milliseconds() - start;
        check(vn_device_wait(device, &err), &err);
        whole[frame] = milliseconds() - start;
    }
    check(vn_device_get_info(device, &after, &err), &err);
    printf("{\"adapter\": \"%s\", \"frame_ms\": %.3f, \"cpu_ms\": %.3f, \"upload_bytes\": %.0f, "
           "\"first_frame_ms\": %.0f}\n",
           after.adapter, median(whole + WARM_UP, frames), median(submitting + WARM_UP, frames),
           (double)(after.bytes_uploaded - before.bytes_uploaded), whole[0]);
    if (argc > 4) {
        uint8_t *pixels = allocate((size_t)width * height, 4);
        check(vn_renderer_read(renderer, pixels, (size_t)width * height * 4, &err), &err);
        check(vn_write_png(argv[4], width, height, pixels, &err), &err);
        free(pixels);
    }
    vn_renderer_destroy(renderer);
    vn_device_destroy(device);
    vn_scene_destroy(scene);
    return 0;
}
