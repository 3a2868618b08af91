/* Clouds past their memory budget, against the same files loaded whole. */
#include "support/support.h"

enum { SIDE = 512, POINTS = SIDE * SIDE, LEVELS = 5, VIEW = 64, HEADER_BYTES = 375 + 54 + 160 };
static const vn_load_options tight = {sizeof tight, .memory = 1100000};

/* The level of a grid point: the root has every 16th of each row and column. */
static int level_of(int x, int y)
{
    return LEVELS - 1 - __builtin_ctz((unsigned)(x | y | 16));
}

static void put(uint8_t *at, uint64_t value, size_t size)
{
    memcpy(at, &value, size);
}

/* A flat grid of 1 cm as an octree, without COPC's compression. The last level has its own page. */
static path write_octree(const char *name, int spoiled_entry, uint32_t spoiled_count)
{
    enum { NODES = 341, SIZE = HEADER_BYTES + 30 * POINTS + 32 * (NODES + 1) };
    uint8_t *bytes = calloc(SIZE, 1), *record = bytes + HEADER_BYTES,
            *root = record + (size_t)30 * POINTS, *entry = root + 32;
    assert_non_null(bytes);
    for (int level = 0; level < LEVELS; level++) {
        for (int node = 0, across = 1 << level, width = SIDE / across; node < across * across;
             node++) {
            const uint8_t *first = record;
            for (int i = 0; i < width * width; i++) {
                int x = node % across * width + i % width, y = node / across * width + i / width;
                if (level_of(x, y) == level) {
                    memcpy(record, (int32_t[]){x, y, 0}, 12);
                    record += 30;
                }
            }
            memcpy(entry, (int32_t[]){level, node % across, node / across, 0}, 16);
            put(entry + 16, (uint64_t)(first - bytes), 8);
            put(entry + 28, (uint64_t)(record - first) / 30, 4);
            entry += 32;
        }
    }
    put(root + 16, SIZE - 32 * 256, 8);
    memcpy(root + 24, (int32_t[]){32 * 256, -1}, 8);
    if (spoiled_entry >= 0) {
        put(root + 32 * (size_t)spoiled_entry + 16, (uint64_t)(root - bytes), 8);
        memcpy(root + 32 * (size_t)spoiled_entry + 24, (uint32_t[]){32 * 86, spoiled_count}, 8);
    }
    memcpy(bytes, "LASF", 5);
    put(bytes + 24, 0x401, 2);
    put(bytes + 94, 375 | HEADER_BYTES << 16, 6);
    put(bytes + 100, 1 | (uint64_t)6 << 32 | (uint64_t)30 << 40, 7);
    memcpy(bytes + 131,
           (double[]){0.01, 0.01, 0.01, 21530000, 0, 0, 21530005.11, 21530000, 5.11, 0, 0, 0}, 96);
    put(bytes + 247, POINTS, 8);
    memcpy(bytes + 377, "copc", 5);
    put(bytes + 393, 1 | 160 << 16, 4);
    memcpy(bytes + 429, (double[]){21530002.56, 2.56, 2.56, 2.56, 0.16}, 40);
    memcpy(bytes + 469, (uint64_t[]){(uint64_t)(root - bytes), (uint64_t)32 * 86}, 16);
    path written = write_bytes(name, bytes, SIZE);
    free(bytes);
    return written;
}

static path write_forest(const char *name)
{
    static las_point points[POINTS];
    uint64_t seed = 8;
    for (size_t i = 0; i < POINTS; i++)
        points[i] = (las_point){{(int32_t)uniform(&seed, 0, 5000), (int32_t)(i * 5000 / POINTS),
                                 (int32_t)uniform(&seed, 0, 900)}};
    return write_las(name, (las_spec){6, .offset = {21530000}}, points, POINTS);
}

static void refine(uint64_t full_detail)
{
    ok(vn_scene_refine(scene, &VN_INIT(vn_refine_options, .full_detail = full_detail), err));
}

static size_t held(vn_model model)
{
    return data_of(model)->shapes.items->count;
}

static void pick_views(path file, const vn_load_options *options, vn_hit hits[3][VIEW])
{
    vn_pos origin = place("21530000,0,0");
    vn_model model = load(file, options);
    vn_camera_set_viewport(vn_scene_camera(scene), VIEW, VIEW);
    for (int view = 0; view < 3; view++) {
        look(origin, view ? vn_vec(1.13, 0.51, 2.2) : vn_vec(-3.1, -4.3, 6), vn_vec(2.5, 2.4, 0),
             view == 2 ? 3 : 0);
        ok(vn_scene_set_sections(scene, &(vn_section){moved(origin, vn_splat(0.5005)), {0, 0, 1}},
                                 view == 1, err));
        refine(true);
        assert_true(!options || held(model) < POINTS / 4);
        for (int i = 0; i < VIEW; i++) {
            hits[view][i] = (vn_hit){.struct_size = sizeof(vn_hit)};
            ok(vn_scene_pick(scene, i + 0.5, i * 7 % VIEW + 0.5,
                             &VN_INIT(vn_pick_options, .point_size = 1 + view), &hits[view][i],
                             err));
        }
    }
    clear_scene();
}

