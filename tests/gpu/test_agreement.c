/* Picks on the CPU land where those on the GPU do. */
#include "support/gpu.h"

static double hills(double x, double y)
{
    return sin(x / 3) * cos(y / 2);
}

static void build_site(vn_pos origin)
{
    static vn_vec3 cloud[6000];
    uint64_t seed = 8;
    vn_model model = new_model(origin);
    add_terrain(model, vn_vec(-15, -15, 0), 30, 1, hills);
    for (int i = 0; i < 8; i++) {
        vn_vec3 corner = vn_mul(random_vector(&seed, 10), vn_vec(1, 1, 0.1));
        add_box(model, (vn_box){corner, vn_add(corner, vn_vec(2, 2, 4))}, NULL);
        add_line(model, vn_add(corner, vn_vec(0, 0, 5)),
                 vn_add(random_vector(&seed, 5), vn_vec(0, 0, 9)),
                 &VN_INIT(vn_material, .pixels = 3));
    }
    for (size_t i = 0; i < COUNT(cloud); i++)
        cloud[i] = vn_add(vn_vec(6, -6, 4), vn_scale(vn_unit(random_vector(&seed, 1)), 4));
    add_points(model, cloud, COUNT(cloud), NULL);
    ok(vn_scene_set_sections(scene, &(vn_section){moved(origin, vn_vec(0, 0, 3.5)), {-0.3, 0, 1}},
                             1, err));
}

TEST(both_methods_find_the_same_source_point)
{
    vn_pos origin = place("21530000.5,6782000.25,8.18kpc");
    build_site(origin);
    for (int ortho = 0; ortho < 2; ortho++) {
        look(origin, vn_vec(9, -27, 25), vn_splat(0), ortho * 30);
        vn_pick *pick;
        size_t differing = 0, kinds[4] = {0};
        ok(vn_pick_request(renderer, NULL, NULL, &pick, err));
        for (uint32_t i = 0; i < PIXELS; i += 7) {
            vn_hit gpu = {.struct_size = sizeof gpu}, cpu = gpu;
            uint32_t x = i % WIDTH, y = i / WIDTH;
            ok(vn_pick_hit(pick, x, y, &gpu, err));
            ok(vn_scene_pick(scene, x + 0.5, y + 0.5, NULL, &cpu, err));
            bool same = gpu.object.id == cpu.object.id &&
                        vn_length(between(gpu.position, cpu.position)) < 1e-6;
            differing += !same;
            kinds[cpu.on_cap ? 3 : cpu.primitive] += same && cpu.object.id;
        }
        vn_pick_destroy(pick);
        /* Only where a pixel's centre is within the rasteriser's 1/256 px of an edge. */
        check(differing < PIXELS / 7 / 200, "%zu picks differ", differing);
        assert_true(kinds[VN_TRIANGLES] > 3000 && kinds[VN_LINES] > 3 && kinds[VN_POINTS] > 100 &&
                    kinds[3] > 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {ON_GPU(both_methods_find_the_same_source_point)};
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
