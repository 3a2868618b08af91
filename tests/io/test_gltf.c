/* What glTF files may hold beside plain meshes, and what they get wrong. */
#include "io/gltf_text.h"

static const struct {
    float square[12];
    uint8_t indices[12];
} data = {{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {0, 1, 2, 0, 1, 9, 0, 2, 3, 3, 1, 0}};

/* Accessor 0 is the square's corners, 1 a triangle, 2 that and one with a bad index, and 3 the
   caller's. View 2 has a stride that is too short. */
static path gltf(const char *primitives, const char *accessor, const char *rest)
{
    return write_gltf(
        &data, sizeof data,
        "'bufferViews': [{'buffer': 0, 'byteLength': 48}, {'buffer': 0, 'byteOffset': 48, "
        "'byteLength': 12}, "
        "{'buffer': 0, 'byteLength': 48, 'byteStride': 8}], 'accessors': ["
        "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'}, "
        "{'bufferView': 1, 'componentType': 5121, 'count': 3, 'type': 'SCALAR'}, "
        "{'bufferView': 1, 'componentType': 5121, 'count': 6, 'type': 'SCALAR'}, {%s}], "
        "'meshes': [{'primitives': [%s]}], %s",
        accessor, primitives, rest);
}

#define WITH_INDICES(accessor) "{'attributes': {'POSITION': 0}, 'indices': " #accessor "}"
#define TRIANGLE WITH_INDICES(1)
#define OWN_POINTS "{'attributes': {'POSITION': 3}, 'mode': 0}"
#define NODE(keys) "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0" keys "}]"
#define FLOAT_VEC3 "'componentType': 5126, 'type': 'VEC3', "

TEST(z_is_up_where_the_user_says_so)
{
    path file = gltf(TRIANGLE, "",
                     NODE(", 'translation': [0, 0, 250]") ", 'extensions': {'CESIUM_RTC': "
                                                          "{'center': [576000, 5188000, 0]}}");
    assert_place(extents_of(load(file, NULL)).triangles.max, "576001,5187750,1");
    vn_model model = load(file, &VN_INIT(vn_load_options, .flags = VN_LOAD_Z_UP));
    assert_place(extents_of(model).triangles.max, "576001,5188001,250");
}

TEST(skipped_faces_keep_their_numbers)
{
    assert_elements(load_alone(gltf(WITH_INDICES(2) ", " TRIANGLE, "", NODE(""))), "0 2");
    assert_elements(
        load_alone(gltf(
            WITH_INDICES(3) ", {'indices': 2}, " TRIANGLE,
            "'bufferView': 1, 'byteOffset': 3, 'componentType': 5121, 'count': 3, 'type': 'SCALAR'",
            NODE(""))),
        "3");
}

TEST(a_primitive_keeps_only_the_vertices_that_it_uses)
{
    vn_model model = load_alone(gltf(
        WITH_INDICES(3),
        "'bufferView': 1, 'byteOffset': 9, 'componentType': 5121, 'count': 3, 'type': 'SCALAR'",
        NODE("")));
    const vn_shape *shape = shape_of(model, 0);
    assert_memory_equal(shape->indices, ((uint32_t[]){2, 1, 0}), 12);
    assert_memory_equal(shape->positions, ((double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}), 72);
}

TEST(sparse_values_may_come_in_any_order)
{
    vn_model model = load_alone(
        gltf(OWN_POINTS,
             FLOAT_VEC3
             "'count': 4, 'sparse': {'count': 2, 'indices': {'bufferView': 1, 'byteOffset': 9, "
             "'componentType': 5121}, 'values': {'bufferView': 0, 'byteOffset': 12}}",
             NODE("")));
    assert_memory_equal(shape_of(model, 0)->positions,
                        ((double[]){0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0}), 96);
}

TEST(textures_of_other_formats_cost_no_geometry)
{
    static const char *const extensions[] = {"KHR_texture_basisu", "EXT_texture_webp",
                                             "EXT_texture_avif"};
    for (size_t i = 0; i < COUNT(extensions); i++) {
        char rest[512];
        snprintf(
            rest, sizeof rest,
            NODE("") ", 'extensionsRequired': ['%s'], 'images': [{'uri': 'x'}], 'textures': "
                     "[{'extensions': {'%s': {'source': 0}}}], "
                     "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]",
            extensions[i], extensions[i]);
        vn_model model = load_alone(
            gltf("{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}", "", rest));
        assert_int_equal(extents_of(model).triangles.count, 1);
        assert_warned(extensions[i]);
    }
}

TEST(an_image_that_is_listed_twice_is_held_once)
{
    write_pixel("red.png", RED);
    vn_model model = load_alone(
        gltf("{'attributes': {'POSITION': 0, 'TEXCOORD_0': 3}, 'indices': 1, 'material': 0}",
             "'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC2'",
             NODE("") ", 'materials': [{'emissiveTexture': {'index': 0}, 'normalTexture': "
                      "{'index': 1}}], "
                      "'textures': [{'source': 0}, {'source': 1}], 'images': [{'uri': 'red.png'}, "
                      "{'uri': 'red.png'}]"));
    const vn_texture *maps = shape_of(model, 0)->material.maps;
    assert_true(maps[VN_EMISSIVE_MAP].image == 1 && maps[VN_NORMAL_MAP].image == 1);
    assert_int_equal(data_of(model)->images.count, 1);
}

TEST(a_file_without_a_scene_shows_its_roots)
{
    vn_model model = load_alone(
        gltf(TRIANGLE, "", "'nodes': [{'mesh': 0}, {'children': [0], 'translation': [5, 0, 0]}]"));
    assert_true(extents_of(model).triangles.count == 1);
    assert_place(extents_of(model).triangles.min, "5,0,0");
}

TEST(what_is_not_read_is_named)
{
    static const char *const cases[][4] = {
        {TRIANGLE, "",
         "'scene': 1, 'scenes': [{'nodes': [0, 1]}, {'nodes': [2]}], 'nodes': [{'mesh': 0}, "
         "{'mesh': 0}, {'mesh': 0}]",
         "2 nodes with meshes that are not in its default scene"},
        {TRIANGLE, "", NODE(", 'skin': 0"), "skins are not applied"},
        {TRIANGLE, "", NODE(", 'rotation': [1, 0, 0, 1]"), "not a unit quaternion"},
        {TRIANGLE, "",
         NODE(", 'translation': [1, 2, 3], 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]"),
         "nodes[0] has a matrix"},
        {"{'attributes': {'POSITION': 0}}", "", NODE(""), "4 corners"},
        {"{'attributes': {'POSITION': 0}, 'indices': 1, 'targets': [{'POSITION': 0}]}", "",
         NODE(""), "morph targets"},
        {"{'attributes': {'POSITION': 0, '_HEAT': 0}, 'indices': 1}", "", NODE(""), "_HEAT"},
        {TRIANGLE ", " OWN_POINTS, FLOAT_VEC3 "'count': 4", NODE(""), "without positions"},
        {"{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}", "",
         NODE("") ", 'materials': [{'emissiveFactor': [1, 0]}]", "emissiveFactor is not 3 numbers"},
        {"{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}", "",
         NODE("") ", 'materials': [{'emissiveTexture': {'index': 0}}], 'textures': [{'source': "
                  "0}], 'images': [{'uri': 'red.png'}]",
         "no texture coordinates"}};
    write_pixel("red.png", RED);
    for (size_t i = 0; i < COUNT(cases); i++) {
        vn_model_extents found =
            extents_of(load_alone(gltf(cases[i][0], cases[i][1], cases[i][2])));
        assert_true(found.triangles.count == 1 && found.points.count == 0);
        assert_warned(cases[i][3]);
    }
    load_alone(gltf(TRIANGLE, "", "'scenes': [{'nodes': [0]}], 'nodes': [{}]"));
    assert_warned("1 meshes that no node uses");
    vn_model model =
        load_alone(gltf(TRIANGLE, "",
                        NODE(", 'rotation': [0.7071, 0, 0, 0.7071], 'extensions': "
                             "{'EXT_mesh_gpu_instancing': {'attributes': {'_ID': 1}}}")));
    assert_int_equal(extents_of(model).triangles.count, 1);
    assert_silent();
}

TEST(what_would_put_geometry_in_the_wrong_place_is_refused)
{
    static const char *const cases[][3] = {
        {"", NODE(", 'translation': [1, 2]"), "nodes[0]: translation is not 3 numbers"},
        {"", NODE(", 'scale': [1, '2', 3]"), "scale is not 3 numbers"},
        {"", NODE(", 'matrix': [1,0,0,7, 0,1,0,8, 0,0,1,9, 0,0,0,1]"), "by columns"},
        {"", NODE("") ", 'extensions': {'CESIUM_RTC': {'center': [1, 2]}}", "center is not 3"},
        {FLOAT_VEC3 "'bufferView': 2, 'count': 3", NODE(""), "byteStride of 8"},
        {FLOAT_VEC3 "'bufferView': 0, 'count': 3, 'byteOffset': '12'", NODE(""),
         "byteOffset is not"},
        {FLOAT_VEC3 "'bufferView': 0.5, 'count': 3", NODE(""), "bufferViews[0.5]"},
        {FLOAT_VEC3 "'bufferView': 0", NODE(""), "no count"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_bad_file(gltf(*cases[i][0] ? OWN_POINTS : TRIANGLE, cases[i][0], cases[i][1]),
                        cases[i][2]);
}

static path write_container(const char *json)
{
    uint32_t size = (uint32_t)strlen(json) + 2; /* with zeros to pad it */
    uint32_t words[256] = {0x46546c67, 2, 20 + size, size, 0x4e4f534a};
    memcpy(words + 5, json, strlen(json) + 1);
    return write_bytes("a.glb", words, 20 + size);
}

#define POINT_NAMED(name)                                                                          \
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": "  \
    "0, \"name\": \"" name "\"}], \"meshes\": [{\"primitives\": [{\"mode\": 0, \"attributes\": "   \
    "{\"POSITION\": 0}}]}], \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, "         \
    "\"count\": 1, \"type\": \"VEC3\"}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 12}], " \
    "\"buffers\": [{\"byteLength\": 12, \"uri\": \"data:;base64,AAAAAAAAAAAAAAAA\"}]}"

TEST(the_text_of_a_container_may_have_a_mark_or_another_encoding)
{
    static const char *const texts[] = {POINT_NAMED("Tür"), "\xef\xbb\xbf" POINT_NAMED("Tür"),
                                        POINT_NAMED("T\xfcr")};
    refused(vn_scene_load(scene, write_container(texts[2]).text, NULL, NULL, err), VN_BAD_FILE,
            "`encoding`");
    for (size_t i = 0; i < COUNT(texts); i++) {
        vn_model model =
            load(write_container(texts[i]), &VN_INIT(vn_load_options, .encoding = "windows-1252"));
        assert_string_equal(name_of(vn_model_object(scene, model, 0)), "Tür");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(z_is_up_where_the_user_says_so),
        IN_SCENE(skipped_faces_keep_their_numbers),
        IN_SCENE(a_primitive_keeps_only_the_vertices_that_it_uses),
        IN_SCENE(sparse_values_may_come_in_any_order),
        IN_SCENE(textures_of_other_formats_cost_no_geometry),
        IN_SCENE(an_image_that_is_listed_twice_is_held_once),
        IN_SCENE(a_file_without_a_scene_shows_its_roots),
        IN_SCENE(what_is_not_read_is_named),
        IN_SCENE(what_would_put_geometry_in_the_wrong_place_is_refused),
        IN_SCENE(the_text_of_a_container_may_have_a_mark_or_another_encoding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
