/* Sections and stations as files: names, units and coordinate systems. */
#include "support/support.h"

#include <vernier/export.h>

static const vn_section across_x = {.normal = {1, 0, 0}};

static char *section_as(const char *name, const vn_export_options *options)
{
    path file = scratch(name);
    ok(vn_export_section(scene, &across_x, 0.1, options, &VN_INIT(vn_sink, .name = file.text),
                         err));
    return read_bytes(file.text, NULL);
}

static void assert_has(const char *text, const char *fragment)
{
    check(strstr(text, fragment), "'%s' is missing", fragment);
}

/* It crosses x = 0 from y = 0 to y = 3.048, at that height. */
static void add_sheet(vn_model model, const char *name, double height)
{
    double corners[] = {-1, 0, height, 1, 0, height, 0, 3.048, height};
    add(model, name, (vn_geometry){.vertex_count = 3, .positions = corners});
}

TEST(every_name_has_a_layer_of_its_own)
{
    char long_names[2][1024] = {"", ""};
    for (size_t i = 0; i < 200; i++)
        snprintf(long_names[i % 2] + i / 2 * 3, 5, "道%s", i == 199 ? "b" : "");
    const char *const cases[][2] = {{"現況", "現況"},
                                    {"計画", "計画"},
                                    {"Top of kerb", "Top of kerb"},
                                    {"TOP OF KERB", "TOP OF KERB (2)"},
                                    {"Дорога", "Дорога"},
                                    {"дорога", "дорога (2)"},
                                    {"a/b", "a_b"},
                                    {"a:b", "a_b (2)"},
                                    {"a_b (2)", "a_b (2) (2)"},
                                    {"x\n0\nEOF", "x_0_EOF"},
                                    {"\\U+0041^J", "_U+0041_J"}};
    vn_model model = new_model(place("0,0,0"));
    for (size_t i = 0; i < COUNT(cases); i++)
        add_sheet(model, cases[i][0], (double)i);
    add_sheet(model, long_names[0], 20);
    add_sheet(model, long_names[1], 21);
    char *dxf = section_as("names.dxf", NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        char wanted[128];
        snprintf(wanted, sizeof wanted, "AcDbLayerTableRecord\n2\n%s\n", cases[i][1]);
        assert_has(dxf, wanted);
        snprintf(wanted, sizeof wanted, "\n8\n%s\n100\nAcDb3dPolyline\n", cases[i][1]);
        assert_has(dxf, wanted);
    }
    assert_has(dxf, "道道 (2)\n");
    assert_has(dxf, "$ACADVER\n1\nAC1021\n");
    free(dxf);
    char *svg = section_as("names.svg", NULL);
    assert_has(svg, "<title>&#29694;&#27841;</title>");
    assert_has(svg, "and 5 more");
    free(svg);
}

