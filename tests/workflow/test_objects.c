/* Listing, choosing and colouring objects, through the command. */
#include "support/command.h"

#include <vernier/query.h>
#include <vernier/tools.h>

#include <math.h>

/* Boxes of 1 m by 2 m in plan, 10 m apart, each as high as its number. */
static void write_building(void)
{
    static const struct {
        const char *class, *name, *more;
    } boxes[] = {{"WALL", "North", ""},
                 {"WALLSTANDARDCASE", "=South", ""},
                 {"SLAB", "Floor", ""},
                 {"SPACE", "Hall", ",$,$"},
                 {"BUILDINGELEMENTPART", "Layer", ""}};
    char text[8192];
    int used = 0;
    for (int i = 0, id = 110; i < (int)COUNT(boxes); i++, id += 10)
        used += snprintf(
            text + used, sizeof text - (size_t)used,
            "#%d=IFC%s('guid%d',$,'%s',$,$,#%d,#%d,$,$%s);\n#%d=IFCLOCALPLACEMENT($,#%d);\n"
            "#%d=IFCAXIS2PLACEMENT3D(#%d,$,$);\n#%d=IFCCARTESIANPOINT((%d.,1200000.,0.));\n"
            "#%d=IFCPRODUCTDEFINITIONSHAPE($,$,(#%d));\n"
            "#%d=IFCSHAPEREPRESENTATION(#4,'Body','SweptSolid',(#%d));\n"
            "#%d=IFCEXTRUDEDAREASOLID(#7,$,#8,%d.);\n",
            id, boxes[i].class, i + 1, boxes[i].name, id + 1, id + 4, boxes[i].more, id + 1, id + 2,
            id + 2, id + 3, id + 3, 2600000 + 10 * i, id + 4, id + 5, id + 5, id + 6, id + 6,
            i + 1);
    write_text(
        "b.ifc",
        "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;\n"
        "#1=IFCPROJECT('p',$,'P',$,$,$,$,(#4),#2);\n#2=IFCUNITASSIGNMENT((#3));\n"
        "#3=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);\n"
        "#4=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,#5,$);\n"
        "#5=IFCAXIS2PLACEMENT3D(#6,$,$);\n#6=IFCCARTESIANPOINT((0.,0.,0.));\n"
        "#7=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,1.,2.);\n#8=IFCDIRECTION((0.,0.,1.));\n"
        "#10=IFCBUILDINGSTOREY('s1',$,'Ground',$,$,$,$,$,$,0.);\n"
        "#11=IFCBUILDINGSTOREY('s2',$,'Upper',$,$,$,$,$,$,3.);\n"
        "#12=IFCWALL('w',$,'Layered',$,$,$,$,$,$);\n%s"
        "#20=IFCRELCONTAINEDINSPATIALSTRUCTURE('r1',$,$,$,(#110,#130),#10);\n"
        "#21=IFCRELCONTAINEDINSPATIALSTRUCTURE('r2',$,$,$,(#120,#12),#11);\n"
        "#22=IFCRELAGGREGATES('r3',$,$,$,#10,(#140));\n#23=IFCRELAGGREGATES('r4',$,$,$,#12,(#150));"
        "\n"
        "#30=IFCPROPERTYSINGLEVALUE('Load',$,IFCREAL(-2.5),$);\n"
        "#31=IFCPROPERTYSINGLEVALUE('Say \"it\"',$,IFCLABEL('=1+1'),$);\n"
        "#32=IFCPROPERTYSET('ps',$,'Own',$,(#30,#31));\n"
        "#33=IFCRELDEFINESBYPROPERTIES('r5',$,$,$,(#110),#32);\nENDSEC;\nEND-ISO-10303-21;\n",
        text);
}

/* The names in a list of the last result, sorted, with a space after each. */
static const char *names_in(const char *list)
{
    static const char *const all[] = {"=South", "Floor",   "Ground", "Hall",
                                      "Layer",  "Layered", "North",  "Upper"};
    static char text[128];
    int used = 0;
    text[0] = '\0';
    for (size_t i = 0; i < COUNT(all); i++)
        for (size_t k = 0; k < json_array_size(result(list)); k++)
            if (strcmp(
                    json_string_value(json_object_get(json_array_get(result(list), k), "object")),
                    all[i]) == 0)
                used += snprintf(text + used, sizeof text - (size_t)used, "%s ", all[i]);
    return text;
}

static const char *listed(const char *flags)
{
    run(0, "vernier objects b.ifc --json %s", flags);
    return names_in("objects");
}

static const char *drawn(const char *inputs_and_flags)
{
    run(0,
        "vernier select --rect 0,0,199,49 --size 200x50 --json --eye 2600020,1200000,50 "
        "--target 2600020,1200000,0 --ortho 15 %s",
        inputs_and_flags);
    return names_in("objects");
}

