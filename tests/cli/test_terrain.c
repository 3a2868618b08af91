/* The jobs on terrain as a surveyor runs them: tables as programs save them, and real scans. */
#include "support/command.h"

#include <vernier/workflow.h>

/* A plane that rises 1 m in 10 to the east, shot every 5 m. */
static int write_ground(void **state)
{
    char text[1024] = "";
    for (int i = 0; i < 25; i++)
        snprintf(text + strlen(text), 40, "%d %d %d.%d\n", 500000 + i % 5 * 5, 5400000 + i / 5 * 5,
                 100 + i % 5 / 2, i % 5 % 2 * 5);
    write_text("ground.xyz", "%s", text);
    write_text("lots.csv",
               "lot,x,y\nA,500002,5400002\nA,500012,5400002\nA,500012,5400008\n"
               "A,500002,5400008\nA,500002,5400002\n"
               "B,500010,5400004\nB,500030,5400004\nB,500030,5400006\nB,500010,5400006\n");
    write_text("kerb.csv", "500001,5400001,101\n500019,5400018,101\n\n500001,5400018,102\n"
                           "500019,5400001,102\n");
    write_text(
        "road.xml",
        "<LandXML><Units><Metric linearUnit='meter'/></Units><Alignments><Alignment name='r' "
        "staStart='0'><CoordGeom><Line><Start>5400010 500000</Start><End>5400010 500020</End>"
        "</Line></CoordGeom><StaEquation staInternal='12' staAhead='105'/></Alignment>"
        "</Alignments></LandXML>");
    return 0;
}

TEST(a_table_of_corners_gives_one_volume_however_it_was_saved)
{
    static const char *const tables[] = {
        "500002,5400002\n500012,5400002\n500012,5400008\n500002,5400008",
        "\xef\xbb\xbfx,y\r\n500002,5400002\r\n500002,5400008\r\n500012,5400008\r\n500012,"
        "5400002\r\n"
        "500002,5400002\r\n,\r\n",
        "sep=;\nPoint;Northing;Easting;Elevation\nP1;5400002,0;500002,0;1,5\nP2;5400002;500012;2\n"
        "P3;5400008;500012;2\nP4;5400008;500002;1\n",
        "1\t500002\t5400002\n2\t500012\t5400002\n3\t500012\t5400008\n4\t500002\t5400008\n"};
    for (size_t i = 0; i < COUNT(tables); i++) {
        write_text("lot.csv", "%s", tables[i]);
        run(0, "vernier volume ground.xyz --base 100 --boundary lot.csv --json");
        assert_near(number("regions/0/cut"), 60 * 0.7, 1e-9);
    }
    write_text("lot.csv", "x,y\n0,0\n9,9\n9,0\n0,9\n");
    run(1, "vernier volume ground.xyz --base 100 --boundary lot.csv");
    assert_true(said("crosses itself at 4.500, 4.500"));
    write_text("lot.csv", "x,y\n0,0\n9,0\n9,9 m\n0,9\n");
    run(1, "vernier volume ground.xyz --base 100 --boundary lot.csv");
    assert_true(said("line 4"));
}

TEST(a_damaged_table_of_corners_is_read_or_refused)
{
    char text[] = "id;E;N;Z\nA;1,5;2;3\nA;9;2;3\nA;9;8;4\n\nB;1;2;3\n\"B\";4;5;6\n";
    vn_load_options how = VN_INIT(vn_load_options, .flags = VN_LOAD_AS_LINES);
    size_t refusals = 0;
    for (size_t i = 0; i < sizeof text - 1; i++) {
        char own = text[i];
        for (const char *other = "\n;,\" e9\xff"; *other; other++) {
            text[i] = *other;
            for (int cut = 0; cut < 2; cut++) {
                vn_source source = VN_INIT(vn_source, .name = "lot.csv", .bytes = text,
                                           .size = cut ? i + 1 : sizeof text - 1);
                vn_error failure;
                vn_status status = vn_scene_load_from(scene, &source, &how, NULL, &failure);
                assert_true(!status || strstr(failure.message, "lot.csv"));
                refusals += status != VN_OK;
            }
        }
        text[i] = own;
    }
    assert_true(refusals > 100 && vn_scene_model_count(scene) > 100);
}

TEST(a_breakline_in_plan_is_warned_of)
{
    write_text("plan.csv", "500001,5400001\n500019,5400018\n");
    run(0, "vernier surface ground.xyz --breaklines plan.csv");
    assert_true(said("'plan' lies at a height of 0"));
}

