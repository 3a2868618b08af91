/* Pointing rules, paths, ground tracks and cones, against a circular orbit about a turning ball. */
#include "sky/missions/craft.h"

#include "support/bodies.h"

#include <vernier/missions.h>

#define RADIUS 6e6
#define ORBIT 9e6

/* The craft goes round twice as fast as the ball turns. */
static path write_craft(const char *keys)
{
    return write_text(
        "craft.json",
        "{\"vernier\": 1, \"bodies\": [{\"name\": \"Ball\", \"radii\": 6e6, \"spin\": {\"period\": "
        "12000}}, {\"name\": \"Probe\", \"radii\": 1, \"orbit\": {\"parent\": \"Ball\", \"a\": "
        "9e6, "
        "\"period\": 6000}}], \"craft\": [{\"name\": \"Probe\", \"pointing\": {\"axis\": [0, 0, "
        "2], "
        "\"at\": \"Ball\", \"second_axis\": [1, 0, 1], \"toward\": \"velocity\"}%s}]}",
        keys);
}

/* Through a saved scene, so that all keys are seen to survive. */
static void load_craft(const char *keys)
{
    clear_scene();
    load(write_craft(keys), NULL);
    ok(vn_scene_save(scene, scratch("saved.json").text, err));
    clear_scene();
    load(scratch("saved.json"), NULL);
    ok(vn_scene_set_time(scene, (vn_time){0}, err));
}

typedef struct {
    double length;   /* metres */
    double farthest; /* from the ball's centre */
} lines;

/* As they are seen from far away. */
static lines lines_of(vn_guide_kind kind, vn_vec3 from)
{
    look((vn_pos){0}, vn_scale(from, 1e8), vn_splat(0), 2.2e7);
    vn_eye_frame frame = current_frame();
    vn_sky *sky;
    ok(vn_sky_look(scene, &frame, true, &sky, err));
    vn_trace trace = {0};
    assert_true(vn_trace_guide(sky, &sky->craft.items[0], kind, &trace));
    lines found = {0};
    for (size_t i = 0; i < trace.strokes.count; i++) {
        vn_vec3 a = vn_unproject(&frame, trace.strokes.items[i].ends[0]);
        vn_vec3 b = vn_unproject(&frame, trace.strokes.items[i].ends[1]);
        double distance = vn_length(between((vn_pos){0}, moved(frame.eye, b)));
        found.length += vn_distance(a, b);
        found.farthest = fmax(found.farthest, distance);
    }
    vn_free(&scene->host.mem, trace.strokes.items);
    return found;
}

TEST(a_craft_and_its_model_point_by_their_rules)
{
    load_craft("");
    vn_model model = new_model(place("0,0,5"));
    ok(vn_model_mount(scene, model, "Probe:fixed", err));
    ok(vn_scene_set_time(scene, (vn_time){1500}, err)); /* a quarter of the way round */
    vn_mat3 axes = vn_load_matrix(info_of(vn_scene_find_body(scene, "Probe")).pose.rotation);
    assert_near(vn_distance(vn_column(axes, 2), vn_vec(0, -1, 0)), 0, 1e-9);
    assert_near(vn_distance(vn_column(axes, 0), vn_vec(-1, 0, 0)), 0, 1e-9);
    assert_near(
        vn_distance(between((vn_pos){0}, data_of(model)->position), vn_vec(0, ORBIT - 5, 0)), 0,
        1e-6);
}

TEST(a_path_and_a_track_are_as_long_as_their_frames_make_them)
{
    vn_vec3 above = vn_vec(0, 0, 1);
    load_craft(", \"path\": {\"before\": 1000, \"after\": 2000}");
    assert_near(lines_of(VN_PATH, above).length / (M_PI * ORBIT), 1, 1e-3);
    load_craft(", \"path\": {\"frame\": \"Ball:fixed\", \"before\": 1000, \"after\": 2000}, "
               "\"ground_track\": {\"before\": 3000, \"after\": 0}");
    assert_near(lines_of(VN_PATH, above).length / (M_PI / 2 * ORBIT), 1, 1e-3);
    lines track = lines_of(VN_GROUND_TRACK, above);
    assert_near(track.length / (M_PI / 2 * RADIUS), 1, 0.02);
    assert_near(track.farthest / RADIUS, 1, 0.02);
    assert_near(lines_of(VN_GROUND_TRACK, vn_unit(vn_vec(-1, 1, 0))).length, 0, 0); /* hidden */
}

