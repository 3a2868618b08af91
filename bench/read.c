/* Times reading a cloud into memory, and sums its heights in millimetres. Usage: bench-read FILE */
#include "vernier_scene.h"

static vn_status add_height(void *sum, const vn_point_info *point)
{
    *(double *)sum += round(vn_fixed_to_double(point->position.axis[2]) * 1000);
    return VN_OK;
}

int main(int argc, char **argv)
{
    require(argc == 2, "Usage: bench-read FILE");
    vn_scene *scene;
    double sum = 0, start = milliseconds();
    CHECK(vn_scene_create(NULL, &scene, &err));
    CHECK(vn_scene_load(scene, argv[1], NULL, NULL, &err));
    double taken = milliseconds() - start;
    CHECK(vn_model_visit_points(scene, vn_scene_model(scene, 0), add_height, &sum, &err));
    printf("{\"ms\": %.1f, \"sum\": %.0f}\n", taken, sum);
    vn_scene_destroy(scene);
    return 0;
}
