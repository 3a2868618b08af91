/* A scene's models and objects, and their handles. */
#include "support/support.h"

static const vn_box unit_box = {{{0, 0, 0}}, {{1, 1, 1}}};

TEST(ids_are_stable_and_never_reused)
{
    vn_model first = new_model((vn_pos){0}), second = new_model((vn_pos){0});
    vn_object gone = add_box(first, unit_box, NULL), removed = add_box(second, unit_box, NULL),
              kept = add_line(second, vn_splat(0), vn_splat(5), NULL);
    ok(vn_model_remove(scene, first, err));
    ok(vn_object_remove(scene, removed, err));
    vn_model third = new_model((vn_pos){0});
    assert_true(third.id > second.id && add_box(third, unit_box, NULL).id > kept.id);
    assert_string_equal(name_of(kept), "line");
    assert_true(vn_model_object(scene, second, 0).id == kept.id &&
                extents_of(second).lines.count == 1 && !extents_of(second).triangles.count);
    refused(vn_object_set_visible(scene, gone, true, err), VN_STALE_HANDLE, "not in the scene");
    refused(vn_object_remove(scene, removed, err), VN_STALE_HANDLE, "not in the scene");
    refused(vn_model_remove(scene, first, err), VN_STALE_HANDLE, "not in the scene");
}

TEST(bad_geometry_is_refused_and_the_old_stays)
{
    vn_model model = new_model((vn_pos){0});
    vn_object box = add_box(model, unit_box, NULL);
    double corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0},
           instances[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2e9, 0, 1, 0, 0, 0, 0, 1, 0};
#define REPLACE(...)                                                                               \
    vn_object_replace_geometry(scene, box, &VN_INIT(vn_geometry, .vertex_count = 3, __VA_ARGS__),  \
                               err)
    refused(REPLACE(.positions = corners, .indices = (uint32_t[]){0, 1, 3}, .index_count = 3),
            VN_BAD_ARGUMENT, "index 2 is 3");
    refused(REPLACE(.positions = (double[9]){NAN}), VN_OUT_OF_RANGE, "finite");
    refused(REPLACE(.positions = (double[9]){1.1e9}), VN_OUT_OF_RANGE, "1e9");
    refused(REPLACE(.positions = corners, .instances = instances, .instance_count = 2),
            VN_OUT_OF_RANGE, "1e9");
    refused(REPLACE(.primitive = VN_LINES, .positions = corners), VN_BAD_ARGUMENT,
            "whole primitives");
    refused(REPLACE(.positions = corners, .material = &VN_INIT(vn_material, .maps[0].image = 1)),
            VN_BAD_ARGUMENT, "no image");
    refused(vn_object_add_geometry(scene, box, &(vn_geometry){0}, err), VN_BAD_ARGUMENT,
            "struct_size");
    assert_true(extents_of(model).triangles.count == 12 && data_of(model)->shapes.count == 1);
}

TEST(an_older_struct_is_read_and_written_only_as_far_as_it_goes)
{
    vn_model model;
    ok(vn_model_create(scene,
                       &(vn_model_options){.struct_size = offsetof(vn_model_options, overlay),
                                           .name = "old",
                                           .overlay = 1},
                       &model, err));
    vn_model_info info = {.struct_size = offsetof(vn_model_info, path), .path = "untouched"};
    ok(vn_model_get_info(scene, model, &info, err));
    assert_true(strcmp(info.name, "old") == 0 && strcmp(info.path, "untouched") == 0 &&
                !data_of(model)->overlay);
}

TEST(extents_keep_every_digit_through_a_placement)
{
    vn_model model = new_model(place("250000000000000000000.001,0,0"));
    add_points(model, (vn_vec3[]){vn_vec(21530213.801398, 1, 2), vn_vec(21531306.207, -1, 3)}, 2,
               NULL);
    assert_place(extents_of(model).points.min, "250000000000021530213.802398,-1,2");
    ok(vn_model_place(scene, model, &(vn_pos){0}, (double[]){0, -1, 0, 1, 0, 0, 0, 0, 1}, err));
    assert_place(extents_of(model).points.max, "1,21531306.207,3");
}

TEST(a_fit_holds_every_vertex_and_fills_the_view)
{
    uint64_t seed = 51;
    for (int trial = 0; trial < 40; trial++) {
        clear_scene();
        vn_pos origin = moved((vn_pos){0}, random_vector(&seed, 1e20));
        vn_vec3 points[50], stretch = vn_abs(random_vector(&seed, pow(10, trial % 7 - 1)));
        for (size_t i = 0; i < COUNT(points); i++)
            points[i] = vn_mul(random_vector(&seed, 1), stretch);
        add_points(new_model(origin), points, COUNT(points), NULL);
        ok(vn_object_set_visible(scene, add_box(new_model((vn_pos){0}), unit_box, NULL), false,
                                 err));
        (trial % 2 ? vn_camera_set_orthographic : vn_camera_set_perspective)(vn_scene_camera(scene),
                                                                             45);
        ok(vn_scene_fit(scene, NULL, err));
        vn_eye_frame frame = current_frame();
        double farthest = 0, pixel[3];
        for (size_t i = 0; i < COUNT(points); i++) {
            vn_pos point = moved(origin, points[i]);
            assert_true(vn_eye_frame_project(&frame, &point, pixel));
            farthest = fmax(farthest, fmax(fabs(pixel[0] / 640 - 1), fabs(pixel[1] / 360 - 1)));
        }
        assert_true(farthest > 0.8 && farthest < 0.93 && frame.forward[2] < -0.5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(ids_are_stable_and_never_reused),
        IN_SCENE(bad_geometry_is_refused_and_the_old_stays),
        IN_SCENE(an_older_struct_is_read_and_written_only_as_far_as_it_goes),
        IN_SCENE(extents_keep_every_digit_through_a_placement),
        IN_SCENE(a_fit_holds_every_vertex_and_fills_the_view)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
