/* Light time, instruments and cameras that ride: against closed forms and SpiceyPy, in pixels. */
#include "sky/sky.h"
#include "support/bodies.h"
#include "support/command.h"

#include <vernier/missions.h>

#define LIGHT_SPEED 299792458.0
#define RADIUS 1e6

static vn_vec3 pixel_of(vn_pos position)
{
    vn_eye_frame frame = current_frame();
    vn_vec3 pixel;
    assert_true(vn_eye_frame_project(&frame, &position, pixel.at));
    return pixel;
}

/* On a straight line, at `position` at the time 0. It turns once in 1,000 s. */
static vn_object add_drifter(const char *name, vn_vec3 position, vn_vec3 velocity, double radius)
{
    vn_state states[2] = {{{-1000}}, {{1000}}};
    for (size_t i = 0; i < 2; i++) {
        vn_store(states[i].position, vn_along(position, velocity, (double)states[i].time.seconds));
        vn_store(states[i].velocity, velocity);
    }
    vn_spin spin = VN_INIT(vn_spin, .pole = {-90, 90}, .rate = 360 * 86.4);
    return add_body((vn_body){.name = name,
                              .radii = {radius, radius, radius},
                              .states = states,
                              .state_count = 2,
                              .spin = &spin});
}

/* The eye looks along +Y, and a pixel is a microradian. */
static void look_closely(void)
{
    look((vn_pos){0}, vn_splat(0), vn_vec(0, 1, 0), 0);
    vn_camera_set_viewport(vn_scene_camera(scene), 2000, 2000);
    vn_camera_set_perspective(vn_scene_camera(scene), 2 * atan(1e-3) / VN_DEGREE);
}

/* A body that crosses the view at v lags by v/c. An eye that goes at v sees it ahead by as much. */
TEST(a_body_and_its_model_are_where_and_as_their_light_left_them)
{
    const double delay = 100, speed = 3e-4 * LIGHT_SPEED, way = delay * LIGHT_SPEED + RADIUS;
    vn_object far = add_drifter("far", vn_vec(0, way, 0), vn_vec(speed, 0, 0), RADIUS);
    add_drifter("ship", vn_splat(0), vn_vec(0, 0, 2 * speed), 1);
    vn_model mast = new_model(place("2e6,0,0"));
    ok(vn_model_mount(scene, mast, "far:fixed", err));
    ok(vn_scene_set_frame(scene, "ship", err));
    look_closely();
    assert_near(pixel_of(centre_of("far")).x, 1000, 1e-6);

    const double lag = 1e6 * speed * delay / way, turn = -2 * M_PI * delay / 1000;
    for (uint64_t flags = VN_SIGHT_LIGHT_TIME; flags <= VN_SIGHT_ABERRATION; flags++) {
        ok(vn_scene_set_light_time(scene, flags, err));
        vn_vec3 pixel = pixel_of(centre_of("far"));
        assert_near(pixel.x, 1000 - lag, 0.01);
        assert_near(pixel.y, 1000 - (flags == VN_SIGHT_ABERRATION ? 2 * lag : 0), 0.01);
        vn_vec3 arm = between(centre_of("far"), data_of(mast)->position);
        assert_near(vn_distance(arm, vn_scale(vn_vec(cos(turn), sin(turn), 0), 2e6)), 0, 1);
        vn_hit hit = {.struct_size = sizeof hit};
        ok(vn_scene_pick(scene, pixel.x, pixel.y, NULL, &hit, err));
        assert_int_equal(hit.object.id, far.id);
    }

    /* Halfway there the delay is half as long, with no change of time. */
    ok(vn_scene_set_light_time(scene, VN_SIGHT_LIGHT_TIME, err));
    vn_camera_move(vn_scene_camera(scene), (double[]){0, delay * LIGHT_SPEED / 2, 0});
    assert_near(between((vn_pos){0}, centre_of("far")).x, -speed * delay / 2, 10);
    ok(vn_scene_fit(scene, &VN_INIT(vn_fit_options, .object = far), err));
    assert_near(pixel_of(centre_of("far")).x, 1000, 0.01);
    ok(vn_scene_set_light_time(scene, 0, err));
    assert_near(between((vn_pos){0}, centre_of("far")).x, 0, 1e-6);
    refused(vn_scene_set_light_time(scene, 4, err), VN_BAD_ARGUMENT, "VN_SIGHT_");
}

TEST(a_body_whose_light_left_before_its_trajectory_is_left_out)
{
    add_drifter("far", vn_vec(0, 1500 * LIGHT_SPEED, 0), vn_splat(0), 1e9);
    look_closely();
    ok(vn_scene_set_light_time(scene, VN_SIGHT_LIGHT_TIME, err));
    for (int64_t seconds = 0; seconds <= 600; seconds += 600) {
        ok(vn_scene_set_time(scene, (vn_time){seconds}, err));
        vn_hit hit = {.struct_size = sizeof hit};
        ok(vn_scene_pick(scene, 1000, 1000, NULL, &hit, err));
        assert_int_equal(hit.object.id != 0, seconds > 0);
    }
    assert_true(has_warning("'far' and any other body"));
}

