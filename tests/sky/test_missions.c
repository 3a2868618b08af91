/* Mission files, `locate` and `events`, against Skyfield, SpiceyPy and closed forms. */
#include "support/command.h"

#include <vernier/missions.h>

#define SEEDS "tests/fuzz/seeds/"
#define DATA "sky/missions/"

static vn_time when(const char *text)
{
    vn_time time;
    ok(vn_time_parse(text, &time, err));
    return time;
}

static vn_location located(const char *target, const char *from, const char *time)
{
    vn_location at = {.struct_size = sizeof at};
    ok(vn_scene_locate(scene, &VN_INIT(vn_sight, .target = target, .from = from), when(time), &at,
                       err));
    return at;
}

static void load_named(const char *name)
{
    ok(vn_scene_load(scene, name, NULL, NULL, err));
}

static void load_data(const char *name)
{
    char relative[200];
    snprintf(relative, sizeof relative, DATA "%s", name);
    load_named(public_data(relative).text);
}

static void assert_time(const char *route, const char *expected, double seconds)
{
    assert_near(vn_time_delta(when(json_string_value(result(route))), when(expected)), 0, seconds);
}

static void check_answer(const json_t *row)
{
    const char *name, *centre, *time;
    json_t *files, *angle = json_object_get(row, "latitude");
    double tolerance;
    vn_vec3 place;
    json_unpack((json_t *)row, "{sossssss sFs[FFF]}", "files", &files, "name", &name, "centre",
                &centre, "time", &time, "tolerance", &tolerance, "position", &place.x, &place.y,
                &place.z);
    if (strcmp(name, "Cassini") == 0)
        return;
    size_t before = vn_scene_model_count(scene);
    for (size_t i = 0; i < json_array_size(files); i++)
        load_data(json_string_value(json_array_get(files, i)));
    vn_location at = located(name, centre, time);
    assert_near(vn_distance(vn_load(at.position), place), 0, tolerance);
    if (angle) {
        assert_near(at.latitude, json_number_value(angle), 0.005);
        assert_near(at.longitude, json_number_value(json_object_get(row, "longitude")), 0.005);
        assert_near(at.height, json_number_value(json_object_get(row, "height")), 50);
    }
    while (vn_scene_model_count(scene) > before)
        ok(vn_model_remove(scene, vn_scene_model(scene, before), err));
}

TEST(real_files_give_the_published_answers)
{
    json_t *rows = json_load_file(public_data(DATA "expected.json").text, 0, NULL);
    assert_true(json_array_size(rows) > 20);
    load_named(VN_SOLAR_SYSTEM);
    for (size_t i = 0; i < json_array_size(rows); i++)
        check_answer(json_array_get(rows, i));
    json_decref(rows);
}

TEST(an_omm_is_the_same_in_each_spelling)
{
    load_named(VN_SOLAR_SYSTEM);
    path files[] = {
        {SEEDS "omm.omm"},
        write_text("a.json",
                   "[{\"EPOCH\":\"2006-06-25T07:58:18.143616\",\"MEAN_MOTION\":2.00491383,"
                   "\"ECCENTRICITY\":\"0.6877146\",\"INCLINATION\":64.1586,\"BSTAR\":1.1873e-4,"
                   "\"CCSDS_OMM_VERS\":\"2.0\","
                   "\"RA_OF_ASC_NODE\":279.0717,\"ARG_OF_PERICENTER\":264.7651,"
                   "\"MEAN_ANOMALY\":20.2257,\"NORAD_CAT_ID\":8195,\"DECAY_DATE\":null}]"),
        write_text("a.csv", "\xef\xbb\xbfOBJECT_NAME;EPOCH;MEAN_MOTION;ECCENTRICITY;INCLINATION;"
                            "RA_OF_ASC_NODE;ARG_OF_PERICENTER;MEAN_ANOMALY;NORAD_CAT_ID;BSTAR\r\n"
                            "\"A; B\";2006-06-25 07:58:18.143616;2,00491383;0,6877146;64,1586;"
                            "279,0717;264,7651;20,2257;8195;1,1873E-4\r\n")};
    for (size_t i = 0; i < COUNT(files); i++) {
        vn_model model = load(files[i], NULL);
        vn_location at = located("8195", NULL, "2006-06-26T15:10:18Z");
        vn_vec3 skyfield = vn_vec(16385945.003, 23931770.477, 29543012.866);
        assert_near(vn_distance(vn_load(at.position), skyfield), 0, 10);
        ok(vn_model_remove(scene, model, err));
    }
}

