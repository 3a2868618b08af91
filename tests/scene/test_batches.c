/* Cutting geometry into batches for drawing. */
#include "geometry/triangle.h"
#include "prepare/chunks.h"
#include "scene/section.h"
#include "support/support.h"

typedef struct {
    size_t batches, triangles;
    double largest_local, area[4],
        rim;      /* area by element, up to 3; rim: length of unmatched edges */
    vn_map edges; /* hash of an edge to its length in mm, while unmatched */
    vn_scene *copy;
    vn_object copied;
} census;

static vn_status count_batch(void *user, const vn_batch_info *batch)
{
    census *c = user;
    const vn_geometry *g = &batch->geometry;
    c->batches++;
    for (size_t face = 0; face < g->index_count / 3; face++, c->triangles++) {
        vn_vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            vn_vec3 local = vn_load_floats(g->positions_f32 + (size_t)3 * g->indices[3 * face + i]);
            c->largest_local = fmax(c->largest_local, vn_largest(local));
            corners[i] = vn_add(local, vn_load(batch->origin));
            assert_true(batch->origin[i] == floor(batch->origin[i]));
        }
        c->area[g->elements[face] < 3 ? g->elements[face] : 3] += vn_triangle_normal(corners).z / 2;
        for (int i = 0; i < 3; i++) {
            uint32_t *open =
                vn_map_slot(&(vn_allocator){0}, &c->edges,
                            vn_hash_point(corners[i]) + vn_hash_point(corners[(i + 1) % 3]));
            check(open, "no memory at face %zu", face);
            *open = *open == 1 ? 0 : 1;
            c->rim += (*open ? 1 : -1) * vn_distance(corners[i], corners[(i + 1) % 3]);
        }
    }
    if (!c->copy)
        return VN_OK;
    vn_geometry placed = *g;
    placed.instances =
        (double[]){1, 0, 0, batch->origin[0], 0, 1, 0, batch->origin[1], 0, 0, 1, batch->origin[2]};
    placed.instance_count = 1;
    return vn_object_add_geometry(c->copy, c->copied, &placed, NULL);
}

static census take_census(const vn_scene *from, vn_model model, census start)
{
    ok(vn_model_visit_batches(from, model, count_batch, &start, err));
    vn_map_free(&(vn_allocator){0}, &start.edges);
    return start;
}

static double level(double x, double y)
{
    return 17.123;
}

TEST(batches_share_their_border_vertices_bit_for_bit)
{
    vn_model model = new_model((vn_pos){0});
    add_terrain(model, vn_vec(21530000.123, 6782000.456, 0), 150, 3.7, level);
    census c = take_census(scene, model, (census){0});
    assert_true(c.batches > 15 && c.triangles == 45000 && c.largest_local <= 64);
    assert_near(c.rim, 4 * 150 * 3.7, 1e-3);
}

TEST(long_triangles_are_cut_alike_on_both_sides_and_keep_their_element)
{
    /* Not welded, and one of them tiny. */
    const vn_vec3 a = vn_vec(-75000.3, 0.1, 0), b = vn_vec(75000.7, 10.9, 0),
                  c = vn_vec(0, 70000, 0), d = vn_vec(5, -900, 0);
    const vn_vec3 corners[] = {
        a, b, c, b, a, d, b, vn_add(b, vn_vec(0.01, 0, 0)), vn_add(b, vn_vec(0.01, 0.01, 0))};
    vn_model model = new_model((vn_pos){0});
    add_triangles(model, corners, 3, NULL);
    census made = take_census(scene, model, (census){0});
    assert_true(made.triangles > 1000 && made.largest_local <= 8192);
    assert_near(made.rim,
                vn_distance(b, c) + vn_distance(c, a) + vn_distance(a, d) + vn_distance(d, b) +
                    0.034,
                0.01);
    for (size_t i = 0; i < 3; i++)
        assert_near(made.area[i] / (vn_triangle_normal(corners + 3 * i).z / 2), 1,
                    i < 2 ? 1e-6 : 0.02);
}

TEST(too_many_pieces_are_refused)
{
    vn_model model = new_model((vn_pos){0});
    add_triangles(model, (vn_vec3[]){vn_vec(-9e8, 0, 0), vn_vec(9e8, 0, 0), vn_vec(0, 9e8, 0)}, 1,
                  NULL);
    refused(vn_model_visit_batches(scene, model, count_batch, &(census){0}, err), VN_OUT_OF_RANGE,
            "16 million");
}

