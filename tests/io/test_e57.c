/* E57: public files against what libE57Format found in them, and made-up files against the values
   that went into them. */
#include "scene/provenance.h"
#include "support/e57_writer.h"
#include "support/support.h"

#include <jansson.h>
#include <stdatomic.h>

#define SEED_FILE "tests/fuzz/seeds/e57.e57"

static vn_vec3 vector_of(const json_t *array)
{
    vn_vec3 v;
    for (size_t axis = 0; axis < 3; axis++)
        v.at[axis] = json_number_value(json_array_get(array, axis));
    return v;
}

/* NULL if it is not known. */
static const char *scanner_of(vn_model model, size_t scan)
{
    const char *value,
        *name = vn_object_property(scene, vn_model_object(scene, model, scan), 0, &value);
    return name && strcmp(name, "scanner") == 0 ? value : NULL;
}

static vn_vec3 centroid(const vn_model_data *data, vn_vec3 near, size_t count)
{
    vn_vec3 sum = vn_splat(0);
    for (const vn_shape *shape = data->shapes.items; shape <= vn_last(&data->shapes); shape++)
        for (size_t i = 0; i < shape->count; i++)
            sum = vn_add(sum, vn_sub(shape->positions[i], near));
    return vn_along(near, sum, 1 / (double)count);
}

TEST(public_files_match_expected_json)
{
    json_t *all = json_load_file(public_data("e57/expected.json").text, 0, NULL), *facts;
    const char *file;
    size_t scanners = 0;
    json_object_foreach(all, file, facts)
    {
        char name[100];
        snprintf(name, sizeof name, "e57/%s", file);
        vn_model model = load(public_data(name), NULL);
        vn_extent found = extents_of(model).points;
        vn_vec3 low = vn_pos_metres(&found.min), high = vn_pos_metres(&found.max);
        vn_vec3 mean = centroid(data_of(model), low, found.count);
        assert_int_equal(found.count, json_integer_value(json_object_get(facts, "count")));
        assert_near(vn_distance(low, vector_of(json_object_get(facts, "min"))), 0, 2e-9);
        assert_near(vn_distance(high, vector_of(json_object_get(facts, "max"))), 0, 2e-9);
        assert_near(vn_distance(mean, vector_of(json_object_get(facts, "mean"))), 0, 1e-7);
        const json_t *stations = json_object_get(facts, "stations");
        assert_int_equal(data_of(model)->objects.count, json_array_size(stations));
        for (size_t i = 0; i < json_array_size(stations); i++) {
            const char *text = scanner_of(model, i);
            vn_pos scanner = place(text ? text : "0,0,0");
            assert_true(vn_equal(vn_pos_metres(&scanner), vector_of(json_array_get(stations, i))));
            scanners += text != NULL;
        }
        clear_scene();
    }
    assert_int_equal(scanners, 6); /* five poses, and a scan in ranges */
    json_decref(all);
}

/* A number of that many bits which a double holds, with its highest and a low bit in use. */
static double value_of_width(unsigned bits, uint64_t record)
{
    uint64_t seed = record * 64 + bits, value = bits ? random_bits(&seed) >> (64 - bits) : 0;
    return (double)(int64_t)((bits > 53 ? value >> (bits - 53) << (bits - 53) : value) -
                             (bits ? (uint64_t)1 << (bits - 1) : 0));
}

