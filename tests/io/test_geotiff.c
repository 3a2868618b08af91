/* GeoTIFF, and draping. GDAL wrote the two seeds: heights of 100 + column / 2 + row in deflated
   big-endian tiles, and a photo in JPEG, red above blue, with its last quarter masked. */
#include "base/color.h"
#include "scene/provenance.h"
#include "support/tiff_writer.h"

#include <jansson.h>

#define HEIGHTS ((path){"tests/fuzz/seeds/geotiff.tif"})
#define PHOTO ((path){"tests/fuzz/seeds/geotiff.photo.tif"})
#define GREY {262, 1}
#define RGB {262, 2}
/* Cells of 10 m, from 1000, 2000. */
#define PLACED DOUBLES_TAG(33550, 10, 10, 0), DOUBLES_TAG(33922, 0, 0, 0, 1000, 2000, 0)
#define FLOATS TIFF_SIZE(2, 2, 1, 32, 3), GREY

static const float four_floats[] = {1, 2, 3, 4};

static vn_hit hit_at(double x, double y)
{
    vn_hit hit = {.struct_size = sizeof hit};
    ok(vn_scene_cast(scene, &(vn_ray){vn_pos_of(vn_vec(x, y, 9e4)), {0, 0, -1}}, NULL, &hit, err));
    return hit;
}

/* NaN where there is a hole. */
static double height_at(double x, double y)
{
    vn_hit hit = hit_at(x, y);
    return hit.object.id ? vn_pos_metres(&hit.position).z : NAN;
}

static vn_model read_tiff(const void *pixels, size_t size, const tiff_tag *tags)
{
    clear_scene();
    return load(write_tiff("a.tif", pixels, size, tags), NULL);
}

static void assert_spans(vn_model model, const char *min, const char *max)
{
    assert_place(extents_of(model).triangles.min, min);
    assert_place(extents_of(model).triangles.max, max);
}

TEST(tiles_are_scaled_and_no_data_is_a_hole)
{
    vn_model model = load(HEIGHTS, NULL);
    assert_int_equal(extents_of(model).triangles.count, 2 * 19 * 17 - 1);
    assert_near(height_at(500001 + 2 * 17.5, 5999999 - 2 * 16.25), 100 + 17.5 / 2 + 16.25, 1e-9);
    assert_true(isnan(height_at(500001.1, 5999998.9)) && !vn_scene_warning(scene, 0));
    assert_string_equal(data_of(model)->provenance->crs, "EPSG:32632");

    size_t size;
    char *bytes = read_bytes(HEIGHTS.text, &size);
    write_text("copy.tif.aux.xml", "<PAMDataset><SRS>\n</SRS></PAMDataset>");
    model = load(write_bytes("copy.tif", bytes, size), NULL);
    free(bytes);
    check(data_of(model)->provenance->crs, "an empty <SRS> hides the file's own system");
}

TEST(each_kind_of_sample_gives_its_value)
{
    static const struct {
        uint32_t bits, format;
        uint8_t bytes[32];
        double first, last;
    } kinds[] = {{8, 2, {0x80, 0, 0, 0x7f}, -128, 127},
                 {16, 2, {0xfe, 0xff, [6] = 0x34, 0x12}, -2, 0x1234},
                 {12, 1, {0xab, 0xc0, 0, 0, 0x01, 0x23}, 0xabc, 0x123},
                 {32, 1, {0, 0, 1, [12] = 7}, 65536, 7},
                 {64, 2, {0xfd, 255, 255, 255, 255, 255, 255, 255, [24] = 9}, -3, 9},
                 {16, 3, {0x00, 0xc1, [6] = 0x00, 0x34}, -2.5, 0.25},
                 {64, 3, {[6] = 0xf8, 0x3f, [30] = 0x24, 0xc0}, 1.5, -10}};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        read_tiff(kinds[i].bytes, kinds[i].bits / 2,
                  TIFF_TAGS(TIFF_SIZE(2, 2, 1, kinds[i].bits, kinds[i].format), GREY, PLACED));
        assert_near(height_at(1005, 1995), kinds[i].first, 1e-6);
        assert_near(height_at(1015, 1985), kinds[i].last, 1e-6);
        assert_true(has_warning("taken as heights") == (kinds[i].bits == 12));
    }
    read_tiff((float[]){-9999, 2, 3, 4}, 16, TIFF_TAGS(FLOATS, PLACED));
    assert_true(isnan(height_at(1006, 1994)) && has_warning("1 cells have a usual one"));
}

