/* The timeline and following, without a window. The craft is on an ellipse whose lowest point lies
   straight behind Earth from a fixed Sun, so its events are at whole periods. */
#include "support/bodies.h"

#include <vernier/timeline.h>

#define EPOCH "2026-03-01T00:00:00Z"

/* Seconds from the epoch, which is at the orbit's highest point. */
enum { PERIOD = 7200, LENGTH = 3 * PERIOD, GAP_FROM = 6000, GAP_TO = 8400 };

static vn_tools *tools;
static vn_object probe;

static vn_time at(double seconds)
{
    vn_time time;
    ok(vn_time_parse(EPOCH, &time, err));
    ok(vn_time_add(&time, seconds, err));
    return time;
}

static double now(void)
{
    return vn_time_delta(vn_scene_time(scene), at(0));
}

static void write_segment(FILE *file, int from, int to)
{
    char texts[2][VN_TIME_TEXT_SIZE];
    fprintf(file,
            "META_START\nOBJECT_NAME = Probe\nCENTER_NAME = Earth\nREF_FRAME = ICRF\n"
            "TIME_SYSTEM = UTC\nSTART_TIME = %.19s\nSTOP_TIME = %.19s\nMETA_STOP\n",
            vn_time_format(at(from), true, texts[0]), vn_time_format(at(to), true, texts[1]));
    for (int t = from; t <= to; t += 60) {
        double rate = 2 * M_PI / PERIOD, cosine = cos(rate * t), sine = sin(rate * t);
        fprintf(file, "%.19s %.9f %.9f 0 %.9f %.9f 0\n", vn_time_format(at(t), true, texts[0]),
                -1000 - 8000 * cosine, 8000 * sine, 8000 * rate * sine, 8000 * rate * cosine);
    }
}

static void merge(path file, bool *has_new_view)
{
    vn_scene *other;
    ok(vn_scene_create(NULL, &other, err));
    ok(vn_scene_load(other, file.text, NULL, NULL, err));
    ok(vn_tools_merge(tools, other, has_new_view, err));
    vn_scene_destroy(other);
}

static int begin(void **state)
{
    begin_scene(state);
    FILE *file = fopen(scratch("probe.oem").text, "w");
    check(file, "the OEM cannot be written");
    fputs("CCSDS_OEM_VERS = 2.0\n", file);
    write_segment(file, 0, GAP_FROM);
    write_segment(file, GAP_TO, LENGTH);
    fclose(file);
    add_body((vn_body){.name = "Sun", .radii = {7e8, 7e8, 7e8}, .flags = VN_BODY_STAR});
    add_body((vn_body){.name = "Earth",
                       .parent = "Sun",
                       .position = place("150000000000,0,0"),
                       .radii = {6e6, 6e6, 6e6}});
    look((vn_pos){0}, vn_vec(1, 1, 1), vn_splat(0), 0);
    ok(vn_tools_create(scene, NULL, &tools, err));
    merge(scratch("probe.oem"), NULL);
    probe = vn_scene_find_body(scene, "Probe");
    return 0;
}

static int end(void **state)
{
    vn_tools_destroy(tools);
    return end_scene(state);
}

static void move(vn_timeline_move how, double place, double amount)
{
    ok(vn_tools_move_timeline(tools, how, place, amount, err));
}

static vn_timeline timeline(void)
{
    vn_timeline line = {.struct_size = sizeof line};
    vn_status status = VN_PENDING;
    while (status == VN_PENDING)
        status = vn_tools_find_events(tools, 0, NULL);
    assert_int_equal(status, VN_OK);
    ok(vn_tools_get_timeline(tools, 8, &line, err));
    return line;
}

static double seconds_at(const vn_timeline *line, double place)
{
    return vn_time_delta(line->from, at(0)) + place * vn_time_delta(line->to, line->from);
}

static size_t marks_of(const vn_timeline *line, vn_mark_kind kind, vn_timeline_mark found[8])
{
    size_t count = 0;
    for (size_t i = 0; i < line->mark_count; i++)
        if (line->marks[i].kind == kind && count < 8)
            found[count++] = line->marks[i];
    return count;
}

