/* Cut and fill against solids whose volumes are known. */
#include "support/support.h"

static const vn_vec3 grid = {{21530000, 6782000, 0}};

static vn_status try_volumes(vn_object existing, vn_object design, vn_volumes *out, vn_error *err)
{
    *out = (vn_volumes){.struct_size = sizeof *out};
    return vn_scene_volumes(scene,
                            &VN_INIT(vn_volume_options, .existing = &existing, .existing_count = 1,
                                     .design = &design, .design_count = 1),
                            out, err);
}

static double level(double x, double y)
{
    return 0;
}

/* The first `sides` of a square pyramid, turned about its axis. */
static vn_object add_pyramid(vn_vec3 base, double half, double height, double turn, size_t sides)
{
    vn_vec3 corners[12];
    for (size_t i = 0; i < 12; i++) {
        size_t corner = i / 3 + i % 3;
        vn_vec3 out = vn_vec(corner % 4 < 2 ? half : -half, (corner + 1) % 4 < 2 ? half : -half, 0);
        corners[i] = vn_add(base, i % 3 == 2 ? vn_vec(0, 0, height)
                                             : vn_apply(vn_rotation(vn_vec(0, 0, 1), turn), out));
    }
    return add_triangles(new_model(moved((vn_pos){0}, grid)), corners, sides, NULL);
}

TEST(a_half_sunk_pyramid_gives_its_analytic_cut_and_fill)
{
    vn_object ground = add_terrain(new_model((vn_pos){0}), grid, 64, 1.1, level);
    for (int i = 0; i < 5; i++) {
        /* The tip above ground is a pyramid of 2/3 the size. */
        vn_object pyramid = add_pyramid(vn_vec(33, 33 + i * 0.37, -3), 12, 9, i * 0.3, 4);
        vn_volumes v, swapped;
        ok(try_volumes(ground, pyramid, &v, err));
        ok(try_volumes(pyramid, ground, &swapped, err));
        assert_near(v.fill / (16 * 16 * 6 / 3.0), 1, 1e-9);
        assert_near(v.cut / 512, 1, 1e-9); /* its mean height is 0 */
        assert_near(v.area / 576, 1, 1e-9);
        assert_near(v.fill_area / 256, 1, 1e-9);
        assert_near(v.existing_uncovered, 70.4 * 70.4 - 576, 1e-6);
        assert_near(swapped.cut / v.fill + swapped.fill / v.cut, 2, 1e-9);
        assert_true(fabs(v.deepest_cut - 3) + fabs(v.highest_fill - 6) + v.design_uncovered < 1e-8);
    }
    /* In f32 not even a cell of the ground keeps its width. */
    assert_true(fabs((float)(grid.x + 1.1) - (float)grid.x - 1.1) > 0.5);
}

TEST(holes_are_not_filled_and_two_heights_are_refused)
{
    vn_object holed = add_pyramid(vn_splat(0), 3, 0, 0, 3),
              heap = add_pyramid(vn_splat(0), 3, 2, 0, 4);
    vn_volumes v;
    ok(try_volumes(holed, heap, &v, err));
    assert_near(v.fill, 18, 1e-12);
    assert_near(v.design_uncovered, 9, 1e-12);
    assert_near(v.cut, 0, 0);
    vn_object solid =
        add_box(new_model(moved((vn_pos){0}, grid)), (vn_box){vn_splat(0), vn_splat(1)}, NULL);
    refused(try_volumes(holed, solid, &v, err), VN_BAD_ARGUMENT, "design surface overlaps itself");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_half_sunk_pyramid_gives_its_analytic_cut_and_fill),
        IN_SCENE(holes_are_not_filled_and_two_heights_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
