/* Measuring files in different coordinate systems with the command. */
#include "support/command.h"

/* A square of 100 m whose south-west corner is at the easting and northing. It rises toward the
 * east. */
static void write_surface(const char *name, const char *system, double east, double north,
                          double west_height, double east_height)
{
    write_text(
        name,
        "<LandXML><Units><Metric linearUnit=\"meter\"/></Units><CoordinateSystem %s/>"
        "<Surfaces><Surface name=\"ground\"><Definition surfType=\"TIN\"><Pnts>"
        "<P id=\"1\">%.6f %.6f %g</P><P id=\"2\">%.6f %.6f %g</P><P id=\"3\">%.6f %.6f %g</P>"
        "<P id=\"4\">%.6f %.6f %g</P></Pnts><Faces><F>1 2 3</F><F>1 3 4</F></Faces>"
        "</Definition></Surface></Surfaces></LandXML>",
        system, north, east, west_height, north, east + 100, east_height, north + 100, east + 100,
        east_height, north + 100, east, west_height);
}

static void write_point(const char *name, uint16_t code, uint16_t vertical, vn_vec3 point)
{
    const uint16_t keys[][2] = {
        {3072, code}, {3076, 9001}, {4099, 9001}, {vertical ? 4096 : 0, vertical}, {0}};
    write_las(name, (las_spec){1, .offset = {point.x, point.y, point.z}, .keys = keys},
              &(las_point){0}, 1);
}

static bool is_text(const char *route, const char *expected)
{
    const char *text = json_string_value(result(route));
    return text && strcmp(text, expected) == 0;
}

/* GDA2020 is 0.478 m east and 1.416 m north of GDA94 at Sydney, by the published 7 parameters. */
TEST(deviate_crosses_a_datum_unless_told_not_to)
{
    write_surface("gda94.xml", "epsgCode=\"28356\"", 330000, 6250000, 10, 20);
    write_point("gda2020.las", 7856, 0, vn_vec(330050.49, 6250051.42, 15));
    run(0, "vernier deviate gda2020.las gda94.xml --json");
    assert_near(number("mean"), -0.0012, 1e-4);
    assert_true(is_text("warning_codes/0", "reprojected") && is_text("crs", "EPSG:28356"));
    assert_non_null(
        strstr(json_string_value(result("warnings/0")), "0.010 m (Inverse of GDA94 to GDA2020"));
    run(0, "vernier deviate gda2020.las gda94.xml --no-reproject --json");
    assert_near(number("mean"), -0.049, 1e-3);
    assert_true(is_text("warning_codes/0", "crs_differs"));
}

TEST(depths_meet_heights_on_either_side)
{
    write_surface("bed.xml", "epsgCode=\"28356\"", 330000, 6250000, -12, -12);
    write_point("depth.las", 28356, 5715, vn_vec(330050, 6250050, 12));
    run(0, "vernier deviate depth.las bed.xml --json");
    assert_near(number("mean"), 0, 1e-9);
    run(0, "vernier deviate depth.las bed.xml --no-reproject --json");
    assert_near(number("mean"), 24, 1e-9);
    /* Dredging from 12 m to a depth of 13 m is cut. */
    write_surface("dredged.xml", "epsgCode=\"28356\" verticalCoordinateSystemName=\"MSL depth\"",
                  330000, 6250000, 13, 13);
    run(0, "vernier volume bed.xml dredged.xml --json");
    assert_true(fabs(number("cut") - 10000) < 1e-6 && number("fill") == 0);
}

/* EPSG:3881 is EPSG:3067 without its scale of 0.9996, and 27,000 km further east. */
TEST(volume_station_and_section_work_in_the_references_system)
{
    const double north = 6650000 / 0.9996;
    write_surface("existing.xml", "epsgCode=\"3067\"", 500000, 6650000, 5, 5);
    write_surface("design.xml", "epsgCode=\"3881\"", 27500050, north, 3, 3);
    run(0, "vernier volume existing.xml design.xml --json");
    assert_near(number("cut"), 2 * 100 * (100 / 0.9996 - 50), 1e-3);
    assert_true(is_text("crs", "EPSG:3881"));

    write_text("road.xml",
               "<LandXML><Units><Metric linearUnit=\"meter\"/></Units><CoordinateSystem "
               "epsgCode=\"3881\"/>"
               "<Alignments><Alignment name=\"road\" staStart=\"0\"><CoordGeom><Line><Start>%.6f "
               "27500000</Start>"
               "<End>%.6f 27500000</End></Line></CoordGeom></Alignment></Alignments></LandXML>",
               north, north + 100);
    write_point("shot.las", 3067, 0, vn_vec(500010, 6650040, 5));
    run(0, "vernier station road.xml --points shot.las --json");
    assert_near(number("points/0/station"), 40 / 0.9996, 1e-5);
    assert_near(number("points/0/offset"), 10 / 0.9996, 1e-5);

    run(0, "vernier section existing.xml road.xml --at 50 --json");
    assert_true(is_text("crs", "EPSG:3881") && is_text("curves/0/object", "ground"));
    assert_near(number("curves/0/points/0/1"), north + 50, 1e-5);
}

