/* SPICE kernels, against SpiceyPy's answers for Cassini's fly-by of Titan. */
#include "platform/threads.h"
#include "sky/missions/motion.h"
#include "support/command.h"

#include <vernier/missions.h>

#define CRAFT "sky/missions/130212AP_SK_13043_13058.bsp"
#define MOONS "sky/missions/130220AP_SE_13043_13073.bsp"
#define FLY_BY "2013-02-17T01:56:00Z"

static vn_time when(const char *text)
{
    vn_time time;
    ok(vn_time_parse(text, &time, err));
    return time;
}

static vn_status locate_in(vn_scene *in, const char *target, const char *from, uint64_t flags,
                           vn_location *out, vn_error *err)
{
    vn_time time;
    VN_TRY(vn_time_parse(FLY_BY, &time, err));
    *out = (vn_location){.struct_size = sizeof *out};
    return vn_scene_locate(in, &VN_INIT(vn_sight, .target = target, .from = from, .flags = flags),
                           time, out, err);
}

static path in_full(const char *name)
{
    path full;
    assert_non_null(realpath(public_data(name).text, full.text));
    return full;
}

static path meta_kernel(void)
{
    path folder = in_full("sky/missions");
    return write_text(
        "tour.tm",
        "KPL/MK\r\n\\begindata\r\nPATH_SYMBOLS = 'K'\r\nPATH_VALUES = ('%.40s+'\r\n'/%s')\r\n"
        "KERNELS_TO_LOAD = ('$K/130212AP_SK_13043_13058.bsp'\r\n"
        "'$K/130220AP_SE_13043_13073.bsp' '$K/../pck00011.tpc')\r\n\\begintext\r\n",
        "/.", folder.text + 1);
}

TEST(states_are_those_of_spiceypy)
{
    load(meta_kernel(), NULL);
    ok(vn_scene_load(scene, VN_SOLAR_SYSTEM, NULL, NULL, err));
    vn_location at;
    ok(locate_in(scene, "Cassini", "Titan", 0, &at, err));
    assert_near(vn_distance(vn_load(at.position), vn_vec(1375111.195, 4326668.736, -398902.646)), 0,
                1);
    assert_near(at.longitude, -152.9196, 0.005);
    ok(locate_in(scene, "Saturn", "-82", VN_SIGHT_LIGHT_TIME, &at, err));
    assert_near(
        vn_distance(vn_load(at.position), vn_vec(-758166445.317, -809232159.759, 490514474.314)), 0,
        1);
    assert_near(vn_distance(vn_load(at.velocity), vn_vec(246.95274, -1548.78118, 5041.34821)), 0,
                1e-3);
    ok(locate_in(scene, "Saturn", "Cassini", VN_SIGHT_ABERRATION, &at, err));
    assert_near(
        vn_distance(vn_load(at.position), vn_vec(-758148998.431, -809260127.819, 490495299.064)), 0,
        1);
    assert_near(vn_distance(vn_load(at.velocity), vn_vec(247.38586, -1549.53341, 5040.87658)), 0,
                5e-3);

    ok(vn_scene_set_time(scene, when(FLY_BY), err));
    ok(vn_scene_set_frame(scene, "Titan", err));
    vn_body_info drawn = {.struct_size = sizeof drawn};
    ok(vn_body_get_info(scene, vn_scene_find_body(scene, "Cassini"), &drawn, err));
    assert_near(between((vn_pos){0}, drawn.pose.position).y, 4326668.736, 1);
}

TEST(an_occultation_is_that_of_spice)
{
    meta_kernel();
    run(0,
        "vernier events Earth tour.tm --find occultation --by Saturn --from Cassini --light-time "
        "--start 2013-02-13T19:00 --stop 2013-02-14 --step 3600 --json");
    vn_time begin = when(json_string_value(result("events/0/begin")));
    assert_near(vn_time_delta(begin, when("2013-02-13T20:10:56.008")), 0, 0.01);
}

TEST(the_closest_approach_is_that_of_spice)
{
    meta_kernel();
    run(0, "vernier events Cassini tour.tm --find closest --from Titan --start 2013-02-16 "
           "--stop 2013-02-18 --step 3600 --json");
    assert_int_equal(json_array_size(result("events")), 1);
    vn_time found = when(json_string_value(result("events/0/time")));
    assert_near(vn_time_delta(found, when("2013-02-17T01:56:34.833")), 0, 0.01);
    assert_near(number("events/0/distance"), 4553243.086, 1);
    run(1, "vernier locate Cassini tour.tm --time 2014-01-01");
    assert_true(said("outside its coverage, which is 2013-02-11T23:58:52.815Z"));
}