TEST(integers_of_every_width_come_through_ragged_packets)
{
    enum { RECORDS = 300 };
    path file = scratch("widths.e57");
    e57_writer *w = e57_create(file.text, NULL);
    for (unsigned bits = 0; bits <= 64; bits++) {
        int64_t high = bits ? (int64_t)(UINT64_MAX >> (64 - bits) >> 1) : 0;
        int64_t low = bits ? -high - 1 : 0;
        const e57_field fields[] = {{"x:cartesianX", E57_FLOAT},
                                    {"cartesianZ", E57_INTEGER, 7, 7},
                                    {"cartesianX", E57_SCALED, low, high, ldexp(1, -(int)bits)},
                                    {"timeStamp", E57_DOUBLE},
                                    {"cartesianY", E57_SCALED, 5, 5 + RECORDS, 0.25, -100},
                                    {0}};
        e57_begin_scan(w, &(e57_scan){.fields = fields, .ragged = bits + 1, .no_pose = true});
        for (uint64_t i = 0; i < RECORDS; i++)
            e57_add_raw(w, (double[]){-1, 7, ldexp(value_of_width(bits, i), -(int)bits), -2,
                                      (double)(i + 5) / 4 - 100});
        e57_end_scan(w);
    }
    assert_true(e57_close(w));
    vn_model model = load(file, NULL);
    for (unsigned bits = 0; bits <= 64; bits++) {
        const vn_shape *shape = &data_of(model)->shapes.items[bits];
        assert_int_equal(shape->count, RECORDS);
        for (uint64_t i = 0; i < RECORDS; i++) {
            vn_vec3 wanted =
                vn_vec(ldexp(value_of_width(bits, i), -(int)bits), (double)(i + 5) / 4 - 100, 7);
            check(vn_equal(shape->positions[i], wanted), "%u bits, record %zu", bits, (size_t)i);
        }
    }
    assert_string_equal(name_of(vn_model_object(scene, model, 64)), "scan 65");
    assert_null(scanner_of(model, 0));
    assert_true(has_warning("are not read: timeStamp"));
}

/* Three scans, each a slope of 1 cm squares on the Swiss grid, side by side. */
enum { SCANS = 3, ACROSS = 300, SITE_RECORDS = ACROSS * 240 };

static vn_vec3 site_point(size_t scan, size_t record)
{
    size_t row = record / ACROSS;
    double x = 4 * (double)scan + 0.01 * (double)(record % ACROSS), y = 0.01 * (double)row;
    return vn_vec(2600000 + x, 1200000 + y, 400 + 0.01 * y);
}

static bool is_invalid(size_t record)
{
    return record % 11 == 3;
}

static path write_site(void)
{
    static const e57_scan scans[SCANS] = {
        {"A", {2600001, 1200001, 402}, {0.5, 0.5, -0.5, 0.5}, .color = true, .ragged = 1},
        {"B", {2600005.25, 1200001, 402}, {0.6, 0, 0, 0.8}, E57_DOUBLE, .spherical = true},
        {"C", {2600009, 1200001, 402}, {0}, E57_FLOAT, .color = true, .intensity = true}};
    path file = scratch("site.e57");
    e57_writer *w = e57_create(file.text, "EPSG:2056");
    for (size_t scan = 0; scan < SCANS; scan++) {
        e57_begin_scan(w, &scans[scan]);
        for (size_t i = 0; i < SITE_RECORDS; i++) {
            e57_point point = {.rgb = {(uint8_t)i, 0, 255}, 1, is_invalid(i) ? 1 + i % 2 : 0};
            vn_store(point.at, vn_add(site_point(scan, i), vn_vec(0, 0, point.invalid)));
            e57_add(w, &point);
        }
        e57_end_scan(w);
    }
    assert_true(e57_close(w));
    return file;
}

/* Returns how many points the model holds. */
static size_t check_site(const vn_model_data *data)
{
    size_t count = 0;
    for (const vn_part *part = data->parts.items; part <= vn_last(&data->parts); part++) {
        const vn_shape *shape = vn_part_shape(data, part);
        assert_true(!shape->colors == (part->object == 1));
        assert_true(!shape->intensities == (part->object != 2));
        for (size_t i = 0; i < shape->count; i++, count++) {
            uint32_t record = vn_part_element(part, shape, i);
            assert_false(is_invalid(record));
            assert_near(vn_distance(shape->positions[i], site_point(part->object, record)), 0,
                        1e-5);
            assert_true(!shape->colors || shape->colors[i] == (0xffff0000 | (record & 255)));
        }
    }
    return count;
}

