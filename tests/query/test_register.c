/* Registration. Points are moved by a known motion, and must come back. */
#include "support/command.h"
#include "support/e57_writer.h"

#include <stdatomic.h>
#include <vernier/register.h>

enum { MOST = 700000, FEW = 4000 };

static vn_vec3 truth[MOST], moving[MOST], fixed[MOST];
static size_t moving_count, fixed_count;
static uint64_t seed = 14;

typedef vn_vec3 shape_point(void);

static vn_vec3 on_plane(void)
{
    return vn_mul(random_vector(&seed, 1), vn_vec(10, 6, 0));
}

static vn_vec3 on_cylinder(void)
{
    double angle = uniform(&seed, 0, 2 * M_PI);
    return vn_vec(uniform(&seed, -10, 10), 3 * cos(angle), 3 * sin(angle));
}

static vn_vec3 on_tunnel(void)
{
    vn_vec3 point = on_cylinder();
    return vn_vec(point.x, point.y, vn_max(point.z, -1.5));
}

static vn_vec3 on_sphere(void)
{
    double angle = uniform(&seed, 0, 2 * M_PI), z = uniform(&seed, -1, 1);
    return vn_scale(vn_vec(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z), 5);
}

static vn_vec3 on_hills(void)
{
    vn_vec3 p = on_plane();
    return vn_vec(p.x, p.y, sin(p.x / 2) + cos(p.y + p.x * p.x / 30));
}

/* The inside of a room of 12 by 8 by 3 m, and the front of a cupboard that is in no model. */
static vn_vec3 in_room(void)
{
    vn_vec3 point = random_vector(&seed, 1);
    size_t face = (random_bits(&seed) >> 20) % 13;
    point.at[face % 3] = face == 12 ? 0.9 : face % 2 ? 1 : -1;
    return vn_mul(point, face == 12 ? vn_vec(6, 2, 1) : vn_vec(6, 4, 1.5));
}

static vn_vec3 in_a_fog(void)
{
    return random_vector(&seed, 5);
}

/* With 2 mm of noise, and to 0.1 mm as a file has them. */
static size_t scatter(shape_point *shape, size_t count, vn_vec3 *points)
{
    for (size_t i = 0; i < count; i++) {
        vn_vec3 point = shape();
        points[i] = vn_add(point, random_vector(&seed, 0.0035));
        for (int axis = 0; axis < 3; axis++)
            points[i].at[axis] = round(points[i].at[axis] * 1e4) / 1e4;
    }
    return count;
}

static void displace(vn_vec3 axis, double degrees, vn_vec3 shift)
{
    vn_vec3 centre = vn_splat(0);
    vn_mat3 turn = vn_rotation(vn_unit(axis), degrees * VN_DEGREE);
    for (size_t i = 0; i < moving_count; i++)
        centre = vn_lerp(centre, truth[i], 1 / (double)(i + 1));
    for (size_t i = 0; i < moving_count; i++)
        moving[i] = vn_add(vn_add(vn_apply(turn, vn_sub(truth[i], centre)), centre), shift);
}

static void make_sides(shape_point *shape, size_t count)
{
    moving_count = scatter(shape, count, truth);
    fixed_count = scatter(shape, count, fixed);
    displace(vn_vec(0.2, 0.3, 1), 2, vn_vec(0.3, 0.2, 0.1));
}

static vn_status solve_in(vn_scene *where, const vn_pos *origin, vn_registration_result *fit,
                          vn_error *err)
{
    vn_registration *r = NULL;
    *fit = (vn_registration_result){.struct_size = sizeof *fit};
    vn_status status = vn_registration_create(where, &r, err);
    if (!status)
        status = vn_registration_add_points(r, VN_MOVING, origin, moving->at, moving_count, err);
    if (!status)
        status = vn_registration_add_points(r, VN_FIXED, origin, fixed->at, fixed_count, err);
    if (!status)
        status = vn_registration_solve(r, NULL, fit, err);
    vn_registration_destroy(r);
    return status;
}

