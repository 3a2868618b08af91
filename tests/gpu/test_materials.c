/* Materials and overlays. The camera looks down on z = 0, with 32 pixels to the metre. */
#include "support/gpu.h"

static shot taken;
static const vn_draw_options plain = {.flags = PLAIN};

static vn_model begin_view(void)
{
    vn_pos origin = place("2600000.5,1200000,400");
    clear_scene();
    look(origin, vn_vec(0, 0, 10), vn_splat(0), 8);
    return new_model(origin);
}

static uint32_t color_at(double x, double y)
{
    return taken.colors[(size_t)(HEIGHT / 2.0 - y * 32) * WIDTH + (size_t)(WIDTH / 2.0 + x * 32)];
}

static vn_object add_square(vn_model model, double half, const vn_material *material)
{
    return add_quad(model, vn_splat(0), vn_vec(half, 0, 0), vn_vec(0, half, 0), material);
}

static void assert_color(uint32_t color, uint32_t expected, double tolerance)
{
    for (int shift = 0; shift < 24; shift += 8)
        check(fabs((double)(color >> shift & 255) - (expected >> shift & 255)) <= tolerance,
              "%06x is not %06x", color, expected);
}

TEST(unlit_colours_are_exact)
{
    static vn_vec3 points[256];
    static uint8_t colors[256][4];
    vn_model model = begin_view();
    for (int i = 0; i < 256; i++) {
        points[i] = vn_vec((i - 127.5) / 32, 3.01, 0);
        memcpy(colors[i], (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), 7, 255}, 4);
    }
    add(model, "",
        (vn_geometry){.primitive = VN_POINTS,
                      .vertex_count = 256,
                      .positions = (double *)points,
                      .colors = &colors[0][0]});
    vn_material material = vn_plain_material(0xc1440e, 0);
    add_square(model, 1, &material);
    take(&taken,
         (vn_draw_options){.flags = PLAIN, .background = 0x123456, .point_size = 1, .samples = 4});
    assert_true(color_at(0, 0) == 0xc1440e && color_at(2, 2) == 0x123456);
    for (uint32_t i = 0; i < 256; i++)
        assert_color(color_at(points[i].x, 3.01), i << 16 | (255 - i) << 8 | 7, 0);
}

TEST(textures_are_the_right_way_up_and_mipmaps_average_light)
{
    vn_model model = begin_view();
    vn_reference_image image = VN_INIT(vn_reference_image, .top_left = {-4, 4, 0},
                                       .top_right = {-2, 4, 0}, .bottom_left = {-4, 2, 0});
    vn_object holder;
    ok(vn_model_add_image(scene, model, 2, 2,
                          (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0},
                          &image.image, err));
    ok(vn_object_create(scene, model, "plan", &holder, err));
    ok(vn_object_add_reference_image(scene, holder, &image, err));
    static uint32_t checks[256 * 256];
    for (size_t i = 0; i < COUNT(checks); i++)
        checks[i] = (i + i / 256) % 2 ? 0xffffffff : 0xff000000;
    vn_material material = {.struct_size = sizeof material};
    ok(vn_model_add_image(scene, model, 256, 256, (uint8_t *)checks,
                          &material.maps[VN_BASE_COLOR_MAP].image, err));
    add_square(model, 0.4, &material);
    take(&taken, (vn_draw_options){.flags = PLAIN, .background = 0x101010});
    assert_true(color_at(-3.8, 3.8) == 0xff0000 && color_at(-2.2, 3.8) == 0x00ff00 &&
                color_at(-3.8, 2.2) == 0x0000ff);
    assert_true(color_at(-2.2, 2.2) == 0x101010 && !hit_at(57, 57, plain).object.id &&
                hit_at(5, 5, plain).object.id == holder.id);
    assert_color(color_at(0, 0), 0xbcbcbc, 1); /* half the light, not half the value */
}

