/* Sections that lie exactly on faces, edges and vertices. */
#include "query/solids.h"

#include "geometry/triangle.h"
#include "query/picking/index.h"
#include "scene/section.h"

typedef struct {
    size_t closed, open, points, loose_points;
    double length;
    uint64_t hash; /* of every point, in order */
} outline;

static vn_status take_curve(void *user, const vn_section_curve *curve)
{
    outline *found = user;
    found->hash = vn_mix(found->hash) ^ vn_hash_bytes(curve->points, curve->count * sizeof(vn_pos));
    found->loose_points += curve->loose ? curve->count : 0;
    found->points += curve->count;
    found->closed += curve->closed;
    found->open += !curve->closed && !curve->loose;
    for (size_t i = !curve->closed; !curve->loose && i < curve->count; i++) {
        vn_pos before = curve->points[(i + curve->count - 1) % curve->count];
        found->length += vn_length(between(before, curve->points[i]));
    }
    return VN_OK;
}

/* It is the same, bit for bit, for the opposite normal. */
static outline cut(const char *through, vn_vec3 normal)
{
    outline found[2] = {0};
    for (int i = 0; i < 2; i++) {
        vn_section plane = {place(through)};
        vn_store(plane.normal, vn_scale(normal, i ? -1 : 1));
        ok(vn_scene_visit_section(scene, &plane, 0, take_curve, &found[i], err));
    }
    assert_memory_equal(&found[0], &found[1], sizeof *found);
    return found[0];
}

#define expect_outline(found, loops, chains, metres)                                               \
    do {                                                                                           \
        outline outline_ = (found);                                                                \
        assert_int_equal(outline_.closed, loops);                                                  \
        assert_int_equal(outline_.open, chains);                                                   \
        assert_near(outline_.length, metres, 1e-7);                                                \
    } while (0)

static const vn_vec3 up = {{0, 0, 1}};

/* No double is exactly any of these decimals. */
TEST(a_plane_on_a_face_an_edge_or_a_vertex_of_a_box)
{
    add_box(new_model((vn_pos){0}), box_of(500000.1, 6000000.3, 49.8, 500003.1, 6000004.3, 50.2),
            NULL);
    expect_outline(cut("0,0,50.2", up), 1, 0, 14);
    expect_outline(cut("0,0,49.8", up), 1, 0, 14);
    expect_outline(cut("0,0,50", up), 1, 0, 14);
    expect_outline(cut("0,0,50.2001", up), 0, 0, 0);
    expect_outline(cut("0,6000000.3,0", vn_vec(0, 1, 0)), 1, 0, 6.8);
    expect_outline(cut("0,6000004.3,0", vn_vec(0, 1, 0)), 1, 0, 6.8);
    expect_outline(cut("500000.1,6000000.3,0", vn_vec(4, -3, 0)), 1, 0, 10.8); /* two edges */
    expect_outline(cut("500000.1,6000000.3,0", vn_vec(1, 1, 0)), 0, 1, 0.4);   /* one */
    expect_outline(cut("500000.1,6000000.3,49.8", vn_vec(1, 1, 1)), 0, 0, 0);  /* a corner */
    /* Three corners. */
    expect_outline(cut("500003.1,6000000.3,49.8", vn_vec(4, 3, 30)), 1, 0,
                   5 + hypot(3, 0.4) + hypot(4, 0.4));
}

TEST(a_turned_box_and_a_step_give_their_faces_outlines)
{
    static mesh m;
    add_whole_box(&m, box_of(0, 0, 0, 4, 4, 1), false);
    add_whole_box(&m, box_of(1, 1, 1, 2, 2, 2), false);
    vn_pos origin = place("1000,2000,30");
    vn_model model = new_model(origin);
    add(model, "step", geometry_of(&m));
    vn_mat3 rotation = random_rotation(&(uint64_t){53});
    ok(vn_model_place(scene, model, &origin, (const double *)&rotation, err));
    expect_outline(cut("1000,2000,30", vn_column(rotation, 2)), 1, 0, 16);
    ok(vn_model_place(scene, model, &origin, NULL, err));
    expect_outline(cut("0,0,31", up), 2, 0, 20);
}

static double level(double x, double y)
{
    return 0;
}

static double ridge(double x, double y)
{
    return 2 - fabs(x - 2);
}

TEST(terrains_and_lines_on_the_plane)
{
    add_terrain(new_model((vn_pos){0}), vn_splat(0), 4, 1, level);
    expect_outline(cut("0,0,0", up), 1, 0, 16);
    expect_outline(cut("1,0,0", vn_vec(1, 0, 0)), 0, 1, 4);
    expect_outline(cut("4,0,0", vn_vec(1, 0, 0)), 0, 1, 4);
    clear_scene();
    vn_model model = new_model((vn_pos){0});
    add_terrain(model, vn_splat(0), 4, 1, ridge);
    expect_outline(cut("0,0,2", up), 0, 1, 4);
    expect_outline(cut("0,0,1", up), 0, 2, 8);
    /* A line that touches the plane, one that passes through a vertex on it, and one that ends. */
    static const double line[][3] = {{0, 0, 6}, {1, 0, 5}, {2, 0, 6},
                                     {3, 0, 5}, {4, 0, 4}, {5, 0, 5}};
    static const uint32_t pairs[] = {0, 1, 1, 2, 2, 3, 3, 4, 4, 5};
    add(model, "line",
        (vn_geometry){.primitive = VN_LINES,
                      .positions = line[0],
                      .vertex_count = COUNT(line),
                      .indices = pairs,
                      .index_count = COUNT(pairs)});
    assert_int_equal(cut("0,0,5", up).loose_points, 3);
    assert_int_equal(cut("0,0,5.5", up).loose_points, 3);
}

