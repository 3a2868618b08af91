/* The command says what it does: formats by extension, rounded text, units and coded warnings. */
#include "support/command.h"

#include <unistd.h>

#define SQUARE(z) "v 0 0 " z "\nv 100 0 " z "\nv 100 100 " z "\nv 0 100 " z "\nf 1 2 3 4\n"

static int write_inputs(void **state)
{
    write_text("ground.obj", "o ground\n" SQUARE("0"));
    write_text("pad.obj", "o pad\n" SQUARE("0.4066179862"));
    write_text("shots.xyz", "30.48 60.96 0.003048\n");
    write_text("road.xml",
               "<LandXML><Units><Metric linearUnit='meter'/></Units><Alignments>"
               "<Alignment name='road' staStart='0'><CoordGeom><Line><Start>0 0</Start>"
               "<End>100 0</End></Line></CoordGeom></Alignment></Alignments></LandXML>");
    return 0;
}

static void prints(const char *line, const char *fragment)
{
    const char *output = run(0, "%s", line);
    check(strstr(output, fragment), "%s: no '%s' in\n%s", line, fragment, output);
}

TEST(an_extension_chooses_the_format_in_any_case)
{
    prints("vernier render ground.obj --size 16x16 -o a.JpEg --id ids && head -c 10 a.JpEg | "
           "tail -c 4 && head -c 4 ids | tail -c 3",
           "JFIFPNG");
    prints("vernier volume ground.obj pad.obj --size 16x16 -o map.v2 && head -c 4 map.v2", "PNG");
    prints("vernier deviate shots.xyz ground.obj -o a.LAS && head -c 4 a.LAS", "LASF");
    prints("vernier section ground.obj --section 5,0,0,1,0,0 -o a.SVG && cat a.SVG", "<svg");
    prints("vernier station road.xml --points shots.xyz -o a.txt && cat a.txt", "station,offset");
}

/* The inputs do not exist, so status 2 shows that nothing was read first. */
TEST(a_format_that_cannot_be_written_is_refused_before_any_work)
{
    static const char *const lines[] = {"render no -o out.csv",
                                        "render no -o out.TIFF",
                                        "render no -o x.png --id out.jpg",
                                        "render no -o x.png --save out.png",
                                        "volume no no -o out.csv",
                                        "measure no --pixel 1,1 2,2 -o out.pdf",
                                        "deviate no no -o out.png",
                                        "deviate no no --report out.DOCX",
                                        "deviate no no --partial out.csv",
                                        "merge no --partial out.html",
                                        "station no --points no -o out.dxf",
                                        "section no --at 1 -o out.png",
                                        "fly no -o out.avi",
                                        "fly no --sheet out.svg"};
    for (size_t i = 0; i < COUNT(lines); i++) {
        run(2, "vernier %s --json", lines[i]);
        assert_string_equal(json_string_value(result("error_code")), "output_format");
        assert_true(said("vernier: out.") && said("is written as ."));
    }
    run(2, "vernier render no -o x.png --id x.png");
    assert_true(said("-o and --id name the same file"));
}

/* The expected figures are 10,000 m2 times the height, and the units' definitions. */
TEST(text_is_rounded_and_has_units)
{
    prints("vernier volume pad.obj ground.obj",
           "cut: 4,066.180 m³\nfill: 0.000 m³\nnet: -4,066.180 m³\narea: 10,000.000 m²\n");
    prints("vernier volume pad.obj ground.obj --out-unit ft", "cut: 5,318.362 yd³\n");
    prints("vernier volume pad.obj ground.obj --out-unit US-FT", "area: 107,638.674 us-ft²\n");
    prints("vernier deviate shots.xyz ground.obj", "mean: 0.00305 m\n");
    prints("vernier deviate shots.xyz ground.obj --out-unit mm", "tolerance: 20.0 mm\n");
    prints("vernier deviate shots.xyz ground.obj --tolerance 1in", "within_tolerance: 100.00%\n");
    prints("vernier station road.xml --at 100ft --offset 3048mm --out-unit ft",
           "station: 1+00.00\noffset: 10.000 ft\nposition: 10,100,0 ft\nbearing: 0.0000°\n");
}