TEST(every_way_of_placing_it)
{
    assert_spans(read_tiff(four_floats, 16, TIFF_TAGS(FLOATS, PLACED)), "1005,1985,1",
                 "1015,1995,4");
    assert_spans(read_tiff(four_floats, 16,
                           TIFF_TAGS(FLOATS, PLACED, SHORTS_TAG(34735, 1, 1, 0, 1, 1025, 0, 1, 2))),
                 "1000,1990,1", "1010,2000,4");
    /* Columns run along (3, 4) and rows along (-4, 3), which is the mirror of the usual. */
    vn_model turned = read_tiff(
        four_floats, 16,
        TIFF_TAGS(FLOATS, DOUBLES_TAG(34264, 3, -4, 0, 100, 4, 3, 0, 200, 0, 0, 0, 0, 0, 0, 0, 1)));
    assert_near(height_at(100 - 1, 200 + 7), 2.5, 1e-9);
    assert_near(height_at(100 + 3 * 1.25 - 4 * 0.75, 200 + 4 * 1.25 + 3 * 0.75), 2.25, 1e-9);
    vn_vec3 c[3] = {0};
    vn_part_corners(data_of(turned), data_of(turned)->parts.items, 0, c);
    assert_true(vn_cross(vn_sub(c[1], c[0]), vn_sub(c[2], c[0])).z > 0);

    path bare = write_tiff("bare.tif", four_floats, 16, TIFF_TAGS(FLOATS));
    refused(vn_scene_load(scene, bare.text, NULL, NULL, err), VN_BAD_FILE, "world file");
    write_text("bare.tfw", "2\n0\n0\n-3\n50\n60\n");
    assert_spans(load(bare, NULL), "50,57,1", "52,60,4");
    write_text("bare.tif.aux.xml",
               "<PAMDataset><GeoTransform>0, 2, 0, 8, 0, -2</GeoTransform><PAMRasterBand band='1'>"
               "<NoDataValue>1</NoDataValue><Offset>10</Offset></PAMRasterBand></PAMDataset>");
    assert_spans(load(bare, NULL), "1,5,12", "3,7,14");
    write_tiff("bare.tif.msk", (uint8_t[]){1, 1, 1, 0}, 4,
               TIFF_TAGS(TIFF_SIZE(2, 2, 1, 8, 1), GREY));
    assert_int_equal(extents_of(load(bare, NULL)).points.count, 2);
}

TEST(units_come_from_keys_and_notes)
{
    vn_model model =
        read_tiff(four_floats, 16,
                  TIFF_TAGS(FLOATS, PLACED,
                            SHORTS_TAG(34735, 1, 1, 0, 2, 3076, 0, 1, 9002, 4099, 0, 1, 9001)));
    assert_near(data_of(model)->bounds.max.x, 1015 * 0.3048, 1e-12);
    assert_near(data_of(model)->bounds.max.z, 4, 0);
    model = read_tiff(four_floats, 16,
                      TIFF_TAGS(FLOATS, PLACED,
                                TEXT_TAG(42112, "<GDALMetadata><Item sample='0' role='unittype'>US "
                                                "survey foot</Item></GDALMetadata>")));
    assert_near(data_of(model)->bounds.max.z, 4 * 1200.0 / 3937, 1e-15);
}

static const uint32_t *pixels_of(vn_model model)
{
    assert_int_equal(data_of(model)->images.count, 1);
    return data_of(model)->images.items[0].pixels;
}

static void assert_color(uint32_t found, uint32_t rgb)
{
    for (int channel = 0; channel < 4; channel++)
        assert_near(vn_channel(found, channel), vn_channel(vn_hex_color(rgb), channel), 3);
}

