/* Every kind of SPICE kernel, as CSPICE's own writers make it, against closed forms. */
#include "sky/missions/craft.h"
#include "sky/toy_mission.h"
#include "space/ellipsoid.h"
#include "support/command.h"

#include <vernier/missions.h>

#include <unistd.h>

#define IN_METRES(...) vn_scale((vn_vec3){.at = {__VA_ARGS__}}, 1000)
#define MISSION_START "2025-05-08T18:13:20 TDB"

static int write_mission(void **state)
{
    char seeds[PATH_MAX];
    assert_non_null(realpath("tests/fuzz/seeds", seeds));
    run(0, "cp '%s'/kernel.* '%s'/dsk.bds . && write_kernels 250", seeds, seeds);
    return 0;
}

static vn_time after(int seconds)
{
    return (vn_time){START + seconds};
}

static void load_all(const char *names)
{
    ok(vn_scene_load(scene, VN_SOLAR_SYSTEM, NULL, NULL, err));
    char name[32];
    for (int used; sscanf(names, "%31s%n", name, &used) == 1; names += used)
        load(scratch(name), NULL);
}

static vn_status locate(const char *target, const char *from, int seconds, vn_location *out,
                        vn_error *err)
{
    *out = (vn_location){.struct_size = sizeof *out};
    return vn_scene_locate(scene, &VN_INIT(vn_sight, .target = target, .from = from),
                           after(seconds), out, err);
}

/* In the axes of J2000. */
static vn_vec3 place_of(const char *target, const char *from, int seconds)
{
    vn_location at;
    ok(locate(target, from, seconds, &at, err));
    return vn_unrotate(vn_equator_to_ecliptic(), vn_load(at.position));
}

static vn_body_info body_at(const char *name, int seconds)
{
    vn_body_info info = {.struct_size = sizeof info};
    ok(vn_scene_set_time(scene, after(seconds), err));
    ok(vn_body_get_info(scene, vn_scene_find_body(scene, name), &info, err));
    return info;
}

static vn_mat3 about_z(double angle)
{
    return (vn_mat3){
        {vn_vec(cos(angle), -sin(angle), 0), vn_vec(sin(angle), cos(angle), 0), vn_vec(0, 0, 1)}};
}

static void assert_axes(vn_mat3 in_scene, vn_mat3 in_j2000)
{
    vn_mat3 expected = vn_product(vn_equator_to_ecliptic(), in_j2000);
    for (int row = 0; row < 3; row++)
        assert_near(vn_distance(in_scene.row[row], expected.row[row]), 0, 1e-7);
}

TEST(each_type_of_spk_gives_its_line_or_circle)
{
    load_all("daf.bsp kernel.tls");
    const int seconds = 1234, types[] = {1, 2, 3, 8, 9, 12, 13, 14, 18, 19, 20, 21, 5, 15, 17};
    vn_vec3 line = vn_along(IN_METRES(LINE_START), IN_METRES(LINE_VELOCITY), seconds);
    vn_vec3 circle = vn_apply(about_z(CIRCLE_RATE * seconds), IN_METRES(CIRCLE_RADIUS));
    for (size_t i = 0; i < COUNT(types); i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", FIRST_TRACER - types[i]);
        double miss = vn_distance(place_of(name, "399", seconds), i < 12 ? line : circle);
        check(miss < 0.01, "type %d is %g m off", types[i], miss);
    }
    assert_near(vn_length(place_of("-910", NULL, seconds)), 7000e3, 20e3);
}