/* The teeth point along each axis in turn, and all differ in length. */
TEST(the_cap_of_a_comb_has_its_area)
{
    enum { TEETH = 500 };
    for (int axis = 0; axis < 2; axis++) {
        static vn_vec3 corners[TEETH][36];
        double expected = 0, area = 0;
        clear_scene();
        for (size_t i = 0; i < TEETH; i++) {
            vn_box tooth = {vn_splat(0), vn_splat(1)};
            tooth.min.at[axis] = 2 * (double)i;
            tooth.max.at[axis] = 2 * (double)i + 1;
            tooth.max.at[!axis] = 100 + (double)i / 64;
            expected += tooth.max.at[!axis];
            for (size_t c = 0; c < 36; c++)
                corners[i][c] = vn_box_corner(tooth, (int)box_faces[c]);
        }
        vn_model model = new_model((vn_pos){0});
        add_triangles(model, corners[0], 12 * TEETH, NULL);
        ok(vn_scene_set_sections(scene, &(vn_section){place("0,0,0.5"), {0, 0, 1}}, 1, err));
        vn_model_data *caps;
        ok(vn_model_caps(scene, data_of(model), &caps, err));
        for (size_t face = 0; face < caps->shapes.items[0].count; face++) {
            vn_vec3 at[3];
            vn_part_corners(caps, &caps->parts.items[0], face, at);
            area += vn_length(vn_triangle_normal(at)) / 2;
        }
        vn_model_free(caps);
        assert_near(area, expected, 1e-6);
    }
}

enum { GRID_SIDE = 60 };

/* A vertex at each whole metre, from 0 to GRID_SIDE. */
static vn_object add_grid(vn_model model, uint32_t primitive, const double instance[12])
{
    static vn_vec3 vertices[(GRID_SIDE + 1) * (GRID_SIDE + 1)];
    static uint32_t indices[6 * GRID_SIDE * GRID_SIDE];
    size_t count = 0;
    for (uint32_t i = 0; i < COUNT(vertices); i++) {
        uint32_t column = i % (GRID_SIDE + 1), row = i / (GRID_SIDE + 1), above = i + GRID_SIDE + 1;
        vertices[i] = vn_vec(column, row, (double)(vn_mix(i) % 4) / 4);
        if (column == GRID_SIDE || row == GRID_SIDE)
            continue;
        memcpy(indices + count, (uint32_t[]){i, i + 1, above + 1, i, above + 1, above}, 24);
        count += 6;
    }
    bool is_cloud = primitive == VN_POINTS;
    return add(model, "grid",
               (vn_geometry){.primitive = primitive,
                             .positions = vertices[0].at,
                             .vertex_count = COUNT(vertices),
                             .indices = is_cloud ? NULL : indices,
                             .index_count = is_cloud ? 0 : count,
                             .instances = instance,
                             .instance_count = instance != NULL});
}

static void crop_to_strip(const char *corner, double width)
{
    vn_crop strip = {.corner = place(corner),
                     .size = {width, 1000, 1000},
                     .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    ok(vn_scene_set_crop(scene, &strip, err));
}

TEST(what_only_touches_the_crop_box_gives_no_curve)
{
    add_grid(new_model(place("0,0,0")), VN_TRIANGLES, NULL);
    crop_to_strip("20,-500,-500", 1);
    static const char *const planes[] = {"0,7,0", "0,7.5,0"};
    for (size_t i = 0; i < COUNT(planes); i++) {
        outline found = cut(planes[i], vn_vec(0, 1, 0));
        assert_int_equal(found.open, 1);
        assert_int_equal(found.closed, 0);
        assert_int_equal(found.points, 2 + i); /* the second meets a diagonal */
    }
}

/* The first cuts of a shape look at all of it, and the later ones use its tree. */
TEST(many_sections_come_from_a_tree_and_stay_the_same)
{
    static const double turned[12] = {0, -2, 0, 90, 1, 0, 0.1, -3, 0, 0, 1, 5};
    const vn_vec3 normals[] = {vn_vec(0, 1, 0), vn_vec(1, 2, 0), vn_vec(0.3, 1, 2)};
    for (uint32_t trial = 0; trial < 12; trial++) {
        clear_scene();
        vn_model model = new_model(place("500000,5400000,0"));
        add_grid(model, trial % 3 ? VN_TRIANGLES : VN_POINTS, trial % 2 ? turned : NULL);
        if (trial >= 6)
            crop_to_strip("500020,5399500,-500", 17);
        vn_section plane = {place("500030,5400021,0.5")};
        vn_store(plane.normal, normals[trial / 2 % 3]);
        outline found[20] = {0};
        for (size_t i = 0; i < COUNT(found); i++) {
            ok(vn_scene_visit_section(scene, &plane, 2, take_curve, &found[i], err));
            const vn_index *index = (const vn_index *)data_of(model)->attached[VN_ATTACHED_INDEX];
            bool has_tree = index && index->shapes[0];
            check(i == 0 ? !has_tree : has_tree || i + 1 < COUNT(found), "cut %zu", i);
            assert_memory_equal(&found[i], &found[0], sizeof *found);
        }
        assert_true(found->open + found->loose_points > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_plane_on_a_face_an_edge_or_a_vertex_of_a_box),
        IN_SCENE(a_turned_box_and_a_step_give_their_faces_outlines),
        IN_SCENE(terrains_and_lines_on_the_plane),
        IN_SCENE(the_cap_of_a_comb_has_its_area),
        IN_SCENE(what_only_touches_the_crop_box_gives_no_curve),
        IN_SCENE(many_sections_come_from_a_tree_and_stay_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
