/* Rays, snaps and measurements. */
#include "query/oracle.h"

static const char *const places[] = {"0,0,0", "5e6,5e6,0", "8.18kpc,-8.18kpc,0.3"};

static vn_hit cast(vn_pos origin, vn_vec3 direction, double radius)
{
    vn_hit hit = {.struct_size = sizeof hit};
    vn_ray ray = {origin, {direction.x, direction.y, direction.z}};
    ok(vn_scene_cast(scene, &ray, &VN_INIT(vn_cast_options, .radius = radius), &hit, err));
    return hit;
}

/* `offset` is in pixels from where the point shows. */
static vn_hit snap_near(vn_pos point, double across, double down)
{
    vn_eye_frame frame = current_frame();
    double pixel[3];
    vn_hit hit = {.struct_size = sizeof hit};
    assert_true(vn_eye_frame_project(&frame, &point, pixel));
    ok(vn_scene_pick(scene, pixel[0] + across, pixel[1] + down,
                     &VN_INIT(vn_pick_options, .snap_radius = 10), &hit, err));
    return hit;
}

TEST(rays_equal_brute_force_through_instances_and_placements)
{
    enum { TRIANGLES = 400, INSTANCES = 4 };
    static vn_vec3 corners[3 * TRIANGLES], placed[INSTANCES * 3 * TRIANGLES];
    uint64_t seed = 4;
    double matrices[INSTANCES][3][4];
    vn_mat3 turn = random_rotation(&seed);
    random_triangles(&seed, vn_splat(0), corners, TRIANGLES);
    for (size_t i = 0; i < INSTANCES; i++) {
        vn_vec3 scale = vn_vec(i == 1 ? -1 : 1, i == 2 ? 0.1 : 1, i == 3 ? 0 : 1);
        vn_affine moving = {vn_product(random_rotation(&seed), vn_diagonal(scale)),
                            random_vector(&seed, 30)};
        for (int row = 0; row < 3; row++) {
            vn_store(matrices[i][row], moving.linear.row[row]);
            matrices[i][row][3] = moving.offset.at[row];
        }
        for (size_t c = 0; c < COUNT(corners); c++)
            placed[i * COUNT(corners) + c] = vn_apply(turn, vn_transform(&moving, corners[c]));
    }
    vn_pos origin = place(places[2]);
    vn_model model = new_model(origin);
    ok(vn_model_place(scene, model, &origin, (const double *)&turn, err));
    add(model, "soup",
        (vn_geometry){.positions = (double *)corners,
                      .vertex_count = COUNT(corners),
                      .instances = (double *)matrices,
                      .instance_count = INSTANCES});
    size_t hits = 0;
    for (int i = 0; i < 1500; i++) {
        vn_pos start = moved(origin, random_vector(&seed, 50));
        vn_vec3 from = between(origin, start),
                direction = vn_unit(vn_sub(random_vector(&seed, 20), from));
        double nearest = INFINITY;
        for (size_t t = 0; t < COUNT(placed); t += 3)
            nearest = fmin(nearest, ray_to_triangle(from, direction, placed + t));
        vn_hit hit = cast(start, direction, 0);
        assert_int_equal(hit.object.id != 0, isfinite(nearest));
        if (!hit.object.id)
            continue;
        hits++;
        assert_near(hit.distance, nearest, 1e-8);
        assert_near(ray_to_triangle(from, direction,
                                    placed + 3 * ((size_t)hit.instance * TRIANGLES + hit.element)),
                    nearest, 1e-8);
    }
    assert_true(hits > 500);
}

static double hills(double x, double y)
{
    return sin(x * 1.3) * cos(y * 0.7) / 4;
}

TEST(no_ray_slips_through_an_edge_or_a_vertex)
{
    vn_vec3 corner = vn_vec(21530000, 6782000, 0);
    vn_model model = new_model((vn_pos){0});
    add_terrain(model, corner, 20, 0.7, hills);
    const vn_shape *shape = &data_of(model)->shapes.items[0];
    uint64_t seed = 9;
    for (size_t i = 0; i < 3 * shape->count; i++) {
        vn_vec3 target = vn_lerp(shape->positions[shape->indices[i]],
                                 shape->positions[shape->indices[i / 3 * 3]], (double)(i % 2) / 2);
        if (!vn_within(vn_sub(target, vn_add(corner, vn_vec(7, 7, 0))), 6.5))
            continue;
        vn_vec3 back = i % 5 ? vn_add(random_vector(&seed, 3), vn_vec(0, 0, 20)) : vn_vec(0, 0, 20);
        assert_near(cast(moved(moved((vn_pos){0}, target), back), vn_scale(back, -1), 0).distance,
                    vn_length(back), 1e-7);
    }
}