TEST(an_object_has_its_place_bounds_area_and_volume)
{
    write_building();
    assert_string_equal(listed("--where name=Floor"), "Floor ");
    assert_string_equal(json_string_value(result("objects/0/guid")), "guid3");
    assert_string_equal(json_string_value(result("objects/0/class")), "IfcSlab");
    assert_string_equal(json_string_value(result("objects/0/parent")), "Ground");
    assert_true(number("objects/0/min/0") == 2600019.5 && number("objects/0/max/2") == 3);
    assert_true(fabs(number("objects/0/area") - 22) < 1e-12);
    assert_true(fabs(number("objects/0/volume") - 6) < 1e-12);
    listed("--where name=Ground");
    assert_true(json_is_null(result("objects/0/min")) && json_is_null(result("objects/0/volume")));
    listed("");
    assert_true(fabs(number("total_volume") - 2 * (1 + 2 + 3 + 5)) < 1e-9); /* not the room */
}

TEST(conditions_choose_by_class_storey_and_property)
{
    write_building();
    assert_string_equal(listed("--where class=IfcWall"), "=South Layered North ");
    assert_string_equal(listed("--where 'CLASS = slab' --where class=IfcSpace"), "Floor Hall ");
    assert_string_equal(listed("--where class=IfcWall --where storey=ground"), "North ");
    assert_string_equal(listed("--where 'name=*o*th' --where 'name!=N*'"), "=South ");
    assert_string_equal(listed("--where 'load<-2' --where Own.Load=-2.50"), "North ");
    assert_string_equal(json_string_value(result("objects/0/properties/Own.Say \"it\"")), "=1+1");
    assert_string_equal(listed("--where guid=GUID1"), "");
    assert_string_equal(json_string_value(json_array_get(result("warning_codes"), 0)),
                        "nothing_matches");
    run(1, "vernier objects b.ifc --where colour=red");
    assert_true(said("colour"));
    run(2, "vernier objects b.ifc --where IfcWall");
}

TEST(pictures_show_what_is_chosen_and_rooms_only_on_request)
{
    write_building();
    assert_string_equal(drawn("b.ifc --where storey=Ground"), "Floor North ");
    assert_string_equal(drawn("b.ifc --where class=IfcWall"), "=South Layer North ");
    assert_string_equal(drawn("b.ifc --where class!=IfcWall --hide guid3"), "Layer ");
    assert_string_equal(drawn("b.ifc --isolate b --hide Upper"), "Floor North ");
    run(0, "vernier render b.ifc --where class=IfcSpace --color-by name --size 8x8 -o a.png --save "
           "a.json");
    assert_string_equal(drawn("a.json"), "Hall ");
}

/* The upper storey's floor is at 3 m, and its objects stand at 10 m and 40 m along. */
TEST(a_plan_cuts_above_the_floor_and_fits_the_storey)
{
    write_building();
    run(0, "vernier pick b.ifc --plan upper --size 201x101 --pixel 187,50 --json");
    assert_string_equal(json_string_value(result("picks/0/object")), "Layer");
    assert_true(fabs(number("picks/0/position/2") - 4.2) < 1e-9);
    /* Beside a legend it has the left 121 pixels, so what stood at 187 is at 112. */
    run(0, "vernier pick b.ifc --plan upper --color-by class --size 201x101 --pixel 112,50 --json");
    assert_string_equal(json_string_value(result("picks/0/object")), "Layer");
    run(1, "vernier pick b.ifc --plan North --pixel 1,1");
}

TEST(a_table_keeps_text_as_text_and_numbers_as_numbers)
{
    write_building();
    const char *table =
        run(0, "vernier objects b.ifc --where 'name=*th' --out-unit mm -o t.csv >log && cat t.csv");
    assert_non_null(strstr(table, "Own.Load,\"Own.Say \"\"it\"\"\""));
    assert_non_null(strstr(table, "0,North,guid1,IfcWall,Ground,2599999500,1199999000,0,2600000500,"
                                  "1200001000,1000,10000000.0"));
    assert_non_null(strstr(table, ",-2.5,'=1+1\n"));
    assert_non_null(strstr(table, "0,'=South,"));
}

TEST(a_coloured_picture_has_a_legend_that_is_saved)
{
    write_building();
    run(0, "vernier render b.ifc --color-by storey --size 240x120 -o a.png --save a.json");
    run(0, "vernier render a.json -o b.png && cat a.json >&2");
    assert_true(same_files("a.png", "b.png") && said("\"label\": \"Upper\""));
    run(0, "sed 's/\"label\": \"Upper\"/\"label\": \"Lower\"/' a.json >c.json && vernier render "
           "c.json -o c.png");
    assert_false(same_files("a.png", "c.png"));
}

static uint32_t color_of(vn_object object)
{
    vn_object_info info = {.struct_size = sizeof info};
    ok(vn_object_get_info(scene, object, &info, err));
    return info.color;
}

