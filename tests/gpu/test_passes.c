/* Colour, shadow, pick, highlight and clipping make the same decisions. */
#include "support/gpu.h"

static shot taken, other;
static const vn_draw_options plain = {.flags = PLAIN};
static const char *const places[] = {"2e6,4e6,3e6", "-6e6,6e6,2000000.5", "8.18kpc,0,0"};

static size_t pixel_of(const oracle *view, vn_vec3 point)
{
    vn_vec3 pixel = oracle_project(view, point);
    check(pixel.x >= 0 && pixel.x < WIDTH && pixel.y >= 0 && pixel.y < HEIGHT,
          "(%g, %g) is out of view", pixel.x, pixel.y);
    return (size_t)pixel.y * WIDTH + (size_t)pixel.x;
}

static uint32_t green(uint32_t color)
{
    return color >> 8 & 255;
}

static vn_object add_ground(vn_model model, double reach)
{
    return add_quad(model, vn_splat(0), vn_vec(reach, 0, 0), vn_vec(0, reach, 0), NULL);
}

TEST(all_passes_agree_on_a_selected_clipped_triangle)
{
    const vn_vec3 corners[] = {vn_vec(-2.5, -2, 1), vn_vec(0, -2, 1), vn_vec(-2.5, 2, 1)},
                  to_shadow = vn_vec(2.6, 0, -1);
    vn_material blue = vn_plain_material(0x0000ff, 0);
    for (size_t trial = 0; trial < 2 * COUNT(places); trial++) {
        clear_scene();
        vn_pos origin = place(places[trial / 2]);
        vn_object ground = add_ground(new_model(origin), 20),
                  triangle = add_triangles(new_model(origin), corners, 1, &blue);
        ok(vn_object_set_highlighted(scene, triangle, true, err));
        ok(vn_scene_set_sections(scene, &(vn_section){moved(origin, vn_vec(0, 0.5, 1)), {0, 1, 1}},
                                 1, err));
        ok(vn_scene_set_crop(scene,
                             &(vn_crop){moved(origin, vn_vec(-2.2, -9, -1)),
                                        {9, 18, 5},
                                        {1, 0, 0, 0, 1, 0, 0, 0, 1}},
                             err));
        oracle view = {vn_vec(0, 0, 8), vn_splat(0), trial % 2 ? 6.5 : 0};
        look(origin, view.eye, view.target, view.ortho_height);
        take(&taken, plain);
        take(&other,
             (vn_draw_options){.flags = VN_DRAW_SHADOWS | VN_DRAW_NO_GIZMOS, .sun = {-2.6, 0, 1}});
        assert_memory_equal(taken.ids, other.ids, sizeof taken.ids);
        for (size_t i = 0; i < PIXELS;
             i++) /* the tint, which alone is reddish, is where the id is */
            assert_true((taken.colors[i] >> 16 > green(taken.colors[i]) + 40) ==
                        (taken.ids[i].id == triangle.id));

        uint32_t sunny = green(other.colors[pixel_of(&view, vn_vec(2.9, 0.8, 0))]);
        uint64_t seed = 31;
        for (int sample = 0; sample < 400; sample++) {
            vn_vec3 p = vn_vec(uniform(&seed, -2.45, 0), 0, 1);
            p.y = uniform(&seed, -2.3, 1.2);
            double margins[] = {p.y + 2, -(p.x * 4 + (p.y + 2) * 2.5) / 4.72, 0.5 - p.y, p.x + 2.2},
                   inside = INFINITY;
            for (size_t i = 0; i < COUNT(margins); i++)
                inside = fmin(inside, margins[i]);
            if (fabs(inside) < 0.09)
                continue;
            size_t shadow = pixel_of(&view, vn_add(p, to_shadow));
            assert_true((taken.ids[pixel_of(&view, p)].id == triangle.id) == (inside > 0));
            assert_true(other.ids[shadow].id == ground.id &&
                        (green(other.colors[shadow]) < sunny - 15) == (inside > 0));
        }
    }
}