/* A moon that is 10 light-seconds up, and goes with its planet, shades the place where it was. That
   holds wherever the eye is, and however it sees. */
TEST(a_shadow_falls_where_its_caster_was)
{
    const double speed = 3e4, height = 10 * LIGHT_SPEED;
    add_body((vn_body){.name = "Sun",
                       .position = place("0,0,1e12"),
                       .radii = {1e6, 1e6, 1e6},
                       .flags = VN_BODY_STAR});
    vn_object planet = add_drifter("planet", vn_splat(0), vn_vec(speed, 0, 0), RADIUS);
    add_drifter("moon", vn_vec(0, 0, RADIUS + height), vn_vec(speed, 0, 0), 1e5);
    add_drifter("ship", vn_vec(0, -3e10, 3e10), vn_vec(-speed, 0, 0), 1);
    ok(vn_scene_set_frame(scene, "ship", err));
    look_closely();
    for (uint64_t flags = 0; flags <= VN_SIGHT_ABERRATION; flags++) {
        ok(vn_scene_set_light_time(scene, flags, err));
        vn_eye_frame frame = current_frame();
        vn_sky *sky;
        ok(vn_sky_look(scene, &frame, true, &sky, err));
        const vn_placed *below = vn_sky_find(sky, planet);
        vn_vec3 centres[VN_MAX_ECLIPSES];
        double radii[VN_MAX_ECLIPSES];
        assert_int_equal(vn_sky_eclipses(sky, below, centres, radii), 1);
        assert_near(centres[0].x, -10 * speed, 10);
        double tilt = flags ? speed * below->delay * height / 1e12 : 0; /* the Sun is then aside */
        vn_pos dark = moved(below->centre, vn_vec(-10 * speed - tilt, 0, RADIUS));
        vn_pos light = moved(below->centre, vn_vec(0, 0, RADIUS));
        assert_near(vn_sky_daylight(sky, &dark).share, 0, 0);
        assert_near(vn_sky_daylight(sky, &light).share, 1, 0);
    }
}

/* The probe goes round the ball, which is on its +Z, with its +X ahead. Its model is a plate 2 m
   below it, which is in its camera's way. */
static path write_probe(const char *instrument, const char *camera)
{
    write_text("plate.obj", "o plate\nv -3 -3 2\nv 3 -3 2\nv 0 3 2\nf 1 2 3\n"
                            "o bolt\nv 4 0 0\nv 4.02 0 0\nv 4 0.02 0.01\nf 4 5 6\n");
    return write_text(
        "probe.json",
        "{\"vernier\": 1, \"bodies\": [{\"name\": \"Ball\", \"radii\": 1e6}, {\"name\": \"Probe\", "
        "\"radii\": 0.1, \"orbit\": {\"parent\": \"Ball\", \"a\": 9e6, \"period\": 6000}}], "
        "\"models\": [{\"path\": \"plate.obj\", \"unit\": \"m\", \"frame\": \"Probe:fixed\"}], "
        "\"craft\": [{\"name\": \"Probe\", \"pointing\": {\"axis\": [0, 0, 1], \"at\": \"Ball\", "
        "\"second_axis\": [1, 0, 0], \"toward\": \"velocity\"}, \"instruments\": [{\"name\": "
        "\"eye\", %s}]}], \"camera\": {%s}}",
        instrument, camera);
}

#define EYE "\"axis\": [0, 0, 1], \"up\": [1, 0, 0], \"fov\": [40, 20]"

static void load_through_a_saved_scene(path file)
{
    clear_scene();
    load(file, NULL);
    ok(vn_scene_set_time(scene, (vn_time){0}, err));
    ok(vn_scene_save(scene, scratch("saved.json").text, err));
    clear_scene();
    load(scratch("saved.json"), NULL);
}

static const char *name_at(double x, double y)
{
    vn_hit hit = {.struct_size = sizeof hit};
    ok(vn_scene_pick(scene, x, y, NULL, &hit, err));
    return hit.object.id ? name_of(hit.object) : "";
}

