/* Vernier's side of queries.h. */
#include "queries.h"
#include "vernier_scene.h"

static vn_pos corner;

static void find_closest(void *job, const double *points, double *distances)
{
    CHECK(vn_deviation_add_points(job, &corner, points, QUERIES, distances, NULL, &err));
}

static void cast_rays(void *job, const double *rays, double *distances)
{
    CHECK(vn_deviation_cast_rays(job, &corner, rays, QUERIES, distances, NULL, &err));
}

int main(int argc, char **argv)
{
    require(argc == 3, "Usage: bench-queries closest|coherent|random ANSWERS.f64");
    vn_scene *scene;
    vn_deviation *job;
    CHECK(vn_pos_from_doubles((double[]){EAST, NORTH, 0}, &corner, &err));
    CHECK(vn_scene_create(&VN_INIT(vn_scene_options, .threads = 1), &scene, &err));
    add_triangles(scene, TRIANGLES);
    double start = milliseconds();
    CHECK(vn_deviation_create(scene, NULL, &job, &err));
    time_queries(strcmp(argv[1], "closest") == 0 ? find_closest : cast_rays, job, argv,
                 milliseconds() - start);
    vn_deviation_destroy(job);
    vn_scene_destroy(scene);
    return 0;
}