TEST(translucent_layers_blend_in_linear_light_from_far_to_near)
{
    vn_model model = begin_view();
    for (int layer = 0; layer < 2; layer++)
        add_quad(model, vn_vec(0, 0, 1 - layer), vn_vec(1 + layer, 0, 0), vn_vec(0, 1, 0),
                 &VN_INIT(vn_material, .color = {(float)!layer, (float)layer, 0, 0.5F},
                          .alpha_mode = VN_ALPHA_BLEND));
    take(&taken, plain);
    assert_color(color_at(1.5, 0), 0x00bc00, 1);
    assert_color(color_at(0, 0), 0xbc8900, 1);
}

static uint32_t brightness_at(double x, double y)
{
    return color_at(x, y) >> 8 & 255;
}

TEST(normal_maps_and_smooth_normals_turn_the_light)
{
    const uint8_t tilts[][4] = {{218, 128, 218, 255},
                                {128, 218, 218, 255}}; /* toward +u, and up the image */
    for (int axis = 0; axis < 2; axis++) {
        vn_model model = begin_view();
        vn_material material = VN_INIT(vn_material, .color = {0.5F, 0.5F, 0.5F, 1});
        ok(vn_model_add_image(scene, model, 1, 1, tilts[axis], &material.maps[VN_NORMAL_MAP].image,
                              err));
        add_square(model, 1, &material);
        vn_draw_options options = {.sun = {!axis, axis, 1}};
        take(&taken, options);
        uint32_t facing = brightness_at(0, 0);
        options.sun[axis] = -1;
        take(&taken, options);
        assert_true(facing > brightness_at(0, 0) + 60);
    }
    for (uint32_t smooth = 0; smooth < 2; smooth++) {
        add(begin_view(), "",
            (vn_geometry){.vertex_count = 6,
                          .positions =
                              (double[]){-2, -1, 0, -2, 1, 0, 0, -1, 2, 0, 1, 2, 2, -1, 0, 2, 1, 0},
                          .indices = (uint32_t[]){0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5},
                          .index_count = 12,
                          .smooth = smooth});
        take(&taken, (vn_draw_options){.sun = {1, 0, 1}});
        assert_true((brightness_at(0.05, 0) > brightness_at(-0.05, 0) + 40) == !smooth);
    }
}

TEST(a_smooth_metal_glints_where_a_rough_one_does_not)
{
    uint32_t seen[2][2];
    for (int smooth = 0; smooth < 2; smooth++) {
        add_square(begin_view(), 1,
                   &VN_INIT(vn_material, .color = {0.5F, 0.5F, 0.5F, 1}, .metallic = 1,
                            .gloss = smooth ? 0.8F : 0));
        for (int aside = 0; aside < 2; aside++) {
            take(&taken, (vn_draw_options){.sun = {aside, 0, 1}});
            seen[smooth][aside] = brightness_at(0, 0);
        }
    }
    assert_true(seen[1][0] > 245 && seen[1][0] > seen[0][0] + 40 && seen[1][1] < seen[0][1]);
}

TEST(eye_dome_lighting_shades_steps_but_not_slopes)
{
    enum { SIDE = 256 };
    static vn_vec3 points[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        double x = (i % SIDE - 127.5) / 32;
        points[i] = vn_vec(x, (floor((double)i / SIDE) - 127.5) / 32, x > 2 ? 5 : x * 0.9);
    }
    add_points(begin_view(), points, COUNT(points), &VN_INIT(vn_material, .color = {1, 1, 1, 1}));
    take(&taken, (vn_draw_options){.point_size = 1});
    assert_true(brightness_at(0, 0) == 255 && brightness_at(2.02, 0) == 255 &&
                brightness_at(1.98, 0) < 180);
}

TEST(lines_have_their_width_and_soft_edges_even_from_absolute_floats)
{
    clear_scene();
    vn_material material = vn_plain_material(0xffffff, 3);
    add(new_overlay((vn_pos){0}), "",
        (vn_geometry){.primitive = VN_LINES,
                      .vertex_count = 2,
                      .material = &material,
                      .positions_f32 = (float[]){4999000, 5000000, 0, 5001000, 5000000, 0}});
    for (int step = 0; step < 4; step++) { /* by 3 mm, where an f32 step is 0.5 m */
        look(place("5e6,5e6,0"), vn_vec(0, step * 0.003, 1), vn_vec(0, step * 0.003, 0), 2.56);
        take(&taken, plain);
        double light = 0, moment = 0;
        for (size_t row = 0; row < HEIGHT; row++) {
            double value =
                pow(((taken.colors[row * WIDTH + 50] & 255) / 255.0 + 0.055) / 1.055, 2.4) *
                (taken.colors[row * WIDTH + 50] != 0);
            light += value;
            moment += value * ((double)row + 0.5);
        }
        assert_near(light, 3, 0.05);
        assert_near(moment / light, HEIGHT / 2.0 + step * 0.3, 0.05);
        assert_int_equal(count_pixels(&taken, (vn_object){0}), PIXELS);
    }
}

