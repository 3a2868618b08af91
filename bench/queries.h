/* A million queries of a million triangles, on one thread, for Vernier and for Embree.
   Usage: PROGRAM closest|coherent|random ANSWERS.f64 */
#ifndef BENCH_QUERIES_H
#define BENCH_QUERIES_H

#include "scene.h"

enum { ACROSS = 1000, QUERIES = ACROSS * ACROSS, TRIANGLES = 1000000, REPEATS = 5 };

/* Three numbers for each point, which come in scan lines within 5 cm of the ground; or six for each
   ray, its origin and unit direction. Floats hold every one of them exactly. */
static inline double *make_queries(const char *kind)
{
    double *queries = allocate(QUERIES, 6 * sizeof *queries), to[3];
    uint64_t seed = 1;
    for (size_t i = 0; i < QUERIES; i++) {
        double *ray = queries + 6 * i;
        size_t line = i / ACROSS;
        double x = (double)(i % ACROSS) + random_unit(&seed);
        on_ground(x, (double)line + random_unit(&seed), to);
        if (strcmp(kind, "closest") == 0) {
            to[2] += 0.1 * random_unit(&seed) - 0.05;
            memcpy(queries + 3 * i, to, sizeof to);
            continue;
        }
        eye_at(0, ray);
        if (strcmp(kind, "random") == 0) {
            next_cube(&seed, ray);
            ray[2] += 200;
            next_cube(&seed, to);
        }
        double length = hypot(to[0] - ray[0], hypot(to[1] - ray[1], to[2] - ray[2]));
        for (int axis = 0; axis < 3; axis++)
            ray[3 + axis] = (to[axis] - ray[axis]) / length;
    }
    for (size_t i = 0; i < (size_t)6 * QUERIES; i++)
        queries[i] = (float)queries[i];
    return queries;
}

/* `answer` writes each distance, or NaN. */
static inline void time_queries(void (*answer)(void *scene, const double *queries,
                                               double *distances),
                                void *scene, char **argv, double build_ms)
{
    double *queries = make_queries(argv[1]), *distances = allocate(QUERIES, sizeof *distances),
           times[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        double start = milliseconds();
        answer(scene, queries, distances);
        times[i] = milliseconds() - start;
    }
    FILE *out = fopen(argv[2], "wb");
    require(out && fwrite(distances, sizeof *distances, QUERIES, out) == QUERIES && !fclose(out),
            "cannot write the answers");
    printf("{\"ms\": %.1f, \"build_ms\": %.1f}\n", median(times, REPEATS), build_ms);
    free(queries);
    free(distances);
}

#endif