TEST(photos_keep_their_colours)
{
    vn_model model = load(PHOTO, NULL);
    assert_spans(model, "500000,5999808,0", "500192,6000000,0");
    assert_color(pixels_of(model)[96 * 10 + 70], 0xdc0000);
    assert_color(pixels_of(model)[96 * 90 + 5], 0x0000dc);
    assert_int_equal(pixels_of(model)[72], 0);

    const uint32_t *pixels = pixels_of(
        read_tiff((uint8_t[]){7, 200}, 2,
                  TIFF_TAGS(TIFF_SIZE(2, 1, 1, 8, 1), GREY, PLACED, TEXT_TAG(42113, "7"))));
    assert_true(pixels[0] == 0 && pixels[1] == vn_hex_color(0xc8c8c8));
    pixels = pixels_of(read_tiff((uint8_t[]){0x40}, 1,
                                 TIFF_TAGS(TIFF_SIZE(2, 1, 1, 1, 1), {262, 3}, PLACED,
                                           SHORTS_TAG(320, 0x1111, 0, 0x2222, 0xffff, 0x3333, 0))));
    assert_true(pixels[0] == vn_hex_color(0x112233) && pixels[1] == vn_hex_color(0x00ff00));
    /* 12 bits in samples of 16, and an alpha that has all 16. */
    pixels = pixels_of(read_tiff((uint16_t[]){4095, 2048, 0, 65535, 9, 9, 9, 0}, 16,
                                 TIFF_TAGS(TIFF_SIZE(2, 1, 4, 16, 1), RGB, {338, 2}, PLACED)));
    assert_true(pixels[0] == vn_hex_color(0xff8000) && pixels[1] == 0);
}

TEST(past_the_budget_a_picture_is_reduced_and_a_measurement_is_not)
{
    static int16_t ramp[100 * 100];
    for (size_t i = 0; i < COUNT(ramp); i++)
        ramp[i] = (int16_t)(i % 100);
    path grid = write_tiff("large.tif", ramp, sizeof ramp,
                           TIFF_TAGS(TIFF_SIZE(100, 100, 1, 16, 2), GREY, PLACED));
    vn_load_options tight = VN_INIT(vn_load_options, .memory = 1);
    refused(vn_scene_load(scene, grid.text, &tight, NULL, err), VN_OUT_OF_RANGE,
            "all of its 100 by");

    vn_deviation *job;
    vn_deviation_statistics found = {.struct_size = sizeof found};
    add_quad(new_model((vn_pos){0}), vn_vec(1500, 1500, 0), vn_vec(600, 0, 0), vn_vec(0, 600, 0),
             NULL);
    ok(vn_deviation_create(scene, NULL, &job, err));
    ok(vn_deviation_add_file(job, grid.text, &tight, NULL, NULL, err));
    ok(vn_deviation_get_statistics(job, vn_deviation_object_count(job), &found, err));
    assert_int_equal(found.count, COUNT(ramp));
    assert_near(found.mean, 49.5, 1e-6);
    vn_deviation_destroy(job);

    clear_scene();
    tight.flags = VN_LOAD_MAY_REDUCE;
    assert_spans(load(grid, &tight), "1005,1015,0", "1985,1995,98");
    assert_true(has_warning("shown with 50 by 50"));
    refused(vn_deviation_create(scene, NULL, &job, err), VN_UNSUPPORTED, "needs all cells");

    tight.flags = VN_LOAD_AS_PICTURE;
    assert_int_equal(pixels_of(load(grid, &tight))[20], vn_hex_color(0x292929)); /* 40.5 */
    vn_model photo = load(PHOTO, &tight);
    assert_true(has_warning("48 by 48 from an overview") && pixels_of(photo)[36] == 0);
    assert_spans(photo, "500000,5999808,0", "500192,6000000,0");
}

/* ---- Draping ---- */

/* The texture's colour at the vertex that is there. */
static uint32_t draped_color(vn_model model, double x, double y)
{
    const vn_model_data *data = data_of(model);
    const vn_shape *shape = data->shapes.items;
    uint32_t number = shape->material.maps[VN_BASE_COLOR_MAP].image;
    check(number && shape->uvs, "it is not draped");
    const vn_image_data *image = &data->images.items[number - 1];
    size_t i = 0;
    while (shape->positions[i].x != x || shape->positions[i].y != y)
        assert_true(++i < shape->vertex_count);
    size_t column = (size_t)vn_clamp(shape->uvs[2 * i] * (double)image->width, 0, image->width - 1);
    size_t row =
        (size_t)vn_clamp(shape->uvs[2 * i + 1] * (double)image->height, 0, image->height - 1);
    return image->pixels[row * image->width + column];
}

static bool is_shown(vn_model model)
{
    return !data_of(model)->objects.items[0].hidden;
}

/* Green, under the masked corner of the GeoTIFF photo. */
static path write_green_png(void)
{
    ok(vn_write_png(scratch("green.png").text, 1, 1, (uint8_t[]){0, 255, 0, 255}, err));
    write_text("green.pgw", "30 0 0 -30 500170 5999990\n");
    return scratch("green.png");
}