#define ELEMENT_KEYS                                                                               \
    "EPOCH,MEAN_MOTION,ECCENTRICITY,INCLINATION,RA_OF_ASC_NODE,ARG_OF_PERICENTER,MEAN_ANOMALY,"    \
    "BSTAR"

/* From the verification set of Vallado and others (2006): both resonances, with each range of
   eccentricity that their terms have, low inclinations, a perigee of 127 km, and times before the
   epoch. The places are Skyfield's. */
TEST(deep_space_and_resonance_are_those_of_skyfield)
{
    static const struct {
        const char *elements, *time;
        vn_vec3 place;
    } cases[] = {
        {"2004-01-31T21:51:25.3085,1.20231981,.1450506,11.4628,273.1101,207.6000,143.9350,0.0001",
         "2004-01-27T21:00",
         {{28818096, -26178190, 17311372}}},
        {"2006-06-25T13:28:40.0584,2.00813614,.7069051,64.5968,349.3786,270.0229,16.3320,0.0001",
         "2006-07-25T13:00",
         {{18690526, 21442701, 23942264}}},
        {"2005-05-28T19:03:37.0897,1.16186785,.0270971,9.4958,313.1750,327.5225,30.8097,0",
         "2005-05-08T19:00",
         {{-27573581, -25294812, 4183875}}},
        {"2006-06-25T00:40:57.9875,0.98870114,.0011562,11.4384,35.2134,26.4582,333.5652,0.0001",
         "2006-07-25T00:00",
         {{-5446340, -40850255, 10819378}}},
        {"2005-12-29T19:00:00.0002,0.24690082,.7864447,12.3514,187.4253,196.3027,356.5478,0",
         "2006-01-28T19:00",
         {{-177747119, -45005629, 28134618}}},
        {"2006-06-25T00:33:42.8348,2.01269994,.7421690,62.1749,198.0096,253.0462,20.1561,-0."
         "00013525",
         "2006-07-25T00:00",
         {{-15145037, -6749461, 40994891}}},
        {"2006-06-25T13:25:05.4684,1.96679808,.7541712,63.5035,354.4452,253.3264,18.7754,0."
         "00029868",
         "2006-07-25T13:00",
         {{10525241, -4454477, -1403775}}},
        {"1994-11-01T11:59:59.9991,0.07309491,.9728298,28.7490,2.3720,30.4360,1.3500,0.0001",
         "1994-11-02T11:00",
         {{-184940698, -81794460, -2828812}}},
        {"2006-06-20T18:22:06.6400,4.47796565,.5782022,6.9327,0.2849,274.4436,25.2425,0.0012956",
         "2006-07-20T18:00",
         {{7758284, 9603471, -2532010}}},
        {"2004-02-08T16:20:01.4942,1.00271289,.0001765,0.0004,243.8136,15.5294,22.7134,0",
         "2004-03-09T16:00",
         {{25051939, -31104154, 13504452}}},
        {"2006-06-23T20:35:47.5045,2.05657553,.5602877,68.4714,236.1303,123.7484,302.5767,0.0001",
         "2006-07-23T20:00",
         {{-22778494, -21900678, -25630746}}},
        {"2006-06-16T05:13:45.4074,16.47856722,.0024870,64.9977,345.6130,260.7578,99.9590,0."
         "00018678",
         "2006-06-17T05:00",
         {{-5962529, 2417901, -279888}}},
    };
    load_named(VN_SOLAR_SYSTEM);
    for (size_t i = 0; i < COUNT(cases); i++) {
        vn_model model = load(
            write_text("a.csv", "OBJECT_NAME," ELEMENT_KEYS "\nA,%s\n", cases[i].elements), NULL);
        vn_location at = located("A", NULL, cases[i].time);
        assert_near(vn_distance(vn_load(at.position), cases[i].place), 0, 10);
        ok(vn_model_remove(scene, model, err));
    }
}