TEST(a_craft_follows_its_ck_whatever_its_frame_is)
{
    load_all("kernel.tm");
    const vn_mat3 deck = {{vn_vec(1, 0, 0), vn_vec(0, 0, -1), vn_vec(0, 1, 0)}};
    const char *const names[] = {"Probe", "Scout", "Drone", "Pebble", "Lander"};
    for (int seconds = 777; seconds < LENGTH; seconds += 4000) {
        vn_mat3 bus = about_z(SPIN_RATE * seconds);
        for (size_t i = 0; i < COUNT(names); i++)
            assert_axes(vn_load_matrix(body_at(names[i], seconds).pose.rotation),
                        i < 4 ? bus : vn_product(bus, deck));
    }
    assert_axes(vn_load_matrix(body_at("-995", 777).pose.rotation), about_z(SPIN_RATE * 777));
    assert_false(has_warning("'PROBE' has no attitude"));
    assert_true(has_warning("'Earth' has no attitude"));
}

typedef struct {
    int count;
    double ends[4];
} attitude_spans;

static vn_status note_attitude(void *user, const vn_coverage *interval)
{
    attitude_spans *spans = user;
    if (interval->kind != VN_COVERS_ATTITUDE || strcmp(interval->name, "LANDER") != 0)
        return VN_OK;
    check(spans->count == 0 || spans->count == 2, "there are more than two intervals");
    spans->ends[spans->count++] = vn_time_delta(interval->begin, after(0));
    spans->ends[spans->count++] = vn_time_delta(interval->end, after(0));
    return VN_OK;
}

TEST(a_gap_in_attitude_is_told_of)
{
    load_all("kernel.tm");
    assert_axes(vn_load_matrix(body_at("Scout", 2500).pose.rotation),
                vn_transpose(vn_equator_to_ecliptic()));
    assert_true(has_warning("'SCOUT' has no attitude") && has_warning("'PROBE' has no attitude"));
    assert_true(has_warning("18:45:30.814Z, 2025-05-08T19:02:10.815Z to"));
    attitude_spans spans = {0};
    ok(vn_scene_list_coverage(scene, note_attitude, &spans, err));
    const double ends[] = {0, GAP_BEGIN, GAP_END, LENGTH};
    for (int i = 0; i < 4; i++)
        assert_near(spans.ends[i], ends[i], 1e-5);
    run(0, "vernier locate Rock daf.bsp daf.bc kernel.tf --from Probe --time '" MISSION_START "'");
    assert_true(said("its CK needs the SCLK kernel of clock -999"));
}

TEST(fields_of_view_come_by_name_or_number)
{
    static const struct {
        const char *name;
        size_t count;
        double corner[3];
    } fields[] = {{"probe_camera", 4, {2, 1, 2}},
                  {"PROBE_ROUND", 1, {3, 0, 4}},
                  {"-999102", 3, {1, 0, 9}},
                  {"Probe_Oval", 2, {2, 0, 9}}};
    load_all("kernel.tm");
    vn_moment moment = vn_moment_at(scene, after(500));
    vn_mat3 bus = about_z(SPIN_RATE * 500);
    vn_field_of_view view;
    for (size_t i = 0; i < COUNT(fields); i++) {
        const double *corner = fields[i].corner; /* the camera's X, Y, Z are the bus's Y, Z, X */
        vn_vec3 expected = vn_apply(bus, vn_unit(vn_vec(corner[2], corner[0], corner[1])));
        ok(moment.ephemeris->field_of_view(&moment, fields[i].name, &view, err));
        assert_int_equal(view.number, -999100 - (int)i);
        assert_int_equal(view.corner_count, fields[i].count);
        assert_near(vn_distance(view.boresight, vn_column(bus, 0)), 0, 1e-8);
        assert_near(vn_distance(vn_column(view.axes, 1), vn_vec(0, 0, 1)), 0, 1e-8);
        assert_near(vn_distance(view.corners[0], expected), 0, 1e-8);
    }
    refused(moment.ephemeris->field_of_view(&moment, "RADAR", &view, err), VN_UNAVAILABLE, "names");
    moment = vn_moment_at(scene, after(2500));
    refused(moment.ephemeris->field_of_view(&moment, "-999100", &view, err), VN_OUT_OF_RANGE,
            "outside its coverage, which is 2025-05-08T18:12:10.815Z to");
}

