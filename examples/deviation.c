/* Usage: deviation SCAN REFERENCE. It needs no GPU, and streams the scan. */
#include <vernier/io.h>

#include <stdio.h>

static void print_warning(void *user, const char *warning)
{
    fprintf(stderr, "warning: %s\n", warning);
}

int main(int argc, char **argv)
{
    vn_error err = {.message = "Usage: deviation SCAN REFERENCE"};
    vn_scene *scene = NULL;
    vn_deviation *job = NULL;
    vn_deviation_statistics all = {.struct_size = sizeof all};
    bool failed =
        argc != 3 ||
        vn_scene_create(&VN_INIT(vn_scene_options, .threads = 2, .log = print_warning), &scene,
                        &err) ||
        vn_scene_load(scene, argv[2], NULL, NULL, &err) ||
        vn_deviation_create(scene, &VN_INIT(vn_deviation_options, .tolerance = 0.05), &job, &err) ||
        vn_deviation_add_file(job, argv[1], NULL, NULL, NULL, &err) ||
        vn_deviation_get_statistics(job, 0, &all, &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    else
        printf("%llu points, RMS %.4f m, %.1f%% within 5 cm\n", (unsigned long long)all.count,
               all.rms, 100 * all.within_tolerance);
    vn_deviation_destroy(job);
    vn_scene_destroy(scene);
    return failed;
}