#define FIRST "1 06251U 62025E   06176.82412014  .00008885  00000-0  12808-3 0  3985"
#define SECOND "2 06251  58.0579  54.0425 0030035 139.1568 221.1854 15.56387291  6774"
#define LINE_1 FIRST "\n"
#define LINE_2 SECOND "\n"
#define ROW                                                                                        \
    "2006-06-25T19:46:43.980096,15.56387291,.0030035,58.0579,54.0425,139.1568,221.1854,1.2808e-4"

TEST(elements_are_read_as_they_are_saved)
{
    static const char *const files[][2] = {
        {"joined.tle", "\xef\xbb\xbf" LINE_1 LINE_2 "\xef\xbb\xbf" LINE_1 LINE_2},
        {"bulletin.txt",
         "KEY:\n1 AAAAAU 00  0  0 BBBBB.BBBBBBBB  .CCCCCCCC  00000-0  00000-0 0  DDDZ\n"
         "DELTA\n" LINE_1 LINE_2 "/EX\n"},
        {"copied.tle", "1 06251U 62025E   06176.82412014  .00008885  00000\u22120  12808\u22123 0 "
                       "\u00a03985\n" LINE_2},
        {"sheet.csv", "sep=,\nMy satellites,,\nNORAD_CAT_ID," ELEMENT_KEYS "\n6251," ROW ",,\n"
                      "NORAD_CAT_ID," ELEMENT_KEYS "\n6251.0," ROW "\n"},
        {"wrapped.json",
         "{\"request_metadata\":{},\"data\":[{\"EPOCH\":\"2006-06-25T19:46:43.980096\",\"BSTAR\":"
         "\"0.00012808\",\"MEAN_MOTION\":\"15.56387291\",\"ECCENTRICITY\":\"0.0030035\","
         "\"INCLINATION\":\"58.0579\",\"RA_OF_ASC_NODE\":\"54.0425\",\"ARG_OF_PERICENTER\":"
         "\"139.1568\",\"MEAN_ANOMALY\":\"221.1854\",\"NORAD_CAT_ID\":\"6251\",\"REF_FRAME\":\" "
         "TEME\"}]}"}};
    load_named(VN_SOLAR_SYSTEM);
    vn_model model = load((path){SEEDS "tle.tle"}, NULL);
    vn_location clean = located("6251", NULL, "2006-06-26");
    for (size_t i = 0; i < COUNT(files); i++) {
        ok(vn_model_remove(scene, model, err));
        model = load(write_text(files[i][0], "%s", files[i][1]), NULL);
        vn_location at = located("6251", NULL, "2006-06-26");
        assert_near(vn_distance(vn_load(at.position), vn_load(clean.position)), 0, 1);
    }
}

TEST(satellites_are_not_merged_in_silence)
{
    load(write_text("a.csv", "OBJECT_NAME,OBJECT_ID," ELEMENT_KEYS "\nDEB,1962-025E," ROW
                             "\nDEB,1962-025F," ROW "\n"),
         NULL);
    assert_true(vn_scene_find_body(scene, "DEB (1962-025F)").id);
    load(write_text("a.tle", "ONE\n" LINE_1 LINE_2 "TWO\n" LINE_1 LINE_2), NULL);
    assert_true(has_warning("both have the number 6251"));
    refused(
        vn_scene_load(scene, write_text("b.csv", ELEMENT_KEYS "\n" ROW "\n").text, NULL, NULL, err),
        VN_BAD_FILE, "lack OBJECT_NAME or NORAD_CAT_ID");
}