/* Its segments are about Saturn's barycentre, which is 290 km from the planet's centre. */
TEST(a_craft_needs_no_planetary_kernel)
{
    load(public_data(CRAFT), NULL);
    ok(vn_scene_load(scene, VN_SOLAR_SYSTEM, NULL, NULL, err));
    vn_location at;
    ok(locate_in(scene, "Saturn", "Cassini", VN_SIGHT_LIGHT_TIME, &at, err));
    assert_near(
        vn_distance(vn_load(at.position), vn_vec(-758166445.317, -809232159.759, 490514474.314)), 0,
        5000);
    assert_true(has_warning("own orbit fills in"));
}

TEST(the_times_that_are_shown_can_be_given_back)
{
    meta_kernel();
    run(0, "vernier info tour.tm --json");
    char ends[2][VN_TIME_TEXT_SIZE];
    for (int i = 0; i < 2; i++)
        snprintf(ends[i], sizeof ends[i], "%s",
                 json_string_value(result(i ? "coverage/0/end" : "coverage/0/begin")));
    run(0, "vernier locate Cassini tour.tm --time %s --time %s", ends[0], ends[1]);
    run(0, "vernier locate Moon --start 2020-01-01 --stop 2020-04-01 --step 864000 --json");
    assert_string_equal(json_string_value(result("states/9/time")), "2020-03-31T00:00:00.000Z");
}

static vn_status count_interval(void *count, const vn_coverage *interval)
{
    *(int *)count += strcmp(interval->name, "CASSINI") == 0;
    return VN_OK;
}

TEST(coverage_is_joined_over_files)
{
    load(public_data(CRAFT), NULL);
    load(meta_kernel(), NULL);
    int count = 0;
    ok(vn_scene_list_coverage(scene, count_interval, &count, err));
    assert_int_equal(count, 1);
    run(0, "vernier info %s --json", in_full(CRAFT).text);
    assert_string_equal(json_string_value(result("coverage/0/begin")), "2013-02-11T23:58:52.815Z");
}

typedef struct {
    vn_scene *scene;
    vn_vec3 places[6];
} asker;

static void ask_often(void *context)
{
    asker *self = context;
    for (size_t i = 0; i < COUNT(self->places); i++) {
        vn_location at;
        if (locate_in(self->scene, "Titan", "Saturn", 0, &at, NULL) == VN_OK)
            self->places[i] = vn_load(at.position);
    }
}

/* The second scene's kernel has no Titan, so it must keep the built-in one. */
TEST(scenes_on_two_threads_keep_their_own_kernels)
{
    const path kernels[2] = {public_data(MOONS), public_data(CRAFT)};
    asker askers[2] = {0};
    vn_location own[2];
    vn_thread threads[2];
    for (int i = 0; i < 2; i++) {
        ok(vn_scene_create(NULL, &askers[i].scene, err));
        ok(vn_scene_load(askers[i].scene, VN_SOLAR_SYSTEM, NULL, NULL, err));
        ok(locate_in(askers[i].scene, "Titan", "Saturn", 0, &own[i], err));
        ok(vn_scene_load(askers[i].scene, kernels[i].text, NULL, NULL, err));
    }
    for (int i = 0; i < 2; i++)
        assert_true(vn_thread_start(&threads[i], ask_often, &askers[i]));
    for (int i = 0; i < 2; i++) {
        vn_thread_join(&threads[i]);
        vn_scene_destroy(askers[i].scene);
    }
    vn_vec3 spiceypy = vn_vec(756770590.573, 804937271.258, -490115300.303);
    assert_true(vn_distance(vn_load(own[1].position), spiceypy) > 100);
    for (size_t i = 0; i < COUNT(askers->places); i++) {
        assert_near(vn_distance(askers[0].places[i], spiceypy), 0, 1);
        assert_true(vn_equal(askers[1].places[i], vn_load(own[1].position)));
    }
}

