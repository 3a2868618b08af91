/* measure, deviate, volume, station and section, end to end. */
#include "support/command.h"

#include <laszip/laszip_api.h>

static const las_point shots[] = {{{1000, 1000, 1011}, {1, 2, 3}, 2},
                                  {{2000, 1000, 950}, {4, 5, 600}, 2},
                                  {{3000, 1000, 9000}, {7, 8, 9}, 5},
                                  {{4000, 1000, 1500}, {0}, 2, true}};

static int write_inputs(void **state)
{
    write_text("deck.obj", "o =cmd|<b>\"x\",y\nv 21530000 6782000 1\nv 21530010 6782000 1\n"
                           "v 21530010 6782010 1\nv 21530000 6782010 1\nf 1 2 3 4\n");
    write_text("far.obj",
               "v 21530100 6782000 1\nv 21530110 6782000 1\nv 21530110 6782010 1\nf 1 2 3\n");
    write_text("ramp.obj", "v 21530000 6782000 0\nv 21530010 6782000 4\nv 21530010 6782010 4\nv "
                           "21530000 6782010 0\nf 1 2 3 4\n");
    write_text(
        "road.xml",
        "<LandXML><Units><Imperial linearUnit='foot'/></Units><Alignment name='R' staStart='1000'>"
        "<CoordGeom><Line><Start>0 0</Start><End>500 "
        "0</End></Line></CoordGeom></Alignment></LandXML>");
    write_las("scan.laz", (las_spec){7, .offset = {21530000, 6782000}}, shots, COUNT(shots));
    return 0;
}

static void assert_file_has(const char *name, const char *fragment)
{
    char *text = read_bytes(scratch(name).text, NULL);
    check(strstr(text, fragment), "%s lacks '%s'", name, fragment);
    free(text);
}

TEST(measure_snaps_and_draws)
{
    run(0, "vernier measure ramp.obj --view top --ortho 20 --size 200x200 --snap --pixel 52,148 "
           "--pixel 147,151 -o m.png --json");
    assert_true(number("horizontal") == 10 && number("vertical") == 4 &&
                number("points/1/0") == 21530010);
    assert_string_equal(json_string_value(result("labels/2/name")), "10.770 m   40.00%");
    run(1, "vernier measure ramp.obj --pixel 0,0 --pixel 1,1");
    assert_true(said("nothing to measure at --pixel 0,0"));
}

TEST(deviate_filters_checks_and_writes_csv)
{
    run(3, "vernier deviate scan.laz deck.obj --max-distance 1 --check -o d.csv --json");
    assert_true(number("count") == 2 && number("unmatched") == 1 && number("left_out") == 1);
    assert_true(number("min") == -0.05 && number("within_tolerance") == 0.5 &&
                number("objects/0/model") == 1);
    assert_file_has(
        "d.csv", "x,y,z,deviation,object\n21530001,6782001,1.011,0.011,\"'=cmd|<b>\"\"x\"\",y\"\n");
    assert_file_has("d.csv", "\n21530003,6782001,9,,\n");
    run(0, "vernier deviate scan.laz deck.obj --classes 2 --tolerance 50mm --check");
    run(3, "vernier deviate scan.laz deck.obj far.obj --classes 2 --tolerance 50mm --check --json");
    assert_string_equal(json_string_value(result("objects/1/status")), "not covered");
    run(0, "vernier deviate ramp.obj deck.obj --mode vertical --translate 8.18kpc,0,0 --json");
    assert_true(number("count") == 4 && number("mean") == 1);
    run(1, "vernier deviate scan.laz deck.obj -o scan.laz");
    run(1, "vernier deviate ramp.obj deck.obj --classes 2 -o d.csv");
    assert_true(said("no classes"));
    assert_file_has("d.csv", "0.011");
}

