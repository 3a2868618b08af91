/* Far placement. */
#include "support/check.h"

TEST(the_origin_is_on_the_grid_after_ten_thousand_rebases)
{
    uint64_t seed = 4;
    vn_pos eye = place("8.18kpc,-0.3,1e27"), shift;
    vn_origin origin = vn_origin_at(&eye);
    vn_pos summed = origin.position;
    while (origin.generation <= 10000) {
        uint64_t generation = origin.generation;
        eye = moved(eye, random_vector(&seed, 3000));
        bool strayed = vn_length(between(origin.position, eye)) > 4096;
        ok(vn_origin_follow(&origin, &eye, &shift, err));
        ok(vn_pos_add(&summed, &shift, &summed, err));
        assert_int_equal(origin.generation, generation + strayed);
        assert_true(vn_largest(between(origin.position, eye)) <= (strayed ? 512 : 4096));
        for (int axis = 0; axis < 3; axis++) {
            assert_int_equal(origin.position.axis[axis].low % ((uint64_t)1024 << 32), 0);
            assert_true((float)vn_fixed_to_double(shift.axis[axis]) ==
                        vn_fixed_to_double(shift.axis[axis]));
        }
    }
    assert_memory_equal(&summed, &origin.position, sizeof summed);
}

TEST(render_space_has_the_anchors_axes)
{
    vn_pos point = place("1e20,10,5"), back;
    vn_origin origin = vn_origin_at(&point);
    double render[3];
    ok(vn_origin_set_axes(&origin, (double[]){0, -1, 0, 1, 0, 0, 0, 0, 1}, err));
    assert_int_equal(origin.generation, 2);
    vn_origin_to_render(&origin, &point, render);
    assert_true(vn_equal(vn_load(render), vn_vec(10, 0, 5)));
    ok(vn_origin_to_world(&origin, render, &back, err));
    assert_memory_equal(&back, &point, sizeof point);
    refused(vn_origin_set_axes(&origin, (double[]){1, 0, 0, 0, 1, 0, 0, 0, -1}, err),
            VN_BAD_ARGUMENT, "rotation");
}

TEST(compression_is_smooth_and_never_decreases)
{
    assert_true(vn_far_compress(1999999) == 1999999 && vn_far_compress(2e6) == 2e6);
    assert_near(vn_far_compress(2e6 + 1) - vn_far_compress(2e6), 1, 1e-6);
    assert_near(vn_far_compress(2e6 * M_E), 4e6, 1e-8);
    uint64_t seed = 5;
    for (int i = 0; i < 100000; i++) {
        double distance = pow(10, uniform(&seed, 0, 28));
        assert_true(vn_far_compress(distance + 100) >= vn_far_compress(distance));
        assert_true(distance > 1e15 || vn_far_compress(distance + 100) > vn_far_compress(distance));
    }
}

TEST(placement_is_keyed_on_the_surface)
{
    vn_pos eye = place("0,0,0"), low_orbit = place("3264km,0,0"), mars = place("25000km,0,0");
    vn_origin origin = vn_origin_at(&eye);
    vn_far_placement placed;
    ok(vn_far_place(&origin, &eye, &low_orbit, 2864e3, &placed, err));
    assert_true(placed.factor == 1 && placed.position[0] == 3264e3);
    ok(vn_far_place(&origin, &eye, &mars, 3396.2e3, &placed, err));
    assert_near(placed.position[0] - placed.radius, 8.78e6, 0.005e6);
    refused(vn_far_place(&origin, &eye, &mars, NAN, &placed, err), VN_BAD_ARGUMENT, "radius");
}

TEST(direction_and_angular_size_are_true_wherever_the_origin_is)
{
    uint64_t seed = 6;
    for (int i = 0; i < 20000; i++) {
        vn_pos eye = moved(place("0.1,0,0"), random_vector(&seed, 1e21));
        vn_origin origin = vn_origin_at(&eye);
        eye = moved(eye, random_vector(&seed, 1800));
        vn_mat3 axes = random_rotation(&seed);
        vn_store_matrix(origin.axes, axes);
        double reach = pow(10, uniform(&seed, 3, 27));
        vn_vec3 truth = random_vector(&seed, reach), eye_in_render;
        vn_pos centre = moved(eye, truth);
        double radius = vn_length(truth) * uniform(&seed, 0, 0.9);
        vn_far_placement placed;
        ok(vn_far_place(&origin, &eye, &centre, radius, &placed, err));
        vn_origin_to_render(&origin, &eye, eye_in_render.at);
        vn_vec3 drawn = vn_apply(axes, vn_sub(vn_load(placed.position), eye_in_render));
        assert_near(vn_distance(vn_unit(drawn), vn_unit(truth)), 0, 1e-11);
        assert_near(placed.radius / vn_length(drawn), radius / vn_length(truth), 1e-11);
        assert_near(placed.distance / vn_length(truth), 1, 1e-11);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_origin_is_on_the_grid_after_ten_thousand_rebases),
        CASE(render_space_has_the_anchors_axes), CASE(compression_is_smooth_and_never_decreases),
        CASE(placement_is_keyed_on_the_surface),
        CASE(direction_and_angular_size_are_true_wherever_the_origin_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
