/* The built-in ephemerides against JPL's, and what becomes of them in scene files. */
#include "sky/body.h"

#include "support/bodies.h"

typedef struct {
    const char *name, *parent;
    int64_t seconds;      /* of TDB from J2000 */
    double kilometres[3]; /* in the ecliptic of J2000, read from a kernel with SPICE */
} sample;

static vn_vec3 place_of(const char *name, const char *parent, int64_t seconds)
{
    ok(vn_scene_set_time(scene, (vn_time){seconds}, err));
    return between(centre_of(parent), centre_of(name));
}

static double metres_from(const sample *truth)
{
    return vn_distance(place_of(truth->name, truth->parent, truth->seconds),
                       vn_scale(vn_load(truth->kilometres), 1000));
}

/* A fit is at its worst at its ends, which are 1900-01-01 and 2050-12-31. */
TEST(the_planets_and_the_moon_follow_de421_to_the_ends_of_their_years)
{
    static const sample samples[] = {
        {"Mercury", "Sun", -3155716800, {-57951014.7, -24332790.3, 3349520.9}},
        {"Mercury", "Sun", 1609416000, {-58736994.3, -6037286.6, 4889813.0}},
        {"Venus", "Sun", -3155716800, {104696702.7, -28974191.0, -6439748.3}},
        {"Venus", "Sun", 1609416000, {-88796376.7, 60305105.0, 5954507.1}},
        {"Earth", "Sun", -3155716800, {-29453957.4, 144115460.7, 32005.3}},
        {"Earth", "Sun", 1609416000, {-25004383.7, 144961764.1, -16266.9}},
        {"Mars", "Sun", -3155716800, {65130006.9, -202332863.6, -5846243.6}},
        {"Mars", "Sun", 1609416000, {150167332.5, 159540601.3, -328801.6}},
        {"Jupiter", "Sun", -3155716800, {-451193226.3, -667235477.6, 12836230.7}},
        {"Jupiter", "Sun", 1609416000, {-666936885.3, 444668770.7, 13055215.8}},
        {"Saturn", "Sun", -3155716800, {-54897377.0, -1504708217.7, 28660667.9}},
        {"Saturn", "Sun", 1609416000, {948127336.3, -1142839320.7, -17981310.2}},
        {"Uranus", "Sun", -3155716800, {-969286150.6, -2670835847.6, 2658187.3}},
        {"Uranus", "Sun", 1609416000, {-2707299657.5, 387692760.3, 36489505.7}},
        {"Neptune", "Sun", -3155716800, {226619163.0, 4461844156.3, -97106225.1}},
        {"Neptune", "Sun", 1609416000, {2460424574.6, 3718179328.8, -133273426.0}},
        {"Pluto", "Sun", -3155716800, {1540424301.4, 6753711418.3, -1168939022.9}},
        {"Pluto", "Sun", 1609416000, {5677895361.3, -2148406053.7, -1412553659.2}},
        {"Moon", "Earth", -3155716800, {24464.9, -367509.0, 7042.6}},
        {"Moon", "Earth", 1609416000, {-322114.5, 233327.6, -34100.1}},
    };
    load((path){VN_SOLAR_SYSTEM}, NULL);
    for (const sample *truth = samples; truth < samples + COUNT(samples); truth++) {
        double distance = 1000 * vn_length(vn_load(truth->kilometres));
        assert_near(metres_from(truth) / distance / VN_DEGREE * 3600, 0, 1);
    }
}

/* JUP310, and the Cassini project's 130220AP. Neither is what the series were fitted to. */
TEST(the_large_moons_are_within_500_km)
{
    static const sample samples[] = {
        {"Io", "Jupiter", 478569600, {404812.7, -116433.5, 1971.4}},
        {"Europa", "Jupiter", 478569600, {-410335.4, 524609.8, 17402.8}},
        {"Ganymede", "Jupiter", 478569600, {351100.1, -1008256.5, -33445.8}},
        {"Callisto", "Jupiter", 478569600, {1393586.9, 1248557.0, 58561.3}},
        {"Titan", "Saturn", 414000000, {885401.4, -738266.5, 293309.6}},
        {"Titan", "Saturn", 414350000, {705408.6, 843995.4, -505185.8}},
        {"Titan", "Saturn", 414700000, {-1006081.3, 702717.4, -263031.8}},
        {"Titan", "Saturn", 415050000, {-774866.6, -819450.7, 499389.8}},
        {"Titan", "Saturn", 416200000, {-1243930.2, 170724.4, 34950.5}},
    };
    load((path){VN_SOLAR_SYSTEM}, NULL);
    for (const sample *truth = samples; truth < samples + COUNT(samples); truth++) {
        print_message("%s: %.0f km\n", truth->name, metres_from(truth) / 1000);
        assert_near(metres_from(truth), 0, 5e5);
    }
}

/* Lieske's E5, as PyMeeus sums it, at the ends and the middle of the years. It is a theory of its
   own, and a coarser one. */
TEST(the_galilean_moons_stay_near_another_theory)
{
    static const sample samples[] = {
        {"Io", "Jupiter", -3155630400, {3499, 419889, 15274}},
        {"Io", "Jupiter", -800000000, {-83919, 411777, 13724}},
        {"Io", "Jupiter", 1609329600, {-299657, -296190, -15355}},
        {"Europa", "Jupiter", -3155630400, {-191795, -635720, -29323}},
        {"Europa", "Jupiter", -800000000, {146951, 660221, 21466}},
        {"Europa", "Jupiter", 1609329600, {-2098, -675005, -26389}},
        {"Ganymede", "Jupiter", -3155630400, {-457739, -966657, -43372}},
        {"Ganymede", "Jupiter", -800000000, {-979056, 430619, 3227}},
        {"Ganymede", "Jupiter", 1609329600, {996196, 382809, 30616}},
        {"Callisto", "Jupiter", -3155630400, {-67517, -1866801, -64343}},
        {"Callisto", "Jupiter", -800000000, {-1593933, 1027545, 15430}},
        {"Callisto", "Jupiter", 1609329600, {-751556, 1724367, 42523}},
    };
    const double metres[] = {6e5, 15e5, 20e5, 24e5};
    load((path){VN_SOLAR_SYSTEM}, NULL);
    for (size_t i = 0; i < COUNT(samples); i++)
        assert_near(metres_from(&samples[i]), 0, metres[i / 3]);
}

