/* Tables of points as people and instruments save them: headers, units, counts, PTS and PTX. */
#include "support/support.h"

static vn_model model;

static vn_extent read_with(const char *name, const char *text, const vn_load_options *options)
{
    clear_scene();
    vn_scene_clear_warnings(scene);
    model = load(write_text(name, "%s", text), options);
    return extents_of(model).points;
}

static vn_extent read_table(const char *name, const char *text)
{
    return read_with(name, text, NULL);
}

static void assert_refused(const char *name, const char *text, const char *fragment)
{
    refused(vn_scene_load(scene, write_text(name, "%s", text).text, NULL, NULL, err), VN_BAD_FILE,
            fragment);
}

/* NULL: there is no warning at all. */
static void assert_warning(const char *text, const char *fragment)
{
    if (fragment)
        check(has_warning(fragment), "no '%s' for %s", fragment, text);
    else
        check(!vn_scene_warning(scene, 0), "%s for %s", vn_scene_warning(scene, 0), text);
}

TEST(each_header_finds_its_coordinates)
{
    /* Each is the point 500, 700, 30. */
    static const char *const cases[][2] = {
        {"N,X,Y,Z\n1,500,700,30\n"},
        {"OBJECTID,POINT_Y,POINT_X,POINT_Z\n1,700,500,30\n"},
        {"Name,Local Northing,Local Easting,Ortho Ht.\na,700,500,30\n"},
        {"id,X error,Y error,Z_std,dZ,posY,posX,posZ\na,1,2,3,4,700,500,30\n"},
        {"Pt,Antenna height,N,E,H\na,2,700,500,30\n"},
        {"X (north),Y (east),H\n700,500,30\n"},
        {"Nr;Hochwert;Rechtswert;Höhe\n1;700;500;30\n"},
        {"#,Y,X,Z\n1,700,500,30\n"},
        {"Lat,Lon,Easting,Northing,Elevation\n51,4,500,700,30\n"},
        {"Y (m) X (m) Z (m) a b\n700 500 30 1 2\n"},
        {"Point ID X Y Z Code\n1 500 700 30 9\n"},
        {"name,x,y,z\n\"a \"\"1,2,3\"\",4\",500,700,30\n"},
        {"x,y,z,nx,ny,nz\n500,700,30,0,0,1\n"},
        {"Job 12 2026 05 17\nN,E,Z\n700,500,30\n", "lines of text"},
        {"Survey north east wing\n500 700 30\n", "lines of text"},
        {"Northing,Easting,Value\n700,500,30\n", "columns 2, 1 and 3"},
        {"X,Y,Z,Easting,Northing,Height\n1,2,3,500,700,30\n", "more than once"},
        {"x,y,depth\n500,700,-30\n", "is a depth"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        vn_extent found = read_table("a.csv", cases[i][0]);
        check(found.count == 1 && vn_equal(vn_pos_metres(&found.min), vn_vec(500, 700, 30)), "%s",
              cases[i][0]);
        assert_warning(cases[i][0], cases[i][1]);
    }
    assert_refused("a.csv", "Point,Northing,Easting\n1,700.5,500.5\n", "no height");
    assert_refused("a.csv", "1,1200000.5,2600000.5\n2,1200007.5,2600003.5\n", "name or number");
}

TEST(units_come_from_the_header_unless_they_are_given)
{
    static const char *const cases[][3] = {
        {"X (ft),Y (ft),Z (ft)\n10,20,30\n", "3.048,6.096,9.144"},
        {"x_mm y_mm z_mm\n10 20 30\n", "0.01,0.02,0.03"},
        {"E [m];N [m];H [cm]\n10;20;30\n", "10,20,0.3"},
        {"X,Y,Z\nin,in,in\n10,20,30\n", "0.254,0.508,0.762"},
        {"X (US survey feet),Y (ftUS),Z (us-ft)\n3937,3937000,0\n", "1200,1200000,0"},
        {"X in metres,Y in metres,Z (NAVD88)\n10,20,30\n", "10,20,30"},
        {"X,Y,Z (ft)\n10,20,30\n", "3.048,6.096,9.144", "only some"},
        {"X (ft),Y (ft),Z (ft)\n2000000,0,0\n", "609600,0,0", "international"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_place(read_table("a.csv", cases[i][0]).min, cases[i][1]);
        assert_warning(cases[i][0], cases[i][2]);
    }
    assert_place(read_with("a.csv", cases[0][0], &VN_INIT(vn_load_options, .unit = 1)).min,
                 "10,20,30");
    assert_place(read_with("a.csv", cases[0][0], &VN_INIT(vn_load_options, .columns = "YXZ")).min,
                 "6.096,3.048,9.144");
    /* The system counts in US survey feet, and must not scale them a second time. */
    assert_place(read_with("a.csv", cases[4][0], &VN_INIT(vn_load_options, .crs = "EPSG:2263")).min,
                 cases[4][1]);
}

TEST(latitude_and_longitude_are_degrees)
{
    vn_extent found = read_table("gps.csv", "Latitude,Longitude,Altitude\n0,30,5\n0,30.001,5\n");
    assert_near(between(found.min, found.max).x, 6378137 * 0.001 * VN_DEGREE, 1e-6);
    assert_true(has_warning("WGS 84"));
}

TEST(no_row_is_lost_or_misread_in_silence)
{
    static const struct {
        const char *text, *warning;
        uint64_t count;
    } cases[] = {{"x,y,z\n1,2,3\nx,y,z\n4,5,6\n", NULL, 2},
                 {"2\n1 2 3\n4 5 6\n", NULL, 2},
                 {"1.5 2 3 top of kerb\n4.5 5 6 lamp 7\n4.5 5 7\n", NULL, 3},
                 {"3\n1 2 3\n4 5 6\n", "seems to count 3 points, but 2", 2},
                 {"1 2 3\n4 5 -9999\n7 8 -3.4028234663852886e+38\n", "skipped 2 rows with", 1},
                 {"1 2 3\n17 4 5 6\n", "1 rows have more or fewer numbers", 2},
                 {"name,x,y,z\na,1,2,3\n#2,4,5,6\n# a remark\n", "skipped 1 points whose", 1},
                 {"x,y,z,class\n1,2,3,ground\n1,2,3,300\n1,2,3,2\n", "2 rows have an unread", 3},
                 {"x,y,z\n1,2,3\n4,5,\n", "skipped 1 rows without", 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        check(read_table("a.txt", cases[i].text).count == cases[i].count, "%s", cases[i].text);
        assert_warning(cases[i].text, cases[i].warning);
    }
    assert_refused("a.csv", "x,y,z\n1,2,3\ny,x,z\n4,5,6\n", "line 3 is a second header");
    read_table("a.csv", "name,x,y,z\n\"2\"\" pipe\",1,2,3\n");
    assert_string_equal(data_of(model)->shapes.items->names[0], "2\" pipe");
}

TEST(each_scan_of_a_pts_has_its_count)
{
    const char *two = "2\n1 2 3 -2048 255 0 0\n2 2 3 0 0 255 0\n1\n4 5 6 2047 0 0 255\n";
    assert_place(read_table("a.pts", two).max, "4,5,6");
    const vn_shape *cloud = data_of(model)->shapes.items;
    assert_true(cloud->count == 3 && cloud->elements[2] == 2 && cloud->colors[2] == 0xffff0000);
    assert_true(cloud->intensities[0] == 0 && cloud->intensities[2] == 65535);
    assert_warning(two, NULL);
    assert_refused("a.pts", "3\n1 2 3\n1\n4 5 6\n", "line 1 counts 3 points, but it has 1");
    assert_refused("a.pts", "1\n1 2 3\n2\n4 5 6\n", "line 3 counts 2 points, but it has 1");
    assert_int_equal(read_table("a.pts", "1\n1 2 3\n4 5 6\n").count, 2);
    assert_true(has_warning("but 2 follow it"));
}

#define POSE "0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
#define FIRST_SCAN                                                                                 \
    "1\n2\n" POSE "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0.5 0 0 0\n1 2 3 0.25 255 0 0\n"

TEST(each_scan_of_a_ptx_stands_where_its_matrix_says)
{
    /* The second scanner's X points north, and it stands at 2600000.125, 1200000, 400. */
    const char *text = FIRST_SCAN "1\n1\n" POSE "0 1 0 0\n-1 0 0 0\n0 0 1 0\n"
                                  "2600000.125 1200000 400 1\n10 1 2 0.75 0 0 255\n";
    vn_extent found = read_table("a.PTX", text);
    assert_int_equal(found.count, 2);
    assert_place(found.min, "1,2,3");
    assert_place(found.max, "2599999.125,1200010,402");
    const vn_shape *clouds = data_of(model)->shapes.items;
    assert_true(clouds[0].elements[0] == 1 && clouds[1].elements[0] == 0);
    assert_int_equal(clouds[1].colors[0], 0xffff0000);
    vn_object second = vn_model_object(scene, model, 1);
    const char *scanner;
    assert_string_equal(name_of(second), "scan 2");
    assert_string_equal(vn_object_property(scene, second, 0, &scanner), "scanner");
    assert_string_equal(scanner, "2600000.125,1200000,400");
    assert_warning(text, NULL);
    assert_refused("a.ptx", FIRST_SCAN "4 5 6 0.5 0 0 0\n", "line 13 should be a scan's count");
    assert_refused("a.ptx", "2\n2\n" POSE "1 0 0 5\n", "translation in its last row");

    /* Only a cut between scans, or within the last number of one, cannot be seen. */
    size_t first_size = strlen(FIRST_SCAN);
    for (size_t cut = 1; cut + 1 < first_size; cut++) {
        vn_scene_clear_warnings(scene);
        vn_status status =
            vn_scene_load(scene, write_bytes("cut.ptx", text, cut).text, NULL, NULL, NULL);
        check(status || has_warning("cut short"), "passed as whole at %zu bytes", cut);
    }
}

TEST(no_corner_of_a_boundary_is_lost_or_moved_in_silence)
{
    static const char *const cases[][2] = {
        {"x,y\n0.5 m,0.5\n9,0\n9,9\n0,9\n", "above the corners, the first at line 2"},
        {"0.5m 0.5m\n9 0\n9 9\n0 9\n", "above the corners, the first at line 1"},
        {"id,x,y\na,9,0\nb,9,9\nc,0,9\nTotal,18,18\n", "rows of totals, the first at line 5"},
        {"Lot 12\nx,y\nft,ft\n9,0\n9,9\n0,9\n"},
        {"x,y\n9,0,1\n9,9,1\n0.5,9,1,2\n"}};
    vn_load_options how = VN_INIT(vn_load_options, .flags = VN_LOAD_AS_LINES);
    for (size_t i = 0; i < COUNT(cases); i++) {
        read_with("a.csv", cases[i][0], &how);
        assert_warning(cases[i][0], cases[i][1]);
    }
    path commas = write_text("a.csv", "x,y\n100,5,200,5\n109,5,200,5\n109,5,209,5\n");
    refused(vn_scene_load(scene, commas.text, &how, NULL, err), VN_BAD_FILE, "line 2 has more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(each_header_finds_its_coordinates),
        IN_SCENE(units_come_from_the_header_unless_they_are_given),
        IN_SCENE(latitude_and_longitude_are_degrees),
        IN_SCENE(no_row_is_lost_or_misread_in_silence),
        IN_SCENE(each_scan_of_a_pts_has_its_count),
        IN_SCENE(each_scan_of_a_ptx_stands_where_its_matrix_says),
        IN_SCENE(no_corner_of_a_boundary_is_lost_or_moved_in_silence)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