TEST(a_section_is_written_in_the_unit_that_is_asked_for)
{
    add_sheet(new_model(place("0,609600,0")), "slab", 30.48);
    static const struct {
        double unit;
        const char *code, *corner, *caption;
    } cases[] = {{0, "6", "20\n609603.048\n30\n30.48\n", "Metres"},
                 {0.001, "4", "20\n609603048\n30\n30480\n", "Millimetres"},
                 {0.3048, "2", "20\n2000010\n30\n100\n", "Feet"},
                 {VN_US_SURVEY_FOOT, "21", "20\n2000005.99998\n30\n99.9998\n", "US survey feet"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        vn_export_options options = VN_INIT(vn_export_options, .unit = cases[i].unit);
        char *dxf = section_as("unit.dxf", &options), *svg = section_as("unit.svg", &options);
        char units[32];
        snprintf(units, sizeof units, "$INSUNITS\n70\n%s\n", cases[i].code);
        assert_has(dxf, units);
        assert_has(dxf, cases[i].corner);
        assert_has(svg, cases[i].caption);
        if (cases[i].unit == 0.3048) {
            assert_has(svg, "0,2000010,100");
            assert_has(svg, ">2000005</text>"); /* a grid line at a round number of feet */
        }
        free(dxf);
        free(svg);
    }
    path file = scratch("refused.dxf");
    vn_sink sink = VN_INIT(vn_sink, .name = file.text);
    refused(
        vn_export_section(scene, &across_x, 0, &VN_INIT(vn_export_options, .unit = 2), &sink, err),
        VN_BAD_ARGUMENT, "none of m");
    add_sheet(new_model(place("0,1e20,0")), "far", 0);
    refused(vn_export_section(scene, &across_x, 0, &VN_INIT(vn_export_options, .unit = 0.3048),
                              &sink, err),
            VN_OUT_OF_RANGE, "only in metres");
}

static vn_model load_road(const vn_load_options *options)
{
    return load(write_text("road.xml",
                           "<LandXML><Units><Metric linearUnit='meter'/></Units>"
                           "<CoordinateSystem epsgCode='28356'/><Alignment><CoordGeom><Line>"
                           "<Start>0 0</Start><End>100 0</End></Line></CoordGeom><Profile>"
                           "<ProfAlign><PVI>0 0</PVI><PVI>100 0</PVI></ProfAlign></Profile>"
                           "</Alignment></LandXML>"),
                options);
}

TEST(a_drawing_names_the_system_that_its_numbers_are_in)
{
    load_road(NULL);
    char *dxf = section_as("a.dxf", NULL), *svg = section_as("a.svg", NULL);
    assert_has(dxf, "$CUSTOMPROPERTY\n1\nEPSG:28356\n");
    assert_has(svg, "Coordinate system: EPSG:28356");
    load_road(&VN_INIT(vn_load_options, .translate = place("5,0,0")));
    char *moved = section_as("a.svg", NULL);
    char *stated = section_as("a.svg", &VN_INIT(vn_export_options, .crs = "Site <grid>"));
    assert_null(strstr(moved, "EPSG"));
    assert_has(stated, "Site &#60;grid&#62;");
    free(dxf);
    free(svg);
    free(moved);
    free(stated);
}

TEST(stations_are_written_in_feet_with_their_names)
{
    vn_object road = vn_model_object(scene, load_road(NULL), 0);
    vn_model pegs = load(
        write_text("pegs.csv", "name,x,y,z\n杭1,1.524,30.48,0.3048\n\"a,b\",0,3.048,0\n"), NULL);
    path file = scratch("stations.csv");
    ok(vn_export_stations(scene, road, pegs, &VN_INIT(vn_export_options, .unit = 0.3048),
                          &VN_INIT(vn_sink, .name = file.text), err));
    char *csv = read_bytes(file.text, NULL);
    assert_string_equal(csv, "x,y,z,station,offset,height_error,name\n"
                             "5,100,1,100,5,1,杭1\n0,10,0,10,0,0,\"a,b\"\n");
    free(csv);
}

TEST(a_negative_property_does_not_break_its_row)
{
    path site = write_text("site.xml",
                           "<LandXML><Units><Metric linearUnit='meter'/></Units>"
                           "<CgPoints name='a' desc='-1&#10;'><CgPoint>1 2 3</CgPoint></CgPoints>"
                           "</LandXML>");
    vn_object object = vn_model_object(scene, load(site, NULL), 0);
    path file = scratch("objects.csv");
    double none = NAN;
    vn_object_table table =
        VN_INIT(vn_object_table, .objects = &object, .areas = &none, .volumes = &none, .count = 1);
    ok(vn_export_objects(scene, &table, NULL, &VN_INIT(vn_sink, .name = file.text), err));
    char *csv = read_bytes(file.text, NULL);
    assert_has(csv, "\"'-1\n\"");
    free(csv);
}

int main(void)
{
    const struct CMUnitTest tests[] = {IN_SCENE(every_name_has_a_layer_of_its_own),
                                       IN_SCENE(a_section_is_written_in_the_unit_that_is_asked_for),
                                       IN_SCENE(a_drawing_names_the_system_that_its_numbers_are_in),
                                       IN_SCENE(stations_are_written_in_feet_with_their_names),
                                       IN_SCENE(a_negative_property_does_not_break_its_row)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
