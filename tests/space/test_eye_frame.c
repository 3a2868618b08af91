/* The camera and its eye frame. */
#include "support/check.h"

static int make_camera(void **state)
{
    return (int)vn_camera_create(NULL, (vn_camera **)state, NULL);
}

static int drop_camera(void **state)
{
    vn_camera_destroy(*state);
    return 0;
}

static vn_eye_frame frame_of(const vn_camera *camera)
{
    vn_eye_frame frame;
    ok(vn_camera_frame(camera, &frame, err));
    return frame;
}

TEST(centimetres_survive_five_thousand_kilometres)
{
    uint64_t seed = 7;
    for (int i = 0; i < 2000; i++) {
        vn_pos eye = moved(place("5e6,5e6,5e6"), random_vector(&seed, 100)),
               target = moved(eye, vn_vec(0, 10, 0));
        vn_pos points[] = {target, moved(target, vn_vec(0.01, 0, 0))}, back;
        (i % 2 ? vn_camera_set_orthographic : vn_camera_set_perspective)(*state, i % 2 ? 20 : 90);
        vn_camera_look_at(*state, &eye, &target, NULL);
        vn_eye_frame frame = frame_of(*state);
        for (int j = 0; j < 2; j++) {
            double pixel[3];
            vn_ray ray;
            assert_true(vn_eye_frame_project(&frame, &points[j], pixel));
            assert_near(pixel[0], 640 + j * 0.01 * 720 / 20, 1e-7);
            ok(vn_eye_frame_unproject(&frame, pixel, &back, err));
            assert_near(vn_length(between(back, points[j])), 0, 1e-9);
            ok(vn_eye_frame_ray(&frame, pixel[0], pixel[1], &ray, err));
            assert_near(vn_length(vn_cross(between(ray.origin, points[j]), vn_load(ray.direction))),
                        0, 1e-9);
        }
        assert_true(fabs(naive_between(points[0], points[1]).x - 0.01) >= 0.01);
    }
}

TEST(an_orthographic_centre_ray_starts_at_the_camera)
{
    vn_pos eye = place("-2506152.031,-3848177.654,4412811.205");
    vn_camera_set_orthographic(*state, 100);
    vn_camera_look_at(*state, &eye, &(vn_pos){0}, NULL);
    vn_eye_frame frame = frame_of(*state);
    vn_ray ray;
    ok(vn_eye_frame_ray(&frame, 640, 360, &ray, err));
    assert_place(ray.origin, "-2506152.031,-3848177.654,4412811.205");
}

TEST(depth_is_reversed_and_the_matrix_has_no_translation)
{
    vn_pos eye = place("1e20,5e6,0"), target = moved(eye, vn_vec(0, 1, 0));
    vn_camera_look_at(*state, &eye, &target, NULL);
    vn_eye_frame frame = frame_of(*state);
    const double *m = frame.view_projection;
    assert_true(m[12] == 0 && m[13] == 0 && m[15] == 0 && m[6] == 0 && m[14] == 0.001 && m[7] == 1);
    refused(vn_eye_frame_fit_depth(&frame, 1, 2, err), VN_BAD_ARGUMENT, "perspective");
    vn_camera_set_orthographic(*state, 10);
    frame = frame_of(*state);
    ok(vn_eye_frame_fit_depth(&frame, 100, 300, err));
    assert_near(m[6] * 100 + m[14], 1, 1e-15);
    assert_near(m[6] * 300 + m[14], 0, 1e-15);
    refused(vn_eye_frame_fit_depth(&frame, 200, INFINITY, err), VN_BAD_ARGUMENT, "finite");
    refused(vn_eye_frame_fit_depth(&frame, 200, 150, err), VN_BAD_ARGUMENT, "empty");
}

TEST(malformed_settings_stay_observable_and_are_scrubbed)
{
    vn_camera_look_at_doubles(*state, (double[]){NAN, 2, 3}, (double[]){0, 2, 3},
                              (double[]){0, INFINITY, 0});
    vn_camera_set_perspective(*state, 180);
    vn_camera_set_near(*state, -1);
    vn_camera_set_viewport(*state, 0, 10);
    vn_camera_settings settings = {.struct_size = sizeof settings};
    ok(vn_camera_get_settings(*state, &settings, err));
    assert_true(isnan(settings.eye[0]) && isinf(settings.up[1]) && settings.fov == 180 &&
                settings.near_distance == -1);
    vn_eye_frame frame = frame_of(*state);
    assert_int_equal(frame.scrubbed, 63);
    assert_place(frame.eye, "0,2,3");
    assert_true(frame.forward[1] == 1 && frame.up[2] == 1 && frame.near_distance == 0.001 &&
                frame.width == 1);
    for (int i = 0; i < 16; i++)
        assert_true(isfinite(frame.view_projection[i]));
    frame.view_projection[0] = -5;
    assert_true(frame_of(*state).view_projection[0] > 0);

    vn_camera_look_at_doubles(*state, (double[]){0, 0, 9}, (double[]){0, 0, 0}, NULL);
    frame = frame_of(*state);
    assert_true(frame.up[1] == 1 && frame.right[0] == 1 && !(frame.scrubbed & VN_SCRUBBED_UP));
}