/* The camera's X, Y and Z are the bus's Y, Z and X. Its field is twice as wide as high. */
TEST(the_view_through_an_instrument_turns_with_its_ck_and_ends_at_the_gap)
{
    load_all("kernel.tm");
    ok(vn_scene_set_time(scene, after(0), err));
    ok(vn_scene_ride(scene, &VN_INIT(vn_ride, .instrument = "-999100", .shapes_viewport = 1), err));
    ok(vn_scene_set_time(scene, after(500), err));
    vn_eye_frame frame = current_frame();
    vn_mat3 bus = vn_product(vn_moment_at(scene, after(500)).to_scene, about_z(SPIN_RATE * 500));
    assert_near(vn_distance(vn_load(frame.forward), vn_column(bus, 0)), 0, 1e-8);
    assert_near(vn_distance(vn_load(frame.right), vn_column(bus, 1)), 0, 1e-8);
    assert_near(frame.half_height, 0.5, 1e-9);
    assert_int_equal(frame.width, 2 * frame.height);
    refused(vn_scene_set_time(scene, after(2500), err), VN_OUT_OF_RANGE, "outside its coverage");
}

TEST(names_and_radii_come_from_kernels_in_any_order)
{
    load_all("daf.bsp daf.bpc kernel.tf kernel.tpc daf.bsp");
    assert_near(body_at("Rock", 0).radii[2], 2000, 0);
    size_t shown = 0;
    for (size_t i = 0; i < vn_sky_of(scene)->bodies.count; i++) {
        const vn_placed *placed = &vn_sky_of(scene)->bodies.items[i];
        shown += vn_body_number(placed->body) == PROBE && vn_placed_is_visible(placed);
    }
    assert_int_equal(shown, 1);

    vn_location at;
    ok(locate("P1", NULL, 1000, &at, err));
    assert_string_equal(at.from, "ROCK");
    double latitude = at.latitude * VN_DEGREE, squashed = 4.0 / 9;
    double normal = 3000 / sqrt(1 - (1 - squashed) * sin(latitude) * sin(latitude));
    assert_near((normal + at.height) * cos(latitude), 10e3, 1e-6);
    assert_near((normal * squashed + at.height) * sin(latitude), 10e3, 1e-6);
    assert_near(at.longitude, -10, 1e-6);

    ok(locate("-905", "Earth", 1000, &at, err)); /* Earth turns as fast, and is a smaller ball */
    assert_near(at.height, 1000e3, 1e-3);
    assert_near(at.longitude, 0, 1e-6);
    assert_false(has_warning("no PCK"));
    ok(locate("Probe", "Pebble", 1000, &at, err));
    assert_true(has_warning("no PCK gives 'PEBBLE' radii"));
}

/* DE421 has the Sun there, from the barycentre. */
TEST(built_in_bodies_link_what_the_kernels_do_not)
{
    load_all("daf.bsp kernel.tf");
    vn_vec3 sun = IN_METRES(-718458.551, -734631.632, -291806.875);
    assert_near(vn_distance(place_of("Sun", "SSB", 9000), sun), 0, 1000e3);
    assert_near(vn_distance(place_of("Probe", "Sun", 9000), vn_sub(IN_METRES(FAR_PLACE), sun)), 0,
                1000e3);
    vn_vec3 from_earth = vn_sub(IN_METRES(ROCK_PLACE), place_of("Earth", "Sun", 10));
    assert_near(vn_distance(place_of("Rock", "Earth", 10), from_earth), 0, 1e-3);
    assert_true(has_warning("own orbit fills in"));
    refused(locate("Probe", NULL, 9000, &(vn_location){0}, err), VN_OUT_OF_RANGE,
            "'ROCK': the time");
}