TEST(a_crop_strip_at_earths_radius_is_exact_in_colour_and_pick)
{
    vn_vec3 centre = vn_vec(6378137, 0, 0);
    for (int trial = 0; trial < 8; trial++) {
        clear_scene();
        double beside = (trial & 1 ? 0.301 : 0.299) * (trial & 2 ? -1 : 1);
        vn_vec3 spot = vn_add(centre, vn_vec(beside, 0, 0));
        vn_model model = new_model((vn_pos){0});
        vn_object face = add_quad(model, centre, vn_vec(5, 0, 0), vn_vec(0, 5, 0), NULL);
        vn_object point =
            add_points(model, (vn_vec3[]){vn_add(spot, vn_vec(0, 0.01, 0.001))}, 1, NULL);
        ok(vn_scene_set_crop(
            scene, &(vn_crop){place("6378136.7,-9,-9"), {0.6, 18, 18}, {1, 0, 0, 0, 1, 0, 0, 0, 1}},
            err));
        look((vn_pos){0}, vn_add(spot, vn_vec(0, 0, 0.1)), spot, trial & 4 ? 0.08 : 0);
        take(&taken, plain);
        bool inside = !(trial & 1);
        assert_true((taken.ids[MIDDLE].id == face.id) == inside &&
                    (taken.colors[MIDDLE] != 0) == inside);
        assert_true((count_pixels(&taken, point) > 0) == inside);
    }
    assert_true((float)(centre.x + 0.299) == (float)(centre.x + 0.301));
}

TEST(an_oriented_crop_cuts_lines_and_instances_too)
{
    double instances[5][12];
    for (int i = 0; i < 5; i++)
        memcpy(instances[i], (double[]){1, 0, 0, i - 2.5, 0, 1, 0, -0.5, 0, 0, 1, 0},
               sizeof instances[i]);
    vn_pos origin = place(places[0]);
    vn_model model = new_model(origin);
    vn_object tiles = add(model, "",
                          (vn_geometry){.vertex_count = 4,
                                        .positions = (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},
                                        .indices = (uint32_t[]){0, 1, 3, 0, 3, 2},
                                        .index_count = 6,
                                        .instances = &instances[0][0],
                                        .instance_count = 5});
    vn_object line =
        add_line(model, vn_vec(-900, 1, 0), vn_vec(900, 1, 0), &VN_INIT(vn_material, .pixels = 3));
    double s = sqrt(0.5); /* the diamond |x| + |y| <= 2 */
    ok(vn_scene_set_crop(scene,
                         &(vn_crop){moved(origin, vn_vec(0, -2, -1)),
                                    {4 * s, 4 * s, 2},
                                    {s, -s, 0, s, s, 0, 0, 0, 1}},
                         err));
    look(origin, vn_vec(0, 0, 10), vn_splat(0), 8);
    take(&taken, plain);
    assert_near((double)count_pixels(&taken, tiles) / 32 / 32, 3.5, 0.05);
    assert_near((double)count_pixels(&taken, line) / 32, 2 * 3.5, 1.1);
}

TEST(closed_solids_get_hatched_caps_and_open_ones_only_an_outline)
{
    vn_pos origin = place(places[1]);
    vn_model model = new_model(origin);
    vn_object box = add_box(model, (vn_box){vn_vec(-3, -1, 0), vn_vec(-1, 1, 2)}, NULL);
    vn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vn_box_corner((vn_box){vn_vec(1, -1, 0), vn_vec(3, 1, 2)}, i);
    vn_object tube = add(model, "",
                         (vn_geometry){.vertex_count = 8,
                                       .positions = (double *)corners,
                                       .indices = box_faces + 12,
                                       .index_count = 24});
    ok(vn_scene_set_sections(scene, &(vn_section){moved(origin, vn_vec(0, 0, 1.25)), {0, 0, 1}}, 1,
                             err));
    oracle view = {vn_vec(0, 0, 10), vn_splat(0), 8};
    look(origin, view.eye, view.target, 8);
    take(&taken, (vn_draw_options){.flags = VN_DRAW_PLAIN_BACKGROUND, .background = 0xffffff});
    assert_true(count_pixels(&taken, box) == 4096 && count_pixels(&taken, tube) == 0);
    vn_hit hit = hit_at(64, 128, plain);
    assert_true(hit.on_cap && hit.object.id == box.id);
    assert_near(between(origin, hit.position).z, 1.25, 1e-8);

    size_t stripes = 0, gizmo = 0, row = pixel_of(&view, vn_vec(-2.8, 0, 0));
    for (size_t i = row; i < row + 50; i++)
        stripes += green(taken.colors[i]) < 130 && green(taken.colors[i + 1]) >= 130;
    for (size_t i = 0; i < PIXELS; i++)
        gizmo += (taken.colors[i] & 255) > (taken.colors[i] >> 16) + 60;
    assert_true(stripes == 5 && gizmo > 400 &&
                green(taken.colors[pixel_of(&view, vn_vec(2, 0.999, 0))]) < 60);
}