TEST(the_bar_shows_coverage_events_and_round_times)
{
    vn_timeline line = timeline();
    vn_timeline_mark marks[8] = {0};
    assert_int_equal(line.subject.id, probe.id);
    assert_string_equal(name_of(line.followed), "Earth");
    assert_int_equal(marks_of(&line, VN_MARK_COVERED, marks), 2);
    assert_near(seconds_at(&line, marks[0].to), GAP_FROM, 1e-3);
    assert_near(seconds_at(&line, marks[1].from), GAP_TO, 1e-3);
    for (vn_mark_kind kind = VN_MARK_CLOSEST; kind <= VN_MARK_ECLIPSE; kind++) {
        assert_int_equal(marks_of(&line, kind, marks), 3);
        for (int i = 0; i < 3; i++)
            assert_near(seconds_at(&line, marks[i].peak), (i + 0.5) * PERIOD, 0.5);
        assert_string_equal(marks[1].text, kind == VN_MARK_CLOSEST
                                               ? "Closest to Earth, 1000 km above it"
                                               : "Eclipsed by Earth");
    }
    assert_int_equal(marks_of(&line, VN_MARK_TICK, marks), 7);
    assert_string_equal(marks[0].text, "2026-03-01");
    assert_string_equal(marks[2].text, "02:00");
    assert_near(seconds_at(&line, marks[2].peak), 7200, 1e-3);
    assert_string_equal(line.figures[1].value, "9,000.0 km");

    move(VN_TIMELINE_NEXT, 0, 0);
    assert_near(now(), PERIOD / 2.0, 0.5);
    double held = seconds_at(&line, 0.25);
    move(VN_TIMELINE_ZOOM, 0.25, 0.01);
    line = timeline();
    assert_near(seconds_at(&line, 0.25), held, 1e-3);
    assert_int_equal(marks_of(&line, VN_MARK_CLOSEST, marks), 0);
    move(VN_TIMELINE_SCRUB, 0.25, 0);
    assert_near(now(), held, 1e-3);
    move(VN_TIMELINE_RUN, 0, 600);
    assert_near(timeline().now, 0.1, 1e-6);
    move(VN_TIMELINE_ZOOM, 0, 1e300);
    line = timeline();
    assert_int_equal(marks_of(&line, VN_MARK_TICK, marks), 4);
    assert_string_equal(marks[1].text, "2000");
}

TEST(time_runs_over_a_gap_and_stops_at_the_end_with_a_notice)
{
    ok(vn_tools_set_time(tools, at(GAP_FROM - 1), err));
    move(VN_TIMELINE_RUN, 0, 2);
    assert_near(now(), GAP_TO, 1e-4);
    assert_string_equal(timeline().notice, "");
    move(VN_TIMELINE_RUN, 0, -2);
    assert_near(now(), GAP_FROM, 1e-4);
    refused(vn_tools_move_timeline(tools, VN_TIMELINE_RUN, 0, 1e6, err), VN_OUT_OF_RANGE, "Probe");
    assert_near(now(), LENGTH, 1e-4);
    assert_non_null(strstr(timeline().notice, "outside its coverage"));
    refused(vn_tools_set_time(tools, at(GAP_TO - 5), err), VN_OUT_OF_RANGE, "coverage");
    assert_near(now(), GAP_TO, 1e-4);
    move(VN_TIMELINE_SCRUB, 0.1, 0);
    assert_string_equal(timeline().notice, "");
}

/* Of a point of a model, along the view's right, up and forward. */
static vn_vec3 in_view(vn_model model, vn_vec3 point)
{
    const vn_model_data *data = data_of(model);
    vn_eye_frame view = current_frame();
    vn_vec3 ray = vn_add(between(view.eye, data->position), vn_apply(data->rotation, point));
    return vn_apply((vn_mat3){{vn_load(view.right), vn_load(view.up), vn_load(view.forward)}}, ray);
}

