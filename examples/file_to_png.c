/* Usage: file_to_png INPUT OUT.png */
#include <vernier/io.h>
#include <vernier/render.h>

#include <stdio.h>

enum { WIDTH = 1280, HEIGHT = 720 }; /* a new camera's viewport */

int main(int argc, char **argv)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    vn_error err = {.message = "Usage: file_to_png INPUT OUT.png"};
    vn_scene *scene = NULL;
    vn_device *device = NULL;
    vn_renderer *renderer = NULL;
    bool failed =
        argc != 3 || vn_scene_create(NULL, &scene, &err) ||
        vn_scene_load(scene, argv[1], NULL, NULL, &err) || vn_scene_fit(scene, NULL, &err) ||
        vn_device_create(NULL, &device, &err) ||
        vn_renderer_create(device, scene, &renderer, &err) ||
        vn_renderer_draw(renderer, &VN_INIT(vn_draw_options, .flags = VN_DRAW_SHADOWS), &err) ||
        vn_renderer_read(renderer, pixels, sizeof pixels, &err) ||
        vn_write_png(argv[2], WIDTH, HEIGHT, pixels, &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    vn_renderer_destroy(renderer);
    vn_device_destroy(device);
    vn_scene_destroy(scene);
    return failed;
}