static vn_registration_result solve(void)
{
    vn_registration_result fit;
    ok(solve_in(scene, NULL, &fit, err));
    return fit;
}

static vn_vec3 apply(const vn_registration_result *fit, vn_vec3 point)
{
    vn_vec3 pivot = vn_pos_metres(&fit->pivot);
    vn_vec3 turned = vn_apply(vn_load_matrix(fit->rotation), vn_sub(point, pivot));
    return vn_add(vn_add(turned, pivot), vn_load(fit->translation));
}

static double worst_miss(const vn_registration_result *fit)
{
    double worst = 0;
    for (size_t i = 0; i < moving_count; i++)
        worst = vn_max(worst, vn_distance(apply(fit, moving[i]), truth[i]));
    return worst;
}

TEST(half_of_delft_returns_to_the_other_half)
{
    const vn_shape *all = data_of(load(public_data("las/delft_ahn3.laz"), NULL))->shapes.items;
    for (int strips = 0; strips < 2; strips++) {
        moving_count = fixed_count = 0;
        for (size_t i = 0; i < all->count; i++) {
            vn_vec3 point = vn_shape_vertex(all, i);
            bool moves = strips ? random_bits(&seed) >> 63 : i % 2;
            double north = point.y - all->bounds.min.y; /* of 228 m */
            if (moves && (!strips || north < 152))
                truth[moving_count++] = point;
            if (!moves && (!strips || north > 76))
                fixed[fixed_count++] = point;
        }
        displace(vn_vec(strips, 0, 1), strips ? -1.5 : 1.5, vn_vec(1.12, strips ? 0.84 : -0.84, 0));
        vn_scene_clear_warnings(scene);
        vn_registration_result fit = solve();
        assert_near(worst_miss(&fit), 0, 0.012);
        assert_true(!fit.weak_count && !has_warning(""));
        assert_true(strips ? fit.overlap > 0.25 && fit.overlap < 0.6 : fit.overlap > 0.95);
    }
}

TEST(the_result_is_the_same_on_any_threads_and_anywhere)
{
    vn_registration_result fits[2];
    const vn_pos origins[2] = {{0}, place("2600000.125,1200000,400")};
    make_sides(on_hills, FEW);
    for (size_t i = 0; i < 2; i++) {
        vn_scene *other;
        ok(vn_scene_create(&VN_INIT(vn_scene_options, .threads = 1 + 4 * i), &other, err));
        ok(solve_in(other, &origins[i], &fits[i], err));
        vn_scene_destroy(other);
    }
    assert_near(worst_miss(&fits[0]), 0, 0.003);
    assert_memory_equal(fits[0].rotation, fits[1].rotation, sizeof fits->rotation);
    assert_memory_equal(fits[0].translation, fits[1].translation, sizeof fits->translation);
    assert_true(vn_equal(between(fits[0].pivot, fits[1].pivot), vn_pos_metres(&origins[1])));
    vn_pos corner = moved(origins[1], vn_splat(0.06));
    assert_true(vn_distance(naive_between(origins[1], corner), vn_splat(0.06)) > 0.01);
}