static vn_hit pick_from_above(vn_vec3 target)
{
    vn_hit hit = {.struct_size = sizeof hit};
    vn_camera_set_viewport(vn_scene_camera(scene), 80, 80);
    look((vn_pos){0}, vn_add(target, vn_vec(0, -0.1, 2)), target, 0.2);
    ok(vn_scene_refine(scene, &VN_INIT(vn_refine_options, .full_detail = 1), err));
    ok(vn_scene_pick(scene, 40, 40, &VN_INIT(vn_pick_options, .point_size = 3), &hit, err));
    return hit;
}

TEST(scans_are_the_same_held_streamed_and_in_rounds)
{
    path file = write_site();
    const size_t valid = SCANS * (size_t)(SITE_RECORDS - (SITE_RECORDS + 7) / 11);
    for (uint64_t memory = 0; memory < 2; memory++) {
        vn_model model = load(file, &VN_INIT(vn_load_options, .memory = memory));
        assert_string_equal(scanner_of(model, 1), "2600005.25,1200001,402");
        assert_string_equal(data_of(model)->provenance->crs, "EPSG:2056");
        for (size_t scan = 0; scan < SCANS; scan++) {
            vn_hit hit = pick_from_above(site_point(scan, 66100)); /* in a second tile */
            assert_int_equal(hit.element, 66100);
            assert_int_equal(*name_of(hit.object), 'A' + scan);
            size_t held = check_site(data_of(model));
            assert_true(memory ? held < 4000 : held == valid);
        }
        clear_scene();
    }

    vn_deviation *job;
    vn_deviation_statistics all = {.struct_size = sizeof all};
    add_quad(new_model(place("2600000,1200000,399")), vn_splat(0), vn_vec(20, 0, 0),
             vn_vec(0, 20, 0.2), NULL);
    ok(vn_deviation_create(scene, &VN_INIT(vn_deviation_options, .mode = VN_DEVIATION_VERTICAL),
                           &job, err));
    ok(vn_deviation_add_file(job, file.text, NULL, NULL, NULL, err));
    ok(vn_deviation_get_statistics(job, 0, &all, err));
    assert_int_equal(all.count, valid);
    assert_true(fabs(all.min - 1) < 1e-5 && fabs(all.max - 1) < 1e-5);
    vn_deviation_destroy(job);
}

TEST(a_streamed_file_is_reprojected_scan_by_scan)
{
    vn_model local = new_model(place("0,0,0"));
    add_points(local, &(vn_vec3){{600000, 200000, 0}}, 1, NULL);
    ok(vn_model_set_crs(scene, local, "EPSG:21781", err));
    vn_model model = load(write_site(), &VN_INIT(vn_load_options, .memory = 1));
    ok(vn_scene_reproject(scene, &VN_INIT(vn_reproject_options, .reference = local), err));
    /* The older Swiss grid differs only by its false origin, where PROJ has no grid of shifts. */
    const vn_shape *first = data_of(model)->shapes.items;
    vn_pos moved_to = vn_model_to_world(data_of(model), first->positions[0]);
    vn_vec3 shift = vn_sub(vn_pos_metres(&moved_to), site_point(0, first->elements[0]));
    assert_near(vn_distance(shift, vn_vec(-2e6, -1e6, 0)), 0, 2);
    for (size_t scan = 0; scan < SCANS; scan++) {
        vn_hit hit = pick_from_above(vn_add(site_point(scan, 30100), shift));
        assert_true(hit.element == 30100 && *name_of(hit.object) == (char)('A' + scan));
    }
}

static path write_one(const e57_scan *scan, const double *values, size_t records, size_t stride)
{
    path file = scratch("one.e57");
    e57_writer *w = e57_create(file.text, NULL);
    e57_begin_scan(w, scan);
    for (size_t i = 0; i < records; i++)
        e57_add_raw(w, values + i * stride);
    e57_end_scan(w);
    assert_true(e57_close(w));
    return file;
}