TEST(photos_are_draped_in_either_order)
{
    static float heights[30 * 30];
    for (size_t i = 0; i < COUNT(heights); i++)
        heights[i] = 50;
    path grid =
        write_tiff("ground.tif", heights, sizeof heights,
                   TIFF_TAGS(TIFF_SIZE(30, 30, 1, 32, 3), GREY, DOUBLES_TAG(33550, 10, 10, 0),
                             DOUBLES_TAG(33922, 0, 0, 0, 500000, 6000000, 0)));
    for (int photo_first = 0; photo_first < 2; photo_first++) {
        clear_scene();
        vn_model first = load(photo_first ? PHOTO : grid, NULL);
        ok(vn_scene_georeference(scene, err));
        assert_true(is_shown(first));
        vn_model second = load(photo_first ? grid : PHOTO, NULL);
        ok(vn_scene_georeference(scene, err));
        vn_model ground = photo_first ? second : first;
        assert_false(is_shown(photo_first ? first : second));
        assert_color(draped_color(ground, 500015, 5999985), 0xdc0000);
        assert_color(draped_color(ground, 500135, 5999815), 0x0000dc);
        assert_color(draped_color(ground, 500175, 5999985), 0xb4b0a6); /* masked */
        assert_color(draped_color(ground, 500015, 5999705), 0xb4b0a6); /* beyond it */

        load(write_green_png(), NULL);
        ok(vn_scene_georeference(scene, err));
        assert_color(draped_color(ground, 500175, 5999985), 0x00ff00);
        assert_color(draped_color(ground, 500015, 5999985), 0xdc0000);
        assert_near(height_at(500020, 5999980), 50, 0);
    }
}

TEST(some_photos_stay_flat)
{
    path tin = write_text("tin.obj", "v 500010 5999820 9\nv 500180 5999990 9\nv 500010 5999990 9\n"
                                     "f 1 2 3\n");
    vn_model ground = load(tin, NULL), png = load(write_green_png(), NULL);
    vn_model raised = load(PHOTO, &VN_INIT(vn_load_options, .translate = place("0,0,30")));
    vn_model apart = load(PHOTO, &VN_INIT(vn_load_options, .translate = place("900,0,0")));
    ok(vn_scene_georeference(scene, err));
    assert_true(is_shown(png) && is_shown(raised) && is_shown(apart));
    assert_int_equal(data_of(ground)->images.count, 0);
    load(PHOTO, NULL);
    ok(vn_scene_georeference(scene, err));
    assert_color(draped_color(ground, 500010, 5999820), 0x0000dc);
}

TEST(public_rasters_have_their_figures)
{
    json_t *all = json_load_file(public_data("raster/expected.json").text, 0, NULL);
    assert_true(json_object_size(all) >= 4);
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        char name[100];
        const json_t *entry = json_object_iter_value(at);
        snprintf(name, sizeof name, "raster/%s", json_object_iter_key(at));
        clear_scene();
        const vn_model_data *model = data_of(load(public_data(name), NULL));
        const json_t *cells = json_object_get(entry, "valid_cells");
        const json_t *min = json_object_get(entry, cells ? "centres_min" : "outer_min");
        const json_t *max = json_object_get(entry, cells ? "centres_max" : "outer_max");
        for (size_t i = 0; i < json_array_size(min); i++) {
            assert_near(model->bounds.min.at[i], json_number_value(json_array_get(min, i)), 1e-8);
            assert_near(model->bounds.max.at[i], json_number_value(json_array_get(max, i)), 1e-8);
        }
        size_t vertices = 0;
        for (size_t i = 0; i < model->shapes.count; i++)
            vertices += model->shapes.items[i].vertex_count;
        assert_int_equal(vertices, cells ? json_integer_value(cells) : 4);
        const char *crs = json_string_value(json_object_get(entry, "crs"));
        assert_true(!strstr(crs, "EPSG") || strcmp(crs, model->provenance->crs) == 0);
        assert_null(vn_scene_warning(scene, 0));
    }
    json_decref(all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(tiles_are_scaled_and_no_data_is_a_hole),
        IN_SCENE(each_kind_of_sample_gives_its_value),
        IN_SCENE(every_way_of_placing_it),
        IN_SCENE(units_come_from_keys_and_notes),
        IN_SCENE(photos_keep_their_colours),
        IN_SCENE(past_the_budget_a_picture_is_reduced_and_a_measurement_is_not),
        IN_SCENE(photos_are_draped_in_either_order),
        IN_SCENE(some_photos_stay_flat),
        IN_SCENE(public_rasters_have_their_figures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