TEST(motions_that_the_shapes_do_not_fix_are_named_and_not_made)
{
    const struct {
        shape_point *shape;
        const char *weak; /* slides in small letters, and turns in capitals */
        vn_vec3 translation;
    } cases[] = {{on_plane, "xyZ", {{0, 0, -0.1}}},
                 {on_tunnel, "x", {{0, -0.2, -0.1}}},
                 {on_cylinder, "xX", {{0, -0.2, -0.1}}},
                 {on_sphere, "XYZ", {{-0.3, -0.2, -0.1}}}};
    for (size_t c = 0; c < COUNT(cases); c++) {
        make_sides(cases[c].shape, FEW);
        vn_scene_clear_warnings(scene);
        vn_registration_result fit = solve();
        assert_int_equal(fit.weak_count, strlen(cases[c].weak));
        assert_near(vn_distance(vn_load(fit.translation), cases[c].translation), 0, 0.005);
        assert_true(has_warning("do not fix") && fit.rms < 0.008);
        for (size_t i = 0; i < fit.weak_count; i++) {
            const vn_weak_motion *motion = &fit.weak[i];
            int axis = (cases[c].weak[i] | ' ') - 'x';
            assert_true(motion->is_rotation == (cases[c].weak[i] < 'a') &&
                        motion->axis[axis] > 0.999);
            /* Half the difference of these two cells is the turn about that axis. */
            int next = (axis + 1) % 3, last = (axis + 2) % 3;
            double turn = (fit.rotation[3 * last + next] - fit.rotation[3 * next + last]) / 2;
            /* The points lie unevenly, so the place nearest their start is turned by up to about
               0.1°. They were displaced by at least 0.37° about each axis. */
            assert_true(!motion->is_rotation || fabs(turn) < 0.25 * VN_DEGREE);
            vn_vec3 through = vn_pos_metres(&motion->point);
            bool has_centre = motion->is_rotation && cases[c].shape != on_plane;
            assert_true(!has_centre || hypot(through.at[next], through.at[last]) < 0.03);
        }
    }
}

static void add_thin_walls(void)
{
    vn_model model = new_model(place("0,0,0"));
    for (int face = 0; face < 6; face++) {
        vn_box slab = {vn_vec(-6, -4, -1.5), vn_vec(6, 4, 1.5)};
        double inside = face < 3 ? slab.max.at[face] : slab.min.at[face % 3] - 0.12;
        slab.min.at[face % 3] = inside;
        slab.max.at[face % 3] = inside + 0.12;
        add_box(model, slab, NULL);
    }
}

TEST(a_scan_finds_the_right_faces_of_thin_walls_among_clutter)
{
    add_thin_walls();
    /* As under a scanner, most points are on the floor, and are drawn to its underside. */
    moving_count = scatter(in_room, 8000, truth);
    for (size_t i = 0; i < moving_count; i += 2)
        truth[i] =
            vn_add(vn_mul(random_vector(&seed, 1), vn_vec(5, 3, 0.0035)), vn_vec(0, 0, -1.5));
    fixed_count = 0;
    /* On the walls' other faces; turned; and far below. */
    const vn_vec3 shifts[] = {{{0.12, -0.12, 0.12}}, {{0.12, -0.5, 0.12}}, {{1.2, 1, -1.2}}};
    for (size_t i = 0; i < COUNT(shifts); i++) {
        displace(vn_vec(0, 0, 1), i == 1 ? 5 : 0, shifts[i]);
        vn_registration_result fit = solve();
        assert_near(worst_miss(&fit), 0, 0.001);
        assert_near(fit.rms, 0.002, 0.0005);
        assert_near(fit.overlap, 25.0 / 26, 0.05);
    }
}

TEST(a_large_scan_is_sampled_without_bias)
{
    add_thin_walls();
    moving_count = scatter(in_room, MOST, truth);
    fixed_count = 0;
    displace(vn_vec(0, 0, 1), 0, vn_vec(0.05, 0, 0));
    vn_registration_result fit = solve();
    assert_near(worst_miss(&fit), 0, 0.0002);
}

TEST(a_false_fit_is_refused)
{
    vn_registration_result fit;
    make_sides(on_hills, FEW);
    displace(vn_vec(0, 0, 1), 180, vn_splat(0));
    refused(solve_in(scene, NULL, &fit, err), VN_BAD_ARGUMENT, "no fit");
    displace(vn_vec(0, 0, 1), 0, vn_splat(1000));
    refused(solve_in(scene, NULL, &fit, err), VN_BAD_ARGUMENT, "no surfaces near");
    make_sides(in_a_fog, 1500);
    refused(solve_in(scene, NULL, &fit, err), VN_BAD_ARGUMENT, "no fit");
    moving_count = 3;
    refused(solve_in(scene, NULL, &fit, err), VN_BAD_ARGUMENT, "too few points");
}

