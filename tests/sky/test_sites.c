/* Models on bodies and in other coordinate systems. */
#include "support/bodies.h"

static vn_hit cast_down(vn_pos from)
{
    vn_hit hit = {.struct_size = sizeof hit};
    ok(vn_scene_cast(scene, &(vn_ray){from, {0, 0, -1}}, NULL, &hit, err));
    assert_int_not_equal(hit.object.id, 0);
    return hit;
}

TEST(a_site_bends_with_the_ground_and_measures_as_it_came)
{
    add_ball("Earth", place("1au,0,0"), 6371e3);
    vn_model model;
    ok(vn_model_create(scene, &VN_INIT(vn_model_options, .name = "site"), &model, err));
    add_quad(model, vn_vec(501000, 2000, 10), vn_vec(2, 0, 0), vn_vec(0, 2, 0), NULL);
    vn_pos origin = place("500000,2000,10");
    ok(vn_model_set_site(scene, model,
                         &VN_INIT(vn_site, .body = "earth", .latitude = 47, .longitude = 8,
                                  .height = 10, .origin = &origin),
                         err));
    ok(vn_scene_set_frame(scene, "site", err));
    vn_hit hit = cast_down(place("501000.5,2000.25,50"));
    assert_near(between(hit.position, hit.drawn).z, -1000.5 * 1000.5 / (2 * 6371e3), 1e-5);
    assert_near(vn_length(between(hit.position, place("501000.5,2000.25,10"))), 0, 1e-4);
    assert_place(extents_of(model).triangles.max, "501002,2002,10");
    assert_near(between(origin, centre_of("Earth")).z, -6371010, 1e-6);
}

/* Greenwich, at 51.478 N, is 2 degrees east of the British grid's meridian. On that solstice the
   Sun is due south there at 12:01:49, by the equation of time, at a declination of 23.438. */
TEST(a_georeferenced_site_gets_the_true_sun)
{
    path file = write_text("yard.obj",
                           "v 538873 177343 0\nv 538875 177343 0\nv 538875 177345 0\nf 1 2 3\n");
    load(file, &VN_INIT(vn_load_options, .crs = "EPSG:27700"));
    vn_time noon;
    vn_vec3 sun;
    ok(vn_time_parse("2026-06-21T12:01:49Z", &noon, err));
    ok(vn_scene_sun_direction(scene, noon, sun.at, err));
    assert_near(asin(sun.z) / VN_DEGREE, 90 - 51.478 + 23.438, 0.02);
    assert_near(atan2(sun.x, -sun.y) / VN_DEGREE, 2 * sin(51.478 * VN_DEGREE),
                0.06); /* the grid's convergence */

    load((path){VN_SOLAR_SYSTEM}, NULL);
    ok(vn_scene_set_time(scene, noon, err));
    ok(vn_scene_georeference(scene, err));
    assert_string_equal(vn_scene_frame(scene), "yard");
    assert_true(has_warning("good to"));
    assert_near(vn_distance(vn_unit(between(place("538874,177344,0"), centre_of("Sun"))), sun), 0,
                1e-4);
}

/* The two grids share their datum and differ in meridian, scale and false easting. */
TEST(another_system_and_degrees_are_reprojected)
{
    load(write_text("a.obj",
                    "v 500000 6650000 0\nv 500001 6650000 0\nv 500000 6650001 0\nf 1 2 3\n"),
         &VN_INIT(vn_load_options, .crs = "EPSG:3067"));
    load(write_text("b.obj",
                    "v 27499990 6652650 5\nv 27500010 6652650 5\nv 27500000 6652680 5\nf 1 2 3\n"),
         &VN_INIT(vn_load_options, .crs = "EPSG:3881"));
    ok(vn_scene_georeference(scene, err));
    vn_hit hit = cast_down(place("500000,6650000,9"));
    assert_near(vn_length(between(hit.position,
                                  moved(place("27500000,0,5"), vn_vec(0, 6650000 / 0.9996, 0)))),
                0, 1e-4);

    clear_scene();
    vn_model model = load(public_data("las/v12_degrees.las"), NULL);
    ok(vn_scene_georeference(scene, err));
    assert_true(has_warning("to EPSG:32615"));
    assert_near(between(place("339340,3434900,0"), extents_of(model).points.min).x, 0, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_site_bends_with_the_ground_and_measures_as_it_came),
        IN_SCENE(a_georeferenced_site_gets_the_true_sun),
        IN_SCENE(another_system_and_degrees_are_reprojected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