TEST(rows_follow_names_and_station_equations_and_factors_stand_apart)
{
    run(0, "vernier volume ground.xyz --base 100 --boundary lots.csv --bulking 1.25 --json");
    assert_string_equal(json_string_value(result("regions/1/name")), "B");
    assert_near(number("regions/1/no_data"), 0.5, 1e-9);
    assert_near(number("cut"), 42 + 16 * 1.6, 1e-9);
    assert_near(number("adjusted/loose_cut"), 1.25 * number("cut"), 1e-9);
    run(0, "vernier volume ground.xyz --base 101 --alignment road.xml --every 10 --compaction 0.8 "
           "--json");
    assert_near(number("stations/0/fill"), 100, 1e-9);
    assert_near(number("stations/1/to"), 12, 0);
    assert_near(number("stations/2/from"), 105, 0);
    assert_near(number("stations/2/cut"), 20 * 5 * 0.45, 1e-9);
    assert_near(number("stations/3/mass_haul"), 0, 1e-9);
    assert_near(number("stations/3/adjusted_mass_haul"), -25, 1e-9);
    run(2, "vernier volume ground.xyz --base toe");
}

/* The command runs in another folder. */
static path scan_at(const char *name)
{
    path whole;
    assert_non_null(realpath(public_data(name).text, whole.text));
    return whole;
}

TEST(two_scans_of_a_track_agree_with_an_outside_triangulation)
{
    path before = scan_at("las/autzen_bmx_2010.las");
    path after = scan_at("las/autzen_bmx_2023.las");
    run(0, "vernier volume %s %s --json", before.text, after.text);
    assert_near(number("cut"), 48, 0.5);
    assert_near(number("fill"), 476, 0.5);
    double mean_rise = number("net") / number("area");
    run(0, "vernier deviate %s %s --mode vertical --json", after.text, before.text);
    assert_near(number("mean"), mean_rise, 0.06);
    run(0, "vernier surface %s --ground --json", scan_at("las/delft_ahn3.laz").text);
    assert_true(number("points/kappa") > 0.93);
}

typedef struct {
    long left, held; /* allocations until one fails, and blocks that are not freed yet */
} budget;

static void *reallocate(void *user, void *block, size_t size)
{
    budget *b = user;
    if (!size) {
        b->held -= block != NULL;
        free(block);
        return NULL;
    }
    if (b->left-- == 0)
        return NULL;
    b->held += !block;
    return realloc(block, size);
}

TEST(each_allocation_may_fail)
{
    static const char *const jobs[][12] = {
        {"surface", "breaklines", "kerb.csv", "boundary", "lots.csv", "max_error", "0.1", "output",
         "a.dxf"},
        {"contour", "interval", "0.5", "max_points", "16", "ground", "true"},
        {"volume", "base", "100", "boundary", "lots.csv", "alignment", "road.xml", "every", "10"},
        {"deviate", "reference", "ground.xyz", "output", "a.csv"}};
    for (size_t i = 0; i < COUNT(jobs); i++) {
        for (long failing = 0, left = -1; left < 0; failing++) {
            budget b = {-1};
            vn_job *job;
            ok(vn_job_create(jobs[i][0], &VN_INIT(vn_job_host, .allocator = {reallocate, &b}), &job,
                             err));
            ok(vn_job_set(job, "input", scratch("ground.xyz").text, err));
            ok(vn_job_set(job, "threads", "1", err));
            for (const char *const *word = jobs[i] + 1; *word; word += 2) {
                bool is_file = strchr(word[1], '.') && word[1][0] != '0';
                ok(vn_job_set(job, word[0], is_file ? scratch(word[1]).text : word[1], err));
            }
            b.left = failing;
            vn_error failure = {0};
            vn_status status = vn_job_run(job, &failure);
            left = b.left;
            check(status == VN_OK || (left < 0 && status == VN_OUT_OF_MEMORY), "%s at %ld: %s",
                  jobs[i][0], failing, failure.message);
            vn_job_destroy(job);
            assert_int_equal(b.held, 0);
        }
    }
}

/* A level surface about the road, in a LandXML file that may have more. */
static void write_level_surface(const char *name, const char *height, const char *more)
{
    write_text(name,
               "<LandXML><Units><Metric linearUnit='meter'/></Units>%s<Surfaces><Surface name='s'>"
               "<Definition surfType='TIN'><Pnts><P id='1'>5399990 499990 %s</P><P id='2'>5399990 "
               "500090 %s</P><P id='3'>5400090 499990 %s</P></Pnts><Faces><F>1 2 3</F></Faces>"
               "</Definition></Surface></Surfaces></LandXML>",
               more, height, height, height);
}