TEST(rays_honour_radius_visibility_clipping_and_changes)
{
    vn_pos origin = place(places[1]), above = moved(origin, vn_vec(0, 0, 10));
    vn_vec3 down = vn_vec(0, 0, -1);
    vn_model model = new_model(origin);
    vn_object box = add_box(model, (vn_box){vn_splat(-1), vn_splat(1)}, NULL);
    vn_object line = add_line(model, vn_vec(-1, 0.02, 3), vn_vec(1, 0.02, 3), NULL);
    vn_object point = add_points(model, &(vn_vec3){{0.04, 0, 5}}, 1, NULL);
    assert_int_equal(cast(above, down, 0.019).object.id, box.id);
    assert_int_equal(cast(above, down, 0.021).object.id, line.id);
    assert_int_equal(cast(above, down, 0.041).object.id, point.id);
    ok(vn_scene_set_sections(scene, &(vn_section){moved(origin, vn_vec(0, 0, 0.25)), {0, 0, 1}}, 1,
                             err));
    vn_hit cap = cast(above, down, 0.1);
    assert_true(cap.on_cap && cap.object.id == box.id);
    assert_near(cap.distance, 9.75, 1e-9);
    ok(vn_object_set_visible(scene, box, false, err));
    assert_int_equal(cast(above, down, 0.1).object.id, 0);
    add_quad(model, vn_vec(0, 0, -3), vn_vec(1, 0, 0), vn_vec(0, 1, 0), NULL);
    assert_near(cast(above, down, 0).distance, 13, 1e-9);
    assert_near(cast(moved(origin, vn_vec(0, 0, 4e16)), down, 0).distance, 4e16, 16);
    refused(vn_scene_cast(scene, &(vn_ray){0}, NULL, &cap, err), VN_BAD_ARGUMENT, "direction");
}

/* Cases 5 and 6, and every kind of snap, at each place. */
TEST(snaps_and_measurements_do_not_depend_on_the_place)
{
    path file = write_text(
        "plate.obj", "v 2600000.123 1200000.456 400\nv 2600001.357 1200000.456 400\n"
                     "v 2600001.357 1200001.456 400\nv 2600000.123 1200001.456 400\nf 1 2 3 4\n");
    static const struct {
        const char *at;
        double across, down;
        uint64_t kind;
    } snaps[] = {{"2600000.123,1200000.456,400", -3, 0, VN_SNAP_VERTEX},
                 {"2600001.357,1200000.456,400", -7, 0, VN_SNAP_VERTEX},
                 {"2600000.74,1200000.456,400", 5, -2, VN_SNAP_MIDPOINT},
                 {"2600000.74,1200000.956,400", 2, 2, VN_SNAP_FACE_CENTRE},
                 {"2600000.4,1200000.456,400", 0, 6, VN_SNAP_EDGE},
                 {"2600000.4315,1200000.706,400", 0, 0, VN_SNAP_NONE}}; /* on the diagonal */
    for (size_t p = 0; p < COUNT(places); p++) {
        vn_pos origin = place(places[p]), found[COUNT(snaps)];
        clear_scene();
        load(file, &VN_INIT(vn_load_options, .translate = origin));
        look(origin, vn_vec(2600000.5, 1200001, 403), vn_vec(2600000.5, 1200001, 400), 3);
        for (size_t i = 0; i < COUNT(snaps); i++) {
            vn_pos expected = place(snaps[i].at);
            ok(vn_pos_add(&expected, &origin, &expected, err));
            vn_hit hit = snap_near(expected, snaps[i].across, snaps[i].down);
            assert_int_equal(hit.snap, snaps[i].kind);
            assert_near(vn_length(between(expected, found[i] = hit.position)), 0,
                        i < 2 ? 3e-10 : 2e-9);
        }
        vn_measurement m = {.struct_size = sizeof m};
        ok(vn_measure(found, 2, &m, err));
        assert_near(m.distance, 1.234, 1e-9);
        assert_true(fabs(vn_length(naive_between(found[0], found[1])) - 1.234) > 0.01);
    }
}

