/* Time, orbits, trajectories and the built-in solar system. */
#include "support/bodies.h"

#include "space/ellipsoid.h"

#define AU 149597870700.0

static double seconds_of(const char *text)
{
    vn_time time;
    ok(vn_time_parse(text, &time, err));
    return vn_time_delta(time, (vn_time){0});
}

/* The seconds are those of `date -u -d TIME +%s`. */
TEST(a_systems_clock_counts_no_leap_seconds)
{
    const struct {
        double seconds;
        const char *utc;
    } clocks[] = {{0, "1970-01-01T00:00:00.000Z"},
                  {1483228799.5, "2016-12-31T23:59:59.500Z"},
                  {1483228800, "2017-01-01T00:00:00.000Z"},
                  {1782043200.25, "2026-06-21T12:00:00.250Z"}};
    vn_time time;
    for (size_t i = 0; i < VN_COUNT(clocks); i++) {
        ok(vn_time_from_unix(clocks[i].seconds, &time, err));
        assert_string_equal(vn_time_format(time, true, (char[VN_TIME_TEXT_SIZE]){0}),
                            clocks[i].utc);
    }
    assert_int_equal(vn_time_from_unix(NAN, &time, NULL), VN_OUT_OF_RANGE);
}

TEST(utc_becomes_tdb)
{
    assert_near(seconds_of("2000-01-01T11:58:55.816Z"), -7.3e-5,
                4e-5); /* J2000, by its definition in TT */
    assert_near(seconds_of("2017-01-01T00:00:00Z") - seconds_of("2016-12-31T23:59:59Z"), 2, 1e-6);
    const char *about_a_leap[] = {"2016-12-31T23:59:59.900Z", "2016-12-31T23:59:60.000Z",
                                  "2016-12-31T23:59:60.900Z", "2017-01-01T00:00:00.000Z"};
    for (size_t i = 0; i < VN_COUNT(about_a_leap); i++) {
        vn_time time;
        ok(vn_time_parse(about_a_leap[i], &time, err));
        assert_string_equal(vn_time_format(time, true, (char[VN_TIME_TEXT_SIZE]){0}),
                            about_a_leap[i]);
    }
    assert_near(seconds_of("2016-12-31T23:59:60.5") - seconds_of("2017-01-01T01:30+01:30"), -0.5,
                1e-6);
    assert_near(seconds_of("2026-04-04") - seconds_of("2026-04-04 TDB"), 69.184 + 0.00166, 4e-5);
    assert_near(seconds_of("1858-11-17 TDB"), -51544.5 * 86400, 0); /* modified Julian date 0 */
    const char *bad[] = {
        "",       "2026-02-29",    "2026-13-01", "2026-01-01T24:00", "2026-01-01T10:00:60Z",
        "26-1-1", "2026-01-01T10", "2026-01-01x"};
    vn_time time;
    for (size_t i = 0; i < COUNT(bad); i++)
        refused(vn_time_parse(bad[i], &time, err), VN_BAD_ARGUMENT, "is not a time");
    char text[VN_TIME_TEXT_SIZE];
    ok(vn_time_parse("2024-02-29T23:59:58.25Z", &time, err));
    assert_string_equal(vn_time_format(time, true, text), "2024-02-29T23:59:58.250Z");
    assert_near(seconds_of(vn_time_format(time, false, text)), vn_time_delta(time, (vn_time){0}),
                0);
}