static void note_label(void *pixel, const char *text, double x, double y)
{
    assert_string_equal(text, "BM 7");
    *(vn_vec3 *)pixel = vn_vec(x, y, ((vn_vec3 *)pixel)->z + 1);
}

TEST(labels_sit_on_their_anchor_and_overlays_are_never_picked)
{
    vn_object ground = add_square(begin_view(), 4, &VN_INIT(vn_material, .color = {0, 0, 1, 1})),
              holder;
    vn_model overlay = new_overlay(place("2600001.5,1200002,399"));
    ok(vn_object_create(scene, overlay, "", &holder, err));
    for (int i = 0; i < 2; i++)
        ok(vn_object_add_label(scene, holder,
                               &VN_INIT(vn_label, .position = {0.01 + 50 * i, -0.01},
                                        .text = "BM 7", .symbol = VN_SYMBOL_DISC,
                                        .color = {0, 255, 0, 255}),
                               err));
    add_box(overlay, (vn_box){vn_vec(-3, -3, 0), vn_vec(-2, -2, 3)},
            &VN_INIT(vn_material, .color = {1, 0, 0, 0.5F}, .alpha_mode = VN_ALPHA_BLEND));
    take(&taken, plain);
    size_t ink = 0;
    for (size_t i = 0; i < PIXELS; i++)
        ink += i % WIDTH > 168 && (taken.colors[i] >> 8 & 255) > 128;
    assert_true(color_at(1.01, 1.99) == 0x00ff00 && ink > 40 &&
                count_pixels(&taken, ground) == PIXELS);
    assert_color(color_at(-1.5, -0.5), 0xbc00bc, 1);
    vn_vec3 pixel = {0};
    ok(vn_renderer_visit_labels(renderer, note_label, &pixel, err));
    assert_near(vn_distance(pixel, vn_vec(160.32, 64.32, 1)), 0, 1e-6);
}

TEST(a_highlight_is_outlined_and_surfaces_differ_in_colour)
{
    vn_model model = begin_view();
    vn_material by_height = VN_INIT(vn_material, .flags = VN_MATERIAL_BY_HEIGHT);
    ok(vn_object_set_highlighted(scene, add_square(model, 1, NULL), true, err));
    for (int i = 0; i < 2; i++)
        add_quad(model, vn_vec(i ? 3 : -3, 0, 0), vn_vec(0.5, 0, 0), vn_vec(0, 1, 1), &by_height);
    take(&taken, (vn_draw_options){0});
    assert_true(brightness_at(0.99, 0) > brightness_at(0, 0) + 40);
    assert_true(color_at(3, 0) >> 16 > (color_at(-3, 0) >> 16) + 40 &&
                brightness_at(-3, 0.9) > brightness_at(-3, -0.9) + 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_GPU(unlit_colours_are_exact),
        ON_GPU(textures_are_the_right_way_up_and_mipmaps_average_light),
        ON_GPU(translucent_layers_blend_in_linear_light_from_far_to_near),
        ON_GPU(normal_maps_and_smooth_normals_turn_the_light),
        ON_GPU(a_smooth_metal_glints_where_a_rough_one_does_not),
        ON_GPU(eye_dome_lighting_shades_steps_but_not_slopes),
        ON_GPU(lines_have_their_width_and_soft_edges_even_from_absolute_floats),
        ON_GPU(labels_sit_on_their_anchor_and_overlays_are_never_picked),
        ON_GPU(a_highlight_is_outlined_and_surfaces_differ_in_colour)};
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