TEST(an_instrument_gives_the_camera_its_place_axis_roll_and_field)
{
    load_through_a_saved_scene(write_probe(EYE, "\"through\": \"eye\", \"size\": [800, 800]"));
    ok(vn_scene_set_time(scene, (vn_time){1500}, err)); /* it is on +Y, going toward -X */
    double focus = 400 / tan(20 * VN_DEGREE);
    vn_vec3 pixel = pixel_of(place("-9e5,0,18e5"));
    assert_near(pixel.x, 400 - focus * 0.2, 0.01);
    assert_near(pixel.y, 400 - focus * 0.1, 0.01);
    double limb = focus * tan(asin(1.0 / 9));
    assert_string_equal(name_at(400 + limb - 0.01, 400), "Ball");
    assert_string_equal(name_at(400 + limb + 0.01, 400), "");

    ok(vn_scene_ride(scene, &VN_INIT(vn_ride, .instrument = "Probe", .shapes_viewport = 1), err));
    assert_int_equal(current_frame().height, lround(2 * focus * tan(10 * VN_DEGREE)));
    refused(vn_scene_ride(scene, &VN_INIT(vn_ride, .instrument = "ear"), err), VN_BAD_ARGUMENT,
            "no craft lists an instrument 'ear'");
    vn_ride ride = {.struct_size = sizeof ride};
    assert_true(vn_scene_get_ride(scene, &ride));
    assert_string_equal(ride.instrument, "Probe");
    ok(vn_scene_ride(scene, NULL, err));
    ok(vn_scene_set_time(scene, (vn_time){0}, err));
    assert_false(vn_scene_get_ride(scene, NULL));
    assert_near(between((vn_pos){0}, current_frame().eye).y, 9e6, 3);

    load_through_a_saved_scene(
        write_probe(EYE ", \"position\": [0, 0, 1]", "\"through\": \"eye\""));
    ok(vn_scene_set_time(scene, (vn_time){0}, err));
    assert_string_equal(name_at(current_frame().width / 2.0, current_frame().height / 2.0),
                        "plate");
}

static void assert_framed(void)
{
    vn_eye_frame frame = current_frame();
    vn_vec3 bolt =
        pixel_of(vn_model_anchor(data_of(vn_scene_model(scene, 0)), vn_vec(4.01, 0.01, 0.005)));
    vn_vec3 ball = pixel_of(centre_of("Ball"));
    assert_near(hypot(bolt.x - frame.width / 2.0, bolt.y - frame.height / 2.0), 0, 0.01);
    assert_near(bolt.z, 0.5, 1e-5);
    assert_near(ball.y, frame.height / 2.0, 0.01);
    assert_near(ball.x / frame.width, 0.7, 0.1);
}

TEST(a_subject_stays_in_the_middle_with_a_body_behind)
{
    load_through_a_saved_scene(write_probe(
        EYE,
        "\"look_at\": \"bolt\", \"behind\": \"Ball\", \"distance\": 0.5, \"light_time\": true"));
    for (int64_t seconds = 0; seconds < 6000; seconds += 1700) {
        ok(vn_scene_set_time(scene, (vn_time){seconds}, err));
        assert_framed();
    }
    ok(vn_scene_ride(scene, NULL, err));
    for (int64_t i = 0; i < 2; i++)
        ok(vn_scene_add_flight_key(
            scene,
            &VN_INIT(vn_flight_key, .at = (double)i, .look_at = "bolt", .behind = "Ball",
                     .eye = place(i ? "5,0,0" : "0.05,0,0"), .time = &(vn_time){i * 3000}),
            err));
    ok(vn_scene_save(scene, scratch("saved.json").text, err));
    clear_scene();
    load(scratch("saved.json"), NULL);
    ok(vn_scene_fly(scene, 0.5, err));
    assert_framed();
}