/* Kepler's equation is evaluated forward, which needs no solver. */
TEST(conics_are_where_keplers_equation_puts_them)
{
    const double eccentricities[] = {0, 0.3, 0.9, 0.9999, 1.0001, 1.5, 30}, a = 2e9;
    uint64_t seed = 11;
    for (size_t i = 0; i < COUNT(eccentricities); i++) {
        long double e = eccentricities[i];
        clear_scene();
        vn_object body = add_orbiter(NULL, (vn_elements){a, (double)e, .i = 90, .node = 90}, 0);
        for (int trial = 0; trial < 300; trial++) {
            long double x = pow(uniform(&seed, -1.46, 1.46), 3),
                        mean = e < 1 ? x - e * sinl(x) : e * sinhl(x) - x;
            vn_time time = {e < 1 ? 5000L * 100000 : 0};
            ok(vn_time_add(&time, (double)(mean / (2 * M_PIl) * 5000), err));
            ok(vn_scene_set_time(scene, time, err));
            vn_vec3 expected =
                vn_vec(0, (double)(a * (e < 1 ? cosl(x) - e : e - coshl(x))),
                       (double)(a * sqrtl(fabsl(1 - e * e)) * (e < 1 ? sinl(x) : sinhl(x))));
            assert_near(vn_distance(between((vn_pos){0}, info_of(body).pose.position), expected), 0,
                        0.05);
        }
    }
    refused(vn_body_create(scene, vn_scene_model(scene, 0),
                           &VN_INIT(vn_body, .name = "p", .radii = {1, 1, 1},
                                    .orbit = &VN_INIT(vn_orbit, .elements = {1, 1}, .period = 1)),
                           &(vn_object){0}, err),
            VN_BAD_ARGUMENT, "not 1");
}

TEST(a_trajectory_is_interpolated_and_never_extrapolated)
{
    write_text(
        "craft.txt",
        "Center body name: Hub (399)\nOutput units    : KM-S\nReference frame : Ecliptic of "
        "J2000.0\n"
        "JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ,\n$$SOE\n"
        "2451545.000000000, A.D. 2000-Jan-01 12:00:00.0000, 1.0E+06, 0.0E+00, 0, 0, 1.0E+00, 0,\n"
        "2451546.000000000, A.D. 2000-Jan-02 12:00:00.0000, 1.0E+06, 1.728E+05, 0, 0, 3, "
        "0,\n$$EOE\n");
    load(write_text("craft.json", "{\"vernier\": 1, \"axes\": \"ecliptic\", \"bodies\": "
                                  "[{\"name\": \"craft\", \"radii\": 2, "
                                  "\"trajectory\": \"craft.txt\"}, {\"name\": \"Hub\", \"radii\": "
                                  "9, \"position\": [0, 0, \"1 au\"]}]}"),
         NULL);
    set_time("2000-01-02 TDB");
    assert_near(vn_distance(between(centre_of("Hub"), centre_of("craft")), vn_vec(1e9, 6.48e7, 0)),
                0, 1e-6); /* steady thrust */
    refused(vn_scene_set_time(scene, (vn_time){86401}, err), VN_OUT_OF_RANGE,
            "outside the trajectory of 'craft'");
    assert_int_equal(vn_scene_time(scene).seconds, 43200);
    path loop = write_text(
        "loop.json",
        "{\"vernier\": 1, \"bodies\": [{\"name\": \"a\", \"radii\": 1, \"parent\": \"a\"}]}");
    refused(vn_scene_load(scene, loop.text, NULL, NULL, err), VN_BAD_FILE, "its own ancestor");
}

/* Of a body about its parent. "Barycentre" is that of Earth and the Moon. */
static vn_vec3 place_of(const char *name, const char *parent)
{
    if (strcmp(name, "Barycentre") != 0)
        return between(centre_of(parent), centre_of(name));
    return vn_along(between(centre_of(parent), centre_of("Earth")),
                    between(centre_of("Earth"), centre_of("Moon")), 1 / 82.30057);
}

/* The worst error from 1900 to 2050, as an angle from the parent, in arc seconds. */
static double error_against(const char *file, const char *name, const char *parent)
{
    char relative[96];
    snprintf(relative, sizeof relative, "sky/truth/horizons_%s.txt", file);
    char *text = read_bytes(public_data(relative).text, NULL);
    double worst = 0;
    for (char *at = strstr(text, "$$SOE"); (at = strstr(at, " = A.D.")); at++) {
        vn_vec3 truth;
        vn_time time;
        double day = strtod(at - 17, NULL);
        for (int axis = 0; axis < 3; axis++)
            truth.at[axis] = strtod(at = strchr(at + 2, '=') + 1, NULL) * AU;
        ok(vn_time_from_julian(day, 0, &time, err));
        ok(vn_scene_set_time(scene, time, err));
        truth = vn_apply(vn_equator_to_ecliptic(), truth);
        if (day >= 2415020.5 && day <= 2470172.5)
            worst = fmax(worst, vn_distance(place_of(name, parent), truth) / vn_length(truth) /
                                    VN_DEGREE * 3600);
    }
    free(text);
    print_message("%s: %.2f arc seconds\n", name, worst);
    return worst;
}