TEST(equal_values_share_a_colour_and_many_numbers_make_ranges)
{
    enum { BOXES = 60 };
    vn_model model = new_model((vn_pos){0});
    vn_object boxes[BOXES];
    for (int i = 0; i < BOXES; i++) {
        char text[16];
        boxes[i] = add_box(model, (vn_box){vn_splat(i), vn_splat(i + 1)}, NULL);
        snprintf(text, sizeof text, "%d", i + 1);
        ok(vn_object_set_property(scene, boxes[i], "size", text, err));
        ok(vn_object_set_property(scene, boxes[i], "side", i % 3 ? "left" : "right", err));
    }
    ok(vn_scene_color_by(scene, &VN_INIT(vn_color_by_options, .key = "side"), err));
    for (int i = 1; i < BOXES; i++)
        assert_int_equal(color_of(boxes[i]) == color_of(boxes[0]),
                         vn_object_matches(scene, boxes[i], "side=right"));
    ok(vn_scene_color_by(scene, &VN_INIT(vn_color_by_options, .key = "size"), err));
    for (int i = 1; i < BOXES; i++)
        assert_int_equal(color_of(boxes[i]) == color_of(boxes[i - 1]), i % 10 != 0);
    assert_string_equal(scene->color_key.labels[1].text, "11 to 20");
    ok(vn_scene_color_by(scene, &VN_INIT(vn_color_by_options, .key = NULL), err));
    assert_true(color_of(boxes[0]) == VN_OWN_COLOR && scene->color_key.count == 0);
}

static void append_box(char *text, size_t size, double low, double high, const char *turned_faces)
{
    size_t used = strlen(text);
    for (int corner = 0; corner < 8; corner++) {
        vn_vec3 at = vn_box_corner((vn_box){vn_splat(low), vn_splat(high)}, corner);
        used += (size_t)snprintf(text + used, size - used, "v %.3f %.3f %.3f\n", at.x, at.y, at.z);
    }
    for (size_t face = 0; face < strlen(turned_faces); face++) {
        const uint32_t *corners = box_faces + 3 * face;
        size_t turned = turned_faces[face] == 'x';
        used += (size_t)snprintf(text + used, size - used, "f %d %d %d\n", (int)corners[0] - 8,
                                 (int)corners[1 + turned] - 8, (int)corners[2 - turned] - 8);
    }
}

/* In f32 the faces of these boxes, 5,000 km out, would be off by up to 0.25 m. */
TEST(volumes_count_cavities_and_not_the_winding)
{
    const double far = 5000000.1;
    char text[8192] = "";
    append_box(text, sizeof text, far, far + 3, "..x....xx...");
    append_box(text, sizeof text, far + 1, far + 2, "xxxxxxxxxxxx");
    append_box(text, sizeof text, far + 5, far + 5.3, "xxxxxxxxxxxx");
    vn_object objects[2] = {vn_model_object(scene, load(write_text("a.obj", "%s", text), NULL), 0)};
    text[0] = '\0';
    append_box(text, sizeof text, 0, 1, "...........");
    objects[1] = vn_model_object(scene, load(write_text("b.obj", "%s", text), NULL), 0);
    double areas[2], volumes[2];
    ok(vn_objects_measure(scene, objects, 2, areas, volumes, err));
    assert_true(fabs(volumes[0] - 26.027) < 1e-7 && fabs(areas[0] - 60.54) < 1e-7);
    assert_true(fabs((float)(far + 5.3) - (float)(far + 5) - 0.3) > 0.1);
    assert_true(isnan(volumes[1]) && areas[1] == 5.5);
}

/* The cavity is an octahedron whose corners are the middles of the cube's faces. */
TEST(a_cavity_may_touch_its_solids_walls)
{
    char text[4096] = "";
    append_box(text, sizeof text, -1, 1, "............");
    path file = write_text("c.obj",
                           "%sv 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
                           "f 9 13 11\nf 11 13 10\nf 10 13 12\nf 12 13 9\nf 9 11 14\nf 11 10 14\nf "
                           "10 12 14\nf 12 9 14\n",
                           text);
    vn_object hollow = vn_model_object(scene, load(file, NULL), 0);
    double area, volume;
    ok(vn_objects_measure(scene, &hollow, 1, &area, &volume, err));
    assert_near(volume, 8 - 4.0 / 3, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_has_its_place_bounds_area_and_volume),
        cmocka_unit_test(conditions_choose_by_class_storey_and_property),
        cmocka_unit_test(pictures_show_what_is_chosen_and_rooms_only_on_request),
        cmocka_unit_test(a_plan_cuts_above_the_floor_and_fits_the_storey),
        cmocka_unit_test(a_table_keeps_text_as_text_and_numbers_as_numbers),
        cmocka_unit_test(a_coloured_picture_has_a_legend_that_is_saved),
        IN_SCENE(equal_values_share_a_colour_and_many_numbers_make_ranges),
        IN_SCENE(volumes_count_cavities_and_not_the_winding),
        IN_SCENE(a_cavity_may_touch_its_solids_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
