/* Times frames from an orbiting camera, each to completion, and prints the result as JSON. */
#include "vernier_scene.h"

#include <vernier/render.h>

#define USAGE                                                                                      \
    "Usage: bench-frames FILE|points:N|triangles:N|cubes:N WIDTHxHEIGHT FRAMES full|lod|hardware " \
    "[OUT.png]"
enum { AT_ONCE = 50000000 };

/* In strips, as a survey's tiles would be. */
static void add_points(vn_scene *scene, size_t count)
{
    uint64_t seed = 1;
    vn_object object = new_object(scene);
    double *positions = allocate(AT_ONCE, 3 * sizeof *positions);
    uint8_t *colors = allocate(AT_ONCE, 4);
    for (size_t done = 0; done < count; done += AT_ONCE) {
        size_t now = count - done < AT_ONCE ? count - done : AT_ONCE;
        for (size_t i = 0; i < now; i++) {
            double x = SIDE * random_unit(&seed),
                   y = SIDE * ((double)done + (double)now * random_unit(&seed)) / (double)count;
            on_ground(x, y, positions + 3 * i);
            to_grid(positions + 3 * i);
            memcpy(colors + 4 * i, (uint8_t[]){(uint8_t)(x / 4), (uint8_t)(y / 4), 160, 255}, 4);
        }
        CHECK(vn_object_add_geometry(scene, object,
                                     &VN_INIT(vn_geometry, .primitive = VN_POINTS,
                                              .vertex_count = now, .positions = positions,
                                              .colors = colors),
                                     &err));
    }
    free(positions);
    free(colors);
}

static void add_cubes(vn_scene *scene, size_t count)
{
    uint64_t seed = 1;
    double *instances = allocate(count, 12 * sizeof *instances), at[3];
    for (double *m = instances; m < instances + 12 * count; m += 12) {
        next_cube(&seed, at);
        to_grid(at);
        memcpy(m, (double[]){1, 0, 0, at[0], 0, 1, 0, at[1], 0, 0, 1, at[2]}, 12 * sizeof *m);
    }
    CHECK(vn_object_add_geometry(scene, new_object(scene),
                                 &VN_INIT(vn_geometry, .vertex_count = 8, .positions = cube_corners,
                                          .indices = cube_faces, .index_count = 36,
                                          .instances = instances, .instance_count = count),
                                 &err));
    free(instances);
}

static void fill_scene(vn_scene *scene, const char *source)
{
    void (*add)(vn_scene *, size_t) = strncmp(source, "points:", 7) == 0       ? add_points
                                      : strncmp(source, "triangles:", 10) == 0 ? add_triangles
                                      : strncmp(source, "cubes:", 6) == 0      ? add_cubes
                                                                               : NULL;
    if (add)
        add(scene, (size_t)fmax(strtod(strchr(source, ':') + 1, NULL), 1));
    else
        CHECK(vn_scene_load(scene, source, NULL, NULL, &err));
}

/* Around the solar system the same orbit is 7 au wide. */
static void move_camera(vn_scene *scene, size_t frame, bool in_space)
{
    double eye[3], middle[] = {SIDE / 2, SIDE / 2, 0};
    vn_pos from = {0}, target = {0};
    eye_at(frame, eye);
    for (int axis = 0; axis < 3; axis++)
        eye[axis] = (eye[axis] - middle[axis]) * (in_space ? 1e9 : 1);
    to_grid(middle);
    if (!in_space)
        CHECK(vn_pos_from_doubles(middle, &target, &err));
    from = target;
    CHECK(vn_pos_offset(&from, eye, &err));
    vn_camera_look_at(vn_scene_camera(scene), &from, &target, NULL);
}

int main(int argc, char **argv)
{
    require(argc > 4 && strchr(argv[2], 'x'), USAGE);
    uint32_t width = (uint32_t)strtoul(argv[2], NULL, 10),
             height = (uint32_t)strtoul(strchr(argv[2], 'x') + 1, NULL, 10);
    size_t frames = strtoul(argv[3], NULL, 10);
    require(frames && frames <= MOST_FRAMES, USAGE);
    vn_scene *scene;
    vn_device *device;
    vn_renderer *renderer;
    CHECK(vn_scene_create(NULL, &scene, &err));
    fill_scene(scene, argv[1]);
    CHECK(vn_device_create(NULL, &device, &err));
    CHECK(vn_renderer_create(device, scene, &renderer, &err));
    vn_camera_set_viewport(vn_scene_camera(scene), width, height);

    /* The peers draw points without lighting, and surfaces with it. */
    vn_draw_options draw = VN_INIT(
        vn_draw_options, .samples = 1, .point_size = 1,
        .flags = VN_DRAW_PLAIN_BACKGROUND | (strstr(argv[1], "points") ? VN_DRAW_UNLIT : 0U) |
                 (strcmp(argv[4], "lod") == 0 ? 0U : VN_DRAW_FULL_DETAIL) |
                 (strcmp(argv[4], "hardware") == 0 ? VN_DRAW_HARDWARE_ONLY : 0U));
    double whole[WARM_UP + MOST_FRAMES] = {0}, submitting[WARM_UP + MOST_FRAMES];
    vn_device_info before = {.struct_size = sizeof before}, after = before;
    for (size_t frame = 0; frame < WARM_UP + frames; frame++) {
        CHECK(vn_device_get_info(device, &before, &err));
        double start = milliseconds();
        move_camera(scene, frame, strcmp(argv[1], VN_SOLAR_SYSTEM) == 0);
        CHECK(vn_renderer_draw(renderer, &draw, &err));
        submitting[frame] = milliseconds() - start;
        CHECK(vn_device_wait(device, &err));
        whole[frame] = milliseconds() - start;
    }
    CHECK(vn_device_get_info(device, &after, &err));
    printf("{\"adapter\": \"%s\", \"ms\": %.3f, \"cpu_ms\": %.4f, \"upload_bytes\": %.0f, "
           "\"gpu_bytes\": %.0f, \"first_frame_ms\": %.0f}\n",
           after.adapter, median(whole + WARM_UP, frames), median(submitting + WARM_UP, frames),
           (double)(after.bytes_uploaded - before.bytes_uploaded), (double)after.bytes_held,
           whole[0]);
    if (argc > 5) {
        uint8_t *pixels = allocate((size_t)width * height, 4);
        CHECK(vn_renderer_read(renderer, pixels, (size_t)width * height * 4, &err));
        CHECK(vn_write_png(argv[5], width, height, pixels, &err));
        free(pixels);
    }
    vn_renderer_destroy(renderer);
    vn_device_destroy(device);
    vn_scene_destroy(scene);
    return 0;
}