TEST(the_built_in_bodies_follow_horizons)
{
    load((path){VN_SOLAR_SYSTEM}, NULL);
    assert_near(error_against("mercury_helio", "Mercury", "Sun"), 0, 2);
    assert_near(error_against("emb_helio", "Barycentre", "Sun"), 0, 2);
    assert_near(error_against("mars_helio", "Mars", "Sun"), 0, 2);
    assert_near(error_against("jupiter_helio", "Jupiter", "Sun"), 0, 2);
    assert_near(error_against("neptune_helio", "Neptune", "Sun"), 0, 2);
    assert_near(error_against("moon_geo", "Moon", "Earth"), 0, 2);
    assert_near(error_against("io_jovicentric", "Io", "Jupiter"), 0, 200);
    assert_near(vn_length(between(centre_of("Sun"), centre_of("Proxima Centauri"))) /
                    9460730472580800.0,
                4.2465, 0.002);
}

TEST(the_built_in_moons_of_mars_follow_their_ephemeris)
{
    char *text = read_bytes(public_data("sky/truth/phobos_deimos_1971.csv").text, NULL);
    double worst[2] = {0};
    load((path){VN_SOLAR_SYSTEM}, NULL);
    for (char *at = strchr(text, '\n') + 1; *at; at = strchr(at, '\n') + 1) {
        bool deimos = *at == 'D';
        vn_vec3 truth;
        vn_time time;
        ok(vn_time_from_julian(strtod(at + 7, &at), 0, &time, err));
        for (int axis = 0; axis < 3; axis++)
            truth.at[axis] = strtod(at + 1, &at) * 1000;
        ok(vn_scene_set_time(scene, time, err));
        vn_vec3 error = vn_sub(between(centre_of("Mars"), centre_of(deimos ? "Deimos" : "Phobos")),
                               vn_apply(vn_equator_to_ecliptic(), truth));
        worst[deimos] = fmax(worst[deimos], vn_length(error) / vn_length(truth) / VN_DEGREE);
    }
    free(text);
    print_message("Phobos: %.2f degrees, Deimos: %.2f\n", worst[0], worst[1]);
    assert_true(worst[0] > 0 && worst[0] < 3 && worst[1] < 3);
}

TEST(a_flight_zooms_by_equal_factors)
{
    vn_pos far = place("4ly,0,0");
    ok(vn_scene_add_flight_key(
        scene,
        &VN_INIT(vn_flight_key, .at = 0, .eye = moved(far, vn_vec(0, -1e12, 0)), .target = far),
        err));
    refused(vn_scene_fly(scene, 0, err), VN_BAD_ARGUMENT, "two keys");
    ok(vn_scene_add_flight_key(scene, &VN_INIT(vn_flight_key, .at = 1, .eye = place("0,-1,0")),
                               err));
    ok(vn_scene_fly(scene, 0.75, err));
    assert_near(current_frame().target_distance, 1000, 1e-6);
    ok(vn_scene_fly(scene, 1, err));
    assert_place(current_frame().eye, "0,-1,0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_systems_clock_counts_no_leap_seconds),
        CASE(utc_becomes_tdb),
        IN_SCENE(conics_are_where_keplers_equation_puts_them),
        IN_SCENE(a_trajectory_is_interpolated_and_never_extrapolated),
        IN_SCENE(the_built_in_bodies_follow_horizons),
        IN_SCENE(the_built_in_moons_of_mars_follow_their_ephemeris),
        IN_SCENE(a_flight_zooms_by_equal_factors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