static vn_status fit_table(const char *text, vn_registration **r, vn_registration_result *fit,
                           vn_error *err)
{
    *fit = (vn_registration_result){.struct_size = sizeof *fit};
    vn_registration_destroy(*r);
    VN_TRY(vn_registration_create(scene, r, err));
    VN_TRY(vn_registration_add_pairs(
        *r, &VN_INIT(vn_source, .name = "p.csv", .bytes = text, .size = strlen(text)), NULL, err));
    return vn_registration_solve(*r, &VN_INIT(vn_register_options, .pairs_only = 1), fit, err);
}

TEST(pairs_are_read_as_people_save_them)
{
    /* A quarter turn, which takes (x, y, z) to (100.5 - y, 200 + x, 3 + z). */
    static const char *const tables[] = {
        "0,0,0,100.5,200,3\n10,0,0,100.5,210,3\n0,20,1,80.5,200,4",
        "\xef\xbb\xbfsep=;\r\nNr;X1;Y1;Z1;X2;Y2;Z2\r\n1;0;0;0;100,5;200;3\r\n"
        "2;10;0;0;100,5;210;3\r\n3;0;20;1;80,5;200;4\r\n;;;;;;\r\n",
        "# by hand\n7 0 0 0  100,5 200 3\n\n8\t10 0 0 100,5 210 3\n# so far\n9 0 20 1 80,5 200 4\n",
        "\"A, north\",0,0,0,\"100,5\",200,3,\nB,10,0,0,100.5,210,3,bolt\nC,0,20,1,80.5,200,4,,\n",
        "Targets 2026\nfixed N,fixed E,fixed "
        "H,id,scanX,scanY,scanZ,weight\n200,100.5,3,a,0,0,0,1.5\n"
        "210,100.5,3,b,10,0,0,1\n200,80.5,4,c,0,20,1,1\n",
        "mx (mm)\tmy (mm)\tmz (mm)\tfx\tfy\tfz\n0\t0\t0\t100.5\t200\t3\n1e4\t0\t0\t100.5\t210\t3\n"
        "0\t2e4\t1000\t80.5\t200\t4\n",
        "x_mm,y_mm,z_mm,X (metres),Y (metres),Höhe\n0,0,0,100.5,200,3\n1e4,0,0,100.5,210,3\n"
        "0,2e4,1000,80.5,200,4\n",
        "x_in,y_in,z_in,x_out,y_out,z_out\n0,0,0,100.5,200,3\n10,0,0,100.5,210,3\n0,20,1,80.5,200,"
        "4",
        "1,0,0,0,101,100.5,200,3\n2,10,0,0,102,100.5,210,3\n3,0,20,1,103,80.5,200,4\n"};
    vn_registration *r = NULL;
    vn_registration_result fit;
    for (size_t i = 0; i < COUNT(tables); i++) {
        ok(fit_table(tables[i], &r, &fit, err));
        check(vn_distance(apply(&fit, vn_vec(1, 2, 3)), vn_vec(98.5, 201, 6)) < 1e-9, "table %zu",
              i);
    }
    static const char *const faults[][2] = {
        {"0,0,0,1,1,1\n1,0,0,2,1,1\n", "it has 2"},
        {"0,0,0,1,1,1\n1,0,0,2,1\n", "p.csv: line 2: a pair is"},
        {"0,0,0,1,1,1\n5,5,0,6,6,1\n10,10.001,0,11,11,1\n", "collinear"},
        {"0,0,0,0,0,0\n10,0,0,3.048,0,0\n0,10,0,0,3.048,0\n", "0.3048 times"},
        {"0,0,0,0,0,0\n9,0,0,0,9,0\n0,7,0,7,0,0\n2,2,6,2,2,6\n9,7,-5,7,9,-5\n5,0,4,0,5,4\n",
         "swapped"},
        {"0,0,0,0,0,0\n10,0,0,10,0,0\n0,10,0,4,7,0\n", "do not agree"}};
    for (size_t i = 0; i < COUNT(faults); i++) {
        vn_error err;
        vn_status status = fit_table(faults[i][0], &r, &fit, &err);
        check((status && strstr(err.message, faults[i][1])) || has_warning(faults[i][1]), "%s",
              faults[i][1]);
    }
    vn_registration_destroy(r);
}