/* By ERFA's c2t06a with UT1 as UTC, in the ecliptic of J2000. */
TEST(earth_turns_with_precession_and_nutation)
{
    static const struct {
        const char *time;
        double meridian[3], pole[3];
    } truths[] = {
        {"1975-03-01T06:00:00Z",
         {-0.36260715, -0.85539156, 0.36989369},
         {-0.00238139, 0.39775547, 0.91748837}},
        {"2006-06-25T22:10:43Z",
         {-0.39871571, -0.84128467, 0.36505600},
         {0.00063057, 0.39781418, 0.91746579}},
        {"2024-04-08T18:17:00Z",
         {-0.36546045, 0.85434355, -0.36950746},
         {0.00234786, 0.39781171, 0.91746408}},
        {"2049-12-01T00:00:00Z",
         {0.34773290, 0.85956876, -0.37446412},
         {0.00487657, 0.39772500, 0.91749171}},
    };
    load((path){VN_SOLAR_SYSTEM}, NULL);
    ok(vn_scene_save(scene, scratch("earth.json").text, err));
    clear_scene();
    load(scratch("earth.json"), NULL);
    for (size_t i = 0; i < COUNT(truths); i++) {
        set_time(truths[i].time);
        vn_mat3 axes = vn_load_matrix(info_of(vn_scene_find_body(scene, "Earth")).pose.rotation);
        assert_near(vn_distance(vn_column(axes, 0), vn_load(truths[i].meridian)), 0, 5e-7);
        assert_near(vn_distance(vn_column(axes, 2), vn_load(truths[i].pole)), 0, 5e-7);
    }
}

/* The chord of the drawn ellipse over a short arc lies along the way that the body then goes. */
TEST(a_trace_touches_the_true_path)
{
    static const struct {
        const char *name, *parent;
        double e;
    } orbits[] = {{"Moon", "Earth", 0.055}, {"Pluto", "Sun", 0.249}, {"Io", "Jupiter", 0.004}};
    load((path){VN_SOLAR_SYSTEM}, NULL);
    for (size_t i = 0; i < COUNT(orbits); i++) {
        vn_vec3 step = vn_sub(place_of(orbits[i].name, orbits[i].parent, 700000010),
                              place_of(orbits[i].name, orbits[i].parent, 699999990));
        vn_body_data *body;
        ok(vn_scene_body(scene, vn_scene_find_body(scene, orbits[i].name), &body, err));
        vn_conic conic = vn_body_conic(body, (vn_time){700000000});
        assert_near(vn_distance(vn_unit(vn_conic_chord(&conic, 1e-8)), vn_unit(step)), 0, 1e-5);
        assert_near(conic.e, orbits[i].e, 0.03);
    }
}

static path write_moon(const char *more)
{
    return write_text("moon.json",
                      "{\"vernier\": 1, \"solar_system\": true, \"bodies\": [{\"name\": \"Moon\", "
                      "\"orbit\": {\"parent\": \"Earth\", \"a\": 1e7, \"period\": 9%s}}]}",
                      more);
}

TEST(a_saved_scene_keeps_its_theories_and_a_files_own_orbit_has_none)
{
    load((path){VN_SOLAR_SYSTEM}, NULL);
    vn_vec3 moon = place_of("Moon", "Earth", 765872000);
    ok(vn_scene_save(scene, scratch("saved.json").text, err));
    clear_scene();
    load(scratch("saved.json"), NULL);
    assert_near(vn_distance(place_of("Moon", "Earth", 765872000), moon), 0, 1e-3);

    clear_scene();
    refused(vn_scene_load(scene, write_moon(", \"theory\": \"Vulcan\"").text, NULL, NULL, err),
            VN_BAD_FILE, "Callisto or Titan is expected");
    load(write_moon(""), NULL);
    assert_near(vn_length(place_of("Moon", "Earth", 5)), 1e7, 1e-3);
}

/* The series themselves would run away. */
TEST(mean_orbits_take_over_outside_the_years)
{
    load((path){VN_SOLAR_SYSTEM}, NULL);
    set_time("1900-01-01");
    set_time("2050-12-31T23:59:59");
    assert_false(has_warning("outside the years"));
    assert_near(vn_length(place_of("Saturn", "Sun", 9000000000)), 1.43e12, 0.09e12);
    assert_near(vn_length(place_of("Moon", "Earth", -9000000000)), 3.84e8, 0.22e8);
    assert_true(has_warning("outside the years 1900 to 2050"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(the_planets_and_the_moon_follow_de421_to_the_ends_of_their_years),
        IN_SCENE(the_large_moons_are_within_500_km),
        IN_SCENE(the_galilean_moons_stay_near_another_theory),
        IN_SCENE(earth_turns_with_precession_and_nutation),
        IN_SCENE(a_trace_touches_the_true_path),
        IN_SCENE(a_saved_scene_keeps_its_theories_and_a_files_own_orbit_has_none),
        IN_SCENE(mean_orbits_take_over_outside_the_years),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
