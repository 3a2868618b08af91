/* `vernier view` in a real window. The view is 400x400 pixels from (320, 40). */
#include "support/desktop.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define VIEW "vernier view --save view.json --json --size 400x400 --msaa 1 "
/* 20 pixels to the metre, with the slab from pixel 100 to 300. */
#define PLAN "--eye 21530005,6782005,30 --target 21530005,6782005,0 --ortho 20 "
#define AT(x, y) (x) + 320, (y) + 40
#define EVENTUALLY(step, condition)                                                                \
    for (int tries = 0; (step), !(condition); tries++, pause_briefly())                            \
    check(tries < 500, "never: %s", #condition)

static const char *text(const char *route)
{
    return json_string_value(result(route));
}

static vn_pos position(const char *route)
{
    vn_pos found;
    for (size_t axis = 0; axis < 3; axis++)
        ok(vn_fixed_parse(json_string_value(json_array_get(result(route), axis)), &found.axis[axis],
                          err));
    return found;
}

static double eye_distance(const char *point)
{
    return vn_length(between(position("camera/eye"), place(point)));
}

static void spin(unsigned way, int notches)
{
    for (int i = 0; i < 2 * notches; i++)
        set_button(way, i % 2 == 0);
}

/* Where the saved camera shows a point. */
static vn_vec3 pixel_of(const char *point)
{
    vn_load_result pose = {.struct_size = sizeof pose};
    vn_pos at = place(point);
    vn_vec3 pixel;
    clear_scene();
    ok(vn_scene_load(scene, scratch("view.json").text, NULL, &pose, err));
    vn_camera_look_at(vn_scene_camera(scene), &pose.eye, &pose.target, pose.up);
    vn_eye_frame frame = current_frame();
    assert_true(vn_eye_frame_project(&frame, &at, pixel.at));
    return pixel;
}

static void assert_shown_at(const char *point, double x, double y)
{
    save_view();
    assert_near(pixel_of(point).x, x + 0.5, 0.01);
    assert_near(pixel_of(point).y, y + 0.5, 0.01);
}

TEST(the_point_under_the_cursor_stays_there)
{
    const char *held = "21530007.525,6782003.975,1.001";
    open_viewer(VIEW PLAN "slab.obj");
    drag(LEFT, AT(250, 220), AT(290, 120));
    assert_shown_at(held, 250, 220);
    assert_true(pixel_of("21530007.525,6782003.975,5").y < 190);
    drag(RIGHT, AT(250, 220), AT(120, 260));
    assert_shown_at(held, 120, 260);
    spin(WHEEL_IN, 5);
    assert_shown_at(held, 120, 260);
    assert_true(number("camera/ortho") < 10);
    click(AT(120, 260));
    click(AT(120, 260));
    assert_shown_at(held, 199.5, 199.5);
    press(XK_o);
    assert_shown_at(held, 199.5, 199.5);
    assert_true(number("camera/fov") == 45);
    double before = eye_distance(held);
    set_key(XK_s, true);
    for (int i = 0; i < 50; i++)
        pause_briefly();
    set_key(XK_s, false);
    save_view();
    assert_true(eye_distance(held) > before);
    close_viewer();
}

TEST(the_wheel_alone_goes_from_a_bolt_to_the_stars_and_back)
{
    const char *bolt = "21530005,6782005,1.001";
    open_viewer("vernier view --save view.json --json --size 401x401 --msaa 1 slab.obj --eye "
                "21530005,6782004.97,1.041 --target 21530005,6782005,1.001");
    move_to(AT(200, 200));
    EVENTUALLY((spin(WHEEL_OUT, 30), save_view()), eye_distance(bolt) > 4e16);
    EVENTUALLY((spin(WHEEL_IN, 30), save_view()), eye_distance(bolt) < 0.05);
    assert_shown_at(bolt, 200, 200);
    close_viewer();
}

TEST(a_saved_view_keeps_every_digit_and_renders_as_the_screenshot)
{
    open_viewer(VIEW PLAN "slab.obj peg.csv");
    press(XK_m);
    click(AT(104, 297));
    click(AT(340, 204));
    press(XK_m);
    click(AT(250, 250));
    press(XK_x);
    drag(LEFT, AT(250, 250), AT(210, 270));
    press(XK_c);
    save_view();
    assert_place(position("measurements/0/0"), "21530000,6782000,1.001");
    assert_place(position("measurements/0/1"), "21530012.1,6782004.9,2.345");
    assert_near(between(place("21530005.525,6782002.475,1.001"), position("sections/0/point")).x, 0,
                1e-6);
    double width = number("crop/size/0");
    vn_vec3 corner = between(place("21529995,6782015,0"), position("crop/corner"));
    int x = (int)((corner.x + width) * 20), y = (int)(-(corner.y + number("crop/size/1") / 2) * 20);
    drag(LEFT, AT(x, y), AT(x + 30, y));
    drag(LEFT, AT(20, 20), AT(50, 10));
    press(XK_F12);
    save_view();
    assert_near(number("crop/size/0"), width + 1.5, 1e-6);
    close_viewer();
    run(0, "vernier render view.json -o again.png --save again.json");
    assert_true(same_files("vernier-001.png", "again.png") &&
                same_files("view.json", "again.json"));
}

TEST(objects_are_selected_hidden_and_found)
{
    open_viewer(VIEW PLAN "slab.obj peg.csv");
    uint32_t slab = shown_color(AT(200, 200)), sky = shown_color(AT(20, 200));
    assert_int_not_equal(slab, sky);
    press(XK_r);
    EVENTUALLY((void)0, shown_color(AT(200, 200)) != slab);
    press(XK_r);
    click(AT(200, 200));
    press(XK_h);
    EVENTUALLY((void)0, shown_color(AT(200, 200)) == sky);
    press(XK_u);
    EVENTUALLY((void)0, shown_color(AT(200, 200)) == slab);
    set_key(XK_Shift_L, true);
    drag(LEFT, AT(380, 20), AT(250, 250));
    set_key(XK_Shift_L, false);
    save_view();
    assert_string_equal(text("models/0/highlight/0"), "slab");
    assert_true(json_array_size(result("models/1/highlight")) == 1);

    uint32_t second_row = shown_color(44, 108);
    click(150, 60);
    for (int i = 0; i < 50; i++)
        pause_briefly();
    press(XK_l);
    press(XK_a);
    EVENTUALLY((void)0, shown_color(44, 108) != second_row);
    click(200, 107);
    EVENTUALLY(save_view(), !json_object_get(result("models/1"), "highlight"));
    close_viewer();
    assert_string_equal(text("objects/0/object"), "slab");
}

/* The tree starts open down to the storey, in its fourth row, whose floor is at 403 m. */
TEST(one_click_in_the_tree_shows_a_storeys_plan)
{
    size_t size;
    char *hut = read_bytes("tests/fuzz/seeds/ifc.ifc", &size);
    write_bytes("hut.ifc", hut, size);
    free(hut);
    open_viewer(VIEW "hut.ifc");
    click(116, 152);
    EVENTUALLY(save_view(), json_object_get(result(""), "sections"));
    assert_string_equal(text("sections/0/point/2"), "404.2");
    assert_true(number("camera/ortho") > 0);
    close_viewer();
}

TEST(dropped_files_load_and_a_bad_one_changes_nothing)
{
    write_text("bad.xml", "<LandXML><Surfaces>");
    write_text("other.json",
               "{\"vernier\": 1, \"models\": [{\"path\": \"peg.csv\", \"name\": \"other\"}]}");
    open_viewer(VIEW);
    drop_file("slab.obj");
    drop_file("bad.xml");
    drop_file("peg.csv");
    EVENTUALLY(save_view(), json_array_size(json_object_get(result(""), "models")) == 2);
    assert_string_equal(text("models/1/path"), "peg.csv");
    assert_true(eye_distance("21530005,6782005,1") < 50);
    drop_file("other.json");
    EVENTUALLY(save_view(), json_array_size(result("models")) == 1);
    assert_string_equal(text("models/0/name"), "other");
    close_viewer();
    assert_non_null(strstr(text("messages/0"), "bad.xml"));
}

TEST(the_window_scales_resizes_minimises_and_idles)
{
    open_viewer("SDL_VIDEO_X11_SCALING_FACTOR=2 " VIEW PLAN "slab.obj");
    click(640 + 200, 80 + 200);
    resize_window(640 + 333, 136 + 222);
    EVENTUALLY(save_view(), number("camera/size/0") == 333 && number("camera/size/1") == 222);
    set_minimised(true);
    pause_briefly();
    set_minimised(false);
    EVENTUALLY((void)0, shown_color(2, 2));
    resize_window(50, 50);
    EVENTUALLY(save_view(), number("camera/size/0") == 1);
    for (int i = 0; i < 40; i++) {
        move_to(i, i);
        pause_briefly();
    }
    close_viewer();
    assert_string_equal(text("objects/0/object"), "slab");
    assert_true(number("frames") <= 4); /* the first, the selection and two sizes */
}

TEST(with_no_display_it_points_to_render_which_needs_none)
{
    run(1, "env -u DISPLAY -u WAYLAND_DISPLAY vernier view slab.obj");
    assert_true(said("vernier render"));
    run(1, "ldd \"$(command -v vernier)\" | grep -E 'libX|xcb|wayland|SDL|libGL'");
}

TEST(a_streamed_cloud_fills_in_wherever_the_camera_rests)
{
    enum { SIDE = 600 };
    static las_point points[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        points[i] = (las_point){{i % SIDE * 50 - 4975, i / SIDE * 50 - 4975},
                                {i % SIDE < 420 ? 65535 : 0, 65535}};
    write_las("wide.laz",
              (las_spec){2, .offset = {21530000, 6782000},
                         .keys = (const uint16_t[][2]){{3076, 9001}, {0}}},
              points, COUNT(points));
    open_viewer(VIEW PLAN "wide.laz --memory 1MB --unlit --point-size 1");
    EVENTUALLY((void)0,
               shown_color(AT(250, 220)) == 0xffff00 && shown_color(AT(251, 220)) == 0xffff00);
    drag(RIGHT, AT(350, 220), AT(150, 220));
    EVENTUALLY((void)0,
               shown_color(AT(370, 120)) == 0x00ff00 && shown_color(AT(371, 120)) == 0x00ff00);
    close_viewer();
}

/* Until the result is closed, whoever opens the file waits, as on a slow disk. */
static int hold_up(const char *name)
{
    signal(SIGIO, SIG_IGN);
    int file = open(scratch(name).text, O_RDONLY | O_CLOEXEC);
    if (fcntl(file, F_SETLEASE, F_WRLCK) != 0) {
        print_message("Skipped: this file system has no leases.\n");
        skip();
    }
    return file;
}

static void press_with_ctrl(unsigned long symbol)
{
    set_key(XK_Control_L, true);
    press(symbol);
    set_key(XK_Control_L, false);
}

TEST(the_window_opens_before_its_inputs_and_ends_with_their_plain_picture)
{
    enum { SIDE = 600 };
    static las_point points[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        points[i] = (las_point){{i % SIDE * 50, i / SIDE * 50, i / SIDE * (i % SIDE) / 40}};
    write_las("hill.las", (las_spec){.offset = {21530000, 6782000}}, points, COUNT(points));
    int held = hold_up("hill.las");
    start_viewer(VIEW "slab.obj hill.las");
    uint32_t empty = shown_color(AT(200, 300));
    press(XK_F1); /* it is alive */
    EVENTUALLY((void)0, shown_color(AT(200, 300)) != empty);
    press(XK_F1);
    assert_true(has_title("Vernier (loading)"));
    close(held);
    wait_until_idle();
    unlink(scratch("vernier-001.png").text);
    press(XK_F12);
    save_view();
    close_viewer();
    run(0,
        "vernier render --size 400x400 --msaa 1 slab.obj hill.las -o plain.png --save plain.json");
    assert_true(same_files("vernier-001.png", "plain.png") &&
                same_files("view.json", "plain.json"));
}

TEST(inputs_can_be_cancelled_and_a_bad_one_fails_the_command)
{
    int held = hold_up("slab.obj");
    start_viewer(VIEW "slab.obj");
    press(XK_Escape);
    press(XK_Escape); /* which shows that the first was handled */
    close(held);
    wait_until_idle();
    drop_file("peg.csv");
    EVENTUALLY(save_view(), json_array_size(json_object_get(result(""), "models")) == 1);
    assert_string_equal(text("models/0/path"), "peg.csv");
    close_viewer();

    write_text("bad.xml", "<LandXML><Surfaces>");
    held = hold_up("bad.xml");
    start_viewer(VIEW "bad.xml");
    close(held);
    wait_for_exit(1);
    assert_non_null(strstr(text("error"), "bad.xml"));
    run(2, VIEW "slab.obj --fov 30 --ortho 20");
}

/* The scan is in the grid of 27 degrees east with a scale of 1, and 30 mm above a floor in UTM. */
TEST(a_heat_map_is_computed_in_the_background_in_the_references_system)
{
    enum { SIDE = 100 };
    static las_point points[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        points[i] = (las_point){{i % SIDE * 100, i / SIDE * 100, 30}, {0, 65535, 0}};
    write_las("scan.las", (las_spec){2, .offset = {27499995, 6652656}}, points, COUNT(points));
    write_text("floor.obj", "v 499990 6649990 0\nv 500010 6649990 0\nv 500010 6650010 0\n"
                            "v 499990 6650010 0\nf 1 2 3 4\n");
    write_text("site.json", "{\"vernier\": 1, \"models\": ["
                            "{\"path\": \"scan.las\", \"crs\": \"EPSG:3881\"},"
                            "{\"path\": \"floor.obj\", \"crs\": \"EPSG:3067\"}]}");
    open_viewer(VIEW "site.json --view top --ortho 30 --unlit --point-size 3");
    EVENTUALLY((void)0, shown_color(AT(200, 240)) == 0x00ff00);
    press_with_ctrl(XK_h);
    /* The range is twice the tolerance of 20 mm, rounded up. */
    EVENTUALLY((void)0, shown_color(AT(200, 240)) == vn_heat_color((float)0.03 / 0.05));
    close_viewer();
}

TEST(verifying_lists_a_slab_that_is_too_high_and_goes_to_it)
{
    enum { SIDE = 50 };
    static las_point points[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        points[i] = (las_point){{i % SIDE * 200 + 100, i / SIDE * 200 + 100, 1091}};
    write_las("high.las", (las_spec){2, .offset = {21530000, 6782000}}, points, COUNT(points));
    open_viewer(VIEW "slab.obj high.las --unlit " PLAN);
    press_with_ctrl(XK_k);
    EVENTUALLY((void)0, shown_color(AT(200, 200)) == 0xffb020);
    press(XK_n);
    assert_shown_at("21530005,6782005,1.001", 199.5, 199.5);
    assert_true(eye_distance("21530005,6782005,1.001") < 25);
    close_viewer();
}

/* The window is 720 pixels wide, and the bar runs from 10 to 710. It shows 53 minutes and a margin
   of 3 % at each end, so half of it is 26.5 minutes. */
TEST(the_timeline_is_scrubbed_and_a_craft_is_followed)
{
    write_text("hop.oem", "CCSDS_OEM_VERS = 2.0\nMETA_START\nOBJECT_NAME = Hopper\n"
                          "CENTER_NAME = Earth\nREF_FRAME = ICRF\nTIME_SYSTEM = UTC\n"
                          "START_TIME = 2026-03-01T00:00:00\nSTOP_TIME = 2026-03-01T00:53:00\n"
                          "META_STOP\n2026-03-01T00:00:00 8000 -600 0 0 1 0\n"
                          "2026-03-01T00:53:00 8000 2580 0 0 1 0\n");
    write_text("sky.json", "{\"vernier\": 1, \"bodies\": [{\"name\": \"Earth\", \"radii\": 6e6}]}");
    open_viewer(VIEW "sky.json hop.oem");
    enum { BAR_Y = 40 + 400 + 70 };
    click(360, BAR_Y);
    EVENTUALLY(save_view(), strncmp(text("time"), "2026-03-01T00:27:", 17) == 0); /* in TDB */
    press(XK_comma); /* it is nearest to Earth after 10 minutes */
    EVENTUALLY(save_view(), strncmp(text("time"), "2026-03-01T00:11:09", 19) == 0);
    press(XK_g);
    save_view();
    assert_string_equal(text("frame"), "Hopper");
    drag(LEFT, 360, BAR_Y, 715, BAR_Y);
    EVENTUALLY(save_view(), strncmp(text("time"), "2026-03-01T00:54:09", 19) == 0);
    close_viewer();
}

TEST(elements_in_json_join_the_scene_and_are_never_saved_over)
{
    const char *elements =
        "[{\"OBJECT_NAME\": \"Demo-1\", \"EPOCH\": \"2026-06-21T00:00:00\", \"MEAN_MOTION\": 14.9,"
        "\"ECCENTRICITY\": 0.0001, \"INCLINATION\": 97.7, \"RA_OF_ASC_NODE\": 250,"
        "\"ARG_OF_PERICENTER\": 90, \"MEAN_ANOMALY\": 270, \"BSTAR\": 0, \"NORAD_CAT_ID\": 99001}]";
    write_text("elements.json", "%s", elements);
    write_text("kept.json", "%s", elements);
    open_viewer("vernier view --json --size 64x64 --msaa 1 elements.json");
    press_with_ctrl(XK_s);
    close_viewer();
    assert_true(same_files("elements.json", "kept.json"));
    wait_for_file("view-001.json");

    write_text("sky.json", "{\"vernier\": 1, \"bodies\": [{\"name\": \"Earth\", \"radii\": 6e6}]}");
    open_viewer(VIEW "sky.json");
    drop_file("elements.json");
    EVENTUALLY(save_view(), json_array_size(json_object_get(result(""), "models")) == 1);
    assert_string_equal(text("models/0/path"), "elements.json");
    assert_int_equal(json_array_size(json_object_get(result(""), "bodies")), 1);
    close_viewer();

    open_viewer("vernier view --save elements.json --json --size 64x64 --msaa 1 sky.json");
    drop_file("elements.json");
    wait_until_idle();
    press_with_ctrl(XK_s);
    close_viewer();
    assert_true(same_files("elements.json", "kept.json"));
}

static int end_test(void **state)
{
    stop_viewer(state);
    return end_scene(state);
}

#define IN_WINDOW(test) cmocka_unit_test_setup_teardown(test, begin_scene, end_test)

int main(void)
{
    if (!open_desktop()) {
        puts("Skipped: the viewer's tests need Xvfb, which .ci/run installs.");
        return EXIT_SKIPPED;
    }
    write_text("slab.obj", "o slab\nv 21530000 6782000 1.001\nv 21530010 6782000 1.001\nv 21530010 "
                           "6782010 1.001\nv 21530000 6782010 1.001\nf 1 2 3 4\n");
    write_text("peg.csv", "name,x,y,z\nBM 1,21530012.1,6782004.9,2.345\n");
    const struct CMUnitTest tests[] = {
        IN_WINDOW(the_point_under_the_cursor_stays_there),
        IN_WINDOW(the_wheel_alone_goes_from_a_bolt_to_the_stars_and_back),
        IN_WINDOW(a_saved_view_keeps_every_digit_and_renders_as_the_screenshot),
        IN_WINDOW(objects_are_selected_hidden_and_found),
        IN_WINDOW(one_click_in_the_tree_shows_a_storeys_plan),
        IN_WINDOW(dropped_files_load_and_a_bad_one_changes_nothing),
        IN_WINDOW(the_window_scales_resizes_minimises_and_idles),
        IN_WINDOW(a_streamed_cloud_fills_in_wherever_the_camera_rests),
        IN_WINDOW(the_window_opens_before_its_inputs_and_ends_with_their_plain_picture),
        IN_WINDOW(inputs_can_be_cancelled_and_a_bad_one_fails_the_command),
        IN_WINDOW(a_heat_map_is_computed_in_the_background_in_the_references_system),
        IN_WINDOW(verifying_lists_a_slab_that_is_too_high_and_goes_to_it),
        IN_WINDOW(the_timeline_is_scrubbed_and_a_craft_is_followed),
        IN_WINDOW(elements_in_json_join_the_scene_and_are_never_saved_over),
        IN_WINDOW(with_no_display_it_points_to_render_which_needs_none)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_desktop();
    return failures;
}
