/* Tiles, partial results and --memory, end to end. */
#include "support/command.h"

enum { TILES = 5, TILE_POINTS = 20000 };
#define AGAINST "--reference left.obj --reference right.obj --tolerance 30mm --max-distance 1 "

static int write_inputs(void **state)
{
    static las_point points[TILES * TILE_POINTS];
    const las_spec spec = {7, .offset = {21530000, 6782000},
                           .keys = (const uint16_t[][2]){{3076, 9001}, {0}}};
    uint64_t seed = 12;
    for (size_t i = 0; i < COUNT(points); i++)
        points[i] = (las_point){{(int32_t)(i / 5), (int32_t)uniform(&seed, 0, 10000),
                                 (int32_t)uniform(&seed, 950, i % 50 ? 1040 : 4000)},
                                {(uint16_t)i, (uint16_t)random_bits(&seed), 40000},
                                .withheld = i % 1000 == 7};
    write_las("whole.laz", spec, points, COUNT(points));
    for (size_t tile = 0; tile < TILES; tile++)
        write_las((char[]){'t', (char)('0' + tile), '.', 'l', 'a', 's', 0}, spec,
                  points + tile * TILE_POINTS, TILE_POINTS);
    write_text("left.obj", "o Süd\nv 21530000 6782000 1\nv 21530009 6782000 1\nv 21530009 6782010 "
                           "1\nv 21530000 6782010 1\nf 1 2 3 4\n");
    write_text("right.obj", "o a\nv 21530009 6782000 1\nv 21530017 6782000 1\nv 21530017 6782010 "
                            "1.01\nv 21530009 6782010 1\nf 1 2 3\no b\nf 1 3 4\n");
    return 0;
}

TEST(tiles_and_merged_parts_give_the_statistics_of_one_run)
{
    run(0, "vernier deviate whole.laz left.obj right.obj --tolerance 30mm --max-distance 1 -o "
           "whole.csv --json | tee one.json");
    assert_true(number("count") + number("unmatched") + number("left_out") == TILES * TILE_POINTS);
    assert_true(number("unmatched") > 1000 && number("objects/2/model") == 2);
    run(0, "vernier deviate t?.las " AGAINST "-o 'd-{name}.csv' --json | tee tiles.json");
    assert_true(same_files("one.json", "tiles.json"));
    run(0, "tail -q -n +2 d-t?.csv >a && tail -n +2 whole.csv >b && cmp a b");
    run(0, "for t in t?.las; do vernier deviate $t " AGAINST "--partial $t.json || exit; done");
    run(0, "vernier merge t[34].las.json t0.las.json --partial most.json");
    run(0, "vernier merge t2.las.json most.json t1.las.json --json | tee merged.json");
    assert_true(same_files("one.json", "merged.json"));
    run(3, "vernier merge t?.las.json --check");
    run(2, "vernier deviate t?.las " AGAINST "-o all.csv");
    assert_true(said("{name}"));
}

TEST(gnu_parallel_spreads_a_survey)
{
    if (!*run(0, "command -v parallel || true")) {
        print_message("Skipped: it needs GNU Parallel, which .ci/run installs.\n");
        skip();
    }
    run(0, "vernier deviate t?.las " AGAINST "--json | tee one.json");
    run(0, "PARALLEL_HOME=. parallel --halt now,fail=1 vernier deviate {} " AGAINST
           "--partial part-{.}.json ::: t?.las");
    run(0, "vernier merge part-*.json --json | tee merged.json");
    assert_true(same_files("one.json", "merged.json"));
}

TEST(parts_that_do_not_belong_together_are_refused)
{
    static const char *const cases[][2] = {{"t0.las " AGAINST, "counted already"},
                                           {"t1.las " AGAINST "--mode vertical", "mode, tolerance"},
                                           {"t1.las " AGAINST "--hide b", "another reference"}};
    run(0, "vernier deviate t0.las " AGAINST "--partial a.json");
    for (size_t i = 0; i < COUNT(cases); i++) {
        run(0, "vernier deviate %s --partial b.json", cases[i][0]);
        run(1, "vernier merge a.json b.json");
        assert_true(said("b.json") && said(cases[i][1]));
    }
    run(1, "sed 's/\"bins\":./&-1,1,/' a.json >b.json; vernier merge b.json");
    assert_true(said("damaged"));
    run(1, "head -c 900 a.json >b.json; vernier merge b.json");
    run(1, "vernier merge a.json --partial a.json");
    run(0, "cp t0.las copy.las; vernier deviate t0.las copy.las " AGAINST);
    assert_true(said("count again"));
}

TEST(a_streamed_cloud_renders_as_the_whole)
{
    const char *view = "--size 160x90 --eye 21529995,6781991,14 --target 21530009,6782005,1 "
                       "--point-size 2 --full-detail --unlit";
    run(0,
        "vernier render whole.laz %s -o whole.png && vernier render whole.laz %s --memory 1MB -o "
        "streamed.png",
        view, view);
    assert_true(same_files("whole.png", "streamed.png"));
    run(0,
        "vernier pick whole.laz %s --pixel 80,45 >a && vernier pick whole.laz %s --pixel 80,45 "
        "--memory 1MB >b",
        view, view);
    assert_true(same_files("a", "b"));
    run(2, "vernier render whole.laz --memory 700 -o a.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(tiles_and_merged_parts_give_the_statistics_of_one_run),
                                       CASE(gnu_parallel_spreads_a_survey),
                                       CASE(parts_that_do_not_belong_together_are_refused),
                                       CASE(a_streamed_cloud_renders_as_the_whole)};
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