TEST(frames_give_an_attitude_and_a_field_of_view)
{
    load(write_text(
             "camera.tf",
             "KPL/FK\n\\begindata\nFRAME_BUS = -82000\nFRAME_-82000_NAME = 'BUS'\n"
             "FRAME_-82000_CLASS = 4\nFRAME_-82000_CLASS_ID = -82000\nFRAME_-82000_CENTER = -82\n"
             "TKFRAME_-82000_RELATIVE = 'J2000'\nTKFRAME_-82000_SPEC = 'MATRIX'\n"
             "TKFRAME_-82000_MATRIX = (0 1 0 0 0 1 1 0 0)\nINS-82001_FOV_FRAME = 'BUS'\n"
             "INS-82001_FOV_SHAPE = 'CIRCLE'\nINS-82001_BORESIGHT = (0 0 1)\n"
             "INS-82001_FOV_BOUNDARY_CORNERS = (3 0 4)\n\\begintext\n"),
         NULL);
    vn_moment moment = vn_moment_at(scene, when(FLY_BY));
    vn_mat3 axes;
    vn_field_of_view view;
    ok(moment.ephemeris->attitude(&moment, "Cassini", &axes, err));
    assert_near(vn_distance(vn_column(axes, 0), vn_vec(0, 1, 0)), 0, 1e-12);
    ok(moment.ephemeris->field_of_view(&moment, "-82001", &view, err));
    assert_int_equal(view.corner_count, 1);
    assert_near(vn_distance(view.corners[0], vn_vec(0.8, 0.6, 0)), 0, 1e-12);
}

TEST(a_damaged_kernel_is_a_status)
{
    size_t size;
    char *bytes = read_bytes(public_data(MOONS).text, &size);
    refused(vn_scene_load(scene, write_bytes("a.bsp", bytes, size / 2).text, NULL, NULL, err),
            VN_BAD_FILE, "cut short");
    refused(vn_scene_load(scene, write_text("a.tpc", "\\begindata\nA = ( 1 'b' )\n").text, NULL,
                          NULL, err),
            VN_BAD_FILE, "SPICE(TYPEMISMATCH)");
    ok(vn_scene_load(scene, VN_SOLAR_SYSTEM, NULL, NULL, err));
    int32_t first_summaries;
    memcpy(&first_summaries, bytes + 76, sizeof first_summaries);
    size_t summaries = 1024 * (size_t)((first_summaries & 255) + (first_summaries >> 24) - 1);
    /* The first segment's last address leads to its size of record. */
    uint32_t last;
    memcpy(&last, bytes + summaries + 60, sizeof last);
    bool is_big = bytes[88] == 'B';
    char *top_byte =
        bytes + 8 * (size_t)(is_big ? __builtin_bswap32(last) : last) - (is_big ? 16 : 9);
    *top_byte ^= 1;
    refused(vn_scene_load(scene, write_bytes("a.bsp", bytes, size).text, NULL, NULL, err),
            VN_BAD_FILE, "the sizes in a segment");
    *top_byte ^= 1;
    uint64_t seed = 5;
    for (int trial = 0; trial < 60; trial++) {
        size_t at = trial % 3 ? summaries + random_bits(&seed) % 1024 : random_bits(&seed) % 96;
        char original = bytes[at];
        bytes[at] = (char)random_bits(&seed);
        vn_error cause;
        vn_load_result loaded = {.struct_size = sizeof loaded};
        if (vn_scene_load(scene, write_bytes("a.bsp", bytes, size).text, NULL, &loaded, &cause)) {
            assert_non_null(strstr(cause.message, "a.bsp"));
        } else {
            locate_in(scene, "Titan", "Earth", 0, &(vn_location){0}, NULL);
            ok(vn_model_remove(scene, loaded.first, err));
        }
        bytes[at] = original;
    }
    free(bytes);
}

/* SPICE's own writer made it. Its corners are the origin,
   and 1, 2 and 3 km along the axes. */
TEST(a_dsk_is_a_mesh_in_metres)
{
    run(0, "vernier objects %s --json", realpath("tests/fuzz/seeds/dsk.bds", (char[PATH_MAX]){0}));
    assert_string_equal(json_string_value(result("objects/0/object")), "body 401, surface 7");
    assert_near(number("total_volume"), 1e9, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(a_dsk_is_a_mesh_in_metres),
                                       IN_SCENE(frames_give_an_attitude_and_a_field_of_view),
                                       IN_SCENE(a_damaged_kernel_is_a_status),
                                       IN_SCENE(states_are_those_of_spiceypy),
                                       IN_SCENE(coverage_is_joined_over_files),
                                       IN_SCENE(a_craft_needs_no_planetary_kernel),
                                       CASE(the_times_that_are_shown_can_be_given_back),
                                       CASE(an_occultation_is_that_of_spice),
                                       CASE(the_closest_approach_is_that_of_spice),
                                       CASE(scenes_on_two_threads_keep_their_own_kernels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