TEST(blunders_are_named_and_good_pairs_are_not)
{
    size_t false_alarms = 0;
    for (size_t trial = 0; trial < 120; trial++) {
        size_t count = 4 + trial % 6, blunders = trial % 2 ? (count - 2) / 2 : 0;
        vn_mat3 turn = random_rotation(&seed);
        vn_registration *r;
        vn_registration_result fit = {.struct_size = sizeof fit};
        ok(vn_registration_create(scene, &r, err));
        for (size_t i = 0; i < count; i++) {
            vn_vec3 point = random_vector(&seed, 20), error = random_vector(&seed, 0.01);
            error = i < blunders ? vn_scale(vn_unit(error), 2) : error;
            vn_pos from = vn_pos_of(point);
            vn_pos to = moved(place("2600000,1200000,400"), vn_add(vn_apply(turn, point), error));
            ok(vn_registration_add_pair(r, NULL, &from, &to, err));
        }
        ok(vn_registration_solve(r, &VN_INIT(vn_register_options, .pairs_only = 1), &fit, err));
        for (size_t i = 0; i < count; i++) {
            vn_pair_info pair = {.struct_size = sizeof pair};
            ok(vn_registration_get_pair(r, i, &pair, err));
            assert_true(i >= blunders || pair.blunder);
            assert_near(vn_length(vn_load(pair.residual)), i < blunders ? 2 : 0, 0.15);
            false_alarms += i >= blunders && pair.blunder;
        }
        vn_registration_destroy(r);
    }
    assert_true(false_alarms <= 2 && has_warning("pair 1 is left out as a blunder"));
}

/* Hills on a grid in US feet, and a scan of them in its own frame: a quarter turn and far away. */
static void write_survey(void)
{
    static las_point points[FEW];
    make_sides(on_hills, FEW);
    for (size_t i = 0; i < FEW; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i].xyz[axis] = (int32_t)lrint(fixed[i].at[axis] / VN_US_SURVEY_FOOT * 1000);
    static const uint16_t keys[][2] = {{1024, 1}, {3072, 2264}, {3076, 9003}, {4099, 9003}, {0}};
    write_las("fixed.laz", (las_spec){1, .offset = {1968500, 656166 + 2.0 / 3}, .keys = keys},
              points, FEW);
    e57_writer *w = e57_create(scratch("scan.e57").text, NULL);
    e57_begin_scan(w, &(e57_scan){.position = {0, 0, 5}, .color = true, .intensity = true});
    for (size_t i = 0; i < FEW; i++) {
        vn_vec3 own = vn_vec(truth[i].y, -truth[i].x, truth[i].z);
        e57_add(w, &(e57_point){{own.x, own.y, own.z}, {10, 20, (uint8_t)i}, 1});
        points[i] = (las_point){.rgb = {10 * 257, 20 * 257, (uint8_t)i * 257}, .class = 6};
        for (int axis = 0; axis < 3; axis++)
            points[i].xyz[axis] = (int32_t)lrint(own.at[axis] * 1000);
    }
    e57_end_scan(w);
    assert_true(e57_close(w));
    write_las("scan.las", (las_spec){3}, points, FEW);
    write_text(
        "pairs.csv",
        "A,0,0,0,600000.05,200000,0\nB,5,-8,0,600008,200005.04,0\n"
        "C,-4,7,1,599993,199996,1.05\nD,4,6,0,599994.03,200004,0\nE,0,3,0,599990,200000,0\n");
}