TEST(las_output_keeps_every_attribute_and_can_be_deviated_again)
{
    run(0, "vernier deviate scan.laz ramp.obj -o first.las && vernier deviate first.las deck.obj "
           "-o again.laz");
    laszip_POINTER reader;
    laszip_point_struct *point;
    laszip_header_struct *header;
    check(!(laszip_create(&reader) ||
            laszip_open_reader(reader, scratch("again.laz").text, &(laszip_BOOL){0}) ||
            laszip_get_point_pointer(reader, &point) || laszip_get_header_pointer(reader, &header)),
          "again.laz cannot be read");
    assert_true(header->extended_number_of_point_records == 3 && point->num_extra_bytes == 8);
    assert_string_equal(
        (char *)header->vlrs[header->number_of_variable_length_records - 1].data + 4, "deviation");
    for (size_t i = 0; i < 3; i++) {
        double deviation;
        assert_false(laszip_read_point(reader));
        memcpy(&deviation, point->extra_bytes, sizeof deviation);
        assert_near(deviation, shots[i].xyz[2] / 1000.0 - 1, 1e-12);
        assert_true(point->X == shots[i].xyz[0] && point->intensity == i &&
                    point->rgb[2] == shots[i].rgb[2] &&
                    point->extended_classification == shots[i].class);
    }
    laszip_close_reader(reader);
    laszip_destroy(reader);
}

TEST(a_scan_longer_than_a_round_is_streamed_in_order)
{
    run(0, "seq -f '21530005 6782005 %%.0fe-3' 1 600000 > long.xyz && vernier deviate long.xyz "
           "deck.obj -o long.las");
    run(0, "vernier deviate long.las deck.obj -o long.csv --json");
    assert_true(number("count") == 600000 && number("mean") == 299.0005);
    assert_string_equal(run(0, "sed -n 550001p long.csv | cut -d, -f3,4"), "550,549\n");
}

TEST(the_report_is_whole_with_and_without_an_adapter)
{
    run(0, "vernier deviate scan.laz deck.obj --size 320x180 --report r.html");
    assert_file_has("r.html", "data:image/png;base64,iVBOR");
    assert_file_has("r.html", "=cmd|&#60;b&#62;");
    char hash[65];
    snprintf(hash, sizeof hash, "%s", run(0, "sha256sum scan.laz"));
    assert_file_has("r.html", hash);
    run(0, "VK_DRIVER_FILES=none vernier deviate scan.laz deck.obj --report r.html");
    assert_file_has("r.html", "no graphics adapter");
    assert_file_has("r.html", "Histogram");
}

TEST(volume_station_and_section)
{
    run(0, "vernier volume deck.obj ramp.obj --size 320x180 -o map.png --json");
    assert_near(fabs(number("cut") - 12.5) + fabs(number("fill") - 112.5) +
                    fabs(number("net") - 100) + fabs(number("area") - 100),
                0, 1e-10);
    run(0, "vernier station road.xml --at 12+00 --offset -2 --json");
    assert_true(number("position/0") == -2 && number("position/1") == 60.96 &&
                number("bearing") == 0);
    write_text("pegs.csv", "name,x,y,z\nP1,1.5,10,3\n");
    run(0, "vernier station road.xml --points pegs.csv -o pegs-out.csv --json");
    assert_true(number("points/0/station") == 314.8 && number("points/0/offset") == 1.5);
    assert_file_has("pegs-out.csv", "1.5,10,3,314.8,1.5,,P1\n");
    run(0,
        "vernier section ramp.obj deck.obj --section 21530002.5,6782000,0,1,0,0 -o s.dxf --json");
    assert_true(number("count") == 2 && json_array_size(result("curves/0/points")) == 3 &&
                number("curves/0/points/1/2") == 1);
    assert_file_has("s.dxf", "10\n21530002.5\n20\n6782010\n30\n1\n");
    run(0, "vernier section deck.obj --section 21530002.5,6782000,0,1,0,0 -o s.svg");
    assert_file_has("s.svg", "21530002.5,6782010,1");
    assert_file_has("s.svg", "=cmd|&#60;b&#62;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(measure_snaps_and_draws),
        CASE(deviate_filters_checks_and_writes_csv),
        CASE(las_output_keeps_every_attribute_and_can_be_deviated_again),
        CASE(a_scan_longer_than_a_round_is_streamed_in_order),
        CASE(the_report_is_whole_with_and_without_an_adapter),
        CASE(volume_station_and_section),
    };
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
