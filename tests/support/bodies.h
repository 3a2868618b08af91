/* Bodies for tests. */
#ifndef TEST_BODIES_H
#define TEST_BODIES_H

#include "support/support.h"

/* In the scene's first model, which is made if there is none. */
static inline vn_object add_body(vn_body body)
{
    vn_object made;
    vn_model model =
        vn_scene_model_count(scene) ? vn_scene_model(scene, 0) : new_model((vn_pos){0});
    body.struct_size = sizeof body;
    body.color = body.color ? body.color : 0xffffff;
    ok(vn_body_create(scene, model, &body, &made, err));
    return made;
}

static inline vn_object add_ball(const char *name, vn_pos centre, double radius)
{
    return add_body((vn_body){.name = name, .position = centre, .radii = {radius, radius, radius}});
}

/* A green trace, with a body on it that is too small to hide any. */
static inline vn_object add_orbiter(const char *parent, vn_elements elements, double mean_anomaly)
{
    vn_orbit orbit =
        VN_INIT(vn_orbit, .elements = elements, .mean_anomaly = mean_anomaly, .period = 5000);
    return add_body((vn_body){.name = "orbiter",
                              .parent = parent,
                              .orbit = &orbit,
                              .radii = {1e-5, 1e-5, 1e-5},
                              .flags = VN_BODY_TRACED,
                              .trace_color = 0x00ff00});
}

static inline vn_body_info info_of(vn_object body)
{
    vn_body_info info = {.struct_size = sizeof info};
    ok(vn_body_get_info(scene, body, &info, err));
    return info;
}

static inline vn_pos centre_of(const char *name)
{
    return info_of(vn_scene_find_body(scene, name)).pose.position;
}

static inline void set_time(const char *text)
{
    vn_time time;
    ok(vn_time_parse(text, &time, err));
    ok(vn_scene_set_time(scene, time, err));
}

#endif
