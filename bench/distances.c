/* The C side of distances.py: the calls that `scene.distances` makes, on the same arrays and on all
   cores. Usage: bench-distances VERTICES.f64 FACES.u32 POINTS.f64 ANSWERS.f64 */
#include "vernier_scene.h"

enum { REPEATS = 7 };

/* Of all threads. */
static double cpu_milliseconds(void)
{
    return (double)clock() * 1e3 / CLOCKS_PER_SEC;
}

static void *read_rows(const char *path, size_t row_size, size_t *count)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot open an array");
    *count = (size_t)ftell(file) / row_size;
    void *rows = allocate(*count, row_size);
    require(fseek(file, 0, SEEK_SET) == 0 && fread(rows, row_size, *count, file) == *count,
            "cannot read an array");
    fclose(file);
    return rows;
}

int main(int argc, char **argv)
{
    require(argc == 5, "Usage: bench-distances VERTICES.f64 FACES.u32 POINTS.f64 ANSWERS.f64");
    size_t vertex_count, face_count, count;
    double *vertices = read_rows(argv[1], 3 * sizeof(double), &vertex_count);
    uint32_t *faces = read_rows(argv[2], 3 * sizeof(uint32_t), &face_count);
    double *points = read_rows(argv[3], 3 * sizeof(double), &count);
    double *distances = allocate(count, sizeof *distances), times[REPEATS];

    double start = milliseconds(), cpu_start = cpu_milliseconds();
    vn_scene *scene;
    vn_deviation *index;
    CHECK(vn_scene_create(NULL, &scene, &err));
    vn_geometry mesh = VN_INIT(vn_geometry, .vertex_count = vertex_count, .positions = vertices,
                               .indices = faces, .index_count = 3 * face_count);
    CHECK(vn_object_add_geometry(scene, new_object(scene), &mesh, &err));
    CHECK(vn_deviation_create(scene, NULL, &index, &err));
    CHECK(vn_deviation_add_points(index, NULL, points, count, distances, NULL, &err));
    double first = milliseconds() - start, first_cpu = cpu_milliseconds() - cpu_start;
    cpu_start = cpu_milliseconds();
    for (int i = 0; i < REPEATS; i++) {
        start = milliseconds();
        CHECK(vn_deviation_add_points(index, NULL, points, count, distances, NULL, &err));
        times[i] = milliseconds() - start;
    }
    double cpu = (cpu_milliseconds() - cpu_start) / REPEATS;

    FILE *out = fopen(argv[4], "wb");
    require(out && fwrite(distances, sizeof *distances, count, out) == count && !fclose(out),
            "cannot write the answers");
    printf("{\"ms\": %.2f, \"first_ms\": %.2f, \"cpu_ms\": %.2f, \"first_cpu_ms\": %.2f}\n",
           median(times, REPEATS), first, cpu, first_cpu);
    vn_deviation_destroy(index);
    vn_scene_destroy(scene);
    free(distances);
    free(points);
    free(faces);
    free(vertices);
    return 0;
}