TEST(a_bolt_on_a_followed_craft_stays_where_the_user_put_it)
{
    const vn_vec3 bolt = vn_vec(4, 1, 1);
    load(write_text(
             "craft.json",
             "{\"vernier\": 1, \"craft\": [{\"name\": \"Probe\", "
             "\"pointing\": {\"axis\": [1, 0, 0], \"at\": \"Earth\"}, "
             "\"instruments\": [{\"name\": \"eye\", \"axis\": [1, 0, 0], \"fov\": [2, 2]}]}]}"),
         NULL);
    vn_model model = new_model((vn_pos){0});
    vn_object bus = add_box(model, (vn_box){vn_scale(bolt, -1), bolt}, NULL);
    ok(vn_model_mount(scene, model, "Probe:fixed", err));
    assert_int_equal(vn_scene_parent_body(scene, model, (vn_object){0}).id, probe.id);
    ok(vn_tools_select(tools, &bus, 1, false, err));
    ok(vn_tools_follow(tools, timeline().subject, VN_FOLLOW_PLACE, err));
    vn_vec3 centre = in_view(model, vn_splat(0));
    assert_near(centre.z, 15, 10);
    move(VN_TIMELINE_RUN, 0, 1000);
    assert_near(vn_distance(in_view(model, vn_splat(0)), centre), 0, 1e-8);

    vn_vec3 seen = in_view(model, bolt);
    ok(vn_tools_follow(tools, probe, VN_FOLLOW_ATTITUDE, err));
    assert_int_equal(timeline().following, VN_FOLLOW_ATTITUDE);
    assert_near(vn_distance(in_view(model, bolt), seen), 0, 1e-8);
    vn_pos pivot = moved((vn_pos){0}, bolt);
    ok(vn_tools_zoom(tools, &pivot, 0.001, err));
    ok(vn_tools_orbit(tools, &pivot, 20, 10, err));
    move(VN_TIMELINE_RUN, 0, 1000);
    assert_near(vn_distance(in_view(model, bolt), vn_scale(seen, 0.001)), 0, 1e-8);

    ok(vn_tools_follow(tools, probe, VN_FOLLOW_NOTHING, err));
    assert_near(vn_distance(in_view(model, bolt), vn_scale(seen, 0.001)), 0, 1e-6);
    move(VN_TIMELINE_RUN, 0, 1);
    assert_near(vn_length(in_view(model, bolt)), 8e6 * 2 * M_PI / PERIOD, 1);

    assert_string_equal(vn_body_instrument(scene, probe, 0), "eye");
    ok(vn_tools_look_through(tools, probe, 0, err));
    move(VN_TIMELINE_RUN, 0, 1000);
    vn_eye_frame view = current_frame();
    vn_vec3 to_earth = vn_unit(between(view.eye, centre_of("Earth")));
    assert_near(vn_distance(to_earth, vn_load(view.forward)), 0, 1e-3);
    assert_true(view.half_height < 0.05);
    ok(vn_tools_orbit(tools, &view.eye, 5, 0, err));
    assert_false(vn_scene_get_ride(scene, NULL));
    assert_near(current_frame().half_height, tan(22.5 * VN_DEGREE), 1e-9);
}

TEST(a_body_that_the_camera_is_aimed_at_is_followed_once_time_moves)
{
    ok(vn_scene_set_frame(scene, NULL, err));
    look(centre_of("Probe"), vn_vec(3, 4, 12), vn_splat(0), 0);
    move(VN_TIMELINE_RUN, 0, 100);
    assert_near(vn_distance(between(centre_of("Probe"), current_frame().eye), vn_vec(3, 4, 12)), 0,
                1e-6);
}

TEST(a_dropped_satellite_brings_the_planets_and_its_time)
{
    clear_scene();
    ok(vn_scene_set_frame(scene, NULL, err));
    bool has_new_view = false;
    merge((path){"tests/fuzz/seeds/tle.tle"}, &has_new_view);
    char text[VN_TIME_TEXT_SIZE];
    assert_string_equal(vn_time_format(vn_scene_time(scene), true, text),
                        "2006-06-25T19:46:43.980Z");
    assert_true(has_new_view && vn_scene_find_body(scene, "Neptune").id);
    assert_string_equal(vn_scene_frame(scene), "Earth");
    vn_timeline line = timeline();
    assert_string_equal(name_of(line.subject), "DELTA 1 DEB");
    assert_false(line.is_too_long);
    move(VN_TIMELINE_ZOOM, 0, 100);
    assert_true(timeline().is_too_long);
}

#define WITH_CRAFT(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_CRAFT(the_bar_shows_coverage_events_and_round_times),
        WITH_CRAFT(time_runs_over_a_gap_and_stops_at_the_end_with_a_notice),
        WITH_CRAFT(a_bolt_on_a_followed_craft_stays_where_the_user_put_it),
        WITH_CRAFT(a_body_that_the_camera_is_aimed_at_is_followed_once_time_moves),
        WITH_CRAFT(a_dropped_satellite_brings_the_planets_and_its_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
