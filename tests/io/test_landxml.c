/* Reading LandXML. */
#include "geometry/triangle.h"
#include "support/support.h"

#define METRES "<Units><Metric linearUnit='meter'/></Units>"

static path document(const char *units, const char *body)
{
    return write_text("site.XML", "<LandXML>\n%s\n%s</LandXML>", units, body);
}

TEST(every_linear_unit_converts)
{
    const char *const point = "<CgPoints><CgPoint name='a'>1 2000000 3</CgPoint></CgPoints>";
    const char *cases[][2] = {{"USSurveyFoot", "609601.219202438"},
                              {"foot", "609600"},
                              {"inch", "50800"},
                              {"millimeter", "2000"},
                              {"centimeter", "20000"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char units[128], text[VN_FIXED_TEXT_SIZE];
        snprintf(units, sizeof units, "<Units><Imperial linearUnit='%s'/></Units>", cases[i][0]);
        assert_string_equal(
            vn_fixed_format(extents_of(load(document(point, units), NULL)).points.min.axis[0],
                            text),
            cases[i][1]);
    }
    refused(vn_scene_load(scene, document("", point).text, NULL, NULL, err), VN_BAD_FILE,
            "<Units> element with a linearUnit: state the unit with `unit`");
    assert_place(
        extents_of(load(document("", point), &VN_INIT(vn_load_options, .unit = 0.001))).points.min,
        "2000,0.001,0.003");
}

TEST(faces_survive_gaps_winding_and_faults)
{
    vn_model model = load(
        document(METRES,
                 "<Surfaces><Surface name='A'><Definition><Faces><F i='1'>5 90 p</F><F>5 p 90</F>\n"
                 "<F>5 90 77</F><F>05 90 p</F></Faces><Pnts><P id='5'>20 10 1</P><P id='90'>20 11 "
                 "1</P>\n"
                 "<P id='p' pntRef='BM'/><P id='5'>0 0 0</P><P id='unused'>999 999 "
                 "999</P></Pnts></Definition></Surface>"
                 "<Surface><Definition surfType='grid'><Pnts><P id='5'>0 0 0</P><P id='1'>0 1 "
                 "0</P><P id='2'>1 1 0</P>"
                 "<P id='3'>1 0 0</P></Pnts><Faces><F>5 1 2 "
                 "3</F></Faces></Definition></Surface></Surfaces>"
                 "<CgPoints><CgPoint name='BM'>21 10 2</CgPoint></CgPoints>"),
        NULL);
    const vn_model_data *data = data_of(model);
    assert_true(extents_of(model).triangles.count == 4 && data->shapes.items[0].elements[0] == 1 &&
                data->shapes.items[0].elements[1] == 3);
    assert_place(extents_of(model).triangles.max, "11,21,2");
    vn_vec3 corners[3];
    for (size_t i = 0; i < 2; i++)
        assert_true(vn_part_corners(data, data->parts.items, i, corners) == 3 &&
                    vn_triangle_normal(corners).z == 1);
    assert_true(
        has_warning(
            "skipped 1 faces that are malformed or name a missing point, the first at line 4") &&
        has_warning("reuse an id"));
    assert_string_equal(name_of(vn_model_object(scene, model, 1)), "Surface");
}

TEST(any_namespace_and_encoding_gives_the_same_names)
{
    const char *cases[][3] = {{"windows-1252", "\x80 \xe4", "€ ä"},
                              {"Shift_JIS", "\x93\xb9\x98\x48", "道路"},
                              {"ISO-8859-1", "\xc4", "Ä"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        vn_model model = load(write_text("named.xml",
                                         "<?xml version='1.0' encoding='%s'?><x:LandXML "
                                         "xmlns:x='urn:x'><x:Units><x:Metric linearUnit='meter'/>"
                                         "</x:Units><x:CgPoints name='%s'><x:CgPoint>1 2 "
                                         "3</x:CgPoint></x:CgPoints></x:LandXML>",
                                         cases[i][0], cases[i][1]),
                              NULL);
        assert_string_equal(name_of(vn_model_object(scene, model, 0)), cases[i][2]);
    }
}

/* A surface of separate triangles along x, each `width` wide. */
static void append_surface(char *body, const char *name, const double *starts, size_t count,
                           double width)
{
    body += strlen(body);
    body += sprintf(body, "<Surface name='%s'>", name);
    for (size_t i = 0; i < count; i++)
        body += sprintf(body,
                        "<P id='a%zu'>0 %f 0</P><P id='b%zu'>0 %f 0</P><P id='c%zu'>9 %f "
                        "0</P><F>a%zu b%zu c%zu</F>",
                        i, starts[i], i, starts[i] + width, i, starts[i], i, i, i);
    sprintf(body, "</Surface>");
}

TEST(the_envelope_holds_the_most_elements_and_remote_components_are_named)
{
    char body[4096] = "";
    append_surface(body, "Remote", (double[]){9e6}, 1, 10);
    append_surface(body, "Wide", (double[]){-750e3}, 1, 1500e3);
    append_surface(body, "Mixed", (double[]){-5e6, 100, 200}, 3, 10);
    vn_model model = load(document(METRES, body), NULL);
    assert_true(has_warning("Surface 'Remote'") &&
                has_warning("refused 1 of the 3 elements of Surface 'Mixed'") &&
                !has_warning("Wide"));
    assert_place(extents_of(model).triangles.min, "-750000,0,0");
    assert_place(extents_of(model).triangles.max, "750000,9,0");
    assert_string_equal(name_of(vn_model_object(scene, model, 1)), "Mixed");
    assert_int_equal(data_of(model)->shapes.items[1].elements[0], 1);
    assert_int_equal(extents_of(load(scratch("site.XML"),
                                     &VN_INIT(vn_load_options, .flags = VN_LOAD_KEEP_REMOTE)))
                         .triangles.count,
                     5);

    for (int side = -1; side <= 1; side += 2) { /* a tie goes to the first in the file */
        body[0] = '\0';
        append_surface(body, "First", (double[]){side * 3e6}, 1, 10);
        append_surface(body, "Second", (double[]){-side * 3e6}, 1, 10);
        model = load(document(METRES, body), NULL);
        assert_true(data_of(model)->objects.count == 1 &&
                    strcmp(name_of(vn_model_object(scene, model, 0)), "First") == 0);
    }
    model = load(document(METRES, "<CgPoints><CgPoint name='zero'>0 0 0</CgPoint><CgPoint "
                                  "name='b'>6782000 21530000 1</CgPoint>"
                                  "<CgPoint name='c'>6782001 21530000 1</CgPoint></CgPoints>"),
                 NULL);
    assert_true(has_warning("element 0 'zero'") &&
                strcmp(data_of(model)->shapes.items[0].names[0], "b") == 0);
}

TEST(a_bad_file_is_named_and_loses_nothing)
{
    load(document(METRES "<CoordinateSystem epsgCode='3875'/>",
                  "<CgPoints><CgPoint>1 2 3</CgPoint></CgPoints>"),
         NULL);
    refused(vn_scene_load(scene, write_text("cut.xml", "<LandXML>\n<Units>").text, NULL, NULL, err),
            VN_BAD_FILE, "cut.xml: line 2: bad XML: the file is cut short");
    refused(vn_scene_load(scene, write_text("other.xml", "<kml/>").text, NULL, NULL, err),
            VN_BAD_FILE, "<kml>");
    char deep[1024] = "";
    for (size_t i = 0; i < 200; i++)
        memcpy(deep + 3 * i, "<a>", 4);
    refused(vn_scene_load(scene, document("", deep).text, NULL, NULL, err), VN_OUT_OF_RANGE,
            "nested");
    assert_true(vn_scene_model_count(scene) == 1 && !vn_scene_warning(scene, 0));
    load(document(METRES "<CoordinateSystem epsgCode='3878'/>", ""), NULL);
    assert_true(has_warning("EPSG:3878, is not that of") && has_warning("nothing to draw"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(every_linear_unit_converts), IN_SCENE(faces_survive_gaps_winding_and_faults),
        IN_SCENE(any_namespace_and_encoding_gives_the_same_names),
        IN_SCENE(the_envelope_holds_the_most_elements_and_remote_components_are_named),
        IN_SCENE(a_bad_file_is_named_and_loses_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