TEST(an_eye_out_of_range_leaves_no_frame)
{
    vn_eye_frame frame;
    vn_camera_look_at_doubles(*state, (double[]){1.1e9, 0, 0}, (double[]){0, 0, 0}, NULL);
    vn_camera_set_viewport(*state, 10, 10);
    refused(vn_camera_frame(*state, &frame, err), VN_UNAVAILABLE, "1e9");
    vn_pos eye = place("3e28,0,0");
    vn_camera_look_at(*state, &eye, &(vn_pos){0}, NULL);
    ok(vn_camera_frame(*state, &frame, err));
    vn_camera_move(*state, (double[]){3e28, 0, 0});
    refused(vn_camera_frame(*state, &frame, err), VN_UNAVAILABLE, "limit");
}

TEST(every_change_advances_the_epoch_and_the_origin_follows)
{
    void (*setters[])(vn_camera *, double) = {vn_camera_set_perspective, vn_camera_set_orthographic,
                                              vn_camera_set_near};
    for (size_t i = 0; i < COUNT(setters) + 2; i++) {
        uint64_t before = frame_of(*state).epoch;
        if (i < COUNT(setters))
            setters[i](*state, 30);
        else if (i % 2)
            vn_camera_set_viewport(*state, 5, 5);
        else
            vn_camera_move(*state, (double[]){5000, 0, 0});
        assert_true(frame_of(*state).epoch > before);
    }
    assert_place(frame_of(*state).origin.position, "5120,0,0");
}

TEST(lanes_cancel_and_keep_their_envelope)
{
    vn_lanes lanes;
    float relative[3];
    const double camera[] = {1e7, 0, 0};
    ok(vn_lanes_pack_doubles((double[]){10999999.975, 0, 0}, camera, &lanes, err));
    ok(vn_lanes_apply(&lanes, (float[]){-1e6F, 0, 0}, relative, err));
    assert_true(relative[0] == -0.02500000037252903);
    assert_true(-1e6F + (lanes.high[0] + lanes.low[0]) == 0);
    refused(vn_lanes_pack_doubles((double[]){11000000.025, 0, 0}, camera, &lanes, err),
            VN_OUT_OF_RANGE, "1e6");
    refused(vn_lanes_pack_doubles((double[]){2e9, 0, 0}, (double[]){2e9, 0, 0}, &lanes, err),
            VN_OUT_OF_RANGE, "1e9");
    refused(vn_lanes_pack_doubles((double[]){0, NAN, 0}, camera, &lanes, err), VN_OUT_OF_RANGE,
            "finite");
    refused(vn_lanes_apply(&lanes, (float[]){0, 0, 1.1e6F}, relative, err), VN_OUT_OF_RANGE,
            "local");
    uint64_t seed = 8;
    for (int i = 0; i < 10000; i++) {
        vn_pos eye = moved((vn_pos){0}, random_vector(&seed, 1e27));
        vn_vec3 delta = random_vector(&seed, 1e6);
        vn_pos drawable = moved(eye, delta);
        ok(vn_lanes_pack(&drawable, &eye, &lanes, err));
        assert_near(
            vn_distance(vn_add(vn_load_floats(lanes.high), vn_load_floats(lanes.low)), delta), 0,
            4e-9);
    }
}

int main(void)
{
#define WITH_CAMERA(test) cmocka_unit_test_setup_teardown(test, make_camera, drop_camera)
    const struct CMUnitTest tests[] = {
        WITH_CAMERA(centimetres_survive_five_thousand_kilometres),
        WITH_CAMERA(an_orthographic_centre_ray_starts_at_the_camera),
        WITH_CAMERA(depth_is_reversed_and_the_matrix_has_no_translation),
        WITH_CAMERA(malformed_settings_stay_observable_and_are_scrubbed),
        WITH_CAMERA(an_eye_out_of_range_leaves_no_frame),
        WITH_CAMERA(every_change_advances_the_epoch_and_the_origin_follows),
        CASE(lanes_cancel_and_keep_their_envelope)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