TEST(colours_and_intensities_follow_their_limits)
{
    const e57_field fields[] = {{"cartesianX", E57_DOUBLE},
                                {"cartesianY", E57_INTEGER},
                                {"cartesianZ", E57_INTEGER},
                                {"colorRed", E57_INTEGER, 0, 65535},
                                {"colorGreen", E57_INTEGER, 0, 1023},
                                {"colorBlue", E57_FLOAT},
                                {"intensity", E57_FLOAT},
                                {"isColorInvalid", E57_INTEGER, 0, 1},
                                {"x:classification", E57_INTEGER, 0, 31},
                                {0}};
    const double records[][9] = {{1, 0, 0, 255, 1023, 0.2, -2048, 0, 6},
                                 {NAN},
                                 {2, 0, 0, 51, 0, 1, 0, 0, 2},
                                 {3, 0, 0, 9, 9, 0, 5000, 1, 0}};
    e57_scan scan = {.fields = fields,
                     .rotation = {0, 0, 0, 2},
                     .xml = "<colorLimits type='Structure'><colorRedMinimum type='Integer'/>"
                            "<colorRedMaximum type='Integer'>255</colorRedMaximum></colorLimits>"
                            "<intensityLimits type='Structure'>"
                            "<intensityMinimum type='ScaledInteger' scale='2'>-1024"
                            "</intensityMinimum><intensityMaximum type='Float'>2.048e+003"
                            "</intensityMaximum></intensityLimits>"};
    vn_model model = load(write_one(&scan, *records, COUNT(records), COUNT(*records)),
                          &VN_INIT(vn_load_options, .unit = 0.5));
    const vn_shape *shape = data_of(model)->shapes.items;
    assert_memory_equal(shape->colors, ((uint32_t[]){0xff33ffff, 0xffff0033, 0xff808080}), 12);
    assert_memory_equal(shape->intensities, ((uint16_t[]){0, 32768, 65535}), 6);
    assert_memory_equal(shape->classes, ((uint8_t[]){6, 2, 0}), 3);
    assert_true(shape->elements[1] == 2 && vn_equal(shape->positions[1], vn_vec(-1, 0, 0)));
    assert_true(has_warning("1 records whose") && has_warning("no limits") &&
                has_warning("length 2,"));
    assert_string_equal(name_of(vn_model_object(scene, model, 0)), "one");
    /* The largest double, rounded up past itself, as .NET prints it. */
    scan.xml = "<intensityLimits type='Structure'><intensityMinimum type='Float'/>"
               "<intensityMaximum type='Float'>1.79769313486232E+308</intensityMaximum>"
               "</intensityLimits>";
    model = load(write_one(&scan, *records, COUNT(records), COUNT(*records)), NULL);
    assert_int_equal(extents_of(model).points.count, 3);
    load((path){SEED_FILE}, NULL);
    assert_true(has_warning("1 image is not read"));
}

static vn_status load_bytes(const void *bytes, size_t size, uint64_t memory, vn_error *err)
{
    return vn_scene_load_from(scene, &VN_INIT(vn_source, .name = "x", .bytes = bytes, .size = size),
                              &VN_INIT(vn_load_options, .memory = memory), NULL, err);
}

/* The replacement has the same length, and the file gets right checksums. */
static vn_status load_edited(path file, const char *old, const char *new, vn_error *err)
{
    size_t size;
    char *bytes = read_bytes(file.text, &size), *at = memmem(bytes, size, old, strlen(old));
    check(at, "'%s' is not there, or straddles two pages", old);
    memcpy(at, new, strlen(old));
    e57_seal(bytes, size);
    vn_status status = load_bytes(bytes, size, 0, err);
    free(bytes);
    return status;
}