TEST(faults_are_named)
{
    static const char *const cases[][3] = {
        {"\"axis\": [0, 0, 1], \"fov\": 180", "", "between 0 and 180"},
        {"\"fov\": 1", "", "axis"},
        {"\"axis\": [0, 0, 1], \"up\": [0, 0, 2], \"fov\": 1", "", "along the axis"},
        {EYE, "\"behind\": \"Ball\"", "look_at"},
        {EYE, "\"through\": \"eye\", \"look_at\": \"Ball\"", "either through or look_at"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        refused(vn_scene_load(scene, write_probe(cases[i][0], cases[i][1]).text, NULL, NULL, err),
                VN_BAD_FILE, cases[i][2]);
}

/* The file's own ride cannot be made. */
TEST(options_start_and_end_rides)
{
    write_probe(EYE, "\"through\": \"ear\"");
    run(1, "vernier pick probe.json --pixel 1,1");
    assert_true(said("no craft lists an instrument 'ear'"));
    run(0, "vernier pick probe.json --pixel 640,310 --through eye --aberration --json");
    assert_near(number("picks/0/distance"), 8e6, 1e3); /* the middle of 1280x620 */
    run(0, "vernier pick probe.json --pixel 1,1 --size 3x3 --look-at Ball --distance 3e6 --json");
    assert_near(number("picks/0/distance"), 2e6, 1e-3);
    run(0, "vernier pick probe.json --pixel 1,1 --size 3x3 --eye 0,0,5e6 --target 0,0,0 --json");
    assert_near(number("picks/0/distance"), 4e6, 1e-3);
    run(2, "vernier pick probe.json --pixel 1,1 --through eye --eye 1,2,3");
    run(2, "vernier pick probe.json --pixel 1,1 --through eye --behind Ball");
    run(1, "vernier pick probe.json --pixel 1,1 --look-at Ball --behind Ball");
    assert_true(said("behind itself"));
    run(2, "vernier fly probe.json --through eye --start 2000-01-01 -o a.png");
    assert_true(said("go together"));

    /* A film's frames are the pictures of their times. */
    const char *view = "probe.json --look-at plate --distance 20 --size 48x32 --msaa 1 --unlit";
    run(0, "vernier fly %s --start 2000-01-01T12:00 --stop 2000-01-01T12:20 --frames 3 -o f#.png",
        view);
    run(0, "vernier render %s --time 2000-01-01T12:10 -o still.png", view);
    assert_true(same_files("f1.png", "still.png") && !same_files("f0.png", "still.png"));
}

/* Saturn is 4 light-seconds from Cassini, and a pixel of this camera is 1.2 km there. The points
   are sincpt's with NONE, CN and CN+S, for a ray that is 300 px right of the middle and 200 px
   down. */
TEST(a_kernels_camera_sees_the_points_of_saturn_that_spice_finds)
{
    const char *kernels[] = {"sky/missions/130212AP_SK_13043_13058.bsp",
                             "sky/missions/130220AP_SE_13043_13073.bsp", "sky/pck00011.tpc"};
    for (size_t i = 0; i < COUNT(kernels); i++)
        load(public_data(kernels[i]), NULL);
    load(write_text(
             "eye.ti",
             "KPL/IK\n\\begindata\nFRAME_EYE = -82360\nFRAME_-82360_NAME = 'EYE'\n"
             "FRAME_-82360_CLASS = 4\nFRAME_-82360_CLASS_ID = -82360\nFRAME_-82360_CENTER = -82\n"
             "TKFRAME_-82360_RELATIVE = 'J2000'\nTKFRAME_-82360_SPEC = 'ANGLES'\n"
             "TKFRAME_-82360_UNITS = 'DEGREES'\nTKFRAME_-82360_AXES = (3 2 3)\n"
             "TKFRAME_-82360_ANGLES = (-231.04 -83.93 30)\nNAIF_BODY_NAME += 'EYE'\n"
             "NAIF_BODY_CODE += -82360\nINS-82360_FOV_FRAME = 'EYE'\n"
             "INS-82360_FOV_SHAPE = 'RECTANGLE'\nINS-82360_BORESIGHT = (0 0 1)\n"
             "INS-82360_FOV_BOUNDARY_CORNERS = (4 3 1e4 -4 3 1e4 -4 -3 1e4 4 -3 1e4)\n"
             "\\begintext\n"),
         NULL);
    load((path){VN_SOLAR_SYSTEM}, NULL);
    set_time("2013-02-17T01:56:00Z");
    ok(vn_scene_set_frame(scene, "Saturn:fixed", err));
    vn_camera_set_viewport(vn_scene_camera(scene), 800, 600);
    ok(vn_scene_ride(scene, &VN_INIT(vn_ride, .instrument = "EYE"), err));
    const vn_vec3 points[] = {vn_vec(58632135.4, 13946464.2, -23198.4),
                              vn_vec(58630972.6, 13951319.5, -35665.7),
                              vn_vec(58625372.4, 13974886.2, -8709.2)};
    for (uint64_t flags = VN_SIGHT_LIGHT_TIME; flags <= VN_SIGHT_ABERRATION; flags++) {
        ok(vn_scene_set_light_time(scene, flags & VN_SIGHT_ABERRATION, err));
        set_time("2013-02-17T01:56:00Z");
        vn_vec3 pixel = pixel_of(moved((vn_pos){0}, points[flags]));
        vn_vec3 geometric = pixel_of(moved((vn_pos){0}, points[0]));
        print_message("%.3f px off\n", hypot(pixel.x - 700, pixel.y - 500));
        assert_near(hypot(pixel.x - 700, pixel.y - 500), 0, 0.1);
        assert_true(hypot(geometric.x - 700, geometric.y - 500) > 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_body_and_its_model_are_where_and_as_their_light_left_them),
        IN_SCENE(a_body_whose_light_left_before_its_trajectory_is_left_out),
        IN_SCENE(a_shadow_falls_where_its_caster_was),
        IN_SCENE(an_instrument_gives_the_camera_its_place_axis_roll_and_field),
        IN_SCENE(a_subject_stays_in_the_middle_with_a_body_behind),
        IN_SCENE(faults_are_named),
        CASE(options_start_and_end_rides),
        IN_SCENE(a_kernels_camera_sees_the_points_of_saturn_that_spice_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