TEST(out_unit_reaches_tables_drawings_and_reports_but_not_json)
{
    prints(
        "vernier deviate shots.xyz ground.obj --out-unit ft -o a.csv --size 64x64 --report a.html "
        "--json",
        "\"mean\": 0.003048,");
    assert_int_equal(json_array_size(result("warnings")), 0);
    prints("cat a.csv", "\n100,200,0.01,0.01,ground\n");
    prints("cat a.html", "<th>Mean, ft");
    prints("cat a.html", "<td>1<td>0.0100<td>0.0100");
    prints("vernier station road.xml --points shots.xyz --out-unit ft -o b.csv && cat b.csv",
           ",200,100,");
    prints("vernier section ground.obj --section 5,0,0,1,0,0 --out-unit mm -o c.dxf && cat c.dxf",
           "\n100000\n");
}

TEST(out_unit_reaches_legends_and_labels)
{
    static const char *const lines[] = {"volume ground.obj pad.obj",
                                        "measure ground.obj --view top --pixel 80,60 120,70"};
    for (size_t i = 0; i < COUNT(lines); i++) {
        run(0, "vernier %s --size 200x150 -o m.png --out-unit m", lines[i]);
        run(0, "vernier %s --size 200x150 -o ft.png --out-unit ft", lines[i]);
        assert_false(same_files("m.png", "ft.png"));
    }
    prints("vernier render --deviation shots.xyz ground.obj --size 32x32 -o m.png --out-unit ft",
           "range: 0.200 ft\n");
}

/* A post stands on the ground, and the only points lie on the ground beside it. */
TEST(a_verdict_says_what_was_not_covered)
{
    write_text("post.obj", "o post\nv 50 50 0\nv 51 50 0\nv 51 50 3\nv 50 50 3\nf 1 2 3 4\n");
    write_text("floor.xyz", "50.5 50.001 0.004\n20 20 0\n80 70 0\n");
    run(3, "vernier deviate floor.xyz ground.obj post.obj --check --partial part.json --json");
    assert_string_equal(json_string_value(result("objects/0/status")), "pass");
    assert_string_equal(json_string_value(result("objects/1/status")), "not covered");
    assert_true(number("objects/1/count") == 1 && number("objects/1/coverage") == 0);
    prints("vernier merge part.json", "status: not covered\n    coverage: 0.00%\n");
    run(0, "vernier deviate floor.xyz ground.obj --check");
    run(3, "vernier deviate floor.xyz ground.obj --check --min-coverage 0.5");
}

TEST(each_warning_has_its_code_and_speaks_of_flags)
{
    run(0, "vernier section ground.obj --section 500,0,0,1,0,0 --z-up --json");
    assert_string_equal(json_string_value(result("warning_codes/0")), "section_empty");
    assert_string_equal(json_string_value(result("warning_codes/1")), "option_has_no_effect");
    assert_string_equal(json_string_value(result("warnings/1")),
                        "--z-up has no effect: no input is glTF");
    run(1, "vernier section ground.obj --section 5,0,0,1,0,0 --z-up --strict -o strict.svg");
    assert_true(said("--z-up has no effect") && access(scratch("strict.svg").text, F_OK) != 0);
    run(2, "vernier info ground.obj --z_up --json");
    assert_true(json_is_array(result("warning_codes")));
}

TEST(a_negative_number_is_a_name_and_no_flag)
{
    write_text("craft.json", "{\"vernier\": 1, \"bodies\": [{\"name\": \"Home\", \"radii\": 1}, "
                             "{\"name\": \"-82\", \"radii\": 1, \"position\": [3, 4, 0]}]}");
    prints("vernier locate -82 craft.json --from Home --time 2000-01-01", "distance: 5.000 m\n");
    run(2, "vernier locate -82x craft.json");
    assert_true(said("'-82x' is not a flag"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(an_extension_chooses_the_format_in_any_case),
        CASE(a_format_that_cannot_be_written_is_refused_before_any_work),
        CASE(text_is_rounded_and_has_units),
        CASE(out_unit_reaches_tables_drawings_and_reports_but_not_json),
        CASE(out_unit_reaches_legends_and_labels),
        CASE(a_verdict_says_what_was_not_covered),
        CASE(each_warning_has_its_code_and_speaks_of_flags),
        CASE(a_negative_number_is_a_name_and_no_flag)};
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