TEST(a_survey_s_own_surface_is_no_part_of_the_design)
{
    write_level_surface("design.xml", "100", "");
    write_level_surface("built.xml", "100.25",
                        "<CgPoints><CgPoint name='p'>5400011 500005 100.25</CgPoint></CgPoints>");
    run(0, "vernier station road.xml design.xml --points built.xml --json");
    assert_near(number("points/0/surface_error"), 0.25, 1e-9);
}

TEST(a_cloud_that_plays_no_part_is_named)
{
    write_level_surface("design.xml", "100", "");
    write_text("first.xyz", "500005 5400005 100\n");
    static const char *const jobs[] = {"deviate first.xyz", "verify first.xyz",
                                       "contour --interval 1"};
    for (size_t i = 0; i < COUNT(jobs); i++) {
        run(0, "vernier %s ground.xyz design.xml", jobs[i]);
        check(said("ground.xyz: its points are not used"), "%s", jobs[i]);
    }
    run(0, "vernier deviate first.xyz ground.xyz --reference design.xml --strict");
    run(0, "vernier deviate first.xyz ground.xyz design.xml --hide ground.xyz --strict");
}

TEST(the_change_between_clouds_goes_to_one_file)
{
    run(0, "cp ground.xyz a.xyz; vernier deviate a.xyz ground.xyz -o '{name}-change.csv'");
    run(0, "test $(wc -l < a-change.csv) = 26");
    run(0, "vernier deviate a.xyz a.xyz --reference ground.xyz -o both.csv");
    run(0, "test $(wc -l < both.csv) = 51");
    run(2, "vernier deviate a.xyz ground.xyz --reference ground.xyz -o '{name}.csv'");
    assert_true(said("compared as one"));
}

TEST(each_file_of_lines_must_have_some)
{
    write_level_surface("design.xml", "100", "");
    run(1, "vernier volume ground.xyz --base 100 --boundary lots.csv --boundary design.xml");
    assert_true(said("design.xml: it has no lines"));
}

TEST(a_report_and_its_warnings_say_what_was_measured_in_the_unit_asked_for)
{
    write_level_surface("design.xml", "100", "");
    run(0, "vernier volume ground.xyz design.xml --design s --boundary lots.csv --out-unit ft "
           "--where 'name!=x' --report v.html");
    assert_true(said("215.278 ft² of the boundary 'B'")); /* 10 m by 2 m */
    run(0, "grep -q 'limited to: name!=x' v.html && grep -q 'design is the surface “s”' v.html");
}

TEST(stations_that_are_passed_over_are_warned_of)
{
    run(0, "vernier station road.xml --at 2 --at 5");
    assert_true(said("only the last --at"));
}

TEST(a_cloud_that_is_too_large_keeps_all_that_is_near_its_boundaries)
{
    enum { LOTS = 12, COLUMNS = 200, ROWS = 50, NEAR_EACH = 13 * 13 };
    static char text[20 * COLUMNS * ROWS];
    char *end = text;
    for (int i = 0; i < COLUMNS * ROWS; i++)
        end += snprintf(end, 20, "%d %d 101\n", 500000 + i % COLUMNS, 5400000 + i / COLUMNS);
    write_text("wide.xyz", "%s", text);
    end = text;
    for (int lot = 0, x = 500006; lot < LOTS; lot++, x += 16)
        end += snprintf(end, 80, "%d,5400020\n%d,5400020\n%d,5400022\n%d,5400022\n\n", x, x + 2,
                        x + 2, x);
    write_text("row.csv", "%s", text);
    run(0, "vernier volume wide.xyz --base 100 --boundary row.csv --max-points 5000 --json");
    assert_near(number("cut"), 4 * LOTS, 1e-9);
    assert_near(number("existing_points/used"), LOTS * NEAR_EACH, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_table_of_corners_gives_one_volume_however_it_was_saved),
        IN_SCENE(a_damaged_table_of_corners_is_read_or_refused),
        CASE(a_breakline_in_plan_is_warned_of),
        CASE(rows_follow_names_and_station_equations_and_factors_stand_apart),
        CASE(two_scans_of_a_track_agree_with_an_outside_triangulation),
        CASE(each_allocation_may_fail),
        CASE(a_survey_s_own_surface_is_no_part_of_the_design),
        CASE(a_cloud_that_plays_no_part_is_named),
        CASE(the_change_between_clouds_goes_to_one_file),
        CASE(each_file_of_lines_must_have_some),
        CASE(a_report_and_its_warnings_say_what_was_measured_in_the_unit_asked_for),
        CASE(stations_that_are_passed_over_are_warned_of),
        CASE(a_cloud_that_is_too_large_keeps_all_that_is_near_its_boundaries),
    };
    return cmocka_run_group_tests(tests, write_ground, NULL);
}