/* Metres from the post's foot to where its shadow ends, along +X. */
static double shadow_length(const oracle *view)
{
    uint32_t sunny = green(taken.colors[pixel_of(view, vn_vec(2.6, 0, 0))]),
             shady = green(taken.colors[pixel_of(view, vn_vec(1, 0, 0))]);
    assert_true(shady + 30 < sunny);
    double length = 1;
    for (int i = 0; i < 1500; i++)
        length += 0.001 * (2 * green(taken.colors[pixel_of(view, vn_vec(1 + i * 0.001, 0, 0))]) <
                           sunny + shady);
    return length;
}

TEST(a_two_metre_post_casts_a_steady_two_metre_shadow)
{
    const char *offsets[] = {"500,500,0", "5e6,5e6,0"};
    for (size_t trial = 0; trial < 2 * COUNT(offsets); trial++) {
        clear_scene();
        vn_pos origin = place(offsets[trial / 2]);
        vn_model model = new_model(origin);
        add_ground(model, 200);
        add_box(model, (vn_box){vn_vec(-0.2, -0.15, 0), vn_vec(0, 0.15, 2)}, NULL);
        for (int step = 0; step < 5; step++) {
            oracle view = {vn_vec(1.5 + step * 0.037, -0.5 - step * 0.02, 4),
                           vn_vec(1.5 + step * 0.037, 0, 0), trial % 2 ? 3.3 : 0};
            look(origin, view.eye, view.target, view.ortho_height);
            take(&taken, (vn_draw_options){.flags = VN_DRAW_SHADOWS, .sun = {-1, 0, 1}});
            assert_near(shadow_length(&view), 2, 0.04);
        }
    }
}

TEST(shadow_texels_hold_still_while_the_eye_moves)
{
    vn_pos origin = place(places[0]);
    vn_model model = new_model(origin);
    add_ground(model, 500);
    add_quad(model, vn_vec(-30, -20, 40), vn_vec(3, 1, 0), vn_vec(-1, 2, 0), NULL);
    for (int step = 0; step < 6; step++) { /* by whole pixels, which are not whole texels */
        look(origin, vn_vec(step * 0.25, 0, 30), vn_vec(step * 0.25, 0, 0), 16);
        take(step ? &taken : &other,
             (vn_draw_options){.flags = VN_DRAW_SHADOWS, .sun = {-30, -20, 40}});
        /* Rounding may flip a texel that a caster's edge all but touches; swimming moves every
           one. */
        size_t changed = 0;
        for (size_t i = 0; step && i < PIXELS; i++)
            changed += i % WIDTH < WIDTH - 24 &&
                       fabs((double)green(taken.colors[i]) -
                            green(other.colors[i + (size_t)4 * (size_t)step])) > 3;
        check(changed <= 4, "%zu pixels changed", changed);
    }
    assert_true(green(other.colors[MIDDLE]) + 30 < green(other.colors[0]));
}

TEST(a_coarse_map_does_not_lift_a_receiver_past_its_caster)
{
    vn_model model = new_model((vn_pos){0});
    add_ground(model, 1000);
    add_quad(model, vn_vec(0, 0, 1.5), vn_vec(200, 0, 0), vn_vec(0, 200, 0), NULL);
    look((vn_pos){0}, vn_vec(0, -1900, 1), vn_vec(0, 0, 0), 0);
    vn_camera_set_perspective(vn_scene_camera(scene), 0.005); /* under the roof, onto the ground */
    take(&taken, (vn_draw_options){.flags = VN_DRAW_SHADOWS, .sun = {0, 0, 1}});
    take(&other, (vn_draw_options){.sun = {0, 0, 1}});
    assert_true(green(taken.colors[MIDDLE]) + 30 < green(other.colors[MIDDLE]));
}