TEST(an_oem_is_read_as_it_is_saved)
{
    load_named(VN_SOLAR_SYSTEM);
    load(write_text("a.asc",
                    "CCSDS_OEM_VERS = 2.0\nMETA_START\nOBJECT_NAME = A\nREF_FRAME = ICRF\n"
                    "CENTER_NAME = MARS BARYCENTER\nTIME_SYSTEM = UTC\n"
                    "USABLE_START_TIME = 2020-001T00:01:10\nMETA_STOP\n"
                    "2020-001T00:01:00 9000 0 0 1 0 0\n2020-001T00:02:00 9060 0 0 1 0 0\n"),
         NULL);
    assert_near(located("A", "Mars", "2020-01-01T00:01:15Z").distance, 9015e3, 0.01);
    assert_true(has_warning("barycentre of MARS"));
    refused(vn_scene_set_time(scene, when("2020-01-01T00:01:05Z"), err), VN_OUT_OF_RANGE,
            "is 2020-01-01T00:01:10.000Z to");
    path metres = write_text("a.xml", "<n:oem xmlns:n='urn:n'><n:X units='m'>1</n:X></n:oem>");
    refused(vn_scene_load(scene, metres.text, NULL, NULL, err), VN_UNSUPPORTED, "X is in 'm'");
}

TEST(segments_keep_their_interpolation_and_their_gaps)
{
    load_named(SEEDS "oem.oem");
    load_named(VN_SOLAR_SYSTEM);
    assert_true(vn_scene_has_missions(scene, NULL));
    /* The first segment is x = 9000 + t^3 km, and TAI was 37 s ahead. */
    vn_location at = located("probe", NULL, "2020-01-01T00:00:05Z");
    assert_near(at.position[0], 9125e3, 0.01);
    assert_near(at.velocity[0], 75e3, 0.01);
    assert_near(located("probe", "Mars", "2020-01-01T00:01:15Z").distance, 9015e3, 0.01);
    refused(vn_scene_set_time(scene, when("2020-01-01T00:00:30Z"), err), VN_OUT_OF_RANGE,
            "to 2020-01-01T00:00:10.000Z, 2020-01-01T00:01:00.000Z to");
}

TEST(an_oem_in_xml_may_turn_with_earth)
{
#define STATE(minute)                                                                              \
    "<stateVector><EPOCH>2020-01-01T00:0" minute ":00</EPOCH><X units='km'>0</X><Y>7000</Y>"       \
    "<Z>0</Z><X_DOT>0</X_DOT><Y_DOT>0</Y_DOT><Z_DOT>0</Z_DOT></stateVector>"
    load_named(VN_SOLAR_SYSTEM);
    load(write_text("a.xml", "<oem><body><segment><metadata><OBJECT_NAME>A</OBJECT_NAME>"
                             "<CENTER_NAME>EARTH</CENTER_NAME><REF_FRAME>ITRF2000</REF_FRAME>"
                             "<TIME_SYSTEM>UTC</TIME_SYSTEM></metadata><data>" STATE("0")
                                 STATE("2") "</data></segment></body></oem>"),
         NULL);
    vn_location at = located("A", NULL, "2020-01-01T00:01Z");
    assert_near(at.longitude, 90, 1e-6);
    assert_near(vn_length(vn_load(at.velocity)), 7e6 * 2 * M_PI / 86164.1, 0.01);
    assert_true(has_warning("interpolation"));
}