static void assert_at_truth(const char *name, bool is_copied)
{
    vn_model model = load(scratch(name), NULL);
    const vn_shape *shape = data_of(model)->shapes.items;
    vn_model_info info = {.struct_size = sizeof info};
    ok(vn_model_get_info(scene, model, &info, err));
    assert_true(shape->count == FEW && strstr(info.crs, "2264"));
    for (size_t i = 0; i < FEW; i++) {
        vn_pos at = vn_model_to_world(data_of(model), vn_shape_vertex(shape, i));
        assert_near(vn_distance(between(place("600000,200000,0"), at), truth[i]), 0, 0.004);
        assert_int_equal(shape->colors[i], 0xff00140a | (i & 255) << 16);
        assert_true(is_copied ? shape->intensities[i] == i && shape->classes[i] == 6
                              : shape->intensities[i] == 65535);
    }
}

TEST(the_command_writes_the_scan_in_its_new_place)
{
    write_survey();
    run(0, "vernier register scan.las fixed.laz --pairs pairs.csv -o a.laz --json");
    assert_true(json_is_true(result("pairs/4/blunder")) && json_is_true(result("refined")));
    assert_true(number("pairs/0/distance") > 0.045 && number("overlap") > 0.9);
    assert_near(number("rotation/3"), 1, 1e-6);
    assert_int_equal(json_array_size(result("weak")), 0);
    assert_at_truth("a.laz", true);

    run(0, "vernier register scan.e57 fixed.laz --pairs pairs.csv -o b.json");
    assert_at_truth("b.json", false);
    run(0, "vernier register b.json fixed.laz -o c.las --json");
    assert_near(number("angle") + fabs(number("translation/0")), 0, 0.01);
    assert_at_truth("c.las", false);

    write_text("floor.obj",
               "v 599000 199000 -5\nv 602000 199000 -5\nv 599000 202000 -5\nf 1 2 3\n");
    run(0, "vernier deviate b.json floor.obj -o d.laz --json");
    assert_int_equal(number("count"), FEW);
    vn_pos corner = extents_of(load(scratch("d.laz"), NULL)).points.min;
    assert_near(vn_pos_metres(&corner).x, 599990, 0.1);

    write_text("e.json", "{\"vernier\": 1, \"models\": [{\"path\": \"scan.las\", \"rotat\": 9}]}");
    run(0, "vernier deviate e.json floor.obj");
    assert_true(said("e.json: skipped the unknown key"));

    run(1, "vernier register scan.las fixed.laz -o none.laz");
    assert_true(said("no fit was found") && said("--pairs"));
    run(1, "test -e none.laz");
    run(1, "vernier register b.json fixed.laz -o b.json");
    run(2, "vernier register scan.las fixed.laz -o a.csv");
}

static void write_station(const char *name, double east, const vn_vec3 *points, size_t count)
{
    e57_writer *w = e57_create(scratch(name).text, NULL);
    e57_begin_scan(w, &(e57_scan){.position = {east}});
    for (size_t i = 0; i < count; i++)
        e57_add(w, &(e57_point){{points[i].x, points[i].y, points[i].z}});
    e57_end_scan(w);
    assert_true(e57_close(w));
}

TEST(two_faces_of_a_partition_are_not_brought_together)
{
    for (int side = -1; side < 2; side += 2) {
        size_t count = scatter(on_tunnel, FEW, fixed);
        for (size_t i = 0; i < count; i += 8)
            fixed[i] = vn_add(vn_mul(random_vector(&seed, 1.4), vn_vec(0.001, 1, 1)),
                              vn_vec(0.06 * side, 0, 0));
        write_station(side < 0 ? "west.e57" : "east.e57", 4 * side, fixed, count);
    }
    run(0, "vernier register west.e57 east.e57 --json");
    assert_near(number("translation/0"), 0, 0.005);
    assert_near(number("weak/0/axis/0"), 1, 0.001);
}