TEST(points_and_instances_cast_and_receive)
{
    enum { SIDE = 60 };
    static vn_vec3 points[SIDE * SIDE];
    for (int trial = 0; trial < 4; trial++) {
        clear_scene();
        vn_pos origin = place(places[2]);
        vn_model model = new_model(origin);
        for (int layer = 0; layer < 2;
             layer++) { /* the ground, and a roof whose shadow is at the origin */
            double size = layer ? 2 : 8, instances[4][12];
            vn_vec3 corner = vn_vec(-size / 2 - 6 * layer, -size / 2, 6 * layer);
            for (int i = 0; i < SIDE * SIDE; i++)
                points[i] = vn_add(corner, vn_vec(i % SIDE * size / SIDE,
                                                  floor((double)i / SIDE) * size / SIDE, 0));
            for (int i = 0; i < 4; i++)
                memcpy(instances[i],
                       (double[]){size, 0, 0, corner.x, 0, size, 0, corner.y + 20 * i, 0, 0, 1,
                                  corner.z},
                       sizeof instances[i]);
            if (layer == trial % 2)
                add_points(model, points, COUNT(points), NULL);
            else
                add(model, "",
                    (vn_geometry){.vertex_count = 4,
                                  .positions = (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},
                                  .indices = (uint32_t[]){0, 1, 3, 0, 3, 2},
                                  .index_count = 6,
                                  .instances = &instances[0][0],
                                  .instance_count = 4});
        }
        oracle view = {vn_vec(0, 0, 9), vn_splat(0), trial / 2 ? 7 : 0};
        look(origin, view.eye, view.target, view.ortho_height);
        take(&taken, (vn_draw_options){.flags = VN_DRAW_SHADOWS, .sun = {-1, 0, 1}});
        assert_true(taken.ids[MIDDLE].id &&
                    green(taken.colors[MIDDLE]) + 30 <
                        green(taken.colors[pixel_of(&view, vn_vec(2.5, 0, 0))]));
    }
}

TEST(ties_in_depth_fall_the_same_way_in_colour_and_id)
{
    vn_material colors[] = {vn_plain_material(0x00ff00, 9), vn_plain_material(0xff0000, 9)};
    vn_object objects[2][2];
    for (int i = 0; i < 2; i++) {
        vn_model model = new_model((vn_pos){0});
        objects[0][i] =
            add_quad(model, vn_vec(-1, 5, 0), vn_vec(0.5, 0.1, 0), vn_vec(0, 0, 0.5), &colors[i]);
        objects[1][i] = add_points(model, (vn_vec3[]){vn_vec(1, 5, 0)}, 1, &colors[i]);
    }
    look((vn_pos){0}, vn_splat(0), vn_vec(0, 1, 0), 0);
    take(&taken, plain);
    for (size_t i = 0; i < PIXELS; i++) {
        uint32_t id = taken.ids[i].id;
        assert_int_equal(taken.colors[i], !id ? 0
                                          : id == objects[0][0].id || id == objects[1][0].id
                                              ? 0x00ff00
                                              : 0xff0000);
    }
    assert_true(count_pixels(&taken, objects[0][0]) > 1000 &&
                count_pixels(&taken, objects[1][0]) + count_pixels(&taken, objects[1][1]) > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_GPU(all_passes_agree_on_a_selected_clipped_triangle),
        ON_GPU(a_crop_strip_at_earths_radius_is_exact_in_colour_and_pick),
        ON_GPU(an_oriented_crop_cuts_lines_and_instances_too),
        ON_GPU(closed_solids_get_hatched_caps_and_open_ones_only_an_outline),
        ON_GPU(a_two_metre_post_casts_a_steady_two_metre_shadow),
        ON_GPU(shadow_texels_hold_still_while_the_eye_moves),
        ON_GPU(a_coarse_map_does_not_lift_a_receiver_past_its_caster),
        ON_GPU(points_and_instances_cast_and_receive),
        ON_GPU(ties_in_depth_fall_the_same_way_in_colour_and_id)};
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