TEST(counts_that_the_file_cannot_hold_are_refused)
{
    e57_field fields[] = {
        {"cartesianX", E57_INTEGER}, {"cartesianY", E57_INTEGER}, {"cartesianZ", E57_INTEGER}, {0}};
    for (; fields[0].maximum < 4; fields[0].maximum += 3) {
        path file =
            write_one(&(e57_scan){.fields = fields, .no_pose = true}, (double[3]){0}, 40, 0);
        ok(vn_scene_load(scene, file.text, NULL, NULL, err));
        refused(load_edited(file, "\"40\"><prototype type=\"Structure\">",
                            "\"4000000000000000000\"><prototype>", err),
                VN_BAD_FILE, "scan 1: it states 4000000000000000000 records, more than");
        if (fields[0].maximum) /* which the section could hold, but its packets do not */
            refused(load_edited(file, "\"40\"", "\"99\"", err), VN_BAD_FILE, "more than its data");
        refused(load_edited(file, "fileOffset=\"48\"", "fileOffset=\"52\"", err), VN_BAD_FILE,
                "not at byte 52");
    }
}

TEST(every_page_is_checked_and_damage_past_the_checksums_is_safe)
{
    size_t size;
    uint8_t *bytes = (uint8_t *)read_bytes(SEED_FILE, &size), *copy = malloc(size);
    for (size_t at = 100; at < size; at += E57_PAGE / 4 + 51) {
        char page[64];
        snprintf(page, sizeof page, "the page at byte %zu does not", at / E57_PAGE * E57_PAGE);
        bytes[at] ^= 16;
        refused(load_bytes(bytes, size, 0, err), VN_BAD_FILE, page);
        bytes[at] ^= 16;
        refused(load_bytes(bytes, at, 0, err), VN_BAD_FILE, "cut short");
    }
    uint64_t seed = 57;
    size_t loaded = 0;
    for (size_t at = 8; at < size; at += at < 140 ? 1 : 3) {
        memcpy(copy, bytes, size);
        uint64_t bits = random_bits(&seed) >> 20;
        copy[at] = bits % 2 ? (uint8_t)(bits >> 8) : (uint8_t)"0189-"[bits / 2 % 5];
        e57_seal(copy, size);
        vn_error err;
        vn_status status = load_bytes(copy, size, at % 2, &err);
        check(status ? !vn_scene_model_count(scene) && status != VN_OUT_OF_MEMORY
                     : data_of(vn_scene_model(scene, 0))->objects.count <= 2,
              "byte %zu: %s", at, err.message);
        loaded += !status;
        clear_scene();
    }
    assert_true(loaded > 300 && loaded < size / 3 - 300);
    free(copy);
    free(bytes);
}

TEST(streaming_survives_each_failed_allocation)
{
    path file = scratch("long.e57");
    e57_writer *w = e57_create(file.text, NULL);
    for (int scan = 0; scan < 2; scan++) {
        e57_begin_scan(w, &(e57_scan){.color = true, .intensity = true});
        for (int i = 0; i < 1100; i++)
            e57_add(w, &(e57_point){{i, i % 7, scan}, {1, 2, 3}});
        e57_end_scan(w);
    }
    assert_true(e57_close(w));
    vn_status status = VN_OUT_OF_MEMORY;
    for (long failing = 0; status; failing++) {
        atomic_long countdown = failing;
        vn_scene *fragile = NULL;
        status = vn_scene_create(
            &VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown}, .threads = 1),
            &fragile, NULL);
        if (!status) {
            vn_camera_set_viewport(vn_scene_camera(fragile), 64, 8);
            status = vn_scene_load(fragile, file.text, &VN_INIT(vn_load_options, .memory = 1), NULL,
                                   NULL);
        }
        status = status ? status : vn_scene_fit(fragile, NULL, NULL);
        status = status ? status : vn_scene_refine(fragile, NULL, NULL);
        vn_scene_destroy(fragile);
        assert_int_equal(status, countdown < 0 ? VN_OUT_OF_MEMORY : VN_OK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(public_files_match_expected_json),
        IN_SCENE(integers_of_every_width_come_through_ragged_packets),
        IN_SCENE(scans_are_the_same_held_streamed_and_in_rounds),
        IN_SCENE(a_streamed_file_is_reprojected_scan_by_scan),
        IN_SCENE(colours_and_intensities_follow_their_limits),
        IN_SCENE(counts_that_the_file_cannot_hold_are_refused),
        IN_SCENE(every_page_is_checked_and_damage_past_the_checksums_is_safe),
        CASE(streaming_survives_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
