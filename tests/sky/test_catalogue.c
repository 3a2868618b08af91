/* Catalogues of satellites: searching them, and their dots against the exact SGP4 of `locate`. */
#include "support/bodies.h"
#include "support/command.h"

#define HEADER                                                                                     \
    "OBJECT_NAME,NORAD_CAT_ID,EPOCH,MEAN_MOTION,ECCENTRICITY,INCLINATION,RA_OF_ASC_NODE,"          \
    "ARG_OF_PERICENTER,MEAN_ANOMALY,BSTAR\n"
#define ORBIT ",2026-06-20T00:00:00,15.5,0.001,51.6,10,20,30,1e-4\n"

static path write_names(void)
{
    return write_text("names.csv", HEADER "SWISSCUBE,35932" ORBIT "ISSUER,7" ORBIT
                                          "ISS (ZARYA),25544" ORBIT "STARLINK-10070,60000" ORBIT
                                          "STARLINK-1007,64713" ORBIT "ISS,70000" ORBIT);
}

static void assert_found(const char *text, const char *expected)
{
    vn_object found[3];
    char names[200] = "";
    size_t count = vn_scene_search_bodies(scene, text, found, COUNT(found));
    for (size_t i = 0; i < count && i < COUNT(found); i++)
        snprintf(names + strlen(names), 60, "%s|", name_of(found[i]));
    snprintf(names + strlen(names), 20, "%zu", count);
    assert_string_equal(names, expected);
}

TEST(a_search_gives_the_best_first)
{
    load(write_names(), NULL);
    assert_found("iss", "ISS|ISS (ZARYA)|ISSUER|4");
    assert_found("starlink 1007", "STARLINK-1007|STARLINK-10070|2");
    assert_found("025544", "ISS (ZARYA)|1");
    assert_found("zarja", "ISS (ZARYA)|1");
    assert_found("25545", "0");
    assert_found(" - ", "0");
    ok(vn_object_remove(scene, vn_scene_find_body(scene, "7"), err));
    assert_string_equal(name_of(vn_scene_find_body(scene, "25544")), "ISS (ZARYA)");
    assert_int_equal(vn_scene_find_body(scene, "7").id, 0);
}

TEST(the_command_takes_numbers_and_suggests_names)
{
    write_names();
    run(1, "vernier locate Starlnk names.csv --time 2026-06-20");
    assert_true(said("there is 'STARLINK-10070', 'STARLINK-1007'"));
    run(1, "vernier pick names.csv --look-at zarya --pixel 1,1");
    assert_true(said("the nearest is 'ISS (ZARYA)'"));
    run(0, "vernier pick names.csv --look-at 64713 --isolate 64713 --size 64x64 --pixel 32,32 "
           "--method cpu --json");
    assert_string_equal(json_string_value(result("picks/0/object")), "STARLINK-1007");
}

int main(void)
{
    const struct CMUnitTest tests[] = {IN_SCENE(a_search_gives_the_best_first),
                                       CASE(the_command_takes_numbers_and_suggests_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
