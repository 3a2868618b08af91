/* LandXML's alignments, other lines and pipes. */
#include "support/support.h"

static vn_object load_xml(const char *body)
{
    clear_scene();
    path file = write_text("lines.xml",
                           "<LandXML><Units><Metric linearUnit='meter' "
                           "diameterUnit='millimeter'/></Units>%s</LandXML>",
                           body);
    return vn_model_object(scene, load(file, NULL), 0);
}

static vn_station at(vn_object alignment, double station, double offset)
{
    vn_station found = {.struct_size = sizeof found};
    ok(vn_alignment_position(scene, alignment, station, 0, offset, &found, err));
    return found;
}

static vn_station locate(vn_object alignment, vn_pos point)
{
    vn_station found = {.struct_size = sizeof found};
    ok(vn_alignment_locate(scene, alignment, &point, &found, err));
    return found;
}

#define SPIRAL(type, end)                                                                          \
    "<Alignment name='A'><CoordGeom><Spiral spiType='" type "' dirStart='1' length='108' "         \
    "radiusStart='INF' radiusEnd='300' rot='cw'><Start>1204699.178387 120671.141545</Start>"       \
    "<PI>1204657.444852 120612.319969</PI><End>" end "</End></Spiral></CoordGeom></Alignment>"

/* Case 17. */
TEST(a_clothoid_meets_its_published_end_and_other_spirals_are_named)
{
    vn_object line = load_xml(SPIRAL("clothoid", "1204642.159378 120579.603128"));
    assert_null(vn_scene_warning(scene, 1)); /* the first says that it has no heights */
    assert_near(
        vn_length(between(at(line, 108, 0).position, place("120579.603128,1204642.159378,0"))), 0,
        3e-6);
    assert_near(at(line, 108, 0).bearing - at(line, 0, 0).bearing, 108 / 600.0 / VN_DEGREE, 1e-10);
    load_xml(SPIRAL("clothoid", "1204642.162378 120579.603128"));
    assert_true(has_warning("misses its stated end by 3.0 mm"));
    line = load_xml(SPIRAL("bloss", "1204642.159378 120579.603128"));
    assert_true(has_warning("'bloss'"));
    refused(vn_alignment_position(scene, line, 50, 0, 0, &VN_INIT(vn_station, 0), err),
            VN_UNSUPPORTED, "bloss");
}

TEST(profiles_and_station_equations)
{
    vn_object line =
        load_xml("<Alignment name='A' staStart='1000'><CoordGeom><Line><Start>0 0</Start><End>0 "
                 "900</End></Line></CoordGeom>"
                 "<StaEquation staInternal='1800' staAhead='1750'/><StaEquation staBack='1790' "
                 "staAhead='5000'/>"
                 "<Profile><ProfAlign><PVI>1000 10</PVI><ParaCurve length='100'>1200 14</ParaCurve>"
                 "<CircCurve radius='2000'>1400 10</CircCurve><UnsymParaCurve lengthIn='40' "
                 "lengthOut='60'>1600 14</UnsymParaCurve>"
                 "<PVI>1900 14</PVI></ProfAlign></Profile></Alignment>");
    assert_place(at(line, 1100, 2.5).position, "100,-2.5,12");
    assert_place(at(line, 1200, 0).position, "200,0,13.5"); /* L (g2 - g1) / 8 below the point */
    assert_near(at(line, 1225, 0).grade, -0.01, 1e-15);
    assert_near(vn_fixed_to_double(at(line, 1410, 0).position.axis[2]),
                10 + 2000 * sqrt(1.0004) - sqrt(2000 * 2000 - 100), 1e-9);
    assert_place(at(line, 1600, 0).position, "600,0,13.76");
    assert_place(at(line, 5010, 0).position, "850,0,14");
    vn_station found = {.struct_size = sizeof found};
    refused(vn_alignment_position(scene, line, 1770, 0, 0, &found, err), VN_BAD_ARGUMENT,
            "`region`");
    refused(vn_alignment_position(scene, line, 3000, 0, 0, &found, err), VN_OUT_OF_RANGE,
            "no station");
    ok(vn_alignment_position(scene, line, 1770, 2, 0, &found, err));
    assert_place(found.position, "820,0,14");
    found = locate(line, place("820,3,14.25"));
    assert_true(found.station == 1770 && found.region == 2 && found.offset == -3 &&
                found.height_error == 0.25 && !found.beyond);
    found = locate(line, place("-5,-1,0"));
    assert_true(found.beyond && found.station == 995 && found.offset == 1 &&
                isnan(found.height_error));
}