TEST(a_far_larger_side_is_read_again_around_the_other)
{
    /* The ground for 2 km around is dense enough to leave only a few points of the hills. */
    make_sides(on_hills, FEW);
    for (size_t i = FEW; i < MOST; i++)
        fixed[i] = vn_add(vn_mul(random_vector(&seed, 1000), vn_vec(1, 1, 0)), vn_vec(0, 0, -5));
    write_station("wide.e57", 0, fixed, MOST);
    write_station("near.e57", 0, moving, FEW);
    run(0, "vernier register near.e57 wide.e57 --json");
    assert_near(number("translation/0"), -0.3, 0.001);
    assert_true(number("rms") < 0.01 && number("overlap") > 0.9);
}

static vn_status discard(void *user, uint64_t offset, const void *bytes, size_t size)
{
    return VN_OK;
}

static vn_status register_files(vn_scene *fragile, vn_registration **r)
{
    path cloud = scratch("small.e57"), placed = scratch("small.json"), pairs = scratch("same.csv");
    VN_TRY(vn_registration_create(fragile, r, NULL));
    VN_TRY(vn_registration_add_pairs(*r, &VN_INIT(vn_source, .name = pairs.text), NULL, NULL));
    VN_TRY(vn_registration_add_file(*r, VN_FIXED, &VN_INIT(vn_source, .name = cloud.text), NULL,
                                    NULL));
    VN_TRY(vn_registration_add_file(*r, VN_MOVING, &VN_INIT(vn_source, .name = placed.text), NULL,
                                    NULL));
    VN_TRY(vn_registration_solve(*r, NULL,
                                 &(vn_registration_result){sizeof(vn_registration_result)}, NULL));
    return vn_registration_write(*r, &VN_INIT(vn_sink, .name = "a.las", .write = discard), NULL,
                                 NULL);
}

TEST(each_failed_allocation_is_a_status)
{
    e57_writer *w = e57_create(scratch("small.e57").text, NULL);
    e57_begin_scan(w, &(e57_scan){0});
    for (int i = 0; i < 40; i++)
        e57_add(w, &(e57_point){{i % 7, i % 6, 0}});
    e57_end_scan(w);
    assert_true(e57_close(w));
    write_text("small.json", "{\"vernier\": 1, \"models\": [{\"path\": \"small.e57\"}]}");
    write_text("same.csv", "0 0 0 0 0 0\n1 0 0 1 0 0\n0 1 0 0 1 0\n");
    vn_status status = VN_OUT_OF_MEMORY;
    for (long failing = 0; status; failing++) {
        atomic_long countdown = failing;
        vn_scene *fragile = NULL;
        vn_registration *r = NULL;
        status = vn_scene_create(
            &VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown}, .threads = 1),
            &fragile, NULL);
        status = status ? status : register_files(fragile, &r);
        vn_registration_destroy(r);
        vn_scene_destroy(fragile);
        assert_int_equal(status, countdown < 0 ? VN_OUT_OF_MEMORY : VN_OK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(half_of_delft_returns_to_the_other_half),
        CASE(the_result_is_the_same_on_any_threads_and_anywhere),
        IN_SCENE(motions_that_the_shapes_do_not_fix_are_named_and_not_made),
        IN_SCENE(a_scan_finds_the_right_faces_of_thin_walls_among_clutter),
        IN_SCENE(a_large_scan_is_sampled_without_bias),
        IN_SCENE(a_false_fit_is_refused),
        IN_SCENE(pairs_are_read_as_people_save_them),
        IN_SCENE(blunders_are_named_and_good_pairs_are_not),
        IN_SCENE(the_command_writes_the_scan_in_its_new_place),
        CASE(two_faces_of_a_partition_are_not_brought_together),
        CASE(a_far_larger_side_is_read_again_around_the_other),
        CASE(each_failed_allocation_is_a_status)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