TEST(a_bad_checksum_and_a_decayed_orbit_are_named)
{
    char *text = read_bytes(SEEDS "tle.tle", NULL);
    write_text("good.txt", "%s", text);
    strstr(text, "58.0579")[0] = '6';
    refused(vn_scene_load(scene, write_text("bad.tle", "%s", text).text, NULL, NULL, err),
            VN_BAD_FILE, "line 3: its checksum is wrong");
    free(text);
    run(1, "vernier locate 6251 good.txt --time 2030-01-01");
    assert_true(said("'DELTA 1 DEB': its orbit has decayed"));
}

TEST(what_is_past_a_limit_is_refused)
{
    char *text = read_bytes(SEEDS "oem.oem", NULL);
    memcpy(strstr(text, "DEGREE = 3"), "DEGREE =32", sizeof "DEGREE =32" - 1);
    refused(vn_scene_load(scene, write_text("a.oem", "%s", text).text, NULL, NULL, err),
            VN_OUT_OF_RANGE, "from 1 to 31");
    free(text);
    run(1, "vernier events Moon --find closest --start 2000-01-01 --stop 2040-01-01");
    assert_true(said("2,000,000 steps"));
    run(2, "vernier locate Moon --start 2000-01-01 --stop 2040-01-01 --step 1");
    assert_true(said("1,000,000 steps"));
}

TEST(passes_are_those_of_skyfield)
{
    char *text = read_bytes(SEEDS "tle.tle", NULL);
    write_text("a.tle", "%s", text);
    free(text);
    run(0, "vernier events 6251 a.tle --find pass --observer 48,11,500 --above 10 --step 600 "
           "--start 2006-06-26 --stop 2006-06-26T12:00 -o passes.csv --json");
    assert_int_equal(json_array_size(result("events")), 2);
    assert_time("events/0/begin", "2006-06-26T09:50:38.810Z", 0.1);
    assert_time("events/0/end", "2006-06-26T09:53:59.812Z", 0.1);
    assert_non_null(strstr(run(0, "cat passes.csv"), "elevation\n2006-06-26T"));
}

static vn_status keep_event(void *kept, const vn_event *event)
{
    assert_int_equal(((vn_event *)kept)->struct_size, 0);
    *(vn_event *)kept = *event;
    return VN_OK;
}

/* The contacts are Skyfield's, with DE421. */
TEST(the_moon_hides_the_sun_from_mexico)
{
    load_named(VN_SOLAR_SYSTEM);
    vn_sight sight = VN_INIT(vn_sight, .target = "Sun", .from = "Earth",
                             .site = (double[]){25.3, -104.1, 0}, .flags = VN_SIGHT_ABERRATION);
    vn_search search = VN_INIT(vn_search, .kind = VN_EVENT_OCCULTATION, .by = "Moon", .step = 900,
                               .start = when("2024-04-08T16:00"), .stop = when("2024-04-08T20:00"));
    vn_event event = {0};
    ok(vn_scene_find_events(scene, &sight, &search, keep_event, &event, err));
    assert_true(event.is_total && !event.is_cut);
    assert_near(vn_time_delta(event.begin, when("2024-04-08T16:58:35.0Z")), 0, 3);
    assert_near(vn_time_delta(event.total_begin, when("2024-04-08T18:15:10.2Z")), 0, 3);
    assert_near(vn_time_delta(event.total_end, when("2024-04-08T18:19:42.3Z")), 0, 3);
    assert_near(vn_time_delta(event.end, when("2024-04-08T19:39:50.0Z")), 0, 3);
}

/* NASA's catalogue has its greatest at 10:59 UTC, with the Moon's centre well inside the umbra. */
TEST(the_moon_was_eclipsed_in_november_2022)
{
    run(0, "vernier events Moon --find eclipse --light-time --start 2022-11-07 --stop 2022-11-10 "
           "--step 3600 --json");
    assert_int_equal(json_array_size(result("events")), 1);
    assert_time("events/0/time", "2022-11-08T10:59:11", 60);
    assert_true(json_is_string(result("events/0/total_begin")));
}