TEST(nothing_hidden_clipped_or_made_by_cutting_is_snapped_to)
{
    vn_pos origin = {0};
    vn_model model = new_model(origin);
    add_triangles(model, (vn_vec3[]){vn_vec(0, 0, 0), vn_vec(20000, 0, 0), vn_vec(0, 20000, 0)}, 1,
                  NULL);
    vn_object lid = add_quad(model, vn_vec(0, 0, 1), vn_vec(3, 0, 0), vn_vec(0, 2, 0), NULL);
    look(origin, vn_vec(0, -1, 10), vn_splat(0), 0);
    vn_hit covered = snap_near(origin, 12, 0);
    assert_true(covered.object.id == lid.id && covered.snap != VN_SNAP_VERTEX);
    assert_int_equal(snap_near(origin, 1, 0).object.id, lid.id);
    ok(vn_object_set_visible(scene, lid, false, err));
    assert_int_equal(snap_near(origin, 1, 0).snap, VN_SNAP_VERTEX);
    ok(vn_scene_set_sections(scene, &(vn_section){place("0.01,0,0"), {-1, 0, 0}}, 1, err));
    assert_int_equal(snap_near(origin, 6, 0).snap, VN_SNAP_EDGE);
    look(origin, vn_vec(5000, 0, 10), vn_vec(5000, 0, 0), 0); /* where drawing cuts the long edge */
    assert_int_equal(snap_near(place("5000,0,0"), 2, 2).snap, VN_SNAP_EDGE);
}

/* Case 3. */
TEST(bolts_at_both_ends_of_20_km_measure_10_mm)
{
    vn_pos origin = place(places[1]);
    vn_vec3 corners[6];
    for (size_t i = 0; i < 6; i++)
        corners[i] =
            vn_vec((i < 3 ? 0 : 20000) + (i % 3 == 1 ? 0.01 : 0), i % 3 == 2 ? 0.01 : 0, 0);
    add_triangles(new_model(origin), corners, 2, NULL);
    for (size_t end = 0; end < 6; end += 3) {
        look(origin, vn_add(corners[end], vn_vec(0, -0.02, 0.05)), corners[end], 0);
        vn_pos ends[] = {snap_near(moved(origin, corners[end]), 2, 1).position,
                         snap_near(moved(origin, corners[end + 1]), 2, 1).position};
        assert_near(vn_length(between(ends[0], ends[1])), 0.01, 1e-9);
    }
}

TEST(a_polyline_has_lengths_grade_angle_and_area)
{
    vn_pos origin = place(places[2]);
    vn_pos points[] = {origin, moved(origin, vn_vec(4, 0, 3)), moved(origin, vn_vec(4, 2, 3)),
                       moved(origin, vn_vec(0, 2, 0))};
    vn_measurement m = {.struct_size = sizeof m};
    ok(vn_measure(points, 2, &m, err));
    assert_true(m.distance == 5 && m.horizontal == 4 && m.grade == 0.75 && m.bearing == 90 &&
                isnan(m.angle));
    ok(vn_measure(points, 4, &m, err));
    assert_true(m.distance == 12 && m.vertical == 6 && m.rise == 0 && m.area == 10 &&
                m.plan_area == 8 && m.angle == 90);
    refused(vn_measure(points, 1, &m, err), VN_BAD_ARGUMENT, "two points");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(rays_equal_brute_force_through_instances_and_placements),
        IN_SCENE(no_ray_slips_through_an_edge_or_a_vertex),
        IN_SCENE(rays_honour_radius_visibility_clipping_and_changes),
        IN_SCENE(snaps_and_measurements_do_not_depend_on_the_place),
        IN_SCENE(nothing_hidden_clipped_or_made_by_cutting_is_snapped_to),
        IN_SCENE(bolts_at_both_ends_of_20_km_measure_10_mm),
        CASE(a_polyline_has_lengths_grade_angle_and_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
