/* What is indexed for speed gives the answers of brute force. */
#include "query/oracle.h"

#include <vernier/alignment.h>

enum { SLIVERS = 1200 };

static vn_vec3 slivers[3 * SLIVERS];
static const vn_vec3 grid = {{500000, 6000000, 0}};

/* A square of 100 m, turned by 30 degrees, cut into strips or into a fan from one corner. It rises
   by `grade` along its first side. */
static vn_object add_square(bool fan, size_t count, double grade, double height)
{
    for (size_t i = 0; i < count; i++) {
        size_t pair = i / 2;
        double from = 200 * (double)pair / (double)count,
               to = 200 * (double)(pair + 1) / (double)count;
        vn_vec3 strip[2][3] = {{{{from, 0}}, {{to, 0}}, {{to, 100}}},
                               {{{from, 0}}, {{to, 100}}, {{from, 100}}}};
        vn_vec3 blade[2][3] = {{{{0, 0}}, {{100, from}}, {{100, to}}},
                               {{{0, 0}}, {{to, 100}}, {{from, 100}}}};
        for (size_t c = 0; c < 3; c++) {
            vn_vec3 at = (fan ? blade : strip)[i % 2][c];
            at.z = height + grade * at.x;
            slivers[3 * i + c] = vn_apply(vn_rotation(vn_vec(0, 0, 1), 30 * VN_DEGREE), at);
        }
    }
    return add_triangles(new_model(moved((vn_pos){0}, grid)), slivers, count, NULL);
}

static vn_status volumes_of(const vn_object *existing, size_t count, vn_object design,
                            vn_volumes *out, vn_error *err)
{
    *out = (vn_volumes){.struct_size = sizeof *out};
    return vn_scene_volumes(scene,
                            &VN_INIT(vn_volume_options, .existing = existing,
                                     .existing_count = count, .design = &design, .design_count = 1),
                            out, err);
}

/* The design runs from 1 m below the ground to 3 m above it. */
TEST(slivers_and_fans_give_the_analytic_volumes)
{
    static const struct {
        bool fan;
        size_t count;
    } pairs[][2] = {{{false, SLIVERS}, {false, SLIVERS - 74}},
                    {{true, SLIVERS}, {true, SLIVERS - 74}},
                    {{true, 400}, {false, 300}},
                    {{false, 2}, {true, SLIVERS}}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        vn_object ground = add_square(pairs[i][0].fan, pairs[i][0].count, 0, 0);
        vn_object design = add_square(pairs[i][1].fan, pairs[i][1].count, 0.04, -1);
        vn_volumes v;
        ok(volumes_of(&ground, 1, design, &v, err));
        assert_near(v.area, 10000, 1e-7);
        assert_near(v.cut, 1250, 1e-7);
        assert_near(v.fill, 11250, 1e-7);
        refused(volumes_of((vn_object[]){ground, design}, 2, design, &v, err), VN_BAD_ARGUMENT,
                "overlaps itself on 10000.000 m²");
    }
}

TEST(distances_to_slivers_equal_brute_force)
{
    enum { POINTS = 150 };
    uint64_t seed = 51;
    for (int fan = 0; fan < 2; fan++) {
        clear_scene();
        add_square(fan, SLIVERS, 0.3, 0);
        vn_vec3 points[POINTS];
        double found[2][POINTS];
        for (size_t i = 0; i < POINTS; i++)
            points[i] = vn_add(vn_lerp(slivers[24 * i], slivers[24 * i + 2], uniform(&seed, 0, 1)),
                               random_vector(&seed, i % 2 ? 0.01 : 20));
        vn_pos origin = moved((vn_pos){0}, grid);
        for (uint64_t mode = 0; mode < 2; mode++) {
            vn_deviation *job;
            ok(vn_deviation_create(scene, &VN_INIT(vn_deviation_options, .mode = mode), &job, err));
            ok(vn_deviation_add_points(job, &origin, points[0].at, POINTS, found[mode], NULL, err));
            vn_deviation_destroy(job);
        }
        for (size_t i = 0; i < POINTS; i++) {
            double least = INFINITY, drop = INFINITY;
            for (size_t t = 0; t < COUNT(slivers); t += 3) {
                least = fmin(least, distance_to_triangle(points[i], slivers + t));
                vn_vec3 above = vn_add(points[i], vn_vec(0, 0, 100));
                drop = fmin(drop, ray_to_triangle(above, vn_vec(0, 0, -1), slivers + t) - 100);
            }
            assert_near(fabs(found[VN_DEVIATION_NEAREST][i]), least, 1e-9);
            double vertical = found[VN_DEVIATION_VERTICAL][i];
            check(isinf(drop) ? isnan(vertical) : fabs(vertical - drop) < 1e-9, "point %zu", i);
        }
    }
}