TEST(a_mesh_rebuilt_from_batches_keeps_its_provenance)
{
    vn_model model = new_model((vn_pos){0}), rebuilt;
    add_terrain(model, vn_vec(5e6, 0, 0), 3, 700, level);
    census start = {0};
    ok(vn_scene_create(NULL, &start.copy, err));
    ok(vn_model_create(start.copy, NULL, &rebuilt, err));
    ok(vn_object_create(start.copy, rebuilt, "", &start.copied, err));
    census first = take_census(scene, model, start),
           second = take_census(start.copy, rebuilt, (census){0});
    assert_true(first.triangles > 18 && second.triangles >= first.triangles);
    for (int element = 0; element < 4; element++)
        assert_near(second.area[element], 700 * 700 / 2.0 * (element < 3 ? 1 : 15), 1);
    vn_scene_destroy(start.copy);
}

TEST(chunks_hold_every_point_once_as_the_files_own_integers)
{
    static las_point points[40000];
    static bool seen[COUNT(points)];
    uint64_t seed = 52, offsets[VN_CHUNK_POINTS];
    for (size_t i = 0; i < COUNT(points); i++) /* a site, a pile of duplicates, and far strays */
        for (int axis = 0; axis < 3; axis++)
            points[i].xyz[axis] = i % 8 == 0
                                      ? 7
                                      : (int32_t)uniform(&seed, -1, 1) +
                                            (int32_t)uniform(&seed, 0, i % 1000 == 1 ? 2e9 : 1e5);
    const vn_model_data *model = data_of(
        load(write_las("site.las", (las_spec){.offset = {21530000}}, points, COUNT(points)), NULL));
    vn_cloud_order order;
    ok(vn_cloud_order_build(model, model->parts.items, &order, err));
    assert_true(order.ends.count < 200 && order.ends.items[order.ends.count - 1] == COUNT(points));
    for (size_t chunk = 0, start = 0; chunk < order.ends.count; start = order.ends.items[chunk++]) {
        size_t count = order.ends.items[chunk] - start;
        assert_true(count <= VN_CHUNK_POINTS);
        vn_chunk packed =
            vn_chunk_pack(model, model->parts.items, order.points + start, count, offsets);
        assert_true(vn_largest(packed.size) <= 64 && packed.step.x == 0.001);
        for (size_t i = 0; i < count; i++) {
            uint32_t point = order.points[start + i];
            assert_false(seen[point]);
            seen[point] = true;
            assert_near(packed.origin.y + (double)(offsets[i] >> 21 & 0x1fffff) * packed.step.y,
                        points[point].xyz[1] / 1000.0, 1e-9);
        }
    }
    free(order.points);
    free(order.ends.items);
}

static double cap_area(vn_model model)
{
    vn_model_data *caps;
    ok(vn_model_caps(scene, data_of(model), &caps, err));
    double area = 0;
    for (const vn_part *part = caps->parts.items; part < caps->parts.items + caps->parts.count;
         part++) {
        vn_vec3 corners[3];
        for (size_t i = 0;
             vn_part_shape(caps, part)->role == VN_ROLE_CAP && i < vn_part_shape(caps, part)->count;
             i++)
            area += vn_part_corners(caps, part, i, corners) == 3
                        ? vn_length(vn_triangle_normal(corners)) / 2
                        : 0;
    }
    vn_model_free(caps);
    return area;
}

TEST(caps_have_the_true_area_and_leave_holes_open)
{
    vn_pos origin = place("8.18kpc,0,0");
    vn_model model = new_model(origin);
    vn_object hollow = add_box(model, (vn_box){vn_splat(-1), vn_splat(1)}, NULL);
    ok(vn_scene_set_sections(scene, &(vn_section){origin, {1, 1, 1}}, 1, err));
    assert_near(cap_area(model), 3 * sqrt(3), 1e-12); /* a regular hexagon */

    vn_vec3 inner[8];
    for (int i = 0; i < 8; i++)
        inner[i] = vn_box_corner((vn_box){vn_splat(-0.5), vn_splat(0.5)}, i);
    ok(vn_object_add_geometry(scene, hollow,
                              &VN_INIT(vn_geometry, .vertex_count = 8, .positions = (double *)inner,
                                       .indices = box_faces, .index_count = 36),
                              err));
    assert_near(cap_area(model), 3 * sqrt(3) * 0.75, 1e-12);
    ok(vn_scene_set_sections(scene, (vn_section[]){{origin, {0, 0, 1}}, {origin, {1, 0, 0}}}, 2,
                             err));
    assert_near(cap_area(model), 1.5 + 1.5, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(batches_share_their_border_vertices_bit_for_bit),
        IN_SCENE(long_triangles_are_cut_alike_on_both_sides_and_keep_their_element),
        IN_SCENE(too_many_pieces_are_refused),
        IN_SCENE(a_mesh_rebuilt_from_batches_keeps_its_provenance),
        IN_SCENE(chunks_hold_every_point_once_as_the_files_own_integers),
        IN_SCENE(caps_have_the_true_area_and_leave_holes_open)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