TEST(picks_find_the_same_records_as_in_the_whole_file)
{
    const path files[] = {write_forest("forest.las"), write_forest("forest.laz"),
                          write_octree("grid.copc.las", -1, 0)};
    for (size_t i = 0; i < COUNT(files); i++) {
        vn_hit whole[3][VIEW], streamed[3][VIEW];
        pick_views(files[i], NULL, whole);
        pick_views(files[i], &tight, streamed);
        size_t hits = 0;
        for (int view = 0; view < 3; view++) {
            for (int at = 0; at < VIEW; at++) {
                hits += whole[view][at].object.id != 0;
                assert_int_equal(streamed[view][at].element, whole[view][at].element);
                assert_memory_equal(&streamed[view][at].position, &whole[view][at].position,
                                    sizeof(vn_pos));
            }
        }
        assert_true(hits > 100);
    }
}

static bool count_round(void *rounds, double fraction)
{
    return ++*(size_t *)rounds;
}

TEST(an_octree_is_read_only_as_deep_and_wide_as_the_view_needs)
{
    vn_model model = load(write_octree("grid.copc.las", -1, 0), &tight);
    size_t sample = held(model), rounds = 0;
    vn_refine_options counting = VN_INIT(vn_refine_options, .progress = {count_round, &rounds});
    assert_true(sample <= 64 * 64);
    look(place("21530000,0,0"), vn_vec(2.5, 2.5, 900), vn_vec(2.5, 2.5, 0), 0);
    ok(vn_scene_refine(scene, &counting, err));
    look(place("21530000,0,0"), vn_vec(2.5, 2.5, 3), vn_vec(2.5, 2.5, 4), 0);
    ok(vn_scene_refine(scene, &counting, err));
    assert_true(rounds == 0 && held(model) == sample);
    look(place("21530000,0,0"), vn_vec(2.5, 2.5, 1), vn_vec(2.5, 2.5, 0), 0.5);
    ok(vn_scene_refine(scene, &counting, err));
    assert_true(rounds && held(model) > sample + 50 * 80 && held(model) < sample + 60 * 100);
    refused(vn_scene_load(scene, write_octree("a.las", 0, UINT32_MAX).text, &tight, NULL, err),
            VN_BAD_FILE, "cycle");
    refused(vn_scene_load(scene, write_octree("a.las", 9, 7).text, &tight, NULL, err), VN_BAD_FILE,
            "different points");
}

TEST(a_pass_resumes_and_what_needs_every_point_is_refused)
{
    path file = write_forest("forest.las");
    vn_scene_destroy(scene);
    ok(vn_scene_create(&VN_INIT(vn_scene_options, .threads = 1), &scene, err));
    vn_model model = load(file, &tight);
    vn_refine_options hurried = VN_INIT(vn_refine_options, .seconds = 1e-9);
    ok(vn_scene_fit(scene, NULL, err));
    size_t calls = 1, sample = held(model);
    while (vn_scene_refine(scene, &hurried, NULL) == VN_PENDING)
        calls += held(model) == sample;
    uint64_t epoch = current_frame().epoch;
    refine(false);
    assert_true(calls > 1 && held(model) > 10 * sample && current_frame().epoch == epoch);
    refused(vn_model_get_extents(scene, model, &VN_INIT(vn_model_extents, 0), err), VN_UNSUPPORTED,
            "all 262144 points");
    write_octree("forest.las", -1, 0);
    refused(vn_scene_refine(scene, &VN_INIT(vn_refine_options, .full_detail = 1), err), VN_BAD_FILE,
            "has changed");
    assert_true(held(model) > 10 * sample);
}

TEST(a_public_copc_gives_its_own_records)
{
    path file = public_data("las/autzen_small.copc.laz");
    const vn_shape *whole = data_of(load(file, NULL))->shapes.items,
                   *streamed =
                       data_of(load(file, &VN_INIT(vn_load_options, .memory = 1)))->shapes.items;
    assert_true(streamed->elements && streamed->count == whole->count);
    for (size_t i = 0; i < streamed->count; i++)
        assert_memory_equal(streamed->integers + 3 * i,
                            whole->integers + 3 * (size_t)streamed->elements[i], 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(picks_find_the_same_records_as_in_the_whole_file),
        IN_SCENE(an_octree_is_read_only_as_deep_and_wide_as_the_view_needs),
        IN_SCENE(a_pass_resumes_and_what_needs_every_point_is_refused),
        IN_SCENE(a_public_copc_gives_its_own_records)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