/* A road that wanders and crosses itself, against a point of it every 5 cm. */
TEST(the_nearest_station_of_many_elements_equals_brute_force)
{
    enum { ELEMENTS = 301, STEPS = 200 * ELEMENTS };
    static vn_alignment_element elements[ELEMENTS];
    static vn_vec3 along[STEPS + 1];
    uint64_t seed = 52;
    for (size_t i = 0; i < ELEMENTS; i++) {
        double radius = uniform(&seed, 8, 40) * (uniform(&seed, 0, 1) < 0.3 ? -1 : 1);
        elements[i] = (vn_alignment_element){10, i % 3 == 1 ? radius : 0, i % 3 ? radius : 0};
    }
    vn_object road;
    ok(vn_alignment_create(
        scene, new_model((vn_pos){0}), "road",
        &VN_INIT(vn_alignment_options, .elements = elements, .element_count = ELEMENTS), &road,
        err));
    vn_station at = {.struct_size = sizeof at};
    for (size_t i = 0; i <= STEPS; i++) {
        ok(vn_alignment_position(scene, road, (double)i / 20, 0, 0, &at, err));
        along[i] = between((vn_pos){0}, at.position);
        check(!i || fabs(vn_distance(along[i - 1], along[i]) - 0.05) < 1e-6, "step %zu", i);
    }
    for (size_t i = 0; i < 200; i++) {
        vn_vec3 point = vn_add(along[300 * i], random_vector(&seed, i % 2 ? 5 : 200));
        point.z = 0;
        double least = INFINITY;
        for (size_t step = 0; step <= STEPS; step++)
            least = vn_min(least, vn_distance(point, along[step]));
        vn_pos peg = moved((vn_pos){0}, point);
        ok(vn_alignment_locate(scene, road, &peg, &at, err));
        double nearest =
            vn_distance(point, along[(size_t)vn_clamp(round(at.station * 20), 0, STEPS)]);
        assert_near(nearest, least, 1e-3);
        check(at.beyond || fabs(fabs(at.offset) - least) < 0.025, "point %zu", i);
    }
}

static vn_hit cast(vn_vec3 from, vn_vec3 direction)
{
    vn_hit hit = {.struct_size = sizeof hit};
    vn_ray ray = {moved((vn_pos){0}, from), {direction.x, direction.y, direction.z}};
    ok(vn_scene_cast(scene, &ray, NULL, &hit, err));
    return hit;
}

static void move(vn_object object, vn_affine to)
{
    double matrix[3][4];
    for (int row = 0; row < 3; row++) {
        vn_store(matrix[row], to.linear.row[row]);
        matrix[row][3] = to.offset.at[row];
    }
    ok(vn_objects_place(scene, &object, 1, matrix[0], err));
}

/* Some move far out of the bounds that the tree was built in. */
TEST(rays_follow_moved_objects)
{
    enum { BOXES = 100 };
    static vn_vec3 corners[BOXES][36];
    const vn_box box = {vn_splat(-1), vn_splat(1)};
    vn_object boxes[BOXES];
    vn_model model = new_model((vn_pos){0});
    uint64_t seed = 13;
    for (size_t step = 0; step < 4 * BOXES; step++) {
        size_t i = step < BOXES ? step : (size_t)uniform(&seed, 0, BOXES);
        if (step < BOXES)
            boxes[i] = add_box(model, box, NULL);
        vn_affine to = {random_rotation(&seed),
                        random_vector(&seed, step < BOXES || step % 9 ? 10 : 3000)};
        move(boxes[i], to);
        for (size_t c = 0; c < 36; c++)
            corners[i][c] = vn_transform(&to, vn_box_corner(box, (int)box_faces[c]));
        for (int ray = 0; step >= BOXES && ray < 2; ray++) {
            vn_vec3 from = between((vn_pos){0}, moved((vn_pos){0}, random_vector(&seed, 5000)));
            vn_vec3 direction = vn_unit(vn_sub(ray ? to.offset : random_vector(&seed, 10), from));
            double nearest = INFINITY;
            for (size_t b = 0; b < BOXES; b++)
                for (size_t c = 0; c < 36; c += 3)
                    nearest = fmin(nearest, ray_to_triangle(from, direction, corners[b] + c));
            vn_hit hit = cast(from, direction);
            check(isinf(nearest) ? !hit.object.id : fabs(hit.distance - nearest) < 1e-7, "step %zu",
                  step);
        }
    }
}

TEST(caps_move_too_and_rays_pass_through_what_has_faded_away)
{
    vn_model model = new_model((vn_pos){0});
    vn_object box = add_box(model, (vn_box){vn_splat(-1), vn_splat(1)}, NULL);
    vn_vec3 down = vn_vec(0, 0, -1);
    ok(vn_scene_set_sections(scene, &(vn_section){.normal = {0, 0, 1}}, 1, err));
    assert_true(cast(vn_vec(0, 0, 5), down).on_cap);
    move(box, (vn_affine){vn_identity(), vn_vec(7, 0, 0)});
    assert_true(cast(vn_vec(7, 0, 5), down).on_cap && !cast(vn_vec(0, 0, 5), down).object.id);
    ok(vn_objects_set_fades(scene, &box, 1, &(float){0.9F}, err));
    assert_int_equal(cast(vn_vec(7, 0, 5), down).object.id, box.id);
    ok(vn_objects_set_fades(scene, &box, 1, &(float){1}, err));
    assert_int_equal(cast(vn_vec(7, 0, 5), down).object.id, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(slivers_and_fans_give_the_analytic_volumes),
        IN_SCENE(distances_to_slivers_equal_brute_force),
        IN_SCENE(the_nearest_station_of_many_elements_equals_brute_force),
        IN_SCENE(rays_follow_moved_objects),
        IN_SCENE(caps_move_too_and_rays_pass_through_what_has_faded_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
