/* Place does not matter: every output is bit-identical wherever the scene is. */
#include "support/gpu.h"

static shot here, there;

static double hills(double x, double y)
{
    return 4 * sin(x / 11) * cos(y / 7);
}

/* Some of everything, about `base` in a model at `origin`. */
static void build_site(vn_pos origin, vn_vec3 base)
{
    static vn_vec3 points[6000];
    static double instances[300][12];
    uint64_t seed = 21;
    clear_scene();
    for (size_t i = 0; i < COUNT(points); i++) /* in 1/1024 m, which a double holds at any `base` */
        for (int axis = 0; axis < 3; axis++)
            points[i].at[axis] =
                base.at[axis] + round(uniform(&seed, 0, axis < 2 ? 30 : 8) * 1024) / 1024;
    for (size_t i = 0; i < COUNT(instances); i++)
        memcpy(instances[i],
               (double[]){1, 0, 0, points[i].x + 40, 0, 1, 0, points[i].y, 0, 0, 2, points[i].z},
               sizeof instances[i]);
    vn_model model = new_model(origin);
    vn_material glass =
        VN_INIT(vn_material, .color = {0.2F, 0.5F, 1, 0.5F}, .alpha_mode = VN_ALPHA_BLEND);
    if (vn_largest(base) == 0)
        add_terrain(model, base, 50, 3, hills);
    add_points(model, points, COUNT(points), &VN_INIT(vn_material, .flags = VN_MATERIAL_BY_HEIGHT));
    add(model, "",
        (vn_geometry){.vertex_count = 3,
                      .positions = (double[]){0, 0, 0, 1, 0, 0, 0, 1, 1},
                      .instances = &instances[0][0],
                      .instance_count = COUNT(instances)});
    add_line(model, points[0], vn_add(points[1], vn_vec(60, 40, 5)), NULL);
    add_box(model, (vn_box){vn_add(base, vn_vec(20, 35, 0)), vn_add(base, vn_vec(30, 45, 12))},
            &glass);
    vn_object box = add_box(
        model, (vn_box){vn_add(base, vn_vec(45, 35, 0)), vn_add(base, vn_vec(60, 50, 15))}, NULL);
    ok(vn_object_set_highlighted(scene, box, true, err));
    ok(vn_scene_set_sections(
        scene, &(vn_section){moved(origin, vn_add(base, vn_vec(50, 40, 10))), {0.2, -0.1, 1}}, 1,
        err));
}

/* Ids are never reused, so they are compared by their place in the model. */
static void take_fitted(shot *out, uint32_t flags, bool orthographic)
{
    (orthographic ? vn_camera_set_orthographic : vn_camera_set_perspective)(vn_scene_camera(scene),
                                                                            45);
    ok(vn_scene_fit(scene, NULL, err));
    take(out, (vn_draw_options){.samples = 4, .flags = flags});
    uint32_t first = vn_model_object(scene, vn_scene_model(scene, 0), 0).id;
    for (size_t i = 0; i < PIXELS; i++)
        out->ids[i].id -= out->ids[i].id ? first - 1 : 0;
}

TEST(any_translation_gives_the_same_bits)
{
    const char *places[] = {"0,0,0", "5e6,5e6,0", "8.18kpc,-0.123,77.7", "1e27,-1e27,1e27"};
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        build_site((vn_pos){0}, vn_splat(0));
        take_fitted(&here, 0, orthographic);
        for (uint32_t id = 1; id <= 6; id++)
            assert_true(count_pixels(&here, (vn_object){id}) > 10);
        for (size_t i = 0; i < COUNT(places); i++) {
            build_site(place(places[i]), vn_splat(0));
            take_fitted(&there, 0, orthographic);
            assert_memory_equal(&here, &there, sizeof here);
        }
    }
}

TEST(shadows_too_after_whole_grid_steps)
{
    const char *places[] = {"102400,0,0", "1024e24,-2048e20,5120"};
    for (size_t i = 0; i < COUNT(places); i++) {
        build_site(place(places[i]), vn_splat(0));
        take_fitted(i ? &there : &here, VN_DRAW_SHADOWS, false);
    }
    assert_memory_equal(&here, &there, sizeof here);
}

TEST(millimetre_steps_at_1e8_give_the_frames_of_the_origin)
{
    static shot before;
    for (int step = 0; step < 4; step++) {
        for (int far = 0; far < 2; far++) {
            vn_vec3 base = vn_splat(far ? 1e8 : 1024);
            build_site((vn_pos){0}, base);
            look(moved((vn_pos){0}, base), vn_vec(45.2 + step * 0.001, 34.6, 3),
                 vn_vec(45 + step * 0.001, 35, 3), 0);
            take(far ? &there : &here, (vn_draw_options){.samples = 4});
        }
        assert_memory_equal(here.colors, there.colors, sizeof here.colors);
        assert_memory_not_equal(here.colors, before.colors, sizeof here.colors);
        before = here;
        assert_true((float)(1e8 + 45.2 + step * 0.001) == (float)(1e8 + 45.2));
    }
}

TEST(small_pages_and_standard_webgpu_give_the_same_picture)
{
    enum { MANY = 700000, INSTANCES = 60000 };
    static vn_vec3 points[MANY];
    static double instances[INSTANCES][12];
    uint64_t seed = 22;
    for (size_t i = 0; i < MANY; i++)
        points[i] = vn_add(random_vector(&seed, 40), vn_vec(100, 100, 60));
    for (size_t i = 0; i < INSTANCES; i++)
        memcpy(instances[i],
               (double[]){1, 0, 0, points[i].x + 100, 0, 1, 0, points[i].y, 0, 0, 1, points[i].z},
               sizeof instances[i]);
    vn_model model = new_model((vn_pos){0});
    add_terrain(model, vn_splat(0), 450, 0.6, hills);
    add_points(model, points, MANY, NULL);
    add(model, "",
        (vn_geometry){.vertex_count = 3,
                      .positions = (double[]){0, 0, 0, 1, 0, 0, 0, 1, 1},
                      .instances = &instances[0][0],
                      .instance_count = INSTANCES});
    take_fitted(&here, VN_DRAW_HARDWARE_ONLY, false); /* a page's size decides its route */

    vn_device *limited;
    vn_renderer *usual = renderer;
    ok(vn_device_create(&VN_INIT(vn_device_options, .buffer_limit = 4 << 20, .standard_only = 1),
                        &limited, err));
    ok(vn_renderer_create(limited, scene, &renderer, err));
    take_fitted(&there, VN_DRAW_HARDWARE_ONLY, false);
    vn_renderer_destroy(renderer);
    vn_device_destroy(limited);
    renderer = usual;
    assert_memory_equal(&here, &there, sizeof here);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_GPU(any_translation_gives_the_same_bits), ON_GPU(shadows_too_after_whole_grid_steps),
        ON_GPU(millimetre_steps_at_1e8_give_the_frames_of_the_origin),
        ON_GPU(small_pages_and_standard_webgpu_give_the_same_picture)};
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