/* The last model is an octahedron that reaches 4 km along its X. */
static void assert_shape_on_rock(double lead)
{
    for (int seconds = 1000; seconds < LENGTH; seconds += 3000) {
        vn_body_info rock = body_at("Rock", seconds);
        const vn_model_data *shape = NULL;
        for (size_t i = 0; i < scene->models.count; i++)
            if (scene->models.items[i]->parts.count) {
                assert_null(shape);
                shape = scene->models.items[i];
            }
        check(shape && !shape->hidden, "there is no shape");
        assert_near(shape->bounds.max.x, 4000, 1e-6);
        assert_near(vn_length(between(shape->position, rock.pose.position)), 0, 1e-6);
        assert_axes(shape->rotation, about_z((0.01 * seconds + lead) * VN_DEGREE));
        assert_true(vn_sky_find(vn_sky_of(scene), vn_scene_find_body(scene, "Rock"))->is_marker);
    }
}

static void save_and_open(void)
{
    ok(vn_scene_save(scene, scratch("saved.json").text, err));
    clear_scene();
    load(scratch("saved.json"), NULL);
}

TEST(a_dsk_stands_for_its_body)
{
    load_all("turned.bds daf.bsp kernel.tf kernel.tpc");
    assert_shape_on_rock(90);
    save_and_open();
    assert_shape_on_rock(90);
    clear_scene();
    write_text("shape.tm", "\\begindata\nKERNELS_TO_LOAD = ('rock.bds' 'daf.bsp' 'kernel.tf')\n");
    load_all("shape.tm");
    assert_near(body_at("Rock", 0).radii[0], 4000, 1e-6);
    load(scratch("kernel.tpc"), NULL);
    assert_shape_on_rock(0);
    save_and_open();
    assert_shape_on_rock(0);
}

TEST(a_meta_kernel_is_read_as_users_save_it)
{
    const char *const texts[] = {
        "\xef\xbb\xbf\\begindata\r\n\tPATH_SYMBOLS = ('K', 'KK')\r\nPATH_VALUES = ('x', '..\\+'\r\n"
        "'caf\xc3\xa9')\r\nKERNELS_TO_LOAD = '$KK/a b.bsp'\r\nKERNELS_TO_LOAD += '../kernel.tf'",
        "KPL/MK\rKERNELS_TO_LOAD = 'a comment'\r  \\begindata \rKERNELS_TO_LOAD = (\r\r'daf.bsp'\r"
        "'kernel.tf')\r\\begintext\r"};
    run(0, "mkdir mk caf\xc3\xa9 && cp daf.bsp 'caf\xc3\xa9/a b.bsp'");
    for (size_t i = 0; i < COUNT(texts); i++) {
        write_text("mk/a.tm", "%s", texts[i]);
        run(0, "vernier locate Probe mk/a.tm --time '" MISSION_START "' --json");
        assert_near(number("states/0/distance"), vn_length(IN_METRES(PROBE_PLACE)), 1e-6);
    }
    char before[PATH_MAX];
    assert_non_null(getcwd(before, sizeof before));
    assert_int_equal(chdir(scratch("").text), 0);
    ok(vn_scene_load(scene, "kernel.tm", NULL, NULL, err));
    assert_int_equal(chdir(before), 0);
    refused(vn_scene_load(scene, write_text("a.tf", "<html>").text, NULL, NULL, err), VN_BAD_FILE,
            "a.tf: it is no kernel");
    vn_location at;
    ok(locate("Probe", NULL, 0, &at, err));
}