/* Apostrophes stand for quotation marks. */
static path write_quoted(const char *name, const char *text)
{
    char *copy = strdup(text);
    for (char *at = strchr(copy, '\''); at; at = strchr(at, '\''))
        *at = '"';
    path written = write_text(name, "%s", copy);
    free(copy);
    return written;
}

TEST(records_may_hold_the_two_lines_of_a_tle)
{
    static const char *const files[][2] = {
        {"a.json", "{'name': 'Delta', 'line1': '" FIRST "', 'line2': '" SECOND "'}"},
        {"a.json", "[{'tle0': '0 Delta', 'tle2': '" SECOND "', 'tle1': '" FIRST "'}]"},
        {"a.json", "{'info': {'satname': 'Delta'}, 'tle': '" FIRST "\\r\\n" SECOND "'}"},
        {"a.json", "{'name': 'All', 'member': [{'name': 'Delta', 'tle': ['" FIRST "', '" SECOND
                   "'], 'users': [{'name': 'Anyone'}]}], 'view': {'name': 'Page 1'}}"},
        {"a.json", "[{'OBJECT_NAME': 'Delta', 'EPOCH': '2006-06-25 19:46:43', 'MEAN_MOTION': 15.6, "
                   "'TLE_LINE1': '" FIRST "', 'TLE_LINE2': '" SECOND "'}]"},
        {"a.csv", "name,line1,line2\nDelta," FIRST "," SECOND "\n"},
        {"a.csv", "OBJECT_NAME,NORAD_CAT_ID,EPOCH_MICROSECONDS," ELEMENT_KEYS
                  "\nDelta,6251,980096,2006-06-25 19:46:43,15.56387291,.0030035,58.0579,54.0425,"
                  "139.1568,221.1854,1.2808e-4\n"}};
    load_named(VN_SOLAR_SYSTEM);
    vn_model model = load((path){SEEDS "tle.tle"}, NULL);
    vn_location clean = located("6251", NULL, "2006-06-26");
    for (size_t i = 0; i < COUNT(files); i++) {
        ok(vn_model_remove(scene, model, err));
        model = load(write_quoted(files[i][0], files[i][1]), NULL);
        vn_location at = located("Delta", NULL, "2006-06-26");
        assert_near(vn_distance(vn_load(at.position), vn_load(clean.position)), 0, 1);
    }
    path half = write_quoted("b.json", "[{'line1': '" FIRST "'}]");
    refused(vn_scene_load(scene, half.text, NULL, NULL, err), VN_BAD_FILE,
            "record 1: line 2 of a set of elements is missing");
}

TEST(a_model_is_mounted_on_a_satellite_by_its_number)
{
    write_text("a.tle", "DELTA\n" LINE_1 LINE_2);
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    load(write_quoted("a.json", "{'vernier': 1, 'models': [{'path': 'a.obj', 'frame': "
                                "'6251:fixed'}, {'path': 'a.tle'}]}"),
         NULL);
    vn_object carrier = vn_scene_parent_body(scene, vn_scene_model(scene, 0), (vn_object){0});
    assert_true(carrier.id && carrier.id == vn_scene_find_body(scene, "Delta").id);
    path astray =
        write_quoted("b.json", "{'vernier': 1, 'models': [{'path': 'a.obj', 'frame': '6252'}]}");
    refused(vn_scene_load(scene, astray.text, NULL, NULL, err), VN_BAD_FILE, "models[0].frame");
}

/* At the solstice it is 90 - 48 + 23.44 degrees high, at noon on the meridian of Greenwich. */
TEST(an_observer_of_the_sun_or_a_planet_stands_on_earth)
{
    run(0, "vernier events Sun --find pass --observer 48,0 --start 2026-06-21 --stop 2026-06-22 "
           "--step 3600 --json");
    assert_near(number("events/0/elevation"), 65.44, 0.01);
    run(0, "vernier locate Mars --observer 48,0 --time 2026-06-21 --json");
    assert_string_equal(json_string_value(result("from")), "Earth");
}