/* A file of more than 32 MB is streamed, after the other inputs are in. */
TEST(a_large_cloud_is_the_reference_as_a_small_one_is)
{
    enum { COUNT = 1300000 };
    const double north = 6650000 / 0.9996;
    las_point *points = calloc(COUNT, sizeof *points);
    assert_non_null(points);
    for (size_t i = 0; i < 4; i++)
        points[i] = (las_point){{i % 2 ? 100000 : 0, i / 2 ? 100000 : 0}, .class = 2};
    const uint16_t keys[][2] = {{3072, 3881}, {3076, 9001}, {4099, 9001}, {0}};
    write_las("design.las", (las_spec){1, .offset = {27500050, north, 3}, .keys = keys}, points,
              COUNT);
    free(points);
    write_surface("existing.xml", "epsgCode=\"3067\"", 500000, 6650000, 5, 5);
    run(0, "vernier volume existing.xml design.las --classes 2 --json");
    assert_true(is_text("crs", "EPSG:3881") && is_text("warning_codes/0", "reprojected"));
    assert_int_equal(json_array_size(result("warning_codes")), 1);
    assert_near(number("cut"), 2 * 100 * (100 / 0.9996 - 50), 1e-3);
}

TEST(heights_are_compared_by_datum_even_where_the_plan_is_unknown)
{
    write_point("navd88.las", 26918, 5703, vn_vec(500050, 4500050, 3));
    write_surface("navd88.xml", "epsgCode=\"26918\" verticalDatum=\"NAVD88\"", 500000, 4500000, 3,
                  3);
    run(0, "vernier deviate navd88.las navd88.xml --strict");
    write_surface("old.xml", "name=\"site grid\" verticalDatum=\"NGVD29\"", 500000, 4500000, 3, 3);
    write_surface("new.xml", "name=\"site grid\" verticalDatum=\"NAVD88\"", 500000, 4500000, 3, 3);
    run(0, "vernier volume old.xml new.xml");
    assert_true(said("NGVD29") && said("NAVD88") && !said("site grid"));
    run(0, "vernier deviate navd88.las old.xml");
    assert_true(said("site grid") && said("NGVD29") && said("NAVD88"));
}

/* If PROJ took the network to be on, it would count the grid as there. The endpoint is a folder of
   the test's own, so nothing is asked of any host even then. */
TEST(the_network_stays_off_whatever_the_environment_says)
{
    write_point("ngvd29.las", 26918, 7968, vn_vec(500050, 4500050, 3));
    write_surface("navd88.xml", "epsgCode=\"26918\" verticalDatum=\"NAVD88\"", 500000, 4500000, 3,
                  3);
    run(0,
        "PROJ_NETWORK=ON PROJ_NETWORK_ENDPOINT=file://$PWD/none PROJ_USER_WRITABLE_DIRECTORY=$PWD "
        "vernier deviate ngvd29.las navd88.xml");
    assert_true(said("us_noaa_vertcone.tif, which is not installed"));
}

TEST(wkt_that_proj_refuses_still_gives_its_unit_and_code)
{
    las_spec spec = {6, .offset = {2000000, 700000},
                     .wkt = "PROJCS[\"cut "
                            "short\",UNIT[\"Foot_US\",0.3048006,AUTHORITY[\"EPSG\",\"9003\"]],"
                            "AUTHORITY[\"EPSG\",\"2264\"]]"};
    write_las("broken.las", spec, &(las_point){0}, 1);
    run(0, "vernier info broken.las --json");
    assert_true(is_text("models/0/crs", "EPSG:2264") && is_text("warning_codes/0", "crs_unknown"));
    assert_true(number("models/0/unit_m") == 1200.0 / 3937);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(deviate_crosses_a_datum_unless_told_not_to),
        CASE(depths_meet_heights_on_either_side),
        CASE(volume_station_and_section_work_in_the_references_system),
        CASE(a_large_cloud_is_the_reference_as_a_small_one_is),
        CASE(heights_are_compared_by_datum_even_where_the_plan_is_unknown),
        CASE(the_network_stays_off_whatever_the_environment_says),
        CASE(wkt_that_proj_refuses_still_gives_its_unit_and_code),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
