/* That scene's parts as Vernier's geometry, at their national-grid coordinates. */
#ifndef BENCH_VERNIER_SCENE_H
#define BENCH_VERNIER_SCENE_H

#include "scene.h"

#include <vernier/io.h>

static vn_error err;
#define CHECK(call) require((call) == VN_OK, err.message)

static inline void to_grid(double xyz[3])
{
    xyz[0] += EAST;
    xyz[1] += NORTH;
}

static inline vn_object new_object(vn_scene *scene)
{
    vn_model model;
    vn_object object;
    CHECK(vn_model_create(scene, NULL, &model, &err));
    CHECK(vn_object_create(scene, model, "ground", &object, &err));
    return object;
}

static inline void add_triangles(vn_scene *scene, size_t count)
{
    tin ground = make_tin(count);
    for (size_t i = 0; i < ground.vertex_count; i++)
        to_grid(ground.positions + 3 * i);
    CHECK(vn_object_add_geometry(scene, new_object(scene),
                                 &VN_INIT(vn_geometry, .vertex_count = ground.vertex_count,
                                          .positions = ground.positions, .indices = ground.indices,
                                          .index_count = 3 * ground.triangle_count),
                                 &err));
    free(ground.positions);
    free(ground.indices);
}

#endif