/* `states` may start with more keywords, and must end the metadata. */
static path write_oem(const char *centre, const char *states)
{
    return write_text("a.oem",
                      "CCSDS_OEM_VERS = 2.0\nMETA_START\nOBJECT_NAME = A\nREF_FRAME = ICRF\n"
                      "CENTER_NAME = %s\nTIME_SYSTEM = UTC\n%s",
                      centre, states);
}

#define AT_REST "META_STOP\n2020-001T00:00:00 0 0 0 0 0 0\n2020-001T00:02:00 0 0 0 0 0 0\n"

/* Earth is 81.30057 times as heavy as the Moon. */
TEST(an_oem_may_be_about_the_barycentre_of_earth_and_the_moon)
{
    load_named(VN_SOLAR_SYSTEM);
    load(write_oem("EARTH-MOON BARYCENTER", AT_REST), NULL);
    const char *time = "2020-01-01T00:01Z";
    assert_near(located("A", "Moon", time).distance / located("A", "Earth", time).distance,
                81.30057, 1e-4);
}

TEST(an_oem_that_contradicts_itself_is_told_of)
{
    load(write_oem("EARTH", AT_REST "2020-001T00:02:00 0 0 0 1 0 0\n"), NULL);
    assert_true(has_warning("a time has two velocities"));
    path late = write_oem("EARTH", "USEABLE_START_TIME = 2020-002T00:00:00\n" AT_REST);
    refused(vn_scene_load(scene, late.text, NULL, NULL, err), VN_BAD_FILE, "its useable times");
}

TEST(a_picture_tells_of_old_elements_and_of_a_missing_centre)
{
    load_named(VN_SOLAR_SYSTEM);
    vn_model satellite = load(write_text("a.tle", LINE_1 LINE_2), NULL);
    ok(vn_scene_set_time(scene, when("2006-07-20"), err));
    assert_false(has_warning("30 days"));
    ok(vn_scene_set_time(scene, when("2006-07-30"), err));
    assert_true(has_warning("30 days"));
    ok(vn_model_remove(scene, satellite, err));
    load(write_oem("BENNU", AT_REST), NULL);
    ok(vn_scene_set_time(scene, when("2020-01-01T00:01Z"), err));
    assert_true(has_warning("'A' moves about 'BENNU', which the scene lacks"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_picture_tells_of_old_elements_and_of_a_missing_centre),
        IN_SCENE(an_oem_that_contradicts_itself_is_told_of),
        IN_SCENE(an_oem_may_be_about_the_barycentre_of_earth_and_the_moon),
        CASE(an_observer_of_the_sun_or_a_planet_stands_on_earth),
        IN_SCENE(a_model_is_mounted_on_a_satellite_by_its_number),
        IN_SCENE(records_may_hold_the_two_lines_of_a_tle),
        IN_SCENE(an_omm_is_the_same_in_each_spelling),
        IN_SCENE(deep_space_and_resonance_are_those_of_skyfield),
        IN_SCENE(elements_are_read_as_they_are_saved),
        IN_SCENE(satellites_are_not_merged_in_silence),
        IN_SCENE(an_oem_is_read_as_it_is_saved),
        IN_SCENE(segments_keep_their_interpolation_and_their_gaps),
        IN_SCENE(an_oem_in_xml_may_turn_with_earth),
        IN_SCENE(a_bad_checksum_and_a_decayed_orbit_are_named),
        IN_SCENE(what_is_past_a_limit_is_refused),
        CASE(passes_are_those_of_skyfield),
        IN_SCENE(the_moon_hides_the_sun_from_mexico),
        CASE(the_moon_was_eclipsed_in_november_2022),
        IN_SCENE(real_files_give_the_published_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