TEST(every_public_alignment_meets_its_ends_and_stations_come_back)
{
    static const char *const files[] = {"12d_alignment_utf16", "aplitop_spirals", "m3_alignment",
                                        "openroads_alignment_usft", "landdesktop_subdivision_ft"};
    size_t count = 0;
    uint64_t seed = 17;
    for (size_t f = 0; f < COUNT(files); f++) {
        char name[96];
        snprintf(name, sizeof name, "landxml/%s.xml", files[f]);
        vn_model model = load(public_data(name), NULL);
        vn_object line;
        for (size_t i = 0; (line = vn_model_object(scene, model, i)).id; i++) {
            vn_alignment_info info = {.struct_size = sizeof info};
            if (vn_alignment_get_info(scene, line, &info, NULL))
                continue;
            count++;
            for (int trial = 0; trial < 200; trial++) {
                double station = uniform(&seed, info.start + 5, info.end - 5),
                       offset = uniform(&seed, -2, 2);
                vn_station back = locate(line, at(line, station, offset).position);
                assert_near(back.station, station, 1e-6);
                assert_near(back.offset, offset, 1e-6);
            }
        }
    }
    assert_int_equal(count, 10);
    assert_false(has_warning("misses") || has_warning("from the end") || has_warning("skipped"));
}

static vn_hit cast_down(const char *from)
{
    vn_hit hit = {.struct_size = sizeof hit};
    ok(vn_scene_cast(scene, &(vn_ray){place(from), {0, 0, -1}},
                     &VN_INIT(vn_cast_options, .radius = 0.001), &hit, err));
    assert_int_not_equal(hit.object.id, 0);
    return hit;
}

TEST(parcels_features_breaklines_and_pipes_are_picked_by_name)
{
    load_xml(
        "<CgPoints><CgPoint name='a'>0 10 1</CgPoint><CgPoint name='b'>10 0 1</CgPoint></CgPoints>"
        "<Parcel name='Lot 7'><CoordGeom><Line><Start pntRef='b'/><End pntRef='a'/></Line>"
        "<Curve rot='ccw'><Start pntRef='a'/><Center>0 0</Center><End "
        "pntRef='b'/></Curve></CoordGeom></Parcel>"
        "<PlanFeature name='Fence'><CoordGeom><IrregularLine><PntList3D>0 20 2 0 22 2 4 22 "
        "3</PntList3D></IrregularLine>"
        "<Line><Start pntRef='lost'/><End>1 1</End></Line></CoordGeom></PlanFeature>"
        "<Breakline name='Kerb'><PntList3D>0 30 5 2 30 7</PntList3D></Breakline>"
        "<PipeNetwork><Struct name='S1' elevRim='9' elevSump='4'><Center>0 40</Center><CircStruct "
        "diameter='1000'/>"
        "<Invert refPipe='P' elev='5'/></Struct><Struct name='S2' elevRim='9'><Center>0 "
        "50</Center><Invert refPipe='P' elev='5'/></Struct>"
        "<Pipe name='P' refStart='S1' refEnd='S2'><CircPipe diameter='300'/></Pipe></PipeNetwork>");
    vn_hit arc = cast_down("6,8,50");
    assert_true(strcmp(name_of(arc.object), "Lot 7") == 0 && arc.element == 1);
    assert_place(cast_down("22,2,50").position, "22,2,2.5");
    assert_string_equal(name_of(cast_down("30,1,50").object), "Kerb");
    assert_place(cast_down("45,0,50").position, "45,0,5.3");
    assert_string_equal(name_of(cast_down("40.45,0,50").object), "S1");
    vn_model_extents extents = extents_of(vn_scene_model(scene, 0));
    assert_true(extents.lines.count == 8 && extents.triangles.count == 0 &&
                extents.solids.count > 0);
    assert_true(has_warning("skipped 1 lines"));
}

TEST(a_first_station_or_a_contour_that_is_no_number_is_warned_of)
{
    load_xml("<Alignment name='A' staStart='1+200'><CoordGeom><Line><Start>0 0</Start>"
             "<End>0 9</End></Line></CoordGeom></Alignment>");
    assert_true(has_warning("line 1: alignment 'A' starts at station '1+200'"));
    vn_scene_clear_warnings(scene);
    load_xml("<Contour elev='12,5'><PntList2D>0 0 0 9</PntList2D></Contour>");
    assert_true(has_warning("drawn at 0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_clothoid_meets_its_published_end_and_other_spirals_are_named),
        IN_SCENE(profiles_and_station_equations),
        IN_SCENE(every_public_alignment_meets_its_ends_and_stations_come_back),
        IN_SCENE(parcels_features_breaklines_and_pipes_are_picked_by_name),
        IN_SCENE(a_first_station_or_a_contour_that_is_no_number_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