/* By the law of sines. A cone that is wider than the ball has the horizon for its footprint. */
TEST(a_footprint_is_where_the_cone_meets_the_ground)
{
    load_craft(", \"cone\": {\"axis\": [0, 0, 1], \"angle\": 30}");
    double ring = RADIUS * sin(asin(ORBIT / RADIUS / 2) - M_PI / 6);
    assert_near(lines_of(VN_CONE, vn_vec(1, 0, 0)).length / (2 * M_PI * ring + 8 * 2 * ring), 1,
                0.02);
    load_craft(", \"cone\": {\"axis\": [0, 0, 1], \"angle\": 80}");
    double tangent = sqrt(ORBIT * ORBIT - RADIUS * RADIUS), horizon = RADIUS * tangent / ORBIT;
    assert_near(lines_of(VN_CONE, vn_vec(1, 0, 0)).length / (2 * M_PI * horizon + 8 * tangent), 1,
                0.02);
}

/* The length of what is drawn for an instrument that looks down from where the craft starts. */
static double field_length(const char *shape, const char *corners)
{
    load_craft(", \"cone\": {\"instrument\": \"-7001\"}");
    assert_true(has_warning("no kernel gives the field of '-7001'"));
    load(write_text("eye.ti",
                    "KPL/IK\n\\begindata\nINS-7001_FOV_FRAME = 'J2000'\n"
                    "INS-7001_FOV_SHAPE = '%s'\nINS-7001_BORESIGHT = (-1 0 0)\n"
                    "INS-7001_FOV_BOUNDARY_CORNERS = (%s)\n\\begintext\n",
                    shape, corners),
         NULL);
    ok(vn_scene_set_time(scene, (vn_time){0}, err));
    return lines_of(VN_CONE, vn_vec(1, 0, 0)).length;
}

TEST(an_instruments_cone_has_the_shape_that_its_kernel_gives)
{
    double ring = RADIUS * sin(asin(ORBIT / RADIUS / 2) - M_PI / 6);
    assert_near(field_length("ELLIPSE", "-1 0.57735 0 -2 0 1.1547") / (2 * M_PI * ring + 16 * ring),
                1, 0.02);
    /* A narrow square meets the ground as if that were flat, and a wide one holds the horizon. */
    double height = ORBIT - RADIUS, tangent = sqrt(ORBIT * ORBIT - RADIUS * RADIUS);
    assert_near(field_length("RECTANGLE", "-9 1 1 -9 -1 1 -9 -1 -1 -9 1 -1") /
                    (height * (4 * sqrt(83) + 8) / 9),
                1, 0.02);
    assert_near(field_length("RECTANGLE", "-1 1 1 -1 -1 1 -1 -1 -1 -1 1 -1") /
                    (tangent * (4 + 2 * M_PI * RADIUS / ORBIT)),
                1, 0.02);
}

TEST(faults_are_named)
{
    refused(vn_scene_load(scene, write_craft(", \"cone\": {\"axis\": [0, 0, 0]}").text, NULL, NULL,
                          err),
            VN_BAD_FILE, "a direction is expected");
    refused(vn_scene_load(scene, write_craft(", \"path\": {\"after\": -1}").text, NULL, NULL, err),
            VN_BAD_FILE, "seconds from 0");
    load_craft(", \"path\": {\"frame\": \"Vulcan:fixed\"}");
    assert_true(has_warning("there is no body 'Vulcan:fixed'"));
    assert_near(lines_of(VN_PATH, vn_vec(0, 0, 1)).length, 0, 0);
    load_craft("}, {\"name\": \"Probe:fixed\", \"cone\": {\"instrument\": \"eye\"}");
    assert_true(has_warning("there is no body 'Probe:fixed'"));
}

TEST(directions_from_a_craft_are_in_the_axes_that_its_rules_give_it)
{
    load_craft("");
    vn_location ball = {.struct_size = sizeof ball};
    ok(vn_scene_locate(scene, &VN_INIT(vn_sight, .target = "Ball", .from = "Probe"),
                       (vn_time){1234}, &ball, err));
    assert_near(ball.latitude, 90, 1e-6);
}

TEST(craft_may_have_instruments_of_one_name)
{
    load_craft(", \"instruments\": [{\"name\": \"eye\", \"axis\": [0, 0, 1], \"fov\": 5}]}, "
               "{\"name\": \"Ball\", \"instruments\": [{\"name\": \"eye\", \"axis\": [0, 1, 0], "
               "\"fov\": 5}]");
    const vn_sky *sky = vn_sky_of(scene);
    vn_optics optics;
    ok(vn_optics_on(sky, vn_sky_find(sky, vn_scene_find_body(scene, "Ball")), "eye", &optics, err));
    assert_near(optics.field.boresight.y, 1, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(craft_may_have_instruments_of_one_name),
        IN_SCENE(directions_from_a_craft_are_in_the_axes_that_its_rules_give_it),
        IN_SCENE(a_craft_and_its_model_point_by_their_rules),
        IN_SCENE(a_path_and_a_track_are_as_long_as_their_frames_make_them),
        IN_SCENE(a_footprint_is_where_the_cone_meets_the_ground),
        IN_SCENE(an_instruments_cone_has_the_shape_that_its_kernel_gives),
        IN_SCENE(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
