/* Frames and time. */
#include "support/check.h"

TEST(time_keeps_microseconds_that_a_julian_date_loses)
{
    vn_time start, time;
    ok(vn_time_from_julian(2461400, 0.25, &start, err));
    assert_true(start.seconds == 9855 * 86400 + 21600 && start.fraction == 0);
    time = start;
    for (int i = 0; i < 1000000; i++)
        ok(vn_time_add(&time, -1e-6, err));
    assert_near(vn_time_delta(time, start), -1, 1e-10);
    assert_true(time.fraction >= 0 && time.fraction < 1);
    assert_true(2461400.25 - 1e-6 / 86400 == 2461400.25);
    refused(vn_time_add(&time, NAN, err), VN_OUT_OF_RANGE, "finite");
    refused(vn_time_add(&time, 1e300, err), VN_OUT_OF_RANGE, "overflow");
}

static vn_pose pose_of(vn_pos position, vn_mat3 rotation)
{
    vn_pose pose = {position};
    vn_store_matrix(pose.rotation, rotation);
    return pose;
}

static vn_status spin(void *calls, vn_time time, vn_pose *pose, vn_error *err)
{
    ++*(int *)calls;
    vn_store_matrix(pose->rotation, vn_rotation(vn_vec(0, 0, 1), vn_time_delta(time, (vn_time){0}) *
                                                                     2 * M_PI / 86400));
    return VN_OK;
}

TEST(neighbours_on_a_spinning_planet_share_no_rounding)
{
    vn_frames *frames;
    vn_frame planet, camera, bolt;
    int calls = 0;
    vn_pose poses[] = {pose_of(place("8.18kpc,1au,0"), vn_identity()),
                       pose_of(place("6378137,0,0"), vn_identity()),
                       pose_of(place("6378137.001,0.25,0"), vn_identity())},
            found;
    ok(vn_frames_create(NULL, &frames, err));
    ok(vn_frames_add(frames,
                     &VN_INIT(vn_frame_options, .pose = &poses[0], .motion = spin, .user = &calls),
                     &planet, err));
    ok(vn_frames_add(frames, &VN_INIT(vn_frame_options, .parent = planet, .pose = &poses[1]),
                     &camera, err));
    ok(vn_frames_add(frames, &VN_INIT(vn_frame_options, .parent = planet, .pose = &poses[2]), &bolt,
                     err));
    ok(vn_frames_resolve(frames, bolt, camera, (vn_time){12345, 0.5}, &found, err));
    assert_place(found.position, "0.001,0.25,0");
    assert_int_equal(calls, 0);

    ok(vn_frames_resolve(frames, camera, (vn_frame){0}, (vn_time){21600, 0}, &found, err));
    assert_near(vn_distance(between(poses[0].position, found.position), vn_vec(0, 6378137, 0)), 0,
                1e-8);
    refused(vn_frames_resolve(frames, (vn_frame){9}, camera, (vn_time){0}, &found, err),
            VN_STALE_HANDLE, "no frame 9");
    poses[0].rotation[0] = 2;
    refused(vn_frames_add(frames, &VN_INIT(vn_frame_options, .pose = &poses[0]), &bolt, err),
            VN_BAD_ARGUMENT, "rotation");
    vn_frames_destroy(frames);
}

TEST(random_trees_agree_with_products_from_the_root)
{
    enum { FRAMES = 60 };
    uint64_t seed = 3;
    vn_frames *frames;
    vn_affine in_root[FRAMES] = {vn_unmoved()};
    ok(vn_frames_create(NULL, &frames, err));
    for (uint32_t i = 1; i < FRAMES; i++) {
        vn_frame parent = {(uint32_t)(random_bits(&seed) >> 40) % i}, added;
        vn_affine local = {random_rotation(&seed)};
        local.offset = random_vector(&seed, 100);
        vn_pose pose = pose_of(moved((vn_pos){0}, local.offset), local.linear);
        ok(vn_frames_add(frames, &VN_INIT(vn_frame_options, .parent = parent, .pose = &pose),
                         &added, err));
        in_root[added.id] = vn_compose(&in_root[parent.id], &local);
    }
    for (uint32_t i = 0; i < FRAMES * FRAMES; i++) {
        vn_pose pose;
        ok(vn_frames_resolve(frames, (vn_frame){i / FRAMES}, (vn_frame){i % FRAMES}, (vn_time){0},
                             &pose, err));
        vn_vec3 point = random_vector(&seed, 10);
        vn_vec3 in_reference = vn_add(between((vn_pos){0}, pose.position),
                                      vn_apply(vn_load_matrix(pose.rotation), point));
        assert_near(vn_distance(vn_transform(&in_root[i % FRAMES], in_reference),
                                vn_transform(&in_root[i / FRAMES], point)),
                    0, 1e-8);
    }
    vn_frames_destroy(frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(time_keeps_microseconds_that_a_julian_date_loses),
                                       CASE(neighbours_on_a_spinning_planet_share_no_rounding),
                                       CASE(random_trees_agree_with_products_from_the_root)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