TEST(faults_in_text_kernels_are_named)
{
    static const char *const cases[][2] = {
        {"KERNELS_TO_LOAD = 'gone.bsp'", "gone.bsp: this listed kernel is found neither"},
        {"KERNELS_TO_LOAD = '$A/daf.bsp'", "$A/daf.bsp: PATH_SYMBOLS lacks"},
        {"KERNELS_TO_LOAD = 'daf.bsp'\nPATH_SYMBOLS = 'A'", "1 PATH_SYMBOLS, but 0 PATH_VALUES"},
        {"KERNELS_TO_LOAD = 'kernel.tm'", "cannot list another"},
        {"\nPATH_VALUES = '%090d'", "line 3 is too long"},
        {"A = (%0130d)", "line 2 is too long"},
        {"A = 1\nB = (1 x)", "line 3"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        run(1,
            "printf '\\\\begindata\\n' >a.tm; printf \"$(cat '%s')\" 0 >>a.tm; vernier info a.tm",
            write_text("case", "%s", cases[i][0]).text);
        check(said(cases[i][1]), "case %zu", i);
    }
    load(scratch("kernel.tls"), NULL);
    assert_false(has_warning("leap seconds"));
    load(write_text("new.tls", "\\begindata\nDELTET/DELTA_AT += (38, @2031-JUL-1)"), NULL);
    assert_true(has_warning("from 2031-07-01 its leap seconds differ by +1 s"));
}

TEST(circles_of_frames_end)
{
    load_all("kernel.tm");
    load(write_text("circle.tf", "\\begindata\nTKFRAME_-999100_RELATIVE = 'LANDER_DECK'\n"
                                 "TKFRAME_-997500_RELATIVE = 'PROBE_CAMERA'\n"),
         NULL);
    body_at("Lander", 0);
    assert_true(has_warning("in a circle"));
    /* Within an SPK it is CSPICE that follows the circle. */
    size_t size;
    char *bytes = read_bytes(scratch("daf.bsp").text, &size);
    const int32_t summary[] = {SCOUT, ROCK, 1}, deck = -997500;
    char *found = memmem(bytes, size, summary, sizeof summary);
    check(found, "there is no such segment");
    memcpy(found + 8, &deck, sizeof deck);
    load(write_bytes("circle.bsp", bytes, size), NULL);
    free(bytes);
    refused(locate("Scout", NULL, 0, &(vn_location){0}, err), VN_BAD_FILE, "gave up");
    assert_near(vn_distance(place_of("Probe", NULL, 0), IN_METRES(PROBE_PLACE)), 0, 1e-6);
}

TEST(a_satellite_is_not_the_body_of_the_kernels_that_has_its_number)
{
    write_text("a.csv", "NORAD_CAT_ID,EPOCH,MEAN_MOTION,ECCENTRICITY,INCLINATION,RA_OF_ASC_NODE,"
                        "ARG_OF_PERICENTER,MEAN_ANOMALY,BSTAR\n"
                        "2999999,2025-05-08T18:00,1.0027,0,0,0,0,0,0\n");
    load_all("a.csv kernel.tm");
    assert_near(vn_length(place_of("2999999", NULL, 0)), 42165e3, 10e3); /* geostationary */
    vn_location below;
    ok(locate("Earth", "2999999", 0, &below, err));
    assert_near(below.distance - below.height, 1, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_satellite_is_not_the_body_of_the_kernels_that_has_its_number),
        IN_SCENE(each_type_of_spk_gives_its_line_or_circle),
        IN_SCENE(a_craft_follows_its_ck_whatever_its_frame_is),
        IN_SCENE(a_gap_in_attitude_is_told_of),
        IN_SCENE(fields_of_view_come_by_name_or_number),
        IN_SCENE(the_view_through_an_instrument_turns_with_its_ck_and_ends_at_the_gap),
        IN_SCENE(names_and_radii_come_from_kernels_in_any_order),
        IN_SCENE(built_in_bodies_link_what_the_kernels_do_not),
        IN_SCENE(a_dsk_stands_for_its_body),
        IN_SCENE(a_meta_kernel_is_read_as_users_save_it),
        IN_SCENE(faults_in_text_kernels_are_named),
        IN_SCENE(circles_of_frames_end)};
    return cmocka_run_group_tests(tests, write_mission, NULL);
}
